"""One step of training or evaluation: where it runs, and the size of its batch."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Final

from tf_lsp.api import behaviours
from tf_lsp.api.stand_ins import is_stand_in
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.shapes.partial import DYNAMIC, Dim, Shape, size, sizes_only
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.inference.values.context import Mode, Trace
from tf_lsp.inference.values.layouts import layout_of
from tf_lsp.inference.values.nests import leaves
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.tensors import Array, Tensor
from tf_lsp.models.keras.models.feeding import step_mode
from tf_lsp.models.keras.structure import DEFAULT_BATCH_SIZE, MODEL
from tf_lsp.models.keras.training.compiling import compile_call, runs_eagerly
from tf_lsp.models.keras.training.outputs import plain_output
from tf_lsp.models.keras.training.sources import Source

ON_BATCH: Final = tuple(f"{MODEL}.{verb}_on_batch" for verb in ("train", "test", "predict"))
_HANDED: Final = "keras.step_argument"


@dataclass
class Step:
    call: Invocation
    source: Source
    trains: bool
    # Those of one real batch, for a further pass.
    rows: int | None = None

    @property
    def model(self) -> Instance:
        return self.call.instance

    @property
    def compiled(self) -> ApiCall | None:
        return compile_call(self.model)

    @property
    def is_v1(self) -> bool:
        """Whether the training loop of 1.x runs it, as it does until 2.1 and in any graph."""
        call = self.call
        return not call.keras3 and (
            call.version in behaviours.V1_TRAINING_LOOP or call.mode is Mode.GRAPH
        )

    @property
    def is_stand_in(self) -> bool:
        """The old `keras` package does not tell its release, so only shapes are checked for it."""
        return is_stand_in(self.call.run.api, self.model.symbol)

    @property
    def is_early(self) -> bool:
        """Whether labels must have exactly the output's shape."""
        version = self.call.version
        return version in behaviours.EARLY_TRAINING_LOOP or (
            version not in behaviours.KERAS_PACKAGE_MAY_BE_ALIAS and self.is_stand_in
        )

    @property
    def hides_sizes(self) -> bool:
        """Keras 2 traces a generator's batches with no static sizes, so it checks none."""
        is_keras2 = not self.call.keras3 and self.call.version.is_2x
        return is_keras2 and self.source.kind == "generator" and not self.is_early

    @cached_property
    def eagerly(self) -> bool | None:
        # On 2.0, `fit_generator` ran eagerly.
        is_doubtful = (
            self.call.version in behaviours.V1_TRAINING_LOOP and self.call.mode is not Mode.GRAPH
        )
        return None if is_doubtful else runs_eagerly(self.call.run, self.model)

    @cached_property
    def first_axis(self) -> Dim:
        """That of the inputs, as they were given."""
        first = next(leaves(self.source.inputs.value), None)
        shape = first.shape if isinstance(first, Array | Tensor) else None
        return shape[0] if shape else None

    @cached_property
    def batch_size(self) -> int | None:
        """How many samples the first batch has, if the data has enough of them."""
        call, rows = self.call, size(self.first_axis)
        if self.source.dataset:
            return rows or self.source.dataset.batch_size
        if not self.cuts_batches:
            return rows
        wanted = call.integer("batch_size")
        if all(map(call.is_none, ("batch_size", "steps_per_epoch", "steps"))):
            wanted = DEFAULT_BATCH_SIZE
        if wanted is None or call.argument("validation_batch_size"):
            return None
        is_split = call.argument("validation_split") is not None
        return None if is_split and rows and rows < 2 * wanted else min(wanted, rows or wanted)

    @property
    def cuts_batches(self) -> bool:
        return self.source.kind == "arrays" and not self.call.is_a(*ON_BATCH)

    @cached_property
    def batch(self) -> Dim:
        """The first axis as the traced code sees it."""
        rows, batch = size(self.first_axis), self.batch_size
        if self.rows or self.is_v1:
            return self.rows
        if not self.cuts_batches:
            return self.first_axis
        if rows is None or batch is None or self.call.argument("validation_split"):
            return None
        # A shorter last batch makes Keras 2 trace with no static size.
        if rows % batch == 0 or self.eagerly or self.call.keras3:
            return batch
        return None if self.eagerly is None else DYNAMIC

    def lifts_vectors(self, output: Shape) -> bool:
        """Whether a vector of labels becomes a column."""
        if self.call.keras3:
            return False
        return (
            self.is_v1
            or self.call.version in behaviours.VECTORS_BECOME_COLUMNS
            or output is None
            or len(output) == 2
        )

    @contextmanager
    def running(self, *, keeps_inputs: bool = False) -> Iterator[None]:
        """The context of the user's losses and steps, which AutoGraph converts."""
        call = self.call
        mode = step_mode(call, self.eagerly)
        if call.mode is not Mode.EAGER and not call.keras3:
            mode = call.mode
        autograph = (
            None if call.keras3 or call.version not in behaviours.LOSSES_USE_AUTOGRAPH else True
        )
        trace = Trace("keras", call.node, autograph, self.model, keeps_inputs)
        with call.run.within(
            mode=mode, trace=trace if mode is Mode.TRACED else None, in_replica=None
        ):
            yield

    def tensor(self, dtype: str | None, shape: Shape) -> Tensor:
        """What Keras hands to the user's code. Make it while `running`."""
        if self.eagerly is not False or self.call.backend != "tensorflow":
            shape = sizes_only(shape)  # only TensorFlow's trace leaves a size open
        return plain_output(self.call, frozenset({_HANDED}), (), dtype, shape)

    def batched_shape(self, value: Array | Tensor) -> Shape:
        shape = layout_of(value).shape
        return (self.batch, *shape[1:]) if shape else None
