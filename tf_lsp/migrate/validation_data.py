"""The `keras` package of 1.x handed each callback the validation data, and no `tf.keras` does."""

from __future__ import annotations

from collections.abc import Iterator

from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.keras3.calls import keywords_of, method_calls, wrapped
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.syntax import nodes


def share_validation_data(route: Route, names: Names) -> Changes:
    for draft, call in _trainings(route, names):
        helper = "v1_keras.sharing_validation_data"
        yield draft, change(wrapped(route, names.files[draft], call.func, helper))


def is_shared(route: Route, names: Names, message: str) -> bool:
    """Whether a finding is about the data that `share_validation_data` brings back."""
    is_about_it = message.startswith("`self.validation_data` is None")
    return is_about_it and (any(_trainings(route, names)) or names.mentions("sharing_validation"))


def _trainings(route: Route, names: Names) -> Iterator[tuple[Draft, nodes.Call]]:
    if not route.leaves_1x or not names.mentions(r"\bself\.validation_data\["):
        return
    for draft, file in names.files.items():
        for call, _ in method_calls(file, "fit", "fit_generator"):
            given = keywords_of(call).keys()
            if "callbacks" in given and given & {"validation_data", "validation_split"}:
                yield draft, call
