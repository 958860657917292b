"""Diagnostics, pushed and pulled, and telling the user which release they are for."""

from __future__ import annotations

import logging
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tf_lsp.check.diagnostics import Diagnostic, RelatedPlace
from tf_lsp.check.report import Report
from tf_lsp.rules.findings import Severity
from tf_lsp.server.documents import Program, uri_of
from tf_lsp.server.loading import load_the_rest, prepare_for_keys
from tf_lsp.server.session import OpenFile, Session
from tf_lsp.server.worker import Interrupted

SOURCE = "tf-lsp"
_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.INFORMATION: types.DiagnosticSeverity.Information,
    Severity.HINT: types.DiagnosticSeverity.Hint,
}

log = logging.getLogger(__name__)


def step(session: Session) -> bool:
    """Bring the most urgent file up to date. False if all of them are."""
    if not session.stale:
        return session.spread_edits()
    file = next(reversed(session.stale))
    session.spread_edits(apart_from=file.program.path)
    del session.stale[file]
    try:
        report = file.view.report() if file.view.uses_tensorflow else None
    except Interrupted:
        session.stale[file] = None
        raise
    except Exception:
        # The last diagnostics must not stay on a text that has moved from under them.
        log.exception("internal error while checking %s", file.program.uri)
        report = None
    if session.worker.change_is_waiting(file.program.uri):
        session.stale[file] = None
        return True
    # Editors differ in whether they pull for cells, so a notebook's are always pushed.
    if file.program.is_notebook or not session.client.pulls_diagnostics:
        _publish(session, file, report.diagnostics if report else ())
    if report and not file.announced:
        session.tasks.appendleft(prepare_for_keys)
        session.tasks.append(load_the_rest)
    if report:
        _announce(session, file, report)
    if report and report.lacks_evidence:
        session.tasks.appendleft(partial(_add_evidence, session, file))
    return True


def _add_evidence(session: Session, file: OpenFile) -> bool:
    """Naming the data files behind new findings takes more runs, so the findings go out first."""
    if session.files.get(file.program.uri) is file and file.view.find_evidence():
        session.outdate([file])
    return True


def pull(
    session: Session, params: types.DocumentDiagnosticParams
) -> types.FullDocumentDiagnosticReport:
    uri = params.text_document.uri
    file = session.file_with(uri)
    if file is None or (file.program.is_notebook and session.client.pulls_diagnostics):
        return types.FullDocumentDiagnosticReport([])
    try:
        with session.giving_up_when(lambda: session.worker.change_is_waiting(uri)):
            diagnostics = file.view.diagnostics()
    except Interrupted:
        code, data = types.LSPErrorCodes.ServerCancelled, {"retriggerRequest": True}
        raise JsonRpcException("The document has changed", code, data) from None
    found = by_document(session, file.program, diagnostics)
    return types.FullDocumentDiagnosticReport(found.get(uri, []))


def withdraw(session: Session, file: OpenFile, keep: Iterable[str] = ()) -> None:
    for uri in sorted(file.published.difference(keep)):
        message = types.PublishDiagnosticsParams(uri, [])
        session.connection.notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, message)
        file.published.remove(uri)


def tell_target_changed(session: Session) -> None:
    if session.client.has("experimental.tfLsp"):
        session.connection.notify("tfLsp/targetChanged", {})


def by_document(
    session: Session, program: Program, diagnostics: Iterable[Diagnostic]
) -> dict[str, list[types.Diagnostic]]:
    grouped: dict[str, list[types.Diagnostic]] = {
        document.uri: [] for document in program.documents
    }
    if grouped:
        for diagnostic in diagnostics:
            uri, converted = convert(session, program, diagnostic)
            grouped[uri].append(converted)
    return grouped


def convert(
    session: Session, program: Program, diagnostic: Diagnostic
) -> tuple[str, types.Diagnostic]:
    """The diagnostic as the protocol has it, and the URI of its document."""
    document, place = program.locate(diagnostic.span)
    related = [_related(session, program, each) for each in diagnostic.related]
    return document.uri, types.Diagnostic(
        place,
        diagnostic.message,
        _SEVERITIES[diagnostic.severity],
        code=diagnostic.rule,
        source=SOURCE,
        tags=[types.DiagnosticTag.Deprecated] if diagnostic.deprecated else None,
        related_information=related or None,
    )


def _related(
    session: Session, program: Program, related: RelatedPlace
) -> types.DiagnosticRelatedInformation:
    if related.path is not None and related.path != program.path:
        program = as_analysed(session, related.path, related.text)
    document, place = program.locate(related.span)
    return types.DiagnosticRelatedInformation(types.Location(document.uri, place), related.message)


def as_analysed(session: Session, path: Path, text: str) -> Program:
    """Another file with the text that an analysis saw: the open document, if it still has that."""
    for program in session.store.programs.values():
        if program.path == path:
            is_current = [each.text for each in program.documents] == [text]
            return program if is_current else session.store.from_text(program.uri, text)
    return session.store.from_text(uri_of(path), text)


def _publish(session: Session, file: OpenFile, diagnostics: Iterable[Diagnostic]) -> None:
    grouped = by_document(session, file.program, diagnostics)
    withdraw(session, file, keep=grouped)
    before, file.pushed_cells = file.pushed_cells, {}
    for document in file.program.documents:
        if file.program.is_notebook:
            # An edit leaves most cells as they are. One that was opened again is another document.
            file.pushed_cells[document.uri] = document, grouped[document.uri]
            earlier, shown = before.get(document.uri, (None, None))
            if earlier is document and shown == grouped[document.uri]:
                continue
        message = types.PublishDiagnosticsParams(
            document.uri, grouped[document.uri], document.version
        )
        session.connection.notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, message)
        file.published.add(document.uri)


def _announce(session: Session, file: OpenFile, report: Report) -> None:
    """Say once, not for each file or keystroke, what is checked against and what was refused."""
    news = (f"Checking against {report.target}", *report.problems)
    if news == file.announced:
        return
    heard = {line for other in session.files.values() for line in other.announced}
    if file.announced:
        tell_target_changed(session)
    file.announced = news
    if news[0] not in heard:
        session.log(news[0])
    for problem in report.problems:
        if problem not in heard:
            text = f"tf-lsp: {problem}. The last good settings stay in use."
            session.show(text, types.MessageType.Warning)
