"""Predictions for shuffled data are compared with labels in another order."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from tf_lsp.fixes import editing
from tf_lsp.fixes.fix import Fix, Safety
from tf_lsp.fixes.places import is_stored
from tf_lsp.fixes.variables import uses_of
from tf_lsp.inference.analysis import Analysis
from tf_lsp.inference.values.base import Value
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.inference.values.objects import ApiValue, External
from tf_lsp.models.keras.data.batches import AUGMENTER, Batches
from tf_lsp.models.keras.structure import MODEL
from tf_lsp.models.tensorflow.data.datasets import description_of
from tf_lsp.rules.findings import Finding, Related, Severity
from tf_lsp.rules.registry import rule
from tf_lsp.rules.wording import quote
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import dotted_name, parent, walk

_FLOWS: Final = tuple(f"{AUGMENTER}.flow{x}" for x in ("", "_from_directory", "_from_dataframe"))
_IN_FILE_ORDER: Final = ("classes", "labels", "filenames", "filepaths")
# What these give or do is the same in any order.
_ORDERLESS: Final = frozenset(
    {"len", "shape", "size", "ndim", "dtype", "print", "format", "type", "set", "unique"}
    | {"bincount", "Counter", "mean", "sum", "sorted", "sort"}
)


@rule(
    "shuffled-predictions",
    Severity.WARNING,
    calls=[f"{MODEL}.{name}" for name in ("predict", "predict_generator", "predict_classes")],
    fixable=True,
)
def shuffled_predictions(call: ApiCall, analysis: Analysis) -> Iterator[Finding]:
    """Predictions for shuffled data are compared with labels that are in another order.

    `flow_from_directory` and `image_dataset_from_directory` shuffle unless they are told not to,
    and `Dataset.shuffle` gives a new order on each pass. A confusion matrix or a score then shows
    chance, although `evaluate` reports a good accuracy.

    The fix passes `shuffle=False`, where the model is not trained on the same data.

    Wrong on 2.22:

    ```python
    x, labels = np.ones((8, 4)), np.arange(8) % 2
    model = tf.keras.Sequential([tf.keras.Input((4,)), tf.keras.layers.Dense(2)])
    series = tf.keras.utils.timeseries_dataset_from_array(x, labels, 1, shuffle=True)
    scores = model.predict(series.map(lambda rows, _: rows[:, 0]), verbose=0)
    print(tf.math.confusion_matrix(labels, scores.argmax(axis=1)))
    ```

    Right:

    ```python
    x, labels = np.ones((8, 4)), np.arange(8) % 2
    model = tf.keras.Sequential([tf.keras.Input((4,)), tf.keras.layers.Dense(2)])
    series = tf.keras.utils.timeseries_dataset_from_array(x, labels, 1, shuffle=False)
    scores = model.predict(series.map(lambda rows, _: rows[:, 0]), verbose=0)
    print(tf.math.confusion_matrix(labels, scores.argmax(axis=1)))
    ```
    """
    data = call.argument("x", "generator")
    shuffling = _shuffler_of(data.value, analysis) if data else None
    if not (data and shuffling) or analysis.mentions("index_array"):
        return
    members = [
        node
        for node in walk(analysis.source)
        if isinstance(node, nodes.Attribute) and node.attr.id in (*_IN_FILE_ORDER, "shuffle")
        if analysis.value_of(node.value) is data.value
    ]
    if any(map(is_stored, members)):
        return
    predicted = _reach([call.node])
    labelled = _reach([each for each in members if each.attr.id in _IN_FILE_ORDER])
    meeting = next((x for x in predicted if _compares(x, predicted, labelled, analysis)), None)
    if meeting:
        yield _finding(data.node, shuffling, meeting, analysis)


def _shuffler_of(data: Value, analysis: Analysis) -> ApiCall | None:
    if description := description_of(data):
        return description.reshuffled_by
    calls = analysis.facts_of(ApiCall) if isinstance(data, Batches) else ()
    made = next((each for each in calls if each.result is data and each.is_a(*_FLOWS)), None)
    return made if made and made.flag("shuffle") else None


def _reach(starts: list[nodes.Node] | list[nodes.Attribute]) -> dict[nodes.Node, set[nodes.Node]]:
    """The expressions that are computed from these, each with the parts through which it is."""
    found: dict[nodes.Node, set[nodes.Node]] = {each: set() for each in starts}
    pending = list(found)
    for node in pending:
        for use in uses_of(node):
            whole = parent(use)
            if not isinstance(whole, nodes.Expr | nodes.Arg | nodes.ForClause) or _loses_order(
                whole
            ):
                continue
            if whole not in found:
                pending.append(whole)
            found.setdefault(whole, set()).add(use)
    return found


def _loses_order(node: nodes.Node) -> bool:
    named = node.func if isinstance(node, nodes.Call) else node
    name = named.attr.id if isinstance(named, nodes.Attribute) else dotted_name(named)
    return name in _ORDERLESS or isinstance(node, nodes.FormattedString)


def _compares(
    node: nodes.Node,
    predicted: dict[nodes.Node, set[nodes.Node]],
    labelled: dict[nodes.Node, set[nodes.Node]],
    analysis: Analysis,
) -> bool:
    if not isinstance(node, nodes.Call | nodes.Compare | nodes.Dict) or not predicted[node]:
        return False
    if labelled.get(node, set()) - predicted[node]:
        return True
    if not isinstance(node, nodes.Call) or len(predicted[node].intersection(node.args[:2])) != 1:
        return False
    function = analysis.value_of(node.func)
    if isinstance(function, ApiValue):
        return function.symbol.name == "confusion_matrix"
    path = function.path if isinstance(function, External) else ""
    return (
        path.startswith("sklearn.metrics.") and len(node.args) > 1 and not path.endswith("Display")
    )


def _finding(
    data: nodes.Node, shuffling: ApiCall, meeting: nodes.Node, analysis: Analysis
) -> Finding:
    advice, edits = "Predict from a dataset that is not shuffled.", []
    if shuffling.accepts("shuffle") and not _serves_training(shuffling, analysis):
        advice, given = "Pass `shuffle=False`.", shuffling.argument("shuffle")
        if given is None:
            edits = editing.add_argument(shuffling.node, "shuffle=False")
        elif given.arg:
            edits = [editing.replace(given.node, "False")]
    return Finding(
        shuffling.node,
        f"This shuffles {quote(data)}, so its predictions are in another order than the labels in"
        f" {quote(meeting)}. {advice}",
        [Fix("Pass `shuffle=False`", edits, Safety.UNSAFE)],
        [Related(meeting, "They are compared here")],
    )


def _serves_training(shuffling: ApiCall, analysis: Analysis) -> bool:
    """A folder is split after its files are shuffled, so that both subsets must do so alike."""
    if shuffling.accepts("validation_split") and not shuffling.is_none("validation_split"):
        return True
    fits = (
        x for x in analysis.facts_of(ApiCall) if x.is_a(f"{MODEL}.fit", f"{MODEL}.fit_generator")
    )
    sources = (_shuffler_of(each.value("x", "generator"), analysis) for each in fits)
    return any(source and source.node is shuffling.node for source in sources)
