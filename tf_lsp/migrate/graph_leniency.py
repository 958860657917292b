"""What TensorFlow's ops once accepted or knew of a shape, and no longer do."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from tf_lsp.api import behaviours
from tf_lsp.fixes import editing
from tf_lsp.fixes.templates import call_of
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.flows import flows_of
from tf_lsp.migrate.keras3.calls import argument_of, library_calls, method_calls, respelled
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.one_item_arrays import is_whole_number
from tf_lsp.migrate.receivers import TENSOR
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name

# The position of a shape that is no tensor, and whose sizes 1.x rounded down.
_STATIC_SHAPES: Final = {
    **dict.fromkeys(("tf.placeholder", "tf.get_variable", "tf.contrib.slim.variable"), 1),
    **dict.fromkeys(("tf.TensorShape", "keras.Input", "keras.layers.Input"), 0),
    "tf.placeholder_with_default": 1,
}
_TRANSPOSED: Final = ("conv1d_transpose", "conv2d_transpose", "atrous_conv2d_transpose")
_OPEN_BATCH: Final = re.compile(r"\bshape\(|^[\[(]\s*-1")
_GIVE_VALUES: Final = ("count_params", "eval", "get_value", "int_shape")
_OF_TENSORS: Final = {"numpy.sum": "sum", "numpy.prod": "math.prod"}


def bracket_lone_sizes(route: Route, names: Names) -> Changes:
    """`tf.reshape(x, -1)`, whose shape only some releases take as a number."""
    if route.target.tensorflow in behaviours.RESHAPE_TAKES_LONE_SIZE:
        return
    for draft, file in names.files.items():
        for call, name in library_calls(file):
            shape = argument_of(call, 1, "shape") if name == "tf.reshape" else None
            if shape and (
                is_whole_number(names, shape.value) or called_name(shape.value) == "size"
            ):
                yield draft, change(editing.wrap(shape.value, "[", "]"))


def round_sizes(route: Route, names: Names) -> Changes:
    """A shape may be written in another file than the one that uses it."""
    if not route.leaves_1x:
        return
    flows, drafts = flows_of(names), {draft.source: draft for draft in names.files}
    shapes = (each for file in names.files.values() for each in _static_shapes(file))
    written = (x for shape in shapes for x in flows.held(shape) if isinstance(x, nodes.Display))
    for size in dict.fromkeys(size for each in written for size in each.items):
        if flows.may_be_fraction(size) and not flows.may_be_none(size):
            yield drafts[size.source], change(editing.wrap(size, "int(", ")"))


def _static_shapes(file: FileBindings) -> Iterator[nodes.Node]:
    calls = [(x, _STATIC_SHAPES[name]) for x, name in library_calls(file) if name in _STATIC_SHAPES]
    calls += ((each, 0) for each, _ in method_calls(file, "set_shape"))
    return (arg.value for call, index in calls if (arg := argument_of(call, index, "shape")))


def keep_batch_sizes(route: Route, names: Names) -> Changes:
    """A transposed convolution now takes its static batch size from the input alone."""
    if not route.leaves_1x:
        return
    for draft, file in names.files.items():
        for call, name in library_calls(file):
            shape = argument_of(call, 2, "output_shape")
            if name.removeprefix("tf.nn.") not in _TRANSPOSED or not shape:
                continue
            if not _OPEN_BATCH.search(written_as(shape.value).text):
                helper = "v1_ops.with_known_batch"
                yield (
                    draft,
                    change(respelled(route, file, call.func, helper, f"({call.func.text})")),
                )


def add_up_tensors(route: Route, names: Names) -> Changes:
    """NumPy took a list of a graph's tensors for objects, and combined them by their operators."""
    if not route.leaves_1x:
        return
    for draft, file in names.files.items():
        for reference in file.references:
            call = call_of(reference.node) if reference.path in _OF_TENSORS else None
            if call and len(call.args) == 1 and _lists_tensors(names, file, call.args[0].value):
                path = _OF_TENSORS[reference.path]
                edits = [editing.replace(call.func, path)]
                yield (
                    draft,
                    change(respelled(route, file, call.func, path) if "." in path else edits),
                )


def _lists_tensors(names: Names, file: FileBindings, value: nodes.Node) -> bool:
    flows, items = flows_of(names), list[nodes.Node]()
    for each in flows.held(value):
        items += flows.appended(each)
        items += each.items if isinstance(each, nodes.Display) else ()
        items += [each.element] if isinstance(each, nodes.Comprehension) else ()
    ops = {call for call, name in library_calls(file) if name.startswith(("tf.", "keras.backend."))}
    return any(
        names.receivers.is_a(each, TENSOR)
        or (each in ops and called_name(each) not in _GIVE_VALUES)
        for each in items
    )
