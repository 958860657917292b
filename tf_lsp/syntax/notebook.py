"""A notebook as one program: its code cells joined in order, and the way back to each."""

import json
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple

from tf_lsp.syntax.edits import apply_edits
from tf_lsp.syntax.json_text import element_starts, member_start, string_edits
from tf_lsp.syntax.nodes import Edit

# The blank row tells "after this cell's last line" from "before the next cell's first".
_CELL_END = "\n\n"
_SOURCE_KEYS = {3: "input", 4: "source"}


class NotebookError(ValueError):
    """The text is not a notebook that can be read."""


@dataclass(frozen=True, slots=True)
class JoinedCells:
    """Cells are counted from 0, in the order given to `join_cells`."""

    cells: tuple[str, ...]
    text: str
    cell_starts: tuple[int, ...]

    def to_cell(self, offset: int) -> tuple[int, int]:
        """The cell at an offset of `text`, and the offset in it. There must be a cell."""
        cell = max(bisect_right(self.cell_starts, offset) - 1, 0)
        return cell, self._clamp(cell, offset - self.cell_starts[cell])

    def from_cell(self, cell: int, offset: int) -> int:
        """The offset in `text` of an offset in a cell."""
        return self.cell_starts[cell] + self._clamp(cell, offset)

    def split_edits(self, edits: Iterable[Edit]) -> dict[int, list[Edit]]:
        """Edits of `text` as edits of each cell. New text goes where its edit starts."""
        by_cell: dict[int, list[Edit]] = {}
        for edit in edits:
            first, start = self.to_cell(edit.start)
            last, _ = self.to_cell(max(edit.start, edit.end - 1))
            end = self._clamp(last, edit.end - self.cell_starts[last])
            text = edit.text
            if text and edit.start > self.cell_starts[first] + len(self.cells[first]):
                text = "\n" + text.removesuffix("\n")
            for cell in range(first, last + 1):
                stop = end if cell == last else len(self.cells[cell])
                by_cell.setdefault(cell, []).append(Edit(start, stop, text))
                start, text = 0, ""
        return by_cell

    def _clamp(self, cell: int, offset: int) -> int:
        return min(max(offset, 0), len(self.cells[cell]))


def join_cells(cell_texts: Iterable[str]) -> JoinedCells:
    """Join the texts of Python cells. Parse the result with its `cell_starts`."""
    cells = tuple(cell_texts)
    starts = accumulate((len(cell) + len(_CELL_END) for cell in cells), initial=0)
    return JoinedCells(cells, "".join(cell + _CELL_END for cell in cells), tuple(starts)[:-1])


class Notebook(NamedTuple):
    """The Python cells of an .ipynb file. Under a kernel of another language there are none."""

    json_text: str
    format: int
    language: str
    joined: JoinedCells
    # For each joined cell, its number among all cells, counted from 1.
    cell_numbers: tuple[int, ...]

    @property
    def text(self) -> str:
        return self.joined.text

    @property
    def cell_starts(self) -> tuple[int, ...]:
        return self.joined.cell_starts

    def cell_number(self, offset: int) -> int:
        return self.cell_numbers[self.joined.to_cell(offset)[0]]

    def with_edits(self, edits: Iterable[Edit]) -> str:
        """The file's JSON after edits of `text`; nothing else in it changes."""
        text, key = self.json_text, _SOURCE_KEYS[self.format]
        cell_offsets = self._cell_offsets()
        json_edits: list[Edit] = []
        for cell, cell_edits in self.joined.split_edits(edits).items():
            start = member_start(text, cell_offsets[self.cell_numbers[cell] - 1], key)
            source, _ = json.JSONDecoder(strict=False).raw_decode(text, start)
            json_edits += string_edits(text, start, cell_edits, _joiner(source, self.format))
        return apply_edits(text, json_edits)

    def _cell_offsets(self) -> list[int]:
        text = self.json_text
        sheets = [text.index("{")]
        if self.format == 3:
            sheets = element_starts(text, member_start(text, sheets[0], "worksheets"))
        return [
            offset
            for sheet in sheets
            for offset in element_starts(text, member_start(text, sheet, "cells"))
        ]


def read_notebook(json_text: str) -> Notebook:
    """Read format 3 or 4. Raises `NotebookError`, whose message reads well after a file name."""
    document = _load(json_text)
    version = document.get("nbformat", 4 if "cells" in document else None)
    if version is None:
        raise NotebookError("it is JSON, but has neither `nbformat` nor `cells`")
    if version not in tuple(_SOURCE_KEYS):
        raise NotebookError(f"notebook format {version!r} is not supported, only 3 and 4 are")
    sheets = _objects(document, "worksheets") if version == 3 else [document]
    cells = [cell for sheet in sheets for cell in _objects(sheet, "cells")]
    language = _language(document, "metadata.kernelspec.language", "metadata.language_info.name")
    sources = {
        number: _source(cell, number, version)
        for number, cell in enumerate(cells, 1)
        if language == "python" and _is_python_code(cell, version)
    }
    return Notebook(json_text, version, language, join_cells(sources.values()), tuple(sources))


def _load(json_text: str) -> dict[str, Any]:
    try:
        document = json.loads(json_text.removeprefix("\ufeff"), strict=False)
    except RecursionError:
        raise NotebookError("its JSON is nested too deeply") from None
    except ValueError as error:
        raise NotebookError(f"it is not valid JSON: {error}") from error
    if not isinstance(document, dict):
        raise NotebookError("it is JSON, but not an object")
    return document


def _objects(parent: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = parent.get(key)
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise NotebookError(f"`{key}` is missing or is not a list of objects")
    return items


def _language(parent: dict[str, Any], *paths: str) -> str:
    """The first language named at one of the dotted paths; Python if there is none."""
    for path in paths:
        value: object = parent
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if isinstance(value, str) and value:
            return "python" if "python" in value.lower() else value
    return "python"


def _is_python_code(cell: dict[str, Any], version: int) -> bool:
    return (
        cell.get("cell_type") == "code"
        and _SOURCE_KEYS[version] in cell
        and _language(cell, "metadata.vscode.languageId", "language") == "python"
    )


def _source(cell: dict[str, Any], number: int, version: int) -> str:
    source = cell[_SOURCE_KEYS[version]]
    if isinstance(source, str):
        return source
    if not isinstance(source, list) or not all(isinstance(line, str) for line in source):
        raise NotebookError(f"the source of cell {number} is not text")
    return _joiner(source, version).join(source)


def _joiner(source: str | list[str], version: int) -> str:
    """Early writers of format 3 stored lines without their ends."""
    if version == 3 and isinstance(source, list) and len(source) > 1:
        return "" if source[0].endswith(("\n", "\r")) else "\n"
    return ""
