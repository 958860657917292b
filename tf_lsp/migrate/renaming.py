"""Taking names to their destinations: by an import where that serves all uses, else one by one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import Final

from tf_lsp.api.replacements.lookup import V1, is_within
from tf_lsp.api.symbols import Missing, Symbol
from tf_lsp.fixes import editing
from tf_lsp.fixes.fix import Fix, Safety
from tf_lsp.fixes.templates import form_fix
from tf_lsp.migrate.destinations import Destination, destination, exact_forms, is_available
from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.helpers import HELPERS
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.migrate.spelling import import_line_in, spell_path, spell_target
from tf_lsp.names.bindings import Binding, FileBindings, Reference, Use
from tf_lsp.names.reading import LIBRARIES
from tf_lsp.rules.api._repairs.imports import is_importable, redirect, replace_import
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import ancestors, parent, siblings

_RELEASE_TEST: Final = re.compile(r"version|hasattr|\bPY[23]\b", re.IGNORECASE)
_MISSING_NAMES: Final = ("ImportError", "ModuleNotFound", "AttributeError", "NameError")
_INNER_MODULES: Final = ("tf_keras.src.", "tensorflow.python.")

Changes = Iterator[tuple[Draft, Fix]]


def change(edits: list[nodes.Edit]) -> Fix:
    return Fix("Migrate", edits, Safety.SAFE)


def import_compat(names: Names) -> Changes:
    """`import tensorflow as tf` becomes `import tensorflow.compat.v1 as tf`."""
    for draft, file in names.files.items():
        for each in file.own:
            alias = each.alias
            if alias and each.imported == "tensorflow" and not _needs_the_root(each, file):
                yield draft, change([editing.replace(alias, f"{V1} as {each.name}")])


def _needs_the_root(binding: Binding, file: FileBindings) -> bool:
    """`import tensorflow.contrib` binds the same name, or this is a fallback for old releases."""
    namesakes = [each for each in file.own if each.name == binding.name and each is not binding]
    return any(each.path == V1 or each.imported != each.path for each in namesakes)


def resolve(route: Route, reference: Reference) -> tuple[Use, Destination] | None:
    """The shortest part of a reference that has to change for all of it to arrive."""
    found = destination(route, reference.path)
    if found is None:
        # What follows a class or an object is not in the tables: `LSTMCell.__init__`.
        for link in reference.links[1:]:
            found = destination(route, link.path)
            if found and _is_no_module(route, found.path):
                return link, found
        return None
    return reference.links[0], found


def _is_no_module(route: Route, path: str) -> bool:
    found = route.api.lookup(path)
    return isinstance(found, Symbol) and found.kind != "module" and not found.raises


def redirect_bindings(project_route: Route, names: Names) -> Changes:
    """The few uses that a new home would not serve go their own way first."""
    files = {file.source: (draft, file) for draft, file in names.files.items()}
    for draft, file in names.files.items():
        route = project_route.in_package() if names.is_packaged(file) else project_route
        by_statement: dict[nodes.Stmt, dict[Binding, str]] = {}
        for each in file.own:
            home, strays = _new_home(route, each) if each.root in LIBRARIES else ("", [])
            for reference in strays:
                user, bindings = files[reference.node.source]
                yield from ((user, fix) for fix in _rewritten(route, bindings, reference))
            if home and not strays:
                by_statement.setdefault(each.statement, {})[each] = home
        for homes in by_statement.values():
            yield draft, change(redirected(route, file, _kept_together(route, file, homes)))


def _kept_together(
    route: Route, file: FileBindings, homes: dict[Binding, str]
) -> dict[Binding, str]:
    """Where one module has all the names of a statement, the statement is not split."""
    statement = next(iter(homes)).statement
    paths = {each: homes.get(each, each.path) for each in file.own if each.statement is statement}
    for module in dict.fromkeys(home.rpartition(".")[0] for home in homes.values()):
        moved = {each: f"{module}.{path.rpartition('.')[2]}" for each, path in paths.items()}
        is_whole = isinstance(statement, nodes.ImportFrom) and is_within(module, *LIBRARIES)
        if is_whole and all(_serves(route, moved[each], path) for each, path in paths.items()):
            return moved
    return homes


def _new_home(route: Route, binding: Binding) -> tuple[str, list[Reference]]:
    """Another path that serves most uses of the binding, and the uses that it does not."""
    if binding.path in ("tensorflow", V1) or _has_fallback_that_runs(route, binding):
        return "", []
    arrivals = {each.path: _arrival(route, each) for each in binding.references}
    if not arrivals and (found := destination(route, binding.path)):
        # An import that nothing uses is not worth a package or a helper.
        is_free = found.path.partition(".")[0] in LIBRARIES and ".contrib" not in binding.path
        if is_free or binding.name == "*" or binding.is_exported:
            arrivals = {binding.path: found.path}
    moved = {old: new for old, new in arrivals.items() if new and new != old}
    rests = {old: old[len(binding.path) :] for old in arrivals}
    homes = {new.removesuffix(rests[old]) for old, new in moved.items() if new.endswith(rests[old])}
    options = []
    for home in sorted(homes, key=lambda each: (-len(each), each)):
        unserved = {
            old for old, new in arrivals.items() if not _serves(route, home + rests[old], new)
        }
        strays = [each for each in binding.references if each.path in unserved]
        is_reachable = binding.alias is None or _can_import(route, home)
        is_worth_it = not unserved or (
            all(map(moved.get, unserved)) and 2 * len(strays) <= len(binding.references)
        )
        if is_worth_it and is_reachable and not _would_mislead(route, binding, home):
            options.append((home, strays))
    return min(options, key=lambda each: len(each[1]), default=("", []))


def _has_fallback_that_runs(route: Route, binding: Binding) -> bool:
    """An import in a `try` that still succeeds is the one that counts, and may move."""
    if not is_guarded(binding.statement):
        return False
    return isinstance(parent(binding.statement), nodes.Handler) or _is_dead(route, binding)


def _would_mislead(route: Route, binding: Binding, home: str) -> bool:
    """`from tensorflow import train as pywrap_tensorflow` would work, and read badly."""
    if home in HELPERS and home.startswith("keras2_") and is_available(route, binding.path):
        return True
    found = route.api.lookup(home)
    if not isinstance(found, Symbol) or found.kind != "module" or "keras" in home:
        return False
    return not home.rpartition(".")[2].startswith(binding.path.rpartition(".")[2])


def _arrival(route: Route, reference: Reference) -> str | None:
    found = resolve(route, reference)
    return found[1].path + reference.path[len(found[0].path) :] if found else None


def _serves(route: Route, path: str, wanted: str | None) -> bool:
    if path.partition(".")[0] not in LIBRARIES:
        return is_available(route, path)
    # What has no destination is no worse off, and is reported later.
    if wanted is None or path == wanted:
        return True
    found = route.api.lookup(path)
    return isinstance(found, Symbol) and found is route.api.lookup(wanted)


def _can_import(route: Route, path: str) -> bool:
    if path.partition(".")[0] not in LIBRARIES or path.startswith(_INNER_MODULES):
        return True
    module = path.removesuffix(".*")
    return is_importable(route.api, module) if module == path else route.api.can_import(module)


def redirected(route: Route, file: FileBindings, homes: dict[Binding, str]) -> list[nodes.Edit]:
    (binding, home), *_ = homes.items()
    statement = binding.statement
    is_library = home.partition(".")[0] in LIBRARIES
    if not isinstance(statement, nodes.Assign):
        paths = {each.alias: path for each, path in homes.items() if each.alias}
        edits = redirect(statement, paths) if is_library or not file.is_in_package else []
        lines = [import_line_in(file, each.name, path) for each, path in homes.items()]
        if edits or len(paths) == len(statement.names):
            return edits or [replace_import(statement, lines)]
        added = editing.insert_statement_after(statement, "\n".join(lines))
        return [*redirect(statement, dict.fromkeys(paths)), *added]
    if not is_library:
        return [editing.replace(statement, import_line_in(file, binding.name, home))]
    spelling = spell_path(route, file, statement, home)
    assert statement.value is not None
    return [editing.replace(statement.value, spelling.text), *spelling.edits] if spelling else []


def rewrite_references(project_route: Route, names: Names) -> Changes:
    for draft, file in names.files.items():
        route = project_route.in_package() if names.is_packaged(file) else project_route
        for reference in file.references:
            if reference.binding.root in LIBRARIES:
                yield from ((draft, fix) for fix in _rewritten(route, file, reference))


def _rewritten(route: Route, file: FileBindings, reference: Reference) -> Iterator[Fix]:
    whole = reference.links[0]
    use, goal = resolve(route, reference) or (whole, Destination("", exact_forms(whole.path)))
    if goal.path == use.path or is_guarded(reference.node):
        return
    speller = partial(spell_target, route, file)
    fixes = (form_fix(speller, form, use.node) for form in goal.forms)
    if fix := next(filter(None, fixes), None):
        yield fix
    elif goal.path and (spelling := spell_path(route, file, use.node, goal.path)):
        yield change([editing.replace(use.node, spelling.text), *spelling.edits])


def spell_out_dead_names(route: Route, names: Names) -> Changes:
    """A name that was not ported then fails where it is used, and not at the import."""
    for draft, file in names.files.items():
        for reference in file.references:
            binding, name = reference.binding, reference.links[-1]
            if binding.imported != binding.path or not _is_droppable(route, binding):
                continue
            path = name.path
            if route.compat and not is_within(path, V1):
                path = re.sub(r"^(tensorflow\b|(?=keras\b))", f"{V1}.", path).replace("..", ".")
            if spelling := spell_path(route, file, name.node, path):
                yield draft, change([editing.replace(name.node, spelling.text), *spelling.edits])


def _is_droppable(route: Route, binding: Binding) -> bool:
    if binding.root not in LIBRARIES or binding.name == "*" or binding.is_exported:
        return False
    return _is_dead(route, binding) and not is_for_another_release(binding.statement)


def drop_dead_bindings(route: Route, names: Names, *, is_last: bool = False) -> Changes:
    """Remove the imports that fail on the target, once nothing uses them."""
    for draft, file in names.files.items():
        for each in file.own:
            statement = each.statement
            is_for_rules = route.api.keras3 and public_name(each.path).startswith("keras.")
            is_early = is_for_rules and ".python." not in each.path and not is_last
            if is_early or not _is_droppable(route, each):
                continue
            if each.alias and each.imported != each.path and each.references:
                yield draft, change([editing.replace(each.alias, each.root)])
            elif each.references:
                continue
            elif each.alias and not isinstance(statement, nodes.Assign):
                yield draft, change(redirect(statement, {each.alias: None}))
            else:
                removed = editing.remove_statement(statement) if siblings(statement)[1:] else []
                yield draft, change(removed or [editing.replace(statement, "pass")])


def _is_dead(route: Route, binding: Binding) -> bool:
    api, path = route.api, binding.imported
    if binding.alias is None:
        return not is_available(route, path)
    if isinstance(binding.statement, nodes.Import):
        return api.import_module(path) is Missing.ABSENT
    module, _, name = path.rpartition(".")
    owner = api.import_module(module)
    found = api.import_from(owner, name) if isinstance(owner, Symbol) else owner
    if found is Missing.UNKNOWN:
        goal = destination(route, path)
        return goal is not None and goal.path != path
    return found is Missing.ABSENT


def is_for_another_release(node: nodes.Node) -> bool:
    around = ancestors(node)
    tests = [it.test for each in around if isinstance(each, nodes.If) for it in each.branches]
    tests += (each.test for each in around if isinstance(each, nodes.IfExp))
    return is_guarded(node) or any(_RELEASE_TEST.search(each.text) for each in tests)


def is_guarded(node: nodes.Node) -> bool:
    """Whether the program itself provides for releases that lack this."""
    for around in ancestors(node):
        if isinstance(around, nodes.Try):
            handled = " ".join(each.type.text for each in around.handlers if each.type)
            is_bare = any(each.type is None for each in around.handlers)
            if is_bare and isinstance(node, nodes.Import | nodes.ImportFrom):
                return _has_alternative(around)
            if any(word in handled for word in _MISSING_NAMES):
                return _has_alternative(around)
    return False


def _has_alternative(attempt: nodes.Try) -> bool:
    """A handler that only complains or gives up provides nothing."""
    providers = (nodes.Import, nodes.ImportFrom, nodes.Assign)
    return any(isinstance(each, providers) for handler in attempt.handlers for each in handler.body)
