"""The user's losses, metrics and callback methods, where Keras cannot call them as it does."""

from __future__ import annotations

from typing import Final, Literal

from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import observe
from tf_lsp.inference.interpreter.functions import binding_for
from tf_lsp.inference.values.arguments import Arguments
from tf_lsp.inference.values.base import UNKNOWN, Value
from tf_lsp.inference.values.nests import leaves
from tf_lsp.inference.values.objects import Function, Instance
from tf_lsp.models.keras.own_functions import UnfitFunction
from tf_lsp.models.keras.structure import MODEL
from tf_lsp.models.keras.training.callbacks import CALLBACK
from tf_lsp.models.keras.training.compiling import compile_call
from tf_lsp.models.keras.training.own_code import trains_itself
from tf_lsp.syntax import nodes

_OPERANDS: Final = ("y_true", "y_pred")
_PLAIN_STATEMENTS: Final = (nodes.Assign, nodes.AugAssign, nodes.ExprStmt)
_HOOKS: Final = {
    **dict.fromkeys(("on_train_begin", "on_train_end"), ("self", "logs")),
    **dict.fromkeys(("on_epoch_begin", "on_epoch_end"), ("self", "epoch", "logs")),
}


@observe(*(f"{MODEL}.{name}" for name in ("fit", "evaluate", "train_on_batch")))
def _check_functions(call: Invocation) -> None:
    network = call.receiver
    compiled = compile_call(network) if isinstance(network, Instance) else None
    if compiled and isinstance(network, Instance) and not trains_itself(network):
        for parameter, role in (("loss", "loss"), ("metrics", "metric")):
            given = compiled.argument(parameter)
            if not given:
                continue
            for function in leaves(given.value):
                if isinstance(function, Function):
                    _check(call, given.node, function, role, _OPERANDS)
    listed = call.argument("callbacks") if call.is_a(f"{MODEL}.fit") else None
    if not listed:
        return
    for callback in leaves(listed.value):
        for name, parameters in _HOOKS.items():
            if method := _own_method(callback, name):
                _check(call, listed.node, method, "callback's method", parameters)


def _own_method(callback: Value, name: str) -> Function | None:
    if not isinstance(callback, Instance) or not callback.cls or not callback.is_a(CALLBACK):
        return None
    method = None if name in callback.attributes else callback.cls.defines(name)
    return method if isinstance(method, Function) else None


def _check(
    call: Invocation, place: nodes.Node, function: Function, role: str, parameters: tuple[str, ...]
) -> None:
    binding = binding_for(function, Arguments.of(place, *[UNKNOWN] * len(parameters)))
    problem = _unusable_result(function) if parameters is _OPERANDS else None
    if problem is None and binding and binding.mismatches:
        call.run.record(UnfitFunction(place, function, role, parameters, "parameters"))
    elif problem:
        call.run.record(UnfitFunction(place, function, role, parameters, problem))


def _unusable_result(function: Function) -> Literal["no result", "gives function"] | None:
    definition = function.node
    if not isinstance(definition, nodes.FunctionDef) or not definition.body:
        return None
    last = definition.body[-1]
    inner = {x.name.id for x in definition.body if isinstance(x, nodes.FunctionDef)}
    if isinstance(last, nodes.Return) and last.value and last.value.text in inner:
        return "gives function"
    is_straight = all(isinstance(each, _PLAIN_STATEMENTS) for each in definition.body)
    return "no result" if is_straight else None
