"""Which expressions may be the symbolic tensors of a functional model.

Inference decides where it saw a value. Elsewhere, such as in a library's function that nothing
calls, the tensors are followed from `Input` and from layers through assignments and calls.
"""

from __future__ import annotations

import builtins
from collections.abc import Iterator
from functools import cached_property
from typing import Final

from tf_lsp.fixes.places import is_stored
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.past import EAGER
from tf_lsp.migrate.receivers import LAYER, MODEL
from tf_lsp.migrate.route import public_name
from tf_lsp.names.bindings import names_bound_by, scope_of
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name, last_name
from tf_lsp.syntax.tree import ancestors, children, parent, walk

_KERAS_TENSOR: Final = "keras.KerasTensor"
# Up to 2.3, a model's tensors were those of any graph.
_HOLDERS: Final = frozenset({"tf.Tensor", "tf.SparseTensor", "list", "tuple", "dict"})
INPUTS: Final = ("keras.Input", "keras.layers.Input")
_PLACEHOLDERS: Final = ("keras.backend.placeholder", "keras2_graph.placeholder")
VALUE_OF: Final = "value_of"
_FUNCTIONS: Final = (nodes.FunctionDef, nodes.Lambda)
_ENDS: Final = ("input", "inputs", "output", "outputs")
_GIVE_ENDS: Final = ("input_of", "output_of", "get_input_at", "get_output_at")
_OF_PYTHON: Final = frozenset({*dir(builtins), *dir(list), *dir(dict)})
# These tell about a tensor, and take a symbolic one in Keras 3 too.
DESCRIBERS: Final = frozenset(
    {"int_shape", "ndim", "dtype", "is_keras_tensor", "is_sparse", "is_tensor", "get_shape"}
)

# A variable with its scope, or an attribute of `self` with its class.
_Place = tuple[object, str]


class SymbolicTensors:
    def __init__(self, names: Names) -> None:
        self._receivers = names.receivers
        files = names.files.values()
        self._paths = {x.node: public_name(x.path) for file in files for x in file.references}
        self._nodes = [node for file in files for node in walk(file.source)]
        self._functions: dict[str, list[nodes.FunctionDef]] = {}
        for node in self._nodes:
            if isinstance(node, nodes.FunctionDef):
                self._functions.setdefault(node.name.id, []).append(node)
        self._places: set[_Place] = set()
        flows = [flow for node in self._nodes for flow in self._flows(node)]
        while reached := {
            place for value, place in flows if place not in self._places and self.may_hold(value)
        }:
            self._places |= reached

    def may_hold(self, node: nodes.Node) -> bool:
        seen = self._receivers.traits(node)
        if any(_KERAS_TENSOR in each for each in seen):
            return True
        if seen and all(EAGER in each or each.isdisjoint(_HOLDERS) for each in seen):
            return False
        match node:
            case nodes.Name():
                return _place_of(node) in self._places
            case nodes.Attribute() if node.attr.id in _ENDS:
                return any(self._receivers.may_be(node.value, kind) for kind in (MODEL, LAYER))
            case nodes.Attribute():
                return _place_of(node) in self._places
            case nodes.Call() if self._makes_one(node):
                return not self._is_inside_layer(node)
            case nodes.Call() if called_name(node) in _GIVE_ENDS:
                return True
            case nodes.Call():
                is_described = called_name(node) in (*DESCRIBERS, "len", "as_dtype", VALUE_OF)
                return not is_described and any(map(self.may_hold, node.args))
            case nodes.Subscript():
                return self.may_hold(node.value)
            case nodes.Lambda():
                return False
        return any(map(self.may_hold, children(node)))

    @cached_property
    def escapes(self) -> bool:
        """Whether one is handed to a callable of which nothing is known."""
        return any(self._is_open(x) for x in self._nodes if isinstance(x, nodes.Call))

    def _is_open(self, call: nodes.Call) -> bool:
        is_named = call.func in self._paths or called_name(call) in self._receivers.defined
        is_variable = isinstance(call.func, nodes.Name | nodes.Attribute | nodes.Subscript)
        if is_named or not is_variable or self._receivers.is_a(call.func, LAYER):
            return False
        return called_name(call) not in _OF_PYTHON and any(map(self.may_hold, call.args))

    def captured(self) -> Iterator[tuple[nodes.Node, bool]]:
        """Those that a function reads from outside itself, although it is Keras that calls it.

        Each comes with whether that function computes a loss or metric.
        """
        calls = (node for node in self._nodes if isinstance(node, nodes.Call))
        # What only a loss calls, Keras calls too.
        called = {called_name(each) for each in calls if not self._is_in_loss(each)}
        for node in self._nodes:
            if not isinstance(node, nodes.Name | nodes.Attribute):
                continue
            if (place := _place_of(node)) not in self._places or is_stored(node):
                continue
            function = next((x for x in ancestors(node) if isinstance(x, _FUNCTIONS)), None)
            if function is None or place[0] is function or not self.may_hold(node):
                continue
            if isinstance(place[0], nodes.Comprehension) or not self._is_read_whole(parent(node)):
                continue
            if isinstance(node, nodes.Name) and self._is_in_layers_method(function):
                yield node, True
                continue
            if isinstance(function, nodes.FunctionDef) and function.name.id in called:
                continue
            params = [x for x in function.params if x.name.id != "self" and x.default is None]
            is_loss = len(params) == 2 and self._is_handed_on(function)
            if is_loss or isinstance(node, nodes.Name):
                yield node, is_loss

    def _is_in_loss(self, call: nodes.Call) -> bool:
        function = next((x for x in ancestors(call) if isinstance(x, nodes.FunctionDef)), None)
        params = [x.name.id for x in function.params if x.name.id != "self"] if function else []
        if not function or len(params) != 2:
            return False
        return params[0] == "y_true" or function.name.id.endswith("loss")

    def _is_in_layers_method(self, function: nodes.Node) -> bool:
        """Of a layer that adds a loss, and so runs inside a model that is compiled."""
        layer = parent(function)
        is_layer = self._receivers.derives_from(layer, LAYER) and function.text[4:6] != "__"
        parts = walk(layer) if layer and is_layer else ()
        return any(called_name(each) == "add_loss" for each in parts)

    def _is_handed_on(self, function: nodes.FunctionDef | nodes.Lambda) -> bool:
        if isinstance(function, nodes.Lambda):
            return True
        uses = (x for x in self._nodes if isinstance(x, nodes.Name | nodes.Attribute))
        return any(last_name(each) == function.name.id for each in uses)

    def _is_read_whole(self, around: nodes.Node | None) -> bool:
        call = parent(around) if isinstance(around, nodes.Arg) else None
        is_described = call is not None and called_name(call) in (*DESCRIBERS, VALUE_OF)
        return not is_described and not isinstance(around, nodes.Attribute)

    def _makes_one(self, call: nodes.Call) -> bool:
        """`Input(...)`, or a layer that is applied as it is made."""
        if isinstance(call.func, nodes.Call):
            is_known = self._paths.get(call.func.func, "").startswith("keras.layers.")
            return is_known or bool(self._receivers.is_a(call.func, LAYER))
        return self._paths.get(call.func) in (*INPUTS, *_PLACEHOLDERS)

    def _is_inside_layer(self, node: nodes.Node) -> bool:
        return any(
            isinstance(each, nodes.FunctionDef) and each.name.id == "call"
            for each in ancestors(node)
        )

    def _flows(self, node: nodes.Node) -> Iterator[tuple[nodes.Node, _Place]]:
        """Pairs of an expression and a place that gets what it holds."""
        match node:
            case nodes.Assign(value=nodes.Expr() as value):
                yield from ((value, x) for target in node.targets for x in _places_in(target))
            case nodes.AugAssign():
                yield from ((node.value, place) for place in _places_in(node.target))
            case nodes.For() | nodes.ForClause():
                yield from ((node.iter, place) for place in _places_in(node.target))
            case nodes.Call(func=nodes.Attribute() as method) if method.attr.id == "append":
                yield from ((node, place) for place in _places_in(method.value))
            case nodes.Call() if self._makes_one(node):
                # What a new layer is applied to is symbolic too.
                given = (arg.value for arg in node.args[:1] if isinstance(node.func, nodes.Call))
                yield from ((node, place) for each in given for place in _places_in(each))
            case nodes.Call():
                yield from self._passed(node)

    def _passed(self, call: nodes.Call) -> Iterator[tuple[nodes.Node, _Place]]:
        name = None if call.func in self._paths else called_name(call)
        for function in self._functions.get(name or "", ()):
            params = [each.name.id for each in function.params]
            if isinstance(parent(function), nodes.ClassDef):
                params = params[1:]
            for index, arg in enumerate(call.args):
                names = [arg.keyword.id] if arg.keyword else params[index : index + 1]
                yield from ((arg, (function, each)) for each in names)


def _place_of(node: nodes.Name | nodes.Attribute) -> _Place:
    if isinstance(node, nodes.Name):
        return scope_of(node.id, node) or node.source, node.id
    owners = (each for each in ancestors(node) if isinstance(each, nodes.ClassDef))
    return next(owners, node.source), node.text


def _places_in(target: nodes.Node) -> Iterator[_Place]:
    if isinstance(target, nodes.Subscript):
        yield from _places_in(target.value)
    elif isinstance(target, nodes.Attribute):
        yield _place_of(target)
    else:
        for name in names_bound_by([target]):
            yield scope_of(name, target) or target.source, name
