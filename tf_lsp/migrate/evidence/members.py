"""The members that a project reads, sets or overrides, against those that Keras 3 has."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from tf_lsp.api.symbols import Symbol
from tf_lsp.fixes.places import is_stored
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.evidence.classes import Classes, Lineage, is_set
from tf_lsp.migrate.names import Names
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import ancestors, children, parent, receiver_of, walk

Doubts = Iterator[tuple[str, nodes.Node]]

# The private names that can be read in Keras 3 as before. Most are written by the ports.
_ALIKE: Final = frozenset(
    {
        *("_learning_rate", "_iterations", "_inbound_nodes", "_outbound_nodes", "_flatten_layers"),
        *("_get_metrics_result_or_logs", "_trainable", "_keras_mask", "_name"),
        *("_keras_history", "_layers"),
    }
)
# Where each layer of Keras 3 keeps its own state. The index has no private names.
_LAYER_STATE: Final = frozenset(
    {
        *("_layers", "_metrics", "_losses", "_loss_ids", "_tracker", "_lock", "_path", "_called"),
        *("_trainable_variables", "_non_trainable_variables", "_seed_generators", "_input_spec"),
    }
)
# A private method in a class that derives straight from one of these is the project's own.
_ABSTRACT: Final = ("Layer", "Model", "Callback", "PyDataset", "Loss", "Metric")


def unshown_members(classes: Classes, names: Names, file: FileBindings) -> Doubts:
    imported = {link.node for each in file.references for link in each.links}
    for node in walk(file.source):
        match node:
            case nodes.Attribute() if node in imported:
                continue
            case nodes.Attribute() if is_set(node):
                cause = _of_setting(classes, node)
            case nodes.Attribute():
                cause = _of_reading(classes, node.value, node.attr.id)
            case nodes.Subscript(index=nodes.Constant()) if "get_config" in file.source.text:
                cause = _of_config(classes, node)
            case nodes.Call(func=nodes.Name(id="getattr" | "hasattr"), args=(owner, name, *_)):
                member = getattr(name.value, "value", None)
                cause = _of_reading(classes, owner.value, str(member))
            case nodes.FunctionDef() if isinstance(cls := parent(node), nodes.ClassDef):
                causes = (_of_override(classes, names, x, node) for x in classes.of_class(cls))
                cause = next(filter(None, causes), None)
            case _:
                continue
        if cause:
            yield cause, node


def _is_private(name: str) -> bool:
    return name.startswith("_") and not name.startswith("__") and name not in _ALIKE


def _of_reading(classes: Classes, owner: nodes.Node, name: str) -> str | None:
    for lineage in classes.of_object(owner) if name not in classes.own_members else ():
        if _is_private(name):
            return f"`{name}` is a private name of Keras 2"
        if classes.has_lost(lineage, name):
            return f"`{lineage.new[0].name}` has no `{name}`"
    return None


def _of_setting(classes: Classes, member: nodes.Attribute) -> str | None:
    name, cls = member.attr.id, next((x for x in ancestors(member) if _is_class(x)), None)
    # An attribute of the class hides a property.
    is_hidden = cls and any(x.text.startswith(f"{name} =") for x in children(cls))
    for lineage in classes.of_object(member.value):
        is_layer = lineage.new[0].is_subclass("keras.layers.Layer")
        if (is_layer and name in _LAYER_STATE) or (
            classes.is_new_property(lineage, name) and not is_hidden
        ):
            return f"`{lineage.new[0].name}` needs the name `{name}` itself"
        if is_layer and _is_private(name) and cls is None:
            return f"`{name}` is a private name of Keras 2"
    return None


def _is_class(node: nodes.Node) -> bool:
    return isinstance(node, nodes.ClassDef)


def _of_config(classes: Classes, item: nodes.Subscript) -> str | None:
    """A config holds what the constructor takes."""
    made, key = written_as(item.value), getattr(item.index, "value", None)
    owner = receiver_of(made) if called_name(made) == "get_config" else None
    if owner is None or not isinstance(key, str) or is_stored(item) or called_name(owner):
        return None
    for lineage in classes.of_object(owner):
        cls = lineage.new[0]
        taken = (each.name for base in lineage.new for each in base.parameters or ())
        is_built_in = cls.name != "Layer" and key not in classes.own_members
        if is_built_in and (key not in taken or key == "layers"):
            return f'the config of `{cls.name}` holds something else under "{key}"'
    return None


def _of_override(
    classes: Classes, names: Names, lineage: Lineage, method: nodes.FunctionDef
) -> str | None:
    name, base = method.name.id, lineage.new[0].name
    # Python calls the special ones, and Keras goes by the signature that `call` has.
    if name == "call" or name.startswith("__"):
        return None
    old, new = classes.methods(lineage, name)
    if old and new and not method.decorators:
        return None if _takes_alike(method, old, new) else f"`{base}.{name}` gets other arguments"
    # The index lacks private methods, but one that the project never calls can only be a hook.
    is_hook = bool(old and not new) or (_is_private(name) and base not in _ABSTRACT)
    if is_hook and not names.mentions(rf"""(?<!\))\.{name}\b|["']{name}["']"""):
        return f"`{base}` no longer calls `{name}`"
    return None


def _takes_alike(method: nodes.FunctionDef, old: Symbol, new: Symbol) -> bool:
    """One that did not fit the old signature is a namesake, which Keras never called."""
    return not _fits(method, old) or _fits(method, new)


def _fits(method: nodes.FunctionDef, overridden: Symbol) -> bool:
    count = sum(each.kind == "normal" for each in overridden.parameters or ())
    own = [each for each in method.params[1:] if each.kind == "normal"]
    kinds = {each.kind for each in method.params}
    if kinds & {"*", "**"} or any(each.kind == "*" for each in overridden.parameters or ()):
        return True
    return sum(each.default is None for each in own) <= count <= len(own)
