"""New columns that are parsed from old ones, and columns that are chosen by their kind."""

from __future__ import annotations

import re
from typing import Final

from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import attribute, model
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.base import PLAIN_DATA, Value, as_str
from tf_lsp.inference.values.containers import known_items
from tf_lsp.models.numpy.dtypes import REAL_KINDS, kind_of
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


@model(f"{FRAME}.select_dtypes", params="include exclude")
def select_by_dtype(call: Invocation) -> Value:
    extent, given = table_of(call).extent, call.value("include")
    kinds = [as_str(each) for each in known_items(given) or (given,)]
    is_typed = extent.cells and all(each.dtype for each in extent.columns)
    if kinds != ["number"] or not is_typed or not call.is_none("exclude"):
        return Table(call.run.heap, Extent(extent.rows))
    numeric = [n for n, each in enumerate(extent.columns) if kind_of(each.dtype) in REAL_KINDS]
    return Table(call.run.heap, extent.at(numeric))
