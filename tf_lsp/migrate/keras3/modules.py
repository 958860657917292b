"""A `tf.Module` counted the weights of the layers that it holds, and on Keras 3 does not."""

from __future__ import annotations

from collections.abc import Iterator

from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.keras3.calls import path_of, respelled
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.receivers import LAYER
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import parent, walk


def port_modules(route: Route, names: Names) -> Changes:
    for draft, base in modules_with_layers(names):
        yield draft, change(respelled(route, names.files[draft], base, "keras2_classes.Module"))


def modules_with_layers(names: Names) -> Iterator[tuple[Draft, nodes.Node]]:
    """The base of each class that may hold some."""
    for draft, file in names.files.items():
        for reference in (x for x in file.references if public_name(x.path) == "tf.Module"):
            arg = parent(reference.node)
            cls = parent(arg) if arg else None
            if isinstance(cls, nodes.ClassDef):
                stores = (x for x in walk(cls) if isinstance(x, nodes.Assign) and x.value)
                values = [x.value for x in stores if x.text.startswith("self.") and x.value]
                if any(_may_hold_layer(names, file, each) for each in values):
                    yield draft, reference.node


def _may_hold_layer(names: Names, file: FileBindings, value: nodes.Node) -> bool:
    if isinstance(value, nodes.Call) and (path := path_of(file, value.func)):
        return path.startswith(("keras.layers.", "keras.Model", "keras.Seq", "keras.app"))
    if isinstance(value, nodes.Constant | nodes.BinOp | nodes.UnaryOp):
        return False
    seen = names.receivers.traits(value)
    holders = ("list", "tuple", "dict", "tf.Module", *LAYER.classes)
    return not seen or any(not each.isdisjoint(holders) for each in seen)
