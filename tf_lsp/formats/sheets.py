"""A sheet of an `.xlsx` workbook, as pandas reads it."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO, Final
from zipfile import ZipFile

from tf_lsp.formats.tables import TableFile, TableSummary, text_of_cell

# A workbook is slow to read, and only all its rows tell how wide it is.
_MAX_UNPACKED_BYTES: Final = 4 * 2**20
_MAX_CELLS: Final = 200_000


@dataclass(frozen=True)
class SheetFile(TableFile):
    sheet: int | str = 0

    def read(self, stream: BinaryIO, size: int) -> TableSummary | None:
        from openpyxl import load_workbook

        unpacked = sum(member.file_size for member in ZipFile(stream).infolist())
        if unpacked > _MAX_UNPACKED_BYTES:
            return None
        book = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        sheet = book[self.sheet] if isinstance(self.sheet, str) else book.worksheets[self.sheet]
        sheet.reset_dimensions()  # many programs write them wrongly
        rows: list[list[object]] = []
        width = 0
        for row in sheet.iter_rows():
            cells = [None if cell.data_type == "e" else cell.value for cell in row]
            while cells and row[len(cells) - 1].value in (None, ""):
                cells.pop()
            rows.append(cells)
            width = max(width, len(row))
            if (width or 1) * len(rows) > _MAX_CELLS:
                return None
        while not rows[-1]:
            rows.pop()
        width = max(map(len, rows))
        body = list(islice(rows, self.skipped_lines, None))
        if self.has_header and not all(isinstance(each, str | None) for each in body[0]):
            return None
        texts = ([*map(text_of_cell, row), *[""] * (width - len(row))] for row in body)
        return self.summarise(texts, unpacked)
