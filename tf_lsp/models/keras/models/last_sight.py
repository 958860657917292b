"""The last moments at which a model can be outlined. A program with none loads only this."""

from __future__ import annotations

from tf_lsp.inference.core.events import HandingOut, RunEnded
from tf_lsp.inference.core.hooks import Hook
from tf_lsp.inference.core.registry import listen
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.objects import Instance
from tf_lsp.models.keras.structure import MODEL, is_layer
from tf_lsp.syntax.nodes import Node

record_outline: Hook[[Run, Instance, Node], None] = Hook()


@listen(HandingOut)
def note_last_sight(run: Run, event: HandingOut) -> None:
    for value in event.values:
        if is_layer(value) and value.is_a(MODEL) and not value.was_handed_out:
            record_outline(run, value, event.node)


@listen(RunEnded)
def note_end(run: Run, event: RunEnded) -> None:
    for model in dict.fromkeys(run.kept(Instance)):
        if is_layer(model):
            _record_at_end(run, model, event.node)


def _record_at_end(run: Run, model: Instance, end: Node) -> None:
    run.reuse.part(run, model.node or end, lambda *_: record_outline(run, model, end), (model, end))
