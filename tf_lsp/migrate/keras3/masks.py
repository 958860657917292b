"""Masks, which Keras 3 passes on in fewer cases and hands over in another form."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from tf_lsp.fixes import editing
from tf_lsp.fixes.places import mentions
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.keras3.calls import keywords_of, library_calls, respelled
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.receivers import LAYER
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.migrate.spelling import spell_path
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import parent, walk_statements

_RECURRENT: Final = ("LSTM", "GRU", "SimpleRNN", "RNN", "Bidirectional")


def pass_masks_on(route: Route, names: Names) -> Changes:
    for draft, file in names.files.items() if names.makes_masks else ():
        for call, name in mask_carriers(file):
            path = f"keras2_layers.{name.rpartition('.')[2]}"
            yield draft, change(respelled(route, file, call.func, path))


def mask_carriers(file: FileBindings) -> Iterator[tuple[nodes.Call, str]]:
    """The layers that give a sequence with its mask in Keras 2, and without it in Keras 3.16."""
    for call, name in library_calls(file):
        layer = name.removeprefix("keras.layers.")
        inner = written_as(call.args[0].value) if layer == "Bidirectional" and call.args else call
        flag = keywords_of(inner).get("return_sequences") if isinstance(inner, nodes.Call) else None
        is_open = not isinstance(inner, nodes.Call) or any(arg.star for arg in inner.args)
        gives_steps = flag.value.text != "False" if flag else is_open
        if layer == "TimeDistributed" or (layer in _RECURRENT and gives_steps):
            yield call, name


def drop_empty_masks(route: Route, names: Names) -> Changes:
    """For a list of inputs without masks, Keras 3 gives a list of None where Keras 2 gave None."""
    for draft, file in names.files.items():
        for method in walk_statements(file.source.body):
            if not isinstance(method, nodes.FunctionDef) or not _reads_masks_of_list(method):
                continue
            first = next((each for each in method.body if any(mentions(each, "mask"))), None)
            found = spell_path(route, file, method, "keras2_layers.mask_or_none")
            if not (first and found and names.receivers.derives_from(parent(method), LAYER)):
                continue
            if first.text != (line := f"mask = {found.text}(mask)"):
                edits = editing.insert_statement_before(first, line)
                yield draft, change(edits and [*edits, *found.edits])


def _reads_masks_of_list(method: nodes.FunctionDef) -> bool:
    params = [each.name.id for each in method.params]
    if method.name.id not in ("call", "compute_mask") or "mask" not in params[2:]:
        return False
    reads = (each for name in (params[1], "mask") for each in mentions(method.body, name))
    return any(map(_is_taken_apart, reads))


def _is_taken_apart(name: nodes.Node) -> bool:
    match parent(name):
        case nodes.Subscript(index=nodes.Constant()):
            return True
        case nodes.Assign(targets=(nodes.Display(),)):
            return True
    return False
