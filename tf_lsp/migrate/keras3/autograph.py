"""What a layer's `call` could do in Keras 2: use AutoGraph, be a `tf.function`, make layers."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from functools import partial
from typing import Final

from tf_lsp.fixes import editing
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.flows import Flows, reached
from tf_lsp.migrate.keras3.calls import decorated, library_calls, path_of
from tf_lsp.migrate.keras3.layers import HAS_WEIGHTS, makes_own_layer
from tf_lsp.migrate.keras3.symbolic import DESCRIBERS
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.receivers import LAYER
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.migrate.spelling import spell_path
from tf_lsp.names.bindings import FileBindings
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
    flows, tensors = Flows(names), _tensors(names)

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


def _tensors(names: Names) -> set[nodes.Node]:
    return {
        call
        for file in names.files.values()
        for call, name in library_calls(file)
        if _GIVES_TENSOR.fullmatch(name)
        and called_name(call) not in _GIVES_NONE
        and "initializer" not in name
    }


def port_calls(route: Route, names: Names) -> Changes:
    """Keras 3 builds a layer by a trial of `call`, and lets it make no state afterwards."""
    tensors = _tensors(names)
    for draft, file in names.files.items():
        makers = {call for call, name in library_calls(file) if HAS_WEIGHTS.search(name)}
        for layer in walk_statements(file.source.body):
            if not isinstance(layer, nodes.ClassDef):
                continue
            methods = {x.name.id: x for x in layer.body if isinstance(x, nodes.FunctionDef)}
            if "call" not in methods or not names.receivers.derives_from(layer, LAYER):
                continue
            if build := methods.get("build"):
                parts = walk(list(reached([build], partial(_methods_called, methods))))
                if not tensors.isdisjoint(parts):
                    path = "keras2_layers.outside_graphs"
                    yield draft, change(decorated(route, file, build, path))
            for method in reached([methods["call"]], partial(_methods_called, methods)):
                yield draft, change(_after_building(route, names, file, method))
                if method.name.id != "build" and _makes_state(names, method, makers):
                    path = "keras2_layers.making_layers"
                    yield draft, change(decorated(route, file, method, path))


def _methods_called(
    methods: Mapping[str, nodes.FunctionDef], caller: nodes.Node
) -> list[nodes.FunctionDef]:
    called = (each.func.text for each in walk(caller) if isinstance(each, nodes.Call))
    return [methods[x[5:]] for x in called if x.startswith("self.") and x[5:] in methods]


def _after_building(
    route: Route, names: Names, file: FileBindings, method: nodes.FunctionDef
) -> list[nodes.Edit]:
    """A method whose graph the project asks for has to stay a `tf.function`."""
    outer = next(iter(method.decorators), None)
    if outer is None or path_of(file, getattr(outer, "func", outer)) != "tf.function":
        return []
    if names.mentions(rf"\.{method.name.id}\.get_concrete|signatures\s*=.*\.{method.name.id}\b"):
        return []
    found = spell_path(route, file, method, "keras2_layers.traced_once_built")
    edits = editing.insert_statement_before(method, f"@{found.text}") if found else []
    return [*edits, *found.edits] if found and edits else []


def _makes_state(names: Names, method: nodes.Node, makers: Collection[nodes.Node]) -> bool:
    stores = (x for x in walk(method) if isinstance(x, nodes.Assign) and x.text.startswith("self."))
    return any(
        each in makers or called_name(each) == "add_weight" or makes_own_layer(names, each)
        for each in (store.value for store in stores)
        if each
    )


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
