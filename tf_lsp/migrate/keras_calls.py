"""Members and arguments of Keras 2's objects that later releases lack."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import Final

from tf_lsp.api.replacements.members import removed_member
from tf_lsp.api.symbols import Missing, Symbol
from tf_lsp.fixes import editing
from tf_lsp.fixes.templates import call_of
from tf_lsp.migrate.helpers import HELPERS
from tf_lsp.migrate.keras3.own_optimizers import is_in_optimizer
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.receivers import (
    BATCHES,
    LAYER,
    METRIC,
    MODEL,
    OPTIMIZER,
    SHAPE,
    TENSOR,
    Receivers,
)
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.migrate.spelling import spell_path, spell_target
from tf_lsp.names.bindings import FileBindings
from tf_lsp.rules.api._repairs.members import member_fixes
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import ancestors, parent, walk

_MODEL_METHODS: Final = (
    "fit_generator",
    "evaluate_generator",
    "predict_generator",
    "predict_classes",
)
_LOADER_KEYWORDS: Final = ("workers", "use_multiprocessing", "max_queue_size")
_RUNNING_METHODS: Final = ("fit", "evaluate", "predict")
_RENAMED: Final = {
    "lr": (OPTIMIZER, "learning_rate"),
    "input_shape": (LAYER, "input.shape"),
    "output_shape": (LAYER, "output.shape"),
    "reset_states": (METRIC, "reset_state"),
}
_NOW_ATTRIBUTES: Final = {
    "_decayed_lr": "learning_rate",
    **{f"get_{end}_at": end for end in ("input", "output")},
    **{f"get_{end}_shape_at": f"{end}.shape" for end in ("input", "output")},
}
_READS_TENSORS: Final = re.compile(r"from_tensor_slices|GradientTape|tf\.(constant|convert_to_)")
_WEIGHTS: Final = re.compile(r"^[\w.]+\.(non_)?trainable_(weights|variables)$")
_RATE: Final = re.compile(r"\.(lr|learning_rate)$")


def replace_model_methods(route: Route, names: Names) -> Changes:
    model = route.api.lookup("tensorflow.keras.Sequential")
    gone = {
        name
        for name in _MODEL_METHODS
        if isinstance(model, Symbol) and route.api.instance_member(model, name) is Missing.ABSENT
    }
    for draft, file in names.files.items():
        ported = {each.node for each in file.references if each.binding.root in HELPERS}
        for node in walk(file.source):
            if isinstance(node, nodes.Attribute) and node.attr.id in gone and node not in ported:
                way_out = f"use `{node.attr.id.partition('_')[0]}`"
                if names.receivers.proves(node, MODEL, way_out):
                    yield draft, change(_replaced(route, file, node))


def _replaced(route: Route, file: FileBindings, method: nodes.Attribute) -> list[nodes.Edit]:
    member, call = removed_member(["keras.Model"], method.attr.id), call_of(method)
    assert member is not None
    if member.renamed:
        fix = member_fixes(partial(spell_target, route, file), method, member)[0]
        keywords = (arg.keyword for arg in call.args if arg.keyword) if call else ()
        return [*fix.edits, *(editing.replace(x, "x") for x in keywords if x.id == "generator")]
    # What `predict_classes` does depends on the model's last layer, so a helper decides.
    helper = spell_path(route, file, method, f"v1_keras.{member.name}")
    if call is None or helper is None or not call.args:
        return []
    model = editing.insert_before(call.args[0], f"{method.value.text}, ")
    return [editing.replace(method, helper.text), model, *helper.edits]


def replace_keras_shapes(route: Route, names: Names) -> Changes:
    """The `keras` package noted a tuple of sizes on each tensor."""
    for draft, file in names.files.items():
        if "_keras_shape" not in file.source.text:
            continue
        for node in walk(file.source):
            if isinstance(node, nodes.Attribute) and node.attr.id == "_keras_shape":
                around, sizes = parent(node), f"{editing.as_operand(node.value)}.shape"
                sizes += "" if route.enters_keras3 else ".as_list()"
                if not (isinstance(around, nodes.Assign) and node in around.targets):
                    yield draft, change([editing.replace(node, f"tuple({sizes})")])


def keep_one_hot_dtypes(names: Names) -> Changes:
    """`to_categorical` gave float32 or the `dtype` asked for, and now gives float64."""
    for draft, file in names.files.items():
        for call in _calls(file, "keras.utils.to_categorical"):
            dtype = next((a for a in call.args if a.keyword and a.keyword.id == "dtype"), None)
            around = parent(call)
            is_cast = isinstance(around, nodes.Attribute) and around.attr.id == "astype"
            if dtype or (_READS_TENSORS.search(file.source.text) and not is_cast):
                wanted = dtype.value.text if dtype else '"float32"'
                cast = editing.insert_after(call, f".astype({wanted})")
                yield draft, change([*editing.remove_argument(call, dtype), cast])


def update_for_keras3(names: Names) -> Changes:
    for draft, file in names.files.items():
        # The members come first: the backend's calls around them show what they are.
        ported = {call_of(each.node) for each in file.references if each.binding.root in HELPERS}
        own = (node for node in walk(file.source) if node not in ported)
        members = [it for node in own if (it := _respelled(names.receivers, node))]
        edits = members or [*_backend_values(file), *_input_lengths(file), *_float_rates(file)]
        yield from ((draft, change(each)) for each in edits)


def _respelled(receivers: Receivers, node: nodes.Node) -> list[nodes.Edit]:
    match node:
        case nodes.Attribute():
            return _renamed_member(receivers, node)
        case nodes.FunctionDef() if node.name.id == "reset_states":
            is_metric = receivers.derives_from(parent(node), METRIC)
            return [editing.replace(node.name, "reset_state")] if is_metric else []
        # Weights are not hashable now, and Keras lists each only once.
        case nodes.Call(func=nodes.Name(id="set"), args=(only,)) if _WEIGHTS.search(only.text):
            is_counted = isinstance(parent(node), nodes.For | nodes.ForClause)
            return [editing.replace(node.func, "list")] if is_counted else []
        case nodes.Subscript():
            return _rate_key(receivers, node.value, node.index)
        case nodes.Call(func=nodes.Attribute() as method, args=()):
            return _without_method(receivers, node, method)
        case nodes.Call(func=nodes.Attribute() as method, args=(only,)) if (
            method.attr.id in _NOW_ATTRIBUTES
        ):
            is_same = only.text == "0" or (
                method.attr.id == "_decayed_lr" and not is_in_optimizer(node)
            )
            start, new = method.attr.span.start, _NOW_ATTRIBUTES[method.attr.id]
            is_own = method.attr.id in receivers.defined or _is_model(receivers, method.value)
            edit = editing.edit(node.source, start, node.span.end, new)
            return [edit] if is_same and not (is_own and new != "learning_rate") else []
        case nodes.Call(func=nodes.Attribute() as method) if method.attr.id == "get":
            return _rate_key(receivers, method.value, node.args[0].value)
        case nodes.Call(func=nodes.Attribute() as method) if method.attr.id == "compile":
            edits = _metrics_as_list(node)
            way_out = "pass `metrics=` as a list"
            return edits if edits and receivers.proves(method, MODEL, way_out) else []
        case nodes.Call(func=nodes.Attribute() as method) if method.attr.id in _RUNNING_METHODS:
            for arg in node.args:
                if arg.keyword and arg.keyword.id in _LOADER_KEYWORDS:
                    is_model = receivers.proves(method, MODEL, f"remove `{arg.keyword.id}=`")
                    return editing.remove_argument(node, arg) if is_model else []
    return []


def _renamed_member(receivers: Receivers, member: nodes.Attribute) -> list[nodes.Edit]:
    name = member.attr.id
    if name == "_name":
        is_layer = receivers.is_a(member.value, LAYER) or receivers.is_a(member.value, MODEL)
        return [editing.replace(member.attr, "name")] if is_layer else []
    if name not in _RENAMED:
        return []
    kind, new = _RENAMED[name]
    # A model keeps its shapes, and has no `reset_state`.
    if kind is not OPTIMIZER and _is_model(receivers, member.value):
        return []
    is_variable = name == "lr" and _is_read_by_backend(member)
    if is_variable and receivers.is_a(member.value, kind) is None:
        return [editing.replace(member.attr, new)]
    is_proven = receivers.proves(member, kind, f"write `.{new}`")
    is_open = receivers.is_a(member.value, kind) is None and not receivers.may_be(
        member.value, kind
    )
    if name == "lr" and is_open and not receivers.may_set(name):
        cause = "`.lr` is used on an object of unknown kind"
        if "opt" in member.value.text.lower():
            receivers.list_unproven(member, f"{cause}, perhaps an optimizer", f"write `.{new}`")
        else:
            receivers.point_out(member, cause, f"If it is an optimizer, write `.{new}`.")
    return [editing.replace(member.attr, new)] if is_proven else []


def _is_model(receivers: Receivers, node: nodes.Node) -> bool:
    verdict = receivers.is_a(node, MODEL)
    if verdict is None:
        return receivers.may_be(node, MODEL) and not receivers.is_a(node, LAYER)
    return verdict


def _is_read_by_backend(member: nodes.Attribute) -> bool:
    """Only a variable of Keras is handed to these."""
    call = next(iter(ancestors(member)[1:2]), None)
    is_first = isinstance(call, nodes.Call) and call.args and call.args[0].value is member
    return bool(call and is_first) and called_name(call) in ("get_value", "set_value")


def _without_method(
    receivers: Receivers, call: nodes.Call, method: nodes.Attribute
) -> list[nodes.Edit]:
    """Shapes of Keras 3 are tuples. What is written here also suits TensorFlow's own tensors."""
    name, owner = method.attr.id, method.value
    if name == "next" and receivers.proves(method, BATCHES, "call `next(...)`"):
        return _as_function(call, method, "next")
    is_tuple_now = name == "as_list" and called_name(owner) != "TensorShape"
    if is_tuple_now and (
        is_shape_parameter(owner) or receivers.proves(method, SHAPE, "call `list(...)`")
    ):
        return _as_function(call, method, "list")
    rest = editing.edit(call.source, method.attr.span.start, call.span.end, "")
    if name == "get_shape" and receivers.proves(method, TENSOR, "read `.shape`"):
        return [rest._replace(text="shape")]
    if name == "variables" and receivers.proves(method, OPTIMIZER, "drop the parentheses"):
        cause = "An optimizer's `variables` now also hold its learning rate"
        receivers.point_out(method, cause, "Check code that counts or indexes them.")
        return [rest._replace(text=name)]
    return []


def _as_function(call: nodes.Call, method: nodes.Attribute, function: str) -> list[nodes.Edit]:
    """The receiver's text is left alone, so that what is known of its parts still holds."""
    dot = call.source.text.rindex(".", method.value.span.end, method.attr.span.start)
    closing = editing.edit(call.source, dot, call.span.end, ")")
    return [editing.insert_before(call, f"{function}("), closing]


def is_shape_parameter(node: nodes.Node) -> bool:
    functions = (each for each in ancestors(node) if isinstance(each, nodes.FunctionDef))
    takers = (each for each in functions if each.name.id in ("build", "compute_output_shape"))
    return any(param.name.id == node.text for each in takers for param in each.params)


def _metrics_as_list(call: nodes.Call) -> list[nodes.Edit]:
    positional = [arg for arg in call.args if not arg.keyword and not arg.star]
    # The third parameter is now `loss_weights`.
    if len(positional) == 3:
        return [editing.insert_before(positional[2], "metrics=")]
    value = next(
        (arg.value for arg in call.args if arg.keyword and arg.keyword.id == "metrics"), None
    )
    is_name = isinstance(value, nodes.Constant) and isinstance(value.value, str)
    is_object = isinstance(value, nodes.Call) and ".metrics." in value.func.text
    return editing.wrap(value, "[", "]") if value and (is_name or is_object) else []


def _rate_key(receivers: Receivers, logs: nodes.Node, key: nodes.Node) -> list[nodes.Edit]:
    if not isinstance(key, nodes.Constant) or key.value != "lr":
        return []
    if receivers.is_logs(logs):
        return [editing.replace(key, key.text.replace("lr", "learning_rate"))]
    if re.search("log|hist", logs.text, re.IGNORECASE) and not receivers.traits(logs):
        cause = '`"lr"` is looked up in what may be the logs of Keras'
        receivers.list_unproven(key, cause, 'write `"learning_rate"`')
    return []


def _calls(file: FileBindings, *names: str) -> Iterator[nodes.Call]:
    for reference in file.references:
        if public_name(reference.path) in names and (call := call_of(reference.node)):
            yield call


def _backend_values(file: FileBindings) -> Iterator[list[nodes.Edit]]:
    """The backend's functions take TensorFlow's variables, which those of Keras 3 are not."""
    for call in _calls(file, "keras.backend.get_value", "keras.backend.eval"):
        if len(call.args) == 1 and _RATE.search(call.args[0].text):
            yield [editing.replace(call, f"{call.args[0].value.text}.numpy()")]
    for call in _calls(file, "keras.backend.set_value"):
        if len(call.args) == 2 and not any(arg.keyword or arg.star for arg in call.args):
            variable, value = call.args
            yield [
                editing.replace(call, f"{editing.as_operand(variable.value)}.assign({value.text})")
            ]


def _input_lengths(file: FileBindings) -> Iterator[list[nodes.Edit]]:
    """Keras 3 ignores `input_length`, which used to build a Sequential model."""
    for call in _calls(file, "keras.layers.Embedding"):
        keywords = {arg.keyword.id: arg for arg in call.args if arg.keyword}
        length = keywords.get("input_length")
        if length and keywords.keys().isdisjoint(("input_shape", "batch_input_shape")):
            yield [editing.replace(length, f"input_shape=({length.value.text},)")]


def _float_rates(file: FileBindings) -> Iterator[list[nodes.Edit]]:
    """A schedule may no longer give a tensor."""
    for call in _calls(file, "keras.callbacks.LearningRateScheduler"):
        schedule = call.args[0].value if call.args else call
        rates = [schedule.body] if isinstance(schedule, nodes.Lambda) else []
        for function in walk(file.source):
            if isinstance(function, nodes.FunctionDef) and function.name.id == schedule.text:
                returns = (each for each in walk(function) if isinstance(each, nodes.Return))
                rates += (each.value for each in returns if each.value)
        for rate in rates:
            if re.search(r"\b(tf|K)\.", rate.text) and not rate.text.startswith("float("):
                yield editing.wrap(rate, "float(", ")")
