"""Choosing the route that keeps a project's meaning with the fewest packages and edits."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from tf_lsp.api.index import load_api
from tf_lsp.api.release import Release
from tf_lsp.api.replacements.lookup import V1, Likeness, is_within, replacements_for, usable
from tf_lsp.api.symbols import Raises
from tf_lsp.fixes.templates import call_of
from tf_lsp.migrate.destinations import NEED_NO_GRAPH, SERVED_WITHOUT_GRAPH, destination, was_absent
from tf_lsp.migrate.hazards import PORTED_SINCE_1X, SINCE_1X, Sighting, sightings
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.renaming import resolve
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.migrate.slim import needs_batch_normalization
from tf_lsp.migrate.switches import LEGACY_KERAS, is_always_eager
from tf_lsp.names.bindings import FileBindings, Reference
from tf_lsp.names.reading import LIBRARIES
from tf_lsp.rules.api._repairs.renaming import means_the_same, reads_alike
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import parent

# These parts of Keras hand out plain arrays, whatever its release.
_DATA_TOOLS: Final = (
    *("keras.datasets", "keras.preprocessing", "keras.utils.to_categorical"),
    *("keras.utils.get_file", "keras.utils.np_utils", "keras.utils.normalize"),
)
_HARMLESS: Final = ("tf.logging", "tf.gfile", "tf.app", "tf.flags", "tf.VERSION", "tf.__version__")
# The same name takes the same arguments on 2.x, and what it did needs a graph.
_CHANGED: Final = (
    *("tf.summary", "tf.losses", "tf.metrics", "tf.initializers", "tf.saved_model", "tf.gradients"),
)
_LEGACY_MODULES: Final = ("tf.layers", "tf.nn.rnn_cell", "tf.contrib.rnn")
_RARE_NORMALIZATION: Final = ("renorm", "virtual_batch_size", "adjustment")


def choose_route(names: Names, source: Release, target: Release) -> Route:
    route = Route(source, target)
    if route.leaves_1x and (why := _why_compat(route, names)):
        route = replace(route, compat=True, graph=not is_always_eager(names), why_compat=why)
    route = replace(route, slim=any(is_within(path, "tf_slim") for path in _arrivals(route, names)))
    if load_api(target._replace(legacy_keras=False)).keras3 and (why := _why_keras_2(route, names)):
        route = replace(route, legacy_keras=True, why_keras_2=why)
    return route


def with_keras_2(route: Route) -> Route:
    """The route for a project that turned out not to fit Keras 3."""
    if route.source.tensorflow.is_1x and not route.compat:
        route = replace(route, compat=True, graph=True, why_compat="its Keras ran in a graph")
    return replace(route, legacy_keras=True, why_keras_2="of what is listed below")


def ties_to_keras_2(route: Route, names: Names) -> Iterator[Sighting]:
    """The places for which `choose_route` would not take Keras 3."""
    if route.source.tensorflow.is_1x:
        yield from sightings(names, SINCE_1X)
    for draft, file in names.files.items():
        for found in LEGACY_KERAS.finditer(file.source.text):
            yield Sighting("`TF_USE_LEGACY_KERAS` must not be set", draft, found.start())
        for each in file.references:
            start, root = each.node.span.start, each.binding.root
            if root == "tf_keras":
                yield Sighting("objects of `tf_keras` do not fit in", draft, start)
            elif (
                route.source.tensorflow.is_1x
                and root in LIBRARIES
                and not _is_portable(route, each)
            ):
                cause = f"`{public_name(each.path)}` does not do what it did on 1.x"
                yield Sighting(cause, draft, start)


def describe(route: Route) -> str:
    """The route and its reasons, in sentences."""
    parts = []
    if route.compat:
        mode = ", and its entry points turn 2.x behaviour off" if route.graph else ""
        parts.append(f"The project uses `{V1}`{mode}, because {route.why_compat}.")
    if route.legacy_keras:
        parts.append(f"It keeps Keras 2, as `tf_keras`, because {route.why_keras_2}.")
    if not parts:
        keras = ", with Keras 3" if route.enters_keras3 else ""
        target = f"TensorFlow {route.target.tensorflow}"
        parts.append(f"The project moves to {target} itself{keras}, and needs no switch.")
    return " ".join(parts) if route.compat else parts[0].replace("It ", "The project ", 1)


def uses_keras(names: Names) -> bool:
    stars = (each.path for file in names.files.values() for each in file.own if each.name == "*")
    used = map(public_name, (*names.library_paths(), *stars))
    roots = (each.root for file in names.files.values() for each in file.own)
    return any(root.startswith("keras2_") for root in roots) or any(
        name.startswith("keras.") and not is_within(name, *_DATA_TOOLS) for name in used
    )


def uses_keras_package(file: FileBindings) -> bool:
    paths = (each.path for each in file.visible.values() if each.root == "keras")
    return any(not is_within(path, *_DATA_TOOLS) for path in paths)


def _arrivals(route: Route, names: Names) -> list[str]:
    found = [
        each[1].path for reference in names.references() if (each := resolve(route, reference))
    ]
    stars = (each.path for file in names.files.values() for each in file.own if each.name == "*")
    return [*found, *(goal.path for path in stars if (goal := destination(route, path)))]


def _why_compat(route: Route, names: Names) -> str | None:
    """None for a 1.x project that is Keras code, and means the same in eager mode."""
    is_ported = route.enters_keras3 and uses_keras(names) and not _why_keras_2(route, names)
    drafts = {draft.source: draft for draft in names.files}
    for each in names.references():
        is_spared = is_ported and drafts[each.node.source].is_idle(each.node.span.start)
        if not is_spared and not _is_portable(route, each):
            return f"it relies on what `{public_name(each.path)}` did on 1.x"
    if not uses_keras(names):
        return "it was written for graphs"
    found = sightings(names, SINCE_1X if is_ported else SINCE_1X + PORTED_SINCE_1X)
    hazard = next((each for each in found if not (is_ported and each.is_idle)), None)
    return hazard and f"of a change since 1.x: {hazard.cause}"


def _is_portable(route: Route, reference: Reference) -> bool:
    api, name = route.api, public_name(reference.path)
    path = reference.path.replace(V1, "tensorflow")
    if name == "tf.Session":
        return any(word in reference.node.source.text for word in ("ConfigProto", "set_session"))
    if is_within(name, *_HARMLESS, *NEED_NO_GRAPH) or name in SERVED_WITHOUT_GRAPH:
        return True
    if was_absent(route, path) or (name == "tf.gradients" and route.enters_keras3):
        return True
    if is_within(name, "tf.contrib", *_CHANGED):
        return False
    if is_within(name, "keras"):
        return True
    old, new, call = usable(api, V1 + name[2:]), usable(api, path), call_of(reference.node)
    if new is None:
        found = (each for each in replacements_for(api, path) if each.likeness < Likeness.SIMILAR)
        return any(".compat." not in each.path and means_the_same(each, call) for each in found)
    if old is None or old is new or new.kind in ("module", "dtype", "constant"):
        return True
    if call and new.kind == "function":
        # The rules rename or list a keyword that is refused, such as `keep_dims`.
        names = {each: each.keyword.id for each in call.args if each.keyword}
        refused = [x for x in names if isinstance(new.keyword_outcome(names[x]), Raises)]
        kept = (each for each in call.args if each not in refused)
        return reads_alike(old, new, replace(call, args=tuple(kept)))
    return new.kind == "function"


def _why_keras_2(route: Route, names: Names) -> str | None:
    texts = [file.source.text for file in names.files.values()]
    if route.target.legacy_keras or any(map(LEGACY_KERAS.search, texts)):
        return "it sets `TF_USE_LEGACY_KERAS`"
    if any(each.root == "tf_keras" for file in names.files.values() for each in file.own):
        return "it imports that"
    if route.compat and uses_keras(names):
        return "Keras 3 does not work with the code of 1.x"
    arrivals = _arrivals(route, names)
    if any(needs_batch_normalization(path) for path in arrivals if is_within(path, "tf_slim")):
        return "slim's `batch_norm` is built on it"
    # The helpers lean on inner modules, which only a release in the index is known to have.
    if route.api.newer_than_index and any(
        is_within(path, "v1_layers", "v1_rnn", "v1_premade") for path in arrivals
    ):
        return "this release may lack the layers and cells of 1.x"
    legacy = replace(route, legacy_keras=True)
    only = (each.path for each in names.references() if _is_keras_2_only(route, legacy, each))
    return next((f"its use of `{public_name(path)}` needs that" for path in only), None)


def _is_keras_2_only(route: Route, legacy: Route, reference: Reference) -> bool:
    name, call = public_name(reference.path), call_of(reference.node)
    if name == "tf.layers.batch_normalization" and call:
        return any(arg.keyword and arg.keyword.id in _RARE_NORMALIZATION for arg in call.args)
    # `getattr(tf.nn.rnn_cell, kind)` may ask for any of the module's names.
    if name in _LEGACY_MODULES and isinstance(parent(reference.node), nodes.Arg):
        return True
    if not name.startswith("tf."):
        return False
    return resolve(route, reference) is None and resolve(legacy, reference) is not None
