"""The functions that nothing in a project calls, which are no reason to choose a route.

Names are matched as words, so whatever is mentioned anywhere, even in a string, counts as called.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import PurePath
from typing import Final

from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.flows import reached
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.switches import only_defines
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import full_span

_DISTRIBUTED_BY: Final = frozenset({"setup.py", "setup.cfg", "pyproject.toml"})
_LOOKS_UP_NAMES: Final = (
    r"\b(globals|locals|vars)\(\)|\bFire\(|\bgetmembers\(|(?<![\w.])(eval|exec)\("
    r"""|\b__dict__\[|\bgetattr\([^,]+,\s*(?!\s|["']\w+["']\s*[,)])"""
)
_WORD: Final = re.compile(r"\w+")


def is_distributed(files: Iterable[str]) -> bool:
    return any(PurePath(each).name in _DISTRIBUTED_BY for each in files)


def idle_bodies(names: Names) -> Iterator[tuple[Draft, nodes.Span]]:
    """Ask only for a project that is not distributed, since others may call any part of that."""
    if names.mentions(_LOOKS_UP_NAMES):
        return
    waiting = defaultdict[str, list[tuple[Draft, nodes.Span]]](list)
    used = _used_by_scripts(names)
    pending: list[str] = []
    for draft, text in names.code.items():
        start = 0
        for owner, function in _functions(draft.source.body) if draft in used else ():
            body = nodes.Span(full_span(function.body[0]).start, full_span(function).end)
            waiting[owner.name.id].append((draft, body))
            pending += _WORD.findall(text[start : owner.name.span.start])
            pending += _WORD.findall(text[max(start, owner.name.span.end) : body.start])
            start = body.end
        pending += _WORD.findall(text[start:])
    while pending:
        for draft, (start, end) in waiting.pop(pending.pop(), ()):
            pending += _WORD.findall(names.code[draft][start:end])
    yield from (each for found in waiting.values() for each in found)


def _used_by_scripts(names: Names) -> set[Draft]:
    """A module that no script imports is there for others. So is what a notebook defines."""
    files = names.files
    scripts = (x for x in files.values() if not all(map(only_defines, x.source.body)))
    used = set(reached(scripts, lambda file: chain(*file.imports.values())))
    return {x for x, file in files.items() if file in used and not file.source.cell_starts}


def _functions(
    block: nodes.Block,
) -> Iterator[tuple[nodes.FunctionDef | nodes.ClassDef, nodes.FunctionDef]]:
    """Each with the definition whose name makes it run: its own, or else that of its class."""
    for each in block:
        if not isinstance(each, nodes.FunctionDef | nodes.ClassDef) or _is_found_otherwise(each):
            continue
        if isinstance(each, nodes.FunctionDef):
            yield each, each
            continue
        for method in each.body:
            if isinstance(method, nodes.FunctionDef) and not method.decorators:
                has_base = any(arg.text != "object" for arg in each.args)
                yield each if has_base or method.name.id.startswith("__") else method, method


def _is_found_otherwise(definition: nodes.FunctionDef | nodes.ClassDef) -> bool:
    name = definition.name.id.lower()
    return bool(definition.decorators) or "test" in name or name.startswith(("__", "main"))
