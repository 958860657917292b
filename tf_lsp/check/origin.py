"""Telling that a file was written for an older release, and whether single fixes can port it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final, NamedTuple

from tf_lsp.api.behaviours import LAST_OF_1X, LAST_WITH_KERAS_2
from tf_lsp.api.history import acts_on
from tf_lsp.api.index import Api, load_api
from tf_lsp.api.naming import neutral_name
from tf_lsp.api.release import Release, Version
from tf_lsp.api.replacements import meanings
from tf_lsp.api.replacements.keywords import OF_KERAS_1
from tf_lsp.api.replacements.lookup import is_within, usable
from tf_lsp.api.replacements.renames import BEFORE_1_0
from tf_lsp.fixes.fix import Fix, Safety
from tf_lsp.fixes.templates import call_of
from tf_lsp.inference.analysis import Analysis
from tf_lsp.names.bindings import FileBindings, Reference, Use
from tf_lsp.names.reading import LIBRARIES, bindings_of
from tf_lsp.rules.findings import Finding
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import enclosing_statement, walk

# The rules whose errors show a file's age. They count even where they are not selected.
WITNESSES: Final = frozenset(
    {"missing-name", "missing-import", "missing-member", "unknown-keyword"}
)


class Origin(NamedTuple):
    """What a file was written for."""

    name: str
    # The last release of that kind, where one is known to be older than the target.
    release: Version | None
    # The first error that shows it.
    witness: Finding
    # Whether fixing its errors one by one would leave it half ported.
    needs_migration: bool


def find_origin(
    analysis: Analysis, errors: Sequence[Finding], is_imported: Callable[[], bool]
) -> Origin | None:
    """`is_imported` tells whether another file of the project imports this one."""
    api = analysis.api
    if not errors or api.release.tensorflow.is_1x:
        return None
    file = bindings_of(analysis.source, api)
    blamed = _by_blamed_node(file, errors)
    old = [
        each
        for each in errors
        if _has_porting_fix(each)
        or _is_of_keras_1(each)
        or _worked_on(LAST_OF_1X, "tf", api, each, blamed)
        or _worked_on(LAST_WITH_KERAS_2, "keras", api, each, blamed)
    ]
    if not old:
        return None
    names = {each.name for each in file.own if each.root in LIBRARIES}
    references = [each for each in file.references_to(names) if each.binding.root in LIBRARIES]
    paths = [*(each.path for each in references), *(each.path for each in file.own)]
    # With no path, the libraries come through another module, and may be either.
    uses_keras = not paths or any(is_within(neutral_name(path), "keras") for path in paths)

    def is_of_1x(error: Finding) -> bool:
        is_ported = _has_porting_fix(error) and (not uses_keras or _writes_compat(error.fixes[0]))
        return is_ported or _worked_on(LAST_OF_1X, "tf", api, error, blamed)

    fixed = {blamed[each.node].node for each in old if each.node in blamed}
    untouched = {each.path for each in references if each.node not in fixed}
    is_partial = not all(map(_is_ported_by_fix, old)) or _relies_on_old_keras(analysis, references)
    if witness := next(filter(is_of_1x, old), None):
        # What the other files mean is out of sight here.
        is_partial = is_partial or bool(analysis.imported) or is_imported()
        is_partial |= any(meanings.may_differ_from_1x(api, path) for path in untouched)
        return Origin("TensorFlow 1.x", LAST_OF_1X, witness, is_partial)
    if witness := next(filter(_is_of_keras_1, old), None):
        return Origin("Keras 1", LAST_OF_1X, witness, needs_migration=True)
    # Keras before 2.3 ran on 1.x, and its errors do not always tell it from a later one.
    is_partial |= any(map(meanings.has_changed_arguments, untouched))
    if api.keras3:
        return Origin("Keras 2", LAST_WITH_KERAS_2, old[0], is_partial)
    return Origin("an older release", None, old[0], is_partial)


def _by_blamed_node(file: FileBindings, errors: Sequence[Finding]) -> dict[nodes.Node, Use]:
    """The names and imports near the errors, by the nodes where a finding about one stands."""
    blamed: dict[nodes.Node, Use] = {}
    for statement in {enclosing_statement(each.node) for each in errors}:
        for reference in file.references_in(statement):
            use = reference.links[0]
            blamed.update((link.node, use) for link in reference.links)
            if call := call_of(use.node):
                blamed.update((arg.keyword, use) for arg in call.args if arg.keyword)
    for binding in file.own:
        if binding.alias:
            statement = binding.statement
            module = statement.module if isinstance(statement, nodes.ImportFrom) else ()
            use = Use(binding.alias, binding.imported)
            blamed.update(dict.fromkeys((*module, *binding.alias.parts), use))
    return blamed


def _worked_on(
    version: Version, library: str, api: Api, error: Finding, blamed: dict[nodes.Node, Use]
) -> bool:
    use = blamed.get(error.node)
    if use is None or version >= api.release.tensorflow:
        return False
    name = neutral_name(use.path)
    if not is_within(name, library):
        return False
    if is_within(name, "tf.contrib", "tf.examples", *BEFORE_1_0):
        return True
    old = usable(load_api(Release(version)), use.path)
    if old is None or usable(api, use.path) is None:
        return old is not None
    return acts_on(old, error.node.text)


def _is_of_keras_1(error: Finding) -> bool:
    return isinstance(error.node, nodes.Identifier) and error.node.id in OF_KERAS_1


def _has_porting_fix(error: Finding) -> bool:
    return any(fix.safety is Safety.SAFE and not fix.on_any_release for fix in error.fixes[:1])


def _is_ported_by_fix(error: Finding) -> bool:
    return _has_porting_fix(error) and not _writes_compat(error.fixes[0])


def _writes_compat(fix: Fix) -> bool:
    """Those names need the rest of 1.x's behaviour, such as graph mode."""
    return any(".compat" in edit.text for edit in fix.edits)


def _relies_on_old_keras(analysis: Analysis, references: Sequence[Reference]) -> bool:
    for reference in references:
        if call := call_of(reference.node):
            keywords = [arg.keyword.id for arg in call.args if arg.keyword]
            positional = len(call.args) - len(keywords)
            # A failing import hides the errors of these keywords.
            if not OF_KERAS_1.isdisjoint(keywords):
                return True
            if meanings.may_differ_from_old_keras(reference.path, positional, keywords):
                return True
    return any(each.binding.root == "keras" for each in references) and any(
        isinstance(node, nodes.Constant) and meanings.is_optimizer_with_new_rate(str(node.value))
        for node in walk(analysis.source)
    )
