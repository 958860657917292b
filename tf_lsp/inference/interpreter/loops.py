"""Loops and comprehensions. A short one is followed item by item, any other in two passes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Final

from tf_lsp.api.packages import MODEL_STEPS
from tf_lsp.inference import limits
from tf_lsp.inference.core.run import Exits, Run
from tf_lsp.inference.interpreter import (
    counting,
    expressions,
    flow,
    protocols,
    statements,
    subscripts,
    targets,
)
from tf_lsp.inference.shapes.symbolic import symbol_of
from tf_lsp.inference.values.base import FAILED, UNKNOWN, Const, Scalar, Unknown, Value
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.inference.values.containers import NO_ENTRIES, Entry, Items, Sequence
from tf_lsp.inference.values.context import Loop
from tf_lsp.inference.values.groups import distinct, in_order
from tf_lsp.inference.values.heap import Cell, Changes
from tf_lsp.inference.values.scopes import Scope
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import ancestors, walk

_LEAVING: Final = ("exit", "_exit", "quit", "abort")


@dataclass(slots=True, eq=False, repr=False)
class _Repetition:
    run: Run
    node: nodes.Node
    over: Value
    length: int | None
    # Runs the body for one item, and says whether it reaches its end.
    body: Callable[[Value], bool]
    breaks: Exits
    iteration: int = 0

    def once(self, item: Value) -> bool:
        run, frame, site = self.run, self.run.frame, self.run.site
        continues = Exits(run.heap.fork(), len(frame.cleanups))
        header, depth = _header_of(self.node), len(site.branches)
        loop = Loop(header, header is not self.node, self.over, self.length, self.iteration, depth)
        loop = run.reuse.as_before(run, self.node, loop)
        self.iteration += 1
        frame.loops.append((self.breaks, continues))
        frame.branch_depth += 1
        try:
            run.site = site._replace(loops=(*site.loops, loop))
            falls_through = self.body(item)
        finally:
            run.site = site
            frame.branch_depth -= 1
            frame.loops.pop()
        return flow.rejoin(run, continues, falls_through)

    def through(self, items: Items) -> bool:
        """Whether the loop can come to its end without a `break`."""
        run, values = self.run, items.values
        if values is None and items.tallied and _only_stores(self.node):
            values = in_order(items, limits.UNROLLED_ITEMS)
        if values is None:
            return self.twice(items)
        is_range = items.later is not None
        if len(values) > (limits.UNROLLED_RANGE if is_range else limits.UNROLLED_ITEMS):
            return self.twice(items)
        budget = min(run.steps + limits.UNROLLED_STEPS, run.step_limit)
        first_fact = len(run.record_in.facts)
        for index, value in enumerate(values):
            is_late = run.is_exhausted or (index and run.steps > budget)
            is_late = is_late or (is_range and index == 1 and _was_an_epoch(run, first_fact))
            if is_late and len(values) - index > 2:
                return self.twice(Items.of(values[index:])._replace(later=items.later))
            if not self.once(value):
                return False
        return True

    def twice(self, items: Items, *, at_least_once: bool = False) -> bool:
        """The first pass sees the state before the loop, and the second stands for all others."""
        run, heap = self.run, self.run.heap
        if items.length == 0:
            return True
        later = items.later or run.common(items)
        first = items.values[0] if items.values else items.first or later
        position, steps, returns = heap.fork(), run.steps, len(run.frame.results)
        # A sketch takes a count that has a name of its own, such as `depth`, to be one or more.
        may_be_empty = not (items.length or at_least_once or symbol_of(items.named_length))
        ends: list[Changes] = [{}] if may_be_empty else []
        facts, values = len(run.record_in.facts), len(run.record_in.values)
        growth: dict[Cell[Any], tuple[int, int]] = {}
        if self.once(run.mutable_copy(first)):
            ends.append(heap.changes(position))
            if items.length != 1 and run.is_exhausted and isinstance(self.node, nodes.ForClause):
                _widen(run, position)
                ends.append(heap.changes(position))
            elif items.length != 1:
                middle, later_values = len(run.record_in.facts), len(run.record_in.values)
                growth = _widen(run, position)
                if self.once(run.mutable_copy(later)):
                    ends.append(heap.changes(position))
                    growth = {cell: each for cell, each in growth.items() if _grew(cell, each[1])}
                _drop_doubtful_facts(run, facts, middle)
                _drop_first_values(run, values, later_values)
                if len(ends) == 2 and not self.breaks.paths:
                    self._last_batch(items)
        heap.undo(position)
        added: counting.Added = {}
        if ends and ends[-1] and not self.breaks.paths and len(run.frame.results) == returns:
            start = len(run.record_in.facts)
            added = counting.count_additions(
                run, items, ends[-1], self.once, (run.steps - steps) // 2
            )
            # A test that could not be decided may be there to skip the odd file.
            if run.record_in.facts[start:] and _may_skip_a_pass(list(walk(self.node))):
                del run.record_in.facts[start:]
        before: Changes = {cell: cell.value for cell in added}
        run.merge(ends)
        if items.size and len(ends) == 2 + may_be_empty and not self.breaks.paths:
            for cell, (start, step) in growth.items():
                if isinstance(cell.value, Items):
                    heap.write(cell, Items.like(cell.value.element, start + step * items.size))
        counting.write_additions(run, added, before)
        return bool(ends)

    def _last_batch(self, items: Items) -> None:
        """The last batch or fed slice may be short. Only the shapes of that pass count."""
        last, facts = items.short or _last_count(items), self.run.record_in.facts
        if last is None or not isinstance(self.node, nodes.For):
            return
        parts = list(walk(self.node.body))
        if not (items.short or _feeds_slices(parts)) or _may_skip_a_pass(parts):
            return
        start, depth = len(facts), len(self.run.site.branches)
        self.once(last)
        facts[start:] = [
            fact
            for fact in facts[start:]
            if fact.is_about_sizes and len(fact.site.branches) <= depth
        ]


def _was_an_epoch(run: Run, first_fact: int) -> bool:
    """Whether the pass ran a model in an inner loop. Such passes cost much and differ little."""
    depth = len(run.site.loops) + 1
    return any(
        len(fact.site.loops) > depth and isinstance(fact, ApiCall) and fact.is_a(*MODEL_STEPS)
        for fact in run.record_in.facts[first_fact:]
    )


def _header_of(node: nodes.Node) -> nodes.Node:
    if isinstance(node, nodes.For):
        return node.iter
    return node.test if isinstance(node, nodes.While) else node


def _only_stores(node: nodes.Node) -> bool:
    """Whether the loop fills a dict, as one that numbers the classes does."""
    if isinstance(node, nodes.ForClause):
        whole = next(iter(ancestors(node)), None)
        return isinstance(whole, nodes.Comprehension) and whole.kind == "dict"
    return isinstance(node, nodes.For) and all(
        isinstance(each, nodes.Assign) and isinstance(each.targets[0], nodes.Subscript)
        for each in node.body
    )


def _last_count(items: Items) -> Value | None:
    first = items.values[0] if items.values else items.first
    second = items.later.minimum if isinstance(items.later, Scalar) else None
    if items.values and second is not None:
        return items.values[-1]
    if first is None or first.integer is None or second is None or not items.length:
        return None
    return Const(first.integer + (second - first.integer) * (items.length - 1))


def _feeds_slices(body: list[nodes.Node]) -> bool:
    """Whether it is an innermost loop that slices data for a session."""
    kinds = set(map(type, body))
    is_fed = not set(map(called_name, body)).isdisjoint(("run", "eval"))
    return is_fed and nodes.Slice in kinds and kinds.isdisjoint((nodes.For, nodes.While))


def _may_skip_a_pass(body: list[nodes.Node]) -> bool:
    jumps = (nodes.Break, nodes.Continue, nodes.Return, nodes.Raise)
    return any(isinstance(part, jumps) or called_name(part) in _LEAVING for part in body)


def _grew(cell: Cell[Any], step: int) -> bool:
    return isinstance(cell.value, Items) and cell.value.grown == step


def _widen(run: Run, position: int) -> dict[Cell[Any], tuple[int, int]]:
    """Make counters and growing lists stand for any later pass.

    Gives the starting length and the growth of each list whose growth is known.
    """
    growth = {}
    for cell, old in run.heap.earlier_values(position).items():
        new = cell.value
        if isinstance(old, Const) and isinstance(new, Const) and old.value != new.value:
            if type(new.value) in (int, float, str) and old.value is not None:
                rises = type(new.value) is int and type(old.value) is int and new.value > old.value
                minimum = new.value if rises and isinstance(new.value, int) else None
                run.heap.write(cell, Scalar(new.type_names[0], minimum=minimum))
        elif isinstance(old, Items) and isinstance(new, Items) and _differ_in_length(old, new):
            if old.length is not None and new.length is not None and new.length > old.length:
                growth[cell] = (old.length, new.length - old.length)
            run.heap.write(cell, Items(None, None, run.common(new), grown=0))
    return growth


def _differ_in_length(old: Items, new: Items) -> bool:
    return old.length != new.length and new.length is not None


def _drop_doubtful_facts(run: Run, start: int, middle: int) -> None:
    """A branch that could go either way may be meant for later passes only: trust the second."""
    facts, depth = run.record_in.facts, len(run.site.branches)
    seen_again = {fact.node for fact in facts[middle:]}
    facts[start:middle] = [
        fact
        for fact in facts[start:middle]
        if len(fact.site.branches) <= depth or fact.node not in seen_again
    ]


def _drop_first_values(run: Run, start: int, middle: int) -> None:
    """What only the first pass knew of an expression is not what it is in the loop."""
    values = run.record_in.values
    lost = {
        node
        for node, value in values[middle:]
        if isinstance(value, Unknown) and value is not FAILED
    }
    if lost:
        values[start:middle] = [each for each in values[start:middle] if each[0] not in lost]


def _repetition(
    run: Run, node: nodes.Node, over: Value, length: int | None, body: Callable[[Value], bool]
) -> _Repetition:
    breaks = Exits(run.heap.fork(), len(run.frame.cleanups))
    return _Repetition(run, node, over, length, body, breaks)


def _iterated(run: Run, node: nodes.For | nodes.ForClause) -> tuple[Value, Items]:
    """Both are kept together through an edit, as a model may look for an item in the whole."""

    def iterate(run: Run, iterable: nodes.Expr) -> tuple[Value, Items]:
        over = expressions.evaluate(run, iterable)
        items = protocols.iterate(run, over, iterable, node)
        return over.frozen(), items

    # An edit in the body leaves the items, so the statements that only read those are reused.
    return run.reuse.as_before(run, node.iter, run.reuse.part(run, node.iter, iterate))


def execute_for(run: Run, node: nodes.For) -> bool:
    over, items = _iterated(run, node)

    def body(item: Value) -> bool:
        targets.assign(run, node.target, item, node)
        return statements.execute_block(run, node.body)

    run.frame.skipped_code |= items.length == 0
    loop = _repetition(run, node, over, items.length, body)
    ended = loop.through(items) and statements.execute_block(run, node.orelse)
    return flow.rejoin(run, loop.breaks, ended)


def execute_while(run: Run, node: nodes.While) -> bool:
    entry = flow.examine(run, node.test, node)
    if entry.truth is False:
        flow.skip(run, entry, node.body)
        return statements.execute_block(run, node.orelse)

    def body(_: Value) -> bool:
        if loop.iteration > 1 and flow.examine(run, node.test, node).truth is False:
            return False
        return statements.execute_block(run, node.body)

    loop = _repetition(run, node, entry.value, None, body)
    ended = loop.twice(Items.like(UNKNOWN), at_least_once=bool(entry.truth))
    ended = ended and not isinstance(node.test, nodes.Constant)
    return flow.rejoin(run, loop.breaks, ended and statements.execute_block(run, node.orelse))


def execute_jump(run: Run, node: nodes.Break | nodes.Continue) -> bool:
    if not run.frame.loops:
        return True
    breaks, continues = run.frame.loops[-1]
    flow.leave(run, breaks if isinstance(node, nodes.Break) else continues)
    return False


def evaluate_comprehension(run: Run, node: nodes.Comprehension) -> Value:
    collected = run.new_list((), node)
    entries = run.new_dict(NO_ENTRIES)

    def produce() -> bool:
        key = expressions.evaluate(run, node.key) if node.key else None
        value = expressions.evaluate(run, node.element)
        if key:
            subscripts.put_entry(run, entries, Entry(key, value, node.key, node.element))
        else:
            run.heap.write(collected.cell, run.concatenate(collected.items, Items.of([value])))
        return True

    frame, outer = run.frame, run.frame.scope
    frame.scope = Scope("comprehension", outer.source, outer)
    try:
        _run_clauses(run, node.clauses, produce)
    finally:
        frame.scope = outer
    if node.kind == "set":
        return run.new_list(distinct(run.common(collected.items), collected.items), node, "set")
    if node.kind == "generator":
        return Sequence("generator", collected.items)
    return entries if node.kind == "dict" else collected


def gather(run: Run, node: nodes.Node, items: Items, function: Callable[[Value], Value]) -> Items:
    """What a comprehension that calls the function for each item would hold."""
    collected = run.new_list((), node)

    def body(item: Value) -> bool:
        more = Items.of([function(item)])
        run.heap.write(collected.cell, run.concatenate(collected.items, more))
        return True

    _repetition(run, node, UNKNOWN, items.length, body).through(items)
    return collected.items


def _run_clauses(run: Run, clauses: tuple[nodes.ForClause, ...], produce: flow.Path) -> bool:
    if not clauses:
        return produce()
    clause = clauses[0]
    over, items = _iterated(run, clause)

    def filtered(tests: tuple[nodes.Expr, ...]) -> bool:
        if not tests:
            return _run_clauses(run, clauses[1:], produce)
        condition = flow.examine(run, tests[0], clause)
        if condition.truth is None:
            return flow.either(run, condition, [lambda: filtered(tests[1:]), lambda: True])
        return filtered(tests[1:]) if condition.truth else True

    def body(item: Value) -> bool:
        targets.assign(run, clause.target, item, None)
        return filtered(clause.ifs)

    run.frame.skipped_code |= items.length == 0
    _repetition(run, clause, over, items.length, body).through(items)
    return True
