"""The inputs and labels that `fit` and its kin take from arrays, datasets and generators."""

from __future__ import annotations

from typing import Final, Literal, NamedTuple

from tf_lsp.api import behaviours
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.interpreter import protocols
from tf_lsp.inference.values.arguments import Argument, Arguments
from tf_lsp.inference.values.base import NONE, SOME_INT, UNKNOWN, ArrayLike, Const, Value, is_none
from tf_lsp.inference.values.containers import Dict, List, Sequence, known_items
from tf_lsp.inference.values.layouts import uneven_rows
from tf_lsp.inference.values.nests import leaves, map_leaves
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.tensors import Array, Tensor
from tf_lsp.models.arrays.operands import item_arguments
from tf_lsp.models.keras.data.batches import batch_of
from tf_lsp.models.keras.own_functions import refuse_result
from tf_lsp.models.keras.training.extents import LabelTensor, as_one_hot, extent_of
from tf_lsp.models.keras.training.facts import UnreadableData
from tf_lsp.models.numpy.arrays import ObjectArray, as_array, new_array
from tf_lsp.models.numpy.grids import Grid
from tf_lsp.models.pandas.one_hot import like_table
from tf_lsp.models.tensorflow.data.datasets import Description, description_of
from tf_lsp.models.tensorflow.data.labels import labels_in

_INDEXED_BATCHES: Final = ("keras.utils.Sequence", "keras.utils.PyDataset")


class Source(NamedTuple):
    """All parts have their first axis. Labels and weights are None where there are none."""

    kind: Literal["arrays", "dataset", "generator"]
    # The argument that brought it.
    given: Argument
    inputs: Argument
    labels: Argument
    weights: Argument
    dataset: Description | None = None


def main_source(call: Invocation) -> Source:
    given, labels, weights = (
        call.argument(*names) or Argument(call.value(*names), call.node)
        for names in (("x", "generator"), ("y",), ("sample_weight",))
    )
    if stream := _stream(call, given):
        return stream
    if is_none(labels.value) and not _is_in_memory(given.value):
        return _from_element("generator", given, UNKNOWN)
    return Source("arrays", given, _as_array(call, given), _as_array(call, labels), weights)


def validation_source(call: Invocation) -> Source | None:
    given = call.argument("validation_data")
    if given is None or is_none(given.value):
        return None
    if stream := _stream(call, given):
        return stream
    parts = item_arguments(given)
    is_unpacked = (
        given.value.type_names == ("tuple",)
        or call.version not in behaviours.VALIDATION_LIST_IS_INPUTS
    )
    if not (parts and is_unpacked and len(parts) in (2, 3)) or description_of(parts[0].value):
        return None
    weights = parts[2] if len(parts) == 3 else Argument(NONE, given.node)
    return Source("arrays", given, _as_array(call, parts[0]), _as_array(call, parts[1]), weights)


def _as_array(call: Invocation, given: Argument) -> Argument:
    """A DataFrame as the array that Keras takes from it. From 2.2 on, a Series is a column."""
    if not any(isinstance(leaf, ArrayLike) for leaf in leaves(given.value)):
        return given
    if not isinstance(given.value, ArrayLike):
        parts = map_leaves(
            call.run, given.value, lambda x: _as_array(call, given._replace(value=x)).value
        )
        return given._replace(value=parts)
    dims = given.value.dims
    is_column = len(dims) == 1 and call.version not in behaviours.V1_TRAINING_LOOP
    shape, array = (*dims, 1) if is_column else dims, as_array(call, given.value)
    if isinstance(array, Grid):
        array.dtype, array.shape = None, shape
    else:
        array = Array(None, shape)
    return given._replace(value=like_table(array, given.value))


def _is_in_memory(value: Value) -> bool:
    return isinstance(value, Array | ArrayLike | Tensor | Dict) or value.type_names in (
        ("list",),
        ("tuple",),
    )


def _stream(call: Invocation, given: Argument) -> Source | None:
    value = given.value
    if description := description_of(value):
        return _from_dataset(call, given, description)
    batch = batch_of(value)
    if isinstance(value, Sequence) and value.kind in ("generator", "iterator"):
        batch = call.run.common(value.items)
    elif isinstance(value, Instance) and value.is_a(*_INDEXED_BATCHES) and value.cls:
        _require_whole_length(call, value)
        batch = _uneven_first_batch(call, value, given) or _batch_at(call, value, given, SOME_INT)
    if call.keras3 and len(known_items(batch or UNKNOWN) or ()) > 1 and isinstance(batch, List):
        call.run.record(UnreadableData(call.node, given, "yielded list"))
    return _from_element("generator", given, batch) if batch else None


def _batch_at(call: Invocation, batches: Instance, given: Argument, index: Value) -> Value:
    arguments = Arguments.of(given.node, index)
    return protocols.ask(call.run, batches, "__getitem__", arguments, given.node) or UNKNOWN


def _uneven_first_batch(call: Invocation, batches: Instance, given: Argument) -> Value | None:
    """Where it keeps samples of different shapes, its first batch shows whether it pads them."""
    kept = (cell.value for cell in batches.attributes.values())
    if not any(isinstance(each, List) and uneven_rows(each) for each in kept):
        return None
    batch = _batch_at(call, batches, given, Const(0))
    return batch if any(isinstance(each, ObjectArray) for each in batch.parts()) else None


def _require_whole_length(call: Invocation, batches: Instance) -> None:
    method = batches.cls.defines("__len__") if batches.cls else None
    count = protocols.ask(call.run, batches, "__len__", Arguments(), call.node) or UNKNOWN
    is_numpy_float = isinstance(count, Array) and count.is_scalar and count.dtype == "float64"
    if method and (count.type_names == ("float",) or is_numpy_float):
        refuse_result(call, method, "an `int`")


def _from_dataset(call: Invocation, given: Argument, dataset: Description) -> Source:
    source = _from_element("dataset", given, dataset.element)._replace(dataset=dataset)
    labels, extent = source.labels, extent_of(source.labels.value)
    if isinstance(batch := labels.value, Tensor) and (span := labels_in(given.value)):
        counted = LabelTensor(batch.dtype, batch.shape, batch.kind, batch.op, batch.mode)
        counted.whole = new_array(call, batch.dtype, (None,), labels=span)
        return source._replace(labels=labels._replace(value=counted))
    # Where it is not known how many classes a folder has, its one-hot rows have several.
    is_one_hot = any(each.string("label_mode") == "categorical" for each in dataset.batchings or ())
    if is_one_hot and (extent.rank, extent.width) == (2, None):
        return source._replace(labels=labels._replace(value=as_one_hot(labels.value)))
    return source


def _from_element(kind: Literal["dataset", "generator"], given: Argument, element: Value) -> Source:
    items = known_items(element)
    parts: list[Value]
    if isinstance(element, Array | Tensor | Dict):
        parts = [element, NONE, NONE]
    elif items and len(items) <= 3 and element.type_names == ("tuple",):
        parts = [*items, NONE, NONE]
    else:
        parts = [UNKNOWN] * 3
    inputs, labels, weights = (Argument(part, given.node) for part in parts[:3])
    return Source(kind, given, inputs, labels, weights)
