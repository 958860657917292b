"""Saving, which changes nothing, and loading, which gives what was saved."""

from __future__ import annotations

from typing import Final

from tf_lsp.api import behaviours
from tf_lsp.api.stand_ins import is_stand_in, standing_in
from tf_lsp.api.symbols import Symbol
from tf_lsp.formats.keras_files import KerasFile, ModelJsonFile
from tf_lsp.formats.keras_weights import WeightsFile
from tf_lsp.inference.core.files import list_folder, note_write, read_file
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import harmless, model
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.arguments import Argument
from tf_lsp.inference.values.base import NONE, UNKNOWN, Value
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.state import StateKey, keep
from tf_lsp.inference.values.text import ending, path_text
from tf_lsp.models.keras.members import require_built
from tf_lsp.models.keras.saving import files, rebuilding, stored
from tf_lsp.models.keras.saving.facts import UnloadableModel
from tf_lsp.models.keras.saving.weights import require_fitting, require_fitting_file
from tf_lsp.models.keras.setup_facts import ExportLoaded
from tf_lsp.models.keras.structure import BUILT, MODEL
from tf_lsp.models.keras.training.compiling import IS_COMPILED, use_default_graph
from tf_lsp.models.python.files import FileText
from tf_lsp.syntax.mentions import Role
from tf_lsp.syntax.nodes import Node

LOAD_MODEL: Final = ("keras.models.load_model", "keras.saving.load_model")
SAVE_MODEL: Final = (f"{MODEL}.save", "keras.models.save_model", "keras.saving.save_model")
# The known end of each path that holds a SavedModel, and the call that wrote it.
_EXPORTS: StateKey[frozenset[tuple[str, Node]]] = StateKey(
    "exports", frozenset(), join=frozenset.intersection, forget=keep, across_cells=True
)

harmless("keras.utils.serialize_keras_object", "keras.saving.serialize_keras_object")
harmless("keras.utils.plot_model", "keras.utils.model_to_dot", "keras.utils.vis_utils.plot_model")
harmless("keras.utils.get_source_inputs")
harmless("keras.utils.set_random_seed", "keras.utils.disable_interactive_logging", result=NONE)


def unknown_model(run: Run, node: Node, sibling: Symbol | None) -> Value:
    """A model of the same Keras as `sibling`, of any class and in any state."""
    root = "tf_keras" if sibling and sibling.path.startswith("tf_keras.") else "tf.keras"
    symbol = run.api.lookup("keras.Model" if sibling and sibling.keras3 else f"{root}.Model")
    if not isinstance(symbol, Symbol) or sibling is None or symbol.keras3 != sibling.keras3:
        return UNKNOWN
    if is_stand_in(run.api, sibling):
        symbol = standing_in(symbol)
    network = Instance(run.heap, node, symbol=symbol, exact=False)
    run.forget(network)
    return network


@model(*SAVE_MODEL, f"{MODEL}.save_weights", "keras.saving.save_weights")
def save(call: Invocation) -> Value:
    use_default_graph(call)
    if call.is_a(f"{MODEL}.save_weights") and _checks_built(call):
        require_built(call)
    network = call.receiver or call.value("model")
    files.note_file(call, network, call, is_whole=call.is_a(*SAVE_MODEL))
    return NONE


def _checks_built(call: Invocation) -> bool:
    return call.keras3 and call.run.api.keras_version in behaviours.KERAS3_WEIGHTS_NEED_BUILT_MODEL


@model(f"{MODEL}.load_weights")
def load_weights(call: Invocation) -> Value:
    use_default_graph(call)
    path = ending(call.value("filepath"))
    is_hdf5 = path.endswith((".h5", ".hdf5")) and not path.endswith(".weights.h5")
    is_plain_file = (
        is_hdf5
        and call.flag("by_name") is False
        and call.version in behaviours.HDF5_WEIGHTS_NEED_BUILT_MODEL
    )
    if _checks_built(call) if call.keras3 else is_plain_file:
        require_built(call)
    if call.instance.get(BUILT) is False:
        call.run.set(call.instance, BUILT, None)
    given = call.argument("filepath")
    saved = given and files.saved_at(call.run, given)
    if given and saved and saved.weights is not None:
        require_fitting(call, given, saved.written, saved.weights, saved.place.ending)
    elif given and not saved and (found := read_file(call.run, given.value, WeightsFile())):
        require_fitting_file(call, given, found, ending(path_text(given.value)))
    return UNKNOWN


@model(f"{MODEL}.export", "tf.saved_model.save")
def export(call: Invocation) -> Value:
    run, path = call.run, ending(call.value("filepath", "export_dir"))
    if path:
        run.set(run.world, _EXPORTS, (run.world.get(_EXPORTS) or frozenset()) | {(path, call.node)})
    note_write(run, call.value("filepath", "export_dir"))
    # Exporting traces the object's functions, which may make its variables.
    run.forget(*([call.value("obj")] if call.receiver is None else []))
    use_default_graph(call)
    return UNKNOWN


@model(*LOAD_MODEL)
def load_model(call: Invocation) -> Value:
    path = call.argument("filepath")
    exported = dict(call.run.world.get(_EXPORTS) or ())
    if call.keras3 and path and (written := exported.get(ending(path.value))):
        call.fail(ExportLoaded(call.node, path, written))
    folder = list_folder(call.run, path.value) if call.keras3 and path else None
    if path and folder and folder.has_file("saved_model.pb") and not folder.has_file("config.json"):
        call.fail(ExportLoaded(call.node, path, None))
    is_compiled = call.flag("compile") is not False
    network = _stored_model(call, path) if path else UNKNOWN
    if not isinstance(network, Instance):
        return _restored(call, is_compiled=is_compiled)
    if not is_compiled:
        call.run.set(network, IS_COMPILED, False)
    return network


def _stored_model(call: Invocation, path: Argument) -> Value:
    """In a 1.x graph the copy of a saved model has variables that are not followed."""
    run, is_followed = call.run, call.keras3 or call.mode is Mode.EAGER
    if saved := files.saved_at(run, path):
        files.require_loadable(call, path, saved)
        structure = saved.structure
        if is_followed and structure and structure.symbol.keras3 == call.keras3:
            copy = rebuilding.copy_of(call, structure)
            run.set(copy, IS_COMPILED, None)
            return copy
        return UNKNOWN
    reader = KerasFile(call.version in behaviours.KERAS_FILE_IS_ARCHIVE)
    architecture = read_file(run, path.value, reader)
    if architecture is None:
        return UNKNOWN
    if not architecture.layers:
        call.fail(UnloadableModel(call.node, path, None, ()))
    stored.require_readable(call, path, architecture)
    use_default_graph(call)
    network = rebuilding.rebuild(call, architecture)
    if isinstance(network, Instance):
        run.set(network, IS_COMPILED, False if architecture.is_compiled is False else None)
    return network


@model("keras.models.model_from_json", "keras.models.model_from_yaml")
def rebuild_model(call: Invocation) -> Value:
    """Keras 3 may carry over how the original was compiled, here and in a clone."""
    text, is_followed = call.positional(0), call.keras3 or call.mode is Mode.EAGER
    if isinstance(text, FileText) and is_followed and call.is_a("keras.models.model_from_json"):
        architecture = read_file(call.run, text.path, ModelJsonFile())
        network = rebuilding.rebuild(call, architecture) if architecture else UNKNOWN
        if isinstance(network, Instance):
            call.run.set(network, IS_COMPILED, None if call.keras3 else False)
            return network
    return _restored(call, is_compiled=call.keras3)


@model("keras.models.clone_model", params="model")
def clone_model(call: Invocation) -> Value:
    original, is_followed = call.value("model"), call.keras3 or call.mode is Mode.EAGER
    # Our copy shares its layers, so freezing one model would freeze both.
    is_plain = len(call.given.values()) == 1 and not call.run.mentions(
        "trainable", roles=Role.ASSIGNMENT
    )
    structure = rebuilding.structure_of(original) if isinstance(original, Instance) else None
    if not (structure and is_followed and is_plain):
        return _restored(call, is_compiled=call.keras3)
    clone = rebuilding.copy_of(call, structure)
    call.run.set(clone, IS_COMPILED, None if call.keras3 else False)
    return clone


def _restored(call: Invocation, *, is_compiled: bool) -> Value:
    """`is_compiled` says no more than that it may be."""
    use_default_graph(call)
    network = unknown_model(call.run, call.node, call.symbol)
    if isinstance(network, Instance) and not is_compiled:
        call.run.set(network, IS_COMPILED, False)
    return network
