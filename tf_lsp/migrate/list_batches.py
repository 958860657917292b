"""The batches of generators and Sequences, for programs that stay on Keras 2."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from tf_lsp.api import behaviours
from tf_lsp.migrate.keras3.calls import (
    argument_of,
    keywords_of,
    library_calls,
    method_calls,
    wrapped,
)
from tf_lsp.migrate.keras_data import is_sequence_item, values_of
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.receivers import MODEL
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import ancestors, walk

_METHODS: Final = ("fit", "evaluate", "fit_generator", "evaluate_generator")
_HELPER: Final = "tuple_batches"
_SIZING: Final = "with_input_sizes"
_FUNCTIONAL: Final = ("keras.Model", "keras.models.Model")


def pair_batches(route: Route, names: Names) -> Changes:
    """The `keras` package of 1.x took `[inputs, targets]` for a batch. Keras 2 needs a tuple.

    On the way to Keras 3, `keras_data` sees to this. The helper leaves other data alone.
    """
    if not route.leaves_1x or not any(_is_list(names, each) for each in _batches(names)):
        return
    for draft, file in names.files.items():
        for call, method in method_calls(file, *_METHODS):
            has_targets = not method.attr.id.endswith("_generator") and argument_of(call, 1, "y")
            if has_targets or not names.receivers.may_be(method.value, MODEL):
                continue
            data = argument_of(call, 0, "generator") or keywords_of(call).get("x")
            for arg in filter(None, (data, keywords_of(call).get("validation_data"))):
                if not isinstance(arg.value, nodes.Display) and called_name(arg.value) != _HELPER:
                    yield draft, change(wrapped(route, file, arg.value, f"v1_keras.{_HELPER}"))


def keep_input_sizes(route: Route, names: Names) -> Changes:
    """A generator's batches have no static sizes, and the project's layers may read those."""
    fills_in = behaviours.MODEL_MAY_FILL_IN_SIZES
    if route.source.tensorflow not in fills_in or route.target.tensorflow in fills_in:
        return
    if not names.mentions(r"def call\(|Lambda\(") or next(_batches(names), None) is None:
        return
    for draft, file in names.files.items():
        for call, name in library_calls(file):
            is_functional = name in _FUNCTIONAL and len(call.args) > 1
            is_ported = any(called_name(each) == _SIZING for each in ancestors(call)[:2])
            if is_functional and not is_ported:
                yield draft, change(wrapped(route, file, call, f"v1_keras.{_SIZING}"))


def _batches(names: Names) -> Iterator[nodes.Node]:
    for node in (each for file in names.files.values() for each in walk(file.source)):
        match node:
            case nodes.Yield(value=nodes.Expr() as batch):
                yield batch
            case nodes.Return(value=nodes.Expr() as batch):
                if is_sequence_item(names.receivers, node):
                    yield batch


def _is_list(names: Names, batch: nodes.Node) -> bool:
    is_written = any(getattr(each, "kind", None) == "list" for each in values_of(batch))
    return is_written or any("list" in each for each in names.receivers.traits(batch))
