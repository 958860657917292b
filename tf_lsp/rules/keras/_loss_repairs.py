"""Wording and fixes that the rules on losses and labels share."""

from __future__ import annotations

from tf_lsp.fixes import editing
from tf_lsp.fixes.fix import Fix, Safety
from tf_lsp.fixes.spelling import spell
from tf_lsp.inference.analysis import Analysis
from tf_lsp.inference.shapes.partial import format_shape
from tf_lsp.inference.values.arguments import Argument
from tf_lsp.inference.values.base import Const
from tf_lsp.inference.values.containers import Sequence
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.tensors import Array, Tensor
from tf_lsp.models.keras.data.batches import Batches
from tf_lsp.models.keras.structure import head_of
from tf_lsp.models.keras.training.extents import Extent
from tf_lsp.models.keras.training.facts import Comparison
from tf_lsp.models.keras.training.known_losses import KnownLoss
from tf_lsp.models.numpy.arrays import label_reaching
from tf_lsp.rules.findings import Related
from tf_lsp.rules.wording import quote
from tf_lsp.syntax import nodes


def loss_place(loss: KnownLoss) -> nodes.Node:
    """Where the loss is named."""
    made = loss.settings.node if loss.settings else None
    return made.func if isinstance(made, nodes.Call) else loss.given.node


def labels_name(labels: Argument, analysis: Analysis) -> str:
    """A dataset or generator stands for the labels that it brings."""
    written = analysis.value_of(labels.node)
    is_stream = isinstance(written, Instance | Batches) or (
        isinstance(written, Sequence) and written.kind in ("generator", "iterator")
    )
    return f"{'each batch of labels from ' if is_stream else ''}{quote(labels.node)}"


def output_name(fact: Comparison) -> str:
    return "the model's output" if fact.output.node is fact.node else quote(fact.output.node)


def has_extent(extent: Extent) -> str:
    if extent.shape is not None and not (extent.is_one_hot and extent.width is None):
        return f"has shape {format_shape(extent.shape)}"
    if extent.is_one_hot:
        return f"is one-hot with {extent.width} classes" if extent.width else "is one-hot"
    return f"has {extent.width} values on its last axis"


def origins(fact: Comparison) -> list[Related]:
    labels, head = fact.labels.value, head_of(fact.output.value)
    made = labels.origin if isinstance(labels, Array | Tensor) else None
    places = (
        (made, "The labels get their shape here"),
        (head.layer.node if head else None, "This layer gives the output"),
        (loss_place(fact.loss), "The loss is chosen here"),
    )
    return [Related(node, text) for node, text in places if node and node is not fact.labels.node]


def switch_loss(analysis: Analysis, loss: KnownLoss, name: str) -> Fix:
    """Name another loss in the way that this one is named."""
    value, place = loss.given.value, loss_place(loss)
    other = loss._replace(name=name)
    is_class = isinstance(value, Instance) or (
        isinstance(value, Const) and value.value == loss.class_name
    )
    written = other.class_name if is_class else name
    passed = loss.settings.binding.named.keys() if loss.settings else set()
    edits: list[nodes.Edit] = []
    if isinstance(value, Const):
        edits = editing.replace_string(value, written)
    elif passed - {"y_true", "y_pred", "from_logits", "reduction", "name"}:
        pass  # the other loss may not have that setting
    elif isinstance(place, nodes.Attribute) and place.attr.id in (loss.name, loss.class_name):
        edits = [editing.replace(place.attr, written)]
    elif place.text in (loss.name, loss.class_name):
        spelled = spell(analysis, place, f"keras.losses.{written}")
        edits = [editing.replace(place, spelled.text), *spelled.edits] if spelled else []
    return Fix(f"Use `{written}`", edits, Safety.UNSAFE)


def as_binary(analysis: Analysis, fact: Comparison) -> list[Fix]:
    """The loss for one unit, unless the labels are known to be other than 0 and 1."""
    if label_reaching(fact.labels.value, 2) is not None:
        return []
    return [switch_loss(analysis, fact.loss, "binary_crossentropy")]


def resize_output(fact: Comparison, units: int) -> Fix:
    """Give the last layer this many units, where their number is written in its call."""
    head = head_of(fact.output.value)
    given = head.units_argument if head else None
    edits, also = [], ""
    if head and given and isinstance(given.node, nodes.Constant):
        edits = [editing.replace(given.node, str(units))]
        if units == 1 and head.activation == "softmax":
            setting = head.activation_argument
            squashing = editing.replace_string(setting.value, "sigmoid") if setting else []
            edits = edits + squashing if squashing else []
            also = " and a sigmoid"
    noun = "unit" if units == 1 else "units"
    return Fix(f"Give the last layer {units} {noun}{also}", edits, Safety.UNSAFE)
