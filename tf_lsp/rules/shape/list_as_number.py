from collections.abc import Iterator

from tf_lsp.inference.analysis import Analysis
from tf_lsp.inference.core.facts import SequenceOperand, ValueUse
from tf_lsp.inference.values.base import Const, Value
from tf_lsp.inference.values.containers import Sequence
from tf_lsp.rules._detectors.unpacking import fetched_at
from tf_lsp.rules.findings import Finding, Severity
from tf_lsp.rules.registry import rule
from tf_lsp.rules.wording import quote
from tf_lsp.syntax import nodes

_KINDS = ("list", "tuple")
# Their lists are classes of their own, which take a tuple.
_OWN_LISTS = ("OmegaConf", "hydra")


@rule(
    "list-as-number",
    Severity.ERROR,
    raises=("TypeError",),
    tracebacks=(
        r"unsupported format string passed to (list|tuple)\.__format__",
        r"must be real number, not list",
        r"unsupported operand type\(s\) for [-+/*=]+: .*'(list|tuple)'",
        r"can't multiply sequence by non-int of type 'float'",
        r"can only concatenate (list|tuple) \(not \"(list|tuple|int|float)\"\)",
    ),
)
def list_as_number(fact: SequenceOperand | ValueUse, analysis: Analysis) -> Iterator[Finding]:
    """A list or a tuple is formatted as a number, or computed with as an array would be.

    `evaluate` gives a list once the model has metrics. Weights and their
    gradients come as lists too, so scale each item. A size from a settings file is a list, to which
    a tuple cannot be added.

    Wrong on 2.22:

    ```python
    model = tf.keras.Sequential([tf.keras.Input((4,)), tf.keras.layers.Dense(1)])
    model.set_weights(model.get_weights() * 0.5)
    ```

    Right on 2.22:

    ```python
    model = tf.keras.Sequential([tf.keras.Input((4,)), tf.keras.layers.Dense(1)])
    model.set_weights([each * 0.5 for each in model.get_weights()])
    ```
    """
    if isinstance(fact, ValueUse):
        yield from _formatted(fact)
        return
    kinds = [each.type_names[0] for each in (fact.left, fact.right)]
    if fact.operator == "+" and sorted(kinds) == ["list", "tuple"]:
        if not analysis.mentions(*_OWN_LISTS):
            advice = "Convert the list with `tuple`"
            yield Finding(fact.node, f"A {kinds[1]} cannot be added to a {kinds[0]}. {advice}")
    elif fact.operator.removesuffix("=") in ("+", "-", "*", "/", "//", "**"):
        number, kind = (fact.right, kinds[0]) if kinds[0] in _KINDS else (fact.left, kinds[1])
        if _is_written_number(number):
            message = f"`{fact.operator}` does not work on each item of a {kind}"
            yield Finding(fact.node, f"{message}. Use a comprehension, or make an array")


def _is_written_number(value: Value) -> bool:
    """One that was computed may be NumPy's, which takes a list for an array."""
    is_written = isinstance(value, Const) and isinstance(value.origin, nodes.Constant)
    return is_written and value.type_names in (("int",), ("float",))


def _formatted(use: ValueUse) -> Iterator[Finding]:
    """What `Session.run` gave is `fetch-count-mismatch`'s."""
    if use.how != "format" or not use.detail.endswith(tuple("defgEG%")):
        return
    listed = use.value
    if isinstance(listed, Sequence) and listed.kind in _KINDS and not fetched_at(listed):
        message = f"{quote(use.node)} is a {listed.kind}, and not a number"
        yield Finding(use.node, f"{message}. Unpack it, or take one item")
