"""The process-wide switches and patches that a project's files set for each other."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tf_lsp.project.backend import TELLING_IMPORTS, BackendWrite, program_backend
from tf_lsp.project.buffers import Buffer
from tf_lsp.project.effects import LEGACY_KERAS, LEGACY_VALUES, Effects, Write
from tf_lsp.project.questions import Topic
from tf_lsp.project.survey import Neighbours, Surveyor
from tf_lsp.project.target import Target
from tf_lsp.project.workspace import Project

# Python runs the first before any module of its package, and pytest the last before any test.
_ENTRY_POINTS = ("__init__.py", "__main__.py", "conftest.py")


class Switches(NamedTuple):
    """What the program around one file means for it."""

    # Another module imports it, and some other file turns eager mode off or on.
    imported_by_project: bool = False
    legacy_keras: bool = False
    # Attributes that files which may run before it assign inside TensorFlow.
    patched: frozenset[str] = frozenset()
    backends: tuple[BackendWrite, ...] = ()
    # Those of `TELLING_IMPORTS` that the file itself imports.
    frameworks: frozenset[str] = frozenset()

    def applied_to(self, target: Target) -> Target:
        if self.legacy_keras:
            target = replace(target, release=target.release._replace(legacy_keras=True))
        return target.on(program_backend(target.backend, self.backends, self.frameworks))


class SwitchSearch:
    def __init__(self, surveyor: Surveyor, isolated: bool) -> None:
        self._transcript = surveyor.transcript
        self._surveyor = surveyor
        self._isolated = isolated

    def importers(self, path: Path, project: Project) -> list[Path]:
        """The project's files that import `path` themselves."""
        with self._transcript.paused():
            found = sorted(self._surveyor.neighbours(path, project).direct_importers(path))
        self._transcript.note(found, Topic.IMPORTERS, path, str(project.folders[0]))
        return found

    def switches(self, buffer: Buffer, project: Project) -> Switches:
        with self._transcript.paused():
            return self._switches(buffer, project)

    def _switches(self, buffer: Buffer, project: Project) -> Switches:
        summary, path = self._surveyor.summary_of(buffer), buffer.path
        own = Switches(
            legacy_keras=summary.effects.sets_legacy_keras
            or os.environ.get(LEGACY_KERAS) in LEGACY_VALUES,
            backends=tuple(BackendWrite(write, None, True) for write in summary.effects.backends),
            frameworks=frozenset(filter(summary.imports_package, TELLING_IMPORTS)),
        )
        if path is None:
            return own
        around = self._surveyor.neighbours(path, project)
        others = around.effects
        is_one_program = project.is_marked and not self._isolated
        return own._replace(
            imported_by_project=any(each.sets_mode for each in others.values())
            and around.is_imported,
            legacy_keras=own.legacy_keras
            or any(
                is_one_program or file in around.imported or file in around.importers
                for file, effects in others.items()
                if effects.sets_legacy_keras
            ),
            patched=_patched(path, around),
            backends=_backends(path, own.backends, around) or _open_choice(own, around),
        )


def _patched(path: Path, around: Neighbours) -> frozenset[str]:
    patchers = {file: each.patched for file, each in around.effects.items() if each.patched}
    if patchers and not (path.with_name("__init__.py").exists() or around.is_imported):
        patchers = {file: names for file, names in patchers.items() if file in around.imported}
    return frozenset().union(*patchers.values())


def _backends(
    path: Path, own: tuple[BackendWrite, ...], around: Neighbours
) -> tuple[BackendWrite, ...]:
    """The writes of the file and its imports, or else of the programs that it is part of."""
    setters = dict(sorted((file, each) for file, each in around.effects.items() if each.backends))
    imported = [file for file in setters if file in around.imported]
    if own or imported or not setters:
        return own + _writes(imported, setters, is_inevitable=True)
    programs = around.importers | {
        folder / name for folder in path.parents for name in _ENTRY_POINTS
    }
    # A script may set the backend through another module that it imports.
    programs |= {file for file in setters if around.importers & around.importers_of(file)}
    return _writes([file for file in setters if file in programs], setters, is_inevitable=False)


def _open_choice(own: Switches, around: Neighbours) -> tuple[BackendWrite, ...]:
    """A module of a program that is meant for several backends may serve any one of them."""
    if "tensorflow" in own.frameworks:
        return ()
    askers = (file for file, each in sorted(around.effects.items()) if each.asks_backend)
    asker = next((file for file in askers if file in around.importers), None)
    return (BackendWrite(Write(None, is_default=True), asker, False),) if asker else ()


def _writes(
    files: list[Path], setters: Mapping[Path, Effects], is_inevitable: bool
) -> tuple[BackendWrite, ...]:
    return tuple(
        BackendWrite(write, file, is_inevitable)
        for file in files
        for write in setters[file].backends
    )
