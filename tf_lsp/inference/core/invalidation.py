"""What is no longer known once a value has been handed to code that we cannot see."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import filterfalse
from typing import Final

from tf_lsp.inference.core.dependencies import Dependencies
from tf_lsp.inference.values.base import Const, Scalar, Unknown, Value, is_none
from tf_lsp.inference.values.containers import UNKNOWN_ENTRIES, UNKNOWN_ITEMS, Dict, List, Sequence
from tf_lsp.inference.values.heap import UNSET, Cell, Heap
from tf_lsp.inference.values.objects import ApiValue, Class, External, Function, Instance
from tf_lsp.inference.values.scopes import FileNames, Scope, summary_of
from tf_lsp.inference.values.state import Stateful
from tf_lsp.syntax.nodes import FunctionDef, Source

FORGOTTEN: Final = Unknown("handed to code that is not followed")
_STATELESS: Final = frozenset({Const, Scalar, Unknown, External, ApiValue})


class TrackedHeap(Heap):
    """A heap that notes which of the program's text its invalidations rested on."""

    __slots__ = ("dependencies", "late_attributes", "trusts_objects")

    def __init__(self, dependencies: Dependencies) -> None:
        super().__init__()
        self.dependencies = dependencies
        # For each file, the attributes that it assigns outside `__init__`.
        self.late_attributes: dict[Source, frozenset[str]] = {}
        # A sketch takes it that unseen code leaves layers and other objects as they are.
        self.trusts_objects = False


def forget(
    heap: TrackedHeap, values: Iterable[Value], *, containers: bool = True, functions: bool = True
) -> None:
    """Switch off `containers` or `functions` where those are known to be left alone."""
    pending = list(values)
    seen: set[Value] = set()
    while pending:
        value = pending.pop()
        if type(value) in _STATELESS or value in seen:
            continue
        if heap.trusts_objects and _is_trusted(heap, value):
            continue
        seen.add(value)
        pending += value.parts()
        if isinstance(value, Stateful):
            value.forget_state(heap)
            if isinstance(value, Instance):
                _forget_changeable_attributes(heap, value)
        elif isinstance(value, Function):
            if functions:
                _forget_effects(heap, value, pending)
        elif isinstance(value, List):
            if containers and value.items is not UNKNOWN_ITEMS:
                heap.write(value.cell, UNKNOWN_ITEMS)
        elif isinstance(value, Dict) and containers and value.entries is not UNKNOWN_ENTRIES:
            heap.write(value.cell, UNKNOWN_ENTRIES)


def _is_trusted(heap: TrackedHeap, value: Value) -> bool:
    return heap.trusts_objects and isinstance(value, Instance | Function)


class CellEnds:
    """Forgets what has been run at the end of each notebook cell.

    An object that an earlier end has visited is visited again only if it has been written since.
    """

    def __init__(self, heap: TrackedHeap) -> None:
        self._heap, self._position = heap, heap.position()
        self._visited: set[Value] = set()
        self._containers: dict[object, Value] = {}

    def forget(self, values: Iterable[Value]) -> None:
        heap, visited = self._heap, self._visited
        holders = (x.holder or self._containers.get(x) for x in heap.changes(self._position))
        changed = [each for each in holders if each and each in visited]
        visited.difference_update(changed)
        pending = [*changed, *filterfalse(visited.__contains__, values)]
        while pending:
            value = pending.pop()
            if value in visited or _is_trusted(heap, value):
                continue
            visited.add(value)
            pending += value.parts()
            if isinstance(value, Stateful):
                value.forget_state(heap, end_of_cell=True)
            elif isinstance(value, List | Dict):
                self._containers[value.cell] = value
        self._position = heap.position()


def _forget_changeable_attributes(heap: TrackedHeap, instance: Instance) -> None:
    """Outsiders fill in what is None, and call the methods that assign attributes."""
    if not (attributes := instance.attributes):
        return
    changeable = late_attributes(heap, instance.cls) if instance.cls else set()
    for name, cell in attributes.items():
        if (value := cell.value) is not UNSET and (name in changeable or is_none(value)):
            forget_cell(heap, cell)


def forget_attributes(heap: TrackedHeap, owner: Value) -> None:
    """Any attribute of one of the user's objects or classes may have been assigned."""
    if isinstance(owner, Instance):
        owner.exact = False
        for cell in owner.attributes.values():
            forget_cell(heap, cell)
    elif isinstance(owner, Class):
        forget_data(heap, owner.cells.values())


def forget_data(heap: TrackedHeap, cells: Iterable[Cell[Value]]) -> None:
    """Assume that `setattr` with a computed name replaces data, but no function or module."""
    for cell in cells:
        if isinstance(cell.value, Const | Sequence | Dict):
            forget_cell(heap, cell)


def late_attributes(heap: TrackedHeap, cls: Class) -> set[str]:
    """The attributes that may be assigned after an object of this class has been made."""
    found: set[str] = set()
    for source in {base.node.source for base in cls.mro if isinstance(base, Class)}:
        if source not in heap.late_attributes:
            heap.late_attributes[source] = FileNames.of(source).late_attributes
        found |= heap.late_attributes[source]
    return found


def _forget_effects(heap: TrackedHeap, function: Function, pending: list[Value]) -> None:
    """The function may be called at any time, and so change all that it can reach."""
    home = function.closure
    if home.shared is not None:
        # What its module holds is forgotten already, so the body need not be parsed.
        _forget_variables(heap, home, home.shared, pending)
        return
    summary = summary_of(function.node)
    if isinstance(function.node, FunctionDef):
        heap.dependencies.reached[function.node, function.closure] = summary
    for scope in function.closure.outward():
        shared = summary.nonlocals if scope.kind != "module" else summary.globals
        _forget_variables(heap, scope, shared, pending)
    own = {param.name.id for param in function.node.params} | summary.bound
    for name in summary.read - own:
        reached = function.closure.find(name)
        if reached is None:
            continue
        pending.append(reached)
        if isinstance(reached, Instance):
            for attribute in summary.stored_attributes & reached.attributes.keys():
                forget_cell(heap, reached.attributes[attribute])


def _forget_variables(
    heap: TrackedHeap, scope: Scope, names: Iterable[str], pending: list[Value]
) -> None:
    for name in names:
        if value := scope.own(name):
            pending.append(value)
            forget_cell(heap, scope.cells[name])


def forget_cell(heap: TrackedHeap, cell: Cell[Value]) -> None:
    if cell.value is not FORGOTTEN:
        heap.write(cell, FORGOTTEN)
