"""A call only describes some work, and its result is dropped, so the work is never done."""

from __future__ import annotations

from tf_lsp.fixes import places
from tf_lsp.inference.analysis import Analysis
from tf_lsp.inference.values.base import FAILED
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.inference.values.context import Mode
from tf_lsp.models.tensorflow.data.datasets import Dataset
from tf_lsp.models.tensorflow.v1.graph.facts import SessionRun
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import enclosing_statement, parent


def dropped_at(call: ApiCall, analysis: Analysis) -> nodes.Node | None:
    """The expression that throws away the call's dataset, or its op of a 1.x graph."""
    if isinstance(call.result, Dataset):
        # Only a bare step counts: a function that builds one may be called for its other effects.
        is_kept = not call.discarded or "*" in call.site.catches or _is_shown(call.node)
        return None if is_kept else call.node
    is_findable = call.argument("name") or call.given.is_open
    if call.mode is not Mode.GRAPH or call.context.trace or is_findable or call.site.catches:
        return None
    if call.result is FAILED:
        return None
    node, callers = _with_its_list(call.node), list(call.site.calls)
    while isinstance(owner := parent(node), nodes.Return) and callers:
        node = callers.pop()
        if not _calls_directly(node, owner):
            return None
        node = _with_its_list(node)
    if isinstance(owner, nodes.ExprStmt):
        return node
    return node if isinstance(node, nodes.Call) and _is_never_read(node, analysis) else None


def _is_shown(node: nodes.Node) -> bool:
    """Whether it ends a notebook's cell, which shows its value."""
    source, statement = node.source, enclosing_statement(node)
    if not source.cell_starts or statement not in source.body:
        return False
    following = source.body[source.body.index(statement) + 1 :]
    start = statement.span.start
    return not following or any(
        start < cell <= following[0].span.start for cell in source.cell_starts
    )


def _with_its_list(node: nodes.Node) -> nodes.Node:
    """The list that the op is built straight into, which is dropped or kept as a whole."""
    owner = parent(node)
    if isinstance(owner, nodes.Comprehension) and owner.kind == "list" and owner.element is node:
        return owner
    return owner if isinstance(owner, nodes.Display) and owner.kind == "list" else node


def _calls_directly(caller: nodes.Node, statement: nodes.Return) -> bool:
    """False for a callback, whose result a library takes."""
    function = places.function_around(statement)
    if function is None or function.decorators or not isinstance(caller, nodes.Call):
        return False
    return caller.func.text.rpartition(".")[2] == function.name.id


def _is_never_read(node: nodes.Node, analysis: Analysis) -> bool:
    target = places.bound_target(node)
    if not isinstance(target, nodes.Name) or target.source.cell_starts:
        return False
    function = places.function_around(target)
    if function is None and not _is_in_script(target, analysis):
        return False  # another module may import it
    if function and any(isinstance(each, nodes.Declaration) for each in function.body):
        return False
    return all(map(places.is_stored, places.mentions(places.scope_body(target), target.id)))


def _is_in_script(node: nodes.Node, analysis: Analysis) -> bool:
    """Whether its file runs a session by itself."""
    runs = (each for each in analysis.records[0].facts if isinstance(each, SessionRun))
    return node.source is analysis.source and any(runs)
