"""The root of all values, unknown values, and Python's scalars."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable
from typing import Final, NamedTuple, TypeAlias

from tf_lsp.inference.values.equivalence import are_equivalent, compared_by_value
from tf_lsp.syntax.nodes import Literals, Node

# Values that a join could not keep track of. Their mutable state must be forgotten.
Lost: TypeAlias = "list[Value]"


class Provenance(NamedTuple):
    """The library call that returned a plain value, such as a fetched array or a None."""

    name: str  # "tf.Session.run"
    node: Node
    subject: Value | None = None  # what was fetched, or differentiated


class Value:
    """A model may define its own kind of value by deriving from this."""

    __slots__ = ()

    @property
    def weight(self) -> int:
        """About how many values it is made of."""
        return 1

    @property
    def type_names(self) -> tuple[str, ...]:
        """The classes under which models of its methods are found, the most specific first."""
        return ()

    @property
    def provenance(self) -> Provenance | None:
        return None

    @property
    def integer(self) -> int | None:
        """Its value, if it is a known Python or NumPy integer."""
        return None

    @property
    def identity(self) -> Hashable | None:
        """Equal for two values that are the same object in the program; None when not known."""
        return None

    def parts(self) -> Iterable[Value]:
        """The values that code holding this one could reach and change."""
        return ()

    @property
    def alternatives(self) -> tuple[Value, ...] | None:
        """The objects, functions and tensors that it may be, if it can be nothing else but None."""
        return None

    def frozen(self, depth: int = 4) -> Value:
        """A copy that later changes to lists and dicts do not affect."""
        return self

    def join(self, other: Value, lost: Lost) -> Value | None:
        """What is true of both this and `other`; None when nothing is."""
        return None

    def describe(self) -> str | None:
        """A short phrase for hovers and tests; None when nothing is known."""
        return None

    def __repr__(self) -> str:
        return f"<{self.describe() or type(self).__name__}>"


class ArrayLike(Value):
    """Plain data that NumPy reads as an array, but that has members of its own: a DataFrame."""

    __slots__ = ()

    # Whether it stands for one of several, or for None.
    is_chosen = False

    @property
    def dims(self) -> tuple[int | None, ...]:
        raise NotImplementedError


@compared_by_value
class Unknown(Value):
    """`inert` values come from code that has nothing to do with TensorFlow, such as `os`."""

    __slots__ = ("inert", "reason")

    def __init__(self, reason: str, *, inert: bool = False) -> None:
        self.reason = reason
        self.inert = inert

    def member(self, name: str) -> Value | None:
        """For inert values of which a model knows a little, such as an open file."""
        return None

    def join(self, other: Value, lost: Lost) -> Value | None:
        if not self.inert or is_plain(other):
            lost.append(other)
            return self
        return None

    def __repr__(self) -> str:
        return f"<unknown: {self.reason}>"


class OneOf(Unknown):
    """One of a few objects, functions or tensors, or None. A sketch tries each.

    To a check it is just unknown: unlike a `Choice`, its options have had their state forgotten.
    """

    __slots__ = ("options",)

    def __init__(self, options: tuple[Value, ...]) -> None:
        super().__init__("differs between paths")
        self.options = options

    @property
    def alternatives(self) -> tuple[Value, ...]:
        return self.options

    def join(self, other: Value, lost: Lost) -> Value | None:
        return None


_MAX_ALTERNATIVES: Final = 8
UNKNOWN: Final = Unknown("not modelled")
PLAIN_DATA: Final = Unknown("data from outside TensorFlow", inert=True)
# The result of a mistake that has been recorded, so that one mistake gives one finding.
FAILED: Final = Unknown("an earlier error")
_DIFFERS: Final = Unknown("differs between paths")


@compared_by_value
class Const(Value):
    """A known Python scalar. `origin` is the literal or the arithmetic that made it."""

    __slots__ = ("_provenance", "origin", "value")

    def __init__(
        self, value: Literals, origin: Node | None = None, provenance: Provenance | None = None
    ) -> None:
        self.value = value
        self.origin = origin
        self._provenance = provenance

    @property
    def type_names(self) -> tuple[str, ...]:
        return (type(self.value).__name__,)

    @property
    def integer(self) -> int | None:
        return self.value if isinstance(self.value, int) else None

    @property
    def alternatives(self) -> tuple[Value, ...] | None:
        return () if self.value is None else None

    @property
    def provenance(self) -> Provenance | None:
        return self._provenance

    def join(self, other: Value, lost: Lost) -> Value | None:
        if other.type_names != self.type_names:
            return None
        if isinstance(other, Const) and other.value == self.value:
            return self
        return Scalar(self.type_names[0], _shared(self, other))

    def describe(self) -> str:
        text = repr(self.value)
        return text if len(text) <= 60 else f"{text[:57]}..."


NONE: Final = Const(None)
TRUE: Final = Const(True)
FALSE: Final = Const(False)


@compared_by_value
class Scalar(Value):
    """An "int", "float", "bool", "str" or "bytes" whose value is not known.

    `suffix` is how a string is known to end, and `minimum` bounds an int from below.
    """

    __slots__ = ("_provenance", "minimum", "suffix", "type")

    def __init__(
        self,
        type: str,
        provenance: Provenance | None = None,
        *,
        suffix: str = "",
        minimum: int | None = None,
    ) -> None:
        self.type = type
        self._provenance = provenance
        self.suffix = suffix
        self.minimum = minimum

    @property
    def type_names(self) -> tuple[str, ...]:
        return (self.type,)

    @property
    def provenance(self) -> Provenance | None:
        return self._provenance

    def join(self, other: Value, lost: Lost) -> Value | None:
        if other.type_names != self.type_names:
            return None
        if are_equivalent(self, other):
            return self
        return Scalar(self.type, _shared(self, other))

    def describe(self) -> str:
        return self.type


SOME_INT: Final = Scalar("int")
SOME_FLOAT: Final = Scalar("float")
SOME_BOOL: Final = Scalar("bool")
SOME_STR: Final = Scalar("str")


def _shared(left: Value, right: Value) -> Provenance | None:
    return left.provenance if right.provenance else None


def join(left: Value, right: Value, lost: Lost) -> Value:
    """What is true of both. Values that it loses track of are added to `lost`."""
    if left is right:
        return left
    joined = right.join(left, lost) if isinstance(right, Unknown) else left.join(right, lost)
    if joined is not None:
        return joined
    lost += (left, right)
    if left.alternatives is not None and right.alternatives is not None:
        options = tuple(dict.fromkeys((*left.alternatives, *right.alternatives)))
        return OneOf(options) if len(options) <= _MAX_ALTERNATIVES else _DIFFERS
    return PLAIN_DATA if is_plain(left) and is_plain(right) else _DIFFERS


def is_plain(value: Value) -> bool:
    """Whether it is Python or NumPy data, and so neither a tensor nor a way to reach one."""
    if isinstance(value, Unknown):
        return value.inert
    return isinstance(value, (Const, Scalar, ArrayLike)) or "np.ndarray" in value.type_names


def is_none(value: Value) -> bool:
    return isinstance(value, Const) and value.value is None


def all_true(truths: Collection[bool | None]) -> bool | None:
    """As `all`, where None is a truth that is not known."""
    if False in truths:
        return False
    return None if None in truths else True


def any_true(truths: Collection[bool | None]) -> bool | None:
    if True in truths:
        return True
    return None if None in truths else False


def boolean(truth: bool | None) -> Value:
    return SOME_BOOL if truth is None else TRUE if truth else FALSE


def as_int(value: Value) -> int | None:
    return value.integer


def as_number(value: Value) -> float | None:
    if isinstance(value, Const) and isinstance(value.value, int | float):
        return value.value
    return None


def as_str(value: Value) -> str | None:
    return value.value if isinstance(value, Const) and isinstance(value.value, str) else None
