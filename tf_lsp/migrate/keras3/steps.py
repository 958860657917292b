"""Training steps that the project writes itself."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from tf_lsp.api import behaviours
from tf_lsp.fixes import editing
from tf_lsp.fixes.places import mentions
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.keras3.calls import as_function, method_calls, respelled, wrapped
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.receivers import MODEL, OPTIMIZER, SCHEDULE
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.migrate.spelling import spell_path, spell_target
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name, last_name
from tf_lsp.syntax.tree import parent, walk, walk_statements

_LOGS_HOOK: Final = "_get_metrics_result_or_logs"
_WEIGHTS: Final = (
    *("trainable_variables", "trainable_weights", "variables", "weights", "kernel", "bias"),
)


def port_steps(route: Route, names: Names) -> Changes:
    for draft, file in names.files.items():
        edits = [*_calls(route, names, file), *_methods(route, names, file)]
        yield from ((draft, change(each)) for each in edits)


def _calls(route: Route, names: Names, file: FileBindings) -> Iterator[list[nodes.Edit]]:
    for call, method in method_calls(file, "compiled_loss", "update_state", "minimize", "watch"):
        name, owner = method.attr.id, method.value
        if not call.args or name in names.receivers.defined - {"update_state"}:
            continue
        if name == "compiled_loss":
            yield as_function(route, file, call, "keras2_models.compiled_loss")
        elif name == "minimize" and names.receivers.is_a(owner, OPTIMIZER):
            yield as_function(route, file, call, "keras2_models.minimize")
        elif name == "watch" and _names_weights(call.args[0].value):
            yield wrapped(route, file, call.args[0].value, "keras2_models.watchable")
        elif isinstance(owner, nodes.Attribute) and owner.attr.id == "compiled_metrics":
            edits = respelled(route, file, method, "keras2_models.update_metrics")
            yield edits and [*edits, editing.insert_before(call.args[0], f"{owner.value.text}, ")]


def _names_weights(watched: nodes.Node) -> bool:
    is_ported = called_name(watched) == "watchable"
    return not is_ported and any(last_name(x) in _WEIGHTS for x in walk(written_as(watched)))


def _methods(route: Route, names: Names, file: FileBindings) -> Iterator[list[nodes.Edit]]:
    receivers = names.receivers
    had_float_steps = route.source.tensorflow not in behaviours.NEW_OPTIMIZERS
    for method in walk_statements(file.source.body):
        if not isinstance(method, nodes.FunctionDef) or len(method.params) < 2:
            continue
        name, owner = method.name.id, parent(method)
        if name == "call" and receivers.derives_from(owner, MODEL):
            yield _with_training_flag(method)
        elif name == "__call__" and had_float_steps and receivers.derives_from(owner, SCHEDULE):
            yield _with_float_step(route, names, file, method)


def keep_own_logs(route: Route, names: Names) -> Changes:
    for draft, file in names.files.items():
        for model in walk_statements(file.source.body):
            if not isinstance(model, nodes.ClassDef):
                continue
            methods = {x.name.id: x for x in model.body if isinstance(x, nodes.FunctionDef)}
            step = methods.get("train_step") or methods.get("test_step")
            is_ported = any(each.text.startswith(_LOGS_HOOK) for each in model.body)
            if not step or is_ported or "metrics" in methods:
                continue
            keys = (each.value for each in walk(step) if isinstance(each, nodes.Constant))
            found = spell_path(route, file, step, "keras2_models.logs_as_given")
            if found and "loss" in keys and names.receivers.derives_from(model, MODEL):
                first = next(iter(methods.values()))
                edits = editing.insert_statement_before(first, f"{_LOGS_HOOK} = {found.text}\n")
                yield draft, change(edits and [*edits, *found.edits])


def count_as_built(names: Names) -> Changes:
    """A model that only its own steps run is never built, and Keras 3 would not save or load it."""
    if not names.mentions(r"\b(save|save_weights|load_weights|ModelCheckpoint)\("):
        return
    for draft, file in names.files.items():
        for model in walk_statements(file.source.body):
            if not isinstance(model, nodes.ClassDef):
                continue
            methods = {x.name.id: x for x in model.body if isinstance(x, nodes.FunctionDef)}
            start = methods.get("__init__")
            if not start or "build" in methods or not names.receivers.derives_from(model, MODEL):
                continue
            calls = (each.func.text for each in walk(model) if isinstance(each, nodes.Call))
            is_passed_by = "__call__" in methods or "train_step" in methods
            is_run = any(each in ("self", "super().__call__") for each in calls)
            first = next((x for x in start.body if ").__init__(" in x.text), None)
            is_ported = any(each.text.startswith("self.built") for each in start.body)
            if first and is_passed_by and not is_run and not is_ported:
                yield draft, change(editing.insert_statement_after(first, "self.built = True"))


def _with_training_flag(method: nodes.FunctionDef) -> list[nodes.Edit]:
    """`fit` of Keras 3 runs a model whose `call` lacks it as for inference, without dropout."""
    params = method.params
    if any(each.name.id == "training" for each in params) or any(mentions(method.body, "training")):
        return []
    if params[-1].kind == "**":
        start = method.source.text.rindex("**", params[-2].span.end, params[-1].name.span.start)
        return [editing.edit(method.source, start, start, "training=None, ")]
    return [editing.insert_after(params[-1], ", training=None")]


def _with_float_step(
    route: Route, names: Names, file: FileBindings, method: nodes.FunctionDef
) -> list[nodes.Edit]:
    """The optimizers up to 2.10 handed a schedule its step as a float."""
    step = method.params[1].name.id
    statement = next((each for each in method.body if any(mentions(each, step))), None)
    cast = spell_target(route, file, method, "tf.cast")
    if statement is None or cast is None or statement.text.startswith(f"{step} = {cast.text}("):
        return []
    edits = editing.insert_statement_before(statement, f'{step} = {cast.text}({step}, "float32")')
    if not edits:
        names.receivers.list_unproven(method, "A schedule may expect a float step", "cast the step")
    return edits and [*edits, *cast.edits]
