"""What a step does with the labels: it gives them to each output's loss, and to the metrics."""

from __future__ import annotations

from tf_lsp.api import behaviours
from tf_lsp.inference.shapes.partial import Shape, sizes_only
from tf_lsp.inference.values.arguments import Argument
from tf_lsp.inference.values.base import UNKNOWN, Value, is_none
from tf_lsp.inference.values.containers import Dict, Sequence, known_items
from tf_lsp.inference.values.layouts import layout_of
from tf_lsp.inference.values.nests import string_keys
from tf_lsp.inference.values.objects import Function, Instance
from tf_lsp.inference.values.state import StateKey
from tf_lsp.inference.values.tensors import Array, Tensor
from tf_lsp.models.arrays.operands import item_arguments
from tf_lsp.models.keras.backends import needs_gradients
from tf_lsp.models.keras.structure import NETWORK, declared_inputs, is_layer, kinds_of, layers_of
from tf_lsp.models.keras.training import facts, own_code
from tf_lsp.models.keras.training.agreement import Checks
from tf_lsp.models.keras.training.comparing import compare, needs_equal_shapes, note_head
from tf_lsp.models.keras.training.compiling import require_object
from tf_lsp.models.keras.training.extents import Extent, extent_of
from tf_lsp.models.keras.training.forms import require_numeric_labels
from tf_lsp.models.keras.training.known_losses import Kind, KnownLoss, known_loss
from tf_lsp.models.keras.training.metric_shapes import require_fitting_metrics
from tf_lsp.models.keras.training.outputs import Outputs, require_known_keys
from tf_lsp.models.keras.training.per_output import require_entry_for_each
from tf_lsp.models.keras.training.steps import Step
from tf_lsp.syntax.nodes import Name, Node

# The losses for which 1.x compares the shapes itself, before anything is computed.
_CHECKED_BY_V1 = ("mean_squared_error", "binary_crossentropy", "categorical_crossentropy")
# The `compile` whose losses have taken known labels.
_SUITED: StateKey[Node] = StateKey("suited")


def apply_losses(step: Step, outputs: Outputs) -> None:
    call, compiled = step.call, step.compiled
    given = compiled.argument("loss") if compiled else None
    needs_loss = needs_gradients(call) if step.trains else call.keras3
    if compiled and compiled.is_none("loss") and needs_loss and not own_code.may_add_losses(step):
        call.fail(facts.NoLoss(call.node, compiled))
    if compiled is None or given is None:
        return
    require_entry_for_each(step, outputs, compiled)
    _require_usable_losses(step, outputs, given)
    losses = outputs.shares(given)
    labels = _labels_for(step, outputs, losses)
    for output, loss, target in zip(outputs.values, losses, labels, strict=True):
        assert isinstance(output, Tensor)
        if known := known_loss(loss):
            if not step.is_stand_in:
                note_head(call, known, output, compiled.node)
            require_numeric_labels(step, target)
            checks = _checks(step, known, target.value, output)
            known = known._replace(has_suited=step.model.get(_SUITED) is compiled.node)
            compare(call, known, target, Argument(output, call.node), checks, step.batch_size)
        else:
            own_code.enter_loss(step, loss, target, output, is_alone=len(losses) == 1)
    if all(extent_of(each.value) != Extent(None) for each in labels):
        call.run.set(step.model, _SUITED, compiled.node)
    if len(outputs.values) == 1 and isinstance(output, Tensor):
        own_code.require_trainable_output(step, given, output)
        require_fitting_metrics(step, labels[0], output)
        own_code.enter_metrics(step, labels[0], output)


def _require_usable_losses(step: Step, outputs: Outputs, given: Argument) -> None:
    if not step.is_stand_in:
        metrics = step.compiled.argument("metrics") if step.compiled else None
        for each in (*outputs.shares(given), *((metrics and item_arguments(metrics)) or ())):
            require_object(step.call, each)


def _labels_for(step: Step, outputs: Outputs, losses: list[Argument]) -> list[Argument]:
    call, labels, count = step.call, step.source.labels, len(outputs.values)
    unknown = [Argument(UNKNOWN, labels.node)] * count
    known = [known_loss(each) for each in losses]
    if is_none(labels.value):
        if _needs_labels(step, losses):
            is_array = step.source.kind == "arrays"
            call.fail(facts.MissingLabels(call.node, step.source.given, losses[0], is_array))
        return unknown
    if isinstance(labels.value, Sequence) and (layout := layout_of(labels.value)).python_type:
        is_read = count == 1 and labels.value.kind == "list" and not (step.is_v1 or call.keras3)
        return [labels._replace(value=Array(None, layout.shape))] if is_read else unknown
    if count == 1 and (shape := _shape_as_input(step)):
        return [labels._replace(value=Array(None, shape))]
    if all(known):
        _require_one_each(step, outputs, labels)
    # Where a dict meets a list, releases pair them up in different orders.
    is_mixed = count > 1 and isinstance(labels.value, Dict) and not _has_losses_by_name(step)
    if (is_mixed and call.keras3) or (outputs.is_dict and not isinstance(labels.value, Dict)):
        return unknown
    shares = outputs.shares(labels)
    return [x if isinstance(x.value, Array | Tensor) else unknown[0] for x in shares]


def _needs_labels(step: Step, losses: list[Argument]) -> bool:
    """Keras 2 evaluates without them, and may train by the model's own losses alone."""
    if step.is_v1 or step.is_stand_in:
        return False
    if not all(known_loss(each) or isinstance(each.value, Function) for each in losses):
        return False
    return step.call.keras3 or (step.trains and not own_code.may_add_losses(step))


def _shape_as_input(step: Step) -> Shape:
    """In `fit(x, x)`, labels that are not known must still have the shape of the model's input."""
    inputs, labels = step.source.inputs, step.source.labels
    is_same = isinstance(labels.node, Name) and labels.node is not inputs.node
    declared = declared_inputs(step.model) or ()
    if not is_same or labels.text != inputs.text or len(declared) != 1:
        return None
    return sizes_only(declared[0].shape) if extent_of(labels.value).shape is None else None


def _has_losses_by_name(step: Step) -> bool:
    return step.compiled is not None and isinstance(step.compiled.value("loss"), Dict)


def _require_one_each(step: Step, outputs: Outputs, labels: Argument) -> None:
    call, value, count = step.call, labels.value, len(outputs.values)
    if isinstance(value, Dict) and not set(outputs.names) <= set(string_keys(value) or ()):
        if value.entries.complete:
            require_known_keys(call, outputs, labels)
        return
    items = known_items(value) or (value,)
    if outputs.is_dict or len(items) == count:
        return
    if not all(isinstance(item, Array | Tensor) for item in items):
        return
    # Keras 2 gives a lone array to every output, and ignores what a lone output does not need.
    is_list_for_list = isinstance(value, Sequence) and count > 1
    is_counted = (
        call.version in behaviours.KERAS3_COUNTS_LABEL_ARRAYS
        if call.keras3
        else step.is_v1 or is_list_for_list
    )
    if is_counted:
        call.fail(facts.WrongCount(call.node, labels, "label array", len(items), count))


def _checks(step: Step, loss: KnownLoss, labels: Value, output: Tensor) -> Checks:
    call = step.call
    same_rows = keeps_rows(step, output)
    if step.is_v1:
        is_array = isinstance(labels, Array)
        is_exact = is_array and step.is_early and step.model.cls is None
        is_checked = is_array and loss.name in _CHECKED_BY_V1 and not step.hides_sizes
        is_compared = (is_exact or is_checked) and loss.kind is not Kind.SPARSE
        return Checks(
            lifts_vectors=True, common_axes=is_compared, ranks=is_exact, same_rows=same_rows
        )
    lifts, rank = step.lifts_vectors(output.shape), extent_of(labels).rank
    lifted = 2 if lifts and rank == 1 else rank
    equal = needs_equal_shapes(call, loss, output, lifted, is_traced=step.eagerly is False)
    # A generator's batches have no static sizes, but they do have a rank.
    is_static = not step.hides_sizes or rank == 1 or lifted != extent_of(output).rank
    return Checks(lifts, squeezes=True, equal=equal and is_static, same_rows=same_rows)


def keeps_rows(step: Step, output: Tensor) -> bool:
    """Keras's own layers give a row for each sample. The user's code may fold axes into rows."""
    is_seen = isinstance(step.batch, int) and (output.shape or (None,))[0] == step.batch
    return is_seen or has_only_library_layers(step.model)


def has_only_library_layers(model: Instance, depth: int = 4) -> bool:
    layers, network = layers_of(model), model.get(NETWORK)
    if model.cls or layers is None or not depth:
        return False
    if network and not all(is_layer(each.call.receiver or UNKNOWN) for each in network.steps):
        return False
    return all(
        has_only_library_layers(layer, depth - 1)
        if layer.is_a("keras.Model")
        else not layer.cls and "Lambda" not in kinds_of(layer)
        for layer in layers
        if is_layer(layer)
    )
