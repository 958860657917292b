"""From the paths that the user names to the new bytes of each file. Nothing here writes."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from tf_lsp.api import behaviours
from tf_lsp.api.release import Release
from tf_lsp.migrate.engine import migrate
from tf_lsp.migrate.helpers import is_helper
from tf_lsp.migrate.requirements import update_requirements
from tf_lsp.migrate.results import Leftover, Migration, Place, Remark, grouped
from tf_lsp.migrate.scope import Scope
from tf_lsp.migrate.written_cells import WrittenCell, written_cells
from tf_lsp.project.buffers import Buffer, Content
from tf_lsp.project.discovery import file_names
from tf_lsp.project.documents import SavedDocument
from tf_lsp.project.errors import ProjectError
from tf_lsp.project.journal import Journal, Write
from tf_lsp.project.modules import Modules
from tf_lsp.project.survey import Surveyor
from tf_lsp.project.workspace import Project, Workspace
from tf_lsp.syntax.nodes import Edit


@dataclass(slots=True, frozen=True)
class Plan:
    # For the report.
    migration: Migration
    # Every file that changes or is new, apart from those that were given as open.
    writes: Sequence[Write]
    # For each program that changes, open or not: edits of its text, or of its joined cells.
    edits: Mapping[Path, Sequence[Edit]]
    # The programs that were read from the disk.
    documents: Mapping[Path, SavedDocument]


def project_around(paths: Sequence[Path], workspace: Workspace) -> Project:
    folders = [path if path.is_dir() else path.parent for path in paths]
    return workspace.project(Path(os.path.commonpath(folders)))


def plan_migration(
    paths: Sequence[Path],
    workspace: Workspace,
    source: Release,
    target: Release,
    opened: Mapping[Path, Content] | None = None,
    *,
    to_keras_3: bool = False,
) -> Plan:
    """`paths` are absolute, and `opened` texts win over the disk. Call this on a big stack.

    Raises `ProjectError`.
    """
    project = project_around(paths, workspace)
    if (last := Journal.around(project.folders)) and last.is_interrupted:
        raise ProjectError(f"a migration of {last.root} was cut short; run `tf-lsp migrate --undo`")
    journal = Journal(project.root)
    scope = Scope(paths, workspace, journal, opened or {})
    projects = dict.fromkeys(workspace.project(path.parent) for path in scope.buffers)
    if problems := [problem for each in (project, *projects) for problem in each.problems]:
        raise ProjectError(problems[0])
    buffers, cells = dict(scope.buffers), list[WrittenCell]()
    for notebook in scope.buffers.values():
        for cell in written_cells(notebook, buffers):
            assert cell.buffer.path is not None
            buffers[cell.buffer.path] = cell.buffer
            cells.append(cell)
    modules = Modules(workspace, buffers)
    modules.begin_round()
    is_relevant = any(map(Surveyor(modules, buffers).reaches_tensorflow, buffers.values()))
    sources = [buffer.source for buffer in buffers.values()] if is_relevant else []
    files = partial(file_names, project.root)
    ends = _with_named_keras(source, project), target
    migration = migrate(sources, *ends, modules.load, files, to_keras_3=to_keras_3)

    edits = {path: migration.edits(buffer.source) for path, buffer in scope.buffers.items()}
    for cell in cells:
        shift = cell.offset
        changes = migration.edits(cell.buffer.source)
        edits[cell.notebook] += (Edit(start + shift, end + shift, it) for start, end, it in changes)
    barred = list(_barred(scope, edits))
    edits = {path: sorted(it) for path, it in edits.items() if it and path not in scope.barriers}
    writes = [*_helpers(migration, scope, buffers), *_programs(scope, edits)]

    own = [each for each in projects if is_relevant and journal.covers(each.folders[0])]
    pins = update_requirements(own, journal, source, target, migration.packages, writes)
    leftovers = [*scope.unread, *barred, *_misplaced_helpers(migration, cells), *pins.leftovers]
    notes = [*_left_alone(scope), *pins.notes]
    migration = replace(
        migration,
        leftovers=[*(_in_cells(each, cells) for each in migration.leftovers), *grouped(leftovers)],
        notes=[*(_in_cells(each, cells) for each in migration.notes), *grouped(notes)],
    )
    return Plan(migration, list(pins.writes.values()), edits, scope.documents)


def _with_named_keras(source: Release, project: Project) -> Release:
    """In the time of 1.x, the `keras` package had releases of its own."""
    keras = project.target().release.keras if source.tensorflow.is_1x else None
    is_of_that_time = keras is not None and keras not in behaviours.KERAS_NUMBERED_AS_TENSORFLOW
    return source._replace(keras=keras) if is_of_that_time else source


def _programs(scope: Scope, edits: Mapping[Path, Sequence[Edit]]) -> Iterator[Write]:
    for path, document in scope.documents.items():
        try:
            if path in edits:
                yield Write(path, document.data, document.edited(edits[path]).data)
        except ProjectError as error:
            raise ProjectError(f"cannot rewrite {path}: {error}") from error


def _helpers(migration: Migration, scope: Scope, buffers: Mapping[Path, Buffer]) -> Iterator[Write]:
    folders = {path.parent for path in buffers if path not in scope.barriers}
    for path, text in migration.created.items():
        present = scope.documents.get(path)
        if path.parent not in folders:
            continue
        if present and is_helper(present.decoded.text):
            yield Write(path, present.data, text.encode())
        elif os.path.lexists(path):
            raise ProjectError(f"{path} is in the way of a helper module; rename it")
        else:
            yield Write(path, None, text.encode())


def _barred(scope: Scope, edits: Mapping[Path, Sequence[Edit]]) -> Iterator[Remark]:
    for path, (place, way_out) in scope.barriers.items():
        if edits[path]:
            cause = f"A module that the project uses needs porting, and lies {place}"
            yield Remark(cause, way_out, Place(path))


def _left_alone(scope: Scope) -> Iterator[Remark]:
    for folder, (place, way_out) in scope.left_alone.items():
        yield Remark(f"The code {place} was left alone", way_out, Place(folder))


def _misplaced_helpers(migration: Migration, cells: Sequence[WrittenCell]) -> Iterator[Remark]:
    for cell in cells:
        text = migration.texts.get(cell.buffer.source, "")
        if not cell.is_in_place and any(path.stem in text for path in migration.created):
            yield Remark(
                "A cell writes a module that needs a helper module into another folder",
                "Copy the helper there from beside the notebook.",
                Place(cell.notebook, cell.cell, cell.rows_before),
            )


def _in_cells(entry: Leftover, cells: Sequence[WrittenCell]) -> Leftover:
    by_path = {cell.buffer.path: cell for cell in cells}
    places = (
        Place(cell.notebook, cell.cell, place.row + cell.rows_before)
        if (cell := by_path.get(place.path))
        else place
        for place in entry.places
    )
    return entry._replace(places=tuple(places))
