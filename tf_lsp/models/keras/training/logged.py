"""Which keys a `fit` writes to its logs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from operator import or_
from typing import Final, NamedTuple

from tf_lsp.api import behaviours
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import observe
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.base import Unknown, Value, as_number, as_str, is_none
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.nests import leaves
from tf_lsp.inference.values.objects import ApiValue, External, Function, Instance
from tf_lsp.inference.values.state import StateKey, keep
from tf_lsp.models.keras.structure import SEQUENTIAL, is_layer, output_names
from tf_lsp.syntax.mentions import Role
from tf_lsp.syntax.nodes import Node

VALIDATION: Final = "val_"
# 1.x logs these under another name than the one that it was given.
FULL_NAMES: Final = {
    "accuracy": "acc",
    "crossentropy": "ce",
    "bce": "binary_crossentropy",
    "mae": "mean_absolute_error",
    "mape": "mean_absolute_percentage_error",
    "mse": "mean_squared_error",
    "msle": "mean_squared_logarithmic_error",
    "kld": "kullback_leibler_divergence",
}
_LOGS_RATE: Final = tuple(
    f"keras.callbacks.{name}"
    for name in ("LearningRateScheduler", "ReduceLROnPlateau", "TensorBoard")
)
_OWN_LOGGING: Final = (
    *("train_step", "test_step", "metrics", "compute_metrics", "get_metrics_result"),
    *("make_train_function", "evaluate"),
)
_LAYERS_TRACK: StateKey[bool] = StateKey(
    "layers have metrics", False, join=or_, forget=keep, across_cells=True
)


class Name(NamedTuple):
    """One that is not `sure` may be absent, in another case, or numbered as in "auc_1"."""

    text: str
    sure: bool = True
    # Whether it is the program's own function, of which Keras cannot know if more is better.
    is_own: bool = False


class Logged(NamedTuple):
    fit: Node
    # Those of the training data; None when there may be any others.
    names: tuple[Name, ...] | None
    validated: bool | None
    # Whether the key of a metric starts with the name of an output.
    prefixed: bool | None
    outputs: tuple[str | None, ...]
    # The key of the learning rate, if a callback may write one.
    rate: str | None

    @property
    def is_exact(self) -> bool:
        is_plain = self.prefixed is False and self.validated is not None and not self.rate
        return is_plain and self.names is not None and all(name.sure for name in self.names)

    def sure_keys(self) -> list[str]:
        names = [name.text for name in self.names or () if name.sure and self.prefixed is False]
        return [*names, *(VALIDATION + name for name in names if self.validated)]

    def likely_keys(self) -> list[str]:
        """What to offer in place of a key that is missing."""
        names = [name.text for name in self.names or ()]
        if self.prefixed:
            known = filter(None, self.outputs)
            names = ["loss", *(f"{output}_{name}" for output in known for name in names)]
        validation = [VALIDATION + name for name in names if self.validated is not False]
        return list(dict.fromkeys([*names, *validation, *filter(None, [self.rate])]))

    def lacks(self, key: str) -> bool:
        if key == self.rate or any(self._may_be(key, name) for name in self.names or ()):
            return False
        if not key.startswith(VALIDATION):
            return self.names is not None
        return self.validated is False or self.lacks(key.removeprefix(VALIDATION))

    def has_no_direction(self, key: str) -> bool:
        """The loss of one of several outputs has none either."""
        stem, names = key.removeprefix(VALIDATION), self.names or ()
        is_own = [name.is_own and name.sure for name in names if self._may_be(stem, name)]
        if self.prefixed and stem in (f"{output}_loss" for output in self.outputs if output):
            return len(is_own) == 1
        return self.prefixed is False and is_own == [True]

    def _may_be(self, key: str, name: Name) -> bool:
        if key.startswith(VALIDATION) and not name.text.startswith(VALIDATION):
            return False
        if name.sure and key == name.text:
            return key == "loss" or not self.prefixed
        if name.sure and self.prefixed is False:
            return False
        stem = _squeezed(name.text)
        prefix = {True: ".+", None: ".*", False: ""}[self.prefixed]
        pattern = f"{prefix}{re.escape(stem)}\\d*"
        return re.fullmatch(pattern, _squeezed(key)) is not None


def _squeezed(text: str) -> str:
    return text.replace("_", "")


@observe("keras.metrics.Metric.__init__")
def note_tracker(call: Invocation) -> None:
    """A metric that a layer or a model makes for itself is logged too."""
    maker = call.run.frame.first_argument
    if maker is not None and is_layer(maker):
        call.run.set(call.run.world, _LAYERS_TRACK, True)


def logged_by(fit: Invocation, callbacks: list[Value]) -> Logged:
    # Any use of a tensor loads this module, and few need the models of training.
    from tf_lsp.models.keras.training.compiling import compile_call

    network = fit.instance
    compiled = compile_call(network)
    outputs = (None,) if network.is_a(SEQUENTIAL) else output_names(network)
    prefixed = None if outputs is None else len(outputs) > 1
    if compiled and not compiled.is_none("weighted_metrics"):
        prefixed = None
    names = _metric_names(fit, compiled) if compiled and not _logs_more(fit) else None
    has_rate = any(isinstance(each, Instance) and each.is_a(*_LOGS_RATE) for each in callbacks)
    rate_key = "learning_rate" if fit.keras3 else "lr"
    rate = rate_key if has_rate else None
    return Logged(fit.node, names, _is_validated(fit), prefixed, outputs or (), rate)


def _logs_more(fit: Invocation) -> bool:
    cls = fit.instance.cls
    if cls and (cls.has_unknown_base or any(map(cls.defines, _OWN_LOGGING))):
        return True
    return fit.run.world.get(_LAYERS_TRACK) is not False or _may_log_elsewhere(fit.run)


def _may_log_elsewhere(run: Run) -> bool:
    """These log a value, or rename one, in ways that `compile` does not show."""
    adding = ("add_metric", "metrics_names.append", "metrics_tensors.append", "*.update_state")
    return (
        run.mentions(*adding)
        or run.mentions("__name__", roles=Role.ASSIGNMENT)
        or run.mentions("train_step", "test_step", roles=Role.ASSIGNMENT | Role.METHOD)
    )


def _is_validated(fit: Invocation) -> bool | None:
    data, split = fit.value("validation_data"), fit.value("validation_split")
    if is_none(data) and (is_none(split) or as_number(split) == 0):
        return False
    has_data = not is_none(data) and not isinstance(data, Unknown | External)
    is_regular = fit.argument("validation_freq") is None
    return True if is_regular and (has_data or as_number(split)) else None


def _metric_names(fit: Invocation, compiled: ApiCall) -> tuple[Name, ...] | None:
    names = [Name("loss")]
    for parameter in ("metrics", "weighted_metrics"):
        for metric in leaves(compiled.value(parameter)):
            found = list(_names_of(fit, metric))
            if not found and not is_none(metric):
                return None
            names += (name._replace(sure=False) if name in names else name for name in found)
    return tuple(names)


def _names_of(fit: Invocation, metric: Value) -> Iterator[Name]:
    if text := as_str(metric):
        yield from _names_of_string(fit, text)
    elif isinstance(metric, Function) and metric.name.isidentifier():
        yield Name(metric.name, sure=metric.name.islower(), is_own=True)
        if not metric.name.islower():
            yield Name(_snake_case(metric.name), sure=False)
    elif isinstance(metric, ApiValue) and metric.symbol.kind == "function":
        spellings = {name.rpartition(".")[2] for name in metric.symbol.names}
        spellings.update([FULL_NAMES.get(each.lower(), each) for each in spellings])
        yield from (Name(each, sure=False) for each in sorted(spellings, key=len, reverse=True))
    elif isinstance(metric, Instance) and metric.is_a("keras.metrics.Metric"):
        yield from _names_of_object(metric)


def _names_of_string(fit: Invocation, text: str) -> Iterator[Name]:
    if fit.run.api.accepts_identifier("metric", text, fit.keras3) is not True:
        return
    full_name = FULL_NAMES.get(text.lower(), text)
    is_old = fit.version.is_1x
    if fit.keras3:
        yield Name(text)
    elif not text.islower():
        # A class is made with its default name, which is in snake case.
        is_class = text == "AUC" or not (text.isupper() or text.lower() in ("acc", *FULL_NAMES))
        spellings = (_snake_case(text),) if is_class else (text, text.lower(), full_name)
        yield from (Name(each, sure=False) for each in spellings)
    elif is_old and text.startswith("cosine"):
        return
    elif is_old and fit.mode is not Mode.EAGER:
        yield Name(full_name, sure=fit.version in behaviours.METRIC_LOGGED_BY_FULL_NAME)
    elif is_old or _may_behave_as_v1(fit):
        yield from (Name(each, sure=False) for each in (text, full_name))
    else:
        yield Name(text)


def _may_behave_as_v1(fit: Invocation) -> bool:
    return fit.mode is Mode.GRAPH or fit.run.mentions("disable_v2_behavior")


def _names_of_object(metric: Instance) -> Iterator[Name]:
    config = metric.constructor
    if config is None or not {"name", "_name"}.isdisjoint(metric.attributes):
        return
    if given := config.string("name"):
        yield Name(given)
    elif config.is_none("name") and not config.accepts("fn") and (kind := metric.describe()):
        yield Name(_snake_case(kind), sure=False)


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=.)(?=[A-Z][a-z])", "_", name).lower()
