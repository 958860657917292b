"""What an image generator of Keras gives, for the models and rules that meet one."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

from tf_lsp.inference.values.base import (
    Value,
)
from tf_lsp.models.keras.data.folders import Classes

AUGMENTER: Final = "keras.preprocessing.image.ImageDataGenerator"
BATCHES: Final = "keras.preprocessing.image.Iterator"


@dataclass(slots=True, eq=False, repr=False)
class Batches(Value):
    # Its labels are those of all the batches together.
    batch: Value
    classes: Classes | None = None
    samples: int | None = None
    is_keras3: bool = False

    @property
    def type_names(self) -> tuple[str, ...]:
        return (BATCHES,)

    def describe(self) -> str:
        shown = self.batch.describe()
        return f"batches of {shown}" if shown else "batches"


def batch_of(value: Value) -> Value | None:
    """An array, or the tuple of inputs and labels. None for anything but such a generator."""
    return value.batch if isinstance(value, Batches) else None
