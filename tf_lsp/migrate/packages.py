"""The packages that a migrated project needs beside TensorFlow."""

from __future__ import annotations

from typing import Final

from tf_lsp.api import behaviours
from tf_lsp.api.replacements.lookup import is_within
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.renaming import is_for_another_release
from tf_lsp.migrate.route import Route, public_name

# They import it as they are loaded, whichever Keras the program uses.
_IMPORT_TF_KERAS: Final = ("tensorflow_hub", "tensorflow_probability")
_NEED_TENSORBOARD: Final = (
    "tensorboard",
    *(f"tensorflow.summary.{name}" for name in ("scalar", "histogram", "image", "text", "audio")),
)


def required_packages(route: Route, names: Names) -> list[str]:
    wanted = {
        f"tf_keras=={route.target.tensorflow}.*": route.legacy_keras
        or (route.api.keras3 and any(is_within(x, *_IMPORT_TF_KERAS) for x in _paths(names))),
        "tf_slim": bool(slim_paths(names)),
        "pillow": any(is_within(path, "v1_scipy") for path in _paths(names)),
        "tensorboard": _needs_tensorboard(route, names),
        # Later releases lack `pkg_resources`.
        "setuptools==80.*": any(
            each.root == "pkg_resources" and not is_for_another_release(each.statement)
            for file in names.files.values()
            for each in file.own
        ),
    }
    return [name for name, is_needed in wanted.items() if is_needed]


def slim_paths(names: Names) -> list[str]:
    return [path for path in _paths(names) if is_within(path, "tf_slim")]


def _paths(names: Names) -> list[str]:
    files = names.files.values()
    used = [each.path for file in files for each in file.references]
    return [*used, *(each.path for file in files for each in file.own)]


def _needs_tensorboard(route: Route, names: Names) -> bool:
    return route.target.tensorflow not in behaviours.BRINGS_TENSORBOARD and any(
        is_within(path, *_NEED_TENSORBOARD) or public_name(path) == "keras.callbacks.TensorBoard"
        for path in _paths(names)
    )
