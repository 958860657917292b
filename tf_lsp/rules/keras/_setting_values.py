"""Settings of Keras that are given a value of the wrong kind or length."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from tf_lsp.api import behaviours
from tf_lsp.fixes import editing
from tf_lsp.fixes.fix import Fix, Safety
from tf_lsp.fixes.spelling import spell
from tf_lsp.inference.analysis import Analysis
from tf_lsp.inference.values.base import Const, Value
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.inference.values.containers import Dict
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.layouts import layout_of
from tf_lsp.inference.values.nests import string_keys
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.tensors import Array, Tensor
from tf_lsp.models.arrays.operands import item_arguments
from tf_lsp.models.keras.data.batches import AUGMENTER
from tf_lsp.models.keras.layers.calling import misplaced_input
from tf_lsp.models.keras.structure import LAYER, MODEL, OPTIMIZER, SEQUENTIAL, is_layer, kinds_of
from tf_lsp.models.keras.training.known_losses import LOSS
from tf_lsp.models.keras.training.metrics import METRIC
from tf_lsp.models.numpy.arrays import label_reaching
from tf_lsp.rules.findings import Finding, Severity
from tf_lsp.rules.keras._layer_wording import class_of
from tf_lsp.rules.wording import counted, quote
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import Role

_NEEDS_OBJECT: Final = {
    "regularizer": "`l2({})`",
    "initializer": "`Constant({})`",
    "activation": '"relu"',
}
_NUMBERS: Final = (("int",), ("float",))
_WINDOW_SETTINGS: Final = ("kernel_size", "pool_size", "strides", "dilation_rate")
_WINDOW_LAYER: Final = re.compile(r"(?:Conv|Pooling)(\d)D")
_CLIPS: Final = ("clipnorm", "clipvalue", "global_clipnorm")
_RECURRENT: Final = frozenset({"LSTM", "GRU", "SimpleRNN"})


def unfit_values(call: ApiCall, analysis: Analysis) -> Iterator[Finding]:
    owner = call.receiver
    if not isinstance(owner, Instance) or owner.symbol is None:
        return
    if call.is_a(*(f"{MODEL}.{name}" for name in ("fit", "evaluate", "predict"))):
        yield from _counts(call, is_keras3=owner.symbol.keras3)
        yield from _callbacks(call)
    if call.is_a(f"{LAYER}.__init__") and not owner.cls:
        yield from _wrapped(call, owner, analysis)
    if call.is_a(f"{LAYER}.__init__") and not owner.cls and not misplaced_input(call):
        yield from _numbers_for_objects(call, owner)
        yield from _windows(call, owner)
        yield from _sizes(call, owner, analysis)
        yield from _unlisted_layers(call, owner, analysis)
    elif (
        call.is_a(f"{MODEL}.fit")
        and analysis.api.release.tensorflow in behaviours.CLASS_WEIGHT_NEEDS_DICT
    ):
        yield from _class_weights(call)
        yield from _class_names(call) if owner.symbol.keras3 else _class_numbers(call)
    elif call.is_a(f"{MODEL}.compile"):
        yield from _metric_as_loss(call)
        if owner.symbol.keras3:
            yield from _optimizer_of_graphs(call, analysis)
    elif call.is_a(f"{LOSS}.__init__", f"{METRIC}.__init__") and not owner.cls:
        yield from _operands_as_settings(call)
    elif call.is_a(f"{OPTIMIZER}.__init__") and owner.symbol.keras3 and not owner.cls:
        yield from _optimizer_settings(call)
    elif call.is_a(f"{AUGMENTER}.flow_from_directory", f"{AUGMENTER}.flow_from_dataframe"):
        yield from _target_size(call)


def _numbers_for_objects(call: ApiCall, layer: Instance) -> Iterator[Finding]:
    for name, given in call.binding.named.items():
        example = _NEEDS_OBJECT.get(name.rpartition("_")[2])
        is_table = isinstance(given.value, Array) and not (layer.symbol and layer.symbol.keras3)
        if example and (is_table or given.value.type_names in _NUMBERS):
            yield Finding(
                given.node,
                f"`{name}` takes a name or an object, not {quote(given.node)}. Pass one such as"
                f" {example.format(given.text)}.",
            )


def _windows(call: ApiCall, layer: Instance) -> Iterator[Finding]:
    found = next(filter(None, map(_WINDOW_LAYER.search, sorted(kinds_of(layer)))), None)
    if not found:
        return
    for name in _WINDOW_SETTINGS:
        given, sizes = call.binding.named.get(name), call.items(name)
        if given and sizes is not None and len(sizes) != int(found[1]):
            yield Finding(
                given.node,
                f"{class_of(layer)} slides along {found[1]} of its input's axes, but `{name}` has"
                f" {counted(len(sizes), 'size')}.",
            )


def _sizes(call: ApiCall, layer: Instance, analysis: Analysis) -> Iterator[Finding]:
    """Keras 2 rounds a float down for some layers."""
    given, kinds = call.argument("units", "filters"), kinds_of(layer)
    is_convolution = "Conv2D" in kinds
    if given is None or not (is_convolution or kinds & {"Dense", *_RECURRENT}):
        return
    if given.value.type_names == ("tuple",) and "Dense" in kinds:
        yield Finding(given.node, f"{class_of(layer)} takes one number of units, not a tuple.")
    is_keras3 = layer.symbol is not None and layer.symbol.keras3
    is_checked = is_keras3 and analysis.api.keras_version in behaviours.KERAS3_NEEDS_WHOLE_SIZES
    is_1x = analysis.api.release.tensorflow.is_1x
    is_strict = is_checked or kinds & _RECURRENT or (is_convolution and is_1x)
    if given.value.type_names == ("float",) and is_strict:
        edits = editing.wrap(given.node, "int(", ")") if given.arg else []
        raises_here = is_checked and not is_convolution
        yield Finding(
            given.node,
            f"{quote(given.node)} is a float, and {class_of(layer)} needs a whole number"
            f"{'' if raises_here else ' to make its weights'}.",
            [Fix("Convert it with `int`", edits, Safety.UNSAFE)],
            severity=None if raises_here else Severity.WARNING,
        )


def _unlisted_layers(call: ApiCall, model: Instance, analysis: Analysis) -> Iterator[Finding]:
    given = call.given.positional
    if not model.is_a(SEQUENTIAL) or call.binding.mismatches or len(given) < 2:
        return
    if (
        is_layer(given[1].value)
        and analysis.api.release.tensorflow in behaviours.SEQUENTIAL_CHECKS_NAME
    ):
        edits = [
            editing.insert_before(given[0].node, "["),
            editing.insert_after(given[-1].node, "]"),
        ]
        yield Finding(
            given[1].node,
            f"{class_of(model)} takes its layers as one list.",
            [Fix("Pass a list", edits if all(each.arg for each in given) else [], Safety.UNSAFE)],
        )


def _wrapped(call: ApiCall, wrapper: Instance, analysis: Analysis) -> Iterator[Finding]:
    given, kinds = call.argument("layer", "cell"), kinds_of(wrapper)
    if given is None or not kinds & {"TimeDistributed", "Bidirectional", "RNN"}:
        return
    inner, problem = given.value, None
    if isinstance(inner, Tensor):
        problem = "is a tensor. Pass the layer, and call the wrapper on the input"
    elif is_layer(inner) and not inner.cls and "Bidirectional" in kinds:
        if kinds_of(inner) & {"Dense", "Conv1D", "LSTMCell", "GRUCell"}:
            problem = "is no recurrent layer"
    elif is_layer(inner) and "RNN" in kinds and _lacks_state_size(inner, analysis):
        problem = "lacks the `state_size` of a cell"
    if problem:
        yield Finding(
            given.node, f"{class_of(wrapper)} wraps {quote(given.node)}, which {problem}."
        )


def _lacks_state_size(cell: Instance, analysis: Analysis) -> bool:
    if cell.cls is None:
        return bool(kinds_of(cell) & _RECURRENT) and not (cell.symbol and cell.symbol.keras3)
    is_plain = kinds_of(cell) <= {"Layer"} and not cell.cls.has_unknown_base
    is_named = cell.cls.defines("state_size") or analysis.mentions(
        "state_size", roles=Role.ASSIGNMENT
    )
    return is_plain and not is_named and "state_size" not in cell.attributes


def _callbacks(call: ApiCall) -> Iterator[Finding]:
    listed = call.argument("callbacks")
    for each in (listed and item_arguments(listed)) or ():
        cls = each.value.cls if isinstance(each.value, Instance) and each.value.exact else None
        if cls is None or cls.has_unknown_base or cls.api_base:
            continue
        if not (cls.defines("set_model") or cls.defines("__getattr__")):
            message = (
                f"{quote(each.node)} is no callback. Derive it from `keras.callbacks.Callback`."
            )
            yield Finding(each.node, message)


def _class_weights(call: ApiCall) -> Iterator[Finding]:
    given = call.argument("class_weight")
    if given and call.mode is Mode.EAGER and (layout_of(given.value).shape or (0,))[0] != 0:
        edits = editing.wrap(given.node, "dict(enumerate(", "))") if given.arg else []
        yield Finding(
            given.node,
            f"`class_weight` takes a dict from class numbers to weights, and {quote(given.node)}"
            " is none.",
            [Fix("Make it a dict", edits, Safety.UNSAFE)],
        )


def _counts(call: ApiCall, *, is_keras3: bool) -> Iterator[Finding]:
    """Keras 2 takes a float for a number of steps."""
    steps = ["steps_per_epoch", "steps"] if is_keras3 else []
    if is_keras3 and not call.is_none("validation_data"):
        steps.append("validation_steps")
    size = call.argument("batch_size")
    shape = size.value.shape if size and isinstance(size.value, Array) else None
    if size and ((shape and shape[0] != 1) or size.value.type_names == ("list",)):
        advice = "Pass it by its keyword, or put several inputs into one list."
        if call.is_a(f"{MODEL}.predict"):
            advice = "`predict` takes no labels, and several inputs go into one list."
        yield Finding(size.node, f"{quote(size.node)} becomes the `batch_size` here. {advice}")
    for name in ("epochs", *steps):
        given = call.argument(name)
        is_float = given is not None and (
            given.value.type_names == ("float",)
            or (isinstance(given.value, Array) and given.value.dtype == "float64")
        )
        if given and is_float and call.accepts(name):
            edits = editing.wrap(given.node, "int(", ")") if given.arg else []
            yield Finding(
                given.node,
                f"{quote(given.node)} is a float, and `{name}` needs a whole number.",
                [Fix("Convert it with `int`", edits, Safety.UNSAFE)],
            )


def _class_names(call: ApiCall) -> Iterator[Finding]:
    given = call.argument("class_weight")
    keys = string_keys(given.value) if given and isinstance(given.value, Dict) else None
    if given and keys and all(map(str.isalpha, keys)):
        yield Finding(given.node, "The keys of `class_weight` are class numbers, not names.")


def _class_numbers(call: ApiCall) -> Iterator[Finding]:
    """Keras 3 gives a class that is not listed the weight 1."""
    given = call.argument("class_weight")
    weights = given.value if given and call.mode is Mode.EAGER else None
    if not (given and isinstance(weights, Dict) and weights.entries.complete):
        return
    keys = [each.key for each in weights.entries.known.values()]
    numbers = {each.value for each in keys if isinstance(each, Const)}
    is_flat = all(x.value.type_names in _NUMBERS for x in weights.entries.known.values())
    if is_flat and len(numbers) == len(keys) and numbers != set(range(len(keys))):
        yield Finding(
            given.node,
            "`class_weight` needs a key for each class number, counted from 0, with no gap.",
        )
        return
    labels = call.value("y")
    is_vector = isinstance(labels, Array) and labels.shape is not None and len(labels.shape) == 1
    is_whole = call.argument("validation_split") is None and call.is_none("steps_per_epoch")
    if is_flat and is_vector and is_whole and keys and (label := label_reaching(labels, len(keys))):
        yield Finding(given.node, f"`class_weight` has no key for the label {label}.")


def _metric_as_loss(call: ApiCall) -> Iterator[Finding]:
    """The model can still be evaluated."""
    given = call.argument("loss")
    if given and isinstance(loss := given.value, Instance) and loss.is_a(METRIC) and not loss.cls:
        yield Finding(
            given.node,
            f"{quote(given.node)} is a metric, through which no gradient flows. Take the loss from"
            " `keras.losses`.",
            severity=Severity.WARNING,
        )


def _operands_as_settings(call: ApiCall) -> Iterator[Finding]:
    given = call.given.positional
    if len(given) == 2 and all(
        isinstance(x.value, Tensor | Array) and x.value.shape for x in given
    ):
        func = call.node.func if isinstance(call.node, nodes.Call) else call.node
        yield Finding(
            call.node,
            f"{quote(func)} is a class, and takes only settings. Make the object, then call it.",
            [Fix("Make the object first", [editing.insert_after(func, "()")], Safety.UNSAFE)],
        )


def _optimizer_settings(call: ApiCall) -> Iterator[Finding]:
    rate = call.argument("learning_rate")
    if rate and isinstance(rate.value, Const) and rate.value.type_names == ("int",):
        edits = editing.wrap(rate.node, "float(", ")") if rate.arg else []
        yield Finding(
            rate.node,
            f"{quote(rate.node)} is a whole number, and Keras 3 needs a float for the rate.",
            [Fix("Convert it with `float`", edits, Safety.UNSAFE)],
        )
    clips = [name for name in _CLIPS if call.value(name).type_names in _NUMBERS]
    if len(clips) > 1:
        yield Finding(call.node, f"Keras 3 takes `{clips[0]}` or `{clips[1]}`, but not both.")


def _optimizer_of_graphs(call: ApiCall, analysis: Analysis) -> Iterator[Finding]:
    given = call.argument("optimizer")
    if given and "tf.train.Optimizer" in given.value.type_names:
        yield Finding(
            given.node,
            f"{quote(given.node)} is an optimizer of 1.x, which Keras 3 does not take. Use one from"
            " `keras.optimizers`.",
            _keras_optimizer(given.value, analysis),
        )


def _keras_optimizer(old: Value, analysis: Analysis) -> list[Fix]:
    """Only where it sets no more than the rate: the other settings have other names."""
    if not isinstance(old, Instance) or old.cls or not old.symbol or not (made := old.constructor):
        return []
    name = old.symbol.name.removesuffix("Optimizer")
    name = {"GradientDescent": "SGD", "RMSProp": "RMSprop"}.get(name, name)
    new = spell(analysis, made.node, f"tf.keras.optimizers.{name}")
    if (
        not new
        or set(made.binding.named) - {"learning_rate"}
        or not isinstance(made.node, nodes.Call)
    ):
        return []
    edits = [editing.replace(made.node.func, new.text), *new.edits]
    return [Fix(f"Use `{new.text}`", edits, Safety.UNSAFE)]


def _target_size(call: ApiCall) -> Iterator[Finding]:
    given = call.argument("target_size")
    if given and len(call.items("target_size") or ()) > 2:
        edits = [editing.replace(given.node, f"{editing.as_operand(given.node)}[:2]")]
        yield Finding(
            given.node,
            "`target_size` is (height, width). The channels follow from `color_mode`.",
            [Fix("Leave out the channels", edits if given.arg else [], Safety.UNSAFE)],
        )
