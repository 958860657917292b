"""Built-in metrics that cannot score the labels which the loss accepts."""

from __future__ import annotations

from typing import Final

from tf_lsp.api import behaviours
from tf_lsp.inference.values.arguments import Argument
from tf_lsp.inference.values.base import Value, as_str
from tf_lsp.inference.values.objects import ApiValue, Instance
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.models.arrays.conflicts import OpenRank
from tf_lsp.models.arrays.open_ranks import is_open_component
from tf_lsp.models.arrays.operands import item_arguments, operand_of
from tf_lsp.models.keras.structure import head_of, kinds_of
from tf_lsp.models.keras.training.extents import Extent, extent_of
from tf_lsp.models.keras.training.facts import MetricOfClasses, UnfitMetric
from tf_lsp.models.keras.training.steps import Step
from tf_lsp.models.tensorflow.ops.call import OpCall

# These pair each predicted value with a label of its own.
_VALUE_BY_VALUE: Final = tuple(
    f"keras.metrics.{name}"
    for name in (
        *("Precision", "Recall", "AUC"),
        *("TruePositives", "TrueNegatives", "FalsePositives", "FalseNegatives"),
        *("F1Score", "FBetaScore"),
    )
)
_SPARSE: Final = (
    "keras.metrics.SparseCategoricalAccuracy",
    "keras.metrics.sparse_categorical_accuracy",
)


def require_fitting_metrics(step: Step, labels: Argument, output: Tensor) -> None:
    call, compiled = step.call, step.compiled
    metrics = compiled.argument("metrics") if compiled else None
    given, wanted = extent_of(labels.value), extent_of(output)
    if metrics is None or call.version not in behaviours.METRICS_COMPARE_SHAPES or step.is_early:
        return
    head = head_of(output)
    for metric in item_arguments(metrics) or [metrics]:
        if wanted.rank == 2 and wanted.is_wide and _refuses(step, metric.value, given):
            call.fail(UnfitMetric(call.node, metric, labels, given, wanted))
        if head and head.activation in ("sigmoid", "softmax") and _needs_classes(metric.value):
            call.run.record(MetricOfClasses(call.node, metric))
        if _is_named_by_rank(step, metric.value) and is_open_component(labels.value):
            role = f"the second part of `{labels.text}`"
            OpCall.of(call).reject(OpenRank(call.node, operand_of(labels.value, labels.node, role)))


def _needs_classes(metric: Value) -> bool:
    """Whether it takes each predicted value for a class number."""
    if not isinstance(metric, Instance) or metric.cls or metric.constructor is None:
        return False
    kinds = kinds_of(metric)
    is_sparse = not metric.constructor.argument("sparse_y_pred")
    return kinds == {"Accuracy"} or (bool(kinds & {"IoU", "MeanIoU"}) and is_sparse)


def _is_named_by_rank(step: Step, metric: Value) -> bool:
    """Keras 2 picks the kind of accuracy by the static shape of the labels."""
    is_traced = step.eagerly is False and not (step.call.keras3 or step.is_v1)
    return is_traced and as_str(metric) in ("accuracy", "acc")


def _refuses(step: Step, metric: Value, labels: Extent) -> bool:
    names: tuple[str, ...] = (f"keras.metrics.{as_str(metric)}",)
    if isinstance(metric, ApiValue):
        names = tuple(metric.symbol.names)
    elif isinstance(metric, Instance):
        settings = metric.constructor
        if metric.cls or settings is None or not settings.is_none("class_id"):
            return False
        names = metric.type_names
    if any(name in _SPARSE for name in names):
        return labels.is_wide and labels.width != step.batch_size
    is_strict = any(name in _VALUE_BY_VALUE for name in names) or (
        "keras.metrics.Accuracy" in names and not step.is_v1
    )
    is_column = labels.rank == 1 or (labels.rank, labels.width) == (2, 1)
    return is_strict and is_column and not (step.call.keras3 and _may_broadcast(names, labels))


def _may_broadcast(names: tuple[str, ...], labels: Extent) -> bool:
    return "keras.metrics.Accuracy" in names and labels.rank == 2
