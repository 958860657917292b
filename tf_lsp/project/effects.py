"""What one file does to the whole process: the switches that it sets and the names that it adds."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from tf_lsp.project.buffers import Content, text_of
from tf_lsp.project.imports import bindings, words_in_imports
from tf_lsp.syntax import nodes
from tf_lsp.syntax.lines import ParsedLine
from tf_lsp.syntax.search import Found, lines_matching
from tf_lsp.syntax.tree import dotted_name, walk

LEGACY_KERAS = "TF_USE_LEGACY_KERAS"
KERAS_BACKEND = "KERAS_BACKEND"
# The values with which TensorFlow takes LEGACY_KERAS to be on.
LEGACY_VALUES = ("1", "true", "True")

_MODE_SWITCHES = frozenset(
    f"{verb}_{what}"
    for verb in ("enable", "disable")
    for what in ("eager_execution", "v2_behavior")
)
_NUMPY_SWITCHES = frozenset({"experimental_enable_numpy_behavior", "enable_numpy_behavior"})
_LIBRARY_NAMES = frozenset({"tensorflow", "keras", "tf_keras", "tf", "K"})
_ENVIRON = ("os.environ", "environ")

# These choose the lines to parse, and decide nothing.
_MAY_SWITCH = re.compile("able_(?:eager_execution|v2_behavior|numpy_behavior)")
_MAY_SET_BACKEND = re.compile("set_backend")
_MAY_ASK_BACKEND = re.compile(r"backend\(\s*\)")
_MAY_PATCH = re.compile(r"\n[ \t]*+(?:setattr\(\s*(\w+)|(\w++)\.[\w.]++[ \t]*+=(?!=))")

_ENV_MAGIC = re.compile(r"""%(?:set_)?env[ \t]+(\w+)[ \t=]+["']?([^\s"']*)""")


class Write(NamedTuple):
    """A value that the program gives to an environment variable, or to `set_backend`."""

    value: str | None  # None where it is computed
    # It gives way to a value that the variable already has, as with `setdefault`.
    is_default: bool = False
    # It may not run, or may come after the import that reads it.
    is_doubtful: bool = False


class Effects(NamedTuple):
    sets_mode: bool = False
    sets_legacy_keras: bool = False
    backends: tuple[Write, ...] = ()
    # The attributes that it assigns inside TensorFlow, and its calls that add methods to tensors.
    patched: frozenset[str] = frozenset()
    # It asks Keras which backend is in use, so it is meant for several.
    asks_backend: bool = False

    def to_json(self) -> list[Any]:
        mode, legacy_keras, backends, patched, asks = self
        return [mode, legacy_keras, list(map(list, backends)), sorted(patched), asks]

    @staticmethod
    def from_json(fields: list[Any]) -> Effects:
        mode, legacy_keras, backends, patched, asks = fields
        return Effects(
            mode, legacy_keras, tuple(map(Write._make, backends)), frozenset(patched), asks
        )


def effects_of(content: Content) -> Effects:
    file = _File(content)
    called = file.called_switches()
    return Effects(
        not _MODE_SWITCHES.isdisjoint(called),
        any(write.value in LEGACY_VALUES for write in file.writes(LEGACY_KERAS)),
        (*file.writes(KERAS_BACKEND), *file.backend_calls()),
        frozenset(file.patches()) | _NUMPY_SWITCHES & called,
        file.asks_backend(),
    )


class _File:
    def __init__(self, content: Content) -> None:
        self._text = text_of(content)
        self._cell_starts = () if isinstance(content, str) else content.cell_starts

    def called_switches(self) -> set[str]:
        return {name.rpartition(".")[2] for _, _, name in self._calls(_MAY_SWITCH)}

    def backend_calls(self) -> Iterator[Write]:
        for found, call, name in self._calls(_MAY_SET_BACKEND):
            if name.startswith("keras.") and name.endswith(".set_backend") and call.args:
                is_doubtful = not all(map(_always_runs, found.headers()))
                yield Write(_string(call.args[0].value), is_doubtful=is_doubtful)

    def asks_backend(self) -> bool:
        names = (name for _, _, name in self._calls(_MAY_ASK_BACKEND))
        return any(name.startswith("keras.") and name.endswith(".backend") for name in names)

    def writes(self, variable: str) -> Iterator[Write]:
        for found in self._lines(re.compile(variable)):
            for node in found.nodes():
                for write in self._writes_by(node, variable):
                    yield self._in_its_place(write, found, variable)

    def patches(self) -> Iterator[str]:
        # A pattern that starts with one fixed character is sought much faster.
        rows = "\n" + self._text.replace(";", "\n").replace(":", "\n")
        roots = {first or second for first, second in _MAY_PATCH.findall(rows)}
        roots.discard("self")
        if roots and (roots := roots & (_LIBRARY_NAMES | words_in_imports(self._text))):
            roots = {root for root in roots if self._is_in_library(root)}
        for root in roots:
            for found in self._lines(re.compile(rf"{root}\.[\w.]+[ \t]*=|setattr\(\s*{root}")):
                for owner, name in (pair for node in found.nodes() for pair in _assigned(node)):
                    if (dotted_name(owner) or "").partition(".")[0] == root:
                        yield name

    def _lines(self, pattern: re.Pattern[str]) -> Iterator[Found]:
        return lines_matching(pattern, self._text, self._cell_starts)

    def _calls(self, pattern: re.Pattern[str]) -> Iterator[tuple[Found, nodes.Call, str]]:
        """The calls of functions whose names match, also under another imported name."""
        if pattern.search(self._text) is None:
            return
        aliases = [name for name, meaning in self._meanings.items() if pattern.search(meaning)]
        for found in self._lines(re.compile("|".join([pattern.pattern, *aliases]))):
            for node in found.nodes():
                if isinstance(node, nodes.Call):
                    yield found, node, self._qualified(node.func)

    @cached_property
    def _meanings(self) -> dict[str, str]:
        return {each.name: each.meaning for each in bindings(self._text) if each.name != "*"}

    def _qualified(self, node: nodes.Node) -> str:
        root, dot, rest = (dotted_name(node) or "").partition(".")
        return self._meanings.get(root, root) + dot + rest

    def _is_in_library(self, name: str) -> bool:
        return not _LIBRARY_NAMES.isdisjoint(self._meanings.get(name, name).split("."))

    def _writes_by(self, node: nodes.Node, variable: str) -> Iterator[Write]:
        if isinstance(node, nodes.Assign) and node.value:
            for target in node.targets:
                if (
                    isinstance(target, nodes.Subscript)
                    and self._qualified(target.value) in _ENVIRON
                    and _string(target.index) == variable
                ):
                    yield self._write_of(node.value, variable)
        elif isinstance(node, nodes.Call):
            owner, _, method = self._qualified(node.func).rpartition(".")
            if owner in _ENVIRON and method == "setdefault" and _is_lookup(node, variable):
                yield Write(_string(node.args[1].value), is_default=True)
            elif owner in _ENVIRON and method == "update":
                yield from (self._write_of(value, variable) for value in _items(node, variable))
        elif isinstance(node, nodes.Unparsed) and node.reason == "magic":
            magic = _ENV_MAGIC.match(node.text)
            if magic and magic[1] == variable:
                yield Write(magic[2] if magic[2].isalnum() else None)

    def _write_of(self, value: nodes.Expr, variable: str) -> Write:
        if (
            isinstance(value, nodes.Call)
            and self._qualified(value.func) in ("os.environ.get", "os.getenv")
            and _is_lookup(value, variable)
        ):
            return Write(_string(value.args[1].value), is_default=True)
        return Write(_string(value))

    def _in_its_place(self, write: Write, found: Found, variable: str) -> Write:
        headers = found.headers()
        guards = [header for header in headers if _tests_variable(header, variable)]
        is_late = any(
            binding.path[0] in ("keras", "tensorflow") and binding.offset < found.line.offset
            for binding in bindings(self._text)
        )
        return Write(
            write.value,
            is_default=write.is_default or bool(guards),
            is_doubtful=is_late
            or not all(each in guards or _always_runs(each) for each in headers),
        )


def _string(node: nodes.Node | None) -> str | None:
    return node.value if isinstance(node, nodes.Constant) and isinstance(node.value, str) else None


def _is_lookup(call: nodes.Call, variable: str) -> bool:
    """Whether the arguments are the variable's name and a default."""
    return len(call.args) == 2 and _string(call.args[0].value) == variable


def _items(update: nodes.Call, key: str) -> Iterator[nodes.Expr]:
    for argument in update.args:
        if argument.keyword and argument.keyword.id == key:
            yield argument.value
        elif isinstance(argument.value, nodes.Dict):
            yield from (item.value for item in argument.value.items if _string(item.key) == key)


def _assigned(node: nodes.Node) -> Iterator[tuple[nodes.Expr, str]]:
    """The objects and attributes that an assignment or `setattr` sets."""
    if isinstance(node, nodes.Assign):
        targets = (each for each in node.targets if isinstance(each, nodes.Attribute))
        yield from ((target.value, target.attr.id) for target in targets)
    elif isinstance(node, nodes.Call) and dotted_name(node.func) == "setattr":
        name = _string(node.args[1].value) if len(node.args) == 3 else None
        if name:
            yield node.args[0].value, name


def _tests_variable(header: ParsedLine, variable: str) -> bool:
    """As in `if "KERAS_BACKEND" not in os.environ:`."""
    branch = header.header
    return isinstance(branch, nodes.Branch) and variable in map(_string, walk(branch.test))


def _always_runs(header: ParsedLine) -> bool:
    return header.keyword in ("try", "with") or _tests_variable(header, "__main__")
