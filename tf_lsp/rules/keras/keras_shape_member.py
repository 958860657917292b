"""A shape of Keras 3 is used as a `TensorShape`."""

from __future__ import annotations

from collections.abc import Iterator

from tf_lsp.fixes import editing
from tf_lsp.fixes.fix import Fix, Safety
from tf_lsp.inference.core.facts import MissingMember
from tf_lsp.models.keras.layers.weights import KerasVariable
from tf_lsp.rules._detectors.members import mixup_of
from tf_lsp.rules.findings import Finding, Severity
from tf_lsp.rules.registry import rule
from tf_lsp.rules.wording import quote
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import parent


@rule(
    "keras-shape-member",
    Severity.ERROR,
    raises=("AttributeError",),
    tracebacks=(
        r"'tuple' object has no attribute '(as_list|ndims|dims|num_elements)'",
        r"'KerasTensor' object has no attribute '[gs]et_shape'",
    ),
    fixable=True,
    follows_calls=False,
)
def keras_shape_member(fact: MissingMember) -> Iterator[Finding]:
    """A member of `TensorShape`, such as `as_list`, is used on a shape of Keras 3.

    In Keras 3 the `shape` of a KerasTensor, and the `input_shape` that `build` is given, are plain
    tuples. Neither a KerasTensor nor a layer's weight has `get_shape` or `set_shape`.

    The fix uses `shape`, `list` or `len`.

    Wrong on 2.22:

    ```python
    sizes = tf.keras.Input((4,)).get_shape().as_list()
    ```

    Right:

    ```python
    sizes = list(tf.keras.Input((4,)).shape)
    ```
    """
    node = fact.node
    if mixup_of(fact) != "tensor shape" or not isinstance(node, nodes.Attribute):
        return
    name, owner, user = node.attr.id, node.value, parent(node)
    whole = user if isinstance(user, nodes.Call) and user.func is node else node
    text = {
        "get_shape": f"{editing.as_operand(owner)}.shape",
        "as_list": f"list({owner.text})",
        **dict.fromkeys(("rank", "ndims"), f"len({owner.text})"),
    }.get(name)
    kind = "KerasTensor" if name.endswith("_shape") else "tuple"
    if isinstance(fact.owner, KerasVariable):
        kind = "variable of Keras"
    message = f"In Keras 3 {quote(owner)} is a {kind}, which has no `{name}`."
    if text is None:
        yield Finding(node.attr, message)
        return
    fix = Fix(f"Write `{text}`", [editing.replace(whole, text)], Safety.SAFE)
    yield Finding(node.attr, f"{message} {fix.message}.", [fix])
