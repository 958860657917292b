"""Where `compile`, `fit` and a model's other methods did more in Keras 2."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import Final

from tf_lsp.api import behaviours
from tf_lsp.check.diagnostics import Diagnostic
from tf_lsp.fixes import editing
from tf_lsp.fixes.places import function_around, is_stored
from tf_lsp.fixes.templates import call_of
from tf_lsp.fixes.variables import written_as
from tf_lsp.inference.values.scopes import summary_of
from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.keras3.calls import (
    argument_of,
    as_function,
    compilations,
    keywords_of,
    method_calls,
    path_of,
    respelled,
    wrapped,
)
from tf_lsp.migrate.keras_data import values_of
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.past import defining
from tf_lsp.migrate.receivers import LAYER, MODEL, SEQUENCE
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.migrate.saving import MODEL_CLASS
from tf_lsp.migrate.spelling import spell_path
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name, last_name
from tf_lsp.syntax.tree import node_at, parent, walk, walk_statements

_METRIC_ARGUMENTS: Final = ((2, "metrics"), (4, "weighted_metrics"))
_FREEZES: Final = r"\.trainable\s*="
_FINITE_BATCHES: Final = r"\.flow\w*\(|Sequence\):|TimeseriesGenerator"
_ROUNDED_UP: Final = re.compile(r"^len\([\w.()]+\)$|ceil\(")
_SEVERAL_OUTPUTS: Final = r"Model\(([^()\[\]]|\[[^]]*\])*,\s*(outputs\s*=\s*)?\[[^]]+,\s*\w"
_DROPS_AXIS: Final = r"{0}\[(:|\.\.\.), *-?[01]\]|[\w.]*squeeze\({0},"
_SEQUENTIAL: Final = "keras.Sequential"


def port_members(route: Route, names: Names) -> Changes:
    for draft, file in names.files.items():
        edits = [*_methods(route, names, file), *_ends(route, names, file)]
        yield from ((draft, change(each)) for each in edits)


def _methods(route: Route, names: Names, file: FileBindings) -> Iterator[list[nodes.Edit]]:
    receivers = names.receivers
    for call, method in method_calls(file, "reset_states", "build", "_make_predict_function"):
        name, seen = method.attr.id, receivers.traits(method.value)
        if name == "build":
            is_subclass = all(defining("call") in x and defining("build") not in x for x in seen)
            is_held = not seen and names.mentions(MODEL_CLASS)
            is_open = (bool(seen) and is_subclass) or is_held
            if is_open and len(call.args) == 1 and _is_likely_model(names, method):
                yield as_function(route, file, call, "keras2_models.build")
        elif name != "reset_states":
            yield [editing.replace(method.attr, name[1:])]
        elif names.mentions("stateful") and _is_likely_model(names, method):
            yield as_function(route, file, call, "keras2_models.reset_states")


def _is_likely_model(names: Names, method: nodes.Attribute) -> bool:
    """The helpers leave any other object to its own method."""
    is_own = any(defining(method.attr.id) in x for x in names.receivers.traits(method.value))
    return not is_own and names.receivers.may_be(method.value, MODEL)


def _ends(route: Route, names: Names, file: FileBindings) -> Iterator[list[nodes.Edit]]:
    """A Sequential model has its `input` and `output` only once it has been called."""
    has_gradients = names.mentions(r"\bgradients\(|\bGradientTape\b")
    has_sequential = names.mentions(r"Sequential|\bload_model\(")
    for node in walk(file.source):
        if not isinstance(node, nodes.Attribute) or node.attr.id not in ("input", "output"):
            continue
        if node.attr.id == "input" and _may_be_input_layer(names, node.value):
            yield respelled(route, file, node, "keras2_models.input_of", f"({node.value.text})")
        elif has_sequential:
            seen = names.receivers.traits(node.value)
            is_open = not seen and re.search(rf"(?i)({MODEL.hint})\w*$", node.value.text)
            if seen and all(_SEQUENTIAL in each for each in seen):
                yield [editing.insert_after(node, "s[0]")]
            elif (is_open or any(_SEQUENTIAL in each for each in seen)) and not is_stored(node):
                path = f"keras2_models.{node.attr.id}_of"
                yield respelled(route, file, node, path, f"({node.value.text})")
            elif has_gradients and not is_stored(node) and called_name(node.value) != "connected":
                is_layer = names.receivers.may_be(node.value, LAYER)
                if is_layer and not names.receivers.is_a(node.value, MODEL):
                    yield wrapped(route, file, node.value, "keras2_models.connected")


def _may_be_input_layer(names: Names, layer: nodes.Node) -> bool:
    if any("keras.layers.InputLayer" in each for each in names.receivers.traits(layer)):
        return True
    return bool(re.search(r"\.layers\[0\]$|\.get_layer\([^()]*(input|=0)[^()]*\)$", layer.text))


def port_epochs(route: Route, names: Names) -> Changes:
    """Keras 3 goes on where the last epoch stopped, and ends an epoch with the last batch."""
    if not names.mentions(_FINITE_BATCHES):
        return
    sources = [file.source for file in names.files.values()]
    functions = (x for each in sources for x in walk(each) if isinstance(x, nodes.FunctionDef))
    generators = {each.name.id for each in functions if summary_of(each).is_generator}
    for draft, file in names.files.items():
        for call, method in method_calls(file, "fit"):
            data, steps = argument_of(call, 0, "x"), keywords_of(call).get("steps_per_epoch")
            if not (data and steps) or argument_of(call, 1, "y"):
                continue
            made = called_name(written_as(data.value))
            is_other = names.receivers.is_a(data.value, SEQUENCE) is False and made != "flow"
            if is_other or made in (*generators, "batches") or _is_whole(route, data, steps):
                continue
            found = spell_path(route, file, call, "keras2_data.batches")
            if found and names.receivers.may_be(method.value, MODEL):
                more = "" if route.leaves_1x else f", {steps.value.text}"
                shuffle = keywords_of(call).get("shuffle")
                more += f", {shuffle.text}" if shuffle else ""
                edits = editing.wrap(data.value, f"{found.text}(", f"{more})")
                yield draft, change([*edits, *found.edits])


def _is_whole(route: Route, data: nodes.Arg, steps: nodes.Arg) -> bool:
    """On 1.x a count could pass the end, so there only the data's own length is sure."""
    counts = [each.text for each in values_of(steps.value)]
    is_own = set(counts) <= {f"len({data.value.text})", "None"}
    return bool(counts) and (
        is_own or (not route.leaves_1x and all(map(_ROUNDED_UP.search, counts)))
    )


def is_mended_by_compile(route: Route, names: Names, draft: Draft, found: Diagnostic) -> bool:
    if found.rule == "shared-optimizer":
        had_old_ones = route.source.tensorflow not in behaviours.NEW_OPTIMIZERS
        return had_old_ones or not names.mentions(r"\.apply_gradients\(")
    is_about_metrics = found.rule == "output-mismatch" and "metrics" in found.message
    return is_about_metrics or _is_about_labels(names, draft, found)


def port_compile(route: Route, failing: Collection[Draft], names: Names) -> Changes:
    """`failing` are the files with a finding that `is_mended_by_compile`."""
    calls = {draft: list(compilations(names, file)) for draft, file in names.files.items()}
    is_everywhere = any(not calls[draft] for draft in failing)
    is_everywhere |= any(_has_lone_target(x) for x in names.files.values() if "{" in x.source.text)
    has_several_outputs = names.mentions(_SEVERAL_OUTPUTS)
    reads_results = names.mentions(r"\.((train|test)_on_batch|evaluate)\(")
    trains_parts = names.mentions(r"\.train_on_batch\(") and names.mentions(_FREEZES)
    for draft, file in names.files.items():
        freezes = trains_parts and re.search(f"{_FREEZES}|train_on_batch", file.source.text)
        is_needed = is_everywhere or draft in failing or freezes or _shares_optimizer(calls[draft])
        is_needed = is_needed or (reads_results and _drops_metrics(calls[draft]))
        for call in calls[draft]:
            own_metrics = (_own_functions(names, call, *each) for each in _METRIC_ARGUMENTS)
            needs_labels = any(own_metrics) or _reads_label_axis(
                names, _own_functions(names, call, 1, "loss")
            )
            needs_labels = needs_labels or _has_method_as_loss(names, call)
            needs_labels = needs_labels or _has_own_loss_object(names, call)
            is_spread = has_several_outputs and (argument_of(call, 2, "metrics") or reads_results)
            if (
                is_needed
                or needs_labels
                or is_spread
                or _names_lone_loss(call)
                or _has_several_losses(file, call)
            ):
                yield draft, change(as_function(route, file, call, "keras2_models.compile"))
        for node in walk(file.source):
            if isinstance(node, nodes.Attribute) and node.attr.id == "metrics_names":
                yield draft, change(_metrics_names(route, file, node))


def _metrics_names(route: Route, file: FileBindings, node: nodes.Attribute) -> list[nodes.Edit]:
    is_ported = isinstance(around := parent(node), nodes.Call) and around.func is node
    path = f"keras2_models.{'v1_' if route.leaves_1x else ''}metrics_names"
    model = f"({node.value.text})"
    return [] if is_ported or is_stored(node) else respelled(route, file, node, path, model)


def _names_lone_loss(call: nodes.Call) -> bool:
    loss = argument_of(call, 1, "loss")
    made = loss and written_as(loss.value)
    while isinstance(made, nodes.Call) and called_name(made) in ("capped", "by_old_name"):
        made = written_as(made.args[0].value)
    return isinstance(made, nodes.Dict) and len(made.items) == 1


def _has_lone_target(file: FileBindings) -> bool:
    """A dict of one name that comes second in a batch, or is the `y` of a model's method."""
    targets = [
        x.items[1] for x in walk(file.source) if isinstance(x, nodes.Display) and x.items[1:]
    ]
    calls = method_calls(file, "fit", "evaluate", "train_on_batch", "test_on_batch")
    targets += (given.value for call, _ in calls if (given := argument_of(call, 1, "y")))
    named = (written_as(x) for x in targets if isinstance(x, nodes.Name | nodes.Dict))
    return any(isinstance(each, nodes.Dict) and len(each.items) == 1 for each in named)


def _has_method_as_loss(names: Names, call: nodes.Call) -> bool:
    """Or a `partial`. Keras 3 trains with those, and then cannot save the model."""
    given = argument_of(call, 1, "loss")
    parts = [x for each in walk(given.value) for x in walk(written_as(each))] if given else []
    methods = (x for x in parts if isinstance(x, nodes.Attribute) and not call_of(x))
    return any(called_name(each) == "partial" for each in parts) or any(
        each.attr.id in names.receivers.defined for each in methods
    )


def _has_own_loss_object(names: Names, call: nodes.Call) -> bool:
    """Keras 3 never adds an axis to its labels, which would then be broadcast to a square."""
    given = argument_of(call, 1, "loss")
    seen = (x for each in walk(given.value) for x in names.receivers.traits(each)) if given else ()
    return any("keras.losses.Loss" in each and defining("call") in each for each in seen)


def _drops_metrics(calls: list[nodes.Call]) -> bool:
    """Keras 3 keeps those of an earlier `compile` where a later one names none."""
    measured = {x.func.text for x in calls if argument_of(x, 2, "metrics")}
    return any(x.func.text in measured and not argument_of(x, 2, "metrics") for x in calls)


def _shares_optimizer(calls: list[nodes.Call]) -> bool:
    given = (arg.value for call in calls if (arg := argument_of(call, 0, "optimizer")))
    made = [written_as(each) for each in given if isinstance(each, nodes.Name | nodes.Attribute)]
    objects = [each for each in made if isinstance(each, nodes.Call)]
    return len(set(objects)) < len(objects)


def _has_several_losses(file: FileBindings, call: nodes.Call) -> bool:
    """Keras 2 gave one loss or list of metrics to each output, and reported the losses first."""
    loss = argument_of(call, 1, "loss")
    made = loss and written_as(loss.value)
    while isinstance(made, nodes.Call) and path_of(file, made.func).startswith("keras2_losses."):
        made = written_as(made.args[0].value)
    is_several = isinstance(made, nodes.Display | nodes.Comprehension | nodes.Dict)
    keywords = keywords_of(call)
    if "loss_weights" in keywords and not is_several:
        return True
    return is_several and "metrics" in keywords


def _own_functions(names: Names, call: nodes.Call, index: int, keyword: str) -> set[str]:
    """The names of the project's functions among a call's losses or metrics."""
    given = argument_of(call, index, keyword)
    parts = walk([given.value, *values_of(given.value)]) if given else ()
    return {name for each in parts if (name := last_name(each))} & names.receivers.defined


def _reads_label_axis(names: Names, losses: set[str]) -> bool:
    """Keras 3 adds that axis for a loss only where the output has one unit."""
    statements = (x for file in names.files.values() for x in walk_statements(file.source.body))
    functions = (x for x in statements if isinstance(x, nodes.FunctionDef) and x.name.id in losses)
    return any(
        re.match(_DROPS_AXIS.format(function.params[0].name.id), node.text)
        for function in functions
        for node in walk(function.body)
        if function.params and isinstance(node, nodes.Subscript | nodes.Call)
    )


def _is_about_labels(names: Names, draft: Draft, found: Diagnostic) -> bool:
    """Whether it lies in a loss or metric, which `compile` of the helper feeds as before."""
    node = node_at(draft.source, found.span.start)
    function = function_around(node) if node else None
    if function is None or found.rule not in ("dtype-mismatch", "rank-mismatch"):
        return False
    calls = [call for file in names.files.values() for call in compilations(names, file)]
    fed = (_own_functions(names, x, *at) for x in calls for at in ((1, "loss"), (2, "metrics")))
    return any(function.name.id in each for each in fed)
