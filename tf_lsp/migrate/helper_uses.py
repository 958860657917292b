"""What a project takes from the helper modules: which to write, and what they would refuse."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Final

from tf_lsp.api.replacements.lookup import is_within
from tf_lsp.fixes.templates import call_of
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.drafts import Drafts
from tf_lsp.migrate.helpers import HELPERS, helper_names, helper_text, is_helper
from tf_lsp.migrate.keras3.calls import keywords_of, library_calls
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.results import Place, Remark, place_of
from tf_lsp.migrate.trimming import names_in, trimmed, with_dependencies
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import walk

_DECODER: Final = "batch_size finalize initialize output_dtype output_size step tracks_own_finished"
# The public members of the classes of 1.15 that those of the helpers lack.
NOT_PORTED: Final = {
    "v1_contrib.HParams": (
        "from_proto get_model_structure set_from_map set_model_structure to_proto"
    ),
    "v1_distributions.MultivariateNormalDiag": (
        "allow_nan_stats batch_shape batch_shape_tensor bijector cdf copy covariance cross_entropy "
        "distribution dtype event_shape event_shape_tensor is_scalar_batch is_scalar_event log_cdf "
        "log_survival_function name param_shapes param_static_shapes parameters quantile "
        "reparameterization_type scale survival_function validate_args"
    ),
    "v1_estimator.Estimator": "experimental_export_all_saved_models",
    "v1_seq2seq.BeamSearchDecoder": _DECODER,
    "v1_seq2seq.BeamSearchDecoderState": "accumulated_attention_probs",
}
_EXTEND: Final = "Add that to the helper module, or do without."


def helper_files(names: Names, drafts: Drafts) -> tuple[dict[Path, str], list[Remark]]:
    """Each goes beside the file that imports it. All copies are alike, as any may be loaded."""
    uses = {draft: _used_by(file) for draft, file in names.files.items()}
    everything: dict[str, set[str]] = {}
    for helper, used in (each for found in uses.values() for each in found.items()):
        everything.setdefault(helper, set()).update(used)
    created, edited = {}, []
    for draft, found in uses.items():
        # A copy also holds what other folders use, and imports the helpers that this needs.
        for helper in _imported_with(frozenset(found), everything):
            path, wanted = (
                (draft.original.path or Path()).parent / f"{helper}.py",
                everything[helper],
            )
            present = drafts.load(draft.source, helper, 1)
            if present is None or not is_helper(present.text):
                created[path] = trimmed(helper, wanted)
                continue
            held = names_in(present.text) & helper_names(helper)
            if wanted <= held:
                continue
            if present.text.splitlines() == trimmed(helper, held).splitlines():
                created[path] = trimmed(helper, wanted | held)
            else:
                cause = f"An edited helper module lacks `{'`, `'.join(sorted(wanted - held))}`"
                edited.append(Remark(cause, "Move it away, and migrate again.", Place(path)))
    return created, edited


def _imported_with(helpers: frozenset[str], wanted: Mapping[str, set[str]]) -> list[str]:
    found = frozenset(with_dependencies({each: wanted[each] for each in helpers}))
    return sorted(found) if found == helpers else _imported_with(found, wanted)


def _used_by(file: FileBindings) -> dict[str, set[str]]:
    """A module that is handed on as a whole may be asked for any name."""
    used: dict[str, set[str]] = {}
    for binding in (each for each in file.own if each.root in HELPERS):
        paths = [each.path for each in binding.references]
        if binding.is_exported or binding.path != binding.root:
            paths.append(binding.path)
        members = {[*path.split("."), "*"][1] for path in paths}
        offered = helper_names(binding.root)
        used.setdefault(binding.root, set()).update(
            offered if "*" in members else members & offered
        )
    return with_dependencies(used)


def misuses(names: Names) -> Iterator[Remark]:
    """The arguments and members that the old names had, and that a helper's do not."""
    paths = {
        link.node: link.path
        for file in names.files.values()
        for reference in file.references
        if reference.binding.root in HELPERS
        for link in reference.links
    }
    classes = NOT_PORTED.keys() & paths.values()
    if not paths:
        return
    for draft, file in names.files.items():
        for node in walk(file.source):
            call = call_of(node) if node in paths else None
            if call and (refused := _refused_argument(paths[node], call)):
                cause = f"`{paths[node]}` does not take {refused}"
                yield Remark(cause, _EXTEND, place_of(draft, call.span.start))
            for path in classes:
                for member in _members_lacking(names, paths, node, path):
                    cause = f"`{path}` has no `{member}`"
                    yield Remark(cause, _EXTEND, place_of(draft, node.span.start))


def _members_lacking(
    names: Names, paths: dict[nodes.Node, str], node: nodes.Node, path: str
) -> Iterator[str]:
    lacking = NOT_PORTED[path].split()
    if isinstance(node, nodes.ClassDef) and any(paths.get(it.value) == path for it in node.args):
        # The helpers would never call a method that overrides one of these.
        inner = (each.id for each in walk(node) if isinstance(each, nodes.Identifier))
        yield from sorted(set(lacking).intersection(inner))
    elif isinstance(node, nodes.Attribute) and node.attr.id in lacking:
        origin = written_as(node.value)
        maker = origin.func if isinstance(origin, nodes.Call) else origin
        seen = {name for each in names.receivers.traits(node.value) for name in each}
        is_seen = any(name.endswith(path[path.index(".") :]) for name in seen)
        # No other object is likely to have a member of such a name.
        is_telling = node.attr.id.endswith(("_proto", "_structure", "_map", "_alignments"))
        is_unknown = not seen and node.attr.id not in names.receivers.defined
        if paths.get(maker) == path or is_seen or (is_unknown and is_telling):
            yield node.attr.id


def other_devices(names: Names) -> Iterator[Remark]:
    """The helpers' Estimator has one process. A choice that is made at run time may well fit."""
    for draft, file in names.files.items():
        for call, name in library_calls(file):
            given = {key: written_as(arg.value) for key, arg in keywords_of(call).items()}
            if name == "v1_tpu.TPUEstimator":
                is_open = len(call.args) > len(given) > 0 or "use_tpu" in given
                needs_more = not is_open or getattr(given.get("use_tpu"), "text", "") == "True"
            else:
                strategy = given.get("train_distribute") if name.endswith(".RunConfig") else None
                needs_more = is_within(name, *HELPERS) and "Strategy" in (
                    called_name(strategy) or ""
                )
            if needs_more:
                cause = "The helper's Estimator runs neither on a TPU nor with a strategy"
                yield Remark(cause, "Train on one CPU or GPU.", place_of(draft, call.span.start))


def _refused_argument(path: str, call: nodes.Call) -> str | None:
    parameters = _parameters(path)
    if parameters is None:
        return None
    taken = [each.arg for each in (*parameters.args, *parameters.kwonlyargs)]
    for arg in call.args:
        if arg.keyword and arg.keyword.id not in taken and not parameters.kwarg:
            return f"`{arg.keyword.id}=`"
    count = sum(not arg.keyword and not arg.star for arg in call.args)
    room = len(parameters.args) - (taken[:1] == ["self"])
    return f"{count} arguments by position" if count > room and not parameters.vararg else None


@cache
def _parameters(path: str) -> ast.arguments | None:
    """None for what the helper takes from TensorFlow as it is."""
    helper, _, name = path.partition(".")
    for each in ast.parse(helper_text(helper)).body:
        match each:
            case ast.FunctionDef() if each.name == name:
                return each.args
            case ast.Assign(targets=[ast.Name(id=alias)], value=ast.Name(id=old)) if alias == name:
                return _parameters(f"{helper}.{old}")
            case ast.ClassDef() if each.name == name:
                methods = (it for it in each.body if isinstance(it, ast.FunctionDef))
                own = next((it.args for it in methods if it.name == "__init__"), None)
                bases = (_parameters(f"{helper}.{ast.unparse(base)}") for base in each.bases)
                return own or next(bases, None)
    return None
