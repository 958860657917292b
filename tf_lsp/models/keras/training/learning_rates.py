"""An optimizer's learning rate, and callbacks that set it where there is none to set."""

from __future__ import annotations

from typing import Final

from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import attribute, observe
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.base import Value
from tf_lsp.inference.values.calls import Fact
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.nests import leaves
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.models.keras.layers.weights import KerasVariable
from tf_lsp.models.keras.settings import floatx
from tf_lsp.models.keras.structure import MODEL, OPTIMIZER
from tf_lsp.models.keras.training.compiling import compile_call
from tf_lsp.syntax.nodes import Node

SCHEDULE: Final = "keras.optimizers.schedules.LearningRateSchedule"
_SETTERS: Final = ("keras.callbacks.ReduceLROnPlateau", "keras.callbacks.LearningRateScheduler")


class FixedLearningRate(Fact):
    """`node` makes the callback. `owner` is a schedule, or an optimizer of 1.x."""

    owner: Instance


@attribute(f"{OPTIMIZER}.learning_rate")
def learning_rate(run: Run, optimizer: Instance, _node: Node) -> Value | None:
    """Keras 3 gives a variable, or the present value of a schedule."""
    made, mode = optimizer.constructor, run.context.mode
    is_keras3 = optimizer.symbol and optimizer.symbol.keras3 and not optimizer.cls
    if not (made and is_keras3 and made.accepts("learning_rate")) or made.given.is_open:
        return None
    if run.api.release.backend != "tensorflow" or mode is not Mode.EAGER:
        return None
    rate = made.value("learning_rate")
    if isinstance(rate, Instance) and rate.is_a(SCHEDULE) and not rate.cls:
        return Tensor(None, (), mode=mode)
    is_number = not made.argument("learning_rate") or rate.type_names == ("float",)
    return KerasVariable(floatx(run), (), "variable", mode=mode) if is_number else None


@observe(f"{MODEL}.fit", f"{MODEL}.fit_generator")
def _check_callbacks(call: Invocation) -> None:
    network = call.receiver
    compiled = compile_call(network) if isinstance(network, Instance) else None
    optimizer = compiled.value("optimizer") if compiled else None
    if not isinstance(optimizer, Instance) or not optimizer.constructor or optimizer.attributes:
        return
    is_old = optimizer.is_a("tf.train.Optimizer") and not (call.keras3 or optimizer.cls)
    rate = optimizer.constructor.value("learning_rate")
    owner = rate if isinstance(rate, Instance) and rate.is_a(SCHEDULE) else None
    if not (owner or is_old):
        return
    for callback in leaves(call.value("callbacks")):
        is_setter = isinstance(callback, Instance) and callback.is_a(*_SETTERS) and not callback.cls
        if isinstance(callback, Instance) and is_setter and callback.node:
            call.run.record(FixedLearningRate(callback.node, owner or optimizer))
