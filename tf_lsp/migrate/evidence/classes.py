"""The classes of Keras that an object has, in the index of the old release and of the new."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import cache, cached_property
from typing import Final, NamedTuple

from tf_lsp.api.index import Api
from tf_lsp.api.symbols import Missing, Symbol
from tf_lsp.fixes.places import is_stored
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.past import subclass_of
from tf_lsp.migrate.receivers import LAYER, MODEL, OPTIMIZER
from tf_lsp.migrate.route import Route
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import parent, walk

_SYMBOLIC: Final = "keras.KerasTensor"
# What an object that inference did not see is taken for, where its name or use suggests that kind.
_LIKELY: Final = (
    (OPTIMIZER, ("keras.optimizers.Adam", "keras.optimizers.SGD")),
    (LAYER, ("keras.layers.Layer",)),
    (MODEL, ("keras.Model", "keras.Sequential")),
)


class Lineage(NamedTuple):
    """The classes of one object with their bases. It is empty for what is not of Keras."""

    old: tuple[Symbol, ...] = ()
    new: tuple[Symbol, ...] = ()


class Classes:
    def __init__(self, route: Route, names: Names) -> None:
        self._names, self._old, self._new = names, names.api, route.api

    def of_object(self, node: nodes.Node) -> list[Lineage]:
        receivers = self._names.receivers
        if seen := receivers.traits(node):
            return self._lineages(seen)
        return self._lineages([x for kind, x in _LIKELY if receivers.may_be(node, kind)][:1])

    def of_class(self, cls: nodes.ClassDef) -> list[Lineage]:
        seen = (each for base in cls.args for each in self._names.receivers.traits(base.value))
        prefix = subclass_of("")
        return self._lineages([x.removeprefix(prefix) for x in each] for each in seen)

    def _lineages(self, class_names: Iterable[Collection[str]]) -> list[Lineage]:
        own = (frozenset(x for x in each if x.startswith("keras.")) for each in class_names)
        found = (_lineage(self._old, self._new, each) for each in own if _SYMBOLIC not in each)
        return [each for each in found if each.old and each.new]

    def had(self, lineage: Lineage, name: str) -> bool:
        return any(isinstance(self._old.instance_member(x, name), Symbol) for x in lineage.old)

    def has_lost(self, lineage: Lineage, name: str) -> bool:
        is_absent = all(self._new.instance_member(x, name) is Missing.ABSENT for x in lineage.new)
        return is_absent and self.had(lineage, name)

    def is_new_property(self, lineage: Lineage, name: str) -> bool:
        found = _member(self._new, lineage.new, name)
        return found is not None and found.kind == "property" and not self.had(lineage, name)

    def methods(self, lineage: Lineage, name: str) -> tuple[Symbol | None, Symbol | None]:
        """The member of the class itself, before and now."""
        return _member(self._old, lineage.old, name), _member(self._new, lineage.new, name)

    @cached_property
    def own_members(self) -> frozenset[str]:
        """The names that the project defines, or assigns to any object or class."""
        found = set(self._names.receivers.defined)
        for node in (x for file in self._names.files.values() for x in walk(file.source)):
            if isinstance(node, nodes.Attribute) and is_set(node):
                found.add(node.attr.id)
            elif isinstance(node, nodes.ClassDef):
                stores = (each for each in node.body if isinstance(each, nodes.Assign))
                found.update(target.text for each in stores for target in each.targets)
            elif isinstance(node, nodes.Call) and node.func.text == "setattr" and node.args[1:]:
                found.add(node.args[1].text.strip("\"'"))
        return frozenset(found)


def is_set(member: nodes.Attribute) -> bool:
    """Whether it gets a value, and need not have had one."""
    return is_stored(member) and not isinstance(parent(member), nodes.AugAssign)


@cache
def _lineage(old: Api, new: Api, class_names: frozenset[str]) -> Lineage:
    def classes(api: Api) -> tuple[Symbol, ...]:
        found = (api.lookup(f"tensorflow.{name}") for name in sorted(class_names))
        usable = (x for x in found if isinstance(x, Symbol) and not x.raises)
        return tuple(sorted(dict.fromkeys(usable), key=lambda each: -len(each.ancestry)))

    return Lineage(classes(old), classes(new))


def _member(api: Api, classes: tuple[Symbol, ...], name: str) -> Symbol | None:
    return next((x for each in classes if isinstance(x := api.member(each, name), Symbol)), None)
