"""The parts of a project that need not share a route."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Final, NamedTuple

from tf_lsp.migrate.flows import reached
from tf_lsp.migrate.helpers import helper_names
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.results import Leftover, Migration, Place, Remark, grouped
from tf_lsp.migrate.saving import model_files
from tf_lsp.migrate.switches import is_entry_point
from tf_lsp.migrate.trimming import names_in, trimmed
from tf_lsp.names.bindings import FileBindings
from tf_lsp.names.reading import LIBRARIES
from tf_lsp.syntax.nodes import Source

_RUNS_OTHERS: Final = re.compile(r"import_module\(|__import__\(|%run |\brunpy\b|(?<![\w.])exec\(")
_ON_KERAS_3: Final = (
    "These files share nothing that needs Keras 2 with the rest, and move to Keras 3",
    "Run them without `TF_USE_LEGACY_KERAS`.",
)

_Tie = tuple[FileBindings, FileBindings]


class Program(NamedTuple):
    """Of the original sources."""

    own: tuple[Source, ...]
    # With the modules that other programs import too.
    sources: tuple[Source, ...]


def programs(names: Names, tying: Collection[Source], *, is_distributed: bool) -> list[Program]:
    """Files that may have to do with each other are in one.

    A module that can have one text on both routes ties nothing, unless it is among `tying`.
    """
    needs = {file: list[FileBindings]() for file in names.files.values()}
    for file, other in _by_imports(names, is_distributed=is_distributed):
        needs[file] += [other] if other in needs and other is not file else []
    shared = _shareable(names, needs, tying)
    group_of = {file: [file] for file in needs}

    def join(ties: Iterable[_Tie]) -> None:
        for one, other in ties:
            if group_of[one] is not group_of[other]:
                group_of[one] += group_of[other]
                group_of.update(dict.fromkeys(group_of[other], group_of[one]))

    join((file, each) for file in needs for each in needs[file] if each not in shared)
    join(list(_by_saved_files(names, group_of)))
    found = []
    for group in {id(x): x for file, x in group_of.items() if file not in shared}.values():
        members = set(reached(group, needs.__getitem__))
        own = tuple(draft.original for draft, file in names.files.items() if file in group)
        every = tuple(draft.original for draft, file in names.files.items() if file in members)
        found.append(Program(own, every))
    return found


def _shareable(
    names: Names, needs: Mapping[FileBindings, list[FileBindings]], tying: Collection[Source]
) -> set[FileBindings]:
    """On Keras 2, the imports of the `keras` package change, and a script gets a switch."""
    storing = {each.file for each in model_files(names)}
    found = {each for others in needs.values() for each in others} - storing
    for draft, file in names.files.items():
        is_other = file in found and file.is_imported and is_entry_point(file)
        if is_other or draft.original in tying or any(x.root == "keras" for x in file.own):
            found.discard(file)
    while tied := {each for each in found if not found.issuperset(needs[each])}:
        found -= tied
    # Modules that only import each other would else belong to no program.
    return found & set(reached(needs.keys() - found, needs.__getitem__))


def differing_texts(parts: Sequence[tuple[Sequence[Source], Migration]]) -> set[Source]:
    texts = defaultdict[Source, set[str]](set)
    for sources, migration in parts:
        for source in sources:
            texts[source].add(migration.texts.get(source, source.text))
    return {source for source, found in texts.items() if len(found) > 1}


def _by_imports(names: Names, *, is_distributed: bool) -> Iterator[_Tie]:
    """Each file with one that it needs.

    An import that was not found may work by `sys.path`, so it means any file of its name.
    """
    paths = {file: file.source.path or Path() for file in names.files.values()}
    named = defaultdict[str, list[FileBindings]](list)
    for file, path in paths.items():
        for name in (path.stem, path.parent.name) if path.suffix == ".py" else ():
            named[name].append(file)
    for file, path in paths.items():
        yield from ((file, each) for found in file.imports.values() for each in found)
        resolved = {statement for statement, found in file.imports.items() if found}
        for root in {each.root for each in file.own if each.statement not in resolved} - LIBRARIES:
            yield from ((file, each) for each in named.get(root, ()))
        is_init, runs_others = path.name == "__init__.py", _RUNS_OTHERS.search(file.source.text)
        inside = (
            [x for x in paths if path.parent in paths[x].parents] if is_init or runs_others else []
        )
        if is_init:
            yield from ((each, file) for each in inside)
        # Others may use any modules of a distributed package together.
        if runs_others or is_distributed:
            yield from ((file, each) for each in inside)
        for word in set(re.findall(r"\w+", file.source.text)) if runs_others else ():
            yield from ((file, each) for each in named.get(word, ()))


def _by_saved_files(
    names: Names, group_of: dict[FileBindings, list[FileBindings]]
) -> Iterator[_Tie]:
    """A path that is not written out may be any, unless its own program writes to the same."""
    found = list(model_files(names))
    written = [each for each in found if each.is_written]
    for read in (each for each in found if not each.is_written):
        own = [x for x in written if group_of[x.file] is group_of[read.file]]
        is_own = any(x.path == read.path or x.tail == read.tail != "" for x in own)
        for each in written:
            may_fit = each.tail.endswith(read.tail) or read.tail.endswith(each.tail)
            if each.tail == read.tail != "" or (may_fit and not is_own):
                yield read.file, each.file


def joined(on_keras_3: Sequence[Migration], moved: Sequence[Source], rest: Migration) -> Migration:
    parts = [*on_keras_3, rest]
    listing = (Remark(*_ON_KERAS_3, Place(each.path)) for each in moved)
    others = rest.route.replace("The project", "The rest of the project", 1)
    return replace(
        rest,
        texts={source: text for part in parts for source, text in part.texts.items()},
        changes={source: edits for part in parts for source, edits in part.changes.items()},
        created=_joined_helpers(parts),
        packages=list(dict.fromkeys(each for part in parts[::-1] for each in part.packages)),
        leftovers=_regrouped([each for part in parts for each in part.leftovers]),
        notes=[*grouped(listing), *_regrouped([each for part in parts for each in part.notes])],
        route=f"The programs that are listed below move to Keras 3. {others}".strip(),
    )


def _regrouped(entries: Sequence[Leftover]) -> list[Leftover]:
    return grouped(Remark(x.cause, x.way_out, place) for x in entries for place in x.places)


def _joined_helpers(parts: Sequence[Migration]) -> dict[Path, str]:
    """Programs that lie in one folder share its helpers."""
    held = defaultdict[Path, dict[str, set[str]]](dict)
    for path, text in (each for part in parts for each in part.created.items()):
        wanted = held[path.parent].setdefault(path.stem, set())
        wanted |= names_in(text) & helper_names(path.stem)
    return {
        folder / f"{helper}.py": trimmed(helper, wanted)
        for folder, helpers in held.items()
        for helper, wanted in helpers.items()
    }
