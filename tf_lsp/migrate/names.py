"""The library names of all the files that are being ported."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from tf_lsp.api.index import Api
from tf_lsp.api.packages import canonical_path, is_inert
from tf_lsp.migrate.drafts import Draft, Drafts
from tf_lsp.migrate.helpers import HELPERS
from tf_lsp.migrate.receivers import Receivers
from tf_lsp.names.bindings import FileBindings, Reference
from tf_lsp.names.reading import LIBRARIES, BindingReader
from tf_lsp.project.effects import effects_of
from tf_lsp.syntax.tokens import without_comments


class Names:
    """As the texts stand now."""

    def __init__(self, drafts: Drafts, api: Api) -> None:
        self.api = api
        reader = BindingReader(api, drafts.load, HELPERS)
        self.files = {draft: reader.read(draft.source) for draft in drafts.files}
        # A binding learns of its uses in other files as those are read.
        self._references = {file: file.references for file in reader.files.values()}
        self.receivers = Receivers(drafts.files)

    def is_packaged(self, file: FileBindings) -> bool:
        """Whether it lies in a regular package, which code outside the project may import."""
        return file.source.path is not None and file.source.path.parent in self.packages

    def is_foreign(self, root: str) -> bool:
        """Whether it is an outside package that may work with TensorFlow, and has no index."""
        is_plain = is_inert(canonical_path(root))
        return not is_plain and root not in (*LIBRARIES, *HELPERS) and not self.is_own(root)

    def is_own(self, root: str) -> bool:
        """Whether a folder or module of the project has this name."""
        return root in self._own_roots

    @cached_property
    def _own_roots(self) -> set[str]:
        paths = (each.original.path for each in self.files)
        return {name for path in paths if path for name in (path.stem, *path.parts)}

    @cached_property
    def packages(self) -> frozenset[Path]:
        paths = (each.original.path for each in self.files)
        return frozenset(path.parent for path in paths if path and path.name == "__init__.py")

    @cached_property
    def patched(self) -> frozenset[str]:
        """The names that the project itself sets inside TensorFlow or Keras."""
        return frozenset().union(*(effects_of(each.buffer.content).patched for each in self.files))

    @cached_property
    def imported(self) -> frozenset[str]:
        """The outside packages that any file imports."""
        return frozenset(each.root for file in self.files.values() for each in file.own)

    @cached_property
    def makes_masks(self) -> bool:
        return self.mentions(r"\bMasking\(|\bmask_zero\s*=(?!\s*False)")

    def mentions(self, pattern: str) -> bool:
        """Whether the code of any file matches, comments aside."""
        return any(re.search(pattern, text) for text in self.code.values())

    @cached_property
    def code(self) -> dict[Draft, str]:
        return {draft: without_comments(file.source.text) for draft, file in self.files.items()}

    def library_paths(self) -> Iterator[str]:
        """Every path into TensorFlow or Keras that the project uses."""
        for reference in self.references():
            yield reference.path

    def references(self) -> Iterator[Reference]:
        for file in self.files.values():
            yield from (each for each in self._references[file] if each.binding.root in LIBRARIES)
