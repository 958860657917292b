"""Where the objects of Keras go, and what its classes are given."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from tf_lsp.api import packages
from tf_lsp.api.symbols import Default, Missing, Parameter, Symbol
from tf_lsp.fixes.places import function_around, mentions
from tf_lsp.fixes.templates import call_of
from tf_lsp.fixes.variables import uses_of, written_as
from tf_lsp.migrate.evidence.members import Doubts
from tf_lsp.migrate.keras3.calls import keywords_of, library_calls, positional_of
from tf_lsp.migrate.keras3.functional import is_op
from tf_lsp.migrate.keras3.layers import makes_own_layer
from tf_lsp.migrate.keras3.symbolic import SymbolicTensors
from tf_lsp.migrate.keras3.weight_flows import weights_of
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.past import Traits, of_rank
from tf_lsp.migrate.receivers import LAYER, OPTIMIZER
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name, last_name
from tf_lsp.syntax.tree import ancestors, parent, walk

_SYMBOLIC: Final = "keras.KerasTensor"
_TENSORS: Final = ("tf.Tensor", "tf.Variable", _SYMBOLIC)
_WITH_PLAIN_SETTINGS: Final = re.compile(
    r"keras\.(layers|losses|metrics|regularizers|constraints|optimizers)\.[A-Z]\w*"
)
_LOSS_FUNCTION: Final = re.compile(r"keras\.(losses|metrics)\.(mean_\w+|m[sa]\w?e|M[SA]\w?E|huber)")
# What is not ported of the first works on Keras 3, and of the second on neither route.
_WITH_OWN_PORTS: Final = ("einops", "tensorflow_addons")
_OF_LAYERS: Final = re.compile(r"layers|losses|trainable|\w*(weights|variables)")
_SHOWS_TEXT: Final = re.compile(r"print|format|write|info|debug|warn\w*|histogram|scalar|\w+Error")
# What is left of a weight's name in Keras 3.
_OWN_NAME: Final = re.compile(r"""["'](\w*kernel|bias|gamma|beta|embeddings|moving_\w*)["']""")


def foreign_calls(names: Names, file: FileBindings, symbolic: SymbolicTensors) -> Doubts:
    """A package without an index that gets a model, or whose objects become part of one."""
    for reference in file.references:
        root, call = reference.binding.root, call_of(reference.node)
        is_known = root in _WITH_OWN_PORTS or packages.follows_keras_3(root)
        if not call or is_known or not names.is_foreign(root):
            continue
        takes_one = any(_is_of_keras(names, symbolic, each.value) for each in call.args)
        if takes_one or any(_is_used_as_layer(symbolic, each) for each in uses_of(call)):
            yield f"`{root}` is not known to work with its objects", call


def _is_of_keras(names: Names, symbolic: SymbolicTensors, node: nodes.Node) -> bool:
    if isinstance(node, nodes.Display):
        return any(_is_of_keras(names, symbolic, each) for each in node.items)
    is_object = any(names.receivers.is_a(node, kind) for kind in (LAYER, OPTIMIZER))
    return is_object or symbolic.may_hold(node)


def _is_used_as_layer(symbolic: SymbolicTensors, node: nodes.Node) -> bool:
    around = parent(node)
    if isinstance(around, nodes.Call):
        return any(map(symbolic.may_hold, around.args))
    if isinstance(around, nodes.Attribute):
        return around.attr.id in ("output", "layers", "get_layer", "trainable_variables")
    outer = next((x for x in ancestors(node) if not isinstance(x, nodes.Arg | nodes.Display)), None)
    is_added = isinstance(outer, nodes.Call) and outer.func.text.endswith("model.add")
    return is_added or called_name(outer) in ("Sequential", "compile")


def unfollowed_builders(names: Names, file: FileBindings, symbolic: SymbolicTensors) -> Doubts:
    """A plain class that is called like a layer. Its ops are ported only for what reaches them."""
    for call, name in library_calls(file) if "__call__" in file.source.text else ():
        method = function_around(call)
        if not is_op(name) or not method or method.name.id != "__call__" or not method.params[1:]:
            continue
        cls, given = parent(method), mentions(method.body, method.params[1].name.id)
        if cls is None or any(map(names.receivers.traits, given)) or not _holds_layers(names, cls):
            continue
        if not names.receivers.derives_from(cls, LAYER) and symbolic.escapes:
            yield "an op refuses a model's tensors, and those could not be followed", call


def _holds_layers(names: Names, cls: nodes.Node) -> bool:
    calls = (each for each in walk(cls) if isinstance(each, nodes.Call))
    return any(names.receivers.is_a(x, LAYER) or makes_own_layer(names, x) for x in calls)


def unplain_settings(route: Route, names: Names, file: FileBindings) -> Doubts:
    """Keras 2 took a tensor wherever it could compute with one. Keras 3 tests them in Python."""
    for reference in file.references:
        name, call = public_name(reference.path), call_of(reference.node)
        cls = route.api.lookup(name) if _WITH_PLAIN_SETTINGS.fullmatch(name) else None
        if not call or not isinstance(cls, Symbol):
            continue
        parameters = [each for each in cls.parameters or () if each.kind == "normal"]
        given = dict(zip((each.name for each in parameters), positional_of(call), strict=False))
        given |= keywords_of(call)
        for parameter in parameters:
            arg = given.get(parameter.name)
            if arg is None or called_name(arg.value) in ("int", "float"):
                continue
            if any(_is_unfit(parameter, each) for each in names.receivers.traits(arg.value)):
                yield f"`{parameter.name}` of `{cls.name}` has to be a plain number", arg


def _is_unfit(parameter: Parameter, value: Traits) -> bool:
    is_number = isinstance(parameter.default, int | float) or parameter.default is Default.REQUIRED
    # The rate has ports of its own.
    return is_number and parameter.name != "learning_rate" and not value.isdisjoint(_TENSORS)


def uneven_losses(names: Names, file: FileBindings) -> Doubts:
    """The functions of Keras 2 broadcast a vector against a column. Those of Keras 3 match them."""
    for call, name in library_calls(file):
        if not _LOSS_FUNCTION.fullmatch(name) or len(call.args) < 2:
            continue
        seen = [frozenset().union(*names.receivers.traits(each.value)) for each in call.args[:2]]
        if any(of_rank(1) in one and of_rank(2) in other for one, other in (seen, seen[::-1])):
            yield f"`{name}` no longer broadcasts a vector against a column", call


def lists_of_layers(names: Names, file: FileBindings) -> Doubts:
    """Keras 2 made a layer's list act like a layer. That of Keras 3 only notes what is added."""

    def is_own_list(node: nodes.Node) -> bool:
        is_list = any("list" in each for each in names.receivers.traits(node))
        is_written = isinstance(written_as(node), nodes.Display | nodes.Comprehension)
        return node.text.startswith("self.") and (is_list or is_written)

    for node in walk(file.source, "self"):
        match node:
            case nodes.Assign(targets=(nodes.Subscript(value=held),), value=nodes.Expr() as value):
                if is_own_list(held) and names.receivers.is_a(value, LAYER):
                    yield "a layer that replaces an item of a list is not trained", node
            case nodes.Attribute() if _OF_LAYERS.fullmatch(node.attr.id):
                if is_own_list(node.value):
                    yield f"a layer's list has no `{node.attr.id}`", node


def symbolic_uses(
    route: Route, names: Names, file: FileBindings, symbolic: SymbolicTensors
) -> Doubts:
    """What a tensor of TensorFlow has, and a model's tensor has lost."""
    old, new = names.api.lookup("tensorflow.Tensor"), route.api.lookup(_SYMBOLIC)
    if not isinstance(old, Symbol) or not isinstance(new, Symbol):
        return
    had = names.api.member_names(old) - {"numpy"}

    def is_seen(node: nodes.Node) -> bool:
        return any(_SYMBOLIC in each for each in names.receivers.traits(node))

    for node in walk(file.source):
        match node:
            case nodes.Attribute(attr=nodes.Identifier(id=name)) if name in had:
                is_lost = route.api.instance_member(new, name) is Missing.ABSENT
                if is_lost and symbolic.may_hold(node.value) and name != "set_shape":
                    yield f"a model's tensors have no `{name}`", node
            case nodes.Compare(ops=("==" | "!=",), comparators=(other,)) if is_seen(node.left):
                if other.text != "None":
                    yield "`==` does not compare the values of a model's tensors", node


def changed_names(names: Names, file: FileBindings) -> Doubts:
    """Each was unique, and began with that of its layer. One that is only shown may change."""
    for node in walk(file.source, "name"):
        if not isinstance(node, nodes.Attribute) or node.attr.id != "name" or _is_harmless(node):
            continue
        if weights_of(names).may_be(node.value):
            yield "a variable's name no longer holds that of its layer", node
        elif last_name(written_as(node.value)) == "output":
            yield "a tensor's name no longer holds that of its layer", node


def _is_harmless(name: nodes.Attribute) -> bool:
    around = parent(name)
    if isinstance(around, nodes.Compare) and around.ops in (("in",), ("not in",)):
        return bool(_OWN_NAME.fullmatch(around.left.text))
    return any(_SHOWS_TEXT.fullmatch(called_name(each) or "") for each in _statement_around(name))


def _statement_around(node: nodes.Node) -> Iterator[nodes.Node]:
    for each in ancestors(node):
        if isinstance(each, nodes.Stmt):
            return
        yield each
