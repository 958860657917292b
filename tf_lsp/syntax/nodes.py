"""The small tree. It follows Python's `ast`, with offsets relative to a logical line.

Nodes compare by identity, and one node stands for one place in one file. An edit elsewhere
keeps the node and moves its `Line`, so results about untouched code can be reused.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from types import EllipsisType
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias, TypeVar, dataclass_transform

Literals: TypeAlias = int | float | complex | str | bytes | bool | EllipsisType | None
ParamKind: TypeAlias = Literal["positional-only", "normal", "*", "keyword-only", "**"]
UnparsedReason: TypeAlias = Literal["syntax", "magic", "too-long", "too-deep"]


T = TypeVar("T")


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def _by_identity(kind: type[T]) -> type[T]:
    # Without a docstring, `dataclass` would spend a third of its time on writing one.
    kind.__doc__ = kind.__doc__ or kind.__name__
    return dataclass(kind, slots=True, eq=False, repr=False)


class Span(NamedTuple):
    """Offsets into `Source.text`, in code points; `end` is excluded."""

    start: int
    end: int


class Edit(NamedTuple):
    """Replace `Source.text[start:end]` with `text`."""

    start: int
    end: int
    text: str


@_by_identity
class Source:
    """One file or notebook. `Parser.update` brings it up to date in place.

    `body` is a new tuple only when something outside every function body has changed.
    """

    path: Path | None
    text: str
    body: tuple[Stmt, ...] = ()
    # What was skipped, in order. A sound `else` after a broken `if` is not listed again.
    unparsed: tuple[Unparsed, ...] = ()
    # Where each code cell starts in `text`; empty unless this is a notebook.
    cell_starts: tuple[int, ...] = ()
    # For a later layer to keep what it has worked out from `body`.
    memo: object = None
    lines: list[Line] = field(default_factory=list)
    # Whether it is being typed in. Then libcst is the first to parse its lines, not `ast`.
    is_edited: bool = False
    # The names of its members that importers asked for, and each `Mention` that was sought in it.
    asked: set[object] = field(default_factory=set)
    # How close, in characters or steps, importing it came to changing what a budget cuts off.
    slack: int = sys.maxsize


@_by_identity
class Line:
    """One logical line, from its first token to its last."""

    source: Source
    offset: int
    text: str
    indent: str


@_by_identity
class Node:
    """`start` and `end` index `line.text`. Grouping parentheses are left out, as in `ast`.

    A compound statement's own span is its header.
    """

    line: Line
    start: int
    end: int

    @property
    def span(self) -> Span:
        return Span(self.line.offset + self.start, self.line.offset + self.end)

    @property
    def text(self) -> str:
        return self.line.text[self.start : self.end]

    @property
    def source(self) -> Source:
        return self.line.source

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.text!r})"


class Expr(Node):
    __slots__ = ()


class Stmt(Node):
    __slots__ = ()


Block: TypeAlias = tuple[Stmt, ...]


@_by_identity
class Identifier(Node):
    """A name that is not looked up: after a dot, before `=` in a call, in a header or import."""

    id: str


@_by_identity
class Name(Expr):
    id: str


@_by_identity
class Constant(Expr):
    value: Literals


@_by_identity
class FormattedValue(Expr):
    """A `{value!conversion:spec}` field. `spec` is its source text, or empty."""

    value: Expr
    conversion: str
    spec: str


@_by_identity
class FormattedString(Expr):
    parts: tuple[str | FormattedValue, ...]


@_by_identity
class Attribute(Expr):
    value: Expr
    attr: Identifier


@_by_identity
class Subscript(Expr):
    value: Expr
    index: Expr


@_by_identity
class Slice(Expr):
    lower: Expr | None
    upper: Expr | None
    step: Expr | None


@_by_identity
class Starred(Expr):
    value: Expr


@_by_identity
class Arg(Node):
    """One argument. Its span covers the keyword or stars and the value's parentheses."""

    value: Expr
    keyword: Identifier | None
    star: Literal["", "*", "**"]


@_by_identity
class Call(Expr):
    func: Expr
    args: tuple[Arg, ...]


@_by_identity
class BinOp(Expr):
    left: Expr
    op: str  # as written: "+", "//", "@"
    right: Expr


@_by_identity
class UnaryOp(Expr):
    op: str  # "-", "+", "~" or "not"
    operand: Expr


@_by_identity
class BoolOp(Expr):
    op: str  # "and" or "or"
    values: tuple[Expr, ...]


@_by_identity
class Compare(Expr):
    left: Expr
    ops: tuple[str, ...]  # "==", "is not", "not in"
    comparators: tuple[Expr, ...]


@_by_identity
class IfExp(Expr):
    body: Expr
    test: Expr
    orelse: Expr


@_by_identity
class NamedExpr(Expr):
    target: Name
    value: Expr


@_by_identity
class Display(Expr):
    """A tuple, list or set written out. A tuple's span includes its parentheses."""

    kind: Literal["tuple", "list", "set"]
    items: tuple[Expr, ...]


@_by_identity
class DictItem(Node):
    key: Expr | None  # None for `**value`
    value: Expr


@_by_identity
class Dict(Expr):
    items: tuple[DictItem, ...]


@_by_identity
class ForClause(Node):
    target: Expr
    iter: Expr
    ifs: tuple[Expr, ...]


@_by_identity
class Comprehension(Expr):
    kind: Literal["list", "set", "dict", "generator"]
    key: Expr | None
    element: Expr
    clauses: tuple[ForClause, ...]


@_by_identity
class Param(Node):
    name: Identifier
    kind: ParamKind
    annotation: Expr | None
    default: Expr | None


@_by_identity
class Lambda(Expr):
    params: tuple[Param, ...]
    body: Expr


@_by_identity
class Await(Expr):
    value: Expr


@_by_identity
class Yield(Expr):
    value: Expr | None
    is_from: bool


class UnknownExpr(Expr):
    """An expression that the tree has no form for."""

    __slots__ = ()


@_by_identity
class ExprStmt(Stmt):
    value: Expr


@_by_identity
class Assign(Stmt):
    """Also an annotated assignment; `value` is None for a bare annotation."""

    targets: tuple[Expr, ...]
    annotation: Expr | None
    value: Expr | None


@_by_identity
class AugAssign(Stmt):
    target: Expr
    op: str  # without the "="
    value: Expr


@_by_identity
class Return(Stmt):
    value: Expr | None


@_by_identity
class Raise(Stmt):
    exc: Expr | None
    cause: Expr | None


@_by_identity
class Assert(Stmt):
    test: Expr
    msg: Expr | None


@_by_identity
class Delete(Stmt):
    targets: tuple[Expr, ...]


@_by_identity
class Declaration(Stmt):
    kind: Literal["global", "nonlocal"]
    names: tuple[Identifier, ...]


class Pass(Stmt):
    __slots__ = ()


class Break(Stmt):
    __slots__ = ()


class Continue(Stmt):
    __slots__ = ()


@_by_identity
class Alias(Node):
    """`a.b as c`. A star import has one part, whose `id` is "*"."""

    parts: tuple[Identifier, ...]
    asname: Identifier | None


@_by_identity
class Import(Stmt):
    names: tuple[Alias, ...]


@_by_identity
class ImportFrom(Stmt):
    level: int
    module: tuple[Identifier, ...]
    names: tuple[Alias, ...]


@_by_identity
class Unparsed(Stmt):
    """A statement that is half typed, Python 2, a notebook magic, or past a limit.

    `names` holds every identifier in it and `bound` those that it may bind. A broken header
    keeps the statements under it in `body`.
    """

    reason: UnparsedReason
    names: tuple[str, ...]
    bound: tuple[str, ...]
    body: Block = ()


@_by_identity
class Branch(Node):
    """The `if` or one `elif` of an `If`. Chains stay flat, however long."""

    test: Expr
    body: Block


@_by_identity
class If(Stmt):
    branches: tuple[Branch, ...]
    orelse: Block


@_by_identity
class While(Stmt):
    test: Expr
    body: Block
    orelse: Block


@_by_identity
class For(Stmt):
    target: Expr
    iter: Expr
    body: Block
    orelse: Block


@_by_identity
class WithItem(Node):
    context: Expr
    target: Expr | None


@_by_identity
class With(Stmt):
    items: tuple[WithItem, ...]
    body: Block


@_by_identity
class Handler(Node):
    type: Expr | None
    name: Identifier | None
    body: Block


@_by_identity
class Try(Stmt):
    body: Block
    handlers: tuple[Handler, ...]
    orelse: Block
    finalbody: Block


@_by_identity
class Case(Node):
    """A `case` clause. `literals` is empty for a pattern that takes all, and None for one that is
    neither that nor a choice of literals."""

    captures: tuple[str, ...]
    literals: tuple[object, ...] | None
    guard: Expr | None
    body: Block


@_by_identity
class Match(Stmt):
    subject: Expr
    cases: tuple[Case, ...]


@_by_identity
class FunctionDef(Stmt):
    """Keeps its identity while its decorators and header are untouched.

    An edit inside it replaces `body` with a new tuple and leaves the enclosing block alone.
    """

    decorators: tuple[Expr, ...]
    name: Identifier
    params: tuple[Param, ...]
    returns: Expr | None
    is_async: bool
    body: Block
    # For a later layer to keep what it has worked out from `body`.
    memo: object = None
    # In an outline, `body` is left unset, and this parses it when it is first asked for.
    read_body: Callable[[], Block] | None = None

    def put_body_aside(self) -> None:
        """As in an outline. `read_body` then tells whether it has been asked for since."""
        if self.read_body is None:
            body = self.body
            self.read_body = lambda: body
            del self.body

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Block:
            if name != "body" or self.read_body is None:
                raise AttributeError(name)
            self.body, self.read_body = self.read_body(), None
            return self.body


@_by_identity
class ClassDef(Stmt):
    decorators: tuple[Expr, ...]
    name: Identifier
    args: tuple[Arg, ...]
    body: Block
