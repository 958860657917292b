"""The labels in a dataset of pairs, followed through the steps that leave them as they are."""

from __future__ import annotations

from typing import Final

from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import observe
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.base import ArrayLike, Value
from tf_lsp.inference.values.containers import List, Sequence, known_items
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.state import StateKey, keep
from tf_lsp.inference.values.tensors import Array, Operation, Tensor
from tf_lsp.models.numpy.arrays import Labels, Portion, as_array, labels_of
from tf_lsp.models.tensorflow.data.datasets import Dataset
from tf_lsp.models.tensorflow.data.transformations import method
from tf_lsp.models.tensorflow.tracing.boundary import ARGUMENT
from tf_lsp.syntax.nodes import Break, Continue, For
from tf_lsp.syntax.tree import walk

_LABELS: Final[StateKey[Labels]] = StateKey("labels", forget=keep, across_cells=True)
_FED_LABELS: Final[StateKey[Tensor]] = StateKey("fed labels", forget=keep)
_STEP_LABELS: Final[StateKey[Labels]] = StateKey("labels of a step", forget=keep)
_LOOPED_LABELS: Final[StateKey[tuple[tuple[Tensor, Labels], ...]]] = StateKey(
    "labels of a loop", (), forget=keep
)


def labels_in(dataset: Value | None) -> Labels | None:
    """What the second parts of all its elements hold together."""
    return dataset.get(_LABELS) if isinstance(dataset, Dataset) else None


def set_labels(run: Run, dataset: Value, labels: Labels | None) -> None:
    if isinstance(dataset, Dataset) and labels and labels.census:
        run.set(dataset, _LABELS, labels)


@observe("tf.data.Dataset.from_tensor_slices")
def _take_from_array(call: Invocation) -> None:
    given = call.value("tensors")
    parts = known_items(given) if given.type_names == ("tuple",) else None
    if parts and len(parts) > 1 and isinstance(parts[1], Array | ArrayLike | List):
        set_labels(call.run, call.result, labels_of(as_array(call, parts[1])))


@observe(*method("shuffle", "cache", "prefetch", "repeat", "with_options", "batch", "unbatch"))
def _keep(call: Invocation) -> None:
    labels = labels_in(call.receiver)
    if labels and call.flag("drop_remainder") is not False:
        rows = call.integer("batch_size")
        labels = labels.thinned(Portion(lost=rows - 1)) if rows else None
    set_labels(call.run, call.result, labels)


@observe(*method("concatenate"))
def _keep_first_part(call: Invocation) -> None:
    labels = labels_in(call.receiver)
    if labels and labels.census:
        census = labels.census._replace(is_partial=True, categories=None)
        set_labels(call.run, call.result, labels._replace(census=census))


def _second(element: Value) -> Tensor | None:
    parts = known_items(element) or ()
    return parts[1] if len(parts) > 1 and isinstance(parts[1], Tensor) else None


@observe(*method("__iter__"))
def _pass_into_loop(call: Invocation) -> None:
    labels, batches = labels_in(call.receiver), call.result
    if labels and isinstance(batches, Sequence) and call.mode is Mode.EAGER:
        items = batches.items
        for element in filter(None, (items.element, items.first, items.short)):
            if (batch := _second(element)) and batch.op:
                known = batch.op.get(_LOOPED_LABELS) or ()
                call.run.set(batch.op, _LOOPED_LABELS, (*known, (batch, labels)))


def labels_of_batches(call: Invocation, batch: Tensor) -> Labels | None:
    """In a step or a loop that takes all the batches: what their labels hold together."""
    while batch.op and batch.op.call.is_a(ARGUMENT) and batch.op.inputs:
        passed = batch.op.inputs[0]
        if not isinstance(passed, Tensor):
            break
        batch = passed
    if batch.op and (handed := batch.op.get(_STEP_LABELS)):
        return None if call.site.branches else handed
    known = batch.op.get(_LOOPED_LABELS) if batch.op else None
    found = next((labels for tensor, labels in known or () if tensor is batch), None)
    if found is None or call.site.branches or not call.site.loops or call.run.mentions("next"):
        return None
    loop = call.site.loops[-1].node
    may_skip = any(isinstance(each, Break | Continue) for each in walk(loop))
    return found if isinstance(loop, For) and not may_skip else None


def note_step_labels(run: Run, batch: Tensor, labels: Labels | None) -> None:
    """`batch` is the one output of its op, and stands for each batch in turn."""
    if batch.op and labels and labels.census:
        run.set(batch.op, _STEP_LABELS, labels)


def note_element(run: Run, feed: Operation, element: Value) -> None:
    """`feed` gives this element to one of the user's functions."""
    run.set(feed, _FED_LABELS, _second(element))


def keep_if_passed_on(call: Invocation, returned: Value, mapped: Value) -> None:
    """The function of `map` leaves the labels alone if it returns the tensor that it was given."""
    kept = _second(returned)
    if kept and kept.op and kept.op.call is call and kept.op.get(_FED_LABELS) is kept:
        set_labels(call.run, mapped, labels_in(call.receiver))
