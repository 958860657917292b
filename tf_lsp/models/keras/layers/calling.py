"""Making a layer and calling it: what all layers share."""

from __future__ import annotations

from functools import partial
from typing import Final

from tf_lsp.api import behaviours
from tf_lsp.api.release import Version
from tf_lsp.api.stand_ins import is_stand_in
from tf_lsp.api.symbols import Symbol
from tf_lsp.inference import limits
from tf_lsp.inference.core.invocation import Abandoned, Invocation, Unmodelled
from tf_lsp.inference.core.registry import Model, method_target, model
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.interpreter import invocation
from tf_lsp.inference.values.arguments import Argument, Arguments
from tf_lsp.inference.values.base import (
    FAILED,
    NONE,
    UNKNOWN,
    Const,
    Scalar,
    Value,
    is_none,
    is_plain,
)
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.inference.values.containers import known_items
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.nests import leaves
from tf_lsp.inference.values.objects import Function, Instance
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.models.arrays.operands import item_arguments
from tf_lsp.models.keras import facts, mixing, settings
from tf_lsp.models.keras.dimensions import refuse_integer_shape
from tf_lsp.models.keras.layers import subclassing
from tf_lsp.models.keras.layers.call_log import note_call
from tf_lsp.models.keras.layers.initialising import require_initialised
from tf_lsp.models.keras.layers.layer_call import PREPROCESSING, SHAPE_RULES, LayerCall, ShapeRule
from tf_lsp.models.keras.learned import learned_rule
from tf_lsp.models.keras.own_functions import require_result
from tf_lsp.models.keras.structure import (
    BUILT,
    FIRST_CALL,
    LAYER,
    MODEL,
    SEQUENTIAL,
    UNCONNECTED,
    data_behind,
    is_input,
    is_layer,
    is_layer_class,
    is_reconfigured,
    kinds_of,
    layer_behind,
    may_be_in_functional_model,
)
from tf_lsp.syntax.nodes import Node

# A model's layers run without any node being evaluated, and must still count towards the budget.
_STEPS_PER_LAYER: Final = 10
# The old `keras` package still took these words of Keras 1, which change a layer's shapes.
_KERAS1_KEYWORDS: Final = frozenset(
    {"subsample_length", "dim_ordering", "stride", "pool_length", "atrous_rate", "length"}
)
_MERGING: Final = frozenset(
    {"Add", "Subtract", "Multiply", "Average", "Maximum", "Minimum", "Concatenate"}
)
# With the pooling layers, these can make no use of a tensor that their constructor is given.
_CHECKING_FIRST: Final = _MERGING | {"Dense", "Flatten", "Activation", "BatchNormalization", "ReLU"}


def misplaced_input(config: ApiCall) -> Argument | None:
    """The input that a built-in layer's constructor was given in place of a setting."""
    layer = config.receiver
    if not isinstance(layer, Instance) or layer.cls or not config.given.positional:
        return None
    if layer.is_a(MODEL) or SHAPE_RULES.keys().isdisjoint(kinds_of(layer)):
        return None
    for given in config.given.positional[:2]:
        parts = known_items(given.value) or [given.value]
        joins_models = len(parts) > 1 and kinds_of(layer) & _MERGING and all(map(is_layer, parts))
        if joins_models or all(map(_is_activation, parts)):
            return given
    return None


def _is_activation(value: Value) -> bool:
    if not isinstance(value, Tensor) or value.kind == "variable":
        return False
    return is_input(value) or layer_behind(value) is not None or len(value.shape or ()) > 1


def constructor_refuses_input(layer: Instance) -> bool:
    kinds = kinds_of(layer)
    return bool(kinds & _CHECKING_FIRST) or any("Pool" in kind for kind in kinds)


@model(f"{LAYER}.__init__")
def construct(call: Invocation) -> Value:
    layer = call.instance
    if misplaced_input(call) and constructor_refuses_input(layer):
        raise Abandoned
    shape_words = ["target_shape"] if "Reshape" in kinds_of(layer) else []
    if not call.keras3 and not layer.is_a("keras.layers.InputLayer"):
        shape_words += ["input_shape", "batch_input_shape"]
    refuse_integer_shape(call, *shape_words)
    if PREPROCESSING.keys().isdisjoint(kinds_of(layer)):  # several of those ignore it
        settings.note_policy(call.run, layer)
    return NONE


@model(f"{LAYER}.__call__")
def call_layer(call: Invocation) -> Value:
    return _call_in_its_mode(call, None)


def _call_in_its_mode(call: Invocation, feed: facts.Feed | None) -> Value:
    """A tensor of a 1.x graph tells the mode where nothing else does."""
    layer, mode = call.instance, call.mode
    given = (leaf for value in call.given.values() for leaf in leaves(value))
    if mode is Mode.UNKNOWN and any(isinstance(x, Tensor) and x.mode is Mode.GRAPH for x in given):
        mode = Mode.GRAPH
    if mode is call.mode:
        return _apply_or_give_up(call, layer, feed)
    with call.run.within(mode=mode):
        call.context = call.run.context
        return _apply_or_give_up(call, layer, feed)


def _apply_or_give_up(call: Invocation, layer: Instance, feed: facts.Feed | None) -> Value:
    given = (leaf for value in call.given.values() for leaf in leaves(value))
    if layer.get(UNCONNECTED) and not all(_is_concrete(call, each) for each in given):
        call.run.set(layer, UNCONNECTED, None)
    try:
        output = _apply(call, layer, feed)
    except Unmodelled:
        raise
    except Abandoned:
        note_call(call, FAILED, feed)
        raise
    else:
        note_call(call, output, feed)
        return output
    finally:
        # After a mistake, the layer's lack of weights must not count as a second one.
        if layer.get(BUILT) is False:
            call.run.set(layer, BUILT, None)


def _is_concrete(call: Invocation, value: Value) -> bool:
    if isinstance(value, Tensor):
        is_traced = (
            value.mode is Mode.TRACED and call.version in behaviours.ONLY_KERAS_TENSORS_CONNECT
        )
        is_eager = is_traced or value.mode is Mode.EAGER or bool(data_behind(value))
        return is_eager and value.kind in ("dense", "native")
    return is_plain(value)


def _apply(call: Invocation, layer: Instance, feed: facts.Feed | None) -> Value:
    config = layer.constructor
    if config is None:
        require_initialised(call, layer, "call")
    given = _first_input(call)
    if given is None or config is None or not layer.exact:
        return call.unseen()
    if any(leaf is FAILED for value in call.given.values() for leaf in leaves(value)):
        return FAILED
    mixing.require_same_keras(call, layer, given)
    _require_call(call, layer)
    rule = subclassing.run_own_call if subclassing.has_own_call(layer) else _rule_of(call, layer)
    if rule is None or (not layer.cls and _is_sparse(given.value)):
        return call.unseen()
    applied = LayerCall(call, layer, config, given, feed)
    _check_arguments(applied)
    output = rule(applied)
    _note_output(applied, output)
    return output


def _require_call(call: Invocation, layer: Instance) -> None:
    """A bare `Layer` of Keras 2 passes its input through."""
    cls = layer.cls
    if cls is None or cls.has_unknown_base or cls.defines("call") or "call" in layer.attributes:
        return
    is_bare = kinds_of(layer) == {"Model"} or (call.keras3 and kinds_of(layer) == {"Layer"})
    if is_bare and layer.get(BUILT) is False and not cls.defines("build"):
        call.fail(facts.MissingCall(call.node, cls))


@model(f"{LAYER}.call")
def inherited_call(call: Invocation) -> Value:
    """`super().call(x)`, which skips all that `__call__` does."""
    layer, given = call.instance, _first_input(call)
    rule = _rule_of(call, layer)
    if rule is None or given is None or layer.constructor is None:
        return call.unseen()
    return rule(LayerCall(call, layer, layer.constructor, given, None))


def apply_layer(
    run: Run, layer: Value, arguments: Arguments, node: Node, feed: facts.Feed | None
) -> Value:
    """Call one of a model's layers. `feed` is what the finished model is being run on."""
    run.steps += _STEPS_PER_LAYER
    if run.is_exhausted or len(run.active) >= limits.CALL_DEPTH:
        run.note_limit(node)
        run.unseen(node, [layer, *arguments.values()])
        return UNKNOWN
    run.active.append(node)
    try:
        return _enter_layer(run, layer, arguments, node, feed)
    finally:
        run.active.pop()


def _enter_layer(
    run: Run, layer: Value, arguments: Arguments, node: Node, feed: facts.Feed | None
) -> Value:
    target = method_target(layer.type_names, "__call__")
    overrides = isinstance(layer, Instance) and layer.cls and layer.cls.defines("__call__")
    if overrides or target.model is None or target.model.function is not call_layer:
        return run.call(layer, arguments, node)
    target = target._replace(model=Model(partial(_call_in_its_mode, feed=feed), None))
    return invocation.invoke(run, target, arguments, node, receiver=layer, keep=not feed).result


def _is_sparse(value: Value) -> bool:
    return any(isinstance(x, Tensor) and x.kind in ("sparse", "ragged") for x in leaves(value))


def _first_input(call: Invocation) -> Argument | None:
    given = call.given
    if given.positional:
        return given.positional[0]
    names = subclassing.call_parameters(call.instance)[:1] or ("inputs", "query", "sequences")
    return next((given.keywords[name] for name in names if name in given.keywords), None)


def _rule_of(call: Invocation, layer: Instance) -> ShapeRule | None:
    if layer.cls and (layer.cls.has_unknown_base or _reshapes_itself(call, layer)):
        return None
    is_old = is_stand_in(call.run.api, layer.symbol)
    if is_reconfigured(layer) or (is_old and _is_ambiguous(layer, call.version)):
        return None
    written = (SHAPE_RULES[kind] for kind in kinds_of(layer) if kind in SHAPE_RULES)
    return next(written, None) or learned_rule(call, layer)


def _reshapes_itself(call: Invocation, layer: Instance) -> bool:
    """A sketch takes it that an own `build` only adds weights."""
    hooks = ["compute_output_shape", "convolution_op", "_merge_function"]
    if not call.run.sketching:
        hooks.append("build")
    return layer.cls is not None and any(map(layer.cls.defines, hooks))


def _is_ambiguous(layer: Instance, version: Version) -> bool:
    """Whether a layer of the old `keras` package has words of Keras 1 that we do not follow."""
    config = layer.constructor
    if config is None or not _KERAS1_KEYWORDS.isdisjoint(config.given.keywords):
        return True
    is_followed = version not in behaviours.KERAS_PACKAGE_MAY_BE_ALIAS and (
        "Conv2D" in kinds_of(layer) or config.accepts("pool_size")
    )
    has_old_words = not {"border_mode", "subsample"}.isdisjoint(config.given.keywords)
    count = len(config.given.positional) if config.accepts("kernel_size") else 0
    return count > 3 or (not is_followed and (has_old_words or count > 2))


def _check_arguments(applied: LayerCall) -> None:
    call, layer = applied.call, applied.layer
    if not layer.cls and "Lambda" not in kinds_of(layer):
        for each in item_arguments(applied.given) or [applied.given]:
            require_result(call, each, "input")
            if is_layer(each.value) or is_layer_class(each.value):
                call.fail(facts.LayerAsTensor(call.node, each))
    if not call.keras3 or not _wants_tensors(layer):
        return
    for index, each in enumerate(call.given.positional):
        if any(map(_is_plain_python, leaves(each.value))):
            names = subclassing.call_parameters(layer) or _library_parameters(call, layer)
            call.fail(facts.PositionalNonTensor(call.node, call.given.positional, index, names))


def _library_parameters(call: Invocation, layer: Instance) -> tuple[str, ...]:
    method = call.run.api.instance_member(layer.symbol, "call") if layer.symbol else None
    parameters = method.parameters if isinstance(method, Symbol) and not layer.cls else None
    return tuple(each.name for each in parameters or () if each.kind == "normal")


def _wants_tensors(layer: Instance) -> bool:
    """Preprocessing layers and networks take Python data too, as may a subclass that opts in."""
    if layer.cls:
        opts_in = "_allow_non_tensor_positional_args" in layer.attributes
        is_plain = kinds_of(layer) <= {"Layer", "Model"} and subclassing.has_own_call(layer)
        return is_plain and not opts_in
    is_network = layer.is_a(MODEL) and not layer.is_a(SEQUENTIAL)
    is_learned = SHAPE_RULES.keys().isdisjoint(kinds_of(layer))
    return not is_network and not is_learned and PREPROCESSING.keys().isdisjoint(kinds_of(layer))


def _is_plain_python(value: Value) -> bool:
    if isinstance(value, Scalar):
        return value.type in ("bool", "str")  # A number may be one of NumPy's, which is converted.
    return (isinstance(value, Const | Function) and not is_none(value)) or is_layer(value)


def _note_output(applied: LayerCall, output: Value) -> None:
    run, layer, source = applied.run, applied.layer, applied.given.value.frozen()
    is_new = layer.get(FIRST_CALL) is None
    if is_new:
        is_first = layer.get(BUILT) is False and any(
            map(may_be_in_functional_model, leaves(source))
        )
        run.set(layer, FIRST_CALL, (source, output.frozen()) if is_first else (UNKNOWN, UNKNOWN))
        run.set(layer, BUILT, True)
    if is_new or not applied.feed:
        run.record(facts.LayerOutput(applied.call.node, layer, source, output.frozen()))
