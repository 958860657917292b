"""Answers what a release offers, from the index that was generated on real installations."""

from __future__ import annotations

import functools
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from tf_lsp.api import behaviours
from tf_lsp.api.backends import is_backends_own
from tf_lsp.api.release import Release, Version
from tf_lsp.api.snapshot import Found, IndexedSymbol, Link, Snapshot, load_snapshot
from tf_lsp.api.store import shipped_store
from tf_lsp.api.symbols import IdentifierKind, Missing, OpArgument, OpDef, Symbol

_MISSES_KEPT = 256


@functools.cache
def indexed_releases() -> tuple[Version, ...]:
    """The TensorFlow releases in the index, oldest first."""
    return _versions(name for name in shipped_store().snapshots if "+" not in name)


@functools.cache
def indexed_keras_releases() -> tuple[Version, ...]:
    """The Keras 3 releases in the index, oldest first."""
    names = shipped_store().snapshots
    return _versions(name.removeprefix("keras-") for name in names if name.startswith("keras-"))


@functools.cache
def load_api(release: Release) -> Api:
    return Api(release)


class Api:
    """One release. A release that the index lacks borrows its nearest, and calls nothing absent."""

    def __init__(self, release: Release) -> None:
        self.release = release
        version = release.tensorflow
        self.newer_than_index = version > indexed_releases()[-1]
        self.keras_version = release.keras or _paired_keras(version)
        self.keras3 = version in behaviours.KERAS_3_BY_DEFAULT and not release.legacy_keras

        self._borrowed: set[Snapshot] = set()
        self._tensorflow, self._tf_keras = self._choose_tensorflow()
        self._keras3 = self._choose_keras3()
        self._answers: dict[tuple[object, ...], Symbol | Missing] = {}
        self._misses: deque[tuple[object, ...]] = deque()
        self._members: dict[Symbol, Mapping[str, Symbol]] = {}
        self._names: dict[Symbol, frozenset[str]] = {}
        self._ops: dict[str, OpDef | None] = {}

    @property
    def version_string(self) -> str:
        """`tf.__version__`, for the patch of the release that was indexed."""
        if self.release.tensorflow not in indexed_releases():
            return f"{self.release.tensorflow}.0"
        return str(self._tensorflow.table.get("#release", "version"))

    def import_module(self, path: str) -> Symbol | Missing:
        """What `import a.b.c` gives, which is not always what `a.b.c` gives."""
        return self._answers.get((path,)) or self._remember((path,), self._import(path))

    def can_import(self, path: str) -> bool:
        """Whether the module is known to exist, even if it is private: `keras.utils.np_utils`."""
        package, _, name = path.rpartition(".")
        snapshot = self._package_snapshot(package)
        return isinstance(self.import_module(path), Symbol) or bool(
            snapshot and snapshot.lists(package, name)
        )

    def member(self, owner: Symbol, name: str) -> Symbol | Missing:
        """`getattr` on a module or class."""
        return self._answers.get((owner, name)) or self._remember(
            (owner, name), self._ask(Snapshot.member, owner, name)
        )

    def needs_import(self, module: Symbol, name: str) -> bool:
        """Whether `module.name` is a submodule that is absent until something imports it.

        `member` answers UNKNOWN for these, as it cannot know what the program imports.
        """
        if not isinstance(module, IndexedSymbol) or module.snapshot in self._borrowed:
            return False
        return name in module.snapshot.table.get(module.key or "", "needs_import", ())

    def import_from(self, module: Symbol, name: str) -> Symbol | Missing:
        """What `from module import name` gives: the attribute, or else the submodule."""
        found = self.member(module, name)
        if found is not Missing.UNKNOWN:
            return found
        submodule = self.import_module(f"{module.path}.{name}")
        return submodule if isinstance(submodule, Symbol) else found

    def instance_member(self, cls: Symbol, name: str) -> Symbol | Missing:
        """`getattr` on an instance of the class. Absent only if no instance can have it."""
        question = (cls, name, "instance")
        return self._answers.get(question) or self._remember(
            question, self._ask(Snapshot.instance_member, cls, name)
        )

    def lookup(self, path: str) -> Symbol | Missing:
        """Follow attributes from a fresh import of "tensorflow" ("tf"), "keras" or "tf_keras"."""
        root, *names = path.split(".")
        root = "tensorflow" if root == "tf" else root
        if root == "tensorflow" and names[:1] == ["python"]:
            root = f"{root}.{names.pop(0)}"  # the way to tfdbg, which only an import opens
        found = self.import_module(root)
        for name in names:
            if isinstance(found, Missing):
                break
            owner, found = found, self.member(found, name)
            if found is Missing.UNKNOWN and self.needs_import(owner, name):
                return Missing.ABSENT
        return found

    def members(self, owner: Symbol) -> Mapping[str, Symbol]:
        """The public members of a module or class, by name."""
        if owner not in self._members:
            self._members[owner] = self._collect(self.member, owner, on_instances=False)
        return self._members[owner]

    def member_names(self, owner: Symbol) -> frozenset[str]:
        """Those of `members`, and any that turn out to be missing. No member is read."""
        if owner not in self._names and isinstance(owner, IndexedSymbol):
            self._names[owner] = frozenset(owner.snapshot.member_names(owner))
        return self._names.get(owner, frozenset())

    def instance_members(self, cls: Symbol) -> dict[str, Symbol]:
        """The public members of a class, with the attributes that it gives its instances."""
        return self._collect(self.instance_member, cls, on_instances=True)

    def star_names(self, module: Symbol) -> tuple[str, ...] | None:
        """What `from module import *` binds; None when that is not known in full."""
        if not isinstance(module, IndexedSymbol) or module.kind != "module" or not module.key:
            return None
        snapshot = module.snapshot
        if snapshot in self._borrowed or snapshot.table.get(module.key, "open"):
            return None
        unstarred = set(snapshot.table.get(module.key, "unstarred", ()))
        return tuple(name for name in snapshot.member_names(module) if name not in unstarred)

    def paths(self, symbol: Symbol) -> tuple[str, ...]:
        """All public paths to the symbol, best first."""
        if not isinstance(symbol, IndexedSymbol):
            return (symbol.path,)
        if not symbol.keras3:
            return symbol.paths
        if not self.keras3:
            return tuple(path for path in symbol.paths if not path.startswith("tensorflow."))
        linked = (
            alias + path.removeprefix(target)
            for alias, target in self._tensorflow.table.get("#release", "links", ())
            for path in symbol.paths
            if f"{path}.".startswith(f"{target}.")
        )
        return tuple(dict.fromkeys([*symbol.paths, *linked]))

    def constant_paths(self, name: str) -> tuple[str, ...]:
        """The best path of each upper-case constant with this name, in a class or a module."""
        return tuple(
            path
            for snapshot in filter(None, (self._tensorflow, self._keras3))
            for path in snapshot.table.get(f"constant {name}", "paths", ())
        )

    def op(self, name: str) -> OpDef | None:
        """The op registry's entry for "MatMul", "Conv2D" and so on."""
        if name not in self._ops:
            fields = self._tensorflow.table.fields(f"op {name}")
            self._ops[name] = _op_def(name, fields) if fields else None
        return self._ops[name]

    def keras_identifiers(self, kind: IdentifierKind, owner_is_keras3: bool) -> tuple[str, ...]:
        """The strings to offer for an activation, a loss and so on. Keras accepts a few more."""
        snapshot = self._keras_behind(owner_is_keras3)
        return tuple(snapshot.table.get(f"identifiers {kind}", "offered", ())) if snapshot else ()

    def accepts_identifier(
        self, kind: IdentifierKind, text: str, owner_is_keras3: bool
    ) -> bool | None:
        """Whether Keras knows the string, custom objects aside; None when that is not known."""
        snapshot = self._keras_behind(owner_is_keras3)
        known = snapshot.table.fields(f"identifiers {kind}") if snapshot else {}
        # A dotted path or a registered "package>name" is looked up elsewhere.
        if not known.get("accepted") or "." in text or ">" in text:
            return None
        if text in known["accepted"] or text.lower() in known.get("any_case", ()):
            return True
        return None if snapshot in self._borrowed else False

    def _choose_tensorflow(self) -> tuple[Snapshot, Snapshot | None]:
        """The snapshots behind `tensorflow` and `tf_keras`."""
        release = self.release
        nearest = _nearest(release.tensorflow, indexed_releases())
        plain, legacy = load_snapshot(str(nearest)), None
        if f"{nearest}+legacy" in shipped_store().snapshots and release.has_tf_keras is not False:
            legacy = load_snapshot(f"{nearest}+legacy")
        if nearest != release.tensorflow:
            self._borrowed.update(filter(None, (plain, legacy)))
        return (legacy if legacy and release.legacy_keras else plain), legacy

    def _choose_keras3(self) -> Snapshot | None:
        if self.keras_version is None or self.keras_version.major < 3:
            return None
        nearest = _nearest(self.keras_version, indexed_keras_releases())
        snapshot = load_snapshot(f"keras-{nearest}")
        if nearest != self.keras_version or self.newer_than_index:
            self._borrowed.add(snapshot)
        return snapshot

    def _keras_behind(self, keras3: bool) -> Snapshot | None:
        if keras3:
            return self._keras3
        has_keras2 = self.release.tensorflow not in behaviours.KERAS_3_BY_DEFAULT
        return self._tensorflow if has_keras2 else self._tf_keras

    def _root_snapshot(self, root: str) -> Snapshot | None:
        if root == "tensorflow":
            return self._tensorflow
        if root == "tf_keras":
            return self._tensorflow if self.release.legacy_keras else self._tf_keras
        if root == "keras" and self.keras_version == self.release.tensorflow:
            return self._tensorflow
        return self._keras3 if root == "keras" else None

    def _import(self, path: str) -> Symbol | Missing:
        package, _, name = path.rpartition(".")
        if path == "tf_keras" and self.release.has_tf_keras is False and not self.newer_than_index:
            return Missing.ABSENT
        if not package:
            snapshot = self._root_snapshot(name)
            return self._settle(snapshot.root(name), snapshot) if snapshot else Missing.UNKNOWN
        if self.import_module(package) is Missing.ABSENT:
            return Missing.ABSENT
        snapshot = self._package_snapshot(package)
        if snapshot is None:
            return Missing.UNKNOWN
        return self._settle(snapshot.imported(package, name), snapshot)

    def _package_snapshot(self, package: str) -> Snapshot | None:
        module = self.import_module(package)
        if isinstance(module, IndexedSymbol):
            return module.snapshot
        # A private package is unknown, and yet the index may list what it holds.
        return self._root_snapshot(package.partition(".")[0])

    def _ask(
        self, question: Callable[[Snapshot, IndexedSymbol, str], Found], owner: Symbol, name: str
    ) -> Symbol | Missing:
        if not isinstance(owner, IndexedSymbol):
            return Missing.UNKNOWN
        found = self._settle(question(owner.snapshot, owner, name), owner.snapshot)
        is_indexed = isinstance(found, Symbol)
        if is_backends_own(self.release.backend, owner, name, is_indexed=is_indexed):
            return Missing.UNKNOWN
        return found

    def _settle(self, found: Found, snapshot: Snapshot) -> Symbol | Missing:
        if isinstance(found, Link):
            return self._follow(found)
        return Missing.UNKNOWN if found is Missing.ABSENT and snapshot in self._borrowed else found

    def _follow(self, link: Link) -> Symbol | Missing:
        if self._keras3 is None or not self.keras3:
            return Missing.UNKNOWN
        root = "tensorflow.keras" if link.path.startswith("tensorflow.") else "keras"
        found = self._settle(self._keras3.root(root), self._keras3)
        for name in link.path.removeprefix(root).split(".")[1:]:
            found = found if isinstance(found, Missing) else self.member(found, name)
        return found

    def _remember(self, question: tuple[object, ...], answer: Symbol | Missing) -> Symbol | Missing:
        # Typing makes misses without end, so only the latest of those are kept.
        if isinstance(answer, Missing):
            self._misses.append(question)
            if len(self._misses) > _MISSES_KEPT:
                self._answers.pop(self._misses.popleft(), None)
        self._answers[question] = answer
        return answer

    def _collect(
        self, ask: Callable[[Symbol, str], Symbol | Missing], owner: Symbol, on_instances: bool
    ) -> dict[str, Symbol]:
        if not isinstance(owner, IndexedSymbol):
            return {}
        names = owner.snapshot.member_names(owner, on_instances)
        return {name: found for name in names if isinstance(found := ask(owner, name), Symbol)}


def _versions(names: Iterable[str]) -> tuple[Version, ...]:
    return tuple(sorted(filter(None, map(Version.parse, names))))


def _nearest(version: Version, indexed: tuple[Version, ...]) -> Version:
    return max((known for known in indexed if known <= version), default=indexed[0])


def _paired_keras(tensorflow: Version) -> Version | None:
    """The `keras` that pip installs with this TensorFlow."""
    if tensorflow in behaviours.KERAS_3_BY_DEFAULT:
        return indexed_keras_releases()[-1]
    return tensorflow if tensorflow in behaviours.KERAS_PACKAGE_PINNED else None


def _op_def(name: str, fields: dict[str, Any]) -> OpDef:
    return OpDef(
        name,
        inputs=tuple(OpArgument(*entry) for entry in fields["inputs"]),
        outputs=tuple(OpArgument(*entry) for entry in fields["outputs"]),
        allowed_dtypes={attr: frozenset(names) for attr, names in fields["allowed_dtypes"].items()},
        allowed_strings={attr: tuple(texts) for attr, texts in fields["allowed_strings"].items()},
        default_dtypes=fields["default_dtypes"],
    )
