"""Functional models: the calls that lead from inputs to outputs, and running them again."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable

from tf_lsp.api import behaviours
from tf_lsp.api.stand_ins import is_stand_in
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import attribute, model, observe, target_of
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.interpreter import invocation
from tf_lsp.inference.values.arguments import Argument
from tf_lsp.inference.values.base import FAILED, NONE, UNKNOWN, Unknown, Value
from tf_lsp.inference.values.nests import flatten, leaves, map_leaves, paired_leaves, tensors_in
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.tensors import Operation, Tensor
from tf_lsp.models.arrays.operands import item_arguments
from tf_lsp.models.keras import facts
from tf_lsp.models.keras.layers.calling import apply_layer
from tf_lsp.models.keras.layers.layer_call import LayerCall, shape_rule
from tf_lsp.models.keras.mixing import require_own_inputs
from tf_lsp.models.keras.models import feeding
from tf_lsp.models.keras.models.naming import require_unique_names
from tf_lsp.models.keras.own_functions import require_result
from tf_lsp.models.keras.structure import (
    BUILT,
    LAYER,
    MODEL,
    NETWORK,
    Network,
    is_input,
    is_layer,
    is_layer_class,
    layer_behind,
    may_be_in_functional_model,
)
from tf_lsp.models.tensorflow.v1.graph.resources import weights_of
from tf_lsp.syntax.nodes import Attribute, Node


@model(f"{MODEL}.__init__")
def construct(call: Invocation) -> Value:
    run, layer = call.run, call.instance
    inputs, outputs = _end(call, 0, "inputs", "input"), _end(call, 1, "outputs", "output")
    if inputs is None or outputs is None:
        if call.given.is_open:
            run.set(layer, BUILT, None)
        return NONE
    for each in (part for end in (inputs, outputs) for part in item_arguments(end) or [end]):
        require_result(call, each, "input")
        if is_layer(each.value) or is_layer_class(each.value):
            call.fail(facts.LayerAsTensor(call.node, each))
    require_own_inputs(call, inputs)
    network = connect(call, inputs, outputs.value)
    is_old_package = (
        is_stand_in(call.run.api, layer.symbol)
        and call.version not in behaviours.KERAS_PACKAGE_MAY_BE_ALIAS
    )
    if is_old_package or call.version not in behaviours.OPS_BECOME_LAYERS:
        _require_layers(call, network)
    require_unique_names(call, (*leaves(network.inputs), *(x.call.receiver for x in network.steps)))
    run.set(layer, NETWORK, network)
    run.set(layer, BUILT, True)
    return NONE


def _require_layers(call: Invocation, network: Network) -> None:
    if not all(map(is_input, leaves(network.inputs))):
        return
    layers = (step.call for step in network.steps if is_layer(step.call.receiver or UNKNOWN))
    for value in (network.outputs, *(each.positional(0) for each in layers)):
        for leaf in leaves(value):
            if isinstance(leaf, Tensor) and leaf.op in network.steps and not layer_behind(leaf):
                call.fail(facts.OpOutsideLayer(call.node, leaf))


def _end(call: Invocation, position: int, *names: str) -> Argument | None:
    given = call.given.positional
    return call.argument(*names) or (given[position] if position < len(given) else None)


def sources_of(op: Operation) -> list[Value]:
    """What the call was given, which for a layer is not what its inner ops read."""
    given = [*filter(None, [op.call.receiver]), *op.call.given.values()]
    found = (leaf for value in given for leaf in leaves(value))
    return [each for each in found if _may_be_computed(each)]


def _may_be_computed(value: Value) -> bool:
    if isinstance(value, Tensor):
        return value.kind != "variable"
    return isinstance(value, Unknown) and not value.inert


def connect(call: Invocation, inputs: Argument, outputs: Value) -> Network:
    """Find the steps in order, each after those that it reads."""
    starts = tensors_in(inputs.value)
    is_sure = starts is not None and all(each.op for each in starts)
    if is_sure and (call.version not in behaviours.MODEL_STARTS_MID_GRAPH and not call.keras3):
        is_sure = all(is_input(each) or layer_behind(each) for each in starts or ())
        starts = tuple(filter(is_input, starts or ())) if is_sure else starts
    steps, loose_ends = _trace_back(list(flatten(outputs.frozen())), set(starts or ()))
    for value in filter(is_input, loose_ends):
        if is_sure and all(start.op is not value.op for start in starts or ()):
            call.fail(facts.DisconnectedGraph(call.node, inputs, value))
    complete = is_sure and all(map(is_input, loose_ends))
    return Network(inputs.value.frozen(), outputs.frozen(), steps, complete)


def steps_behind(values: Iterable[Value], inputs: Value) -> tuple[Operation, ...]:
    return _trace_back([leaf for each in values for leaf in leaves(each)], set(leaves(inputs)))[0]


def _trace_back(
    outputs: list[Value], starts: Container[Value]
) -> tuple[tuple[Operation, ...], list[Value]]:
    """The steps, and the other inputs and unknown values at which the way back ends."""
    steps: dict[Operation, bool] = {}
    loose_ends = []
    pending = [(value, False) for value in reversed(outputs)]
    while pending:
        value, is_ready = pending.pop()
        op = value.op if isinstance(value, Tensor) else None
        if value in starts or (op in steps and not is_ready):
            continue
        if op is None or is_input(value):
            loose_ends.append(value)
        elif is_ready:
            steps[op] = steps.pop(op)
        else:
            steps[op] = True
            pending.append((value, True))
            pending += ((source, False) for source in reversed(sources_of(op)))
    return tuple(steps), loose_ends


@shape_rule("Model")
def apply_network(applied: LayerCall) -> Value:
    network = applied.layer.get(NETWORK)
    if network is None:
        return applied.call.unseen()
    return feeding.run_model(applied, lambda given, feed: replay(applied.run, network, given, feed))


def replay(run: Run, network: Network, given: Value, feed: facts.Feed) -> Value:
    if run.steps > run.step_limit:
        return UNKNOWN
    new = dict(paired_leaves(network.inputs, given))

    def renewed(value: Value) -> Value:
        if value in new and not isinstance(value, Unknown):  # all unknown values look alike
            return new[value]
        return UNKNOWN if may_be_in_functional_model(value) else value

    for op in network.steps:
        sources = sources_of(op)
        if is_layer(op.call.receiver or UNKNOWN) or any(each in new for each in sources):
            result = _repeat(run, op, renewed, feed)
            if result is FAILED:
                return FAILED
            new.update(paired_leaves(op.call.result, result))
    return map_leaves(run, network.outputs, renewed)


def _repeat(run: Run, op: Operation, renewed: Callable[[Value], Value], feed: facts.Feed) -> Value:
    call = op.call

    def argument(each: Argument) -> Argument:
        return each._replace(value=map_leaves(run, each.value, renewed))

    given = call.given._replace(
        positional=tuple(map(argument, call.given.positional)),
        keywords={name: argument(each) for name, each in call.given.keywords.items()},
    )
    if call.receiver is not None and is_layer(call.receiver):
        return apply_layer(run, call.receiver, given, call.node, feed)
    target = target_of(call.names)
    receiver = call.receiver and renewed(call.receiver)
    if target.model is None or weights_of(op) or isinstance(receiver, Unknown):
        return UNKNOWN
    return invocation.invoke(
        run,
        target,
        given,
        call.node,
        symbol=call.symbol,
        receiver=receiver,
        operator=call.operator,
        keep=False,
    ).result


@attribute(f"{MODEL}.add")
def refuse_add(run: Run, network: Instance, node: Node) -> Value | None:
    """The index cannot tell, since `Model` objects include those of its subclass `Sequential`."""
    is_functional = network.get(NETWORK) is not None and network.exact and network.cls is None
    if not (is_functional and network.symbol and isinstance(node, Attribute)):
        return None
    run.record(facts.AddedToNetwork(node))
    run.raise_error("AttributeError")
    return FAILED


@observe(f"{LAYER}.add_loss")
def refuse_symbolic_loss(call: Invocation) -> None:
    given = call.argument("loss")
    is_symbolic_loss = given and isinstance(given.value, Tensor) and given.value.kind == "keras"
    if call.keras3 and is_symbolic_loss and call.instance.get(NETWORK) is not None:
        call.run.record(facts.LossOnNetwork(call.node))
