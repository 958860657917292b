"""What can be told only when the program ends: what it never closed, ran or used."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final, TypeAlias

from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import listen, model, observe
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.base import Value
from tf_lsp.inference.values.calls import Fact
from tf_lsp.inference.values.containers import known_items
from tf_lsp.inference.values.context import Site
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.tensors import Operation, Tensor
from tf_lsp.models.tensorflow.v1.graph import collections
from tf_lsp.models.tensorflow.v1.graph.dependencies import dependencies
from tf_lsp.models.tensorflow.v1.graph.exhaustion import exhausted_iterators
from tf_lsp.models.tensorflow.v1.graph.facts import (
    OpenSession,
    SessionRun,
    TrainingLost,
    TrainingUndone,
    UpdatesNeverRun,
)
from tf_lsp.models.tensorflow.v1.graph.graphs import operation_of
from tf_lsp.models.tensorflow.v1.graph.growth import MANY_PASSES
from tf_lsp.models.tensorflow.v1.graph.lookout import OPENED, UPDATES_READ, Opened, look_back
from tf_lsp.models.tensorflow.v1.graph.optimizers import TRAINING
from tf_lsp.models.tensorflow.v1.graph.resources import COVERAGE, RESOURCE
from tf_lsp.models.tensorflow.v1.graph.sessions import CLOSED, INITIALIZERS, real_session
from tf_lsp.syntax.mentions import Role
from tf_lsp.syntax.nodes import Assign, Name, Node
from tf_lsp.syntax.tree import parent

_RESTORE: Final = "tf.train.Saver.restore"


_Runs: TypeAlias = tuple[SessionRun, ...]
_MOST_RUNS: Final = 200


@observe("tf.Session.__init__")
def _note_session(call: Invocation) -> None:
    world = call.run.world
    call.run.set(world, OPENED, (*(world.get(OPENED) or ()), Opened(call.instance, call.site)))


@listen(SessionRun)
def _note_run(run: Run, event: SessionRun) -> None:
    run.keep(event)


@observe(
    *("tf.get_collection", "tf.Graph.get_collection"),
    *("tf.get_collection_ref", "tf.Graph.get_collection_ref"),
)
def _note_collection_read(call: Invocation) -> None:
    is_empty = known_items(call.result) == () or _is_dropped(call.run, call.node)
    if call.string("key", "name") in (None, collections.UPDATE_OPS) and not is_empty:
        call.run.set(call.run.world, UPDATES_READ, True)


def _is_dropped(run: Run, node: Node) -> bool:
    """Whether it is assigned to a name that nothing reads."""
    statement = parent(node)
    if not isinstance(statement, Assign) or not isinstance(statement.targets[0], Name):
        return False
    is_read = run.mentions(statement.targets[0].id, roles=Role.VARIABLE | Role.REFERENCE)
    return len(statement.targets) == 1 and not is_read


@look_back.register
def _look_back(run: Run, opened: tuple[Opened, ...], runs: _Runs) -> None:
    world = run.world
    if len(runs) > _MOST_RUNS:
        runs = ()
    for session, site in opened:
        if session.node and session.get(CLOSED) is False:
            _record_at(run, site, OpenSession(session.node))
    if all(_is_known(fetch.target) for each in runs for fetch in each.fetches):
        for site, fact in exhausted_iterators(runs):
            _record_at(run, site, fact)
        if world.get(UPDATES_READ) is False:
            with_updates = (
                each for each in runs if _layer_with_updates(each.dependencies.possible)
            )
            _find_unrun_updates(run, (op for each in with_updates for op in _training_ops(each)))
        _find_lost_training(run, runs)
    if opened:
        run.set(world, OPENED, ())


def _is_known(fetch: Value) -> bool:
    """Whether we know all that fetching it runs. A variable is only read."""
    return bool(operation_of(fetch)) or (isinstance(fetch, Tensor) and fetch.kind == "variable")


def _record_at(run: Run, site: Site, fact: Fact) -> None:
    with run.at(site):
        run.record(fact)


def _training_ops(event: SessionRun) -> list[Operation]:
    return [each for each in event.dependencies.possible if each.call.is_a(*TRAINING)]


@model("tf.estimator.EstimatorSpec.__init__", "tf.estimator.EstimatorSpec.__new__")
def make_estimator_spec(call: Invocation) -> Value:
    """An Estimator runs the training op and the hooks, and no update ops of its own accord."""
    step = call.value("train_op")
    has_hooks = not (call.is_none("training_hooks") and call.is_none("training_chief_hooks"))
    is_alone = isinstance(step, Operation) and step.call.is_a(*TRAINING) and not has_hooks
    if isinstance(step, Operation) and is_alone and call.run.world.get(UPDATES_READ) is False:
        _find_unrun_updates(call.run, [step])
    return call.unseen()


def _find_unrun_updates(run: Run, training_ops: Iterable[Operation]) -> None:
    for training in dict.fromkeys(training_ops):
        behind = dependencies([training]).possible
        # Control inputs that we do not know may be the update ops.
        controls = (each.context.control_inputs for each in behind)
        if (layer := _layer_with_updates(behind)) and all(
            each is not None and all(map(operation_of, each)) for each in controls
        ):
            _record_at(run, training.site, UpdatesNeverRun(training.node, layer.node))


def _layer_with_updates(operations: Iterable[Operation]) -> Operation | None:
    return next((x for x in operations if (held := x.get(RESOURCE)) and held.updates), None)


def _find_lost_training(run: Run, runs: _Runs) -> None:
    """A session trains; a later one starts afresh, and only reads the same variables."""
    by_session: dict[Instance | None, list[SessionRun]] = {}
    for event in runs:
        by_session.setdefault(real_session(event.session), []).append(event)
    trained: dict[Operation, SessionRun] = {}
    for session, events in by_session.items():
        if session is None or session.get(INITIALIZERS) is None:
            continue
        training = [each for each in events if _training_ops(each)]
        if training:
            _find_restart(run, events, training[-1])
            trained |= dict.fromkeys(_trainable_behind(training[0]), training[0])
        elif start := _only_initializer(events):
            read = (each for event in events[1:] for each in _trainable_behind(event))
            if earlier := next((trained[each] for each in read if each in trained), None):
                _record_at(
                    run, start.site, TrainingLost(start.node, earlier.node, is_same_session=False)
                )


def _find_restart(run: Run, events: list[SessionRun], training: SessionRun) -> None:
    """The session that trains runs the global initializer afterwards, or before every step."""
    at, site = events.index(training), training.site
    for index in range(at + 1, len(events)):
        start = events[index]
        is_sure = start.site.branches[: len(site.branches)] == site.branches
        if is_sure and _only_initializer(events[index:]):
            read = (each for event in events[index + 1 :] for each in _trainable_behind(event))
            if not set(_trainable_behind(training)).isdisjoint(read):
                lost = TrainingLost(start.node, training.node, is_same_session=True)
                _record_at(run, start.site, lost)
            return
    start = events[at - 1]
    if at and site.loops and (start.site.loops, start.site.branches) == (site.loops, site.branches):
        loop = site.loops[-1]
        is_shared = all(op.site.loops[-1:] != (loop,) for op in _training_ops(training))
        if is_shared and (loop.length or MANY_PASSES) >= MANY_PASSES and _only_initializer([start]):
            _record_at(run, start.site, TrainingUndone(start.node, training.node))


def _trainable_behind(event: SessionRun) -> list[Operation]:
    if event.call.is_a("tf.train.Saver.save"):
        return []
    return [op for op in event.dependencies.sure if (held := op.get(RESOURCE)) and held.trainable]


def _only_initializer(events: list[SessionRun]) -> SessionRun | None:
    """The first run, if it is the global initializer and nothing later sets a variable."""
    kinds = [
        {held.kind for op in each.dependencies.possible if (held := op.get(COVERAGE))}
        for each in events
    ]
    sets_later = any(None in each for each in kinds) or any(e.call.is_a(_RESTORE) for e in events)
    return events[0] if "global" in kinds[0] and not sets_later else None
