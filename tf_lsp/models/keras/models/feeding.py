"""Giving data to a model: what each release checks against its inputs, and what it lets pass."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from tf_lsp.api import behaviours
from tf_lsp.api.stand_ins import is_stand_in
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import Model, Target
from tf_lsp.inference.interpreter import invocation
from tf_lsp.inference.shapes.partial import DYNAMIC, Dim, Dims, Dynamic, Shape, differ, sizes_only
from tf_lsp.inference.values.arguments import Argument, Arguments
from tf_lsp.inference.values.base import FAILED, UNKNOWN, Const, Unknown, Value, boolean, is_plain
from tf_lsp.inference.values.containers import Dict, Items, Sequence, known_items
from tf_lsp.inference.values.context import Mode, Trace
from tf_lsp.inference.values.layouts import layout_of
from tf_lsp.inference.values.nests import flatten, leaves, map_leaves, paired_leaves, string_keys
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.state import StateKey
from tf_lsp.inference.values.tensors import Array, Operation, Tensor
from tf_lsp.models.arrays.operands import INTEGERS, item_arguments
from tf_lsp.models.keras import facts
from tf_lsp.models.keras.dimensions import filled, is_dense, shape_of
from tf_lsp.models.keras.layers import subclassing
from tf_lsp.models.keras.layers.calling import apply_layer
from tf_lsp.models.keras.layers.layer_call import LayerCall
from tf_lsp.models.keras.structure import (
    BATCH,
    BUILT,
    SEQUENTIAL,
    data_behind,
    declared_inputs,
    ends_of,
    is_input,
)

# What built a Sequential model that declares no input. It is () until something has.
_BUILT_FOR: StateKey[Dims] = StateKey("built for", (), across_cells=True)


class _Tolerance(NamedTuple):
    """What a model does with its input before its layers see it."""

    # A last axis of size 1 is added or dropped to match the declared rank.
    adjusts_rank: bool = False
    checks_rank: bool = False
    checks_sizes: bool = False
    checks_count: bool = False

    @property
    def is_v1(self) -> bool:
        """Whether these are the checks of 1.x's training loop."""
        return self.checks_rank and not self.adjusts_rank


def _tolerance(applied: LayerCall, is_data: bool) -> _Tolerance:
    version, is_stack = applied.version, applied.layer.is_a(SEQUENTIAL)
    if applied.keras3:
        if applied.symbolic:
            return _Tolerance(checks_sizes=True, checks_count=not is_stack)
        return _Tolerance(
            adjusts_rank=True,
            checks_rank=True,
            checks_sizes=not is_stack,
            checks_count=not is_stack,
        )
    is_v1 = version in behaviours.V1_TRAINING_LOOP or applied.call.mode is Mode.GRAPH
    if is_data and is_v1:
        is_early = version in behaviours.EARLY_TRAINING_LOOP
        counts = is_early or is_stand_in(applied.run.api, applied.layer.symbol)
        return _Tolerance(checks_rank=True, checks_sizes=True, checks_count=counts)
    with_spec = (
        behaviours.SEQUENTIAL_CHECKS_INPUT_SPEC if is_stack else behaviours.MODEL_CHECKS_INPUT_SPEC
    )
    has_spec = not applied.symbolic and version in with_spec
    conforms = version in behaviours.MODEL_CONFORMS_INPUTS
    return _Tolerance(adjusts_rank=conforms, checks_sizes=has_spec, checks_count=has_spec)


def run_model(applied: LayerCall, run_on: Callable[[Value, facts.Feed], Value]) -> Value:
    """Check the input of a Sequential or functional model, and let `run_on` apply its layers."""
    model, run = applied.layer, applied.run
    declared, (wanted, promised) = declared_inputs(model), ends_of(model)
    is_data = applied.feed is not None and applied.feed.model is model
    feed = applied.feed = _feed_of(applied, declared)
    if promised is FAILED:
        return FAILED
    tolerance = _tolerance(applied, is_data)
    if declared is None:
        return _as_outputs(applied, run_on(_as_first_built(applied, tolerance), feed))
    parts = _match(applied, declared, wanted, tolerance)
    fitted: dict[Value, Value] = {
        expected: _fit(applied, part, expected, tolerance, is_data)
        for expected, part in zip(declared, parts, strict=True)
    }
    as_declared = all(_is_as_declared(*pair) for pair in fitted.items())
    if applied.lazy and not as_declared:
        # Keras 3 then asks its layers only for shapes, and finds the mistakes when data arrives.
        shapeless = map_leaves(run, promised, lambda _: applied.call.output(None, None))
        return _unwrapped(applied, shapeless)
    result = run_on(map_leaves(run, wanted, lambda leaf: fitted.get(leaf, UNKNOWN)), feed)
    if result is not FAILED and as_declared:
        result = _completed(applied, result, promised)
    return _as_outputs(applied, _unwrapped(applied, result))


def _as_first_built(applied: LayerCall, tolerance: _Tolerance) -> Value:
    """A stack takes the first input that it gets as its declared one, and adjusts later ones."""
    stack, value = applied.layer, applied.given.value
    first, shape = stack.get(_BUILT_FOR), shape_of(value)
    if first == ():
        applied.run.set(stack, _BUILT_FOR, shape or None)
    if first == () or not (tolerance.adjusts_rank and shape and isinstance(value, Tensor | Array)):
        return value
    adjusted: Shape = _adjusted(shape, first, tolerance) if first else shape
    if _may_adjust(shape, first, tolerance) if first else len(shape) == 1:
        adjusted = None
    if adjusted == shape:
        return value
    if isinstance(value, Tensor):
        return applied.converted(value, value.dtype, adjusted)
    return Array(value.dtype, adjusted, value.origin)


def _feed_of(applied: LayerCall, declared: tuple[Tensor, ...] | None) -> facts.Feed:
    """What the outermost model was given, since that is what the program wrote."""
    outer = applied.feed
    if outer and outer.model is not applied.layer:
        return outer
    shape = outer.shape if outer else shape_of(applied.given.value)
    single = declared[0].shape if declared and len(declared) == 1 else None
    return facts.Feed(applied.layer, applied.given, shape, single)


def _as_outputs(applied: LayerCall, result: Value) -> Value:
    # What is not known may be a KerasTensor, and then the inner layers are no steps of its model.
    is_unknown = any(isinstance(x, Unknown) and not x.inert for x in leaves(applied.given.value))
    is_step = applied.symbolic or is_unknown or applied.call.mode is Mode.GRAPH
    return subclassing.outputs_of(applied.call, result) if is_step else result


def _unwrapped(applied: LayerCall, result: Value) -> Value:
    """A list of one output is given as that output, except where Keras 3 is given KerasTensors."""
    items = known_items(result)
    if items is None or len(items) != 1 or result.type_names != ("list",):
        return result
    return UNKNOWN if applied.keras3 and applied.symbolic else items[0]


def _match(
    applied: LayerCall, declared: tuple[Tensor, ...], wanted: Value, tolerance: _Tolerance
) -> list[Argument]:
    """What is given for each of the model's inputs."""
    given = applied.given
    unknown = [Argument(UNKNOWN, given.node)] * len(declared)
    if isinstance(given.value, Dict):
        return _match_names(applied, given.value, declared, wanted, tolerance) or unknown
    # Keras does not count the inputs of a model that declares them in nested lists.
    is_nested = any(isinstance(each, Sequence | Dict) for each in known_items(wanted) or ())
    if is_nested or (isinstance(wanted, Dict) and len(declared) > 1):
        return unknown
    count = _array_count(given.value) or 0
    if count > len(declared) and (
        tolerance.checks_count or _refuses_first(given.value, declared[0], tolerance)
    ):
        applied.fail(facts.WrongInputCount, count, len(declared), len(declared))
    parts = item_arguments(given) or [given]
    if not all(isinstance(part.value, Tensor | Array) for part in parts):
        is_aligned = len(parts) == len(declared) and len(list(flatten(given.value))) == len(parts)
        return parts if is_aligned else unknown
    if len(parts) == len(declared):
        return parts
    is_short = len(parts) < len(declared) and not any(map(_is_optional, declared))
    if is_short or (len(parts) > len(declared) and tolerance.checks_count):
        applied.fail(facts.WrongInputCount, len(parts), len(declared), len(declared))
    return unknown


def _array_count(value: Value) -> int | None:
    """The length of a list of arrays, such as samples that were gathered in a loop."""
    if not isinstance(value, Sequence) or value.kind != "list":
        return None
    return value.items.length if all(map(shape_of, value.parts())) else None


def _refuses_first(arrays: Value, expected: Tensor, tolerance: _Tolerance) -> bool:
    """The later releases of 1.x take a list's first array for the input, and ignore the rest."""
    shape, declared = shape_of(next(iter(arrays.parts()))), expected.shape
    if not (tolerance.is_v1 and shape and declared):
        return False
    return _is_refused(_adjusted(shape, declared, tolerance), declared, tolerance)


def _is_optional(expected: Tensor) -> bool:
    return expected.op is None or expected.op.call.argument("optional") is not None


def _match_names(
    applied: LayerCall,
    given: Dict,
    declared: tuple[Tensor, ...],
    wanted: Value,
    tolerance: _Tolerance,
) -> list[Argument] | None:
    names: list[str | None] = [
        each.op.call.string("name") if each.op and is_input(each) else None for each in declared
    ]
    if isinstance(wanted, Dict):
        names = [*(string_keys(wanted) or ())]
    keys = string_keys(given)
    if keys is None or len(names) != len(declared):
        return None
    parts = []
    for name, expected in zip(names, declared, strict=True):
        entry = given.entries.known.get((name,))
        if entry is None:
            is_checked = tolerance.checks_sizes and not applied.layer.is_a(SEQUENTIAL)
            if name and is_checked and not (applied.symbolic or _is_optional(expected)):
                applied.fail(facts.MissingInput, name, tuple(keys))
            return None
        parts.append(Argument(entry.value, entry.value_node or applied.given.node))
    return parts


def _fit(
    applied: LayerCall, part: Argument, expected: Tensor, tolerance: _Tolerance, is_data: bool
) -> Value:
    """The value as the model's first layers get it."""
    value, declared = part.value, expected.shape
    if isinstance(value, Sequence | Dict | Const) or (
        isinstance(value, Tensor) and value.kind not in ("dense", "keras", "variable", "native")
    ):
        return UNKNOWN
    shape = given = shape_of(value)
    if declared and shape is None and (is_data or tolerance.checks_sizes or tolerance.checks_rank):
        shape = (None,) * len(declared)
    if declared and shape is not None:
        shape = _adjusted(shape, declared, tolerance)
        # Keras 2 compares the sizes before it adjusts the rank.
        checked = shape if applied.keras3 or tolerance.is_v1 else given
        if given is not None and _is_refused(checked or (), declared, tolerance):
            whole = shape_of((data_behind(value) or part).value)
            conflict = (applied.layer, part, applied.feed, whole or given, expected)
            applied.call.fail(facts.UnfitInput(applied.call.node, *conflict))
        if tolerance.checks_sizes:
            shape = filled(shape, declared)
    casts = applied.version in behaviours.MODEL_CONFORMS_INPUTS and not applied.symbolic
    dtype = expected.dtype if casts or (is_data and applied.version.is_1x) else None
    if isinstance(value, Tensor):
        dtype = dtype or (value.dtype if value.dtype == expected.dtype else None)
        return applied.converted(value, dtype, shape)
    op = Operation(applied.run.heap, applied.call, () if is_plain(value) else (value,))
    return Tensor(dtype, shape, applied.call.tensor_kind, op, applied.call.mode)


def _adjusted(shape: Dims, declared: Dims, tolerance: _Tolerance) -> Dims:
    if tolerance.is_v1 and len(shape) == 1 and len(declared) != 1:
        return (*shape, 1)
    if tolerance.adjusts_rank and len(shape) == len(declared) + 1 and shape[-1] == 1:
        return shape[:-1]
    if tolerance.adjusts_rank and len(shape) == len(declared) - 1 and declared[-1] == 1:
        return (*shape, 1)
    return shape


def _may_adjust(shape: Dims, declared: Dims, tolerance: _Tolerance) -> bool:
    """Whether a last axis that we do not know could be the 1 that makes the ranks agree."""
    longer = shape if len(shape) > len(declared) else declared
    return tolerance.adjusts_rank and abs(len(shape) - len(declared)) == 1 and longer[-1] is None


def _is_refused(shape: Dims, declared: Dims, tolerance: _Tolerance) -> bool:
    if tolerance.checks_rank and len(shape) != len(declared):
        return not _may_adjust(shape, declared, tolerance)
    if not tolerance.checks_sizes:
        return False
    if not tolerance.is_v1:
        # The check itself ignores a last axis of size 1 on either side.
        shape, declared = (x[:-1] if x and x[-1] == 1 else x for x in (shape, declared))
    return any(map(differ, shape[1:], declared[1:]))


def _is_as_declared(expected: Value, given: Value) -> bool:
    declared, shape = shape_of(expected), shape_of(given)
    if declared is None or shape is None or len(declared) != len(shape):
        return False
    return all(
        a == b or isinstance(b, Dynamic) for a, b in zip(shape[1:], declared[1:], strict=True)
    )


def _completed(applied: LayerCall, result: Value, promised: Value) -> Value:
    """Fill in what running the layers lost, from the outputs that the model was made with."""
    if isinstance(result, Unknown) and isinstance(promised, Tensor) and promised.shape:
        is_plain_tensor = promised.kind in ("dense", "keras") and not applied.symbolic
        shape = sizes_only((None, *promised.shape[1:]))
        return applied.call.output(None, shape) if is_plain_tensor else result
    shapes = {new: shape_of(old) for old, new in paired_leaves(promised, result)}

    def complete(leaf: Value) -> Value:
        known = shapes.get(leaf)
        if not isinstance(leaf, Tensor) or not known:
            return leaf
        shape = filled(leaf.shape or (None,) * len(known), known)
        return leaf if shape == leaf.shape else replace(leaf, shape=shape)

    return map_leaves(applied.run, result, complete)


def step_mode(call: Invocation, eagerly: bool | None) -> Mode:
    """How `fit` and its kin run a step. Only TensorFlow's own tracing is followed."""
    if eagerly is None or call.backend != "tensorflow":
        return Mode.UNKNOWN
    return Mode.EAGER if eagerly else Mode.TRACED


def apply_to_data(
    call: Invocation,
    model: Instance,
    data: Argument,
    batch: Dim = DYNAMIC,
    training: bool = False,
    *,
    eagerly: bool | None = False,
) -> Value:
    """The model's outputs for one batch of `data`, as in `fit`, `evaluate` and `predict`."""
    run = call.run
    if run.sketching:
        batch = run.sketching.batch()  # the last one may be short, and a model takes any
    mode = step_mode(call, eagerly)
    if call.mode in (Mode.GRAPH, Mode.UNKNOWN) and not call.keras3:
        mode = call.mode
    trace = Trace("keras", call.node, not call.keras3, model) if mode is Mode.TRACED else None
    value = _as_arrays(call, model, data.value)
    with run.within(mode=mode, trace=trace):
        batches = map_leaves(
            run, value, lambda leaf: _batch_of(call, model, data._replace(value=leaf), batch)
        )
        if any(leaf is FAILED for leaf in leaves(batches)):
            return FAILED
        feed = facts.Feed(model, data, shape_of(value), None)
        mode_argument = {"training": Argument(boolean(training), call.node)}
        arguments = Arguments((data._replace(value=batches),), mode_argument)
        return apply_layer(run, model, arguments, call.node, feed)


def _as_arrays(call: Invocation, model: Instance, value: Value) -> Value:
    """Keras 2 reads nested lists of numbers as one array. Keras 3 is not followed."""
    if not isinstance(value, Sequence):
        return value
    layout = layout_of(value)
    is_graph = call.version in behaviours.FIT_READS_LISTS_OF_ROWS and call.mode is Mode.GRAPH
    if is_graph and value.kind == "list" and len(declared_inputs(model) or ()) == 1:
        rows = [row for row in value.parts() if row.type_names == ("list",)]
        if layout.shape and len(layout.shape) == 1:
            return Array(None, layout.shape)
        if layout.shape and rows and not is_stand_in(call.run.api, model.symbol):
            # 1.x reads each row as an input of its own.
            row = Array(None, layout.shape[1:])
            count = value.items.length
            return row if count == 1 else _copies(call, row, count)
    if layout.python_type is not None:
        is_read = (
            not call.keras3
            and call.version not in behaviours.V1_TRAINING_LOOP
            and value.kind == "list"
        )
        is_single = len(declared_inputs(model) or [UNKNOWN]) == 1
        return Array(None, layout.shape) if is_read and is_single else UNKNOWN
    items = known_items(value)
    if items is None:
        return value if _array_count(value) and declared_inputs(model) else UNKNOWN
    is_guessed = (
        call.version in behaviours.V1_TRAINING_LOOP
        and not model.cls
        and declared_inputs(model) is None
    )
    if (is_guessed and len(items) > 1) or any(isinstance(item, Sequence) for item in items):
        return UNKNOWN
    if len(items) == 1:
        return UNKNOWN if subclassing.has_own_call(model) else items[0]
    return value


def _copies(call: Invocation, row: Array, count: int | None) -> Value:
    return call.run.new_list(Items.like(row, count)) if count else UNKNOWN


def _batch_of(call: Invocation, model: Instance, data: Argument, batch: Dim) -> Value:
    leaf = data.value
    if leaf is FAILED:
        return leaf
    if not is_dense(leaf):
        return UNKNOWN
    whole = shape_of(leaf)
    is_v1 = call.version in behaviours.V1_TRAINING_LOOP or call.mode is Mode.GRAPH
    shape: Shape = (batch, *whole[1:]) if whole else None
    if shape and len(shape) == 1 and not call.keras3:
        # Until 2.7 a vector became a column, unless 1.x's training knew the model to take vectors.
        is_lifted = (
            declared_inputs(model) is None
            if is_v1
            else call.version in behaviours.VECTORS_BECOME_COLUMNS
        )
        if is_lifted:
            shape = (*shape, 1)
    dtype = layout_of(leaf).dtype
    # Integers reach a model's own `call`, and the layers of a Keras 2 stack that they build.
    is_uncast = subclassing.has_own_call(model) or (not call.keras3 and model.get(BUILT) is False)
    is_kept = is_uncast and dtype in INTEGERS and call.backend == "tensorflow"
    dtype = dtype if dtype == "float32" or (is_kept and not is_v1) else None

    def make(inner: Invocation) -> Value:
        op = Operation(call.run.heap, inner, ())
        return Tensor(dtype, shape, call.tensor_kind, op, inner.mode)

    target = Target(frozenset({BATCH}), Model(make, None), ())
    return invocation.invoke(call.run, target, Arguments((data,)), call.node, keep=False).result
