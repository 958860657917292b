"""Variables that a graph may have, though no model saw them being made."""

from __future__ import annotations

from tf_lsp.inference.core.events import OperationMade
from tf_lsp.inference.core.registry import listen
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.base import (
    UNKNOWN,
)
from tf_lsp.inference.values.context import Mode
from tf_lsp.models.tensorflow.v1.graph import collections
from tf_lsp.models.tensorflow.v1.graph.gradient_flow import hides_inputs


def add_unknown_variables(run: Run) -> None:
    """The default graph may have variables that we have not seen."""
    for name in (collections.GLOBAL_VARIABLES, collections.TRAINABLE_VARIABLES):
        collections.add_to_collection(run, name, UNKNOWN)


@listen(OperationMade)
def _note_unseen_variables(run: Run, event: OperationMade) -> None:
    """A layer, a cell or a callback may have made variables without telling us."""
    context, call = event.context, event.operation.call
    if context.mode is Mode.EAGER or call.operator:
        return
    held = collections.members(context.graph, collections.GLOBAL_VARIABLES)
    is_ours = any(name.startswith(("tf.train.", "tf.Variable", "tf.get_v")) for name in call.names)
    if held.complete and not is_ours and hides_inputs(call):
        add_unknown_variables(run)
