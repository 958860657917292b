"""The lines that set a process up: `disable_v2_behavior()` and the choice of Keras 2."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from tf_lsp.api.replacements.lookup import V1
from tf_lsp.fixes import editing
from tf_lsp.fixes.importing import is_free
from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.helpers import HELPERS, SLIM_MENDS, WITHOUT_TENSORFLOW
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.migrate.spelling import import_line_in
from tf_lsp.names.bindings import Binding, FileBindings
from tf_lsp.names.reading import LIBRARIES
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import ancestors, walk, walk_statements

LEGACY_KERAS: Final = re.compile(r"""^[^#\n]*TF_USE_LEGACY_KERAS\W+(1|[Tt]rue)\b""", re.MULTILINE)
_OPENS_SESSION: Final = re.compile(r"^[^\s#].*Session\(", re.MULTILINE)
_MAIN_TEST: Final = re.compile(r"""^if\s+__name__\s*==\s*["']__main__""", re.MULTILINE)
_RELATIVE_IMPORT: Final = re.compile(r"^from \.(?!( import )?(v1|keras2)_)", re.MULTILINE)
_KERAS_BY_SWITCH: Final = (
    *("tensorflow.keras", f"{V1}.keras", f"{V1}.layers", f"{V1}.nn.rnn_cell", "keras2_addons"),
)
_LOADS_TENSORFLOW: Final = ("tensorflow", "keras", "tf_", "sonnet", "tflearn", "tensorlayer")


def is_entry_point(file: FileBindings) -> bool:
    text = file.source.text
    return not file.is_imported or bool(_MAIN_TEST.search(text) or _OPENS_SESSION.search(text))


def choose_legacy_keras(route: Route, names: Names) -> Changes:
    """The variable is read when TensorFlow is first imported, by whichever file."""
    line = 'os.environ["TF_USE_LEGACY_KERAS"] = "1"  # Keras 2, from the tf_keras package'
    for draft, file in _starting_points(names):
        if LEGACY_KERAS.search(file.source.text) or not _needs_legacy_switch(route, names, file):
            continue
        first = next(_imports_of_tensorflow(file), None)
        top = _top_level(first) if first else None
        has_os = top and any(
            each.name == each.path == "os" and each.statement.span.end < top.span.start
            for each in file.own
            if not each.statement.line.indent
        )
        lines = line if has_os else f"import os\n{line}"
        edits = _insert_before(top, lines) if top else _append(file, lines)
        _point_out(draft, names, "makes `tf.keras` mean Keras 2", edits)
        yield draft, change(edits)


def _needs_legacy_switch(route: Route, names: Names, start: FileBindings) -> bool:
    """A package names `tf_keras` itself. Other code that it runs may still ask TensorFlow."""
    if not route.in_package().spells_tf_keras or not names.is_packaged(start):
        return True
    for file in _reached([start, *_members(names, start)]):
        if any(_loads_tensorflow(it) and it.root not in {*LIBRARIES, *HELPERS} for it in file.own):
            return True
        if any(each.path.startswith(_KERAS_BY_SWITCH) for each in file.references):
            return True
    return False


def switch_behaviour(route: Route, names: Names) -> Changes:
    switch = "disable_v2_behavior" if route.graph else "disable_v2_tensorshape"
    for draft, file in _starting_points(names):
        if f"{switch}(" not in file.source.text:
            imports = list(_imports_of_tensorflow(file))
            lines = _lines("tf" if _may_bind_tf(file) else "tf1", switch)
            edits = _switch(file, imports, switch) if imports else _append(file, lines)
            _point_out(draft, names, f"calls `{switch}()`", edits)
            yield draft, change(edits)


def is_always_eager(names: Names) -> bool:
    """Whether each program turns eager execution on. That also works after the graph's switch."""
    starts = [[file, *_members(names, file)] for _, file in _starting_points(names)]
    return bool(starts) and all(any(map(_turns_eager_on, _reached(each))) for each in starts)


def _turns_eager_on(file: FileBindings) -> bool:
    calls = (each.node for each in file.references if each.path.endswith("enable_eager_execution"))
    conditions = ([x for x in ancestors(each) if isinstance(x, nodes.If)] for each in calls)
    return any(all(_MAIN_TEST.match(x.text) for x in each) for each in conditions)


def _starting_points(names: Names) -> Iterator[tuple[Draft, FileBindings]]:
    """Where a process may first meet the project's TensorFlow code: a script, or a package."""
    for draft, file in names.files.items():
        members = _members(names, file)
        # The package's `__init__` has run before a module that is not run by its path.
        is_covered = names.is_packaged(file) and not _may_run_by_path(file)
        is_script = is_entry_point(file) and not is_covered
        if (members or is_script) and _reaches_tensorflow([file, *members]):
            yield draft, file


def _may_run_by_path(file: FileBindings) -> bool:
    if _is_init(file) or _imports_relatively(file):
        return False
    return not all(map(only_defines, file.source.body))


def only_defines(statement: nodes.Stmt) -> bool:
    """A script does something at its top level. A library imports, defines and sets constants."""
    if isinstance(statement, nodes.FunctionDef | nodes.ClassDef):
        return True
    return not any(isinstance(each, nodes.Call | nodes.Unparsed) for each in walk(statement))


def _members(names: Names, file: FileBindings) -> list[FileBindings]:
    """The files of the outermost package whose `__init__` this is."""
    path = file.source.path
    if path is None or not _is_init(file) or path.parent.parent in names.packages - {path.parent}:
        return []
    inside = (each for each in names.files.values() if names.is_packaged(each))
    return [each for each in inside if each.source.path and path.parent in each.source.path.parents]


def _is_init(file: FileBindings) -> bool:
    return file.source.path is not None and file.source.path.name == "__init__.py"


def _imports_relatively(file: FileBindings) -> bool:
    return _RELATIVE_IMPORT.search(file.source.text) is not None


def _point_out(draft: Draft, names: Names, effect: str, edits: list[nodes.Edit]) -> None:
    file = names.files[draft]
    if _is_init(file) or file.is_imported:
        draft.mark(
            f"Importing a module of the project now {effect}, for the whole process",
            "Tell its users, who should import it before they use TensorFlow.",
            edits[-1].start,
        )


def _append(file: FileBindings, lines: str) -> list[nodes.Edit]:
    text = file.source.text
    gap = "\n" if text and not text.endswith(("\n", "\r")) else ""
    return [editing.edit(file.source, len(text), len(text), f"{gap}{lines}\n")]


def _switch(file: FileBindings, imports: list[nodes.Stmt], switch: str) -> list[nodes.Edit]:
    """It has to run before any of the project's modules builds a graph."""
    own = next((each for each in file.own if each.path == V1 and each.alias), None)
    modules = [each for each in imports if each in file.imports]
    if own and (len(imports) == 1 or not own.statement.line.indent):
        if not modules or own.statement.span < modules[0].span:
            return _insert_after(own.statement, f"{own.name}.{switch}()")
        if len(getattr(own.statement, "names", ())) == 1:
            moved = _insert_before(_top_level(modules[0]), _lines(own.name, switch))
            return [*editing.remove_statement(own.statement), *moved]
    name = own.name if own else "tf" if _may_bind_tf(file) else "tf1"
    return _insert_before(_top_level(imports[0]), _lines(name, switch))


def _may_bind_tf(file: FileBindings) -> bool:
    return file.visible["tf"].path == V1 if "tf" in file.visible else is_free(file.source, "tf")


def _lines(name: str, switch: str) -> str:
    return f"import {V1} as {name}\n{name}.{switch}()"


def mend_slim(names: Names) -> Changes:
    for draft, file in names.files.items():
        roots = {each.root: each for each in reversed(file.own)}
        if "tf_slim" in roots and SLIM_MENDS not in roots:
            line = import_line_in(file, SLIM_MENDS, SLIM_MENDS)
            line += "  # makes tf_slim work on this release"
            yield draft, change(_insert_after(roots["tf_slim"].statement, line))


def import_helpers_either_way(names: Names) -> Changes:
    """A module of a package may also be run as a script, and then has no package."""
    for draft, file in names.files.items():
        if "if __package__:" in file.source.text or not _may_be_either(names, file):
            continue
        for statement in dict.fromkeys(each.statement for each in file.own if each.root in HELPERS):
            if isinstance(statement, nodes.Assign) or "\n" in statement.text:
                continue
            absolute = statement.text.removeprefix("from . ").replace("from .", "from ", 1)
            is_from = absolute.startswith("from ")
            relative = absolute.replace("from ", "from .", 1) if is_from else f"from . {absolute}"
            unit = editing.indent_unit(statement)
            lines = f"if __package__:\n{unit}{relative}\nelse:\n{unit}{absolute}"
            if added := editing.insert_statement_before(statement, lines):
                yield draft, change([*added, *editing.remove_statement(statement)])


def _may_be_either(names: Names, file: FileBindings) -> bool:
    path = file.source.path
    if path is None or path.suffix != ".py" or _is_init(file) or _imports_relatively(file):
        return False
    importers = (
        it for each in names.files.values() for it, found in each.imports.items() if file in found
    )
    if not file.is_in_package:
        return names.is_packaged(file)
    return is_entry_point(file) or any(_first_name(each) == path.stem for each in importers)


def _first_name(statement: nodes.Stmt) -> str | None:
    if isinstance(statement, nodes.ImportFrom):
        return None if statement.level else statement.module[0].id
    return statement.names[0].parts[0].id if isinstance(statement, nodes.Import) else None


def drop_version_magics(names: Names) -> Changes:
    """Colab's `%tensorflow_version 1.x` raises today."""
    for draft, file in names.files.items():
        for each in file.source.body:
            if isinstance(each, nodes.Unparsed) and each.text.startswith("%tensorflow_version"):
                yield draft, change(editing.remove_statement(each))


def _imports_of_tensorflow(file: FileBindings) -> Iterator[nodes.Stmt]:
    """The statements that load TensorFlow, themselves or through the project's modules."""
    direct = {each.statement for each in file.own if _loads_tensorflow(each)}
    for statement in walk_statements(file.source.body):
        if statement in direct or _reaches_tensorflow(file.imports.get(statement, [])):
            yield statement


def _loads_tensorflow(binding: Binding) -> bool:
    root = binding.root
    if root in HELPERS:
        return root not in WITHOUT_TENSORFLOW
    return root in LIBRARIES or root.startswith(_LOADS_TENSORFLOW)


def _reaches_tensorflow(modules: list[FileBindings]) -> bool:
    return any(_loads_tensorflow(each) for file in _reached(modules) for each in file.own)


def _reached(modules: list[FileBindings]) -> Iterator[FileBindings]:
    pending, seen = list(modules), set(modules)
    while pending:
        file = pending.pop()
        yield file
        further = {each for found in file.imports.values() for each in found} - seen
        pending += further
        seen |= further


def _top_level(statement: nodes.Stmt) -> nodes.Node:
    return (statement, *ancestors(statement))[-1]


def _insert_before(statement: nodes.Node, lines: str) -> list[nodes.Edit]:
    inline = "".join(f"{line.partition('  #')[0]}; " for line in lines.split("\n"))
    return editing.insert_statement_before(statement, lines) or [
        editing.insert_before(statement, inline)
    ]


def _insert_after(statement: nodes.Stmt, line: str) -> list[nodes.Edit]:
    return editing.insert_statement_after(statement, line) or [
        editing.insert_after(statement, f"; {line.partition('  #')[0]}")
    ]
