"""Layers, initializers and the like that every later Keras accepts and treats otherwise."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from tf_lsp.api import behaviours
from tf_lsp.fixes import editing
from tf_lsp.fixes.places import bound_target
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.keras3.calls import (
    argument_of,
    keywords_of,
    library_calls,
    method_calls,
    respelled,
    to_helper,
    wrapped,
)
from tf_lsp.migrate.keras3.defaults import had_keras_2_2
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import parent, walk

_NARROW: Final = ("he_normal", "lecun_normal", "glorot_normal")
_RANDOM: Final = re.compile(r"(?i)keras\.initializers\.\w*(normal|uniform|scaling|orthogonal)$")
_GEOMETRY: Final = (
    *("rotation_range", "width_shift_range", "height_shift_range", "shear_range", "zoom_range"),
)
_UNSCALED: Final = re.compile(
    r"""(?i)zero|ones?\b|const|bias|beta|gamma|for_vector|["'](unif|norm)"""
)
_MASKS: Final = {"StringLookup": '""', "IntegerLookup": "0"}
_BY_HAND: Final = "Check it against the old results."


def keep_meanings(route: Route, names: Names) -> Changes:
    for draft, file in names.files.items():
        edits = [*_narrow_initializers(route, draft, file), *_calls(route, file)]
        edits += _vectors(route, file) if route.leaves_1x and draft.had_keras_package else ()
        yield from ((draft, change(each)) for each in edits)


def _narrow_initializers(
    route: Route, draft: Draft, file: FileBindings
) -> Iterator[list[nodes.Edit]]:
    is_old = route.source.keras in behaviours.NARROW_NORMAL_INITIALIZERS
    if not (is_old and route.leaves_1x and draft.had_keras_package):
        return
    for reference in file.references:
        module, _, name = public_name(reference.path).rpartition(".")
        if module == "keras.initializers" and name in _NARROW:
            yield to_helper(route, file, reference, f"keras2_backend.{name}")
        elif module == "keras.initializers" and name == "VarianceScaling":
            cause = "Before Keras 2.2, `VarianceScaling` drew normal values 12% smaller"
            draft.leave(cause, "Multiply its `scale` by 0.774.", reference.node.span.start)
    for node in walk(file.source):
        if isinstance(node, nodes.Constant) and node.value in _NARROW:
            around = parent(node)
            call = parent(around) if isinstance(around, nodes.Arg) else None
            if any(call is each for each, _ in library_calls(file)):
                yield respelled(route, file, node, f"keras2_backend.{node.value}", "()")
            else:
                cause = f"Before Keras 2.2, {node.text} drew values 12% smaller"
                draft.leave(cause, "Use `VarianceScaling` at 0.774 of its scale.", node.span.start)


def _vectors(route: Route, file: FileBindings) -> Iterator[list[nodes.Edit]]:
    """The `keras` package scaled a vector's first values by the root of its length."""
    for call, _ in method_calls(file, "add_weight"):
        given = keywords_of(call).get("initializer")
        shape = keywords_of(call).get("shape") or next(iter(call.args), None)
        sizes = getattr(written_as(shape.value), "items", ()) if shape else ()
        if given and len(sizes) == 1 and not _UNSCALED.search(given.value.text):
            yield wrapped(route, file, given.value, "keras2_backend.for_vector")


def _calls(route: Route, file: FileBindings) -> Iterator[list[nodes.Edit]]:
    def arrives(releases: behaviours.Releases) -> bool:
        return route.target.tensorflow in releases and route.source.tensorflow not in releases

    early = behaviours.EXPERIMENTAL_PREPROCESSING
    for call, name in library_calls(file):
        keywords, around = keywords_of(call), parent(call)
        wrapper = called_name(parent(around)) if isinstance(around, nodes.Arg) else None
        if name == "keras.layers.UpSampling2D" and route.leaves_1x:
            method = argument_of(call, 2, "interpolation")
            if method and getattr(method.value, "value", None) != "nearest":
                yield respelled(route, file, call.func, "keras2_backend.UpSampling2D")
        elif name == "keras.callbacks.EarlyStopping" and wrapper != "restoring_on_stop":
            restores = keywords.get("restore_best_weights")
            is_changed = arrives(behaviours.EARLY_STOPPING_ALWAYS_RESTORES)
            if restores and restores.value.text != "False" and is_changed:
                yield wrapped(route, file, call, "keras2_backend.restoring_on_stop")
        elif name.endswith(".ImageDataGenerator") and wrapper != "with_old_geometry":
            moves = any(arg.star for arg in call.args) or not keywords.keys().isdisjoint(_GEOMETRY)
            if moves and arrives(behaviours.AUGMENTATION_BY_COLUMNS_FIRST):
                yield wrapped(route, file, call, "v1_augmentation.with_old_geometry")
        elif (
            route.target.tensorflow not in early
            and route.source.tensorflow in early
            and (setting := _early_setting(call, name))
        ):
            yield editing.add_argument(call, setting)
        elif _RANDOM.match(name) and arrives(behaviours.INITIALIZERS_REPEAT) and not route.graph:
            is_seeded = "seed" in keywords and keywords["seed"].value.text != "None"
            if not is_seeded and (bound_target(call) or isinstance(around, nodes.Param)):
                yield wrapped(route, file, call, "keras2_backend.drawn_anew")


def _early_setting(call: nodes.Call, name: str) -> str | None:
    keywords, layer = keywords_of(call), name.rpartition(".")[2]
    if layer in _MASKS and keywords.keys().isdisjoint(("mask_token", "mask_value")):
        return f"mask_token={_MASKS[layer]}"
    is_of_one = re.search(r"input_shape *= *[\[(]1,?[\])]", call.text) and "axis" not in keywords
    return "axis=None" if layer == "Normalization" and is_of_one else None


def list_differences(route: Route, names: Names) -> None:
    """What the `keras` package did its own way, and no rewrite brings back."""
    if not route.leaves_1x:
        return
    for draft, file in names.files.items():
        if not draft.had_keras_package:
            continue
        for node, cause in _up_to_2_2(file):
            if had_keras_2_2(route, draft, node):
                draft.leave(f"Keras 2.2 {cause}", _BY_HAND, node.span.start)


def _up_to_2_2(file: FileBindings) -> Iterator[tuple[nodes.Node, str]]:
    for call, name in library_calls(file):
        if name == "keras.layers.ActivityRegularization":
            yield call, "summed this penalty over the batch, and later ones take the mean"
    for call, _ in method_calls(file, "fit"):
        if {"class_weight", "validation_split"} <= keywords_of(call).keys():
            yield call, "applied `class_weight` to the part that `validation_split` sets aside"
    for call, _ in method_calls(file, "compile"):
        if "sample_weight_mode" in keywords_of(call):
            yield call, "left samples of weight 0 out of a loss's mean"
        loss = argument_of(call, 1, "loss")
        if loss and re.search(r"(?<!categorical_)hinge\b", loss.value.text):
            yield loss, "did not turn the labels 0 and 1 of a hinge loss into -1 and 1"
