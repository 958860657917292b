"""Keras 3 tells formats by the file's extension, so the project's own files get new names."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Final, NamedTuple

from tf_lsp.api import behaviours
from tf_lsp.fixes import editing
from tf_lsp.fixes.places import bound_target, function_around
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.keras3.calls import argument_of, library_calls
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.past import defining
from tf_lsp.migrate.receivers import MODEL
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.names.bindings import FileBindings
from tf_lsp.rules.keras._path_literals import last_literal, last_text, spells_same_path
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import walk

_WEIGHTS: Final = ".weights.h5"
_MODEL: Final = ".keras"
MODEL_CLASS: Final = r"class \w+\(([\w.]+\.)?Model\)"
_OWN_CLASS: Final = r"class \w+\(([\w.]+\.)?(Model|Layer)\)"
# The helper finds these again when it loads a model.
_SAVED_BY_NAME: Final = r"(?<!as_layer)[=(,]\s*tf\.(nn\.\w+\s*[,)]|\w+_initializer\()"
STORED_CODE: Final = "A stored model with a `Lambda` holds code that today's Python cannot read"
HDF5: Final = (".h5", ".hdf5")
READS_SAVED_MODELS: Final = r"saved_model\.load\(|from_saved_model\("
_CONVERTS: Final = re.compile(r"(saved_model\.load|from_saved_model|from_keras_model_file)$")
_NEEDS_OLD_FORMAT: Final = (
    r"\bby_name\s*=|ModelCheckpoint\([^#]*?\bperiod\s*=|latest_checkpoint\(|\.expect_partial\("
    r"|\bh5py\.File\("
)
_OLD_ENDING: Final = re.compile(r"(\.(weights\.h5|h5|hdf5|ckpt|keras|tf|model)|/)$")
_UNREADABLE: Final = {"load_weights": (_WEIGHTS,), "load_model": (_MODEL,)}
_OBJECTS: Final = "custom_objects"
_LOADERS: Final = tuple(_UNREADABLE)
# What a model has that runs a saved graph, or the object that TensorFlow makes of that graph.
_OF_ANY_MODEL: Final = re.compile(
    r"(fit|evaluate|predict)(_generator)?|\w+_on_batch|compile|summary|signatures|history|optimizer"
    r"|(trainable_)?(variables|weights)|[gs]et_weights|metrics_names|save|trainable"
)
# These take the path of a saved file without reading it.
_FILE_FUNCTIONS: Final = ("exists", "isfile", "isdir", "remove")
_FILE_NAME: Final = re.compile(r"[^./]\.\w+$")


class Saving(NamedTuple):
    draft: Draft
    call: nodes.Call
    ending: str
    # The literal that the path ends with, where that can be told.
    literal: nodes.Node | None


class ModelFile(NamedTuple):
    file: FileBindings
    is_written: bool
    # The path's expression, and the end of the name as far as that is written out.
    path: str
    tail: str


def model_files(names: Names) -> Iterator[ModelFile]:
    """Each place where a model or its weights may be written or read."""
    for file in names.files.values():
        written = {call for call, _ in writers(names, file)}
        for call in (each for each in walk(file.source) if isinstance(each, nodes.Call)):
            name, given = called_name(call) or "", _argument(call, "filepath")
            path, tail = given.text if given else "", _tail(path_ending(call))
            if name in ("Checkpoint", "to_json", "model_from_json"):
                path = tail = ""
            if call in written or name in ("Checkpoint", "to_json"):
                yield ModelFile(file, True, path, tail)
            if name in (*_LOADERS, "Checkpoint", "model_from_json") or _CONVERTS.search(
                call.func.text
            ):
                yield ModelFile(file, False, path, tail)


def _tail(path: str) -> str:
    return re.split(r"[/\\}]|%[\d.]*\w", path.rstrip("/"))[-1]


def savings(names: Names) -> Iterator[Saving]:
    """The calls that write a file under a name that Keras 3 refuses, or could not load again."""
    for draft, file in names.files.items():
        for call, ending in writers(names, file):
            given = _argument(call, "filepath")
            literal = given and last_literal(given)
            text = last_text(literal) if literal else ""
            is_kept_h5 = ending == _MODEL and text.endswith(".h5") and not _loads_models(names)
            if given and not text.endswith(ending) and not (is_kept_h5 and _is_method(call)):
                yield Saving(draft, call, ending, literal if _is_proven(names, call) else None)


def must_keep_names(route: Route, names: Names, files: Callable[[], Iterable[str]]) -> bool:
    """Whether new names for the saved files are impossible, or would lose earlier files."""
    found = list(savings(names))
    if any(each.literal is None for each in found) or names.mentions(_NEEDS_OLD_FORMAT):
        return True
    # A class of the project may have no config, or never be built.
    formats = (path_ending(each.call) for each in found)
    if names.mentions(_OWN_CLASS) and not all(each.endswith(HDF5) for each in formats):
        return True
    readers = [call for _, call, _ in _readers(names)]
    if needs_exports(route, names) or (readers and names.mentions(_SAVED_BY_NAME)):
        return True
    if readers and any(each.endswith("saved_model.pb") for each in files()):
        return True
    # Only a checkpoint fills a model that is not built yet.
    loads = (path_ending(each) for each in readers if called_name(each) == "load_weights")
    if not all(each.endswith(HDF5) for each in loads) and (
        names.mentions(MODEL_CLASS) or any(each.endswith(".index") for each in files())
    ):
        return True
    if _has_old_weights_format(route) and any(path_ending(x).endswith(_WEIGHTS) for x in readers):
        return True
    tails = tuple(_tail(last_text(each.literal)) for each in found if each.literal and readers)
    # A file that is read under another spelling would not get the new name there.
    spelled = {last_text(each.literal) for each in found if each.literal}
    if any(x not in spelled and _tail(x) in tails for x in map(path_ending, readers) if x):
        return True
    return bool(tails) and any(each.endswith(tails) for each in files())


def _has_old_weights_format(route: Route) -> bool:
    return route.source.tensorflow not in behaviours.KERAS_FILE_IS_ARCHIVE


def unreadable_files(
    route: Route, names: Names, files: Callable[[], Iterable[str]]
) -> Iterator[tuple[Draft, nodes.Call]]:
    """The calls whose earlier files lie in the project, and that no helper reads on Keras 3."""
    readers = list(_readers(names))
    present = list(files()) if readers else []
    for draft, call, endings in readers:
        if _has_old_weights_format(route):
            endings = tuple(each for each in endings if each not in (_MODEL, _WEIGHTS))
        # The layers that hold code or TensorFlow's ops cannot be rebuilt.
        if _may_load_code(names, call) and _shares_python(route):
            endings += HDF5
        if any(each.endswith(endings) for each in present):
            yield draft, call


def list_stored_code(route: Route, names: Names, files: Callable[[], Iterable[str]]) -> None:
    """Python cannot read the compiled code of an earlier one, so no route loads such a model."""
    calls = [(draft, call) for draft, call, _ in _readers(names) if _may_load_code(names, call)]
    is_crossing = not _shares_python(route) and route.api.keras3
    stored = [x for x in files() if x.endswith(HDF5)] if calls and is_crossing else []
    for draft, call in calls:
        if any(each.endswith(_tail(path_ending(call))) for each in stored):
            draft.leave(
                STORED_CODE,
                "If this loads one, build the model from its source and call `load_weights`.",
                call.span.start,
            )


def _shares_python(route: Route) -> bool:
    return route.source.tensorflow in behaviours.SHARES_PYTHON_WITH_KERAS_3


def _may_load_code(names: Names, call: nodes.Call) -> bool:
    return called_name(call) == "load_model" and names.mentions(r"\bLambda\(")


def rooted_checkpoints(names: Names) -> Iterator[tuple[Draft, nodes.Call]]:
    for draft, call, _ in _readers(names):
        if called_name(call) == "Checkpoint" and argument_of(call, 0, "root"):
            yield draft, call


def needs_exports(route: Route, names: Names) -> bool:
    """Whether the project reads a SavedModel as such, or relies on its needing no classes."""
    return names.mentions(READS_SAVED_MODELS) or any(_loads_without_classes(route, names))


def _loads_without_classes(route: Route, names: Names) -> Iterator[tuple[Draft, nodes.Call]]:
    return _loads_of_folders(route, names) if names.mentions(_OWN_CLASS) else iter(())


def _loads_of_folders(route: Route, names: Names) -> Iterator[tuple[Draft, nodes.Call]]:
    for draft, call, _ in _readers(names):
        is_hdf5 = route.leaves_1x and draft.had_keras_package
        is_file = is_hdf5 or path_ending(call).endswith((*HDF5, _MODEL))
        if called_name(call) == "load_model" and not is_file:
            yield draft, call


def opened_exports(
    route: Route, names: Names, files: Callable[[], Iterable[str]]
) -> Iterator[tuple[Draft, nodes.Node]]:
    """Where the parts of a loaded model are used, and the helper may have only its graph."""
    loads = []
    has_classes = names.mentions(MODEL_CLASS)
    if has_classes or not names.mentions(r"def get_config\("):
        found = _loads_without_classes(route, names)
        loads += [(draft, call) for draft, call in found if not argument_of(call, 1, _OBJECTS)]
    if any(each.endswith("saved_model.pb") for each in files()):
        loads += _loads_of_folders(route, names)
    for draft, file in names.files.items() if has_classes else ():
        loads += ((draft, x) for x, name in library_calls(file) if name == "tf.saved_model.load")
    for draft, call in loads:
        target = bound_target(call)
        scope = function_around(call) if isinstance(target, nodes.Name) else None
        for node in walk(scope or call.source):
            if isinstance(node, nodes.Attribute) and node.value.text == (target or call).text:
                name = node.attr.id
                if not _OF_ANY_MODEL.fullmatch(name) and name not in names.receivers.defined:
                    yield draft, node


def list_old_weights(route: Route, names: Names) -> None:
    """Keras 2 itself came to expect another format under this ending."""
    is_crossing = route.target.tensorflow in behaviours.KERAS_FILE_IS_ARCHIVE
    for draft, call, _ in _readers(names) if is_crossing and _has_old_weights_format(route) else ():
        if path_ending(call).endswith(_WEIGHTS):
            # A project that writes the file itself only loses the earlier ones.
            tell = draft.mark if names.mentions(r"\.save_weights\(") else draft.leave
            tell(
                f"A `{_WEIGHTS}` file that {route.source.tensorflow} wrote no longer loads",
                "Give it, and this path, an ending such as `_weights.h5`.",
                call.span.start,
            )


def path_ending(call: nodes.Call) -> str:
    """What the path of a call that saves or loads surely ends with."""
    given = _argument(call, "filepath")
    literal = given and last_literal(given)
    return last_text(literal) if literal else ""


def saves_weights_only(checkpoint: nodes.Call) -> bool:
    only = argument_of(checkpoint, 4, "save_weights_only")
    return only is not None and only.value.text != "False"


def _readers(names: Names) -> Iterator[tuple[Draft, nodes.Call, tuple[str, ...]]]:
    """Each with the endings of the files of Keras 2 that it cannot read on Keras 3."""
    for draft, file in names.files.items():
        functions = {each.node: public_name(each.path) for each in file.references}
        for node in walk(file.source):
            if not isinstance(node, nodes.Call):
                continue
            if functions.get(node.func) == "tf.train.Checkpoint":
                yield draft, node, ()
            elif node.args and (name := called_name(node)) in _UNREADABLE:
                if name == "load_model" and node.func not in functions:
                    continue
                ending = path_ending(node)
                is_hdf5 = ending.endswith(HDF5) and not ending.endswith(_WEIGHTS)
                yield draft, node, () if is_hdf5 else _UNREADABLE[name]


def restores_checkpoints(names: Names) -> bool:
    calls = (call for _, call, _ in _readers(names) if called_name(call) != "load_model")
    return any(_may_be_checkpoint(path_ending(each)) for each in calls)


def _may_be_checkpoint(ending: str) -> bool:
    return not ending.endswith(HDF5) or ending.endswith(_WEIGHTS)


def point_out_loading(route: Route, names: Names) -> None:
    for draft, call, unreadable in _readers(names):
        if unreadable and called_name(call) == "load_model" and not _has_old_weights_format(route):
            draft.mark(
                "Keras 3 does not load the `.keras` files of Keras 2",
                "To keep earlier training, carry it over with `save_weights` to an `.h5` file.",
                call.span.start,
            )


def rename_files(names: Names) -> Changes:
    """A file's whole name changes wherever the project has it, so that loading follows saving.

    A bare word or an extension may mean anything, and changes only where it ends such a path.
    """
    endings = {each.literal: each.ending for each in savings(names) if each.literal}
    paths = {*endings, *map(last_literal, _paths_given(names, _LOADERS + _FILE_FUNCTIONS))}
    for draft, file in names.files.items():
        if endings:
            yield from _with_endings(draft, file, endings, paths)
        for call, _ in writers(names, file):
            for arg in call.args:
                if arg.keyword and arg.keyword.id in ("save_format", "save_traces"):
                    yield draft, change(editing.remove_argument(call, arg))


def writers(names: Names, file: FileBindings) -> Iterator[tuple[nodes.Call, str]]:
    functions = {each.node: public_name(each.path) for each in file.references}
    for node in walk(file.source):
        if not isinstance(node, nodes.Call):
            continue
        func, name = node.func, functions.get(node.func)
        if name == "keras.callbacks.ModelCheckpoint":
            yield node, _WEIGHTS if saves_weights_only(node) else _MODEL
        elif name in ("keras.models.save_model", "keras.saving.save_model"):
            yield node, _MODEL
        elif not (name or "").startswith(("tf.", "keras.")) and isinstance(func, nodes.Attribute):
            ending = {"save_weights": _WEIGHTS, "save": _MODEL}.get(func.attr.id)
            if ending and node.args and (_is_proven(names, node) or _may_save(names, node, func)):
                yield node, ending


def _may_save(names: Names, call: nodes.Call, method: nodes.Attribute) -> bool:
    """`generator_output.save("a.png")` is no model's."""
    text = path_ending(call)
    is_other = _FILE_NAME.search(text) and not _OLD_ENDING.search(text)
    if called_name(written_as(method.value)) == "Checkpoint":
        return False
    is_own = any(defining(method.attr.id) in x for x in names.receivers.traits(method.value))
    return names.receivers.may_be(method.value, MODEL) and not is_other and not is_own


def _is_proven(names: Names, call: nodes.Call) -> bool:
    """Whether Keras is what writes the file."""
    method = call.func
    if not isinstance(method, nodes.Attribute) or not method.attr.id.endswith(("save", "weights")):
        return True
    if any(defining(method.attr.id) in each for each in names.receivers.traits(method.value)):
        return False
    verdict = names.receivers.is_a(method.value, MODEL)
    return method.attr.id in MODEL.marks - names.receivers.defined if verdict is None else verdict


def _paths_given(names: Names, functions: tuple[str, ...]) -> Iterator[nodes.Node]:
    for file in names.files.values():
        for node in walk(file.source):
            if isinstance(node, nodes.Call) and node.args and called_name(node) in functions:
                yield node.args[0].value


def _loads_models(names: Names) -> bool:
    return any(path.endswith(".load_model") for path in names.library_paths())


def _is_method(call: nodes.Call) -> bool:
    return called_name(call) != "ModelCheckpoint"


def _argument(call: nodes.Call, name: str) -> nodes.Node | None:
    given = argument_of(call, 1 if called_name(call) == "save_model" else 0, name)
    return given and given.value


def _with_endings(
    draft: Draft, file: FileBindings, endings: Mapping[nodes.Node, str], paths: Collection[object]
) -> Changes:
    """Gives its new ending to each spelling of a saved file's name."""
    for node in walk(file.source):
        alike = (end for literal, end in endings.items() if spells_same_path(literal, node))
        if last_text(node) and (ending := endings.get(node) or next(alike, None)):
            if node not in paths and not _FILE_NAME.search(node.text.rstrip("\"'")[1:]):
                continue
            old = _OLD_ENDING.search(last_text(node))
            end = node.span.start + len(node.text.rstrip("\"'"))
            edit = editing.edit(file.source, end - len(old[0] if old else ""), end, ending)
            draft.mark(
                "Keras 3 needs other names for saved files",
                f"Files written before keep their old names. The new ones end in `{ending}`.",
                node.span.start,
            )
            yield draft, change([edit])
