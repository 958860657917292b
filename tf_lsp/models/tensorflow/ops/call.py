"""The vocabulary in which the model of a TensorFlow op reads its arguments and gives its result."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import Final, TypeAlias

from tf_lsp.inference.core.facts import RefusedChoice
from tf_lsp.inference.core.invocation import Unmodelled
from tf_lsp.inference.core.registry import model
from tf_lsp.inference.shapes import partial as shapes
from tf_lsp.inference.shapes.partial import Dim, Dynamic, Shape
from tf_lsp.inference.values.base import UNKNOWN, Value, any_true, as_int, as_str, is_none
from tf_lsp.inference.values.containers import Sequence, known_items
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.dimensions import Dimension, TensorShape
from tf_lsp.inference.values.layouts import dims_of, dtype_named, uneven_rows
from tf_lsp.inference.values.objects import External
from tf_lsp.inference.values.tensors import Contents, Operation, Tensor, TensorKind
from tf_lsp.models.arrays import conflicts
from tf_lsp.models.arrays.operands import Operand, item_nodes, operand_of
from tf_lsp.models.arrays.requirements import Requirements
from tf_lsp.models.tensorflow.ops.parameters import is_code
from tf_lsp.plugins import Registry
from tf_lsp.syntax import nodes

OpModel: TypeAlias = "Callable[[OpCall], Value]"

# The names of each model, which the differential test must cover.
OP_MODELS: Final[Registry[tuple[str, ...]]] = Registry()
# The models that may be run again with the shapes of a session's feeds.
REPLAYABLE: Final[Registry[OpModel]] = Registry()

# Other parameters, such as `initial_value`, may take a function that gives the tensor.
_DATA: Final = frozenset(
    {"x", "y", "a", "b", "input", "inputs", "input_tensor", "tensor", "value", "features"}
    | {"logits", "labels", "predictions", "indices", "params", "mean", "stddev", "minval", "maxval"}
)


def op(*names: str, params: str | None = None, replay: bool = True) -> Callable[[OpModel], OpModel]:
    """Like `model`, for an op.

    A session's run calls the model again with the fed shapes. A model that changes state or calls
    back must skip that when `call.replay` is set, or be registered with `replay=False`.
    """

    def register(function: OpModel) -> OpModel:
        model(*names, params=params)(lambda call: function(OpCall.of(call)))
        OP_MODELS.add(names[:1], names)
        if replay:
            REPLAYABLE.add(names, function)
        return function

    return register


@dataclass(slots=True, eq=False, repr=False)
class OpCall(Requirements):
    """A call of one of TensorFlow's ops. Readers take several names, as on `ApiCall`."""

    @property
    def open_dim(self) -> Dim:
        """A size that depends on the data, so that no graph knows it."""
        return shapes.DYNAMIC if self.builds_graph else None

    def output(
        self,
        dtype: str | None,
        shape: Shape,
        kind: TensorKind = "dense",
        contents: Contents = None,
    ) -> Tensor:
        made = self.original.output(dtype, shape, kind, contents)
        if made.mode is Mode.UNKNOWN and any(
            isinstance(each, Tensor) and each.mode is Mode.GRAPH and each.kind == "dense"
            for each in self.operation().inputs
        ):
            made.mode = Mode.GRAPH
        return made

    def like(self, x: Operand) -> Tensor:
        """An output with the operand's dtype and shape."""
        return self.output(x.dtype, x.shape)

    def operand(self, value: Value, node: nodes.Node, role: str = "") -> Operand:
        """Any value that the op converts to a dense tensor."""
        for item in known_items(value) or (value,):
            if isinstance(item, Operation) or is_none(item):
                self.reject(conflicts.NotATensor(node, item))
            if isinstance(item, Tensor) and item.kind in ("sparse", "ragged"):
                raise Unmodelled
        x = operand_of(value, node, role)
        if x.shape is None or None in x.shape:
            self._refuse_uneven_rows(value, node)
        return x

    def _refuse_uneven_rows(self, value: Value, node: nodes.Node) -> None:
        if rows := uneven_rows(value):
            self.reject(conflicts.UnevenRows(node, *rows))

    def tensor(
        self,
        *names: str,
        rank: int | None = None,
        min_rank: int = 0,
        max_rank: int | None = None,
        dtypes: Collection[str] | None = None,
    ) -> Operand:
        """An argument as a tensor. Given `rank`, its shape is never None."""
        passed, role = self.argument(*names), f"the argument `{names[0]}`"
        if passed and names[0] in _DATA and (is_code(passed.value) or _is_layer(passed.value)):
            self.reject(conflicts.UnfitArgument(passed.node, names[0], "a tensor", passed.value))
        if passed:
            x = self.operand(passed.value, passed.node, "" if passed.arg else role)
        else:
            x = operand_of(self.value(*names), self.node, role)
        if dtypes is not None:
            self.allow(x, dtypes)
            if not x.is_tensor and x.dtype not in dtypes:
                x = replace(x, dtype=None)  # the op converts it to one of its own
        if rank is not None:
            return self.rank(x, rank)
        return self.rank_between(x, min_rank, max_rank)

    def optional(self, *names: str) -> Operand | None:
        return None if self.is_none(*names) else self.tensor(*names)

    def tensors(self, *names: str) -> list[Operand] | None:
        """The items of a list argument, when each is known."""
        items, node = self.items(*names), self.node_of(*names)
        if items is None:
            return None
        places = item_nodes(node, len(items))
        return [
            self.operand(item, place, f"item {index}" if place is node else "")
            for index, (item, place) in enumerate(zip(items, places, strict=True))
        ]

    def element(self, *names: str) -> Operand:
        """What is true of each item of a list argument."""
        value = self.value(*names)
        item = value.items.common([]) if isinstance(value, Sequence) else UNKNOWN
        return operand_of(item, self.node_of(*names), "an item")

    def dtype(self, *names: str, default: str | None = None) -> str | None:
        """The dtype that an argument names; `default` when it is None or left out."""
        value = self.value(*names)
        if isinstance(value, External):
            return "bool" if value.path == "builtins.bool" else None
        if as_str(value) == "float":
            return "float32"  # where NumPy reads float64
        return default if is_none(value) else dtype_named(value)

    def shape(self, *names: str, partial: bool = False, wildcard: bool = False) -> Shape:
        """A `shape=` argument. It may hold None only if `partial`, and -1 only if `wildcard`."""
        value, node = self.value(*names), self.node_of(*names)
        if is_none(value):
            return None
        dims = dims_of(value, node)
        if not partial:
            self._refuse_none(value, node)
        if dims is None or wildcard or all((shapes.size(dim) or 0) >= 0 for dim in dims):
            return dims
        if not partial:
            self.reject(conflicts.InvalidSize(node, "negative", value))
        return tuple(None if (shapes.size(dim) or 0) < 0 else dim for dim in dims)

    def static_shape(self, *names: str, partial: bool = False) -> Shape:
        """A shape that is read while the graph is built, so that no tensor can stand in it."""
        for item, place in self._sizes(*names):
            if isinstance(item, Tensor) and item.mode.is_symbolic and item.kind == "dense":
                self.reject(conflicts.InvalidSize(place, "tensor", item))
            if (as_int(item) or 0) < 0 and partial:
                self.reject(conflicts.InvalidSize(place, "negative", item))
        return self.shape(*names, partial=partial)

    def whole_sizes(self, *names: str) -> None:
        """Require that a shape holds no float. Some functions would truncate one instead."""
        for item, place in self._sizes(*names):
            if item.type_names == ("float",):
                self.reject(conflicts.InvalidSize(place, "float", item))

    def _sizes(self, *names: str) -> Iterable[tuple[Value, nodes.Node]]:
        items = self.items(*names) or ()
        return zip(items, item_nodes(self.node_of(*names), len(items)), strict=True)

    def _refuse_none(self, value: Value, node: nodes.Node) -> None:
        if isinstance(value, TensorShape) and _any_dynamic(value.dims or ()):
            self.reject(conflicts.InvalidSize(node, "none", value))
        items = known_items(value) or ()
        for item, place in zip(items, item_nodes(node, len(items)), strict=True):
            if is_none(item) or (isinstance(item, Dimension) and _any_dynamic([item.dim])):
                self.reject(conflicts.InvalidSize(place, "none", item))

    def any_flag(self, *names: str) -> bool | None:
        return any_true([self.flag(name) for name in names])

    def choice(self, name: str, allowed: Collection[str] | None) -> str | None:
        """A string argument that must be one of these, as from `op_strings`."""
        text, passed = self.string(name), self.argument(name)
        if passed and text is not None and allowed and text not in allowed:
            self.fail(RefusedChoice(passed.node, self.original, name, passed, tuple(allowed)))
        return text

    def op_dtypes(self, op_name: str, attr: str = "T") -> frozenset[str] | None:
        """The dtypes that the release's op registry allows; None where it does not restrict."""
        found = self.run.api.op(op_name)
        return found.allowed_dtypes.get(attr) if found else None

    def op_strings(self, op_name: str, attr: str) -> tuple[str, ...] | None:
        found = self.run.api.op(op_name)
        return found.allowed_strings.get(attr) if found else None


def _any_dynamic(dims: Iterable[Dim]) -> bool:
    return any(isinstance(dim, Dynamic) for dim in dims)


def _is_layer(value: Value) -> bool:
    return "keras.layers.Layer" in value.type_names
