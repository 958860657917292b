from collections.abc import Iterator

from tf_lsp.api import behaviours
from tf_lsp.inference.analysis import Analysis
from tf_lsp.inference.core.facts import ValueUse
from tf_lsp.inference.shapes.partial import format_shape, size
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.tensors import Array, Tensor
from tf_lsp.rules.findings import Finding, Severity
from tf_lsp.rules.registry import rule
from tf_lsp.rules.wording import quote


@rule(
    "array-as-number",
    Severity.ERROR,
    raises=("TypeError",),
    tracebacks=(
        r"unsupported format string passed to (numpy\.ndarray|\w*Variable)\.__format__",
        r"only (length-1|size-1|0-dimensional) arrays can be converted to Python scalars",
        r"only integer scalar arrays can be converted to a scalar index",
        r"type numpy\.ndarray doesn't define __round__",
    ),
)
def array_as_number(use: ValueUse, analysis: Analysis) -> Iterator[Finding]:
    """An array, an eager tensor or a variable is used where Python needs one number.

    A loss function gives one value for each example, and `predict` one row for each. Take the mean,
    or pick an element. A list's index and a format such as `.3f` refuse even an array with a single
    element, and a format any variable. `float`, `int` and `%f` refuse a single element from
    NumPy 2.4 on, which is a warning.

    Wrong on 2.22:

    ```python
    loss = tf.keras.losses.mse(tf.ones([8, 1]), tf.zeros([8, 1]))
    print(f"loss {loss:.3f}")
    ```

    Right on 2.22:

    ```python
    loss = tf.keras.losses.mse(tf.ones([8, 1]), tf.zeros([8, 1]))
    print(f"loss {tf.reduce_mean(loss):.3f}")
    ```
    """
    x, name = use.value, quote(use.node)
    if not isinstance(x, Array | Tensor) or not (need := _need(use)) or not _has_value(use, x):
        return
    is_format = use.how == "format" and not use.detail.startswith("%")
    if isinstance(x, Tensor) and x.kind == "variable" and is_format and not x.shape:
        yield Finding(use.node, f"{name} is a variable, and {need}. Format its `.numpy()`")
    if not x.shape or (use.detail == "round" and isinstance(x, Tensor)):
        return
    sizes = list(map(size, x.shape))
    advice = "Take its `.item()`" if set(sizes) == {1} else "Take its mean, or one element"
    if isinstance(x, Tensor) and set(sizes) == {1}:
        advice = "Use `tf.squeeze`"
    claim = f"{name} has shape {format_shape(x.shape)}, and {need}"
    is_strict = is_format or use.how == "index" or use.detail == "round"
    if is_strict or any((each or 0) > 1 for each in sizes):
        yield Finding(use.node, f"{claim}. {advice}")
    elif analysis.api.release.tensorflow in behaviours.NUMPY_CONVERTS_ONLY_SCALARS:
        yield Finding(use.node, f"{claim} from NumPy 2.4 on. {advice}", severity=Severity.WARNING)


def _need(use: ValueUse) -> str | None:
    if use.how == "operand" and use.detail in ("int", "float", "round"):
        return f"`{use.detail}` needs a scalar"
    if use.how == "index" and use.other and use.other.type_names in (("list",), ("tuple",)):
        return f"a position in a {use.other.type_names[0]} must be a scalar"
    is_numeric = use.how == "format" and use.detail.endswith(tuple("defgEG%"))
    return f"the format `{use.detail}` needs a scalar" if is_numeric else None


def _has_value(use: ValueUse, x: Array | Tensor) -> bool:
    """A symbolic tensor is `tensor-as-number`'s."""
    if isinstance(x, Array):
        return True
    return x.kind in ("dense", "variable") and use.mode is x.mode is Mode.EAGER
