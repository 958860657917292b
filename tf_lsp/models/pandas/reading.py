"""Where tables come from: text files, arrays, dicts and other tables."""

from __future__ import annotations

from dataclasses import asdict
from typing import Final

from tf_lsp.formats.packed_tables import CompressedTable, RecordFile
from tf_lsp.formats.sheets import SheetFile
from tf_lsp.formats.tables import ColumnSummary, TableFile, TableSummary
from tf_lsp.inference.core import files
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import model
from tf_lsp.inference.shapes.partial import Sized, size
from tf_lsp.inference.values.base import PLAIN_DATA, UNKNOWN, Value
from tf_lsp.inference.values.containers import Dict, Items, List, Sequence, known_items
from tf_lsp.inference.values.layouts import layout_of
from tf_lsp.inference.values.tensors import Array
from tf_lsp.inference.values.text import ending, path_text
from tf_lsp.models.numpy.dtypes import numpy_dtype
from tf_lsp.models.numpy.grids import DATES, Column
from tf_lsp.models.numpy.lists import columns_of_rows, listed_column
from tf_lsp.models.pandas.frames import (
    FRAME,
    SERIES,
    Extent,
    Name,
    Table,
    both,
    name_of,
    names_in,
    new_series,
    note_cells,
)
from tf_lsp.models.pandas.headers import is_plain_pattern
from tf_lsp.models.python.files import encoding_of, path_to_read, writes
from tf_lsp.syntax.nodes import For
from tf_lsp.syntax.tree import parent

_READ_EXCEL: Final = "pandas.read_excel"
_READ_JSON: Final = "pandas.read_json"
_JSON_OPTIONS: Final = frozenset({"path_or_buf", "lines", "orient"})
_MISSING: Final = frozenset(
    {"", "#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN"}
    | {"<NA>", "N/A", "NA", "NULL", "NaN", "n/a", "nan", "null", "None"}
)
# With any other option, the columns that are read may not be those that are named.
_PLAIN_OPTIONS: Final = frozenset(
    {"names", "usecols", "header", "sep", "delimiter", "skiprows", "nrows", "encoding", "dtype"}
)
_FOLLOWED_OPTIONS: Final = _PLAIN_OPTIONS | {
    *("filepath_or_buffer", "index_col", "na_values", "comment", "skipinitialspace"),
    *("delim_whitespace", "parse_dates", "low_memory", "engine", "io", "sheet_name"),
    *("keep_default_na", "quotechar", "float_precision", "memory_map", "chunksize"),
    # These count only in a file that we cannot read.
    *("on_bad_lines", "error_bad_lines", "warn_bad_lines", "encoding_errors"),
}


class _Unread(Exception):
    """An option is not known, or has a form that is not followed."""


def _text(call: Invocation, *names: str) -> str | None:
    if call.string(*names) is None and not call.is_none(*names):
        raise _Unread
    return call.string(*names)


def _count(call: Invocation, name: str) -> int | None:
    if not call.is_none(name) and (
        call.value(name).type_names != ("int",) or call.integer(name) is None
    ):
        raise _Unread
    return call.integer(name)


def _flag(call: Invocation, name: str) -> bool:
    if call.flag(name) is None:
        raise _Unread
    return bool(call.flag(name))


def _names(value: Value) -> tuple[Name, ...]:
    names = names_in(value)
    if names is None:
        raise _Unread
    return names


def _delimiter(call: Invocation) -> str | None:
    given = _text(call, "delimiter", "sep")
    if _flag(call, "delim_whitespace") or given == r"\s+":
        return None
    if given is None and not call.argument("sep"):
        return "\t" if call.is_a("pandas.read_table") else ","
    if not given or (len(given) > 1 and not is_plain_pattern(given)):
        raise _Unread
    return given


def _reader(call: Invocation, path: Value) -> TableFile:
    if call.is_a(_READ_JSON):
        return RecordFile(",", True, missing=frozenset([""]), has_lines=_flag(call, "lines"))
    has_header = call.is_none("names")
    if call.argument("header") and call.string("header") != "infer":
        has_header = _count(call, "header") is not None
        if call.integer("header"):
            raise _Unread
    encoding = encoding_of(call.value("encoding"))
    extra = () if call.is_none("na_values") else _names(call.value("na_values"))
    # A number also stands for its other spellings.
    if encoding is None or any(str(each).lstrip("-")[:1].isdigit() for each in extra):
        raise _Unread
    if _text(call, "quotechar") not in (None, '"'):
        raise _Unread
    has_defaults = not call.argument("keep_default_na") or _flag(call, "keep_default_na")
    reader = TableFile(
        _delimiter(call),
        has_header=has_header,
        skipped_lines=_count(call, "skiprows") or 0,
        max_rows=_count(call, "nrows"),
        comment=_text(call, "comment"),
        skips_initial_space=_flag(call, "skipinitialspace"),
        missing=frozenset([*map(str, extra), *(_MISSING if has_defaults else ())]),
        # pandas drops a byte order mark.
        encoding="utf-8-sig" if encoding.lower() in ("utf-8", "utf8") else encoding,
    )
    if (name := ending(path_text(path))).endswith((".gz", ".zip")) and ".tar." not in name:
        return CompressedTable(**asdict(reader), is_zip=name.endswith(".zip"))
    if not call.is_a(_READ_EXCEL):
        return reader
    sheet = name_of(call.value("sheet_name")) if call.argument("sheet_name") else 0
    # Here a text for `usecols` names letters, and `nrows` can change the width.
    if sheet is None or call.string("usecols") or reader.max_rows or reader.comment:
        raise _Unread
    return SheetFile(**asdict(reader), sheet=sheet)


def _column_names(call: Invocation, table: TableSummary) -> tuple[Name, ...]:
    names: tuple[Name, ...] = tuple(range(len(table.columns)))
    if not call.is_none("names"):
        names = _names(call.value("names"))
    elif table.header:
        names = tuple(name or f"Unnamed: {place}" for place, name in enumerate(table.header))
    if len(set(names)) != len(table.columns) or len(names) != len(table.columns):
        raise _Unread
    return names


def _chosen(given: Value, names: list[Name]) -> set[Name]:
    """The columns that an option picks, by name or by position."""
    picks = _names(given)
    by_place = {names[n] for n in picks if isinstance(n, int) and 0 <= n < len(names)}
    found = by_place | {name for name in picks if isinstance(name, str) and name in names}
    if len(found) < len(picks):
        raise _Unread
    return found


def _typed(call: Invocation, name: Name, column: Column) -> Column:
    if call.flag("parse_dates") is not False and column.dtype in ("string", "int64"):
        dates = names_in(call.value("parse_dates"))
        if dates and name in dates and column.dtype == "string":
            return Column.new(call.run, DATES)._replace(name=column.name)
        if dates is None or name in dates or any(isinstance(each, int) for each in dates):
            return Column()
    dtype = call.value("dtype")
    if isinstance(dtype, Dict):
        keys = {name_of(entry.key): entry.value for entry in dtype.entries.known.values()}
        if not dtype.entries.complete or not all(isinstance(key, str) for key in keys):
            return Column()
        return column.cast(call.run, numpy_dtype(keys[name])) if name in keys else column
    return column if call.is_none("dtype") else column.cast(call.run, numpy_dtype(dtype))


def _common(tables: list[TableSummary]) -> TableSummary:
    """What holds for any file of a collection, going by these examples."""
    if len({(each.header, len(each.columns)) for each in tables}) != 1:
        raise _Unread
    if len(tables) == 1:
        return tables[0]
    return TableSummary(tables[0].header, None, (ColumnSummary(),) * len(tables[0].columns))


def _read(call: Invocation, path: Value) -> Extent:
    followed = _JSON_OPTIONS if call.is_a(_READ_JSON) else _FOLLOWED_OPTIONS
    has_other_options = call.given.keywords.keys() - followed or call.binding.extra
    dates = call.value("parse_dates")
    # Lists inside `parse_dates` merge columns.
    if has_other_options or (call.flag("parse_dates") is None and names_in(dates) is None):
        raise _Unread
    table = _common(files.read_examples(call.run, path, _reader(call, path)))
    columns = dict(zip(_column_names(call, table), table.columns, strict=True))
    if not call.is_none("usecols"):
        used = _chosen(call.value("usecols"), list(columns))
        columns = {name: each for name, each in columns.items() if name in used}
    index = call.value("index_col")
    if not call.is_none("index_col") and not (
        index.type_names == ("bool",) and call.flag("index_col") is False
    ):
        hidden = _chosen(index, list(columns))
        columns = {name: each for name, each in columns.items() if name not in hidden}
    typed = [
        (name, _typed(call, name, Column.read(call.run, each, str(name))))
        for name, each in columns.items()
    ]
    return Extent.of(table.rows and Sized(table.rows, call.node), typed)


@model(_READ_EXCEL, params="io sheet_name")
@model("pandas.read_csv", "pandas.read_table", params="filepath_or_buffer sep")
def read_table(call: Invocation) -> Value:
    options = call.given.keywords.keys()
    path = path_to_read(call.run, call.value("filepath_or_buffer", "io"))
    if call.argument("sheet_name") and name_of(call.value("sheet_name")) is None:
        return PLAIN_DATA  # several sheets come as a dict
    is_chunked = (call.integer("chunksize") or 0) > 0 and isinstance(parent(call.node), For)
    if call.given.is_open or (options & {"chunksize", "iterator", "squeeze"} and not is_chunked):
        return PLAIN_DATA
    if call.items("header"):  # several rows of names make groups of columns
        return PLAIN_DATA
    if "converters" in options:
        note_cells(call, UNKNOWN)
    try:
        extent = _read(call, path)
    except _Unread:
        extent = _named_in_call(call)
    if is_chunked:
        chunk = Table(call.run.heap, Extent(None, extent.width, extent.names))
        return Sequence("generator", Items.like(chunk))
    return Table(call.run.heap, extent)


@model(_READ_JSON, params="path_or_buf")
def read_records(call: Invocation) -> Value:
    """It may give a Series or a reader of chunks, so only what was read is known as a table."""
    path = path_to_read(call.run, call.value("path_or_buf"))
    if call.given.is_open or not (call.is_none("orient") or call.string("orient") == "records"):
        return PLAIN_DATA
    try:
        return Table(call.run.heap, _read(call, path))
    except _Unread:
        return PLAIN_DATA


def _named_in_call(call: Invocation) -> Extent:
    chosen = call.value("usecols", "names")
    is_plain = call.given.keywords.keys() <= _PLAIN_OPTIONS
    names = names_in(chosen) if known_items(chosen) and is_plain else None
    # `usecols` keeps the file's order, which we do not know.
    return Extent(None, len(names) if names else None, names if call.is_none("usecols") else None)


writes(*both("to_csv to_json to_excel"), at=0, keywords="path_or_buf excel_writer")
writes("pandas.ExcelWriter", at=0, keywords="path")


def _of_lists(call: Invocation, names: tuple[Name, ...], data: Dict) -> Extent | None:
    """Series are left out, since they are matched by their index."""
    lists = list(data.parts())
    shapes = {None if isinstance(each, Table) else layout_of(each).shape for each in lists}
    shape = shapes.pop() if len(shapes) == 1 else None
    if not shape or len(shape) > 1:
        return None
    cells = (listed_column(call, each).copy(call.run) for each in lists)
    columns = [(name, x._replace(name=str(name))) for name, x in zip(names, cells, strict=True)]
    return Extent.of(size(shape[0]), columns)


def _keys_of(call: Invocation, data: Dict) -> tuple[Name, ...] | None:
    return names_in(call.run.new_list([each.key for each in data.entries.known.values()]))


def _of_records(call: Invocation, records: List) -> Value:
    tally, cells = records.items.tally, columns_of_rows(call, records)
    rows = [group.value for group in tally.groups] if tally else []
    keys = {_keys_of(call, row) if isinstance(row, Dict) else None for row in rows}
    names = (keys.pop() if len(keys) == 1 else None) or ()
    if not cells or len(names) != len(cells) or not all(each.dtype for each in cells):
        note_cells(call, UNKNOWN)
        return PLAIN_DATA
    named = [(name, x._replace(name=str(name))) for name, x in zip(names, cells, strict=True)]
    return Table(call.run.heap, Extent.of(records.items.length, named))


@model(FRAME, params="data index columns")
def make_frame(call: Invocation) -> Value:
    data = call.value("data")
    if isinstance(data, Table) and not data.is_column and len(call.given.values()) == 1:
        return data.like(call.run, data.extent)
    names = names_in(call.value("columns"))
    if isinstance(data, Dict) and call.is_none("columns") and data.entries.complete:
        names = _keys_of(call, data)
        if names and call.is_none("index") and (extent := _of_lists(call, names, data)):
            return Table(call.run.heap, extent)
    if isinstance(data, List) and isinstance(data.items.element, Dict):
        return _of_records(call, data) if len(call.given.values()) == 1 else PLAIN_DATA
    cells = columns_of_rows(call, data) if call.is_none("index") else None
    shape = layout_of(data).shape or ()
    if names and cells and shape and len(names) == len(cells) and all(x.dtype for x in cells):
        named = [(name, x._replace(name=str(name))) for name, x in zip(names, cells, strict=True)]
        return Table(call.run.heap, Extent.of(size(shape[0]), named))
    if len(shape) not in (1, 2):
        note_cells(call, *(data.parts() if isinstance(data, Dict) else [data]))
    rows = size(shape[0]) if shape and call.is_none("index") else None
    if names is None and len(shape) == 2 and call.is_none("columns"):
        return Table(call.run.heap, Extent(rows, size(shape[1])))
    return Table(call.run.heap, Extent.named(rows, names)) if names else PLAIN_DATA


@model(SERIES, params="data index dtype name")
def make_series(call: Invocation) -> Value:
    data = call.value("data")
    is_plain_call = call.is_none("index") and call.is_none("dtype")
    if not is_plain_call or not isinstance(data, List | Array):
        return PLAIN_DATA
    shape = layout_of(data).shape
    if shape is None or len(shape) != 1:
        note_cells(call, data)
    length = data.items.length if isinstance(data, List) else size(shape[0]) if shape else None
    series = new_series(call.run, length, listed_column(call, data))
    series.label = name_of(call.value("name"))
    return series
