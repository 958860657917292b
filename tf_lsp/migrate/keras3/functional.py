"""Functional models: TensorFlow's functions on their tensors, `Lambda`, added losses and metrics.

The helpers do what the original did for real tensors too, so one that was not needed is harmless.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from tf_lsp.api.replacements.keras_ops import counterpart
from tf_lsp.api.replacements.lookup import is_within
from tf_lsp.fixes import editing
from tf_lsp.fixes.places import function_around
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.keras3.calls import (
    EINOPS,
    as_function,
    keywords_of,
    library_calls,
    method_calls,
    positional_of,
    respelled,
    wrapped,
)
from tf_lsp.migrate.keras3.files import LOADERS
from tf_lsp.migrate.keras3.symbolic import DESCRIBERS, VALUE_OF, SymbolicTensors
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.past import FLOAT32, array_of, defining
from tf_lsp.migrate.receivers import LAYER, MODEL
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.migrate.spelling import spell_path, spell_target
from tf_lsp.names.bindings import FileBindings, Reference
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import ancestors, parent, walk

_WITH_SAVED_CLASSES: Final = frozenset(
    {
        *("keras2_layers", "keras2_backend", "keras2_losses", "keras2_optimizers"),
        *("keras2_addons", "keras2_classes"),
        "v1_normalization",
    }
)
_NO_OPS: Final = (
    *("tf.nest", "tf.debugging", "tf.print", "tf.function", "tf.get_static_value", "tf.summary"),
    *("tf.gradients", "keras.backend.gradients", "keras.backend.function", "keras.backend.eval"),
    *("keras.backend.get_value", "keras.backend.count_params", "keras.backend.print_tensor"),
)
# The backend's functions that only call one of TensorFlow's.
_BACKEND_OPS: Final = {
    **{f"keras.backend.{name}": name for name in ("abs", "square", "exp", "log", "tanh")},
    **{f"keras.backend.{name}": f"reduce_{name}" for name in ("sum", "mean", "max", "min")},
}
_VALUE_OF: Final = f"keras2_models.{VALUE_OF}"
_OF_PROBABILITY: Final = re.compile(r"\b(tf[pd]|distributions)\.|\.(log_)?prob$")
# These read members that a model's tensor of Keras 3 lacks.
_FROM_SPEC: Final = {
    "keras.backend.dtype": ("tf.as_dtype", ".dtype).name"),
    "keras.backend.ndim": ("", ".shape)"),
}
_PROMOTING: Final = ("+", "-", "*", "/", "**", "@")
_SHAPE_READERS: Final = ("tf.shape", "keras.backend.shape")
_ARITHMETIC: Final = (nodes.Lambda, nodes.Param, nodes.Identifier, nodes.Name, nodes.Constant)


def port_captured_tensors(route: Route, names: Names) -> Changes:
    """A loss that reads a model's tensor gets its value for the batch from a helper."""
    drafts = {draft.source: draft for draft in names.files}
    for node, is_in_loss in SymbolicTensors(names).captured():
        if is_in_loss:
            draft = drafts[node.source]
            yield draft, change(wrapped(route, names.files[draft], node, _VALUE_OF))


def share_tensors(route: Route, names: Names) -> Changes:
    """Which model a loss is for is not known, so all that are compiled take part."""
    used = (x for file in names.files.values() for x in file.references)
    if not any(each.path == _VALUE_OF or _may_read_tensors(each) for each in used):
        return
    for draft, file in names.files.items():
        for call, method in method_calls(file, "compile"):
            is_shared = called_name(method.value) == "sharing_tensors"
            if call.args and not is_shared and names.receivers.is_a(method.value, MODEL):
                edits = wrapped(route, file, method.value, "keras2_models.sharing_tensors")
                yield draft, change(edits)


def _may_read_tensors(reference: Reference) -> bool:
    """A gradient penalty is given the tensor by which to differentiate."""
    function = function_around(reference.node)
    return reference.path == "keras2_graph.gradients" and bool(function and function.params[2:])


def port_models(route: Route, names: Names) -> Changes:
    symbolic = SymbolicTensors(names)
    for draft, file in names.files.items():
        port = _FilePort(route, names, file, symbolic)
        yield from ((draft, change(edits)) for edits in port.edits())
        for _, method in method_calls(file, "set_shape"):
            if symbolic.may_hold(method.value):
                cause = "On Keras 3, a model's tensors have no `set_shape`"
                draft.leave(cause, "Use a `Reshape` layer.", method.span.start)
    drafts = {draft.source: draft for draft in names.files}
    for node, _ in symbolic.captured():
        drafts[node.source].leave(
            "On Keras 3, a `Lambda` or callback cannot read a model's tensor from outside itself",
            "Pass the tensor to a layer as one of its inputs.",
            node.span.start,
        )


def symbolic_distributions(names: Names) -> Iterator[tuple[Draft, nodes.Node]]:
    """The calls of TensorFlow Probability that may be given a model's tensors."""
    if not names.mentions("tensorflow_probability"):
        return
    symbolic = SymbolicTensors(names)
    for draft, file in names.files.items():
        calls = (each for each in walk(file.source) if isinstance(each, nodes.Call))
        for call in (each for each in calls if _OF_PROBABILITY.search(each.func.text)):
            if any(map(symbolic.may_hold, call.args)):
                yield draft, call


def register_layers(route: Route, names: Names) -> Changes:
    """A saved model that holds the helpers' classes loads only once those are imported."""
    used = {each.root for file in names.files.values() for each in file.own}
    saved = used & _WITH_SAVED_CLASSES
    for draft, file in names.files.items():
        for reference in file.references:
            if reference.path.endswith(LOADERS):
                for helper in sorted(saved - {each.root for each in file.own}):
                    found = spell_path(route, file, reference.node, helper)
                    yield draft, change(list(found.edits) if found else [])


class _FilePort:
    def __init__(
        self, route: Route, names: Names, file: FileBindings, symbolic: SymbolicTensors
    ) -> None:
        self._route, self._file = route, file
        self._receivers, self._symbolic = names.receivers, symbolic
        self._loads_models = names.mentions(r"\b(load_model|model_from_json)\(")

    def edits(self) -> Iterator[list[nodes.Edit]]:
        for call, name in library_calls(self._file):
            if name == "keras.layers.Lambda":
                if self._loads_models or not self._suits_lambda(call):
                    yield respelled(self._route, self._file, call.func, "keras2_layers.Lambda")
            elif (
                name in _FROM_SPEC and len(call.args) == 1 and self._symbolic.may_hold(call.args[0])
            ):
                yield self._described(call, name)
            elif is_op(name) and any(map(self._symbolic.may_hold, call.args)):
                yield self._as_keras_op(call, name) or self._as_layer(call, name)
        yield from self._sliced_shapes()
        yield from self._narrowed_operands()
        for call, method in method_calls(self._file, "add_loss", "add_metric"):
            port = self._added_loss if method.attr.id == "add_loss" else self._added_metric
            yield port(call, method) if call.args else []

    def _sliced_shapes(self) -> Iterator[list[nodes.Edit]]:
        """A symbolic tensor takes a slice only in a tuple."""
        for node in walk(self._file.source):
            if isinstance(node, nodes.Subscript) and isinstance(node.index, nodes.Slice):
                maker = getattr(written_as(node.value), "func", None)
                if isinstance(maker, nodes.Call) and called_name(maker) == "as_layer":
                    is_shape = maker.args[0].text.endswith(".shape")
                    yield [editing.insert_after(node.index, ",")] if is_shape else []

    def _narrowed_operands(self) -> Iterator[list[nodes.Edit]]:
        """The NumPy values that an operator combines with a model's tensor."""
        for node in walk(self._file.source):
            if not isinstance(node, nodes.BinOp) or node.op not in _PROMOTING:
                continue
            for operand, other in ((node.left, node.right), (node.right, node.left)):
                is_new = called_name(operand) != "as_floatx" and self._may_be_wide(operand)
                if is_new and self._symbolic.may_hold(other):
                    yield wrapped(self._route, self._file, operand, "keras2_layers.as_floatx")

    def _may_be_wide(self, node: nodes.Node) -> bool:
        wide = (array_of("float64"), array_of(None))
        return any(not each.isdisjoint(wide) for each in self._receivers.traits(node))

    def _described(self, call: nodes.Call, name: str) -> list[nodes.Edit]:
        """What is written here suits real tensors too."""
        path, member = _FROM_SPEC[name]
        found = spell_target(self._route, self._file, call, path) if path else None
        if path and not found:
            return []
        start, operand = call.args[0].value.span.start, call.args[0].value
        is_plain = editing.as_operand(operand) == operand.text
        opening = f"{found.text if found else 'len'}({'' if is_plain else '('}"
        return [
            editing.edit(call.source, call.span.start, start, opening),
            editing.edit(
                call.source, operand.span.end, call.span.end, ("" if is_plain else ")") + member
            ),
            *(found.edits if found else ()),
        ]

    def _is_float(self, node: nodes.Node) -> bool:
        if isinstance(node, nodes.Display):
            return all(map(self._is_float, node.items))
        seen = self._receivers.traits(node)
        return bool(seen) and all(FLOAT32 in each for each in seen)

    def _as_keras_op(self, call: nodes.Call, name: str) -> list[nodes.Edit]:
        """`keras.ops` promotes dtypes in its own way, and takes no symbolic sizes."""
        given = positional_of(call)
        namesake = name.rpartition(".")[2] if name.startswith("tf.") else _BACKEND_OPS.get(name, "")
        op = counterpart(namesake, len(given), keywords_of(call))
        if op is None or any(arg.star for arg in call.args) or not self._is_float(call):
            return []
        if any(self._symbolic.may_hold(x) and not self._is_float(x.value) for x in call.args):
            return []
        found = spell_target(self._route, self._file, call, f"keras.ops.{op}")
        return [editing.replace(call.func, found.text), *found.edits] if found else []

    def _as_layer(self, call: nodes.Call, name: str) -> list[nodes.Edit]:
        wrapper = spell_path(self._route, self._file, call, "keras2_layers.as_layer")
        if wrapper is None:
            return []
        opening, around = f"{wrapper.text}(", parent(call)
        edits = [*wrapper.edits, editing.insert_after(call.func, ")")]
        targets = around.targets if isinstance(around, nodes.Assign) else ()
        # A symbolic tensor can no longer be unpacked.
        if name in _SHAPE_READERS and any(isinstance(each, nodes.Display) for each in targets):
            unstack = spell_target(self._route, self._file, call, "tf.unstack")
            if unstack is None:
                return []
            opening = f"{wrapper.text}({unstack.text})({opening}"
            edits += [editing.insert_after(call, ")"), *unstack.edits]
        return [editing.insert_before(call.func, opening), *edits]

    def _suits_lambda(self, call: nodes.Call) -> bool:
        """Keras 3 takes the input and the result for floats, and a stated shape for a tuple."""
        given, applied = positional_of(call), parent(call)
        stated = keywords_of(call).get("output_shape") or next(iter(given[1:]), None)
        if stated and not (
            isinstance(stated.value, nodes.Display) and stated.value.kind == "tuple"
        ):
            return False
        if isinstance(applied, nodes.Call) and applied.func is call and applied.args:
            return self._is_float(applied) and self._is_float(applied.args[0].value)
        parts = walk(given[0].value) if given else ()
        is_lambda = bool(given) and isinstance(given[0].value, nodes.Lambda)
        return is_lambda and all(isinstance(x, (*_ARITHMETIC, nodes.BinOp)) for x in parts)

    def _added_loss(self, call: nodes.Call, method: nodes.Attribute) -> list[nodes.Edit]:
        # Its second parameter, `inputs`, has long had no effect.
        if len(call.args) == 2 and not call.args[1].star:
            is_layer = self._receivers.is_a(method.value, LAYER)
            return editing.remove_argument(call, call.args[1]) if is_layer else []
        loss, seen = call.args[0].value, self._receivers.traits(method.value)
        is_functional = bool(seen) and not any(defining("call") in each for each in seen)
        is_deferred = isinstance(loss, nodes.Lambda) and is_functional
        if (is_deferred or self._symbolic.may_hold(loss)) and self._is_model(method):
            return as_function(self._route, self._file, call, "keras2_layers.add_loss")
        return []

    def _added_metric(self, call: nodes.Call, method: nodes.Attribute) -> list[nodes.Edit]:
        owner = next((each for each in ancestors(call) if isinstance(each, nodes.ClassDef)), None)
        if self._symbolic.may_hold(call.args[0]):
            is_ported = self._is_model(method)
        else:
            # The result of a metric object is logged as it is, and not averaged again.
            paths = (x.path for x in self._file.references if owner in ancestors(x.node))
            has_objects = any(is_within(public_name(each), "keras.metrics") for each in paths)
            is_layer = method.value.text == "self" and self._receivers.derives_from(owner, LAYER)
            is_ported = is_layer and not has_objects
        is_named = "name" in keywords_of(call) or len(positional_of(call)) == 2
        if is_ported and is_named:
            return as_function(self._route, self._file, call, "keras2_layers.add_metric")
        return []

    def _is_model(self, method: nodes.Attribute) -> bool:
        return bool(self._receivers.is_a(method.value, MODEL))


def is_op(name: str) -> bool:
    last = name.rpartition(".")[2]
    is_function = last[0].islower() and last not in DESCRIBERS
    is_of_tensors = is_within(name, "tf", "keras.backend", *EINOPS)
    return is_function and is_of_tensors and not is_within(name, *_NO_OPS)
