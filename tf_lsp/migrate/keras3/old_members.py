"""Calls that Keras 3 spells otherwise, and that the check of the result would not see."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from tf_lsp.fixes import editing
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.flows import looped_over
from tf_lsp.migrate.keras3.calls import keywords_of, library_calls, method_calls, wrapped
from tf_lsp.migrate.keras3.symbolic import SymbolicTensors
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.past import defining
from tf_lsp.migrate.receivers import OPTIMIZER
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import walk

_MAKES_FUNCTIONAL: Final = r"\bInput\(|\bapplications\b|\bload_model\("


def port_members(names: Names) -> Changes:
    for draft, file in names.files.items():
        yield from ((draft, change(each)) for each in _edits(names, file))


def _edits(names: Names, file: FileBindings) -> Iterator[list[nodes.Edit]]:
    for _, method in method_calls(file, "_make_train_function", "_make_test_function"):
        if method.attr.id not in names.receivers.defined:
            yield [editing.replace(method.attr, method.attr.id[1:])]
    for node in walk(file.source) if "attr(" in file.source.text else ():
        match node:
            case nodes.Call(func=nodes.Name(id="hasattr" | "getattr"), args=[owner, name, *_]):
                is_rate = getattr(name.value, "value", None) == "lr"
                if is_rate and names.receivers.may_be(owner.value, OPTIMIZER):
                    yield [editing.replace(name, name.text.replace("lr", "learning_rate"))]
    # The public name now gives the present rate, and no longer the schedule.
    for call, method in method_calls(file, "learning_rate", "lr"):
        if len(call.args) == 1 and names.receivers.may_be(method.value, OPTIMIZER):
            yield [editing.replace(method.attr, "_learning_rate")]


def call_input_layers(route: Route, names: Names) -> Changes:
    """A loop that applies a functional model's layers in turn begins with its `InputLayer`."""
    for draft, file in names.files.items() if names.mentions(_MAKES_FUNCTIONAL) else ():
        for call in (each for each in walk(file.source) if isinstance(each, nodes.Call)):
            if (model := _owner_of_any_layer(call.func)) is None:
                continue
            seen = names.receivers.traits(model)
            has_none = (defining("call") in x or "keras.Sequential" in x for x in seen)
            if not all(has_none) if seen else model.text != "self":
                yield draft, change(wrapped(route, file, call.func, "keras2_layers.passing_inputs"))


def _owner_of_any_layer(layer: nodes.Node) -> nodes.Node | None:
    """The model, where this may be any of its layers."""
    match made := written_as(layer):
        case nodes.Call(func=nodes.Attribute(attr=nodes.Identifier(id="get_layer"), value=model)):
            index = keywords_of(made).get("index")
            return model if index and isinstance(index.value, nodes.Name) else None
        case nodes.Subscript(index=nodes.Name(), value=listed):
            items: nodes.Node | None = listed
        case nodes.Name():
            items = looped_over(made)
        case _:
            return None
    return items.value if isinstance(items, nodes.Attribute) and items.attr.id == "layers" else None


def apply_losses_as_layers(route: Route, names: Names) -> Changes:
    """Keras's own cross-entropies take a model's tensors. The helpers' are made of plain ops."""
    if not names.mentions(r"keras2_(losses|backend)\b.*crossentropy"):
        return
    symbolic = SymbolicTensors(names)
    for draft, file in names.files.items():
        for call, name in library_calls(file):
            is_helper = name.startswith("keras2_") and name.endswith("crossentropy")
            if is_helper and any(map(symbolic.may_hold, call.args)):
                yield draft, change(wrapped(route, file, call.func, "keras2_layers.as_layer"))
