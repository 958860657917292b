"""The forms of data that `fit` and its kin refuse, whatever the model."""

from __future__ import annotations

from tf_lsp.api import behaviours
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import observe
from tf_lsp.inference.values.arguments import Argument
from tf_lsp.inference.values.base import ArrayLike, Value, as_number
from tf_lsp.inference.values.containers import Sequence, known_items
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.layouts import layout_of
from tf_lsp.inference.values.objects import Class, External, Function, Instance
from tf_lsp.inference.values.tensors import Array, Tensor
from tf_lsp.models.keras.data.batches import AUGMENTER, batch_of
from tf_lsp.models.keras.mixing import PRIVATE, package_of
from tf_lsp.models.keras.structure import MODEL, SEQUENTIAL, kinds_of, layers_of
from tf_lsp.models.keras.training.cells import require_numbers
from tf_lsp.models.keras.training.facts import NotImages, UnreadableData
from tf_lsp.models.keras.training.steps import Step
from tf_lsp.models.numpy.arrays import OBJECTS, BoxedArray, ObjectArray, as_array, labels_of
from tf_lsp.models.numpy.grids import holds_text
from tf_lsp.models.tensorflow.data.datasets import description_of

_TAKING_NUMBERS = frozenset(
    {
        "Dense",
        "Embedding",
        "Flatten",
        "Conv1D",
        "LSTM",
        "GRU",
        "SimpleRNN",
        "Bidirectional",
        "Conv2D",
    }
)
_NUMPY_BEHAVIOUR = ("experimental_enable_numpy_behavior", "enable_numpy_behavior")


def require_readable(step: Step) -> None:
    """From 2.2 on. The loop of 1.x converts nearly anything."""
    call, source = step.call, step.source
    if step.is_v1 or step.is_stand_in or (call.mode is not Mode.EAGER and not call.keras3):
        return
    if isinstance(source.given.value, Function):
        call.fail(UnreadableData(call.node, source.given, "function"))
    if source.given.value.type_names == ("str",):
        call.fail(UnreadableData(call.node, source.given, "text"))
    if (
        isinstance(maker := source.given.value, Instance)
        and maker.is_a(AUGMENTER)
        and not maker.cls
    ):
        call.fail(UnreadableData(call.node, source.given, "augmenter"))
    streams = known_items(source.given.value) or ()
    if step.cuts_batches and any(batch_of(each) or description_of(each) for each in streams):
        call.fail(UnreadableData(call.node, source.given, "streams"))
    parts = (source.inputs, source.labels)
    for each in parts if source.kind == "generator" else ():
        if _has_nested_cells(call, each.value):
            call.fail(UnreadableData(call.node, source.given, "yielded objects"))
    if _is_private_sequence(call, source.given.value):
        call.fail(UnreadableData(call.node, source.given, "private sequence"))
    is_yielded = source.kind == "generator" and call.keras3
    if is_yielded and any(_is_list_of_arrays(each.value) for each in parts):
        call.fail(UnreadableData(call.node, source.given, "yielded list"))
    if not step.cuts_batches:
        counts_samples = not call.keras3 and call.version in behaviours.BATCH_METHODS_COUNT_SAMPLES
        if source.kind == "arrays" and counts_samples and _is_list_of_numbers(source.labels.value):
            call.fail(UnreadableData(call.node, source.labels, "list"))
        return
    require_numbers(step)
    _require_numeric_inputs(step)
    meets_array = any(
        isinstance(each.value, Array) or _is_list_of_arrays(each.value) for each in parts
    )
    for each in parts:
        if isinstance(each.value, BoxedArray) or _has_nested_cells(call, each.value):
            call.fail(UnreadableData(call.node, each, "objects"))
        if _is_list_of_numbers(each.value) and (call.keras3 or meets_array):
            call.fail(UnreadableData(call.node, each, "list"))


def _is_private_sequence(call: Invocation, value: Value) -> bool:
    if not isinstance(value, Instance) or value.cls is None or package_of(call, value) != PRIVATE:
        return False
    bases = [each for each in value.cls.mro if not isinstance(each, Class)]
    is_sequence = all(isinstance(x, External) and x.path.endswith(".Sequence") for x in bases)
    return is_sequence and not value.cls.defines("__next__")


def _require_numeric_inputs(step: Step) -> None:
    inputs, first = step.source.inputs, next(iter(layers_of(step.model) or ()), None)
    if not (isinstance(first, Instance) and step.model.is_a(SEQUENTIAL)) or first.cls:
        return
    data = (
        as_array(step.call, inputs.value) if isinstance(inputs.value, ArrayLike) else inputs.value
    )
    # Keras 3 casts a table itself, which works for texts that look like numbers.
    is_cast = step.call.keras3 and data is not inputs.value
    if is_cast or not kinds_of(first) & _TAKING_NUMBERS:
        return
    if holds_text(data):
        step.call.fail(UnreadableData(step.call.node, inputs, "text inputs"))
    if isinstance(data, Array) and data.dtype == OBJECTS and len(data.shape or ()) > 1:
        step.call.fail(UnreadableData(step.call.node, inputs, "objects"))


def _has_nested_cells(call: Invocation, value: Value) -> bool:
    """Whether it is a column of arrays or lists, which NumPy keeps as objects."""
    # Keras 3 stacks the cells of a Series, though not those of its `values`.
    array = as_array(call, value) if isinstance(value, ArrayLike) and not call.keras3 else value
    if not isinstance(array, ObjectArray) or len(array.shape or ()) != 1:
        return False
    return array.items.values is None and bool(layout_of(array.items.element).shape)


@observe(f"{MODEL}.fit")
def require_validation_pair(call: Invocation) -> None:
    given = call.argument("validation_data")
    if given is None or call.instance.cls:
        return
    if as_number(given.value):
        call.run.record(UnreadableData(call.node, given, "share"))
    shape = given.value.shape if isinstance(given.value, Array) else None
    # An array of two or three rows may be taken apart as if it were the pair.
    if shape and len(shape) > 1 and shape[0] not in (2, 3) and call.argument("y"):
        call.run.record(UnreadableData(call.node, given, "lone array"))


@observe("sklearn.model_selection.train_test_split")
def require_numpy_rows(call: Invocation) -> None:
    """scikit-learn picks rows with an array of positions, which a tensor refuses."""
    for given in call.given.positional:
        is_dense = isinstance(given.value, Tensor) and given.value.kind == "dense"
        if is_dense and not call.run.mentions(*_NUMPY_BEHAVIOUR):
            call.run.record(UnreadableData(call.node, given, "tensor"))
            return


@observe("sklearn.model_selection.StratifiedKFold.split")
def require_label_vector(call: Invocation) -> None:
    given = call.given.keywords.get("y") or next(iter(call.given.positional[1:]), None)
    shape = given.value.shape if given and isinstance(given.value, Array) else None
    if given and shape and len(shape) == 2 and isinstance(shape[1], int) and shape[1] > 1:
        call.run.record(UnreadableData(call.node, given, "one-hot"))


@observe("keras.utils.to_categorical")
def require_class_numbers(call: Invocation) -> None:
    """Texts that spell numbers are converted."""
    given = call.argument("y", "x")
    labels = labels_of(as_array(call, given.value)) if given else None
    names = labels.census.categories if labels and labels.census and labels.distinct else None
    if given and any(isinstance(name, str) and name.isalpha() for name in names or ()):
        call.fail(UnreadableData(call.node, given, "class names"))


def require_numeric_labels(step: Step, labels: Argument) -> None:
    is_text = isinstance(labels.value, Tensor) and labels.value.dtype == "string"
    if (is_text or holds_text(labels.value)) and not step.is_v1:
        step.call.fail(UnreadableData(step.call.node, labels, "strings"))


def _is_list_of_arrays(value: Value) -> bool:
    items = known_items(value) if value.type_names == ("list",) else None
    return bool(items) and all(isinstance(each, Array) for each in items or ())


def _is_list_of_numbers(value: Value) -> bool:
    if not isinstance(value, Sequence) or value.kind != "list":
        return False
    parts = list(value.parts())
    return bool(parts) and all(
        each.type_names in (("int",), ("float",)) or _is_list_of_numbers(each) for each in parts
    )


@observe(f"{AUGMENTER}.flow", f"{AUGMENTER}.fit")
def require_images(call: Invocation) -> None:
    given = call.argument("x")
    shape = given.value.shape if given and isinstance(given.value, Array) else None
    if given and shape is not None and len(shape) != 4 and not call.instance.cls:
        call.fail(NotImages(call.node, given, shape))
