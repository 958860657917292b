"""What the separate `keras` package of 1.x accepted or computed, and no `tf.keras` does."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from tf_lsp.fixes import editing
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.flows import flows_of
from tf_lsp.migrate.keras3.calls import (
    argument_of,
    keywords_of,
    library_calls,
    method_calls,
    positional_of,
    to_helper,
)
from tf_lsp.migrate.keras3.defaults import is_before_keras_2_3
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.receivers import MODEL
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import parent, siblings, walk

_CONVOLUTION: Final = re.compile(r"keras\.layers\.(\w+\.)?Conv(olution)?(?P<rank>[23])D$")
_OVER_STEPS: Final = re.compile(r"keras\.layers\.(\w+\.)?(LSTM|GRU|SimpleRNN|Conv(olution)?1D)$")
# The parameters of the optimizers, from the first one whose place changed.
_OLD_ORDERS: Final = {
    "sgd": ("", "", "decay", "nesterov"),
    "rmsprop": ("", "", "epsilon", "decay"),
    "adagrad": ("", "epsilon", "decay"),
    "adam": ("", "", "", "", "decay", "amsgrad"),
}
_GENERATOR_KEYWORDS: Final = {"nb_val_samples": "validation_steps", "val_samples": "steps"}
_ORDERINGS: Final = {"tf": "channels_last", "th": "channels_first"}


def update_old_interface(route: Route, names: Names) -> Changes:
    if not route.leaves_1x and not route.enters_keras3:
        return
    for draft, file in names.files.items():
        edits = list(_sessions(file)) if not route.compat else []
        if not route.leaves_1x:
            yield from ((draft, change(each)) for each in edits)
            continue
        for call, name in library_calls(file):
            if name.startswith("keras.optimizers."):
                edits += _idle_settings(call)
            if draft.had_keras_package:
                edits.append(_respelled(names, call, name))
        edits += _ignored_class_weights(names, draft, file)
        edits += _generator_keywords(names, file) if draft.had_keras_package else ()
        yield from ((draft, change(each)) for each in edits)


def _respelled(names: Names, call: nodes.Call, name: str) -> list[nodes.Edit]:
    keywords, last = keywords_of(call), name.rpartition(".")[2]
    if found := _CONVOLUTION.match(name):
        return _kernel_as_tuple(names, call, int(found["rank"]))
    if _OVER_STEPS.match(name) and "input_dim" in keywords:
        return _input_shape(call)
    if last == "BatchNormalization" and "mode" in keywords and keywords["mode"].value.text == "0":
        return editing.remove_argument(call, keywords["mode"])
    if last == "Embedding":
        return editing.remove_argument(call, keywords.get("dropout"))
    if last == "image_dim_ordering":
        return _data_format(call)
    if last == "set_image_dim_ordering":
        return _set_data_format(call)
    # The norm was that of all gradients together.
    if name.startswith("keras.optimizers."):
        order = _OLD_ORDERS.get(last.lower(), ())
        moved = ((arg, key) for arg, key in zip(positional_of(call), order, strict=False) if key)
        named = [editing.insert_before(arg, f"{key}=") for arg, key in moved]
        return named + _renamed(keywords.get("clipnorm"), "global_clipnorm")
    return _renamed(keywords.get("epsilon"), "min_delta") if last == "ReduceLROnPlateau" else []


def _renamed(arg: nodes.Arg | None, name: str) -> list[nodes.Edit]:
    return [editing.replace(arg.keyword, name)] if arg and arg.keyword else []


def _kernel_as_tuple(names: Names, call: nodes.Call, rank: int) -> list[nodes.Edit]:
    """`Conv2D(32, 3, 3)` meant a kernel of 3 by 3. Later, the last number is the stride."""

    def is_number(node: nodes.Node) -> bool:
        seen = names.receivers.traits(node)
        return node.text.isdigit() or (bool(seen) and all("int" in each for each in seen))

    sizes = positional_of(call)[1 : 1 + rank]
    # With one of these, the old package refused the call.
    is_later = not keywords_of(call).keys().isdisjoint(("padding", "strides", "data_format"))
    if is_later or len(sizes) < rank or not all(is_number(each.value) for each in sizes):
        return []
    return [editing.insert_before(sizes[0], "("), editing.insert_after(sizes[-1], ")")]


def _input_shape(call: nodes.Call) -> list[nodes.Edit]:
    keywords = keywords_of(call)
    width, length = keywords["input_dim"], keywords.get("input_length")
    if "input_shape" in keywords:
        return []
    steps = length.value.text if length else "None"
    removed = editing.remove_argument(call, length)
    if removed and call.args[call.args.index(width) - 1] is length:
        removed = [editing.edit(call.source, length.span.start, width.span.start, "")]
    return [*removed, editing.replace(width, f"input_shape=({steps}, {width.value.text})")]


def _data_format(call: nodes.Call) -> list[nodes.Edit]:
    if not isinstance(call.func, nodes.Attribute):
        return []
    asked, around = f"{call.func.value.text}.image_data_format()", parent(call)
    test = around and re.fullmatch(r"\s*([=!]=)\s*(['\"])(t[fh])\2", around.text[len(call.text) :])
    if around and test and around.span.start == call.span.start:
        return [
            editing.replace(around, f"{asked} {test[1]} {test[2]}{_ORDERINGS[test[3]]}{test[2]}")
        ]
    return [editing.replace(call, f'("th" if {asked} == "channels_first" else "tf")')]


def _set_data_format(call: nodes.Call) -> list[nodes.Edit]:
    if not isinstance(call.func, nodes.Attribute) or len(call.args) != 1:
        return []
    given = call.args[0].value
    known = _ORDERINGS.get(str(getattr(given, "value", None)))
    chosen = f'"channels_first" if {editing.as_operand(given)} == "th" else "channels_last"'
    return [
        editing.replace(call.func.attr, "set_image_data_format"),
        editing.replace(call.args[0], f'"{known}"' if known else chosen),
    ]


def _generator_keywords(names: Names, file: FileBindings) -> Iterator[list[nodes.Edit]]:
    """The package took these counts of samples for numbers of steps."""
    for call, _ in method_calls(file, "fit_generator", "evaluate_generator", "predict_generator"):
        for old, new in _GENERATOR_KEYWORDS.items():
            yield _renamed(keywords_of(call).get(old), new)
        samples, data = (
            keywords_of(call).get("samples_per_epoch"),
            argument_of(call, 0, "generator"),
        )
        if samples and data and (size := _batch_size(names, data.value)):
            steps = f"{editing.as_operand(samples.value)} // {size}".removesuffix(" // 1")
            yield [editing.replace(samples, f"steps_per_epoch={steps}")]


def _batch_size(names: Names, data: nodes.Node) -> str | None:
    """As the package saw it, for which a plain generator had none."""
    if isinstance(data, nodes.Name | nodes.Attribute):
        return f'getattr({data.text}, "batch_size", 1)'
    if isinstance(data, nodes.Call) and called_name(data) == "flow":
        size = argument_of(data, 2, "batch_size")
        return editing.as_operand(size.value) if size else "32"
    functions = flows_of(names).callees(data)
    return "1" if any(isinstance(each, nodes.Yield) for each in walk(functions)) else None


def _ignored_class_weights(
    names: Names, draft: Draft, file: FileBindings
) -> Iterator[list[nodes.Edit]]:
    """1.x ignored any that were no dict, such as the array that scikit-learn computes."""
    for call, method in method_calls(file, "fit", "fit_generator", "train_on_batch"):
        given = keywords_of(call).get("class_weight")
        if given is None or not names.receivers.is_a(method.value, MODEL):
            continue
        made, seen = written_as(given.value), names.receivers.traits(given.value)
        is_array = bool(seen) and all("np.ndarray" in each for each in seen)
        is_word = isinstance(made, nodes.Constant) and isinstance(made.value, str)
        if is_array or is_word or called_name(made) == "compute_class_weight":
            draft.mark(
                "`class_weight=` was removed, as 1.x ignored one that is no dict",
                "To make it count, pass `dict(enumerate(weights))`.",
                call.span.start,
            )
            yield editing.remove_argument(call, given)


def _idle_settings(call: nodes.Call) -> Iterator[list[nodes.Edit]]:
    """Defaults that the old manual spelled out."""
    for name, arg in keywords_of(call).items():
        if re.fullmatch(r"epsilon None|decay 0\.?0*", f"{name} {arg.value.text}"):
            yield editing.remove_argument(call, arg)


def _sessions(file: FileBindings) -> Iterator[list[nodes.Edit]]:
    """Eager code needs no session, but making one still applies its settings for the GPU."""
    for call, name in library_calls(file):
        statement = parent(call)
        if name.endswith(".set_session") and call.args and isinstance(statement, nodes.Stmt):
            session = call.args[0].value
            if isinstance(session, nodes.Call) or not siblings(statement)[1:]:
                yield [editing.replace(call, session.text)]
            else:
                yield editing.remove_statement(statement)


def keep_moving_averages(route: Route, names: Names) -> Changes:
    helper = "keras2_layers" if route.enters_keras3 else "v1_normalization"
    if not route.leaves_1x or not (route.enters_keras3 or route.graph):
        return
    for draft, file in names.files.items():
        for reference in file.references if draft.had_keras_package else ():
            is_layer = public_name(reference.path) == "keras.layers.BatchNormalization"
            if is_layer and is_before_keras_2_3(route, draft, reference.node):
                draft.mark(
                    "The `keras` package moved the averages of batch normalization faster at first",
                    "The helper's layer does so too. Keras's own agrees after some hundred steps.",
                    reference.node.span.start,
                )
                path = f"{helper}.BatchNormalization"
                yield draft, change(to_helper(route, file, reference, path))
                break
