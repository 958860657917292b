"""Following values and calls through a project's text, where inference may never arrive.

Functions are matched by name alone, so this finds too much: it serves only rewrites that are
harmless where they were not needed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, lru_cache
from typing import TypeVar

from tf_lsp.fixes.places import function_around
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.keras3.calls import argument_of
from tf_lsp.migrate.names import Names
from tf_lsp.names.bindings import names_bound_by
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import ancestors, children, parent, walk

# A variable with its function or file, or an attribute or key of any object.
_Key = tuple[object, str]
_T = TypeVar("_T")


class Flows:
    def __init__(self, names: Names) -> None:
        self.functions: dict[str, list[nodes.FunctionDef]] = {}
        self._calls: dict[str, list[nodes.Call]] = {}
        self._stores: list[nodes.Node] = []
        self._sources = cache(lambda node: list(self._made_from(node)))
        for node in (each for file in names.files.values() for each in walk(file.source)):
            if isinstance(node, nodes.FunctionDef):
                self.functions.setdefault(_called_as(node), []).append(node)
            elif isinstance(node, nodes.Call):
                self._calls.setdefault(called_name(node) or "", []).append(node)
            elif isinstance(node, nodes.Assign | nodes.WithItem):
                self._stores.append(node)

    def callees(self, node: nodes.Node) -> list[nodes.FunctionDef]:
        return self.functions.get(called_name(node) or "", [])

    def origins(
        self, value: nodes.Node, stops: Callable[[nodes.Node], bool] = lambda _: False
    ) -> Iterator[nodes.Node]:
        """The expressions from which the value may be made, up to those that `stops` names."""
        return reached([value], lambda node: () if stops(node) else self._sources(node))

    def held(self, value: nodes.Node) -> Iterator[nodes.Node]:
        """The expressions whose very object it may be, on any path."""
        return reached([value], self.same_as)

    def same_as(self, node: nodes.Node) -> Iterator[nodes.Node]:
        """One step of `held`."""
        if (sure := written_as(node)) is not node:
            yield sure
        elif isinstance(node, nodes.IfExp):
            yield from (node.body, node.orelse)
        elif isinstance(node, nodes.Call):
            yield from self._results(node)
        elif key := self._key(node):
            yield from self._assigned.get(key, ())
            yield from self._passed_as(node) if isinstance(node, nodes.Name) else ()

    def appended(self, variable: nodes.Node) -> list[nodes.Node]:
        """What is appended to the variable or attribute, under this name."""
        return self._appended.get(self._key(variable), [])

    def _key(self, node: nodes.Node) -> _Key | None:
        if not isinstance(node, nodes.Name):
            return _key_of(node)
        function = function_around(node)
        is_given = function and any(each.name.id == node.id for each in function.params)
        is_local = is_given or (function, node.id) in self._assigned
        return (function if is_local and function else node.source, node.id)

    @cached_property
    def _assigned(self) -> dict[_Key | None, list[nodes.Node]]:
        found: dict[_Key | None, list[nodes.Node]] = {}
        for store in self._stores:
            for target, value in self._pairs(store):
                found.setdefault(_key_of(target), []).append(value)
        return found

    @cached_property
    def _appended(self) -> dict[_Key | None, list[nodes.Node]]:
        found: dict[_Key | None, list[nodes.Node]] = {}
        for call in self._calls.get("append", ()):
            if isinstance(call.func, nodes.Attribute) and len(call.args) == 1:
                found.setdefault(self._key(call.func.value), []).append(call.args[0].value)
        found.pop(None, None)
        return found

    def _pairs(self, store: nodes.Node) -> Iterator[tuple[nodes.Node, nodes.Node]]:
        if isinstance(store, nodes.WithItem) and store.target:
            yield store.target, store.context
        if not isinstance(store, nodes.Assign) or store.value is None:
            return
        for target in store.targets:
            yield target, store.value
            wholes = (store.value, *self._results(store.value))
            for whole in wholes if isinstance(target, nodes.Display) else ():
                if isinstance(whole, nodes.Display) and isinstance(target, nodes.Display):
                    yield from zip(target.items, whole.items, strict=False)

    def _results(self, node: nodes.Node) -> Iterator[nodes.Node]:
        inner = walk([each for function in self.callees(node) for each in function.body])
        return (x.value for x in inner if isinstance(x, nodes.Return) and x.value)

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
            yield from self._results(node)

    def _passed_as(self, name: nodes.Name) -> Iterator[nodes.Node]:
        for function in (each for each in ancestors(name) if isinstance(each, nodes.FunctionDef)):
            params = [each for each in function.params if each.name.id != "self"]
            for index, param in enumerate(params):
                if param.name.id == name.id:
                    calls = self._calls.get(_called_as(function), ())
                    yield from (arg.value for x in calls if (arg := argument_of(x, index, name.id)))
                    yield from [param.default] if param.default else ()


@lru_cache(maxsize=1)
def flows_of(names: Names) -> Flows:
    return Flows(names)


def _key_of(node: nodes.Node) -> _Key | None:
    if isinstance(node, nodes.Name):
        return function_around(node) or node.source, node.id
    if isinstance(node, nodes.Subscript) and isinstance(node.index, nodes.Constant):
        return (dict, node.index.value) if isinstance(node.index.value, str) else None
    return (None, node.attr.id) if isinstance(node, nodes.Attribute) else None


def reached(starts: Iterable[_T], following: Callable[[_T], Iterable[_T]]) -> Iterator[_T]:
    """Each node once, the starts included."""
    pending, seen = list(starts), set[_T]()
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            yield node
            pending += following(node)


def looped_over(name: nodes.Name) -> nodes.Node | None:
    """The list of which a loop's variable is an item."""
    for around in ancestors(name):
        for loop in around.clauses if isinstance(around, nodes.Comprehension) else (around,):
            if isinstance(loop, nodes.For | nodes.ForClause) and _binds(loop.target, name):
                return _part_for(name, loop.target, loop.iter)
    return None


def _binds(target: nodes.Node, name: nodes.Name) -> bool:
    return name.id in names_bound_by([target])


def _part_for(name: nodes.Name, target: nodes.Node, items: nodes.Node) -> nodes.Node | None:
    if not isinstance(target, nodes.Display):
        return items
    if not isinstance(items, nodes.Call) or items.func.text not in ("zip", "enumerate"):
        return None
    pairs = zip(target.items[items.func.text == "enumerate" :], items.args, strict=False)
    return next((_part_for(name, x, arg.value) for x, arg in pairs if _binds(x, name)), None)


def _ends_arithmetic(node: nodes.Node) -> bool:
    return written_as(node) is node and not isinstance(node, nodes.Name | nodes.BinOp)


def _called_as(function: nodes.FunctionDef) -> str:
    owner = parent(function)
    if function.name.id == "__init__" and isinstance(owner, nodes.ClassDef):
        return owner.name.id
    return function.name.id
