"""Keras's generators of NumPy batches."""

from __future__ import annotations

from typing import Final

from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import attribute, harmless, model
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.shapes.partial import Dims, Shape, Sized
from tf_lsp.inference.values.base import (
    NONE,
    PLAIN_DATA,
    SOME_INT,
    UNKNOWN,
    Const,
    Value,
    as_number,
)
from tf_lsp.inference.values.containers import (
    MAX_ITEMS,
    NO_ENTRIES,
    Entry,
    Items,
    Sequence,
    known_items,
    tuple_of,
)
from tf_lsp.inference.values.tensors import Array
from tf_lsp.models.keras.data.batches import AUGMENTER, BATCHES, Batches, batch_of
from tf_lsp.models.keras.data.folders import classes_in, subset_portion
from tf_lsp.models.keras.data.images import image_shape
from tf_lsp.models.numpy.arrays import WHOLE, StoredArray, as_array, new_array
from tf_lsp.models.pandas.frames import Table
from tf_lsp.syntax.nodes import Node

_IMAGE_ENDINGS: Final = (".png", ".jpg", ".jpeg", ".bmp", ".ppm", ".tif", ".tiff")


def _rows(call: Invocation, dtype: str | None, row: Shape) -> Array:
    return new_array(call, dtype, None if row is None else (None, *row))


def _some_rows(call: Invocation, name: str, dtype: str | None = None) -> Value:
    """A batch taken from an argument that is surely an array."""
    array = call.value(name)
    if not isinstance(array, Array):
        return PLAIN_DATA
    return _rows(call, dtype, array.shape[1:] if array.shape else None)


@model(f"{AUGMENTER}.__init__")
def make_augmenter(call: Invocation) -> Value:
    call.run.forget(call.value("preprocessing_function"))
    return NONE


@model(f"{AUGMENTER}.flow")
def flow(call: Invocation) -> Value:
    images = _some_rows(call, "x")
    if not call.is_none("sample_weight") or not call.value("y").type_names:
        return Batches(PLAIN_DATA)
    return Batches(images if call.is_none("y") else tuple_of([images, _some_rows(call, "y")]))


@model(f"{AUGMENTER}.flow_from_directory", f"{AUGMENTER}.flow_from_dataframe")
def flow_from_files(call: Invocation) -> Value:
    constructor = call.instance.constructor
    data_format = constructor.value("data_format") if constructor else UNKNOWN
    images = _rows(call, None, image_shape(call, call.value("target_size"), data_format))
    mode, classes = call.string("class_mode"), call.items("classes")
    if not call.is_none("weight_col") or not (mode or call.is_none("class_mode")):
        return Batches(PLAIN_DATA)
    if mode is None:
        return Batches(images)
    rows: dict[str, Dims] = {"binary": (), "sparse": ()}
    is_inferred = call.accepts("follow_links") and call.is_none("classes")
    found = classes_in(call, _IMAGE_ENDINGS) if is_inferred else None
    names = found.names if found else classes or _classes_in_column(call)
    rows["categorical"] = (Sized(len(names), call.node) if names else None,)
    labels = _rows(call, None, rows[mode]) if mode in rows else PLAIN_DATA
    if found and mode == "sparse":
        split = as_number(constructor.value("validation_split")) if constructor else None
        portion = WHOLE if call.is_none("subset") else subset_portion(call.string("subset"), split)
        labels = new_array(call, None, (None,), labels=found.labels(portion))
    samples = sum(found.sizes) if found and found.sizes and call.is_none("subset") else None
    return Batches(tuple_of([images, images if mode == "input" else labels]), found, samples)


def _classes_in_column(call: Invocation) -> tuple[int | str, ...] | None:
    """Those that `flow_from_dataframe` finds, if each row's file is there."""
    table, name = call.value("dataframe"), call.string("y_col")
    column = table.extent.by_name.get(name) if isinstance(table, Table) and name else None
    labels = column.labels if column and call.is_none("classes") else None
    return labels.census.categories if labels and labels.census and labels.distinct else None


@attribute(f"{BATCHES}.num_classes")
def class_count(_run: Run, batches: Batches, node: Node) -> Value:
    return Const(len(batches.classes.names), node) if batches.classes else SOME_INT


@attribute(f"{BATCHES}.class_indices")
def class_numbers(run: Run, batches: Batches, _node: Node) -> Value:
    if batches.classes is None or len(batches.classes.names) > MAX_ITEMS:
        return PLAIN_DATA
    entries = NO_ENTRIES
    for number, name in enumerate(batches.classes.names):
        entries = entries.with_entry(Entry(Const(name), Const(number), None, None))
    return run.new_dict(entries)


@attribute(f"{BATCHES}.samples", f"{BATCHES}.n")
def sample_count(_run: Run, batches: Batches, node: Node) -> Value:
    return SOME_INT if batches.samples is None else Const(batches.samples, node)


@model("keras.preprocessing.sequence.TimeseriesGenerator")
def timeseries(call: Invocation) -> Value:
    data, length = as_array(call, call.value("data")), call.integer("length")
    steps = length if call.integer("sampling_rate") == 1 else None
    windows = _rows(call, None, (steps, *data.shape[1:]) if data.shape else None)
    return Batches(tuple_of([windows, _some_rows(call, "targets")]))


@model(*(f"{BATCHES}.{name}" for name in ("__next__", "next", "__getitem__")))
def next_batch(call: Invocation) -> Value:
    batch = batch_of(call.receiver or UNKNOWN) or UNKNOWN
    parts = known_items(batch) or ()
    if not any(isinstance(each, StoredArray) for each in parts):
        return batch
    return tuple_of(x.with_rows(None) if isinstance(x, StoredArray) else x for x in parts)


@model(f"{BATCHES}.__iter__")
def iterate(call: Invocation) -> Value:
    return Sequence("iterator", Items.like(next_batch(call)))


harmless(f"{BATCHES}.__len__", result=SOME_INT)
harmless(f"{BATCHES}.reset", f"{AUGMENTER}.fit", result=NONE)
