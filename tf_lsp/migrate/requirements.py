"""Bringing a project's requirements files in line with the target."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final, NamedTuple

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from tf_lsp.api import installation
from tf_lsp.api.release import Release, Version
from tf_lsp.migrate.results import Place, Remark
from tf_lsp.project.disk import Probe, read_bytes
from tf_lsp.project.distributions import package_of
from tf_lsp.project.journal import Journal, Write
from tf_lsp.project.requirements.files import files_in, find_pins
from tf_lsp.project.requirements.pins import CLAUSE, PYTHON, Pin, standard_specifier
from tf_lsp.project.workspace import Project

# TensorFlow asks for releases of these that suit it, or they are built on its NumPy.
_FOLLOWERS: Final = frozenset(
    """
    absl-py flatbuffers gast google-pasta grpcio h5py keras libclang ml-dtypes numpy opt-einsum
    protobuf scipy tensorboard tensorboard-data-server tensorflow-estimator
    tensorflow-io-gcs-filesystem tensorflow-tensorboard termcolor tf-keras typing-extensions wrapt
    matplotlib opencv-python opencv-python-headless pandas scikit-image scikit-learn
    """.split()  # noqa: SIM905
)
_NAME: Final = r"(?P<name>[A-Za-z][\w.-]{0,40})"
_CLAUSES: Final = rf"{CLAUSE}(?:[ \t]*,[ \t]*{CLAUSE})*"
# `numpy==1.16`, also with conda's build string.
_INLINE: Final = re.compile(
    rf"(?<![\w./-]){_NAME}(?:\[[\w, -]*\])?(?P<versions>[ \t]*{_CLAUSES})(?P<build>=\w+)?"
)
# `numpy = "==1.16"` and `numpy = {version = "^1.16"}`
_IN_TABLE: Final = re.compile(
    rf"""^["']?{_NAME}["']?[ \t]*=[ \t]*(?:\{{[ \t]*version[ \t]*=[ \t]*)?["']"""
    r"""(?P<versions>[\d=<>~^!*][^"'\r\n]*)["']""",
    re.MULTILINE,
)
_UNPINNED: Final = re.compile(r"^[ \t]*(?P<name>tensorflow[_-]gpu)(?P<versions>)\s*$", re.MULTILINE)
_LISTS: Final = (".txt", ".in")


class _Requirement(NamedTuple):
    name: str
    specifier: str
    found: re.Match[str]

    @property
    def is_tensorflow(self) -> bool:
        return package_of(self.name) == "tensorflow"

    @property
    def is_capped(self) -> bool:
        return re.search(r"==|~=|<", self.specifier) is not None


@dataclass(slots=True)
class Update:
    writes: dict[Path, Write]
    leftovers: list[Remark] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)


def update_requirements(
    projects: Sequence[Project],
    journal: Journal,
    source: Release,
    target: Release,
    packages: Sequence[str],
    programs: Sequence[Write],
) -> Update:
    """The writes include `programs`, of which a `setup.py` may change in both ways."""
    update, probe, version = Update({x.path: x for x in programs}), Probe(), target.tensorflow
    folders = list(dict.fromkeys(folder for each in projects for folder in each.folders))
    pins = find_pins(folders, probe).pins
    listed = (path for folder in folders for path in files_in(folder, probe))
    for path in dict.fromkeys([*listed, *(Path(pin.place) for pin in pins)]):
        own = [pin for pin in pins if pin.place == str(path)]
        text = probe.text_or_empty(path)
        is_locked = "lock" in path.name.lower() or "--hash" in text or "sha256:" in text
        if text and not is_locked and journal.covers(path) and source.tensorflow != version:
            text = _rewrite(path, version, packages, update)
        update.leftovers += _stale(path, own, text, version)
    return update


def repinned(text: str, target: Version) -> str:
    """The text of a requirements file or install command, with releases that suit the target."""
    found = list(_requirements(text))
    wanted = [each for each in found if each.is_tensorflow]
    if wanted and all(str(target) in each.specifier for each in wanted):
        return text
    for each in reversed(found):
        match, is_table = each.found, each.found.re is _IN_TABLE
        if each.is_tensorflow:
            versions = f">={target}" if each.specifier and not each.is_capped else f"=={target}.*"
        elif each.name in _FOLLOWERS and each.is_capped:
            versions = "*" if is_table else ""
        else:
            continue
        end = match.end() if match.re is _INLINE else match.end("versions")
        text = text[: match.start("versions")] + versions + text[end:]
        if target > installation.LAST_OF_BUILD.get(each.name, target):
            text = text[: match.start("name")] + "tensorflow" + text[match.end("name") :]
    return text


def _requirements(text: str) -> Iterator[_Requirement]:
    matches = (each for it in (_INLINE, _IN_TABLE, _UNPINNED) for each in it.finditer(text))
    for match in sorted(matches, key=re.Match.start):
        row = text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
        if "#" not in row and (match.re is _IN_TABLE or not match["versions"].startswith(" = ")):
            name = match["name"].lower().replace("_", "-")
            yield _Requirement(name, standard_specifier(match["versions"]), match)


def _rewrite(path: Path, target: Version, packages: Sequence[str], update: Update) -> str:
    original = read_bytes(path)
    data = update.writes[path].after if path in update.writes else original
    # Requirements are ASCII, and Latin-1 gives every other byte back as it was.
    encoding = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}.get(data[:2], "latin-1")
    before = data.decode(encoding, errors="replace")
    text = repinned(before, target)
    is_main = path.name.lower() == "requirements.txt"
    if is_main or any(each.is_tensorflow for each in _requirements(text)):
        for package in reversed(packages):
            name = re.split(r"\W", package)[0].replace("_", "[_-]")
            if re.search(rf"(?im)^[^#\n]*\b{name}(?![\w-])", text):
                continue
            if added := _with_package(path, text, package):
                text = added
            else:
                way_out = f"Add `{package}`."
                update.leftovers.append(Remark("A file lacks a requirement", way_out, Place(path)))
    if text == before:
        return text
    update.writes[path] = Write(path, original, text.encode(encoding))
    capped = (each for each in _requirements(before) if each.is_capped and not each.is_tensorflow)
    if any(each.name != PYTHON for each in capped):
        update.notes.append(
            Remark(
                "Packages that go with TensorFlow or NumPy lost their caps, and others keep theirs",
                "Install, and pin the releases that you get.",
                Place(path),
            )
        )
    return text


def _with_package(path: Path, text: str, package: str) -> str | None:
    """It is written after TensorFlow, and in the same way."""
    newline = "\r\n" if "\r\n" in text else "\n"
    found = next((each.found for each in _requirements(text) if each.is_tensorflow), None)
    if found is None:
        return text + ("" if text.endswith("\n") else newline) + package + newline
    start = text.rfind("\n", 0, found.start()) + 1
    end = start + len(text[start:].splitlines()[0])
    before, after = text[start : found.start()], text[found.end() : end]
    is_in_section = before.isspace() and not after.strip() and path.suffix == ".cfg"
    if found.re is _IN_TABLE:
        name, equals, versions = package.partition("==")
        line = f'{name} = "{equals + versions or "*"}"'
    elif path.suffix in _LISTS:
        line = package
    elif is_in_section or _is_in_pip_list(text[:start], before):
        line = before + package
    elif before.strip() in ('"', "'") and after.strip() == f"{before[-1]},":
        line = before + package + after
    elif re.search(r"""(\[|,|^)\s*["']$""", before) and after.startswith(before[-1]):
        quote = before[-1]
        return f"{text[: found.end()]}{quote}, {quote}{package}{text[found.end() :]}"
    elif re.search(r"\bpip[\d.]* install\b[^;&|\"']*$", before):
        return f"{text[: found.end()]} {package}{text[found.end() :]}"
    else:
        return None
    return text[:end] + newline + line + text[end:]


def _is_in_pip_list(above: str, dash: str) -> bool:
    """Of a conda file, whose own packages have other names and releases."""
    if dash.strip() != "-":
        return False
    depth = dash.index("-")
    outer = [
        row for row in above.splitlines() if row.lstrip()[:1] == "-" and row.index("-") < depth
    ]
    return bool(outer) and outer[-1].split()[:2] == ["-", "pip:"]


def _stale(path: Path, pins: Sequence[Pin], text: str, target: Version) -> Iterator[Remark]:
    """A lock file, a wheel's address or an image is not rewritten."""
    asked = (each.specifier for each in _requirements(text) if each.is_tensorflow)
    is_rewritten = any(str(target) in each for each in asked)
    lasts = installation.LAST_FOR_PYTHON
    pythons = [each for each in installation.PYTHON_RELEASES if lasts.get(each, target) >= target]
    for pin in pins:
        is_present = not is_rewritten or (pin.text in text and not pin.distribution)
        if pin.package == "tensorflow" and is_present and not _allows(pin, target):
            yield Remark(
                "A file still asks for another TensorFlow",
                f"Change it to {target}, or lock the project again.",
                Place(path),
            )
        if pin.package == PYTHON and not any(_allows(pin, each) for each in pythons):
            yield Remark(
                f"A file asks for a Python for which there is no TensorFlow {target}",
                f"Allow Python {pythons[0]} or later.",
                Place(path),
            )


def _allows(pin: Pin, version: Version) -> bool:
    try:
        choices = [SpecifierSet(each) for each in pin.specifier.split("||")]
    except InvalidSpecifier:
        return True
    return f"=={version}." in pin.specifier or any(f"{version}.0" in each for each in choices)
