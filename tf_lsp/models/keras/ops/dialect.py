"""The shared array functions as `keras.ops` has them, on any backend."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Final, NoReturn, TypeAlias

from tf_lsp.inference.core.invocation import Unmodelled
from tf_lsp.inference.core.registry import model
from tf_lsp.inference.shapes.partial import Shape, sizes_only
from tf_lsp.inference.values.base import Value
from tf_lsp.inference.values.containers import Sequence
from tf_lsp.inference.values.nests import leaves
from tf_lsp.inference.values.tensors import is_keras_tensor
from tf_lsp.models.arrays.conflicts import Conflict
from tf_lsp.models.arrays.operands import Operand
from tf_lsp.models.keras import settings
from tf_lsp.models.tensorflow.ops.numpy_api import TensorArrayCall, answer_with, register_dialect
from tf_lsp.syntax.nodes import Node

KerasModel: TypeAlias = "Callable[[KerasCall], Value]"
# On a `KerasTensor` these check nothing, and fail only once the model runs.
_UNCHECKED_WHEN_SYMBOLIC: Final = frozenset(
    {"nancumsum", "nancumprod", "trapezoid", "array_split", "argpartition", "reshape"}
    | {"tensordot", "einsum", "broadcast_to"}
)


class KerasCall(TensorArrayCall):
    __slots__ = ()
    index_dtype = "int32"

    @property
    def has_keras_tensor(self) -> bool:
        """Whether an operand is a `KerasTensor`, so that Keras only works out a shape."""
        given = (leaf for value in self.given.values() for leaf in leaves(value))
        return any(map(is_keras_tensor, given))

    @property
    def channels_first(self) -> bool | None:
        is_stated = not self.is_none("data_format")
        layout = self.string("data_format") if is_stated else settings.image_data_format(self.run)
        return None if layout is None else layout == "channels_first"

    def reject(self, conflict: Conflict) -> NoReturn:
        conflict.is_deferred = self.function in _UNCHECKED_WHEN_SYMBOLIC and self.has_keras_tensor
        super().reject(conflict)

    def operand(self, value: Value, node: Node, role: str = "") -> Operand:
        x = super().operand(value, node, role)
        if self.function == "vstack" and x.rank == 1:
            raise Unmodelled  # TensorFlow's backend gives a vector, and the others a matrix
        if self.function == "meshgrid" and self.has_keras_tensor:
            return replace(x, dtype=None)  # a symbolic grid is said to hold floats
        return x

    def broadcast(self, left: Operand, right: Operand, *, skip: int = 0) -> Shape:
        if self.has_keras_tensor and any(isinstance(x.value, Sequence) for x in (left, right)):
            raise Unmodelled  # some functions refuse a list, and the others take it for a scalar
        return super().broadcast(left, right, skip=skip)

    def static(self, shape: Shape) -> Shape:
        return shape if self.has_keras_tensor else sizes_only(shape)

    def promote(self, *operands: Operand) -> str | None:
        """Python's numbers take the dtype of a float tensor."""
        strong = [x for x in operands if x.shape != () or x.python_type not in ("int", "float")]
        dtype = super().promote(*strong)
        return dtype if len(strong) == len(operands) or dtype == "float32" else None

    def range_dtype(self, *bounds: Operand) -> str | None:
        return "int32" if all(x.python_type == "int" for x in bounds) else None

    def default_float(self) -> str | None:
        return settings.floatx(self.run)

    def positions(self, condition: Operand) -> Value:
        raise Unmodelled  # a tuple or one tensor, as the backend and the release have it


def keras_op(ops: str = "", **others: str) -> Callable[[KerasModel], KerasModel]:
    """Model functions that NumPy lacks. Each argument lists names in that module of Keras."""
    modules = {"ops": ops, **others}
    names = [f"keras.{home}.{name}" for home, text in modules.items() for name in text.split()]

    def register(function: KerasModel) -> KerasModel:
        model(*names)(partial(answer_with, KerasCall, function))
        return function

    return register


register_dialect("keras.ops", KerasCall)
