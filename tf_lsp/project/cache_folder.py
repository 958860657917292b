"""A bounded store of JSON documents in the user's cache folder. No fault in it is an error."""

from __future__ import annotations

import contextlib
import json
import os
import random
import re
import tempfile
import zlib
from pathlib import Path
from typing import Any

from platformdirs import user_cache_dir

MAX_BYTES = 128 * 2**20
_MAX_DOCUMENT_BYTES = 32 * 2**20
# A file takes at least this much of a disk.
_BLOCK_BYTES = 4096
_SUFFIX = ".json.z"
# The user may name a folder that holds other things, so only these are ever deleted.
_OWN_NAME = re.compile(r"[0-9a-f]{64}\.json\.z(\.\w+)?")


def _find_folder() -> Path | None:
    """None for a user who has no home, as in some containers."""
    chosen = os.environ.get("TF_LSP_CACHE_DIR")
    try:
        return Path(chosen or user_cache_dir("tf-lsp", appauthor=False), "check").expanduser()
    except RuntimeError:
        return None


class CacheFolder:
    """Names are digests. A document appears whole or not at all, so runs may share the folder."""

    def __init__(self) -> None:
        self._folder = _find_folder()
        self._written = 0

    def read(self, name: str) -> Any:
        """None if it is missing or damaged."""
        if self._folder is None:
            return None
        try:
            with open(self._path(name), "rb", buffering=0) as file:
                document = json.loads(zlib.decompress(file.readall()))
        except (OSError, zlib.error, ValueError):
            return None
        self.renew(name)
        return document

    def renew(self, name: str) -> bool:
        """Mark it as just used. False if it is missing."""
        if self._folder is None:
            return False
        try:
            os.utime(self._path(name))
        except OSError:
            return False
        return True

    def write(self, name: str, document: object) -> None:
        data = json.dumps(document, separators=(",", ":")).encode()
        if self._folder is None or len(data) > _MAX_DOCUMENT_BYTES:
            return
        with contextlib.suppress(OSError):
            # Findings quote the user's code.
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            descriptor, draft = tempfile.mkstemp(prefix=f"{name}{_SUFFIX}.", dir=self._folder)
            with open(descriptor, "wb") as stream:
                stream.write(zlib.compress(data, level=1))
                self._written += stream.tell()
            os.replace(draft, self._path(name))

    def prune_at_times(self, added: int) -> None:
        """Looking at every file is slow, so it happens about once in each hundredth filled.

        `added` counts the new documents, with those that other processes of this run wrote.
        """
        if random.random() * MAX_BYTES / 100 < max(self._written, added * _BLOCK_BYTES):
            self.prune()

    def prune(self) -> None:
        """Delete what was used longest ago, down to `MAX_BYTES`."""
        if self._folder is None:
            return
        files = []
        with contextlib.suppress(OSError), os.scandir(self._folder) as entries:
            for entry in entries:
                with contextlib.suppress(OSError):
                    if _OWN_NAME.fullmatch(entry.name):
                        status = entry.stat()
                        files.append((status.st_mtime_ns, status.st_size, entry.path))
        total = 0
        for _, size, path in sorted(files, reverse=True):
            total += max(size, _BLOCK_BYTES)
            if total > MAX_BYTES:
                with contextlib.suppress(OSError):
                    os.unlink(path)

    def _path(self, name: str) -> str:
        return f"{self._folder}{os.sep}{name}{_SUFFIX}"
