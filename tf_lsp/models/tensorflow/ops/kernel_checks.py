"""Requirements that only a running kernel enforces, so that a graph may hold the op unharmed."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Final

from tf_lsp.inference.shapes import partial as shapes
from tf_lsp.inference.shapes.partial import Batch
from tf_lsp.models.arrays.conflicts import UnfitArgument
from tf_lsp.models.arrays.operands import Operand
from tf_lsp.models.tensorflow.ops.call import OpCall


def require_one_value(call: OpCall, x: Operand) -> None:
    if any(isinstance(dim, Batch) or (shapes.size(dim) or 0) > 1 for dim in x.shape or ()):
        call.rank(x, 0)


def require_distinct_axes(call: OpCall, name: str) -> None:
    axes = call.ints(name)
    if axes and None not in axes and len(set(axes)) < len(axes):
        call.reject(UnfitArgument(call.node_of(name), name, "each axis once", call.value(name)))


def _scalar_summary(call: OpCall) -> None:
    require_one_value(call, call.tensor("tensor"))


def _image_summary(call: OpCall) -> None:
    call.dim_is(call.tensor("tensor", rank=4), 3, 1, 3, 4)


KERNEL_CHECKS: Final[dict[str, Callable[[OpCall], None]]] = {
    "tf.summary.scalar": _scalar_summary,
    "tf.summary.image": _image_summary,
    "tf.transpose": partial(require_distinct_axes, name="perm"),
}
