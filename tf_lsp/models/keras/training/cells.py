"""What the cells of a table are when they reach a model or become a tensor."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from tf_lsp.inference.core.invocation import Abandoned, Invocation
from tf_lsp.inference.core.registry import observe
from tf_lsp.inference.values.arguments import Argument
from tf_lsp.inference.values.base import ArrayLike
from tf_lsp.inference.values.calls import Fact
from tf_lsp.inference.values.state import StateKey
from tf_lsp.models.arrays.operands import item_arguments
from tf_lsp.models.keras.structure import MODEL
from tf_lsp.models.numpy.arrays import as_array
from tf_lsp.models.numpy.dtypes import DTypeKind, kind_of
from tf_lsp.models.numpy.grids import DATES, Column, Grid

if TYPE_CHECKING:
    from tf_lsp.models.keras.training.steps import Step

# The parts of one table give one finding.
_REPORTED: Final[StateKey[tuple[str | None, ...]]] = StateKey("boxing columns", across_cells=True)


class BoxedNumbers(Fact):
    """An array of objects is to become a tensor. `causes` are the columns that made it one."""

    given: Argument
    causes: tuple[Column, ...]
    has_text: bool


class TrainedOnGaps(Fact):
    given: Argument
    columns: tuple[Column, ...]


class GapsInTexts(Fact):
    """A call that needs texts is given a column in which an empty cell has become a float."""

    given: Argument
    column: Column


def _grids(call: Invocation, given: Argument | None) -> Iterator[tuple[Argument, Grid]]:
    if not given:
        return
    for part in item_arguments(given) or [given]:
        array = as_array(call, part.value) if isinstance(part.value, ArrayLike) else part.value
        if isinstance(array, Grid):
            yield part, array


def _require_one_type(call: Invocation, given: Argument | None, *, casts_frames: bool) -> None:
    for part, grid in _grids(call, given):
        has_text = any(each.dtype in ("string", DATES) for each in grid.made_of)
        is_cast = casts_frames and isinstance(part.value, ArrayLike) and not has_text
        if grid.has_boxed_numbers and not is_cast:
            causes, reported = tuple(x.name for x in grid.boxed_by), call.run.world.get(_REPORTED)
            if causes == reported:
                raise Abandoned
            call.run.set(call.run.world, _REPORTED, causes)
            call.fail(BoxedNumbers(call.node, part, grid.boxed_by, has_text))


def require_numbers(step: Step) -> None:
    call = step.call
    for given in (call.argument("x"), call.argument("y")):
        _require_one_type(call, given, casts_frames=call.keras3)


@observe("tf.constant", "tf.convert_to_tensor", "tf.data.Dataset.from_tensor_slices")
def _check_conversion(call: Invocation) -> None:
    if call.is_none("dtype") and call.is_none("dtype_hint"):
        _require_one_type(call, call.argument("value", "tensors"), casts_frames=False)


@observe("tf.constant", "tf.convert_to_tensor", "tf.data.Dataset.from_tensor_slices")
@observe(
    *(f"keras.preprocessing.text.Tokenizer.{x}" for x in ("fit_on_texts", "texts_to_sequences"))
)
def _require_texts(call: Invocation) -> None:
    for part, grid in _grids(call, call.argument("value", "tensors", "texts")):
        for column in grid.columns:
            if column.dtype == "string" and column.has_gaps and not grid.has_boxed_numbers:
                if call.run.world.get(_REPORTED) != (column.name,):
                    call.run.set(call.run.world, _REPORTED, (column.name,))
                    call.run.record(GapsInTexts(call.node, part, column))
                return


@observe(f"{MODEL}.fit")
def _note_gaps(call: Invocation) -> None:
    for given in (call.argument("x"), call.argument("y")):
        for part, grid in _grids(call, given):
            gaps = tuple(
                x for x in grid.columns if x.has_gaps and kind_of(x.dtype) is DTypeKind.FLOAT
            )
            if gaps and not call.run.mentions(
                "isnan", "is_nan", "is_finite", "isfinite", "nan_to_num"
            ):
                call.run.record(TrainedOnGaps(call.node, part, gaps))
