"""Tests that stand guard: over the release, over a value's type or shape, over a failure."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Final

from tf_lsp.inference.core.catching import EVERYTHING
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.base import Const, Scalar, Unknown, Value
from tf_lsp.inference.values.containers import Dict, List, Sequence
from tf_lsp.inference.values.context import Site
from tf_lsp.inference.values.heap import UNSET, Cell, Changes
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.tensors import Array, Operation, Tensor
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import children, dotted_name, walk

_FAILURE_WORDS: Final = re.compile(r"assert_?\w*raises|^raises$|expectedFailure", re.IGNORECASE)
_OF_VALUES: Final = frozenset(
    {"max", "min", "mean", "sum", "std", "isnan", "isinf", "isfinite", "is_nan", "is_inf"}
    | {"reduce_max", "reduce_min", "reduce_mean", "reduce_sum"}
)
_TYPE_TESTS: Final = frozenset({"isinstance", "hasattr", "getattr", "type", "callable"})


def expects_failure(node: nodes.Expr) -> bool:
    """`assertRaises(...)` and `pytest.raises(...)`, in all their variants."""
    return _names_a_failure(called_name(node) or "")


@lru_cache(maxsize=1024)
def _names_a_failure(name: str) -> bool:
    return _FAILURE_WORDS.search(name) is not None


def catching_everything(site: Site) -> Site:
    return site._replace(catches=site.catches | {EVERYTHING})


def excuse(run: Run, code: Iterable[nodes.Node]) -> None:
    """Functions that this code mentions, and modules that it imports, need not work here."""
    for node in walk(tuple(code)):
        if isinstance(node, nodes.Name | nodes.Identifier):
            run.record_in.excused_names.append(node.id)
        elif isinstance(node, nodes.Import | nodes.ImportFrom):
            run.record_in.excused_imports.append(node)


def narrow(run: Run, test: nodes.Node) -> list[tuple[Cell[Value], Value]]:
    """Hide the values that an undecided test looks into, as each branch may be for other ones.

    Gives each cell with its old value, for `restore`.
    """
    hidden: list[tuple[Cell[Value], Value]] = []
    for subject, by_type in _subjects_of(test):
        cell = _cell_of(run, subject)
        if cell is None or cell.value is UNSET:
            continue
        old = cell.value
        is_object = isinstance(old, Instance | List | Dict)
        is_data = isinstance(old, Tensor | Array | Operation | Const | Scalar | Sequence)
        if run.sketching and isinstance(old, Tensor | Scalar):
            continue  # a named shape holds in both branches
        if by_type if is_object else is_data:
            stand_in: Value = Unknown("examined by a test that could go either way")
            if type(old) is Tensor and old.contents is None and _only_reads_values(test, subject):
                continue
            if isinstance(old, Array) and old.shape and _only_reads_values(test, subject):
                stand_in = Array(old.dtype, old.shape, old.origin)
            elif isinstance(old, Array) and _has_rows(old) and _only_counts_rows(test, subject):
                stand_in = old.with_rows(None)
            if is_object:
                run.forget(old)
            run.heap.write(cell, stand_in)
            hidden.append((cell, old))
    return hidden


def _only_reads_values(test: nodes.Node, subject: nodes.Node) -> bool:
    """Whether the test asks about an array's elements alone, as `x.max() > 1` does."""
    name, parts = dotted_name(subject), list(walk(test))
    calls = (x for x in parts if isinstance(x, nodes.Call) and called_name(x) in _OF_VALUES)
    read = {
        each.args[0].value if each.args else getattr(each.func, "value", None) for each in calls
    }
    return all(each in read for each in parts if dotted_name(each) == name)


def _has_rows(array: Array) -> bool:
    """The length of a short vector may be asked to tell one example from a batch."""
    return array.shape == (None,) or len(array.shape or ()) > 1


def _only_counts_rows(test: nodes.Node, subject: nodes.Node) -> bool:
    """Whether the test asks if the data is used up, which says nothing of what a row is like."""
    name, parts = dotted_name(subject), list(walk(test))
    comparisons = (each for each in parts if isinstance(each, nodes.Compare))
    counted = {
        table
        for comparison in filter(_compares_amounts, comparisons)
        for table in map(_counted, walk(comparison))
    }
    return all(each in counted for each in parts if dotted_name(each) == name)


def _compares_amounts(comparison: nodes.Compare) -> bool:
    """Equality with anything but 0 may pick one particular shape."""
    sides = (comparison.left, *comparison.comparators)
    is_equality = all(op in ("==", "!=") for op in comparison.ops)
    return not is_equality or any(isinstance(x, nodes.Constant) and x.value == 0 for x in sides)


def _counted(node: nodes.Node) -> nodes.Node | None:
    """`x` in `len(x)` and in `x.shape[0]`."""
    match node:
        case nodes.Call(func=nodes.Name(id="len"), args=(nodes.Arg(value=table),)):
            return table
        case nodes.Subscript(
            value=nodes.Attribute(value=table, attr=nodes.Identifier(id="shape")),
            index=nodes.Constant(value=0),
        ):
            return table
    return None


def restore(run: Run, hidden: list[tuple[Cell[Value], Value]], ends: list[Changes]) -> None:
    """Bring back the values that no branch has replaced."""
    for cell, old in hidden:
        if not any(cell in end for end in ends):
            run.heap.write(cell, old)


@lru_cache(maxsize=1024)
def _subjects_of(test: nodes.Node) -> tuple[tuple[nodes.Node, bool], ...]:
    """A test inside loops is met many times."""
    return tuple(_examined(test))


def _examined(
    node: nodes.Node, *, inside: bool = False, by_type: bool = False
) -> Iterator[tuple[nodes.Node, bool]]:
    """The names and attributes that the test passes to a call, or reads a part of."""
    if inside and isinstance(node, nodes.Name | nodes.Attribute):
        yield node, by_type
    if isinstance(node, nodes.Call):
        yield from _examined(node.func, inside=inside)
        for arg in node.args:
            yield from _examined(
                arg.value, inside=True, by_type=dotted_name(node.func) in _TYPE_TESTS
            )
    elif isinstance(node, nodes.Attribute):
        yield from _examined(node.value, inside=True)
    elif isinstance(node, nodes.Subscript):
        # `table[name].dtype` asks about a column, and not about its name.
        yield from _examined(node.value, inside=inside)
        yield from _examined(node.index)
    else:
        for child in children(node):
            yield from _examined(child, inside=inside)


def _cell_of(run: Run, node: nodes.Node) -> Cell[Value] | None:
    scope = run.frame.scope
    if isinstance(node, nodes.Name):
        return scope.cell_of(node.id)
    if isinstance(node, nodes.Attribute) and isinstance(node.value, nodes.Name):
        owner = scope.find(node.value.id)
        return owner.attributes.get(node.attr.id) if isinstance(owner, Instance) else None
    return None
