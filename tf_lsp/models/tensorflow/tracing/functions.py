"""`tf.function`: its Python body runs once for each kind of arguments, on placeholders."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Final, NamedTuple

from tf_lsp.inference.core.callbacks import Closure
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import attribute, model
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.arguments import Argument, Arguments
from tf_lsp.inference.values.base import NONE, UNKNOWN, Value
from tf_lsp.inference.values.calls import ApiCall, Fact
from tf_lsp.inference.values.containers import known_items
from tf_lsp.inference.values.context import Mode, Trace
from tf_lsp.inference.values.objects import BoundMethod, Instance
from tf_lsp.inference.values.state import Stateful, StateKey, keep
from tf_lsp.models.tensorflow.tracing import boundary, captures, creation, retracing
from tf_lsp.models.tensorflow.tracing.effects import effect_of, lasting_effects
from tf_lsp.models.tensorflow.tracing.facts import (
    FreshLayer,
    FrozenEffect,
    LateCreation,
    RepeatedCreation,
    StaleCapture,
)
from tf_lsp.syntax.nodes import Node

_TYPE: Final = "tf.Function"


class _Traced(NamedTuple):
    key: Hashable
    node: Node
    result: Value
    # The facts of Python work that an eager call would do again.
    repeats: tuple[Fact, ...]
    captured: captures.Captures


_TRACES: StateKey[tuple[_Traced, ...]] = StateKey("traces", ())
RUNS_EAGERLY: StateKey[bool] = StateKey("runs eagerly", False, forget=keep, across_cells=True)


class TracedFunction(Stateful):
    __slots__ = ("function", "loops", "made")

    def __init__(self, run: Run, function: Value, made: ApiCall) -> None:
        super().__init__(run.heap)
        self.function = function
        self.made = made
        self.loops = run.site.loops

    @property
    def type_names(self) -> tuple[str, ...]:
        return (_TYPE,)

    def parts(self) -> list[Value]:
        return [self.function]

    def describe(self) -> str:
        return "tf.function"


@model("tf.function")
def make_function(call: Invocation) -> Value:
    if not call.is_none("func"):
        return TracedFunction(call.run, call.value("func"), call)
    return Closure(
        lambda run, given, node: TracedFunction(run, next(iter(given.values()), UNKNOWN), call)
    )


@model("tf.config.run_functions_eagerly", "tf.config.experimental_run_functions_eagerly")
def run_functions_eagerly(call: Invocation) -> Value:
    call.run.set(call.run.world, RUNS_EAGERLY, call.flag("run_eagerly"))
    return NONE


@model(f"{_TYPE}.__get__")
def bind_method(call: Invocation) -> Value:
    """Each object has a `tf.function` of its own, with its own traces."""
    unbound, owner = call.receiver, call.positional(0)
    assert isinstance(unbound, TracedFunction)
    if not isinstance(owner, Instance):
        return UNKNOWN
    known = owner.get(_METHODS) or ()
    bound = next((each for made_from, each in known if made_from is unbound), None)
    if bound is None:
        bound = TracedFunction(call.run, BoundMethod(unbound.function, owner), unbound.made)
        call.run.set(owner, _METHODS, (*known, (unbound, bound)))
    return bound


_METHODS: StateKey[tuple[tuple[Value, TracedFunction], ...]] = StateKey("traced methods", ())


@attribute(f"{_TYPE}.python_function")
def python_function(_run: Run, traced: TracedFunction, _node: Node) -> Value:
    return traced.function


@model(f"{_TYPE}.__call__")
def call_traced(call: Invocation) -> Value:
    traced, run = call.receiver, call.run
    assert isinstance(traced, TracedFunction)
    runs_eagerly = run.world.get(RUNS_EAGERLY)
    if runs_eagerly is not False:
        with run.within(mode=call.mode if runs_eagerly else Mode.UNKNOWN):
            return run.call(traced.function, call.given, call.node)
    inputs = (traced, call.given, call.context)
    arguments = run.reuse.part(run, call.node, lambda *_: _converted(call, traced), inputs)
    key = boundary.trace_key(arguments)
    earlier = traced.get(_TRACES) or ()
    retracing.note_call(call, traced, arguments)
    known = next((each for each in earlier if key is not None and each.key == key), None)
    if known is None:
        unbuilt, start = creation.unbuilt_arguments(arguments), len(run.record_in.facts)
        known = _trace(call, traced, arguments, key)
        if earlier:
            _note_late_creation(call, unbuilt, run.record_in.facts[start:], earlier[0])
        run.set(traced, _TRACES, (*earlier, known)[-retracing.MANY_TRACES :])
        if call.site.standalone and not call.site.calls:
            _note_frozen(
                call, [each for each in known.repeats if effect_of(each) == "random"], None
            )
    else:
        _note_frozen(call, known.repeats, call.node)
        for stale in captures.changed(traced.function, known.captured):
            run.record(StaleCapture(call.node, stale.text, known.node))
    return boundary.outside(call, known.result)


def _converted(call: Invocation, traced: TracedFunction) -> Arguments:
    given, made = call.given, traced.made
    if not made.is_none("input_signature"):
        specs = known_items(made.value("input_signature")) or ()
        padded = (*specs, *[UNKNOWN] * len(given.positional))
        positional = tuple(
            each._replace(value=boundary.by_signature(call, each, spec))
            for each, spec in zip(given.positional, padded, strict=False)
        )
        if given.more_positional and not given.positional and not given.keywords:
            unseen = Argument(UNKNOWN, call.node)
            positional = tuple(
                Argument(boundary.by_signature(call, unseen, spec), call.node) for spec in specs
            )
        keywords = {name: each._replace(value=UNKNOWN) for name, each in given.keywords.items()}
        return given._replace(positional=positional, keywords=keywords)
    relaxed = made.flag("reduce_retracing", "experimental_relax_shapes") is not False

    def convert(each: Argument) -> Argument:
        return each._replace(value=boundary.symbolic(call, each.value, relaxed=relaxed))

    keywords = {name: convert(each) for name, each in given.keywords.items()}
    return given._replace(positional=tuple(map(convert, given.positional)), keywords=keywords)


def _trace(
    call: Invocation, traced: TracedFunction, arguments: Arguments, key: Hashable | None
) -> _Traced:
    run = call.run
    trace = Trace("function", call.node, traced.made.flag("autograph"), traced, keeps_inputs=True)
    start = len(run.record_in.values)
    result, facts = _run_body(call, traced, arguments, trace)
    # Values are noted for the analysed file only.
    evaluated = {node for node, _ in run.record_in.values[start:]}
    captured = captures.captures_of(
        traced.function, lambda node: node in evaluated or node.source is not run.source
    )
    repeats: list[Fact] = []
    if any(map(effect_of, facts)) or any(creation.creations_in(facts)):
        # What is meant for the first call alone does not happen on a second run.
        record = run.record_in
        position, seen = run.heap.fork(), (len(record.facts), len(record.values))
        repeats = _run_body(call, traced, arguments, trace)[1]
        run.heap.undo(position)
        del record.facts[seen[0] :], record.values[seen[1] :]
        _note_creations(call, repeats)
    effects = tuple(fact for fact in lasting_effects(facts, repeats) if _is_sure(call, fact))
    return _Traced(key, call.node, result.frozen(), effects, captured)


def _run_body(
    call: Invocation, traced: TracedFunction, arguments: Arguments, trace: Trace
) -> tuple[Value, list[Fact]]:
    run = call.run
    start = len(run.record_in.facts)
    with run.within(mode=Mode.TRACED, trace=trace, graph=None, control_inputs=()):
        result = run.call(traced.function, arguments, call.node)
    return result, run.record_in.facts[start:]


def _is_sure(call: Invocation, fact: Fact) -> bool:
    """Under a Python test that we could not decide, it may be meant for the first call."""
    inner = fact.site.branches[len(call.site.branches) :]
    return fact.mode is Mode.TRACED and all("tf.Tensor" in value.type_names for _, value in inner)


def _note_creations(call: Invocation, repeats: list[Fact]) -> None:
    if call.mode is Mode.GRAPH or call.version.is_1x:
        return
    facts = call.run.record_in.facts
    for fact, node in creation.creations_in(repeats):
        if _is_sure(call, fact):
            call.run.reuse.note_fact_read(0)
            facts[:] = [x for x in facts if not (isinstance(x, FreshLayer) and x.node is node)]
            with call.run.at(fact.site):
                is_unnoticed = bool(creation.is_built_unnoticed(call.run, fact))
                call.run.record(RepeatedCreation(node, call.node, is_unnoticed))


def _note_frozen(call: Invocation, facts: tuple[Fact, ...] | list[Fact], at: Node | None) -> None:
    for fact in facts:
        if effect := effect_of(fact):
            with call.run.at(fact.site):
                call.run.record(FrozenEffect(fact.node, effect, fact, at))


def _note_late_creation(
    call: Invocation, unbuilt: list[Argument], facts: list[Fact], first: _Traced
) -> None:
    if call.mode is Mode.GRAPH or call.version.is_1x:
        return
    for argument in unbuilt:
        if (fact := creation.building_of(argument.value, facts)) and _is_sure(call, fact):
            call.run.record(LateCreation(argument.node, call.node, first.node))
            return
