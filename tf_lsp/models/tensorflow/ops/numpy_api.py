"""The shared array functions on tensors, as `tf.experimental.numpy` has them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Final, TypeVar

from tf_lsp.inference.core.invocation import Invocation, Unmodelled
from tf_lsp.inference.core.registry import model
from tf_lsp.inference.shapes.partial import Dim, Shape, sizes_only
from tf_lsp.inference.values.base import FAILED, Value
from tf_lsp.inference.values.layouts import dtype_named
from tf_lsp.inference.values.nests import leaves
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.models.arrays.call import ArrayCall, array_functions
from tf_lsp.models.arrays.operands import Operand, operand_of
from tf_lsp.models.tensorflow.ops.call import OpCall
from tf_lsp.syntax.nodes import Node

Call = TypeVar("Call", bound="TensorArrayCall")
# No library widens these, nor narrows them as some do with 64 bits.
_STABLE_FLOATS: Final = frozenset({"float32"})
_STABLE: Final = _STABLE_FLOATS | {"int32", "bool"}

# These add the rank to a negative axis, and hand it to an op that does so again.
_WRAPS_AXIS_TWICE: Final = frozenset(
    {"cumsum", "cumprod", "argsort", "sort", "swapaxes", "flip", "moveaxis", "take_along_axis"}
)
# On some releases these take operands of a rank that NumPy refuses.
_LOOSE_ABOUT_RANKS: Final = frozenset({"fliplr", "flipud", "take_along_axis"})


class TensorArrayCall(ArrayCall):
    """A dtype is claimed only where no rule of promotion could change it."""

    __slots__ = ()

    def operand(self, value: Value, node: Node, role: str = "") -> Operand:
        if isinstance(value, Tensor) and value.kind in ("sparse", "ragged"):
            raise Unmodelled
        x = operand_of(value, node, role)
        return x if x.is_tensor and x.dtype in _STABLE else replace(x, dtype=None)

    def axis(self, x: Operand, axis: int | None, *, extra: int = 0) -> int | None:
        if self.function in _WRAPS_AXIS_TWICE and axis is not None and axis < -(x.rank or 0):
            if x.rank is not None:
                raise Unmodelled
            return None
        return super().axis(x, axis, extra=extra)

    def rank_between(
        self, x: Operand, least: int, most: int | None = None, other: Operand | None = None
    ) -> Operand:
        is_unfit = x.rank is not None and not least <= x.rank <= (x.rank if most is None else most)
        if is_unfit and self.function in _LOOSE_ABOUT_RANKS:
            raise Unmodelled
        return super().rank_between(x, least, most, other)

    def dim_is(self, x: Operand, axis: int, *sizes: Dim) -> None:
        if self.function == "cross" and x.dim(axis) == 1:
            raise Unmodelled  # TensorFlow pads such a vector, where NumPy refuses it
        super().dim_is(x, axis, *sizes)

    def new(self, dtype: str | None, shape: Shape) -> Value:
        return OpCall.of(self.original).output(dtype, self.static(shape))

    def static(self, shape: Shape) -> Shape:
        """What is sure of the result's static shape."""
        return sizes_only(shape)

    def promote(self, *operands: Operand) -> str | None:
        dtypes = {x.dtype for x in operands}
        return dtypes.pop() if len(dtypes) == 1 and "bool" not in dtypes else None

    def inexact(self, *operands: Operand) -> str | None:
        dtype = self.promote(*operands)
        return dtype if dtype in _STABLE_FLOATS else None

    def stated_dtype(self, default: str | None) -> str | None:
        if self.is_none("dtype"):
            return default
        dtype = dtype_named(self.value("dtype"))
        is_computed = self.function not in ("eye", "tri", "identity")
        return dtype if dtype in _STABLE and not (dtype == "bool" and is_computed) else None


def answer_with(dialect: type[Call], function: Callable[[Call], Value], call: Invocation) -> Value:
    if any(leaf is FAILED for value in call.given.values() for leaf in leaves(value)):
        return FAILED
    return function(dialect.of(call))


def register_dialect(module: str, dialect: type[TensorArrayCall]) -> None:
    """Model the functions of this module that NumPy has too."""
    for function in array_functions():
        answer = partial(dialect.answer, function=function)
        model(f"{module}.{function.name}")(partial(answer_with, dialect, answer))


register_dialect("tf.experimental.numpy", TensorArrayCall)
