"""Loading the project's own modules. Open buffers win over the disk."""

from __future__ import annotations

import os
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tf_lsp.api.packages import holds_messages
from tf_lsp.project.buffers import Buffer
from tf_lsp.project.disk import read_bytes, stamp
from tf_lsp.project.errors import ProjectError
from tf_lsp.project.imports import ImportedName, may_branch
from tf_lsp.project.module_paths import ModulePaths
from tf_lsp.project.questions import Topic
from tf_lsp.project.workspace import Workspace
from tf_lsp.syntax.decoding import DecodeError, decode
from tf_lsp.syntax.nodes import Source

# Parsed modules take about 1 MB for each 1,000 lines.
_MAX_CACHED_FILES = 400
_UNSTAMPED = object()


@dataclass(eq=False)
class _File:
    stamp: Hashable
    buffer: Buffer | None  # None if the file cannot be read

    @property
    def text(self) -> str | None:
        return self.buffer.text if self.buffer else None

    @cached_property
    def may_branch(self) -> bool:
        return self.buffer is not None and may_branch(self.buffer.text)


class Modules:
    """Looks at each folder and file once in a round; `begin_round` starts the next."""

    def __init__(self, workspace: Workspace, buffers: Mapping[Path, Buffer]) -> None:
        self.workspace, self.transcript = workspace, workspace.transcript
        self._paths = ModulePaths(workspace, buffers)
        self._buffers = buffers
        self._files: dict[Path, _File] = {}
        self._unread: dict[Path, Source] = {}
        self._seen: set[Path] = set()
        self.round = 0

    def begin_round(self) -> None:
        self.round += 1
        self._paths.begin_round()
        self._seen.clear()
        for path in list(self._files)[:-_MAX_CACHED_FILES]:
            del self._files[path]

    def load(self, importer: Source, dotted_name: str, level: int) -> Source | None:
        """The module that `importer` means. A namespace package, or one of messages, is empty."""
        origin = importer.path
        if origin is not None and self._unread.get(origin) is importer:
            origin /= "__init__.py"
        path = self.locate(origin, ImportedName(dotted_name, level))
        if path is None:
            return None
        if not path.name.endswith(".py") or holds_messages(path.name):
            return self._unread.setdefault(path, Source(path, ""))
        return self.source(path)

    def source(self, path: Path) -> Source | None:
        if path in self._buffers:
            return self._buffers[path].source
        if (buffer := self._file(path).buffer) is None:
            return None
        self.transcript.note_tree(buffer.source)
        return buffer.source

    def branching_source(self, path: Path) -> Source | None:
        """As `source`, but None where the top level has no `if` or `try`, which needs no parse."""
        buffer = self._buffers.get(path)
        is_wanted = may_branch(buffer.text) if buffer else self._file(path).may_branch
        return self.source(path) if is_wanted else None

    def locate(self, importer: Path | None, name: ImportedName) -> Path | None:
        """A module's file, or a namespace package's folder."""
        folder = os.path.dirname(importer or "")
        found = self._paths.locate(folder, name)
        self.transcript.note(found, Topic.LOCATION, folder, "." * name.level + name.dotted_name)
        return found

    def locate_spelled(self, folder: str, spelling: str) -> Path | None:
        """As `locate`, for an import such as `..a.b` in any file of `folder`."""
        dotted_name = spelling.lstrip(".")
        name = ImportedName(dotted_name, len(spelling) - len(dotted_name))
        return self._paths.locate(folder, name)

    def saved_text(self, path: Path) -> str | None:
        return self._file(path).text

    def lend(self, path: Path, text: str) -> Buffer | None:
        """The parsed module for a document that is being opened, if it has this text."""
        file = self._files.pop(path, None)
        if file is None or file.buffer is None or file.buffer.text != text:
            return None
        file.buffer.complete()
        return file.buffer

    def take_back(self, buffer: Buffer) -> None:
        """A closed document's tree serves its importers, if the file turns out to have its text."""
        if buffer.path and isinstance(buffer.content, str):
            self._files[buffer.path] = _File(_UNSTAMPED, buffer)
            self._seen.discard(buffer.path)

    def _file(self, path: Path) -> _File:
        file = self._files.pop(path, None)
        if file is None or path not in self._seen:
            self._seen.add(path)
            file = _reread(path, file)
        self._files[path] = file  # the most recently used are last
        self.transcript.note(file.text, Topic.TEXT, path)
        return file


def _reread(path: Path, known: _File | None) -> _File:
    current = stamp(path)
    if known and known.stamp == current:
        return known
    try:
        text = decode(read_bytes(path)).text
    except (ProjectError, DecodeError):
        return _File(current, None)
    if known and known.buffer and known.buffer.text == text:
        known.stamp = current
        return known
    return _File(current, Buffer(path, text, outline=True))
