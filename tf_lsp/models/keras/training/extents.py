"""What is known of the shapes of labels and outputs, which may be no more than their last axis."""

from __future__ import annotations

from typing import NamedTuple

from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import observe
from tf_lsp.inference.shapes.partial import Dim, Shape, size
from tf_lsp.inference.values.base import UNKNOWN, Value
from tf_lsp.inference.values.containers import known_items, tuple_of
from tf_lsp.inference.values.layouts import layout_of
from tf_lsp.inference.values.tensors import Array, Tensor
from tf_lsp.models.keras.data.batches import AUGMENTER, Batches, batch_of
from tf_lsp.models.keras.structure import head_of
from tf_lsp.models.numpy.one_hot import OneHot, mark_one_hot


class Extent(NamedTuple):
    shape: Shape
    # The size of the last axis, where that is not the first.
    width: int | None = None
    is_one_hot: bool = False

    @property
    def rank(self) -> int | None:
        return None if self.shape is None else len(self.shape)

    @property
    def is_wide(self) -> bool:
        return self.is_one_hot if self.width is None else self.width > 1

    def with_batch(self, batch: Dim) -> Extent:
        return self._replace(shape=(batch, *self.shape[1:])) if self.shape else self


class _OneHotTensor(Tensor):
    __slots__ = ()


class LabelTensor(Tensor):
    """A batch from a dataset. `whole` holds the labels of all its batches."""

    whole: Array


def _is_made_by(value: Value, name: str) -> bool:
    call = value.op.call if isinstance(value, Tensor) and value.op else None
    return call is not None and call.is_a(name) and call.is_none("axis")


def extent_of(value: Value) -> Extent:
    if isinstance(value, Tensor) and value.kind not in ("dense", "keras", "variable", "native"):
        return Extent(None)
    shape = layout_of(value).shape
    width = size(shape[-1]) if shape and len(shape) > 1 else None
    if isinstance(value, OneHot):
        return Extent(shape, width or value.classes, is_one_hot=True)
    if isinstance(value, _OneHotTensor) or _is_made_by(value, "tf.one_hot"):
        return Extent(shape, width, is_one_hot=width is None)
    if shape is None and (head := head_of(value)):
        width = head.units
    return Extent(shape, width)


def as_one_hot(value: Value, classes: int | None = None) -> Value:
    if isinstance(value, Tensor):
        return _OneHotTensor(value.dtype, value.shape, value.kind, value.op, value.mode)
    return mark_one_hot(value, classes)


@observe("keras.utils.to_categorical")
def _mark_one_hot(call: Invocation) -> None:
    call.result = as_one_hot(call.result, call.integer("num_classes"))


@observe(f"{AUGMENTER}.flow_from_directory", f"{AUGMENTER}.flow_from_dataframe")
def _mark_batches(call: Invocation) -> None:
    batch = known_items(batch_of(call.result) or UNKNOWN)
    if batch and isinstance(call.result, Batches) and call.string("class_mode") == "categorical":
        call.result.batch = tuple_of([batch[0], as_one_hot(batch[1])])
