from collections.abc import Iterator

from tf_lsp.fixes.fix import Fix
from tf_lsp.inference.analysis import Analysis
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.models.tensorflow.tracing.facts import CutPath
from tf_lsp.rules.findings import Finding, Related, Severity
from tf_lsp.rules.function._numpy_equivalents import tensorflow_function
from tf_lsp.rules.function._tensor_repairs import calling_the_model, dropping_numpy
from tf_lsp.rules.gradient._symptoms import NO_GRADIENTS
from tf_lsp.rules.registry import rule
from tf_lsp.rules.wording import quote
from tf_lsp.syntax import nodes

_CAUSES = {
    "numpy": "leaves TensorFlow, so the tape cannot follow it; use TensorFlow's ops",
    "variable": "copies the value into a new variable, and no gradient flows back; use the tensor",
    "assignment": "stores the value in a variable, and no gradient flows back; use the tensor",
    "op": "has no gradient, and the loss depends on the sources only through it",
    "order": "stands in the place of the sources; the loss comes first, and then the variables",
    "empty": "is empty: the model was frozen, or not built yet, when its weights were listed",
    "nothing": "gives None: the tape saw no use of these sources in computing the target",
}


@rule("gradient-cut", Severity.WARNING, tracebacks=[NO_GRADIENTS], fixable=True)
def gradient_cut(fact: CutPath, analysis: Analysis) -> Iterator[Finding]:
    """The only way from the variables to the loss goes through NumPy, or an op with no gradient.

    A tape cannot see what NumPy computes, and `argmax`, comparisons, rounding and casts to an
    integer have no gradient. Every gradient is then None. `Model.predict`, `float`, a new
    `tf.Variable` and `assign` cut the way too. The fix stays in TensorFlow, where it has a function
    of the same meaning. Nor is there a way if the variables and the loss have changed places.

    There is no way at all to the weights of another model, or to a feature map from another pass.
    A model that is frozen, or has not been built, lists no trainable weights.

    Wrong on 2.22:

    ```python
    w = tf.Variable([1.0, 2.0])
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(np.square(w * 2.0))
    print(tape.gradient(loss, w))
    ```

    Wrong on 2.22:

    ```python
    w = tf.Variable([1.0, 2.0])
    with tf.GradientTape() as tape:
        loss = tf.cast(tf.argmax(w), tf.float32)
    print(tape.gradient(loss, w))
    ```

    Right:

    ```python
    w = tf.Variable([1.0, 2.0])
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.nn.softmax(w) * [0.0, 1.0])
    print(tape.gradient(loss, w))
    ```
    """
    yield Finding(
        fact.cut,
        f"{quote(fact.cut)} {_CAUSES[fact.by]}",
        _fixes(fact.cut, analysis) if fact.by == "numpy" else [],
        [Related(fact.node, "This gives no gradient")] if fact.cut is not fact.node else [],
    )


def _fixes(cut: nodes.Node, analysis: Analysis) -> list[Fix]:
    for call in (each for record in analysis.records for each in record.facts):
        if isinstance(call, ApiCall) and call.node is cut:
            if call.is_a("keras.Model.predict", "keras.Model.predict_on_batch"):
                return calling_the_model(cut, analysis)
            return dropping_numpy(cut, analysis) or tensorflow_function(call, analysis)
    return []
