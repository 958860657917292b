"""New columns that are parsed from old ones, and columns that are chosen by their kind."""

from __future__ import annotations

import re
from typing import Final

from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import attribute, model
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.base import PLAIN_DATA, Value, as_str, is_none
from tf_lsp.inference.values.containers import known_items
from tf_lsp.inference.values.objects import External
from tf_lsp.models.numpy.grids import DATES, Column
from tf_lsp.models.pandas.frames import (
    FRAME,
    SERIES,
    Extent,
    Name,
    Table,
    names_in,
    new_series,
    table_of,
)
from tf_lsp.models.pandas.headers import is_plain_pattern
from tf_lsp.syntax.mentions import last_name
from tf_lsp.syntax.nodes import Node

_DATES: Final = "pandas.DatetimeProperties"
_OF_FILES: Final = frozenset({"int64", "float64", "bool", "string"})
_SELECTED: Final = {
    **{name: (name,) for name in ("int64", "float64", "bool")},
    **{"number": ("int64", "float64"), "object": ("string",)},
}
_NUMBERED_PARTS: Final = (
    *("year", "quarter", "month", "day", "hour", "minute", "second"),
    *("dayofweek", "day_of_week", "weekday", "dayofyear", "day_of_year"),
)


@model("pandas.to_datetime", "pandas.to_numeric", params="arg")
def parse_cells(call: Invocation) -> Value:
    table = call.value("arg")
    if isinstance(table, Table) and table.is_column:
        return table.column(
            call.run, Column.new(call.run, DATES if call.is_a("pandas.to_datetime") else None)
        )
    return PLAIN_DATA


class _Dates(Value):
    """`series.dt`."""

    __slots__ = ("rows",)

    def __init__(self, rows: int | None) -> None:
        self.rows = rows

    @property
    def type_names(self) -> tuple[str, ...]:
        return (_DATES,)


@attribute(f"{SERIES}.dt")
def dates_of(_run: Run, series: Table, _node: Node) -> Value:
    return _Dates(series.extent.rows)


@attribute(f"{_DATES}.*")
def part_of_dates(run: Run, dates: _Dates, node: Node) -> Value:
    """Numbers, whose dtype differs between releases."""
    is_number = last_name(node) in _NUMBERED_PARTS
    return new_series(run, dates.rows, Column.new(run, None)) if is_number else PLAIN_DATA


def _matching(call: Invocation, extent: Extent) -> tuple[Name, ...] | None:
    """The columns that `like` picks, or a `regex` that is a text with anchors."""
    pattern, like = call.string("regex"), call.string("like")
    if pattern and is_plain_pattern(pattern.removeprefix("^").removesuffix("$")):
        return tuple(name for name in extent.names or () if re.search(pattern, str(name)))
    return tuple(name for name in extent.names or () if like in str(name)) if like else None


@model(f"{FRAME}.filter", params="items")
def filter_columns(call: Invocation) -> Value:
    extent, given = table_of(call).extent, call.value("items")
    wanted = names_in(given) if known_items(given) else _matching(call, extent)
    if not (wanted and extent.names) or len(call.given.values()) != 1:
        return PLAIN_DATA
    positions = [extent.names.index(name) for name in wanted if name in extent.names]
    return Table(call.run.heap, extent.at(positions))


def _dtypes_named(given: Value) -> set[str] | None:
    """Those that a file can give a column, among what one option of `select_dtypes` names."""
    items = () if is_none(given) else known_items(given) or (given,)
    names = [x.path.rpartition(".")[2] if isinstance(x, External) else as_str(x) for x in items]
    # Whether "string" alone picks texts depends on the release.
    spare = {"category", "string"} if "object" in names else {"category"}
    groups = [_SELECTED.get(name or "", ()) for name in names if name not in spare]
    return {dtype for group in groups for dtype in group} if all(groups) else None


@model(f"{FRAME}.select_dtypes", params="include exclude")
def select_by_dtype(call: Invocation) -> Value:
    extent = table_of(call).extent
    included, excluded = (_dtypes_named(call.value(name)) for name in ("include", "exclude"))
    is_typed = extent.cells and all(each.dtype in _OF_FILES for each in extent.columns)
    if included is None or excluded is None or not is_typed:
        return Table(call.run.heap, Extent(extent.rows))
    kept = (_OF_FILES if call.is_none("include") else included) - excluded
    places = [n for n, each in enumerate(extent.columns) if each.dtype in kept]
    return Table(call.run.heap, extent.at(places) if places else Extent(extent.rows))
