"""One layer of settings: a configuration file's, the editor's or the command line's."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tf_lsp.api.release import Version
from tf_lsp.project.backend import ANY_BACKEND, BACKENDS
from tf_lsp.project.disk import absolute
from tf_lsp.project.errors import ProjectError
from tf_lsp.project.patterns import Patterns
from tf_lsp.project.releases import parse_keras, parse_tensorflow

SEVERITIES = ("error", "warning", "information", "hint", "off")
FILE_KEYS = (
    "tensorflow",
    "keras",
    "backend",
    "select",
    "ignore",
    "severity",
    "per-file-ignores",
    "exclude",
    "baseline",
    "read-data",
    "cache",
)
EDITOR_KEYS = (
    *("tensorflow", "keras", "backend", "select", "ignore", "severity", "interpreter"),
    "readData",
)


@dataclass(slots=True, frozen=True)
class Settings:
    """Checked values. A selector is a rule's name, a family's name or "all"."""

    # Where they come from, for messages: "the editor's settings", "/app/pyproject.toml".
    origin: str = ""
    tensorflow: Version | None = None
    keras: Version | None = None
    # A key of `BACKENDS`, or `ANY_BACKEND`.
    backend: str | None = None
    select: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    severity: Mapping[str, str] = field(default_factory=dict)
    per_file_ignores: tuple[tuple[Patterns, tuple[str, ...]], ...] = ()
    exclude: Patterns | None = None
    baseline: Path | None = None
    interpreter: Path | None = None
    read_data: bool | None = None
    cache: bool | None = None


def parse_settings(
    table: Mapping[str, object], origin: str, folder: Path, selectors: Collection[str]
) -> Settings:
    """Check the values of a table. Its paths and patterns are relative to `folder`."""
    values = _Values(table, folder, selectors)
    try:
        tensorflow, keras = values.string("tensorflow"), values.string("keras")
        return Settings(
            origin=origin,
            tensorflow=None if tensorflow is None else parse_tensorflow(tensorflow),
            keras=None if keras is None else parse_keras(keras),
            backend=values.backend(),
            select=values.rules("select", table["select"]) if "select" in table else None,
            ignore=values.rules("ignore", table.get("ignore", [])),
            severity=values.severities(),
            per_file_ignores=values.per_file_ignores(),
            exclude=values.patterns(_strings("exclude", table["exclude"]))
            if "exclude" in table
            else None,
            baseline=values.path("baseline"),
            interpreter=values.path("interpreter"),
            read_data=values.flag("readData" if "readData" in table else "read-data"),
            cache=values.flag("cache"),
        )
    except ProjectError as error:
        raise ProjectError(f"{origin}: {error}") from error


def editor_table(section: Mapping[str, object]) -> dict[str, object]:
    """Our part of the `tfLsp` section. Editors send an unset value as null or as empty."""
    return {key: section[key] for key in EDITOR_KEYS if section.get(key) not in (None, "", [], {})}


def unknown_name(kind: str, name: str, known: Iterable[str]) -> ProjectError:
    import difflib

    nearest = difflib.get_close_matches(name.lower(), sorted(known), n=1)
    advice = f"; did you mean `{nearest[0]}`?" if nearest else ""
    return ProjectError(f"unknown {kind} `{name}`{advice}")


@dataclass(slots=True, eq=False, repr=False)
class _Values:
    table: Mapping[str, object]
    folder: Path
    selectors: Collection[str]

    def string(self, key: str) -> str | None:
        value = self.table.get(key)
        if value is None or isinstance(value, str):
            return value
        raise ProjectError(f"`{key}` must be a string in quotes, not {value!r}")

    def flag(self, key: str) -> bool | None:
        value = self.table.get(key)
        if value is None or isinstance(value, bool):
            return value
        raise ProjectError(f"`{key}` must be true or false, not {value!r}")

    def backend(self) -> str | None:
        name = self.string("backend")
        if name is None:
            return None
        if name.strip().lower() not in (choices := (*BACKENDS, ANY_BACKEND)):
            raise ProjectError(f"unknown Keras backend `{name}`; use {', '.join(choices)}")
        return name.strip().lower()

    def path(self, key: str) -> Path | None:
        text = self.string(key)
        if text and "\0" in text:
            raise ProjectError(f"`{key}` is not a valid path")
        return absolute(self.folder / os.path.expanduser(text)) if text else None

    def rules(self, key: str, value: object) -> tuple[str, ...]:
        names = tuple(name.strip().lower() for name in _strings(key, value))
        for name in names:
            if name not in self.selectors:
                raise unknown_name("rule", name, self.selectors)
        return names

    def severities(self) -> dict[str, str]:
        levels = {}
        for name, level in self._mapping("severity").items():
            (selector,) = self.rules("severity", [name])
            if not isinstance(level, str) or level.lower() not in SEVERITIES:
                choices = ", ".join(SEVERITIES)
                raise ProjectError(f"unknown severity `{level}` for `{name}`; use {choices}")
            levels[selector] = level.lower()
        return levels

    def per_file_ignores(self) -> tuple[tuple[Patterns, tuple[str, ...]], ...]:
        return tuple(
            (self.patterns([pattern]), self.rules(f"per-file-ignores.{pattern}", names))
            for pattern, names in self._mapping("per-file-ignores").items()
        )

    def patterns(self, lines: Iterable[str]) -> Patterns:
        try:
            return Patterns(self.folder, map(_as_pattern, lines))
        except ValueError as error:
            raise ProjectError(f"a path pattern is malformed: {error}") from error

    def _mapping(self, key: str) -> Mapping[str, object]:
        value = self.table.get(key, {})
        if not isinstance(value, Mapping):
            raise ProjectError(f"`{key}` must be a table, not {value!r}")
        return value


def _as_pattern(line: str) -> str:
    """Accept a path as a shell spells it: `./build`, or `old\\models` on Windows."""
    line = re.sub(r"\\(?=[\w.*])", "/", line)
    return line[1:] if line.startswith("./") else line


def _strings(key: str, value: object) -> list[str]:
    if not isinstance(value, list | tuple) or not all(isinstance(item, str) for item in value):
        raise ProjectError(f"`{key}` must be a list of strings, not {value!r}")
    return list(value)
