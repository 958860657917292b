"""What each kind of 1.x layer does to a shape. `tf.layers` and `tf.contrib.layers` share this."""

from __future__ import annotations

from typing import NamedTuple

from tf_lsp.api import behaviours
from tf_lsp.inference.shapes import partial as shapes
from tf_lsp.inference.shapes.partial import Dim, Shape
from tf_lsp.inference.shapes.windows import Window, spread
from tf_lsp.inference.values.base import Unknown, Value, is_none
from tf_lsp.inference.values.objects import ApiValue
from tf_lsp.inference.values.state import StateKey, keep
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.models.arrays.operands import COMPLEX, FLOATS, Operand
from tf_lsp.models.tensorflow.nn.activations import SHAPE_KEEPING
from tf_lsp.models.tensorflow.nn.windows import slid
from tf_lsp.models.tensorflow.ops.call import OpCall
from tf_lsp.models.tensorflow.v1.graph.resources import KERNEL_SHAPE


class Applied(NamedTuple):
    shape: Shape
    # The input's axis by which the layer sizes its weights.
    feature_axis: int | None = None
    kernel: Shape = None


_FIRST_INPUT: StateKey[Operand] = StateKey("first input", forget=keep)


def require_size(call: OpCall, x: Operand, axis: int | None) -> None:
    if axis is not None and not call.replay:
        call.static_dim(x, axis)


def tie_to_input(call: OpCall, weights: Tensor, x: Operand, applied: Applied) -> None:
    """Weights that are shared fit only inputs as wide as the one that they were made for."""
    axis = applied.feature_axis
    if weights.op is None or axis is None:
        return
    if first := weights.op.get(_FIRST_INPUT):
        call.same_dim(x, axis, first, axis)
    elif weights.op.call.node is call.node:
        call.run.set(weights.op, _FIRST_INPUT, x)
        call.run.set(weights.op, KERNEL_SHAPE, applied.kernel)


def dense(call: OpCall, x: Operand, units: Dim) -> Applied:
    call.rank_between(x, 2)
    if x.is_tensor and call.version in behaviours.LAYERS_NEED_FLOAT_WEIGHTS:
        call.allow(x, FLOATS | COMPLEX)
    require_size(call, x, -1)
    return Applied(None if x.shape is None else (*x.shape[:-1], units), -1, (x.dim(-1), units))


def convolution(
    call: OpCall, x: Operand, window: Window, filters: Dim, *, transposed: bool = False
) -> Applied:
    count = len(window.sizes)
    # The Keras layers behind those of 2.x allow several batch axes.
    if (
        call.version in behaviours.CONVOLUTION_TAKES_BATCH_AXES
        and not (transposed or call.run.sketching)
        and (x.rank is None or x.rank > count + 2)
    ):
        return Applied(None)
    x = call.rank(call.static_rank(x), count + 2)
    if x.is_tensor:
        call.allow(x, FLOATS | {"int32"} if call.version.is_2x else FLOATS)
    require_size(call, x, window.channel_axis)
    shape = spread(x, window, filters) if transposed else slid(call, x, window, filters)
    is_dilated = any(rate != 1 for rate in window.dilations)
    kernel = None if transposed else (*window.sizes, window.channels(x), filters)
    return Applied(shapes.sizes_only(shape) if is_dilated else shape, window.channel_axis, kernel)


def pooling(call: OpCall, x: Operand, window: Window) -> Applied:
    needs_rank = call.version in behaviours.LAYERS_NEED_KNOWN_RANK
    x = call.rank(call.static_rank(x) if needs_rank else x, len(window.sizes) + 2)
    return Applied(slid(call, x, window, window.channels(x)))


def flattened(x: Operand) -> Applied:
    if x.shape is None or len(x.shape) < 2:
        return Applied((None, None))
    return Applied((x.dim(0), shapes.product(x.shape[1:])))


def activated(call: OpCall, output: Tensor, activation: Value) -> Value:
    """An activation that keeps the shape counts as a part of the layer's op."""
    names = activation.symbol.names if isinstance(activation, ApiValue) else frozenset()
    if call.replay or is_none(activation) or not SHAPE_KEEPING.isdisjoint(names):
        return output
    if call.run.sketching and isinstance(activation, Unknown):
        return output
    result = call.invoke(activation, output)
    if isinstance(result, Tensor) and (result.dtype, result.shape) == (output.dtype, output.shape):
        return output
    return result
