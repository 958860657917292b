"""Parsing one logical line, whatever is around it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from tf_lsp.syntax import limits, magics
from tf_lsp.syntax.builtin.expressions import Uncommon
from tf_lsp.syntax.builtin.statements import BuiltinLowering
from tf_lsp.syntax.concrete import Concrete, RejectedError, kind_of, parse_statement
from tf_lsp.syntax.headers import HeaderLowering, completed, opening_keyword
from tf_lsp.syntax.nodes import (
    Block,
    Branch,
    Case,
    Constant,
    ExprStmt,
    Handler,
    Line,
    Node,
    UnknownExpr,
    Unparsed,
    UnparsedReason,
)
from tf_lsp.syntax.recovery import unparsed
from tf_lsp.syntax.scanner import Piece, indent_width
from tf_lsp.syntax.strings import string_value
from tf_lsp.syntax.tokens import without_comments
from tf_lsp.syntax.tree import children

_LONE_CR = re.compile(r"\r(?!\n)")
_SURROGATE = re.compile("[\ud800-\udfff]")
# libcst's validation refuses a keyword that touches a star, which Python allows.
_TIGHT_STAR = re.compile(r"\Areturn\*")
_DOCSTRING_START = re.compile(r"[rRuU]?(\"\"\"|''')")
_LONGEST_CACHED = 80


@dataclass(slots=True, eq=False)
class ParsedLine:
    """A logical line with its nodes, kept from one edit to the next."""

    line: Line
    width: int
    # As the scanner found it; the offsets are those of that time.
    piece: Piece
    # The keyword by which it opens a block, "@" for a decorator, or "".
    keyword: str = ""
    # The node of a header, with the blocks it was given last, or a decorator's expression.
    header: Node | None = None
    # Simple statements, which may follow a header's colon.
    statements: Block = ()
    is_read: bool = False
    is_broken: bool = False
    # Stands for a broken line, or for a sound clause that continues no statement.
    unparsed: Unparsed | None = None
    is_reported: bool = False
    # What `blocks.py` built from here last time, and of how many lines.
    built: Block | None = None
    extent: int = 0


def unread_line(line: Line, piece: Piece) -> ParsedLine:
    """A line of which only the indentation is known."""
    return ParsedLine(line, min(indent_width(line.indent), limits.MAX_INDENT_COLUMNS + 1), piece)


def parse_line(parsed: ParsedLine) -> ParsedLine:
    """Never fails: what cannot be parsed comes back broken. Needs a big stack."""
    line, parsed.is_read = parsed.line, True
    problem = "too-deep" if parsed.width > limits.MAX_INDENT_COLUMNS else parsed.piece.problem
    problem = problem or _lower(parsed)
    if problem == "syntax" and line.source.cell_starts and magics.is_automagic(line.text):
        problem = "magic"
    if problem:
        _mark_broken(parsed, problem)
    return parsed


def _lower(parsed: ParsedLine) -> UnparsedReason | None:
    line, prefix = parsed.line, parsed.piece.prefix
    if _is_docstring(line.text):
        value = Constant(line, 0, len(line.text), string_value(line.text))
        parsed.statements = (ExprStmt(line, 0, value.end, value),)
        return None
    if len(line.text) > limits.MAX_STATEMENT_CHARACTERS:
        return "too-long"
    if line.text.startswith(("!", "%"), prefix):
        return "syntax"  # as in an exported notebook, and not worth loading libcst for
    code = _parsable(line.text)
    keyword = opening_keyword(code[prefix:])
    problem = _lower_as(keyword, parsed, code)
    if problem and keyword == "case":
        problem = _lower_as("", parsed, code)
    if not problem and len(code) > limits.MAX_EXPRESSION_DEPTH and _is_too_deep(parsed):
        return "too-deep"
    return problem


def _lower_as(keyword: str, parsed: ParsedLine, code: str) -> UnparsedReason | None:
    """Each parser gets what the other refuses, so their order changes only the time."""
    if parsed.line.source.is_edited:
        problem = _by_libcst(keyword, parsed, code)
        return problem if problem and not _by_ast(keyword, parsed, code) else None
    return None if _by_ast(keyword, parsed, code) else _by_libcst(keyword, parsed, code)


def _by_ast(keyword: str, parsed: ParsedLine, code: str) -> bool:
    lowering = BuiltinLowering(parsed.line, code, parsed.piece.prefix)
    try:
        parsed.header, parsed.statements = lowering.lower(keyword)
    except (Uncommon, RecursionError):
        return False
    parsed.keyword = keyword
    return True


def _by_libcst(keyword: str, parsed: ParsedLine, code: str) -> UnparsedReason | None:
    prefix = parsed.piece.prefix
    whole = completed(keyword, code[prefix:]) if keyword else code[prefix:]
    lowering = HeaderLowering(parsed.line, code, prefix)
    try:
        statement = (_parse_short if len(whole) <= _LONGEST_CACHED else _parse)(whole)
        if keyword:
            parsed.header, parsed.statements = lowering.header(keyword, statement)
        elif kind_of(statement) == "SimpleStatementLine":
            parsed.statements = lowering.statements(statement)
        else:
            return "syntax"
    except RejectedError as error:
        return "too-long" if "shorter concatenated string" in str(error) else "syntax"
    except RecursionError:
        return "too-deep"
    except (ValueError, KeyError):
        # An integer with too many digits, or a kind of node that is newer than this code.
        return "syntax"
    parsed.keyword = keyword
    return None


def _parse(code: str) -> Concrete:
    return parse_statement(_TIGHT_STAR.sub("return *", code) if "n*" in code else code)


_parse_short = lru_cache(maxsize=1024)(_parse)


def _is_docstring(text: str) -> bool:
    """Whether the line is one triple-quoted string, which is no work for libcst."""
    opening = _DOCSTRING_START.match(text)
    return opening is not None and text.find(opening[1], opening.end()) == len(text) - 3


def _parsable(text: str) -> str:
    """The text with what libcst or the cursor would trip over replaced. Offsets stay."""
    # Python lets a backslash continue a finished statement onto a blank row.
    code = without_comments(text).rstrip("\\ \t\f\r\n")
    if "\r" in code:
        code = _LONE_CR.sub("\n", code)
    return code if code.isascii() else _SURROGATE.sub("\ufffd", code)


def _is_too_deep(parsed: ParsedLine) -> bool:
    level: list[Node] = [node for node in (parsed.header, *parsed.statements) if node]
    for _ in range(limits.MAX_EXPRESSION_DEPTH):
        level = [child for node in level for child in children(node)]
        if not level:
            return False
    return True


def _mark_broken(parsed: ParsedLine, reason: UnparsedReason) -> None:
    """A broken clause gets a header that claims nothing, so that its statement stays whole."""
    line = parsed.line
    place = (line, 0, len(line.text))
    parsed.is_broken = True
    parsed.unparsed = unparsed(line, reason)
    parsed.keyword = "" if reason == "magic" else opening_keyword(line.text[parsed.piece.prefix :])
    parsed.statements, parsed.header = (), None
    if parsed.keyword == "@":
        parsed.header = UnknownExpr(*place)
    elif parsed.keyword == "elif":
        parsed.header = Branch(*place, UnknownExpr(*place), ())
    elif parsed.keyword == "except":
        parsed.header = Handler(*place, None, None, ())
    elif parsed.keyword == "case":
        parsed.header = Case(*place, (), None, None, ())
