"""`tf.GradientTape`."""

from __future__ import annotations

from typing import Final

from tf_lsp.inference.core.callbacks import Scoped
from tf_lsp.inference.core.events import BlockEnded
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import harmless, listen, model, observe
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.shapes.partial import sizes_only
from tf_lsp.inference.values.base import FAILED, NONE, UNKNOWN, Provenance, Scalar, Value
from tf_lsp.inference.values.containers import Items, Sequence, known_items
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.nests import leaves, map_leaves
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.state import StateKey, keep
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.models.tensorflow.tracing import recording
from tf_lsp.models.tensorflow.tracing.facts import SpentTape
from tf_lsp.models.tensorflow.v1.graph.gradient_flow import gradient_path
from tf_lsp.syntax.nodes import Node

_TAPE: Final = "tf.GradientTape"
# The call that used the recording up.
_SPENT_BY: StateKey[Node] = StateKey("spent by", forget=keep)
_BLOCKS: StateKey[int] = StateKey("blocks entered", 0)

harmless(f"{_TAPE}.__init__", f"{_TAPE}.__exit__", result=NONE)
harmless(f"{_TAPE}.watched_variables")


@model(f"{_TAPE}.__enter__")
def enter(call: Invocation) -> Value:
    tape, tapes = call.instance, call.context.tapes
    call.run.set(tape, _SPENT_BY, None)
    call.run.set(tape, recording.BLOCK_IS_SEEN, False)
    call.run.set(tape, _BLOCKS, 1 if tape.get(_BLOCKS) == 0 else None)
    # Tapes that we do not know of change nothing about what this one records.
    call.run.change_context(tapes=(*(tapes or ()), tape))
    return tape


@listen(BlockEnded)
def _note_end(run: Run, event: BlockEnded) -> None:
    tape = event.manager
    if isinstance(tape, Instance) and tape.is_a(_TAPE):
        run.set(tape, recording.BLOCK_IS_SEEN, event.is_seen and tape.get(_BLOCKS) == 1)


@model(f"{_TAPE}.stop_recording")
def stop_recording(call: Invocation) -> Value:
    def pause(run: Run) -> Value:
        tapes = run.context.tapes
        run.change_context(
            tapes=tapes and tuple(each for each in tapes if each is not call.receiver)
        )
        return NONE

    return Scoped(pause)


@model(f"{_TAPE}.reset")
def reset(call: Invocation) -> Value:
    call.run.set(call.instance, _SPENT_BY, None)
    call.run.set(call.instance, recording.WATCHED, None)
    return NONE


@model(f"{_TAPE}.watch")
def watch(call: Invocation) -> Value:
    tape = call.instance
    watched, more = tape.get(recording.WATCHED), list(leaves(call.value("tensor")))
    is_known = watched is not None and all(each.identity for each in more)
    call.run.set(
        tape, recording.WATCHED, frozenset({*(watched or ()), *more}) if is_known else None
    )
    if given := call.argument("tensor"):
        recording.require_tensors(call, given)
    return NONE


def _spend(call: Invocation, tape: Instance) -> None:
    if tape.constructor is None or tape.constructor.flag("persistent") is not False:
        return
    if first_use := tape.get(_SPENT_BY):
        call.fail(SpentTape(call.node, tape, first_use))
    call.run.set(tape, _SPENT_BY, call.node)


@model(f"{_TAPE}.gradient")
def gradient(call: Invocation) -> Value:
    tape = call.instance
    _spend(call, tape)
    if FAILED in call.given.values():
        return FAILED
    if not call.argument("unconnected_gradients"):
        recording.require_gradient(call, tape)
    sources = call.value("sources")
    if isinstance(sources, Sequence) and sources.items.values is None:
        each = recording.Gradient(sources) if isinstance(sources, recording.WeightList) else UNKNOWN
        return call.run.new_list(Items.like(each, sources.items.length), call.node)
    dense = recording.sources_with_dense_gradient(call)
    gradients: dict[Value, Value] = {x: call.output(x.dtype, x.shape) for x in dense}
    return map_leaves(call.run, sources, lambda source: gradients.get(source, UNKNOWN))


@model(f"{_TAPE}.jacobian", f"{_TAPE}.batch_jacobian")
def jacobian(call: Invocation) -> Value:
    _spend(call, call.instance)
    if FAILED not in call.given.values() and not call.argument("unconnected_gradients"):
        recording.require_gradient(call, call.instance)
    target, source = call.value("target"), call.value("sources", "source")
    if not (isinstance(target, Tensor) and isinstance(source, Tensor)):
        return UNKNOWN
    if target.shape is None or source.shape is None:
        return UNKNOWN
    if not gradient_path(target, lambda tensor: tensor is source).reaches:
        return UNKNOWN  # it may be None
    shared = 1 if call.is_a(f"{_TAPE}.batch_jacobian") else 0
    return call.output(source.dtype, sizes_only((*target.shape, *source.shape[shared:])))


@observe(
    "builtins.float", *(f"math.{name}" for name in ("exp", "log", "sqrt", "sin", "cos", "tanh"))
)
def _note_number(call: Invocation) -> None:
    tensor = call.positional(0)
    if call.context.tapes and call.mode is Mode.EAGER and isinstance(tensor, Tensor):
        call.result = Scalar("float", Provenance(min(call.names), call.node, tensor))


@observe("builtins.sum")
def _note_sum(call: Invocation) -> None:
    """Python adds the tensors one by one."""
    terms = known_items(call.positional(0)) if len(call.given.values()) == 1 else None
    tensors = [x for x in terms or () if isinstance(x, Tensor) and x.kind == "dense"]
    if terms and len(tensors) == len(terms) and call.mode in (Mode.EAGER, Mode.TRACED):
        first = tensors[0]
        is_alike = all((x.dtype, x.shape) == (first.dtype, first.shape) for x in tensors)
        call.result = call.output(first.dtype, first.shape) if is_alike else call.result
