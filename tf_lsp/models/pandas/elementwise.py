"""Computations that give a table new values, and keep its rows and columns."""

from __future__ import annotations

from typing import Final

from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import attribute, harmless, model, observe
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.base import PLAIN_DATA, UNKNOWN, Value, is_plain
from tf_lsp.inference.values.layouts import layout_of
from tf_lsp.models.numpy.dtypes import REAL_KINDS, kind_of
from tf_lsp.models.numpy.grids import Column
from tf_lsp.models.pandas.frames import FRAME, Table, both, note_cells, table_of
from tf_lsp.models.pandas.methods import any_other_method, new_values
from tf_lsp.syntax.mentions import last_name
from tf_lsp.syntax.nodes import Node

_WINDOWS: Final = "pandas.Window"
_STATISTICS: Final = ("mean", "sum", "std", "var", "min", "max", "median")


def _recomputed(call: Invocation, table: Table) -> Table:
    return table.like(call.run, table.extent.mapped(lambda _: Column()))


@model(*both("cumsum cumprod cummax cummin pct_change"), params="")
def accumulate(call: Invocation) -> Value:
    return _recomputed(call, table_of(call))


model(*both("where mask"), params="")(new_values)


@model(*both("add sub subtract mul multiply div divide truediv pow"), params="other")
def calculate(call: Invocation) -> Value:
    """Another table could add rows and columns."""
    other = call.value("other")
    is_number = layout_of(other).shape == () and is_plain(other)
    return _recomputed(call, table_of(call)) if is_number else any_other_method(call)


@observe(*(f"np.{name}" for name in ("log", "log1p", "log2", "log10", "exp", "sqrt", "abs")))
def _apply_ufunc(call: Invocation) -> None:
    if isinstance(table := call.positional(0), Table) and len(call.given.values()) == 1:
        call.result = _recomputed(call, table)


@model(f"{FRAME}.apply", params="func")
def apply_to_columns(call: Invocation) -> Value:
    table, function = table_of(call), call.value("func")
    rows = table.extent.rows
    if not call.binding.extra and call.given.keywords.keys() <= {"func", "errors"} and rows:
        result = call.invoke(function, table.column(call.run))
        if isinstance(result, Table) and result.is_column and result.extent.rows == rows:
            call.run.forget(function)  # it runs many times
            return _recomputed(call, table)
    note_cells(call, UNKNOWN)
    return any_other_method(call)


class _Windows(Value):
    __slots__ = ("table",)

    def __init__(self, table: Table) -> None:
        self.table = table

    @property
    def type_names(self) -> tuple[str, ...]:
        return (_WINDOWS,)


@model(*both("rolling expanding ewm"), params="window")
def windows(call: Invocation) -> Value:
    """Older releases drop the columns that hold no numbers."""
    table = table_of(call)
    columns = table.extent.columns
    is_numeric = columns and all(kind_of(each.dtype) in REAL_KINDS for each in columns)
    is_plain_call = not call.given.is_open and "step" not in call.given.keywords
    return _Windows(table) if is_plain_call and (table.is_column or is_numeric) else PLAIN_DATA


@model(*(f"{_WINDOWS}.{name}" for name in _STATISTICS))
def summarise_windows(call: Invocation) -> Value:
    return _recomputed(call, call.receiver_as(_Windows).table)


@attribute(f"{_WINDOWS}.*")
def other_member(_run: Run, _windows: Value, node: Node) -> Value | None:
    return None if last_name(node) in _STATISTICS else PLAIN_DATA


harmless(f"{_WINDOWS}.__getitem__", f"{_WINDOWS}.__iter__", result=PLAIN_DATA)
