"""The parts of a project that share no module and no saved model, and so need not share a route."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Final

from tf_lsp.migrate.helpers import helper_names
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.results import Leftover, Migration, Place, Remark, grouped
from tf_lsp.migrate.saving import model_files
from tf_lsp.migrate.trimming import names_in, trimmed
from tf_lsp.names.bindings import FileBindings
from tf_lsp.names.reading import LIBRARIES
from tf_lsp.syntax.nodes import Source

_RUNS_OTHERS: Final = re.compile(r"import_module\(|__import__\(|%run |\brunpy\b|(?<![\w.])exec\(")
_ON_KERAS_3: Final = (
    "These files share no module and no saved model with the rest, and move to Keras 3",
    "Run them without `TF_USE_LEGACY_KERAS`.",
)

_Tie = tuple[FileBindings, FileBindings]


def programs(names: Names) -> list[list[Source]]:
    """Groups of the original sources. Files that may have to do with each other are in one."""
    group_of = {file: [file] for file in names.files.values()}

    def join(ties: Iterator[_Tie]) -> None:
        for one, other in ties:
            if other in group_of and group_of[one] is not group_of[other]:
                group_of[one] += group_of[other]
                group_of.update(dict.fromkeys(group_of[other], group_of[one]))

    join(_by_imports(names))
    join(iter(list(_by_saved_files(names, group_of))))
    groups = defaultdict[int, list[Source]](list)
    for draft, file in names.files.items():
        groups[id(group_of[file])].append(draft.original)
    return list(groups.values())


def _by_imports(names: Names) -> Iterator[_Tie]:
    """An import that was not found may work by `sys.path`, so it means any file of its name."""
    paths = {file: file.source.path or Path() for file in names.files.values()}
    named = defaultdict[str, list[FileBindings]](list)
    for file, path in paths.items():
        for name in (path.stem, path.parent.name) if path.suffix == ".py" else ():
            named[name].append(file)
    for file, path in paths.items():
        yield from ((file, each) for found in file.imports.values() for each in found)
        for root in {each.root for each in file.own} - LIBRARIES:
            yield from ((file, each) for each in named.get(root, ()))
        if path.name == "__init__.py" or _RUNS_OTHERS.search(file.source.text):
            yield from ((file, each) for each in paths if path.parent in paths[each].parents)
        if _RUNS_OTHERS.search(file.source.text):
            for word in set(re.findall(r"\w+", file.source.text)):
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
