"""The parts of `functools`, `operator` and `itertools` that sizes and data are computed with."""

from __future__ import annotations

import itertools
from functools import partial, reduce
from math import prod
from typing import Final

from tf_lsp.inference import limits
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import model
from tf_lsp.inference.interpreter import operators
from tf_lsp.inference.values.base import PLAIN_DATA, UNKNOWN, Value, is_plain
from tf_lsp.inference.values.containers import Items, Sequence, tuple_of
from tf_lsp.inference.values.nests import leaves
from tf_lsp.inference.values.objects import External
from tf_lsp.models.python.iteration import items_of, some_of

_OPERATORS: Final = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//"}


def _apply(symbol: str, call: Invocation) -> Value:
    if len(call.given.positional) != 2:
        return call.unseen()
    left, right = ((each.value, each.node) for each in call.given.positional)
    return operators.binary(call.run, call.node, symbol, left, right)


for _name, _symbol in _OPERATORS.items():
    model(f"operator.{_name}")(partial(_apply, _symbol))


@model("functools.reduce", "six.moves.reduce", params="function sequence initial")
def fold(call: Invocation) -> Value:
    function, source = call.value("function"), call.argument("sequence")
    values = items_of(call, source).values if source else None
    if not values or len(values) > limits.UNROLLED_ITEMS:
        is_data = isinstance(function, External) and function.inert
        is_data = is_data and all(map(is_plain, leaves(tuple_of(call.given.values()[1:]))))
        return PLAIN_DATA if is_data else call.unseen()
    start = [call.value("initial")] if call.argument("initial") else []
    return reduce(partial(call.invoke, function), [*start, *values])


@model("itertools.product", params="")
def product(call: Invocation) -> Value:
    repeat = call.integer("repeat") if call.argument("repeat") else 1
    if call.given.is_open or repeat is None or repeat > limits.UNROLLED_ITEMS:
        call.run.forget(*call.given.values())
        return Sequence("iterator", Items(None, None))
    columns = [items_of(call, each) for each in call.given.positional] * repeat
    lengths = [each.length for each in columns if each.length is not None]
    count = prod(lengths) if len(lengths) == len(columns) else None
    if count and count <= limits.UNROLLED_ITEMS and all(each.values for each in columns):
        rows = itertools.product(*(each.values or () for each in columns))
        return Sequence("iterator", Items.of(map(tuple_of, rows)))
    row = tuple_of(call.run.common(each) for each in columns)
    return Sequence("iterator", Items.like(row, count if (count or 0) < 2**62 else None))


@model("itertools.islice", "itertools.cycle", params="iterable")
def some_items(call: Invocation) -> Value:
    source = call.argument("iterable")
    each = some_of(call, items_of(call, source)) if source else UNKNOWN
    return Sequence("iterator", Items.like(each))
