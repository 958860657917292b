from collections.abc import Iterator

from tf_lsp.inference.analysis import Analysis
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.rules.api._repairs.arguments import callee_name, is_judged, keyword_of, refused_keywords
from tf_lsp.rules.api._repairs.keywords import old_function
from tf_lsp.rules.api._repairs.orders import old_order
from tf_lsp.rules.findings import Finding, Severity
from tf_lsp.rules.registry import rule
from tf_lsp.rules.wording import counted, quote


@rule(
    "surplus-argument",
    Severity.ERROR,
    raises=["TypeError", "ValueError"],
    tracebacks=[
        r"takes (from \d+ to )?\d+ positional arguments? but \d+ (was|were) given",
        r"[Gg]ot multiple values for (keyword )?argument",
    ],
    follows_calls=False,
)
def surplus_argument(call: ApiCall, analysis: Analysis) -> Iterator[Finding]:
    """A call passes too many arguments, or one of them both by position and by name.

    Wrong on 1.15 and 2.22:

    ```python
    total = tf.reduce_sum(tf.ones([2, 3]), 1, axis=0)
    ```

    Right:

    ```python
    total = tf.reduce_sum(tf.ones([2, 3]), axis=0)
    ```
    """
    mismatches = [each for each in call.binding.mismatches if each.kind in ("too-many", "repeated")]
    if (
        not mismatches
        or not is_judged(call)
        or any(refused_keywords(call, analysis))
        or old_order(call)
    ):
        return
    # This rule sees each call of each program, so it loads the layers only now.
    from tf_lsp.models.keras.layers.calling import misplaced_input

    kind, name, argument = mismatches[0]
    if argument is None or misplaced_input(call):
        return
    fixes = list(old_function(call, analysis))
    if kind == "repeated":
        first = call.binding.named[name]
        message = f"{callee_name(call)} gets `{name}` twice: {quote(first.node)} is in its place."
        yield Finding(keyword_of(name, argument).node, message, fixes)
    else:
        most = counted(call.given.positional.index(argument), "positional argument")
        message = (
            f"{callee_name(call)} takes {most} at most, so {quote(argument.node)} is too much."
        )
        yield Finding(argument.node, message, fixes)
