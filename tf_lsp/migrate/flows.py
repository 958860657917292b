"""Following values and calls through a project's text, where inference may never arrive.

Functions are matched by name alone, so this finds too much: it serves only rewrites that are
harmless where they were not needed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.keras3.calls import argument_of
from tf_lsp.migrate.names import Names
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import ancestors, children, parent, walk


class Flows:
    def __init__(self, names: Names) -> None:
        self.functions: dict[str, list[nodes.FunctionDef]] = {}
        self._calls: dict[str, list[nodes.Call]] = {}
        self._sources = cache(lambda node: list(self._made_from(node)))
        for node in (each for file in names.files.values() for each in walk(file.source)):
            if isinstance(node, nodes.FunctionDef):
                self.functions.setdefault(_called_as(node), []).append(node)
            elif isinstance(node, nodes.Call):
                self._calls.setdefault(called_name(node) or "", []).append(node)

    def callees(self, node: nodes.Node) -> list[nodes.FunctionDef]:
        return self.functions.get(called_name(node) or "", [])

    def origins(
        self, value: nodes.Node, stops: Callable[[nodes.Node], bool] = lambda _: False
    ) -> Iterator[nodes.Node]:
        """The expressions from which the value may be made, up to those that `stops` names."""
        return reached([value], lambda node: () if stops(node) else self._sources(node))

    def may_be_fraction(self, value: nodes.Node) -> bool:
        """Whether a division or a float may give it, with nothing to round it on the way."""
        return any(
            each.op == "/"
            if isinstance(each, nodes.BinOp)
            else isinstance(each, nodes.Constant) and isinstance(each.value, float)
            for each in self.origins(value, _ends_arithmetic)
        )

    def may_be_none(self, value: nodes.Node) -> bool:
        return any(each.text == "None" for each in self.origins(value, _ends_arithmetic))

    def _made_from(self, node: nodes.Node) -> Iterator[nodes.Node]:
        if (held := written_as(node)) is not node:
            yield held
        elif isinstance(node, nodes.Name):
            yield from self._passed_as(node)
        else:
            yield from children(node)
            inner = walk([each for function in self.callees(node) for each in function.body])
            yield from (x.value for x in inner if isinstance(x, nodes.Return) and x.value)

    def _passed_as(self, name: nodes.Name) -> Iterator[nodes.Node]:
        for function in (each for each in ancestors(name) if isinstance(each, nodes.FunctionDef)):
            params = [each for each in function.params if each.name.id != "self"]
            for index, param in enumerate(params):
                if param.name.id == name.id:
                    calls = self._calls.get(_called_as(function), ())
                    yield from (arg.value for x in calls if (arg := argument_of(x, index, name.id)))
                    yield from [param.default] if param.default else ()


def reached(
    starts: Iterable[nodes.Node], following: Callable[[nodes.Node], Iterable[nodes.Node]]
) -> Iterator[nodes.Node]:
    """Each node once, the starts included."""
    pending, seen = list(starts), set[nodes.Node]()
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            yield node
            pending += following(node)


def _ends_arithmetic(node: nodes.Node) -> bool:
    return written_as(node) is node and not isinstance(node, nodes.Name | nodes.BinOp)


def _called_as(function: nodes.FunctionDef) -> str:
    owner = parent(function)
    if function.name.id == "__init__" and isinstance(owner, nodes.ClassDef):
        return owner.name.id
    return function.name.id
