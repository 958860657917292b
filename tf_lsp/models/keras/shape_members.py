"""What TensorFlow's shapes, tensors and variables have, and those of Keras 3 lack."""

from __future__ import annotations

from tf_lsp.inference.core.facts import MissingMember
from tf_lsp.inference.core.registry import attribute
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.base import FAILED, Value
from tf_lsp.inference.values.containers import Sequence
from tf_lsp.models.keras.layers.weights import KerasVariable
from tf_lsp.syntax.nodes import Attribute, Node


def _refuse(run: Run, owner: Value, node: Node) -> Value | None:
    # Where `tf_keras` is in use too, we cannot always tell whose tensor it is.
    if not run.api.keras3 or not isinstance(node, Attribute) or run.mentions("tf_keras"):
        return None
    run.record(MissingMember(node, owner, node.attr.id))
    run.raise_error("AttributeError")
    return FAILED


@attribute(*(f"tuple.{name}" for name in ("as_list", "rank", "ndims", "dims", "num_elements")))
def of_tuple(run: Run, shape: Value, node: Node) -> Value | None:
    is_named = isinstance(shape, Sequence) and bool(shape.fields)
    return None if is_named else _refuse(run, shape, node)


@attribute("keras.KerasTensor.get_shape", "keras.KerasTensor.set_shape")
def of_tensor(run: Run, tensor: Value, node: Node) -> Value | None:
    return _refuse(run, tensor, node)


@attribute(
    *(f"tf.Variable.{name}" for name in ("get_shape", "set_shape", "ref", "experimental_ref")),
    *(f"tf.Variable.{name}" for name in ("read_value", "sparse_read", "gather_nd")),
    *(f"tf.Variable.scatter_{nd}{how}" for nd in ("", "nd_") for how in ("add", "sub", "update")),
)
def of_variable(run: Run, variable: Value, node: Node) -> Value | None:
    return _refuse(run, variable, node) if isinstance(variable, KerasVariable) else None
