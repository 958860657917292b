"""Whether a file's code uses a name anywhere, also in functions that have not been parsed.

Comments and strings are no mentions, and a variable is one only for those who ask for variables.
"""

from __future__ import annotations

import enum
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from tf_lsp.syntax import nodes
from tf_lsp.syntax.search import lines_matching
from tf_lsp.syntax.tree import walk


class Role(enum.IntFlag):
    # An attribute, a part of an import, or a name that is called.
    REFERENCE = enum.auto()
    # An attribute that is assigned, directly, by item or through `setattr`.
    ASSIGNMENT = enum.auto()
    KEYWORD = enum.auto()
    # A name or an attribute that is called.
    CALL = enum.auto()
    # A function that takes `self`.
    METHOD = enum.auto()
    # A variable that is read.
    VARIABLE = enum.auto()


_Use: TypeAlias = tuple[tuple[str, ...], Role]
_ANYTHING = re.compile(r"\S")
_DECLARATION = re.compile(r"global\b|nonlocal\b")


class Mention(NamedTuple):
    """`name` may be the end of a chain of attributes, in which `*` stands for any one."""

    name: str
    roles: Role = Role.REFERENCE

    def is_in(self, source: nodes.Source) -> bool:
        source.asked.add(self)
        wanted = self.name.split(".")
        word = next(part for part in wanted if part != "*")
        ending = r"\b(?!\s*==)" if self.roles is Role.ASSIGNMENT else r"\b"
        lines = _lines_with(re.compile(word + ending), source)
        found = (use for line in lines for use in _uses_in(line.text, bool(source.cell_starts)))
        return any(role & self.roles and _ends_with(chain, wanted) for chain, role in found)


def uses(code: nodes.Node, *names: str) -> bool:
    """Whether an expression refers to one of these attributes, or calls it by its bare name."""
    return any(role is Role.REFERENCE and chain[-1] in names for chain, role in _uses(walk(code)))


def called_name(node: nodes.Node | None) -> str | None:
    """`c` for `a.b.c(...)` and for `c(...)`."""
    return last_name(node.func) if isinstance(node, nodes.Call) else None


def last_name(node: nodes.Node | None) -> str | None:
    if isinstance(node, nodes.Attribute):
        return node.attr.id
    return node.id if isinstance(node, nodes.Name) else None


@lru_cache(maxsize=64)
def shared_names(text: str) -> frozenset[str]:
    """The names that any function declares `global` or `nonlocal`."""
    found = (node for line in lines_matching(_DECLARATION, text) for node in line.nodes())
    declarations = (node for node in found if isinstance(node, nodes.Declaration))
    return frozenset(name.id for each in declarations for name in each.names)


def _lines_with(pattern: re.Pattern[str], source: nodes.Source) -> Iterator[nodes.Line]:
    """The others need not be parsed."""
    position = 0
    while match := pattern.search(source.text, position):
        position = match.end()
        if before := bisect_right(source.lines, match.start(), key=lambda line: line.offset):
            line = source.lines[before - 1]
            if match.start() < (end := line.offset + len(line.text)):
                position = end
                yield line


@lru_cache(maxsize=4096)
def _uses_in(line: str, is_in_notebook: bool) -> frozenset[_Use]:
    """Kept by the line's text, so that an edit costs only its own line."""
    found = lines_matching(_ANYTHING, line, (0,) if is_in_notebook else ())
    return frozenset(use for each in found for use in _uses(each.nodes()))


def _ends_with(chain: tuple[str, ...], wanted: list[str]) -> bool:
    pairs = zip(reversed(chain), reversed(wanted), strict=False)
    return len(chain) >= len(wanted) and all(want in (part, "*") for part, want in pairs)


def _uses(code: Iterable[nodes.Node]) -> Iterator[_Use]:
    targets: set[nodes.Node] = set()
    for node in code:
        match node:
            case nodes.Name() if node not in targets:
                yield (node.id,), Role.VARIABLE
            case nodes.Unparsed():
                yield from (((name,), ~Role(0)) for name in node.names)
            case nodes.Attribute():
                yield _attributes(node), Role.REFERENCE
            case nodes.Call(
                func=nodes.Name(id="setattr"),
                args=(_, nodes.Arg(value=nodes.Constant(value=str(name))), _),
            ):
                yield (name,), Role.ASSIGNMENT
            case nodes.Call(func=nodes.Name(id=name)):
                yield (name,), Role.REFERENCE
                yield (name,), Role.CALL
            case nodes.Call(func=nodes.Attribute() as function):
                yield _attributes(function), Role.CALL
            case nodes.Alias(parts=parts) | nodes.ImportFrom(module=parts):
                yield from (((part.id,), Role.REFERENCE) for part in parts)
            case nodes.Arg(keyword=nodes.Identifier(id=name)):
                yield (name,), Role.KEYWORD
            case nodes.FunctionDef(params=(nodes.Param(name=nodes.Identifier(id="self")), *_)):
                yield (node.name.id,), Role.METHOD
            case nodes.Assign():
                targets.update(node.targets)
                yield from ((chain, Role.ASSIGNMENT) for chain in _assigned(node.targets))
            case nodes.AugAssign():
                yield from ((chain, Role.ASSIGNMENT) for chain in _assigned((node.target,)))


def _assigned(targets: tuple[nodes.Expr, ...]) -> Iterator[tuple[str, ...]]:
    for target in targets:
        if isinstance(target, nodes.Display):
            yield from _assigned(target.items)
        elif isinstance(target, nodes.Subscript):
            yield from _assigned((target.value,))
        elif isinstance(target, nodes.Attribute):
            yield _attributes(target)


def _attributes(node: nodes.Expr) -> tuple[str, ...]:
    """`("b", "c")` for `a.b.c`: what the variable at the start is called does not matter."""
    chain: list[str] = []
    while isinstance(node, nodes.Attribute):
        chain.append(node.attr.id)
        node = node.value
    return tuple(reversed(chain))
