"""Paths that part and meet again: conditions, and early exits."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

from tf_lsp.inference import limits
from tf_lsp.inference.core.facts import OneSidedNames
from tf_lsp.inference.core.run import Exits, Run
from tf_lsp.inference.interpreter import (
    choices,
    expressions,
    guards,
    protocols,
    releases,
    statements,
    targets,
)
from tf_lsp.inference.values.base import NONE, UNKNOWN, Const, Value, boolean, is_none
from tf_lsp.inference.values.heap import UNSET, Cell, Changes
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.syntax import nodes

# Runs one path, and says whether it reaches its end.
Path = Callable[[], bool]


class Condition(NamedTuple):
    test: nodes.Node
    value: Value
    truth: bool | None
    about_release: bool = False


def examine(run: Run, test: nodes.Expr, whole: nodes.Node) -> Condition:
    reads = run.release_reads
    value = expressions.evaluate(run, test)
    truth = protocols.truth(run, value, test, whole)
    about_release = run.release_reads != reads or (
        truth is None and releases.calls_release_test(run, test)
    )
    return Condition(test, value, truth, about_release)


def skip(run: Run, condition: Condition, code: Iterable[nodes.Node]) -> None:
    """Note code that a decided condition leaves out."""
    if condition.about_release:
        guards.excuse(run, code)
    elif code:
        run.frame.skipped_code = True


def either(run: Run, condition: Condition, paths: Iterable[Path]) -> bool:
    """Follow each path from the present state, and join those that reach their end."""
    hidden = [] if isinstance(condition.value, Tensor) else guards.narrow(run, condition.test)
    heap, frame, site = run.heap, run.frame, run.site
    branch = run.reuse.as_before(run, condition.test, (condition.test, condition.value))
    inner = site._replace(
        branches=(*site.branches, branch),
        release_guarded=site.release_guarded or condition.about_release,
    )
    ends: list[Changes] = []
    all_arrive = True
    position = heap.fork()
    frame.branch_depth += 1
    try:
        for path in paths:
            run.site = inner
            if path():
                ends.append(heap.changes(position))
            else:
                all_arrive = False
            heap.undo(position)
    finally:
        frame.branch_depth -= 1
        run.site = site
    if isinstance(condition.value, Tensor):
        _note_one_sided(run, condition, ends)
    run.merge(ends, None if condition.about_release else partial(choices.chosen, run))
    if all_arrive:
        guards.restore(run, hidden, ends)
    elif condition.about_release and frame.function:
        # What follows an early exit is the other branch. The end of the call lifts this.
        run.site = site._replace(release_guarded=True)
    return bool(ends)


def _note_one_sided(run: Run, condition: Condition, ends: list[Changes]) -> None:
    names = sorted(
        name
        for name, cell in run.frame.scope.cells.items()
        if 0 < sum(cell in end for end in ends) < len(ends)
        if cell.value is UNSET
        or (is_none(cell.value) and any(isinstance(end.get(cell), Tensor) for end in ends))
    )
    if names:
        run.record(OneSidedNames(condition.test, condition.value, tuple(names)))


def maybe(run: Run, node: nodes.Node, path: Path) -> None:
    """Follow a path that may or may not be taken, for a reason that the code does not show."""
    either(
        run,
        Condition(nodes.Node(node.line, node.start, node.start), UNKNOWN, None),
        [path, _fall_through],
    )


def _fall_through() -> bool:
    return True


def execute_if(run: Run, node: nodes.If, start: int = 0) -> bool:
    about_release = False
    for index in range(start, len(node.branches)):
        branch = node.branches[index]
        condition = examine(run, branch.test, node)
        about_release |= condition.about_release
        if condition.truth is None:
            falls_through = _follow_both(run, node, index, condition)
            break
        if condition.truth:
            skip(run, condition, (*node.branches[index + 1 :], *node.orelse))
            falls_through = statements.execute_block(run, branch.body)
            break
        skip(run, condition, branch.body)
    else:
        falls_through = statements.execute_block(run, node.orelse)
    if about_release:
        releases.mark_flags(run, node)
    return falls_through


def _follow_both(run: Run, node: nodes.If, index: int, condition: Condition) -> bool:
    paths: list[Path] = [partial(statements.execute_block, run, node.branches[index].body)]
    if index < limits.NESTED_BRANCHES:
        paths.append(partial(execute_if, run, node, index + 1))
    else:
        paths += (partial(_follow_branch, run, node, each) for each in node.branches[index + 1 :])
        paths.append(partial(statements.execute_block, run, node.orelse))
    return either(run, condition, paths)


def _follow_branch(run: Run, node: nodes.If, branch: nodes.Branch) -> bool:
    condition = examine(run, branch.test, node)
    body = partial(statements.execute_block, run, branch.body)
    return condition.truth is not False and either(run, condition, [body])


def execute_match(run: Run, node: nodes.Match) -> bool:
    reads = run.release_reads
    subject = expressions.evaluate(run, node.subject)
    about_release = run.release_reads != reads
    for case in node.cases if isinstance(subject, Const) else ():
        is_taken = case.literals == () or getattr(subject, "value", None) in (case.literals or ())
        if case.literals is None or (is_taken and case.guard):
            break
        if is_taken:
            others = [each for each in node.cases if each is not case]
            skip(run, Condition(node.subject, subject, True, about_release), others)
            for name in case.captures:
                targets.bind_name(run, case, name, subject)
            return statements.execute_block(run, case.body)

    def path_of(case: nodes.Case) -> Path:
        def follow() -> bool:
            run.forget(subject)
            for name in case.captures:
                targets.bind_name(run, case, name, UNKNOWN)
            if case.guard:
                expressions.evaluate(run, case.guard)
            return statements.execute_block(run, case.body)

        return follow

    condition = Condition(node.subject, UNKNOWN, None, about_release)
    takes_all = any(case.literals == () and not case.guard for case in node.cases)
    ends = [] if takes_all else [_fall_through]
    return either(run, condition, [*map(path_of, node.cases), *ends])


def choose(run: Run, condition: Condition, *options: Callable[[], Value]) -> Value:
    """The join of expressions of which an undecided condition picks one."""
    results: list[Value] = []

    def path_of(option: Callable[[], Value]) -> Path:
        def follow() -> bool:
            results.append(option())
            return True

        return follow

    either(run, condition, map(path_of, options))
    return run.join(results) if condition.about_release else choices.either_of(run, results)


def evaluate_if(run: Run, node: nodes.IfExp) -> Value:
    condition = examine(run, node.test, node)
    if condition.truth is None:
        return choose(
            run,
            condition,
            lambda: expressions.evaluate(run, node.body),
            lambda: expressions.evaluate(run, node.orelse),
        )
    taken, left = (node.body, node.orelse) if condition.truth else (node.orelse, node.body)
    skip(run, condition, [left])
    return expressions.evaluate(run, taken)


def evaluate_boolean(run: Run, node: nodes.BoolOp, start: int = 0) -> Value:
    stops_on = node.op == "or"
    for index in range(start, len(node.values) - 1):
        condition = examine(run, node.values[index], node)
        if condition.truth is None:
            return _short_circuit(run, node, index, condition)
        if condition.truth is stops_on:
            skip(run, condition, node.values[index + 1 :])
            return condition.value
    return expressions.evaluate(run, node.values[-1])


def _short_circuit(run: Run, node: nodes.BoolOp, index: int, condition: Condition) -> Value:
    is_bool = condition.value.type_names == ("bool",)
    stopped = boolean(node.op == "or") if is_bool else condition.value
    return choose(run, condition, lambda: stopped, lambda: evaluate_boolean(run, node, index + 1))


def execute_return(run: Run, node: nodes.Return) -> bool:
    frame = run.frame
    value = expressions.evaluate(run, node.value) if node.value else NONE
    if frame.check_result and node.value:
        frame.check_result(value, node.value)
    frame.results.append(value)
    if frame.branch_depth or frame.returns.paths:
        leave(run, frame.returns)
    else:
        _clean_up(run, 0)
        frame.returned_directly = True
    return False


def leave(run: Run, exits: Exits) -> None:
    """Keep the present state for the place that a `return`, `break` or `continue` goes to."""
    _clean_up(run, exits.cleanups)
    exits.paths.append(run.heap.changes(exits.position))


def _clean_up(run: Run, keep: int) -> None:
    frame, cleanups = run.frame, run.frame.cleanups
    try:
        for index in reversed(range(keep, len(cleanups))):
            frame.cleanups = cleanups[:index]
            cleanups[index]()
    finally:
        frame.cleanups = cleanups


def rejoin(run: Run, exits: Exits, falls_through: bool, dead: Iterable[Cell[Any]] = ()) -> bool:
    """Join the paths that left early with the present one. `dead` cells are no longer needed."""
    if not exits.paths:
        return falls_through
    if falls_through:
        exits.paths.append(run.heap.changes(exits.position))
    for cell in dead:
        for path in exits.paths:
            path.pop(cell, None)
    run.heap.undo(exits.position)
    run.merge(exits.paths)
    return True
