"""Noticing ops that are added to a graph on each pass of the loop that runs them."""

from __future__ import annotations

from math import prod
from typing import Final

from tf_lsp.inference.core.registry import listen
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.arguments import Argument
from tf_lsp.inference.values.base import UNKNOWN
from tf_lsp.inference.values.containers import Sequence
from tf_lsp.inference.values.context import Loop, Mode, Site
from tf_lsp.inference.values.nests import leaves
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.tensors import Operation, Tensor
from tf_lsp.models.tensorflow.v1.graph.assignment import ASSIGNMENTS
from tf_lsp.models.tensorflow.v1.graph.facts import GraphGrowth, SessionRun
from tf_lsp.models.tensorflow.v1.graph.graphs import operation_of
from tf_lsp.models.tensorflow.v1.graph.resources import COVERAGE
from tf_lsp.models.tensorflow.v1.graph.sessions import real_session
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import receiver_node, walk

# A few passes add a few ops, which costs nothing.
MANY_PASSES: Final = 10


@listen(SessionRun)
def _notice_growth(run: Run, event: SessionRun) -> None:
    session = real_session(event.session)
    if session is None or session.constructor is None or not event.site.loops:
        return
    for fetch in event.fetches:
        operation = operation_of(fetch.target)
        if operation is None or operation.context.mode is not Mode.GRAPH:
            continue
        if operation.get(COVERAGE) and not operation.call.is_a(*ASSIGNMENTS):
            continue  # resetting metrics for each epoch adds one small op, and is usual
        loops = _shared_loops(operation.site, event.site, session)
        if loops and _is_repeated(operation, loops, event):
            run.record(GraphGrowth(operation.node, loops[-1].node))


def _shared_loops(built: Site, ran: Site, session: Instance) -> list[Loop]:
    """The loops in whose present pass the op was built and run, and which the session outlives."""
    outer = {x.header for x in session.constructor.site.loops} if session.constructor else ()
    pairs = zip(built.loops, ran.loops, strict=False)
    return [left for left, right in pairs if left is right and left.header not in outer]


def _is_repeated(operation: Operation, loops: list[Loop], event: SessionRun) -> bool:
    tests = operation.site.branches[loops[0].branch_depth :]
    if not all(is_periodic(test) for test, _ in tests) or any(map(_is_over_tensors, loops)):
        return False
    if loops[-1].iteration == 0 or _sets_one_of_many(operation):
        return False
    # An op that is kept for later passes is built only on the first.
    loops = [each for each in loops if each.iteration and not _is_over_names(each)]
    if prod(each.length or 1 for each in loops) >= MANY_PASSES:
        return True
    # A loop of unknown length may be one over variables or layers, unless it reads known tensors.
    is_open = any(each.length is None for each in loops)
    is_endless = any(isinstance(each.node, nodes.While) for each in loops)
    return is_open and (is_endless or event.dependencies.complete)


def _sets_one_of_many(operation: Operation) -> bool:
    """Whether it assigns to a variable that may be another on each pass, as in loading weights."""
    call = operation.call
    if not call.is_a(*ASSIGNMENTS):
        return False
    given = call.argument("ref") or Argument(call.receiver or UNKNOWN, receiver_node(call.node))
    return operation_of(given.value) is None or isinstance(given.node, nodes.Subscript)


def is_periodic(test: nodes.Node) -> bool:
    return any(isinstance(each, nodes.BinOp) and each.op == "%" for each in walk(test))


def _is_over_names(loop: Loop) -> bool:
    """A dict of unknown size usually holds a few metrics or settings, each with its own op."""
    source = loop.node.iter if isinstance(loop.node, nodes.For | nodes.ForClause) else None
    is_call = isinstance(source, nodes.Call) and loop.length is None
    return is_call and called_name(source) in ("items", "keys", "iteritems", "iterkeys")


def _is_over_tensors(loop: Loop) -> bool:
    return isinstance(loop.over, Sequence) and any(
        isinstance(each, Tensor) for each in leaves(loop.over)
    )
