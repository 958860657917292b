"""Noticing loops that take more elements from an iterator than its dataset has."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod

from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.inference.values.context import Site
from tf_lsp.models.tensorflow.data.datasets import Description, description_of
from tf_lsp.models.tensorflow.data.lineage import PASSING, steps_before
from tf_lsp.models.tensorflow.v1.graph.facts import IteratorExhausted, SessionRun
from tf_lsp.models.tensorflow.v1.graph.iterators import GraphIterator, iterator_advanced_by
from tf_lsp.models.tensorflow.v1.graph.resources import COVERAGE
from tf_lsp.models.tensorflow.v1.graph.sessions import INITIALIZERS, real_session
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import walk

_EXITS = (nodes.Break, nodes.Continue, nodes.Return, nodes.Raise)


def exhausted_iterators(runs: tuple[SessionRun, ...]) -> Iterator[tuple[Site, IteratorExhausted]]:
    """`runs` are all those of the program, so none can restart an iterator unseen."""
    for event in {each.node: each for each in runs}.values():
        if not event.feeds_known:
            continue
        for iterator in filter(None, map(iterator_advanced_by, event.dependencies.sure)):
            made = _only_start(iterator, runs) or iterator.resource.call
            dataset = description_of(made.value("dataset")) or description_of(made.receiver)
            length = dataset.cardinality if dataset else None
            if dataset and not event.site.branches and _is_empty(dataset):
                yield event.site, IteratorExhausted(event.node, made, 1, 0)
            elif isinstance(length, int) and (draws := _draws(event, iterator, runs)) > length > 0:
                yield event.site, IteratorExhausted(event.node, made, draws, length)


def _only_start(iterator: GraphIterator, runs: tuple[SessionRun, ...]) -> ApiCall | None:
    """The one `make_initializer` that gives an iterator of no dataset its elements."""
    starts = {
        each.call
        for event in runs
        for each in event.dependencies.possible
        if (covered := each.get(COVERAGE)) and iterator.resource in covered.holders
    }
    start = starts.pop() if len(starts) == 1 else None
    return start if start and start.is_a("tf.data.Iterator.make_initializer") else None


def _is_empty(dataset: Description) -> bool:
    """Where `drop_remainder` leaves nothing, which no `repeat` can mend."""
    steps = steps_before(dataset.call.result)
    step = next((each for each in steps if not each.is_a(*PASSING)), None)
    batched = description_of(step.result) if step and step.accepts("drop_remainder") else None
    return batched is not None and batched.cardinality == 0


def _draws(event: SessionRun, iterator: GraphIterator, runs: tuple[SessionRun, ...]) -> int:
    """How often the run surely comes round with no new start between."""
    session = real_session(event.session)
    if session is None or session.constructor is None or session.get(INITIALIZERS) is None:
        return 0
    starts = [each.site for each in runs if _restarts(each, iterator)]
    starts += (session.constructor.site, iterator.resource.site)
    renewing = {loop.header for site in starts for loop in site.loops}
    loops = [each for each in event.site.loops if each.header not in renewing]
    if not loops or event.site.branches[loops[0].branch_depth :]:
        return 0
    if any(isinstance(each, _EXITS) for loop in loops for each in walk(loop.node)):
        return 0
    return prod(each.length or 0 for each in loops)


def _restarts(event: SessionRun, iterator: GraphIterator) -> bool:
    covered = filter(None, (each.get(COVERAGE) for each in event.dependencies.possible))
    return any(each.anything or iterator.resource in each.holders for each in covered)
