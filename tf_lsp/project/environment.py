"""The project's Python environment, read from folder names and metadata and never run."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tf_lsp.api.release import Version
from tf_lsp.project.disk import Probe
from tf_lsp.project.distributions import package_of

PACKAGE_FOLDERS = frozenset({"site-packages", "dist-packages"})

_LOCAL_NAMES = (".venv", "venv", ".conda", "env")
_METADATA = re.compile(r"([^-]+)(?:-(\d[^-]*).*)?\.(?:dist|egg)-info")


class Environment(NamedTuple):
    # For messages: "/app/.venv", "/opt/conda (CONDA_PREFIX)".
    description: str
    # The folder that holds TensorFlow, or else Keras.
    site_packages: Path
    # The installed releases of "tensorflow", "keras", "tf_keras" and Keras's other backends.
    versions: Mapping[str, Version]


def find_environment(
    interpreter: Path | None, folders: Sequence[Path], probe: Probe
) -> Environment | None:
    """The first environment that has TensorFlow or Keras 3, or else the first with Keras 2."""
    with_keras = None
    for description, site_folders in _candidates(interpreter, folders, probe):
        found = _read(description, site_folders, probe)
        if found and ("tensorflow" in found.versions or found.versions["keras"].major >= 3):
            return found
        with_keras = with_keras or found
    return with_keras


def fallback_environment(probe: Probe) -> Environment | None:
    """The environment of tf-lsp, which in a container is also the project's, or of `python`."""
    folders = [Path(entry) for entry in sys.path if Path(entry).name in PACKAGE_FOLDERS]
    if own := _read(f"{sys.prefix} (beside tf-lsp)", folders, probe):
        return own
    # A hook has a tf-lsp of its own, so the shell's is elsewhere.
    programs = ("tf-lsp", "python3", "python") if _is_hook() else ("python3", "python")
    for program in programs:
        if path := _which(program, os.pathsep.join(_shell_path())):
            found = _read(f"the environment of {path}", _interpreter_folders(path, probe), probe)
            if found:
                return found
    return None


def python_version(interpreter: Path | None, folders: Sequence[Path], probe: Probe) -> Version:
    """That of the project's first environment, even an empty one, or else our own."""
    for _, site_folders in _candidates(interpreter, folders, probe):
        for folder in site_folders:
            if version := _version_in(folder.parent.name):
                return version
    return Version(*sys.version_info[:2])


def _candidates(
    interpreter: Path | None, folders: Sequence[Path], probe: Probe
) -> Iterator[tuple[str, Iterable[Path]]]:
    if interpreter is not None:
        yield f"the environment of {interpreter}", _interpreter_folders(interpreter, probe)
    active = {"VIRTUAL_ENV": _virtual_env(probe), "CONDA_PREFIX": os.environ.get("CONDA_PREFIX")}
    for variable, prefix in active.items():
        if prefix:
            yield f"{prefix} ({variable})", _site_folders(Path(prefix), probe)
    for folder in folders:
        for name in _LOCAL_NAMES:
            if probe.exists(folder / name):
                yield str(folder / name), _site_folders(folder / name, probe)


def _is_hook() -> bool:
    """Whether pre-commit has put an environment that it made in the place of the shell's."""
    name = Path(os.environ.get("VIRTUAL_ENV", "")).name
    return "PRE_COMMIT" in os.environ and name.startswith("py_env")


def _shell_path() -> list[str]:
    folders = [folder for folder in os.get_exec_path() if os.path.isabs(folder)]
    if not _is_hook():
        return folders
    hook = Path(os.environ["VIRTUAL_ENV"])
    return [folder for folder in folders if Path(folder).parent != hook]


def _virtual_env(probe: Probe) -> str | None:
    """The shell's VIRTUAL_ENV. pre-commit overwrites it, but leaves its scripts on PATH."""
    if not _is_hook():
        return os.environ.get("VIRTUAL_ENV")
    prefixes = (Path(folder).parent for folder in _shell_path())
    return next((str(each) for each in prefixes if probe.exists(each / "pyvenv.cfg")), None)


@lru_cache(maxsize=8)
def _which(program: str, search_path: str) -> Path | None:
    found = shutil.which(program, path=search_path)
    return Path(found) if found else None


def _interpreter_folders(interpreter: Path, probe: Probe) -> Iterator[Path]:
    """`interpreter` is an executable, or the folder of an environment."""
    prefix = interpreter if os.path.isdir(interpreter) else _prefix_of(interpreter.parent)
    if probe.exists(prefix / "pyvenv.cfg"):
        yield from _site_folders(prefix, probe)
        return
    # Outside a virtual environment a link such as /usr/bin/python3 leads to the real Python.
    real = Path(os.path.realpath(interpreter))
    # Its version is in its name, its library's (`python311.dll`), its folder's or its `lib`'s.
    names = [real.name, *probe.names(prefix, _is_python_library), prefix.name]
    names += probe.names(prefix / "lib", _is_python_library)
    version = next(filter(None, map(_version_in, names)), None)
    python = f"python{version}" if version and _version_in(real.name) else ""
    if version:
        yield from _user_folders(version)
    yield from _site_folders(prefix, probe, python)
    if real != interpreter:
        yield from _site_folders(_prefix_of(real.parent), probe, python)


def _is_python_library(name: str) -> bool:
    return _version_in(name) is not None


def _version_in(name: str) -> Version | None:
    found = re.match(r"python\.?([23])\.?(\d{1,2})(?!\d)", name, re.IGNORECASE)
    return Version(int(found[1]), int(found[2])) if found else None


def _user_folders(python: Version) -> Iterator[Path]:
    """Where `pip install --user` puts packages on Linux, macOS and Windows."""
    if os.environ.get("PYTHONNOUSERSITE"):
        return
    home, windows_name = Path(os.path.expanduser("~")), f"Python{python.major}{python.minor}"
    bases = [home / ".local", home / "Library" / "Python" / str(python)]
    if roaming := os.environ.get("APPDATA"):
        bases.append(Path(roaming, "Python"))
    if local := os.environ.get("LOCALAPPDATA"):
        store = f"PythonSoftwareFoundation.Python.{python}_qbz5n2kfra8p0"
        bases.append(Path(local, "Packages", store, "LocalCache", "local-packages"))
    if chosen := os.environ.get("PYTHONUSERBASE"):
        bases = [Path(chosen)]
    for base in bases:
        for layout in (f"lib/python{python}", "lib/python", windows_name):
            yield base / layout / "site-packages"


def _prefix_of(scripts: Path) -> Path:
    return scripts.parent if scripts.name.lower() in ("bin", "scripts") else scripts


def _site_folders(prefix: Path, probe: Probe, python: str = "") -> Iterator[Path]:
    yield from _layouts(prefix, probe, python)
    lines = probe.text_or_empty(prefix / "pyvenv.cfg").splitlines()
    options = {key.strip(): value.strip() for key, _, value in (x.partition("=") for x in lines)}
    if options.get("include-system-site-packages", "").lower() == "true" and options.get("home"):
        version = Version.parse(options.get("version") or options.get("version_info", ""))
        python = f"python{version}" if version else ""
        if version:
            yield from _user_folders(version)
        yield from _layouts(_prefix_of(Path(options["home"])), probe, python)


def _layouts(prefix: Path, probe: Probe, python: str) -> Iterator[Path]:
    """Where Windows, Debian and the rest keep packages; `python` narrows it to one version."""
    yield prefix / "Lib" / "site-packages"
    for library in (prefix / "local" / "lib", prefix / "lib", prefix / "lib64"):
        for name in probe.names(library):
            if name in (python, "python3") or (not python and name.startswith(("python", "pypy"))):
                yield library / name / "site-packages"
                yield library / name / "dist-packages"


def _read(description: str, site_folders: Iterable[Path], probe: Probe) -> Environment | None:
    versions: dict[str, Version] = {}
    places: dict[str, Path] = {}
    for folder in site_folders:
        # An interrupted upgrade leaves two records, of which the newer is the likelier.
        for package, version in sorted(_installed(folder, probe), reverse=True):
            versions.setdefault(package, version)
            places.setdefault(package, folder)
    place = places.get("tensorflow") or places.get("keras")
    return Environment(description, place, versions) if place else None


def _installed(folder: Path, probe: Probe) -> Iterator[tuple[str, Version]]:
    for name in probe.names(folder):
        record = _METADATA.fullmatch(name)
        package = record and package_of(record[1])
        if record and package:
            version = Version.parse(record[2] or _recorded_version(folder / name, probe))
            if version:
                yield package, version


def _recorded_version(record: Path, probe: Probe) -> str:
    text = probe.text_or_empty(record / "METADATA") or probe.text_or_empty(record / "PKG-INFO")
    found = re.search(r"^Version: *(\S+)", text, re.MULTILINE)
    return found[1] if found else ""
