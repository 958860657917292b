"""`Dropout(rate)(x)` inside a layer's `call`, which made no state in Keras 2."""

from __future__ import annotations

import re
from typing import Final

from tf_lsp.migrate.flows import flows_of, reached
from tf_lsp.migrate.keras3.calls import library_calls, respelled
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import ancestors, parent, walk

_DRAWS: Final = re.compile(r"keras\.layers\.(\w*Dropout(\dD)?|GaussianNoise)")


def make_without_state(route: Route, names: Names) -> Changes:
    """The helper does no harm in a function that also serves to build a model."""
    flows = flows_of(names)

    def callees(node: nodes.Node) -> list[nodes.FunctionDef]:
        found = (x for each in walk(node) for x in flows.callees(each))
        return [each for each in found if each.name.id not in ("__init__", "build")]

    traced = set(reached(flows.functions.get("call", ()), callees))
    for draft, file in names.files.items():
        for call, name in library_calls(file):
            is_kept = (
                isinstance(around := parent(call), nodes.Assign)
                and "self." in around.targets[0].text
            )
            if _DRAWS.fullmatch(name) and not is_kept and not traced.isdisjoint(ancestors(call)):
                helper, kind = "keras2_noise.stateless", f"({call.func.text})"
                yield draft, change(respelled(route, file, call.func, helper, kind))
