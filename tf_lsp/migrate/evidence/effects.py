"""What a layer's `call` does besides giving a result.

Keras 3 first runs it in a trial graph, on copies of its lists and dicts. Only a `call` without
lasting effects is sure not to notice.
"""

from __future__ import annotations

import re
from typing import Final

from tf_lsp.fixes.places import is_stored
from tf_lsp.migrate.evidence.members import Doubts
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.receivers import LAYER
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import ancestors, parent, walk, walk_statements

_GROWS: Final = ("append", "extend", "insert")
_KEPT: Final = "`call` also runs in a trial graph, and `{}` would keep what that gives"


def lasting_effects(names: Names, file: FileBindings) -> Doubts:
    for method in walk_statements(file.source.body):
        if not isinstance(method, nodes.FunctionDef) or method.name.id != "call":
            continue
        # What it makes is meant to last.
        is_ported = any(each.text.endswith("making_layers") for each in method.decorators)
        if not is_ported and names.receivers.derives_from(parent(method), LAYER):
            yield from _effects(names, method)


def _effects(names: Names, method: nodes.FunctionDef) -> Doubts:
    parts = list(walk(method.body))
    assigned = {x.text for each in parts if isinstance(each, nodes.Assign) for x in each.targets}
    given = {each.name.id for each in method.params[2:] if each.kind == "normal"} - assigned
    for node in parts:
        match node:
            case nodes.Assign(targets=(nodes.Attribute() as kept,)) if _is_cache(kept, node):
                if not _is_plain(names, node.value):
                    yield _KEPT.format(kept.text), node
            case nodes.AugAssign(target=kept) if _outlasts(kept, assigned):
                yield _KEPT.format(kept.text), node
            case nodes.Call(func=nodes.Attribute(value=kept, attr=name)) if name.id in _GROWS:
                if _outlasts(kept, assigned):
                    yield _KEPT.format(kept.text), node
            case nodes.Subscript(value=nodes.Name(id=name)) if name in given and is_stored(node):
                yield f"`call` gets a copy of `{name}`, so its caller would miss a change", node


def _outlasts(target: nodes.Node, assigned: set[str]) -> bool:
    return target.text.startswith("self.") and target.text not in assigned


def _is_cache(target: nodes.Attribute, store: nodes.Assign) -> bool:
    """Whether the test around the assignment asks if it has been made."""
    tests = (each.test for each in ancestors(store) if isinstance(each, nodes.Branch))
    asks = re.compile(rf"""self\.{target.attr.id}\b|hasattr\(self, ["']{target.attr.id}["']""")
    return target.value.text == "self" and any(asks.search(each.text) for each in tests)


def _is_plain(names: Names, value: nodes.Node | None) -> bool:
    seen = names.receivers.traits(value) if value else set()
    is_known = bool(seen) and all(each.isdisjoint(("tf.Tensor", "list", "tuple")) for each in seen)
    return is_known or isinstance(value, nodes.Constant)
