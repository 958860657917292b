"""Tuples, lists, sets, dicts and iterators."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from functools import reduce
from operator import attrgetter
from typing import Any, Final, NamedTuple

from tf_lsp.inference.shapes.partial import Dim, size
from tf_lsp.inference.shapes.symbolic import Symbolic
from tf_lsp.inference.values.base import UNKNOWN, Const, Lost, Value, join
from tf_lsp.inference.values.equivalence import FIELDS, are_equivalent, compared_by_value
from tf_lsp.inference.values.heap import UNSET, Cell
from tf_lsp.inference.values.tally import Group, Tally
from tf_lsp.syntax.nodes import Node

# A longer sequence keeps only its length and what its items have in common.
MAX_ITEMS: Final = 256
# The same goes for one that holds more values than this at all depths.
MAX_WEIGHT: Final = 4_096
_DESCRIBED_ITEMS: Final = 6
_WEIGHT: Final = attrgetter("weight")
# Kinds of dict with members of their own. A namespace has none of a dict's.
ATTRIBUTE_DICT: Final = "AttributeDict"
NAMESPACE: Final = "Namespace"
INI_TABLE: Final = "IniTable"
_DICT_TYPES: Final = {
    ATTRIBUTE_DICT: (ATTRIBUTE_DICT, "dict"),
    NAMESPACE: (NAMESPACE,),
    INI_TABLE: (INI_TABLE,),
}


class Items(NamedTuple):
    """The contents of a sequence: each one in `values`, or else what is true of all."""

    values: tuple[Value, ...] | None
    length: int | None
    element: Value = UNKNOWN
    # Where a sequence counts upwards: its first item, and what is true of all the later ones.
    first: Value | None = None
    later: Value | None = None
    # How many items were added since a loop gave up the exact length; None when not counted.
    grown: int | None = None
    # About how many values a walk through it meets.
    weight: int = 0
    # In a sequence of batches, one that surely comes and has fewer rows than the others.
    short: Value | None = None
    # Read it through `tally`. Beside `grown`, it has only the items that were added.
    tallied: Tally | None = None
    # In a sketch, a length that has a name in place of a number.
    named_length: Symbolic | None = None

    @property
    def size(self) -> int | Symbolic | None:
        return self.named_length or self.length

    @classmethod
    def of(cls, values: Iterable[Value]) -> Items:
        held = tuple(values)
        return cls(held, len(held), weight=sum(map(_WEIGHT, held)))

    @classmethod
    def like(cls, element: Value, length: Dim = None) -> Items:
        named_length = length if isinstance(length, Symbolic) else None
        return cls(None, size(length), element, weight=element.weight, named_length=named_length)

    @property
    def tally(self) -> Tally | None:
        if self.values is not None:
            groups = tuple(Group(value, 1) for value in self.values)
            return Tally(groups, True, watched(*self.values))
        is_whole = self.tallied and self.grown is None and self.tallied.is_current
        return self.tallied if is_whole else None

    def common(self, lost: Lost) -> Value:
        """What is true of every item."""
        if not self.values:
            return self.element
        return reduce(lambda left, right: join(left, right, lost), self.values)

    def plus(self, more: Items, lost: Lost) -> Items:
        if self.values is not None and more.values is not None:
            return Items.of(self.values + more.values)
        return Items(
            None,
            _sum(self.length, more.length),
            common_item(self, more, lost),
            grown=_sum(self.grown, more.length),
            tallied=self._tally_with(more) if self.tallied or more.tallied else None,
        )

    def _tally_with(self, more: Items) -> Tally | None:
        ours, theirs = self.tally if self.grown is None else self.tallied, more.tally
        return ours.plus(theirs) if ours and theirs and more.length is not None else None

    def parts(self) -> tuple[Value, ...]:
        return (self.element,) if self.values is None else self.values

    def frozen(self, depth: int) -> Items:
        if self.values is not None and not any(map(_is_container, self.values)):
            return self
        if self.values is None:
            element = self.element.frozen(depth)
            return self if element is self.element else self._replace(element=element)
        return Items.of(value.frozen(depth) for value in self.values)


UNKNOWN_ITEMS: Final = Items(None, None)


def _is_container(value: Value) -> bool:
    return isinstance(value, (Sequence, Dict))


def _is_flat(value: Value) -> bool:
    if isinstance(value, Sequence):
        return not any(map(_is_container, value.parts()))
    return not isinstance(value, Dict)


def watched(*values: Value, depth: int = 2) -> tuple[tuple[Cell[Any], object], ...]:
    """The cells of the lists and dicts in and among these values, with what they hold now."""
    containers = [each for each in values if _is_container(each)]
    cells = [(x.cell, x.cell.value) for x in containers if isinstance(x, List | Dict)]
    inner = [part for each in containers for part in each.parts()] if depth else []
    return (*cells, *(watched(*inner, depth=depth - 1) if inner else ()))


def _sum(left: int | None, right: int | None) -> int | None:
    return None if left is None or right is None else left + right


def join_items(left: Items, right: Items, lost: Lost) -> Items:
    if left.values is not None and right.values is not None and left.length == right.length:
        return Items.of(join(a, b, lost) for a, b in zip(left.values, right.values, strict=True))
    joined = Items.like(
        common_item(left, right, lost), left.size if left.size == right.size else None
    )
    if left.grown != right.grown:
        return joined
    tallied = left.tallied if left.tallied is right.tallied else None
    return joined._replace(grown=left.grown, tallied=tallied)


def common_item(left: Items, right: Items, lost: Lost) -> Value:
    if left.length == 0 or right.length == 0:
        return (right if left.length == 0 else left).common(lost)
    return join(left.common(lost), right.common(lost), lost)


@compared_by_value
class Sequence(Value):
    """An immutable sequence. `kind` is "tuple", "range", "generator", "dict_values" and so on.

    A named tuple has `fields` and its class's `name`.
    """

    __slots__ = ("_items", "fields", "kind", "name")

    def __init__(
        self, kind: str, items: Items, fields: tuple[str, ...] = (), name: str = ""
    ) -> None:
        self.kind = kind
        self._items = items
        self.fields = fields
        self.name = name

    @property
    def items(self) -> Items:
        return self._items

    @property
    def type_names(self) -> tuple[str, ...]:
        return (self.kind,)

    @property
    def weight(self) -> int:
        return 1 + self.items.weight

    def parts(self) -> Iterable[Value]:
        return self.items.parts()

    def with_items(self, items: Items) -> Sequence:
        """The same kind of sequence, detached from the program's state."""
        return Sequence(self.kind, items, self.fields, self.name)

    def frozen(self, depth: int = 4) -> Value:
        if not depth:
            return UNKNOWN
        items = self.items.frozen(depth - 1)
        return self if type(self) is Sequence and items is self.items else self.with_items(items)

    def join(self, other: Value, lost: Lost) -> Value | None:
        if not isinstance(other, Sequence) or (other.kind, other.fields) != (
            self.kind,
            self.fields,
        ):
            return None
        return self.with_items(join_items(self.items, other.items, lost))

    def describe(self) -> str:
        values, length = self.items.values, self.items.length
        if values is None or len(values) > _DESCRIBED_ITEMS or self.kind not in ("tuple", "list"):
            words = [str(length)] if length is not None else []
            words += filter(None, [self.items.frozen(2).common([]).describe()])
            return f"{self.kind} of {' × '.join(words)}" if words else self.kind
        shown = [value.frozen(2).describe() or "?" for value in values]
        if self.kind == "list":
            return f"[{', '.join(shown)}]"
        if self.fields:
            shown = [f"{name}={text}" for name, text in zip(self.fields, shown, strict=False)]
        return f"{self.name}({', '.join(shown)}{',' if len(shown) == 1 and not self.name else ''})"


class List(Sequence):
    """A list, a set or a deque (`kind`). Make one with `Run.new_list`."""

    __slots__ = ("_is_joining", "cell", "is_frozen", "origin")

    def __init__(self, kind: str, items: Items | None = None, origin: Node | None = None) -> None:
        super().__init__(kind, UNKNOWN_ITEMS)
        self.cell: Cell[Items] = Cell(join_items, UNSET if items is None else items)
        self.origin = origin
        self.is_frozen = self._is_joining = False

    @property
    def items(self) -> Items:
        items = self.cell.value
        return UNKNOWN_ITEMS if items is UNSET else items

    def with_items(self, items: Items) -> List:
        copy = List(self.kind, items, self.origin)
        copy.is_frozen = True
        return copy

    def join(self, other: Value, lost: Lost) -> Value | None:
        if not isinstance(other, List) or other.kind != self.kind:
            return None
        if self.is_frozen and other.is_frozen:
            return super().join(other, lost)
        if self._is_joining:  # it holds itself
            return None
        self._is_joining = True
        try:
            return _EitherList(join_items(self.items, other.items, lost), self, other)
        finally:
            self._is_joining = False


class _EitherList(List):
    """One of several lists. A write to any of them, or through this one, ends what is known."""

    __slots__ = ("_sources",)

    def __init__(self, items: Items, left: List, right: List) -> None:
        super().__init__(left.kind, items, left.origin)
        self._sources: dict[Cell[Items], object] = {}
        for source in (left, right):
            if isinstance(source, _EitherList):
                self._sources.update(source._sources)
            self._sources[source.cell] = source.cell.value
        self.cell.outdates = (tuple(self._sources), UNKNOWN_ITEMS)

    @property
    def items(self) -> Items:
        return UNKNOWN_ITEMS if _any_changed(self._sources) else super().items


def tuple_of(values: Iterable[Value]) -> Sequence:
    return Sequence("tuple", Items.of(values))


def known_items(value: Value) -> tuple[Value, ...] | None:
    """The items of a list or tuple, when each is known."""
    if isinstance(value, Sequence) and value.kind in ("list", "tuple"):
        return value.items.values
    return None


class Entry(NamedTuple):
    key: Value
    value: Value
    key_node: Node | None = None
    value_node: Node | None = None


class Entries(NamedTuple):
    """The entries that a dict surely has; `complete` when it has no others."""

    known: dict[Hashable, Entry]
    complete: bool
    # "int" when every value, known or not, is one, as in a vocabulary.
    value_type: str | None = None
    # What is true of every value, where some keys are not known but no unseen code has had it.
    any_value: Value | None = None
    # Where paths left different keys: all that it may have.
    possible: frozenset[Hashable] | None = None

    @property
    def all_keys(self) -> frozenset[Hashable] | None:
        return frozenset(self.known) if self.complete else self.possible

    @property
    def all_values(self) -> list[Value] | None:
        if self.complete:
            return [entry.value for entry in self.known.values()]
        return None if self.any_value is None else [self.any_value]

    @property
    def is_empty(self) -> bool:
        return self.complete and not self.known

    @classmethod
    def of(cls, entries: Iterable[Entry], *, complete: bool = True) -> Entries:
        return reduce(cls.with_entry, entries, cls({}, complete))

    def updated(self, other: Entries | None) -> Entries:
        """After `update`. Entries that are not known may replace those with constant keys."""
        if other is not None and other.complete:
            return reduce(Entries.with_entry, other.known.values(), self)
        touched = self.known if other is None or other.possible is None else other.possible
        kept = {
            key: entry._replace(value=UNKNOWN)
            if isinstance(entry.key, Const) and key in touched
            else entry
            for key, entry in self.known.items()
        }
        return Entries({**kept, **(other.known if other else {})}, False)

    def with_entry(self, entry: Entry) -> Entries:
        key = key_of(entry.key)
        counts = entry.value.type_names == ("int",) and (self.is_empty or self.value_type)
        value_type = "int" if counts else None
        if len(self.known) >= MAX_ITEMS:
            return Entries({}, False, value_type)
        if key is not None and self.complete:
            return Entries({**self.known, key: entry}, True, value_type)
        # One without a known key is kept under a key of its own, so that a rule can still see it.
        known = {**self.known, object() if key is None else key: entry}
        possible = None if key is None or self.possible is None else self.possible | {key}
        any_value = _common_value(self.all_values, [entry.value])
        return Entries(known, False, value_type, any_value, possible)


def _common_value(left: list[Value] | None, right: list[Value] | None) -> Value | None:
    """A check reads only the dtype and shape of an array, so nothing needs to be forgotten."""
    if left is None or right is None:
        return None
    return Items.of([*left, *right]).common([])


UNKNOWN_ENTRIES: Final = Entries({}, False)
NO_ENTRIES: Final = Entries({}, True)


def key_of(value: Value) -> Hashable | None:
    """What makes two dict keys the same; None when that cannot be told."""
    if isinstance(value, Const):
        return (value.value,)
    if isinstance(value, Sequence):
        keys = [key_of(item) for item in value.items.values or (UNKNOWN,)]
        return None if None in keys or value.kind != "tuple" else ("tuple", *keys)
    return value.identity


def join_entries(left: Entries, right: Entries, lost: Lost) -> Entries:
    known = {}
    for key, entry in left.known.items():
        if key in right.known:
            known[key] = entry._replace(value=join(entry.value, right.known[key].value, lost))
    for side in (left, right):
        lost += (entry.value for key, entry in side.known.items() if key not in known)
    same_keys = len(known) == len(left.known) == len(right.known)
    types = {side.value_type for side in (left, right) if not side.is_empty}
    value_type = types.pop() if len(types) == 1 else None
    if same_keys and left.complete and right.complete:
        return Entries(known, True, value_type)
    ours, theirs = left.all_keys, right.all_keys
    possible = None if ours is None or theirs is None else ours | theirs
    any_value = _common_value(left.all_values, right.all_values)
    return Entries(known, False, value_type, any_value, possible)


class Dict(Value):
    """A dict, an "OrderedDict" or a table of settings (`kind`). Make one with `Run.new_dict`."""

    __slots__ = ("cell", "is_frozen", "kind")

    def __init__(self, entries: Entries | None = None, kind: str = "dict") -> None:
        self.kind, self.is_frozen = kind, False
        self.cell: Cell[Entries] = Cell(join_entries, UNSET if entries is None else entries)

    @property
    def entries(self) -> Entries:
        return UNKNOWN_ENTRIES if self.cell.value is UNSET else self.cell.value

    @property
    def type_names(self) -> tuple[str, ...]:
        return _DICT_TYPES.get(self.kind, ("dict",))

    @property
    def weight(self) -> int:
        return 1 + len(self.entries.known)

    def get(self, name: str) -> Value | None:
        entry = self.entries.known.get((name,))
        return entry.value if entry else None

    def parts(self) -> Iterable[Value]:
        return [entry.value for entry in self.entries.known.values()]

    def frozen(self, depth: int = 4) -> Value:
        if not depth:
            return UNKNOWN
        known = {
            key: Entry(entry.key, entry.value.frozen(depth - 1), entry.key_node, entry.value_node)
            for key, entry in self.entries.known.items()
        }
        return self.frozen_with(Entries(known, self.entries.complete))

    def frozen_with(self, entries: Entries) -> Dict:
        copy = Dict(entries, self.kind)
        copy.is_frozen = True
        return copy

    def join(self, other: Value, lost: Lost) -> Value | None:
        if not isinstance(other, Dict):
            return None
        if self.is_frozen and other.is_frozen:
            return self.frozen_with(join_entries(self.entries, other.entries, lost))
        # One that holds more than flat lists may hold itself.
        is_flat = all(map(_is_flat, (*self.parts(), *other.parts())))
        if is_flat and {type(self), type(other)} <= {Dict, _EitherDict} and self.kind == other.kind:
            return _EitherDict(join_entries(self.entries, other.entries, lost), self, other)
        return None

    def describe(self) -> str:
        entries = list(self.entries.known.values())
        shown = [
            f"{entry.key.describe() or '?'}: {entry.value.frozen(2).describe() or '?'}"
            for entry in entries[:_DESCRIBED_ITEMS]
        ]
        if len(entries) > _DESCRIBED_ITEMS or not self.entries.complete:
            shown.append("...")
        return f"{{{', '.join(shown)}}}"


class _EitherDict(Dict):
    """One of several dicts. A write to any of them, or through this one, ends what is known."""

    __slots__ = ("_sources",)

    def __init__(self, entries: Entries, left: Dict, right: Dict) -> None:
        super().__init__(entries, left.kind)
        self._sources: dict[Cell[Entries], object] = {}
        for source in (left, right):
            if isinstance(source, _EitherDict):
                self._sources.update(source._sources)
            self._sources[source.cell] = source.cell.value
        self.cell.outdates = (tuple(self._sources), UNKNOWN_ENTRIES)

    @property
    def entries(self) -> Entries:
        return UNKNOWN_ENTRIES if _any_changed(self._sources) else super().entries


def _any_changed(sources: Mapping[Cell[Any], object]) -> bool:
    return any(
        (now := cell.value) is not UNSET and not are_equivalent(now, old)
        for cell, old in sources.items()
    )


FIELDS[List] = lambda each: (each.kind, each.origin, each.items) if each.is_frozen else id(each)
FIELDS[Dict] = lambda each: (each.kind, each.entries) if each.is_frozen else id(each)


class SliceValue(Value):
    __slots__ = ("lower", "step", "upper")

    def __init__(self, lower: Value, upper: Value, step: Value) -> None:
        self.lower = lower
        self.upper = upper
        self.step = step

    def known(self) -> slice | None:
        bounds = [
            part.value
            for part in (self.lower, self.upper, self.step)
            if isinstance(part, Const) and (part.value is None or isinstance(part.value, int))
        ]
        return slice(*bounds) if len(bounds) == 3 and bounds[2] != 0 else None
