"""From the paths on the command line to the files to work on."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tf_lsp.project.discovery import discover
from tf_lsp.project.disk import MAX_NOTEBOOK_BYTES, absolute
from tf_lsp.project.errors import ProjectError
from tf_lsp.project.workspace import Project, Workspace


class Inputs(NamedTuple):
    # For standard input: the file that it stands for, if one was given.
    files: Sequence[Path]
    is_standard_input: bool
    # The files and folders that were named.
    named: frozenset[Path]
    projects: Sequence[Project]
    # Folders that could not be listed, and why.
    unreadable: Sequence[tuple[Path, str]]


def find_inputs(
    paths: Sequence[str],
    workspace: Workspace,
    stdin_filename: str | None = None,
    force_exclude: bool = False,
) -> Inputs:
    """Raises `ProjectError` for a missing path or a broken configuration."""
    is_standard_input = "-" in paths or stdin_filename is not None
    unreadable: list[tuple[Path, str]] = []
    if is_standard_input:
        if others := [path for path in paths if path != "-"]:
            raise ProjectError(f"standard input cannot be checked together with {others[0]}")
        given = []
        files = [absolute(stdin_filename)] if stdin_filename else []
    else:
        given = [Path(path) for path in paths or ["."]]
        files = discover(
            given,
            workspace,
            lambda *problem: unreadable.append(problem),
            force_exclude=force_exclude,
        )
    named = frozenset(map(absolute, given))
    folders = {file.parent for file in files} | {path for path in named if path.is_dir()}
    projects = [workspace.project(folder) for folder in sorted(folders) or [workspace.home]]
    for project in projects:
        if project.problems:
            raise ProjectError(project.problems[0])
    return Inputs(files, is_standard_input, named, projects, unreadable)


def read_standard_input() -> bytes:
    data = sys.stdin.buffer.read(MAX_NOTEBOOK_BYTES + 1)
    if len(data) > MAX_NOTEBOOK_BYTES:
        raise ProjectError(f"standard input is larger than {MAX_NOTEBOOK_BYTES // 2**20} MB")
    return data
