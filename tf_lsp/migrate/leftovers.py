"""What still fails after all rewriting."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from tf_lsp.api import behaviours
from tf_lsp.api.index import load_api
from tf_lsp.api.replacements.lookup import V1, advice_for, is_within, short
from tf_lsp.check.diagnostics import Diagnostic
from tf_lsp.migrate.destinations import is_available, was_absent
from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.old_models import is_renumbered
from tf_lsp.migrate.python2_statements import WAS_PYTHON_2
from tf_lsp.migrate.renaming import is_for_another_release
from tf_lsp.migrate.repairs import CUT_SHORT
from tf_lsp.migrate.results import Remark, place_of
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.migrate.validation_data import is_shared
from tf_lsp.names.reading import LIBRARIES
from tf_lsp.rules.findings import Severity
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import node_at

_OLD_PIN: Final = re.compile(r"pip3? +install\b.*\b(tensorflow(-[cg]pu)?|keras) *(==|<)")
# Modules that went as a whole, so that one entry covers all their names.
_GONE_TOGETHER: Final = re.compile(r"tf\.(estimator|contrib\.\w+|examples)\b")
_OLD_ERRORS: Final = "Some lines raise if they are reached, as they did on"
_NOT_PYTHON_3: Final = "A statement is not Python 3"
# How the causes begin that say nothing for or against a route.
ON_ANY_ROUTE: Final = (_OLD_ERRORS, _NOT_PYTHON_3, WAS_PYTHON_2, CUT_SHORT)
_MOST_LISTED: Final = 3
_NEED_1X: Final = ("tflearn", "prettytensor", "tensor2tensor", "edward")
# These import inner modules of Keras 2, and no switch redirects them.
_IMPORT_KERAS_2: Final = ("tensorflow_addons", "keras_contrib", "keras_vggface", "rl")
_OLD_PROTOBUF: Final = re.compile(r"_descriptor\.(Field|EnumValue)Descriptor\(")


# The findings on the result, each with whether the original had it too.
Remaining = Sequence[tuple[Draft, Diagnostic, bool]]


class Absence(NamedTuple):
    draft: Draft
    node: nodes.Node
    path: str


def absences(route: Route, names: Names) -> list[Absence]:
    found = []
    for draft, file in names.files.items():
        used = [(each.node, each.path) for each in file.references]
        imported = [(each.statement, each.imported) for each in file.own]
        for node, path in (*imported, *used):
            root, *members = path.split(".")
            is_library = root in LIBRARIES and names.patched.isdisjoint(members)
            if is_library and not is_available(route, path) and not is_for_another_release(node):
                found.append(Absence(draft, node, path))
    return found


def list_findings(route: Route, names: Names, remaining: Remaining) -> None:
    """A line whose name the target lacks is listed for that alone."""
    lines = {each.node.line for each in absences(route, names)}
    for draft, found, is_old in remaining:
        start = found.span.start
        if any(
            line.source is draft.source and 0 <= start - line.offset <= len(line.text)
            for line in lines
        ):
            continue
        if is_shared(route, names, found.message) or is_renumbered(
            names, node_at(draft.source, start)
        ):
            continue
        if not is_old:
            cause, _, way_out = found.message.partition(". ")
            draft.leave(
                cause.removesuffix("."), way_out or f"See `tf-lsp rule {found.rule}`.", start
            )
        elif found.severity is Severity.ERROR:
            cause = f"{_OLD_ERRORS} {route.source.tensorflow}"
            draft.leave(cause, "`tf-lsp check` says why.", start)


def failures(route: Route, names: Names) -> Iterator[Remark]:
    yield from _lacks(route, absences(route, names))
    yield from _foreign(route, names)
    yield from _cosine_losses(route, names)


def _cosine_losses(route: Route, names: Names) -> Iterator[Remark]:
    if route.source.tensorflow != behaviours.LAST_OF_1X or route.target.tensorflow.is_1x:
        return
    for draft, file in names.files.items():
        for each in file.references:
            if public_name(each.path).startswith("keras.losses.cosine"):
                yield Remark(
                    "The cosine loss of `tf.keras` has changed its sign",
                    "Negate it to keep the old numbers, unless it came from the `keras` package.",
                    place_of(draft, each.node.span.start),
                )


def _lacks(route: Route, lacking: list[Absence]) -> Iterator[Remark]:
    """The names of one module that have the same way out make one entry."""
    groups: dict[tuple[str, str], list[Absence]] = {}
    for each in lacking:
        name = public_name(each.path)
        gone = _GONE_TOGETHER.match(name)
        way_out = advice_for(route.api, each.path) or "Nothing known replaces it."
        if was_absent(route, each.path):
            way_out = f"{route.source.tensorflow} lacks it too, so the line fails there as well."
        groups.setdefault((gone[0] if gone else name, way_out), []).append(each)
    for (module, way_out), members in groups.items():
        names = (public_name(each.path)[len(module) :].split(".")[1:2] for each in members)
        listed = sorted({name for found in names for name in found})
        has_port = is_within(module, "tf.contrib") or (route.compat and module == "tf.estimator")
        is_partial = has_port and 0 < len(listed) <= _MOST_LISTED
        shown = " or ".join(f"`{module}.{name}`" for name in listed)
        if not is_partial:
            shown = f"`{short(module)}`"
        for draft, node, _ in members:
            cause = f"TensorFlow {route.target.tensorflow} has no {shown}"
            yield Remark(cause, way_out, place_of(draft, node.span.start))


def _foreign(route: Route, names: Names) -> Iterator[Remark]:
    for draft, file in names.files.items():
        for each in file.source.unparsed:
            place = place_of(draft, each.span.start)
            if each.reason != "magic":
                yield Remark(_NOT_PYTHON_3, "Port it, and migrate again.", place)
            elif _OLD_PIN.search(each.text) and str(route.target.tensorflow) not in each.text:
                yield Remark("The notebook installs another release", "Change the version.", place)
        generated = _OLD_PROTOBUF.search(file.source.text)
        if generated and route.target.tensorflow in behaviours.NEWEST_NEIGHBOURS:
            cause = "Today's protobuf refuses a module that an old `protoc` wrote"
            yield Remark(cause, "Generate it again.", place_of(draft, generated.start()))
        for binding in file.own:
            if binding.root in _NEED_1X and route.target.tensorflow.is_2x:
                place = place_of(draft, binding.statement.span.start)
                yield Remark(
                    f"`{binding.root}` is written for 1.x", "Replace it with Keras.", place
                )
            elif binding.root == "imgaug" and route.target.tensorflow not in behaviours.NUMPY_1:
                place = place_of(draft, binding.statement.span.start)
                yield Remark("`imgaug` cannot be imported beside NumPy 2", "Replace it.", place)
            elif _imports_keras_2(route, names, binding.root):
                cause = f"`{binding.root}` cannot be imported beside the `keras` package of today"
                place = place_of(draft, binding.statement.span.start)
                yield Remark(cause, "Replace what the project takes from it.", place)


def _imports_keras_2(route: Route, names: Names, root: str) -> bool:
    return root in _IMPORT_KERAS_2 and not names.is_own(root) and load_api(route.target).keras3


def private_imports(route: Route, names: Names) -> Iterator[Remark]:
    """The first of each file."""
    for draft, file in names.files.items():
        for each in file.own:
            if is_within(each.path, "tensorflow.python") and not route.api.can_import(each.path):
                yield Remark(
                    "The project imports inner modules of TensorFlow",
                    "They can change in any release, and were not checked.",
                    place_of(draft, each.statement.span.start),
                )
                break


def graph_seeds(route: Route, names: Names) -> Iterator[Remark]:
    if not route.graph:
        return
    for draft, file in names.files.items():
        for each in file.references:
            if is_within(each.path, V1) and each.path.endswith(".set_random_seed"):
                yield Remark(
                    "The graph's seed may give other random numbers than before",
                    "Runs still repeat. An op that has its own `seed=` keeps its numbers.",
                    place_of(draft, each.node.span.start),
                )
