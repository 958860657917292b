"""Layers that Keras 3 lacks, or whose settings it refuses."""

from __future__ import annotations

import builtins
import re
from collections.abc import Iterator
from typing import Final

from tf_lsp.fixes import editing
from tf_lsp.fixes.templates import call_of
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.keras3.calls import (
    argument_of,
    keywords_of,
    library_calls,
    positional_of,
    respelled,
    wrapped,
)
from tf_lsp.migrate.keras3.defaults import had_keras_2_2
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.receivers import LAYER
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.migrate.spelling import spell_path
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import (
    ancestors,
    enclosing_statement,
    parent,
    receiver_of,
    siblings,
    walk,
    walk_statements,
)

# With these settings Keras 3 uses cuDNN by itself.
_FOR_CUDNN: Final = {
    "CuDNNLSTM": 'recurrent_activation="sigmoid"',
    "CuDNNGRU": 'recurrent_activation="sigmoid", reset_after=True',
}
_POOLING: Final = re.compile(r"(AveragePooling|AvgPool)\dD")
# These ignored the settings of a plain convolution's kernel.
_WITHOUT_KERNEL: Final = re.compile(r"(Separable|Depthwise)Conv(olution)?\dD")
_KERNEL_SETTINGS: Final = ("kernel_initializer", "kernel_regularizer", "kernel_constraint")
_OUTPUT_SHAPE: Final = "compute_output_shape"
HAS_WEIGHTS: Final = re.compile(
    r"^keras\.(layers\.)?.*(Dense|Conv|Norm|Embedding|LSTM|GRU|RNN|Attention|PReLU|Sequential)"
)
_APPLICATION: Final = re.compile(r"keras\.applications\.(\w+\.)?(?!VGG)[A-Z]\w+")
_V1_NORMALIZATION: Final = "keras2_layers.V1BatchNormalization"
_FLAG: Final = re.compile(r"True|False|(\w+\.)?(is_?)?[tT]rain(ing|able)?(_\w*(flag|mode|phase))?")


def port_layers(route: Route, names: Names) -> Changes:
    for draft, file in names.files.items():
        yield from ((draft, change(each)) for each in _settings(route, draft, file))


def _settings(route: Route, draft: Draft, file: FileBindings) -> Iterator[list[nodes.Edit]]:
    for call, name in library_calls(file):
        layer = name.rpartition(".")[2] if name.startswith("keras.layers.") else ""
        if any(arg.star for arg in call.args):
            continue
        if layer not in ("", "InputLayer", "Input") and "batch_input_shape" in keywords_of(call):
            yield _with_input(route, draft, file, call)
        elif name == "keras.callbacks.ProgbarLogger":
            # Keras 3 always counts steps, and shows each value as it is given.
            yield editing.remove_argument(call, next(iter(call.args), None))
        elif layer in _FOR_CUDNN:
            draft.mark(
                f"`{layer}` became the plain layer, which uses cuDNN where it can",
                "Its weights have another layout, and an LSTM has one bias in place of two.",
                call.span.start,
            )
            root = "keras" if draft.had_keras_package else "tensorflow.keras"
            edits = respelled(route, file, call.func, f"{root}.layers.{layer[len('CuDNN') :]}")
            yield edits and [*edits, *editing.add_argument(call, _FOR_CUDNN[layer])]
        elif _POOLING.fullmatch(layer) and not argument_of(call, 0, "pool_size"):
            yield editing.add_argument(call, "pool_size=2")
        elif layer == "MultiHeadAttention" and "kernel_initializer" not in keywords_of(call):
            if found := spell_path(route, file, call, "keras2_layers.GlorotUniform"):
                added = editing.add_argument(call, f"kernel_initializer={found.text}()")
                yield [*added, *found.edits]
        elif _WITHOUT_KERNEL.fullmatch(layer):
            idle = (arg for key, arg in keywords_of(call).items() if key in _KERNEL_SETTINGS)
            yield editing.remove_argument(call, next(idle, None))
        weights = keywords_of(call).get("weights") if layer not in ("", "Embedding") else None
        if weights and (found := spell_path(route, file, call, "keras2_layers.with_weights")):
            closing = f", {weights.value.text})"
            removed = editing.remove_argument(call, weights)
            yield [*editing.wrap(call, f"{found.text}(", closing), *removed, *found.edits]


def _with_input(
    route: Route, draft: Draft, file: FileBindings, call: nodes.Call
) -> list[nodes.Edit]:
    """Only the first layer of a Sequential model read its `batch_input_shape`."""
    shape, around = keywords_of(call)["batch_input_shape"], parent(call)
    outer = parent(around) if around else None
    root = "keras" if draft.had_keras_package else "tensorflow.keras"
    found = spell_path(route, file, call, f"{root}.Input")
    if found is None or "dtype" in keywords_of(call):
        return []
    start, removed = (
        f"{found.text}(batch_shape={shape.value.text})",
        editing.remove_argument(call, shape),
    )
    if isinstance(around, nodes.Call) and around.func is call:
        return removed
    if isinstance(around, nodes.Display) and isinstance(outer, nodes.Arg):
        is_first = around.items[0] is call and called_name(parent(outer)) == "Sequential"
        added = [editing.insert_before(call, f"{start}, ")] if is_first else []
    elif isinstance(outer, nodes.Call) and called_name(outer) == "add" and _is_first_added(outer):
        added = editing.insert_statement_before(outer, f"{outer.func.text}({start})")
    else:
        added = []
    return added and [*added, *removed, *found.edits]


def _is_first_added(call: nodes.Call) -> bool:
    model = receiver_of(call)
    made = written_as(model) if model else None
    if not isinstance(made, nodes.Call) or called_name(made) != "Sequential" or positional_of(made):
        return False
    statement, earlier = enclosing_statement(call), enclosing_statement(made)
    between = (x for x in siblings(statement) if earlier.span.end <= x.span.start < call.span.start)
    return earlier in siblings(statement) and not any(call.func.text in x.text for x in between)


def build_inner_layers(route: Route, names: Names) -> Changes:
    """Until its first batch, a model would lack their weights, and could not be loaded.

    `tf.keras` never asked `compute_output_shape` for a model's tensors, so any layer is traced.
    """
    for draft, file in names.files.items():
        made = [call for call, name in library_calls(file) if HAS_WEIGHTS.search(name)]
        for method in walk_statements(file.source.body):
            if not isinstance(method, nodes.FunctionDef) or method.name.id != _OUTPUT_SHAPE:
                continue
            layer = parent(method)
            is_ported = any(x.text.startswith("compute_output_spec") for x in siblings(method))
            if layer is None or is_ported or not names.receivers.derives_from(layer, LAYER):
                continue
            calls = [x for x in walk(layer) if isinstance(x, nodes.Call)]
            found = spell_path(route, file, method, "keras2_layers.traced_output_spec")
            was_asked = route.leaves_1x and draft.had_keras_package
            has_inner = any(x in made or makes_own_layer(names, x) for x in calls)
            if found and (has_inner or not was_asked):
                line = f"compute_output_spec = {found.text}\n"
                edits = editing.insert_statement_before(method, line)
                yield draft, change(edits and [*edits, *found.edits])


def pass_values(route: Route, names: Names) -> Changes:
    """A layer of Keras 3 refuses a number, string or flag among its positional arguments."""
    takes_masks = names.mentions(r"def call\(self,[^)]*\bmask\b")
    for draft, file in names.files.items():
        imported = {each.node for each in file.references}
        for call in walk(file.source):
            if not isinstance(call, nodes.Call) or called_name(call.func) == "taking_values":
                continue
            values = [arg.value for arg in positional_of(call)]
            given = [each for each in values if _holds_value(names, each)]
            has_flag = any(_is_flag(names, each, takes_masks=takes_masks) for each in values[1:])
            if call.func in imported or not (given or has_flag):
                continue
            items = (item for each in given for item in getattr(each, "items", ()))
            if not _may_be_layer(names, call.func):
                is_needed = has_flag and _is_unknown_object(names, call.func)
            elif not (is_needed := all(_holds_value(names, each) for each in items)):
                draft.leave(
                    "On Keras 3, a layer takes no list that mixes tensors and numbers",
                    "Pass the numbers by keyword.",
                    call.span.start,
                )
            if is_needed:
                yield draft, change(wrapped(route, file, call.func, "keras2_layers.taking_values"))


def _is_flag(names: Names, node: nodes.Node, *, takes_masks: bool) -> bool:
    """A mask counts, since it may be None."""
    if takes_masks and (node.text == "None" or node.text.endswith("mask")):
        return True
    if any(seen := names.receivers.traits(node)):
        return any("bool" in each for each in seen)
    return bool(_FLAG.fullmatch(node.text))


def _is_unknown_object(names: Names, callee: nodes.Node) -> bool:
    """A variable, or what the object itself holds. The helper leaves alone what is no layer."""
    holder = callee.value if isinstance(callee, nodes.Subscript) else callee
    name = holder.text.removeprefix("self.")
    is_function = name in names.receivers.defined or hasattr(builtins, name)
    return name.isidentifier() and not is_function and names.receivers.is_a(callee, LAYER) is None


def _holds_value(names: Names, node: nodes.Node) -> bool:
    if isinstance(node, nodes.Display):
        return any(_holds_value(names, each) for each in node.items)
    if isinstance(node, nodes.UnaryOp) and node.op == "-":
        return _holds_value(names, node.operand)
    if isinstance(node, nodes.Constant):
        return type(node.value) in (int, float, str)
    seen = names.receivers.traits(node)
    return any("bool" not in x and not x.isdisjoint(("int", "float", "str")) for x in seen)


def _may_be_layer(names: Names, callee: nodes.Node) -> bool:
    """One that inference did not see counts where it is made from a layer class of the project."""
    if (verdict := names.receivers.is_a(callee, LAYER)) is not None:
        return verdict
    return makes_own_layer(names, written_as(callee))


def makes_own_layer(names: Names, call: nodes.Node) -> bool:
    made, receivers = called_name(call), names.receivers
    classes = (x for file in names.files.values() for x in walk_statements(file.source.body))
    return made in receivers.defined and any(
        isinstance(x, nodes.ClassDef) and x.name.id == made and receivers.derives_from(x, LAYER)
        for x in classes
    )


def keep_frozen_normalization(route: Route, names: Names) -> Changes:
    """On 1.x, a frozen layer still used the statistics of the batch. Keras 2.2's is ported."""
    is_frozen = names.mentions(r"\btrainable\s*=(?!=|\s*True)")
    for draft, file in names.files.items() if route.leaves_1x else ():
        for reference in file.references:
            name, node = public_name(reference.path), reference.node
            if name == "keras.layers.BatchNormalization" and is_frozen and call_of(node):
                yield draft, change(respelled(route, file, node, _V1_NORMALIZATION))
            elif _APPLICATION.fullmatch(name) and not _is_argument_of(node, "normalizing_with"):
                is_2_2 = had_keras_2_2(route, draft, node)
                path = "keras2_layers.BatchNormalization" if is_2_2 else _V1_NORMALIZATION
                kind = spell_path(route, file, node, path)
                maker = spell_path(route, file, node, "keras2_layers.normalizing_with")
                if kind and maker and (is_2_2 or is_frozen):
                    edits = editing.wrap(node, f"{maker.text}({kind.text}, ", ")")
                    yield draft, change([*edits, *maker.edits])


def _is_argument_of(node: nodes.Node, function: str) -> bool:
    return any(called_name(each) == function for each in ancestors(node)[1:2])
