"""The names that a file binds to libraries, and where it uses them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from tf_lsp.inference.values.scopes import summary_of
from tf_lsp.names.imports import Statement, path_of
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import ancestors, blocks, children, dotted_name, siblings

# Where a name is local. None is the module.
Scope: TypeAlias = nodes.FunctionDef | nodes.Lambda | nodes.Comprehension


class Use(NamedTuple):
    """An expression, and the path from the real root that it stands for."""

    node: nodes.Node
    path: str


@dataclass(slots=True, eq=False)
class Binding:
    """A name for a library's module or object, made by an import or by `slim = tf.contrib.slim`."""

    name: str
    path: str
    statement: Statement | nodes.Assign
    alias: nodes.Alias | None
    # Filled in as the `references` of the files that use it are read.
    references: list[Reference] = field(default_factory=list)
    # Another file may reach it through this module, as in `input_data.read_data_sets`.
    is_exported: bool = False

    @property
    def root(self) -> str:
        return self.path.partition(".")[0]

    @property
    def imported(self) -> str:
        """What must exist for the statement to run."""
        if self.alias is None or isinstance(self.statement, nodes.Assign):
            return self.path
        return path_of(self.statement, self.alias)


class Reference(NamedTuple):
    binding: Binding
    # `tf.nn.relu`, `tf.nn` and `tf`, each with its path.
    links: tuple[Use, ...]

    @property
    def node(self) -> nodes.Node:
        return self.links[0].node

    @property
    def path(self) -> str:
        return self.links[0].path


class FileBindings:
    def __init__(self, source: nodes.Source) -> None:
        self.source = source
        self.own: list[Binding] = []
        # The first binding of each name, with those that come from the project's other modules.
        self.visible: dict[str, Binding] = {}
        # The project's modules that each statement imports.
        self.imports: dict[nodes.Stmt, list[FileBindings]] = {}
        self.is_imported = False
        self.is_in_package = False
        # The names that move on within their library, as in `tf = tf.compat.v1`.
        self.narrowed: set[str] = set()
        self._by_scope: dict[tuple[Scope | None, str], list[Binding]] = {}
        # Those that are no import or alias. They are searched only for the names that are asked.
        self.other_statements: list[nodes.Stmt] = []
        self._other_imports: dict[str, list[nodes.Stmt]] = {}
        self._assignments: dict[str, list[nodes.Stmt]] = {}

    def bind(self, binding: Binding) -> None:
        """Of several imports of one name, one in another block is mostly a fallback."""
        name = binding.name
        namesakes = self._by_scope.setdefault((scope_of(name, binding.statement), name), [])
        if namesakes and namesakes[0].path == binding.path:
            binding.references = namesakes[0].references
        namesakes.append(binding)
        if self.visible.get(name) not in self.own:
            self.visible[name] = binding
        self.own.append(binding)

    def note_other_import(self, name: str, statement: nodes.Stmt) -> None:
        self._other_imports.setdefault(name, []).append(statement)

    def _assignments_of(self, name: str) -> list[nodes.Stmt]:
        """The statements that give a name something else, as `rnn = TextRNN()` does."""
        if name not in self._assignments:
            likely = (each for each in self.other_statements if name in each.line.text)
            found = [each for each in likely if name in _assigned_names(each)]
            self._assignments[name] = self._other_imports.get(name, []) + found
        return self._assignments[name]

    def binding_at(self, name: str, around: Sequence[nodes.Node]) -> Binding | None:
        """What a name stands for inside these nodes, of which the innermost comes first."""
        if name not in self.visible:
            return None
        scope = scope_among(name, around)
        if own := self._by_scope.get((scope, name)):
            imported = own[-1].statement.span
            later = (each for each in self._assignments_of(name) if each.span > imported)
            return (
                None if any(_governs(each, around) for each in later) else _latest(own, around[0])
            )
        inherited = self.visible[name]
        return inherited if scope is None and inherited not in self.own else None

    def is_settled(self, binding: Binding) -> bool:
        """Whether its name means the same whichever way the program runs."""
        name = binding.name
        scope = scope_of(name, binding.statement)
        namesakes = self._by_scope.get((scope, name), ())
        if name in self.narrowed or any(each.path != binding.path for each in namesakes):
            return False
        return all(scope_of(name, each) is not scope for each in self._assignments_of(name))

    @cached_property
    def references(self) -> list[Reference]:
        found = self.references_to(self.visible)
        for reference in found:
            reference.binding.references.append(reference)
        return found

    def references_to(self, names: Collection[str]) -> list[Reference]:
        return list(self._references_in(((each,) for each in self.source.body), names))

    def references_in(self, node: nodes.Node) -> Iterator[Reference]:
        return self._references_in([(node, *ancestors(node))], self.visible)

    def _references_in(
        self, starts: Iterable[tuple[nodes.Node, ...]], names: Collection[str]
    ) -> Iterator[Reference]:
        """Each start is a node and those around it."""
        spelled = re.compile("|".join(map(re.escape, names)))
        aliases = {each.statement for each in self.own if each.alias is None}
        pending = list(starts)[::-1]
        while pending:
            around = pending.pop()
            node = around[0]
            is_simple = isinstance(node, nodes.Stmt) and not blocks(node)
            if is_simple and not spelled.search(node.line.text):
                continue
            if written := dotted_name(node):
                root = written.partition(".")[0]
                if root in names and (binding := self.binding_at(root, around)):
                    yield _reference(binding, node)
            elif node not in aliases:
                targets = node.targets if isinstance(node, nodes.Assign) else ()
                bound = [each for each in targets if isinstance(each, nodes.Name)]
                pending += [(each, *around) for each in children(node)[::-1] if each not in bound]


def _latest(namesakes: Sequence[Binding], place: nodes.Node) -> Binding:
    """The first, unless a later import in its own block has given the name another meaning."""
    found = namesakes[0]
    for each in namesakes[1:]:
        has_run = each.statement.span.end <= place.span.start
        if has_run and each.path != found.path and each.statement in siblings(found.statement):
            found = each
    return found


def _assigned_names(statement: nodes.Stmt) -> list[str]:
    match statement:
        case nodes.FunctionDef() | nodes.ClassDef():
            return [statement.name.id]
        case nodes.Assign():
            return list(names_bound_by(statement.targets))
        case nodes.For():
            return list(names_bound_by([statement.target]))
        case nodes.With():
            return list(names_bound_by([item.target for item in statement.items if item.target]))
    return []


def scope_of(name: str, node: nodes.Node) -> Scope | None:
    """The scope whose variable a name is, where the node reads or binds it."""
    return scope_among(name, (node, *ancestors(node)))


def names_bound_by(targets: Sequence[nodes.Node]) -> Iterator[str]:
    for target in targets:
        if isinstance(target, nodes.Name):
            yield target.id
        elif isinstance(target, nodes.Display | nodes.Starred):
            yield from names_bound_by(children(target))


def scope_among(name: str, around: Sequence[nodes.Node]) -> Scope | None:
    """As `scope_of`, for a node and those around it."""
    for inner, outer in pairwise(around):
        if isinstance(outer, nodes.Comprehension):
            if name in names_bound_by([clause.target for clause in outer.clauses]):
                return outer
        # A default value or a decorator lies outside its function.
        elif isinstance(outer, nodes.FunctionDef | nodes.Lambda) and _is_body(inner, outer):
            summary = summary_of(outer)
            if name in summary.globals:
                return None
            is_parameter = any(param.name.id == name for param in outer.params)
            if is_parameter or (name in summary.bound and name not in summary.nonlocals):
                return outer
    return None


def _is_body(inner: nodes.Node, function: nodes.FunctionDef | nodes.Lambda) -> bool:
    return inner is function.body or isinstance(inner, nodes.Stmt)


def _governs(assignment: nodes.Stmt, around: Sequence[nodes.Node]) -> bool:
    """Whether the place comes later in the assignment's block, and not inside a function there."""
    block = siblings(assignment)
    for node in around:
        if isinstance(node, nodes.FunctionDef | nodes.Lambda):
            return False
        if node in block:
            return node.span.start >= assignment.span.end
    return False


def _reference(binding: Binding, node: nodes.Node) -> Reference:
    chain = [node]
    while isinstance(chain[-1], nodes.Attribute):
        chain.append(chain[-1].value)
    rests = ((dotted_name(each) or "").partition(".")[1:] for each in chain)
    paths = ("".join((binding.path, *rest)) for rest in rests)
    return Reference(binding, tuple(map(Use, chain, paths)))
