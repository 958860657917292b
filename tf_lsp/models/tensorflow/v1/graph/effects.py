"""Ops that are run for their effect, and have no output."""

from __future__ import annotations

from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import harmless, model
from tf_lsp.inference.values.base import NONE, Const, Provenance, Value
from tf_lsp.inference.values.context import Mode
from tf_lsp.models.arrays.operands import operand_of
from tf_lsp.models.tensorflow.v1.graph.graphs import operation_of
from tf_lsp.models.tensorflow.v1.graph.resources import COVERAGE, Coverage


def effect(call: Invocation) -> Value:
    """The call's op. Eager execution runs it at once, and gives None."""
    operation = call.operation()
    if call.context.mode is Mode.EAGER:
        return Const(None, provenance=Provenance(min(call.names), call.node, operation))
    return operation


model("tf.print", "tf.no_op", "tf.Assert")(effect)


@model("tf.group")
def group(call: Invocation) -> Value:
    operation = call.operation()
    if call.given.is_open or not all(map(operation_of, operation.inputs)):
        call.run.set(operation, COVERAGE, Coverage(anything=True))
    return effect(call)


@model("tf.Print")
def print_and_pass_on(call: Invocation) -> Value:
    passed = operand_of(call.value("input_"), call.node)
    return call.output(passed.dtype, passed.shape)


harmless(
    *(
        f"tf.logging.{name}"
        for name in (
            *("set_verbosity", "debug", "info", "warn", "warning", "error", "fatal"),
            *("log", "vlog", "log_if", "log_every_n", "log_first_n"),
        )
    ),
    result=NONE,
)
