"""One application of a layer, as its shape rule sees it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Final, NamedTuple, NoReturn, TypeAlias

from tf_lsp.api import behaviours
from tf_lsp.api.release import Version
from tf_lsp.api.stand_ins import is_stand_in
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.shapes.partial import Dim, Dims, Dynamic, Shape, differ, is_sized
from tf_lsp.inference.values.arguments import Argument
from tf_lsp.inference.values.base import Value, as_int
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.inference.values.containers import Dict, Sequence, known_items
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.layouts import dim_of, dtype_named, layout_of
from tf_lsp.inference.values.nests import leaves, tensors_in
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.state import StateKey, keep
from tf_lsp.inference.values.tensors import Array, Operation, Tensor, is_keras_tensor
from tf_lsp.models.arrays.open_ranks import has_open_rank
from tf_lsp.models.arrays.operands import item_arguments
from tf_lsp.models.keras import facts, settings
from tf_lsp.models.keras.dimensions import dim_from, shape_of
from tf_lsp.models.keras.layers import weights
from tf_lsp.models.keras.layers.call_log import CALLS
from tf_lsp.models.keras.layers.parameters import PARTS, Part, Weight
from tf_lsp.models.keras.structure import BUILT, data_behind
from tf_lsp.models.tensorflow.ops.call import OpCall
from tf_lsp.plugins import Registry
from tf_lsp.syntax import nodes

ShapeRule: TypeAlias = "Callable[[LayerCall], Value]"
# By the name of the layer's class: "Dense".
SHAPE_RULES: Registry[ShapeRule] = Registry()
PREPROCESSING: Registry[None] = Registry()
FLOATS: Final = frozenset({"float16", "bfloat16", "float32", "float64"})

# Settings that add weights, or change them, in ways that are not followed.
_OTHER_WEIGHTS: Final = ("lora_rank", "quantization_config", "renorm", "rms_scaling", "use_gate")


class _Sizes(NamedTuple):
    by_axis: tuple[tuple[int, int], ...]
    node: nodes.Node


_SIZES: StateKey[_Sizes] = StateKey("sizes of the weights", forget=keep, across_cells=True)


def shape_rule(*kinds: str) -> Callable[[ShapeRule], ShapeRule]:
    def register(rule: ShapeRule) -> ShapeRule:
        SHAPE_RULES.add(kinds, rule)
        return rule

    return register


def preprocessing_rule(*kinds: str) -> Callable[[ShapeRule], ShapeRule]:
    PREPROCESSING.add(kinds, None)
    return shape_rule(*kinds)


@dataclass(slots=True, eq=False, repr=False)
class LayerCall:
    """A requirement that provably fails records a fact and abandons the call."""

    call: Invocation
    layer: Instance
    # The call of the layer's constructor.
    config: ApiCall
    given: Argument
    feed: facts.Feed | None

    @property
    def run(self) -> Run:
        return self.call.run

    @property
    def keras3(self) -> bool:
        return self.call.keras3

    @property
    def version(self) -> Version:
        return self.call.version

    @property
    def symbolic(self) -> bool:
        """Whether it is given KerasTensors."""
        given = (leaf for value in self.call.given.values() for leaf in leaves(value))
        return any(map(is_keras_tensor, given))

    @property
    def lazy(self) -> bool:
        """Keras 3 runs no op on KerasTensors, so some mistakes surface only when data arrives."""
        return self.keras3 and self.symbolic

    @property
    def builds_ops(self) -> bool:
        """Whether TensorFlow's static shape checks apply."""
        if self.symbolic:
            return not self.keras3
        # The training loop of 1.x feeds its data to the graph that is already there.
        is_fed = self.feed is not None and any(map(data_behind, leaves(self.feed.argument.value)))
        return self.call.mode is Mode.TRACED or (self.call.mode is Mode.GRAPH and not is_fed)

    @property
    def takes_one(self) -> bool:
        """Whether its input may be one tensor, and is no list or dict."""
        return not isinstance(self.given.value, Sequence | Dict)

    @property
    def surely_one(self) -> bool:
        return isinstance(self.given.value, Tensor | Array)

    @property
    def is_data(self) -> bool:
        """Whether it is one tensor, or Python data that a preprocessing layer reads as one."""
        return self.surely_one or layout_of(self.given.value).python_type is not None

    def data_shape(self) -> Shape:
        return layout_of(self.given.value).shape if self.is_data else None

    def fail(self, kind: type[facts.LayerConflict], *fields: Any) -> NoReturn:
        self.call.fail(kind(self.call.node, self.layer, self.given, self.feed, *fields))

    def shape(self, least: int = 0, most: int | None = None, axes: tuple[str, ...] = ()) -> Shape:
        """The shape of the one input, whose rank must lie in this range."""
        value = self.given.value
        if known_items(value) and (several := tensors_in(value)) and len(several) > 1 and least:
            self.fail(facts.WrongInputCount, len(several), 0, 0)
        makes_kernel = self.layer.is_a("keras.layers.Dense") and self.layer.get(BUILT) is False
        is_own = not is_stand_in(self.run.api, self.layer.symbol)
        is_strict = is_own and self.version in behaviours.LAYERS_NEED_KNOWN_RANK
        needs_rank = self.keras3 or is_strict or makes_kernel
        if least and needs_rank and has_open_rank(value):
            op = OpCall.of(self.call)
            op.static_rank(op.operand(value, self.given.node))
        shape = shape_of(value)
        if shape is not None and not least <= len(shape) <= (len(shape) if most is None else most):
            self.fail(facts.WrongRank, shape, least, most, axes)
        if self.run.sketching and len(axes) == most:
            self.run.sketching.lay_out(self.call.node, shape, axes)
        elif self.run.sketching and shape and axes:
            self.run.sketching.lay_out(self.call.node, None, (*[""] * (len(shape) - 1), axes[-1]))
        return shape

    def ranked(self, *axes: str) -> Dims:
        """The shape of an input that has just these axes."""
        return self.shape(len(axes), len(axes), axes) or (None,) * len(axes)

    def inputs(self, least: int, most: int | None = None) -> list[Argument] | None:
        """The inputs of a layer that takes a list."""
        if isinstance(self.given.value, Tensor | Array):
            self.fail(facts.WrongInputCount, None, least, most)
        items = item_arguments(self.given)
        if items is not None and not least <= len(items) <= (most or len(items)):
            self.fail(facts.WrongInputCount, len(items), least, most)
        return items

    def weigh(self, shape: Shape, *axes: int, checked: bool = True) -> None:
        """The layer has weights, whose shape its first call takes from these axes.

        `checked` says that the layer compares later inputs itself, before any op does.
        """
        self.call.operation(weights.own_weights(self.call, self.layer))
        self.holds_unknown()
        if shape is None or not all(-len(shape) <= axis < len(shape) for axis in axes):
            return
        if fixed := self.layer.get(_SIZES):
            # On KerasTensors, a built layer of Keras 2 leaves the check to its ops, and only a
            # plain matrix product is strict.
            is_lax = (
                not checked
                if self.keras3
                else len(shape) > 2 and self.version in behaviours.SYMBOLIC_DENSE_IS_LAX
            )
            for axis, expected in () if self.symbolic and is_lax else fixed.by_axis:
                if axis in axes and differ(shape[axis], expected):
                    self.fail(facts.WrongSize, shape, axis, expected, fixed.node)
            return
        for axis in axes:
            if isinstance(shape[axis], Dynamic) and self.layer.get(BUILT) is False:
                self.fail(facts.UndefinedSize, shape, axis)
        sizes = tuple((axis, dim) for axis in axes if isinstance(dim := shape[axis], int))
        if sizes:
            self.run.set(self.layer, _SIZES, _Sizes(sizes, self.given.node))

    def holds(self, *parts: Part | None) -> None:
        """Name the weights that its first call makes, and the layers that it wraps."""
        # After `build(shape)`, the first call shows what that has made.
        is_first = self.layer.get(CALLS) == () and not self.layer.was_handed_out
        if self.layer.get(BUILT) is False or (self.layer.get(BUILT) and is_first):
            is_plain = all(self.config.flag(name) is False for name in _OTHER_WEIGHTS)
            listed = tuple(part for part in parts if part is not None)
            self.run.set(self.layer, PARTS, listed if is_plain else None)

    def holds_unknown(self) -> None:
        if not self.layer.get(BUILT):
            self.run.set(self.layer, PARTS, None)

    def optional(self, weight: Weight, *flags: str) -> Weight | None:
        """A weight that a setting switches on."""
        is_on = self.config.flag(*flags)
        if is_on is None:
            return weight._replace(shape=None)
        return weight if is_on else None

    def bias(self, *dims: Dim) -> Weight | None:
        return self.optional(Weight("bias", dims), "use_bias", "bias")

    def dim(self, *names: str) -> Dim:
        """A size among the constructor's arguments."""
        dim = dim_from(self.config.value(*names))
        return dim if is_sized(dim) else None

    def sizes(self, count: int, *names: str) -> Dims:
        """An argument that is one size for all axes, or one for each."""
        value = self.config.value(*names)
        dims = map(dim_of, known_items(value) or (value,) * count)
        sizes = tuple(dim if is_sized(dim) else None for dim in dims)
        return sizes if len(sizes) == count else (None,) * count

    def ints(self, count: int, *names: str) -> tuple[int | None, ...]:
        """An argument that is one int for all axes, or one for each."""
        value = self.config.value(*names)
        items = known_items(value) or (value,) * count
        return tuple(map(as_int, items)) if len(items) == count else (None,) * count

    @property
    def channels_first(self) -> bool | None:
        layout = self.config.string("data_format")
        is_usual = self.run.sketching and not self.run.sketching.may_be_channels_first
        is_unstated = is_usual and not self.config.argument("data_format")
        if is_unstated or self.config.is_none("data_format"):
            is_settable = self.config.accepts("data_format")
            layout = settings.image_data_format(self.run) if is_settable else "channels_last"
        return {"channels_first": True, "channels_last": False}.get(layout or "")

    @property
    def compute_dtype(self) -> str | None:
        if self.config.is_none("dtype"):
            return settings.compute_dtype(self.run, self.layer)
        return dtype_named(self.config.value("dtype"))

    def dtype(self, *, converts: bool = False) -> str | None:
        """The output's dtype. A layer that `converts` gives floats whatever it is given."""
        given = {layout_of(leaf).dtype for leaf in leaves(self.given.value)}
        own = self.compute_dtype
        if given == {own}:
            return own
        # Without 2.x behaviour, a layer takes the dtype of its first input.
        casts = self.version.is_2x and (self.keras3 or self.call.mode is not Mode.GRAPH)
        return (
            own if casts and (given <= FLOATS or (converts and given <= {*FLOATS, None})) else None
        )

    def converted(self, tensor: Tensor, dtype: str | None, shape: Shape) -> Tensor:
        """An input after Keras has cast or reshaped it. Gradients still reach the original."""
        kind = "keras" if tensor.kind == "keras" else self.call.tensor_kind
        if (tensor.dtype, tensor.shape) == (dtype, shape) and tensor.kind in (kind, "variable"):
            return tensor
        op = tensor.op if data_behind(tensor) else Operation(self.run.heap, self.call, (tensor,))
        return Tensor(dtype, shape, kind, op, tensor.mode)

    def output(self, shape: Shape, *, converts: bool = False) -> Tensor:
        return self.call.output(self.dtype(converts=converts), shape)
