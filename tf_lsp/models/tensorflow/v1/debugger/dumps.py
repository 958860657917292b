"""The folders into which a debugged run dumps its tensors."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import combinations, pairwise
from typing import Final

from tf_lsp.api import behaviours
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import listen, observe
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.base import UNKNOWN, Const, Value
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.inference.values.containers import key_of
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.objects import Function
from tf_lsp.inference.values.tensors import Operation, Tensor
from tf_lsp.models.tensorflow.v1.debugger.facts import Folder, FolderClash
from tf_lsp.models.tensorflow.v1.debugger.lookout import MODEL_OPS
from tf_lsp.models.tensorflow.v1.debugger.node_names import (
    NAMING,
    PAIRS,
    Child,
    Pair,
    pair_of,
)
from tf_lsp.models.tensorflow.v1.debugger.wrappers import (
    DUMPING_WRAPPERS,
    HAS_DUMPING_HOOK,
    as_wrapper,
)
from tf_lsp.models.tensorflow.v1.graph.dependencies import dependencies
from tf_lsp.models.tensorflow.v1.graph.facts import SessionRun
from tf_lsp.models.tensorflow.v1.graph.graphs import new_graph, operation_of
from tf_lsp.models.tensorflow.v1.graph.optimizers import TRAINING
from tf_lsp.models.tensorflow.v1.graph.resources import RESOURCE
from tf_lsp.models.tensorflow.v1.graph.sessions import real_session

_CONSTANTS: Final = ("tf.constant", "tf.zeros", "tf.ones", "tf.fill", "tf.range", "tf.eye")
# All the ops of an Estimator's graph, while its model function is followed.


def _has_dumping_hook(run: Run, call: ApiCall | None) -> bool:
    return bool(call and not call.is_none("hooks") and run.world.get(HAS_DUMPING_HOOK))


def _is_dumping(run: Run, session: Value) -> bool:
    wrapper, real = as_wrapper(session), real_session(session)
    if wrapper and wrapper.is_a(*DUMPING_WRAPPERS):
        # A `watch_fn` chooses the nodes that are dumped.
        return bool(wrapper.constructor and wrapper.constructor.is_none("watch_fn"))
    return _has_dumping_hook(run, real.constructor if real else None)


@listen(SessionRun)
def _dump_run(run: Run, event: SessionRun) -> None:
    if run.version not in behaviours.OP_NAMES_IGNORE_CASE and _is_dumping(run, event.session):
        fetched = {operation_of(each.target) for each in event.fetches}
        _find_clashes(run, event.dependencies.possible, fetched)


@observe("tf.estimator.Estimator.train", "tf.estimator.Estimator.evaluate")
def _dump_estimator(call: Invocation) -> None:
    """An Estimator builds a graph of its own, with a function that is otherwise never called."""
    run, made = call.run, call.instance.constructor
    function = made.value("model_fn") if made else None
    if run.version in behaviours.OP_NAMES_IGNORE_CASE or not _has_dumping_hook(run, call):
        return
    if not isinstance(function, Function):
        return
    graph = new_graph(run, call.node)
    run.set(graph, MODEL_OPS, frozenset())
    inputs = {each.name.id: UNKNOWN for each in function.node.params if each.kind == "normal"}
    with run.within(graph=graph, mode=Mode.GRAPH, name_scope=""):
        call.invoke(function, **inputs)
    _find_clashes(run, graph.get(MODEL_OPS) or (), set())


def _find_clashes(
    run: Run, operations: Iterable[Operation], fetched: set[Operation | None]
) -> None:
    members: dict[Folder, list[Operation]] = {}
    contents: dict[Folder, set[Child]] = {}
    dumped = set(operations)
    if any(_arithmetic(each) is PAIRS["*"] and 0 in _numbers(each) for each in dumped):
        return  # the session drops all that such a product is computed from
    namings = {each: naming for each in dumped if (naming := each.get(NAMING))}
    namings = {op: each for op, each in namings.items() if not _is_simplified(op, dumped, fetched)}
    # The session merges equal constants, and which of them stays cannot be told.
    counts = Counter(number for each in filter(_arithmetic, dumped) for number in _numbers(each))
    merged = {key_of(Const(number)) for number, count in counts.items() if count > 1}
    for operation, naming in namings.items():
        for outer, inner in pairwise(naming.folders):
            contents.setdefault(outer, set()).add(Child(inner.path.rpartition("/")[2]))
        contents.setdefault(naming.folders[-1], set()).update(
            each for each in naming.children if each.constant not in merged
        )
        for folder in naming.folders:
            members.setdefault(folder, []).append(operation)
    alike: dict[tuple[str, str], list[Folder]] = {}
    for folder in sorted(filter(contents.get, contents), key=lambda each: each.call.node.span):
        outer_path, _, name = folder.path.rpartition("/")
        alike.setdefault((outer_path, name.lower()), []).append(folder)
    for folders in alike.values():
        for first, second in combinations(folders, 2):
            differ = first.path != second.path and _differ(contents[first], contents[second])
            if differ and not any(_is_folded(members[each]) for each in (first, second)):
                run.record(FolderClash(second.call.node, first, second))


def _differ(left: set[Child], right: set[Child]) -> bool:
    one, other = ({each.name for each in side} for side in (left, right))
    return bool(one and other) and one != other


def _is_folded(operations: list[Operation]) -> bool:
    """Whether they compute constants, which the session works out before anything is dumped."""
    behind = dependencies(operations)
    sources = (each for each in behind.possible if not _has_tensor_input(each))
    return behind.complete and all(each.call.is_a(*_CONSTANTS) for each in sources)


def _is_simplified(
    operation: Operation, dumped: set[Operation], fetched: set[Operation | None]
) -> bool:
    """As `x + 0` and `x * 1` are, and chains of sums or products, whose constants are joined."""
    pair, numbers = _arithmetic(operation), _numbers(operation)
    if not numbers or pair not in (PAIRS["+"], PAIRS["*"]):
        return False
    if operation not in fetched and (0 in numbers or (1 in numbers and pair is PAIRS["*"])):
        return True
    sums = [each for each in dumped if _arithmetic(each) is pair and _numbers(each)]
    for outer in sums:
        for inner in map(_behind_identity, outer.inputs):
            if inner in sums and inner not in fetched and operation in (inner, outer):
                # Gradients read the inner sum too, so it stays.
                return pair is PAIRS["*"] or not any(each.call.is_a(*TRAINING) for each in dumped)
    return False


def _behind_identity(value: Value) -> Operation | None:
    operation = operation_of(value)
    while operation and operation.call.is_a("tf.identity") and operation.inputs:
        operation = operation_of(operation.inputs[0])
    return operation


def _arithmetic(operation: Operation) -> Pair | None:
    call = operation.call
    return pair_of(call) or next((x for x in PAIRS.values() if call.is_a(x.function)), None)


def _numbers(operation: Operation) -> list[float]:
    given = (each.value for each in operation.call.given.values() if isinstance(each, Const))
    return [each for each in given if isinstance(each, int | float)]


def _has_tensor_input(operation: Operation) -> bool:
    has_input = any(isinstance(each, Tensor) for each in operation.inputs)
    return has_input and operation.get(RESOURCE) is None
