"""Where names live, and what a function or module binds and mentions."""

from __future__ import annotations

from collections.abc import Set
from itertools import islice
from typing import Literal, NamedTuple

from tf_lsp.inference import journal, limits
from tf_lsp.inference.values.base import Value, join
from tf_lsp.inference.values.heap import UNSET, Cell, is_set
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import children


class Summary:
    """The names in one body, leaving out the bodies of the functions that it defines."""

    __slots__ = (
        "attributes",
        "body",
        "bound",
        "functions",
        "globals",
        "has_unparsed",
        "is_generator",
        "nonlocals",
        "parts",
        "read",
        "size",
        "stored_attributes",
    )

    def __init__(self, body: tuple[nodes.Node, ...]) -> None:
        self.body = body
        self.bound: set[str] = set()
        self.globals: set[str] = set()
        self.nonlocals: set[str] = set()
        self.read: set[str] = set()
        self.attributes: set[str] = set()
        self.stored_attributes: set[str] = set()
        self.functions: list[nodes.FunctionDef] = []
        self.is_generator = False
        self.has_unparsed = False
        self.size = 0
        # Once the body has been edited: the summary of each statement.
        self.parts: dict[nodes.Node, Summary] = {}
        pending = list(body)
        while pending:
            node = pending.pop()
            self.size += 1
            if type(node) is nodes.Name:
                self.read.add(node.id)
            elif type(node) is nodes.Attribute:
                self.attributes.add(node.attr.id)
                pending.append(node.value)
            elif type(node) is nodes.Arg:
                pending.append(node.value)
            elif type(node) is nodes.FunctionDef:
                self.bound.add(node.name.id)
                self.functions.append(node)
                pending += (*node.decorators, *node.params)
            elif type(node) is nodes.ClassDef:
                self.bound.add(node.name.id)
                self._absorb(Summary(node.body))
                pending += (*node.decorators, *node.args)
            elif type(node) is not nodes.Constant:
                if type(node) in _BINDERS:
                    self._note(node)
                pending += children(node)

    def edited(self, body: nodes.Block) -> Summary:
        """That of the new body, for which only new statements are read."""
        whole = Summary(())
        whole.body = body
        for statement in reversed(body):
            part = whole.parts[statement] = self.parts.get(statement) or Summary((statement,))
            whole._absorb(part)
            whole.bound |= part.bound
            whole.globals |= part.globals
            whole.nonlocals |= part.nonlocals
            whole.is_generator |= part.is_generator
            whole.has_unparsed |= part.has_unparsed
            whole.size += part.size
        return whole

    def _absorb(self, class_body: Summary) -> None:
        """A class's body runs as part of this one, but binds its names to itself."""
        self.read |= class_body.read
        self.attributes |= class_body.attributes
        self.stored_attributes |= class_body.stored_attributes
        self.functions += class_body.functions

    def _note(self, node: nodes.Node) -> None:
        match node:
            case nodes.Assign() | nodes.Delete():
                for target in node.targets:
                    self._bind(target)
            case nodes.AugAssign() | nodes.For() | nodes.WithItem() | nodes.NamedExpr():
                self._bind(node.target)
            case nodes.Handler() if node.name:
                self.bound.add(node.name.id)
            case nodes.Alias():
                self.bound.add((node.asname or node.parts[0]).id)
            case nodes.Case():
                self.bound.update(node.captures)
            case nodes.Declaration():
                declared = self.globals if node.kind == "global" else self.nonlocals
                declared.update(name.id for name in node.names)
            case nodes.Yield():
                self.is_generator = True
            case nodes.Unparsed():
                self.has_unparsed = True
                self.bound.update(node.bound)
                self.read.update(node.names)
                self.attributes.update(node.names)

    def _bind(self, target: nodes.Expr | None) -> None:
        match target:
            case nodes.Name():
                self.bound.add(target.id)
            case nodes.Attribute():
                self.stored_attributes.add(target.attr.id)
            case nodes.Starred():
                self._bind(target.value)
            case nodes.Display():
                for item in target.items:
                    self._bind(item)


_BINDERS = frozenset(
    {
        *(nodes.Assign, nodes.Delete, nodes.AugAssign, nodes.For, nodes.WithItem, nodes.NamedExpr),
        *(nodes.Handler, nodes.Alias, nodes.Case, nodes.Declaration),
        *(nodes.Yield, nodes.Unparsed),
    }
)


def summary_of(owner: nodes.FunctionDef | nodes.Lambda | nodes.Source) -> Summary:
    if isinstance(owner, nodes.Lambda):
        return Summary((owner.body,))
    summary = owner.memo
    if not isinstance(summary, Summary):
        summary = owner.memo = Summary(owner.body)
    elif summary.body is not owner.body:
        summary = owner.memo = summary.edited(owner.body)
    return summary


def is_long(function: nodes.FunctionDef) -> bool:
    return summary_of(function).size > limits.LONG_FUNCTION_NODES


def all_summaries(source: nodes.Source) -> list[tuple[str, Summary]]:
    """The summary of the module, named "", and of each function in it at any depth."""
    found = [("", summary_of(source))]
    for _, summary in found:
        found += [(function.name.id, summary_of(function)) for function in summary.functions]
    return found


class FileNames(NamedTuple):
    """What a file assigns anywhere, whether or not that code is reached."""

    shared: frozenset[str] = frozenset()  # declared `global` or `nonlocal`
    attributes: frozenset[str] = frozenset()
    late_attributes: frozenset[str] = frozenset()  # assigned outside `__init__`

    @classmethod
    def of(cls, source: nodes.Source) -> FileNames:
        shared: set[str] = set()
        early: set[str] = set()
        late: set[str] = set()
        for name, summary in all_summaries(source):
            shared.update(summary.globals, summary.nonlocals)
            (early if name == "__init__" else late).update(summary.stored_attributes)
        return cls(frozenset(shared), frozenset(early | late), frozenset(late))


class Scope:
    __slots__ = (
        "born",
        "captured",
        "cells",
        "is_open",
        "kind",
        "module",
        "parent",
        "shared",
        "source",
        "summary",
    )

    def __init__(
        self,
        kind: Literal["module", "function", "class", "comprehension"],
        source: nodes.Source,
        parent: Scope | None = None,
        summary: Summary | None = None,
    ) -> None:
        self.kind = kind
        self.source = source
        self.parent = parent
        self.module: Scope = parent.module if parent else self
        self.summary = summary
        self.born = journal.current.now
        # A cell stays here once it is made, so one that is `UNSET` counts as missing.
        self.cells: dict[str, Cell[Value]] = {}
        # Whether a star import brought names that are not known.
        self.is_open = False
        # Whether a function defined here may outlive the call.
        self.captured = False
        # Set once an imported module has been widened: the names that its functions may assign.
        self.shared: Set[str] | None = None

    def renew(self, summary: Summary) -> bool:
        """Make a rewound scope that of a new call, if the edited function can use it."""
        before = self.summary
        if not before or (before.globals, before.nonlocals) != (summary.globals, summary.nonlocals):
            return False
        self.summary, self.born = summary, journal.current.now
        for cell in self.cells.values():
            cell.time = self.born
        return True

    def cell(self, name: str) -> Cell[Value]:
        cell = self.cells.get(name)
        if cell is None:
            cell = self.cells[name] = Cell(join)
            cell.time = self.born
        return cell

    def own(self, name: str) -> Value | None:
        cell, start = self.cells.get(name), journal.current.start
        if cell is not None:
            if cell.time < start:
                cell.note_read()
            if cell.held is not UNSET:
                return cell.held
        if self.born < start:
            journal.observe(_lacks, self, name, self.is_local(name), self.born)
        return None

    def bound(self) -> dict[str, Cell[Value]]:
        """The cells that have a value."""
        journal.observe(_has_no_more, self, len(self.cells), True, self.born)
        return {name: cell for name, cell in self.cells.items() if is_set(cell)}

    def find(self, name: str) -> Value | None:
        cell = self.find_cell(name)
        return None if cell is None or cell.held is UNSET else cell.held

    def find_cell(self, name: str) -> Cell[Value] | None:
        """The cell whose value a read of `name` gives."""
        scope: Scope | None = self
        start = journal.current.start
        while scope is not None:
            cell = scope.cells.get(name)
            if cell is not None and cell.held is not UNSET:
                if cell.time < start:
                    cell.note_read()
                return cell
            if start:
                scope.own(name)  # which tells the journal
            if scope.kind == "function" and scope.is_local(name):
                return None
            scope = scope.parent
        return None

    def cell_of(self, name: str) -> Cell[Value] | None:
        """The cell that a read of `name` finds."""
        if self.own(name) is not None:
            return self.cells[name]
        return self.parent.cell_of(name) if self.parent else None

    def is_local(self, name: str) -> bool:
        summary = self.summary
        return (
            summary is not None
            and name in summary.bound
            and name not in summary.globals
            and name not in summary.nonlocals
        )

    def home_of(self, name: str) -> Scope:
        """The scope that an assignment to `name` writes to."""
        if self.summary is None:
            return self
        if name in self.summary.globals:
            return self.module
        if name in self.summary.nonlocals:
            for scope in self.outward()[1:]:
                if scope.own(name) or scope.is_local(name):
                    return scope
        return self

    def outward(self) -> list[Scope]:
        scopes, outer = [self], self.parent
        while outer:
            scopes.append(outer)
            outer = outer.parent
        return scopes


def _lacks(scope: Scope, name: str) -> bool | None:
    """None if it has the name. Otherwise, whether it would have been local."""
    return None if scope.own(name) else scope.is_local(name)


def _has_no_more(scope: Scope, count: int) -> bool:
    journal.observe(_has_no_more, scope, len(scope.cells), True, scope.born)
    return not any(map(is_set, islice(scope.cells.values(), count, None)))
