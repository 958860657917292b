"""The attributes of layers and models, and the methods that leave their structure alone."""

from __future__ import annotations

from tf_lsp.api import behaviours
from tf_lsp.api.stand_ins import is_stand_in
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import attribute, harmless, model, observe
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.arguments import Arguments
from tf_lsp.inference.values.base import (
    FAILED,
    NONE,
    PLAIN_DATA,
    SOME_INT,
    SOME_STR,
    UNKNOWN,
    Const,
    Value,
    boolean,
)
from tf_lsp.inference.values.containers import Items, known_items
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.nests import leaves, map_leaves
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.models.keras.dimensions import shape_from, shape_of, shape_tuple
from tf_lsp.models.keras.facts import NoSymbolicEnd, UnbuiltModel
from tf_lsp.models.keras.layers.calling import apply_layer
from tf_lsp.models.keras.layers.parameters import PARTS, count_parameters
from tf_lsp.models.keras.layers.weights import KerasVariable, is_still_weightless, variables_of
from tf_lsp.models.keras.models.inputs import new_input
from tf_lsp.models.keras.structure import (
    BUILT,
    FIRST_CALL,
    LAYER,
    MODEL,
    NETWORK,
    SEQUENTIAL,
    UNCONNECTED,
    declared_inputs,
    declared_outputs,
    ends_of,
    is_layer,
    name_of,
)
from tf_lsp.models.tensorflow.tracing.recording import WeightList
from tf_lsp.syntax.nodes import Assign, Attribute, Node
from tf_lsp.syntax.tree import parent

_RUNNING = [
    *(f"{verb}{how}" for verb in ("fit", "evaluate", "predict") for how in ("", "_generator")),
    *(f"{verb}_on_batch" for verb in ("train", "test", "predict")),
]

harmless(f"{LAYER}.add_loss", result=NONE)
harmless(f"{LAYER}.add_metric", f"{LAYER}.add_update", result=NONE)
harmless(f"{LAYER}.reset_states", f"{LAYER}.reset_state", f"{MODEL}.reset_metrics", result=NONE)
harmless(f"{MODEL}.to_yaml", result=PLAIN_DATA)
harmless("keras.regularizers.Regularizer.__init__", "keras.constraints.Constraint.__init__")
harmless("keras.initializers.Initializer.__init__", "keras.layers.InputSpec.__init__")
harmless(f"{LAYER}.compute_mask")
harmless(f"{MODEL}.to_json", result=SOME_STR)


def require_built(call: Invocation) -> None:
    layer = call.instance
    if not layer.is_a(MODEL) or layer.get(BUILT) is not False or layer.constructor is None:
        return
    builds_itself = layer.cls and (layer.cls.has_unknown_base or layer.cls.defines("build"))
    if layer.exact and not builds_itself and "built" not in layer.attributes:
        call.run.record(UnbuiltModel(call.node, layer))


@model(f"{MODEL}.summary")
def summary(call: Invocation) -> Value:
    if not call.keras3:
        require_built(call)
    return NONE


@model(f"{LAYER}.count_params")
def count_params(call: Invocation) -> Value:
    require_built(call)
    count = count_parameters(call.instance)
    return SOME_INT if count is None else Const(count.total, call.node)


@observe(*(f"{MODEL}.{name}" for name in _RUNNING))
def may_build(call: Invocation) -> None:
    """These build a model and those that it holds, also where the data is not followed into it."""
    pending, seen = [call.instance], {call.instance}
    while pending:
        layer = pending.pop()
        if layer.get(BUILT) is False:
            call.run.set(layer, BUILT, None)
        held = (leaf for part in layer.parts() for leaf in leaves(part))
        unseen = {each for each in held if is_layer(each)} - seen
        seen |= unseen
        pending += unseen


def _ends(layer: Instance) -> tuple[Value, Value]:
    """Keras gives a list of one tensor as that tensor."""
    ends = ends_of(layer) if layer.is_a(MODEL) else layer.get(FIRST_CALL) or (UNKNOWN, UNKNOWN)
    first, last = (UNKNOWN if len(known_items(end) or ()) == 1 else end for end in ends)
    return first, last


def _has_no_ends(run: Run, layer: Instance) -> bool:
    if not (layer.exact and layer.constructor and layer.symbol and layer.get(UNCONNECTED)):
        return False
    if layer.is_a(SEQUENTIAL) and layer.symbol.keras3:
        return True
    if layer.cls and (layer.cls.has_unknown_base or layer.constructor.given.is_open):
        return False
    if layer.is_a("keras.layers.InputLayer") or layer.get(NETWORK) is not None:
        return False
    is_subclassed = layer.is_a(MODEL) and not layer.is_a(SEQUENTIAL) and layer.cls is not None
    is_eager = (
        run.version in behaviours.SUBCLASSED_MODEL_HAS_NO_ENDS and run.context.mode is Mode.EAGER
    )
    return layer.get(BUILT) is False or (is_eager and (is_subclassed or _is_own_part(run, layer)))


def _is_own_part(run: Run, layer: Instance) -> bool:
    """Whether a class keeps it for its `call`. A Sequential would connect it by itself."""
    statement = parent(layer.node) if layer.node and not layer.is_a(MODEL) else None
    if not isinstance(statement, Assign) or not isinstance(statement.targets[0], Attribute):
        return False
    return run.version in behaviours.ONLY_KERAS_TENSORS_CONNECT and not run.mentions("Sequential")


def _end(run: Run, layer: Instance, node: Node, index: int) -> Value:
    if not isinstance(node, Attribute) or not _has_no_ends(run, layer):
        return _ends(layer)[index]
    run.record(NoSymbolicEnd(node, layer, declared_inputs(layer) is not None))
    run.raise_error("AttributeError")
    return FAILED


@attribute(f"{LAYER}.input")
def first_input(run: Run, layer: Instance, node: Node) -> Value:
    return _end(run, layer, node, 0)


@attribute(f"{LAYER}.output")
def first_output(run: Run, layer: Instance, node: Node) -> Value:
    return _end(run, layer, node, 1)


def _shapes(run: Run, value: Value) -> Value:
    return map_leaves(run, value, lambda leaf: shape_tuple(shape_of(leaf)))


def _shape_of_end(run: Run, layer: Instance, node: Node, index: int) -> Value:
    """A Sequential model of Keras 3 has shapes where it has no tensors."""
    is_keras2 = layer.symbol and not layer.symbol.keras3 and not is_stand_in(run.api, layer.symbol)
    end = _end(run, layer, node, index) if is_keras2 and not layer.cls else _ends(layer)[index]
    return FAILED if end is FAILED else _shapes(run, end)


@attribute(f"{LAYER}.input_shape")
def input_shape(run: Run, layer: Instance, node: Node) -> Value:
    return _shape_of_end(run, layer, node, 0)


@attribute(f"{LAYER}.output_shape")
def output_shape(run: Run, layer: Instance, node: Node) -> Value:
    return _shape_of_end(run, layer, node, 1)


def _listed(run: Run, tensors: tuple[Tensor, ...] | None) -> Value:
    return UNKNOWN if tensors is None else run.new_list(tensors)


@attribute(f"{MODEL}.inputs")
def all_inputs(run: Run, layer: Instance, _node: Node) -> Value:
    return _listed(run, declared_inputs(layer))


@attribute(f"{MODEL}.outputs")
def all_outputs(run: Run, layer: Instance, _node: Node) -> Value:
    return _listed(run, declared_outputs(layer))


@attribute(f"{LAYER}.name")
def name(_run: Run, layer: Instance, _node: Node) -> Value:
    given = name_of(layer)
    return SOME_STR if given is None else Const(given)


@attribute(*(f"{LAYER}.{name}" for name in ("trainable", "dtype", "compute_dtype", "stateful")))
def setting(_run: Run, _layer: Instance, _node: Node) -> Value:
    return PLAIN_DATA


@attribute(*(f"{LAYER}.{name}" for name in ("losses", "updates", "kernel", "bias", "embeddings")))
def tensors(_run: Run, _layer: Instance, _node: Node) -> Value:
    """Not followed, but no way to change the layer's structure either."""
    return UNKNOWN


@attribute(f"{LAYER}.built")
def built(_run: Run, layer: Instance, _node: Node) -> Value:
    return boolean(layer.get(BUILT) or None)


@attribute(f"{LAYER}.units", f"{LAYER}.filters")
def size(_run: Run, layer: Instance, _node: Node) -> Value | None:
    given = layer.constructor.argument("units", "filters") if layer.constructor else None
    return given.value if given and isinstance(given.value, Const) else None


@attribute(f"{LAYER}.trainable_variables", f"{LAYER}.trainable_weights")
def trainable_variables(run: Run, layer: Instance, _node: Node) -> Value:
    return _weights(run, layer, () if is_still_weightless(layer) else variables_of(layer))


def _weights(run: Run, layer: Instance, variables: tuple[Tensor, ...] | None) -> Value:
    is_keras3 = layer.symbol is not None and layer.symbol.keras3
    if is_keras3 and run.api.release.backend != "tensorflow":
        return run.new_list(Items.like(Tensor(kind="native")))
    return WeightList(variables, (KerasVariable if is_keras3 else Tensor)(kind="variable"))


@attribute(
    *(
        f"{LAYER}.{prefix}{noun}"
        for prefix in ("", "non_trainable_")
        for noun in ("weights", "variables")
    )
)
def other_variables(run: Run, layer: Instance, _node: Node) -> Value:
    return _weights(run, layer, None)


@model(f"{LAYER}.build")
def build(call: Invocation) -> Value:
    """From `super().build(shape)` in a subclass, or from the program, ahead of the first call."""
    layer = call.instance
    runs_call = layer.cls and layer.is_a(MODEL) and not layer.cls.defines("build")
    if runs_call and not call.keras3 and not layer.get(BUILT):
        shape = shape_from(call.value("input_shape"), call.node)
        source = new_input(call.run, call.node, None, shape) if shape else UNKNOWN
        apply_layer(call.run, layer, Arguments.of(call.node, source), call.node, None)
    if not (layer.cls or layer.get(BUILT)):
        call.run.set(layer, PARTS, None)  # only a call is followed into a library's layer
    call.run.set(layer, BUILT, True)
    return NONE
