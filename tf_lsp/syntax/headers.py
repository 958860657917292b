"""Lowering a line that opens a block, or a decorator.

libcst takes only whole statements, so each header is first completed to one. Its node comes out
with empty blocks, which `blocks.py` fills.
"""

import ast
import re
from collections.abc import Callable
from typing import NamedTuple

from tf_lsp.syntax import nodes
from tf_lsp.syntax.concrete import Concrete, kind_of
from tf_lsp.syntax.cursor import normalized
from tf_lsp.syntax.nodes import Block, Node
from tf_lsp.syntax.statements import StatementLowering
from tf_lsp.syntax.tokens import masked

_KEYWORD = re.compile(
    r"@|(?:async[\s\\]+)?(class|def|elif|else|except|finally|for|if|try|while|with)\b"
    r"|(match)\b(?=.*:\Z)|(case)\b(?![ \t]*[=:,)]|[ \t]*\.\D).*:",
    re.S,
)
_PATTERN_TOKEN = re.compile(r"[][(){}:]|(\.\s*)?\b([^\W\d]\w*)(?=(\s*[.(=])?)")
_NOT_CAPTURES = frozenset({"_", "as", "None", "True", "False"})


def opening_keyword(code: str) -> str:
    """The keyword by which a line opens a block, "@" for a decorator, else "".

    "case" is a guess, since it can also be a variable.
    """
    found = _KEYWORD.match(code)
    return found[found.lastindex or 0] if found else ""


def _literals_in(pattern: str) -> tuple[object, ...] | None:
    if pattern.isidentifier() and pattern not in ("None", "True", "False"):
        return ()
    try:
        choices = tuple(ast.literal_eval(each.strip()) for each in pattern.split("|"))
    except (SyntaxError, ValueError, TypeError):
        return None
    # Other patterns that read as literals do not compare with `==`.
    return choices if all(type(each) in (str, int) for each in choices) else None


def completed(keyword: str, code: str) -> str:
    """A whole statement that holds the header `code`."""
    if keyword == "@":
        return code + "\ndef f(): pass"
    if keyword == "match":
        return code + "\n case _: pass"
    if code.endswith(":"):
        code += " pass"
    before, after = _HEADERS[keyword].context
    return before + code + after


def lead_in(keyword: str) -> str:
    """What `completed` puts before the header."""
    return _HEADERS[keyword].context[0] if keyword in _HEADERS else ""


class HeaderLowering(StatementLowering):
    def header(self, keyword: str, statement: Concrete) -> tuple[Node | None, Block]:
        """The header's node (None for `else` and `finally`) and the statements on its line."""
        if keyword == "@":
            return self.after("@", statement.decorators[0].decorator), ()
        form = _HEADERS[keyword]
        clause = form.select(statement)
        is_async = getattr(clause, "asynchronous", None) is not None
        start = self.take_words("async " + keyword if is_async else keyword)
        node = form.lower(self, clause, start)
        return node, () if self.position == len(self.code) else self.statements(clause.body)

    def _colon(self) -> int:
        return self.take(":") + 1

    def _branch(self, clause: Concrete, start: int) -> Node:
        test = self.expression(clause.test)
        return nodes.Branch(self.line, start, self._colon(), test, ())

    def _plain(self, clause: Concrete, start: int) -> None:
        self._colon()

    def _while(self, clause: Concrete, start: int) -> Node:
        test = self.expression(clause.test)
        return nodes.While(self.line, start, self._colon(), test, (), ())

    def _for(self, clause: Concrete, start: int) -> Node:
        target = self.expression(clause.target)
        iterable = self.after("in", clause.iter)
        return nodes.For(self.line, start, self._colon(), target, iterable, (), ())

    def _with(self, clause: Concrete, start: int) -> Node:
        if kind_of(clause.lpar) == "LeftParen":
            self.take("(")
        items = tuple([self._with_item(item) for item in clause.items])
        return nodes.With(self.line, start, self._colon(), items, ())

    def _with_item(self, item: Concrete) -> nodes.WithItem:
        context = self.expression(item.item)
        start = self.outer_start
        target = self.optional(item.asname and item.asname.name, after="as")
        return nodes.WithItem(self.line, start, self.position, context, target)

    def _try(self, clause: Concrete, start: int) -> Node:
        return nodes.Try(self.line, start, self._colon(), (), (), (), ())

    def _except(self, clause: Concrete, start: int) -> Node:
        caught = self.optional(clause.type)
        name = self.as_name(clause.name)
        if isinstance(caught, nodes.Display) and not clause.type.lpar and len(caught.items) == 2:
            first, second = caught.items
            # Python 2 binds the second name; 3.14 catches it. Classes are capitalised.
            if caught.kind == "tuple" and isinstance(second, nodes.Name) and second.id.islower():
                caught = first
                name = nodes.Identifier(self.line, second.start, second.end, second.id)
        return nodes.Handler(self.line, start, self._colon(), caught, name, ())

    def _match(self, clause: Concrete, start: int) -> Node:
        subject = self.expression(clause.subject)
        return nodes.Match(self.line, start, self._colon(), subject, ())

    def _case(self, clause: Concrete, start: int) -> Node:
        begin = self.position
        captures = self._pass_pattern()
        literals = _literals_in(self.code[begin : self.position].strip())
        guard = self.optional(clause.guard, after="if")
        return nodes.Case(self.line, start, self._colon(), captures, literals, guard, ())

    def _pass_pattern(self) -> tuple[str, ...]:
        """Move to the guard or colon, and return the names that the pattern captures."""
        captures, depth = [], 0
        for token in _PATTERN_TOKEN.finditer(masked(self.code), self.position):
            dot, name, follower = token.groups()
            if name == "if" or (token[0] == ":" and depth == 0):
                self.position = token.start(2) if name else token.start()
                break
            depth += (token[0] in "([{") - (token[0] in ")]}")
            if name and not dot and not follower and name not in _NOT_CAPTURES:
                captures.append(normalized(name))
        return tuple(dict.fromkeys(captures))

    def _function(self, clause: Concrete, start: int) -> Node:
        name = self.identifier(clause.name)
        self.pass_type_parameters(clause)
        self.take("(")
        params = self.parameters(clause.params)
        self.take(")")
        returns = self.optional(clause.returns and clause.returns.annotation, after="->")
        is_async = clause.asynchronous is not None
        end = self._colon()
        return nodes.FunctionDef(self.line, start, end, (), name, params, returns, is_async, ())

    def _class(self, clause: Concrete, start: int) -> Node:
        name = self.identifier(clause.name)
        self.pass_type_parameters(clause)
        if kind_of(clause.lpar) == "LeftParen":
            self.take("(")
        args = self.arguments((*clause.bases, *clause.keywords))
        return nodes.ClassDef(self.line, start, self._colon(), (), name, args, ())


class _Form(NamedTuple):
    lower: Callable[[HeaderLowering, Concrete, int], Node | None]
    # What completes the header, before and after it, and where it lies in the result.
    context: tuple[str, str] = ("", "")
    select: Callable[[Concrete], Concrete] = lambda statement: statement


_AFTER_IF = ("if 0: pass\n", "")
_AFTER_TRY = ("try: pass\n", "")
_HEADERS = {
    "case": _Form(HeaderLowering._case, ("match 0:\n ", ""), lambda match: match.cases[0]),
    "class": _Form(HeaderLowering._class),
    "def": _Form(HeaderLowering._function),
    "elif": _Form(HeaderLowering._branch, _AFTER_IF, lambda statement: statement.orelse),
    "else": _Form(HeaderLowering._plain, _AFTER_IF, lambda statement: statement.orelse),
    "except": _Form(HeaderLowering._except, _AFTER_TRY, lambda statement: statement.handlers[0]),
    "finally": _Form(HeaderLowering._plain, _AFTER_TRY, lambda statement: statement.finalbody),
    "for": _Form(HeaderLowering._for),
    "if": _Form(HeaderLowering._branch),
    "match": _Form(HeaderLowering._match),
    "try": _Form(HeaderLowering._try, ("", "\nfinally: pass")),
    "while": _Form(HeaderLowering._while),
    "with": _Form(HeaderLowering._with),
}
