"""What a check asks about the world outside its file, so that it can be asked again later."""

from __future__ import annotations

import dataclasses
import enum
import hashlib
import json
import os
from collections.abc import Iterator, Set
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tf_lsp.project.patterns import Patterns
from tf_lsp.project.usage import watch
from tf_lsp.syntax.nodes import Source


class Topic(enum.StrEnum):
    # A document's settings, target, selected rules and baseline, and the project's switches.
    PREMISES = "premises"
    # Which file an import means, what a module's text is, and which files import it.
    LOCATION = "location"
    TEXT = "text"
    IMPORTERS = "importers"
    # Whether a document's imports lead to TensorFlow.
    REACH = "reach"
    # Where a program's path leads, and the state of a data file or folder.
    PLACES = "places"
    STAMP = "stamp"


class Question(NamedTuple):
    topic: Topic
    path: str
    # An import or a path as the program spells it, or the folder from which importers are sought.
    detail: str = ""


class Recording(NamedTuple):
    answers: dict[Question, object]
    # The modules whose trees were handed out. Each notes what is used of it.
    sources: set[Source]


class Transcript:
    """Whatever gives a check something from the disk notes it here, even if it was remembered."""

    def __init__(self) -> None:
        self._recording: Recording | None = None

    @contextmanager
    def recording(self) -> Iterator[Recording]:
        outer = self._recording
        self._recording = Recording({}, set())
        try:
            yield self._recording
        finally:
            self._recording = outer

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For the steps of a search whose outcome is noted as a whole."""
        with self.recording():
            yield

    def note(self, answer: object, topic: Topic, path: str | Path, detail: str = "") -> None:
        if self._recording is None:
            return
        question = Question(topic, str(path), detail)
        if self._recording.answers.setdefault(question, answer) != answer:
            self._recording.answers[question] = object()  # it changed during the check

    def note_tree(self, source: Source) -> None:
        if self._recording is not None and source not in self._recording.sources:
            self._recording.sources.add(source)
            watch(source)


def digest(value: object) -> str:
    """Equal in any process for equal values. With a bare `object()` in it, it equals no other."""
    data = value if isinstance(value, bytes) else _ENCODER.encode(value).encode()
    return hashlib.sha256(data).hexdigest()


def _plain(value: object) -> object:
    if isinstance(value, Path):
        return str(value)
    if isinstance(value, Set):
        return sorted(value)
    if isinstance(value, Patterns):
        return value.folder, value.lines
    if dataclasses.is_dataclass(value):
        return [getattr(value, field.name) for field in dataclasses.fields(value)]
    return os.urandom(16).hex()


_ENCODER = json.JSONEncoder(default=_plain)
