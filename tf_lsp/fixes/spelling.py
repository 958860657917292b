"""Writing a library's name with the file's own imports and aliases."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Final, NamedTuple

from tf_lsp.api.index import Api
from tf_lsp.api.replacements.lookup import V1, is_within, usable
from tf_lsp.api.symbols import Missing, Symbol
from tf_lsp.fixes.importing import add_import, is_free, may_import_tensorflow
from tf_lsp.inference.analysis import Analysis
from tf_lsp.inference.values.objects import ApiValue, External
from tf_lsp.names.bindings import scope_among, scope_of
from tf_lsp.names.imports import import_line
from tf_lsp.names.reading import LIBRARIES, bindings_of
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import SEARCHES, ancestors, enclosing_statement, parent

# The module to import for a path, with the names that it may get.
_USUAL_NAMES: Final = {
    "tensorflow": ("tf", "tensorflow"),
    "tf_slim": ("slim", "tf_slim"),
    "numpy": ("np", "numpy"),
}
_SHORT_ROOTS: Final = {"tf": "tensorflow", "np": "numpy"}


class Spelling(NamedTuple):
    text: str
    # The import that it needs, if any. Add these to the fix.
    edits: tuple[nodes.Edit, ...] = ()


class Alias(NamedTuple):
    name: str
    path: str
    # Where it is bound, which may be in another file.
    node: nodes.Node


class Speller:
    """Spells paths in one file."""

    def __init__(
        self,
        api: Api,
        aliases: Iterable[Alias],
        usual_names: Mapping[str, tuple[str, ...]] | None = None,
        write_import: Callable[[str, str], str] = import_line,
    ) -> None:
        """Of two aliases of one name the later counts. `usual_names` adds modules to import."""
        self._api, self._write_import = api, write_import
        self._usual_names = {**(usual_names or {}), **_USUAL_NAMES}
        self._aliases = [
            (alias, scope_of(alias.name, alias.node))
            for alias in aliases
            if not isinstance(parent(enclosing_statement(alias.node)), nodes.ClassDef)
        ]

    def visible(self, at: nodes.Node) -> dict[str, Alias]:
        """The aliases that have been bound by the time that the node runs."""
        around = (at, *ancestors(at))
        is_deferred = any(
            isinstance(each, nodes.Lambda)
            or (isinstance(each, nodes.FunctionDef) and at.line.offset > each.line.offset)
            for each in around
        )
        return {
            alias.name: alias
            for alias, scope in self._aliases
            if scope_among(alias.name, around) is scope
            if alias.node.source is not at.source
            or alias.node.span.end <= at.line.offset
            or (scope is None and is_deferred)
        }

    def spell(self, at: nodes.Node, path: str) -> Spelling | None:
        """`path` starts at the real root. It is not checked that it exists."""
        aliases = self.visible(at)
        text = self._by_object(aliases.values(), path) or _by_path(aliases.values(), path)
        return Spelling(text) if text else self._with_import(at, aliases, path)

    def _by_object(self, aliases: Iterable[Alias], path: str) -> str | None:
        """Any alias from which the path's last parts lead to the same object."""
        symbol, parts = usable(self._api, path), path.split(".")
        if symbol is None:
            return None
        # The last parts alone could lead to another function, or to an equal constant by chance.
        shortest = 2 if symbol.kind == "constant" and parts[-2][:1].isupper() else 1
        options = []
        for alias in aliases:
            held = usable(self._api, alias.path)
            if held is symbol and alias.path.endswith(parts[-1]):
                return alias.name
            ways = [
                (_leaves_the_path(alias, parts[:start]), [alias.name, *parts[start:]])
                for start in range(len(parts))
                if held and (len(parts) - start >= shortest or held.kind == "class")
                if self._follow(held, parts[start:]) is symbol
            ]
            if ways:
                options.append(min(ways, key=_by_faithfulness)[1])
        return min(map(".".join, options), key=_dot_count, default=None)

    def _follow(self, start: Symbol, names: list[str]) -> Symbol | None:
        for name in names:
            member = self._api.member(start, name)
            if not isinstance(member, Symbol):
                return None
            start = member
        return start

    def _with_import(self, at: nodes.Node, aliases: dict[str, Alias], path: str) -> Spelling | None:
        root = path.partition(".")[0]
        if root == "tensorflow" and not may_import_tensorflow(self._api):
            return None
        module = next((each for each in self._usual_names if is_within(path, each)), root)
        if sibling := self._beside_imported_class(aliases.values(), path):
            path = module = sibling
        names = self._usual_names.get(module, (module.rpartition(".")[2],))
        unseen = (each for each in names if each not in aliases and scope_of(each, at) is None)
        name = next((each for each in unseen if is_free(at.source, each)), None)
        if name is None:
            return None
        loaded = (each.node for each in aliases.values() if is_within(each.path, *LIBRARIES))
        edits = add_import(self._write_import(name, module), at, loaded)
        return Spelling(name + path[len(module) :], tuple(edits)) if edits else None

    def _beside_imported_class(self, aliases: Iterable[Alias], path: str) -> str | None:
        """A file with `from keras.layers import Dense` gets `Flatten` in the same way."""
        name, symbol = path.rpartition(".")[2], usable(self._api, path)
        if not name[:1].isupper():
            return None
        for alias in aliases:
            module, _, imported = alias.path.rpartition(".")
            sibling = f"{module}.{name}"
            is_same = sibling == path or (symbol and usable(self._api, sibling) is symbol)
            is_imported = isinstance(enclosing_statement(alias.node), nodes.ImportFrom)
            if is_same and is_imported and imported[:1].isupper():
                return sibling
        return None


def _by_path(aliases: Iterable[Alias], path: str) -> str | None:
    options = (each.name + path[len(each.path) :] for each in aliases if is_within(path, each.path))
    return min(options, key=_dot_count, default=None)


def _dot_count(text: str) -> int:
    return text.count(".")


def _leaves_the_path(alias: Alias, replaced: list[str]) -> bool:
    """Whether the alias stands for something other than the start of the path that it replaces."""
    ignored = ("tensorflow", "compat", "v1", "v2")
    own = [part for part in alias.path.split(".") if part not in ignored]
    return own != [part for part in replaced if part not in ignored]


def _by_faithfulness(way: tuple[bool, list[str]]) -> tuple[bool, int]:
    leaves, parts = way
    # `tf.Print` and `tf.compat.v1.Print` may be one function: keep `compat` only where needed.
    return leaves, len(parts) if "compat" in parts else -len(parts)


@lru_cache(maxsize=2)
def speller_for(analysis: Analysis, source: nodes.Source) -> Speller:
    """With the aliases that the program binds on the target; in another file, with its imports."""
    if source is not analysis.source:
        file = bindings_of(source, analysis.api)
        settled = filter(file.is_settled, file.own)
        return Speller(
            analysis.api, (Alias(each.name, each.path, each.statement) for each in settled)
        )
    bound = [each for record in analysis.records for each in record.aliases]
    aliases = (
        Alias(name, _from_real_root(value.path), node)
        for node, name, value in sorted(bound, key=lambda each: each[0].span)
        if isinstance(value, ApiValue | External)
    )
    return Speller(analysis.api, aliases)


def spell(analysis: Analysis, at: nodes.Node, *paths: str) -> Spelling | None:
    """Spell the first of these paths that works on the target release, as it is seen from `at`.

    Paths start with "tf", "tensorflow", "keras", "np" or a standard module. None if none works.
    """
    SEARCHES.count += 1
    known = _spellings_in(analysis)
    if (at, paths) not in known:
        known[at, paths] = _first_spelling(analysis, at, paths)
    return known[at, paths]


@lru_cache(maxsize=2)
def _spellings_in(_analysis: Analysis) -> dict[object, Spelling | None]:
    """A name is judged at each visit."""
    return {}


def _first_spelling(analysis: Analysis, at: nodes.Node, paths: Iterable[str]) -> Spelling | None:
    api, speller = analysis.api, speller_for(analysis, at.source)
    # A program for another backend of Keras may well run where TensorFlow is not installed.
    lacks_tensorflow = api.release.backend != "tensorflow" and not analysis.mentions("tensorflow")
    for path in map(_from_real_root, paths):
        if lacks_tensorflow and api.keras3 and is_within(path, "tensorflow"):
            continue
        if is_within(path, "keras") and api.lookup(path) is Missing.UNKNOWN:
            # Beside an old TensorFlow the `keras` package is not indexed, and does not mix with it.
            is_used = any(is_within(each.path, "keras") for each in speller.visible(at).values())
            if usable(api, f"tensorflow.{path}"):
                return speller.spell(at, path if is_used else f"tensorflow.{path}")
        elif not is_within(path, *LIBRARIES) or usable(api, path):
            return speller.spell(at, path)
    return None


def spell_v1(analysis: Analysis, at: nodes.Node, name: str) -> Spelling | None:
    """Spell a 1.x name, such as "global_variables_initializer", on any release."""
    paths = [f"tf.{name}", f"{V1}.{name}"]
    return spell(analysis, at, *(paths if analysis.api.release.tensorflow.is_1x else paths[1:]))


def _from_real_root(path: str) -> str:
    root, dot, rest = path.partition(".")
    return _SHORT_ROOTS.get(root, root) + dot + rest
