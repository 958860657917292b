"""Finding the names and statements that fixes need."""

from __future__ import annotations

from collections.abc import Container, Iterator
from itertools import count

from tf_lsp.fixes import editing
from tf_lsp.inference.values.base import Value
from tf_lsp.inference.values.objects import Instance
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import ancestors, enclosing_statement, full_span, parent, siblings, walk


def bound_target(expression: nodes.Node | None) -> nodes.Expr | None:
    """The name or attribute that an `=` or an `as` gives to exactly this expression."""
    owner = parent(expression) if expression else None
    target = None
    if isinstance(owner, nodes.Assign) and owner.value is expression and len(owner.targets) == 1:
        target = owner.targets[0]
    elif isinstance(owner, nodes.WithItem) and owner.context is expression:
        target = owner.target
    elif isinstance(owner, nodes.Display) and isinstance(statement := parent(owner), nodes.Assign):
        names = statement.targets[0]
        if isinstance(names, nodes.Display) and len(names.items) == len(owner.items):
            target = next(
                n for n, item in zip(names.items, owner.items, strict=True) if item is expression
            )
    return target if isinstance(target, nodes.Name | nodes.Attribute) else None


def function_around(node: nodes.Node) -> nodes.FunctionDef | None:
    return next((each for each in ancestors(node) if isinstance(each, nodes.FunctionDef)), None)


def name_seen_from(made: nodes.Node | None, place: nodes.Node) -> str | None:
    """What the program calls the result of `made`, if that name means the same at `place`."""
    target = bound_target(made)
    if target is None or target.source is not place.source:
        return None
    home = function_around(target)
    here = function_around(place)
    is_visible = home is here or (home is None and isinstance(target, nodes.Name))
    if (
        home
        and here
        and target.text.startswith("self.")
        and isinstance(parent(home), nodes.ClassDef)
    ):
        is_visible = parent(here) is parent(home) and not here.decorators
    return target.text if is_visible else None


def instance_name(value: Value, place: nodes.Node) -> str | None:
    return name_seen_from(value.node, place) if isinstance(value, Instance) else None


def scope_body(node: nodes.Node) -> nodes.Block:
    """The body of the function around the node, or else of its file."""
    function = function_around(node)
    return function.body if function else node.source.body


def mentions(code: nodes.Node | nodes.Block, name: str) -> Iterator[nodes.Name]:
    return (each for each in walk(code, name) if isinstance(each, nodes.Name) and each.id == name)


def is_stored(name: nodes.Node) -> bool:
    """Whether it is assigned at this place, not read."""
    for owner in ancestors(name):
        if isinstance(owner, nodes.Assign):
            return name in owner.targets
        if isinstance(owner, nodes.AugAssign | nodes.For | nodes.ForClause | nodes.WithItem):
            return name is owner.target
        if not isinstance(owner, nodes.Display | nodes.Starred):
            return False
        name = owner
    return False


def statements_after(statement: nodes.Stmt) -> nodes.Block:
    block = siblings(statement)
    return block[block.index(statement) + 1 :]


def through_last_mention(statements: nodes.Block, name: str) -> nodes.Block:
    """The leading statements, up to the last that mentions the name."""
    used = [index for index, each in enumerate(statements) if any(mentions(each, name))]
    return statements[: used[-1] + 1] if used else ()


def sibling_holding(statement: nodes.Stmt, *places: nodes.Node) -> nodes.Stmt | None:
    """The later statement of the same block that one of these places lies in."""
    later = statements_after(statement)
    around = (each for place in places for each in (place, *ancestors(place)))
    return next((each for each in around if isinstance(each, nodes.Stmt) and each in later), None)


def outside_loops(node: nodes.Node) -> nodes.Stmt:
    """The node's statement, or the outermost loop around it in its function."""
    found = enclosing_statement(node)
    for each in ancestors(node):
        if isinstance(each, nodes.FunctionDef):
            break
        if isinstance(each, nodes.For | nodes.While):
            found = each
    return found


def _spells(node: nodes.Node, target: nodes.Expr) -> bool:
    return type(node) is type(target) and node.text == target.text


def moved_to_first_use(made: nodes.Node, idle: Container[nodes.Node]) -> list[nodes.Edit]:
    """Move `name = made` down its block, to just before the first statement that uses the name.

    That cures nothing if it passes only `idle` calls, which do not make what it waits for.
    """
    target, statement = bound_target(made), enclosing_statement(made)
    if target is None or parent(made) is not statement:
        return []
    later = statements_after(statement)
    user = next((each for each in later if any(_spells(part, target) for part in walk(each))), None)
    passed = walk(later[: later.index(user)] if user else later)
    if all(each in idle for each in passed if isinstance(each, nodes.Call)):
        return []
    if user is None:
        # An attribute is used by other methods, after this one has ended.
        is_last = not later or any(isinstance(each, nodes.Return) for each in walk(later))
        if is_last or isinstance(target, nodes.Name):
            return []
        insertion = editing.insert_statement_after(later[-1], statement.text)
    elif isinstance(user, nodes.FunctionDef | nodes.ClassDef):
        return []
    else:
        insertion = editing.insert_statement_before(user, statement.text)
    removal = editing.remove_statement(statement)
    return [*removal, *insertion] if removal and insertion else []


def earlier_sibling_holding(statement: nodes.Stmt, *places: nodes.Node) -> nodes.Stmt | None:
    """The earlier statement of the same block that one of these places lies in."""
    around = {each for place in places for each in (place, *ancestors(place))}
    block = siblings(statement)
    return next((each for each in block[: block.index(statement)] if each in around), None)


def is_settled_before(expression: nodes.Node, anchor: nodes.Stmt) -> bool:
    """Whether nothing that it reads is assigned from the start of `anchor` to the end of both."""
    start, end = anchor.span.start, max(full_span(anchor).end, expression.span.end)
    kinds = nodes.Name | nodes.Attribute
    read = {each.text for each in walk(expression) if isinstance(each, kinds)}
    return not any(
        isinstance(each, kinds)
        and start <= each.span.start < end
        and each.text in read
        and is_stored(each)
        for each in walk(scope_body(anchor))
    )


def moved_before(node: nodes.Node, anchor: nodes.Stmt) -> list[nodes.Edit]:
    """Move the node's statement up its function, where it does not need what it passes."""
    statement = enclosing_statement(node)
    if not isinstance(statement, nodes.Assign | nodes.ExprStmt) or statement.value is None:
        return []
    is_above = anchor.source is statement.source and anchor.span.start < statement.span.start
    if not is_above or function_around(anchor) is not function_around(statement):
        return []
    if len(siblings(statement)) < 2 or not is_settled_before(statement.value, anchor):
        return []
    removal = editing.remove_statement(statement)
    text = statement.text.replace(f"\n{statement.line.indent}", "\n")
    insertion = editing.insert_statement_before(anchor, text)
    return [*removal, *insertion] if removal and insertion else []


def unused_name(source: nodes.Source, stem: str) -> str:
    taken = {each.id for each in walk(source) if isinstance(each, nodes.Name)}
    names = (f"{stem}{number if number > 1 else ''}" for number in count(1))
    return next(each for each in names if each not in taken)
