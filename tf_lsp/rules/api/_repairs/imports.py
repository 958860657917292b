"""Rewriting import statements."""

from __future__ import annotations

import itertools
import re
from collections.abc import Mapping, Sequence

from tf_lsp.api.index import Api
from tf_lsp.api.replacements.lookup import Likeness, replacements_for, usable
from tf_lsp.api.symbols import Missing, Symbol
from tf_lsp.fixes import editing
from tf_lsp.fixes.fix import Fix, Safety
from tf_lsp.inference.analysis import Analysis
from tf_lsp.names.bindings import Use
from tf_lsp.names.imports import Statement, bound_name, import_lines, imports_in, path_of
from tf_lsp.names.reading import bindings_of
from tf_lsp.rules.api._repairs.renaming import chain_of, options_for
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import siblings, starts_row


def is_importable(api: Api, path: str) -> bool:
    module, _, name = path.rpartition(".")
    found = api.import_module(module or name)
    if module and isinstance(found, Symbol):
        found = api.import_from(found, name)
    return isinstance(found, Symbol) and not found.raises


def redirect(statement: Statement, paths: Mapping[nodes.Alias, str | None]) -> list[nodes.Edit]:
    """Bind some of a statement's names to other paths, or with None to nothing."""
    wanted = [(bound_name(alias), path) for alias, path in paths.items() if path]
    kept = [alias for alias in statement.names if alias not in paths]
    if isinstance(statement, nodes.ImportFrom) and (edits := _in_place(statement, paths)):
        return edits
    lines = import_lines(wanted)
    if kept:
        start = statement.text[: statement.text.index("import")]
        lines.insert(0, f"{start}import {', '.join(alias.text for alias in kept)}")
    is_dispensable = not lines and len(siblings(statement)) > 1 and "#" not in statement.text
    if is_dispensable and (gone := editing.remove_statement(statement)):
        return gone
    return [replace_import(statement, lines)]


def replace_import(statement: Statement, lines: Sequence[str]) -> nodes.Edit:
    """The comments between its names go above the new lines."""
    if not starts_row(statement):
        return editing.replace(statement, "; ".join(lines) or "pass")
    comments = re.findall(r"#[^\r\n]*", statement.text)
    rows = (*comments, *(lines or ["pass"]))
    return editing.replace(statement, f"\n{statement.line.indent}".join(rows))


def _in_place(
    statement: nodes.ImportFrom, paths: Mapping[nodes.Alias, str | None]
) -> list[nodes.Edit]:
    """Where all names end up in one module, the layout of the statement can stay."""
    final = {alias: paths.get(alias, path_of(statement, alias)) or "" for alias in statement.names}
    module, *others = {path.rpartition(".")[0] for path in final.values()}
    if others or not module:
        return []
    start, end = statement.module[0].span.start, statement.module[-1].span.end
    edits = [editing.edit(statement.source, start, end, module)]
    for alias, path in final.items():
        name, last = bound_name(alias), path.rpartition(".")[2]
        if last != alias.parts[0].id:
            edits.append(editing.replace(alias, last if last == name else f"{last} as {name}"))
    return edits


def uses_of(api: Api, statement: Statement, alias: nodes.Alias) -> list[Use]:
    """The places that read the imported name itself."""
    name, path = bound_name(alias), path_of(statement, alias)
    references = bindings_of(statement.source, api).references_to([name])
    return [Use(each.links[-1].node, path) for each in references]


def new_home(api: Api, statement: Statement, alias: nodes.Alias) -> tuple[str, bool] | None:
    """An importable path that serves all uses of the name, and whether it means the same."""
    path = path_of(statement, alias)
    if path.endswith(".*"):
        return _star_home(api, path)
    members = {
        chain[-2].path.rpartition(".")[2]
        for chain in map(chain_of, uses_of(api, statement, alias))
        if chain[1:]
    }
    candidates = [(each.path, each.likeness) for each in replacements_for(api, path)]
    for member in sorted(members)[:1]:
        inner = replacements_for(api, f"{path}.{member}")
        homes = [(each.path.removesuffix(f".{member}"), each.likeness) for each in inner]
        candidates = sorted([*candidates, *homes], key=lambda each: each[1])
    for candidate, likeness in candidates:
        symbol = usable(api, candidate)
        if symbol is None or likeness is Likeness.SUCCESSOR or not is_importable(api, candidate):
            continue
        if candidate == "tensorflow" and bound_name(alias) != "tf":
            continue  # rewriting the uses reads better than a second name for the package
        if symbol.kind != "module" and members and candidate.islower():
            continue
        if all(api.member(symbol, member) is not Missing.ABSENT for member in members):
            return candidate, likeness is Likeness.SAME
    return None


def _star_home(api: Api, path: str) -> tuple[str, bool] | None:
    module = path.removesuffix(".*")
    candidates = [each.path for each in replacements_for(api, module)]
    if module.startswith(("keras.", "tensorflow.keras.")):
        candidates.append(module.rpartition(".")[0].replace("keras.engine", "keras.layers"))
    found = (each for each in candidates if isinstance(api.import_module(each), Symbol))
    return next(((f"{each}.*", False) for each in found if not each.endswith("keras")), None)


def move_imports(
    analysis: Analysis, statement: Statement, aliases: Sequence[nodes.Alias]
) -> Fix | None:
    """Import each name from its new home. Where it has none, rewrite its uses instead."""
    paths: dict[nodes.Alias, str | None] = {}
    edits: dict[nodes.Edit, None] = {}
    is_safe = True
    for alias in aliases:
        if home := new_home(analysis.api, statement, alias):
            paths[alias] = home[0]
            is_safe &= home[1]
            continue
        options = [options_for(analysis, use) for use in uses_of(analysis.api, statement, alias)]
        if not all(options) or bound_name(alias) == "*":
            return None
        paths[alias] = None
        is_safe &= bool(options) and all(each[0].fix.safety is Safety.SAFE for each in options)
        edits.update(dict.fromkeys(edit for each in options for edit in each[0].fix.edits))
    lines = import_lines([(bound_name(alias), path) for alias, path in paths.items() if path])
    if lines:
        title = f"Write `{'; '.join(lines)}`"
    else:
        title = "Replace the import's uses" if edits else "Remove the unused import"
    changes = [*redirect(statement, paths), *edits]
    ordered = sorted(changes)
    if any(left.end > right.start for left, right in itertools.pairwise(ordered)):
        return None
    return Fix(title, changes, Safety.SAFE if is_safe else Safety.UNSAFE)


def import_from_tensorflow(analysis: Analysis, use: Use) -> Fix | None:
    """Under Keras 3, `tensorflow.keras` keeps legacy names that `keras` lacks, such as `K.sum`."""
    api, root = analysis.api, use.node
    while isinstance(root, nodes.Attribute):
        root = root.value
    if not use.path.startswith("keras.") or not usable(api, f"tensorflow.{use.path}"):
        return None
    bindings = [each for each in imports_in(analysis.source) if bound_name(each[1]) == root.text]
    if len(bindings) != 1:
        return None
    statement, alias = bindings[0]
    old = path_of(statement, alias)
    path = f"tensorflow.{old}"
    if old == "keras" or not is_importable(api, path):
        return None
    if isinstance(statement, nodes.Import) and not alias.asname:
        return None
    for used in (chain_of(each)[0].path for each in uses_of(api, statement, alias)):
        if usable(api, used) and not usable(api, f"tensorflow.{used}"):
            return None
    return Fix(
        f"Import `{root.text}` from `tensorflow.keras`",
        redirect(statement, {alias: path}),
        Safety.SAFE,
    )
