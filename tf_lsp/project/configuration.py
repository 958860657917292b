"""Finding and reading `tf-lsp.toml` or the `[tool.tf-lsp]` table of `pyproject.toml`."""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from tf_lsp.project.disk import Probe
from tf_lsp.project.errors import ProjectError
from tf_lsp.project.settings import FILE_KEYS, Settings, parse_settings, unknown_name

CONFIGURATION_FILES = ("tf-lsp.toml", "pyproject.toml")


def parse_toml(text: str) -> dict[str, Any]:
    """Raises `ValueError`. Floats stay text, so that `tensorflow = 2.10` is not read as 2.1."""
    import tomllib

    try:
        return tomllib.loads(text, parse_float=str)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def find_configuration(folder: Path, probe: Probe) -> Path | None:
    """The nearest file at or above `folder` that may hold our settings."""
    for parent in (folder, *folder.parents):
        if not probe.holds(parent, *CONFIGURATION_FILES):
            continue
        own, shared = (parent / name for name in CONFIGURATION_FILES)
        if probe.exists(own):
            return own
        if _concerns_us(probe.text_or_empty(shared)):
            return shared
    return None


def _concerns_us(pyproject: str) -> bool:
    """A broken file counts if it names us: its table may be the one being typed."""
    if not re.search("tf[-_]lsp", pyproject):
        return False
    try:
        return _tool_table(parse_toml(pyproject)) is not None
    except ValueError:
        return True


def _tool_table(document: dict[str, Any]) -> object:
    tools = document.get("tool")
    return tools.get("tf-lsp", tools.get("tf_lsp")) if isinstance(tools, dict) else None


def read_configuration(path: Path, probe: Probe, selectors: Collection[str]) -> Settings:
    try:
        document = parse_toml(probe.text(path) or "")
    except ValueError as error:
        raise ProjectError(f"{path} is not valid TOML: {error}") from error
    # A table moved from pyproject.toml to tf-lsp.toml may keep its header.
    table = _tool_table(document)
    if table is None:
        table = document
    if not isinstance(table, dict):
        raise ProjectError(f"{path}: `tool.tf-lsp` must be a table")
    for key in table:
        if key not in FILE_KEYS:
            raise ProjectError(f"{path}: {unknown_name('setting', key, FILE_KEYS)}")
    return parse_settings(table, str(path), path.parent, selectors)
