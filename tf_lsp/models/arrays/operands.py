"""An argument, seen as the tensor that it becomes."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Final

from tf_lsp.inference.shapes.axes import Axes
from tf_lsp.inference.shapes.partial import MAX_RANK, Dim, Shape, size
from tf_lsp.inference.values.arguments import Argument
from tf_lsp.inference.values.base import Const, Value
from tf_lsp.inference.values.containers import List, Sequence, known_items
from tf_lsp.inference.values.dimensions import Dimension
from tf_lsp.inference.values.layouts import dims_of, layout_of
from tf_lsp.inference.values.tensors import Array, Contents, Tensor
from tf_lsp.syntax.nodes import Display, Node, Starred

FLOATS: Final = frozenset({"float16", "bfloat16", "float32", "float64"})
COMPLEX: Final = frozenset({"complex64", "complex128"})
INTEGERS: Final = frozenset(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))
INDICES: Final = frozenset({"int32", "int64"})
NUMBERS: Final = FLOATS | COMPLEX | INTEGERS

_DEFAULT_DTYPES: Final = {
    **{"bool": "bool", "int": "int32", "float": "float32"},
    **{"complex": "complex128", "str": "string", "Dimension": "int32"},
}
# The dtypes that Python's own values cannot be converted to.
_OUT_OF_REACH: Final = {
    "bool": frozenset({"string"}),
    "int": frozenset({"string", "bool"}),
    "float": INTEGERS | {"string", "bool"},
    "Dimension": FLOATS | {"string", "bool"},
    "str": NUMBERS | {"bool"},
}
_KNOWN_DTYPES: Final = NUMBERS | {"bool", "string"}
# A list of arrays of the others may become 32 bits wide, depending on the mode.
_KEPT_IN_A_LIST: Final = _KNOWN_DTYPES - INTEGERS - {"float64"} | {"int32"}


# Not frozen, which would make each of the many four times as costly to make.
@dataclass(slots=True, eq=False)
class Operand:
    """`dtype` is what it becomes on its own. Unless `is_tensor`, an op may ask for another."""

    value: Value
    node: Node
    dtype: str | None = None
    shape: Shape = None
    contents: Contents = None
    python_type: str | None = None
    is_tensor: bool = False
    # The op's own name for it, for an operand that the user did not write out.
    role: str = ""

    @property
    def rank(self) -> int | None:
        return None if self.shape is None else len(self.shape)

    @property
    def origin(self) -> Node | None:
        value = self.value
        return value.origin if isinstance(value, Tensor | Array | Const | List) else None

    def dim(self, axis: int) -> Dim:
        if self.shape is None or not -len(self.shape) <= axis < len(self.shape):
            return None
        return self.shape[axis]

    def with_shape(self, shape: Shape) -> Operand:
        return replace(self, shape=shape, contents=None)

    def converted(self) -> Operand:
        """After `convert_to_tensor` with no dtype, which settles the dtype of plain data."""
        return self if self.is_tensor or self.dtype is None else replace(self, is_tensor=True)

    def refuses(self, dtype: str) -> bool:
        """Whether converting it to this dtype surely fails."""
        if self.is_tensor:
            return self.dtype is not None and self.dtype != dtype
        return dtype in _OUT_OF_REACH.get(self.python_type or "", ())


def operand_of(value: Value, node: Node, role: str = "") -> Operand:
    if type(value) is Tensor and value.kind == "dense":
        return Operand(value, node, value.dtype, value.shape, value.contents, None, True, role)
    dtype, shape, contents, python_type, is_tensor = layout_of(value)
    is_list = isinstance(value, Sequence)
    if isinstance(value, Dimension):
        python_type = "Dimension"
    if python_type:
        dtype = None if _is_wide(contents) else _DEFAULT_DTYPES.get(python_type)
    elif not is_tensor and dtype not in (_KEPT_IN_A_LIST if is_list else _KNOWN_DTYPES):
        dtype = None
    # The tensors in a list are cast as it is packed.
    is_tensor = is_tensor and not is_list
    return Operand(value, node, dtype, shape, contents, python_type, is_tensor, role)


def number_of(value: Value) -> float | None:
    """A known number, be it Python's, NumPy's or a tensor."""
    contents = layout_of(value, 0).contents
    return contents if isinstance(contents, int | float) else None


def contracted_axes(axes: Value) -> tuple[Axes, Axes]:
    """The `axes` of a `tensordot`: a count, or the axes of each operand."""
    if (count := axes.integer) is not None and 0 <= count <= MAX_RANK:
        return range(-count, 0), range(count)
    pair = [dims_of(item) for item in known_items(axes) or ()]
    if len(pair) != 2 or pair[0] is None or pair[1] is None:
        return None, None
    return tuple(map(size, pair[0])), tuple(map(size, pair[1]))


def item_nodes(node: Node, count: int) -> list[Node]:
    """Where each item of a list is written; the list itself where that cannot be told."""
    if isinstance(node, Display) and len(node.items) == count:
        return [node if isinstance(item, Starred) else item for item in node.items]
    return [node] * count


def item_arguments(given: Argument) -> list[Argument] | None:
    """The items of a list, each with its own expression where the list is written out."""
    items = known_items(given.value)
    if items is None:
        return None
    places = item_nodes(given.node, len(items))
    return [Argument(item, node) for item, node in zip(items, places, strict=True)]


def _is_wide(contents: Contents) -> bool:
    if isinstance(contents, tuple):
        return any(map(_is_wide, contents))
    return isinstance(contents, int) and not -(2**31) <= contents < 2**31
