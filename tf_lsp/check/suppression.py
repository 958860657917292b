"""The comments `# tf-lsp: ignore[name]` and `# tf-lsp: ignore-file[name]`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from tf_lsp.check.diagnostics import Diagnostic
from tf_lsp.check.selection import is_selected_by, selectors
from tf_lsp.fixes.fix import Fix, Safety
from tf_lsp.project.settings import unknown_name
from tf_lsp.rules.findings import Severity
from tf_lsp.rules.registry import Rule, all_rules
from tf_lsp.rules.wording import ended
from tf_lsp.syntax.comments import comments, line_at
from tf_lsp.syntax.edits import line_end_at
from tf_lsp.syntax.nodes import Edit, Source, Span
from tf_lsp.syntax.positions import row_start
from tf_lsp.syntax.tokens import comment_spans, row_end

MARK = "tf-lsp"
UNUSED_SUPPRESSION = "unused-suppression"

# With an unclosed bracket it does not match, lest a half-typed list silence every rule.
_DIRECTIVE = re.compile(
    r"#[ \t]*tf-lsp[ \t]*:[ \t]*ignore(?P<file>-file)?"
    r"(?:[ \t]*\[(?P<names>[^\]]*)\]|(?![\w-]|[ \t]*\[))"
)
_NAME = re.compile(r"[^\s,]+")


@dataclass(slots=True, eq=False, repr=False)
class _Directive:
    span: Span
    is_for_file: bool
    # The text between the brackets. Without brackets every rule is silenced.
    names_span: Span | None
    names: Mapping[str, Span]
    # A finding that touches this range is silenced.
    reach: Span
    used: set[str] = field(default_factory=set)

    def covers(self, span: Span) -> bool:
        return self.is_for_file or (span.start <= self.reach.end and span.end >= self.reach.start)


class Suppressions:
    """One file's comments. They remember what they have silenced."""

    def __init__(self, source: Source) -> None:
        self._source, self._text = source, source.text
        self._directives = list(_directives(source))

    def named_rules(self) -> frozenset[str]:
        words = {name for directive in self._directives for name in directive.names}
        if not words:
            return frozenset()
        return frozenset(name for name in all_rules() if is_selected_by(name, words))

    def silence(self, rule: Rule, span: Span) -> bool:
        is_silenced = False
        for directive in self._directives:
            if directive.covers(span):
                names = [name for name in directive.names if is_selected_by(rule.name, [name])]
                directive.used.update(names)
                is_silenced = is_silenced or bool(names)
        return is_silenced

    def keep(self, rules: Iterable[Rule]) -> None:
        """Count the comments for these rules as used: a call from another file may need them."""
        for rule in rules:
            self.silence(rule, Span(0, len(self._text)))

    def unused(self, severity: Severity, is_doubtful: bool) -> list[Diagnostic]:
        """Ask this last, when every finding has been offered to `silence`.

        With `is_doubtful`, no comment is removed unasked.
        """
        if any(statement.reason != "magic" for statement in self._source.unparsed):
            return []  # what it silences may rest on that statement
        rule, found = all_rules()[UNUSED_SUPPRESSION], []
        for directive in self._directives:
            if self._is_commented_out(directive):
                continue
            may_return = is_doubtful or self._covers_a_comment(directive)
            safety = Safety.UNSAFE if may_return else Safety.SAFE
            for name, span in directive.names.items():
                if name not in directive.used and name != rule.name and not self._excuses(span):
                    found.append(self._unused(directive, name, severity, safety))
        return found

    def _is_commented_out(self, directive: _Directive) -> bool:
        before = self._text[row_start(self._text, directive.span.start) : directive.span.start]
        return before.lstrip().startswith("#")

    def _covers_a_comment(self, directive: _Directive) -> bool:
        """Whether another row in its reach is all comment, and so may be code in a moment."""
        start, end = (0, len(self._text)) if directive.is_for_file else directive.reach
        rows = (row.strip() for row in self._text[start:end].splitlines())
        return any(row.startswith("#") and not _DIRECTIVE.match(row) for row in rows)

    def _excuses(self, span: Span) -> bool:
        return any(
            UNUSED_SUPPRESSION in directive.names and directive.covers(span)
            for directive in self._directives
        )

    def _unused(
        self, directive: _Directive, name: str, severity: Severity, safety: Safety
    ) -> Diagnostic:
        where = "in this file" if directive.is_for_file else "on this line"
        if name not in selectors():
            # Likelier a slip than a leftover, so it is not removed unasked.
            message, safety = (
                f"Suppression of {unknown_name('rule', name, selectors())}",
                Safety.UNSAFE,
            )
        elif directive.names_span is None:
            message = f"Nothing is reported {where}, so this comment can go"
        else:
            message = f"`{name}` is not reported {where}, so it need not be suppressed"
        fix = Fix("Remove the unused suppression", (self._removal(directive, name),), safety)
        return Diagnostic(
            UNUSED_SUPPRESSION, severity, directive.names[name], ended(message), (fix,)
        )

    def _removal(self, directive: _Directive, name: str) -> Edit:
        others = [
            self._text[slice(*span)] for word, span in directive.names.items() if word != name
        ]
        if directive.names_span and others:
            return Edit(*directive.names_span, ", ".join(others))
        text, (start, end) = self._text, directive.span
        first, last = row_start(text, start), row_end(text, end, len(text))
        if rest := text[end:last].strip():  # a reason, or another tool's comment
            return Edit(start, last, rest if rest.startswith("#") else f"# {rest}")
        if code := text[first:start].rstrip():
            return Edit(first + len(code), last, "")
        return Edit(first, min(last + len(line_end_at(text, last)), len(text)), "")


def suppression_edit(source: Source, span: Span, rule: str) -> Edit:
    """The edit that silences `rule` for the finding at `span`."""
    text = source.text
    for directive in _directives(source):
        if directive.names_span and not directive.is_for_file and directive.covers(span):
            end = max((place.end for place in directive.names.values()), default=None)
            at = directive.names_span.start if end is None else end
            return Edit(at, at, rule if end is None else f", {rule}")
    at = _room_for_comment(source, span.start)
    at = row_start(text, at) + len(text[row_start(text, at) : at].rstrip())
    return Edit(at, at, f"  # tf-lsp: ignore[{rule}]")


def _room_for_comment(source: Source, offset: int) -> int:
    """The end of the row or, if a string or backslash carries that on, of the logical line."""
    text, line = source.text, line_at(source, offset)
    end = row_end(text, offset, len(text))
    if line is None or end >= line.offset + len(line.text):
        return end
    head, tail = line.text[: end - line.offset], line.text[end - line.offset :]
    is_comment = any(start <= len(head) < stop for start, stop in comment_spans(f"{head}#{tail}"))
    if is_comment and not head.endswith("\\"):
        return end
    return row_end(text, line.offset + len(line.text), len(text))


def _directives(source: Source) -> Iterator[_Directive]:
    text = source.text
    for comment in comments(source, MARK):
        end = comment.offset + len(comment.text)
        line = line_at(source, comment.offset)
        # After a statement's last line it speaks for the whole statement.
        if line is not None and line.offset + len(line.text) <= comment.offset:
            reach = Span(line.offset, end)
        else:
            reach = Span(row_start(text, comment.offset), end)
        for found in _DIRECTIVE.finditer(text, comment.offset, end):
            span, names_span, names = Span(*found.span()), None, {"all": Span(*found.span())}
            if found["names"] is not None:
                names_span = Span(*found.span("names"))
                words = _NAME.finditer(text, *names_span)
                names = {word[0].lower(): Span(*word.span()) for word in words}
            yield _Directive(span, bool(found["file"]), names_span, names, reach)
