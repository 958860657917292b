"""What a loop over data adds to lists: how many items, and which labels.

The two usual passes show what is true of every item. Here the body runs once more for each group of
items that it treats alike. A group is split where a test, a number or a key depends on the text of
its items, so that `label` is a constant in each pass. Only the tallies are kept of all this, and
conflicts of sizes.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, Final, NamedTuple, TypeAlias

from tf_lsp.inference import limits
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.base import Value
from tf_lsp.inference.values.containers import Items, watched
from tf_lsp.inference.values.groups import part_of, with_texts
from tf_lsp.inference.values.heap import Cell, Changes
from tf_lsp.inference.values.layouts import layout_of
from tf_lsp.inference.values.tally import Group, Tally
from tf_lsp.inference.values.tensors import Array
from tf_lsp.inference.values.text import Examples, PathObject, Rows, each_of, examples_of, path_text

Added: TypeAlias = dict[Cell[Items], Tally]
_MOST_FLOAT_LABELS: Final = 32
# Work on the texts of this many items counts as a step.
_ITEMS_A_STEP: Final = 10


class _Part(NamedTuple):
    """Some items of one of the groups that the loop goes over."""

    group: int
    positions: Sequence[int]
    is_split_by_floats: bool = False


def count_additions(
    run: Run, items: Items, later: Changes, body: Callable[[Value], bool], steps_a_pass: int
) -> Added:
    """Call it in the state before the loop. `later` is what a pass after the first has written."""
    lists = [x for x, held in later.items() if isinstance(x.value, Items) and _may_be_data(held)]
    tally, is_short = items.tally, steps_a_pass <= limits.COUNTED_PASS_STEPS
    has_labels = any(_may_be_label(later[cell].element) for cell in lists)
    is_wanted = has_labels or run.counting_ends_at is not None
    if tally is None and items.length and is_short and is_wanted:
        tally = Tally.of(run.common(items), items.length)
    # A long pass over a `range` that gathers no data is an epoch.
    if items.later and not (is_short or is_wanted or any(later[x].tallied for x in lists)):
        return {}
    if tally is None or run.site.standalone or run.sketching or not (lists or _are_names(items)):
        return {}
    # The passes here get copies of the items, so the body must not change them, or read on.
    if any(cell in later for cell, _ in (*tally.rests_on, *watched(*items.parts()))):
        return {}
    facts, depth = run.record_in.facts, len(run.site.branches)
    with unrecorded(run):
        start = len(facts)
        run.counting_is_exact &= tally.is_exact
        run.merge([{}, later])
        added = _Counter(run, tally, lists, body, steps_a_pass).count()
        found = [x for x in facts[start:] if x.is_about_sizes and len(x.site.branches) <= depth]
    if not run.counting_is_exact and run.counting_ends_at is None:
        added = {cell: each.shuffled()._replace(is_exact=False) for cell, each in added.items()}
    if found:
        # One odd file is enough to stop the program. The usual passes knew only what all share.
        reported = {fact.node for fact in facts if fact.is_about_sizes}
        facts += {fact.node: fact for fact in found if fact.node not in reported}.values()
    return added


def _are_names(items: Items) -> bool:
    texts = (path_text(each) for each in (items.element, *items.element.parts()))
    return any(isinstance(each, Examples) for each in texts)


def _may_be_data(items: object) -> bool:
    return isinstance(items, Items) and not layout_of(items.element).has_tensor


def _may_be_label(value: Value) -> bool:
    return any(each.type_names in (("int",), ("str",)) for each in (value, *value.parts()))


@contextmanager
def unrecorded(run: Run) -> Iterator[None]:
    """Its steps have a budget of their own, so that it takes nothing from the analysis."""
    record, frame, position = run.record_in, run.frame, run.heap.fork()
    logs: list[list[Any]] = [record.facts, record.values, record.aliases, record.cuts, run.raised]
    logs += (frame.yields, frame.results)
    logs += (exits.paths for exits in (frame.returns, *run.attempts))
    lengths = [len(log) for log in logs]
    steps, ends_at, skipped = run.steps, run.counting_ends_at, frame.skipped_code
    if ends_at is None:
        run.counting_is_exact = True
        run.counting_ends_at = steps + limits.COUNTING_STEPS - run.counting_steps
    try:
        yield
    finally:
        run.heap.undo(position)
        for log, length in zip(logs, lengths, strict=True):
            del log[length:]
        frame.skipped_code = skipped
        if ends_at is None:
            run.counting_steps += max(1, run.steps - steps)
            run.steps, run.counting_ends_at = steps, None


class _Counter:
    def __init__(
        self,
        run: Run,
        tally: Tally,
        lists: list[Cell[Items]],
        body: Callable[[Value], bool],
        steps_a_pass: int,
    ) -> None:
        self._run, self._tally, self._body, self._steps_a_pass = run, tally, body, steps_a_pass
        self._added: dict[Cell[Items], list[tuple[_Part, Tally]]] = {cell: [] for cell in lists}

    def count(self) -> Added:
        groups, run = self._tally.groups, self._run
        waiting = [_Part(n, range(group.size)) for n, group in enumerate(groups)]
        room = limits.COUNTED_GROUPS - len(waiting)
        while waiting:
            if run.steps + len(waiting) * self._steps_a_pass > (run.counting_ends_at or 0):
                return {}
            part, rows, position = waiting.pop(), Rows(), run.heap.fork()
            for cell in self._added:
                element = run.common(cell.value) if isinstance(cell.value, Items) else None
                assert element is not None
                run.heap.write(cell, Items(None, None, element, grown=0, tallied=Tally((), True)))
            item = part_of(groups[part.group].value, part.positions, rows)
            if not self._body(run.mutable_copy(item)):
                return {}
            finer = _split(part, rows.distinctions, room)
            if not finer and not part.is_split_by_floats:
                by_floats = part._replace(is_split_by_floats=True)
                finer = _split(by_floats, [rows.last_floats], min(room, _MOST_FLOAT_LABELS))
            run.steps += len(part.positions) // _ITEMS_A_STEP
            if finer:
                waiting, room = waiting + finer, room - len(finer) + 1
            else:
                self._keep(part, rows)
            run.heap.undo(position)
        tallies = {cell: self._joined(parts) for cell, parts in self._added.items()}
        return {cell: tally for cell, tally in tallies.items() if tally}

    def _keep(self, part: _Part, rows: Rows) -> None:
        """Note what one pass has added, as often as its part has items."""
        size = len(part.positions)
        for cell in list(self._added):
            held = cell.value
            added = held.tallied if isinstance(held, Items) and held.grown is not None else None
            if added is None or not added.is_current:
                del self._added[cell]
                continue
            groups = tuple(_repeated(group, rows, size) for group in added.groups)
            is_ordered = added.is_ordered and (size == 1 or added.total <= 1)
            self._added[cell].append((part, Tally(groups, is_ordered)))

    def _joined(self, parts: list[tuple[_Part, Tally]]) -> Tally | None:
        parts = [each for each in parts if each[1].groups]
        parts.sort(key=lambda each: (each[0].group, each[0].positions[0]))
        are_apart = all(
            (left.group, left.positions[-1]) < (right.group, right.positions[0])
            for (left, _), (right, _) in pairwise(parts)
        )
        is_ordered = self._tally.is_ordered and are_apart and all(x.is_ordered for _, x in parts)
        return Tally(tuple(group for _, x in parts for group in x.groups), is_ordered).bounded()


def _repeated(group: Group, rows: Rows, times: int) -> Group:
    def settled(text: Examples) -> Value:
        every = text.every
        if every and text.rows is rows and group.size == 1:
            return each_of(every)
        is_kept = every and text.rows is None and times == 1
        return text if is_kept else Examples(text.examples, text.suffix)

    return Group(with_texts(group.value, settled), group.size * times)


def _split(part: _Part, distinctions: list[Sequence[Hashable]], room: int) -> list[_Part]:
    """By the distinction with the fewest outcomes, since a label has fewer than a feature."""
    fewest = min(distinctions, key=lambda keys: len(set(keys)), default=())
    finer: dict[Hashable, list[int]] = {}
    for key, position in zip(fewest, part.positions, strict=False):
        finer.setdefault(key, []).append(position)
    return [part._replace(positions=x) for x in finer.values()] if 1 < len(finer) <= room else []


def write_additions(run: Run, added: Added, before: Changes) -> None:
    """Call it in the state after the loop."""
    for cell, tally in added.items():
        old, now = before[cell], cell.value
        if not isinstance(now, Items) or now.values is not None:
            continue
        more = Items.like(now.element, tally.total)._replace(tallied=tally)
        counted = old.plus(more, []) if tally.groups else old
        counted = counted if tally.is_exact or not tally.groups else counted._replace(length=None)
        element = _best_element(run, now.element, counted.tally)
        if counted.values is None:
            kept = counted.tallied and counted.tallied._replace(rests_on=watched(element))
            counted = counted._replace(element=element, weight=element.weight, tallied=kept)
        run.heap.write(cell, counted)


def _best_element(run: Run, element: Value, tally: Tally | None) -> Value:
    """A test on a name hides it from the usual passes, and with it the size of the file's image."""
    values = [group.value for group in tally.groups] if tally else []
    if values and all(isinstance(each, Array) for each in values):
        joined = run.join(values)
        return joined if _known_sizes(joined) > _known_sizes(element) else element
    texts = [examples_of(path_text(each)) for each in values]
    if not texts or None in texts or examples_of(path_text(element)):
        return element
    some = each_of([text for each in texts for text in each or ()])
    some = Examples(some.examples) if isinstance(some, Examples) else some
    if all(isinstance(each, PathObject) for each in values):
        return PathObject(some)
    return element if any(isinstance(each, PathObject) for each in values) else some


def _known_sizes(value: Value) -> int:
    shape = layout_of(value).shape
    return -1 if shape is None else sum(isinstance(each, int) for each in shape)
