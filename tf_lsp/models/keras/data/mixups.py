"""What programs ask of Keras's generators of batches in vain."""

from __future__ import annotations

from dataclasses import replace

from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import attribute, observe
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.shapes.partial import size
from tf_lsp.inference.values.base import Value
from tf_lsp.inference.values.tensors import Array
from tf_lsp.models.keras.data.batches import AUGMENTER, Batches
from tf_lsp.models.keras.training.facts import Samples, UnequalSamples
from tf_lsp.models.numpy.mixups import refuse_member
from tf_lsp.syntax.nodes import Attribute, Node

_BATCHES = "keras.preprocessing.image.Iterator"


@attribute(*(f"{_BATCHES}.{name}" for name in ("shape", "take", "map", "class_names", "prefetch")))
def _refuse(run: Run, owner: Value, node: Node) -> Value | None:
    if not isinstance(node, Attribute) or not isinstance(owner, Batches):
        return None
    is_added = node.attr.id in run.file_names.attributes
    return None if is_added else refuse_member(run, owner, node)


@attribute(f"{_BATCHES}.next")
def _refuse_in_keras_3(run: Run, owner: Value, node: Node) -> Value | None:
    return _refuse(run, owner, node) if isinstance(owner, Batches) and owner.is_keras3 else None


@observe(*(f"{AUGMENTER}.flow{name}" for name in ("", "_from_directory", "_from_dataframe")))
def _note_release(call: Invocation) -> None:
    if isinstance(call.result, Batches):
        call.result = replace(call.result, is_keras3=call.keras3)


@observe(f"{AUGMENTER}.flow")
def _require_equal_samples(call: Invocation) -> None:
    counted = [
        Samples(given, total, False)
        for given in (call.argument("x"), call.argument("y"))
        if given and isinstance(given.value, Array) and given.value.shape
        if (total := size(given.value.shape[0])) is not None
    ]
    if len(counted) == 2 and counted[0].total != counted[1].total:
        call.fail(UnequalSamples(call.node, *counted))
