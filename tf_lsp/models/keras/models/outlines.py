"""A copy of what is known of a model at one moment, which outlasts the run's changing state."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, Literal, NamedTuple

from tf_lsp.api.applications import application_names
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import observe
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.base import NONE, UNKNOWN, Value, is_none
from tf_lsp.inference.values.calls import Fact
from tf_lsp.inference.values.heap import UNSET
from tf_lsp.inference.values.nests import flatten, leaves
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.tensors import Operation, Tensor
from tf_lsp.models.keras.facts import LayerFailed
from tf_lsp.models.keras.layers.call_log import CALLS, ENTERED, Call, has_failed
from tf_lsp.models.keras.layers.parameters import (
    METRIC,
    PARTS,
    ParameterCount,
    count_parameters,
    count_so_far,
    is_application,
)
from tf_lsp.models.keras.models.functional import sources_of, steps_behind
from tf_lsp.models.keras.models.last_sight import record_outline
from tf_lsp.models.keras.models.sequential import STACK_NODES, STACK_RESULTS
from tf_lsp.models.keras.structure import (
    BUILT,
    MODEL,
    NETWORK,
    SEQUENTIAL,
    STACK,
    STACK_INPUT,
    Network,
    declared_outputs,
    ends_of,
    is_layer,
)
from tf_lsp.syntax.nodes import Node

_MAX_NESTING: Final = 6
Composition = Literal["sequential", "functional", "subclassed", "application"]


class Member(NamedTuple):
    """A layer, an op between layers, or something unknown in a layer's place."""

    value: Value
    node: Node | None
    calls: tuple[Call, ...]
    parameters: ParameterCount | None = None
    # The attribute of a subclass that holds it.
    attribute: str | None = None
    inner: Outline | None = None
    # In a subclass, Keras shows a nested model with the output that it was made with.
    declared: Value | None = None


class Outline(NamedTuple):
    model: Instance
    composition: Composition
    inputs: tuple[Value, ...]
    # Each input, with what a subclass's `call` got for it.
    entered: tuple[tuple[Value, Value], ...]
    members: tuple[Member, ...]
    # Whether it surely has no other layers.
    complete: bool
    built: bool | None
    parameters: ParameterCount | None


class Outlined(Fact):
    """A model as it is when it is compiled, trained, printed or handed out, or at the end."""

    outline: Outline
    # Whether `summary()` is called here.
    is_printed: bool


@observe(f"{MODEL}.__init__", *(f"keras.applications.{name}" for name in application_names()))
def note_construction(call: Invocation) -> None:
    run, model = call.run, call.receiver or call.result
    if isinstance(model, Instance):
        run.keep(model)


@observe(*(f"{MODEL}.{name}" for name in ("summary", "compile", "fit", "build")))
def note_use(call: Invocation) -> None:
    """Its layers may be forgotten later, along with an object that holds it."""
    _record(call.run, call.instance, call.node, is_printed=call.is_a(f"{MODEL}.summary"))


@observe(f"{MODEL}.add_loss", f"{MODEL}.add_metric")
def note_further_layers(call: Invocation) -> None:
    """Keras 2 takes the layers behind a symbolic loss or metric into the model."""
    if call.instance.get(NETWORK) and not call.keras3:
        call.run.set(call.instance, PARTS, None)


@record_outline.register
def _record_in_passing(run: Run, model: Instance, node: Node) -> None:
    _record(run, model, node)


def _record(run: Run, model: Instance, node: Node, *, is_printed: bool = False) -> None:
    if not run.site.importing and run.sketching is None:
        run.record(Outlined(node, _outline(run, model, (), count_parameters(model)), is_printed))


def _outline(
    run: Run, model: Instance, holders: tuple[Instance, ...], count: ParameterCount | None
) -> Outline:
    composition: Composition
    first_call = next(iter(model.get(CALLS) or ()), Call((), UNKNOWN))
    inputs = tuple(each for each in first_call.sources if not is_none(each))
    has_own_call = model.cls is not None and model.cls.defines("call") is not None
    if (network := model.get(NETWORK)) and not has_own_call:
        composition = "application" if is_application(model) else "functional"
        inputs, members = tuple(flatten(network.inputs)), list(_in_network(run, network))
        is_whole = network.complete or composition == "application"
        complete = is_whole and model.get(PARTS) is not None
    elif model.is_a(SEQUENTIAL) and not has_own_call:
        composition, members = "sequential", list(_in_stack(model))
        declared, stack = model.get(STACK_INPUT) or NONE, model.get(STACK)
        inputs = inputs[:1] if is_none(declared) else (declared,)
        complete = stack is not None and all(map(is_layer, stack))
    else:
        composition, members = "subclassed", list(_in_attributes(model))
        complete = count is not None
    counted = tuple(_counted(run, each, (*holders, model), count is not None) for each in members)
    entered, built = model.get(ENTERED) or (), model.get(BUILT)
    return Outline(model, composition, inputs, entered, counted, complete, built, count)


def _counted(run: Run, member: Member, holders: tuple[Instance, ...], is_final: bool) -> Member:
    layer = member.value
    if not is_layer(layer):
        return member
    count = count_so_far(layer) if is_final else count_parameters(layer)
    is_open = layer not in holders and len(holders) < _MAX_NESTING
    has_layers = layer.cls is not None or layer.is_a(MODEL)
    inner = _outline(run, layer, holders, count) if is_open and has_layers else None
    return member._replace(parameters=count, inner=inner)


def _in_network(run: Run, network: Network) -> Iterator[Member]:
    calls: dict[Value, list[Call]] = {}
    failures = list(_failures_in(run, network)) if has_failed(network.outputs) else []
    before = steps_behind([each.value for fact in failures for each in fact.given], network.inputs)
    for step in dict.fromkeys((*network.steps, *before)):
        layer = step.call.receiver or UNKNOWN
        done = Call(tuple(sources_of(step)), step.call.result.frozen())
        calls.setdefault(layer if is_layer(layer) else step, []).append(done)
    for fact in failures:
        sources = tuple(leaf for each in fact.given for leaf in leaves(each.value))
        calls.setdefault(fact.layer, []).append(Call(sources, UNKNOWN))
    for value, each in calls.items():
        assert isinstance(value, Instance | Operation)
        yield Member(value, value.node, tuple(each))


def _failures_in(run: Run, network: Network) -> Iterator[LayerFailed]:
    """A mistake cuts the outputs off, so the layer at fault is found from the inputs."""
    inputs = set(leaves(network.inputs))
    for fact in reversed(list(run.earlier_facts())):
        if isinstance(fact, LayerFailed) and fact.feed is None:
            given = [leaf for each in fact.given for leaf in leaves(each.value)]
            steps = steps_behind(given, network.inputs)
            read = (*given, *(source for step in steps for source in sources_of(step)))
            if any(isinstance(each, Tensor) and each in inputs for each in read):
                yield fact


def _in_stack(model: Instance) -> Iterator[Member]:
    places, outputs = model.get(STACK_NODES) or (), model.get(STACK_RESULTS) or ()
    for index, layer in enumerate(model.get(STACK) or ()):
        place = places[index] if index < len(places) else None
        calls = (Call((), outputs[index]),) if index < len(outputs) else ()
        yield Member(layer, layer.node if isinstance(layer, Instance) else place, calls)


def _in_attributes(model: Instance) -> Iterator[Member]:
    seen: set[Value] = set()
    for name, cell in model.attributes.items():
        for layer in () if cell.value is UNSET else filter(is_layer, leaves(cell.value)):
            if layer not in seen and not layer.is_a(METRIC):
                seen.add(layer)
                declared = ends_of(layer)[1] if declared_outputs(layer) else None
                calls = layer.get(CALLS) or ()
                yield Member(layer, layer.node, calls, attribute=name, declared=declared)
