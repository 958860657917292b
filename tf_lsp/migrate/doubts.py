"""Hazards that are still there after all rewriting for Keras 3, and that inference may not see."""

from __future__ import annotations

from collections.abc import Iterator

from tf_lsp.migrate.flows import Flows
from tf_lsp.migrate.hazards import UNPORTED, UNPORTED_SINCE_1X, Sighting, sightings
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.route import Route
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import walk


def doubts(route: Route, names: Names) -> Iterator[Sighting]:
    yield from sightings(names, UNPORTED)
    drafts = {file.source: draft for draft, file in names.files.items()}
    for each in _rate_columns(names, Flows(names)):
        yield Sighting('the history has no "lr"', drafts[each.source], each.span.start)
    if route.leaves_1x:
        yield from sightings(names, UNPORTED_SINCE_1X)


def _rate_columns(names: Names, flows: Flows) -> Iterator[nodes.Node]:
    """Reads from what was made of a history, such as a table. Those from itself are ported."""
    for node in (each for file in names.files.values() for each in walk(file.source)):
        match node:
            case nodes.Subscript(index=nodes.Constant(value="lr")):
                members = (x for x in flows.origins(node.value) if isinstance(x, nodes.Attribute))
                yield from [node] if any(x.attr.id == "history" for x in members) else ()
