"""A Python file or notebook as it is saved, and its bytes after edits to its code."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tf_lsp.project.buffers import Content
from tf_lsp.project.errors import ProjectError
from tf_lsp.syntax.decoding import Decoded, DecodeError, EncodeError, decode
from tf_lsp.syntax.edits import apply_edits
from tf_lsp.syntax.nodes import Edit
from tf_lsp.syntax.notebook import Notebook, NotebookError, read_notebook


class SavedDocument(NamedTuple):
    data: bytes
    decoded: Decoded
    notebook: Notebook | None

    @classmethod
    def from_bytes(cls, data: bytes, *, is_notebook: bool) -> SavedDocument:
        try:
            decoded = decode(data)
            # Editors create a new notebook as an empty file.
            has_cells = is_notebook and decoded.text.strip()
            return cls(data, decoded, read_notebook(decoded.text) if has_cells else None)
        except (DecodeError, NotebookError) as error:
            raise ProjectError(str(error)) from error

    @property
    def content(self) -> Content:
        return self.notebook.joined if self.notebook else self.decoded.text

    def edited(self, edits: Sequence[Edit]) -> SavedDocument:
        """The document after edits to `content`. No other byte changes."""
        if self.notebook:
            text = self.notebook.with_edits(edits)
        else:
            text = apply_edits(self.decoded.text, edits)
        try:
            return self.from_bytes(self.decoded.encode(text), is_notebook=bool(self.notebook))
        except EncodeError as error:
            raise ProjectError(str(error)) from error
