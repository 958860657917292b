"""What a migration gives back."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tf_lsp.api.release import Version
from tf_lsp.migrate.drafts import Draft
from tf_lsp.syntax.nodes import Edit, Source, Span
from tf_lsp.syntax.positions import LineIndex


class Place(NamedTuple):
    """In the migrated text. Rows count from 1, within their cell in a notebook."""

    path: Path | None
    # Among the code cells, from 0.
    cell: int | None = None
    # 0 for the whole file.
    row: int = 0


class Leftover(NamedTuple):
    cause: str
    way_out: str
    places: tuple[Place, ...]


class Remark(NamedTuple):
    cause: str
    way_out: str
    place: Place


@dataclass(slots=True, frozen=True)
class Migration:
    target: Version
    # For the files that change, keyed by the sources that were given.
    texts: Mapping[Source, str]
    changes: Mapping[Source, Sequence[Edit]]
    # New helper modules.
    created: Mapping[Path, str]
    # Requirements to install, as pip reads them.
    packages: Sequence[str]
    # What still fails on the target.
    leftovers: Sequence[Leftover]
    # What runs, and deserves a look.
    notes: Sequence[Leftover]
    # Set when something has no way forward: the newest release that has all of it.
    newest_release: Version | None
    # Whether nothing else would be left to do there.
    runs_on_newest: bool
    # The route, and why it was chosen.
    route: str
    # The release after `newest_release`, and the names that it is the first to lack.
    lost_next: tuple[Version, Sequence[str]] | None = None

    def edits(self, source: Source) -> list[Edit]:
        """Edits of the given text. None crosses the end of a notebook's cell."""
        return list(self.changes.get(source, ()))

    @property
    def install_command(self) -> str | None:
        quoted = (f'"{each}"' if "*" in each else each for each in self.packages)
        return f"pip install {' '.join(quoted)}" if self.packages else None


def place_of(draft: Draft, offset: int) -> Place:
    content = draft.buffer.content
    if isinstance(content, str):
        return Place(draft.original.path, None, LineIndex(content).position(offset)[0] + 1)
    cell, offset = content.to_cell(offset)
    return Place(draft.original.path, cell, LineIndex(content.cells[cell]).position(offset)[0] + 1)


def grouped(remarks: Iterable[Remark]) -> list[Leftover]:
    places: dict[tuple[str, str], dict[Place, None]] = {}
    for cause, way_out, place in remarks:
        places.setdefault((cause, way_out), {})[place] = None
    return [Leftover(*key, tuple(found)) for key, found in places.items()]


def rows_of(draft: Draft, span: Span) -> list[Place]:
    first, last = place_of(draft, span.start), place_of(draft, span.end)
    return [first._replace(row=row) for row in range(first.row, last.row + 1)]
