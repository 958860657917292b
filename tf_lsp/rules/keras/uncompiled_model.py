"""A model is trained or evaluated before `compile`."""

from __future__ import annotations

from collections.abc import Iterator

from tf_lsp.models.keras.training.facts import NoLoss, NotCompiled
from tf_lsp.rules.findings import Finding, Related, Severity
from tf_lsp.rules.registry import rule
from tf_lsp.rules.wording import callee


@rule(
    "uncompiled-model",
    Severity.ERROR,
    raises=("RuntimeError", "ValueError"),
    tracebacks=(
        r"No loss (to compute|found)|it has no loss to optimize",
        r"You must compile (a|your) model before (training/testing|using it)",
        r"You must call `compile\(\)` before using the model",
        r"The model needs to be compiled before being used",
    ),
)
def uncompiled_model(fact: NotCompiled | NoLoss) -> Iterator[Finding]:
    """A Keras model is trained or evaluated before it has been compiled with a loss.

    `compile` gives the model its loss and optimizer. Only `predict` works without them. A model is
    also uncompiled after `load_model(path, compile=False)` and, in Keras 2, after `model_from_json`
    or `clone_model`. A subclass with its own `train_step` needs `compile` too, and one with its own
    `compile` must call that of its base. There is no fix, because the loss depends on the task.

    Wrong on 1.15 and 2.22:

    ```python
    x = tf.keras.Input((4,))
    model = tf.keras.Model(x, tf.keras.layers.Dense(1)(x))
    model.fit(np.ones((2, 4)), np.ones((2, 1)), verbose=0)
    ```

    Right:

    ```python
    x = tf.keras.Input((4,))
    model = tf.keras.Model(x, tf.keras.layers.Dense(1)(x))
    model.compile("sgd", "mse")
    model.fit(np.ones((2, 4)), np.ones((2, 1)), verbose=0)
    ```
    """
    if isinstance(fact, NoLoss):
        yield Finding(
            fact.compiled.node,
            f"{callee(fact.compiled.node)} is given no `loss`, and the model has none of its own.",
            related=[Related(fact.node, "The loss is needed here")],
        )
        return
    made = fact.model.node
    cls, advice = fact.model.cls, "Call `compile(optimizer, loss)` on it first."
    if cls and cls.defines("compile"):
        advice = "Call its `compile` first, and let that call `super().compile()`."
    elif cls and cls.defines("train_step"):
        advice = "Call `compile()` on it first, although it has a `train_step` of its own."
    yield Finding(
        fact.node,
        f"{callee(fact.node)} needs a compiled model. {advice}",
        related=[Related(made, "The model is made here")] if made else [],
    )
