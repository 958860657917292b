"""Executing statements. Each handler says whether the path goes on to the next statement."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from tf_lsp.api.packages import NEVER_RETURNING
from tf_lsp.inference import limits
from tf_lsp.inference.core.dispatch import Handlers
from tf_lsp.inference.core.facts import CounterStep
from tf_lsp.inference.core.run import Cancelled, Run
from tf_lsp.inference.interpreter import (
    assuming,
    blocks,
    classes,
    expressions,
    flow,
    functions,
    imports,
    loops,
    operators,
    protocols,
    releases,
    targets,
    unparsed,
)
from tf_lsp.inference.values.arguments import Argument, Arguments
from tf_lsp.inference.values.base import UNKNOWN, Value
from tf_lsp.inference.values.heap import UNSET
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import dotted_name, walk

_CANCELLATION_STEPS: Final = 8
# They leave no outcome to reuse.
_JUMPS: Final = (nodes.Break, nodes.Continue)


def execute_block(run: Run, block: nodes.Block) -> bool:
    for statement in block:
        if not execute(run, statement):
            run.frame.skipped_code |= statement is not block[-1]
            return False
    return True


def execute(run: Run, statement: nodes.Stmt) -> bool:
    run.until_poll -= 1
    if run.until_poll < 0:
        run.until_poll = _CANCELLATION_STEPS
        if run.cancelled and run.cancelled():
            raise Cancelled
    if type(statement) in _JUMPS:
        return _execute(run, statement)
    return run.reuse.part(run, statement, _execute)


def _execute(run: Run, statement: nodes.Stmt) -> bool:
    run.steps += 1
    if run.steps > run.step_limit and run.is_exhausted and _has_had_its_visits(run, statement):
        run.frame.skipped_code = True
        unparsed.give_up(run, statement)
        return True
    try:
        return _HANDLERS[type(statement)](run, statement)
    except Exception as error:
        run.note_failure(statement, error)
        unparsed.give_up(run, statement)
        return True


def _has_had_its_visits(run: Run, statement: nodes.Stmt) -> bool:
    """Past the budget all code still runs, so its names are checked, but at a linear cost."""
    run.late_visits[statement] += 1
    if run.late_visits[statement] <= limits.LATE_VISITS:
        return False
    run.note_limit(statement)
    return True


def _expression(run: Run, node: nodes.ExprStmt) -> bool:
    value = run.statement_value = node.value
    reads, run.dead_end = run.release_reads, None
    expressions.evaluate(run, value)
    if run.release_reads != reads and _surely_raised(run):
        return False  # a helper refuses this release
    run.release_reads = reads
    return not (isinstance(value, nodes.Call) and dotted_name(value.func) in NEVER_RETURNING)


def _surely_raised(run: Run) -> bool:
    return run.dead_end is not None and len(run.dead_end.branches) == len(run.site.branches)


def _assign(run: Run, node: nodes.Assign) -> bool:
    if node.value:
        reads = run.release_reads
        if isinstance(node.value, nodes.Call) and targets.holds_tensor(run, node.targets[0]):
            # The statement rests on the tensor that it replaces, but its value need not.
            value = run.reuse.part(run, node.value, expressions.evaluate)
        else:
            value = expressions.evaluate(run, node.value)
        for target in node.targets:
            targets.assign(run, target, value, node)
            if run.context.trace and _is_update(target, node.value):
                _note_counter(run, node, target, value)
            if run.release_reads != reads:
                releases.mark(run, target)
        run.release_reads = reads
    return True


def _is_update(target: nodes.Expr, value: nodes.Expr) -> bool:
    return isinstance(value, nodes.BinOp) and any(each.text == target.text for each in walk(value))


def _augmented(run: Run, node: nodes.AugAssign) -> bool:
    left = expressions.evaluate(run, node.target)
    right = expressions.evaluate(run, node.value)
    result = operators.binary(run, node, f"{node.op}=", (left, node.target), (right, node.value))
    targets.assign(run, node.target, result, node)
    _note_counter(run, node, node.target, result)
    return True


def _note_counter(run: Run, node: nodes.Stmt, target: nodes.Expr, value: Value) -> None:
    is_dense = isinstance(value, Tensor) and value.kind == "dense"
    if run.context.trace and (is_dense or value.type_names in (("int",), ("float",))):
        scope = run.frame.scope
        if not isinstance(target, nodes.Name) or scope.home_of(target.id) is not scope:
            run.record(CounterStep(node, value))


def _raise(run: Run, node: nodes.Raise) -> bool:
    run.note_mistake(node)
    if node.exc:
        expressions.evaluate(run, node.exc)
    for attempt in run.attempts:
        attempt.paths.append(run.heap.changes(attempt.position))
    return False


def _assert(run: Run, node: nodes.Assert) -> bool:
    condition = flow.examine(run, node.test, node)
    if condition.truth is False:
        run.note_mistake(node)
    elif run.sketching and (test := assuming.equation_in(node)):
        left, right = (expressions.evaluate(run, x) for x in (test.left, *test.comparators))
        assuming.take_as_equal(run, left, right, node)
    # A check of the release is what someone who ports the code will remove.
    return condition.truth is not False or condition.about_release


def _delete(run: Run, node: nodes.Delete) -> bool:
    pending = list(node.targets)
    for target in pending:
        if isinstance(target, nodes.Name):
            run.heap.write(run.frame.scope.home_of(target.id).cell(target.id), UNSET)
        elif isinstance(target, nodes.Display):
            pending += target.items
        elif isinstance(target, nodes.Attribute):
            targets.assign(run, target, UNKNOWN, None)
        elif isinstance(target, nodes.Subscript):
            owner = expressions.evaluate(run, target.value)
            key = Argument(expressions.evaluate(run, target.index), target.index)
            if protocols.ask_model(run, owner, "__delitem__", Arguments((key,)), target) is None:
                run.forget(owner)
    return True


def _function(run: Run, node: nodes.FunctionDef) -> bool:
    targets.bind_name(run, node.name, node.name.id, functions.define(run, node))
    return True


def _class(run: Run, node: nodes.ClassDef) -> bool:
    targets.bind_name(run, node.name, node.name.id, classes.define(run, node))
    return True


def _handlers() -> dict[type[nodes.Stmt], Callable[[Run, Any], bool]]:
    return {
        nodes.ExprStmt: _expression,
        nodes.Assign: _assign,
        nodes.AugAssign: _augmented,
        nodes.Return: flow.execute_return,
        nodes.Raise: _raise,
        nodes.Assert: _assert,
        nodes.Delete: _delete,
        nodes.Declaration: lambda *_: True,
        nodes.Pass: lambda *_: True,
        nodes.Break: loops.execute_jump,
        nodes.Continue: loops.execute_jump,
        nodes.Import: imports.execute_import,
        nodes.ImportFrom: imports.execute_import_from,
        nodes.Unparsed: unparsed.execute_unparsed,
        nodes.If: flow.execute_if,
        nodes.Match: flow.execute_match,
        nodes.While: loops.execute_while,
        nodes.For: loops.execute_for,
        nodes.With: blocks.execute_with,
        nodes.Try: blocks.execute_try,
        nodes.FunctionDef: _function,
        nodes.ClassDef: _class,
    }


_HANDLERS: Final = Handlers(_handlers)
