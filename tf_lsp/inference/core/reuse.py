"""Running a module again after an edit, and skipping each statement whose inputs are unchanged.

Each statement of the analysed file, at any depth of calls, leaves an outcome: what it read, and
what it wrote and recorded. The next run starts from the rewound state. Where a statement finds
what it read before, its outcome is applied in its place. That brings back the very objects that it
made, so the statements that use them can be skipped in turn.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from tf_lsp.inference import journal, limits
from tf_lsp.inference.core.dependencies import Dependencies
from tf_lsp.inference.core.plain_calls import PlainResult, logs_are_plain, moved
from tf_lsp.inference.journal import Accesses
from tf_lsp.inference.values.arguments import Arguments
from tf_lsp.inference.values.base import Value
from tf_lsp.inference.values.context import Site
from tf_lsp.inference.values.equivalence import are_equivalent
from tf_lsp.inference.values.heap import Changes
from tf_lsp.inference.values.objects import Function
from tf_lsp.inference.values.scopes import Scope, Summary
from tf_lsp.syntax.nodes import Node

if TYPE_CHECKING:
    from tf_lsp.inference.core.run import Run

N = TypeVar("N", bound=Node)
T = TypeVar("T")
# Of one function from one place, with different arguments.
_MOST_PLAIN_CALLS = 4
_COUNTERS = ("steps", "counting_steps", "release_reads", "unknowns_met")
_counters_of = attrgetter(*_COUNTERS)


class _Outcome(NamedTuple):
    site: Site
    situation: tuple[object, ...]
    accesses: Accesses
    dependencies: Dependencies | None
    # The values of `_COUNTERS`.
    before: tuple[int, ...]
    after: tuple[int, ...]
    writes: Changes
    # What it added to the record's logs, by their numbers.
    logged: list[tuple[int, list[Any]]]
    skipped_code: bool
    result: object


class _Visit:
    """One time that the run came to a statement, a call, a branch or a pass. It outlasts edits."""

    __slots__ = ("inner", "made", "outcome", "scope", "value")

    def __init__(self) -> None:
        self.inner: dict[Hashable, list[_Visit]] = {}
        self.made: tuple[object, ...] = ()
        self.outcome: _Outcome | None = None
        self.scope: Scope | None = None
        self.value: object = None


class _Running:
    __slots__ = ("counts", "first_fact", "is_reusable", "visit")

    def __init__(self, visit: _Visit, first_fact: int) -> None:
        self.visit = visit
        self.first_fact = first_fact
        self.is_reusable = True
        self.counts: dict[Hashable, int] = {}

    def next_visit(self, place: Hashable) -> _Visit:
        visits, count = self.visit.inner.setdefault(place, []), self.counts.get(place, 0)
        self.counts[place] = count + 1
        if count == len(visits):
            visits.append(_Visit())
        return visits[count]

    def drop_unvisited(self) -> None:
        inner = self.visit.inner
        self.visit.inner = {place: inner[place][:count] for place, count in self.counts.items()}


class Reuse:
    """Statements are reused inside `run_body`. After it, functions are reused as a whole."""

    def __init__(self) -> None:
        self._body = _Visit()
        # The functions that were analysed alone since the body last ran, and the time before.
        self._trials: dict[Node, _Visit] = {}
        self._earlier_trials: dict[Node, _Visit] = {}
        self._running: list[_Running] = []
        # Of the present run of the body.
        self._plain_calls: dict[Hashable, list[_Outcome]] = {}

    def run_body(self, work: Callable[[], None]) -> None:
        """What a cancelled run has finished is kept, beside what it has not come to."""
        if self._trials:
            self._trials, self._earlier_trials = {}, self._trials
        self._running.append(_Running(self._body, 0))
        try:
            work()
            self._running[0].drop_unvisited()
        finally:
            self._running.clear()
            self._plain_calls.clear()

    def part(self, run: Run, node: N, work: Callable[[Run, N], T], inputs: object = ()) -> T:
        """`work(run, node)`, or what that did the last time. `inputs` is all else that it uses."""
        if not (self._running and _may_be_reused(run, node)):
            # Whether an object is new must not depend on which parts were skipped.
            run.heap.forks += 1
            result = work(run, node)
        else:
            visit = self._running[-1].next_visit((node.line, node.start, work.__name__))
            outcome, situation = visit.outcome, _situation(run, node, inputs)
            if outcome and outcome.site == run.site and _holds(run, outcome, situation):
                result = cast("T", _apply(run, outcome))
            else:
                run.heap.forks += 1
                result = self._record(run, visit, situation, lambda: work(run, node))
        run.heap.forks += 1
        return result

    def call(
        self,
        run: Run,
        callee: Function,
        arguments: Arguments,
        node: Node,
        work: Callable[[], Value],
    ) -> Value:
        """`work()`. In a loop, a plain call is not made again while it would find the same."""
        if not (self._running and run.site.loops and _may_be_repeated(run)):
            return work()
        site, given = run.site, (*arguments.positional, *arguments.keywords.values())
        place = (callee, *run.active, len(site.branches), site.catches, site.release_guarded)
        situation = (
            journal.current.alterations,
            len(run.attempts),
            *((each.value, each.node in run.release_arguments) for each in given),
            *arguments.keywords,
            arguments.more_positional,
            arguments.more_keywords,
        )
        visit = self._running[-1].next_visit((node.line, node.start, callee.node))
        earlier = self._plain_calls.setdefault(place, [])
        for each in earlier:
            if _holds(run, each, situation):
                return _repeat(run, each, node)
        position = run.heap.position()
        result = self._record(run, visit, situation, work)
        outcome, visit.outcome = visit.outcome, None
        if outcome is None:
            self.forbid()
        elif run.dead_end is None and logs_are_plain(run, outcome.logged):
            start = outcome.accesses.start
            plain = PlainResult.of(result, start)
            if plain and not run.heap.has_written_older(position, start):
                earlier.insert(0, outcome._replace(writes={}, result=plain))
                del earlier[_MOST_PLAIN_CALLS:]
        return result

    def trial(self, run: Run, node: Node, work: Callable[[], T], inputs: object) -> T:
        """As `part`, for work that has a record of its own and takes its writes back."""
        if not journal.current.is_kept:
            return work()

        def work_and_note() -> T:
            dependencies = run.heap.dependencies
            result = work()
            dependencies.add(run.record_in.dependencies)
            return result

        visit = self._trials[node] = self._earlier_trials.pop(node, _Visit())
        run.heap.dependencies, run.steps, run.raised = Dependencies(), 0, []
        situation = _situation(run, node, (inputs, run.release_cells))
        if visit.outcome and _holds(run, visit.outcome, situation):
            return cast("T", _apply(run, visit.outcome))
        return self._record(run, visit, situation, work_and_note)

    def scope_for(self, run: Run, function: Function, summary: Summary) -> Scope:
        """The call's scope of the last run, so that its statements find their own cells."""
        node, closure = function.node, function.closure
        if not (self._running and _may_be_reused(run, node)):
            return Scope("function", node.source, closure, summary)
        visit = self._running[-1].next_visit(node)
        if not (visit.scope and visit.scope.parent is closure and visit.scope.renew(summary)):
            visit.scope = Scope("function", node.source, closure, summary)
        return visit.scope

    def as_before(self, run: Run, node: Node, value: T) -> T:
        """The last run's value in its place, if they are equivalent.

        For the parts of a site, which models compare with those that reused objects hold.
        """
        if not (self._running and _may_be_reused(run, node)):
            return value
        visit = self._running[-1].next_visit((node.line, node.start))
        if not are_equivalent(visit.value, value):
            visit.value = value
        return cast("T", visit.value)

    def forbid(self) -> None:
        """The innermost part reads or leaves something that holds only within the one around it."""
        if self._running:
            self._running[-1].is_reusable = False

    def note_fact_read(self, index: int) -> None:
        """A part that looks at the facts before its own cannot tell whether they stand."""
        for running in reversed(self._running):
            if running.first_fact <= index:
                break
            running.is_reusable = False

    def _record(
        self, run: Run, visit: _Visit, situation: tuple[object, ...], work: Callable[[], T]
    ) -> T:
        heap, frame, site, logs = run.heap, run.frame, run.site, run.record_in.logs()
        sizes, position, exits = list(map(len, logs)), heap.position(), _count_exits(run)
        counters = _counters_of(run)
        outer_dependencies, had_skipped = heap.dependencies, frame.skipped_code
        dependencies = heap.dependencies = outer_dependencies.part()
        visit.outcome, frame.skipped_code, is_revisited = None, False, bool(visit.inner)
        running = _Running(visit, len(run.record_in.facts))
        self._running.append(running)
        outer = journal.current.open(visit.made)
        try:
            result = work()
        finally:
            accesses = journal.current.close(outer)
            visit.made, accesses.made_before = accesses.made, ()
            self._running.pop()
            is_independent = dependencies.is_empty
            if not is_independent:
                outer_dependencies.add(dependencies)
            heap.dependencies = outer_dependencies
            skipped, frame.skipped_code = frame.skipped_code, frame.skipped_code or had_skipped
        if is_revisited:
            running.drop_unvisited()
        is_contained = run.site == site and _count_exits(run) == exits
        if running.is_reusable and is_contained and not run.is_exhausted:
            visit.outcome = _Outcome(
                site,
                situation,
                accesses,
                None if is_independent else dependencies,
                counters,
                _counters_of(run),
                heap.changes(position),
                [(n, log[sizes[n] :]) for n, log in enumerate(logs) if len(log) > sizes[n]],
                skipped,
                result,
            )
        return result


def _may_be_reused(run: Run, node: Node) -> bool:
    """A class's body, a counted pass and some traces get new inputs each time."""
    if node.line.source is not run.source or run.site.standalone:
        return False
    is_apart = run.counting_ends_at is not None or run.frame.scope.kind == "class"
    return not is_apart and ((trace := run.context.trace) is None or trace.keeps_inputs)


def _may_be_repeated(run: Run) -> bool:
    is_apart = run.site.standalone or run.site.importing or run.counting_ends_at is not None
    return not (is_apart or run.sketching) and run.context.trace is None


def _repeat(run: Run, outcome: _Outcome, node: Node) -> Value:
    facts = run.record_in.facts
    first = len(facts)
    result = cast("PlainResult", _apply(run, outcome))
    facts[first:] = [moved(each, outcome.site, run.site, node) for each in facts[first:]]
    run.dead_end = None
    run.heap.forks += 1
    return result.again(run)


def _situation(run: Run, node: Node, inputs: object) -> tuple[object, ...]:
    """What a part may read without the journal's knowing."""
    frame = run.frame
    return (
        node,
        journal.current.alterations,
        frame.scope,
        frame.function,
        len(run.attempts),
        *run.active,
        inputs,
    )


def _count_exits(run: Run) -> int:
    """It grows with each path that leaves a statement for a place further out."""
    frame = run.frame
    count = len(frame.results) + len(frame.yields) + len(run.raised)
    for exits in run.attempts:
        count += len(exits.paths)
    if frame.loops:
        breaks, continues = frame.loops[-1]
        count += len(breaks.paths) + len(continues.paths)
    return count


def _holds(run: Run, outcome: _Outcome, situation: tuple[object, ...]) -> bool:
    """Its reads are made again, so the statements around it learn of them."""
    if not (are_equivalent(outcome.situation, situation) and _fits_budget(run, outcome)):
        return False
    if outcome.dependencies and not outcome.dependencies.is_current(run.heap.dependencies):
        return False
    # This is `Cell.value`, written out: it is the innermost loop of a keystroke.
    start, reads = journal.current.start, journal.current.accesses.reads
    for cell, (before, _) in outcome.accesses.reads.items():
        held = cell.held
        if held is not before and not are_equivalent(held, before):
            return False
        if cell.time < start:
            reads[cell] = held, cell.time
    for (ask, subject, detail), (was, _) in outcome.accesses.observations.items():
        if ask(subject, detail) != was:
            return False
    return True


def _fits_budget(run: Run, outcome: _Outcome) -> bool:
    """Whether it stays on the same side of each limit on steps as it did."""
    (start, counted_before, _, _), (end, counted_after, _, _) = outcome.before, outcome.after
    counted = counted_after - counted_before
    if counted and counted_before != run.counting_steps:
        return False
    earlier, later = sorted((start, run.steps))
    limit = run.step_limit + (limits.GRACE_STEPS if earlier > run.step_limit else 0)
    # A model may take a pass a second time, and then give those steps back.
    return earlier == later or later + 2 * (end - start) + counted <= limit


def _apply(run: Run, outcome: _Outcome) -> object:
    for change, target, key, value in outcome.accesses.changes.values():
        change(target, key, value)
    run.heap.restore(outcome.writes)
    if outcome.dependencies:
        run.heap.dependencies.add(outcome.dependencies)
    logs = run.record_in.logs()
    for number, added in outcome.logged:
        logs[number] += added
    for name, before, after in zip(_COUNTERS, outcome.before, outcome.after, strict=True):
        if after != before:
            setattr(run, name, getattr(run, name) + after - before)
    run.frame.skipped_code |= outcome.skipped_code
    return outcome.result
