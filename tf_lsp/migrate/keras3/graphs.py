"""The backend's graph: gradients, placeholders, functions with updates, and sessions with feeds."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from tf_lsp.api.replacements.lookup import V1, is_within
from tf_lsp.fixes import editing
from tf_lsp.fixes.places import bound_target, is_stored
from tf_lsp.fixes.templates import call_of
from tf_lsp.migrate.destinations import NEED_NO_GRAPH
from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.keras3.calls import (
    argument_of,
    as_function,
    library_calls,
    method_calls,
    respelled,
)
from tf_lsp.migrate.keras3.own_optimizers import is_in_optimizer
from tf_lsp.migrate.keras3.symbolic import INPUTS, SymbolicTensors
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.receivers import LAYER, MODEL
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import last_name
from tf_lsp.syntax.tree import ancestors, parent, walk

_AT_NODE: Final = tuple(f"get_{end}put{x}_at" for end in ("in", "out") for x in ("", "_shape"))
_OF_OPTIMIZERS: Final = ("get_updates", "get_gradients")
_GRADIENTS: Final = ("tf.gradients", "keras.backend.gradients")
_UPDATES: Final = re.compile(r"keras\.backend\.(update(_add|_sub)?|moving_average_update)")
_SHAPES: Final = ("input_shape", "output_shape")
_NO_EAGER: Final = "tf.disable_eager_execution"


def port_graphs(route: Route, names: Names) -> Changes:
    for draft, file in names.files.items():
        edits = [*_edits(route, names, file), *_shapes(route, names, draft)]
        yield from ((draft, change(each)) for each in edits)


def _shapes(route: Route, names: Names, draft: Draft) -> Iterator[list[nodes.Edit]]:
    """Any of a model's layers may be its input, or have several. The first may well be."""
    file = names.files[draft]
    for node in walk(file.source) if "put_shape" in file.source.text else ():
        if not isinstance(node, nodes.Attribute) or node.attr.id not in _SHAPES or is_stored(node):
            continue
        layer, seen = node.value, names.receivers.traits(node.value)
        is_open = isinstance(layer, nodes.Name) and len(seen) != 1 and node.attr.id == _SHAPES[0]
        is_input = any("keras.layers.InputLayer" in each for each in seen)
        is_first = not seen and layer.text.endswith("layers[0]")
        if (is_open or is_input or is_first) and names.receivers.is_a(layer, LAYER):
            more = ", lists_input=False" if route.leaves_1x and draft.had_keras_package else ""
            path = f"keras2_graph.{node.attr.id}"
            yield respelled(route, file, node, path, f"({layer.text}{more})")


def _edits(route: Route, names: Names, file: FileBindings) -> Iterator[list[nodes.Edit]]:
    for call, name in library_calls(file):
        if name == "tf.gradients":
            yield respelled(route, file, call.func, "keras2_graph.gradients")
        elif name in INPUTS and [arg.text[:7] for arg in call.args] == ["tensor="]:
            # The new input would cut the tensor off from the placeholder that it comes from.
            if names.mentions(r"\bplaceholder\("):
                yield [editing.replace(call, editing.as_operand(call.args[0].value))]
        elif name == _NO_EAGER and isinstance(statement := parent(call), nodes.ExprStmt):
            yield editing.remove_statement(statement) or [editing.replace(call, "pass")]
    for call, method in method_calls(file, *_OF_OPTIMIZERS, *_AT_NODE):
        name = method.attr.id
        if name in _OF_OPTIMIZERS:
            is_ported = not is_in_optimizer(call) and _may_be_of_keras(names, method)
        else:
            # Keras 2 counted the building of a model as its first call.
            index = call.args[0].text if call.args else "0"
            is_model = names.receivers.may_be(method.value, MODEL)
            is_ported = index == "-1" or (index != "0" and not is_model)
        if is_ported and (name in _OF_OPTIMIZERS or name not in names.receivers.defined):
            yield as_function(route, file, call, f"keras2_graph.{name}")
    helpers = {each.node for each in file.references}
    for node in walk(file.source) if "input_names" in file.source.text else ():
        if isinstance(node, nodes.Attribute) and node.attr.id == "input_names":
            is_read = node not in helpers and not is_stored(node) and node.value.text != "self"
            if is_read and names.receivers.may_be(node.value, MODEL):
                path, model = "keras2_graph.input_names", f"({node.value.text})"
                yield respelled(route, file, node, path, model)


def _may_be_of_keras(names: Names, method: nodes.Attribute) -> bool:
    """One that the project defines outside its optimizers is another."""
    definitions = (
        each
        for file in names.files.values()
        for each in walk(file.source)
        if isinstance(each, nodes.FunctionDef) and each.name.id == method.attr.id
    )
    is_own = method.attr.id in names.receivers.defined and not all(
        map(is_in_optimizer, definitions)
    )
    return not is_own and names.mentions(r"\boptimizers?\b")


def needs_real_graph(names: Names) -> Iterator[tuple[str, Draft, nodes.Node]]:
    """The uses that the helper does not serve, each with its cause."""
    has_function = any(x.endswith("backend.function") for x in names.library_paths())
    symbolic = SymbolicTensors(names) if names.mentions(r"\bgradients\(") else None
    for draft, file in names.files.items():
        for reference in file.references:
            name, call = public_name(reference.path), call_of(reference.node)
            if is_within(name, "keras.backend") and name.endswith(".get_session"):
                uses = _uses_of(names, call) if call else [reference.node]
                if not all(map(_is_served, uses)):
                    yield (
                        "a session computes only a model's tensors from a feed",
                        draft,
                        reference.node,
                    )
            elif call is None:
                continue
            elif name == "keras.backend.placeholder":
                if not (argument_of(call, 0, "shape") or argument_of(call, 1, "ndim")):
                    yield "a placeholder needs a rank", draft, call
            elif has_function and _UPDATES.fullmatch(name) and not is_in_optimizer(call):
                yield "an update is made at once, and not by a later function", draft, call
            elif name in _GRADIENTS and symbolic and call.args:
                is_inner = any(
                    isinstance(x, nodes.FunctionDef | nodes.Lambda) for x in ancestors(call)
                )
                if not is_inner and not symbolic.may_hold(call.args[0]):
                    yield "`gradients` takes a model's tensors, or those of a loss", draft, call
            elif name == _NO_EAGER and any(map(_needs_graph, names.library_paths())):
                yield "Keras no longer runs in a 1.x graph", draft, call


def _needs_graph(path: str) -> bool:
    name = public_name(path)
    is_served = is_within(name, _NO_EAGER, "keras", "tf.logging", "tf.gradients", *NEED_NO_GRAPH)
    return name == "tf.Session" or (is_within(path, V1) and not is_served)


def _uses_of(names: Names, call: nodes.Call) -> list[nodes.Node]:
    """The places that read the variable or attribute which gets the result, or else the call."""
    if (target := bound_target(call)) is None:
        return [call]
    is_local = isinstance(target, nodes.Name)
    sources = [call.source] if is_local else [file.source for file in names.files.values()]
    found = (x for each in sources for x in walk(each) if isinstance(x, type(target)))
    return [x for x in found if last_name(x) == last_name(target) and not is_stored(x)]


def _is_served(session: nodes.Node) -> bool:
    member = parent(session)
    if not isinstance(member, nodes.Attribute):
        return isinstance(member, nodes.ExprStmt) and isinstance(session, nodes.Call)
    call = call_of(member)
    if member.attr.id == "run":
        return call is not None and len(call.args) == 2 and bool(argument_of(call, 1, "feed_dict"))
    outer = parent(member)
    if member.attr.id == "graph":
        return isinstance(outer, nodes.Attribute) and outer.attr.id == "as_default"
    return member.attr.id in ("close", "as_default")
