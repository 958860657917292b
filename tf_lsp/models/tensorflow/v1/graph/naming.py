"""Noting the name that each op of a graph is given."""

from __future__ import annotations

from typing import Final

from tf_lsp.inference.core.events import OperationMade
from tf_lsp.inference.core.registry import listen
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.base import UNKNOWN, Value, as_str, is_none
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.tensors import Operation, Tensor
from tf_lsp.models.tensorflow.v1.graph import collections
from tf_lsp.models.tensorflow.v1.graph.graphs import graph_of
from tf_lsp.models.tensorflow.v1.graph.scopes import nested_scope

NAMED_OPS: Final = "(named ops)"
PLAIN_HOMES: Final = ("tf", "tf.nn", "tf.layers", "tf.losses")


class Named(Value):
    """An op with a `name`, or (with no `operation`) a scope that holds ops."""

    __slots__ = ("name", "operation")

    def __init__(self, name: str, operation: Operation | None) -> None:
        self.name = name
        self.operation = operation


def note_name(run: Run, graph: Instance, name: str | None, operation: Operation | None) -> None:
    named = UNKNOWN if name is None else Named(name, operation)
    collections.add_to_collection(run, NAMED_OPS, named, graph)


@listen(OperationMade)
def _note_operation(run: Run, event: OperationMade) -> None:
    operation = event.operation
    call, context = operation.call, operation.context
    graph = graph_of(operation) or context.graph
    if graph is None or context.mode is not Mode.GRAPH:
        return
    given = call.argument("name")
    if given and not is_none(given.value):
        note_name(run, graph, nested_scope(context.name_scope, as_str(given.value)), operation)
    elif collections.members(graph, NAMED_OPS).complete and (
        context.name_scope != "" or not _has_plain_name(operation)
    ):
        _note_unnamed(run, graph, operation)


def _note_unnamed(run: Run, graph: Instance, operation: Operation) -> None:
    """It takes a name that we do not work out, though we may know the scope."""
    scope = operation.context.name_scope
    if not scope or all(each.name != scope for each in names_in(graph)):
        note_name(run, graph, scope or None, None)


def _has_plain_name(operation: Operation) -> bool:
    """Whether its default name is that of its function, or of its op type."""
    call = operation.call
    if call.operator or isinstance(call.receiver, Tensor):
        return True
    if call.is_a("tf.train.Optimizer.minimize", "tf.train.Saver.__init__"):
        return call.is_a("tf.train.Saver.__init__") or _has_usual_name(call.receiver)
    homes = (name.rpartition(".")[0] for name in call.names)
    return call.receiver is None and any(home in PLAIN_HOMES for home in homes)


def _has_usual_name(optimizer: Value | None) -> bool:
    made = optimizer.constructor if isinstance(optimizer, Instance) else None
    return made is not None and made.argument("name") is None


def names_in(graph: Instance | None) -> list[Named]:
    return [each for each in collections.members(graph, NAMED_OPS).known if isinstance(each, Named)]
