"""Losses and metrics that a later Keras accepts as they are, and computes otherwise."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from tf_lsp.api import behaviours
from tf_lsp.fixes import editing
from tf_lsp.fixes.templates import call_of
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.keras3.calls import (
    argument_of,
    compilations,
    library_calls,
    path_of,
    respelled,
    to_helper,
    wrapped,
)
from tf_lsp.migrate.keras3.defaults import had_keras_2_2
from tf_lsp.migrate.keras3.masks import mask_carriers
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name, last_name
from tf_lsp.syntax.tree import parent, walk

_BINARY: Final = "binary_crossentropy"
_CAPPED: Final = (_BINARY, "categorical_crossentropy", "sparse_categorical_crossentropy")
_HOMES: Final = {
    "keras.backend": "keras2_backend",
    **dict.fromkeys(("keras.losses", "keras.metrics"), "keras2_losses"),
}
_WRAPPERS: Final = ("capped", "over_all_steps")
# Names that Keras 3 no longer knows.
_LOSS_NAMES: Final = {"kullback_leibler_divergence": "kl_divergence", "logcosh": "log_cosh"}
# Keras 2 logged these in lower case.
_METRIC_CLASSES: Final = (
    *("AUC", "Precision", "Recall", "TruePositives", "TrueNegatives", "FalsePositives"),
    *("FalseNegatives", "RootMeanSquaredError", "BinaryAccuracy", "CategoricalAccuracy"),
    *("SparseCategoricalAccuracy", "MeanAbsoluteError", "MeanSquaredError"),
)
_CAP: Final = (
    "The `keras` package capped a sample's cross-entropy at 16.1, with no gradient beyond",
    "The helper does so too. Keras's own agrees until an output saturates.",
)


def update_identifiers(route: Route, names: Names) -> Changes:
    for draft, file in names.files.items():
        renames = dict(_LOSS_NAMES) if route.enters_keras3 else {}
        if route.leaves_1x and draft.had_keras_package:
            renames["cosine_proximity"] = "cosine_similarity"
        for call in compilations(names, file):
            for node in _strings_in(argument_of(call, 1, "loss")):
                if new := renames.get(str(node.value)):
                    text = node.text.replace(str(node.value), new)
                    yield draft, change([editing.replace(node, text)])
            for node in _strings_in(argument_of(call, 2, "metrics")):
                if route.enters_keras3 and node.value in _METRIC_CLASSES:
                    path = f"{_keras_of(route, draft)}.metrics.{node.value}"
                    yield draft, change(respelled(route, file, node, path, "()"))


def keep_accuracies(route: Route, names: Names) -> Changes:
    """1.x chose what "accuracy" means by the loss, and 2.x does by the shapes."""
    if not route.leaves_1x:
        return
    for draft, file in names.files.items():
        for call in compilations(names, file):
            loss = argument_of(call, 1, "loss")
            kind = loss and _name_of(file, loss.value)
            for node in _strings_in(argument_of(call, 2, "metrics")):
                if node.value not in ("acc", "accuracy") or not kind:
                    continue
                if kind == _BINARY and not route.compat:
                    path = f"{_keras_of(route, draft)}.metrics.BinaryAccuracy"
                elif kind not in _CAPPED and had_keras_2_2(route, draft, node):
                    path = "keras2_losses.Accuracy"
                else:
                    continue
                name = '"acc"' if route.graph else node.text
                yield draft, change(respelled(route, file, node, path, f"(name={name})"))


def weigh_batches(route: Route, names: Names) -> Changes:
    """A metric that gives one number for a batch now counts a short last batch in full."""
    for draft, file in names.files.items() if route.leaves_1x else ():
        for call in compilations(names, file):
            given = argument_of(call, 2, "metrics")
            for node in walk(written_as(given.value)) if given else ():
                is_own = last_name(node) in names.receivers.defined and not path_of(file, node)
                is_item = isinstance(parent(node), nodes.Display | nodes.DictItem)
                if is_own and is_item and had_keras_2_2(route, draft, node):
                    yield draft, change(wrapped(route, file, node, "keras2_losses.by_batch_size"))


def cap_cross_entropies(route: Route, names: Names) -> Changes:
    """Every route needs this, since later releases go back to the logits."""
    if not route.leaves_1x:
        return
    for draft, file in names.files.items():
        if not draft.had_keras_package:
            continue
        losses = [it.value for x in compilations(names, file) if (it := argument_of(x, 1, "loss"))]
        for loss in losses:
            if _may_be_capped(names, file, loss) and had_keras_2_2(route, draft, loss):
                draft.mark(*_CAP, loss.span.start)
                yield draft, change(wrapped(route, file, loss, "keras2_losses.capped"))
        for reference in file.references:
            module, _, name = public_name(reference.path).rpartition(".")
            if name not in _CAPPED or module not in _HOMES or reference.node in losses:
                continue
            around = parent(reference.node)
            is_wrapped = around is not None and called_name(parent(around)) in _WRAPPERS
            call = call_of(reference.node)
            flag = argument_of(call, 2, "from_logits") if call else None
            if flag and flag.value.text == "True":
                continue
            if not is_wrapped and had_keras_2_2(route, draft, reference.node):
                draft.mark(*_CAP, reference.node.span.start)
                yield draft, change(to_helper(route, file, reference, f"{_HOMES[module]}.{name}"))


def keep_masked_means(route: Route, names: Names) -> Changes:
    """Keras 2.2 left masked steps out of a loss's mean, as 2.11 and later do."""
    skips_now = route.target.tensorflow in behaviours.MEAN_SKIPS_MASKED_STEPS
    if route.source.tensorflow in behaviours.MEAN_SKIPS_MASKED_STEPS or not _masks_outputs(names):
        return
    for draft, file in names.files.items():
        for call in compilations(names, file):
            loss = argument_of(call, 1, "loss")
            if loss is None or called_name(loss.value) == "over_all_steps":
                continue
            if had_keras_2_2(route, draft, call) == skips_now:
                continue
            if route.enters_keras3:
                edits = wrapped(route, file, loss.value, "keras2_losses.over_all_steps")
                yield draft, change(edits)
            else:
                draft.leave(
                    "The mean of a loss now counts masked steps otherwise",
                    "If the mask reaches the output, scale the loss by the share of real steps.",
                    call.span.start,
                )


def _masks_outputs(names: Names) -> bool:
    """Whether a mask may last until a model's output. A layer that ends the sequence ends it."""
    if not names.makes_masks:
        return False
    calls = [name for file in names.files.values() for _, name in library_calls(file)]
    carriers = [name for file in names.files.values() for _, name in mask_carriers(file)]
    recurrent = [x for x in calls if x.endswith(("LSTM", "GRU", "RNN"))]
    ends = len(recurrent) - sum(x.endswith(("LSTM", "GRU", "RNN")) for x in carriers)
    ends += sum(x.endswith(("Pooling1D", "Pool1D", "Flatten")) for x in calls)
    return not ends or names.mentions(r"\bTimeDistributed\(|\breturn_state\b")


def _keras_of(route: Route, draft: Draft) -> str:
    return "keras" if draft.had_keras_package and not route.compat else "tensorflow.keras"


def _strings_in(arg: nodes.Arg | None) -> Iterator[nodes.Constant]:
    """Those that are the argument or its items, and no keys or arguments inside it."""
    for node in walk(written_as(arg.value)) if arg else ():
        around = parent(node)
        is_inner = isinstance(around, nodes.Arg) and around is not arg
        is_key = isinstance(around, nodes.DictItem) and around.key is node
        is_item = isinstance(around, nodes.Arg | nodes.Display | nodes.DictItem | nodes.Assign)
        if isinstance(node, nodes.Constant) and is_item and not is_inner and not is_key:
            yield node


def _name_of(file: FileBindings, loss: nodes.Node) -> str | None:
    """Of a single loss of Keras."""
    loss = written_as(loss)
    if isinstance(loss, nodes.Display) and len(loss.items) == 1:
        return _name_of(file, loss.items[0])
    if isinstance(loss, nodes.Constant):
        return loss.value if isinstance(loss.value, str) else None
    if isinstance(loss, nodes.Call) and called_name(loss) in _WRAPPERS and loss.args:
        return _name_of(file, loss.args[0].value)
    path = path_of(file, loss.func if isinstance(loss, nodes.Call) else loss)
    if not path.startswith(("keras.", "keras2_losses.")):
        return None
    name = path.rpartition(".")[2]
    if isinstance(loss, nodes.Call):
        return _BINARY if name == "BinaryCrossentropy" else None
    return name


def _may_be_capped(names: Names, file: FileBindings, loss: nodes.Node) -> bool:
    loss = written_as(loss)
    match loss:
        case nodes.Display():
            return any(_may_be_capped(names, file, each) for each in loss.items)
        case nodes.Dict():
            return any(_may_be_capped(names, file, each.value) for each in loss.items)
        case nodes.Constant():
            return loss.value in _CAPPED
        case nodes.Lambda():
            return False
        case nodes.Call() if called_name(loss) in _WRAPPERS or path_of(file, loss.func):
            return False
    name = _name_of(file, loss)
    own = called_name(loss) or last_name(loss)
    return name in _CAPPED if name else own not in names.receivers.defined
