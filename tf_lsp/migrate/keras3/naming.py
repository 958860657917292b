"""In Keras 3, the name of a layer or weight may not hold a slash."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from tf_lsp.fixes import editing
from tf_lsp.migrate.flows import Flows
from tf_lsp.migrate.keras3.calls import argument_of, keywords_of, library_calls, wrapped
from tf_lsp.migrate.keras3.layers import makes_own_layer
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.past import subclass_of
from tf_lsp.migrate.receivers import LAYER
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import walk

_HELPER: Final = "without_slashes"
_LIKE_A_LAYER: Final = re.compile(r"(?i)^(self\.)?\w*(layer|norm|conv|block|pool|act)\w*$")
_SLASHED: Final = r"""\b(name|prefix|scope)\s*=\s*f?["'][\w{}%-]*/[^"'\n.]*["']"""


def port_names(route: Route, names: Names) -> Changes:
    """A name that is written out changes in place, and one that is computed as the program runs."""
    given = [(it, x) for it, file in names.files.items() for x in _names_given(names, file)]
    if written := [(it, edit) for it, name in given for edit in _respelled(name)]:
        yield from ((draft, change([edit])) for draft, edit in written)
        return
    flows = Flows(names)
    origins = (each for _, name in given for each in flows.origins(name, _removes_slashes))
    # Not every way of a name can be followed, so one slash counts for all that are computed.
    if any(map(_has_slash, origins)) or names.mentions(_SLASHED):
        for draft, name in given:
            if not isinstance(name, nodes.Constant) and not _removes_slashes(name):
                edits = wrapped(route, names.files[draft], name, f"keras2_layers.{_HELPER}")
                yield draft, change(edits)


def _names_given(names: Names, file: FileBindings) -> Iterator[nodes.Node]:
    of_keras = {call for call, name in library_calls(file) if name.startswith("keras.")}
    for call in (each for each in walk(file.source) if isinstance(each, nodes.Call)):
        given, callee = keywords_of(call).get("name"), called_name(call)
        if callee == "get_layer":
            given = argument_of(call, 0, "name")
        is_made = call in of_keras or callee in ("get_layer", "add_weight", "__init__")
        if given and (is_made or _may_make_layer(names, call)):
            yield given.value


def _may_make_layer(names: Names, call: nodes.Call) -> bool:
    """The class may be held in a variable."""
    if any(seen := names.receivers.traits(call.func)):
        return any(subclass_of(LAYER.classes[0]) in each for each in seen)
    callee = called_name(call) or ""
    is_held = callee not in names.receivers.defined and _LIKE_A_LAYER.search(call.func.text)
    return bool(is_held) or makes_own_layer(names, call)


def _respelled(name: nodes.Node) -> Iterator[nodes.Edit]:
    for part in walk(name) if not any(map(_removes_slashes, walk(name))) else ():
        if _has_slash(part) and (text := re.sub(r"/(?![^{]*\})", "_", part.text)) != part.text:
            yield editing.replace(part, text)


def _has_slash(node: nodes.Node) -> bool:
    if isinstance(node, nodes.FormattedString):
        return any(isinstance(each, str) and "/" in each for each in node.parts)
    return isinstance(node, nodes.Constant) and isinstance(node.value, str) and "/" in node.value


def _removes_slashes(node: nodes.Node) -> bool:
    if not isinstance(node, nodes.Call) or called_name(node) not in ("replace", "split", "sub"):
        return called_name(node) == _HELPER
    return any(_has_slash(arg.value) for arg in node.args[:1])
