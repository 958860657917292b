"""Handing a library call to its model, and recording it."""

from __future__ import annotations

from itertools import repeat

from tf_lsp.api.stand_ins import IGNORED_KEYWORDS, is_stand_in
from tf_lsp.api.symbols import Symbol
from tf_lsp.inference.core import hooks
from tf_lsp.inference.core.invocation import Abandoned, Invocation, Unmodelled
from tf_lsp.inference.core.registry import Target
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.interpreter import naming
from tf_lsp.inference.values.arguments import Argument, Arguments, Binding, bind
from tf_lsp.inference.values.base import FAILED, UNKNOWN, Value
from tf_lsp.inference.values.containers import Dict, Sequence
from tf_lsp.inference.values.nests import leaves
from tf_lsp.inference.values.objects import Choice, Instance
from tf_lsp.syntax.nodes import Node


def invoke(
    run: Run,
    target: Target,
    arguments: Arguments,
    node: Node,
    *,
    symbol: Symbol | None = None,
    receiver: Value | None = None,
    operator: str = "",
    fallback: Value | None = None,
    keep: bool = True,
) -> Invocation:
    """Bind the arguments, run the model and its observers, and record the call if `keep`.

    With no model the result is `fallback`; with neither, the call is code that we cannot see.
    """
    given, values = arguments, arguments.values()
    has_nests = _has_nests(values)
    if target.model and (has_nests or Choice in map(type, values)):
        run.forget(*_choices_among(values))
    if run.sketching and not (isinstance(receiver, Instance) and receiver.cls):
        arguments = naming.as_operands(arguments, node)
    parameters = symbol.parameters if symbol else None
    if parameters is None and target.model:
        parameters = target.model.parameters
    if parameters is None:
        binding = Binding({}, arguments.positional, dict(arguments.keywords), ())
    else:
        binding = bind(parameters, arguments)
        if binding.mismatches and is_stand_in(run.api, symbol):
            binding = bind(parameters, _without_ignored_keywords(arguments))
    if binding.mismatches and is_stand_in(run.api, symbol):
        # It may be a spelling of the real package's own, whose meaning we do not know.
        target, keep = Target(target.names, None, ()), False
        binding = binding._replace(mismatches=())
    call = Invocation(
        node, target.names, symbol, parameters, receiver, arguments, binding, operator
    )
    call.run, call.site, call.context = run, run.site, run.context
    call.discarded = node is run.statement_value
    try:
        call.result = _result_of(call, target, fallback)
        for observer in target.observers:
            observer(call)
    except Abandoned:
        call.result = FAILED
    except Exception as error:
        run.note_failure(node, error)
        call.result = call.unseen()
    if keep:
        if has_nests or call.given is not given:
            _freeze(call)
        if not run.site.importing:
            run.record_in.facts.append(call)
    return call


def _has_nests(values: list[Value]) -> bool:
    return any(map(isinstance, values, repeat((Sequence, Dict))))


def _choices_among(values: list[Value]) -> list[Value]:
    """A model takes these for unknown, and so would not note what it does to the options."""
    return [leaf for each in values for leaf in leaves(each) if type(leaf) is Choice]


def _without_ignored_keywords(arguments: Arguments) -> Arguments:
    kept = {name: each for name, each in arguments.keywords.items() if name not in IGNORED_KEYWORDS}
    return arguments._replace(keywords=kept)


def _result_of(call: Invocation, target: Target, fallback: Value | None) -> Value:
    symbol = call.symbol
    if symbol and symbol.parameters is not None and (call.binding.mismatches or symbol.raises):
        call.run.raise_error(symbol.raises.error if symbol.raises else "TypeError")
        call.unseen()
        raise Abandoned
    try:
        if symbol:
            hooks.check_arguments(call)
        if target.model:
            return target.model.function(call)
    except Unmodelled:
        return UNKNOWN
    if fallback is not None:
        return fallback
    return (hooks.unmodelled_result(call) if symbol else None) or call.unseen()


def _freeze(call: Invocation) -> None:
    given, binding = call.given, call.binding
    if not _has_nests(given.values()):
        return
    frozen = {
        id(argument): Argument(argument.value.frozen(), argument.node, argument.arg)
        for argument in (*given.positional, *given.keywords.values())
    }
    call.given = given._replace(
        positional=tuple(frozen[id(each)] for each in given.positional),
        keywords={name: frozen[id(each)] for name, each in given.keywords.items()},
    )
    call.binding = Binding(
        {name: frozen[id(each)] for name, each in binding.named.items()},
        tuple(frozen[id(each)] for each in binding.extra),
        {name: frozen[id(each)] for name, each in binding.extra_keywords.items()},
        [each._replace(argument=frozen.get(id(each.argument))) for each in binding.mismatches],
    )
