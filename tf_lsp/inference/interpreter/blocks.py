"""`with` and `try`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Final

from tf_lsp.inference.core.callbacks import Scoped
from tf_lsp.inference.core.catching import EVERYTHING, is_caught
from tf_lsp.inference.core.events import BlockEnded
from tf_lsp.inference.core.facts import Uncalled
from tf_lsp.inference.core.run import Exits, Run
from tf_lsp.inference.interpreter import (
    choices,
    expressions,
    fallbacks,
    flow,
    guards,
    protocols,
    releases,
    statements,
    targets,
)
from tf_lsp.inference.values.arguments import Arguments
from tf_lsp.inference.values.base import NONE, UNKNOWN, Unknown, Value
from tf_lsp.inference.values.calls import Fact
from tf_lsp.inference.values.context import UNKNOWN_CONTEXT, Context, Mode
from tf_lsp.inference.values.heap import Changes
from tf_lsp.inference.values.objects import ApiValue, LibraryMethod
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import dotted_name, walk

_LOOKUP_ERRORS: Final = frozenset({"ImportError", "ModuleNotFoundError", "AttributeError"})
# A handler of one of these may also hold the spelling for another release.
_BROAD_ERRORS: Final = frozenset({"TypeError", "NameError", EVERYTHING})


def execute_with(run: Run, node: nodes.With, index: int = 0) -> bool:
    if index == len(node.items):
        return statements.execute_block(run, node.body)
    item = node.items[index]
    expected = _expected_errors(item.context)
    manager, entered, changed = run.reuse.part(run, item.context, _open)
    if item.target:
        targets.assign(run, item.target, entered, node)
    if expected:
        with run.at(run.site._replace(catches=run.site.catches | expected)):
            flow.maybe(run, node, lambda: execute_with(run, node, index + 1))
        return True
    cleanups = run.frame.cleanups
    cleanups.append(partial(_exit, run, manager, item.context, changed, run.unknowns_met))
    try:
        falls_through = execute_with(run, node, index + 1)
    finally:
        finish = cleanups.pop()
    # A block that has not been typed yet closes nothing.
    if falls_through and node.body:
        finish()
    elif changed:
        run.change_context(**changed)
    return falls_through


def _open(run: Run, context: nodes.Expr) -> tuple[Value, Value, dict[str, Any]]:
    """The manager, what entering it gives, and the old values of the context that this changed."""
    manager = expressions.evaluate(run, context)
    before = run.context
    entered = UNKNOWN if _expected_errors(context) else _enter(run, manager, context)
    fields = zip(Context._fields, before, run.context, strict=True)
    return manager, entered, {name: old for name, old, new in fields if old is not new}


def _expected_errors(context: nodes.Expr) -> frozenset[str]:
    if guards.expects_failure(context):
        return frozenset({EVERYTHING})
    if isinstance(context, nodes.Call) and called_name(context) == "suppress":
        return frozenset(name for arg in context.args for name in _error_names(arg.value))
    return frozenset()


def _enter(run: Run, manager: Value, node: nodes.Node) -> Value:
    if isinstance(manager, Scoped):
        return manager.enter(run)
    entered = protocols.ask(run, manager, "__enter__", Arguments(), node)
    if entered is not None:
        return entered
    if isinstance(manager, Unknown) and manager.inert:
        return manager
    symbol = manager.symbol if isinstance(manager, ApiValue | LibraryMethod) else None
    if symbol and symbol.kind in ("class", "function"):
        run.record(Uncalled(node, symbol))
    forget_context(run)
    run.forget(manager)
    return UNKNOWN


def forget_context(run: Run) -> None:
    """An unknown context manager may be a graph's, a session's, a tape's or a scope's."""
    context = run.context
    run.forget(*filter(None, [context.graph, context.session, context.variable_scope]))
    mode = Mode.UNKNOWN if context.mode is Mode.EAGER else context.mode
    run.change_context(**UNKNOWN_CONTEXT._replace(mode=mode, trace=context.trace)._asdict())


def _exit(
    run: Run, manager: Value, node: nodes.Node, changed: dict[str, Any], unknowns_before: int
) -> None:
    run.announce(BlockEnded(node, manager, run.unknowns_met == unknowns_before))
    if changed:
        run.change_context(**changed)
    protocols.ask(run, manager, "__exit__", Arguments.of(node, NONE, NONE, NONE), node)


def execute_try(run: Run, node: nodes.Try) -> bool:
    if not node.finalbody:
        return _execute_handled(run, node)
    frame = run.frame
    finish: Callable[[], bool] = partial(statements.execute_block, run, node.finalbody)
    exits = len(frame.results)
    frame.cleanups.append(finish)
    try:
        falls_through = _execute_handled(run, node)
    finally:
        frame.cleanups.pop()
    if falls_through:
        return finish()
    if len(frame.results) == exits:
        # The block always raises or never ends, and its `finally` has not been looked at.
        finish()
    return False


def _execute_handled(run: Run, node: nodes.Try) -> bool:
    if not node.handlers:
        return statements.execute_block(run, node.body)
    falls_through = _execute_with_handlers(run, node)
    caught = {name for handler in node.handlers for name in _error_names(handler.type)}
    is_probe = not _LOOKUP_ERRORS.isdisjoint(caught) or fallbacks.imports_library(node.body)
    if is_probe and fallbacks.probes_api(run, node.body):
        releases.mark_flags(run, node)
    return falls_through


def _execute_with_handlers(run: Run, node: nodes.Try) -> bool:
    heap, frame = run.heap, run.frame
    position, unknowns_met, start = heap.fork(), run.unknowns_met, len(run.record_in.facts)
    frame.branch_depth += 1
    try:
        interrupted = Exits(position, 0, [{}])
        run.attempts.append(interrupted)
        try:
            falls_through, taken = _attempt(run, node, interrupted)
        finally:
            run.attempts.pop()
        if taken:
            return _handle(run, taken)
        facts = run.record_in.facts[start:]
        live = [
            each
            for each in node.handlers
            if run.unknowns_met != unknowns_met or _may_fire(node, each)
        ]
        guards.excuse(run, [each for each in node.handlers if each not in live])
        if live and run.counting_ends_at is not None:
            # It is there for a damaged file or two, which changes a list's length but no class.
            live, run.counting_is_exact = [], False
        ends: list[Changes] = []
        if falls_through and statements.execute_block(run, node.orelse):
            ends.append(heap.changes(position))
        for handler in live:
            heap.undo(position)
            run.merge(interrupted.paths)
            if _handle_perhaps(run, node, handler, facts):
                ends.append(heap.changes(position))
    finally:
        frame.branch_depth -= 1
    heap.undo(position)
    run.merge(ends, partial(choices.table_of, run))
    return bool(ends)


def _attempt(run: Run, node: nodes.Try, interrupted: Exits) -> tuple[bool, nodes.Handler | None]:
    """Run the block. Gives whether it reaches its end, and the handler that it surely enters."""
    site = run.site
    swallowing = [each for each in node.handlers if not _raises_again(each)]
    catches = frozenset(name for each in swallowing for name in _error_names(each.type))
    with run.at(site._replace(catches=site.catches | catches)):
        for index, statement in enumerate(node.body):
            raised, exits = len(run.raised), len(run.frame.results)
            position = run.heap.position()
            returns = len(run.frame.returns.paths)
            falls_through = statements.execute(run, statement)
            errors = [name for name, depth in run.raised[raised:] if depth == len(site.branches)]
            if errors:
                for handler in swallowing:
                    if is_caught(errors[0], _error_names(handler.type)):
                        del run.raised[raised:], run.frame.results[exits:]
                        del run.frame.returns.paths[returns:]
                        if not falls_through or isinstance(statement, nodes.Assign):
                            run.heap.undo(position)
                        guards.excuse(run, (*node.body[index + 1 :], *node.orelse))
                        return False, handler
            interrupted.paths.append(run.heap.changes(interrupted.position))
            if not falls_through:
                return False, None
    return True, None


def _may_fire(node: nodes.Try, handler: nodes.Handler) -> bool:
    """False when the handler waits for a name to be missing, and all names were there."""
    if _error_names(handler.type) <= _LOOKUP_ERRORS:
        return False
    return any(isinstance(each, _MAY_RAISE) for each in walk(node.body))


_MAY_RAISE: Final = (nodes.Call, nodes.Subscript, nodes.BinOp, nodes.Raise, nodes.Assert, nodes.For)


def _handle_perhaps(run: Run, node: nodes.Try, handler: nodes.Handler, facts: list[Fact]) -> bool:
    caught = _error_names(handler.type)
    is_fallback = not _LOOKUP_ERRORS.isdisjoint(caught) or (
        not _BROAD_ERRORS.isdisjoint(caught)
        and fallbacks.may_be_fallback(run, node, handler, facts)
    )
    site = run.site._replace(branches=(*run.site.branches, (handler, UNKNOWN)))
    with run.at(site):
        if not is_fallback:
            return _handle(run, handler)
        _enter_handler(run, handler)
        for statement in handler.body:
            is_checked = _LOOKUP_ERRORS.isdisjoint(caught) and fallbacks.reports_error(
                handler, statement
            )
            run.site = site if is_checked else site._replace(release_guarded=True)
            if not statements.execute(run, statement):
                return False
    return True


def _handle(run: Run, handler: nodes.Handler) -> bool:
    _enter_handler(run, handler)
    return statements.execute_block(run, handler.body)


def _enter_handler(run: Run, handler: nodes.Handler) -> None:
    if handler.type:
        expressions.evaluate(run, handler.type)
    if handler.name:
        targets.bind_name(run, handler.name, handler.name.id, Unknown("an exception", inert=True))


def _raises_again(handler: nodes.Handler) -> bool:
    """Or ends the program with the status of a failure."""
    match handler.body[-1:]:
        case (nodes.ExprStmt(value=nodes.Call(func=callee, args=(nodes.Arg(value=status),))),):
            is_failure = isinstance(status, nodes.Constant) and bool(status.value)
            return is_failure and dotted_name(callee) in ("sys.exit", "exit")
    return bool(handler.body) and isinstance(handler.body[-1], nodes.Raise)


def _error_names(written: nodes.Expr | None) -> frozenset[str]:
    if isinstance(written, nodes.Display):
        return frozenset(name for item in written.items for name in _error_names(item))
    name = (dotted_name(written) or "" if written else "").rpartition(".")[2]
    is_class = name[:1].isupper() and not name.isupper()
    return frozenset({name if is_class and name not in ("Exception", "BaseException") else "*"})
