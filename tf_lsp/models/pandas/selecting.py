"""Choosing, dropping and replacing a table's columns, and choosing its rows by subscript."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

from tf_lsp.inference import journal
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import attribute, model
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.limits import UNROLLED_ITEMS
from tf_lsp.inference.shapes.partial import size
from tf_lsp.inference.values.arguments import Argument
from tf_lsp.inference.values.base import NONE, PLAIN_DATA, Const, Value, as_str, is_none
from tf_lsp.inference.values.containers import (
    MAX_ITEMS,
    Dict,
    Entries,
    Entry,
    Sequence,
    SliceValue,
    known_items,
)
from tf_lsp.inference.values.layouts import layout_of
from tf_lsp.inference.values.objects import Function
from tf_lsp.inference.values.tensors import Array
from tf_lsp.models.numpy.arrays import (
    WHOLE,
    Portion,
    StoredArray,
    as_array,
    length_of,
    values_of,
)
from tf_lsp.models.numpy.columns import sliced_width
from tf_lsp.models.numpy.grids import Column, column_of, portion_left, positions_in
from tf_lsp.models.numpy.indexing import window_spans
from tf_lsp.models.numpy.loading import refuse_key
from tf_lsp.models.pandas.as_dict import columns_as_dict
from tf_lsp.models.pandas.frames import (
    FRAME,
    INDEX,
    SERIES,
    Extent,
    Table,
    both,
    name_of,
    names_in,
    note_cells,
    outcome,
    overwrite_cells,
    table_of,
)
from tf_lsp.syntax.mentions import Role
from tf_lsp.syntax.nodes import Call, Compare, Display, Node
from tf_lsp.syntax.tree import ancestors

_LOCATOR: Final = "pandas.Locator"
# A member of the class hides a column of its name.
_MEMBERS: Final = frozenset(
    {"T", "at", "iat", "ix", "attrs", "axes", "columns", "dtypes", "empty", "flags", "ndim"}
    | {"style", "plot", "sparse", "count", "size", "index", "max", "min", "mean", "sum", "std"}
    | {"rank"}
)


@dataclass(slots=True, eq=False, repr=False)
class Locator(Value):
    """`table.iloc` or, if `by_name`, `table.loc`."""

    table: Table
    by_name: bool

    @property
    def type_names(self) -> tuple[str, ...]:
        return (_LOCATOR,)

    def parts(self) -> tuple[Value, ...]:
        return (self.table,)


@attribute(*both("iloc"))
def by_position(_run: Run, table: Table, _node: Node) -> Value:
    return Locator(table, by_name=False)


@attribute(*both("loc"))
def by_name(_run: Run, table: Table, _node: Node) -> Value:
    return Locator(table, by_name=True)


@attribute(f"{FRAME}.*")
def column_attribute(run: Run, table: Table, node: Node) -> Value | None:
    name, extent = node.text.rpartition(".")[2], table.extent
    parent = next(iter(ancestors(node)), None)
    if (
        name in _MEMBERS
        or name.startswith("_")
        or (isinstance(parent, Call) and parent.func is node)
    ):
        return None
    if extent.names is not None:
        return table.column(run, extent.by_name[name]) if name in extent.names else None
    return None if name in run.file_names.attributes else table.column(run)


def _require_columns(call: Invocation, extent: Extent, given: Argument) -> None:
    names, node = names_in(given.value) or (), given.node
    if extent.names is None or extent.cells is None:
        return
    places = node.items if isinstance(node, Display) and len(node.items) == len(names) else ()
    for place, name in enumerate(names):
        # A text may also pick rows by their date.
        if isinstance(name, str) and name not in extent.names and not name[:1].isdigit():
            if call.run.mentions("values", roles=Role.ASSIGNMENT):
                return  # `table.columns.values[0] = ...` renames a column
            refuse_key(call, places[place] if places else node, name, extent.names, "column")


def _named_columns(call: Invocation, table: Table, given: Argument) -> Value:
    extent, index = table.extent, given.value
    if table.is_column:
        return PLAIN_DATA
    _require_columns(call, extent, given)
    columns, name = extent.by_name, name_of(index)
    if index.type_names == ("str",) or name in columns:
        return table.column(call.run, None if name is None else columns.get(name))
    names = names_in(index) if index.type_names in (("list",), (INDEX,)) else None
    if not names:
        listed = index.items if isinstance(index, Sequence) and index.kind == "list" else None
        is_of_names = listed and listed.length and listed.element.type_names == ("str",)
        width = listed.length if listed and is_of_names and columns else None
        return Table(call.run.heap, Extent(extent.rows, width)) if width else PLAIN_DATA
    if not columns:
        return Table(call.run.heap, Extent.named(extent.rows, names))
    return Table(
        call.run.heap, Extent.of(extent.rows, [(x, columns.get(x, Column())) for x in names])
    )


def _located_columns(call: Invocation, table: Table, given: Argument) -> Value:
    """Between two names, both included, or where a mask is true."""
    extent, index = table.extent, given.value
    names = extent.names or ()
    if isinstance(index, SliceValue) and names and is_none(index.step):
        first = names[0] if is_none(index.lower) else name_of(index.lower)
        last = names[-1] if is_none(index.upper) else name_of(index.upper)
        if first in names and last in names:
            return Table(call.run.heap, extent.at(range(names.index(first), names.index(last) + 1)))
    mask = as_array(call, index)
    if mask.dtype == "bool" and (flags := values_of(mask)) and len(flags) == extent.width:
        return Table(call.run.heap, extent.at([n for n, flag in enumerate(flags) if flag]))
    return _named_columns(call, table, given)


def _numbered_columns(call: Invocation, table: Table, given: Argument) -> Value:
    extent, index = table.extent, given.value
    positions = positions_in(index, extent.width) if extent.width else None
    if positions and index.type_names == ("int",):
        return table.column(call.run, extent.columns[positions[0]])
    if positions:
        return Table(call.run.heap, extent.at(positions))
    if isinstance(index, SliceValue):
        bounds = None if extent.width else index.known()
        return Table(
            call.run.heap, Extent(extent.rows, (bounds and sliced_width(call, bounds)) or None)
        )
    layout = layout_of(index)
    if layout.python_type != "int" or layout.shape is None:
        return PLAIN_DATA
    if not layout.shape:
        return table.column(call.run)
    return Table(call.run.heap, Extent(extent.rows, size(layout.shape[0])))


def _rows_passing(extent: Extent, mask: Column) -> Extent | None:
    """Labels last where most rows pass, except in the column that was tested."""
    census = mask.labels.census if mask.labels and mask.dtype == "bool" else None
    counts = (census and census.counts(extent.rows)) or {}
    passed, dropped = counts.get(1, 0), counts.get(0, 0)
    if not passed:
        return None
    portion = Portion(lost=dropped) if dropped < passed else None
    thinned = extent.mapped(lambda x: x.thinned(None if x.name == mask.name else portion))
    return thinned._replace(rows=passed)


def _rows_at(run: Run, table: Table, index: Value, *, by_position: bool) -> Table:
    rows, bounds = table.extent.rows, index.known() if isinstance(index, SliceValue) else None
    if bounds == slice(None):
        return table.with_rows(run, rows, WHOLE)
    if isinstance(index, Table) and (left := _rows_passing(table.extent, index.cells)):
        return table.like(run, left)
    if not by_position:
        return table.with_rows(run, None)
    count = len(range(rows)[bounds]) if bounds and rows is not None else None
    if isinstance(index, StoredArray) and index.drawn_from:
        count = length_of(index)
    part = table.with_rows(run, count, portion_left(index, rows, count))
    part.spans = window_spans(index, count) if run.site.loops else None
    return part


@model(*both("__getitem__"))
def get_item(call: Invocation) -> Value:
    table, given = table_of(call), call.given.positional[0]
    index = given.value
    is_mask = isinstance(index, Table) and index.is_column
    if isinstance(index, Table) and not table.is_column:  # any other column would name columns
        is_mask = is_mask and (isinstance(given.node, Compare) or index.cells.dtype == "bool")
    is_mask |= isinstance(index, Array) and index.dtype == "bool" and len(index.shape or ()) == 1
    if isinstance(index, SliceValue) or is_mask:
        return _rows_at(call.run, table, index, by_position=True)
    return _named_columns(call, table, given)


@columns_as_dict.register
def _columns_as_dict(call: Invocation) -> Value | None:
    table = call.positional(0)
    if isinstance(table, Table) and len(call.given.values()) == 1 and not call.given.is_open:
        columns = {} if table.is_column else table.extent.by_name
        if 0 < len(columns) < MAX_ITEMS:
            entries = (Entry(Const(name), table.column(call.run, x)) for name, x in columns.items())
            return call.run.new_dict(Entries.of(entries))
    return None


def _picks_rows(index: Value) -> bool:
    return isinstance(index, SliceValue) or bool(layout_of(index).shape)


@model(f"{_LOCATOR}.__getitem__")
def locate(call: Invocation) -> Value:
    locator = call.receiver_as(Locator)
    table, (index, node, _) = locator.table, call.given.positional[0]
    if isinstance(index, Function):
        index = call.invoke(index, table)
    parts = known_items(index) if index.type_names == ("tuple",) else (index,)
    if index.type_names == ("int",) and not (table.is_column or locator.by_name):
        return Table(call.run.heap, Extent(table.extent.width), is_column=True)
    if not parts or len(parts) > len(table.dims) or not _picks_rows(parts[0]):
        return PLAIN_DATA
    table = _rows_at(call.run, table, parts[0], by_position=not locator.by_name)
    if len(parts) == 1:
        return table
    choose = _located_columns if locator.by_name else _numbered_columns
    return choose(
        call, table, Argument(parts[1], node.items[-1] if isinstance(node, Display) else node)
    )


def without(extent: Extent, labels: Value) -> Extent:
    gone = names_in(labels)
    if gone is None or extent.names is None:
        return Extent(extent.rows)
    if extent.cells is None:
        return Extent.named(extent.rows, tuple(name for name in extent.names if name not in gone))
    return extent.at([place for place, name in enumerate(extent.names) if name not in gone])


@model(f"{FRAME}.drop", params="labels axis")
def drop(call: Invocation) -> Value:
    extent, given = table_of(call).extent, call.argument("columns", "labels")
    drops_columns = call.integer("axis") == 1 or call.string("axis") == "columns"
    if not call.argument("columns") and call.flag("axis") is False and not call.binding.extra:
        return outcome(call, extent.with_rows(None))
    if given is None or call.argument("index") or not (drops_columns or call.argument("columns")):
        return outcome(call, Extent())
    if call.is_none("errors"):
        _require_columns(call, extent, given)
    return outcome(call, without(extent, given.value))


@model(f"{FRAME}.set_index", params="keys")
def set_index(call: Invocation) -> Value:
    is_plain = call.given.keywords.keys() <= {"keys", "inplace"} and not call.binding.extra
    return outcome(
        call, without(table_of(call).extent, call.value("keys")) if is_plain else Extent()
    )


@model(f"{FRAME}.pop", f"{FRAME}.__delitem__", params="item")
def pop(call: Invocation) -> Value:
    table, given = table_of(call), call.argument("item")
    column = _named_columns(call, table, given) if given else PLAIN_DATA
    table.change(call.run, without(table.extent, call.value("item")))
    return column if isinstance(column, Table) else table.column(call.run)


@model(f"{FRAME}.rename")
def rename(call: Invocation) -> Value:
    extent, given = table_of(call).extent, call.given.keywords.get("columns")
    entries = given.value.entries if given and isinstance(given.value, Dict) else None
    if given and isinstance(given.value, Function) and len(extent.names or ()) <= UNROLLED_ITEMS:
        old_names = map(Const, extent.names or ())
        entries = Entries.of(Entry(x, call.invoke(given.value, x)) for x in old_names)
    new = {name_of(x.key): name_of(x.value) for x in entries.known.values()} if entries else {}
    names = [name for old in extent.names or () if (name := new.get(old, old)) is not None]
    if (
        not (entries and entries.complete and names)
        or len(set(names)) != extent.width
        or None in new
    ):
        return outcome(call, extent._replace(names=None))
    return outcome(call, extent._replace(names=tuple(names)))


@model(f"{FRAME}.__setattr__")
def set_attribute(call: Invocation) -> Value:
    table, name = table_of(call), as_str(call.positional(0))
    if name == "columns":
        names = names_in(call.positional(1))
        fits = names is not None and len(names) == table.extent.width
        table.change(call.run, table.extent._replace(names=names if fits else None))
    elif name in (table.extent.names or ()):
        return set_columns(call)
    elif name != "index":
        return change(call)
    return NONE


def stored_cells(call: Invocation, value: Value, rows: int | None) -> Column:
    """A Series with other rows is matched by its index, which may leave gaps."""
    is_aligned = rows is not None and length_of(as_array(call, value)) == rows
    cells = column_of(call, value)
    if isinstance(value, Table) and value.cells.nested:
        return value.cells
    if is_aligned or not isinstance(value, Table) or cells.memory is None:
        return cells
    return Column.new(call.run, "string" if cells.dtype == "string" else None)


@model(f"{FRAME}.__setitem__")
def set_columns(call: Invocation) -> Value:
    table, key, value = table_of(call), call.positional(0), call.positional(1)
    extent, names = table.extent, names_in(key) if key.type_names != ("tuple",) else None
    is_new = not set(names or ()) <= set(extent.names or ())
    if not names or extent.names is None or (extent.cells is None and is_new):
        return change(call)
    note_cells(call, *([value] if name_of(key) is not None else []))
    if extent.cells is not None:
        cells = stored_cells(call, value, extent.rows) if len(names) == 1 else Column()
        columns = extent.by_name | {name: cells._replace(name=str(name)) for name in names}
        table.change(call.run, Extent.of(extent.rows, list(columns.items())))
    return NONE


@model(f"{FRAME}.insert", params="loc column value")
def insert(call: Invocation) -> Value:
    table, place, name = table_of(call), call.integer("loc"), name_of(call.value("column"))
    extent, columns = table.extent, list(table.extent.by_name.items())
    if place is None or place < 0 or name is None or not extent.cells or not columns:
        return change(call)
    note_cells(call, call.value("value"))
    cells = stored_cells(call, call.value("value"), extent.rows)
    columns.insert(place, (name, cells._replace(name=str(name))))
    table.change(call.run, Extent.of(extent.rows, columns))
    return NONE


@model(f"{FRAME}.assign")
def assign(call: Invocation) -> Value:
    extent = table_of(call).extent
    if extent.names is None or call.given.is_open:
        return Table(call.run.heap, Extent(extent.rows))
    note_cells(call, *call.given.values())
    added = {
        name: stored_cells(call, given.value, extent.rows)._replace(name=name)
        for name, given in call.given.keywords.items()
    }
    columns = {name: each.copy(call.run) for name, each in extent.by_name.items()}
    return Table(call.run.heap, Extent.of(extent.rows, [*(columns | added).items()]))


@attribute(f"{FRAME}.T")
def transposed(run: Run, table: Table, _node: Node) -> Value:
    return Table(run.heap, Extent(table.extent.width, table.extent.rows))


@model(f"{_LOCATOR}.__setitem__")
def set_cells(call: Invocation) -> Value:
    locator, index = call.receiver_as(Locator), call.positional(0)
    parts = (known_items(index) if index.type_names == ("tuple",) else None) or ()
    columns, name = locator.table.extent.by_name, name_of(parts[-1]) if parts else None
    is_whole = bool(parts) and isinstance(parts[0], SliceValue) and parts[0].known() == slice(None)
    if locator.by_name and is_whole and columns and name is not None and name not in columns:
        note_cells(call, call.positional(1))
        extent = Extent.of(locator.table.extent.rows, [*columns.items(), (name, Column())])
        locator.table.change(call.run, extent)
        return NONE
    # A single label may add a row.
    if not locator.by_name or name is None or name not in columns or not _picks_rows(parts[0]):
        return change(call)
    note_cells(call, call.positional(1))
    overwrite_cells(call.run, [columns[name]])
    return NONE


@model(*both("pipe"), params="")
def pipe(call: Invocation) -> Value:
    if not isinstance(call.positional(0), Function):
        call.run.forget(*call.given.values())
        return change(call)
    given = call.given._replace(positional=call.given.positional[1:])
    return call.run.call(call.positional(0), given.prepend(table_of(call), call.node), call.node)


@model(*both("update"), *(f"{SERIES}.{x}" for x in ("pop", "__setitem__", "__setattr__")))
def change(call: Invocation) -> Value:
    if isinstance(call.receiver, Table):
        journal.alter(call.receiver, "label", None)
    note_cells(call, *call.given.values()[-1:])
    call.run.forget(call.receiver or NONE)
    return PLAIN_DATA
