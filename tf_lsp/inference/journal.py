"""What a run reads and changes, so that it can be rewound and its statements can be reused.

Cells report their own reads and writes. Whatever else changes after the statement that made it
must go through `alter` or `insert`. The journal is global because values do not know their run;
only one run is under way at a time.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterator, MutableMapping
from contextlib import contextmanager
from typing import Any, Final, TypeAlias, TypeVar

T = TypeVar("T")
_MOST_RECYCLED: Final = 64
Question: TypeAlias = Callable[[Any, Any], object]
# A function that changes something, with its arguments.
Change: TypeAlias = tuple[Callable[[Any, Any, Any], object], Any, Any, Any]


class Accesses:
    """Those of one statement, including the statements inside it."""

    __slots__ = ("changes", "made", "made_before", "observations", "reads", "start")

    def __init__(self, start: int, made_before: tuple[Any, ...] = ()) -> None:
        self.start = start
        # What the statement itself gave to `recycled`, now and when it last ran.
        self.made: tuple[Any, ...] = ()
        self.made_before = made_before
        # What it found in older cells and by questions, with the time since which that was so.
        self.reads: dict[Any, tuple[object, int]] = {}
        self.observations: dict[tuple[Question, Any, Hashable], tuple[object, int]] = {}
        # Those that are not on the heap's trail, by what they change.
        self.changes: dict[Hashable, Change] = {}

    def absorb(self, inner: Accesses) -> None:
        if start := self.start:
            reads = self.reads
            for cell, found in inner.reads.items():
                if found[1] < start:
                    reads[cell] = found
            if observed := inner.observations:
                self.observations.update([x for x in observed.items() if x[1][1] < start])
            if inner.changes:
                self.changes.update(inner.changes)


class History:
    """Stands for a sequence of alterations. Making the same ones again gives the same object."""

    __slots__ = ("_alteration", "_next")

    def __init__(self) -> None:
        self._alteration: tuple[object, Hashable, object] = None, None, None
        self._next: History | None = None

    def after(self, target: object, key: Hashable, value: object) -> History:
        before = self._alteration
        if not (self._next and before[0] is target and before[1] == key and before[2] is value):
            self._alteration, self._next = (target, key, value), History()
        return self._next


class Journal:
    __slots__ = ("accesses", "alterations", "is_kept", "now", "start", "undoing")

    def __init__(self, *, is_kept: bool) -> None:
        self.is_kept = is_kept
        # It advances at the start and the end of each statement that may be reused.
        self.now = 1
        # The innermost such statement. State that is older than `start` is its input.
        self.accesses = Accesses(0)
        self.start = 0
        self.alterations = History()
        self.undoing: list[Change] = []

    def open(self, made_before: tuple[Any, ...]) -> Accesses:
        """Begin a statement, and give the accesses of the one around it."""
        outer = self.accesses
        self.start = self.now = self.now + 1
        self.accesses = Accesses(self.start, made_before)
        return outer

    def close(self, outer: Accesses) -> Accesses:
        inner, self.accesses, self.start = self.accesses, outer, outer.start
        self.now += 1
        outer.absorb(inner)
        return inner

    def rewind(self) -> None:
        for change, target, key, value in reversed(self.undoing):
            change(target, key, value)
        self.undoing.clear()


current = Journal(is_kept=False)


@contextmanager
def writing_to(journal: Journal) -> Iterator[None]:
    global current
    before, current = current, journal
    try:
        yield
    finally:
        current = before


def observe(
    question: Question, subject: object, detail: Hashable, answer: object, since: int
) -> None:
    """The running statement rests on this answer. Asking the question must observe it again."""
    if since < current.start:
        current.accesses.observations[question, subject, detail] = answer, since


def recycled(new: T, are_equal: Callable[[T, T], bool]) -> T:
    """In place of a new object, its equal from the statement's last run, so that users stand."""
    accesses = current.accesses
    if accesses.start and (count := len(accesses.made)) < _MOST_RECYCLED:
        for old in accesses.made_before[count : count + 1]:
            if type(old) is type(new) and are_equal(old, new):
                new = old
        accesses.made += (new,)
    return new


@contextmanager
def unnoted() -> Iterator[None]:
    """For reads of which `observe` gives the gist."""
    start, current.start = current.start, 0
    try:
        yield
    finally:
        current.start = start


def assign(target: object, name: str, value: object) -> None:
    """Set an attribute of which no statement's result depends on the old value."""
    if current.is_kept:
        if (old := getattr(target, name)) is not value:
            current.undoing.append((setattr, target, name, old))
        if current.start:
            current.accesses.changes[id(target), name] = assign, target, name, value
    setattr(target, name, value)


def note_alteration(target: object, key: Hashable, value: object) -> None:
    """Make every later statement rest on this one, so that none is reused without it."""
    if current.is_kept:
        assign(current, "alterations", current.alterations.after(target, key, value))


def alter(target: object, name: str, value: object) -> None:
    """Set an attribute whose reads are not noted."""
    if current.is_kept and getattr(target, name) is not value:
        note_alteration(target, name, value)
        assign(target, name, value)
    else:
        setattr(target, name, value)


def insert(mapping: MutableMapping[Any, Any], key: Hashable, value: object) -> None:
    """As `alter`, for an entry of a dict."""
    if current.is_kept and (key not in mapping or mapping[key] is not value):
        note_alteration(mapping, key, value)
        _put(mapping, key, value)
    else:
        mapping[key] = value


def _put(mapping: MutableMapping[Any, Any], key: Hashable, value: object) -> None:
    if key in mapping:
        current.undoing.append((operator.setitem, mapping, key, mapping[key]))
    else:
        current.undoing.append((type(mapping).pop, mapping, key, None))
    if current.start:
        current.accesses.changes[id(mapping), key] = _put, mapping, key, value
    mapping[key] = value
