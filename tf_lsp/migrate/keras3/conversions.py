"""Values that Keras 2 converted by itself, and shapes that it gave as objects."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from tf_lsp.fixes import editing
from tf_lsp.fixes.places import function_around
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.flows import Flows
from tf_lsp.migrate.keras3.calls import argument_of, library_calls, wrapped
from tf_lsp.migrate.keras3.symbolic import INPUTS
from tf_lsp.migrate.keras_calls import is_shape_parameter
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.past import EAGER
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.migrate.spelling import spell_target
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import walk

_WITH_WIDTH: Final = re.compile(r"keras\.layers\.(?:(Dense)|(Separable)?Conv\w*\dD(Transpose)?)")
# With the position and name of the argument that has to hold whole numbers.
_TAKE_INDICES: Final = {
    **dict.fromkeys(("tf.one_hot", "keras.backend.one_hot"), (0, "indices")),
    **dict.fromkeys(("tf.gather", "tf.gather_nd", "keras.backend.gather"), (1, "indices")),
    "tf.nn.sparse_softmax_cross_entropy_with_logits": (0, "labels"),
}
_KEEP_DTYPE: Final = ("reshape", "squeeze", "flatten", "expand_dims")
_LIKE_A_SHAPE: Final = re.compile(r"(?i)(shape|shapes\[.*|:\]|,\))$")
_OTHER_NUMBERS: Final = ("int", "tf.Tensor", "np.ndarray")
_OF_TENSOR_SHAPE: Final = (
    *("rank", "ndims", "dims", "num_elements", "concatenate", "is_fully_defined", "merge_with"),
    *("is_compatible_with", "with_rank", "with_rank_at_least", "assert_has_rank"),
)


def convert_values(route: Route, names: Names) -> Changes:
    flows = Flows(names)
    for draft, file in names.files.items():
        edits = [*_arguments(route, names, flows, file), *_shape_members(route, names, file)]
        yield from ((draft, change(each)) for each in edits)


def _arguments(
    route: Route, names: Names, flows: Flows, file: FileBindings
) -> Iterator[list[nodes.Edit]]:
    for call, name in library_calls(file):
        if name in (*INPUTS, "keras.layers.InputLayer"):
            shape = argument_of(call, 0, "shape" if name in INPUTS else "input_shape")
            if shape and _may_be_number(names, shape.value):
                yield wrapped(route, file, shape.value, "keras2_layers.as_shape")
        elif name in _TAKE_INDICES:
            indices = argument_of(call, *_TAKE_INDICES[name])
            found = spell_target(route, file, call, "tf.cast")
            if indices and found and _may_be_labels(flows, indices.value):
                yield [*editing.wrap(indices.value, f"{found.text}(", ', "int32")'), *found.edits]
        elif kind := _WITH_WIDTH.fullmatch(name):
            width = argument_of(call, 0, "units" if kind[1] else "filters")
            if width and flows.may_be_fraction(width.value):
                yield editing.wrap(width.value, "int(", ")")
        elif name.startswith("keras.optimizers.") and ".schedules." not in name:
            rate = argument_of(call, 0, "learning_rate") or argument_of(call, 0, "lr")
            momentum = argument_of(call, 1, "momentum") if name.endswith(".SGD") else None
            for number in (each.value for each in (rate, momentum) if each):
                if number.text.isdigit():
                    yield [editing.insert_after(number, ".0")]
                elif _is_other_number(names, number):
                    yield editing.wrap(number, "float(", ")")


def _may_be_labels(flows: Flows, indices: nodes.Node) -> bool:
    """Keras 3 hands a loss its labels as floats, where Keras 2 left whole numbers alone."""

    def is_converted(node: nodes.Node) -> bool:
        return isinstance(node, nodes.Call) and called_name(node) not in _KEEP_DTYPE

    return any(map(_is_first_of_loss, flows.origins(indices, is_converted)))


def _is_first_of_loss(node: nodes.Node) -> bool:
    function = function_around(node) if isinstance(node, nodes.Name) else None
    params = [x.name.id for x in function.params if x.name.id != "self"] if function else []
    is_loss = function and (params[1:] == ["y_pred"] or "loss" in function.name.id.lower())
    return bool(is_loss) and len(params) == 2 and params[0] == node.text


def _is_other_number(names: Names, rate: nodes.Node) -> bool:
    """Keras 3 takes only Python's own float. A variable is left to `taking_old_settings`."""
    if called_name(rate) == "float":
        return False
    if seen := names.receivers.traits(rate):
        return all("tf.Variable" not in x and not x.isdisjoint(_OTHER_NUMBERS) for x in seen)
    return called_name(written_as(rate)) in ("constant", "convert_to_tensor", "float32")


def _may_be_number(names: Names, shape: nodes.Node) -> bool:
    """The rules mend a literal."""
    made = written_as(shape)
    if isinstance(shape, nodes.Constant) or called_name(made) in ("as_shape", "tuple", "list"):
        return False
    if any(seen := names.receivers.traits(shape)):
        return any("int" in each for each in seen)
    is_built = any(isinstance(each, nodes.Display) for each in walk(made))
    return not is_built and not _LIKE_A_SHAPE.search(shape.text)


def _shape_members(route: Route, names: Names, file: FileBindings) -> Iterator[list[nodes.Edit]]:
    """The shape of a model's tensor, and the one that `build` gets, are tuples now."""
    for node in walk(file.source):
        if not isinstance(node, nodes.Attribute) or node.attr.id not in _OF_TENSOR_SHAPE:
            continue
        shape = written_as(node.value)
        shape = shape.value if isinstance(shape, nodes.Subscript) else shape
        if isinstance(shape, nodes.Attribute) and shape.attr.id == "shape":
            seen = names.receivers.traits(shape.value)
            is_tuple = not seen or not all(EAGER in each for each in seen)
        else:
            is_tuple = is_shape_parameter(shape)
        if is_tuple:
            yield wrapped(route, file, node.value, "tensorflow.TensorShape")
