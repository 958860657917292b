"""`Sequential`: a stack of layers, applied as they are added once its input is known."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from tf_lsp.api import behaviours
from tf_lsp.inference.core.callbacks import Closure
from tf_lsp.inference.core.invocation import Abandoned, Invocation
from tf_lsp.inference.core.registry import model
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.arguments import Argument, Arguments
from tf_lsp.inference.values.base import FAILED, NONE, UNKNOWN, OneOf, Value, is_none
from tf_lsp.inference.values.containers import Sequence, known_items
from tf_lsp.inference.values.objects import ApiValue, Choice, Function, Instance
from tf_lsp.inference.values.state import StateKey
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.models.arrays.operands import item_arguments
from tf_lsp.models.keras import facts, mixing, settings
from tf_lsp.models.keras.dimensions import refuse_integer_shape, shape_from
from tf_lsp.models.keras.layers.calling import apply_layer
from tf_lsp.models.keras.layers.layer_call import LayerCall, shape_rule
from tf_lsp.models.keras.models import feeding, inputs
from tf_lsp.models.keras.models.naming import require_unique_names
from tf_lsp.models.keras.sketching import STEPS, repeated, run_steps
from tf_lsp.models.keras.structure import (
    BUILT,
    SEQUENTIAL,
    STACK,
    STACK_INPUT,
    STACK_OUTPUT,
    is_input,
    is_layer,
    is_layer_class,
    layer_behind,
)
from tf_lsp.syntax.nodes import Node

T = TypeVar("T")

# For each place in the stack: where its layer is written, and what that first gave.
STACK_NODES: StateKey[tuple[Node, ...]] = StateKey("places", (), across_cells=True)
STACK_RESULTS: StateKey[tuple[Value, ...]] = StateKey("outputs", (), across_cells=True)


@model(f"{SEQUENTIAL}.__init__")
def construct(call: Invocation) -> Value:
    given = call.argument("layers")
    call.run.set(call.instance, STACK, ())
    if call.is_none("layers") or given is None:
        if not call.is_none("layers"):
            _forget_stack(call)
        return NONE
    layers = item_arguments(given)
    takes_one = not call.keras3 and call.version in behaviours.SEQUENTIAL_TAKES_LONE_LAYER
    if layers is None and is_layer(given.value) and takes_one:
        layers = [given]
    if layers is None and call.run.sketching and isinstance(given.value, Sequence):
        layers = [given._replace(value=repeated(given.value.items.element))]
    if layers is None:
        _forget_stack(call)
    for layer in layers or ():
        _append(call, layer)
    return NONE


@model(f"{SEQUENTIAL}.add")
def add(call: Invocation) -> Value:
    given = call.argument("layer")
    try:
        if given is None or (not call.is_none("rebuild") and call.flag("rebuild") is not True):
            _forget_stack(call)
        else:
            _append(call, given)
    except Abandoned:
        _forget_stack(call)
        raise
    return NONE


@contextmanager
def keeping_layers(run: Run, stack: Instance) -> Iterator[None]:
    """Around code that may reach a model, but does not add or remove its layers."""
    keys: tuple[StateKey[Any], ...] = (STACK, STACK_INPUT, STACK_OUTPUT)
    before = [(key, stack.get(key)) for key in keys] if stack.is_a(SEQUENTIAL) else []
    yield
    for key, value in before:
        if stack.get(key) is None:
            run.set(stack, key, value)


def _forget_stack(call: Invocation) -> None:
    call.run.forget(call.instance, *call.given.values())
    if call.run.sketching:  # which forgets no object's state
        call.run.set(call.instance, STACK, None)
        call.run.set(call.instance, STEPS, None)
        call.run.set(call.instance, STACK_OUTPUT, None)


def _append(call: Invocation, given: Argument) -> None:
    run, stack, layer = call.run, call.instance, given.value
    _require_layer(call, given)
    layers, last = stack.get(STACK), stack.get(STACK_OUTPUT) or UNKNOWN
    if layers == () and is_none(last):
        last = _first_input(call, layer)
        run.set(stack, STACK_INPUT, last)
        run.set(stack, STACK_OUTPUT, last)
        run.set(stack, BUILT, False if is_none(last) else isinstance(last, Tensor) or None)
        if isinstance(layer, Tensor) or (is_layer(layer) and layer.is_a(inputs.INPUT_LAYER)):
            return
    if run.sketching and (steps := stack.get(STEPS)) is not None:
        run.set(stack, STEPS, (*steps, layer))
    if layers is not None:
        run.set(stack, STACK, (*layers, layer))
        _put(run, stack, STACK_NODES, len(layers), given.node)
        require_unique_names(call, (*layers, layer))
    if not is_none(last):
        output = _apply(run, layer, Argument(last, _maker(last) or given.node), given.node, None)
        run.set(stack, STACK_OUTPUT, output)
        if layers is not None:
            _put(run, stack, STACK_RESULTS, len(layers), output.frozen())


def _put(run: Run, stack: Instance, key: StateKey[tuple[T, ...]], place: int, item: T) -> None:
    """In place of anything that `pop` has left there."""
    before = stack.get(key)
    if before is not None and len(before) >= place:
        run.set(stack, key, (*before[:place], item))


def _first_input(call: Invocation, first: Value) -> Value:
    if is_layer(first):
        return inputs.input_declared_by(call, first)
    if call.run.sketching and isinstance(first, Closure | OneOf | Choice):
        return NONE
    return first if is_input(first) or first is FAILED else UNKNOWN


def _require_layer(call: Invocation, given: Argument) -> None:
    value = given.value
    is_function = isinstance(value, Function) or (
        isinstance(value, ApiValue) and value.symbol.kind == "function"
    )
    is_output = layer_behind(value) is not None
    cls = value.cls if isinstance(value, Instance) and value.exact else None
    is_plain_object = cls and not (cls.has_unknown_base or is_layer(value)) and call.keras3
    if (
        is_function
        or is_output
        or is_plain_object
        or is_layer_class(value)
        or known_items(value) is not None
    ):
        call.fail(facts.NotALayer(call.node, given))
    mixing.require_own_layer(call, given)


def _maker(value: Value) -> Node | None:
    """Where the layer or the `Input` that gave this tensor is written."""
    if layer := layer_behind(value):
        return layer.node
    return value.origin if isinstance(value, Tensor) else None


def _apply(run: Run, layer: Value, source: Argument, node: Node, feed: facts.Feed | None) -> Value:
    if layer is FAILED or source.value is FAILED:
        return FAILED
    if not isinstance(layer, Instance):
        return run.call(layer, Arguments((source,)), node) if run.sketching else UNKNOWN
    return apply_layer(run, layer, Arguments((source,)), node, feed)


def _run_stack(run: Run, stack: Instance, source: Argument, feed: facts.Feed | None) -> Value:
    outputs: list[Value] = []
    place = source.node

    def apply(layer: Value, x: Value) -> Value:
        nonlocal place
        given = source._replace(value=x) if not outputs else Argument(x, place)
        place = (layer.node if isinstance(layer, Instance) else None) or place
        output = _apply(run, layer, given, place, feed)
        outputs.append(output.frozen())
        return output

    steps = stack.get(STEPS) or stack.get(STACK) or (UNKNOWN,)
    result = run_steps(run, steps, source.value, apply, source.node)
    if stack.get(STACK_RESULTS) == ():
        run.set(stack, STACK_RESULTS, tuple(outputs))
    return result


@shape_rule("Sequential")
def apply_stack(applied: LayerCall) -> Value:
    def run_on(source: Value, feed: facts.Feed) -> Value:
        return _run_stack(applied.run, applied.layer, applied.given._replace(value=source), feed)

    return feeding.run_model(applied, run_on)


@model(f"{SEQUENTIAL}.build")
def build(call: Invocation) -> Value:
    run, stack = call.run, call.instance
    given, first = call.argument("input_shape"), stack.get(STACK_INPUT)
    if not call.keras3:
        refuse_integer_shape(call, "input_shape")
    if given and first is not None and is_none(first) and not stack.cls:
        shape = shape_from(given.value, call.node) if given.value.type_names != ("int",) else None
        source = inputs.new_input(run, given.node, settings.floatx(run), shape)
        run.set(stack, STACK_INPUT, source)
        run.set(stack, STACK_OUTPUT, _run_stack(run, stack, Argument(source, given.node), None))
    run.set(stack, BUILT, True)
    return NONE


@model(f"{SEQUENTIAL}.pop")
def pop(call: Invocation) -> Value:
    run, stack = call.run, call.instance
    layers, last = stack.get(STACK), stack.get(STACK_OUTPUT) or UNKNOWN
    if layers is None or len(layers) < 2 or not is_layer(layers[-1]):
        _forget_stack(call)
        return UNKNOWN
    if not is_none(last):
        before = last.op.call.positional(0) if isinstance(last, Tensor) and last.op else UNKNOWN
        run.set(stack, STACK_OUTPUT, before)
    run.set(stack, STACK, layers[:-1])
    run.set(stack, STEPS, layers[:-1] if run.sketching else None)
    return layers[-1] if call.keras3 else UNKNOWN
