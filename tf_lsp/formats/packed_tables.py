"""Tables that pandas first unpacks: from gzip, from a zip archive, or from records in JSON."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from io import BytesIO
from typing import Any, BinaryIO, Final

from tf_lsp.formats.arrays import count_members
from tf_lsp.formats.reading import MAX_READ_BYTES
from tf_lsp.formats.tables import OF_NO_KIND, TableFile, TableSummary, text_of_cell

_MAX_JSON_BYTES: Final = 4 * 2**20
# pandas tries to read a column of such a name as dates.
_DATE_NAME: Final = re.compile(r".*_(at|time)|timestamp.*|modified|date|datetime", re.IGNORECASE)


@dataclass(frozen=True)
class CompressedTable(TableFile):
    is_zip: bool = False

    def read(self, stream: BinaryIO, size: int) -> TableSummary | None:
        from gzip import GzipFile
        from zipfile import ZipFile

        if self.is_zip and count_members(stream) != 1:
            return None
        archive = ZipFile(stream) if self.is_zip else None
        with archive.open(archive.infolist()[0]) if archive else GzipFile(fileobj=stream) as inner:
            text = inner.read(MAX_READ_BYTES + 1)
        return super().read(BytesIO(text), len(text))


@dataclass(frozen=True)
class RecordFile(TableFile):
    """A list of objects, or one on each line."""

    has_lines: bool = False

    def read(self, stream: BinaryIO, size: int) -> TableSummary | None:
        if size > _MAX_JSON_BYTES:
            return None
        text = stream.read()
        lines = filter(bytes.strip, text.splitlines())
        records = list(map(json.loads, lines)) if self.has_lines else json.loads(text)
        names = list(records[0].keys())
        if any(list(each) != names for each in records) or any(map(str.isdigit, names)):
            return None
        rows = ([_text_of(*field) for field in each.items()] for each in records)
        return self.summarise(iter([names, *rows]), size)


def _text_of(name: str, cell: Any) -> str:
    is_odd = isinstance(cell, str) and cell.lower() in ("", "true", "false")
    return OF_NO_KIND if is_odd or _DATE_NAME.fullmatch(name) else text_of_cell(cell)
