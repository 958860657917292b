"""Following an expression through the variables and attributes that only hold it for a while."""

from __future__ import annotations

from collections.abc import Iterator

from tf_lsp.fixes.places import bound_target, function_around, is_stored
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import (
    ancestors,
    dotted_name,
    enclosing_statement,
    parent,
    siblings,
    walk,
)

_MOST_STEPS = 8
_Scope = nodes.FunctionDef | nodes.ClassDef | nodes.Source


def written_as(node: nodes.Node) -> nodes.Node:
    """The expression that a variable or attribute surely holds here, or else the node itself."""
    for _ in range(_MOST_STEPS):
        target = _reaching_store(node)
        value = _assigned_to(target) if target else None
        if value is None:
            break
        node = value
    return node


def uses_of(expression: nodes.Node) -> Iterator[nodes.Node]:
    """The expression, and each read of a variable or attribute that surely holds it."""
    yield expression
    if target := bound_target(expression):
        yield from reads_of(target)


def reads_of(target: nodes.Node) -> Iterator[nodes.Node]:
    """The reads that surely see what is assigned to this target."""
    for each in _mentions(_scopes_of(target)[-1 if _is_member(target) else 0], target):
        if _reaching_store(each) is target:
            yield each


def is_unchanged(earlier: nodes.Node, later: nodes.Node) -> bool:
    """Whether two reads in one function are of one variable, with no assignment between them."""
    name, start, end = dotted_name(earlier), earlier.span.end, later.span.start
    if name is None or name != dotted_name(later) or start > end:
        return False
    scope = _scopes_of(later)[0]
    stores = _stores(scope, later)
    return scope is _scopes_of(earlier)[0] and not any(start < x.span.start < end for x in stores)


def _reaching_store(read: nodes.Node) -> nodes.Node | None:
    """The one target whose assignment this read sees on every path."""
    if dotted_name(read) is None or is_stored(read):
        return None
    if (bound := _bound_in_expression(read)) is not None:
        return bound
    for depth, scope in enumerate(_scopes_of(read)):
        stores = _stores(scope, read)
        if depth == 0 and stores:
            return _last_before(read, stores)
        if stores:
            is_own = len(stores) == 1 and dotted_name(stores[0]) == dotted_name(read)
            return stores[0] if is_own else None
    return None


def _scopes_of(node: nodes.Node) -> list[_Scope]:
    """Where its assignments may stand, the nearest first."""
    functions = [each for each in ancestors(node) if isinstance(each, nodes.FunctionDef)]
    if _is_member(node) and functions and isinstance(cls := parent(functions[0]), nodes.ClassDef):
        return [functions[0], cls]
    return [*functions, node.source]


def _is_member(node: nodes.Node) -> bool:
    """Whether it is an attribute of a method's own object."""
    method, root = function_around(node), (dotted_name(node) or "").partition(".")
    return bool(root[1] and method and method.params and method.params[0].name.id == root[0])


def _mentions(scope: _Scope, node: nodes.Node) -> Iterator[nodes.Node]:
    name = dotted_name(node)
    alike = (each for each in walk(scope, _root_of(node)) if type(each) is type(node))
    return (each for each in alike if dotted_name(each) == name)


def _root_of(node: nodes.Node) -> str:
    return (dotted_name(node) or "").partition(".")[0]


def _stores(scope: _Scope, node: nodes.Node) -> list[nodes.Node]:
    """All that assigns it, or the object that it is an attribute of, in source order."""
    name = f"{dotted_name(node)}."

    def assigns(each: nodes.Node) -> bool:
        if isinstance(each, nodes.Param):
            return name == f"{each.name.id}."
        if isinstance(each, nodes.NamedExpr):
            return name.startswith(f"{each.target.id}.")
        own = dotted_name(each)
        return own is not None and name.startswith(f"{own}.") and is_stored(each)

    return [
        each for each in walk(scope, _root_of(node)) if assigns(each) and _is_in_reach(each, scope)
    ]


def _is_in_reach(store: nodes.Node, scope: _Scope) -> bool:
    """False for a local of an inner function, which is another variable."""
    function = function_around(store)
    if function is None or function is scope or isinstance(store, nodes.Attribute):
        return True
    shared = (each for each in walk(function) if isinstance(each, nodes.Declaration))
    return any(name.id == store.text for each in shared for name in each.names)


def _bound_in_expression(read: nodes.Node) -> nodes.Node | None:
    """The target of a comprehension, or the parameter of a lambda, that hides the variable."""
    root = (dotted_name(read) or "").partition(".")[0]
    for owner in ancestors(read):
        if isinstance(owner, nodes.Lambda) and any(x.name.id == root for x in owner.params):
            return owner
        if isinstance(owner, nodes.Comprehension):
            names = (each for clause in owner.clauses for each in walk(clause.target))
            if found := next((each for each in names if each.text == root), None):
                return found if isinstance(read, nodes.Name) else owner
    return None


def _last_before(read: nodes.Node, stores: list[nodes.Node]) -> nodes.Node | None:
    own, around = enclosing_statement(read), [read, *ancestors(read)]
    start = read.span.start
    earlier = [x for x in stores if x.span.start < start and enclosing_statement(x) is not own]
    if not earlier or dotted_name(last := earlier[-1]) != dotted_name(read):
        return None
    if any(function_around(each) is not function_around(read) for each in stores):
        return None  # a call of the other function may come between
    statement = enclosing_statement(last)
    is_loop_target = isinstance(statement, nodes.For)
    block = statement.body if isinstance(statement, nodes.For) else siblings(statement)
    if isinstance(parent(last), nodes.ForClause) or not any(each in block for each in around):
        return None
    # A later assignment comes first on the next pass of a loop that this one is outside of.
    inner = set(around) - {*ancestors(statement), *([statement] if is_loop_target else [])}
    loops = {each for each in inner if isinstance(each, nodes.For | nodes.While)}
    return None if any(loops.intersection(ancestors(each)) for each in stores) else last


def _assigned_to(target: nodes.Node) -> nodes.Node | None:
    statement = enclosing_statement(target)
    if not isinstance(statement, nodes.Assign) or statement.value is None:
        return None
    value = statement.value
    candidates = (value, *value.items) if isinstance(value, nodes.Display) else (value,)
    return next((each for each in candidates if bound_target(each) is target), None)
