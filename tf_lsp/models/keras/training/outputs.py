"""Which labels and which loss belong to each of a model's outputs."""

from __future__ import annotations

from typing import NamedTuple

from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import Model, Target
from tf_lsp.inference.interpreter.invocation import invoke
from tf_lsp.inference.shapes.partial import Shape
from tf_lsp.inference.values.arguments import Argument, Arguments
from tf_lsp.inference.values.base import UNKNOWN, Value, as_str
from tf_lsp.inference.values.containers import Dict, Sequence, known_items
from tf_lsp.inference.values.nests import string_keys
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.models.arrays.operands import item_arguments
from tf_lsp.models.keras.structure import ends_of, output_names
from tf_lsp.models.keras.training.facts import UnknownOutput


class Outputs(NamedTuple):
    values: tuple[Value, ...]
    # None for a name that Keras makes up.
    names: tuple[str | None, ...]
    # Whether the model gives a dict, whose keys are the names.
    is_dict: bool = False

    def shares(self, given: Argument) -> list[Argument]:
        """Each output's part of a list or dict. Anything else goes to all of them."""
        value, unknown = given.value, Argument(UNKNOWN, given.node)
        if isinstance(value, Dict):
            entries = (value.entries.known.get((name,)) if name else None for name in self.names)
            return [
                Argument(each.value, each.value_node or given.node) if each else unknown
                for each in entries
            ]
        if not isinstance(value, Sequence):
            return [given] * len(self.values)
        parts = item_arguments(given) or []
        is_aligned = len(parts) == len(self.values) and not self.is_dict
        return parts if is_aligned else [unknown] * len(self.values)


def outputs_in(model: Instance, result: Value) -> Outputs | None:
    """None unless `result` is a tensor, or a flat list or dict of them."""
    if isinstance(result, Dict):
        keys = string_keys(result) or []
        found = Outputs(tuple(result.get(key) or UNKNOWN for key in keys), tuple(keys), True)
    else:
        values, names = known_items(result) or (result,), output_names(model) or ()
        found = Outputs(values, names if len(names) == len(values) else (None,) * len(values))
    is_flat = found.values and all(isinstance(each, Tensor) for each in found.values)
    return found if is_flat else None


def promised_outputs(model: Instance) -> Outputs | None:
    return outputs_in(model, ends_of(model)[1])


def require_known_keys(call: Invocation, outputs: Outputs, given: Argument) -> None:
    names = tuple(filter(None, outputs.names))
    if not isinstance(given.value, Dict) or outputs.is_dict or len(names) < len(outputs.names):
        return
    for entry in given.value.entries.known.values():
        if (key := as_str(entry.key)) is not None and key not in names:
            place = Argument(entry.key, entry.key_node or given.node)
            call.fail(UnknownOutput(call.node, place, key, names))


def plain_output(
    call: Invocation,
    names: frozenset[str],
    operands: tuple[Argument, ...],
    dtype: str | None,
    shape: Shape,
) -> Tensor:
    """A tensor that depends on these operands alone, and not on the object that is called."""
    target = Target(names, Model(lambda inner: inner.output(dtype, shape), None), ())
    made = invoke(call.run, target, Arguments(operands), call.node, keep=False).result
    assert isinstance(made, Tensor)
    return made
