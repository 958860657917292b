"""What `dumps.py` needs done in every program. That module is loaded only if one runs a graph."""

from __future__ import annotations

from typing import Final

from tf_lsp.api import behaviours
from tf_lsp.inference.core.events import OperationMade, StandaloneStarted
from tf_lsp.inference.core.registry import listen
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.state import StateKey, keep
from tf_lsp.inference.values.tensors import Operation
from tf_lsp.models.tensorflow.v1.graph.graphs import some_graph

_DUMPERS: Final = tuple(
    f"{kind}Debug{form}" for kind in ("LocalCLI", "Dumping") for form in ("Hook", "WrapperSession")
)
MODEL_OPS: StateKey[frozenset[Operation]] = StateKey("model ops", join=frozenset.union, forget=keep)


@listen(StandaloneStarted)
def _assume_graph(run: Run, event: StandaloneStarted) -> None:
    """The debugger needs a graph. Names clash in it whatever scope the caller has opened."""
    if run.version not in behaviours.OP_NAMES_IGNORE_CASE and run.mentions(*_DUMPERS):
        run.change_context(mode=Mode.GRAPH, graph=some_graph(run, event.node), name_scope="")


@listen(OperationMade)
def _note_model_op(run: Run, event: OperationMade) -> None:
    graph = event.context.graph
    if (
        run.version not in behaviours.OP_NAMES_IGNORE_CASE
        and graph
        and (ops := graph.get(MODEL_OPS)) is not None
    ):
        run.set(graph, MODEL_OPS, ops | {event.operation})
