"""A summary of each file in a project, kept until that file changes, and who imports whom."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice
from pathlib import Path
from weakref import WeakKeyDictionary

from tf_lsp.project.buffers import Buffer
from tf_lsp.project.discovery import SUFFIXES, is_environment, is_foreign
from tf_lsp.project.disk import stamp
from tf_lsp.project.effects import Effects
from tf_lsp.project.file_summaries import Summary
from tf_lsp.project.modules import Modules
from tf_lsp.project.questions import Topic
from tf_lsp.project.workspace import Project

MAX_SEARCHED_FILES = 5000
_MAX_SEARCHED_ENTRIES = 50_000


class _Files:
    """Some of a project's files: those on disk, or those that are open."""

    def __init__(self, summaries: Mapping[Path, Summary], modules: Modules) -> None:
        self._summaries = summaries
        self._modules = modules
        self._importers: dict[Path, list[Path]] = {}
        self._round = modules.round
        self.effects = {
            path: each.effects for path, each in summaries.items() if each.effects != Effects()
        }

    def has_changed_effects(self) -> bool:
        """Whether a file with effects was saved since. They are few, so each round can ask."""
        if self._round == self._modules.round:
            return False
        self._round = self._modules.round
        return any(stamp(path) != self._summaries[path].version for path in self.effects)

    def importers(self, path: Path) -> list[Path]:
        """The files that import `path` themselves."""
        if path not in self._importers:
            stem = path.parent.name if path.name == "__init__.py" else path.stem
            self._importers[path] = [
                file
                for file in self._by_import_word.get(stem, ())
                if any(
                    self._modules.locate(file, name) == path
                    for name in self._summaries[file].imports
                    if name.dotted_name.endswith(stem)
                )
            ]
        return self._importers[path]

    @cached_property
    def _by_import_word(self) -> dict[str, list[Path]]:
        files: dict[str, list[Path]] = {}
        for file, summary in self._summaries.items():
            for word in summary.import_words:
                files.setdefault(word, []).append(file)
        return files


class Neighbours:
    """The rest of the project, seen from one open file. It holds for one check."""

    def __init__(
        self,
        path: Path,
        imported: Iterator[Path],
        saved: _Files,
        opened: _Files,
        open_paths: frozenset[Path],
    ) -> None:
        self._path = path
        self._imported = imported
        self._saved = saved
        self._opened = opened
        self._open_paths = open_paths
        effects = {file: each for file, each in saved.effects.items() if file not in open_paths}
        # Of the other files that have any.
        self.effects = effects | opened.effects
        self.effects.pop(path, None)

    @cached_property
    def imported(self) -> set[Path]:
        """The files that it imports, directly or not."""
        return set(self._imported)

    @cached_property
    def importers(self) -> set[Path]:
        return self.importers_of(self._path)

    @property
    def is_imported(self) -> bool:
        return bool(self.direct_importers(self._path) - {self._path})

    def importers_of(self, path: Path) -> set[Path]:
        """The files that import `path`, directly or not."""
        found, pending = {path}, [path]
        while pending:
            new = self.direct_importers(pending.pop()) - found
            found |= new
            pending += new
        return found - {path}

    def direct_importers(self, path: Path) -> set[Path]:
        saved = set(self._saved.importers(path)) - self._open_paths
        return saved.union(self._opened.importers(path))


class Surveyor:
    """Reads a project once, and again after `forget`. Open buffers win over the disk."""

    def __init__(self, modules: Modules, buffers: Mapping[Path, Buffer]) -> None:
        self.transcript = modules.transcript
        self._modules = modules
        self._buffers = buffers
        self._saved: dict[Path, Summary] = {}
        self._open: dict[Path | None, Summary] = {}
        self._surveys: dict[tuple[Path, ...], _Files] = {}
        self._met: dict[Path, Summary] = {}
        # The modules that a file imports itself.
        self._imports: WeakKeyDictionary[Summary, frozenset[Path]] = WeakKeyDictionary()

    def forget(self) -> None:
        """List the folders again when next asked. Unchanged files keep their summaries."""
        self._surveys.clear()
        self._met.clear()
        self._imports.clear()

    def summary_of(self, buffer: Buffer) -> Summary:
        known = self._open.get(buffer.path)
        if known is None or known.version is not buffer.content:
            content, notes = buffer.content, self._modules.workspace.text_notes
            known = self._open[buffer.path] = Summary(buffer.path, content, notes, content)
        return known

    def imported_files(self, buffer: Buffer) -> Iterator[Path]:
        """The project's files that it may import, directly or through others, each once."""
        met = {buffer.path}
        pending = [self._imports_of(self.summary_of(buffer))]
        while pending:
            for path in pending.pop() - met:
                met.add(path)
                pending.append(self._imports_of(self._known(path)))
                yield path

    def reaches_tensorflow(self, buffer: Buffer) -> bool:
        """Whether it or one of `imported_files` uses TensorFlow."""
        if self.summary_of(buffer).uses_tensorflow:
            return True
        with self.transcript.paused():
            found = any(self._known(each).uses_tensorflow for each in self.imported_files(buffer))
        self.transcript.note(found, Topic.REACH, buffer.path or "")
        return found

    def neighbours(self, path: Path, project: Project) -> Neighbours:
        for closed in self._open.keys() - self._buffers.keys():
            del self._open[closed]
        inside = os.path.join(project.root, "")
        opened = {
            file: self.summary_of(other)
            for file, other in self._buffers.items()
            if str(file).startswith(inside)
        }
        imported = self.imported_files(self._buffers[path]) if path in self._buffers else iter(())
        saved = self._survey(project)
        return Neighbours(path, imported, saved, _Files(opened, self._modules), frozenset(opened))

    def _known(self, path: Path) -> Summary:
        """A saved file is looked at once until `forget`."""
        if path in self._buffers:
            return self.summary_of(self._buffers[path])
        if path not in self._met:
            self._met[path] = self._saved_summary(path)
        return self._met[path]

    def _imports_of(self, summary: Summary) -> frozenset[Path]:
        if summary not in self._imports:
            found = (self._modules.locate(summary.path, name) for name in summary.imports)
            self._imports[summary] = frozenset(x for x in found if x and x.name.endswith(".py"))
        return self._imports[summary]

    def _survey(self, project: Project) -> _Files:
        """With no marked root, only the folders from the file up to its package's are searched."""
        folders = (project.root,) if project.is_marked else (*project.folders, project.root)
        if folders not in self._surveys or self._surveys[folders].has_changed_effects():
            paths = islice(_files_in(set(folders), project.is_marked), MAX_SEARCHED_FILES)
            summaries = {path: self._saved_summary(path) for path in paths}
            self._surveys[folders] = _Files(summaries, self._modules)
        return self._surveys[folders]

    def _saved_summary(self, path: Path) -> Summary:
        version = stamp(path)
        if path not in self._saved or self._saved[path].version != version:
            self._saved[path] = Summary(path, version, self._modules.workspace.text_notes)
        return self._saved[path]


def _files_in(folders: set[Path], recursive: bool) -> Iterator[Path]:
    """Shallow files first, as entry scripts are, so that a limit cuts off the least."""
    pending, budget = deque(sorted(folders)), _MAX_SEARCHED_ENTRIES
    while pending and budget > 0:
        folder = pending.popleft()
        try:
            with os.scandir(folder) as scan:
                entries = {entry.name: entry for entry in islice(scan, budget)}
        except OSError:
            continue
        budget -= len(entries)
        if folder not in folders and is_environment(entries):
            continue
        for name, entry in sorted(entries.items()):
            if name.endswith(SUFFIXES):
                yield folder / name
            elif recursive and entry.is_dir(follow_symlinks=False) and not is_foreign(name):
                pending.append(folder / name)
