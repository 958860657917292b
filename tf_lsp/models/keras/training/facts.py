"""What happened when models were compiled and trained, and when losses were computed."""

from __future__ import annotations

from typing import Literal, NamedTuple

from tf_lsp.inference.shapes.partial import Dims
from tf_lsp.inference.values.arguments import Argument
from tf_lsp.inference.values.calls import ApiCall, Fact
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.tensors import Operation, Tensor
from tf_lsp.models.keras.structure import Head
from tf_lsp.models.keras.training.extents import Extent
from tf_lsp.models.keras.training.known_losses import KnownLoss
from tf_lsp.syntax.nodes import Node


class Comparison(Fact):
    """A built-in loss meets labels and an output. In `fit`, `output.node` is the call itself."""

    loss: KnownLoss
    labels: Argument
    output: Argument


class UnfitLabels(Comparison):
    labels_extent: Extent
    output_extent: Extent


class LabelOutOfRange(Comparison):
    label: int
    classes: int


class LabelAboveOne(Comparison):
    """A binary cross-entropy is given a label that is no probability."""

    label: int


class SingleClass(Comparison):
    """A loss that chooses among classes is given an output with one."""


class LossOnHead(Fact):
    """A cross-entropy is to be computed on what this layer gives."""

    loss: KnownLoss
    head: Head


class WrongCount(Fact):
    """A list has more or fewer items than the model has outputs."""

    given: Argument
    noun: Literal["label array", "loss function", "metric", "loss weight"]
    found: int
    outputs: int


class UnknownOutput(Fact):
    """A dict by output, such as one of losses or labels, has a key that names none of them."""

    key: Argument
    name: str
    names: tuple[str, ...]


class MissingLabels(Fact):
    data: Argument
    loss: Argument
    is_array: bool


class ClassWeightForOutputs(Fact):
    """`class_weight` is given for a model with several outputs."""

    given: Argument
    outputs: int


class Samples(NamedTuple):
    given: Argument
    total: int
    # Whether it is one of several arrays that `given.node` holds.
    is_part: bool


class UnequalSamples(Fact):
    first: Samples
    other: Samples


class WronglyBatched(Fact):
    """A model refuses a dataset whose inputs, of this `shape`, have no batch axis or several."""

    data: Argument
    shape: Dims
    batchings: tuple[ApiCall, ...]


class NotCompiled(Fact):
    model: Instance


class GradientlessLoss(Fact):
    """Every way from a user's loss back to the predictions passes an op that has no gradient."""

    loss: Argument
    # None where no way leads back at all.
    cut: Operation | None
    # Whether the model surely has no other loss, such as a regularizer's.
    is_only_loss: bool
    # Whether the op lies between the model's weights and its output instead.
    is_in_model: bool = False


class SymbolicLoss(Fact):
    """A user's loss gives a KerasTensor. `made` is its first op that reads one."""

    loss: Argument
    made: Node | None


class UnfitMetric(Fact):
    metric: Argument
    labels: Argument
    labels_extent: Extent
    output_extent: Extent


class MetricOfClasses(Fact):
    """A metric that compares class numbers is given probabilities."""

    metric: Argument


class UncalledClass(Fact):
    """A class stands where Keras needs a callback, a loss, a metric or an optimizer."""

    given: Argument


class LossOnActivation(Fact):
    """A cross-entropy is to be computed on what a softmax or sigmoid function gives."""

    loss: KnownLoss
    activation: str
    applied: Node
    applied_in: Mode


class NoLoss(Fact):
    """A step needs the loss of a model that was compiled without one, and has none of its own."""

    compiled: ApiCall


class UnreadableData(Fact):
    """`fit` or its kin is given data in a form that the release does not read."""

    given: Argument
    form: Literal[
        "list",
        "function",
        "strings",
        "yielded objects",
        "private sequence",
        "class names",
        "text inputs",
        "yielded list",
        "share",
        "lone array",
        "one-hot",
        "many parts",
        "objects",
        "text",
        "streams",
        "tensor",
        "string array",
        "zip",
        "augmenter",
    ]


class SplitMixedUp(Fact):
    """Inputs and labels come from different sides of one `train_test_split`."""

    inputs: Argument
    labels: Argument
    split: Node
    sides: tuple[str, str]


class TrainedOn(Fact):
    """A model with one input, whose first size we do not know, is given this data."""

    data: Argument
    declared: Tensor


class NotImages(Fact):
    """An `ImageDataGenerator` is given an array that does not have four axes."""

    given: Argument
    shape: Dims


class LossComputedEarlier(Fact):
    """The function that `minimize` is given only returns a tensor from before the call."""

    function: Argument
    made: Node
