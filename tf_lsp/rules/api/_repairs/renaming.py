"""Fixes that put another name in the place of one that does not work."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Final, NamedTuple

from tf_lsp.api.index import Api
from tf_lsp.api.naming import neutral_name
from tf_lsp.api.replacements.forms import FUNCTION_FORMS
from tf_lsp.api.replacements.lookup import (
    V1,
    Likeness,
    Replacement,
    is_within,
    replacements_for,
    usable,
)
from tf_lsp.api.replacements.renames import GRAPH_ONLY
from tf_lsp.api.symbols import Missing, Symbol
from tf_lsp.fixes import editing
from tf_lsp.fixes.fix import Fix, Safety
from tf_lsp.fixes.spelling import spell
from tf_lsp.fixes.templates import call_of, form_fix, spell_target
from tf_lsp.inference.analysis import Analysis
from tf_lsp.names.bindings import Use
from tf_lsp.rules.wording import nearest
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import ancestors

_MOST_FIXES: Final = 3


class Option(NamedTuple):
    """A fix, with the text that it writes."""

    text: str
    fix: Fix
    needs_graph: bool = False


def chain_of(use: Use) -> list[Use]:
    """The use and the attributes that follow it, longest first: `tf.contrib.layers.flatten`."""
    chain = [use]
    for around in ancestors(use.node):
        if not isinstance(around, nodes.Attribute) or around.value is not chain[-1].node:
            break
        chain.append(Use(around, f"{chain[-1].path}.{around.attr.id}"))
    return chain[::-1]


def options_for(analysis: Analysis, use: Use) -> list[Option]:
    """The ways to replace a name together with the attributes after it; the safe ones first."""
    chain = chain_of(use)
    for link in chain:
        rest = chain[0].path[len(link.path) :]
        options = [*_rewritten(analysis, link), *_renamed(analysis, link, rest)]
        if options:
            options.sort(key=lambda each: (each.fix.safety is Safety.UNSAFE, len(each.fix.edits)))
            unique: dict[str, Option] = {}
            for option in options:
                unique.setdefault(option.text, option)
            return list(unique.values())[:_MOST_FIXES]
    return []


def _rewritten(analysis: Analysis, use: Use) -> Iterator[Option]:
    for form in FUNCTION_FORMS.get(neutral_name(use.path), ()):
        if fix := form_fix(partial(spell_target, analysis), form, use.node):
            yield Option(" ".join(fix.edits[0].text.split()), fix)


def _renamed(analysis: Analysis, use: Use, rest: str) -> Iterator[Option]:
    """One native and one `compat` spelling of each object are enough."""
    seen: set[tuple[Symbol, bool]] = set()
    for replacement in replacements_for(analysis.api, use.path):
        path = replacement.path
        key = (replacement.symbol, path.startswith(V1))
        is_same = means_the_same(replacement, call_of(use.node))
        if key in seen or (replacement.likeness is Likeness.SUCCESSOR and not is_same):
            continue
        spelling = spell(analysis, use.node, path)
        if spelling is None or analysis.api.lookup(path + rest) is Missing.ABSENT:
            continue
        if not spelling.edits:
            seen.add(key)
        edits = [editing.replace(use.node, spelling.text), *spelling.edits]
        fix = Fix(f"Use `{spelling.text}`", edits, Safety.SAFE if is_same else Safety.UNSAFE)
        needs_graph = path.startswith(V1) and is_within(neutral_name(path), *GRAPH_ONLY)
        yield Option(spelling.text, fix, needs_graph)


def means_the_same(replacement: Replacement, call: nodes.Call | None) -> bool:
    old = replacement.predecessor
    if old is None:
        return replacement.likeness is Likeness.SAME
    return call is not None and reads_alike(old, replacement.symbol, call)


def reads_alike(old: Symbol, new: Symbol, call: nodes.Call) -> bool:
    """Whether both functions take these arguments, with no option in another's place."""
    before, after = ([each.name for each in symbol.parameters or ()] for symbol in (old, new))
    for index, arg in enumerate(call.args):
        if arg.keyword:
            fits = new.keyword_outcome(arg.keyword.id) == "works"
        else:
            is_there = index < min(len(before), len(after))
            fits = is_there and (before[index] == after[index] or before[index] not in after)
        if arg.star or not fits:
            return False
    return True


def misspellings(api: Api, owner: Symbol, path: str, name: str) -> list[str]:
    """Names that the user may have meant, as whole paths. 1.x names count on 2.x as well."""
    is_new = path.partition(".")[0] == "tensorflow" and ".compat." not in path
    old_path = path.replace("tensorflow", V1, 1)
    old = usable(api, old_path) if is_new else None
    own, earlier = (api.member_names(each) if each else frozenset() for each in (owner, old))

    def home_of(member: str) -> str | None:
        found = api.member(owner, member) if member in own else None
        if isinstance(found, Symbol) and not found.raises:
            return path
        is_old = old and member in earlier and isinstance(api.member(old, member), Symbol)
        return old_path if is_old else None

    # Reading each member of a module is slow, so only the nearest are read.
    names = own | earlier
    while True:
        homes = {each: home_of(each) for each in nearest(name, names)}
        if all(homes.values()):
            break
        names -= {each for each, home in homes.items() if not home}
    guesses = [each for each in homes if each != name]
    # `MaxPooling` is as near to all three, and images are the most common.
    guesses.sort(key=lambda each: each != f"{name}2D")
    return [f"{homes[each]}.{each}" for each in guesses]
