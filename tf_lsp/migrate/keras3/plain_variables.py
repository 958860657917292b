"""A weight of Keras 3 wraps a `tf.Variable`. What needs the variable itself is given that.

The helper passes anything else through, so one that was not needed is harmless.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from tf_lsp.api import packages
from tf_lsp.api.symbols import Missing, Symbol
from tf_lsp.fixes.templates import call_of
from tf_lsp.migrate.keras3.calls import method_calls, path_of, wrapped
from tf_lsp.migrate.keras3.symbolic import SymbolicTensors
from tf_lsp.migrate.keras3.weight_flows import weights_of
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import walk

# These read what only a variable of TensorFlow has, where today's ops convert their inputs.
_INNER_FUNCTIONS: Final = re.compile(r"tensorflow\.(compat\.v1|raw_ops|python)\.(?!keras)")
# Whatever has one of these methods is a variable or a tensor.
_OF_VARIABLES: Final = ("ref", "experimental_ref", "read_value", "value")


def unwrap_weights(route: Route, names: Names) -> Changes:
    weights = weights_of(names)
    for draft, file in names.files.items():
        given = filter(weights.may_hold, _handed_on(names, file))
        owners = filter(weights.may_be, _asked_for_lost_members(route, file))
        for node in dict.fromkeys((*given, *owners, *_told_by_use(names, file))):
            if called_name(node) != "watchable":
                yield draft, change(wrapped(route, file, node, "keras2_models.watchable"))


def _handed_on(names: Names, file: FileBindings) -> Iterator[nodes.Node]:
    """The arguments of calls that know TensorFlow's classes, and not those of Keras 3."""
    for reference in file.references:
        root = reference.binding.root
        is_inner = _INNER_FUNCTIONS.match(reference.path)
        is_foreign = names.is_foreign(root) and not packages.follows_keras_3(root)
        if (is_inner or is_foreign) and (call := call_of(reference.node)):
            yield from (arg.value for arg in call.args if not arg.star)
    for node in walk(file.source, "isinstance"):
        match node:
            case nodes.Call(func=nodes.Name(id="isinstance"), args=(tested, classes)):
                if any(path_of(file, each) == "tf.Variable" for each in walk(classes)):
                    yield tested.value


def _asked_for_lost_members(route: Route, file: FileBindings) -> Iterator[nodes.Node]:
    old, new = route.api.lookup("tensorflow.Variable"), route.api.lookup("keras.Variable")
    if not isinstance(old, Symbol) or not isinstance(new, Symbol):
        return
    # `get_shape()` becomes `shape`.
    had = route.api.member_names(old) - {"get_shape"}
    lost = {name for name in had if route.api.instance_member(new, name) is Missing.ABSENT}
    members = (each for each in walk(file.source) if isinstance(each, nodes.Attribute))
    yield from (each.value for each in members if each.attr.id in lost)


def _told_by_use(names: Names, file: FileBindings) -> Iterator[nodes.Node]:
    """Those whose origin may be lost on the way."""
    if not names.mentions(r"\.(trainable_)?variables\b|\.trainable_weights\b"):
        return
    for call, method in method_calls(file, *_OF_VARIABLES):
        if not call.args and method.attr.id not in names.receivers.defined:
            yield method.value
    for call, method in method_calls(file, "apply", "average"):
        is_average = call.args and re.search(r"(?i)ema|average", method.value.text)
        if is_average and names.mentions(r"\bExponentialMovingAverage\("):
            yield call.args[0].value


def keep_dtype_objects(route: Route, names: Names) -> Changes:
    """The `dtype` of a weight or of a model's tensor is a string now."""
    if not names.mentions(r"\.dtype\.\w"):
        return
    weights, symbolic = weights_of(names), SymbolicTensors(names)
    for draft, file in names.files.items():
        members = (x for x in walk(file.source, "dtype") if isinstance(x, nodes.Attribute))
        for dtype in (each.value for each in members):
            if not isinstance(dtype, nodes.Attribute) or dtype.attr.id != "dtype":
                continue
            if weights.may_be(dtype.value) or symbolic.may_hold(dtype.value):
                yield draft, change(wrapped(route, file, dtype, "tensorflow.as_dtype"))
