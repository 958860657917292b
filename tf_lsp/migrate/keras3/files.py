"""Saving and loading by way of a helper, where Keras 3 would refuse the names or the files."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from tf_lsp.api import behaviours
from tf_lsp.fixes import editing
from tf_lsp.fixes.templates import call_of
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.keras3.calls import (
    argument_of,
    as_function,
    keywords_of,
    method_calls,
    to_helper,
)
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.receivers import MODEL
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.migrate.saving import (
    HDF5,
    MODEL_CLASS,
    needs_exports,
    path_ending,
    saves_weights_only,
    writers,
)
from tf_lsp.migrate.spelling import spell_path
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import walk_statements

LOADERS: Final = (".load_model", ".model_from_json")
_STORERS: Final = {
    "tf.train.Checkpoint": "keras2_checkpoints.Checkpoint",
    "tf.saved_model.save": "keras2_exports.export",
}
_SAVERS: Final = {"save_model": "save", "ModelCheckpoint": "ModelCheckpoint"}


def port_files(route: Route, names: Names) -> Changes:
    exports = needs_exports(route, names)
    for draft, file in names.files.items():
        edits = list(_functions(route, draft, file, exports=exports))
        if route.keeps_file_names:
            edits += _methods(route, names, draft, file, exports=exports)
        yield from ((draft, change(each)) for each in edits)


def _functions(
    route: Route, draft: Draft, file: FileBindings, *, exports: bool
) -> Iterator[list[nodes.Edit]]:
    for reference in file.references:
        name, call = public_name(reference.path), call_of(reference.node)
        last, more = name.rpartition(".")[2], list[nodes.Edit]()
        if not name.startswith("keras.") or call is None:
            continue
        if last in _SAVERS and route.keeps_file_names:
            if last == "ModelCheckpoint" and saves_weights_only(call):
                more = _as_hdf5(route, draft, call)
            else:
                _point_out_format(draft, call)
                if exports and last == "ModelCheckpoint" and not path_ending(call).endswith(HDF5):
                    more = editing.add_argument(call, "exports=True")
        elif not _reads_otherwise(route, call, last):
            continue
        is_export = exports and last == "save_model"
        path = f"keras2_files.{'save_and_export' if is_export else _SAVERS.get(last, last)}"
        # Each call may need an argument of its own, so the import stays.
        yield [*to_helper(route, file, reference, path, moves_import=not more), *more]


def _reads_otherwise(route: Route, call: nodes.Call, function: str) -> bool:
    if function == "get_file":
        unpacks = (arg for name, arg in keywords_of(call).items() if name in ("extract", "untar"))
        return any(arg.value.text != "False" for arg in unpacks)
    if function == "load_model":
        objects = argument_of(call, 1, "custom_objects")
        items = getattr(written_as(objects.value), "items", ()) if objects else ()
        has_method = any(isinstance(getattr(x, "value", None), nodes.Attribute) for x in items)
        return route.keeps_file_names or has_method or not path_ending(call).endswith(".keras")
    return function == "model_from_json"


def _methods(
    route: Route, names: Names, draft: Draft, file: FileBindings, *, exports: bool
) -> Iterator[list[nodes.Edit]]:
    saving = {call for call, _ in writers(names, file)}
    for call, method in method_calls(file, "save", "save_weights", "load_weights"):
        name, more = method.attr.id, list[nodes.Edit]()
        if name == "save":
            # The helper leaves an object that is no model to its own method.
            if call not in saving:
                continue
            _point_out_format(draft, call)
            name = "save_and_export" if exports else name
        elif not names.receivers.proves(method, MODEL, f"call `keras2_files.{name}`"):
            continue
        elif name == "save_weights":
            more = _as_hdf5(route, draft, call)
        yield [*as_function(route, file, call, f"keras2_files.{name}"), *more]


def _as_hdf5(route: Route, draft: Draft, call: nodes.Call) -> list[nodes.Edit]:
    """The `keras` package of 1.x wrote HDF5 under any name."""
    is_implied = path_ending(call).endswith(HDF5) or "save_format" in keywords_of(call)
    is_needed = route.leaves_1x and draft.had_keras_package and not is_implied
    return editing.add_argument(call, 'save_format="h5"') if is_needed else []


def _point_out_format(draft: Draft, call: nodes.Call) -> None:
    draft.mark(
        "Whole models keep their file names, and are now written in the format of Keras 3",
        "`keras2_files.load_model` reads both. For other programs, end the name in `.keras`.",
        call.span.start,
    )


def port_checkpoints(route: Route, names: Names) -> Changes:
    """TensorFlow's own miss what an object of Keras 3 holds in lists, or has not built yet."""
    for draft, file in names.files.items():
        for reference in file.references:
            path = _STORERS.get(public_name(reference.path))
            if path and call_of(reference.node):
                yield draft, change(to_helper(route, file, reference, path))


def allow_lambdas(route: Route, names: Names) -> Changes:
    """Keras 2 loaded the code of a `Lambda` unasked, except from its latest formats."""
    paths = {x.path.rpartition(".")[2] for file in names.files.values() for x in file.references}
    for draft, file in names.files.items() if "Lambda" in paths else ():
        for reference in file.references:
            call = call_of(reference.node) if reference.path.endswith(LOADERS) else None
            if call is None or "safe_mode" in keywords_of(call) or len(call.args) > 3:
                continue
            had_guard = reference.path.endswith("json") or path_ending(call).endswith(".keras")
            if not had_guard or route.source.tensorflow not in behaviours.KERAS_FILE_IS_ARCHIVE:
                draft.mark(
                    "Loading a model with a `Lambda` runs code from its file, as it did before",
                    "`safe_mode=False` now says so. Load only files that you trust.",
                    call.span.start,
                )
                yield draft, change(editing.add_argument(call, "safe_mode=False"))


def note_inputs(route: Route, names: Names) -> Changes:
    """A model class that is exported is traced for the inputs that it has been called with."""
    if not needs_exports(route, names) and not names.mentions(r"saved_model\.save\("):
        return
    for draft, file in names.files.items():
        for cls in walk_statements(file.source.body):
            if not isinstance(cls, nodes.ClassDef) or not re.match(MODEL_CLASS, cls.text):
                continue
            first = next((x for x in cls.body if isinstance(x, nodes.FunctionDef)), None)
            found = spell_path(route, file, cls, "keras2_exports.call_noting_inputs")
            has_own = any(re.match(r"(def )?__call__\b", each.text) for each in cls.body)
            if first and found and not has_own and names.receivers.derives_from(cls, MODEL):
                edits = editing.insert_statement_before(first, f"__call__ = {found.text}\n")
                yield draft, change(edits and [*edits, *found.edits])
