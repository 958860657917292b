"""Operators on Python's own scalars and containers."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection
from typing import Any, Final

from tf_lsp.inference import limits
from tf_lsp.inference.values import text
from tf_lsp.inference.values.base import (
    FAILED,
    PLAIN_DATA,
    SOME_BOOL,
    SOME_FLOAT,
    SOME_INT,
    SOME_STR,
    ArrayLike,
    Const,
    Scalar,
    Unknown,
    Value,
    as_int,
    as_str,
    boolean,
    is_none,
)
from tf_lsp.inference.values.containers import Dict, Items, Sequence, key_of
from tf_lsp.inference.values.groups import counts_in
from tf_lsp.inference.values.named import NamedInt, number_for
from tf_lsp.inference.values.objects import External
from tf_lsp.inference.values.tensors import OptionalArray
from tf_lsp.inference.values.text import Examples
from tf_lsp.syntax.nodes import Node

COMPARISONS: Final[dict[str, Callable[[Any, Any], Any]]] = {
    **{"==": operator.eq, "!=": operator.ne, "<": operator.lt},
    **{"<=": operator.le, ">": operator.gt, ">=": operator.ge},
}
OPERATORS: Final[dict[str, Callable[[Any, Any], Any]]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv},
    **{"//": operator.floordiv, "%": operator.mod, "**": operator.pow, "&": operator.and_},
    **{"|": operator.or_, "^": operator.xor, "<<": operator.lshift, ">>": operator.rshift},
}
_NUMBERS: Final = frozenset({"int", "float", "bool"})
_MIRRORED: Final = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


class NotLiteral(Exception):
    pass


def literal(value: Value) -> Any:
    """The Python object, for constants and for lists and tuples of them. Raises `NotLiteral`."""
    if isinstance(value, Const):
        return value.value
    if isinstance(value, Sequence) and value.kind in ("list", "tuple"):
        frozen = value.frozen()
        assert isinstance(frozen, Sequence)
        if frozen.items.values is not None:
            items = [literal(item) for item in frozen.items.values]
            return items if value.kind == "list" else tuple(items)
    raise NotLiteral


def combine(symbol: str, left: Const | Scalar, right: Const | Scalar, node: Node) -> Value:
    types = {left.type_names[0], right.type_names[0]}
    if types == {"str"} and symbol == "+":
        return text.concatenate([left, right], node)
    if types == {"str", "int"} and symbol == "*":
        return SOME_STR
    if not types <= _NUMBERS or symbol not in OPERATORS:
        return FAILED if "NoneType" in types else PLAIN_DATA
    if isinstance(left, Const) and isinstance(right, Const):
        return _fold(symbol, left.value, right.value, node)
    if symbol == "/" or "float" in types:
        return SOME_FLOAT
    if symbol == "+" and None not in (bounds := (_minimum(left), _minimum(right))):
        return Scalar("int", minimum=sum(filter(None, bounds)))
    return PLAIN_DATA if symbol == "**" or types == {"bool"} else SOME_INT


def _minimum(value: Const | Scalar) -> int | None:
    return value.minimum if isinstance(value, Scalar) else as_int(value)


def _fold(symbol: str, left: Any, right: Any, node: Node) -> Value:
    if symbol in ("**", "<<") and abs(right) > limits.INT_BITS:
        return PLAIN_DATA
    try:
        result = OPERATORS[symbol](left, right)
    except (ArithmeticError, TypeError, ValueError):
        return PLAIN_DATA
    if isinstance(result, int) and result.bit_length() > limits.INT_BITS:
        return SOME_INT
    return Const(result, node)


def negate(symbol: str, operand: Const | Scalar, node: Node) -> Value:
    kind = operand.type_names[0]
    if kind not in _NUMBERS or (symbol == "~" and kind != "int"):
        return FAILED if kind == "NoneType" else PLAIN_DATA
    if isinstance(operand, NamedInt) and symbol == "-":
        return number_for(-operand.size, node)
    if isinstance(operand, Scalar):
        return SOME_FLOAT if kind == "float" else SOME_INT
    number: Any = operand.value
    return Const(-number if symbol == "-" else ~number if symbol == "~" else +number, node)


def compare(symbol: str, left: Value, right: Value) -> Value | None:
    """None when an operand may define the comparison in its own way."""
    try:
        return boolean(bool(COMPARISONS[symbol](literal(left), literal(right))))
    except TypeError:
        return SOME_BOOL
    except NotLiteral:
        pass
    if isinstance(left, Const) and isinstance(right, Scalar):
        return compare(_MIRRORED[symbol], right, left)
    if isinstance(left, Examples) and (other := as_str(right)) is not None:
        return left.decide(lambda text: bool(COMPARISONS[symbol](text, other))) or SOME_BOOL
    if (
        isinstance(left, Scalar)
        and left.minimum is not None
        and (bound := as_int(right)) is not None
    ):
        if left.minimum > bound or (left.minimum == bound and symbol in ("<", ">=")):
            return boolean(symbol in (">", ">=", "!="))
        return SOME_BOOL
    if symbol in ("==", "!=") and left.identity is not None and left.identity == right.identity:
        return boolean(symbol == "==")
    builtin = (Const, Scalar, Sequence, Dict)
    return SOME_BOOL if isinstance(left, builtin) and isinstance(right, builtin) else None


def is_same(left: Value, right: Value) -> bool | None:
    if any(isinstance(each, Unknown | External | OptionalArray) for each in (left, right)):
        return None
    if any(isinstance(each, ArrayLike) and each.is_chosen for each in (left, right)):
        return None
    if is_none(left) or is_none(right):
        return is_none(left) and is_none(right)
    if isinstance(left, Const) and isinstance(right, Const):
        singletons = isinstance(left.value, bool) or isinstance(right.value, bool)
        return left.value is right.value if singletons else None
    if left.identity is None or right.identity is None:
        return None
    return left.identity == right.identity


def _constants_in(container: Value) -> Collection[object] | None:
    if isinstance(container, Dict) and container.entries.complete:
        return counts_in(Items.of(entry.key for entry in container.entries.known.values()))
    return counts_in(container.items) if isinstance(container, Sequence) else None


def contains(container: Value, item: Value) -> bool | None:
    if isinstance(container, Const) and isinstance(item, Const):
        both_text = isinstance(container.value, str) and isinstance(item.value, str)
        return str(item.value) in str(container.value) if both_text else None
    if isinstance(container, Examples) and (part := as_str(item)) is not None:
        decided = container.decide(lambda text: part in text)
        return None if decided is None else bool(decided.value)
    if isinstance(item, Examples) and item.rows and (texts := _constants_in(container)):
        decided = item.decide(texts.__contains__)
        return None if decided is None else bool(decided.value)
    key = key_of(item)
    if isinstance(container, Dict):
        entries = container.entries
        if key is not None and key in entries.known:
            return True
        return False if entries.complete and (key is not None or not entries.known) else None
    if not isinstance(container, Sequence):
        return None
    if container.items.values is None:
        counts = counts_in(container.items) if isinstance(item, Const) else None
        return item.value in counts if counts and isinstance(item, Const) else None
    keys = [key_of(each) for each in container.items.values]
    if key is not None and key in keys:
        return True
    all_constant = all(isinstance(each, Const) for each in (item, *container.items.values))
    return False if all_constant or not keys else None
