"""The built-ins and methods of Python 2, which 1.x still ran on."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from tf_lsp.fixes import editing
from tf_lsp.fixes.importing import add_import
from tf_lsp.inference.values.base import all_true
from tf_lsp.inference.values.scopes import all_summaries
from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.renaming import Changes, change, is_for_another_release
from tf_lsp.migrate.route import Route
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import parent, walk

_RENAMED: Final = {
    "xrange": "range",
    "raw_input": "input",
    "unicode": "str",
    "basestring": "str",
    "unichr": "chr",
    "long": "int",
}
_MOVED: Final = {"reduce": "functools", "reload": "importlib", "intern": "sys"}
_GONE: Final = ("execfile", "cmp", "apply", "file", "buffer")
_DICT_METHODS: Final = {"iteritems": "items", "itervalues": "values", "iterkeys": "keys"}
# They gave lists.
_LAZY_NOW: Final = ("map", "filter", "zip")
_VIEWS: Final = ("keys", "values", "items")


def update_python(route: Route, names: Names) -> Changes:
    if route.source.tensorflow.is_2x:
        return
    bound = {file: _bound_in(file.source) for file in names.files.values()}
    for draft, file in names.files.items():
        stars = (module for it, found in file.imports.items() if "*" in it.text for module in found)
        own = bound[file].union(*(bound.get(module, ()) for module in stars))
        found = [it for node in walk(file.source) if (it := _ported(draft, names, own, node))]
        if found or any(each.reason == "syntax" for each in draft.original.unparsed):
            found += _as_python_2_meant(draft, names, file, own)
        yield from ((draft, change(edits)) for edits in found)


def _bound_in(source: nodes.Source) -> set[str]:
    parameters = (each.name.id for each in walk(source) if isinstance(each, nodes.Param))
    return {name for _, summary in all_summaries(source) for name in summary.bound}.union(
        parameters
    )


def _ported(draft: Draft, names: Names, bound: set[str], node: nodes.Node) -> list[nodes.Edit]:
    if isinstance(node, nodes.Name) and node.id not in bound:
        is_called = node.id in (*_MOVED, *_GONE) and isinstance(parent(node), nodes.Call)
        if not (is_called or node.id in _RENAMED) or is_for_another_release(node):
            return []
        if node.id in _RENAMED:
            return [editing.replace(node, _RENAMED[node.id])]
        if node.id in _MOVED:
            return add_import(f"from {_MOVED[node.id]} import {node.id}", node)
        draft.leave(f"Python 3 has no `{node.id}`", "Port it by hand.", node.span.start)
    if isinstance(node, nodes.Call) and isinstance(method := node.func, nodes.Attribute):
        name = method.attr.id
        is_old = name == "has_key" or (name in _DICT_METHODS and not node.args)
        if not is_old or name in names.receivers.defined or is_for_another_release(node):
            return []
        if name in _DICT_METHODS:
            return [editing.replace(method.attr, _DICT_METHODS[name])]
        draft.leave("Python 3 has no `has_key`", "Use `in`.", node.span.start)
    return []


def _as_python_2_meant(
    draft: Draft, names: Names, file: FileBindings, bound: set[str]
) -> Iterator[list[nodes.Edit]]:
    """For a file that has shown itself to be Python 2."""
    is_true_division = any(each.path == "__future__.division" for each in file.own)
    for node in walk(file.source):
        if isinstance(node, nodes.BinOp) and node.op == "/" and not is_true_division:
            verdicts = {_is_whole(names, node.left), _is_whole(names, node.right)}
            if False not in verdicts:
                record = draft.leave if verdicts == {True} else draft.mark
                cause = "In a file for Python 2, `/` rounded whole numbers down"
                record(cause, "Write `//` where that was meant.", node.span.start)
        elif isinstance(node, nodes.Call) and _gave_list(node, bound) and _needs_list(node):
            yield editing.wrap(node, "list(", ")")


def _is_whole(names: Names, node: nodes.Node) -> bool | None:
    if isinstance(node, nodes.Constant):
        return isinstance(node.value, int)
    if isinstance(node, nodes.BinOp):
        return all_true([_is_whole(names, node.left), _is_whole(names, node.right)])
    seen = [each for each in names.receivers.traits(node) if each]
    return any("int" in each for each in seen) if seen else None


def _gave_list(call: nodes.Call, bound: set[str]) -> bool:
    if isinstance(call.func, nodes.Attribute):
        return call.func.attr.id in _VIEWS and isinstance(parent(call), nodes.Subscript)
    return call.func.text in (*_LAZY_NOW, "range") and call.func.text not in bound


def _needs_list(call: nodes.Call) -> bool:
    """It does, unless it is gone through once and on the spot."""
    around = parent(call)
    if isinstance(around, nodes.Assign):
        return not isinstance(around.targets[0], nodes.Display)
    if isinstance(around, nodes.Arg):
        taker = parent(around)
        name = taker.func.text.rpartition(".")[2] if isinstance(taker, nodes.Call) else ""
        return call.func.text != "range" and name in ("len", "array", "asarray", "mean", "constant")
    return isinstance(around, nodes.Subscript | nodes.BinOp | nodes.Return)
