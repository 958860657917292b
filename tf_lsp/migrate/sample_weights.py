"""Keras 2.2 left samples of weight 0 out of a loss's mean. Graph networks mask their nodes so."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.keras3.calls import keywords_of, method_calls, wrapped
from tf_lsp.migrate.keras3.defaults import had_keras_2_2
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.receivers import MODEL
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name

_METHODS: Final = ("fit", "evaluate", "train_on_batch", "test_on_batch")
_HELPER: Final = "without_zeros"
_OF_KERAS: Final = frozenset({"epochs", "nb_epoch", "batch_size"})


def keep_weighted_means(route: Route, names: Names) -> Changes:
    for draft, file in names.files.items() if route.leaves_1x else ():
        for call, method in method_calls(file, *_METHODS):
            weights = [each for each in _weights(call) if called_name(each) != _HELPER]
            if not weights or not had_keras_2_2(route, draft, call):
                continue
            # The estimators of scikit-learn take `sample_weight` too.
            if names.receivers.is_a(method.value, MODEL) or _OF_KERAS & keywords_of(call).keys():
                for each in weights:
                    yield draft, change(wrapped(route, file, each, f"v1_keras.{_HELPER}"))


def _weights(call: nodes.Call) -> Iterator[nodes.Node]:
    keywords = keywords_of(call)
    if "sample_weight" in keywords and keywords["sample_weight"].value.text != "None":
        yield keywords["sample_weight"].value
    if "validation_data" in keywords:
        yield from getattr(written_as(keywords["validation_data"].value), "items", ())[2:3]
