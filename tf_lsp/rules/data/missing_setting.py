"""The code asks its settings for a key that they lack."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from tf_lsp.fixes import editing
from tf_lsp.fixes.fix import Fix, Safety
from tf_lsp.formats.reading import quoted_name
from tf_lsp.inference.core.facts import MissingKey
from tf_lsp.inference.values.base import Const, is_plain
from tf_lsp.inference.values.containers import Dict
from tf_lsp.inference.values.nests import leaves, string_keys
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.rules.data._columns import some_names
from tf_lsp.rules.findings import Finding, Severity
from tf_lsp.rules.registry import rule
from tf_lsp.rules.wording import nearest, quote
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import ancestors, walk_statements

_LEFT_EARLY: Final = (nodes.FunctionDef, nodes.For, nodes.While)
_EXITS: Final = (nodes.Return, nodes.Continue, nodes.Break)


@rule(
    "missing-setting",
    Severity.ERROR,
    raises=("KeyError",),
    tracebacks=(r"(?i)(config|cfg|settings|params)\w*\[.*\n(\s*[~^]+\n)?KeyError: '",),
    fixable=True,
)
def missing_setting(fact: MissingKey) -> Iterator[Finding]:
    """The code asks a dict of settings, or a JSON, YAML or TOML file, for a key that it lacks.

    It is reported only where no undecided test stands before the look-up, since a file often has
    just the keys of the options that it switches on. A dict of tensors, such as a batch of a
    dataset, is checked too. The fix corrects a near miss, or makes a text of a
    number that is looked up among the keys of a JSON file.

    Wrong on 2.22:

    ```python
    settings = {"units": 8}
    layer = tf.keras.layers.Dense(settings["unit"])
    ```

    Right:

    ```python
    settings = {"units": 8}
    layer = tf.keras.layers.Dense(settings["units"])
    ```
    """
    names = string_keys(fact.owner) if isinstance(fact.owner, Dict) else None
    is_of_tensors = all(isinstance(each, Tensor) for each in leaves(fact.owner))
    if not names or not (is_of_tensors or all(map(is_plain, leaves(fact.owner)))):
        return
    if any(map(_may_be_skipped, (*fact.site.calls, fact.node))):
        return
    if fact.key is None:
        yield Finding(
            fact.node,
            f"{quote(fact.node)} is a number, but the keys are texts, as all keys in JSON are.",
            [Fix("Convert it with `str`", editing.wrap(fact.node, "str(", ")"), Safety.UNSAFE)],
        )
        return
    close = nearest(fact.key, names, most=1)
    advice = (
        f"Did you mean {quoted_name(close[0])}?" if close else f"They have {some_names(names)}."
    )
    written = Const(fact.key, fact.node if isinstance(fact.node, nodes.Constant) else None)
    fixes = [
        Fix(f"Use {quoted_name(name)}", editing.replace_string(written, name), Safety.UNSAFE)
        for name in close
        if name.isidentifier()
    ]
    noun = "tensors" if is_of_tensors else "settings"
    message = f"These {noun} have no {quoted_name(fact.key)}. {advice}"
    yield Finding(fact.node, message, fixes)


def _may_be_skipped(node: nodes.Node) -> bool:
    """Whether the function or loop around it can be left before it."""
    around = (each for each in ancestors(node) if isinstance(each, _LEFT_EARLY))
    return any(
        isinstance(each, _EXITS) and each.span.end <= node.span.start
        for block in around
        for each in walk_statements(block.body)
    )
