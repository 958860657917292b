"""The one pipeline for open documents, shared by the editor, the command line and tests."""

from __future__ import annotations

import logging
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tf_lsp.check.baseline import Baseline, read_baseline
from tf_lsp.check.diagnostics import Diagnostic
from tf_lsp.check.evidence import Evidence
from tf_lsp.check.fixing import Fixed, fix_until_stable, preferred_fixes
from tf_lsp.check.judging import Diagnosis, diagnose
from tf_lsp.check.other_release import ImportSearch, note_instead
from tf_lsp.check.report import Report
from tf_lsp.check.selection import Selection, select_rules, selectors
from tf_lsp.check.suppression import MARK, suppression_edit
from tf_lsp.fixes.fix import Fix
from tf_lsp.formats.reading import FileLoader
from tf_lsp.inference.analyser import Analyser, Inputs
from tf_lsp.inference.analysis import Analysis
from tf_lsp.inference.values.scopes import FileNames
from tf_lsp.models import offer_models
from tf_lsp.project.buffers import Buffer, Content
from tf_lsp.project.data_files import DataFiles
from tf_lsp.project.disk import absolute, stamp
from tf_lsp.project.environment import PACKAGE_FOLDERS
from tf_lsp.project.errors import ProjectError
from tf_lsp.project.modules import Modules
from tf_lsp.project.questions import Question, Topic
from tf_lsp.project.requirements.inline import own_pins
from tf_lsp.project.settings import Settings
from tf_lsp.project.survey import Surveyor
from tf_lsp.project.switches import Switches, SwitchSearch
from tf_lsp.project.target import Target
from tf_lsp.project.workspace import Project, Workspace
from tf_lsp.rules.findings import Severity
from tf_lsp.syntax.nodes import Edit, Source, Stmt

if TYPE_CHECKING:
    from tf_lsp.inference.sketching.sketcher import Sketch, Sketcher

_log = logging.getLogger(__name__)


@dataclass(slots=True, eq=False, repr=False)
class _Document:
    buffer: Buffer
    analyser: Analyser
    import_search: ImportSearch
    sketcher: Sketcher | None = None
    evidence: Evidence = field(default_factory=Evidence)
    # What its last check rested on.
    imported: frozenset[Path | None] = frozenset()
    switches: Switches | None = None
    selection: tuple[Project, Selection] | None = None


class Surroundings(NamedTuple):
    """What a document's findings rest on, apart from data files."""

    project: Project
    switches: Switches
    # A value that changes with each file: itself, its imports, its importers and the baseline.
    versions: dict[Path, object]


class Checker:
    """Checks documents, each known by a key of the caller's choice, such as its URI.

    Use it from one thread with a big stack (`tf_lsp.syntax.stack`). Configuration files,
    requirements, environments and imported modules are looked at again at each check.
    `workspace` takes the editor's folders and settings.
    """

    def __init__(
        self,
        overrides: Settings | None = None,
        *,
        isolated: bool = False,
        baselines: bool = True,
        excludes: bool = True,
    ) -> None:
        """With `excludes`, an excluded or installed file gets no diagnostics."""
        self.workspace = Workspace(selectors(), overrides, isolated)
        self.data_files = DataFiles(self.workspace)
        # Exceptions inside rules and models so far. Each has been logged.
        self.failure_count = 0
        self._uses_baselines = baselines
        self._uses_excludes = excludes
        self._documents: dict[str, _Document] = {}
        self._buffers: dict[Path, Buffer] = {}
        self._modules = Modules(self.workspace, self._buffers)
        self._surveyor = Surveyor(self._modules, self._buffers)
        self._search = SwitchSearch(self._surveyor, isolated)
        self._baselines: dict[Path, tuple[Hashable, Baseline]] = {}

    def open(self, key: str, path: Path | None, content: Content, *, resumes: bool = False) -> None:
        """`content` is a file's text, or `join_cells` of a notebook's Python cells.

        `resumes` is for the editor's documents, and is the analyser's.
        """
        self.close(key)
        path = path and absolute(path)
        known = self._modules.lend(path, content) if path and isinstance(content, str) else None
        buffer = known or Buffer(path, content)
        if resumes:
            buffer.open_in_editor()
        self._documents[key] = _Document(
            buffer,
            Analyser(self._modules.load, self.data_files.load, resumes=resumes),
            ImportSearch(self._modules),
        )
        if buffer.path is not None:
            self._buffers[buffer.path] = buffer

    def update(self, key: str, content: Content) -> None:
        """Costs nothing: the text is parsed when it is next needed."""
        self._documents[key].buffer.content = content

    def close(self, key: str) -> None:
        document = self._documents.pop(key, None)
        if document and document.buffer.path:
            self._buffers.pop(document.buffer.path, None)
            self._modules.take_back(document.buffer)

    def refresh(self) -> None:
        """Search the project again for switches and imports. Call it when files are saved."""
        self._surveyor.forget()

    def source(self, key: str) -> Source:
        """The document's tree, brought up to date but not analysed."""
        return self._documents[key].buffer.source

    def project(self, key: str) -> Project:
        return self.workspace.project_of(self._documents[key].buffer.path)

    def surroundings(self, key: str) -> Surroundings:
        """Found without an analysis. While it stays equal, a new check would find the same."""
        buffer, project = self._documents[key].buffer, self.project(key)
        self._modules.begin_round()
        paths = [
            buffer.path,
            project.baseline,
            *self._surveyor.imported_files(buffer),
            *(self._search.importers(buffer.path, project) if buffer.path else ()),
        ]
        versions: dict[Path, object] = {
            path: self._buffers[path].content if path in self._buffers else stamp(path)
            for path in filter(None, paths)
        }
        return Surroundings(project, self._search.switches(buffer, project), versions)

    def can_reach_tensorflow(self, key: str) -> bool:
        """A text search. Where it says no, a check has nothing to report."""
        buffer = self._documents[key].buffer
        self._modules.begin_round()
        return self._concerns_us(buffer)

    def target(self, key: str) -> Target:
        """The document's target, found without analysing it."""
        buffer, project = self._documents[key].buffer, self.project(key)
        self._modules.begin_round()
        return _target(buffer, project, self._search.switches(buffer, project))

    def check(
        self,
        key: str,
        cancelled: Callable[[], bool] | None = None,
        *,
        thorough: bool = False,
        traces: bool = True,
    ) -> Report:
        """Raises `Cancelled` once `cancelled` returns True. `thorough` is the analyser's.

        Unless it `traces`, it does not look for the data files behind new findings.
        """
        offer_models()
        document, project = self._documents[key], self.project(key)
        buffer = document.buffer
        self._modules.begin_round()
        self.data_files.begin_round()
        switches = document.switches = self._search.switches(buffer, project)
        target = _target(buffer, project, switches)
        selection = self._selection(document, project)
        premises = _premises(project, switches, target)
        self.workspace.transcript.note(premises, Topic.PREMISES, buffer.path or "")

        def examine(analyser: Analyser) -> tuple[Analysis, Diagnosis]:
            analysis = analyser.analyse(
                buffer.source,
                target.release,
                cancelled,
                imported_by_project=switches.imported_by_project,
                patched_elsewhere=switches.patched,
                thorough=thorough,
            )
            if not (selection.names and self._concerns_us(buffer)):
                return analysis, Diagnosis()
            is_imported = partial(self._is_imported, buffer.path, project)
            return analysis, diagnose(analysis, buffer.content, selection, is_imported=is_imported)

        def diagnose_with(load_file: FileLoader) -> Sequence[Diagnostic]:
            return examine(Analyser(self._modules.load, load_file))[1].diagnostics

        analysis, diagnosis = examine(document.analyser)
        document.imported = frozenset(source.path for source in analysis.imported)
        has_errors = any(each.severity is Severity.ERROR for each in diagnosis.diagnostics)
        if has_errors and (guarded := self._guarded_import(document, project, target)):
            diagnosis = Diagnosis(note_instead(guarded, target.release, selection))
        for failure in analysis.failures:
            self.failure_count += 1
            _log.error("internal error while checking %s:\n%s", buffer.path or key, failure)
        diagnostics, origin = diagnosis
        diagnostics = document.evidence.noted(
            diagnostics,
            analysis.files,
            project.root,
            diagnose_with if traces else None,
        )
        report = Report(
            buffer.content,
            diagnostics,
            analysis,
            target,
            project,
            project.problems,
            origin,
            lacks_evidence=document.evidence.is_lacking,
        )
        return self._without_baselined(report, buffer.path)

    def sketch(self, key: str, cancelled: Callable[[], bool] | None = None) -> Sketch:
        """The document's shapes with named axes. Asking the result may raise `Cancelled` too."""
        from tf_lsp.inference.sketching.sketcher import Sketcher  # `check` makes no sketch

        offer_models()
        document, project, release = (
            self._documents[key],
            self.project(key),
            self.target(key).release,
        )
        path = document.buffer.path
        importers = map(self._modules.source, self._users_of(path, project) if path else ())
        source = document.buffer.source
        own = Inputs(source, source.body, FileNames.of(source), release, False, frozenset())
        if document.sketcher is None:
            document.sketcher = Sketcher(document.analyser.start)
        return document.sketcher.sketch(own, filter(None, importers), cancelled)

    def _users_of(self, path: Path, project: Project) -> list[Path]:
        """The files that import it, also through packages that pass its names on."""
        found, pending = {path}, [path]
        while pending:
            new = set(self._search.importers(pending.pop(), project)) - found
            found |= new
            pending += (each for each in new if each.name == "__init__.py")
        return sorted(found - {path}, key=lambda each: (each.name == "__init__.py", each))

    def dependents(self, path: Path) -> list[str]:
        """The other open documents whose findings may change with the file at `path`."""
        path = absolute(path)
        self._modules.begin_round()
        return [
            key
            for key, document in self._documents.items()
            if document.buffer.path != path
            and (path in document.imported or self._switches_changed(key))
        ]

    def answers(self, key: str, questions: Sequence[Question]) -> list[object]:
        """Today's answers to what a check of this document once noted in the transcript."""
        self._modules.begin_round()
        return [self._answer(key, question) for question in questions]

    def fix_all(self, key: str, *, unsafe: bool = False) -> Fixed:
        """The edits that apply each finding's preferred fix, repeated until none is left."""
        return self.rewrite(key, lambda report: preferred_fixes(report.diagnostics, unsafe))

    def rewrite(
        self, key: str, choose: Callable[[Report], Sequence[Fix]], *, thorough: bool = False
    ) -> Fixed:
        """As `fix_all`, with the caller's choice of fixes. The document keeps its text."""
        buffer = self._documents[key].buffer
        original = buffer.content
        try:
            return fix_until_stable(buffer, lambda: choose(self.check(key, thorough=thorough)))
        finally:
            buffer.content = original

    def suppression(self, key: str, diagnostic: Diagnostic) -> Edit:
        """The edit that silences a diagnostic of the document's present text on its line."""
        return suppression_edit(self.source(key), diagnostic.span, diagnostic.rule)

    def _answer(self, key: str, question: Question) -> object:
        topic, path, detail = question
        match topic:
            case Topic.PREMISES:
                buffer, project = self._documents[key].buffer, self.project(key)
                switches = self._search.switches(buffer, project)
                return _premises(project, switches, _target(buffer, project, switches))
            case Topic.LOCATION:
                return self._modules.locate_spelled(path, detail)
            case Topic.TEXT:
                return self._modules.saved_text(Path(path))
            case Topic.IMPORTERS:
                return self._search.importers(Path(path), self.workspace.last_project(Path(detail)))
            case Topic.REACH:
                return self._surveyor.reaches_tensorflow(self._documents[key].buffer)
            case Topic.PLACES:
                return self.data_files.find(Path(path), detail)
            case Topic.STAMP:
                return stamp(path)

    def _guarded_import(self, document: _Document, project: Project, target: Target) -> Stmt | None:
        path, search = document.buffer.path, document.import_search
        if path is None or path.suffix != ".py":
            return None
        importers = partial(self._search.importers, project=project)
        guarded = search.guarded_import(path, target.release, importers)
        document.imported |= search.visited
        return guarded

    def _is_imported(self, path: Path | None, project: Project) -> bool:
        return path is not None and bool(self._search.importers(path, project))

    def _concerns_us(self, buffer: Buffer) -> bool:
        return self._surveyor.reaches_tensorflow(buffer) or MARK in buffer.text

    def _selection(self, document: _Document, project: Project) -> Selection:
        if document.selection is None or document.selection[0] is not project:
            path = document.buffer.path
            if self._uses_excludes and path is not None and _is_left_out(path, project):
                document.selection = project, Selection(frozenset(), {})
            else:
                document.selection = project, select_rules(project.layers, path)
        return document.selection[1]

    def _switches_changed(self, key: str) -> bool:
        document = self._documents[key]
        return document.switches not in (
            None,
            self._search.switches(document.buffer, self.project(key)),
        )

    def _without_baselined(self, report: Report, path: Path | None) -> Report:
        file = report.project.baseline
        if file is None or path is None or not self._uses_baselines:
            return report
        current = stamp(file)
        try:
            if file not in self._baselines or self._baselines[file][0] != current:
                self._baselines[file] = current, read_baseline(file)
        except ProjectError as error:
            return replace(report, problems=(*report.problems, str(error)))
        new = self._baselines[file][1].new_among(path, report.text, report.diagnostics)
        return replace(report, diagnostics=new, baselined=len(report.diagnostics) - len(new))


def _target(buffer: Buffer, project: Project, switches: Switches) -> Target:
    target = project.target(own_pins(buffer.content))
    return switches.applied_to(target)


def _premises(project: Project, switches: Switches, target: Target) -> object:
    """All that is settled before a document is analysed."""
    return (
        project.layers,
        project.root,
        switches,
        target,
        project.baseline and stamp(project.baseline),
    )


def _is_left_out(path: Path, project: Project) -> bool:
    return project.excludes(path) or not PACKAGE_FOLDERS.isdisjoint(path.parts)
