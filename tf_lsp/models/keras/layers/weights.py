"""The variables of layers and models."""

from __future__ import annotations

from typing import Final

from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.shapes.partial import Shape
from tf_lsp.inference.values.base import Const, Unknown, Value, is_plain
from tf_lsp.inference.values.heap import UNSET
from tf_lsp.inference.values.nests import leaves
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.state import StateKey, keep
from tf_lsp.inference.values.tensors import Operation, Tensor
from tf_lsp.models.keras.structure import BUILT, MODEL, is_layer, layers_of
from tf_lsp.models.tensorflow.v1.graph.resources import new_resource, register_variable

_MAX_NESTING: Final = 8
# Some others make their weights in the constructor.
_BUILT_BY_THE_FIRST_CALL: Final = tuple(
    f"keras.layers.{name}"
    for name in (
        *("Dense", "Conv1D", "Conv2D", "Conv2DTranspose", "Embedding", "LSTM", "GRU", "Flatten"),
        *("BatchNormalization", "LayerNormalization", "Dropout", "Activation", "MaxPooling2D"),
    )
)
# One stand-in for all the weights of a built-in layer, or what a subclass's `add_weight` made.
WEIGHTS: StateKey[tuple[Tensor, ...]] = StateKey("weights", (), forget=keep, across_cells=True)


class KerasVariable(Tensor):
    """A variable of Keras 3 on TensorFlow. It lacks many members of `tf.Variable`."""

    __slots__ = ()


def new_weight(call: Invocation, dtype: str | None, shape: Shape, *, trainable: bool) -> Tensor:
    kind = KerasVariable if call.keras3 else Tensor
    weight = kind(dtype, shape, "variable", Operation(call.run.heap, call, ()), call.mode)
    resource = new_resource(
        call.run, "global", trainable=trainable, managed=True, by_keras=True, implicit=shape is None
    )
    register_variable(call.run, weight, resource)
    return weight


def own_weights(call: Invocation, layer: Instance) -> Value:
    """The stand-in for a built-in layer's weights, which its first call makes."""
    held = layer.get(WEIGHTS)
    if held:
        return held[0]
    weights = new_weight(call, None, None, trainable=is_trainable(layer) is not False)
    if held is not None:
        call.run.set(layer, WEIGHTS, (weights,))
    return weights


def variables_of(layer: Instance, depth: int = _MAX_NESTING) -> tuple[Tensor, ...] | None:
    """The trainable variables of a layer and of all that it holds."""
    trainable = is_trainable(layer)
    if trainable is False:
        return ()
    own, members = layer.get(WEIGHTS), members_of(layer)
    if not (trainable and depth and layer.get(BUILT)) or own is None or members is None:
        return None
    found = list(own)
    for member in members:
        if isinstance(member, Tensor) and member.kind == "variable":
            found.append(member)
        elif is_layer(member):
            inner = variables_of(member, depth - 1)
            if inner is None:
                return None
            found += inner
        elif isinstance(member, Instance) or (isinstance(member, Unknown) and not member.inert):
            return None
    return tuple(dict.fromkeys(found))


def is_still_weightless(layer: Instance, depth: int = _MAX_NESTING) -> bool:
    """Whether neither it nor anything that it holds has made a weight."""
    members = members_of(layer)
    if layer.get(BUILT) is not False or layer.get(WEIGHTS) != () or members is None or not depth:
        return False
    is_plain_kind = layer.cls or layer.is_a(MODEL, *_BUILT_BY_THE_FIRST_CALL)
    return bool(is_plain_kind) and all(
        is_still_weightless(each, depth - 1) if is_layer(each) else is_plain(each)
        for each in members
    )


def is_trainable(layer: Instance) -> bool | None:
    cell = layer.attributes.get("trainable")
    if cell is not None and cell.value is not UNSET:
        return bool(cell.value.value) if isinstance(cell.value, Const) else None
    if layer.constructor is None:
        return None
    return layer.constructor.flag("trainable") if layer.constructor.argument("trainable") else True


def members_of(layer: Instance) -> list[Value] | None:
    held = [cell.value for cell in layer.attributes.values() if cell.value is not UNSET]
    members = [leaf for value in held for leaf in leaves(value)]
    if layer.is_a(MODEL) and not (layer.cls and layer.cls.defines("call")):
        layers = layers_of(layer)
        return None if layers is None else [*members, *layers]
    return members if layer.exact else None
