"""Code for the `keras` package of 1.x that stays in a graph, where `tf_keras` runs it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from tf_lsp.fixes import editing
from tf_lsp.fixes.places import is_stored
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.flows import flows_of
from tf_lsp.migrate.keras3.calls import (
    argument_of,
    as_function,
    called_first,
    decorated,
    keywords_of,
    library_calls,
    method_calls,
    path_of,
    positional_of,
    respelled,
    wrapped,
)
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.past import defining
from tf_lsp.migrate.planning import uses_keras
from tf_lsp.migrate.receivers import CALLBACK, LAYER, MODEL
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.migrate.saving import path_ending
from tf_lsp.migrate.spelling import spell_path
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import enclosing_statement, parent, siblings, walk, walk_statements

_HELPER: Final = "v1_graph_keras"
_OLD_OPTIMIZERS: Final = "tf_keras.src.optimizers.optimizer_v1"
_OPTIMIZER: Final = re.compile(
    r"keras\.optimizers\.(Optimizer|SGD|RMSprop|Adagrad|Adadelta|Adam|Adamax|Nadam)"
)
# What a number does, and a `Dimension` does not.
_NEEDS_NUMBERS: Final = re.compile(
    r"(?<!/)/(?!/)|\*\* *[\d(-]|sqrt\(|float\(|tuple|\] is (not )?None"
)
_HIDES_SIZES: Final = re.compile(r"\.(shape|py_func|map_fn|scan|while_loop|rnn|boolean_mask)\(")
_MAKES_VARIABLES: Final = re.compile(r"[vV]ariable\(|\.(zeros|ones|eye)\(|\b[A-Z]\w+\(.*\)\(")
_FIRST_LAYER: Final = re.compile(r"\.(layers\[0\]|get_layer\(index *= *0\))$")
_CHANNELS_FIRST: Final = r"""['"]channels_first['"]|ordering\W+th['"]"""
_NEEDS_CHANNELS_LAST: Final = re.compile(
    r"keras\.layers\.(Conv(olution)?\dD|(SeparableConv(olution)?|(Max|Avg|Average)Pool(ing)?)2D)"
)
_LOAD_MODELS: Final = ("keras.models.load_model", "keras.models.model_from_json")
_COPY: Final = ("copy.deepcopy", "pickle.dump", "pickle.dumps", "joblib.dump")
_ONE_SESSION: Final = "use_one_session"
_THREADED: Final = (
    *("threading", "_thread", "concurrent", "multiprocessing", "socketserver"),
    *("flask", "django", "bottle", "tornado", "rospy", "PyQt5"),
)
_MAKES_OWN_VARIABLES: Final = re.compile(
    r"tf\.(Variable$|get_variable$|layers\.|train\.\w*(Optimizer|Average|global_step))"
)
_NEEDS_SESSION: Final = re.compile(
    r"keras\.(Model|Sequential|models\.|applications\.|layers\.Layer$|backend\.\w*_session)"
)
_HDF5: Final = (".h5", ".hdf5", ".keras")
_GONE: Final = ("_uses_learning_phase", "initial_decay", "metrics_tensors")

_Edits = list[nodes.Edit]


def _files(route: Route, names: Names) -> Iterator[tuple[Draft, FileBindings]]:
    if route.graph and route.legacy_keras:
        yield from ((x, file) for x, file in names.files.items() if x.had_keras_package)


def port_members(route: Route, names: Names) -> Changes:
    """What the check of the result would otherwise list."""
    for draft, file in _files(route, names):
        edits = [*_updates(file), *_added_metrics(file), *_own_optimizers(route, file)]
        for call, _ in method_calls(file, "add_update"):
            if call.args[1:] and "add_update" not in names.receivers.defined:
                edits.append(as_function(route, file, call, f"{_HELPER}.add_update"))
        for node in walk(file.source):
            match node:
                case nodes.Assign(targets=[nodes.Attribute(value=owner, attr=member)]):
                    kinds = (LAYER, MODEL) if member.id == "name" else ()
                    if any(names.receivers.is_a(owner, each) for each in kinds):
                        edits.append([editing.replace(member, "_name")])
        yield from ((draft, change(each)) for each in edits)


def _updates(file: FileBindings) -> Iterator[_Edits]:
    """The oldest order was `params, constraints, loss`."""
    for call, _ in method_calls(file, "get_updates"):
        given = positional_of(call)
        if len(given) == len(call.args) == 3:
            named = [
                editing.insert_before(given[0], "params="),
                editing.insert_before(given[2], "loss="),
            ]
            yield [*named, editing.edit(call.source, given[1].span.start, given[2].span.start, "")]
        yield editing.remove_argument(call, keywords_of(call).get("constraints"))


def _added_metrics(file: FileBindings) -> Iterator[_Edits]:
    for call, method in method_calls(file, "append"):
        model, _, member = method.value.text.rpartition(".")
        if member != "metrics_tensors" or len(call.args) != 1:
            continue
        own = enclosing_statement(call)
        prefix = f"{model}.metrics_names.append("
        namings = [each for each in siblings(own) if each.text.startswith(prefix)]
        values = [each for each in siblings(own) if each.text.startswith(f"{method.text}(")]
        if len(namings) == len(values) and own in values:
            naming = namings[values.index(own)]
            options = f'name={naming.text[len(prefix) : -1]}, aggregation="mean"'
            edits = [
                editing.replace(method, f"{model}.add_metric"),
                *editing.add_argument(call, options),
            ]
            yield [*edits, *editing.remove_statement(naming)]


def _own_optimizers(route: Route, file: FileBindings) -> Iterator[_Edits]:
    """`tf_keras` still has the classes that worked by `get_updates`."""
    for cls, methods in _classes(file):
        for base in cls.args if "get_updates" in methods else ():
            if found := _OPTIMIZER.fullmatch(path_of(file, base.value)):
                yield respelled(route, file, base.value, f"{_OLD_OPTIMIZERS}.{found[1]}")


def _classes(file: FileBindings) -> Iterator[tuple[nodes.ClassDef, dict[str, nodes.FunctionDef]]]:
    for cls in walk_statements(file.source.body):
        if isinstance(cls, nodes.ClassDef):
            yield cls, {x.name.id: x for x in cls.body if isinstance(x, nodes.FunctionDef)}


def keep_leniency(route: Route, names: Names) -> Changes:
    for draft, file in _files(route, names):
        edits = [*_layers(route, names, file), *_calls(route, names, file)]
        for node in walk(file.source):
            if isinstance(node, nodes.Attribute) and _FIRST_LAYER.search(node.value.text):
                edits.append(_first_shape(route, file, node))
        yield from ((draft, change(each)) for each in edits)


def keep_one_session(route: Route, names: Names) -> Changes:
    """Each file that makes a model or asks for the session sees to it first."""
    has_variables = any(
        _MAKES_OWN_VARIABLES.match(x) for x in map(public_name, names.library_paths())
    )
    if not has_variables and names.imported.isdisjoint(_THREADED):
        return
    for draft, file in _files(route, names):
        uses = [x.node for x in file.references if _NEEDS_SESSION.match(public_name(x.path))]
        if _ONE_SESSION not in file.source.text:
            yield draft, change(called_first(route, file, uses, f"{_HELPER}.{_ONE_SESSION}"))


def keep_channels_first(route: Route, names: Names) -> Changes:
    """The package transposed them on a CPU, whose kernels take the channels only last."""
    if not (route.legacy_keras and route.leaves_1x and names.mentions(_CHANNELS_FIRST)):
        return
    is_default = names.mentions(r"set_image_(data_format|dim_ordering)\(")
    for draft, file in names.files.items():
        for call, name in library_calls(file) if draft.had_keras_package else ():
            given = keywords_of(call).get("data_format")
            is_open = is_default or any(arg.star == "**" for arg in call.args)
            may_be_first = "last" not in given.value.text if given else is_open
            if may_be_first and _NEEDS_CHANNELS_LAST.fullmatch(name):
                yield draft, change(wrapped(route, file, call.func, f"{_HELPER}.on_any_device"))
            elif name in _LOAD_MODELS:
                helper = f"{_HELPER}.loading_for_any_device"
                yield draft, change(wrapped(route, file, call.func, helper))


def keep_copies(route: Route, names: Names) -> Changes:
    """`tf_keras` copies and pickles only eager models. The file need not import Keras."""
    if not (route.graph and route.legacy_keras and route.leaves_1x and uses_keras(names)):
        return
    for draft, file in names.files.items():
        for call, name in library_calls(file):
            given = positional_of(call)[:1] if name.endswith(_COPY) else []
            for value in (each.value for each in given if called_name(each.value) != "copyable"):
                if _may_hold_model(names, value):
                    yield draft, change(wrapped(route, file, value, f"{_HELPER}.copyable"))


def _may_hold_model(names: Names, value: nodes.Node) -> bool:
    receivers = names.receivers
    parts = value.items if isinstance(value, nodes.Display) else [value]
    is_holder = any(defining("__init__") in each for each in receivers.traits(value))
    return (
        is_holder
        or bool(receivers.is_a(value, CALLBACK))
        or any(receivers.may_be(each, MODEL) for each in parts)
    )


def _code(node: nodes.Node) -> str:
    return "\n".join(
        each.text for each in walk(node) if isinstance(each, nodes.Stmt | nodes.Lambda)
    )


def _layers(route: Route, names: Names, file: FileBindings) -> Iterator[_Edits]:
    for cls, methods in _classes(file):
        if not names.receivers.derives_from(cls, LAYER):
            continue
        if {"call", "compute_output_shape"} <= methods.keys() and _HIDES_SIZES.search(_code(cls)):
            yield decorated(route, file, methods["call"], f"{_HELPER}.with_declared_shape")
        build = methods.get("build")
        if not build or not build.params[1:] or "as_tuples(" in _code(build):
            continue
        shape = build.params[1].name.id
        is_read = re.search(
            rf"\b{shape}\b(?!\))|isinstance\({shape}", _code(build).partition("\n")[2]
        )
        is_tensor_shape = re.search(r"\.(value|as_list|dims)\b", _code(build))
        found = spell_path(route, file, build, f"{_HELPER}.as_tuples")
        if found and is_read and not is_tensor_shape and _NEEDS_NUMBERS.search(_code(cls)):
            has_docstring = isinstance(getattr(build.body[0], "value", None), nodes.Constant)
            first = build.body[has_docstring and len(build.body) > 1]
            added = editing.insert_statement_before(first, f"{shape} = {found.text}({shape})")
            yield added and [*added, *found.edits]


def _calls(route: Route, names: Names, file: FileBindings) -> Iterator[_Edits]:
    for call, name in library_calls(file):
        if name == "keras.backend.function":
            yield respelled(route, file, call.func, f"{_HELPER}.function")
        elif name == "keras.layers.Lambda" and (given := argument_of(call, 0, "function")):
            named = flows_of(names).functions.get(given.value.text.rpartition(".")[2], ())
            code = "\n".join(map(_code, (written_as(given.value), *named)))
            is_declared = argument_of(call, 1, "output_shape") and _HIDES_SIZES.search(code)
            if is_declared or _MAKES_VARIABLES.search(code):
                yield respelled(route, file, call.func, f"{_HELPER}.Lambda")
    for call, method in method_calls(file, "add_loss"):
        is_plain = len(positional_of(call)) == len(call.args) == 1 and method.value.text != "self"
        if is_plain and "add_loss" not in names.receivers.defined:
            yield as_function(route, file, call, f"{_HELPER}.add_loss")
    # The package wrote HDF5 under any name, where `tf_keras` writes several files.
    for call, method in method_calls(file, "save_weights"):
        ending = path_ending(call)
        is_open = len(call.args) == 1 and ending and not ending.endswith(_HDF5)
        is_own = "save_weights" in names.receivers.defined
        if is_open and (not is_own or names.receivers.is_a(method.value, MODEL)):
            yield editing.add_argument(call, 'save_format="h5"')


def _first_shape(route: Route, file: FileBindings, member: nodes.Attribute) -> _Edits:
    if member.attr.id == "batch_input_shape":
        return [editing.replace(member.attr, "input_shape")]
    is_done = called_name(parent(parent(member) or member)) == "one_shape"
    is_shape = member.attr.id in ("input_shape", "output_shape")
    return wrapped(route, file, member, f"{_HELPER}.one_shape") if is_shape and not is_done else []


def list_gone_members(route: Route, names: Names) -> None:
    for draft, file in _files(route, names):
        for node in walk(file.source):
            if isinstance(node, nodes.Attribute) and node.attr.id in _GONE:
                is_set = is_stored(node) and isinstance(parent(node), nodes.Assign)
                if not (
                    is_set or names.receivers.may_set(node.attr.id) or node.value.text == "self"
                ):
                    cause = f"Only the objects of the `keras` package had `{node.attr.id}`"
                    draft.leave(cause, "Port it by hand.", node.span.start)
