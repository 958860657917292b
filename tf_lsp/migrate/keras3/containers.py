"""Lists and shapes that Keras 3 hands over in another form, or with more in them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from tf_lsp.fixes import editing
from tf_lsp.fixes.places import is_stored, mentions
from tf_lsp.fixes.templates import call_of
from tf_lsp.migrate.keras3.calls import argument_of, library_calls, respelled
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.past import defining
from tf_lsp.migrate.receivers import LAYER, OPTIMIZER
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.migrate.spelling import spell_path
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name, last_name
from tf_lsp.syntax.tree import ancestors, parent, walk, walk_statements

_DRAWS: Final = r"Dropout|Noise|LSTM|GRU|RNN|Attention|\bRandom[A-Z]|applications|load_model"
_WEIGHT_LISTS: Final = {"variables": "weights", "non_trainable_variables": "non_trainable_weights"}


def port_containers(route: Route, names: Names) -> Changes:
    for draft, file in names.files.items():
        edits = [*_lone_outputs(file), *_shapes_as_objects(route, names, file)]
        edits += _without_seeds(route, names, file) if names.mentions(_DRAWS) else ()
        yield from ((draft, change(each)) for each in edits)


def _without_seeds(route: Route, names: Names, file: FileBindings) -> Iterator[list[nodes.Edit]]:
    """A layer's `variables` now include the state of its random numbers, which are integers."""
    receivers = names.receivers
    imported = {link.node for each in file.references for link in each.links}
    for node in walk(file.source, "variables"):
        if not isinstance(node, nodes.Attribute) or node.attr.id not in _WEIGHT_LISTS:
            continue
        name, owner = node.attr.id, node.value
        is_own = any(defining(name) in each for each in receivers.traits(owner))
        if is_own or node in imported or is_stored(node) or call_of(node):
            continue
        if verdict := receivers.is_a(owner, LAYER):
            yield [editing.replace(node.attr, _WEIGHT_LISTS[name])]
        elif verdict is None and name == "variables" and not receivers.may_be(owner, OPTIMIZER):
            yield respelled(route, file, node, "keras2_models.variables_of", f"({owner.text})")


def _lone_outputs(file: FileBindings) -> Iterator[list[nodes.Edit]]:
    """Keras 2 took it out of its list. Keras 3 leaves it there for a model inside another."""
    for call, name in library_calls(file):
        given = argument_of(call, 1, "outputs") if name == "keras.Model" else None
        match given and given.value:
            case nodes.Display(kind="list", items=(only,)) as outputs:
                if not isinstance(only, nodes.Starred):
                    yield [editing.replace(outputs, only.text)]


def _shapes_as_objects(
    route: Route, names: Names, file: FileBindings
) -> Iterator[list[nodes.Edit]]:
    """`build` gets tuples now, which a test of the class or a sum with a list would notice."""
    for method in walk_statements(file.source.body):
        if not isinstance(method, nodes.FunctionDef) or method.name.id != "build":
            continue
        if len(method.params) != 2 or not names.receivers.derives_from(parent(method), LAYER):
            continue
        shape = method.params[1].name.id
        if not any(map(_needs_object, mentions(method.body, shape))):
            continue
        first = next(each for each in method.body if any(mentions(each, shape)))
        found = spell_path(route, file, method, "keras2_layers.tensor_shapes")
        if found and first.text != (line := f"{shape} = {found.text}({shape})"):
            edits = editing.insert_statement_before(first, line)
            yield edits and [*edits, *found.edits]


def _needs_object(shape: nodes.Node) -> bool:
    around = ancestors(shape)
    if isinstance(test := around[1], nodes.Call) and called_name(test) == "isinstance":
        return any(last_name(each) in ("tuple", "TensorShape") for each in walk(test))
    is_cut = isinstance(around[0], nodes.Subscript) and isinstance(around[0].index, nodes.Slice)
    joined = around[is_cut]
    sides = (joined.left, joined.right) if isinstance(joined, nodes.BinOp) else ()
    return any(isinstance(each, nodes.Display) and each.kind == "list" for each in sides)
