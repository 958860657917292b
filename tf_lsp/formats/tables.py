"""Tables in text files, as pandas, NumPy and `tf.data` each read them."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, filterfalse, islice, zip_longest
from typing import BinaryIO, Final, NamedTuple

from tf_lsp.formats.census import Census, count_numbers, count_texts
from tf_lsp.formats.lines import Lines, lines_of
from tf_lsp.formats.reading import (
    MAX_KEPT_BYTES,
    MAX_KEPT_TEXTS,
    MAX_READ_BYTES,
    Reader,
    example_positions,
    quoted_name,
)

# A wider table keeps only its size and names.
_MAX_COLUMNS: Final = 2_000
# The distinct cells that all columns together may count.
_MAX_COUNTED: Final = 200_000
_CHUNK_CELLS: Final = 20_000
_FIRST_CELLS: Final = 100
_NAMES_SHOWN: Final = 6
_INTEGER: Final = re.compile(r"\s*[+-]?\d+\s*", re.ASCII)
_NUMBER: Final = re.compile(
    r"\s*[+-]?((\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?|inf|infinity)\s*", re.ASCII | re.IGNORECASE
)
_TRUTH: Final = re.compile("true|false", re.IGNORECASE)
_MAX_INTEGER_LENGTH: Final = 18
# Stands for a cell such as a date or a list: a column that holds it has no known type.
OF_NO_KIND: Final = "+nan"


class ColumnSummary(NamedTuple):
    # "int64", "float64", "bool" or "string". Whole numbers with gaps are "int64" here.
    kind: str | None = None
    missing: int | None = None
    # Of the cells that are not missing.
    census: Census | None = None
    # Of a column of texts with no gaps: paths, sentences or names of classes.
    texts: Lines | None = None


class TableSummary(NamedTuple):
    header: tuple[str, ...] | None
    # None where the file is too large to read past its first row.
    rows: int | None
    columns: tuple[ColumnSummary, ...]
    # Whether some row has fewer cells than the table has columns.
    is_ragged: bool = False


@dataclass(frozen=True)
class TableFile(Reader[TableSummary]):
    """Blank lines are left out. A row with more cells than the first makes the table unknown."""

    # None for any run of spaces.
    delimiter: str | None
    has_header: bool = False
    skipped_lines: int = 0
    max_rows: int | None = None
    comment: str | None = None
    is_quoted: bool = True
    skips_initial_space: bool = False
    missing: frozenset[str] = frozenset()
    encoding: str = "utf-8"

    def read(self, stream: BinaryIO, size: int) -> TableSummary | None:
        lines = islice(lines_of(stream, self.encoding), self.skipped_lines, None)
        return self.summarise(self._rows(lines), size)

    def summarise(self, rows: Iterator[list[str]], size: int) -> TableSummary | None:
        header = tuple(next(rows)) if self.has_header else None
        first = next(rows)
        width = len(first if header is None else header)
        if len(first) > width:
            return None
        if size > MAX_READ_BYTES:
            return TableSummary(header, None, (ColumnSummary(),) * width)
        counted = width if width <= _MAX_COLUMNS else 0
        tallies = [_Tally(self.missing, _MAX_COUNTED // width, size) for _ in range(counted)]
        body, count, is_ragged = islice(chain([first], rows), self.max_rows), 0, False
        while chunk := list(islice(body, _CHUNK_CELLS // width + 1)):
            lengths = set(map(len, chunk))
            if max(lengths) > width:
                return None
            count, is_ragged = count + len(chunk), is_ragged or lengths != {width}
            columns = chain(zip_longest(*chunk, fillvalue=""), [("",) * len(chunk)] * width)
            for tally, cells in zip(tallies, columns, strict=False):
                tally.add(cells)
        summaries = tuple(tally.summary() for tally in tallies) or (ColumnSummary(),) * width
        return TableSummary(header, count, summaries, is_ragged) if count else None

    def _rows(self, lines: Iterable[str]) -> Iterator[list[str]]:
        if self.comment:
            lines = (
                self._unquoted(line, self.comment).partition(self.comment)[0] for line in lines
            )
        if self.delimiter is None:
            return filter(None, (self._unquoted(line).split() for line in lines))
        if len(self.delimiter) > 1:
            return (line.strip().split(self.delimiter) for line in lines if line.strip())
        rows = csv.reader(
            lines,
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.is_quoted else csv.QUOTE_NONE,
            skipinitialspace=self.skips_initial_space,
            strict=True,
        )
        return (row for row in rows if len(row) > 1 or (row and not row[0].isspace()))

    def _unquoted(self, line: str, mark: str = "") -> str:
        if self.is_quoted and '"' in line and mark in line:
            raise ValueError("a quoted cell may hold a space or the comment sign")
        return line

    def describe(self, summary: TableSummary) -> str:
        rows = "" if summary.rows is None else f"{summary.rows} rows, "
        width, names = len(summary.columns), summary.header or ()
        shown = ", ".join(map(quoted_name, names)) if len(names) <= _NAMES_SHOWN else ""
        return f"{rows}{width} column{'s' if width != 1 else ''}{shown and ': '}{shown}"


class _Tally:
    """What the cells of one column have been so far."""

    def __init__(self, missing: frozenset[str], limit: int, size: int) -> None:
        self._missing_texts = missing
        self._limit = limit
        self._missing = self._total = 0
        self._keeps_all = size <= MAX_KEPT_BYTES
        self._cells: list[str] = []
        self._kinds: set[str | None] = set()
        self._counts: Counter[str] | None = Counter()

    def add(self, cells: Sequence[str]) -> None:
        counts = Counter(cells)
        self._total += len(cells)
        self._keeps_all &= self._total <= MAX_KEPT_TEXTS
        if self._keeps_all or not self._cells:
            self._cells += cells if self._keeps_all else cells[:_FIRST_CELLS]
        for text in self._missing_texts & counts.keys():
            self._missing += counts.pop(text)
        self._kinds.update(map(_kind_of, filterfalse((self._counts or {}).__contains__, counts)))
        if self._counts is not None:
            self._counts.update(counts)
            if len(self._counts) > self._limit:
                self._counts = None

    def _texts(self) -> Lines:
        examples = tuple(self._cells[n] for n in example_positions(len(self._cells)))
        return Lines(self._total, examples, tuple(self._cells) if self._keeps_all else None)

    def summary(self) -> ColumnSummary:
        kinds, counts = self._kinds, self._counts or Counter()
        if OF_NO_KIND in counts:
            return ColumnSummary(None, self._missing)
        if "string" in kinds:
            # pandas reads a long column in parts, and those that hold no text become numbers.
            is_all_text = len(kinds) == 1 or self._keeps_all
            census = count_texts(counts) if is_all_text else None
            is_text = is_all_text and not self._missing
            return ColumnSummary(
                "string", self._missing, census, self._texts() if is_text else None
            )
        if kinds == {"bool"}:
            return ColumnSummary("bool", self._missing)
        if not kinds <= {"int64", "float64"}:
            return ColumnSummary(None, self._missing)
        numbers: dict[float, int] = Counter()
        for text, count in counts.items():
            numbers[float(text)] += count
        kind = "int64" if kinds == {"int64"} else "float64"
        return ColumnSummary(kind, self._missing, count_numbers(numbers))


def _kind_of(text: str) -> str | None:
    if _INTEGER.fullmatch(text):
        return "int64" if len(text) <= _MAX_INTEGER_LENGTH else None
    if _NUMBER.fullmatch(text):
        return "float64"
    if _TRUTH.fullmatch(text):
        return "bool"
    # Each library has its own spellings of "not a number".
    return None if text.strip().lstrip("+-").lower() == "nan" else "string"


def text_of_cell(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if cell is None:
        return ""
    return str(cell) if isinstance(cell, str | int | float) else OF_NO_KIND
