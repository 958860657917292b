"""Finding the files of a project that hold requirements, and following their includes."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase, translate
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

from tf_lsp.project.disk import Probe, absolute
from tf_lsp.project.errors import ProjectError
from tf_lsp.project.requirements import locks, manifests
from tf_lsp.project.requirements.pins import Pin, requirement_pins, uncommented

_Reader: TypeAlias = Callable[[str], Iterable[Pin]]

_INCLUDE = re.compile(
    r"(?:(-r|--requirement)|-c|--constraint)[ =]*[\"']?(?:file:)?([^\0\"']+)[\"']?"
)
_MAX_INCLUDE_DEPTH = 50

# Patterns of names in lower case, the most trusted first.
_FILES = (
    *(".python-version", "requirements.txt"),
    *("pylock.toml", "uv.lock", "poetry.lock", "pdm.lock", "pipfile.lock"),
    *("pyproject.toml", "setup.cfg", "environment.yml", "environment.yaml", "pipfile", "setup.py"),
    *("*requirement*.txt", "*requirement*.in", "*constraints*.txt", "*constraints*.in"),
    *("pylock.*.toml", "environment[-_.]*.yml", "environment[-_.]*.yaml"),
)
_DOCKERFILES = ("dockerfile", "containerfile", "dockerfile.*", "*.dockerfile")
_DOCKER_FOLDERS = (".", "docker", ".devcontainer")
_ANY_FILE = re.compile("|".join(map(translate, (*_FILES, *_DOCKERFILES))))
_READERS: dict[str, _Reader] = {
    ".python-version": manifests.python_version_file,
    "pylock*.toml": locks.toml_lock,
    "pipfile.lock": locks.pipfile_lock,
    "*.lock": locks.toml_lock,
    "pyproject.toml": manifests.pyproject,
    "setup.cfg": manifests.setup_cfg,
    "pipfile": manifests.pipfile,
    "setup.py": manifests.setup_py,
    **dict.fromkeys(_DOCKERFILES, manifests.dockerfile),
}


class ProjectPins(NamedTuple):
    # The nearest folder and the most trusted file first.
    pins: list[Pin]
    # The files that might have held more, but cannot be read or parsed.
    broken: list[Path]


def find_pins(folders: Sequence[Path], probe: Probe) -> ProjectPins:
    reading = _Reading(probe)
    pins: list[Pin] = []
    for folder in folders:
        pins += (pin for path in files_in(folder, probe) for pin in reading.pins(path))
        listed = str(folder / "requirements.txt")
        own = [pin for pin in pins if pin.package == "tensorflow" and pin.place == listed]
        if own and not any(pin.specifier for pin in own):
            break  # it asks for the newest, where a range is narrowed by the folders above
    return ProjectPins(pins, reading.broken)


def files_in(folder: Path, probe: Probe) -> Iterator[Path]:
    yield from _matching(folder, _FILES, probe)
    for name in probe.names(folder / "requirements"):
        if name.endswith((".txt", ".in")):
            yield folder / "requirements" / name
    for name in _DOCKER_FOLDERS:
        yield from _matching(folder / name, _DOCKERFILES, probe)


def _matching(folder: Path, patterns: Sequence[str], probe: Probe) -> list[Path]:
    names = probe.names(folder, _may_hold_pins)
    return [folder / name for each in patterns for name in names if fnmatchcase(name.lower(), each)]


def _may_hold_pins(name: str) -> bool:
    return _ANY_FILE.match(name.lower()) is not None


class _Reading:
    """Reads each file once."""

    def __init__(self, probe: Probe) -> None:
        self.broken: list[Path] = []
        self._probe = probe
        self._seen: set[Path] = set()

    def pins(self, path: Path, depth: int = 0) -> list[Pin]:
        if path in self._seen or depth > _MAX_INCLUDE_DEPTH or os.path.isdir(path):
            return []
        self._seen.add(path)
        try:
            return [pin._replace(place=pin.place or str(path)) for pin in self._read(path, depth)]
        except (ValueError, ProjectError):
            self.broken.append(path)
            return []

    def _read(self, path: Path, depth: int) -> Iterable[Pin]:
        name, text = path.name.lower(), self._probe.text(path) or ""
        if "\0" in text:
            raise ValueError("it is not text")
        reader = next((each for key, each in _READERS.items() if fnmatchcase(name, key)), None)
        if reader and not depth:
            return _parsed(reader, text)
        if name.endswith((".yml", ".yaml")):
            own, lines = _parsed_conda(text)
            # pip runs after conda, and replaces what does not suit it.
            return [*self._listed(path, lines, depth), *own]
        return self._listed(path, text.replace("\\\n", " ").splitlines(), depth)

    def _listed(self, path: Path, lines: Iterable[str], depth: int) -> Iterator[Pin]:
        """The lines of a requirements file."""
        for line in map(uncommented, lines):
            if included := _INCLUDE.fullmatch(line):
                for pin in self.pins(absolute(path.parent / included[2]), depth + 1):
                    yield pin if included[1] else pin._replace(is_constraint=True)
            else:
                yield from requirement_pins(line)


# Each folder of a project asks for the files at its root.
@lru_cache(maxsize=32)
def _parsed(reader: _Reader, text: str) -> Sequence[Pin]:
    return tuple(reader(text))


_parsed_conda = lru_cache(maxsize=8)(manifests.conda_file)
