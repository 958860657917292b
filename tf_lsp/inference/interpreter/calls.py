"""Calling any value."""

from __future__ import annotations

from typing import Final

from tf_lsp.api.packages import is_read_only
from tf_lsp.api.symbols import Symbol
from tf_lsp.inference import journal
from tf_lsp.inference.core import files
from tf_lsp.inference.core.callbacks import Closure
from tf_lsp.inference.core.facts import NO_RESULT
from tf_lsp.inference.core.registry import external_target, method_target, target_of
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.interpreter import (
    assuming,
    attributes,
    choices,
    classes,
    expressions,
    functions,
    guards,
    invocation,
    protocols,
)
from tf_lsp.inference.values.arguments import Argument, Arguments
from tf_lsp.inference.values.base import (
    FAILED,
    NONE,
    PLAIN_DATA,
    UNKNOWN,
    Const,
    OneOf,
    Provenance,
    Unknown,
    Value,
    as_str,
    is_plain,
)
from tf_lsp.inference.values.containers import Dict
from tf_lsp.inference.values.nests import leaves
from tf_lsp.inference.values.objects import (
    ApiValue,
    BoundMethod,
    Choice,
    Class,
    Descriptor,
    External,
    Function,
    Instance,
    LibraryMethod,
    Opaque,
)
from tf_lsp.syntax import nodes

# The model of `zip(*rows)`, which needs no count of the rows.
UNZIP: Final = "builtins.zip(*)"
# Calls that are too common, and of too little interest, to be kept as facts.
_UNRECORDED_OWNERS: Final = frozenset({"list", "dict", "set", "deque", "tuple", "str", "bytes"})
_LOOKUPS: Final = frozenset({nodes.Name, nodes.Attribute, nodes.Constant})


def evaluate_call(run: Run, node: nodes.Call) -> Value:
    callee = expressions.evaluate(run, node.func)
    if isinstance(callee, (Unknown, External)) and guards.expects_failure(node):
        guards.excuse(run, node.args)
        with run.at(guards.catching_everything(run.site)):
            return call(run, callee, evaluate_arguments(run, node.args), node)
    protocols.note_use(run, node.func, callee, "call", node)
    is_zip = isinstance(callee, External) and callee.path == "builtins.zip"
    if is_zip and [arg.star for arg in node.args] == ["*"]:
        rows = Argument(expressions.evaluate(run, node.args[0].value), node.args[0].value)
        return call(run, External(UNZIP, inert=True), Arguments((rows,)), node)
    is_own = isinstance(callee, (Function, Class, BoundMethod))
    arguments = evaluate_arguments(run, node.args, are_reused=is_own)
    result = call(run, callee, arguments, node)
    return with_source_of_none(result, callee, node) if result is NONE else result


def with_source_of_none(result: Value, callee: Value, node: nodes.Node) -> Value:
    """Let a None remember which of the user's functions gave it."""
    function = callee.function if isinstance(callee, BoundMethod) else callee
    if result is not NONE or not isinstance(function, Function):
        return result
    return Const(None, provenance=Provenance(NO_RESULT, node, function))


def evaluate_arguments(
    run: Run, args: tuple[nodes.Arg, ...], *, are_reused: bool = False
) -> Arguments:
    """An edit in the callee runs the call again. New objects would run all of its body again."""
    positional: list[Argument] = []
    keywords: dict[str, Argument] = {}
    more_positional = more_keywords = False
    for arg in args:
        reads = run.release_reads
        if are_reused and type(arg.value) not in _LOOKUPS:
            value = run.reuse.part(run, arg.value, expressions.evaluate)
            run.dead_end = None
        else:
            value = expressions.evaluate(run, arg.value)
        if (run.release_reads != reads) != (arg.value in run.release_arguments):
            journal.alter(run, "release_arguments", run.release_arguments ^ {arg.value})
        if arg.keyword:
            keywords[arg.keyword.id] = Argument(value, arg.value, arg)
        elif arg.star == "**":
            more_keywords |= not _unpack_keywords(run, value, arg, keywords)
        elif more_positional:
            run.forget(value)
        elif not arg.star:
            positional.append(Argument(value, arg.value, arg))
        elif (items := protocols.iterate(run, value, arg.value, arg).values) is not None:
            positional += (Argument(item, arg.value) for item in items)
        else:
            run.forget(*value.parts())
            more_positional = True
    return Arguments(tuple(positional), keywords, more_positional, more_keywords)


def _unpack_keywords(run: Run, value: Value, arg: nodes.Arg, into: dict[str, Argument]) -> bool:
    """Whether all of them are known."""
    if not isinstance(value, Dict):
        run.forget(value)
        return False
    for entry in value.entries.known.values():
        if (name := as_str(entry.key)) is not None:
            into[name] = Argument(entry.value, entry.value_node or arg.value)
    return value.entries.complete


def call(run: Run, callee: Value, arguments: Arguments, node: nodes.Node) -> Value:
    if run.sketching and (assumed := assuming.call_by_name(run, callee, arguments, node)):
        return assumed
    match callee:
        case ApiValue():
            return _call_api(run, callee.symbol, arguments, node)
        case Function():
            return functions.call_function(run, callee, arguments, node)
        case BoundMethod():
            return _call_bound(run, callee, arguments, node)
        case LibraryMethod():
            return _call_method(run, callee, arguments, node)
        case External():
            return _call_external(run, callee, arguments, node)
        case Choice():
            return choices.with_each(run, callee, node, lambda x: call(run, x, arguments, node))
        case Opaque() if callee.method:
            return _call_method(run, callee.method, arguments, node)
        case OneOf() if run.sketching:
            return run.join([call(run, each, arguments, node) for each in callee.options])
        case Unknown() if callee.inert:
            return _call_inert(run, arguments, node, read_only=False)
        case Class():
            return classes.instantiate(run, callee, arguments, node)
        case Closure():
            return callee.invoke(run, arguments, node)
        case Descriptor():
            return call(run, callee.function, arguments, node)
    if (result := protocols.ask(run, callee, "__call__", arguments, node)) is not None:
        return result
    run.unseen(node, [callee, *arguments.values()])
    return FAILED if callee is FAILED else UNKNOWN


def _call_bound(run: Run, method: BoundMethod, arguments: Arguments, node: nodes.Node) -> Value:
    result = call(run, method.function, arguments.prepend(method.receiver, node), node)
    return attributes.unless_overridden(method.receiver, result)


def _call_api(run: Run, symbol: Symbol, arguments: Arguments, node: nodes.Node) -> Value:
    target = target_of(symbol.ranked_names or symbol.names)
    if symbol.kind == "class" and target.model is None:
        instance = Instance(run.heap, node, symbol=symbol)
        return instance if classes.construct(run, instance, symbol, arguments, node) else FAILED
    return invocation.invoke(run, target, arguments, node, symbol=symbol).result


def _call_method(run: Run, method: LibraryMethod, arguments: Arguments, node: nodes.Node) -> Value:
    receiver = method.receiver
    if method.name == "__init__" and isinstance(receiver, Instance) and method.symbol:
        classes.construct(run, receiver, method.symbol, arguments, node)
        return UNKNOWN
    target = method_target(method.owners, method.name)
    if target.model is None and (is_plain(receiver) or _is_builtin(method)):
        run.forget(receiver)
        return _call_inert(run, arguments, node, read_only=is_plain(receiver), receiver=receiver)
    return invocation.invoke(
        run,
        target,
        arguments,
        node,
        symbol=method.symbol,
        receiver=receiver,
        keep=not _is_builtin(method),
    ).result


def _is_builtin(method: LibraryMethod) -> bool:
    return not _UNRECORDED_OWNERS.isdisjoint(method.owners)


def _call_external(run: Run, callee: External, arguments: Arguments, node: nodes.Node) -> Value:
    path = callee.path
    target = external_target(path)
    fallback = None
    if target.model is None and callee.inert:
        fallback = _call_inert(run, arguments, node, read_only=is_read_only(path))
    keep = not path.startswith("builtins.") or path == "builtins.print"
    return invocation.invoke(run, target, arguments, node, fallback=fallback, keep=keep).result


def _call_inert(
    run: Run,
    arguments: Arguments,
    node: nodes.Node,
    *,
    read_only: bool,
    receiver: Value = PLAIN_DATA,
) -> Value:
    """Code that knows nothing of TensorFlow can still change, call or return what it is given."""
    handed = arguments.values()
    given = [leaf for value in (receiver, *handed) for leaf in leaves(value)]
    if not read_only:
        files.note_handed(run, handed)
        if any(isinstance(leaf, Function | BoundMethod | Closure) for leaf in given):
            run.unseen(node, handed)
        else:
            run.forget(*handed)
    plain = all(is_plain(leaf) or (isinstance(leaf, External) and leaf.inert) for leaf in given)
    return PLAIN_DATA if plain and not arguments.is_open else UNKNOWN


def is_followed(callee: Value) -> bool:
    """Whether calling it runs the user's code or a model."""
    if isinstance(callee, External):
        return target_of((callee.path,)).model is not None
    if isinstance(callee, ApiValue):
        return target_of(callee.symbol.names).model is not None
    return not isinstance(callee, Unknown)
