"""What the survey knows of one file. Each part is worked out when it is first asked for."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable
from functools import cached_property
from pathlib import Path
from typing import Any

from tf_lsp.project.buffers import Content, text_of
from tf_lsp.project.disk import is_notebook, read_bytes
from tf_lsp.project.documents import SavedDocument
from tf_lsp.project.effects import Effects, effects_of
from tf_lsp.project.errors import ProjectError
from tf_lsp.project.imports import (
    ImportedName,
    imported_names,
    imports_package,
    uses_tensorflow,
    words_in_imports,
)
from tf_lsp.project.text_notes import TextNotes

_MAX_SEARCHED_BYTES = 2 * 2**20


class Summary:
    """One version of a file. The text of a file on disk is not kept."""

    def __init__(
        self,
        path: Path | None,
        version: Hashable,
        notes: TextNotes | None,
        held: Content | None = None,
    ) -> None:
        self.path = path
        self.version = version
        self._held = held
        self._all_notes = notes
        self._notes = notes.on(self._content()) if notes else {}

    @cached_property
    def effects(self) -> Effects:
        return Effects.from_json(self._noted("effects", lambda each: effects_of(each).to_json()))

    @cached_property
    def import_words(self) -> frozenset[str]:
        return frozenset(self._noted("words", lambda each: sorted(words_in_imports(text_of(each)))))

    @cached_property
    def imports(self) -> set[ImportedName]:
        rows = self._noted("imports", lambda each: sorted(map(list, imported_names(text_of(each)))))
        return set(map(ImportedName._make, rows))

    @cached_property
    def uses_tensorflow(self) -> bool:
        return bool(self._noted("uses TensorFlow", lambda each: uses_tensorflow(text_of(each))))

    def imports_package(self, name: str) -> bool:
        return name in self.import_words and self._noted(
            f"imports {name}", lambda each: imports_package(text_of(each), name)
        )

    def _noted(self, topic: str, work: Callable[[Content], Any]) -> Any:
        if topic in self._notes:
            return self._notes[topic]
        # The file may have been saved since, so the answer goes with the text that gave it.
        content = self._content()
        notes = self._all_notes.on(content) if self._all_notes else self._notes
        notes[topic] = work(content)
        return notes[topic]

    def _content(self) -> Content:
        if self._held is not None or self.path is None:
            return self._held or ""
        try:
            if os.path.getsize(self.path) > _MAX_SEARCHED_BYTES:
                return ""
            data = read_bytes(self.path)
            return SavedDocument.from_bytes(data, is_notebook=is_notebook(self.path)).content
        except (OSError, ProjectError):
            return ""
