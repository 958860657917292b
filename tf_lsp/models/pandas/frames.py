"""The tables and columns of pandas, as far as they decide what is in an array."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import starmap
from typing import Final, NamedTuple, TypeAlias

from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values import containers
from tf_lsp.inference.values.base import PLAIN_DATA, ArrayLike, Const, Value
from tf_lsp.inference.values.containers import Items, known_items
from tf_lsp.inference.values.heap import Heap
from tf_lsp.inference.values.layouts import layout_of
from tf_lsp.inference.values.state import Stateful, StateKey
from tf_lsp.inference.values.tensors import Array
from tf_lsp.models.numpy.arrays import NESTED_CELLS, ObjectArray, Portion, array_of_table
from tf_lsp.models.numpy.grids import Column, new_grid
from tf_lsp.models.numpy.indexing import as_window
from tf_lsp.syntax.nodes import Node

FRAME: Final = "pandas.DataFrame"
SERIES: Final = "pandas.Series"
INDEX: Final = "pandas.Index"

Name: TypeAlias = str | int


class Extent(NamedTuple):
    rows: int | None = None
    width: int | None = None
    names: tuple[Name, ...] | None = None
    # Whether it has one column for each class, as from `get_dummies`.
    is_one_hot: bool = False
    cells: tuple[Column, ...] | None = None

    @classmethod
    def named(cls, rows: int | None, names: tuple[Name, ...] | None) -> Extent:
        return cls(rows, None if names is None else len(names), names)

    @classmethod
    def of(cls, rows: int | None, columns: Sequence[tuple[Name, Column]]) -> Extent:
        names, cells = tuple(name for name, _ in columns), tuple(cell for _, cell in columns)
        is_distinct = len(set(names)) == len(names)
        return cls(rows, len(names), names if is_distinct else None, cells=cells)

    @property
    def columns(self) -> tuple[Column, ...]:
        if self.cells is None:
            return (Column(),) * (self.width or 0)
        return tuple(each.current for each in self.cells)

    @property
    def by_name(self) -> dict[Name, Column]:
        return dict(zip(self.names, self.columns, strict=True)) if self.names else {}

    def at(self, positions: Sequence[int]) -> Extent:
        columns = self.columns
        if self.names is None:
            return Extent(self.rows, len(positions), cells=tuple(columns[n] for n in positions))
        return Extent.of(self.rows, [(self.names[n], columns[n]) for n in positions])

    def mapped(self, change: Callable[[Column], Column]) -> Extent:
        return self._replace(cells=self.cells and tuple(map(change, self.columns)))

    def with_rows(self, rows: int | None, portion: Portion | None = None) -> Extent:
        return self.mapped(lambda column: column.thinned(portion))._replace(rows=rows)

    def join(self, other: Extent) -> Extent:
        if self == other or (self.width, self.names) != (other.width, other.names):
            return self if self == other else Extent()
        pairs = zip(self.cells or (), other.cells or (), strict=False)
        cells = tuple(starmap(Column.join, pairs))
        rows = self.rows if self.rows == other.rows else None
        return Extent(rows, self.width, self.names, cells=cells or None)


_EXTENT: Final[StateKey[Extent]] = StateKey("extent", join=Extent.join, across_cells=True)
_IS_A_VIEW: Final[StateKey[bool]] = StateKey("is a view", True, across_cells=True)


class Table(Stateful, ArrayLike):
    """A DataFrame or, if `is_column`, a Series. Its rows and columns can change in place."""

    __slots__ = ("is_column", "label", "spans", "summarises")

    def __init__(self, heap: Heap, extent: Extent, *, is_column: bool = False) -> None:
        super().__init__(heap)
        self.is_column = is_column
        # For a Series such as `frame.mean()`: the columns for which it has one number each.
        self.summarises: tuple[Name, ...] | None = None
        # For a Series that was given a name.
        self.label: Name | None = None
        # For a slice taken in a loop, as in a `StoredArray`.
        self.spans: frozenset[int] | None = None
        self.set(heap, _EXTENT, extent)

    @property
    def type_names(self) -> tuple[str, ...]:
        return (SERIES if self.is_column else FRAME,)

    @property
    def extent(self) -> Extent:
        return self.get(_EXTENT) or Extent()

    @property
    def dims(self) -> tuple[int | None, ...]:
        rows, width = self.extent[:2]
        return (rows,) if self.is_column else (rows, width)

    @property
    def cells(self) -> Column:
        """Of a Series."""
        return next(iter(self.extent.columns), Column()) if self.is_column else Column()

    def parts(self) -> list[Value]:
        return [each.memory for each in self.extent.cells or () if each.memory]

    def change(self, run: Run, extent: Extent) -> None:
        run.set(self, _EXTENT, extent)

    def like(self, run: Run, extent: Extent) -> Table:
        made = Table(run.heap, extent, is_column=self.is_column)
        made.label = self.label
        return made

    def with_rows(self, run: Run, rows: int | None, portion: Portion | None = None) -> Table:
        return self.like(run, self.extent.with_rows(rows, portion))

    def column(self, run: Run, cells: Column | None = None) -> Table:
        """A Series with as many rows."""
        return new_series(run, self.extent.rows, cells)

    def one_of(self, heap: Heap, options: Sequence[Value]) -> Value | None:
        tables = [x for x in options if isinstance(x, Table) and x.is_column == self.is_column]
        if len(tables) < len(options):
            return None
        # A write through the result reaches only the cells that all options share.
        memories = [{x.memory for x in each.extent.columns if x.memory} for each in tables]
        if len({each.extent.names for each in tables}) > 1:
            memories.append(set())
        for memory in set.union(*memories) - set.intersection(*memories):
            memory.forget_state(heap)
        return ChosenTable(heap, tables)

    def describe(self) -> str:
        kind = self.type_names[0].removeprefix("pandas.")
        if not self.extent.cells:
            return kind
        shape = ", ".join("?" if count is None else str(count) for count in self.dims)
        return " ".join(filter(None, [kind, self.cells.dtype, f"[{shape}]"]))


class ChosenTable(Table):
    """One of these tables. It shows their later changes, and its own make them unknown."""

    __slots__ = ("options",)
    is_chosen = True

    def __init__(self, heap: Heap, options: Sequence[Table]) -> None:
        super().__init__(heap, Extent(), is_column=options[0].is_column)
        self.options = options

    @property
    def extent(self) -> Extent:
        if self.get(_IS_A_VIEW):
            return reduce(Extent.join, (each.extent for each in self.options))
        return super().extent

    def parts(self) -> list[Value]:
        return [*self.options, *super().parts()]

    def change(self, run: Run, extent: Extent) -> None:
        for each in self.options:
            each.change(run, Extent())
        run.set(self, _IS_A_VIEW, False)
        super().change(run, extent)


def new_series(run: Run, rows: int | None, cells: Column | None = None) -> Table:
    return Table(
        run.heap, Extent(rows, cells=(cells,) if cells and cells.memory else None), is_column=True
    )


@array_of_table.register
def _as_grid(run: Run, table: ArrayLike, node: Node) -> Array | None:
    if not isinstance(table, Table) or not table.extent.cells:
        return None
    columns = table.extent.columns
    if table.is_column and (nested := columns[0].nested):
        return ObjectArray.holding(Items.like(nested, table.extent.rows), node, columns[0].memory)
    may_nest = run.world.get(NESTED_CELLS) is not False and any(not x.dtype for x in columns)
    return None if may_nest else as_window(new_grid(run, node, table.dims, columns), table.spans)


def both(names: str) -> list[str]:
    return [f"{owner}.{name}" for owner in (FRAME, SERIES) for name in names.split()]


def table_of(call: Invocation) -> Table:
    return call.receiver_as(Table)


def name_of(value: Value) -> Name | None:
    name = value.value if isinstance(value, Const) else None
    return name if isinstance(name, str | int) and not isinstance(name, bool) else None


def names_in(value: Value) -> tuple[Name, ...] | None:
    """One name or a list of distinct ones."""
    items = (
        value.items.values
        if isinstance(value, containers.Sequence) and value.kind == INDEX
        else known_items(value)
    )
    given = [name_of(item) for item in ((value,) if items is None else items)]
    names = tuple(name for name in given if name is not None)
    return names if len(set(names)) == len(given) else None


def note_cells(call: Invocation, *columns: Value) -> None:
    """What is read from a text file is numbers and strings. What is computed may be arrays."""
    shapes = (layout_of(column).shape for column in columns)
    if any(shape is None or len(shape) > 1 for shape in shapes):
        call.run.set(call.run.world, NESTED_CELLS, True)


def overwrite_cells(run: Run, columns: Iterable[Column]) -> None:
    """Other tables and arrays may be views of them."""
    run.forget(*(each.memory for each in columns if each.memory))


def outcome(call: Invocation, extent: Extent, written: Iterable[Column] = ()) -> Value:
    """The new table, of a method that can also work in place on the `written` columns."""
    table, in_place = table_of(call), call.flag("inplace")
    if in_place is False:
        return table.like(call.run, extent)
    overwrite_cells(call.run, written)
    table.change(call.run, extent if in_place else Extent())
    return PLAIN_DATA
