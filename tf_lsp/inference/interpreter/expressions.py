"""Evaluating expressions."""

from __future__ import annotations

import builtins
from collections.abc import Callable
from typing import Any, Final

from tf_lsp.inference.core.dispatch import Handlers
from tf_lsp.inference.core.facts import UndefinedName
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.interpreter import (
    attributes,
    calls,
    flow,
    functions,
    loading,
    loops,
    naming,
    operators,
    protocols,
    subscripts,
    targets,
)
from tf_lsp.inference.values import text
from tf_lsp.inference.values.base import FAILED, NONE, SOME_STR, UNKNOWN, Const, Unknown, Value
from tf_lsp.inference.values.containers import (
    NO_ENTRIES,
    Dict,
    Entry,
    Items,
    Sequence,
    SliceValue,
)
from tf_lsp.inference.values.heap import UNSET
from tf_lsp.inference.values.objects import External
from tf_lsp.inference.values.scopes import summary_of
from tf_lsp.syntax import nodes

_BUILTINS: Final = {
    name: External(f"builtins.{name}", inert=True)
    for name in (*dir(builtins), "xrange", "unicode", "basestring", "long", "raw_input", "display")
}
_UNBOUND: Final = Unknown("not bound on this path")
# The expressions whose values a hover or a hint can ask for.
_NOTED: Final = frozenset({nodes.Name, nodes.Attribute, nodes.Call, nodes.Subscript, nodes.BinOp})


def evaluate(run: Run, node: nodes.Expr) -> Value:
    run.steps += 1
    kind = type(node)
    value = _HANDLERS[kind](run, node)
    if run.sketching:
        value = naming.read(run, node, value)
    if kind in _NOTED and (node.line.source is run.watched or run.watches_imports):
        run.record_in.values.append((node, value.frozen()))
    return value


def _binds(module: nodes.Source, name: str) -> bool:
    return name in summary_of(module).bound


def _name(run: Run, node: nodes.Name) -> Value:
    scope = run.frame.scope
    cell = scope.find_cell(node.id)
    if cell is not None and (found := cell.held) is not UNSET:
        if cell in run.release_cells:
            run.release_reads += 1
        return found.resolve(run) if type(found) is loading.Deferred else found
    module, name = scope.module, node.id
    for each in scope.outward():
        if each.is_local(name):
            return _UNBOUND
    if name in _BUILTINS and not run.site.standalone:
        return _BUILTINS[name]
    ask = run.heap.dependencies.ask
    bound_elsewhere = name in run.file_names.shared or ask(_binds, module.source, name)
    if name in _BUILTINS and not bound_elsewhere:
        return _BUILTINS[name]
    run.unknowns_met += 1
    if bound_elsewhere or any(each.is_open for each in scope.outward()):
        return _UNBOUND
    function = run.frame.function
    bases = function.owner.mro[1:] if function and function.owner else run.frame.bases
    run.record(UndefinedName(node, bases))
    run.raise_error("NameError")
    return FAILED


def _formatted_string(run: Run, node: nodes.FormattedString) -> Value:
    parts: list[Value] = []
    for part in node.parts:
        if isinstance(part, str):
            parts.append(Const(part))
            continue
        value = evaluate(run, part.value)
        if not part.conversion:
            protocols.note_use(run, part.value, value, "format", node, part.spec)
        parts.append(SOME_STR if part.spec or part.conversion else text.as_text(value))
    return text.concatenate(parts, node)


def _display(run: Run, node: nodes.Display) -> Value:
    earlier: Items | None = None
    plain: list[Value] = []

    def so_far() -> Items:
        items = Items.of(plain)
        return run.bounded(items) if earlier is None else run.concatenate(earlier, items)

    for item in node.items:
        if isinstance(item, nodes.Starred):
            more = protocols.iterate(run, evaluate(run, item.value), item.value, node)
            earlier, plain = run.concatenate(so_far(), more), []
        else:
            plain.append(evaluate(run, item))
    items = so_far()
    if node.kind == "tuple":
        return Sequence("tuple", items)
    return run.new_list(items, node, node.kind)


def _dict(run: Run, node: nodes.Dict) -> Value:
    entries = NO_ENTRIES
    for item in node.items:
        key = evaluate(run, item.key) if item.key else None
        value = evaluate(run, item.value)
        if key is not None:
            entries = entries.with_entry(Entry(key, value, item.key, item.value))
        else:
            entries = entries.updated(value.entries if isinstance(value, Dict) else None)
    return run.new_dict(entries)


def _slice(run: Run, node: nodes.Slice) -> Value:
    parts = (node.lower, node.upper, node.step)
    return SliceValue(*(evaluate(run, part) if part else NONE for part in parts))


def _named(run: Run, node: nodes.NamedExpr) -> Value:
    value = evaluate(run, node.value)
    frame, scope = run.frame, run.frame.scope
    while frame.scope.kind == "comprehension" and frame.scope.parent:
        frame.scope = frame.scope.parent
    targets.assign(run, node.target, value, None)
    frame.scope = scope
    return value


def _opaque(run: Run, node: nodes.Await | nodes.Starred | nodes.FormattedValue) -> Value:
    run.forget(evaluate(run, node.value))
    return UNKNOWN


def _handlers() -> dict[type[nodes.Expr], Callable[[Run, Any], Value]]:
    return {
        nodes.Name: _name,
        nodes.Constant: lambda _, node: Const(node.value, node),
        nodes.Attribute: attributes.evaluate_attribute,
        nodes.Call: calls.evaluate_call,
        nodes.Subscript: subscripts.evaluate_subscript,
        nodes.Slice: _slice,
        nodes.BinOp: operators.evaluate_binary,
        nodes.UnaryOp: operators.evaluate_unary,
        nodes.Compare: operators.evaluate_compare,
        nodes.BoolOp: flow.evaluate_boolean,
        nodes.IfExp: flow.evaluate_if,
        nodes.NamedExpr: _named,
        nodes.FormattedString: _formatted_string,
        nodes.Display: _display,
        nodes.Dict: _dict,
        nodes.Comprehension: loops.evaluate_comprehension,
        nodes.Lambda: functions.make_function,
        nodes.Yield: functions.note_yield,
        nodes.Await: _opaque,
        nodes.Starred: _opaque,
        nodes.FormattedValue: _opaque,
        nodes.UnknownExpr: lambda *_: UNKNOWN,
    }


_HANDLERS: Final = Handlers(_handlers)
