"""Tensors, the operations that make them, NumPy arrays and dtypes."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from tf_lsp.inference import journal
from tf_lsp.inference.shapes.partial import Batch, Dynamic, Shape, Sized, format_shape, join_shapes
from tf_lsp.inference.shapes.symbolic import Symbolic
from tf_lsp.inference.values.base import Lost, Provenance, Value
from tf_lsp.inference.values.context import Context, Mode, Site
from tf_lsp.inference.values.equivalence import FIELDS, are_equivalent, compared_by_value
from tf_lsp.inference.values.heap import Heap
from tf_lsp.inference.values.state import Stateful
from tf_lsp.syntax.nodes import Node

if TYPE_CHECKING:
    from tf_lsp.inference.values.calls import ApiCall

TensorKind: TypeAlias = Literal[
    "dense", "variable", "sparse", "ragged", "slices", "keras", "native"
]
# A small known value, as nested tuples. None is an element, or a whole, that is not known.
Contents: TypeAlias = "bool | int | float | str | Symbolic | Dynamic | tuple[Contents, ...] | None"

_TYPE_NAMES: dict[TensorKind, tuple[str, ...]] = {
    "dense": ("tf.Tensor",),
    "variable": ("tf.Variable", "tf.Tensor"),
    "sparse": ("tf.SparseTensor",),
    "ragged": ("tf.RaggedTensor",),
    "slices": ("tf.IndexedSlices",),
    "keras": ("keras.KerasTensor", "tf.Tensor"),
    "native": ("keras.BackendTensor",),
}

FIELDS[Sized] = lambda dim: (int(dim), dim.origin)
compared_by_value(Batch)


class Operation(Stateful):
    """One call that builds or runs an op. It is also the value of ops that have no output.

    `inputs` holds the tensors and operations that it reads, and an `Unknown` for any argument
    that might be one. A variable's state is kept on its operation.
    """

    __slots__ = ("call", "context", "inputs", "memo", "site")

    def __init__(self, heap: Heap, call: ApiCall, inputs: Iterable[Value]) -> None:
        super().__init__(heap)
        self.call = call
        self.inputs = tuple(inputs)
        self.context: Context = call.context
        self.site: Site = call.site
        # For a later layer to keep what follows from the op alone.
        self.memo: Any = None

    @property
    def node(self) -> Node:
        return self.call.node

    @property
    def type_names(self) -> tuple[str, ...]:
        return ("tf.Operation",)

    def describe(self) -> str:
        return "Operation"


@dataclass(slots=True, eq=False, repr=False)
class Tensor(Value):
    """Anything tensor-like.

    The kind "keras" is a symbolic KerasTensor (Keras 2.4 and later). The kind "native" is a tensor
    or variable of Keras 3 on a backend that may not be TensorFlow. It is no `tf.Tensor`, so no
    model or rule of TensorFlow's tensors applies to it.
    """

    dtype: str | None = None
    shape: Shape = None
    kind: TensorKind = "dense"
    # None when it is not known which op made it.
    op: Operation | None = None
    # The mode in which it was made.
    mode: Mode = Mode.UNKNOWN
    contents: Contents = None
    # In a sketch, what layers take each axis for: "height", or "" where none has said.
    roles: tuple[str, ...] = ()

    @property
    def alternatives(self) -> tuple[Value, ...]:
        return (self,)

    @property
    def origin(self) -> Node | None:
        return self.op.node if self.op else None

    @property
    def type_names(self) -> tuple[str, ...]:
        return _TYPE_NAMES[self.kind]

    @property
    def identity(self) -> Hashable | None:
        return self if self.op else None

    def parts(self) -> Iterable[Value]:
        return (self.op,) if self.op and self.kind == "variable" else ()

    def join(self, other: Value, lost: Lost) -> Value | None:
        if not isinstance(other, Tensor) or other.kind != self.kind:
            return None
        lost += (self, other)
        joined = Tensor(
            self.dtype if self.dtype == other.dtype else None,
            join_shapes(self.shape, other.shape),
            self.kind,
            mode=self.mode if self.mode is other.mode else Mode.UNKNOWN,
            roles=shared_roles(self.roles, other.roles),
        )
        return journal.recycled(joined, _are_alike)

    def describe(self) -> str:
        return _describe(self.type_names[0].rpartition(".")[2], self.dtype, self.shape)


def _are_alike(left: Tensor, right: Tensor) -> bool:
    fields = attrgetter("dtype", "shape", "kind", "op", "mode", "contents", "roles")
    return are_equivalent(fields(left), fields(right))


def shared_roles(left: tuple[str, ...], right: tuple[str, ...]) -> tuple[str, ...]:
    if len(left) != len(right):
        return () if left and right else left or right
    return tuple("" if a and b and a != b else a or b for a, b in zip(left, right, strict=True))


def is_graph_tensor(value: Value) -> bool:
    """Whether it surely belongs to a 1.x graph or to a trace, and so has no value yet."""
    return isinstance(value, Tensor) and value.kind == "dense" and value.mode.is_symbolic


def is_keras_tensor(value: Value) -> bool:
    return isinstance(value, Tensor) and value.kind == "keras"


@dataclass(slots=True, eq=False, repr=False)
class Array(Value):
    """A NumPy array or, when `is_scalar`, a NumPy scalar."""

    dtype: str | None = None
    shape: Shape = None
    origin: Node | None = None
    contents: Contents = None
    is_scalar: bool = False
    source: Provenance | None = None

    @property
    def type_names(self) -> tuple[str, ...]:
        return ("np.ndarray",)

    @property
    def provenance(self) -> Provenance | None:
        return self.source

    @property
    def integer(self) -> int | None:
        is_integer = self.is_scalar and "int" in (self.dtype or "")
        return self.contents if is_integer and isinstance(self.contents, int) else None

    def with_rows(self, count: int | None) -> Array:
        """Another number of the same kind of rows."""
        return Array(
            self.dtype, self.shape and (count, *self.shape[1:]), self.origin, source=self.source
        )

    def join(self, other: Value, lost: Lost) -> Value | None:
        if not isinstance(other, Array) or isinstance(other, OptionalArray):
            return None
        return Array(
            self.dtype if self.dtype == other.dtype else None,
            join_shapes(self.shape, other.shape),
            self.origin,
            is_scalar=self.is_scalar and other.is_scalar,
            source=self.source if other.source else None,
        )

    def describe(self) -> str:
        if self.is_scalar:
            return f"numpy.{self.dtype}" if self.dtype else "NumPy scalar"
        return _describe("ndarray", self.dtype, self.shape)


class OptionalArray(Array):
    """An array or None, of which a program can only use the array."""

    __slots__ = ()

    def join(self, other: Value, lost: Lost) -> Value | None:
        return None


@compared_by_value
class DType(Value):
    """A dtype, under TensorFlow's name for it: "float32", "string", "bool"."""

    __slots__ = ("library", "name")

    def __init__(self, name: str, library: Literal["tf", "np"] = "tf") -> None:
        self.name = name
        self.library = library

    @property
    def type_names(self) -> tuple[str, ...]:
        return ("tf.DType",) if self.library == "tf" else ("np.dtype",)

    @property
    def identity(self) -> Hashable:
        return ("dtype", self.name)

    def join(self, other: Value, lost: Lost) -> Value | None:
        return self if other.identity == self.identity else None

    def describe(self) -> str:
        return f"{self.library}.{self.name}"


def _describe(kind: str, dtype: str | None, shape: Shape) -> str:
    return " ".join(filter(None, [kind, dtype, None if shape is None else format_shape(shape)]))
