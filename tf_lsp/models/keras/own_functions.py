"""Calling the user's functions and methods as Keras does, and what they must take and give."""

from __future__ import annotations

from typing import Literal

from tf_lsp.api.stand_ins import is_stand_in
from tf_lsp.inference.core.facts import NO_RESULT, Use, ValueUse
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import observe
from tf_lsp.inference.interpreter.calls import with_source_of_none
from tf_lsp.inference.interpreter.functions import binding_for
from tf_lsp.inference.values.arguments import Argument, Arguments, Mismatch
from tf_lsp.inference.values.base import UNKNOWN, Value
from tf_lsp.inference.values.calls import Fact
from tf_lsp.inference.values.objects import BoundMethod, Function
from tf_lsp.models.keras.structure import LAYER


class UnfitFunction(Fact):
    """`node` names the function to Keras, which calls it with these `parameters`."""

    function: Function
    role: str
    parameters: tuple[str, ...]
    problem: Literal["parameters", "no result", "gives function"]


class RefusedArguments(Fact):
    """At `node`, Keras hands the user's function arguments that it does not take."""

    function: Function
    mismatch: Mismatch


class UnfitResult(Fact):
    """At `node`, Keras needs another kind of result from the user's function."""

    function: Function
    wanted: str


def _function_of(callee: Value) -> Function | None:
    function = callee.function if isinstance(callee, BoundMethod) else callee
    return function if isinstance(function, Function) else None


def require_arguments(call: Invocation, callee: Value, arguments: Arguments) -> None:
    binding, function = binding_for(callee, arguments), _function_of(callee)
    if binding and binding.mismatches and function:
        call.fail(RefusedArguments(call.node, function, binding.mismatches[0]))


def call_own(call: Invocation, callee: Value, arguments: Arguments, *, is_exact: bool) -> Value:
    """`is_exact` says that Keras passes just these arguments."""
    if is_exact:
        require_arguments(call, callee, arguments)
    return with_source_of_none(call.run.call(callee, arguments, call.node), callee, call.node)


def refuse_result(call: Invocation, callee: Value, wanted: str) -> None:
    if function := _function_of(callee):
        call.run.record(UnfitResult(call.node, function, wanted))


def require_result(call: Invocation, given: Argument, how: Use) -> None:
    """For a place that needs a tensor."""
    if (source := given.value.provenance) and source.name == NO_RESULT:
        call.fail(ValueUse(given.node, given.value, how, call.node))


@observe(f"{LAYER}.__init__")
def _check_initializers(call: Invocation) -> None:
    if call.instance.cls or is_stand_in(call.run.api, call.instance.symbol):
        return
    for name in ("kernel_initializer", "embeddings_initializer"):
        require_arguments(call, call.value(name), Arguments.of(call.node, UNKNOWN, dtype=UNKNOWN))
