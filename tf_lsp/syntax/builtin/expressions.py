"""Lowering the expressions of `ast`."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Literal, TypeAlias

from tf_lsp.syntax import nodes
from tf_lsp.syntax.builtin.operators import OPERATORS
from tf_lsp.syntax.cursor import Cursor
from tf_lsp.syntax.nodes import Expr, Line
from tf_lsp.syntax.strings import merged_text
from tf_lsp.syntax.tokens import masked

# The first three fields of a node.
Place: TypeAlias = tuple[Line, int, int]

_FILE_NAME = "<tf-lsp>"
# The compiler's warnings, such as of an odd escape, are not ours to print.
warnings.filterwarnings("ignore", module=_FILE_NAME)

# libcst has limits of its own on longer lines, and a file must read the same by either way.
_LONGEST = 6_000
_LONGEST_CACHED = 120
_NEWLINE = re.compile("\n")
_SPACE = re.compile(r"[\s\\]*")
_FIELD_END = re.compile(r" *(?:!([ars]))?(?::([^{}\\]*))?\}")
_DISPLAYS: dict[type, Literal["tuple", "list", "set"]] = {
    ast.Tuple: "tuple",
    ast.List: "list",
    ast.Set: "set",
}
_COMPREHENSIONS: dict[type, Literal["list", "set", "dict", "generator"]] = {
    ast.ListComp: "list",
    ast.SetComp: "set",
    ast.DictComp: "dict",
    ast.GeneratorExp: "generator",
}


class Uncommon(Exception):
    """The line is left to libcst."""


def _count_columns_in_characters(module: ast.Module, whole: str) -> None:
    """`ast` counts the bytes of UTF-8."""
    rows = [b"", *whole.encode().split(b"\n")]
    placed: list[Any] = [node for node in ast.walk(module) if hasattr(node, "col_offset")]
    for node in placed:
        node.col_offset = len(rows[node.lineno][: node.col_offset].decode())
        node.end_col_offset = len(rows[node.end_lineno][: node.end_col_offset].decode())


def _parse(whole: str) -> list[ast.stmt]:
    module = ast.parse(whole, _FILE_NAME)
    if not whole.isascii():
        _count_columns_in_characters(module, whole)
    return module.body


# Short lines recur, most of all in tests. Lowering only reads their trees.
_parse_short = lru_cache(maxsize=1024)(_parse)


class BuiltinExpressions(Cursor):
    """`ast` places expressions. The cursor finds the words and brackets between them."""

    def __init__(self, line: Line, code: str, position: int) -> None:
        super().__init__(line, code, position)
        # Where each row of the parsed text starts in `code`. Rows count from 1.
        self._rows = [0]

    def parse(self, whole: str, start: int) -> list[Any]:
        """The statements of `whole`, whose first character counts as offset `start`."""
        if len(whole) > _LONGEST or not (whole.isascii() or masked(whole).isascii()):
            raise Uncommon
        self._rows = [0, start]
        if "\n" in whole:
            self._rows += [start + found.end() for found in _NEWLINE.finditer(whole)]
        try:
            return (_parse_short if len(whole) <= _LONGEST_CACHED else _parse)(whole)
        except (SyntaxError, ValueError, IndexError, MemoryError, RecursionError):
            raise Uncommon from None

    def start_of(self, node: Any) -> int:
        start: int = self._rows[node.lineno] + node.col_offset
        return start

    def end_of(self, node: Any) -> int:
        end: int = self._rows[node.end_lineno] + node.end_col_offset
        return end

    def expression(self, node: Any) -> Expr:
        rows, line = self._rows, self.line
        start = rows[node.lineno] + node.col_offset
        end = rows[node.end_lineno] + node.end_col_offset
        kind = type(node)
        if kind is ast.Name:
            return nodes.Name(line, start, end, node.id)
        if kind is ast.Attribute:
            name = nodes.Identifier(line, end - len(node.attr), end, node.attr)
            return nodes.Attribute(line, start, end, self.expression(node.value), name)
        if kind is ast.Constant:
            return nodes.Constant(line, start, end, node.value)
        if kind not in _LOWERINGS:
            raise Uncommon
        return _LOWERINGS[kind](self, node, (line, start, end))

    def optional(self, node: ast.expr | None) -> Expr | None:
        return None if node is None else self.expression(node)

    def each(self, expressions: Sequence[ast.expr]) -> tuple[Expr, ...]:
        return tuple([self.expression(node) for node in expressions])

    def enclosed(self, node: ast.expr) -> Expr:
        """The next expression. The cursor ends behind it and its parentheses."""
        opened, value = self.position, self.expression(node)
        self.position = value.end
        for _ in range(self.code.count("(", opened, value.start)):
            self.take(")")
        return value

    def after(self, token: str) -> int:
        """Move to what follows the next `token`, and return that place."""
        space = _SPACE.match(self.code, self.code.index(token, self.position) + len(token))
        assert space is not None
        self.position = space.end()
        return self.position

    def arguments(self, args: list[ast.expr], keywords: list[ast.keyword]) -> tuple[nodes.Arg, ...]:
        """The cursor is before their opening parenthesis."""
        written: list[Any] = [*args, *keywords]
        if args and keywords and type(args[-1]) is ast.Starred:
            written.sort(key=self.start_of)
        lowered: list[nodes.Arg] = []
        for node in written:
            start = self.after("," if lowered else "(")
            keyword = None
            star: Literal["", "*", "**"] = ""
            if type(node) is ast.Starred:
                node, star = node.value, "*"
            elif type(node) is ast.keyword:
                keyword = self.word(node.arg) if node.arg else None
                node, star = node.value, "" if keyword else "**"
            value = self.enclosed(node)
            if value.start < start and isinstance(value, nodes.Comprehension):
                # Python gives a sole generator the call's parentheses.
                value.start, value.end = start, value.clauses[-1].end
                self.position = value.end
            lowered.append(nodes.Arg(self.line, start, self.position, value, keyword, star))
        return tuple(lowered)

    def parameters(self, node: ast.arguments) -> tuple[nodes.Param, ...]:
        if node.posonlyargs:
            raise Uncommon
        defaults = [*[None] * (len(node.args) - len(node.defaults)), *node.defaults]
        lowered = [self._parameter("normal", *x) for x in zip(node.args, defaults, strict=True)]
        if node.vararg:
            lowered.append(self._parameter("*", node.vararg))
        for each in zip(node.kwonlyargs, node.kw_defaults, strict=True):
            lowered.append(self._parameter("keyword-only", *each))
        if node.kwarg:
            lowered.append(self._parameter("**", node.kwarg))
        return tuple(lowered)

    def _parameter(
        self, kind: nodes.ParamKind, node: ast.arg, default: ast.expr | None = None
    ) -> nodes.Param:
        start = self.position = self.start_of(node)
        if kind in ("*", "**"):
            start = self.code.rindex(kind, 0, start)
        name = self.word(node.arg)
        annotation = self.enclosed(node.annotation) if node.annotation else None
        value = self.enclosed(default) if default else None
        return nodes.Param(self.line, start, self.position, name, kind, annotation, value)

    def _call(self, node: ast.Call, place: Place) -> Expr:
        func = self.expression(node.func)
        self.position = func.end
        return nodes.Call(*place, func, self.arguments(node.args, node.keywords))

    def _dict(self, node: ast.Dict, place: Place) -> Expr:
        self.position = place[1]
        items: list[nodes.DictItem] = []
        for written_key, written_value in zip(node.keys, node.values, strict=True):
            start = self.after("," if items else "{")
            key = self.enclosed(written_key) if written_key else None
            value = self.enclosed(written_value)
            items.append(nodes.DictItem(self.line, start, self.position, key, value))
        return nodes.Dict(*place, tuple(items))

    def _comprehension(self, node: Any, place: Place) -> Expr:
        is_dict = type(node) is ast.DictComp
        written = node.value if is_dict else node.elt
        if written is None or type(written) is ast.Starred:
            raise Uncommon
        key, element = self.expression(node.key) if is_dict else None, self.expression(written)
        self.position = element.end
        clauses = tuple([self._for_clause(each) for each in node.generators])
        return nodes.Comprehension(*place, _COMPREHENSIONS[type(node)], key, element, clauses)

    def _for_clause(self, node: ast.comprehension) -> nodes.ForClause:
        if node.is_async:
            raise Uncommon
        start = self.take("for")
        target, iterable, *ifs = map(self.enclosed, (node.target, node.iter, *node.ifs))
        return nodes.ForClause(self.line, start, self.position, target, iterable, tuple(ifs))

    def _formatted_string(self, node: Any, place: Place) -> Expr:
        self.position = place[1]
        parts = [
            self._field(part, place[2]) if isinstance(part, ast.FormattedValue) else part.value
            for part in node.values
        ]
        return nodes.FormattedString(*place, merged_text(parts))

    def _field(self, node: ast.FormattedValue, limit: int) -> nodes.FormattedValue:
        """Python 3.11 misplaces some fields, so only those count that are where it says."""
        start = self.code.find("{", self.position, limit)
        is_placed = node.value.lineno < len(self._rows) and self.start_of(node.value) == start + 1
        if not is_placed or node.value.end_lineno != node.value.lineno:
            raise Uncommon
        ending = _FIELD_END.match(self.code, self.end_of(node.value))
        if ending is None or "{" in self.code[start + 1 : ending.end()]:
            raise Uncommon
        if not self.code[start : ending.end()].isascii():
            raise Uncommon  # `ast` does not give such names as they are spelled
        value, self.position = self.expression(node.value), ending.end()
        return nodes.FormattedValue(self.line, start, ending.end(), value, *ending.groups(""))

    def _display(self, node: ast.Tuple, place: Place) -> Expr:
        return nodes.Display(*place, _DISPLAYS[type(node)], self.each(node.elts))

    def _subscript(self, node: ast.Subscript, place: Place) -> Expr:
        return nodes.Subscript(*place, self.expression(node.value), self.expression(node.slice))

    def _slice(self, node: ast.Slice, place: Place) -> Expr:
        return nodes.Slice(*place, *map(self.optional, (node.lower, node.upper, node.step)))

    def _starred(self, node: ast.Starred, place: Place) -> Expr:
        return nodes.Starred(*place, self.expression(node.value))

    def _binary(self, node: ast.BinOp, place: Place) -> Expr:
        op = OPERATORS[type(node.op)]
        return nodes.BinOp(*place, self.expression(node.left), op, self.expression(node.right))

    def _unary(self, node: ast.UnaryOp, place: Place) -> Expr:
        op = OPERATORS[type(node.op)]
        return nodes.UnaryOp(*place, op, self.expression(node.operand))

    def _boolean(self, node: ast.BoolOp, place: Place) -> Expr:
        return nodes.BoolOp(*place, OPERATORS[type(node.op)], self.each(node.values))

    def _comparison(self, node: ast.Compare, place: Place) -> Expr:
        ops = tuple([OPERATORS[type(op)] for op in node.ops])
        return nodes.Compare(*place, self.expression(node.left), ops, self.each(node.comparators))

    def _conditional(self, node: ast.IfExp, place: Place) -> Expr:
        return nodes.IfExp(*place, *self.each((node.body, node.test, node.orelse)))

    def _named(self, node: ast.NamedExpr, place: Place) -> Expr:
        target = nodes.Name(self.line, place[1], self.end_of(node.target), node.target.id)
        return nodes.NamedExpr(*place, target, self.expression(node.value))

    def _lambda(self, node: ast.Lambda, place: Place) -> Expr:
        return nodes.Lambda(*place, self.parameters(node.args), self.expression(node.body))

    def _yield(self, node: ast.Yield | ast.YieldFrom, place: Place) -> Expr:
        return nodes.Yield(*place, self.optional(node.value), type(node) is ast.YieldFrom)


_LOWERINGS: dict[type, Callable[[BuiltinExpressions, Any, Place], Expr]] = {
    **dict.fromkeys(_DISPLAYS, BuiltinExpressions._display),
    **dict.fromkeys(_COMPREHENSIONS, BuiltinExpressions._comprehension),
    ast.BinOp: BuiltinExpressions._binary,
    ast.BoolOp: BuiltinExpressions._boolean,
    ast.Call: BuiltinExpressions._call,
    ast.Compare: BuiltinExpressions._comparison,
    ast.Dict: BuiltinExpressions._dict,
    ast.IfExp: BuiltinExpressions._conditional,
    ast.JoinedStr: BuiltinExpressions._formatted_string,
    ast.Lambda: BuiltinExpressions._lambda,
    ast.NamedExpr: BuiltinExpressions._named,
    ast.Slice: BuiltinExpressions._slice,
    ast.Starred: BuiltinExpressions._starred,
    ast.Subscript: BuiltinExpressions._subscript,
    ast.UnaryOp: BuiltinExpressions._unary,
    ast.Yield: BuiltinExpressions._yield,
    ast.YieldFrom: BuiltinExpressions._yield,
}
