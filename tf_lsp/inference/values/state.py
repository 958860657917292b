"""State that models keep on objects: whether a session is closed, which layers a model has."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from itertools import islice
from typing import Any, Generic, TypeVar, cast

from tf_lsp.inference import journal
from tf_lsp.inference.values.base import Lost, Value, join
from tf_lsp.inference.values.heap import UNSET, Cell, Heap, is_set

G = TypeVar("G")
T = TypeVar("T")


class StateKey(Generic[T]):
    """Names one piece of an object's state. Its values are immutable, and None means unknown.

    Paths that disagree give None, unless `join` says better. When the object is handed to code
    that we cannot see the state becomes None, unless `forget` says what is still true. The end of
    a notebook cell does the same, unless `across_cells`.
    """

    __slots__ = ("_join", "across_cells", "forget", "initial", "name")

    def __init__(
        self,
        name: str,
        initial: T | None = None,
        *,
        join: Callable[[T, T], T | None] | None = None,
        forget: Callable[[T], T | None] | None = None,
        across_cells: bool = False,
    ) -> None:
        self.name = name
        self.initial = initial
        self._join = join
        self.forget = forget
        self.across_cells = across_cells

    def join(self, left: T | None, right: T | None, lost: Lost) -> T | None:
        if left is None or right is None:
            return None
        if self._join:
            return self._join(left, right)
        if isinstance(left, Value) and isinstance(right, Value):
            return cast("T", join(left, right, lost))
        return left if left == right else None

    def forgotten(self, value: T | None) -> T | None:
        return self.forget(value) if self.forget and value is not None else None


def keep(value: T) -> T:
    """The `forget` of state that no other code can change."""
    return value


def ordered_union(left: tuple[T, ...], right: tuple[T, ...]) -> tuple[T, ...]:
    """The `join` of state that lists what may have happened."""
    return tuple(dict.fromkeys((*left, *right)))


# How much of an object's initial state still holds, from most to least.
_FRESH, _CELL_ENDED, _HANDED_OUT = range(3)
_STALENESS: StateKey[int] = StateKey("staleness", _FRESH, join=max, forget=keep, across_cells=True)


class Stateful(Value):
    """A value with an identity and state of its own."""

    __slots__ = ("born", "forks_when_made", "state")

    def __init__(self, heap: Heap) -> None:
        # Paths may have parted since it was made if the heap's count differs from this.
        self.forks_when_made = heap.forks
        self.born = journal.current.now
        # A cell stays here once it is made, so one that is `UNSET` counts as missing.
        self.state: dict[StateKey[Any], Cell[Any]] = {}

    @property
    def identity(self) -> Hashable:
        return self

    def one_of(self, heap: Heap, options: Sequence[Value]) -> Value | None:
        """A value that stands for whichever of these a condition chose. This is one of them."""
        return None

    def new_cell(self, join: Callable[[T, T, Lost], T]) -> Cell[T]:
        return Cell(join)

    def get(self, key: StateKey[T]) -> T | None:
        """The state now. For models only: a rule runs later, and must read facts instead."""
        cell: Cell[T | None] | None = self.state.get(key)
        if cell is None:
            if self.born < journal.current.start:
                journal.observe(_lacks, self, key, True, self.born)
        elif (value := cell.value) is not UNSET:
            return value
        if key.initial is None or key.forget is keep:
            return key.initial
        staleness = self.get(_STALENESS)
        if staleness == _HANDED_OUT or (staleness == _CELL_ENDED and not key.across_cells):
            return key.forgotten(key.initial)
        return key.initial

    def view(self, key: StateKey[T], gist: Callable[[T | None], G]) -> G:
        """`gist(self.get(key))`, for a statement that may be reused while that stays equal.

        Beyond its argument, `gist` must read only what never changes.
        """
        cell = self.state.get(key)
        if cell is None or cell.held is UNSET:
            return gist(self.get(key))
        with journal.unnoted():
            answer = gist(cell.held)
        journal.observe(_view, self, (key, gist), answer, cell.time)
        return answer

    def set(self, heap: Heap, key: StateKey[T], value: T | None) -> None:
        cell = self.state.get(key)
        if cell is None:
            cell = self.state[key] = self.new_cell(key.join)
            cell.time, cell.holder = self.born, self
        if self.forks_when_made != heap.forks and not is_set(cell):
            # Another path may reach the next join without this write.
            cell.settle(self.get(key))
        heap.write(cell, value)

    @property
    def was_handed_out(self) -> bool:
        return self.get(_STALENESS) == _HANDED_OUT

    def forget_state(self, heap: Heap, *, end_of_cell: bool = False) -> None:
        journal.observe(_has_no_more, self, len(self.state), True, self.born)
        for key, cell in self.state.items():
            if not (end_of_cell and key.across_cells) and key.forget is not keep:
                held = cell.value
                if held is not UNSET and (left := key.forgotten(held)) is not held:
                    heap.write(cell, left)
        staleness = _CELL_ENDED if end_of_cell else _HANDED_OUT
        if (self.get(_STALENESS) or _FRESH) < staleness:
            self.set(heap, _STALENESS, staleness)

    def parts(self) -> list[Value]:
        found: list[Value] = []
        journal.observe(_has_no_more, self, len(self.state), True, self.born)
        for cell in self.state.values():
            held = cell.value
            if type(held) is tuple:
                found += [item for item in held if isinstance(item, Value)]
            elif isinstance(held, Value):
                found.append(held)
        return found


def _view(owner: Stateful, asked: tuple[StateKey[Any], Callable[[Any], object]]) -> object:
    return owner.view(*asked)


def _lacks(owner: Stateful, key: StateKey[Any]) -> bool:
    if key in owner.state:
        return not is_set(owner.state[key])
    journal.observe(_lacks, owner, key, True, owner.born)
    return True


def _has_no_more(owner: Stateful, count: int) -> bool:
    """Whether its first `count` cells are all that it has."""
    journal.observe(_has_no_more, owner, len(owner.state), True, owner.born)
    return not any(map(is_set, islice(owner.state.values(), count, None)))
