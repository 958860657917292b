"""Telling the copies of Keras apart: Keras 3, `tf_keras`, and the one left inside TensorFlow."""

from __future__ import annotations

from typing import Final

from tf_lsp.api import behaviours
from tf_lsp.api.stand_ins import is_stand_in
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import model, observe
from tf_lsp.inference.values.arguments import Argument
from tf_lsp.inference.values.base import Value
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.objects import External, Instance
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.models.arrays.operands import item_arguments
from tf_lsp.models.keras import facts
from tf_lsp.models.keras.structure import LAYER, MODEL, OPTIMIZER, is_input, layer_behind

PRIVATE: Final = "tensorflow.python.keras"
_KERAS3: Final = "Keras 3"
_PUBLIC: Final = "tensorflow.keras"
_PRIVATE_LAYER: Final = "keras.PrivateLayer"
_PRIVATE_MODEL: Final = "keras.PrivateModel"
# An `Input` or an optimizer.
_PRIVATE_OBJECT: Final = "keras.PrivateObject"
_LOOP_REPAIRS: Final = ("DistributedDatasetInterface", "_is_distributed_dataset")


def package_of(call: Invocation, value: Value) -> str | None:
    """The copy of Keras that made a layer, an optimizer or a symbolic tensor."""
    if isinstance(value, Instance) and value.is_a(_PRIVATE_LAYER, _PRIVATE_OBJECT):
        return PRIVATE
    if isinstance(value, Instance) and value.cls and value.symbol is None:
        is_private = any(
            isinstance(base, External) and base.path.startswith(f"{PRIVATE}.")
            for base in value.cls.mro
        )
        return PRIVATE if is_private and call.version in behaviours.KERAS_PACKAGE_PINNED else None
    if is_input(value) and value.op:
        symbol = value.op.call.symbol
    else:
        is_own = isinstance(value, Instance) and value.is_a(LAYER, OPTIMIZER)
        maker = value if is_own and isinstance(value, Instance) else layer_behind(value)
        if maker is not None and is_stand_in(call.run.api, maker.symbol):
            return "keras" if call.version not in behaviours.KERAS_PACKAGE_MAY_BE_ALIAS else None
        symbol = maker.symbol if maker else None
    if symbol is None:
        return None
    if symbol.keras3:
        return _KERAS3
    return "tf_keras" if call.version in behaviours.KERAS_3_BY_DEFAULT else _PUBLIC


def require_same_keras(call: Invocation, layer: Instance, given: Argument) -> None:
    """A layer reads only the KerasTensors of its own copy."""
    if call.version not in behaviours.KERAS_PACKAGE_PINNED:
        return
    own = package_of(call, layer)
    for each in item_arguments(given) or [given]:
        if isinstance(each.value, Tensor) and each.value.kind == "keras":
            other = package_of(call, each.value)
            if own and other and own != other:
                call.fail(facts.MixedKeras(call.node, each, own, other))


def require_own_layer(call: Invocation, given: Argument) -> None:
    """Keras 2 wraps any `tf.Module` in a Sequential, so it takes the private layers."""
    own, other = package_of(call, call.instance), package_of(call, given.value)
    if own and other and own != other and not {_KERAS3, "keras"}.isdisjoint((own, other)):
        call.fail(facts.MixedKeras(call.node, given, own, other))


def require_own_inputs(call: Invocation, inputs: Argument) -> None:
    """Of all pairs, only the private `Model` can start at the `Input` of another Keras 2."""
    own = package_of(call, call.instance)
    if call.version not in behaviours.KERAS_PACKAGE_PINNED:
        return
    for each in item_arguments(inputs) or [inputs]:
        other = package_of(call, each.value)
        if own and other and own != other and (other == PRIVATE or _KERAS3 in (own, other)):
            call.fail(facts.MixedKeras(call.node, each, own, other))


@observe(f"{MODEL}.compile", f"{_PRIVATE_MODEL}.compile")
def require_own_optimizer(call: Invocation) -> None:
    given = call.argument("optimizer")
    if given is None or not isinstance(given.value, Instance) or call.instance.cls:
        return
    own, other = package_of(call, call.instance), package_of(call, given.value)
    if own and other and own != other:
        call.run.record(facts.MixedKeras(call.node, given, own, other))


@model("tensorflow.*")
def private_call(call: Invocation) -> Value:
    """Of all the names that are not indexed, only the private Keras's objects are told apart."""
    module, _, name = next(iter(call.names)).rpartition(".")
    if call.version not in behaviours.KERAS_PACKAGE_PINNED or not module.startswith(PRIVATE):
        return call.unseen()
    if name in ("Sequential", "Model"):
        return _private_model(call, name)
    unknown = call.unseen()
    is_class = name[:1].isupper()
    if name == "Input" or (is_class and module.startswith(f"{PRIVATE}.optimizer_v2")):
        return Instance(call.run.heap, call.node, names=(_PRIVATE_OBJECT,), exact=False)
    if is_class and module.startswith(f"{PRIVATE}.layers") and not name.startswith("Input"):
        return Instance(call.run.heap, call.node, names=(_PRIVATE_LAYER,), exact=False)
    return unknown


def _private_model(call: Invocation, name: str) -> Value:
    names = (_PRIVATE_MODEL, _PRIVATE_LAYER)
    call.receiver = Instance(call.run.heap, call.node, names=names, exact=False)
    first = call.argument("layers", "inputs") or next(iter(call.given.positional), None)
    if first and name == "Model":
        require_own_inputs(call, first)
    elif first:
        for each in item_arguments(first) or ():
            require_own_layer(call, each)
    call.unseen()
    return call.receiver


@model(f"{_PRIVATE_MODEL}.compile", params="optimizer")
def compile_private(call: Invocation) -> Value:
    return call.unseen()


@model(*(f"{_PRIVATE_MODEL}.{verb}" for verb in ("fit", "evaluate", "predict")))
def run_private(call: Invocation) -> Value:
    is_broken = call.version in behaviours.PRIVATE_KERAS_CANNOT_FIT and call.mode is Mode.EAGER
    if is_broken and not call.run.mentions(*_LOOP_REPAIRS):
        call.run.record(facts.PrivateLoop(call.node))
    return call.unseen()


@model(f"{_PRIVATE_MODEL}.add")
def add_to_private(call: Invocation) -> Value:
    for given in call.given.positional[:1]:
        require_own_layer(call, given)
    return call.unseen()


@model(f"{_PRIVATE_LAYER}.__call__")
def call_private(call: Invocation) -> Value:
    for given in call.given.positional[:1]:
        if given.arg:  # else a Sequential calls it, through a wrapper
            require_same_keras(call, call.instance, given)
    return call.unseen()
