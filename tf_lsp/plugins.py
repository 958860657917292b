"""Finding rules and models, so that adding one means adding a file and nothing else.

A module registers what it offers while it is imported. A process that has imported them all can
write a catalogue of who registered what. With that, another imports each when it is first needed.
"""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import FrameType
from typing import Any, TypeAlias, TypeVar

V = TypeVar("V")
# For each registry and key, the modules that add an entry, in order and without "tf_lsp.".
Catalogue: TypeAlias = dict[str, dict[str, list[str]]]

_PREFIX = "tf_lsp."
_registries: dict[str, Registry[Any]] = {}
_catalogue: Catalogue = {}


def modules_under(package: str, folders: Iterable[str]) -> Iterator[str]:
    """In a fixed order."""
    for folder in folders:
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            if entry.name.startswith(("_", ".")):
                continue
            if entry.is_dir():
                yield from modules_under(f"{package}.{entry.name}", [entry.path])
            elif entry.name.endswith(".py"):
                yield f"{package}.{entry.name[:-3]}"


def import_all(package: str, folders: Iterable[str]) -> None:
    for module in modules_under(package, folders):
        importlib.import_module(module)


class Registry(Mapping[str, V]):
    """What modules register under names. Make it at the top level of a module.

    Nothing else may be filled by the import of another module, as that import may never happen.
    """

    def __init__(self, *, is_unique: bool = True) -> None:
        self._is_unique = is_unique
        self._added: dict[str, list[tuple[str, V]]] = {}
        self._complete: dict[str, Sequence[V]] = {}
        home = _importing_module()
        number = next(n for n in range(len(_registries) + 1) if f"{home}:{n}" not in _registries)
        self._name = f"{home}:{number}"
        _registries[self._name] = self

    def add(self, keys: Iterable[str], entry: V) -> None:
        added = _importing_module(), entry
        for key in keys:
            if key not in self._added:
                self._added[key] = [added]
            elif self._is_unique:
                raise ValueError(f"{key} is registered twice")
            else:
                self._added[key].append(added)
        self._complete.clear()

    def entries(self, key: str) -> Sequence[V]:
        """In the order in which a process that imports everything adds them."""
        if key not in self._complete:
            homes = self.homes(key)
            for home in homes:
                if _PREFIX + home not in sys.modules:
                    importlib.import_module(_PREFIX + home)
            added = sorted(self._added.get(key, ()), key=lambda each: homes.index(each[0]))
            self._complete[key] = [entry for _, entry in added]
        return self._complete[key]

    def homes(self, key: str) -> list[str]:
        """The modules that register the key. Asking imports none."""
        listed = _catalogue.get(self._name, {}).get(key, ())
        return list(dict.fromkeys([*listed, *(home for home, _ in self._added.get(key, ()))]))

    def __getitem__(self, key: str) -> V:
        if key not in self:
            raise KeyError(key)
        return self.entries(key)[0]

    def get(self, key: str, default: Any = None) -> V | Any:
        """`Mapping`'s would raise and catch an error, and most keys are missing."""
        return self.entries(key)[0] if key in self else default

    def __contains__(self, key: object) -> bool:
        return key in self._added or key in _catalogue.get(self._name, ())

    def __iter__(self) -> Iterator[str]:
        return iter(sorted({*self._added, *_catalogue.get(self._name, ())}))

    def __len__(self) -> int:
        return sum(1 for _ in self)


def key_of(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"


def make_catalogue() -> Catalogue:
    """Import all rules and models first."""
    return {name: {key: each.homes(key) for key in each} for name, each in _registries.items()}


def follow_catalogue(catalogue: Catalogue) -> None:
    """It must have been made from the very files that are installed now."""
    _catalogue.update(catalogue)


def follows_catalogue() -> bool:
    return bool(_catalogue)


def _importing_module() -> str:
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return str(frame.f_globals["__name__"]).removeprefix(_PREFIX) if frame else "plugins"
