"""Python on tensors in a layer's `call`, which Keras 2 handed to AutoGraph and Keras 3 does not."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Final

from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.flows import Flows, reached
from tf_lsp.migrate.keras3.calls import decorated, library_calls
from tf_lsp.migrate.keras3.symbolic import DESCRIBERS
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import children, parent, walk, walk_statements

_GIVES_TENSOR: Final = re.compile(
    r"(tf\.(?!nest\.|executing|get_static)|keras\.backend\.)[a-z_.\d]+"
)
_GIVES_NONE: Final = (
    *DESCRIBERS,
    "image_data_format",
    "floatx",
    "epsilon",
    "backend",
    "unstack",
    "split",
)
_TRACED: Final = ("call", "train_step", "test_step", "predict_step", "update_state", "result")


def convert_traced_code(route: Route, names: Names) -> Changes:
    """The methods and losses that may measure a tensor with `len`, test it or loop over it."""
    if route.leaves_1x:
        return
    flows = Flows(names)
    tensors = {
        call
        for file in names.files.values()
        for call, name in library_calls(file)
        if _GIVES_TENSOR.fullmatch(name) and called_name(call) not in _GIVES_NONE
    }

    def callees(node: nodes.Node) -> list[nodes.FunctionDef]:
        return [x for each in walk(node) for x in flows.callees(each) if not _is_converted(x)]

    for draft, file in names.files.items():
        for function in walk_statements(file.source.body):
            if not isinstance(function, nodes.FunctionDef) or not _is_traced(function):
                continue
            parts = (node for each in reached([function], callees) for node in walk(each))
            if any(_holds(each, tensors) for each in map(_operand, parts) if each):
                edits = decorated(route, file, function, "keras2_layers.with_autograph")
                yield draft, change(edits)


def _is_traced(function: nodes.FunctionDef) -> bool:
    is_loss = [each.name.id for each in function.params[:2]] == ["y_true", "y_pred"]
    is_method = function.name.id in _TRACED and isinstance(parent(function), nodes.ClassDef)
    return (is_loss or is_method) and not _is_converted(function)


def _is_converted(function: nodes.FunctionDef) -> bool:
    return any("function" in each.text for each in function.decorators)


def _operand(node: nodes.Node) -> nodes.Node | None:
    match node:
        case nodes.Branch() | nodes.While() | nodes.IfExp():
            return node.test
        case nodes.For():
            return node.iter
        case nodes.Call(func=nodes.Name(id="len" | "range" | "int" | "float"), args=(*_, last)):
            return last.value
    return None


def _holds(value: nodes.Node, tensors: Collection[nodes.Node]) -> bool:
    return any(each in tensors for each in reached([value], _terms))


def _terms(node: nodes.Node) -> list[nodes.Node]:
    """Those of which one that is a tensor makes the whole a tensor."""
    match node:
        case nodes.Subscript():
            return [node.value]
        case nodes.Compare() if node.ops[0].startswith("is"):
            return []
        case nodes.BinOp() | nodes.UnaryOp() | nodes.BoolOp() | nodes.Compare():
            return children(node)
    return [written_as(node)]
