"""All the arrays that are given to `fit` must hold the same number of samples."""

from __future__ import annotations

from collections.abc import Iterator

from tf_lsp.api import behaviours
from tf_lsp.inference.shapes.partial import size
from tf_lsp.inference.values.arguments import Argument
from tf_lsp.inference.values.base import is_none
from tf_lsp.inference.values.containers import Dict, Sequence
from tf_lsp.inference.values.layouts import layout_of
from tf_lsp.inference.values.tensors import Array, Tensor
from tf_lsp.models.arrays.operands import item_arguments
from tf_lsp.models.keras.training.facts import Samples, UnequalSamples
from tf_lsp.models.keras.training.steps import Step


def require_equal_samples(step: Step) -> None:
    source, call = step.source, step.call
    checks_batches = not call.keras3 and (
        step.is_v1 or call.version in behaviours.BATCH_METHODS_COUNT_SAMPLES
    )
    if source.kind != "arrays" or not (step.cuts_batches or checks_batches):
        return
    if step.is_v1 and is_none(source.labels.value):
        return
    parts = (source.inputs, source.labels, source.weights)
    counted = [each for part in parts for each in _samples(step, part, is_part=False)]
    for other in counted[1:]:
        if other.total != counted[0].total:
            call.fail(UnequalSamples(call.node, counted[0], other))


def _samples(step: Step, given: Argument, is_part: bool) -> Iterator[Samples]:
    value = given.value
    if isinstance(value, Array) or (isinstance(value, Tensor) and not step.is_v1):
        total = size(value.shape[0]) if value.shape else None
        if total is not None:
            yield Samples(given, total, is_part)
    elif isinstance(value, Dict) and not step.is_v1:
        for entry in value.entries.known.values():
            part = Argument(entry.value, entry.value_node or given.node)
            yield from _samples(step, part, entry.value_node is None)
    elif isinstance(value, Sequence) and layout_of(value).python_type is None:
        for part in item_arguments(given) or [given._replace(value=value.items.element)]:
            # From 2.2 on, each array in an inner list counts by itself.
            is_nest = isinstance(part.value, Sequence) and not is_part and not step.is_v1
            if is_nest or isinstance(part.value, Array | Tensor):
                yield from _samples(step, part, is_nest or part.node is given.node)
