"""All mutable state, with a trail of writes so that a branch can be tried and taken back."""

from __future__ import annotations

import enum
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, Final, Generic, TypeAlias, TypeVar

from tf_lsp.inference import journal
from tf_lsp.inference.values.base import Lost, Value, join

T = TypeVar("T")


class Unset(enum.Enum):
    UNSET = enum.auto()


UNSET: Final = Unset.UNSET
_UNWRITTEN: Final = object()
_OUTDATED: Final = attrgetter("outdates")


class Cell(Generic[T]):
    """One mutable place. It is `UNSET` on paths where it does not exist yet."""

    __slots__ = ("held", "holder", "is_rebound", "join", "outdates", "owner", "time")

    def __init__(self, join: Callable[[T, T, Lost], T], value: T | Unset = UNSET) -> None:
        self.join = join
        # Read it as `value`, which tells the journal.
        self.held = value
        # When it got that value, by the journal's clock.
        self.time = journal.current.now
        # Other cells that may be this same place, and what a write here leaves in them.
        self.outdates: tuple[tuple[Cell[T], ...], T] | None = None
        # Set on the paths on which the object that holds this cell has been made.
        self.owner: Cell[bool] | None = None
        # The object of whose state or attributes it is a part.
        self.holder: Value | None = None
        # Whether it is a variable that was assigned more than once.
        self.is_rebound = False

    @property
    def value(self) -> T | Unset:
        if self.time < journal.current.start:
            journal.current.accesses.reads[self] = self.held, self.time
        return self.held

    def note_read(self) -> None:
        if self.time < journal.current.start:
            journal.current.accesses.reads[self] = self.held, self.time

    def settle(self, value: T | Unset) -> None:
        """Give it a value on all paths, which the end of a branch does not take back."""
        _settle(self, None, value)


def _settle(cell: Cell[Any], _: None, value: object) -> None:
    now = journal.current
    if now.is_kept:
        now.undoing.append((setattr, cell, "held", cell.held))
        if now.start:
            now.accesses.changes[cell] = _settle, cell, None, value
    cell.held, cell.time = value, now.now


def is_set(cell: Cell[Any], _: None = None) -> bool:
    """For a statement that does not care which value it has."""
    answer = cell.held is not UNSET
    journal.observe(is_set, cell, None, answer, cell.time)
    return answer


def holds_a(cell: Cell[Any], kind: type) -> bool:
    answer = isinstance(cell.held, kind)
    journal.observe(holds_a, cell, kind, answer, cell.time)
    return answer


# What one path through the program left in each cell that it wrote.
Changes: TypeAlias = dict[Cell[Any], Any]
# Gives one value for those that paths left in a variable, where that says more than their join.
Chooser: TypeAlias = Callable[[Sequence[Value]], Value | None]


def _paths_with(cell: Cell[Any], paths: Sequence[Changes]) -> Sequence[Changes]:
    """A path that did not make an object says nothing of its state."""
    owner = cell.owner
    if owner is None or owner.value is not UNSET:
        return paths
    return [path for path in paths if owner in path] or paths


class Heap:
    __slots__ = ("_trail", "forks")

    def __init__(self) -> None:
        # Each cell that was written, with the value and the time that it had.
        self._trail: list[tuple[Cell[Any], Any, int]] = []
        # Counts the points where paths may part, which tells whether an object predates one.
        self.forks = 0

    def write(self, cell: Cell[T], value: T | Unset) -> None:
        self._trail.append((cell, cell.held, cell.time))
        cell.held, cell.time = value, journal.current.now
        if cell.outdates:
            others, unknown = cell.outdates
            self.restore(dict.fromkeys(others, unknown))

    def restore(self, changes: Changes) -> None:
        """Write these cells, and no others."""
        self._trail += [(cell, cell.held, cell.time) for cell in changes]
        now = journal.current.now
        for cell, value in changes.items():
            cell.held = value
            cell.time = now

    def position(self) -> int:
        return len(self._trail)

    def fork(self) -> int:
        self.forks += 1
        return len(self._trail)

    def changes(self, position: int) -> Changes:
        return {cell: cell.held for cell, _, _ in self._trail[position:]}

    def earlier_values(self, position: int) -> Changes:
        """What each cell that was written since then held before."""
        earlier, now = {}, journal.current
        for cell, old, time in reversed(self._trail[position:]):
            earlier[cell] = old
            if time < now.start:
                now.accesses.reads[cell] = old, time
        return earlier

    def has_written_older(self, position: int, time: int) -> bool:
        return any(was < time for _, _, was in self._trail[position:])

    def undo(self, position: int) -> None:
        for cell, old, time in reversed(self._trail[position:]):
            cell.held = old
            cell.time = time
        del self._trail[position:]
        self.forks += 1

    def keep_only_new(self, position: int) -> None:
        """Undo the writes since then to older cells, and make those to new cells permanent."""
        changes = self.changes(position)
        self.undo(position)
        for cell, value in changes.items():
            if cell.value is UNSET:
                cell.settle(value)

    def apply(self, changes: Changes) -> None:
        if any(map(_OUTDATED, changes)):
            for cell, value in changes.items():
                self.write(cell, value)
        else:
            self.restore(changes)

    def merge(self, paths: Sequence[Changes], choose: Chooser | None = None) -> Lost:
        """Make the state hold on every one of these paths, which all began at the present one."""
        lost: Lost = []
        if len(paths) == 1:
            self.apply(paths[0])
            return lost
        agreed: Changes = {}
        shared: set[Cell[Any]] = set()
        for path in paths:
            if agreed:
                shared.update([x for x in path.keys() & agreed.keys() if path[x] is not agreed[x]])
            agreed.update(path)
        disputed: list[tuple[Cell[Any], list[Any]]] = []
        everywhere = set(paths[0]).intersection(*paths[1:]) if paths else set()
        # Most are new, and have the same value on all paths that have them. The old value is an
        # input only where some path leaves it.
        for cell in [
            x for x in agreed if x in shared or (x not in everywhere and x.value is not UNSET)
        ]:
            left = (path.get(cell, _UNWRITTEN) for path in _paths_with(cell, paths))
            held = {
                id(value): value
                for each in left
                if (value := cell.value if each is _UNWRITTEN else each) is not UNSET
            }
            if len(held) > 1:
                disputed.append((cell, list(held.values())))
                del agreed[cell]
            else:
                agreed[cell] = next(iter(held.values()), UNSET)
        self.apply(agreed)
        # Last, so that a join can look into the lists that only one path made.
        for cell, (joined, *others) in disputed:
            if choose and cell.join is join and (choice := choose([joined, *others])):
                joined, others = choice, []
            for other in others:
                joined = cell.join(joined, other, lost)
            self.write(cell, joined)
        return lost
