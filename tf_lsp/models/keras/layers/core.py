"""Dense, Embedding, Lambda, and the layers that keep their input's shape."""

from __future__ import annotations

import re
from typing import Final

from tf_lsp.api.stand_ins import is_stand_in
from tf_lsp.inference.shapes.partial import Dim, Shape, differ, is_sized, with_dim
from tf_lsp.inference.shapes.windows import image_axes
from tf_lsp.inference.values.arguments import Argument, Arguments
from tf_lsp.inference.values.base import FAILED, UNKNOWN, Const, Value, as_int, as_str, is_none
from tf_lsp.inference.values.containers import Dict, known_items
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.nests import leaves, map_leaves
from tf_lsp.inference.values.objects import Function, Instance
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.models.arrays.operands import INTEGERS, item_arguments
from tf_lsp.models.keras import facts
from tf_lsp.models.keras.backends import checks_indices
from tf_lsp.models.keras.data.preprocessing import negative_padding
from tf_lsp.models.keras.dimensions import shape_from, shape_of
from tf_lsp.models.keras.layers import subclassing
from tf_lsp.models.keras.layers.layer_call import FLOATS, LayerCall, shape_rule
from tf_lsp.models.keras.layers.parameters import Weight
from tf_lsp.models.keras.own_functions import call_own
from tf_lsp.models.keras.structure import BUILT, activation_of, data_behind, kinds_of
from tf_lsp.models.numpy.arrays import as_array, label_reaching
from tf_lsp.models.tensorflow.nn.lookups import position_reaching
from tf_lsp.models.tensorflow.ops.call import OpCall

_RECTIFIERS: Final = frozenset({"ReLU", "LeakyReLU", "ELU", "ThresholdedReLU"})
_RESIZING: Final = frozenset({"glu", "crelu"})
_EQUATION: Final = re.compile(r"([a-zA-Z.]+),([a-zA-Z]+)->([a-zA-Z.]+)")


def spatial_rank(applied: LayerCall) -> int:
    """The 2 of `Conv2D`."""
    return next(int(letter) for letter in min(kinds_of(applied.layer)) if letter.isdigit())


def last_dim(shape: Shape) -> Dim:
    return shape[-1] if shape else None


def require_floats(applied: LayerCall) -> None:
    """For a layer that does not cast integers, as a model that has inputs does."""
    value, node, _ = applied.given
    is_uncast = applied.feed is None or (not applied.keras3 and applied.layer.get(BUILT) is False)
    if isinstance(value, Tensor) and value.dtype in INTEGERS and is_uncast and not applied.lazy:
        op = OpCall.of(applied.call)
        op.allow(op.operand(value, node, "the layer's input" if applied.feed else ""), FLOATS)


def activated(applied: LayerCall, shape: Shape) -> Shape:
    """The shape after the layer's activation, which a function of the user's could change."""
    name = activation_of(applied.config)
    if shape and name in _RESIZING:
        return with_dim(shape, -1, None)
    function = applied.config.value("activation")
    if isinstance(function, Function) and not applied.lazy:
        call = applied.call
        probe = Tensor(applied.dtype(converts=True), shape, call.tensor_kind, mode=call.mode)
        with subclassing.traced(applied):
            return shape_of(call.invoke(function, probe)) or shape
    return shape


@shape_rule("Dense", "TernaryDense")
def dense(applied: LayerCall) -> Value:
    shape = applied.shape(2, None, ("batch", "features"))
    applied.weigh(shape, -1)
    units = applied.dim("units", "output_dim")
    applied.holds(Weight("kernel", (last_dim(shape), units)), applied.bias(units))
    return applied.output(activated(applied, shape and with_dim(shape, -1, units)), converts=True)


@shape_rule("RandomFourierFeatures")
def fourier_features(applied: LayerCall) -> Value:
    batch, _ = applied.ranked("batch", "features")
    applied.weigh(None)
    return applied.output((batch, applied.dim("output_dim")), converts=True)


@shape_rule("Embedding", "ReversibleEmbedding")
def embedding(applied: LayerCall) -> Value:
    shape, call = applied.shape(), applied.call
    table = (applied.dim("input_dim"), applied.dim("output_dim"))
    if applied.layer.get(BUILT) is False:
        _check_table(applied)
    applied.weigh(shape)
    applied.holds(Weight("embeddings", table), _reverse_table(applied, table[::-1]))
    if call.given.is_open and applied.config.accepts("tie_weights"):
        return UNKNOWN
    if (reverse := call.argument("reverse")) and call.flag("reverse") is not False:
        is_known = shape and isinstance(reverse.value, Const)
        return call.output(None, with_dim(shape, -1, table[0]) if shape and is_known else None)
    if checks_indices(call):
        _check_indices(applied)
    return call.output(applied.compute_dtype, None if shape is None else (*shape, table[1]))


def _reverse_table(applied: LayerCall, shape: Shape) -> Weight | None:
    is_tied = applied.config.flag("tie_weights") if applied.config.accepts("tie_weights") else True
    return None if is_tied else Weight("reverse_embeddings", None if is_tied is None else shape)


def _check_table(applied: LayerCall) -> None:
    given = applied.config.argument("weights")
    items = item_arguments(given) if given else None
    shape = shape_of(items[0].value) if items else None
    expected = (applied.dim("input_dim"), applied.dim("output_dim"))
    if items and shape is not None and (len(shape) != 2 or any(map(differ, shape, expected))):
        unfit = facts.UnfitWeights(applied.call.node, applied.layer, items[0], shape, expected)
        applied.call.fail(unfit)


def _check_indices(applied: LayerCall) -> None:
    data, rows = data_behind(applied.given.value), applied.dim("input_dim")
    if data is None and applied.call.mode is Mode.EAGER:
        data = applied.given
    if not isinstance(rows, int):
        return
    given = applied.given
    index = position_reaching(given.value, given.value, rows)
    if data and index is None:
        given, index = data, label_reaching(as_array(applied.call, data.value), rows)
    if data and index is None and not applied.keras3:
        index = negative_padding(data.value)
    if index is not None:
        beyond = facts.IndexBeyondTable(applied.call.node, applied.layer, given, index, rows)
        applied.call.fail(beyond)


@shape_rule("Activation")
def activation(applied: LayerCall) -> Value:
    function = applied.config.value("activation")
    is_own = isinstance(function, Instance) and (
        function.cls or not kinds_of(function) & _RECTIFIERS
    )
    if (is_own and not applied.run.sketching) or not applied.takes_one:
        return UNKNOWN
    return applied.output(activated(applied, applied.shape()))


@shape_rule(
    *(*_RECTIFIERS, "Softmax", "Masking", "Identity"),
    *("Dropout", "GaussianDropout", "GaussianNoise", "AlphaDropout", "ActivityRegularization"),
    "UnitNormalization",
)
def same_shape(applied: LayerCall) -> Value:
    return applied.output(applied.shape()) if applied.takes_one else UNKNOWN


@shape_rule("SpatialDropout1D", "SpatialDropout2D", "SpatialDropout3D")
def spatial_dropout(applied: LayerCall) -> Value:
    return applied.output(
        applied.ranked(*image_axes(spatial_rank(applied), applied.channels_first))
    )


@shape_rule("PReLU")
def parametric_relu(applied: LayerCall) -> Value:
    shape, config = applied.shape(), applied.config
    applied.weigh(None)
    shared = () if config.is_none("shared_axes") else axes_named(config.value("shared_axes"))
    if shape and shared is not None and min(shared, default=1) > 0:
        sizes = tuple(1 if axis in shared else dim for axis, dim in enumerate(shape))
        applied.holds(Weight("alpha", sizes[1:]))
    return same_shape(applied)


def axes_named(value: Value) -> tuple[int, ...] | None:
    """A setting that is one axis, or a list of them."""
    given = [as_int(item) for item in known_items(value) or (value,)]
    axes = tuple(axis for axis in given if axis is not None)
    return axes if len(axes) == len(given) else None


@shape_rule("EinsumDense")
def einsum_dense(applied: LayerCall) -> Value:
    shape, config = applied.shape(), applied.config
    applied.weigh(None)
    stated = shape_from(config.value("output_shape"), config.node)
    terms = _EQUATION.fullmatch(config.string("equation") or "")
    if terms is None or stated is None:
        return applied.output(None, converts=True)
    source, kernel, result = (term.strip(".") for term in terms.groups())
    on_left, on_right = terms[1].startswith("."), terms[1].endswith(".")
    if shape is None and not (on_left or on_right):
        shape = (None,) * len(source)
    if shape is None or len(shape) < len(source) or len(stated) != len(result) - (not on_left):
        return applied.output(None, converts=True)
    leading = shape[: len(shape) - len(source)] if on_left else ()
    trailing = shape[len(source) :] if on_right else ()
    sizes = dict(zip(source, shape[len(leading) :], strict=False))
    for label, dim in zip(result[-len(stated) :], stated, strict=False):
        # A size that is stated as None stays so on a KerasTensor, in some releases.
        sizes[label] = dim if is_sized(dim) else None if applied.lazy else sizes.get(label)
    biased = "" if config.is_none("bias_axes") else config.string("bias_axes")
    bias = Weight("bias", None if biased is None else tuple(map(sizes.get, biased)))
    applied.holds(Weight("kernel", tuple(map(sizes.get, kernel))), None if biased == "" else bias)
    output = (*leading, *map(sizes.get, result), *trailing)
    return applied.output(activated(applied, output), converts=True)


@shape_rule("Lambda")
def lambda_layer(applied: LayerCall) -> Value:
    stated = applied.config.value("output_shape")
    trusts_user = applied.lazy or is_stand_in(applied.run.api, applied.layer.symbol)
    if trusts_user and not is_none(stated):
        return _stated_output(applied, stated)
    result = subclassing.run_body(applied, lambda given: _call_function(applied, given))
    if not applied.lazy or any(leaf is FAILED for leaf in leaves(result)):
        return result
    # Keras 3 keeps only the shape that the function gave.
    return map_leaves(applied.run, result, lambda leaf: _with_own_dtype(applied, leaf))


def _with_own_dtype(applied: LayerCall, leaf: Value) -> Value:
    if isinstance(leaf, Tensor) and leaf.dtype != applied.compute_dtype:
        return applied.call.output(None, leaf.shape)
    return leaf


def _stated_output(applied: LayerCall, stated: Value) -> Value:
    items = known_items(stated)
    if not items or not all(isinstance(item, Const) for item in items):
        return UNKNOWN
    source = shape_of(next(leaves(applied.given.value), UNKNOWN))
    rest = shape_from(stated, applied.config.node) or ()
    return applied.call.output(None, (source[0] if source else None, *rest))


def _call_function(applied: LayerCall, given: Arguments) -> Value:
    config, node = applied.config, applied.call.node
    function, extra = config.value("function"), config.value("arguments")
    keywords: dict[str, Argument] = {}
    if isinstance(extra, Dict):
        entries = extra.entries.known.values()
        keywords = {as_str(each.key) or "": Argument(each.value, node) for each in entries}
    is_open = not (is_none(extra) or (isinstance(extra, Dict) and extra.entries.complete))
    if isinstance(function, Function):
        is_open |= any(each.name.id in ("mask", "training") for each in function.node.params)
    first = given.positional[:1] or (given.keywords["inputs"],)
    return call_own(
        applied.call, function, Arguments(first, keywords, False, is_open), is_exact=True
    )
