"""The names of a table's columns, as a value of their own."""

from __future__ import annotations

from typing import Final

from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import attribute, harmless, model
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.base import PLAIN_DATA, Const, Value, as_str
from tf_lsp.inference.values.containers import MAX_ITEMS, Items, Sequence
from tf_lsp.models.numpy.arrays import new_array
from tf_lsp.models.pandas.frames import FRAME, INDEX, Table, name_of, names_in, table_of
from tf_lsp.syntax.mentions import last_name
from tf_lsp.syntax.nodes import Attribute, Node
from tf_lsp.syntax.tree import parent

_TEXT_METHODS: Final = "pandas.IndexStringMethods"
_SAME_AS_STR: Final = ("strip", "lstrip", "rstrip", "lower", "upper", "startswith", "endswith")


@attribute(f"{FRAME}.columns")
def column_names(_run: Run, table: Table, _node: Node) -> Value:
    names, width = table.extent.names, table.extent.width
    if names and len(names) <= MAX_ITEMS:
        return Sequence(INDEX, Items.of(map(Const, names)))
    return Sequence(INDEX, Items.like(PLAIN_DATA, width)) if width else PLAIN_DATA


@model(f"{FRAME}.keys", f"{FRAME}.__iter__")
def keys(call: Invocation) -> Value:
    return column_names(call.run, table_of(call), call.node) or PLAIN_DATA


@model(f"{INDEX}.tolist", f"{INDEX}.to_list")
def list_names(call: Invocation) -> Value:
    return call.run.new_list(call.receiver_as(Sequence).items, call.node)


@attribute(f"{INDEX}.*")
def other_index_member(_run: Run, index: Value, node: Node) -> Value | None:
    is_for_a_method = last_name(node) == "str" and isinstance(parent(node), Attribute)
    if is_for_a_method and isinstance(index, Sequence) and names_in(index):
        return Sequence(_TEXT_METHODS, index.items)
    is_modelled = last_name(node) in ("tolist", "to_list", "drop", "difference")
    return None if is_modelled else PLAIN_DATA


@model(f"{INDEX}.drop", f"{INDEX}.difference")
def other_names(call: Invocation) -> Value:
    names, gone = names_in(call.receiver_as(Sequence)), names_in(call.positional(0))
    if names is None or gone is None or len(call.given.values()) > 1:
        return PLAIN_DATA
    left = [name for name in names if name not in gone]
    if call.is_a(f"{INDEX}.difference"):
        left.sort(key=lambda name: (isinstance(name, str), name))
    return Sequence(INDEX, Items.of(map(Const, left)))


@model(f"{INDEX}.__binary__")
def compare_names(call: Invocation) -> Value:
    names, other = names_in(call.positional(0)), name_of(call.positional(1))
    if call.operator not in ("==", "!=") or not names or other is None:
        return PLAIN_DATA
    matches = [(name == other) == (call.operator == "==") for name in names]
    return new_array(call, "bool", (len(names),), matches)


def is_plain_pattern(pattern: str) -> bool:
    """Whether it means the same as a regular expression and as a text."""
    return set(pattern).isdisjoint(".^$*+?{}[]\\|()")


def _define_text_method(name: str) -> None:
    @model(f"{_TEXT_METHODS}.{name}", params="")
    def apply(call: Invocation) -> Value:
        headers = [as_str(each) for each in call.receiver_as(Sequence).items.values or ()]
        given = [as_str(each.value) for each in call.given.positional]
        if None in headers or None in given or call.given.keywords or call.given.is_open:
            return PLAIN_DATA
        if name not in _SAME_AS_STR and not is_plain_pattern("".join(map(str, given))):
            return PLAIN_DATA
        method = getattr(str, "__contains__" if name == "contains" else name)
        try:
            results = [method(each, *given) for each in headers]
        except TypeError:
            return PLAIN_DATA
        if isinstance(results[0], bool):
            return new_array(call, "bool", (len(results),), results)
        return Sequence(INDEX, Items.of(map(Const, results)))


for _name in (*_SAME_AS_STR, "replace", "contains"):
    _define_text_method(_name)
harmless(f"{_TEXT_METHODS}.*", result=PLAIN_DATA)
