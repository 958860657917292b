"""The explanation of a traceback, with the places that are at fault."""

from __future__ import annotations

from dataclasses import replace
from difflib import SequenceMatcher

from lsprotocol import types

from tf_lsp.explain.engine import Cause, Explanation, Pointer
from tf_lsp.explain.engine import explain as explain_traceback
from tf_lsp.ide.explanations import explanation_page
from tf_lsp.ide.markup import render
from tf_lsp.project.buffers import text_of
from tf_lsp.server.commands import refusing
from tf_lsp.server.documents import TOP, path_of, uri_of
from tf_lsp.server.params import Json, optional, required
from tf_lsp.server.session import Session
from tf_lsp.syntax.nodes import Span
from tf_lsp.syntax.positions import LineIndex


def explain(session: Session, params: object) -> Json:
    text, uri = required(params, "text", str), optional(params, "uri", str) or ""
    program, workspace = session.store.program_with(uri), session.checker.workspace
    path = program.path if program else path_of(uri)
    with session.engine(), refusing():
        project = workspace.project_of(path)
        explanation = explain_traceback(text, project.root, project.layers[0], path)
    return {
        "markdown": render(explanation_page(_in_buffers(session, explanation)), markdown=True),
        "locations": [_location(session, each) for each in explanation.places],
    }


def _location(session: Session, pointer: Pointer) -> types.Location:
    suspect = pointer.suspect
    assert suspect.path
    saved, uri = text_of(suspect.document.content), uri_of(suspect.path)
    if (file := session.file_at(suspect.path)) and file.program.documents:
        document, place = file.program.locate(_moved(pointer.span, saved, file.program.text))
    elif suspect.document.notebook:
        return types.Location(uri, TOP)
    else:
        document, place = session.store.from_text(uri, saved).locate(pointer.span)
    return types.Location(document.uri, place)


def _in_buffers(session: Session, explanation: Explanation) -> Explanation:
    """With the lines that the user sees: the traceback is about the files as they were saved."""

    def pointer_now(pointer: Pointer) -> Pointer:
        suspect, saved = pointer.suspect, pointer.suspect.document
        file = session.file_at(suspect.path) if suspect.path else None
        if file is None or saved.notebook:
            return pointer
        shown = saved._replace(decoded=replace(saved.decoded, text=file.program.text))
        span = _moved(pointer.span, saved.decoded.text, file.program.text)
        return pointer._replace(suspect=suspect._replace(document=shown), span=span)

    def cause_now(cause: Cause) -> Cause:
        if cause.pointer is None or cause.diagnostic is None:
            return cause
        suspect, span, _ = pointer_now(cause.pointer)
        return cause._replace(suspect=suspect, diagnostic=replace(cause.diagnostic, span=span))

    last = explanation.last_frame
    return explanation._replace(
        causes=list(map(cause_now, explanation.causes)),
        clues=list(map(pointer_now, explanation.clues)),
        last_frame=pointer_now(last) if isinstance(last, Pointer) else last,
    )


def _moved(span: Span, old: str, new: str) -> Span:
    """Where a span of `old` is in `new`. In a line that was edited, that is the line's start."""
    if old == new:
        return span
    before, after = LineIndex(old), LineIndex(new)
    old_rows, new_rows = ([it.row_text(n) for n in range(it.row_count)] for it in (before, after))
    blocks = SequenceMatcher(None, old_rows, new_rows).get_opcodes()

    def moved(offset: int) -> int:
        row, column = before.position(offset)
        kind, first, _, new_first, new_end = next(each for each in blocks if row < each[2])
        new_row = max(new_first, min(new_first + row - first, new_end - 1))
        return after.offset(new_row, column if kind == "equal" else 0)

    return Span(moved(span.start), moved(span.end))
