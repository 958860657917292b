"""The user's own `train_step`, `test_step` and `compute_loss`, and what those ask of Keras."""

from __future__ import annotations

from tf_lsp.api import behaviours
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import attribute, model
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.interpreter import attributes
from tf_lsp.inference.interpreter.functions import binding_for
from tf_lsp.inference.values.arguments import Arguments
from tf_lsp.inference.values.base import NONE, UNKNOWN, Value, is_none
from tf_lsp.inference.values.containers import Dict, Sequence, known_items, tuple_of
from tf_lsp.inference.values.nests import map_leaves
from tf_lsp.inference.values.objects import Instance, LibraryMethod
from tf_lsp.inference.values.tensors import Array, Tensor
from tf_lsp.models.keras import settings
from tf_lsp.models.keras.dimensions import is_dense
from tf_lsp.models.keras.own_functions import call_own, refuse_result
from tf_lsp.models.keras.structure import MODEL
from tf_lsp.models.keras.training.agreement import Checks
from tf_lsp.models.keras.training.comparing import compare, needs_equal_shapes
from tf_lsp.models.keras.training.compiling import compile_call
from tf_lsp.models.keras.training.extents import extent_of
from tf_lsp.models.keras.training.known_losses import known_loss
from tf_lsp.models.keras.training.own_code import trains_itself
from tf_lsp.models.keras.training.steps import Step
from tf_lsp.models.numpy.arrays import labels_of
from tf_lsp.models.tensorflow.data.labels import labels_in, note_step_labels
from tf_lsp.syntax.nodes import Node


def _name_of(step: Step) -> str:
    return "train_step" if step.trains else "test_step"


def is_own(step: Step) -> bool:
    """Whether the model takes this step in a way of its own."""
    cls = step.model.cls
    if cls is None or step.is_v1:
        return trains_itself(step.model)
    maker = "make_train_function" if step.trains else "make_test_function"
    return cls.has_unknown_base or any(map(cls.defines, (_name_of(step), maker)))


def _method(step: Step, name: str) -> Value:
    call, cls = step.call, step.model.cls
    found = cls and attributes.inherited(call.run, step.model, cls.mro, name, call.node)
    return found or UNKNOWN


def enter_step(step: Step) -> None:
    """Enter `train_step` or `test_step` with one batch."""
    call, cls = step.call, step.model.cls
    if not (cls and cls.defines(_name_of(step))) or step.is_v1:
        call.run.unseen(call.node, [step.model])
        return
    with step.running(keeps_inputs=True):
        packed = _packed(step)
        inputs = (packed, step.source, step.batch, step.eagerly, call.context)
        data = call.run.reuse.part(call.run, call.node, lambda *_: _batch_of(step, packed), inputs)
        arguments = Arguments.of(call.node, data)
        if call.backend == "jax":
            arguments = Arguments.of(call.node, UNKNOWN, data)  # the variables' state comes first
        elif call.backend is None:
            arguments = Arguments(more_positional=True)
        method = _method(step, _name_of(step))
        logs = call.run.call(method, arguments, call.node)
    is_read = call.is_a(f"{MODEL}.fit") and step.trains and call.backend == "tensorflow"
    if is_read and (isinstance(logs, Tensor) or (is_none(logs) and step.eagerly is False)):
        refuse_result(call, method, 'a dict such as `{"loss": loss}`')


def enter_compute_loss(step: Step, outputs: Value) -> None:
    call, source = step.call, step.source
    with step.running():
        x, y = (_batch_of(step, each.value) for each in (source.inputs, source.labels))
        method = _method(step, "compute_loss")
        placed = Arguments.of(call.node, x, y, outputs, UNKNOWN)
        named = Arguments.of(call.node, x=x, y=y, y_pred=outputs, sample_weight=UNKNOWN)
        # Keras 3 passes them in either way, and adds `training` if the method takes that.
        forms = [each._replace(more_keywords=call.keras3) for each in (named, placed)]
        fitting = (each for each in forms if call.keras3 and _takes(method, each))
        arguments = next(fitting, forms[-1])
        is_called = call.version in behaviours.STEP_CALLS_COMPUTE_LOSS and not step.is_v1
        call_own(call, method, arguments, is_exact=is_called and not step.is_stand_in)


def _takes(method: Value, arguments: Arguments) -> bool:
    binding = binding_for(method, arguments)
    return binding is None or not binding.mismatches


def _packed(step: Step) -> Value:
    """The data in the structure in which a step gets it."""
    source = step.source
    x, y, weights = (each.value for each in (source.inputs, source.labels, source.weights))
    if not step.call.is_none("class_weight"):
        by_class = step.call.value("class_weight")
        is_weighted = isinstance(by_class, Dict) and by_class.entries.known and step.trains
        return tuple_of([x, y, UNKNOWN]) if is_weighted and is_dense(y) else UNKNOWN
    if source.dataset:
        return source.dataset.element
    if not is_none(y):
        return tuple_of([x, y] if is_none(weights) else [x, y, weights])
    is_lone = source.kind == "arrays" and is_dense(x) and is_none(weights)
    return x if is_lone and step.call.version in behaviours.STEP_GETS_LONE_INPUT else UNKNOWN


def _batch_of(step: Step, data: Value) -> Value:
    given, second = step.source.given.value, next(iter((known_items(data) or ())[1:]), None)

    def batch(leaf: Value) -> Value:
        if not is_dense(leaf):
            return UNKNOWN
        tensor = step.tensor(_dtype_in_step(step, leaf), step.batched_shape(leaf))
        if leaf is second:
            labels = labels_of(leaf) if isinstance(leaf, Array) else labels_in(given)
            note_step_labels(step.call.run, tensor, labels)
        return tensor

    return map_leaves(step.call.run, data, batch)


def _dtype_in_step(step: Step, leaf: Array | Tensor) -> str | None:
    """A dataset keeps its dtypes. Arrays keep their integers, and their floats are cast."""
    dtype = leaf.dtype or ""
    if step.source.kind == "generator" or step.call.backend != "tensorflow":
        return dtype if dtype == "float32" else None
    if step.source.dataset or "int" in dtype:
        return leaf.dtype
    is_cast = dtype == "float32" or (dtype == "float64" and isinstance(leaf, Array))
    return "float32" if is_cast and settings.floatx(step.call.run) == "float32" else None


@model("keras.utils.unpack_x_y_sample_weight")
def unpack(call: Invocation) -> Value:
    data = call.value("data")
    parts = (data,) if isinstance(data, Array | Tensor | Dict) else known_items(data)
    if parts and len(parts) <= 3 and (not isinstance(data, Sequence) or data.kind == "tuple"):
        return tuple_of((*parts, NONE, NONE)[:3])
    return call.unseen()


@attribute(f"{MODEL}.compiled_loss")
def compiled_loss(_run: Run, network: Instance, _node: Node) -> Value:
    return LibraryMethod(network, "compiled_loss", (MODEL,))


@model(f"{MODEL}.compiled_loss", params="y_true y_pred sample_weight regularization_losses")
@model(f"{MODEL}.compute_loss")
def apply_compiled_loss(call: Invocation) -> Value:
    compiled = compile_call(call.instance)
    given = compiled.argument("loss") if compiled else None
    loss = known_loss(given) if given else None
    labels, output = call.argument("y", "y_true"), call.argument("y_pred")
    if loss is None or labels is None or output is None:
        return call.unseen()
    if isinstance(labels.value, Tensor) and isinstance(output.value, Tensor):
        rank = extent_of(labels.value).rank
        lifts = not call.keras3 and extent_of(output.value).rank in (2, None)
        rank = 2 if lifts and rank == 1 else rank
        equal = needs_equal_shapes(call, loss, output.value, rank, is_traced=False)
        compare(call, loss, labels, output, Checks(lifts, squeezes=True, equal=equal))
    return UNKNOWN
