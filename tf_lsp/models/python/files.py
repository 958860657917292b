"""Opening files, and the calls of the standard library that change what is on disk."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from typing import Final

from tf_lsp.formats.lines import LineFile, Lines
from tf_lsp.inference.core import files
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import model, observe
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.base import (
    NONE,
    PLAIN_DATA,
    SOME_STR,
    Const,
    Lost,
    Scalar,
    Unknown,
    Value,
    as_str,
    is_none,
    is_plain,
)
from tf_lsp.inference.values.containers import Items, Sequence, watched
from tf_lsp.inference.values.objects import LibraryMethod
from tf_lsp.inference.values.state import Stateful, StateKey
from tf_lsp.inference.values.tally import Tally
from tf_lsp.inference.values.text import Examples, PathObject, each_of, ending, path_text

_LINES_READ: Final[StateKey[int]] = StateKey("lines read", 0)
_AT_END: Final = -1
_METHODS: Final = ("read", "write", "readline", "readlines", "seek", "__iter__", "__next__")


class OpenFile(Unknown):
    """To all but the models that read it, it is data about which nothing is known."""

    __slots__ = ("encoding", "is_text", "path", "position")

    def __init__(self, run: Run, path: Value, encoding: Value, *, is_text: bool) -> None:
        super().__init__("an open file", inert=True)
        self.path = path
        self.encoding = encoding
        self.is_text = is_text
        self.position = Stateful(run.heap)

    @property
    def type_names(self) -> tuple[str, ...]:
        return ("io.IOBase",)

    def parts(self) -> Iterable[Value]:
        return (self.position,)

    def join(self, other: Value, lost: Lost) -> Value | None:
        lost += (self, other)
        return PLAIN_DATA if is_plain(other) else None

    def skip_line(self, run: Run) -> None:
        count = self.position.get(_LINES_READ)
        is_counted = count is not None and count != _AT_END and not run.site.loops
        run.set(self.position, _LINES_READ, (count or 0) + 1 if is_counted else None)

    def read_on(self, run: Run) -> int | None:
        """The rest is read. Gives the number of lines that were read before."""
        count = self.position.get(_LINES_READ)
        run.set(self.position, _LINES_READ, None if count in (None, _AT_END) else _AT_END)
        return None if count == _AT_END else count

    def remaining(self, element: Value, tally: Tally | None) -> Items:
        """The body of a loop may take further lines itself, which ends what the tally says."""
        place = self.position.state[_LINES_READ]
        rests_on = ((place, place.value), *watched(element))
        return Items.like(element)._replace(tallied=tally and tally._replace(rests_on=rests_on))

    def member(self, name: str) -> Value:
        return LibraryMethod(self, name, self.type_names) if name in _METHODS else PLAIN_DATA


class FileText(Scalar):
    """All that is in a file, as a string or as bytes."""

    __slots__ = ("encoding", "is_stripped", "path")

    def __init__(self, type: str, path: Value, encoding: Value) -> None:
        super().__init__(type)
        self.path = path
        self.encoding = encoding
        self.is_stripped = False


def encoding_of(given: Value) -> str | None:
    return "utf-8" if is_none(given) else as_str(given)


def path_to_read(run: Run, source: Value) -> Value:
    """The path of a file that a call reads whole, whether it is given by name or open."""
    if not isinstance(source, OpenFile):
        return source
    return source.path if source.read_on(run) == 0 else SOME_STR


def opened(call: Invocation, path: Value) -> Value:
    mode = "r" if call.is_none("mode") else as_str(call.value("mode"))
    if mode is None or not set(mode) <= set("rbtU"):
        files.note_write(call.run, path)
        return (
            PLAIN_DATA
            if mode is None
            else OpenFile(call.run, SOME_STR, NONE, is_text="b" not in mode)
        )
    return OpenFile(call.run, path, call.value("encoding"), is_text="b" not in mode)


@model("builtins.open", "io.open", params="file mode buffering encoding")
def open_file(call: Invocation) -> Value:
    return opened(call, call.value("file"))


@model("codecs.open", params="filename mode encoding")
def open_with_codec(call: Invocation) -> Value:
    return opened(call, call.value("filename"))


@model("pathlib.Path.open", params="mode buffering encoding")
def open_path(call: Invocation) -> Value:
    return opened(call, call.receiver_as(PathObject))


@model("io.IOBase.__enter__")
def enter(call: Invocation) -> Value:
    return call.receiver_as(OpenFile)


@model("io.IOBase.readline", "io.IOBase.seek", "io.IOBase.__next__")
def read_part(call: Invocation) -> Value:
    file = call.receiver_as(OpenFile)
    if call.given.values():
        call.run.forget(file)
    else:
        file.skip_line(call.run)
    return PLAIN_DATA


@model("io.IOBase.read")
def read(call: Invocation) -> Value:
    file = call.receiver_as(OpenFile)
    path = path_to_read(call.run, file)
    if call.given.values() or as_str(path_text(path)) is None:
        return PLAIN_DATA
    return FileText("str" if file.is_text else "bytes", path, file.encoding)


@model("pathlib.Path.read_text", "pathlib.Path.read_bytes", params="encoding")
def read_path(call: Invocation) -> Value:
    kind = "str" if call.is_a("pathlib.Path.read_text") else "bytes"
    return FileText(kind, call.receiver_as(PathObject), call.value("encoding"))


def lines_in(run: Run, path: Value, encoding: Value, skipped: int = 0) -> Lines | None:
    name = encoding_of(encoding)
    return files.read_file(run, path, LineFile(name, skipped)) if name else None


def _items(lines: Lines) -> Items:
    element = Examples(lines.examples) if lines.examples else SOME_STR
    each = each_of(lines.every) if lines.every else element
    return Items.like(element, lines.total)._replace(tallied=Tally.of(each, lines.total))


@model("io.IOBase.readlines", "io.IOBase.__iter__")
def read_lines(call: Invocation) -> Value:
    file = call.receiver_as(OpenFile)
    skipped = file.read_on(call.run)
    if skipped is None or not file.is_text or call.given.values():
        return PLAIN_DATA
    lines = lines_in(call.run, file.path, file.encoding, skipped)
    if lines is None:
        return PLAIN_DATA
    items = _items(lines)
    if call.is_a("io.IOBase.readlines"):
        return call.run.new_list(items, call.node)
    return Sequence("iterator", file.remaining(items.element, items.tally))


@observe("str.strip", "str.rstrip")
def _strip_text(call: Invocation) -> None:
    text = call.receiver
    if isinstance(text, FileText) and not call.given.values():
        lines = lines_in(call.run, text.path, text.encoding)
        # Followed where it takes off no more than the last line's end.
        first, last = (lines.examples[n] if lines and lines.examples else " " for n in (0, -1))
        if not first[0].isspace() and last.strip() and last.rstrip() == last.removesuffix("\n"):
            call.result = FileText(text.type, text.path, text.encoding)
            call.result.is_stripped = True


@observe("str.splitlines", "str.split")
def _split_lines(call: Invocation) -> None:
    text, given = call.receiver, [as_str(each) for each in call.given.values()]
    is_split = call.is_a("str.split")
    if not isinstance(text, FileText) or given != (["\n"] if is_split else []):
        return
    if lines := lines_in(call.run, text.path, text.encoding):
        examples = tuple(each.removesuffix("\n") for each in lines.examples)
        every = lines.every and tuple(each.removesuffix("\n") for each in lines.every)
        items = _items(Lines(lines.total, examples, every))
        if is_split and lines.ends_with_newline and not text.is_stripped:
            items = items.plus(Items.of([Const("")]), [])._replace(element=items.element)
        call.result = call.run.new_list(items, call.node)


def writes(*names: str, at: int, keywords: str = "") -> None:
    """Say that these calls change what is at the path in this position, or under these keywords."""

    @observe(*names)
    def note(call: Invocation) -> None:
        named = (call.given.keywords.get(keyword) for keyword in keywords.split())
        given = next(filter(None, (*call.given.positional[at : at + 1], *named)), None)
        # The opening of a file has been noted already.
        if given and not isinstance(given.value, OpenFile):
            files.note_write(call.run, given.value)


writes("os.remove", "os.unlink", "os.rmdir", "shutil.rmtree", at=0, keywords="path")
writes("os.rename", "os.replace", "shutil.move", at=0, keywords="src")
writes("os.rename", "os.replace", "os.symlink", "os.link", "shutil.move", at=1, keywords="dst")
writes("shutil.copytree", at=1, keywords="dst")
writes("urllib.request.urlretrieve", "urllib.urlretrieve", at=1, keywords="filename")
writes("six.moves.urllib.request.urlretrieve", at=1, keywords="filename")


@observe(*(f"shutil.copy{end}" for end in ("", "2", "file")))
def _note_copy(call: Invocation) -> None:
    """Wherever a copy goes, it is the same kind of file."""
    given = [*(each.value for each in call.given.positional), *[SOME_STR] * 2]
    source, target = (
        call.given.keywords[name].value if name in call.given.keywords else given[place]
        for place, name in enumerate(("src", "dst"))
    )
    kind = posixpath.splitext(ending(path_text(source)))[1]
    is_known = ending(path_text(target)) or isinstance(path_text(target), Examples)
    files.note_write(call.run, target if is_known else Scalar("str", suffix=kind))


@model(*(f"pathlib.Path.{name}" for name in ("write_text", "write_bytes", "unlink", "rename")))
def change_path(call: Invocation) -> Value:
    files.note_write(call.run, call.receiver_as(PathObject))
    if call.is_a("pathlib.Path.rename"):
        files.note_write(call.run, call.positional(0))
    return PLAIN_DATA


@observe(
    *("os.system", "os.popen", "shutil.unpack_archive", "zipfile.ZipFile", "tarfile.open"),
    *(f"subprocess.{name}" for name in ("run", "call", "check_call", "check_output", "Popen")),
    *("wget.download", "gdown.download", "gdown.download_folder"),
)
def _may_write_anywhere(call: Invocation) -> None:
    files.note_write(call.run, SOME_STR)
