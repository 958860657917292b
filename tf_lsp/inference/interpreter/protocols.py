"""Python's protocols (truth, length, iteration) on any value."""

from __future__ import annotations

from tf_lsp.api.symbols import Symbol
from tf_lsp.inference.core.callbacks import Closure
from tf_lsp.inference.core.facts import Use, ValueUse
from tf_lsp.inference.core.registry import method_target
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.interpreter import attributes, calls, invocation
from tf_lsp.inference.values.arguments import Arguments
from tf_lsp.inference.values.base import (
    PLAIN_DATA,
    SOME_STR,
    UNKNOWN,
    Const,
    Scalar,
    Unknown,
    Value,
    as_int,
    is_plain,
)
from tf_lsp.inference.values.containers import UNKNOWN_ITEMS, Dict, Items, Sequence
from tf_lsp.inference.values.named import Named
from tf_lsp.inference.values.objects import (
    ApiValue,
    BoundMethod,
    Class,
    External,
    Function,
    Instance,
    LibraryMethod,
    Module,
    Opaque,
)
from tf_lsp.inference.values.tensors import Array, Operation, Tensor
from tf_lsp.syntax import nodes

_ALWAYS_TRUE = (ApiValue, BoundMethod, Class, Closure, Function, LibraryMethod, Module, Operation)
_SHAPED = (Tensor, Array)
_TO_A_NUMBER = ("int", "float", "round")
_NEVER_USED = frozenset({ApiValue, BoundMethod, Class, External, Function, LibraryMethod})
_USES_OF_TENSORS = frozenset({"truth", "iterate", "unpack", "format", "index", "call"})


def note_use(
    run: Run,
    node: nodes.Node,
    value: Value,
    how: Use,
    whole: nodes.Node,
    detail: str = "",
    other: Value | None = None,
) -> None:
    if type(value) in _NEVER_USED:
        return
    if how == "format" and detail and value.type_names in (("list",), ("tuple",)):
        run.record(ValueUse(node, value.frozen(), how, whole, detail))
    elif (
        value.provenance
        or isinstance(value, Operation)
        or (isinstance(value, Tensor) and how in _USES_OF_TENSORS)
        or (isinstance(value, _SHAPED) and value.shape and _wants_one(how, detail, other))
    ):
        run.record(ValueUse(node, value, how, whole, detail, other and other.frozen()))


def _wants_one(how: Use, detail: str, other: Value | None) -> bool:
    if how == "index":
        return isinstance(other, Sequence)
    return how == "truth" or (how == "format" and bool(detail)) or detail in _TO_A_NUMBER


def ask(run: Run, value: Value, name: str, arguments: Arguments, node: nodes.Node) -> Value | None:
    """Call a special method, the user's or a modelled one. None when there is neither."""
    if isinstance(value, Instance) and value.cls and value.cls.defines(name):
        method = attributes.inherited(run, value, value.cls.mro, name, node)
        return None if method is None else calls.call(run, method, arguments, node)
    return ask_model(run, value, name, arguments, node)


def ask_model(
    run: Run, value: Value, name: str, arguments: Arguments, node: nodes.Node
) -> Value | None:
    target = method_target(value.type_names, name)
    if target.model is None:
        return None
    symbol = None
    if name == "__call__" and isinstance(value, Instance) and value.symbol:
        found = run.api.instance_member(value.symbol, name)
        symbol = found if isinstance(found, Symbol) else None
    return invocation.invoke(run, target, arguments, node, symbol=symbol, receiver=value).result


def truth(run: Run, value: Value, node: nodes.Node, whole: nodes.Node) -> bool | None:
    if isinstance(value, Const):
        return bool(value.value)
    if isinstance(value, Unknown):
        return None
    if isinstance(value, Scalar):
        return True if value.suffix or (value.minimum or 0) > 0 else None
    if isinstance(value, _ALWAYS_TRUE):
        return True
    if isinstance(value, Dict) and value.entries.known and value.entries.complete:
        return True
    if isinstance(value, Sequence) and value.kind not in ("list", "tuple", "set", "range"):
        return None
    note_use(run, node, value, "truth", whole)
    if (answer := ask(run, value, "__bool__", Arguments(), node)) is not None:
        return bool(answer.value) if isinstance(answer, Const) else None
    if isinstance(value, Sequence | Dict):
        count = length(run, value, node)
        return None if count is None else count > 0
    cls = value.cls if isinstance(value, Instance) and value.exact else None
    return True if cls and len(cls.mro) == 1 and not cls.defines("__len__") else None


def length(run: Run, value: Value, node: nodes.Node) -> int | None:
    if isinstance(value, Sequence):
        return value.items.length
    if isinstance(value, Dict):
        return len(value.entries.known) if value.entries.complete else None
    if isinstance(value, Const):
        return len(value.value) if isinstance(value.value, str | bytes) else None
    answer = ask(run, value, "__len__", Arguments(), node)
    return None if answer is None else as_int(answer)


def iterate(
    run: Run, value: Value, node: nodes.Node, whole: nodes.Node, how: Use = "iterate"
) -> Items:
    if isinstance(value, Sequence):
        return value.items
    if isinstance(value, Dict):
        keys = [entry.key for entry in value.entries.known.values()]
        return Items.of(keys) if value.entries.complete else UNKNOWN_ITEMS
    if isinstance(value, Named):
        return Items.like(PLAIN_DATA if value.inert else UNKNOWN, value.length)
    if isinstance(value, Unknown) and not value.type_names:
        return Items.like(Opaque(value.reason, value.held) if isinstance(value, Opaque) else value)
    note_use(run, node, value, how, whole)
    if value.type_names == ("str",):
        return Items.like(SOME_STR, length(run, value, node))
    answer = ask(run, value, "__iter__", Arguments(), node)
    if isinstance(answer, Sequence):
        return answer.items
    if isinstance(value, Instance) and value.cls:
        run.forget(value)
    return Items.like(PLAIN_DATA) if is_plain(value) else UNKNOWN_ITEMS
