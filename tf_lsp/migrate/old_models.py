"""The names, lists of layers and configs of the models of the `keras` package of 1.x."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from tf_lsp.api import behaviours
from tf_lsp.fixes import editing
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.keras3.calls import (
    argument_of,
    called_first,
    keywords_of,
    library_calls,
    method_calls,
    respelled,
    wrapped,
)
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.neighbours.calls import text_of
from tf_lsp.migrate.receivers import MODEL, OPTIMIZER
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.migrate.spelling import spell_path
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name, last_name
from tf_lsp.syntax.tree import ancestors, children, parent, walk, walk_statements

_HELPER: Final = "v1_models"
_NUMBERING: Final = "number_layers_from_1"
_FORGET_NUMBERS: Final = ("keras.backend.clear_session", "tf.reset_default_graph")
_PLAIN: Final = ("int", "float", "bool", "str", "None", "NoneType", "tuple", "list", "dict")
_HAS_WEIGHTS: Final = re.compile(r"keras\.layers\.[\w.]*(Conv|Dense|Norm|LSTM|GRU|RNN|Embedding)")
# Helpers add such layers, or Keras 3 spells them otherwise. Metrics have new names too.
_STILL_DIFFERS: Final = re.compile(r"(val_)?(input|lambda|input_layer)_\d.*|.*\d_(?!loss$).*")


def port_models(route: Route, names: Names) -> Changes:
    """It comes before the checks, which then see JSON and a model that may have changed."""
    lacks_yaml = route.target.tensorflow not in behaviours.MODELS_AS_YAML
    for draft, file in names.files.items():
        edits = list(_yaml(route, names, file)) if lacks_yaml else []
        if _has_helper(route) and draft.had_keras_package:
            edits += (*_rates(names, file), *_logged_numbers(names, file))
            edits += (
                _popped(route, file, call, model)
                for call, model in _pops(names, file)
                if not _may_pop_sequence(route, names)
            )
        yield from ((draft, change(each)) for each in edits)


def _has_helper(route: Route) -> bool:
    return route.leaves_1x and (route.api.keras3 or route.legacy_keras)


def _yaml(route: Route, names: Names, file: FileBindings) -> Iterator[list[nodes.Edit]]:
    if "yaml" not in file.source.text:
        return
    for _, method in method_calls(file, "to_yaml"):
        if names.receivers.may_be(method.value, MODEL) and "to_yaml" not in names.receivers.defined:
            yield [editing.replace(method.attr, "to_json")]
    for reference in file.references:
        call = parent(reference.node)
        is_loading = public_name(reference.path) == "keras.models.model_from_yaml"
        if is_loading and isinstance(call, nodes.Call) and call.args and not call.args[0].keyword:
            path = reference.path.replace("_yaml", "_json")
            text = wrapped(route, file, call.args[0].value, f"{_HELPER}.as_json")
            yield text and [*respelled(route, file, call.func, path), *text]


def _rates(names: Names, file: FileBindings) -> Iterator[list[nodes.Edit]]:
    for call, method in method_calls(file, "get_config"):
        key = getattr(parent(call), "index", None)
        if text_of(key) == "lr" and key and names.receivers.may_be(method.value, OPTIMIZER):
            yield [editing.replace(key, key.text.replace("lr", "learning_rate"))]


def _logged_numbers(names: Names, file: FileBindings) -> Iterator[list[nodes.Edit]]:
    """The logs held numbers of NumPy, and may now hold those of Python."""
    for call, method in method_calls(file, "item"):
        value = written_as(method.value)
        loops = (each for each in ancestors(call) if isinstance(each, nodes.For))
        reads = [x.iter for x in loops if any(it.text == value.text for it in children(x.target))]
        members = (getattr(each, "func", each) for each in (*reads, value))
        owners = (x.value for x in members if isinstance(x, nodes.Attribute | nodes.Subscript))
        if not call.args and any(map(names.receivers.is_logs, owners)):
            yield [editing.replace(call, f"float({method.value.text})")]


def _pops(names: Names, file: FileBindings) -> Iterator[tuple[nodes.Call, nodes.Node]]:
    for call, method in method_calls(file, "pop"):
        layers = method.value
        owner = layers.value if isinstance(layers, nodes.Attribute) else None
        if owner and last_name(layers) == "layers" and names.receivers.may_be(owner, MODEL):
            yield call, owner


def _may_pop_sequence(route: Route, names: Names) -> bool:
    is_older = route.source.keras in behaviours.SEQUENTIAL_SHARES_LAYERS
    return is_older and names.mentions(r"\bSequential\(")


def _popped(
    route: Route, file: FileBindings, call: nodes.Call, model: nodes.Node
) -> list[nodes.Edit]:
    given = ", ".join(each.text for each in (model, *call.args))
    return respelled(route, file, call, f"{_HELPER}.pop_layer", f"({given})")


def number_layers(route: Route, names: Names) -> Changes:
    """Each file that makes layers sees to it before its first, and after each new session."""
    if not _can_number(route, names) or not _needs_numbers(names):
        return
    for draft, file in names.files.items():
        if not draft.had_keras_package or _NUMBERING in file.source.text:
            continue
        uses = (x.node for x in file.references if _makes_layers(public_name(x.path)))
        path = f"{_HELPER}.{_NUMBERING}"
        edits = called_first(route, file, uses, path)
        for call, name in library_calls(file):
            if name in _FORGET_NUMBERS and (found := spell_path(route, file, call, path)):
                edits += (*found.edits, *editing.insert_statement_after(call, f"{found.text}()"))
        yield draft, change(list(dict.fromkeys(edits)))


def _makes_layers(name: str) -> bool:
    return name.startswith(("keras.layers.", "keras.applications.", "keras2_layers."))


def _can_number(route: Route, names: Names) -> bool:
    """Each graph counts by itself."""
    return _has_helper(route) and not names.mentions(r"\bGraph\(")


def _needs_numbers(names: Names) -> bool:
    """A name is asked for, or weights of an old file are matched by name."""
    old = [file for draft, file in names.files.items() if draft.had_keras_package]
    calls = (each for file in old for each in library_calls(file))
    has_unnamed = any(_HAS_WEIGHTS.match(it) and "name" not in keywords_of(x) for x, it in calls)
    flags = (
        argument_of(x, 1, "by_name") for it in old for x, _ in method_calls(it, "load_weights")
    )
    is_matched = any(each and each.value.text != "False" for each in flags)
    generated = _generated_names(names)
    asked = (each for file in old for each in _asked_names(file, generated))
    return (has_unnamed and is_matched) or any(_is_restored(names, each) for each in asked)


def _is_restored(names: Names, name: nodes.Constant) -> bool:
    """Today's ResNets name all their layers."""
    return not _STILL_DIFFERS.fullmatch(str(name.value)) and not names.mentions(r"\bResNet\d")


def _generated_names(names: Names) -> re.Pattern[str]:
    """Such as `dense_1` and `val_dense_1_loss`, unless the project gives that name itself."""
    calls = [each for file in names.files.values() for each in library_calls(file)]
    kinds = {name.rpartition(".")[2] for _, name in calls if _makes_layers(name)}
    stems = sorted(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", each).lower() for each in kinds)
    given = (x.value.text.strip("'\"") for call, _ in calls if (x := keywords_of(call).get("name")))
    own = "|".join(map(re.escape, given)) or "$"
    return re.compile(rf"(val_)?(?!({own})(_|$))({'|'.join(('input', *stems))})_\d+(_[a-z_]+)?")


def _asked_names(file: FileBindings, generated: re.Pattern[str]) -> Iterator[nodes.Constant]:
    for node in walk(file.source):
        if isinstance(node, nodes.Constant) and generated.fullmatch(str(node.value)):
            around = parent(node)
            is_asked = isinstance(around, nodes.Arg) and called_name(parent(around)) == "get_layer"
            is_key = isinstance(around, nodes.Subscript | nodes.DictItem | nodes.Compare)
            if is_asked or is_key or str(node.value).startswith("val_"):
                yield node


def is_renumbered(names: Names, place: nodes.Node | None) -> bool:
    """Whether a finding lies on a name that `number_layers` has brought back."""
    if not isinstance(place, nodes.Constant) or not names.mentions(_NUMBERING):
        return False
    return bool(re.fullmatch(r"\w+_\d+(_loss)?", str(place.value))) and _is_restored(names, place)


def keep_plain_configs(route: Route, names: Names) -> Changes:
    """A layer without `get_config` was saved without its arguments. Now an object is refused."""
    if not _has_helper(route) or not names.mentions(r"\.(save|to_json)\(|ModelCheckpoint"):
        return
    calls = (
        x for file in names.files.values() for x in walk(file.source) if isinstance(x, nodes.Call)
    )
    given_objects = {
        called_name(x) for x in calls if any(_is_object(names, it.value) for it in x.args)
    }
    for draft, file in names.files.items():
        for cls in walk_statements(file.source.body) if draft.had_keras_package else ():
            if not isinstance(cls, nodes.ClassDef) or cls.name.id not in given_objects:
                continue
            methods = {x.name.id for x in cls.body if isinstance(x, nodes.FunctionDef)}
            is_direct = any(last_name(each.value) == "Layer" for each in cls.args)
            if is_direct and "__init__" in methods and "get_config" not in methods:
                indent = editing.indent_unit(cls)
                method = f"\ndef get_config(self):\n{indent}return super().get_config()"
                yield draft, change(editing.insert_statement_after(cls.body[-1], method))


def _is_object(names: Names, value: nodes.Node) -> bool:
    seen = names.receivers.traits(value)
    if not seen:
        return isinstance(written_as(value), nodes.Call | nodes.Lambda)
    return any(each and each.isdisjoint(_PLAIN) for each in seen)


def list_unported(route: Route, names: Names) -> None:
    generated = _generated_names(names)
    for draft, file in names.files.items():
        if not (route.leaves_1x and draft.had_keras_package):
            continue
        for name in _asked_names(file, generated):
            if not (_can_number(route, names) and _is_restored(names, name)):
                cause = "The `keras` package numbered unnamed layers from 1, and later ones from 0"
                way_out = "Name the layer, unless its model comes from an old file."
                draft.leave(cause, way_out, name.span.start)
        for call, _ in _pops(names, file):
            cause = "A model's `layers` is now a copy, so `pop` no longer shortens it"
            draft.leave(
                cause, "Index the layer that you want, such as `layers[-2]`.", call.span.start
            )
