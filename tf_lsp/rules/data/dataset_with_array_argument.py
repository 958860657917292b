from __future__ import annotations

from collections.abc import Iterator

from tf_lsp.api import behaviours
from tf_lsp.api.stand_ins import is_stand_in
from tf_lsp.fixes.editing import insert_after, remove_argument, replace
from tf_lsp.fixes.fix import Fix, Safety
from tf_lsp.inference.analysis import Analysis
from tf_lsp.inference.values.arguments import Argument
from tf_lsp.inference.values.base import as_number
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.inference.values.containers import Dict, Sequence, known_items
from tf_lsp.inference.values.tensors import Array, Tensor
from tf_lsp.models.keras.data.batches import Batches
from tf_lsp.models.tensorflow.data.datasets import Description, description_of
from tf_lsp.rules.findings import Finding, Severity
from tf_lsp.rules.registry import rule
from tf_lsp.rules.wording import quote
from tf_lsp.syntax import nodes


@rule(
    "dataset-with-array-argument",
    Severity.ERROR,
    calls=["keras.Model.fit", "keras.Model.evaluate"],
    raises=["ValueError"],
    tracebacks=[
        r"`validation_split` is only supported for [Tt]ensors or NumPy arrays",
        r"`validation_split` argument is not supported when",
        r"`(y|sample_weight)` argument is not supported when",
        r"When providing `x` as .*, `(y|sample_weights)` should not be passed",
        r"you should not specify a target \(`y`\) argument",
    ],
    fixable=True,
)
def dataset_with_array_argument(call: ApiCall, analysis: Analysis) -> Iterator[Finding]:
    """`fit` or `evaluate` gets a dataset together with `validation_split`, `y` or `sample_weight`.

    These arguments are for arrays, which Keras can index. A dataset or a generator brings its own
    labels and weights, and has to be split beforehand. Every release raises `ValueError`.

    Wrong on 1.15 and 2.22:

    ```python
    batches = tf.data.Dataset.from_tensor_slices((tf.ones([20, 3]), tf.ones([20, 1]))).batch(4)
    model = tf.keras.Sequential([tf.keras.layers.Dense(1, input_shape=(3,))])
    model.compile("sgd", "mse")
    model.fit(batches, validation_split=0.2)
    ```

    Right:

    ```python
    batches = tf.data.Dataset.from_tensor_slices((tf.ones([20, 3]), tf.ones([20, 1]))).batch(4)
    model = tf.keras.Sequential([tf.keras.layers.Dense(1, input_shape=(3,))])
    model.compile("sgd", "mse")
    model.fit(batches.take(4), validation_data=batches.skip(4))
    ```

    The fixes are unsafe. Where the dataset has a known length and a fixed order, it is split with
    `take` and `skip`; otherwise the argument is removed.
    """
    x, version = call.argument("x"), analysis.api.release.tensorflow
    if (
        x is None
        or version not in behaviours.FIT_TAKES_STREAMS
        or is_stand_in(analysis.api, call.symbol)
    ):
        return
    dataset = description_of(x.value)
    if not (dataset or isinstance(x.value, Batches) or x.value.type_names == ("generator",)):
        return
    stream = f"{quote(x.node)} is a {'dataset' if dataset else 'generator'}"
    split = call.argument("validation_split")
    is_used = (
        call.is_none("validation_data") or version not in behaviours.VALIDATION_DATA_OVERRULES_SPLIT
    )
    if split and is_used and 0 < (as_number(split.value) or 0) < 1:
        fixes = [*_split_fixes(call, x, split, dataset), _removal(call, split, "validation_split")]
        message = "`validation_split` only works on arrays. Pass a part of it as `validation_data`"
        yield Finding(split.arg or split.node, f"{stream}, and {message}", fixes)
        return
    for name, what in (("y", "labels"), ("sample_weight", "weights")):
        given = call.argument(name)
        if given and (
            isinstance(given.value, Array | Tensor | Sequence | Dict) or description_of(given.value)
        ):
            has_labels = dataset and len(known_items(dataset.element) or ()) > 1
            is_last = given.arg and (given.arg.keyword or given is call.given.positional[-1])
            yield Finding(
                given.node,
                f"{stream}, so the {what} must come from it, not from {quote(given.node)}. "
                "Make them a part of each element",
                [_removal(call, given, name)] if has_labels and is_last else [],
            )
            return


def _removal(call: ApiCall, argument: Argument, name: str) -> Fix:
    return Fix(f"Remove `{name}`", remove_argument(call.node, argument.arg), Safety.UNSAFE)


def _split_fixes(
    call: ApiCall, x: Argument, split: Argument, dataset: Description | None
) -> list[Fix]:
    if dataset is None or dataset.reshuffled_by or not isinstance(dataset.cardinality, int):
        return []
    kept = int(dataset.cardinality * (1 - (as_number(split.value) or 0)))
    is_simple = (
        isinstance(x.node, nodes.Name)
        and x.arg
        and call.is_none("validation_data", "steps_per_epoch")
    )
    if not (kept and is_simple and split.arg and split.arg.keyword):
        return []
    edits = [
        insert_after(x.node, f".take({kept})"),
        replace(split.arg, f"validation_data={x.text}.skip({kept})"),
    ]
    return [Fix("Split the dataset with `take` and `skip`", edits, Safety.UNSAFE)]
