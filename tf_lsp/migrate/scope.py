"""Which files a migration rewrites, and which it only reads."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Final, NamedTuple

from tf_lsp.migrate.results import Place, Remark
from tf_lsp.project.buffers import Buffer, Content
from tf_lsp.project.discovery import discover, is_environment, is_foreign
from tf_lsp.project.disk import is_notebook, list_names, read_bytes
from tf_lsp.project.documents import SavedDocument
from tf_lsp.project.errors import ProjectError
from tf_lsp.project.journal import Journal
from tf_lsp.project.modules import Modules
from tf_lsp.project.repository import repository_root
from tf_lsp.project.survey import Surveyor
from tf_lsp.project.workspace import Workspace


class Barrier(NamedTuple):
    """Why a file is not rewritten, and what to do if the project needs it ported."""

    place: str
    way_out: str


_SUBMODULE: Final = Barrier("in a submodule", "Migrate that repository, or update it.")
_INSTALLED: Final = Barrier("in an installed package", "Install a later release of it.")
_BUILT: Final = Barrier("in a build folder", "Build it again, or name the folder to port it.")
_EXCLUDED: Final = Barrier("among the excluded paths", "Name it on the command line to port it.")
_OUTSIDE: Final = Barrier("outside the given paths", "Undo, and migrate the whole project.")
_LINKED: Final = Barrier("outside the project, behind a link", "Migrate it where it lies.")

_BUILD_FOLDERS: Final = ("build", "_build", "dist")
_COMMAND_FOLDERS: Final = (".", "bin", "scripts", "tools")
_METADATA: Final = ".dist-info"


class Scope:
    """The files under some paths, and the project's modules that they import."""

    def __init__(
        self,
        paths: Sequence[Path],
        workspace: Workspace,
        journal: Journal,
        opened: Mapping[Path, Content],
    ) -> None:
        self.buffers: dict[Path, Buffer] = {}
        # Those of the buffers that were read from the disk.
        self.documents: dict[Path, SavedDocument] = {}
        # Those that are read for the route's sake, and never written.
        self.barriers: dict[Path, Barrier] = {}
        self.unread: list[Remark] = []
        self.left_alone: dict[Path, Barrier] = {}
        self._paths, self._workspace, self._journal = paths, workspace, journal
        self._opened, self._met = opened, set[str]()
        self._barrier_at = cache(_barrier_at)
        unsaved = [path for path in paths if path in opened and not path.exists()]
        saved = [path for path in paths if path not in unsaved]
        found = discover(saved, workspace, self._skip)
        for path in (*found, *self._commands(found), *unsaved):
            if foreign := self._foreign_folder(path):
                self.left_alone.setdefault(*foreign)
            else:
                self._add(path)
        self._add_imported()

    def _commands(self, modules: Sequence[Path]) -> Iterator[Path]:
        """Scripts without a suffix are entry points too. Folders of data are not searched."""
        tops = [path for path in self._paths if path.is_dir()]
        beside = (it.parent for it in modules if any(map(it.is_relative_to, tops)))
        for folder in sorted({*(top / name for top in tops for name in _COMMAND_FOLDERS), *beside}):
            for path in (folder / name for name in sorted(list_names(folder)) if "." not in name):
                if _is_python_script(path) and not self._workspace.project(folder).excludes(path):
                    yield path

    def _add_imported(self) -> None:
        modules = Modules(self._workspace, self.buffers)
        modules.begin_round()
        surveyor = Surveyor(modules, self.buffers)
        imported = {
            each for file in self.buffers.values() for each in surveyor.imported_files(file)
        }
        for path in sorted(imported):
            if self._add(path) and (barrier := self._barrier(path)):
                self.barriers[path] = barrier

    def _add(self, path: Path) -> bool:
        real = os.path.realpath(path)
        if real in self._met:
            return False
        self._met.add(real)
        if path in self._opened:
            self.buffers[path] = Buffer(path, self._opened[path])
        else:
            try:
                saved = SavedDocument.from_bytes(read_bytes(path), is_notebook=is_notebook(path))
            except ProjectError as error:
                self._skip(path, str(error))
                return False
            self.documents[path], self.buffers[path] = saved, Buffer(path, saved.content)
        if not self._journal.covers(path):
            self.barriers[path] = _LINKED
        return True

    def _skip(self, path: Path, why: str) -> None:
        if path in self._paths:
            raise ProjectError(f"cannot read {path}: {why}")
        way_out = "Mend it and migrate again, or exclude it."
        self.unread.append(Remark(f"A path was skipped: {why}", way_out, Place(path)))

    def _barrier(self, imported: Path) -> Barrier | None:
        """What Git ignores, or what only looks built, is the user's own if the project runs it."""
        if not any(map(imported.is_relative_to, self._paths)):
            return _OUTSIDE
        if self._workspace.project(imported.parent).excludes(imported):
            return _EXCLUDED
        barriers = (barrier for _, barrier in self._foreign_folders(imported))
        return next((each for each in barriers if each is not _BUILT), None)

    def _foreign_folder(self, path: Path) -> tuple[Path, Barrier] | None:
        return next(self._foreign_folders(path), None)

    def _foreign_folders(self, path: Path) -> Iterator[tuple[Path, Barrier]]:
        """Below the nearest path that the user named, the outermost first."""
        top = max(filter(path.is_relative_to, self._paths), key=lambda each: len(each.parts))
        for folder in reversed(path.parents):
            if top in folder.parents and (barrier := self._barrier_at(folder)):
                yield folder, barrier


def _is_python_script(path: Path) -> bool:
    if not path.is_file() or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as stream:
        first = stream.readline(200)
    return first.startswith(b"#!") and b"python" in first


def _barrier_at(folder: Path) -> Barrier | None:
    name, names = folder.name, list_names(folder)
    if ".git" in names and ((folder / ".git").is_file() or repository_root(folder.parent)):
        return _SUBMODULE
    if is_foreign(name) or is_environment(names) or name.endswith((".egg", ".egg-info")):
        return _INSTALLED
    if any(each.endswith(_METADATA) for each in names):
        return _INSTALLED
    # `pip install --target .` puts a package beside its metadata.
    beside = (each.lower() for each in list_names(folder.parent) if each.endswith(_METADATA))
    if any(each.startswith(f"{name.lower()}-") for each in beside):
        return _INSTALLED
    return _BUILT if name in _BUILD_FOLDERS and "__init__.py" not in names else None
