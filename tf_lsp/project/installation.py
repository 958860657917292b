"""What is worked out from tf-lsp's own files, and kept in the cache until one of them changes."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from operator import attrgetter
from typing import Any

import tf_lsp
from tf_lsp.project.cache_folder import CacheFolder
from tf_lsp.project.disk import list_names, stamp
from tf_lsp.project.questions import digest


def recall(subject: str) -> Any:
    """None unless it was kept for our files as they are now."""
    stamps, document = _stamps(), CacheFolder().read(_name(subject))
    is_current = isinstance(document, dict) and document.get("stamps") == stamps
    return document.get(subject) if is_current else None


def keep(subject: str, value: object) -> None:
    CacheFolder().write(_name(subject), {"stamps": _stamps(), subject: value})


@cache
def program_digest() -> str:
    """Of our own files, as a checkout changes under one version, and of what is installed.

    It goes by their bytes, so that results outlast a new installation of the same release.
    """
    if (own := recall("digest")) is None:
        keep("digest", own := digest([*map(_file_digest, _own_files(tf_lsp.__path__[0]))]))
    installed = {x for folder in sys.path for x in list_names(folder) if x.endswith(".dist-info")}
    return digest([own, installed, sys.version])


def _name(subject: str) -> str:
    return digest([subject, tf_lsp.__path__[0], sys.version])


@cache
def _stamps() -> str:
    return digest([(path, stamp(path)) for path in _own_files(tf_lsp.__path__[0])])


def _own_files(folder: str) -> Iterator[str]:
    with suppress(OSError):
        for entry in sorted(os.scandir(folder), key=attrgetter("name")):
            if not entry.is_dir():
                yield entry.path
            elif entry.name != "__pycache__":
                yield from _own_files(entry.path)


def _file_digest(path: str) -> tuple[str, str] | None:
    with suppress(OSError), open(path, "rb", buffering=0) as file:
        return os.path.basename(path), digest(file.read())
    return None
