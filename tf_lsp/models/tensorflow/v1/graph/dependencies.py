"""Which ops a session runs to compute some fetches."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Set
from enum import IntEnum
from typing import Final, NamedTuple

from tf_lsp.inference.core.run import Run
from tf_lsp.inference.shapes.partial import Dynamic
from tf_lsp.inference.values.base import UNKNOWN, Value
from tf_lsp.inference.values.containers import Dict, Sequence, known_items
from tf_lsp.inference.values.state import StateKey, keep
from tf_lsp.inference.values.tensors import Operation, Tensor
from tf_lsp.models.tensorflow.v1.graph.facts import Dependencies
from tf_lsp.models.tensorflow.v1.graph.graphs import operation_of
from tf_lsp.models.tensorflow.v1.graph.resources import RESOURCE, weights_of


class _Needed(NamedTuple):
    inputs: tuple[Value, ...]


_NEEDED: StateKey[_Needed] = StateKey("needed inputs", forget=keep)

# TensorFlow folds these into constants wherever the static shape allows.
SHAPE_READERS: Final = frozenset(
    {"tf.shape", "tf.shape_n", "tf.size", "tf.rank", "tf.zeros_like", "tf.ones_like"}
)
# Other threads compute their inputs.
_QUEUED: Final = frozenset(
    f"tf.train.{maybe}{shuffle}batch{join}"
    for maybe in ("", "maybe_")
    for shuffle in ("", "shuffle_")
    for join in ("", "_join")
) | {
    f"tf.train.{kind}_producer" for kind in ("input", "string_input", "slice_input", "range_input")
}
_LAZY: Final = SHAPE_READERS | _QUEUED | {"tf.is_variable_initialized"}
# Calls with several results, each of which needs all the inputs.
_INSEPARABLE: Final = frozenset(
    {
        *("tf.split", "tf.unstack", "tf.nn.moments", "tf.nn.top_k", "tf.unique", "tf.tuple"),
        *("tf.nn.dynamic_rnn", "tf.clip_by_global_norm", "tf.decode_csv"),
        *("tf.parse_single_example", "tf.parse_example"),
    }
)


def needs_only(run: Run, operation: Operation, inputs: Iterable[Value]) -> None:
    """Say which values the op surely computes. Its other inputs may or may not run."""
    run.set(operation, _NEEDED, _Needed(tuple(inputs)))


class _Need(IntEnum):
    POSSIBLE = 0
    # Behind a branch that may not be taken. Its placeholders must be fed all the same.
    FED = 1
    SURE = 2


def dependencies(targets: Iterable[Value], fed: Set[Operation] = frozenset()) -> Dependencies:
    found = Dependencies({}, {}, True)
    complete = True
    needs: dict[Operation, _Need] = {}
    pending = deque((target, target, _Need.SURE) for target in targets)
    while pending:
        value, fetch, need = pending.popleft()
        operation = operation_of(value)
        if operation is None:
            complete = False
            continue
        found.possible.setdefault(operation, fetch)
        if operation in fed or needs.get(operation, -1) >= need:
            continue
        needs[operation] = need
        if need is _Need.SURE or (need is _Need.FED and operation.call.is_a("tf.placeholder")):
            found.sure.setdefault(operation, fetch)
        sure: tuple[Value, ...] = ()
        possible = all_inputs(operation)
        if need is not _Need.POSSIBLE:
            sure = (*_sure_inputs(operation, value), *_measured(value, fetch))
            pending += [(each, fetch, need) for each in sure]
            if _chooses_when_run(operation):
                pending += [(each, fetch, _Need.FED) for each in operation.inputs]
        if possible != sure:
            pending += [(each, fetch, _Need.POSSIBLE) for each in possible]
    return found._replace(complete=complete)


def _chooses_when_run(operation: Operation) -> bool:
    """Whether it is a `cond` of which TensorFlow cannot drop a branch beforehand."""
    test = operation_of(operation.call.value("pred")) if operation.call.is_a("tf.cond") else None
    return test is not None and test.call.is_a("tf.placeholder")


def _measured(value: Value, fetch: Value) -> tuple[Value, ...]:
    """The tensor that must be computed for a size which the graph leaves open."""
    if not isinstance(value, Tensor) or value.op is None:
        return ()
    shape: Operation | None = None
    if isinstance(value.contents, Dynamic) and value.op.call.is_a("tf.Tensor.__getitem__"):
        shape = operation_of(value.op.inputs[0])
    elif value is fetch and isinstance(value.contents, tuple):
        shape = value.op if any(isinstance(each, Dynamic) for each in value.contents) else None
    return shape.inputs if shape and shape.call.is_a("tf.shape") else ()


def _is_leaf(operation: Operation) -> bool:
    """What a variable, table or iterator is made from matters to its initializer alone."""
    return operation.get(RESOURCE) is not None


def all_inputs(operation: Operation) -> tuple[Value, ...]:
    if _is_leaf(operation):
        return ()
    controls = operation.context.control_inputs
    hidden = (UNKNOWN,) if controls is None else controls
    return (*operation.inputs, *weights_of(operation), *hidden)


def _sure_inputs(operation: Operation, output: Value) -> tuple[Value, ...]:
    if _is_leaf(operation):
        return ()
    always = (*weights_of(operation), *(operation.context.control_inputs or ()))
    if needed := operation.get(_NEEDED):
        return (*needed.inputs, *always)
    call = operation.call
    if not call.names.isdisjoint(_LAZY):
        return ()
    if isinstance(call.result, Sequence | Dict) and call.names.isdisjoint(_INSEPARABLE):
        return (*operation.inputs, *always) if _is_metric_update(operation, output) else always
    return (*operation.inputs, *always)


def _is_metric_update(operation: Operation, output: Value) -> bool:
    """A metric gives its value, which reads only its own variables, and then its update."""
    results = known_items(operation.call.result) or ()
    is_metric = any(".metrics." in name for name in operation.call.names)
    return is_metric and len(results) == 2 and results[1] is output
