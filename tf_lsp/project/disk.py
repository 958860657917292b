"""Reading files, and noticing cheaply that they have changed."""

from __future__ import annotations

import codecs
import os
import stat
import time
from collections.abc import Callable, Hashable
from pathlib import Path

from tf_lsp.project.errors import ProjectError, cause_of

MAX_SOURCE_BYTES = 10 * 2**20
# Most of a large notebook is output, which is never parsed as code.
MAX_NOTEBOOK_BYTES = 200 * 2**20

_SECOND = 10**9
_CLOCK_TICK = _SECOND // 50


def absolute(path: str | Path) -> Path:
    """An absolute path with no `..`, whose symbolic links stay as the user wrote them."""
    return Path(os.path.abspath(path))


def is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb"


def stamp(path: str | Path) -> Hashable:
    """A value that differs once the file or folder has changed; None if there is none."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    # A second write within one tick of the file system's clock would leave no trace.
    tick = _CLOCK_TICK if status.st_mtime_ns % _SECOND else 2 * _SECOND
    if abs(time.time_ns() - status.st_mtime_ns) < tick:
        return object()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def read_bytes(path: Path) -> bytes:
    """The content of a regular file within the size limit. The error does not repeat the path."""
    limit = MAX_NOTEBOOK_BYTES if is_notebook(path) else MAX_SOURCE_BYTES
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise ProjectError("it is not a regular file")
        if status.st_size > limit:
            raise ProjectError(f"it is larger than the limit of {limit // 2**20} MB")
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError as error:
        raise ProjectError(cause_of(error)) from error


def plain_text(data: bytes) -> str:
    """Decode a file that is read and never rewritten. PowerShell's `>` writes marked UTF-16.

    What we look for in such files is ASCII, so a comment in another encoding does no harm.
    """
    is_utf_16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_utf_16 else "utf-8-sig", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def list_names(folder: str | Path) -> list[str]:
    try:
        return os.listdir(folder)
    except (OSError, ValueError):
        return []


def _any_name(_name: str) -> bool:
    return True


class Probe:
    """Reads the disk and remembers what it saw, so that a result can be kept until that changes."""

    def __init__(self) -> None:
        self._present: dict[str, bool] = {}
        self._files: dict[str, Hashable] = {}
        self._listings: dict[tuple[str, Callable[[str], bool]], tuple[Hashable, list[str]]] = {}

    def holds(self, folder: Path, *names: str) -> bool:
        """Whether one of these is in the folder. It is asked often, so it makes no `Path`."""
        inside = os.path.join(folder, "")
        return any(self.exists(inside + name) for name in names)

    def exists(self, path: Path | str) -> bool:
        name = str(path)
        if name not in self._present:
            self._present[name] = os.access(name, os.F_OK)
        return self._present[name]

    def names(self, folder: Path, wanted: Callable[[str], bool] = _any_name) -> list[str]:
        """The names in a folder. Only a change among the `wanted` ones makes the probe stale."""
        return self._list(str(folder), wanted) if self.exists(folder) else []

    def text(self, path: Path) -> str | None:
        """The file's text, or None if there is no such file."""
        if not self.exists(path):
            return None
        self._files[str(path)] = stamp(path)
        try:
            return plain_text(read_bytes(path))
        except ProjectError as error:
            raise ProjectError(f"{path} cannot be read: {error}") from error

    def text_or_empty(self, path: Path) -> str:
        """For other tools' files, whose faults are not ours to report."""
        try:
            return self.text(path) or ""
        except ProjectError:
            return ""

    def is_stale(self) -> bool:
        return (
            any(os.access(name, os.F_OK) != was for name, was in self._present.items())
            or any(stamp(name) != was for name, was in self._files.items())
            or any(
                stamp(folder) != was and self._list(folder, wanted) != names
                for (folder, wanted), (was, names) in list(self._listings.items())
            )
        )

    def _list(self, folder: str, wanted: Callable[[str], bool]) -> list[str]:
        before = stamp(folder)
        names = sorted(filter(wanted, list_names(folder)))
        self._listings[folder, wanted] = before, names
        return names
