"""Names that NumPy and Python dropped, since a new TensorFlow brings new ones of those too."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from tf_lsp.api import behaviours
from tf_lsp.fixes import editing
from tf_lsp.fixes.importing import add_import
from tf_lsp.fixes.templates import call_of
from tf_lsp.inference.values.scopes import summary_of
from tf_lsp.migrate.keras3.calls import as_function, method_calls
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.past import defining
from tf_lsp.migrate.receivers import ARRAY
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import parent, walk

_BUILTINS: Final = {
    f"numpy.{name}": name for name in ("int", "float", "complex", "object", "str")
} | {"numpy.unicode": "str", "numpy.long": "int"}
_RENAMED: Final = {
    "numpy.bool": "bool_",
    "numpy.bool8": "bool_",
    "numpy.float_": "float64",
    "numpy.complex_": "complex128",
    "numpy.string_": "bytes_",
    "numpy.unicode_": "str_",
    "numpy.Inf": "inf",
    "numpy.Infinity": "inf",
    "numpy.infty": "inf",
    "numpy.NaN": "nan",
    "numpy.NAN": "nan",
    "numpy.product": "prod",
    "numpy.cumproduct": "cumprod",
    "numpy.alltrue": "all",
    "numpy.sometrue": "any",
    "numpy.round_": "round",
    "numpy.mat": "asmatrix",
    "numpy.trapz": "trapezoid",
    "numpy.PINF": "inf",
    "numpy.row_stack": "vstack",
    "numpy.int0": "intp",
    "numpy.longfloat": "longdouble",
    "numpy.cfloat": "complex128",
    "time.clock": "perf_counter",
}
# They are still classes to test against, and no longer stand for a dtype.
_ABSTRACT_DTYPES: Final = {
    "numpy.integer": "int_",
    "numpy.signedinteger": "int_",
    "numpy.unsignedinteger": "uint",
    "numpy.floating": "float64",
    "numpy.inexact": "float64",
    "numpy.number": "float64",
    "numpy.complexfloating": "complex128",
}
# These give a tuple where they gave a list, the last three only of several arrays.
_GAVE_LISTS: Final = {
    **dict.fromkeys(("numpy.meshgrid", "numpy.broadcast_arrays"), 1),
    **dict.fromkeys(("numpy.atleast_1d", "numpy.atleast_2d", "numpy.atleast_3d"), 2),
}
_TAKE_EITHER: Final = ("array", "asarray", "concatenate", "dstack", "hstack", "stack", "vstack")
_DTYPE_SECOND: Final = ("array", "asarray", "empty", "ones", "zeros")


def update_companions(route: Route, names: Names) -> Changes:
    if route.target.tensorflow not in behaviours.NEWER_NUMPY_AND_PYTHON:
        return
    for draft, file in names.files.items():
        rebound = summary_of(file.source).bound
        for link in (link for each in file.references for link in each.links):
            node = link.node
            if not isinstance(node, nodes.Attribute):
                continue
            if link.path in _BUILTINS and _BUILTINS[link.path] not in rebound:
                yield draft, change([editing.replace(node, _BUILTINS[link.path])])
            elif link.path in _RENAMED:
                yield draft, change([editing.replace(node.attr, _RENAMED[link.path])])
            elif link.path in _ABSTRACT_DTYPES and _is_given_as_dtype(node):
                yield draft, change([editing.replace(node.attr, _ABSTRACT_DTYPES[link.path])])
            elif link.path in _GAVE_LISTS and (call := call_of(node)) and "list" not in rebound:
                given = [each for each in call.args if not each.keyword]
                if len(given) >= _GAVE_LISTS[link.path] and not _takes_any_sequence(call):
                    yield draft, change(editing.wrap(call, "list(", ")"))
            elif link.path == "numpy.in1d" and (call := call_of(node)):
                # `isin` keeps the shape of its first argument.
                edits = [editing.replace(node.attr, "isin"), editing.insert_after(call, ".ravel()")]
                yield draft, change(edits)
            elif link.path == "inspect.getargspec" and _reads_shared_field(call_of(node)):
                yield draft, change([editing.replace(node.attr, "getfullargspec")])
            elif link.path == "numpy.NINF":
                yield draft, change([editing.replace(node, f"(-{node.value.text}.inf)")])
            elif link.path == "numpy.math" and "math" not in rebound - _math_import(file):
                added = [] if "math" in rebound else add_import("import math", node)
                yield draft, change([editing.replace(node, "math"), *added])
            elif link.path in ("numpy.asscalar", "numpy.asfarray"):
                yield draft, change(_spelled_out(node, call_of(node)))
            elif link.path == "numpy.fromstring" and _reads_bytes(call_of(node)):
                # A copy, because the old function's result could be written to.
                whole = call_of(node) or node
                edits = [
                    editing.replace(node.attr, "frombuffer"),
                    editing.insert_after(whole, ".copy()"),
                ]
                yield draft, change(edits)
        yield from ((draft, change(edits)) for edits in _appended_rows(route, names, file))
        if "tostring" in file.source.text:
            yield from ((draft, change([edit])) for edit in _tostring_calls(names, file.source))


def _appended_rows(route: Route, names: Names, file: FileBindings) -> Iterator[list[nodes.Edit]]:
    """A list's `append` gives nothing, so one whose result is kept is most likely a table's."""
    if "pandas" not in names.imported:
        return
    functions = {each.node for each in file.references}
    for call, method in method_calls(file, "append"):
        is_kept = isinstance(
            parent(call), nodes.Assign | nodes.Return | nodes.Attribute | nodes.Arg
        )
        seen = names.receivers.traits(method.value)
        may_be_table = not any("list" in each or defining("append") in each for each in seen)
        if is_kept and may_be_table and call.args and method not in functions:
            yield as_function(route, file, call, "v1_pandas.append")


def _is_given_as_dtype(node: nodes.Node) -> bool:
    argument = parent(node)
    call = parent(argument) if argument else None
    if not isinstance(argument, nodes.Arg) or not isinstance(call, nodes.Call):
        return False
    if argument.keyword:
        return argument.keyword.id == "dtype"
    name = called_name(call)
    return name == "astype" or (name in _DTYPE_SECOND and argument is not call.args[0])


def _takes_any_sequence(result: nodes.Node) -> bool:
    match parent(result):
        case nodes.Assign(targets=targets):
            return all(isinstance(each, nodes.Display) for each in targets)
        case nodes.Arg() as arg:
            return bool(arg.star) or called_name(parent(arg)) in (*_TAKE_EITHER, "list", "tuple")
        case nodes.Subscript(index=index):
            return not isinstance(index, nodes.Slice)
    return False


def _math_import(file: FileBindings) -> set[str]:
    return {each.name for each in file.own if each.path == "math"}


def _spelled_out(function: nodes.Attribute, call: nodes.Call | None) -> list[nodes.Edit]:
    if call is None or len(call.args) != 1:
        return []
    if function.attr.id == "asscalar":
        return [editing.replace(call, f"{editing.as_operand(call.args[0].value)}.item()")]
    return [editing.replace(function.attr, "asarray"), *editing.add_argument(call, "dtype=float")]


def _reads_shared_field(call: nodes.Call | None) -> bool:
    """The full result is longer, and has another name for `keywords`."""
    around = parent(call) if call else None
    if isinstance(around, nodes.Attribute):
        return around.attr.id in ("args", "varargs", "defaults")
    return isinstance(around, nodes.Subscript) and around.index.text in ("0", "1", "2", "3")


def _reads_bytes(call: nodes.Call | None) -> bool:
    if call is None:
        return False
    return len(call.args) < 4 and all(
        not arg.keyword or arg.keyword.id != "sep" for arg in call.args
    )


def _tostring_calls(names: Names, source: nodes.Source) -> list[nodes.Edit]:
    """With no arguments it is an array's method; XML's function of that name takes one."""
    return [
        editing.replace(node.func.attr, "tobytes")
        for node in walk(source)
        if isinstance(node, nodes.Call) and not node.args
        if isinstance(node.func, nodes.Attribute) and node.func.attr.id == "tostring"
        if "tostring" not in names.receivers.defined or names.receivers.is_a(node.func.value, ARRAY)
    ]
