"""Running the project's own modules when they are imported.

A small project is followed as Python would follow it. In a large one, a module is put off until a
name from it is used, and then runs apart from the program, with an unknown mode and graph.
"""

from __future__ import annotations

from collections.abc import Callable

from tf_lsp.api.packages import holds_messages
from tf_lsp.inference import journal, limits
from tf_lsp.inference.core.run import Record, Run
from tf_lsp.inference.core.widening import widen_scope
from tf_lsp.inference.interpreter import modules
from tf_lsp.inference.values.base import PLAIN_DATA, UNKNOWN, Unknown, Value
from tf_lsp.inference.values.context import UNKNOWN_CONTEXT, Mode, Site
from tf_lsp.inference.values.objects import Module
from tf_lsp.inference.values.scopes import Scope
from tf_lsp.syntax import nodes


class Deferred(Unknown):
    """An imported name whose module has not been read yet."""

    __slots__ = ("_load", "_value")

    def __init__(self, load: Callable[[], Value]) -> None:
        super().__init__("imported, and not used so far")
        self._load = load
        self._value: Value | None = None

    def resolve(self, run: Run) -> Value:
        if self._value is None:
            journal.alter(self, "_value", UNKNOWN)  # for a cycle
            was_detached, run.imports_detached = run.imports_detached, True
            try:
                journal.alter(self, "_value", self._load())
            except BaseException:
                journal.alter(self, "_value", None)
                raise
            finally:
                run.imports_detached = was_detached
        return self._value or UNKNOWN


def resolved(run: Run, value: Value) -> Value:
    return value.resolve(run) if isinstance(value, Deferred) else value


def should_defer(run: Run, importer: nodes.Source, root: str, level: int) -> bool:
    """A package's `__init__` often imports all that the package has, so it gets less."""
    is_package = importer is not run.source and importer.path and importer.path.stem == "__init__"
    budget = limits.PACKAGE_IMPORTED_TEXT if is_package else limits.IMPORTED_TEXT
    is_spent = run.imported_text > budget or len(run.modules) > limits.IMPORTED_MODULES
    if not (run.imports_detached or is_spent):
        return False
    return level > 0 or _find(run, importer, root, 0) is not None


def note_deferral(run: Run, node: nodes.Node) -> None:
    run.unseen(node)
    journal.alter(run, "imports_are_known", False)
    if run.context.mode is Mode.EAGER:
        run.change_context(mode=Mode.UNKNOWN)


def module_member(run: Run, module: Module, name: str) -> Value:
    module.scope.source.asked.add(name)
    found = module.scope.own(name)
    path = module.scope.source.path
    if found is None and path and holds_messages(path.name):
        found = PLAIN_DATA
    if found is None and path and (path.stem == "__init__" or not path.suffix):
        found = load(run, module.scope.source, name, 1)
    if found is None:
        run.unknowns_met += 1
    return resolved(run, found or UNKNOWN)


def _find(run: Run, importer: nodes.Source, name: str, level: int) -> nodes.Source | None:
    key = (importer, name, level)
    if key not in run.imports:
        if found := run.load_module(*key):
            journal.insert(run.imports, key, (found, found.text))
        else:
            run.imports[key] = None
    loaded = run.imports[key]
    if loaded is None:
        return None
    return run.source if loaded[0].path == run.source.path else loaded[0]


def load(run: Run, importer: nodes.Source, name: str, level: int) -> Module | None:
    source = _find(run, importer, name, level)
    if source is None:
        return None
    if source not in run.modules:
        module = Module(name, Scope("module", source))
        journal.insert(run.modules, source, module)
        try:
            is_messages = source.path is not None and holds_messages(source.path.name)
            if is_messages or run.import_depth >= limits.IMPORT_DEPTH:
                module.scope.is_open = True
            elif run.imports_detached:
                _run_detached(run, module)
            else:
                journal.alter(run, "imported_text", run.imported_text + len(source.text))
                for budget in (limits.PACKAGE_IMPORTED_TEXT, limits.IMPORTED_TEXT):
                    source.slack = min(source.slack, abs(budget - run.imported_text))
                _run(run, module, Site(importing=True, branches=run.site.branches))
        except BaseException:
            del run.modules[source]
            raise
    return run.modules[source]


def _run(run: Run, module: Module, site: Site) -> None:
    # An import has a budget of its own, so that a large one leaves the importer's whole.
    steps, step_limit, reads = run.steps, run.step_limit, run.release_reads
    run.steps, run.step_limit = 0, limits.IMPORT_STEPS
    run.import_depth += 1
    try:
        with run.at(site):
            modules.execute_module(run, module)
        source = module.scope.source
        source.slack = min(source.slack, limits.IMPORT_STEPS - run.steps)
    finally:
        run.import_depth -= 1
        run.steps, run.step_limit, run.release_reads = steps, step_limit, reads


def _run_detached(run: Run, module: Module) -> None:
    """What the module makes lasts for all later paths; what it does to others is taken back."""
    heap, record, attempts = run.heap, run.record_in, run.attempts
    position = heap.fork()
    run.record_in, run.attempts = Record(failures=record.failures), []
    try:
        run.change_context(**UNKNOWN_CONTEXT._asdict())
        _run(run, module, Site(importing=True))
        widen_scope(run, module.scope, functions=False)
    finally:
        run.record_in, run.attempts = record, attempts
        heap.keep_only_new(position)
