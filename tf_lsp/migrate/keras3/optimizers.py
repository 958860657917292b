"""Where the optimizers of Keras 3 take other steps than those of Keras 2."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import Final

from tf_lsp.api import behaviours
from tf_lsp.fixes import editing
from tf_lsp.fixes.places import function_around
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.flows import Flows
from tf_lsp.migrate.keras3.calls import (
    argument_of,
    as_function,
    compilations,
    keywords_of,
    library_calls,
    method_calls,
    respelled,
    wrapped,
)
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.migrate.spelling import spell_path
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import walk

_PORTED: Final = {"rmsprop": "RMSprop", "adagrad": "Adagrad", "nadam": "Nadam"}
_CLASSES: Final = {**_PORTED, "sgd": "SGD", "adam": "Adam", "adadelta": "Adadelta"}
_CLASS_OR_MODULE: Final = re.compile(r"(keras|tf)\.optimizers(\.[A-Z]\w+)?")
_SETTINGS: Final = ("lr", "learning_rate", "decay")
_LEGACY: Final = "keras.optimizers.legacy.Optimizer"


def keep_formulas(route: Route, names: Names) -> Changes:
    """Run it after the rules have brought the calls' keywords up to date."""
    are_all_old = route.source.tensorflow not in behaviours.NEW_OPTIMIZERS
    for draft, file in names.files.items():
        for node, name, call in _optimizers(names, file):
            seen = names.receivers.traits(call) if call else set()
            if not are_all_old and not any(_LEGACY in each for each in seen):
                continue
            if name == "ftrl":
                draft.leave(
                    "On Keras 3, Ftrl follows another formula",
                    "Check that the model still trains as well.",
                    node.span.start,
                )
            elif name in _PORTED:
                yield draft, change(_ported(route, draft, file, node, _PORTED[name], call))
        if not are_all_old:
            continue
        for call in compilations(names, file):
            yield draft, change(_unnamed(route, names, file, call))


def keep_decay(route: Route, names: Names) -> Changes:
    """The rules turn a literal `decay` into a schedule, whose rate nothing could then adjust."""
    is_adjusted = names.mentions(r"ReduceLROnPlateau|LearningRateScheduler|set_value\(")
    for draft, file in names.files.items():
        for node, name, call in _optimizers(names, file):
            keywords = keywords_of(call) if call else {}
            decay = keywords.get("schedule_decay" if name == "nadam" else "decay")
            has_schedule = decay and isinstance(decay.value, nodes.Constant) and name not in _PORTED
            if decay and name in _CLASSES and (is_adjusted or not has_schedule):
                edits = _ported(route, draft, file, node, _CLASSES[name], call)
                if edits and (rate := keywords.get("lr")) and rate.keyword:
                    edits.append(editing.replace(rate.keyword, "learning_rate"))
                yield draft, change(edits)


def port_chosen_classes(route: Route, names: Names) -> Changes:
    """The rules mend only the calls whose class and keywords are written out."""
    if route.source.tensorflow in behaviours.NEW_OPTIMIZERS:
        return
    flows = Flows(names)
    paths = {each.node: public_name(each.path) for each in names.references()}
    classes = {node for node, path in paths.items() if _CLASS_OR_MODULE.fullmatch(path)}

    def is_result(node: nodes.Node) -> bool:
        return isinstance(node, nodes.Call) and node.func in classes

    for draft, file in names.files.items() if classes else ():
        for call in (each for each in walk(file.source) if isinstance(each, nodes.Call)):
            has_star = any(arg.star == "**" for arg in call.args)
            if call.func in paths:
                is_open = call.func in classes and (has_star or _has_variable_rate(names, call))
            else:
                is_set = has_star or not keywords_of(call).keys().isdisjoint(_SETTINGS)
                origins = flows.origins(call.func, is_result) if is_set else ()
                is_open = not classes.isdisjoint(origins)
            if is_open and called_name(call.func) != "taking_old_settings":
                path = "keras2_optimizers.taking_old_settings"
                yield draft, change(wrapped(route, file, call.func, path))


def unported_rates(route: Route, names: Names) -> Iterator[tuple[Draft, nodes.Node]]:
    """From 2.11 on, an optimizer that was given a variable made a copy of it."""
    for draft, file in names.files.items():
        for _, name, call in _optimizers(names, file):
            is_new = route.source.tensorflow in behaviours.NEW_OPTIMIZERS
            if call and is_new and name in _CLASSES and _has_variable_rate(names, call):
                yield draft, call


def unported_nadams(route: Route, names: Names) -> Iterator[tuple[Draft, nodes.Node]]:
    """From 2.11 on, its steps in a graph depended on the order of the weights."""
    is_new = route.source.tensorflow in behaviours.NEW_OPTIMIZERS
    for draft, file in names.files.items() if is_new else ():
        found = (node for node, name, _ in _optimizers(names, file) if name == "nadam")
        yield from ((draft, node) for node in found if "legacy" not in node.text)


def _has_variable_rate(names: Names, call: nodes.Call) -> bool:
    rate = argument_of(call, 0, "learning_rate") or keywords_of(call).get("lr")
    seen = names.receivers.traits(rate.value) if rate else set()
    made = rate and called_name(written_as(rate.value))
    return made in ("Variable", "variable") or any("tf.Variable" in each for each in seen)


def take_new_variables(route: Route, names: Names, *, is_sure: bool) -> Changes:
    """Up to 2.10, an optimizer took other variables at each step. `is_sure`: a finding says so."""
    if route.source.tensorflow in behaviours.NEW_OPTIMIZERS:
        return
    steps = [
        (draft, call, method)
        for draft, file in names.files.items()
        for call, method in method_calls(file, "apply_gradients")
        if call.args and "apply_gradients" not in names.receivers.defined
    ]
    uses = Counter((draft, method.value.text) for draft, _, method in steps)
    is_sure = is_sure or names.mentions(r"\.trainable\s*=[^=]")
    for draft, call, method in steps:
        if is_sure or uses[draft, method.value.text] > 1 or _steps_a_parameter(call, method):
            path = "keras2_optimizers.apply_gradients"
            yield draft, change(as_function(route, names.files[draft], call, path))


def _steps_a_parameter(call: nodes.Call, method: nodes.Attribute) -> bool:
    """The function is given the model, and not the optimizer."""
    function = function_around(call)
    params = {each.name.id for each in function.params} - {"self"} if function else set()
    owners = {each.value.text for each in walk(call.args[0]) if isinstance(each, nodes.Attribute)}
    return method.value.text not in params and not params.isdisjoint(owners)


def sum_embedding_gradients(route: Route, names: Names) -> Changes:
    """Keras 3 squares the gradient of each use of an index by itself. Only SGD is unaffected."""
    files = names.files
    used = {name for file in files.values() for _, name, _ in _optimizers(names, file)}
    # One of the project's own says itself what to do with sparse gradients.
    if used == {"sgd"} or (
        used.isdisjoint(_CLASSES) and names.mentions(r"def _resource_apply_sparse\(")
    ):
        return
    for draft, file in files.items():
        for call, name in library_calls(file):
            trainable = keywords_of(call).get("trainable")
            is_frozen = trainable is not None and trainable.value.text == "False"
            if name == "keras.layers.Embedding" and not is_frozen:
                draft.mark(
                    "Keras 3 trains an embedding otherwise where a batch repeats an index",
                    "The helper's `Embedding` trains as before. Keras's own works too.",
                    call.span.start,
                )
                yield draft, change(respelled(route, file, call.func, "keras2_layers.Embedding"))


def _unnamed(route: Route, names: Names, file: FileBindings, call: nodes.Call) -> list[nodes.Edit]:
    """The default optimizer, or one whose name is chosen as the program runs."""
    given = argument_of(call, 0, "optimizer")
    if given is None:
        found = spell_path(route, file, call, "keras2_optimizers.RMSprop")
        if found and not any(arg.star for arg in call.args):
            return [*editing.add_argument(call, f"optimizer={found.text}()"), *found.edits]
    elif not isinstance(written_as(given.value), nodes.Call | nodes.Constant):
        strings = (x for each in names.files.values() for x in walk(each.source))
        is_named = any(
            str(x.value).lower() in _PORTED for x in strings if isinstance(x, nodes.Constant)
        )
        if is_named and (found := spell_path(route, file, call, "keras2_optimizers.get")):
            return [*editing.wrap(given.value, f"{found.text}(", ")"), *found.edits]
    return []


def _ported(
    route: Route,
    draft: Draft,
    file: FileBindings,
    node: nodes.Node,
    name: str,
    call: nodes.Call | None,
) -> list[nodes.Edit]:
    edits = respelled(route, file, node, f"keras2_optimizers.{name}", "" if call else "()")
    # The `keras` package of 1.x began its sums at zero.
    if call and name == "Adagrad" and draft.had_keras_package and route.leaves_1x:
        edits += editing.add_argument(call, "initial_accumulator_value=0.0")
    return edits


def _optimizers(
    names: Names, file: FileBindings
) -> Iterator[tuple[nodes.Node, str, nodes.Call | None]]:
    """The class or string that names each, its name in lower case, and the class's call."""
    for call, name in library_calls(file):
        if name.startswith("keras.optimizers."):
            yield call.func, name.rpartition(".")[2].lower(), call
    for call in compilations(names, file):
        given = argument_of(call, 0, "optimizer")
        node = given and written_as(given.value)
        if isinstance(node, nodes.Constant) and isinstance(node.value, str) and given:
            yield given.value, node.value.lower(), None
