"""A TensorFlow function is given a symbolic tensor of Keras 3."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from tf_lsp.api.replacements.keras_ops import counterpart
from tf_lsp.api.symbols import Symbol
from tf_lsp.fixes import editing
from tf_lsp.fixes.fix import Fix, Safety
from tf_lsp.fixes.spelling import spell
from tf_lsp.inference.analysis import Analysis
from tf_lsp.inference.values.arguments import Argument
from tf_lsp.inference.values.base import Value
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.inference.values.nests import leaves
from tf_lsp.inference.values.tensors import Tensor, is_keras_tensor
from tf_lsp.models.keras.structure import layer_behind
from tf_lsp.models.tensorflow.v1.graph.dependencies import SHAPE_READERS
from tf_lsp.rules.findings import Finding, Severity
from tf_lsp.rules.registry import rule
from tf_lsp.rules.wording import callee, quote
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import walk

_OP_MODULES: Final = ("tf.math.", "tf.nn.", "tf.linalg.", "tf.image.", "tf.signal.", "tf.strings.")


@rule(
    "tf-op-on-keras-tensor",
    Severity.ERROR,
    raises=("ValueError",),
    tracebacks=(
        r"You are passing KerasTensor.* to a TF API that does not allow",
        r"A KerasTensor cannot be used as input to a TensorFlow function",
    ),
    fixable=True,
)
def tf_op_on_keras_tensor(call: ApiCall, analysis: Analysis) -> Iterator[Finding]:
    """A TensorFlow function is applied to a KerasTensor of Keras 3.

    Keras 2 turned such a call into a layer. In Keras 3, only layers, `keras.ops` and Python's
    operators take the symbolic tensors that come from `Input`. TensorFlow's functions still work
    inside a layer's `call` and inside `Lambda`.

    The fix calls the same function of `keras.ops`, or else wraps the call in
    `Lambda`.

    Wrong on 2.22:

    ```python
    steps = tf.keras.Input((6, 4))
    mean = tf.reduce_mean(steps, axis=1)
    ```

    Right:

    ```python
    steps = tf.keras.Input((6, 4))
    mean = tf.keras.ops.mean(steps, axis=1)
    ```
    """
    if not analysis.api.keras3 or call.symbol is None or not _is_tensorflow_op(call, call.symbol):
        return
    arguments = [*call.given.positional, *call.given.keywords.values()]
    symbolic = [each for each in arguments if any(map(_is_from_keras3, leaves(each.value)))]
    if not symbolic:
        return
    fixes = []
    # A variable or a table may give another function the next time.
    is_named = called_name(call.node) in {each.rpartition(".")[2] for each in call.names}
    if is_named and not any(_reads_sizes(each) for each in leaves(call.result)):
        fixes = _counterpart(call, call.symbol, analysis) or _in_lambda(call, symbolic, analysis)
    holds = "is" if isinstance(symbolic[0].value, Tensor) else "holds"
    message = (
        f"{quote(symbolic[0].node)} {holds} a KerasTensor, which {callee(call.node)} does not"
        " accept in Keras 3. Use `keras.ops`, or call it inside a layer."
    )
    yield Finding(call.node, message, fixes)


def _is_tensorflow_op(call: ApiCall, symbol: Symbol) -> bool:
    if call.receiver is not None or symbol.kind != "function" or call.binding.mismatches:
        return False
    made = [each.op for each in leaves(call.result) if isinstance(each, Tensor) and each.op]
    makes_op = any(op.call is call for op in made)
    if call.is_a("keras.backend.to_dense"):
        return False  # it hands a dense tensor back untouched
    # What Keras 3 keeps of the old backend still calls TensorFlow.
    if any(name.startswith("keras.") for name in call.names):
        return makes_op and all(name.startswith("keras.backend.") for name in call.names)
    return makes_op or any(name.startswith(_OP_MODULES) for name in call.names)


def _is_from_keras3(value: Value) -> bool:
    """Whether it is symbolic, and the nearest Keras call behind it is not one of `tf_keras`."""
    while isinstance(value, Tensor) and is_keras_tensor(value):
        if value.op is None:
            return True
        layer = layer_behind(value)
        owner = layer.symbol if layer else value.op.call.symbol
        if owner and any(name.startswith("keras.") for name in owner.names):
            return owner.keras3
        earlier = next(filter(is_keras_tensor, value.op.inputs), None)
        if earlier is None:
            return True
        value = earlier
    return False


def _reads_sizes(value: Value, depth: int = 4) -> bool:
    """Sizes that are known only at run time cannot pass from one layer to another."""
    op = value.op if isinstance(value, Tensor) and depth else None
    if op is None or layer_behind(value):
        return False
    return op.call.is_a(*SHAPE_READERS) or any(_reads_sizes(x, depth - 1) for x in op.inputs)


def _counterpart(call: ApiCall, symbol: Symbol, analysis: Analysis) -> list[Fix]:
    given, node = call.given, call.node
    name = counterpart(symbol.name, len(given.positional), given.keywords)
    spelled = spell(analysis, node, f"keras.ops.{name}") if name and not given.is_open else None
    if spelled is None or not isinstance(node, nodes.Call) or symbol.keras3:
        return []
    edits = [editing.replace(node.func, spelled.text), *spelled.edits]
    return [Fix(f"Use `keras.ops.{name}`", edits, Safety.UNSAFE)]


def _in_lambda(call: ApiCall, symbolic: list[Argument], analysis: Analysis) -> list[Fix]:
    node = call.node
    wrapper = spell(analysis, node, "keras.layers.Lambda")
    names = {each.id for each in walk(node) if isinstance(each, nodes.Name)}
    free = next((name for name in ("t", "tensor") if name not in names), None)
    if not (wrapper and free and all(map(_suits_lambda, symbolic))):
        return []
    parts, given = [free], symbolic[0].text
    if len(symbolic) > 1:
        parts = [f"{free}[{index}]" for index in range(len(symbolic))]
        given = f"[{', '.join(each.text for each in symbolic)}]"
    edits = [
        editing.insert_before(node, f"{wrapper.text}(lambda {free}: "),
        *(editing.replace(each.node, part) for each, part in zip(symbolic, parts, strict=True)),
        editing.insert_after(node, f")({given})"),
        *wrapper.edits,
    ]
    return [Fix("Wrap the call in `Lambda`", edits, Safety.UNSAFE)]


def _suits_lambda(given: Argument) -> bool:
    """`Lambda` finds its output's shape by trying the function on floats."""
    return given.arg is not None and all(
        isinstance(each, Tensor) and each.kind == "keras" and each.dtype in (None, "float32")
        for each in leaves(given.value)
    )
