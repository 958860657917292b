"""Typing into a real file: keys that break and mend a name, and keys that change a shape."""

from __future__ import annotations

import re
import time
from pathlib import Path
from typing import NamedTuple

from scripts.benchmark.client import Client, Message
from scripts.benchmark.subjects import cells_of

# A call of TensorFlow that fills its row.
_CALL = re.compile(
    r" *(?:\w+ = |return )(?P<root>tf|keras|layers)(?!\.contrib)(?P<member>(?:\.\w+)+)\(.*\)$"
)
_SIZE = re.compile(r"(?<=[(\[ ])[1-9]\d*(?=[,)\]])")
_PAUSE_SECONDS = 0.15
KEYS_AT_A_PLACE = 4
_BURST_KEYS = 10


class Place(NamedTuple):
    cell: int
    row: int
    text: str


class Typist:
    """Breaking a member is an error to tf-lsp, and breaking `tf` itself is one to the others."""

    def __init__(self, client: Client, path: Path, *, is_ours: bool) -> None:
        self.client, self._path, self._is_ours = client, path, is_ours
        self._cells = [cell.split("\n") for cell in cells_of(path)]
        self._is_notebook = path.suffix == ".ipynb"
        self._version = 1
        self.places = [
            Place(cell, row, text)
            for cell, rows in enumerate(self._cells)
            for row, text in enumerate(rows)
            if _CALL.match(text) and text.count("(") == text.count(")")
            # Not in a docstring, where no server would see the key.
            if "".join(rows[:row]).count('"""') % 2 == 0
        ]

    def open(self) -> float:
        """The seconds from the server's start until it reports a name that is broken on opening."""
        first = self.places[0]
        self._cells[first.cell][first.row] = self._broken(first)
        documents = [
            {"uri": self._uri(n), "languageId": "python", "version": 1, "text": "\n".join(rows)}
            for n, rows in enumerate(self._cells)
        ]
        if self._is_notebook:
            cells = [{"kind": 2, "document": each["uri"]} for each in documents]
            notebook = {"uri": self._path.as_uri(), "notebookType": "jupyter-notebook"}
            self.client.notify(
                "notebookDocument/didOpen",
                notebookDocument={**notebook, "version": 1, "cells": cells},
                cellTextDocuments=documents,
            )
        else:
            self.client.notify("textDocument/didOpen", textDocument=documents[0])
        seconds = self._shown(first) - self.client.started
        self._key(first, first.text, pause=0)
        return seconds

    def keystrokes(self, places: int, pause: float = _PAUSE_SECONDS) -> dict[str, list[float]]:
        """The seconds until the diagnostics show each key, by the kind of edit."""
        times: dict[str, list[float]] = {}
        for number, place in enumerate(_spread(self.places, places)):
            kind = ("top", "middle", "end")[number * 3 // places]
            keys = [self._key(place, self._broken(place), pause) for _ in range(1, KEYS_AT_A_PLACE)]
            times.setdefault(kind, []).extend([*keys, self._key(place, place.text, pause)])
        for place in _spread([x for x in self.places if _SIZE.search(x.text)], places // 3):
            keys = [
                self._key(place, self._resized(place), pause) for _ in range(1, KEYS_AT_A_PLACE)
            ]
            times.setdefault("shape", []).extend([*keys, self._key(place, place.text, pause)])
        return times

    def burst(self, keys: int = _BURST_KEYS) -> float:
        """The seconds from the first of the keys, each with a signature request, to diagnostics."""
        place = self.places[len(self.places) // 2]
        time.sleep(_PAUSE_SECONDS)
        started = self.client.now()
        for _ in range(keys):
            text = self._broken(place)
            self._replace(place, text)
            self.client.ask(
                "textDocument/signatureHelp",
                textDocument={"uri": self._uri(place.cell)},
                position={"line": place.row, "character": len(text) - 1},
            )
        seconds = self._shown(place) - started
        self._key(place, place.text, pause=0)
        return seconds

    def _mark(self) -> str:
        """Text that has not been seen before."""
        return f"zq{self._version}q"

    def _broken(self, place: Place) -> str:
        call = _CALL.match(place.text)
        assert call is not None
        column = call.end("member" if self._is_ours else "root")
        return place.text[:column] + self._mark() + place.text[column:]

    def _resized(self, place: Place) -> str:
        """The unknown name behind it shows when a server that knows no shapes has caught up."""
        resized = _SIZE.sub(lambda size: f"{size[0]}{self._version}", place.text, count=1)
        return resized if self._is_ours else f"{self._mark()}; ".join(_split_indent(resized))

    def _key(self, place: Place, text: str, pause: float) -> float:
        time.sleep(pause)
        sent = self.client.now()
        self._replace(place, text)
        return self._shown(place) - sent

    def _replace(self, place: Place, text: str) -> None:
        rows = self._cells[place.cell]
        start, end = ({"line": place.row, "character": n} for n in (0, len(rows[place.row])))
        rows[place.row] = text
        self._version += 1
        document = {"uri": self._uri(place.cell), "version": self._version}
        changes = [{"range": {"start": start, "end": end}, "text": text}]
        if self._is_notebook:
            self.client.notify(
                "notebookDocument/didChange",
                notebookDocument={"uri": self._path.as_uri(), "version": self._version},
                change={"cells": {"textContent": [{"document": document, "changes": changes}]}},
            )
        else:
            self.client.notify(
                "textDocument/didChange", textDocument=document, contentChanges=changes
            )

    def _uri(self, cell: int) -> str:
        uri = self._path.as_uri()
        return f"notebook-cell:{uri.removeprefix('file://')}#{cell}" if self._is_notebook else uri

    def _shown(self, place: Place) -> float:
        """When the diagnostics came for the present text. Only ours are final for a version."""
        mark = re.search(r"zq\d+q", self._cells[place.cell][place.row])

        def shows(message: Message) -> bool:
            params = message.get("params") or {}
            is_wanted = message.get("method") == "textDocument/publishDiagnostics"
            if not is_wanted or params["uri"] != self._uri(place.cell):
                return False
            if self._is_ours:
                return bool(params["version"] == self._version)
            messages = " ".join(each["message"] for each in params["diagnostics"])
            return mark[0] in messages if mark else "zq" not in messages

        return self.client.wait(shows)


def _spread(places: list[Place], count: int) -> list[Place]:
    """The middles of equal parts."""
    return (
        [places[(2 * n + 1) * len(places) // (2 * count)] for n in range(count)] if places else []
    )


def _split_indent(row: str) -> tuple[str, str]:
    return row[: len(row) - len(row.lstrip())], row.lstrip()
