"""Which project a folder belongs to, and the settings and target that hold there."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import starmap
from pathlib import Path

from tf_lsp.project.backend import read_keras_file
from tf_lsp.project.configuration import find_configuration, read_configuration
from tf_lsp.project.disk import Probe
from tf_lsp.project.environment import (
    PACKAGE_FOLDERS,
    Environment,
    fallback_environment,
    find_environment,
    python_version,
)
from tf_lsp.project.errors import ProjectError
from tf_lsp.project.questions import Transcript
from tf_lsp.project.repository import REPOSITORY_MARKS
from tf_lsp.project.requirements.files import ProjectPins, find_pins
from tf_lsp.project.requirements.pins import SCRIPT, Pin
from tf_lsp.project.requirements.resolution import Requirements
from tf_lsp.project.settings import Settings, editor_table, parse_settings
from tf_lsp.project.target import Sources, Target, resolve_target
from tf_lsp.project.text_notes import TextNotes

_PROJECT_MARKS = (
    *("pyproject.toml", "tf-lsp.toml", "setup.py", "setup.cfg", "requirements.txt"),
    *("environment.yml", "environment.yaml", "Pipfile", ".venv", "venv"),
)


@dataclass(eq=False)
class Project:
    """What holds for the files of one folder. A new one is made when its inputs change."""

    # The folder itself and those above it that belong to the project, the nearest first.
    folders: tuple[Path, ...]
    # Whether a file, a repository or the editor marks the last of `folders` as a root.
    is_marked: bool
    # The strongest first: the command line's or the editor's, then the configuration file's.
    layers: tuple[Settings, ...]
    configuration: Path | None
    # Why the configuration or the editor's settings were refused. The last good ones apply.
    problems: tuple[str, ...]
    probe: Probe
    _targets: dict[tuple[Pin, ...], Target] = field(default_factory=dict)

    @property
    def root(self) -> Path:
        return self.folders[-1]

    @property
    def baseline(self) -> Path | None:
        return next((layer.baseline for layer in self.layers if layer.baseline), None)

    @property
    def reads_data(self) -> bool:
        return next((each.read_data for each in self.layers if each.read_data is not None), True)

    @property
    def uses_cache(self) -> bool:
        return next((each.cache for each in self.layers if each.cache is not None), True)

    @cached_property
    def environment(self) -> Environment | None:
        return find_environment(self._interpreter, self.folders, self.probe)

    @property
    def missing_interpreter(self) -> str | None:
        """Says so if the editor names an interpreter that is not there."""
        if self._interpreter is None or self.probe.exists(self._interpreter):
            return None
        return f"The interpreter {self._interpreter} does not exist"

    @property
    def site_packages(self) -> Path | None:
        """The folder of the TensorFlow or Keras that is installed for this project."""
        environment = self.environment or self._fallback
        return environment.site_packages if environment else None

    def target(self, own_pins: Sequence[Pin] = ()) -> Target:
        """The target of a file here. Its `own_pins` come before the project's."""
        key = tuple(own_pins)
        if key not in self._targets:
            self._targets[key] = resolve_target(self._sources(own_pins))
        return self._targets[key]

    def _sources(self, own_pins: Sequence[Pin]) -> Sources:
        python = python_version(self._interpreter, self.folders, self.probe)
        environment, requirements = self.environment, Requirements(own_pins, python)
        is_script = any(pin.place == SCRIPT for pin in own_pins)
        if not is_script or requirements.packages.isdisjoint(("tensorflow", "keras")):
            requirements = Requirements([*own_pins, *self._pins.pins], python)
        elif environment and not all(starmap(requirements.allow, environment.versions.items())):
            environment = None  # the script is run in an environment of its own
        keras_file = read_keras_file(self.probe)
        return Sources(
            self.layers,
            environment,
            requirements,
            self._pins.broken,
            lambda: self._fallback,
            keras_file,
        )

    def excludes(self, path: Path, *, is_folder: bool = False) -> bool:
        return any(
            layer.exclude.match(path, is_folder=is_folder) for layer in self.layers if layer.exclude
        )

    @property
    def _interpreter(self) -> Path | None:
        return next((layer.interpreter for layer in self.layers if layer.interpreter), None)

    @cached_property
    def _pins(self) -> ProjectPins:
        return find_pins(self.folders, self.probe)

    @cached_property
    def _fallback(self) -> Environment | None:
        return fallback_environment(self.probe)


class Workspace:
    """Finds each folder's `Project`, and keeps it until a file that it was made from changes."""

    def __init__(
        self, selectors: Collection[str], overrides: Settings | None = None, isolated: bool = False
    ) -> None:
        self.isolated = isolated
        # Off for a short run, which need look at each folder only once.
        self.notices_changes = True
        self.transcript = Transcript()
        # For a short run too: in an editor they would grow with each key.
        self.text_notes: TextNotes | None = None
        self._selectors = selectors
        self._roots: tuple[Path, ...] = ()
        self._overrides: dict[Path | None, Settings] = {None: overrides or Settings()}
        self._refused: dict[Path | None, str] = {}
        self._last_good: dict[Path, Settings] = {}
        self._projects: dict[Path, Project] = {}
        self._kernels: dict[Path, Path | None] = {}
        # For a notebook with a kernel of its own: its folder's project, and its own.
        self._kernel_projects: dict[Path, tuple[Project, Project]] = {}

    def set_folders(self, folders: Iterable[Path]) -> None:
        """Name the editor's workspace folders, or the folders given on the command line."""
        self._roots = tuple(folders)
        for gone in self._overrides.keys() - {None, *self._roots}:
            del self._overrides[gone]
        self._projects.clear()

    def configure(self, section: Mapping[str, object], folder: Path | None = None) -> str | None:
        """Take the editor's `tfLsp` section, for one workspace folder or else for all the others.

        Returns why it is refused, in which case the last good settings stay.
        """
        self._projects.clear()
        self._refused.pop(folder, None)
        try:
            self._overrides[folder] = parse_settings(
                editor_table(section), "the editor's settings", folder or self.home, self._selectors
            )
        except ProjectError as error:
            self._refused[folder] = str(error)
        return self._refused.get(folder)

    @property
    def home(self) -> Path:
        """The folder whose settings apply to a buffer that has no path."""
        return self._roots[0] if self._roots else Path.cwd()

    def project(self, folder: Path) -> Project:
        project = self._projects.get(folder)
        if project is None or (self.notices_changes and project.probe.is_stale()):
            project = self._projects[folder] = self._load(folder)
        return project

    def set_kernel(self, notebook: Path, interpreter: Path | None) -> None:
        """Name the Python that runs one notebook, which need not be its folder's."""
        if interpreter != self._kernels.get(notebook):
            self._kernels[notebook] = interpreter
            self._kernel_projects.pop(notebook, None)

    def project_of(self, file: Path | None) -> Project:
        """None stands for a buffer that has no path."""
        shared = self.project(file.parent if file else self.home)
        if file is None or (kernel := self._kernels.get(file)) is None:
            return shared
        if file not in self._kernel_projects or self._kernel_projects[file][0] is not shared:
            layers = (replace(shared.layers[0], interpreter=kernel), *shared.layers[1:])
            self._kernel_projects[file] = shared, replace(shared, layers=layers, _targets={})
        return self._kernel_projects[file][1]

    def last_project(self, folder: Path) -> Project:
        """As `project`, without looking whether it is still up to date."""
        return self._projects.get(folder) or self.project(folder)

    def _load(self, folder: Path) -> Project:
        probe = Probe()
        chain = (folder, *folder.parents)
        scope = next((parent for parent in chain if parent in self._overrides), None)
        layers = [self._overrides[scope]]
        problems = [why for where, why in self._refused.items() if where in (*chain, None)]
        configuration = None if self.isolated else find_configuration(folder, probe)
        if configuration is not None:
            try:
                settings = read_configuration(configuration, probe, self._selectors)
                self._last_good[configuration] = settings
            except ProjectError as error:
                problems.append(str(error))
            layers.append(self._last_good.get(configuration, Settings()))
        depth, is_marked = self._extent(chain, probe)
        return Project(
            chain[: depth + 1], is_marked, tuple(layers), configuration, tuple(problems), probe
        )

    def _extent(self, chain: Sequence[Path], probe: Probe) -> tuple[int, bool]:
        """How far up the project reaches: to its repository, or else its nearest mark."""
        home = Path(os.path.expanduser("~"))
        nearest = opened = None
        for depth, parent in enumerate(chain):
            # What lies in the home folder, or around an installed package, is not the project's.
            if depth and (parent in (home, parent.parent) or parent.name in PACKAGE_FOLDERS):
                break
            if probe.holds(parent, *REPOSITORY_MARKS):
                return depth, True
            if opened is None and parent in self._roots:
                opened = depth
            if nearest is None and _is_marked(parent, probe):
                nearest = depth
        if nearest is None and opened is None:
            return _package_depth(chain, probe), False
        return max(nearest or 0, opened or 0), True


def _is_marked(folder: Path, probe: Probe) -> bool:
    # A module called setup.py inside a package marks nothing.
    return not probe.holds(folder, "__init__.py") and probe.holds(folder, *_PROJECT_MARKS)


def _package_depth(chain: Sequence[Path], probe: Probe) -> int:
    """The distance to the folder that holds the outermost package, unless that is installed."""
    outside = (n for n, parent in enumerate(chain) if not probe.holds(parent, "__init__.py"))
    depth = next(outside, 0)
    return depth - 1 if depth and chain[depth].name in PACKAGE_FOLDERS else depth
