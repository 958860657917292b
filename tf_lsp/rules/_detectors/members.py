"""A value of a known type is asked for a member that belongs to another type.

What the release index lacks, and nothing here explains, is a `MissingName` for `missing-member`.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, Literal, TypeAlias

from tf_lsp.api.replacements.members import ARRAY_METHODS
from tf_lsp.fixes.variables import reads_of, uses_of
from tf_lsp.inference.analysis import Analysis
from tf_lsp.inference.core.facts import MissingMember
from tf_lsp.inference.values.base import PLAIN_DATA, Const, Value
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.inference.values.containers import Sequence
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.tensors import Array, Operation, Tensor
from tf_lsp.models.keras.data.batches import Batches
from tf_lsp.models.keras.layers.weights import KerasVariable
from tf_lsp.models.keras.saving.exports import RESTORED
from tf_lsp.models.keras.training.history import HISTORY
from tf_lsp.models.numpy.mixups import OF_ARRAYS
from tf_lsp.models.tensorflow.data.datasets import Dataset
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import parent

Mixup: TypeAlias = Literal[
    "array",
    "eval or run",
    "tensor shape",
    "history",
    "dataset",
    "container",
    "restored",
    "ndarray",
    "batches",
    "weight",
]

SIZE_READERS: Final = ("tf.TensorShape.__getitem__", "tf.TensorShape.__iter__")


def mixup_of(fact: MissingMember) -> Mixup | None:
    """What the member is known from, or for `[]` and `next`, what it is wrongly used on."""
    owner = fact.owner
    if isinstance(owner, Dataset):
        return "dataset"
    if isinstance(owner, Sequence) and fact.name in (*OF_ARRAYS, "__getitem__"):
        return "container"
    if isinstance(owner, Array):
        return "ndarray"
    if isinstance(owner, Batches):
        return "batches"
    is_refused = fact.name not in (*ARRAY_METHODS, "T", "run", "get_shape", "set_shape")
    if isinstance(owner, KerasVariable) and is_refused:
        return "weight"
    if RESTORED in owner.type_names:
        return "restored"
    if HISTORY in owner.type_names:
        return "history"
    if isinstance(owner, Operation) or fact.name == "run":
        return "eval or run"
    if not isinstance(owner, Tensor) or fact.name in ("get_shape", "set_shape"):
        return "tensor shape"
    is_variable = owner.op and owner.op.call.is_a("tf.Variable", "tf.get_variable")
    return "array" if owner.kind == "dense" or is_variable else None


def values_of_plain_sizes(call: ApiCall, analysis: Analysis) -> Iterator[nodes.Attribute]:
    """Each `.value` on what the call takes out of a shape, where that is no `Dimension`.

    A size is a plain number, or not known at all, so it is followed through the code.
    """
    if analysis.api.release.tensorflow.is_1x:
        return
    sizes = call.result.items.parts() if isinstance(call.result, Sequence) else [call.result]
    reads = [
        read
        for use in _uses_of_sizes(call)
        if isinstance(read := parent(use), nodes.Attribute) and read.attr.id == "value"
    ]
    if reads and all(_is_plain(size, call, analysis) for size in sizes):
        yield from reads


def _uses_of_sizes(call: ApiCall) -> Iterator[nodes.Node]:
    if call.is_a("tf.TensorShape.__getitem__"):
        yield from uses_of(call.node)
        return
    owner = parent(call.node)
    if isinstance(owner, nodes.For | nodes.ForClause) and owner.iter is call.node:
        yield from reads_of(owner.target)
    elif isinstance(owner, nodes.Assign) and isinstance(names := owner.targets[0], nodes.Display):
        yield from (read for name in names.items for read in reads_of(name))


def _is_plain(size: Value, call: ApiCall, analysis: Analysis) -> bool:
    if size is not PLAIN_DATA:
        return isinstance(size, Const)
    return call.mode is Mode.EAGER and not analysis.mentions("disable_v2_tensorshape")
