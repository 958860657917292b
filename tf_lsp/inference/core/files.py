"""How a model asks what is in a file, and says that the program writes one."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, Final, NamedTuple, TypeVar, cast

from tf_lsp.formats.reading import Folder, Listing, Reader, Request
from tf_lsp.inference.core.events import UnseenCode
from tf_lsp.inference.core.registry import listen
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.base import Const, Value, as_str
from tf_lsp.inference.values.state import StateKey, keep, ordered_union
from tf_lsp.inference.values.text import Examples, PathObject, ending, examples_of, path_text

S = TypeVar("S")

# Past this many files in one run, the program reads a collection, and one file shows little.
_MAX_REQUESTS: Final = 384
# Counting what a loop adds to lists leaves the rest to the analysis proper.
_MAX_COUNTING_REQUESTS: Final = 128
_LOOKS_LIKE_PATH: Final = re.compile(r"(?=.*\w)(?=.*[./])[^\n]{1,300}")
# Past this many written paths, any path counts as written.
_MAX_WRITTEN: Final = 200


class _Written(NamedTuple):
    """A file, or a folder with all in it. Of a path that is not `is_whole`, only the end."""

    path: str
    is_whole: bool


_WRITTEN: Final[StateKey[tuple[_Written, ...]]] = StateKey(
    "written paths", (), join=ordered_union, forget=keep, across_cells=True
)
# Empty until the program changes it.
_WORKING_FOLDER: Final[StateKey[str]] = StateKey(
    "working folder", "", forget=keep, across_cells=True
)


def read_file(run: Run, path: Value, reader: Reader[S]) -> S | None:
    """The summary of the file at `path`, which is a string or a `pathlib.Path`."""
    return cast("S | None", _ask(run, path, reader))


def read_examples(run: Run, path: Value, reader: Reader[S]) -> list[S]:
    """As `read_file`, for a path that may stand for many. Empty unless all can be read."""
    paths = dict.fromkeys(examples_of(path_text(path)) or ())
    summaries = [read_file(run, Const(each), reader) for each in paths]
    return [] if None in summaries else cast("list[S]", summaries)


def list_folder(run: Run, path: Value, depth: int = 1) -> Folder | None:
    return cast("Folder | None", _ask(run, path, Listing(depth)))


def note_write(run: Run, path: Value) -> None:
    """The program writes, moves or removes what is at `path`, so the disk no longer tells."""
    if isinstance(text := path_text(path), Examples):
        path = Const(posixpath.dirname(posixpath.commonprefix(text.examples)))
    whole = spelled_path(run, path)
    written = _Written(ending(path_text(path)), False) if whole is None else _Written(whole, True)
    before = run.world.get(_WRITTEN) or ()
    if len(before) >= _MAX_WRITTEN:
        written = _Written("", False)
    if written not in before:
        run.set(run.world, _WRITTEN, (*before, written))


def note_handed(run: Run, values: Iterable[Value]) -> None:
    """Code that is not followed may write to any path that it is given."""
    for value in values:
        text = as_str(value.text if isinstance(value, PathObject) else value)
        if (
            text
            and "://" not in text
            and (isinstance(value, PathObject) or _LOOKS_LIKE_PATH.fullmatch(text))
        ):
            note_write(run, value)


@listen(UnseenCode)
def _note_paths(run: Run, event: UnseenCode) -> None:
    note_handed(run, event.values)


def change_folder(run: Run, path: Value) -> None:
    run.set(run.world, _WORKING_FOLDER, spelled_path(run, path))


def spelled_path(run: Run, path: Value) -> str | None:
    """Absolute, or relative to the folder in which the program starts. None if it is not known."""
    text, base = as_str(path_text(path)), run.world.get(_WORKING_FOLDER)
    return None if text is None else _normalised(text, base)


@lru_cache(maxsize=256)
def _normalised(path: str, base: str | None) -> str | None:
    is_absolute = Path(path).is_absolute()
    if "://" in path or (base is None and not is_absolute):
        return None
    return posixpath.normpath(path if is_absolute else posixpath.join(base or "", path))


def _ask(run: Run, path: Value, reader: Reader[Any] | Listing) -> object:
    program, spelled = run.source.path, spelled_path(run, path)
    if program is None or spelled is None or run.load_file is None:
        return None
    is_folder = isinstance(reader, Listing)
    if any(_touches(each, spelled, is_folder) for each in run.world.get(_WRITTEN) or ()):
        return None
    is_counting = run.counting_ends_at is not None and not is_folder
    most = _MAX_COUNTING_REQUESTS if is_counting else _MAX_REQUESTS
    answer = run.heap.dependencies.read_file(run.load_file, Request(program, spelled, reader), most)
    return answer.summary if answer else None


def _touches(written: _Written, path: str, is_folder: bool) -> bool:
    if not written.is_whole:
        return is_folder or path.endswith(written.path.lstrip("/")) or _is_in(path, written.path)
    if Path(written.path).is_absolute() != Path(path).is_absolute():
        # The working folder is not known, so any folder may be the one that they share.
        whole, part = sorted((written.path, path), key=lambda each: not Path(each).is_absolute())
        first = next((name for name in Path(part).parts if name != ".."), None)
        return first is None or first in Path(whole).parts or not _names_a_file(written.path)
    return Path(path).is_relative_to(written.path) or Path(written.path).is_relative_to(path)


def _is_in(path: str, folder_ending: str) -> bool:
    return f"{folder_ending.rstrip('/')}/" in f"/{path}"


def _names_a_file(path: str) -> bool:
    return bool(Path(path).suffix)
