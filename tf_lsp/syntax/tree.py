"""Getting around the tree. Nodes hold no parent: the way up is found from the top, by offset."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import fields

from tf_lsp.syntax.nodes import (
    Arg,
    Attribute,
    Block,
    Branch,
    Call,
    Case,
    ClassDef,
    Expr,
    For,
    FunctionDef,
    Handler,
    If,
    Match,
    Name,
    Node,
    Source,
    Span,
    Stmt,
    Try,
    Unparsed,
    While,
    With,
)
from tf_lsp.syntax.positions import row_start

_WITH_BODY = (Branch, Case, ClassDef, FunctionDef, Handler, Unparsed, With)
_COMPOUND = (*_WITH_BODY, For, If, Match, Try, While)
_DECORATED = (FunctionDef, ClassDef)
_COMPOUND_KINDS = frozenset(_COMPOUND)
_NEVER_NODES = frozenset(
    {"line", "start", "end", "id", "op", "ops", "kind", "star", "bound", "read_body"}
)


class _ChildFields(dict[type[Node], tuple[str, ...]]):
    """The fields of each kind of node that can hold nodes, in source order."""

    def __missing__(self, kind: type[Node]) -> tuple[str, ...]:
        self[kind] = tuple(field.name for field in fields(kind) if field.name not in _NEVER_NODES)
        return self[kind]


_CHILD_FIELDS = _ChildFields({Arg: ("keyword", "value")})


class Searches:
    """Counts the looks into code around or inside a node, which an edit elsewhere may outdate."""

    __slots__ = ("count",)

    def __init__(self) -> None:
        self.count = 0


SEARCHES = Searches()


def children(node: Node | Source) -> list[Node]:
    """The nodes directly inside, in source order, the statements of its blocks included."""
    if isinstance(node, Source):
        return list(node.body)
    found: list[Node] = []
    for name in _CHILD_FIELDS[type(node)]:
        value = getattr(node, name)
        if type(value) is tuple:
            for item in value:
                if isinstance(item, Node):
                    found.append(item)
        elif isinstance(value, Node):
            found.append(value)
    return found


def walk(root: Node | Source | Sequence[Node], word: str = "") -> Iterator[Node]:
    """The node and all inside it, in source order, parents first. Also takes a file or block.

    A search for a name gives it as `word`, and is spared the lines that do not hold it.
    """
    SEARCHES.count += 1
    if isinstance(root, Source):
        root = root.body
    pending = [root] if isinstance(root, Node) else list(reversed(root))
    while pending:
        node = pending.pop()
        if word and word not in node.line.text and type(node) not in _COMPOUND_KINDS:
            continue
        yield node
        if type(node) is not Name:
            pending += children(node)[::-1]


def blocks(node: Node) -> tuple[Block, ...]:
    """The blocks directly under a statement or clause, in order, empty ones included."""
    if type(node) not in _COMPOUND_KINDS:
        return ()
    if isinstance(node, _WITH_BODY):
        return (node.body,)
    if isinstance(node, If):
        return (*(branch.body for branch in node.branches), node.orelse)
    if isinstance(node, For | While):
        return (node.body, node.orelse)
    if isinstance(node, Try):
        handled = (handler.body for handler in node.handlers)
        return (node.body, *handled, node.orelse, node.finalbody)
    return tuple(case.body for case in node.cases) if isinstance(node, Match) else ()


def walk_statements(block: Block) -> Iterator[Stmt]:
    """Every statement in the block, at any depth, without visiting expressions."""
    SEARCHES.count += 1
    pending = list(reversed(block))
    while pending:
        statement = pending.pop()
        yield statement
        for nested in reversed(blocks(statement)):
            pending += reversed(nested)


def full_span(node: Node) -> Span:
    """From the first decorator's `@` to the end of the last block."""
    last = node
    while isinstance(last, _COMPOUND) and (inside := children(last)):
        if inside[-1].span.end <= last.span.end and not isinstance(inside[-1], _COMPOUND):
            break
        last = inside[-1]
    return Span(_full_start(node), last.span.end)


def _full_start(node: Node) -> int:
    if isinstance(node, _DECORATED) and node.decorators:
        return node.decorators[0].line.offset
    return node.line.offset + node.start


def _last_started(nodes: Sequence[Node], offset: int) -> Node | None:
    index = bisect_right(nodes, offset, key=_full_start)
    return nodes[index - 1] if index else None


def _child_at(node: Node, offset: int) -> Node | None:
    """The last to start by then. A long body is searched without being copied."""
    if isinstance(node, _WITH_BODY) and (statement := _last_started(node.body, offset)):
        return statement
    return _last_started(children(node), offset)


def path_to(source: Source, offset: int) -> list[Node]:
    """The nodes around a cursor, outermost first. A cursor just after a node still touches it."""
    SEARCHES.count += 1
    path: list[Node] = []
    node = _last_started(source.body, offset)
    while node is not None and offset <= full_span(node).end:
        path.append(node)
        node = _child_at(node, offset)
    return path


def node_at(source: Source, offset: int) -> Node | None:
    """The innermost node at a cursor; between two, the one that starts there."""
    path = path_to(source, offset)
    return path[-1] if path else None


def ancestors(node: Node) -> list[Node]:
    """The nodes around this one, innermost first. Empty if an edit has removed it."""
    SEARCHES.count += 1
    start = _full_start(node)
    path: list[Node] = []
    current = _last_started(node.source.body, start)
    while current is not None and current is not node:
        path.append(current)
        current = _child_at(current, start)
    return path[::-1] if current is node else []


def parent(node: Node) -> Node | None:
    """None for a statement at the top level."""
    return next(iter(ancestors(node)), None)


def enclosing_statement(node: Node) -> Stmt:
    """The node itself if it is a statement, else the nearest one around it."""
    if isinstance(node, Stmt):
        return node
    for ancestor in ancestors(node):
        if isinstance(ancestor, Stmt):
            return ancestor
    raise ValueError(f"{node!r} is no longer in its file")


def siblings(statement: Stmt) -> Block:
    """The block that holds the statement, itself included."""
    owner = parent(statement)
    for block in (statement.source.body,) if owner is None else blocks(owner):
        if statement in block:
            return block
    raise ValueError(f"{statement!r} is no longer in its file")


def starts_row(statement: Stmt) -> bool:
    """False after a semicolon, a header's colon or `%time`: no line can go before it there."""
    text, start = statement.source.text, _full_start(statement)
    return not text[row_start(text, start) : start].strip()


def dotted_name(expression: Node) -> str | None:
    """`a.b.c` for a name or a chain of attributes on one."""
    parts = []
    while isinstance(expression, Attribute):
        parts.append(expression.attr.id)
        expression = expression.value
    if not isinstance(expression, Name):
        return None
    return ".".join([expression.id, *reversed(parts)])


def receiver_of(node: Node) -> Expr | None:
    """The expression before the dot of a method call."""
    if isinstance(node, Call) and isinstance(node.func, Attribute):
        return node.func.value
    return None


def receiver_node(node: Node) -> Node:
    """Where the receiver of a call is written; the node itself if it has no dot."""
    return receiver_of(node) or node
