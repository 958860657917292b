"""Reads the generated index, a block at a time.

A *snapshot* is one probed installation: "2.15", "2.22+legacy" or "keras-3.4". The index is a
sorted table of rows. Each field of a row lists its distinct values, each with the ranges of
snapshots that have it, so what stays the same across releases is stored once.
"""

from __future__ import annotations

import bisect
import functools
import io
import json
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

INDEX_PATH = Path(__file__).with_name("index.zip")
CATALOGUE = "catalogue"

Variant: TypeAlias = tuple[list[tuple[int, int]], Any]
Row: TypeAlias = dict[str, list[Variant]]


class Store:
    def __init__(self, path: Path) -> None:
        # Held in memory, so that forked workers share no file position.
        self._archive = zipfile.ZipFile(io.BytesIO(path.read_bytes()))
        catalogue = json.loads(self._archive.read(CATALOGUE))
        self.snapshots: list[str] = catalogue["snapshots"]
        self._first_keys: list[str] = catalogue["first_keys"]
        self._block = functools.lru_cache(maxsize=32)(self._read_block)
        self.row = functools.lru_cache(maxsize=1024)(self._read_row)

    def rows(self) -> Iterator[tuple[str, Row]]:
        for number in range(len(self._first_keys)):
            for line in self._read_block(number).strip().splitlines():
                key, text = line.split(b"\t")
                yield key.decode(), json.loads(text)

    def _read_row(self, key: str) -> Row:
        number = max(bisect.bisect_right(self._first_keys, key) - 1, 0)
        block, opening = self._block(number), f"\n{key}\t".encode(errors="replace")
        if (start := block.find(opening)) < 0:
            return {}
        start += len(opening)
        row: Row = json.loads(block[start : block.index(b"\n", start)])
        return row

    def _read_block(self, number: int) -> bytes:
        """A line for each row. Few are wanted, so they are sought and not split."""
        return b"\n%s\n" % self._archive.read(str(number))


class Table:
    """The store as one snapshot has it."""

    def __init__(self, store: Store, snapshot: str) -> None:
        self._store = store
        self._position = store.snapshots.index(snapshot)

    def get(self, key: str, field: str, default: Any = None) -> Any:
        for ranges, value in self._store.row(key).get(field, ()):
            for first, last in ranges:
                if first <= self._position <= last:
                    return value
        return default

    def fields(self, key: str, prefix: str = "") -> dict[str, Any]:
        """The row's fields that start with `prefix`, named without it."""
        return {
            field.removeprefix(prefix): value
            for field, variants in self._store.row(key).items()
            if field.startswith(prefix)
            for ranges, value in variants
            if any(first <= self._position <= last for first, last in ranges)
        }


@functools.cache
def shipped_store() -> Store:
    return Store(INDEX_PATH)
