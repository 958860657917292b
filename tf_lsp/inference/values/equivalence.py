"""Whether a value that was made anew can stand for an earlier one."""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import Any, Final, TypeVar

from tf_lsp.syntax.nodes import Node

T = TypeVar("T")

_PLAIN: Final = frozenset({int, float, complex, str, bytes, frozenset})
# What tells apart the objects of each kind. A subclass needs an entry of its own.
FIELDS: Final[dict[type, Callable[[Any], object]]] = {
    dict: lambda entries: tuple(entries.items()),
    # A bare node is a place that the interpreter has made up.
    Node: attrgetter("line", "start", "end"),
}


def compared_by_value(kind: type[T]) -> type[T]:
    """For a class whose objects never change, and whose identity means nothing."""
    slots = (name for base in kind.__mro__ for name in vars(base).get("__slots__", ()))
    FIELDS[kind] = attrgetter(*slots)
    return kind


def are_equivalent(left: Any, right: Any) -> bool:
    """An object of the program, such as a tensor or a list, is equivalent only to itself."""
    if left is right:
        return True
    kind = type(left)
    if kind is not type(right):
        return False
    if kind in _PLAIN:
        return bool(left == right)
    if isinstance(left, tuple):
        if len(left) != len(right):
            return False
        for one, other in zip(left, right):  # noqa: B905 - the keyword costs more than the check
            if one is not other and not are_equivalent(one, other):
                return False
        return True
    fields = FIELDS.get(kind)
    return fields is not None and are_equivalent(fields(left), fields(right))
