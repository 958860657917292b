"""Defining and entering the user's functions."""

from __future__ import annotations

from tf_lsp.api.symbols import Default, Parameter
from tf_lsp.inference import journal, limits
from tf_lsp.inference.core import hooks
from tf_lsp.inference.core.budget import is_left_out
from tf_lsp.inference.core.invalidation import forget
from tf_lsp.inference.core.run import Definition, Exits, Frame, Run
from tf_lsp.inference.interpreter import (
    calls,
    choices,
    expressions,
    flow,
    naming,
    precedents,
    releases,
    statements,
)
from tf_lsp.inference.values.arguments import Arguments, Binding, bind
from tf_lsp.inference.values.base import NONE, UNKNOWN, Const, Unknown, Value
from tf_lsp.inference.values.containers import (
    UNKNOWN_ITEMS,
    Entries,
    Entry,
    Items,
    Sequence,
    tuple_of,
)
from tf_lsp.inference.values.objects import BoundMethod, Function, Opaque
from tf_lsp.inference.values.scopes import Scope, summary_of
from tf_lsp.inference.values.text import PathObject
from tf_lsp.syntax import nodes

_PARAMETER = Unknown("a parameter")
_NOT_FOLLOWED = Unknown("a call that was not followed")


def make_function(run: Run, node: nodes.FunctionDef | nodes.Lambda) -> Function:
    defaults = {
        param.name.id: expressions.evaluate(run, param.default)
        for param in node.params
        if param.default
    }
    closure = run.frame.scope
    while closure.kind == "class" and closure.parent:
        closure = closure.parent
    for scope in closure.outward():
        journal.assign(scope, "captured", True)
    function = Function(node, closure, defaults)
    if node.source is run.source:
        run.record_in.defined.append(Definition(function, function, run.site))
    return function


def define(run: Run, node: nodes.FunctionDef) -> Value:
    decorators = [expressions.evaluate(run, each) for each in node.decorators]
    function = make_function(run, node)
    definition = run.record_in.defined[-1] if node.source is run.source else None
    run.frame.functions.append(function)
    decorated = decorate(run, function, decorators, node.decorators)
    if definition:
        definition.decorated = decorated
    return decorated


def decorate(
    run: Run, value: Value, decorators: list[Value], written: tuple[nodes.Expr, ...]
) -> Value:
    for decorator, node in zip(reversed(decorators), reversed(written), strict=True):
        if calls.is_followed(decorator):
            value = calls.call(run, decorator, Arguments.of(node, value), node)
        elif not run.sketching:
            # It wraps or registers, but runs nothing yet: there is nothing to forget until a call.
            value = Opaque("made by an unknown decorator", [value])
    return value


def parameters_of(function: Function) -> list[Parameter]:
    return [
        Parameter(param.name.id, param.kind, Default.OPAQUE if param.default else Default.REQUIRED)
        for param in function.node.params
    ]


def binding_for(callee: Value, arguments: Arguments) -> Binding | None:
    """How a call of one of the user's functions or methods would bind; None for other callees."""
    if isinstance(callee, BoundMethod) and isinstance(callee.function, Function):
        node = callee.function.node
        return binding_for(callee.function, arguments.prepend(callee.receiver, node))
    return bind(parameters_of(callee), arguments) if isinstance(callee, Function) else None


def call_function(run: Run, function: Function, arguments: Arguments, node: nodes.Node) -> Value:
    binding = bind(parameters_of(function), arguments)
    if (
        binding.mismatches
        or not _may_enter(run, function, node)
        or is_left_out(run, function, arguments)
    ):
        run.unseen(node, [function, *arguments.values()])
        is_late = run.sketching and not binding.mismatches and run.steps > run.step_limit
        assumed = precedents.result_like_before(run, function, binding, node) if is_late else None
        return assumed or _NOT_FOLLOWED
    summary = summary_of(function.node)
    is_async = isinstance(function.node, nodes.FunctionDef) and function.node.is_async
    if not (summary.is_generator or is_async):

        def enter() -> Value:
            scope = run.reuse.scope_for(run, function, summary)
            return _enter(run, function, scope, arguments, binding, node).results[0]

        result = run.reuse.call(run, function, arguments, node, enter)
        if run.sketching:
            precedents.note(run, function, binding, result)
        return result
    # Its body runs later, in a state that is not known now.
    scope = run.reuse.scope_for(run, function, summary)
    # A path is not handed to unseen code, since the body is followed.
    held = [function, *(x for x in arguments.values() if not isinstance(x, Const | PathObject))]
    position = run.heap.fork()
    run.unseen(node, held, containers=False)
    yields = _enter(run, function, scope, arguments, binding, node).yields
    element = run.join(yields)
    run.heap.undo(position)
    forget(run.heap, [*held, element], containers=False)
    return UNKNOWN if is_async else Sequence("generator", Items.like(element))


def _may_enter(run: Run, function: Function, node: nodes.Node) -> bool:
    if run.steps > run.step_limit and not _is_worth_a_late_call(run, function):
        run.note_limit(node)
        return False
    active = run.active
    return len(active) < limits.CALL_DEPTH and active.count(function.node) < limits.RECURSION_DEPTH


def _is_worth_a_late_call(run: Run, function: Function) -> bool:
    """Past its budget, a sketch still follows short functions such as losses."""
    is_open = run.sketching is not None and not (run.sketching.ruled_out or run.is_exhausted)
    return is_open and summary_of(function.node).size <= limits.SKETCH_LATE_FUNCTION_NODES


def _enter(
    run: Run,
    function: Function,
    scope: Scope,
    arguments: Arguments,
    binding: Binding,
    node: nodes.Node,
) -> Frame:
    """Run the body. The frame's `results` then holds the one joined result."""
    definition = function.node
    frame = Frame(scope, Exits(run.heap.fork(), 0), function, caller=run.frame)
    site, discarded = run.site, run.statement_value
    run.frame = frame
    if node is not definition:
        run.site = site._replace(calls=(*site.calls, node))
    run.active.append(definition)
    if run.sketching:
        run.sketching.note_entry(run.active)
    try:
        _bind_parameters(run, function, arguments, binding)
        if _is_annotated(definition):
            frame.check_result = hooks.apply_annotations(run, function, binding)
        if isinstance(definition, nodes.Lambda):
            frame.results.append(expressions.evaluate(run, definition.body))
        else:
            run.heap.dependencies.note_body(definition)
            falls_through = statements.execute_block(run, definition.body)
            run.dead_end = None if falls_through or frame.results else site
            _finish(run, frame, falls_through)
    finally:
        run.active.pop()
        assert frame.caller is not None
        run.frame, run.site, run.statement_value = frame.caller, site, discarded
    run.record_in.entered.append(definition)
    if not frame.skipped_code:
        run.record_in.covered.append(definition)
    return frame


def _is_annotated(function: nodes.FunctionDef | nodes.Lambda) -> bool:
    if isinstance(function, nodes.Lambda):
        return False
    return bool(function.returns) or any(param.annotation for param in function.params)


def _bind_parameters(run: Run, function: Function, arguments: Arguments, binding: Binding) -> None:
    frame = run.frame
    for param in function.node.params:
        name = param.name.id
        value: Value
        if param.kind == "*":
            value = tuple_of(each.value for each in binding.extra)
            if arguments.more_positional:
                run.forget(value)
                value = Sequence("tuple", UNKNOWN_ITEMS)
        elif param.kind == "**":
            entries = [
                Entry(Const(key), each.value, None, each.node)
                for key, each in binding.extra_keywords.items()
            ]
            value = run.new_dict(Entries.of(entries, complete=not arguments.more_keywords))
        elif name in binding.named:
            value = binding.named[name].value
        else:
            value = _PARAMETER if arguments.is_open else function.defaults[name]
        if run.sketching:
            value = naming.passed(run, param, value)
        run.heap.write(frame.scope.cell(name), value)
        run.note_value(param.name, value)
        if name in binding.named and binding.named[name].node in run.release_arguments:
            releases.mark_cell(run, frame.scope.cell(name))


def _finish(run: Run, frame: Frame, falls_through: bool) -> None:
    if falls_through:
        # A statement that could not be parsed may be the `return`.
        assert frame.scope.summary is not None
        frame.results.append(UNKNOWN if frame.scope.summary.has_unparsed else NONE)
    if frame.returns.paths or not (falls_through or frame.returned_directly):
        dead = () if frame.scope.captured else frame.scope.cells.values()
        flow.rejoin(run, frame.returns, falls_through, dead)
    frame.results[:] = [choices.either_of(run, frame.results)]


def note_yield(run: Run, node: nodes.Yield) -> Value:
    value = expressions.evaluate(run, node.value) if node.value else NONE
    if node.is_from:
        value = run.common(value.items) if isinstance(value, Sequence) else UNKNOWN
    run.frame.yields.append(value.frozen())
    return UNKNOWN
