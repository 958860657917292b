"""The findings that a project has accepted, kept so that they survive moved lines."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tf_lsp.check.diagnostics import Diagnostic
from tf_lsp.project.disk import plain_text, read_bytes
from tf_lsp.project.errors import ProjectError
from tf_lsp.project.writing import replace_file
from tf_lsp.syntax.edits import line_end_at

_FORMAT = 1
_MAX_CODE_LENGTH = 200
_REPAIR = "mend it, or delete it and run `tf-lsp check --write-baseline`"


class Fingerprint(NamedTuple):
    rule: str
    # The line on which the finding starts, without its indentation.
    line: str


class Checked(NamedTuple):
    """The rules that ran on a file, and what they found."""

    rules: Collection[str]
    findings: Sequence[Fingerprint]


def fingerprint(text: str, diagnostic: Diagnostic) -> Fingerprint:
    start = diagnostic.span.start
    before = text[max(start - _MAX_CODE_LENGTH, 0) : start].replace("\r", "\n")
    after = text[start : start + _MAX_CODE_LENGTH].replace("\r", "\n")
    line = before.rpartition("\n")[2] + after.partition("\n")[0]
    return Fingerprint(diagnostic.rule, " ".join(line.split()))


class Baseline(NamedTuple):
    path: Path
    # By each file's path relative to the baseline's folder.
    accepted: Mapping[str, Counter[Fingerprint]]

    def new_among(
        self, file: Path, text: str, diagnostics: Sequence[Diagnostic]
    ) -> Sequence[Diagnostic]:
        """A line that was accepted twice and now stands three times gives one finding."""
        left = Counter(self.accepted.get(_relative(file, self.path), ()))
        if not left:
            return diagnostics
        new = []
        for diagnostic in diagnostics:
            key = fingerprint(text, diagnostic)
            left[key] -= 1
            if left[key] < 0:
                new.append(diagnostic)
        return new


def read_baseline(path: Path) -> Baseline:
    try:
        return Baseline(path, _parse(read_bytes(path)))
    except ProjectError as error:
        advice = _REPAIR if path.exists() else "`tf-lsp check --write-baseline` makes one"
        raise ProjectError(f"the baseline {path} cannot be read: {error}; {advice}") from error


def write_baseline(path: Path, files: Mapping[Path, Checked]) -> None:
    """Record these findings. Other files that still exist, and other rules, keep their entries."""
    before = read_baseline(path).accepted if path.is_file() and path.stat().st_size else {}
    accepted = {name: old for name, old in before.items() if (path.parent / name).exists()}
    for file, checked in files.items():
        name = _relative(file, path)
        old = accepted.get(name, Counter())
        kept = Counter({entry: old[entry] for entry in old if entry.rule not in checked.rules})
        accepted[name] = kept | Counter(checked.findings)
    try:
        original = read_bytes(path) if path.exists() else None
        text = _render(accepted).replace("\n", line_end_at((original or b"").decode("latin-1"), 0))
        replace_file(path, original, text.encode())
    except ProjectError as error:
        raise ProjectError(f"the baseline {path} was not written: {error}") from error


def _relative(file: Path, baseline: Path) -> str:
    try:
        return os.path.relpath(file, baseline.parent).replace(os.sep, "/")
    except ValueError:  # another drive on Windows
        return file.as_posix()


def _render(accepted: Mapping[str, Counter[Fingerprint]]) -> str:
    files = {
        name: [
            {"code": rule, "line": line, "count": count}
            for (rule, line), count in sorted(found.items())
        ]
        for name, found in sorted(accepted.items())
        if found
    }
    return json.dumps({"version": _FORMAT, "files": files}, indent=2) + "\n"


def _parse(data: bytes) -> dict[str, Counter[Fingerprint]]:
    try:
        document: Any = json.loads(plain_text(data))
    except (ValueError, RecursionError) as error:
        raise ProjectError(f"it is not valid JSON ({error})") from error
    try:
        if document["version"] != _FORMAT:
            raise ProjectError(f"its format is {document['version']!r}, and not {_FORMAT}")
        return {
            name: Counter({Fingerprint(x["code"], x["line"]): int(x["count"]) for x in entries})
            for name, entries in document["files"].items()
        }
    except (KeyError, TypeError, AttributeError, ValueError, OverflowError) as error:
        raise ProjectError("it does not have the form of a tf-lsp baseline") from error
