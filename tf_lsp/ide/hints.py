"""Inlay hints: dtype and shape after assignments, and what `Session.run` returns."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from tf_lsp.ide.hint_kinds import HintKinds
from tf_lsp.ide.labels import LINE_BUDGET, fitted, is_telling, label
from tf_lsp.ide.markup import shortened
from tf_lsp.ide.readings import Shapes, Shown, targets_of
from tf_lsp.ide.sessions import is_session
from tf_lsp.ide.view import View
from tf_lsp.inference.values.base import Unknown, Value
from tf_lsp.inference.values.describe import describe
from tf_lsp.inference.values.nests import leaves
from tf_lsp.inference.values.objects import BoundMethod, External, Function, LibraryMethod
from tf_lsp.syntax import nodes
from tf_lsp.syntax.nodes import Span
from tf_lsp.syntax.tree import children, walk, walk_statements


class Hint(NamedTuple):
    offset: int
    label: str


class _Shape(NamedTuple):
    offset: int
    mark: str
    shown: Shown


def hints(view: View, span: Span, kinds: HintKinds) -> list[Hint]:
    if not any(kinds) or not view.uses_tensorflow:
        return []
    found: list[Hint] = []
    shapes: list[_Shape] = []
    for statement in walk_statements(view.source.body):
        if statement.span.start > span.end or statement.span.end < span.start:
            continue
        calls = _own_calls(statement)
        runs = [call for call in calls if _is_run(view, call)]
        fetches = isinstance(statement, nodes.Assign) and statement.value in runs
        if kinds.shapes:
            with view.shapes() as known:
                shapes += _on_layers(view, known, calls)
                shapes += () if fetches else _on_targets(known, statement)
        if kinds.session_run:
            fetched = list(_on_fetched(view, statement)) if fetches else []
            shapes += fetched
            found += _on_runs(view, runs[1:] if fetched else runs)
    found += _labelled(shapes, view.source.text)
    return sorted(hint for hint in found if span.start <= hint.offset <= span.end)


def _on_targets(known: Shapes, statement: nodes.Stmt) -> Iterator[_Shape]:
    found = [_Shape(each.span.end, ":", known.at(each)) for each in targets_of(statement)]
    telling = [each for each in found if is_telling(each.shown.value)]
    if len(found) == len(telling) > 1 and len({label(each.shown) for each in found}) == 1:
        yield found[-1]._replace(mark=f": {len(found)} ×")
    else:
        yield from telling


def _on_fetched(view: View, statement: nodes.Stmt) -> Iterator[_Shape]:
    """The check knows the shapes that were fed."""
    for target in targets_of(statement):
        if is_telling(value := view.value_of(target)):
            yield _Shape(target.span.end, ":", Shown(value))


def _on_layers(view: View, known: Shapes, calls: list[nodes.Call]) -> Iterator[_Shape]:
    # A layer that is applied on the spot has the hint of the name that takes its result.
    applied = {call.func for call in calls}
    for call in calls:
        if call in applied or not _may_be_layer_class(view.value_of(call.func)):
            continue
        shown = known.output_of(call)
        if is_telling(shown.value) and not is_telling(known.at(call).value):
            yield _Shape(call.span.end, "→", shown)


def _may_be_layer_class(callee: Value) -> bool:
    """Asking the sketch would run each of a file's `return network(depth=50)` for no hint."""
    is_builtin = isinstance(callee, External) and callee.inert
    return not is_builtin and not isinstance(callee, Function | BoundMethod | LibraryMethod)


def _on_runs(view: View, runs: list[nodes.Call]) -> Iterator[Hint]:
    for call in runs:
        result = view.value_of(call)
        if not all(isinstance(leaf, Unknown) for leaf in leaves(result)):
            room = LINE_BUDGET // len(runs) - len("→ ")
            yield Hint(call.span.end, f"→ {shortened(describe(result), room)}")


def _labelled(shapes: list[_Shape], source: str) -> Iterator[Hint]:
    shapes.sort(key=lambda each: each.offset)
    for _, group in groupby(shapes, key=lambda each: source.rfind("\n", 0, each.offset)):
        line = list(group)
        labels = fitted(
            [each.shown for each in line], LINE_BUDGET - sum(len(x.mark) + 1 for x in line)
        )
        for each, text in zip(line, labels, strict=True):
            yield from [Hint(each.offset, f"{each.mark} {text}")] if text else []


def _own_calls(statement: nodes.Stmt) -> list[nodes.Call]:
    """The outermost first. Those of the blocks inside it are left out."""
    own = [child for child in children(statement) if isinstance(child, nodes.Expr)]
    return [node for node in walk(own) if isinstance(node, nodes.Call)]


def _is_run(view: View, call: nodes.Call) -> bool:
    method = call.func
    return (
        isinstance(method, nodes.Attribute)
        and method.attr.id == "run"
        and is_session(view.value_of(method.value))
    )
