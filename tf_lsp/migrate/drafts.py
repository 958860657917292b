"""The project's files while they are being rewritten, all in memory."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Final

from tf_lsp.check.fixing import MAX_ROUNDS, compose, fit_fix, fix_until_stable
from tf_lsp.fixes.fix import Fix
from tf_lsp.inference.core.run import ModuleLoader
from tf_lsp.migrate.helpers import is_helper
from tf_lsp.migrate.past import Past, Traits
from tf_lsp.project.buffers import Buffer, Content
from tf_lsp.syntax.nodes import Attribute, Call, Edit, Name, Node, Source, Span, Subscript
from tf_lsp.syntax.notebook import join_cells

_WITH_VALUE: Final = (Name, Attribute, Call, Subscript)
_CELL_END: Final = len(join_cells([""]).text)


@dataclass(slots=True)
class Mark:
    """Something to tell the user about a place, which moves as the text changes."""

    cause: str
    way_out: str
    offset: int
    # Whether it is left to do, and not only worth a look.
    is_left: bool = False


class Draft:
    def __init__(self, original: Source) -> None:
        self.original = original
        self.buffer = Buffer(original.path, _content_of(original))
        # All changes so far, as edits of the original text.
        self.edits: list[Edit] = []
        self.marks: list[Mark] = []
        self.past = Past()
        # Whether the original imports the separate package, and not `tf.keras`.
        self.had_keras_package = False
        self._steps: list[Sequence[Edit]] = []

    @property
    def source(self) -> Source:
        return self.buffer.source

    def mark(self, cause: str, way_out: str, offset: int) -> None:
        self.marks.append(Mark(cause, way_out, offset))

    def leave(self, cause: str, way_out: str, offset: int) -> None:
        self.marks.append(Mark(cause, way_out, offset, is_left=True))

    def values_at(self, node: Node) -> set[Traits]:
        """What an expression of the present text was in the original."""
        end: int | None = node.span.end if isinstance(node, _WITH_VALUE) else None
        for edits in reversed(self._steps):
            end = None if end is None else _end_before(end, edits)
        return set() if end is None else self.past.values.get(end, set())

    def moved(self, offset: int) -> int:
        """Where a place in the original text is now."""
        return reduce(_moved, self._steps, offset)

    def idle_spans(self) -> list[Span]:
        return [Span(self.moved(start), self.moved(end)) for start, end in self.past.idle]

    def is_idle(self, offset: int) -> bool:
        """Whether the place lies in a function that nothing calls."""
        return any(start <= offset < end for start, end in self.idle_spans())

    def apply(self, fixes: Iterable[Fix]) -> bool:
        """Apply those that do not compete, and say whether the text changed."""
        before = self.buffer.text
        rounds = iter([[fit_fix(fix, self.buffer.content) for fix in fixes if fix.edits]])
        edits = fix_until_stable(self.buffer, partial(next, rounds, [])).edits
        self.edits = compose(self.edits, edits, before)
        self._steps += [edits] if edits else []
        for mark in self.marks:
            mark.offset = _moved(mark.offset, edits)
        return bool(edits)


class Drafts:
    def __init__(self, sources: Sequence[Source], load_module: ModuleLoader | None) -> None:
        self.files = [Draft(source) for source in sources if not is_helper(source.text)]
        self._by_path = {draft.original.path: draft for draft in self.files if draft.original.path}
        self._load_module = load_module

    def load(self, importer: Source, name: str, level: int) -> Source | None:
        """A module of the project, in its present state."""
        found = self._load_module(importer, name, level) if self._load_module else None
        draft = self._by_path.get(found.path) if found and found.path else None
        return draft.source if draft else found

    def rewrite(self, find_fixes: Callable[[], Iterable[tuple[Draft, Fix]]]) -> None:
        """Apply what is found, round after round. All files are read before any changes."""
        for _ in range(MAX_ROUNDS):
            found: dict[Draft, list[Fix]] = {}
            for draft, fix in find_fixes():
                found.setdefault(draft, []).append(fix)
            changes = [draft.apply(fixes) for draft, fixes in found.items()]
            if not any(changes):
                return


def _content_of(source: Source) -> Content:
    starts = source.cell_starts
    ends = (*starts[1:], len(source.text))
    cells = (source.text[start : end - _CELL_END] for start, end in zip(starts, ends, strict=False))
    return join_cells(cells) if starts else source.text


def _moved(offset: int, edits: Sequence[Edit]) -> int:
    growth = 0
    for start, end, text in edits:
        if start < offset < end:
            return start + growth
        if end <= offset:
            growth += len(text) - (end - start)
    return offset + growth


def _end_before(end: int, edits: Sequence[Edit]) -> int | None:
    """Where an expression ended before the edits; None if they made it."""
    growth = 0
    for start, stop, text in edits:
        if end <= start + growth:
            break
        if end <= start + growth + len(text):
            return stop if start < stop and end == start + growth + len(text) else None
        growth += len(text) - (stop - start)
    return end - growth
