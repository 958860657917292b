"""Building paths with `os.path` and `pathlib`."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Sequence
from pathlib import Path, PurePosixPath
from typing import Final

from tf_lsp.inference.core import files, hooks
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import attribute, model
from tf_lsp.inference.values.base import NONE, PLAIN_DATA, SOME_STR, Const, Scalar, Value, as_str
from tf_lsp.inference.values.containers import tuple_of
from tf_lsp.inference.values.objects import LibraryMethod
from tf_lsp.inference.values.text import WORKING_FOLDER, PathObject, computed, ending, path_text

_PATH_METHODS: Final = frozenset(
    {
        *("resolve", "absolute", "expanduser", "joinpath", "with_name", "with_suffix", "as_posix"),
        *("read_text", "read_bytes", "is_dir", "is_file", "exists"),
        *("open", "write_text", "write_bytes", "unlink", "rename", "iterdir", "glob", "rglob"),
    }
)

attribute("os.sep", "os.path.sep")(lambda *_: Const("/"))
attribute("os.pardir", "os.path.pardir")(lambda *_: Const(".."))
attribute("os.curdir", "os.path.curdir")(lambda *_: Const("."))


def joined(parts: Sequence[Value]) -> Value:
    texts = [path_text(part) for part in parts]
    if texts[0] is WORKING_FOLDER and texts[1:]:
        texts[0] = Const(".")
    end = ending(texts[-1])
    return computed(posixpath.join, texts, f"/{end}" if as_str(texts[-1]) else end)


@model("os.path.join")
def join_path(call: Invocation) -> Value:
    if not call.given.positional or call.given.is_open:
        return PLAIN_DATA
    return joined([each.value for each in call.given.positional])


def _mapped(path: Value, function: Callable[[str], str | None]) -> Value:
    return computed(function, [path_text(path)])


def _absolute(path: str) -> str | None:
    return posixpath.normpath(path) if Path(path).is_absolute() else None


def _outside_home(path: str) -> str | None:
    return None if path.startswith("~") else path


def _define_function(name: str, function: Callable[[str], str | None]) -> None:
    model(name)(lambda call: _mapped(call.positional(0), function))


_define_function("os.path.dirname", posixpath.dirname)
_define_function("os.path.basename", posixpath.basename)
_define_function("os.path.normpath", posixpath.normpath)
_define_function("os.path.expanduser", _outside_home)
_define_function("os.path.expandvars", lambda path: None if {*path} & {*"$%"} else path)
_define_function("os.path.abspath", _absolute)
_define_function("os.path.realpath", _absolute)
_define_function("os.fspath", str)


@model("os.path.split", "os.path.splitext")
def split_path(call: Invocation) -> Value:
    split = posixpath.split if call.is_a("os.path.split") else posixpath.splitext
    head = _mapped(call.positional(0), lambda path: split(path)[0])
    return tuple_of([head, _mapped(call.positional(0), lambda path: split(path)[1])])


@model("os.getcwd", "pathlib.Path.cwd")
def working_folder(call: Invocation) -> Value:
    folder = SOME_STR if call.run.mentions("chdir") else WORKING_FOLDER
    return folder if call.is_a("os.getcwd") else PathObject(folder)


@model("os.chdir")
def change_folder(call: Invocation) -> Value:
    files.change_folder(call.run, call.positional(0))
    return NONE


def path_object(text: Value) -> PathObject:
    known = as_str(text)
    return PathObject(text if known is None else Const(str(PurePosixPath(known))))


@model("pathlib.Path", "pathlib.PurePath", "pathlib.PosixPath")
def new_path(call: Invocation) -> Value:
    parts = [each.value for each in call.given.positional] or [Const(".")]
    if call.given.is_open:
        return PathObject(SOME_STR)
    return path_object(joined(parts) if parts[1:] else path_text(parts[0]))


@model("pathlib.Path.__binary__")
def divide(call: Invocation) -> Value:
    if call.operator not in ("/", "/="):
        return PLAIN_DATA
    return path_object(joined([call.positional(0), call.positional(1)]))


@hooks.member_of_plain_data.register
def _member(path: Value, name: str) -> Value | None:
    if not isinstance(path, PathObject):
        return None
    if name in _PATH_METHODS:
        return LibraryMethod(path, name, path.type_names)
    if name in ("name", "stem", "suffix"):
        return _mapped(path, lambda text: getattr(PurePosixPath(text), name))
    if name == "parent":
        return PathObject(_mapped(path, lambda text: str(PurePosixPath(text).parent)))
    known = as_str(path.text)
    if name == "parents" and known is not None:
        return tuple_of(PathObject(Const(str(each))) for each in PurePosixPath(known).parents)
    return PLAIN_DATA


@model("pathlib.Path.resolve", "pathlib.Path.absolute")
def resolve(call: Invocation) -> Value:
    return PathObject(_mapped(call.receiver_as(PathObject), _absolute))


@model("pathlib.Path.expanduser")
def expand_user(call: Invocation) -> Value:
    return PathObject(_mapped(call.receiver_as(PathObject), _outside_home))


@model("pathlib.Path.as_posix")
def as_posix(call: Invocation) -> Value:
    return call.receiver_as(PathObject).text


@model("pathlib.Path.joinpath")
def join_object(call: Invocation) -> Value:
    parts = [call.receiver_as(PathObject), *(each.value for each in call.given.positional)]
    return path_object(SOME_STR if call.given.is_open else joined(parts))


@model("pathlib.Path.with_name")
def with_name(call: Invocation) -> Value:
    folder = _mapped(call.receiver_as(PathObject), posixpath.dirname)
    return path_object(joined([folder, call.positional(0)]))


@model("pathlib.Path.with_suffix")
def with_suffix(call: Invocation) -> Value:
    suffix, known = as_str(call.positional(0)), as_str(call.receiver_as(PathObject).text)
    if suffix is None or known is None:
        return PathObject(Scalar("str", suffix=suffix or ""))
    return PathObject(Const(posixpath.splitext(known)[0] + suffix))
