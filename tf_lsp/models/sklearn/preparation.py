"""The parts of scikit-learn that prepare data for a network."""

from __future__ import annotations

from math import ceil, floor
from typing import Final

from tf_lsp.inference.core import hooks
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import MODELS, attribute, harmless, model
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.shapes.partial import Sized
from tf_lsp.inference.values.base import PLAIN_DATA, UNKNOWN, Value, is_plain
from tf_lsp.inference.values.containers import Items, List, Sequence, tuple_of
from tf_lsp.inference.values.groups import reordered
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.state import StateKey
from tf_lsp.inference.values.tensors import Array
from tf_lsp.models.arrays.operands import number_of
from tf_lsp.models.numpy.arrays import (
    BoxedArray,
    Cells,
    Labels,
    ListedLabel,
    ObjectArray,
    Portion,
    as_array,
    labels_of,
    length_of,
    new_array,
    shuffled_labels,
)
from tf_lsp.models.numpy.dtypes import averaged
from tf_lsp.models.numpy.grids import Grid, new_grid, random_rows, with_columns
from tf_lsp.models.numpy.reductions import distinct_labels
from tf_lsp.models.pandas.frames import Table
from tf_lsp.syntax.nodes import Node

LINEAR_SCALERS: Final = tuple(
    f"sklearn.preprocessing.{kind}Scaler" for kind in ("Standard", "MinMax", "MaxAbs", "Robust")
)
SCALERS: Final = (
    *LINEAR_SCALERS,
    "sklearn.preprocessing.Normalizer",
    "sklearn.preprocessing.PowerTransformer",
    "sklearn.preprocessing.QuantileTransformer",
)
_SCALING_FUNCTIONS: Final = ("scale", "minmax_scale", "maxabs_scale", "robust_scale", "normalize")
_LABEL_ENCODER: Final = "sklearn.preprocessing.LabelEncoder"
_BINARIZER: Final = "sklearn.preprocessing.LabelBinarizer"
ONE_HOT: Final = "sklearn.preprocessing.OneHotEncoder"
_IMPUTER: Final = "sklearn.impute.SimpleImputer"
_PCA: Final = "sklearn.decomposition.PCA"
_SPLITTERS: Final = [
    f"sklearn.model_selection.{kind}{name}"
    for kind in ("", "Stratified", "Group")
    for name in ("KFold", "ShuffleSplit")
] + [f"sklearn.model_selection.{name}" for name in ("TimeSeriesSplit", "RepeatedKFold")]
_NOMINAL_ROWS: Final = 1_000
# The classes that an encoder was last fitted to.
_FITTED: Final[StateKey[Labels]] = StateKey("fitted classes", across_cells=True)
_TRANSFORMERS: Final = (*SCALERS, _LABEL_ENCODER, _BINARIZER, ONE_HOT, _IMPUTER, _PCA)


@hooks.star_names.register
def _modelled_names(module: str) -> list[str] | None:
    """The modules of scikit-learn export all their classes and functions."""
    if not module.startswith("sklearn."):
        return None
    places = (name.rpartition(".") for name in MODELS)
    return [name for home, _, name in places if home == module] or None


def _portion(count: int | None, total: int | None, *, mixed: bool) -> Portion | None:
    if count is None or not total:
        return None
    return Portion(min(count / total, 1)) if mixed else Portion(lost=total - count)


def _items_of(call: Invocation, data: List, count: int | None, portion: Portion | None) -> Items:
    item, labels = call.run.common(data.items), labels_of(as_array(call, data))
    if count and count == data.items.length:
        return reordered(item, data.items)
    left = labels.thinned(portion) if labels and portion and item.type_names == ("int",) else None
    return Items.like(ListedLabel(left, count) if left and count else item, count)


def _rows_of(
    call: Invocation, data: Value, count: int | None, portion: Portion | None, *, mixed: bool
) -> Value:
    """Some rows of an array or a list, which stays what it is."""
    portion = _portion(count, length_of(as_array(call, data)), mixed=mixed) or portion
    if isinstance(data, List):
        return call.run.new_list(_items_of(call, data, count, portion), call.node)
    if isinstance(data, Table):
        return data.like(
            call.run, data.extent.with_rows(count, portion).mapped(lambda x: x.copy(call.run))
        )
    if not isinstance(data, Array):
        return PLAIN_DATA if is_plain(data) else UNKNOWN
    if isinstance(data, BoxedArray):
        return BoxedArray(data.dtype, data.shape and (count, *data.shape[1:]), call.node)
    if isinstance(data, Cells | ObjectArray):
        return data.with_rows(count)
    rows = None if count is None else Sized(count, call.node)
    shape = (rows, *data.shape[1:]) if data.shape else None
    if isinstance(data, Grid):
        grid = with_columns(call, data, shape, lambda x: x.thinned(portion).copy(call.run))
        grid.dtype = data.dtype
        return grid
    labels = labels_of(data)
    if labels and labels.census:
        # The cells of a row are not drawn one by one.
        is_column = data.shape is not None and data.shape[1:] in ((), (1,))
        labels = (
            portion and labels.thinned(portion) if is_column or labels.census.is_partial else None
        )
    else:
        labels = shuffled_labels(data) if mixed else None
    return new_array(call, data.dtype, shape, labels=labels)


def _row_count(call: Invocation, data: list[Value]) -> int | None:
    counts = {length_of(as_array(call, each)) for each in data} - {None}
    return counts.pop() if len(counts) == 1 else None


def _split_counts(call: Invocation, total: int | None) -> tuple[int | None, int | None]:
    def count(name: str, default: float | None = None) -> int | None:
        size = default if call.is_none(name) else number_of(call.value(name))
        if size is None or isinstance(size, int):
            return size
        rounded = ceil if name == "test_size" else floor
        return rounded(size * total) if total and 0 < size < 1 else None

    train, test = (
        count("train_size"),
        count("test_size", 0.25 if call.is_none("train_size") else None),
    )
    if call.is_none("train_size") and total and test:
        train = total - test
    elif call.is_none("test_size") and total and train:
        test = total - train
    return (train if train and train > 0 else None), (test if test and test > 0 else None)


@model(
    *(f"sklearn.{home}.train_test_split" for home in ("model_selection", "cross_validation")),
    params="",
)
def train_test_split(call: Invocation) -> Value:
    if call.given.is_open:
        return UNKNOWN
    data = [each.value for each in call.given.positional]
    counts = _split_counts(call, _row_count(call, data))
    mixed = call.is_none("shuffle") or bool(call.flag("shuffle"))
    # Where the number of rows is not known, the shares may be.
    shares = [
        _portion(count, _NOMINAL_ROWS, mixed=True) for count in _split_counts(call, _NOMINAL_ROWS)
    ]
    are_shares = mixed and all(call.integer(name) is None for name in ("train_size", "test_size"))
    parts = [
        _rows_of(call, each, count, share if are_shares else None, mixed=mixed)
        for each in data
        for count, share in zip(counts, shares, strict=True)
    ]
    return call.run.new_list(parts, call.node)


@model("sklearn.utils.shuffle", params="")
def shuffle(call: Invocation) -> Value:
    data = [each.value for each in call.given.positional]
    if call.given.is_open or not data:
        return UNKNOWN
    count = _row_count(call, data) if call.is_none("n_samples") else call.integer("n_samples")
    parts = [_rows_of(call, each, count, None, mixed=True) for each in data]
    return parts[0] if len(parts) == 1 else call.run.new_list(parts, call.node)


def _fit(call: Invocation) -> None:
    data = as_array(call, call.positional(0))
    is_column = data.shape is not None and data.shape[1:] in ((), (1,))
    classes, labels = distinct_labels(data), labels_of(data)
    if classes and is_column and not (labels and labels.census):
        is_numbered = labels is not None and (labels.low, labels.high) == (0, classes - 1)
        labels = labels if is_numbered else Labels(0, classes - 1)
    call.run.set(call.instance, _FITTED, labels if classes and is_column else None)


def _fitted(call: Invocation) -> Labels | None:
    if any(name.endswith(".fit_transform") for name in call.names):
        _fit(call)
    return call.instance.get(_FITTED)


def class_count(encoder: Instance) -> int | None:
    labels = encoder.get(_FITTED)
    return labels and (labels.distinct or labels.high + 1)


@attribute(f"{_LABEL_ENCODER}.classes_", f"{_BINARIZER}.classes_")
def classes(_run: Run, encoder: Instance, node: Node) -> Value:
    count = class_count(encoder)
    return Array(None, (Sized(count, node),), node) if count else PLAIN_DATA


def _define_transformer(name: str) -> None:
    @model(name, params="n_components" if name == _PCA else "")
    def construct(call: Invocation) -> Value:
        transformer = call.run.new_instance(name, call.node)
        transformer.constructor = call
        return transformer

    @model(f"{name}.fit", f"{name}.partial_fit")
    def fit(call: Invocation) -> Value:
        _fit(call)
        return call.instance

    harmless(f"{name}.*", result=PLAIN_DATA)
    model(f"{name}.set_params")(Invocation.unseen)


for _name in (*_TRANSFORMERS, *_SPLITTERS):
    _define_transformer(_name)


@model(*(f"{name}.split" for name in _SPLITTERS))
def folds(call: Invocation) -> Value:
    made = call.instance.constructor
    count = made and (made.integer("n_splits") or made.positional(0).integer)
    is_fair = count and call.is_a(
        *(f"sklearn.model_selection.{x}KFold.split" for x in ("", "Stratified"))
    )
    # In order, a fold may lack a class. Some other fold then has it.
    share = 1 - 1 / count if count and is_fair else None
    positions = [random_rows(call, share), new_array(call, "int64", (None,))]
    return Sequence("generator", Items.like(tuple_of(positions)))


def _transforms(*owners: str, fits: bool = False) -> list[str]:
    names = ("fit_transform",) if fits else ("fit_transform", "transform")
    return [f"{owner}.{name}" for owner in owners for name in names]


@model(*_transforms(*SCALERS), *(f"{name}.inverse_transform" for name in SCALERS), params="X")
@model(*(f"sklearn.preprocessing.{name}" for name in _SCALING_FUNCTIONS), params="X")
def scale(call: Invocation) -> Value:
    if call.argument("return_norm"):
        return PLAIN_DATA
    data = as_array(call, call.value("X"))
    table = (None, None) if call.receiver else None
    dtype = averaged(data.dtype)
    if isinstance(data, Grid) and any(each.has_gaps for each in data.columns):
        columns = [x.copy(call.run)._replace(dtype=dtype, labels=None) for x in data.columns]
        return new_grid(call.run, call.node, data.shape, columns, ())
    return new_array(call, dtype, data.shape or table)


@model(*_transforms(_IMPUTER), params="X")
def impute(call: Invocation) -> Value:
    """A column with nothing but gaps is dropped."""
    data, made = as_array(call, call.value("X")), call.instance.constructor
    columns = data.columns if isinstance(data, Grid) else ()
    rows = length_of(data)
    is_filled = columns and all(x.missing is not None and x.missing < (rows or 1) for x in columns)
    keeps_width = is_filled and made and not made.argument("add_indicator")
    return new_array(call, None, data.shape if keeps_width else (rows, None))


@model(*_transforms(_LABEL_ENCODER), params="y")
def encode_labels(call: Invocation) -> Value:
    data = as_array(call, call.value("y"))
    labels, own = _fitted(call), labels_of(data)
    if labels and labels.census:
        is_same_column = own is not None and own.census == labels.census
        encoded = labels.encoded()
        labels = (
            encoded._replace(portion=own.portion) if encoded and own and is_same_column else None
        )
    elif not call.is_a(*_transforms(_LABEL_ENCODER, fits=True)):
        labels = None
    return new_array(call, "int64", (length_of(data),), labels=labels)


def one_hot_width(encoder: Instance) -> int | None:
    made = encoder.constructor
    if made is None or not made.given.keywords.keys() <= {
        "sparse",
        "sparse_output",
        "handle_unknown",
    }:
        return None
    count = class_count(encoder)
    return 1 if encoder.is_a(_BINARIZER) and count == 2 else count


@model(*_transforms(_BINARIZER, ONE_HOT), params="X")
def encode_one_hot(call: Invocation) -> Value:
    _fitted(call)
    constructor = call.instance.constructor
    if constructor is None:
        return PLAIN_DATA
    is_decided = constructor.argument("sparse_output", "sparse") or call.instance.is_a(_BINARIZER)
    if not (constructor.flag("sparse_output", "sparse") is False and is_decided):
        return PLAIN_DATA
    data, width = as_array(call, call.value("X", "y")), one_hot_width(call.instance)
    return new_array(call, None, (length_of(data), width and Sized(width, call.node)))


@model(*_transforms(_PCA), params="X")
def project(call: Invocation) -> Value:
    constructor, data = call.instance.constructor, as_array(call, call.value("X"))
    width = constructor.integer("n_components") if constructor else None
    return new_array(call, averaged(data.dtype), (length_of(data), width))
