"""Callbacks: the library's look keys up in the logs, and the user's are entered."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from string import Formatter
from typing import Final, NamedTuple, TypeGuard

from tf_lsp.api import behaviours
from tf_lsp.api.index import Api
from tf_lsp.api.stand_ins import is_stand_in
from tf_lsp.inference.core.facts import NO_RESULT
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import attribute, harmless, model, observe
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.interpreter import attributes, flow
from tf_lsp.inference.values.base import (
    NONE,
    PLAIN_DATA,
    SOME_FLOAT,
    SOME_INT,
    Const,
    Provenance,
    Value,
    as_str,
    is_none,
)
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.inference.values.nests import leaves
from tf_lsp.inference.values.objects import Function, Instance
from tf_lsp.inference.values.state import StateKey, keep
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.inference.values.text import ending
from tf_lsp.models.arrays.operands import item_arguments
from tf_lsp.models.keras.facts import PropertyAssigned
from tf_lsp.models.keras.models.sequential import keeping_layers
from tf_lsp.models.keras.own_functions import refuse_result
from tf_lsp.models.keras.saving.calls import unknown_model
from tf_lsp.models.keras.setup_facts import UndirectedMonitor, UnloggedKey
from tf_lsp.models.keras.structure import MODEL, library_class_of
from tf_lsp.models.keras.training.facts import UncalledClass
from tf_lsp.models.keras.training.history import Logs, keep_history
from tf_lsp.models.keras.training.logged import logged_by
from tf_lsp.syntax.mentions import Role
from tf_lsp.syntax.nodes import Node

CALLBACK: Final = "keras.callbacks.Callback"
CHECKPOINT: Final = "keras.callbacks.ModelCheckpoint"
_LAMBDA: Final = "keras.callbacks.LambdaCallback"
_EPOCH_END: Final = "on_epoch_end"
# In the order in which they first run.
_HOOKS: Final = (
    *("on_train_begin", "on_epoch_begin", "on_train_batch_begin", "on_batch_begin"),
    *("on_train_batch_end", "on_batch_end", _EPOCH_END, "on_train_end"),
)


class _Training(NamedTuple):
    """Wrapped, so that forgetting a callback does not forget the model."""

    network: Instance


_TRAINING: StateKey[_Training] = StateKey("model in training", forget=keep)

harmless(*(f"{CALLBACK}.{name}" for name in ("__init__", "set_params", *_HOOKS)), result=NONE)


@attribute(f"{CALLBACK}.model")
def model_of(run: Run, callback: Instance, node: Node) -> Value:
    training = callback.get(_TRAINING)
    return training.network if training else unknown_model(run, node, callback.symbol)


@model(f"{CALLBACK}.__setattr__")
def assign_to_callback(call: Invocation) -> Value:
    cls = call.instance.cls
    is_property = call.keras3 and cls and not (cls.has_unknown_base or cls.defines("model"))
    if is_property and as_str(call.positional(0)) == "model":
        call.run.record(PropertyAssigned(call.node, "model", is_own=True))
    return NONE


@attribute(f"{CALLBACK}.validation_data")
def validation_data(run: Run, callback: Instance, node: Node) -> Value | None:
    """The old `keras` package filled it in."""
    is_unset = run.version in behaviours.CALLBACK_LACKS_VALIDATION_DATA and not run.mentions(
        "validation_data", roles=Role.ASSIGNMENT
    )
    is_in_fit = callback.get(_TRAINING) is not None
    if is_unset and is_in_fit and not is_stand_in(run.api, callback.symbol):
        return Const(None, provenance=Provenance(NO_RESULT, node))
    return None


@observe(f"{MODEL}.fit", f"{MODEL}.fit_generator")
def run_callbacks(fit: Invocation) -> None:
    run = fit.run
    callbacks = [each for each in leaves(fit.value("callbacks")) if not is_none(each)]
    listed = fit.argument("callbacks")
    for each in (listed and item_arguments(listed)) or ():
        if _is_callback_class(each.value):
            run.record(UncalledClass(fit.node, each))
    logs = Logs(run, logged_by(fit, callbacks))
    if is_stand_in(run.api, fit.instance.symbol) or not all(map(_is_followed, callbacks)):
        run.forget(logs)
    known = [each for each in callbacks if _is_callback(each)]
    for callback in known:
        with keeping_layers(run, fit.instance):
            _enter_hooks(fit, callback, logs)
    for callback in known:
        if callback.constructor and not callback.cls:
            _check_monitor(run, callback, callback.constructor, logs)
            _check_file_name(run, callback.constructor, logs)
    keep_history(fit, Logs(run, logs.logged) if logs.is_untouched else PLAIN_DATA)


def _is_callback(value: Value) -> TypeGuard[Instance]:
    return isinstance(value, Instance) and value.is_a(CALLBACK)


def _is_callback_class(value: Value) -> bool:
    symbol = library_class_of(value)
    return symbol is not None and symbol.is_subclass(CALLBACK)


def _is_followed(value: Value) -> bool:
    """Whether we see all that it writes to the logs."""
    if not _is_callback(value) or not value.exact:
        return False
    return not (value.cls and value.cls.has_unknown_base) and _EPOCH_END not in value.attributes


def _enter_hooks(fit: Invocation, callback: Instance, logs: Logs) -> None:
    run = fit.run
    run.set(callback, _TRAINING, _Training(fit.instance))
    for hook, arguments in _hooks_of(fit, callback, logs):
        # A hook runs many times, on whatever the earlier runs have left.
        run.forget(*([callback] if callback.cls else []))
        flow.maybe(run, fit.node, partial(_call_hook, fit, hook, arguments))
    schedule = callback.constructor.value("schedule") if callback.constructor else None
    if isinstance(schedule, Function) and not callback.cls:
        flow.maybe(run, fit.node, partial(_enter_schedule, fit, schedule))
    run.set(callback, _TRAINING, None)
    run.forget(*([callback] if callback.cls else []))


def _call_hook(fit: Invocation, hook: Value, arguments: tuple[Value, ...]) -> bool:
    fit.invoke(hook, *arguments)
    return True


def _hooks_of(
    fit: Invocation, callback: Instance, logs: Logs
) -> Iterator[tuple[Value, tuple[Value, ...]]]:
    config, cls = callback.constructor, callback.cls
    for name in _HOOKS:
        counter = () if name in ("on_train_begin", "on_train_end") else (SOME_INT,)
        arguments = (*counter, logs if name == _EPOCH_END else PLAIN_DATA)
        if cls and cls.defines(name):
            yield attributes.get(fit.run, callback, name, fit.node), arguments
        elif config and callback.is_a(_LAMBDA) and not config.is_none(name):
            yield config.value(name), arguments


def _enter_schedule(fit: Invocation, schedule: Function) -> bool:
    rate = fit.invoke(schedule, *(SOME_INT, SOME_FLOAT)[: len(schedule.node.params)])
    refuses_tensor = fit.keras3 or fit.version.is_1x
    if is_none(rate) or (isinstance(rate, Tensor) and refuses_tensor):
        refuse_result(fit, schedule, "a Python float")
    return True


def _check_monitor(run: Run, callback: Instance, config: ApiCall, logs: Logs) -> None:
    key = config.string("monitor") if config.accepts("monitor") else None
    if key is None or "monitor" in callback.attributes:
        return
    given = config.argument("monitor")
    if logs.lacks(key):
        run.record(UnloggedKey(config.node, key, given, "monitor", logs.logged, config))
    elif given and needs_direction(config, run.api) and logs.logged.has_no_direction(key):
        run.record(UndirectedMonitor(given.node, key))


def needs_direction(config: ApiCall, api: Api) -> bool:
    """Whether this callback raises unless its metric says which way is better."""
    releases = behaviours.KERAS3_MONITOR_NEEDS_DIRECTION
    if config.is_a("keras.callbacks.EarlyStopping.__init__"):
        releases = behaviours.KERAS3_EARLY_STOPPING_NEEDS_DIRECTION
    is_keras3 = config.symbol is not None and config.symbol.keras3
    return is_keras3 and api.keras_version in releases and config.string("mode") == "auto"


def _check_file_name(run: Run, config: ApiCall, logs: Logs) -> None:
    """A checkpoint's path is a template, which is filled in from the logs."""
    given = config.argument("filepath") if config.is_a(f"{CHECKPOINT}.__init__") else None
    if not given:
        return
    for key in _fields(ending(given.value)):
        if key not in ("epoch", "batch") and logs.lacks(key):
            run.record(UnloggedKey(config.node, key, given, "filepath", logs.logged, config))
            return


def _fields(template: str) -> list[str]:
    try:
        return [name for _, name, _, _ in Formatter().parse(template) if name]
    except ValueError:
        return []
