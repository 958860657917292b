"""What the survey has worked out from each text. It is plain JSON, which `check` keeps."""

from __future__ import annotations

from typing import Any, TypeAlias

from tf_lsp.project.buffers import Content
from tf_lsp.project.questions import digest

Notes: TypeAlias = dict[str, Any]


class TextNotes:
    """Notes go by the text's digest, so they never grow stale."""

    def __init__(self, earlier: object = None) -> None:
        self._earlier: dict[str, Notes] = earlier if isinstance(earlier, dict) else {}
        # Those of the texts that were met this time.
        self.current: dict[str, Notes] = {}

    def on(self, content: Content) -> Notes:
        """The caller adds to them."""
        key = digest(
            content.encode(errors="surrogatepass") if isinstance(content, str) else content.cells
        )
        if key not in self.current:
            self.current[key] = dict(self._earlier.get(key, ()))
        return self.current[key]

    @property
    def have_changed(self) -> bool:
        return self.current != self._earlier
