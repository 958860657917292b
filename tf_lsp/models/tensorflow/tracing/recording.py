"""Whether a tape has recorded a way from the sources to the target."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from tf_lsp.inference.core.hooks import Hook
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.values.arguments import Argument
from tf_lsp.inference.values.base import Unknown, Value
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.inference.values.containers import Dict, Items, Sequence, known_items
from tf_lsp.inference.values.nests import leaves
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.state import StateKey
from tf_lsp.inference.values.tensors import Array, Operation, Tensor
from tf_lsp.models.arrays.operands import INTEGERS
from tf_lsp.models.tensorflow.tracing import facts
from tf_lsp.models.tensorflow.tracing.replacing import ASSIGNMENTS, REPLACES
from tf_lsp.models.tensorflow.v1.graph.gradient_flow import gradient_path, hides_inputs
from tf_lsp.syntax import nodes

WATCHED: StateKey[frozenset[Value]] = StateKey("watched", frozenset())
# Whether its block has ended, and no code ran in it that is not followed.
BLOCK_IS_SEEN: StateKey[bool] = StateKey("block is seen", False)
# Each source costs a walk through the recording.
_MOST_SOURCES = 16
_GATHERS = ("tf.gather", "tf.nn.embedding_lookup", "tf.Variable.sparse_read")
# The variables that a call reads besides its arguments; None if that is not known.
layer_weights: Hook[[ApiCall], tuple[Tensor, ...]] = Hook()


@dataclass(slots=True, eq=False, repr=False)
class _Recording:
    """What lies behind a target, as far as the tape saw it being made."""

    reached: list[Tensor] = field(default_factory=list)
    # Tensors that recorded ops read as NumPy arrays, with the calls that converted them.
    converted: list[tuple[Value, nodes.Node]] = field(default_factory=list)
    complete: bool = True
    # Whether a recorded call reads tensors besides its arguments, as a layer does.
    hides_inputs: bool = False


def _behind(target: Value, tape: Instance) -> _Recording:
    found, pending = _Recording(), list(leaves(target))
    seen: set[Operation] = set()
    for value in pending:
        if not isinstance(value, Tensor):
            found.complete = False
            continue
        found.reached.append(value)
        operation = value.op
        if value.kind == "variable" or operation in seen:
            continue
        if operation is None or operation.context.tapes is None:
            found.complete = False
        elif tape in operation.context.tapes:
            seen.add(operation)
            hides = hides_inputs(operation.call)
            weights = layer_weights(operation.call) if hides else ()
            found.hides_inputs |= hides
            found.complete &= weights is not None
            pending += weights or ()
            found.converted += _conversions(operation)
            pending += operation.inputs
    return found


def _conversions(operation: Operation) -> Iterator[tuple[Value, nodes.Node]]:
    for given in operation.call.given.values():
        for leaf in leaves(given):
            if (source := leaf.provenance) and isinstance(source.subject, Tensor):
                yield source.subject, source.node


def sources_with_dense_gradient(call: Invocation) -> list[Tensor]:
    """Another source may get None, or slices if it is gathered from."""
    target, sources = call.value("target"), list(leaves(call.value("sources")))
    behind = _behind(target, call.instance)
    is_seen = behind.complete or call.instance.get(BLOCK_IS_SEEN)
    gathers = any(each.op and each.op.call.is_a(*_GATHERS) for each in behind.reached)
    if gathers or not is_seen or len(sources) > _MOST_SOURCES:
        return []
    reached = (x for x in sources if isinstance(x, Tensor) and x in behind.reached)
    plain = (x for x in reached if x.kind in ("dense", "variable"))
    return [x for x in plain if gradient_path(target, partial(operator.is_, x)).reaches]


def require_gradient(call: Invocation, tape: Instance) -> None:
    """Record why the gradient is None, where it surely is."""
    argument = call.argument("sources", "source")
    if argument is None:
        return
    sources = argument.value
    if isinstance(sources, WeightList) and sources.variables == ():
        call.fail(facts.CutPath(call.node, call, tape, argument.node, "empty"))
    if tape.get(WATCHED) is not None:  # or else `watch` has refused it already
        require_tensors(call, argument)
    if (
        _are_variables(call.value("target"))
        and isinstance(sources, Tensor)
        and sources.kind == "dense"
    ):
        call.fail(facts.CutPath(call.node, call, tape, argument.node, "order"))
    items = (
        list(leaves(sources)) if isinstance(sources, Dict) else known_items(sources) or [sources]
    )
    written = argument.node.items if isinstance(argument.node, nodes.Display) else ()
    for index, source in enumerate(items):
        if isinstance(source, Tensor):
            _require_source(
                call, tape, source, written[index] if len(written) == len(items) else argument.node
            )
    _require_path(call, tape, _source_test(tape, sources))


def _are_variables(value: Value) -> bool:
    return isinstance(value, WeightList) or all(
        isinstance(each, Tensor) and each.kind == "variable"
        for each in known_items(value) or [value]
    )


def require_tensors(call: Invocation, given: Argument) -> None:
    """Keras 3's variables are sources, but cannot be watched."""
    is_watch = call.is_a("tf.GradientTape.watch")
    if is_watch and call.run.api.keras3 and isinstance(given.value, WeightList):
        if given.value.variables:
            call.fail(facts.UntrackableArgument(given.node, call, given.value))
    elif any(isinstance(leaf, Array) for leaf in leaves(given.value)):
        call.fail(facts.UntrackableArgument(given.node, call, given.value))


def _require_source(call: Invocation, tape: Instance, source: Tensor, written: nodes.Node) -> None:
    if source.dtype in INTEGERS:
        call.fail(facts.IntegerSource(call.node, call, tape, source, written))
    watched, operation = tape.get(WATCHED), source.op
    if watched is None or operation is None:
        return
    if source in watched:
        if _is_watched_late(call, tape, source) and _is_unwatched(source, tape, watched - {source}):
            call.fail(facts.UnwatchedSource(call.node, call, tape, source, written))
        return
    if source.kind == "variable":
        if (assignment := operation.get(REPLACES)) and assignment.target.text == written.text:
            call.fail(facts.ReplacedSource(call.node, call, tape, assignment))
        made = operation.call
        is_frozen = (
            made.is_a("tf.Variable")
            and made.argument("trainable")
            and made.flag("trainable") is False
        )
        is_manual = tape.constructor and tape.constructor.flag("watch_accessed_variables") is False
        if is_frozen or is_manual:
            call.fail(facts.UnwatchedSource(call.node, call, tape, source, written))
    elif source.kind == "dense" and _is_unwatched(source, tape, watched):
        if assignment := operation.get(REPLACES):
            call.fail(facts.ReplacedSource(call.node, call, tape, assignment))
        call.fail(facts.UnwatchedSource(call.node, call, tape, source, written))


def _is_watched_late(call: Invocation, tape: Instance, source: Tensor) -> bool:
    """Whether the target was complete before anything was watched."""
    target = call.value("target")
    if not isinstance(target, Tensor) or target.op is None or target is source:
        return False
    if tape not in (target.op.context.tapes or ()):
        return False
    made = False
    for fact in call.run.earlier_facts():
        if isinstance(fact, ApiCall) and fact.is_a("tf.GradientTape.watch") and made:
            return False
        made |= fact is target.op.call
        if fact is tape.constructor:
            return made
    return False


def _is_unwatched(source: Tensor, tape: Instance, watched: frozenset[Value]) -> bool:
    """A tensor that the tape saw being made from a watched one is watched too."""
    behind = _behind(source, tape)
    return behind.complete and not any(x.kind == "variable" or x in watched for x in behind.reached)


def _source_test(tape: Instance, sources: Value) -> Callable[[Tensor], bool]:
    """Tells whether a tensor may be one of the sources."""
    given = list(leaves(sources))
    if isinstance(sources, WeightList) and sources.variables:
        given = list(sources.variables)
    elif isinstance(sources, WeightList):
        return lambda tensor: tensor.kind == "variable"
    if all(isinstance(each, Tensor) and each.op for each in given):
        ops = {each.op for each in given if isinstance(each, Tensor)}
        return lambda tensor: tensor.op in ops or (tensor.op is None and tensor.kind == "variable")
    watched = tape.get(WATCHED)
    return lambda tensor: tensor.kind == "variable" or watched is None or tensor in watched


def _require_path(call: Invocation, tape: Instance, is_source: Callable[[Tensor], bool]) -> None:
    target = call.value("target")
    left = target.provenance
    if left and isinstance(left.subject, Tensor) and gradient_path(left.subject, is_source).reaches:
        call.fail(facts.CutPath(call.node, call, tape, left.node, "numpy"))
    behind = _behind(target, tape)
    if not any(map(is_source, behind.reached)) and (
        behind.complete or (not behind.hides_inputs and _reads_no_variable(call, tape))
    ):
        for subject, node in behind.converted:
            if gradient_path(subject, is_source).reaches:
                call.fail(facts.CutPath(call.node, call, tape, node, "numpy"))
        for tensor in behind.reached:
            if tensor.op and _is_copy(tensor.op, tape, is_source):
                call.fail(facts.CutPath(call.node, call, tape, tensor.op.node, "variable"))
            if store := _store_into(call, tape, tensor, is_source):
                call.fail(facts.CutPath(call.node, call, tape, store, "assignment"))
            is_outside = tensor.op and tape not in (tensor.op.context.tapes or ())
            if tensor.op and is_outside and _depends(tensor, is_source):
                call.fail(facts.Unrecorded(call.node, call, tape, _maker(call, tensor, tensor.op)))
    flow = gradient_path(target, is_source)
    is_meant = flow.cut and any("stop_gradient" in name for name in flow.cut.call.names)
    if flow.reaches is False and flow.cut and not is_meant:
        call.fail(facts.CutPath(call.node, call, tape, flow.cut.node, "op"))
    sources = call.value("sources")
    is_named = isinstance(sources, Tensor) or (
        isinstance(sources, WeightList) and sources.variables
    )
    if is_named and behind.complete and not any(map(is_source, behind.reached)):
        call.fail(facts.CutPath(call.node, call, tape, call.node, "nothing"))


def _reads_no_variable(call: Invocation, tape: Instance) -> bool:
    """Then the values that are not known, such as labels, lead to no weight either."""
    if not isinstance(call.value("sources"), WeightList) or not tape.get(BLOCK_IS_SEEN):
        return False
    for fact in call.run.earlier_facts():
        if fact is tape.constructor:
            return True
        is_recorded = isinstance(fact, ApiCall) and tape in (fact.context.tapes or ())
        if isinstance(fact, ApiCall) and is_recorded and _may_read_variable(fact, tape):
            return False
    return False


def _may_read_variable(call: ApiCall, tape: Instance) -> bool:
    operands = (
        leaf for value in (call.receiver, *call.given.values()) if value for leaf in leaves(value)
    )
    is_direct = any(isinstance(x, Tensor) and x.kind == "variable" for x in operands)
    return is_direct or (call.receiver is not tape and hides_inputs(call))


def _is_copy(operation: Operation, tape: Instance, is_source: Callable[[Tensor], bool]) -> bool:
    """Whether it makes a variable, under the tape, from what depends on the sources."""
    made = operation.call
    if not made.is_a("tf.Variable") or tape not in (operation.context.tapes or ()):
        return False
    return bool(gradient_path(made.value("initial_value"), is_source).reaches)


def _store_into(
    call: Invocation, tape: Instance, variable: Tensor, is_source: Callable[[Tensor], bool]
) -> nodes.Node | None:
    """The assignment, under the tape, that gave the variable what depends on the sources."""
    if variable.kind == "variable":
        for fact in call.run.earlier_facts():
            if fact is tape.constructor:
                break
            if isinstance(fact, ApiCall) and fact.receiver is variable and fact.is_a(*ASSIGNMENTS):
                return fact.node if gradient_path(fact.positional(0), is_source).reaches else None
    return None


def _maker(call: Invocation, tensor: Tensor, operation: Operation) -> nodes.Node:
    """The call that gave the tensor, as seen from the function that asks for the gradient."""
    calls = (each for each in call.run.earlier_facts() if isinstance(each, ApiCall))
    made = next((each for each in calls if each.result is tensor), operation.call)
    depth = len(call.site.calls)
    is_deeper = made.site.calls[:depth] == call.site.calls and len(made.site.calls) > depth
    return made.site.calls[depth] if is_deeper else made.node


def _depends(tensor: Tensor, is_source: Callable[[Tensor], bool]) -> bool:
    if tensor.kind == "variable":
        return False
    return bool(gradient_path(tensor, is_source).reaches)


class WeightList(Sequence):
    """A list of unknown length. `variables` stand for all its items, where those are known."""

    __slots__ = ("variables",)

    def __init__(self, variables: tuple[Tensor, ...] | None, each: Tensor) -> None:
        super().__init__("list", Items.like(each))
        self.variables = variables

    def frozen(self, depth: int = 4) -> Value:
        return self


class Gradient(Unknown):
    """That of some item of `weights`: a tensor, slices or None."""

    __slots__ = ("weights",)

    def __init__(self, weights: WeightList) -> None:
        super().__init__("the gradient of a weight")
        self.weights = weights
