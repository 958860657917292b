"""The settings of Keras's loaders of folders, against one another and against the folder."""

from __future__ import annotations

from typing import Final, Literal, TypeAlias

from tf_lsp.inference.core import files
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import observe
from tf_lsp.inference.values.base import as_number
from tf_lsp.inference.values.calls import Fact
from tf_lsp.inference.values.tensors import Array
from tf_lsp.models.keras.data.batches import AUGMENTER

Problem: TypeAlias = Literal[
    "no subset", "no split", "no seed", "array of labels", "channels", "no classes", "not binary"
]

_LOADERS: Final = tuple(
    f"keras.{home}.{kind}_dataset_from_directory"
    for home in ("utils", "preprocessing")
    for kind in ("image", "text", "audio")
)
_PICTURES: Final = (".png", ".jpg", ".jpeg", ".bmp")


class UnfitLoading(Fact):
    problem: Problem
    # `ImageDataGenerator` goes on, with no files or with labels that the loss cannot use.
    is_silent: bool = False
    classes: int = 0


def _note(call: Invocation, parameter: str, problem: Problem, classes: int = 0) -> None:
    given, is_silent = call.argument(parameter), not call.is_a(*_LOADERS)
    fact = UnfitLoading(given.node if given else call.node, problem, is_silent, classes)
    if is_silent:
        call.run.record(fact)
    else:
        call.fail(fact)


@observe(*_LOADERS)
def _check_loader(call: Invocation) -> None:
    is_split = bool(as_number(call.value("validation_split")))
    if is_split and call.is_none("subset"):
        _note(call, "validation_split", "no subset")
    if call.string("subset") and call.is_none("validation_split"):
        _note(call, "subset", "no split")
    if is_split and call.flag("shuffle") and call.is_none("seed"):
        _note(call, "validation_split", "no seed")
    labels = call.value("labels")
    if isinstance(labels, Array) and labels.type_names == ("np.ndarray",):
        _note(call, "labels", "array of labels")
    if len(call.items("image_size") or ()) > 2:
        _note(call, "image_size", "channels")
    if call.string("labels") == "inferred" and call.is_none("class_names"):
        _check_folder(call, "label_mode")


@observe(f"{AUGMENTER}.flow_from_directory")
def _check_flow(call: Invocation) -> None:
    augmenter = call.instance
    settings = None if augmenter.cls or augmenter.attributes else augmenter.constructor
    is_whole = settings is not None and as_number(settings.value("validation_split")) == 0
    if is_whole and call.string("subset") == "validation":
        _note(call, "subset", "no split")
    elif call.is_none("classes"):
        _check_folder(call, "class_mode")


def _check_folder(call: Invocation, mode_parameter: str) -> None:
    mode = call.string(mode_parameter)
    folder = files.list_folder(call.run, call.value("directory")) if mode else None
    # Releases differ on whether a hidden folder is a class.
    if folder is None or any(name.startswith(".") for name in folder.folders):
        return
    count = len(folder.folders)
    if not count and sum(name.lower().endswith(_PICTURES) for name in folder.names) > 1:
        _note(call, "directory", "no classes")
    elif mode == "binary" and count > 2:
        _note(call, mode_parameter, "not binary", count)
