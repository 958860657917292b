"""Calls that Keras 3 accepts as they are, and that would compute something else there."""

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
    keywords_of,
    library_calls,
    positional_of,
    respelled,
)
from tf_lsp.migrate.keras3.symbolic import INPUTS
from tf_lsp.migrate.keras_calls import is_shape_parameter
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.past import LOW_RANK
from tf_lsp.migrate.receivers import SHAPE
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.migrate.spelling import spell_path
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import parent, walk

# Keras 2 took the names of these layers for activations.
_ACTIVATION_LAYERS: Final = ("LeakyReLU", "ReLU", "ELU", "Softmax")
_HARD_SIGMOID: Final = "keras2_backend.hard_sigmoid"
_GATED: Final = re.compile(r"keras\.layers\.(\w+\.)?(?P<name>LSTM|GRU|ConvLSTM\dD)(Cell)?$")
_PHASES: Final = ("keras.backend.in_train_phase", "keras.backend.in_test_phase")
_MONITORS: Final = ("ModelCheckpoint", "EarlyStopping", "ReduceLROnPlateau")
_ASSUMED: Final = (
    "The `keras` package was taken to be older than 2.3, which changed several layers",
    "If it was 2.3, undo this, pin `keras==2.3.1` in the requirements, and migrate again.",
)


def keep_batch_dot(route: Route, names: Names) -> Changes:
    """Above rank 3, it changed before Keras 3, so every route needs this."""
    if route.target.tensorflow.is_1x:
        return
    for draft, file in names.files.items():
        for reference in file.references:
            if public_name(reference.path) != "keras.backend.batch_dot":
                continue
            node, call = reference.node, call_of(reference.node)
            seen = [names.receivers.traits(arg.value) for arg in call.args[:2]] if call else []
            is_low = seen and all(each and all(LOW_RANK in it for it in each) for each in seen)
            if not is_low and is_before_keras_2_3(route, draft, node):
                yield draft, change(respelled(route, file, node, "keras2_backend.batch_dot"))


def keep_activity_penalties(route: Route, names: Names) -> Changes:
    """`tf.keras` always divided them by the size of the batch, so every route needs this."""
    if not route.leaves_1x:
        return
    for draft, file in names.files.items():
        if not draft.had_keras_package:
            continue
        for call, name in library_calls(file):
            given = keywords_of(call).get("activity_regularizer")
            if given is None or not name.startswith("keras.layers.") or given.value.text == "None":
                continue
            found = spell_path(route, file, call, "keras2_backend.PerBatch")
            if found and not given.value.text.startswith(found.text):
                yield (
                    draft,
                    change([*editing.wrap(given.value, f"{found.text}(", ")"), *found.edits]),
                )


def keep_defaults(route: Route, names: Names) -> Changes:
    for draft, file in names.files.items():
        edits = [*_gates(route, draft, file), *_activations(route, file), *_phases(route, file)]
        edits += [*_directions(file), *_penalties(route, file)]
        if route.source.tensorflow.is_1x:
            edits += [*_dimensions(names, file), *_input_shapes(file)]
        yield from ((draft, change(each)) for each in edits)


def is_before_keras_2_3(route: Route, draft: Draft, at: nodes.Node) -> bool:
    """`tf.keras` of 1.x is. The `keras` package is, unless the project shows a later one."""
    if route.source.tensorflow.is_2x or not draft.had_keras_package:
        return route.source.tensorflow.is_1x
    if route.source.keras:
        return route.source.keras not in behaviours.KERAS_2_3
    # Only 2.3 logs under this name.
    strings = (each.value for each in walk(draft.original) if isinstance(each, nodes.Constant))
    if "val_accuracy" in strings:
        return False
    draft.mark(*_ASSUMED, at.span.start)
    return True


def had_keras_2_2(route: Route, draft: Draft, at: nodes.Node) -> bool:
    """Whether the file ran on the separate package before it took over the ways of `tf.keras`."""
    return draft.had_keras_package and is_before_keras_2_3(route, draft, at)


def _gates(route: Route, draft: Draft, file: FileBindings) -> Iterator[list[nodes.Edit]]:
    for call, name in library_calls(file):
        if not (layer := _GATED.match(name)):
            continue
        is_convolution, keywords = layer["name"].startswith("Conv"), keywords_of(call)
        if any(arg.star for arg in call.args) or len(positional_of(call)) > 2:
            continue
        is_default = "recurrent_activation" not in keywords
        if is_default and (is_convolution or is_before_keras_2_3(route, draft, call)):
            if found := spell_path(route, file, call, _HARD_SIGMOID):
                added = editing.add_argument(call, f"recurrent_activation={found.text}")
                yield [*added, *found.edits]
        elif (
            layer["name"] == "GRU"
            and route.source.tensorflow.is_1x
            and "reset_after" not in keywords
        ):
            yield editing.add_argument(call, "reset_after=False")


def _activations(route: Route, file: FileBindings) -> Iterator[list[nodes.Edit]]:
    for reference in file.references:
        if public_name(reference.path) == "keras.activations.hard_sigmoid":
            yield respelled(route, file, reference.node, _HARD_SIGMOID)
    for call, name in library_calls(file):
        if not name.startswith("keras.layers."):
            continue
        for arg in call.args:
            is_activation = arg.keyword is None or arg.keyword.id.endswith("activation")
            if is_activation and getattr(arg.value, "value", None) == "hard_sigmoid":
                yield respelled(route, file, arg.value, _HARD_SIGMOID)
    for param in walk(file.source):
        match param:
            case nodes.Arg(keyword=nodes.Identifier(id=key), value=nodes.Constant(value=str(name))):
                if key.endswith("activation") and name in _ACTIVATION_LAYERS:
                    path = f"tensorflow.keras.layers.{name}"
                    yield respelled(route, file, param.value, path, "()")
            case nodes.Param(default=nodes.Constant(value="hard_sigmoid") as default):
                is_activation = param.name.id.endswith("activation")
                yield respelled(route, file, default, _HARD_SIGMOID) if is_activation else []


def _phases(route: Route, file: FileBindings) -> Iterator[list[nodes.Edit]]:
    """Without its own `training`, such a call read a global that is gone."""
    for call, name in library_calls(file):
        is_fed = isinstance(around := parent(call), nodes.Display) or (
            isinstance(around, nodes.DictItem) and around.key is call
        )
        if name == "keras.backend.learning_phase" and is_fed:
            yield respelled(route, file, call.func, "keras2_graph.learning_phase")
        if name in _PHASES and len(call.args) == 3:
            yield respelled(route, file, call.func, f"keras2_backend.{name.rpartition('.')[2]}")


def _directions(file: FileBindings) -> Iterator[list[nodes.Edit]]:
    """Keras 2 told by a metric's name whether more is better. Keras 3 raises where it cannot."""
    for call, name in library_calls(file):
        callback, keywords = name.removeprefix("keras.callbacks."), keywords_of(call)
        monitor, mode = keywords.get("monitor"), keywords.get("mode")
        if callback not in _MONITORS or monitor is None or any(arg.star for arg in call.args):
            continue
        key = written_as(monitor.value)
        is_open = mode is None or mode.value.text.strip("'\"") == "auto"
        if is_open and isinstance(key, nodes.Constant) and isinstance(key.value, str):
            metric = key.value.removeprefix("val_")
            is_area = callback == "EarlyStopping" and metric.endswith("auc")
            rises = "acc" in metric or metric.startswith("fmeasure") or is_area
            if metric not in ("loss", "acc", "accuracy"):
                yield editing.set_keyword(call, "mode", '"max"' if rises else '"min"')


def _penalties(route: Route, file: FileBindings) -> Iterator[list[nodes.Edit]]:
    """Both factors of `l1_l2` were 0.01 unless given, and are now 0."""
    for call, name in library_calls(file):
        if name == "keras.regularizers.l1_l2" and not any(arg.star for arg in call.args):
            lacking = [x for at, x in enumerate(("l1", "l2")) if not argument_of(call, at, x)]
            added = ", ".join(f"{each}=0.01" for each in lacking)
            yield editing.add_argument(call, added) if added else []
        for keyword, arg in keywords_of(call).items() if name.startswith("keras.") else ():
            if keyword.endswith("regularizer") and getattr(arg.value, "value", None) == "l1_l2":
                yield respelled(route, file, arg.value, "tensorflow.keras.regularizers.l1_l2", "()")


def _input_shapes(file: FileBindings) -> Iterator[list[nodes.Edit]]:
    """The `keras` package ignored `shape` beside `batch_shape`. Keras 3 refuses the two."""
    for call, name in library_calls(file):
        keywords = keywords_of(call)
        whole = keywords.get("batch_shape")
        if name in INPUTS and whole and isinstance(written_as(whole.value), nodes.Display):
            shape = keywords.get("shape") or next(iter(positional_of(call)), None)
            yield editing.remove_argument(call, shape)


def _dimensions(names: Names, file: FileBindings) -> Iterator[list[nodes.Edit]]:
    for node in walk(file.source):
        match node:
            case nodes.Attribute(value=nodes.Subscript() as size) if node.attr.id == "value":
                if names.receivers.is_a(size.value, SHAPE) or is_shape_parameter(size.value):
                    yield [editing.edit(file.source, size.span.end, node.span.end, "")]
