"""Arrays that were a table, and still know what is in each of its columns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from tf_lsp.formats.census import count_numbers, count_texts
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import observe
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.shapes.partial import Shape, size
from tf_lsp.inference.values.base import FAILED, Value
from tf_lsp.inference.values.containers import SliceValue, known_items
from tf_lsp.inference.values.state import Stateful, StateKey, keep
from tf_lsp.inference.values.tensors import Array
from tf_lsp.models.numpy.arrays import (
    OBJECTS,
    UNCHANGED,
    WHOLE,
    BoxedArray,
    Labels,
    Portion,
    StoredArray,
    as_array,
    count_of,
    holds,
    labels_of,
    length_of,
    new_array,
    values_of,
)
from tf_lsp.models.numpy.calling import int_of, ints_of
from tf_lsp.models.numpy.dtypes import REAL_KINDS, DTypeKind, kind_of, promote
from tf_lsp.syntax.nodes import Node

if TYPE_CHECKING:
    from tf_lsp.formats.lines import Lines
    from tf_lsp.formats.tables import ColumnSummary

# A write to an array reaches the columns that it may be a view of.
_VIEWED: Final[StateKey[tuple[Stateful, ...]]] = StateKey(
    "viewed memory", (), forget=keep, across_cells=True
)


# The dtype of a column of points in time.
DATES: Final = "datetime"


class Column(NamedTuple):
    """What is known of a column's cells. It lasts until its `memory` may have been written."""

    dtype: str | None = None
    # Of the cells that are not missing.
    labels: Labels | None = None
    # How many cells were missing before rows were left out, and which rows are left.
    missing: int | None = None
    portion: Portion = WHOLE
    # Its name in the file, for messages.
    name: str | None = None
    memory: Stateful | None = None
    texts: Lines | None = None
    # Where each cell is a list or an array: what is true of them all.
    nested: Value | None = None

    @classmethod
    def new(
        cls,
        run: Run,
        dtype: str | None,
        labels: Labels | None = None,
        missing: int | None = None,
    ) -> Column:
        return cls(dtype, labels, missing, memory=Stateful(run.heap))

    @classmethod
    def read(cls, run: Run, summary: ColumnSummary, name: str | None = None) -> Column:
        """Gaps make floats of whole numbers, and objects of truth values."""
        dtype = summary.kind
        if summary.missing and dtype in ("int64", "bool"):
            dtype = "float64" if dtype == "int64" else None
        labels = summary.census and Labels.counted(summary.census)
        return cls.new(run, dtype, labels, summary.missing)._replace(name=name, texts=summary.texts)

    @property
    def current(self) -> Column:
        return self if self.memory and self.memory.get(UNCHANGED) else Column()

    @property
    def has_gaps(self) -> bool:
        return bool(self.missing and self.portion.keeps(self.missing))

    def join(self, other: Column) -> Column:
        if self == other:
            return self
        is_same = self.memory is other.memory and self.dtype == other.dtype and not self.nested
        return self.thinned(None)._replace(missing=None) if is_same else Column()

    def copy(self, run: Run) -> Column:
        return self._replace(memory=Stateful(run.heap))

    def thinned(self, portion: Portion | None) -> Column:
        """With only some of its rows. None stands for rows that were chosen by their values."""
        if portion is None:
            return self._replace(labels=None, missing=0 if self.missing == 0 else None, texts=None)
        labels = self.labels and self.labels.thinned(portion)
        texts = self.texts if portion == WHOLE else self.texts and self.texts._replace(every=None)
        return self._replace(labels=labels, portion=self.portion.then(portion), texts=texts)

    def cast(self, run: Run, dtype: str | None) -> Column:
        labels = self.labels
        is_numeric = kind_of(self.dtype) is not None or (labels and not labels.are_texts)
        if self.dtype == dtype == "string" and self.missing == 0:
            return self.copy(run)
        if self.dtype == "string" and kind_of(dtype) in REAL_KINDS and self.missing == 0:
            return Column.new(run, dtype, labels and _parsed(labels), 0 if labels else None)
        if not is_numeric or kind_of(dtype) is None:
            return Column.new(run, dtype if kind_of(dtype) is not None else None)
        if labels and not (holds(dtype, labels.low) and holds(dtype, labels.high)):
            labels = None
        missing = self.missing if kind_of(dtype) is DTypeKind.FLOAT else 0
        return self.copy(run)._replace(dtype=dtype, labels=labels, missing=missing)


def _parsed(texts: Labels) -> Labels | None:
    """The labels that texts such as "3" stand for."""
    census = texts.census
    spelled = [str(each) for each in census.categories or ()] if census else []
    if census is None or not all(x.strip().isdecimal() and int(x) < 100 for x in spelled):
        return None
    numbers = count_numbers(dict.fromkeys(map(int, spelled), census.rarest))
    return numbers and Labels.counted(numbers).thinned(texts.portion)


class Grid(StoredArray):
    """It has two axes, or is one column. Where NumPy holds objects, `dtype` is None."""

    made_of: tuple[Column, ...] = ()
    # The columns of text, dates or truth values that made NumPy keep each number as an object.
    boxed_by: tuple[Column, ...] = ()

    @property
    def columns(self) -> tuple[Column, ...]:
        return tuple(each.current if self.is_unchanged else Column() for each in self.made_of)

    @property
    def has_boxed_numbers(self) -> bool:
        return bool(self.boxed_by) and any(kind_of(x.dtype) is not None for x in self.made_of)


def holds_text(value: Value) -> bool:
    if isinstance(value, Grid):
        return all(each.dtype == "string" for each in value.columns)
    return isinstance(value, Array) and value.dtype == "string"


def new_grid(
    run: Run,
    node: Node,
    shape: Shape,
    columns: Sequence[Column],
    boxed_by: tuple[Column, ...] | None = None,
) -> Grid:
    boxed_by = _boxing(columns) if boxed_by is None else boxed_by
    dtypes = {each.dtype for each in columns}
    is_numeric = not boxed_by and None not in map(kind_of, dtypes)
    grid = Grid(promote(*sorted(map(str, dtypes))) if is_numeric else None, shape, node)
    grid.made_of, grid.boxed_by = tuple(columns), boxed_by
    grid.labels = _common_labels(columns)
    if len(columns) == 1 and columns[0].memory:
        grid.memory = columns[0].memory
    else:
        grid.memory = Stateful(run.heap)
        run.set(grid.memory, _VIEWED, tuple(each.memory for each in columns if each.memory))
    return grid


def _boxing(columns: Sequence[Column]) -> tuple[Column, ...]:
    texts = tuple(each for each in columns if each.dtype == "string")
    has_numbers = any(kind_of(each.dtype) in REAL_KINDS for each in columns)
    return (*texts, *(each for each in columns if each.dtype in ("bool", DATES) and has_numbers))


def _common_labels(columns: Sequence[Column]) -> Labels | None:
    """Of several columns of ids, those of the one that reaches highest."""
    found = [each.labels for each in columns if each.labels and each.missing == 0]
    if not found or len(found) < len(columns):
        return None
    highest = max(found, key=lambda each: each.high)
    if len(found) == 1:
        return highest
    if highest.census is None or any(each.are_texts or each.low < 0 for each in found):
        return None
    census = highest.census._replace(is_partial=True, categories=None)
    return highest._replace(low=min(each.low for each in found), census=census)


def _counted_column(run: Run, dtype: str | None, values: Sequence[Any]) -> Column:
    present = [each for each in values if each == each]  # NaN equals nothing
    count = count_texts if dtype == "string" else count_numbers
    census = count(Counter(present)) if dtype != "bool" else None
    return Column.new(run, dtype, census and Labels.counted(census), len(values) - len(present))


def column_of(call: Invocation, value: Value) -> Column:
    """What is known of a value that is used as one column."""
    array = as_array(call, value)
    if array.shape is None or array.shape[1:] not in ((), (1,)):
        return Column()
    if isinstance(array, Grid):
        return Column() if array.has_boxed_numbers else array.columns[0]
    if (values := values_of(array)) and array.shape:
        return _counted_column(call.run, array.dtype, values)
    labels = labels_of(array) if array.shape else None
    # The ends of other labels are not known to survive a choice of rows.
    labels = labels if labels and labels.census else None
    is_complete = labels is not None or kind_of(array.dtype) in (DTypeKind.BOOL, DTypeKind.INT)
    return Column.new(call.run, array.dtype, labels, 0 if is_complete else None)


def with_columns(
    call: Invocation, grid: Grid, shape: Shape, change: Callable[[Column], Column]
) -> Grid:
    return new_grid(call.run, call.node, shape, [*map(change, grid.columns)], grid.boxed_by)


def positions_in(index: Value, width: int) -> Sequence[int] | None:
    if isinstance(index, SliceValue):
        bounds = index.known()
        return bounds and range(width)[bounds]
    given = ints_of(index) if index.type_names in (("int",), ("list",)) else None
    is_mask = any(each.type_names == ("bool",) for each in known_items(index) or ())
    inside = [each for each in given or () if each is not None and -width <= each < width]
    return inside if given and len(inside) == len(given) and not is_mask else None


class RandomRows(StoredArray):
    """Positions that pick about this `share` of some rows."""

    share: float | None = None


def random_rows(call: Invocation, share: float | None) -> Array:
    picks = RandomRows("int64", (None,), call.node)
    picks.memory, picks.share = Stateful(call.run.heap), share
    return picks


def portion_left(index: Value, before: int | None, after: int | None) -> Portion | None:
    if isinstance(index, StoredArray) and index.is_unchanged and index.drawn_from:
        return Portion(after / before) if after and before == index.drawn_from else None
    if isinstance(index, RandomRows) and index.is_unchanged and index.share:
        return Portion(index.share)
    if isinstance(index, SliceValue) and index.known() == slice(None):
        return WHOLE
    is_counted = isinstance(index, SliceValue) and before is not None and after is not None
    return Portion(lost=(before or 0) - (after or 0)) if is_counted else None


@observe("np.ndarray.__getitem__")
def _follow_subscript(call: Invocation) -> None:
    whole, index, part = call.receiver, call.positional(0), call.result
    if not isinstance(whole, Array) or not isinstance(part, Array) or not part.shape:
        return
    if isinstance(part, StoredArray) and part.spans is not None:
        # A window of a table of objects holds objects, and so does a stack of such windows.
        if isinstance(whole, Grid) and whole.has_boxed_numbers and len(part.shape) == 2:
            part.dtype = OBJECTS
        return
    parts = known_items(index) if index.type_names == ("tuple",) else (index,)
    if not parts or int_of(parts[0]) is not None or not whole.shape:
        return
    if isinstance(whole, Grid) and len(parts) <= len(whole.shape):
        _follow_columns(call, whole, parts, part)
    elif (labels := labels_of(whole)) and labels.census and len(parts) == 1:
        is_slice = isinstance(index, SliceValue)
        portion = portion_left(index, count_of(whole.shape), count_of(part.shape))
        if is_slice and isinstance(part, StoredArray):
            part.labels = portion and labels.thinned(portion)
        elif portion and not is_slice:
            call.result = new_array(call, part.dtype, part.shape, labels=labels.thinned(portion))
    elif isinstance(whole, StoredArray) and isinstance(part, StoredArray):
        part.drawn_from = whole.drawn_from if isinstance(index, SliceValue) else None


def _follow_columns(call: Invocation, grid: Grid, parts: Sequence[Value], part: Array) -> None:
    rows, columns = parts[0], grid.columns
    is_sliced = isinstance(rows, SliceValue)
    if not is_sliced and (len(parts) > 1 or len(as_array(call, rows).shape or ()) != 1):
        return
    positions = positions_in(parts[1], len(columns)) if parts[1:] else range(len(columns))
    portion = portion_left(rows, length_of(grid), size(part.shape[0]) if part.shape else None)
    chosen = [columns[position].thinned(portion) for position in positions or ()]
    if chosen:
        call.result = result = new_grid(call.run, call.node, part.shape, chosen, grid.boxed_by)
        result.dtype = grid.dtype
        if len(chosen) > 1:
            result.memory = grid.memory


@observe("np.ndarray.astype", "np.ndarray.copy", "np.array", "np.asarray")
def _follow_copy(call: Invocation) -> None:
    result = call.result
    if type(result) not in (Array, StoredArray) or not isinstance(result, Array):
        return
    grid = as_array(call, call.receiver or call.positional(0))
    if not isinstance(grid, Grid) or result.shape != grid.shape:
        return
    if call.is_none("dtype"):
        is_copy = call.is_a("np.ndarray.copy", "np.array") and not call.argument("copy")
        made = with_columns(call, grid, grid.shape, lambda x: x.copy(call.run) if is_copy else x)
    else:
        columns = [each.cast(call.run, result.dtype) for each in grid.columns]
        made = new_grid(call.run, call.node, grid.shape, columns, ())
        if isinstance(result, StoredArray) and result.memory is grid.memory:
            made.memory = grid.memory
    made.dtype, call.result = result.dtype, made


@observe("np.reshape", "np.ndarray.reshape", "np.expand_dims")
def _keep_objects(call: Invocation) -> None:
    whole, result = call.receiver or call.positional(0), call.result
    is_boxed = isinstance(whole, Grid) and whole.has_boxed_numbers and len(whole.made_of) > 1
    if (is_boxed or isinstance(whole, BoxedArray)) and isinstance(result, Array):
        call.result = BoxedArray(OBJECTS, result.shape, call.node)


@observe("np.hstack", "np.concatenate", "np.column_stack")
def _join_objects(call: Invocation) -> None:
    """One table of objects among the parts makes objects of all cells."""
    parts = [each for each in known_items(call.positional(0)) or () if isinstance(each, Array)]
    tables = [each for each in parts if len(each.shape or ()) == 2]
    has_objects = any(x.dtype == OBJECTS or (isinstance(x, Grid) and x.boxed_by) for x in tables)
    if has_objects and call.is_none("dtype") and call.result is not FAILED:
        shape = call.result.shape if isinstance(call.result, Array) else None
        call.result = Array(OBJECTS, shape or (None, None), call.node)
