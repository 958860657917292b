"""Which values depend on the release, so that a test of one may choose code for another release.

`Run.release_reads` counts the reads of such values. A variable that is assigned one passes it on.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Final

from tf_lsp.api.backends import BACKEND_FUNCTION, BACKEND_VARIABLE
from tf_lsp.api.index import Api, load_api
from tf_lsp.api.packages import has_backends, skips_test, tells_release
from tf_lsp.inference import journal, limits
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.base import Unknown, Value, as_str
from tf_lsp.inference.values.heap import Cell
from tf_lsp.inference.values.objects import ApiValue, Class, External, Function, Instance, Module
from tf_lsp.inference.values.scopes import Scope, Summary, summary_of
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import Role, last_name
from tf_lsp.syntax.tree import walk, walk_statements

_VERSION_ATTRIBUTES: Final = frozenset({"__version__", "VERSION"})
_NEVER_FLAGS: Final = (Tensor, Instance, Class, Function, ApiValue, Module)


def note_attribute(run: Run, owner: Value, name: str) -> None:
    if isinstance(owner, (External, ApiValue)):
        run.release_reads += tells_release(name)
    elif isinstance(owner, Unknown):
        run.release_reads += name in _VERSION_ATTRIBUTES
    elif run.release_cells:
        run.release_reads += _attribute_cell(owner, name) in run.release_cells


def note_key(run: Run, key: Value) -> None:
    """Something outside the program, such as the environment, is asked for this key."""
    run.release_reads += as_str(key) == BACKEND_VARIABLE


def api_for_uncalled_code(run: Run) -> Api:
    """In a program that chooses between backends, such code may be meant for any of them."""
    release = run.api.release
    chooses = has_backends(run.api) and run.mentions(BACKEND_FUNCTION, roles=Role.CALL)
    return load_api(release._replace(backend=None)) if chooses else run.api


def note_import(run: Run, module: Value, exported_name: str, bound: Cell[Value]) -> None:
    if isinstance(module, Module):
        depends = module.scope.cells.get(exported_name) in run.release_cells
    else:
        depends = not isinstance(module, ApiValue) or exported_name in _VERSION_ATTRIBUTES
        depends = depends and tells_release(exported_name)
    if depends:
        run.release_reads += 1
        _add_cell(run, bound)


def _attribute_cell(owner: Value | None, name: str) -> Cell[Value] | None:
    if isinstance(owner, Module):
        return owner.scope.cell_of(name)
    if isinstance(owner, Instance):
        return owner.attributes.get(name) or _attribute_cell(owner.cls, name)
    bases = owner.mro if isinstance(owner, Class) else ()
    return next((x.cells[name] for x in bases if isinstance(x, Class) and name in x.cells), None)


def _cell_of(scope: Scope, node: nodes.Node) -> Cell[Value] | None:
    if isinstance(node, nodes.Attribute):
        return _attribute_cell(named_value(scope, node.value), node.attr.id)
    return scope.cell_of(node.id) if isinstance(node, nodes.Name) else None


def named_value(scope: Scope, node: nodes.Node) -> Value | None:
    """What a variable, or an attribute that the program assigned, holds. Nothing is run."""
    cell = _cell_of(scope, node)
    return cell.value if cell and isinstance(cell.value, Value) else None


def mark(run: Run, target: nodes.Expr) -> None:
    """The target was just given a value that depends on the release."""
    if isinstance(target, nodes.Display):
        for item in target.items:
            mark(run, item)
        return
    mark_cell(run, _cell_of(run.frame.scope, target))


def mark_cell(run: Run, cell: Cell[Value] | None) -> None:
    if cell and not isinstance(cell.value, _NEVER_FLAGS):
        _add_cell(run, cell)


def _add_cell(run: Run, cell: Cell[Value]) -> None:
    if cell not in run.release_cells:
        journal.alter(run, "release_cells", run.release_cells | {cell})


def mark_flags(run: Run, choice: nodes.Stmt) -> None:
    """A constant that is assigned in one arm of a choice between releases records that choice."""
    for statement in walk_statements((choice,)):
        match statement:
            case nodes.Assign(value=nodes.Constant()):
                for target in statement.targets:
                    mark(run, target)


def calls_release_test(run: Run, test: nodes.Node) -> bool:
    """Whether it calls a helper that reads the release, where calls are no longer followed."""
    if run.steps <= run.step_limit and run.frame.scope.source is run.source:
        return False
    callees = (named_value(run.frame.scope, each) for each in _called_in(test))
    return any(
        _reads_release(run, callee, summary)
        for callee in callees
        if isinstance(callee, Function)
        for summary in _summaries(run, callee.node)
        if summary.size <= limits.FOREIGN_FUNCTION_NODES
    )


@lru_cache(maxsize=1024)
def _called_in(test: nodes.Node) -> tuple[nodes.Expr, ...]:
    return tuple(each.func for each in walk(test) if isinstance(each, nodes.Call))


def may_read_release(run: Run, statement: nodes.Unparsed) -> bool:
    cells = map(run.frame.scope.cell_of, statement.names)
    is_direct = not _VERSION_ATTRIBUTES.isdisjoint(statement.names)
    return is_direct or not run.release_cells.isdisjoint(cells)


def may_be_skipped(run: Run, scope: Scope, decorators: Iterable[nodes.Expr]) -> bool:
    """Whether a decorator may keep a test from running, or from having to pass."""
    for decorator in decorators:
        head = decorator.func if isinstance(decorator, nodes.Call) else decorator
        value = named_value(scope, head)
        if isinstance(value, Function):
            summaries = _summaries(run, value.node)
            if any(_reads_release(run, value, each) for each in summaries):
                return True
            names = [name for each in summaries for name in each.attributes]
        else:
            names = [value.path.rpartition(".")[2] if isinstance(value, External) else ""]
            names.append(last_name(head) or "")
        if any(tells_release(name) or skips_test(name) for name in names):
            return True
    return False


def _summaries(run: Run, function: nodes.FunctionDef | nodes.Lambda) -> list[Summary]:
    """Of the function and of those inside it. The result of the run now rests on them."""
    run.heap.dependencies.note_body(function)
    summary = summary_of(function)
    return [summary, *(each for inner in summary.functions for each in _summaries(run, inner))]


def _reads_release(run: Run, function: Function, summary: Summary) -> bool:
    cells = map(function.closure.cell_of, summary.read - summary.bound)
    is_direct = not _VERSION_ATTRIBUTES.isdisjoint(summary.attributes)
    return is_direct or not run.release_cells.isdisjoint(cells)
