"""Assigning to names, attributes, items and patterns of them."""

from __future__ import annotations

from tf_lsp.inference import journal
from tf_lsp.inference.core.facts import Rebinding, UnpackMismatch
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.interpreter import attributes, expressions, naming, protocols, subscripts
from tf_lsp.inference.values.base import FAILED, Value
from tf_lsp.inference.values.containers import Items
from tf_lsp.inference.values.heap import UNSET, holds_a, is_set
from tf_lsp.inference.values.named import Named
from tf_lsp.inference.values.objects import ApiValue, External
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.syntax import nodes


def bind_name(run: Run, node: nodes.Node, name: str, value: Value) -> Value | None:
    """Assign the name, and give the tensor that it held, if any."""
    scope = run.frame.scope.home_of(name)
    cell = scope.cell(name)
    old = None
    # Only a journal that is kept needs to hear of the question.
    if is_set(cell) if journal.current.start else cell.held is not UNSET:
        old = cell.value if holds_a(cell, Tensor) else None
        if scope.kind != "module" or not run.site.standalone:
            journal.assign(cell, "is_rebound", True)
    run.heap.write(cell, value)
    run.note_value(node, value)
    if node.line.source is run.source and isinstance(value, (ApiValue, External)):
        run.record_in.aliases.append((node, name, value))
    return None if old is UNSET else old


def holds_tensor(run: Run, target: nodes.Expr) -> bool:
    if not isinstance(target, nodes.Name):
        return False
    return holds_a(run.frame.scope.home_of(target.id).cell(target.id), Tensor)


def assign(run: Run, target: nodes.Expr, value: Value, statement: nodes.Stmt | None) -> None:
    old = None
    if run.sketching:
        value = naming.assigned(run, target, value, statement)
    if isinstance(target, nodes.Name):
        old = bind_name(run, target, target.id, value)
    elif isinstance(target, nodes.Attribute):
        owner = expressions.evaluate(run, target.value)
        old = attributes.store(run, owner, target.attr.id, value, target)
        run.note_value(target, value)
    elif isinstance(target, nodes.Subscript):
        item = subscripts.store(run, target, value, statement)
        old = item if isinstance(item, Tensor) and item.kind == "variable" else None
    elif isinstance(target, nodes.Display):
        _unpack(run, target, value, statement)
    if isinstance(old, Tensor) and statement is not None and old is not value:
        run.record(Rebinding(target, statement, old, value.frozen()))


def _unpack(run: Run, target: nodes.Display, value: Value, statement: nodes.Stmt | None) -> None:
    written = statement.value if isinstance(statement, nodes.Assign) else None
    is_whole = isinstance(statement, nodes.Assign) and target in statement.targets
    items = protocols.iterate(run, value, (is_whole and written) or target, target, "unpack")
    names = target.items
    star = next((i for i, name in enumerate(names) if isinstance(name, nodes.Starred)), None)
    if isinstance(value, Named) and star is None:
        items = Items.of(naming.unpacked(run, value, target))
    least = len(names) - (star is not None)
    if items.length is not None and (
        items.length < least or (star is None and items.length > least)
    ):
        run.record(UnpackMismatch(target, value.frozen(), len(names), items.length))
        run.note_mistake(target)
        items = Items.like(FAILED)
    values = items.values
    for index, name in enumerate(names):
        if isinstance(name, nodes.Starred):
            stop = None if values is None else len(values) - (least - index)
            rest = Items.like(items.element) if values is None else Items.of(values[index:stop])
            assign(run, name.value, run.new_list(rest, name), statement)
        elif values is None:
            assign(run, name, items.element, statement)
        else:
            after_star = star is not None and index > star
            assign(run, name, values[index - len(names) if after_star else index], statement)
