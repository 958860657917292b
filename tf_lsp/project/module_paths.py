"""Which file of the project an import means. Paths are strings here, as this runs very often."""

from __future__ import annotations

import os
import sys
from collections.abc import Collection, Hashable
from functools import lru_cache
from pathlib import Path

from tf_lsp.project.disk import list_names, stamp
from tf_lsp.project.imports import ImportedName
from tf_lsp.project.workspace import Workspace

# What an import means by these names is installed, even where the project has such a folder.
_INSTALLED = frozenset({"tensorflow", "keras", "tf_keras", "numpy", *sys.stdlib_module_names})
_INIT = "__init__.py"

_as_path = lru_cache(maxsize=4096)(Path)


class ModulePaths:
    """Looks at each folder once in a round; `begin_round` starts the next."""

    def __init__(self, workspace: Workspace, open_files: Collection[Path]) -> None:
        self._workspace = workspace
        self._open_files = open_files
        self._listings: dict[str, tuple[Hashable, frozenset[str]]] = {}
        self._unsaved: set[str] = set()
        self._names_in_round: dict[str, frozenset[str]] = {}
        self._roots_in_round: dict[str, list[str]] = {}
        self._found_in_round: dict[tuple[str, ImportedName], Path | None] = {}

    def begin_round(self) -> None:
        """A short run over saved files is all one round."""
        if self._workspace.notices_changes:
            self._unsaved = set(map(str, self._open_files))
            self._names_in_round.clear()
            self._roots_in_round.clear()
            self._found_in_round.clear()

    def locate(self, importer_folder: str, name: ImportedName) -> Path | None:
        """A module's file, or a namespace package's folder. A buffer with no path is in ""."""
        key = importer_folder or str(self._workspace.home), name
        if key not in self._found_in_round:
            self._found_in_round[key] = self._locate(*key)
        return self._found_in_round[key]

    def _locate(self, folder: str, name: ImportedName) -> Path | None:
        parts = name.dotted_name.split(".") if name.dotted_name else []
        if name.level:
            for _ in range(name.level - 1):
                if folder == (folder := os.path.dirname(folder)):
                    return None
            found = self._descend(folder, parts)
        else:
            found = self._search(folder, parts) if parts else None
        return _as_path(found) if found else None

    def _search(self, folder: str, parts: list[str]) -> str | None:
        """As in Python, a module or regular package anywhere comes before a namespace package."""
        is_installed = parts[0] in _INSTALLED
        namespaces = []
        for root in self._search_roots(folder):
            top = self._child(root, parts[0])
            if top is None or (is_installed and _INIT in self._names(root)):
                continue
            if not top.endswith(".py"):
                namespaces.append(root)
            elif found := self._descend(root, parts):
                return found
        if is_installed:
            return None
        roots = (*self._above_own_package(folder, parts[0]), *namespaces)
        return next(filter(None, (self._descend(root, parts) for root in roots)), None)

    def _above_own_package(self, folder: str, name: str) -> list[str]:
        """A package can import itself by name, even where the project ends at the package."""
        at = (folder + os.sep).rfind(os.sep + name + os.sep)
        is_package = at >= 0 and _INIT in self._names(folder[: at + 1] + name)
        return [folder[:at] or os.sep] if is_package else []

    def _search_roots(self, folder: str) -> list[str]:
        """Folders that may be on `sys.path`. A package is there only when run as a script."""
        if folder not in self._roots_in_round:
            folders = list(map(str, self._workspace.last_project(_as_path(folder)).folders))
            packages = [parent for parent in folders if _INIT in self._names(parent)]
            plain = [parent for parent in folders if parent not in packages]
            sources = [_join(parent, "src") for parent in plain if "src" in self._names(parent)]
            self._roots_in_round[folder] = [*plain, *sources, *packages]
        return self._roots_in_round[folder]

    def _descend(self, folder: str, parts: list[str]) -> str | None:
        if not parts:
            return _join(folder, _INIT) if _INIT in self._names(folder) else folder
        for part in parts[:-1]:
            if part not in self._names(folder):
                return None
            folder = _join(folder, part)
        return self._child(folder, parts[-1])

    def _child(self, folder: str, name: str) -> str | None:
        names, path = self._names(folder), _join(folder, name)
        if name in names and _INIT in self._names(path):
            return _join(path, _INIT)
        if f"{name}.py" in names or f"{path}.py" in self._unsaved:
            return f"{path}.py"
        return path if name in names and self._names(path) else None

    def _names(self, folder: str) -> frozenset[str]:
        if folder not in self._names_in_round:
            current = stamp(folder)
            if folder not in self._listings or self._listings[folder][0] != current:
                self._listings[folder] = current, frozenset(list_names(folder))
            self._names_in_round[folder] = self._listings[folder][1]
        return self._names_in_round[folder]


def _join(folder: str, name: str) -> str:
    return folder + name if folder.endswith(os.sep) else folder + os.sep + name
