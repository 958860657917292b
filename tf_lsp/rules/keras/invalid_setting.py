"""A setting of Keras is given a value that it does not take."""

from __future__ import annotations

from collections.abc import Iterator

from tf_lsp.inference.analysis import Analysis
from tf_lsp.inference.core.facts import RefusedChoice
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.models.keras.setup_facts import UndirectedMonitor
from tf_lsp.rules._detectors.choices import refused_choices
from tf_lsp.rules.findings import Finding, Severity
from tf_lsp.rules.keras._setting_ranges import numbers_out_of_range
from tf_lsp.rules.registry import rule


@rule(
    "invalid-setting",
    Severity.ERROR,
    raises=(
        "ValueError",
        "NotImplementedError",
        "AttributeError",
        "InvalidArgumentError",
        "TypeError",
        "AssertionError",
    ),
    tracebacks=(
        r"Could not interpret (regularizer|initializer) identifier:',? -?\d",
        r"argument must be a tuple of \d integers",
        r"Expected `units` to be an integer|`class_weight` must be a dict",
        r"The `padding` argument must be (a list/tuple or )?one of",
        r"Causal padding is only supported for",
        r"'int' object has no attribute 'lower'",
        r"The `data_format` argument must be one of",
        r"Invalid merge mode",
        r"Invalid Reduction Key|Invalid value for argument `reduction`",
        r"(Padding|Truncating) type .* not understood",
        r"Invalid (class_mode|color mode|subset name):",
        r"`(label_mode` argument|color_mode`|subset`) must be (one of|either)",
        r"Unrecognized save_freq",
        r"callback received monitor=\w+, but Keras isn't able to automatically determine",
        r"Invalid value .*`\w+`.*[Ee]xpected a (strictly |non-)?(positive|negative)",
        r"Invalid value .*`\w+`.*[Ee]xpected a (float )?value between 0 and 1",
    ),
    fixable=True,
)
def invalid_setting(
    fact: ApiCall | RefusedChoice | UndirectedMonitor, analysis: Analysis
) -> Iterator[Finding]:
    """A Keras setting is given a string or another value that it does not take.

    This covers `padding`, `data_format`, `merge_mode`, a loss's `reduction`, the modes of
    preprocessing layers and image loaders, and a callback's `mode`. A callback does not raise: it
    falls back to "auto", so that finding is a warning. The fix spells the nearest valid choice.

    It also covers a number for a regularizer or an initializer, a window with too many or too few
    sizes, a float for `units`, `epochs` or the steps, a `class_weight` that is a list or lacks a
    class, a `target_size` that includes the channels, and, in Keras 3, an optimizer of 1.x, a whole
    number for its rate, or two kinds of clipping.

    A wrapper such as `Bidirectional` needs the right kind of layer, a callback must derive from
    `Callback`, and a metric is no loss. In Keras 3, a callback that monitors a metric of your own,
    or the loss of one output, needs a `mode`.

    A number out of range, as in `Dropout(20)` or `Conv1D(filters=0)`, is reported where the real
    release was seen to refuse it. Only 0 and 1 are tried as bounds, and none is claimed where
    another argument of the call can move it.

    Wrong on 1.15 and 2.22:

    ```python
    layer = tf.keras.layers.Conv2D(8, 3, data_format="channel_last")
    ```

    Right:

    ```python
    layer = tf.keras.layers.Conv2D(8, 3, data_format="channels_last")
    ```
    """
    if isinstance(fact, UndirectedMonitor):
        advice = 'Pass `mode="max"` or `mode="min"`.'
        yield Finding(fact.node, f"Keras cannot tell whether {fact.key!r} should rise. {advice}")
        return
    if isinstance(fact, ApiCall) and any(name.startswith("keras.") for name in fact.names):
        # This rule sees each call of each program, so it loads the models of Keras only now.
        from tf_lsp.rules.keras._setting_values import unfit_values

        yield from unfit_values(fact, analysis)
    if isinstance(fact, ApiCall):
        yield from numbers_out_of_range(fact, analysis)
    yield from refused_choices(fact, analysis.api, "keras")
