"""What all of NumPy's functions share: their registration, and the reading of their arguments."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, TypeAlias

from tf_lsp.api import behaviours
from tf_lsp.inference.core.invocation import Invocation, Unmodelled
from tf_lsp.inference.core.registry import ModelFunction, model
from tf_lsp.inference.shapes.partial import (
    MAX_RANK,
    Dim,
    Shape,
    Sized,
    broadcast_clash,
    broadcast_shapes,
    size,
    sizes_only,
)
from tf_lsp.inference.shapes.symbolic import Symbolic
from tf_lsp.inference.values.base import (
    FAILED,
    NONE,
    PLAIN_DATA,
    UNKNOWN,
    ArrayLike,
    Const,
    Provenance,
    Scalar,
    Value,
    is_plain,
)
from tf_lsp.inference.values.containers import Items, Sequence, SliceValue, tuple_of
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.dimensions import Dimension, TensorShape
from tf_lsp.inference.values.layouts import dims_of, dtype_named, layout_of
from tf_lsp.inference.values.named import NamedInt
from tf_lsp.inference.values.nests import leaves
from tf_lsp.inference.values.objects import External
from tf_lsp.inference.values.tensors import Array, DType, Tensor
from tf_lsp.models.arrays.operands import number_of
from tf_lsp.models.numpy.arrays import OBJECTS, as_array, overwrite
from tf_lsp.syntax.nodes import Node

ArrayFunction: TypeAlias = Callable[[Invocation, Array], Value]


# Most other functions answer a DataFrame with a DataFrame.
_CONVERSIONS: Final = tuple(
    f"np.{name}"
    for name in ("array", "asarray", "expand_dims", "reshape", "ravel", "shape", "hstack", "vstack")
)
# These are right about an array whose elements may be arrays themselves.
_BLIND_TO_ELEMENTS: Final = frozenset(
    {f"np.{name}" for name in ("array", "asarray", "shape", "reshape", "stack", "vstack")}
    | {f"np.ndarray.{name}" for name in ("__getitem__", "__iter__", "__len__", "reshape", "astype")}
)
_JOIN_ELEMENTS: Final = ("np.stack", "np.vstack", "np.hstack", "np.concatenate")


def numpy_model(*names: str, params: str = "") -> Callable[[ModelFunction], ModelFunction]:
    """Like `model`, for a function that reads tensors as arrays and changes no state."""

    def register(function: ModelFunction) -> ModelFunction:
        model(*names, params=params)(lambda call: _answer(call, function))
        return function

    return register


def array_function(
    functions: str = "", *, methods: str = "", params: str = ""
) -> Callable[[ArrayFunction], ArrayFunction]:
    """Model `np.f(a, ...)` and `a.f(...)`. `params` are those after the array."""

    def register(function: ArrayFunction) -> ArrayFunction:
        def on_first(call: Invocation) -> Value:
            first = call.receiver or (call.value("a") if call.argument("a") else UNKNOWN)
            return function(call, as_array(call, first))

        numpy_model(*(f"np.{name}" for name in functions.split()), params=f"a {params}")(on_first)
        numpy_model(*(f"np.ndarray.{name}" for name in methods.split()), params=params)(on_first)
        return function

    return register


def _answer(call: Invocation, function: ModelFunction) -> Value:
    given = [leaf for value in _handed(call) for leaf in leaves(value)]
    if FAILED in given:
        return FAILED
    if any(isinstance(leaf, Tensor) and not _has_value(call, leaf) for leaf in given):
        return UNKNOWN
    if out := call.argument("out"):
        overwrite(call, out.value)
        return out.value if isinstance(out.value, Array) else UNKNOWN
    try:
        if any(isinstance(leaf, ArrayLike) for leaf in given) and not call.is_a(*_CONVERSIONS):
            raise Unmodelled
        has_objects = any(isinstance(leaf, Array) and leaf.dtype == OBJECTS for leaf in given)
        if has_objects and call.names.isdisjoint(_BLIND_TO_ELEMENTS):
            raise Unmodelled
        if call.is_a(*_JOIN_ELEMENTS) and _may_hold_arrays(next(iter(_handed(call)), None)):
            raise Unmodelled
        result = function(call)
    except Unmodelled:
        result = PLAIN_DATA if all(map(is_data, given)) else UNKNOWN
    if isinstance(result, Array) and result.origin is call.node and _may_be_narrow(call, result):
        result.dtype = None
    source = _tensor_source(call, given)
    if source and isinstance(result, Array) and result.origin is call.node:
        result.source = source
    return result


def _may_hold_arrays(value: Value | None) -> bool:
    """A vector of no known dtype, such as a column of a replay buffer."""
    return isinstance(value, Array) and value.dtype is None and len(value.shape or ()) == 1


def _may_be_narrow(call: Invocation, result: Array) -> bool:
    """Whether its int64 may be the default integer, where that has 32 bits."""
    is_windows = call.run.api.release.platform == "win32"
    if not (is_windows and result.dtype == "int64" and call.version in behaviours.NUMPY_1):
        return False
    return all("int64" not in (dtype_named(x), layout_of(x).dtype) for x in _handed(call))


def _handed(call: Invocation) -> list[Value]:
    return [*filter(None, [call.receiver]), *call.given.values()]


def _has_value(call: Invocation, tensor: Tensor) -> bool:
    if tensor.kind not in ("dense", "variable") or tensor.mode.is_symbolic:
        return False
    return tensor.mode is Mode.EAGER or (call.version.is_2x and not call.mode.is_symbolic)


def _tensor_source(call: Invocation, given: list[Value]) -> Provenance | None:
    """Values that were computed from an eager tensor remember it, through any number of calls."""
    for leaf in given:
        if isinstance(leaf, Tensor):
            return Provenance(min(call.names), call.node, leaf)
        source = leaf.provenance
        if source and (source.name.startswith("np.") or source.name.endswith(".numpy")):
            return source
    return None


def is_data(value: Value) -> bool:
    """Whether NumPy surely answers for it, and does not hand the work to a symbolic tensor."""
    if isinstance(value, External):
        return value.inert
    return is_plain(value) or isinstance(
        value, Tensor | DType | SliceValue | TensorShape | Dimension
    )


def require_data(*values: Value) -> None:
    if not all(is_data(leaf) for value in values for leaf in leaves(value)):
        raise Unmodelled


def int_of(value: Value) -> int | None:
    number = number_of(value)
    return number if isinstance(number, int) else None


def ints_of(value: Value) -> tuple[int | None, ...] | None:
    """One int or a sequence of them; None when not even their number is known."""
    if isinstance(value, Sequence):
        items = value.items
        if items.values is not None:
            return tuple(map(int_of, items.values))
        return (None,) * items.length if items.length and items.length <= MAX_RANK else None
    layout = layout_of(value)
    if layout.shape == ():
        return (int_of(value),)
    length = size(layout.shape[0]) if layout.shape and len(layout.shape) == 1 else None
    if length is None or length > MAX_RANK:
        return None
    contents = layout.contents if isinstance(layout.contents, tuple) else (None,) * length
    return tuple(each if isinstance(each, int) else None for each in contents)


def sized(count: int | None, origin: Node) -> Dim:
    if count is not None and count < 0:
        raise Unmodelled
    return None if count is None else Sized(count, origin)


def shape_given(call: Invocation, value: Value) -> Shape:
    counts, dims = ints_of(value), dims_of(value) or ()
    if any(isinstance(dim, Symbolic) for dim in dims):
        return sizes_only(dims)
    return None if counts is None else tuple(sized(each, call.node) for each in counts)


def shape_value(shape: Shape) -> Value:
    """The tuple that `a.shape` gives."""
    if shape is None:
        return Sequence("tuple", Items.like(dim_value(None)))
    return tuple_of(map(dim_value, shape))


def int_argument(call: Invocation, name: str, default: int) -> int | None:
    return default if call.value(name) is NONE else int_of(call.value(name))


def broadcast(*shapes: Shape) -> Shape:
    result: Shape = ()
    for shape in shapes:
        if result and shape and broadcast_clash(result, shape) is not None:
            raise Unmodelled
        result = broadcast_shapes(result, shape)
    return result


def dim_value(dim: Dim) -> Value:
    if isinstance(dim, int):
        return Const(int(dim), dim.origin if isinstance(dim, Sized) else None)
    return NamedInt(dim, 0) if isinstance(dim, Symbolic) else Scalar("int", minimum=0)
