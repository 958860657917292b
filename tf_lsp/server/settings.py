"""The editor's workspace folders, and its `tfLsp` settings for each."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable
from pathlib import Path

from lsprotocol import types

from tf_lsp.ide.hint_kinds import HintKinds
from tf_lsp.project.errors import ProjectError
from tf_lsp.project.settings import parse_settings
from tf_lsp.project.workspace import Project, Workspace
from tf_lsp.server.documents import path_of
from tf_lsp.server.params import Json, lookup

SECTION = "tfLsp"


class EditorSettings:
    """`initializationOptions` hold wherever the editor's later settings leave a value unset."""

    def __init__(self, workspace: Workspace, initialize: object) -> None:
        self._workspace = workspace
        options = lookup(initialize, "initializationOptions")
        self._initial = _set_values(lookup(options, SECTION) or options)
        # What the editor last sent unasked. It counts where asking brings nothing.
        self._pushed: object = None
        # By folder; None is for the files outside them all.
        self._sections: dict[Path | None, Json] = {}
        self.folders: dict[str, Path] = {}
        # Those that have been open. Each may have an interpreter of its own, its kernel's.
        self.notebooks: dict[str, Path] = {}
        self._reported: set[str] = set()
        listed = lookup(initialize, "workspaceFolders")
        root = [{"uri": lookup(initialize, "rootUri")}]
        self.change_folders(listed if listed and isinstance(listed, list) else root, [])
        self._apply(None, None)

    def change_folders(self, added: Iterable[object], removed: Iterable[object]) -> None:
        for folder in removed:
            if path := self.folders.pop(str(lookup(folder, "uri")), None):
                self._sections.pop(path, None)
        for folder in added:
            uri = lookup(folder, "uri")
            if isinstance(uri, str) and (path := path_of(uri)):
                self.folders[uri] = path
        self._workspace.set_folders(self.folders.values())

    def question(self) -> types.ConfigurationParams:
        """Each folder's settings, those for the rest, and then each notebook's."""
        return question_about([*self.folders, None, *self.notebooks])

    def take_answer(self, question: types.ConfigurationParams, answer: object) -> None:
        sections = answer if isinstance(answer, list) else []
        for item, section in zip(question.items, sections, strict=False):
            if item.scope_uri is None:
                self._apply(None, section)
            elif item.scope_uri in self.folders:
                self._apply(self.folders[item.scope_uri], section)
            elif item.scope_uri in self.notebooks:
                self._set_kernel(self.notebooks[item.scope_uri], section)

    def newly_missing_interpreters(self) -> list[str]:
        """A message for each, once for as long as it stays missing."""
        projects: list[Project] = [
            *map(self._workspace.project, self.folders.values() or [self._workspace.home]),
            *map(self._workspace.project_of, self.notebooks.values()),
        ]
        before = self._reported
        self._reported = {each.missing_interpreter for each in projects if each.missing_interpreter}
        return sorted(self._reported - before)

    def _set_kernel(self, notebook: Path, section: object) -> None:
        table = _set_values({"interpreter": lookup(section, "interpreter")})
        folder = next((p for p in notebook.parents if p in self._sections), self._workspace.home)
        # A malformed value is reported with the settings of the folder.
        with contextlib.suppress(ProjectError):
            self._workspace.set_kernel(notebook, parse_settings(table, "", folder, ()).interpreter)

    def take_pushed(self, section: object) -> None:
        self._pushed = section
        self._apply(None, None)

    def _apply(self, folder: Path | None, section: object) -> None:
        self._sections[folder] = self._initial | _set_values(section or self._pushed)
        self._workspace.configure(self._sections[folder], folder)

    def hint_kinds(self, path: Path | None) -> HintKinds:
        parents = path.parents if path else [self._workspace.home]
        section = self._sections[next((p for p in parents if p in self._sections), None)]
        return HintKinds(
            shapes=lookup(section, "inlayHints.shapes") is not False,
            session_run=lookup(section, "inlayHints.sessionRun") is not False,
        )


def question_about(scopes: Iterable[str | None]) -> types.ConfigurationParams:
    return types.ConfigurationParams([types.ConfigurationItem(uri, SECTION) for uri in scopes])


def _set_values(section: object) -> Json:
    values = section if isinstance(section, dict) else {}
    return {key: value for key, value in values.items() if value not in (None, "", [], {})}
