"""One open document as the editor's features see it. Each part is worked out when asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from tf_lsp.api.index import Api, load_api
from tf_lsp.check.checker import Checker
from tf_lsp.check.diagnostics import Diagnostic
from tf_lsp.check.fixing import Fixed, edited
from tf_lsp.check.report import Report
from tf_lsp.ide.installed.lookup import Question
from tf_lsp.ide.recalling import Recall
from tf_lsp.inference.values.base import UNKNOWN, Value
from tf_lsp.names.bindings import FileBindings
from tf_lsp.names.reading import bindings_of
from tf_lsp.project.buffers import Content
from tf_lsp.project.target import Target
from tf_lsp.syntax.nodes import Edit, Expr, Node, Source, Span
from tf_lsp.syntax.tree import path_to

if TYPE_CHECKING:
    from tf_lsp.ide.readings import Shapes

# Entered around each use of the engine. It gives the test of whether to give up.
Guard: TypeAlias = Callable[[], AbstractContextManager[Callable[[], bool] | None]]


class View:
    def __init__(
        self,
        checker: Checker,
        key: str,
        path: Path | None,
        content: Content,
        guard: Guard = nullcontext,
    ) -> None:
        checker.open(key, path, content, resumes=True)
        self.checker, self.key, self.content = checker, key, content
        self.recall = Recall()
        self._guard = guard
        self._is_edited = False
        self._report: Report | None = None
        self._shapes: Shapes | None = None
        self._cancelled: Callable[[], bool] | None = None
        self._fixed: Fixed | None = None
        self._target: Target | None = None
        self._uses_tensorflow: bool | None = None

    def edit(self, content: Content) -> None:
        self._is_edited |= content != self.content
        self.content = content
        self.checker.update(self.key, content)
        self._report = self._shapes = self._fixed = self._uses_tensorflow = None

    def outdate(self) -> None:
        """Something outside the document has changed."""
        self._report = self._shapes = self._fixed = self._uses_tensorflow = self._target = None
        self.recall = Recall()

    @property
    def source(self) -> Source:
        return self.checker.source(self.key)

    @property
    def target(self) -> Target:
        if self._target is None:
            with self._guard():
                self._target = self.checker.target(self.key)
        return self._target

    @property
    def api(self) -> Api:
        return load_api(self.target.release)

    @property
    def bindings(self) -> FileBindings:
        return bindings_of(self.source, self.api)

    @property
    def uses_tensorflow(self) -> bool:
        """A text search. Other files are left to other tools, and are never analysed unasked."""
        if self._uses_tensorflow is None:
            with self._guard():
                self._uses_tensorflow = self.checker.can_reach_tensorflow(self.key)
        return self._uses_tensorflow

    def diagnostics(self) -> Sequence[Diagnostic]:
        return self.report().diagnostics if self.uses_tensorflow else ()

    def report(self) -> Report:
        if self._report and self._report.project is not self.checker.project(self.key):
            self.outdate()
        if self._report is None:
            # Known beforehand, so that the index can answer while the analysis runs.
            self._target = self.target
            with self._guard() as cancelled:
                self._report = self.checker.check(self.key, cancelled, traces=not self._is_edited)
            self._target = self._report.target
            self.recall.note_analysis(self._report.analysis)
        return self._report

    def find_evidence(self) -> bool:
        """After an edit, `report` leaves this out. Gives whether a message has changed."""
        before = self.report()
        if not before.lacks_evidence:
            return False
        with self._guard() as cancelled:
            self._report = self.checker.check(self.key, cancelled)
        return [x.message for x in before.diagnostics] != [
            x.message for x in self._report.diagnostics
        ]

    def value_of(self, node: Node) -> Value:
        return self.report().analysis.value_of(node)

    @contextmanager
    def shapes(self) -> Iterator[Shapes]:
        """Shapes with named axes. They are worked out as they are asked for, inside the block."""
        from tf_lsp.ide.readings import Shapes  # the first diagnostics need no sketch

        with self._guard() as self._cancelled:
            if self._shapes is None:
                self._shapes = Shapes(self.checker.sketch(self.key, self._is_cancelled))
            yield self._shapes

    def _is_cancelled(self) -> bool:
        return self._cancelled is not None and self._cancelled()

    def value_at(self, span: Span) -> Value | None:
        """The value of the expression with this span; None if no such expression was parsed."""
        node = _expression_at(self.source, span)
        return self.value_of(node) if node else None

    def value_after(self, edit: Edit, span: Span) -> Value:
        """The value of the expression that `edit` would leave at `span`."""
        with self._guard():
            # The tree is about to change under the report.
            self._report = self._shapes = None
            self.checker.update(self.key, edited(self.content, [edit]))
            try:
                analysis = self.checker.check(self.key, traces=False).analysis
                node = _expression_at(analysis.source, span)
                return analysis.value_of(node) if node else UNKNOWN
            finally:
                self.checker.update(self.key, self.content)

    def fixed(self) -> Fixed:
        """The document after all safe fixes."""
        if self._fixed is None:
            with self._guard():
                self._report = self._shapes = None
                self._fixed = self.checker.fix_all(self.key)
        return self._fixed

    def question(self, path: str) -> Question | None:
        """How to ask the project's installation about an API name, if there is one."""
        project, release = self.checker.project(self.key), self.target.release
        if project.site_packages is None:
            return None
        versions = project.environment.versions if project.environment else {}
        major = versions.get("tensorflow", release.tensorflow).major
        return Question(project.site_packages, path, major, release.legacy_keras)


def _expression_at(source: Source, span: Span) -> Node | None:
    around = reversed(path_to(source, span.end - 1))
    return next((node for node in around if isinstance(node, Expr) and node.span == span), None)
