"""The way into inference. It runs a file, and reuses what an edit has not touched."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from tf_lsp.api.index import load_api
from tf_lsp.api.release import Release
from tf_lsp.formats.reading import FileLoader
from tf_lsp.inference import journal, limits, standalone
from tf_lsp.inference.analysis import Analysis
from tf_lsp.inference.core.events import RunEnded
from tf_lsp.inference.core.reuse import Reuse
from tf_lsp.inference.core.run import Cancelled, Definition, ModuleLoader, Record, Run
from tf_lsp.inference.core.sketching import Sketching
from tf_lsp.inference.interpreter import calls, modules
from tf_lsp.inference.standalone import Specimen
from tf_lsp.inference.values.base import NONE
from tf_lsp.inference.values.context import Mode, initial_context
from tf_lsp.inference.values.objects import Class, Module
from tf_lsp.inference.values.scopes import FileNames, Scope, all_summaries
from tf_lsp.syntax.nodes import Block, FunctionDef, Lambda, Source

__all__ = ["Analyser", "Analysis", "Cancelled", "Inputs", "Program"]


class Inputs(NamedTuple):
    """All that a run of the module's body starts from, apart from function bodies and imports."""

    source: Source
    body: Block
    names: FileNames
    release: Release
    imported_by_project: bool
    patched_elsewhere: frozenset[str]
    watches_imports: bool = False


class _Alone(NamedTuple):
    record: Record
    specimen: Specimen | None
    excused: bool


class Analyser:
    """Keep one for each open document. It knows the libraries whose models have been loaded."""

    def __init__(
        self,
        load_module: ModuleLoader | None = None,
        load_file: FileLoader | None = None,
        *,
        resumes: bool = False,
    ) -> None:
        """One that `resumes` keeps what each statement did, which pays in an editor."""
        self._resumes = resumes
        self._load_module: ModuleLoader = load_module or (lambda *_: None)
        self._load_file = load_file
        self._program: Program | None = None

    def analyse(
        self,
        source: Source,
        release: Release,
        cancelled: Callable[[], bool] | None = None,
        *,
        imported_by_project: bool = False,
        patched_elsewhere: frozenset[str] = frozenset(),
        thorough: bool = False,
        watches_imports: bool = False,
    ) -> Analysis:
        """`thorough` also visits the branches that the program's own calls leave out."""
        names = FileNames.of(source)
        inputs = Inputs(
            source,
            source.body,
            names,
            release,
            imported_by_project,
            patched_elsewhere,
            watches_imports,
        )
        if self._program is None or not self._program.is_current(inputs):
            if self._program is None or not self._program.can_resume(inputs):
                self._program = None
                self._program = Program(
                    self._load_module, self._load_file, inputs, resumes=self._resumes
                )
            self._program.run_body(inputs, cancelled)
        run = self._program.run
        run.cancelled = cancelled
        with self._program.running():
            records = self._program.records(thorough)
        imported = dict.fromkeys(each[0] for each in run.imports.values() if each)
        return Analysis(source, run.api, records, tuple(imported), patched_elsewhere)

    def start(
        self,
        inputs: Inputs,
        cancelled: Callable[[], bool] | None,
        sketching: Sketching | None = None,
        watched: Source | None = None,
    ) -> Program:
        """Run the body of a module."""
        program = Program(
            self._load_module,
            self._load_file,
            inputs,
            sketching,
            watched,
            resumes=self._resumes and watched is inputs.source,
        )
        program.run_body(inputs, cancelled)
        return program


def _cells_of(source: Source) -> list[int]:
    return list(map(modules.cell_of, source.body)) if source.cell_starts else []


class Program:
    """The run of a module's body, and the functions that have since been analysed alone."""

    def __init__(
        self,
        load_module: ModuleLoader,
        load_file: FileLoader | None,
        inputs: Inputs,
        sketching: Sketching | None = None,
        watched: Source | None = None,
        *,
        resumes: bool = False,
    ) -> None:
        self._inputs = inputs
        # The cell of each statement, once the body has run to its end.
        self._cells: list[int] | None = None
        self._specimens: dict[Class, Specimen] = {}
        self._alone: dict[FunctionDef | Lambda, _Alone] = {}
        source = inputs.source
        run = self.run = Run(source, load_api(inputs.release), load_module, calls.call)
        run.patched_elsewhere = inputs.patched_elsewhere
        run.load_file, run.watches_imports = load_file, inputs.watches_imports
        run.sketching, run.watched = sketching, watched or source
        run.heap.trusts_objects = sketching is not None
        self.body = run.record_in
        self.definitions: dict[FunctionDef | Lambda, Definition] = {}
        if not inputs.imported_by_project:
            mode = Mode.EAGER if run.version.is_2x else Mode.GRAPH
            graph = run.new_instance("tf.Graph", None, exact=True)
            run.change_context(**initial_context(mode, graph)._asdict())
        run.modules[source] = Module("__main__", Scope("module", source))
        self._start = run.heap.position()
        self.journal = journal.Journal(is_kept=resumes)
        self._sketching, self._changes_of_body = sketching, 0
        # Of the last run that came to its end.
        self._finished: tuple[journal.History, dict[object, Any]] | None = None

    def run_body(self, inputs: Inputs, cancelled: Callable[[], bool] | None) -> None:
        run, source = self.run, inputs.source
        self._inputs, self._cells, self._specimens, self._alone = inputs, None, {}, {}
        run.heap.undo(self._start)
        self.journal.rewind()
        run.restart(load_api(inputs.release))
        run.step_limit = limits.MODULE_STEPS if run.watched is source else limits.SKETCH_STEPS
        run.cancelled, run.sketching, self.body = cancelled, self._sketching, run.record_in
        run.until_poll = 0  # a run that is already stale does not begin

        def execute() -> None:
            modules.execute_module(run, run.modules[source])
            if source.body:
                run.announce(RunEnded(source.body[-1], NONE))

        with journal.writing_to(self.journal):
            if self.journal.is_kept:
                run.reuse.run_body(execute)
            else:
                execute()
            standalone.widen_modules(run)
        standalone.report_limit(run)
        alterations, memos = self._finished or (None, {})
        if alterations is self.journal.alterations:
            # No value in a reused fact has been altered in another way.
            self.body.fact_memos = memos
        self._finished = self.journal.alterations, self.body.fact_memos
        self._cells, self.definitions = _cells_of(source), self.body.definitions
        self._changes_of_body = len(self.journal.undoing)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Around whatever runs after the body, so that the next run can take that back too."""
        if len(self.journal.undoing) > self._changes_of_body + limits.LATER_CHANGES:
            self.journal, self.run.reuse = journal.Journal(is_kept=False), Reuse()
        with journal.writing_to(self.journal):
            yield

    def is_current(self, inputs: Inputs) -> bool:
        return (
            inputs == self._inputs
            and self._cells == _cells_of(inputs.source)
            and self.body.dependencies.is_current()
            and self._has_same_imports(inputs)
        )

    def can_resume(self, inputs: Inputs) -> bool:
        is_alike = inputs == self._inputs._replace(body=inputs.body)
        return self.journal.is_kept and is_alike and self._has_same_imports(inputs)

    def _has_same_imports(self, inputs: Inputs) -> bool:
        for request, before in self.run.imports.items():
            now = self.run.load_module(*request)
            if now is not inputs.source and before != (now and (now, now.text)):
                return False
        return True

    def records(self, thorough: bool) -> list[Record]:
        body = self.body
        records = [body]
        done = set(body.covered if thorough else body.entered)
        excused = set(body.excused_names)
        for definition in self.callers_first():
            function = definition.function
            if function.node not in done:
                record = self._analyse_alone(definition, function.name in excused)
                records.append(record)
                done.update(record.covered)
                excused.update(record.excused_names)
        return records

    def callers_first(self) -> list[Definition]:
        """A function that another calls is better seen through that call, with its arguments."""
        mentioned: set[str] = set()
        for _, summary in all_summaries(self._inputs.source):
            mentioned.update(summary.read, summary.attributes)
        latest_first = reversed(self.definitions.values())
        return sorted(latest_first, key=lambda each: each.function.name in mentioned)

    def _analyse_alone(self, definition: Definition, excused: bool) -> Record:
        cls = standalone.class_of_method(definition)
        specimen = self._specimen(cls) if cls else None
        node = definition.function.node
        known = self._alone.get(node)
        if (
            known is None
            or known.specimen is not specimen
            or known.excused != excused
            or not known.record.dependencies.is_current()
        ):
            run, defined = self.run, (definition.function, definition.decorated, definition.site)
            work = partial(standalone.analyse_alone, run, definition, specimen, excused=excused)
            record = run.reuse.trial(run, node, work, (defined, specimen, excused))
            known = self._alone[node] = _Alone(record, specimen, excused)
        return known.record

    def _specimen(self, cls: Class) -> Specimen:
        specimen = self._specimens.get(cls)
        if specimen is None or not specimen.record.dependencies.is_current():
            work = partial(standalone.make_specimen, self.run, cls)
            specimen = self._specimens[cls] = self.run.reuse.trial(self.run, cls.node, work, cls)
        return specimen
