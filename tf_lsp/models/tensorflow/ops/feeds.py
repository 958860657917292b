"""Feeds against their placeholders, and the ops of a run again with the shapes that are fed."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, reduce
from typing import Final, NamedTuple

from tf_lsp.inference.core.invocation import Abandoned, Invocation, Unmodelled
from tf_lsp.inference.core.registry import MODELS, listen
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.shapes import partial as shapes
from tf_lsp.inference.shapes.partial import Batch
from tf_lsp.inference.values.arguments import Argument, Binding
from tf_lsp.inference.values.base import Value
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.inference.values.containers import Items, Sequence, SliceValue
from tf_lsp.inference.values.equivalence import are_equivalent
from tf_lsp.inference.values.layouts import uneven_rows
from tf_lsp.inference.values.nests import leaves
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.tensors import Array, Contents, Operation, Tensor
from tf_lsp.models.arrays.conflicts import (
    Conflict,
    Feed,
    FeedConflict,
    RefusedDtype,
    Replay,
    UnevenRows,
)
from tf_lsp.models.arrays.operands import INDICES, NUMBERS, operand_of
from tf_lsp.models.numpy.one_hot import OneHot
from tf_lsp.models.tensorflow.ops.call import REPLAYABLE, OpCall, OpModel
from tf_lsp.models.tensorflow.ops.contents import flattened
from tf_lsp.models.tensorflow.ops.control_flow import Passage, passages_of
from tf_lsp.models.tensorflow.ops.kernel_checks import KERNEL_CHECKS
from tf_lsp.models.tensorflow.v1.graph.assignment import ASSIGNMENTS, check_assignment
from tf_lsp.models.tensorflow.v1.graph.dependencies import dependencies
from tf_lsp.models.tensorflow.v1.graph.facts import SessionRun

# Each tensor of the graph that is better known in this run, and what is known of it.
Refinements = dict[Value, Tensor]
_CHECKS: Final = KERNEL_CHECKS | dict.fromkeys(ASSIGNMENTS, check_assignment)
_KEEPING_THE_BATCH: Final = tuple(
    f"{home}.layers.{name}"
    for home in ("tf", "keras")
    for name in (
        *("Dense", "Flatten", "Reshape", "Dropout", "Activation", "LeakyReLU", "ReLU", "Embedding"),
        *("BatchNormalization", "Conv2DTranspose", "UpSampling2D", "GlobalAveragePooling2D"),
        *(f"{kind}{n}D" for kind in ("Conv", "MaxPooling", "AveragePooling") for n in (1, 2, 3)),
    )
)


# Training, validation and a short last batch feed different sizes.
_KEPT_REPLAYS: Final = 3


class _Replayed(NamedTuple):
    """One that found nothing. Other fetches and the passes of a loop mostly feed the same sizes."""

    question: tuple[object, ...]
    outputs: tuple[tuple[Tensor, Tensor], ...]


@listen(SessionRun)
def check_feeds(run: Run, session_run: SessionRun) -> None:
    feeds = tuple(
        Feed(
            each.tensor, each.key_node, operand_of(_data(each.value, each.tensor), each.value_node)
        )
        for each in session_run.feeds
        if each.tensor and each.tensor.kind == "dense" and not isinstance(each.value, Tensor)
    )
    replay = Replay(session_run.node, feeds)
    if [feed for feed in feeds if not _fits(run, session_run, feed)]:
        return
    fed = ((feed.placeholder, _as_fed(feed)) for feed in feeds)
    refined: Refinements = {
        old: new for old, new in fed if (new.shape, new.contents) != (old.shape, old.contents)
    }
    refined = {**dict(_iterated_batches(session_run.dependencies.sure)), **refined}
    with suppress(Abandoned):
        _through_graph(run, session_run.dependencies.sure, refined, replay)
        if session_run.feeds_known:  # another feed could replace any tensor on the way
            session_run.fed_shapes.update((old, new.shape) for old, new in refined.items())


def _through_graph(
    run: Run, operations: Collection[Operation], refined: Refinements, replay: Replay
) -> None:
    reshapes = {each for each in operations if "tf.reshape" in each.call.names}
    if refined and not (reshapes and _may_drop_a_reshape(operations, reshapes)):
        overridden = reshapes and _overridden_reshapes(operations, reshapes)
        for operation in _inputs_first(operations):
            if operation in overridden:
                with _excused(run):
                    _replay(operation, refined, replay)
            else:
                _replay(operation, refined, replay)
    for operation in operations:
        if not _CHECKS.keys().isdisjoint(operation.call.names):
            _check_kernel(operation, refined, replay)


@contextmanager
def _excused(run: Run) -> Iterator[None]:
    """A conflict in the block only ends it."""
    facts = run.record_in.facts
    start = len(facts)
    with suppress(Abandoned):
        yield
    del facts[start:]


def _overridden_reshapes(
    operations: Collection[Operation], reshapes: set[Operation]
) -> set[Operation]:
    """Those that only lead to further reshapes. The graph's optimiser leaves them out."""

    def makers(takers: Iterable[Operation]) -> set[Operation | None]:
        return {x.op for each in takers for x in each.inputs if isinstance(x, Tensor)}

    overridden = reshapes.intersection(makers(reshapes))
    return overridden and overridden - makers(each for each in operations if each not in reshapes)


def _may_drop_a_reshape(operations: Collection[Operation], reshapes: set[Operation]) -> bool:
    """The graph's optimiser takes what is stacked or summed to have one shape, unchecked.

    A reshape of such a tensor may then seem to change nothing.
    """
    joining = (each for each in operations if each.call.is_a("tf.stack", "tf.add_n"))
    equated = {_origin_of_shape(x) for each in joining for x in each.inputs}
    reshaped = (each.call.value("tensor") for each in reshapes)
    return bool(equated) and not equated.isdisjoint(map(_origin_of_shape, reshaped))


def _origin_of_shape(value: Value) -> Value:
    """The first tensor in a row of ops that kept this shape."""
    while isinstance(value, Tensor) and value.op:
        inputs, shape = value.op.inputs, value.shape
        kept = next((x for x in inputs if isinstance(x, Tensor) and x.shape == shape), None)
        if kept is None:
            break
        value = kept
    return value


def _data(value: Value, placeholder: Tensor) -> Value:
    """One-hot labels of unknown rank are taken to have the placeholder's, and at least two axes."""
    if isinstance(value, OneHot) and value.classes and value.shape is None and placeholder.shape:
        leading = (None,) * max(len(placeholder.shape) - 1, 1)
        return Array(value.dtype, (*leading, value.classes), value.origin)
    return value.frozen()


def _fits(run: Run, session_run: SessionRun, feed: Feed) -> bool:
    declared, data = feed.placeholder.shape, feed.data
    if feed.placeholder.dtype in NUMBERS and (rows := uneven_rows(data.value)):
        return _refuse(run, session_run, UnevenRows(data.node, *rows))
    if feed.placeholder.dtype in NUMBERS and any(map(_is_a_word, flattened(data.contents))):
        words = RefusedDtype(data.node, data, frozenset({feed.placeholder.dtype}))
        return _refuse(run, session_run, words)
    if declared is None or data.shape is None or shapes.compatible(declared, data.shape):
        return True
    run.record(FeedConflict(data.node, feed))
    return False


def _refuse(run: Run, session_run: SessionRun, conflict: Conflict) -> bool:
    conflict.call, conflict.replay = session_run.call, None
    run.record(conflict)
    return False


def _is_a_word(item: Contents) -> bool:
    """NumPy reads the strings that spell numbers."""
    if not isinstance(item, str):
        return False
    try:
        float(item)
    except ValueError:
        return True
    return False


def _as_fed(feed: Feed) -> Tensor:
    placeholder, _, data = feed
    shape = shapes.refined(data.shape, placeholder.shape)
    if shape and shapes.size(shape[0]) is None:
        shape = (Batch(), *shape[1:])
    is_exact = placeholder.dtype in INDICES and data.dtype in INDICES
    return replace(placeholder, shape=shape, contents=data.contents if is_exact else None)


def _iterated_batches(operations: Collection[Operation]) -> Iterator[tuple[Tensor, Tensor]]:
    """The examples that an iterator gives, and their labels, are a batch like one that is fed."""
    for operation in operations:
        if not operation.call.is_a("tf.data.Iterator.get_next"):
            continue
        parts = [each for each in leaves(operation.call.result) if isinstance(each, Tensor)]
        open_ended = [each for each in parts if each.shape and each.shape[0] is shapes.DYNAMIC]
        if len(parts) < 2 or len(open_ended) != len(parts):
            continue
        for each in open_ended:
            yield each, replace(each, shape=(Batch(), *(each.shape or ())[1:]))


def _inputs_first(operations: Collection[Operation]) -> Iterator[Operation]:
    seen: set[Operation] = set()
    pending = [(operation, False) for operation in operations]
    while pending:
        operation, is_ready = pending.pop()
        if is_ready:
            yield operation
        elif operation not in seen:
            seen.add(operation)
            pending.append((operation, True))
            for each in operation.inputs:
                if isinstance(each, Tensor) and each.op and each.op in operations:
                    pending.append((each.op, False))


@cache
def _model_of(names: frozenset[str]) -> OpModel | None:
    """None unless it is sure which model answered the call, and that it can be run again."""
    found = {REPLAYABLE.get(name) for name in names if name in MODELS}
    return found.pop() if len(found) == 1 else None


def _replay(operation: Operation, refined: Refinements, replay: Replay) -> None:
    original = operation.call
    if passages := passages_of(operation):
        _pass_through(passages, refined, replay, original)
        return
    if not isinstance(original, Invocation) or refined.keys().isdisjoint(operation.inputs):
        return
    function = _model_of(original.names)
    if function is None:
        _pass_batch_through_layer(operation, refined)
        return
    run, question = original.run, _question(operation, refined)
    run.steps += 1
    kept: list[_Replayed] = [] if run.sketching else operation.memo or []
    for replayed in kept:
        if are_equivalent(replayed.question, question):
            break
    else:
        facts = len(run.record_in.facts)
        call = _with_refined_inputs(original, refined, replay)
        replayed = _Replayed(question, tuple(_outputs_again(operation, function, call)))
        if len(run.record_in.facts) == facts:
            operation.memo = [replayed, *kept][:_KEPT_REPLAYS]
    for old, new in replayed.outputs:
        refined.setdefault(old, new)


def _question(operation: Operation, refined: Refinements) -> tuple[object, ...]:
    """All that the op's replay rests on. `set_shape` may have changed any of these shapes."""
    question: list[object] = []
    for value in (*operation.inputs, *leaves(operation.call.result)):
        if isinstance(value, Tensor):
            known = refined.get(value, value)
            question += known.shape, known.contents
    return tuple(question)


def _outputs_again(
    operation: Operation, function: OpModel, call: OpCall
) -> Iterator[tuple[Tensor, Tensor]]:
    with suppress(Unmodelled):
        results, before = list(leaves(function(call))), list(leaves(operation.call.result))
        if len(before) == len(results):
            for old, new in zip(before, results, strict=True):
                if isinstance(old, Tensor) and isinstance(new, Tensor) and old.op is operation:
                    shape = shapes.refined(new.shape, old.shape)
                    yield old, replace(old, shape=shape, contents=new.contents)


def _pass_through(
    passages: tuple[Passage, ...], refined: Refinements, replay: Replay, call: ApiCall
) -> None:
    """A branch or a loop's body may never run, so a conflict inside it only leaves a shape open."""
    if not isinstance(call, Invocation):
        return
    inside = dict(refined)
    for _, (first, *_), variable in passages:
        if variable and first in refined:
            inside[variable] = replace(variable, shape=refined[first].shape)
    sources = [source for passage in passages for source in passage.sources]
    known = {tensor.op for tensor in refined if isinstance(tensor, Tensor) and tensor.op}
    facts = call.run.record_in.facts
    start = len(facts)
    try:
        for operation in _inputs_first(dependencies(sources, known).possible.keys() - known):
            inner = passages_of(operation)
            if not inner:
                _replay(operation, inside, replay)
            elif not any(passage.variable for passage in inner):
                inside.update(_outputs_of(inner, inside))
    except Abandoned:
        return
    finally:
        del facts[start:]
    outputs = _outputs_of(passages, inside)
    # One loop variable that changes its shape may change the others in a later pass.
    fed = ((output, inside[x]) for output, _, x in passages if x and x in inside)
    if all(outputs[output].shape == variable.shape for output, variable in fed):
        refined.update({old: new for old, new in outputs.items() if old not in refined})


def _outputs_of(passages: tuple[Passage, ...], refined: Refinements) -> Refinements:
    outputs: Refinements = {}
    for output, sources, _ in passages:
        shared = reduce(shapes.join_shapes, (refined.get(each, each).shape for each in sources))
        outputs[output] = replace(output, shape=shapes.refined(shared, output.shape))
    return outputs


def _pass_batch_through_layer(operation: Operation, refined: Refinements) -> None:
    """A layer object is not run again, but TensorFlow's own keep the number of examples."""
    layer, x, output = operation.call.receiver, operation.call.positional(0), operation.call.result
    if not isinstance(layer, Instance) or layer.cls or not layer.is_a(*_KEEPING_THE_BATCH):
        return
    fed = refined.get(x)
    if fed and fed.shape and isinstance(output, Tensor) and output.shape and output.op is operation:
        refined.setdefault(output, replace(output, shape=(fed.shape[0], *output.shape[1:])))


def _check_kernel(operation: Operation, refined: Refinements, replay: Replay) -> None:
    call = operation.call
    for name in _CHECKS.keys() & call.names:
        if isinstance(call, Invocation):
            with suppress(Unmodelled):
                _CHECKS[name](_with_refined_inputs(call, refined, replay))


def _with_refined_inputs(original: Invocation, refined: Refinements, replay: Replay) -> OpCall:
    def swap(argument: Argument) -> Argument:
        return argument._replace(value=_swapped(argument.value, refined))

    call, given, binding = OpCall.of(original), original.given, original.binding
    call.replay = replay
    call.receiver = original.receiver and _swapped(original.receiver, refined)
    call.given = given._replace(
        positional=tuple(map(swap, given.positional)),
        keywords={name: swap(each) for name, each in given.keywords.items()},
    )
    call.binding = Binding(
        {name: swap(each) for name, each in binding.named.items()},
        tuple(map(swap, binding.extra)),
        {name: swap(each) for name, each in binding.extra_keywords.items()},
        binding.mismatches,
    )
    return call


def _swapped(value: Value, refined: Refinements) -> Value:
    if isinstance(value, Sequence) and value.items.values is not None:
        return value.with_items(Items.of(_swapped(item, refined) for item in value.items.values))
    if isinstance(value, SliceValue):
        return SliceValue(*(refined.get(b, b) for b in (value.lower, value.upper, value.step)))
    return refined.get(value, value)
