"""Recurrent layers and their wrappers."""

from __future__ import annotations

from dataclasses import replace
from typing import Final, NamedTuple

from tf_lsp.inference.shapes.partial import Dim, Dims, differ, product, with_dim
from tf_lsp.inference.values.arguments import Argument, Arguments
from tf_lsp.inference.values.base import FAILED, UNKNOWN, Value, is_none
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.inference.values.containers import known_items, tuple_of
from tf_lsp.inference.values.nests import leaves, tensors_in
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.models.arrays.operands import item_arguments
from tf_lsp.models.keras import facts
from tf_lsp.models.keras.dimensions import dim_from, shape_of
from tf_lsp.models.keras.layers.calling import apply_layer
from tf_lsp.models.keras.layers.core import last_dim, require_floats
from tf_lsp.models.keras.layers.layer_call import LayerCall, shape_rule
from tf_lsp.models.keras.layers.parameters import Weight, weights_of
from tf_lsp.models.keras.layers.windows import image_of, in_all_ranks, slide
from tf_lsp.models.keras.structure import (
    is_layer,
    is_reconfigured,
    kinds_of,
    may_be_in_functional_model,
)

# How many state tensors each has.
_STATES: Final = {"SimpleRNN": 1, "GRU": 1, "CuDNNGRU": 1, "LSTM": 2, "CuDNNLSTM": 2}
_CELLS: Final = {"SimpleRNNCell": 1, "GRUCell": 1, "LSTMCell": 2}
_GATES: Final = {"SimpleRNN": 1, "GRU": 3, "LSTM": 4}


class _Steps(NamedTuple):
    """What a recurrent layer gives. `states` is None where their number is not known."""

    output: Dims | None
    states: tuple[Dims, ...] | None


def _state_sizes(applied: LayerCall, kinds: set[str]) -> tuple[Dim, tuple[Dim, ...] | None] | None:
    """The size of the output and of each state; None for a cell that is not built in."""
    if count := next((_STATES[kind] for kind in kinds if kind in _STATES), 0):
        units = applied.dim("units", "output_dim")
        return units, (units,) * count
    given = applied.config.value("cell")
    cells = _library_cells(given)
    if not cells:
        return None
    last, config = cells[-1]
    units = dim_from(config.value("units"))
    count = max(_CELLS.get(kind, 0) for kind in kinds_of(last))
    return units, (units,) * count if last is given else None


def _library_cells(given: Value) -> list[tuple[Instance, ApiCall]]:
    """One cell or a stack of them, each with its settings; empty unless all are built in."""
    if is_layer(given) and given.constructor and "StackedRNNCells" in kinds_of(given):
        given = UNKNOWN if given.cls else given.constructor.value("cells")
    listed = known_items(given) or (given,)
    cells = [
        (each, each.constructor)
        for each in listed
        if is_layer(each) and each.constructor and not each.cls and kinds_of(each) & _CELLS.keys()
    ]
    return cells if len(cells) == len(listed) else []


def _cell_weights(applied: LayerCall, kinds: set[str], width: Dim) -> list[Weight | None]:
    """The weights of one step. `applied.config` has the settings of the layer or the cell."""
    gates = next((_GATES[name] for name in _GATES if kinds & {name, f"{name}Cell"}), None)
    units = applied.dim("units", "output_dim")
    columns = product((gates, units))
    rows = {True: 2, False: 1, None: None}[applied.config.flag("reset_after")]
    return [
        Weight("kernel", (width, columns)),
        Weight("recurrent_kernel", (units, columns)),
        applied.bias(columns) if rows == 1 else applied.bias(rows, columns),
    ]


def _stack_weights(applied: LayerCall, given: Value, width: Dim) -> list[Weight | None]:
    weights: list[Weight | None] = []
    for cell, config in _library_cells(given):
        weights += _cell_weights(replace(applied, config=config), kinds_of(cell), width)
        width = dim_from(config.value("units"))
    return weights


def _run_steps(applied: LayerCall, kinds: set[str], copies: int = 1) -> _Steps | None:
    config, sizes = applied.config, _state_sizes(applied, kinds)
    if sizes is None:
        return None
    if (parts := item_arguments(applied.given)) and len(parts) > 1:
        applied = replace(applied, given=parts[0])  # The others are its initial state.
    if "RNN" in kinds and len(shape_of(applied.given.value) or "...") != 3:
        return None
    shape = applied.ranked("batch", "steps", "features")
    if not applied.keras3:
        require_floats(applied)
    time_major = config.flag("time_major")
    batch = {False: shape[0], True: shape[1], None: None}[time_major]
    is_declared = may_be_in_functional_model(applied.given.value) and not applied.feed
    fixes_batch = config.flag("stateful") and time_major is False
    axes = (0, -1) if fixes_batch and (is_declared or isinstance(batch, int)) else (-1,)
    applied.weigh(shape, *axes, checked=False)
    if "RNN" in kinds:
        applied.holds(*_stack_weights(applied, config.value("cell"), shape[-1]) * copies)
    else:
        applied.holds(*_cell_weights(applied, kinds, shape[-1]) * copies)
    units, states = sizes
    if states is not None:
        _check_initial_state(applied, states * copies)
    by_sequences = {True: (*shape[:2], units), False: (batch, units), None: None}
    output = by_sequences[config.flag("return_sequences")]
    return _Steps(output, None if states is None else tuple((batch, size) for size in states))


def _check_initial_state(applied: LayerCall, sizes: tuple[Dim, ...]) -> None:
    given = applied.call.given.keywords.get("initial_state")
    tensors = tensors_in(given.value) if given else None
    shapes = tuple(each.shape for each in tensors or () if each.shape)
    known = tuple(size for size in sizes if isinstance(size, int))
    if not given or not tensors or len(shapes) < len(tensors) or not known or applied.lazy:
        return
    is_short = len(shapes) < len(known) or (len(shapes) > len(known) and not applied.keras3)
    if is_short or any(
        differ(shape[-1], known[0]) and shape[-1] != 1 for shape in shapes[: len(known)]
    ):
        replace(applied, given=given).fail(facts.WrongState, shapes, known)


def _results(
    applied: LayerCall, outputs: list[Dims | None], steps: _Steps, wanted: bool | None
) -> Value:
    if wanted is None or (wanted and steps.states is None):
        return UNKNOWN
    shapes = [*outputs, *((steps.states or ()) if wanted else ())]
    tensors = [applied.output(shape, converts=True) for shape in shapes]
    if len(tensors) == 1:
        return tensors[0]
    return tuple_of(tensors) if applied.keras3 else applied.run.new_list(tensors)


@shape_rule(*_STATES, "RNN")
def recurrent(applied: LayerCall) -> Value:
    steps = _run_steps(applied, kinds_of(applied.layer))
    if steps is None:
        return applied.call.unseen()
    return _results(applied, [steps.output], steps, applied.config.flag("return_state"))


@shape_rule(*_CELLS, "StackedRNNCells")
def one_step(applied: LayerCall) -> Value:
    """A cell gives its output and its new states."""
    cells, shape = _library_cells(applied.layer), applied.shape()
    if not cells or shape is None or len(shape) != 2:
        return applied.call.unseen()
    applied.weigh(shape, -1, checked=False)
    applied.holds(*_stack_weights(applied, applied.layer, shape[-1]))
    if cells[-1][0] is applied.layer and not applied.lazy:
        _check_cell_state(applied)
    # A state with more rows than the input is broadcast against it.
    row = (None if shape[0] == 1 else shape[0], dim_from(cells[-1][1].value("units")))
    states: Value = UNKNOWN
    if "LSTMCell" in kinds_of(applied.layer):
        states = applied.run.new_list(applied.output(row, converts=True) for _ in range(2))
    return tuple_of([applied.output(row, converts=True), states])


def _check_cell_state(applied: LayerCall) -> None:
    """The first state is multiplied by the recurrent kernel, so it cannot be broadcast."""
    given, units = applied.call.given, applied.dim("units")
    state = given.keywords.get("states") or next(iter(given.positional[1:]), None)
    shapes = tuple(shape_of(leaf) or () for leaf in leaves(state.value)) if state else ()
    if state and shapes and all(shapes) and isinstance(units, int) and differ(shapes[0][-1], units):
        count = max(_CELLS.get(kind, 0) for kind in kinds_of(applied.layer))
        replace(applied, given=state).fail(facts.WrongState, shapes, (units,) * count)


def _run_image_steps(applied: LayerCall) -> _Steps | None:
    image = None if known_items(applied.given.value) else image_of(applied, steps=True)
    if image is None:
        return None
    applied.weigh(image.shape, image.channel_axis, checked=False)
    window, filters = applied.ints(image.rank, "kernel_size"), applied.dim("filters")
    gated = product((4, filters))
    applied.holds(
        Weight("kernel", (*window, image.channels, gated)),
        Weight("recurrent_kernel", (*window, filters, gated)),
        applied.bias(gated),
    )
    sequence = image.resized(slide(applied, image, "kernel_size", checked=False), filters)
    last = with_dim(sequence, 1)
    output = {True: sequence, False: last, None: None}[applied.config.flag("return_sequences")]
    return _Steps(output, (last, last))


@shape_rule(*in_all_ranks("ConvLSTM{}"))
def convolutional_lstm(applied: LayerCall) -> Value:
    steps = _run_image_steps(applied)
    if steps is None:
        return applied.call.unseen()
    return _results(applied, [steps.output], steps, applied.config.flag("return_state"))


@shape_rule("Bidirectional")
def bidirectional(applied: LayerCall) -> Value:
    config, inner = applied.config, applied.config.value("layer")
    if not is_layer(inner) or inner.cls or inner.constructor is None or is_reconfigured(inner):
        return applied.call.unseen()
    is_mirrored = config.is_none("backward_layer")
    forward = replace(applied, config=inner.constructor)
    steps = _run_steps(forward, kinds_of(inner), 2) if is_mirrored else None
    mode = config.value("merge_mode")
    if steps is None or not (is_none(mode) or config.string("merge_mode")):
        return applied.call.unseen()
    outputs = [steps.output] * (2 if is_none(mode) else 1)
    if steps.output and config.string("merge_mode") == "concat":
        outputs = [with_dim(steps.output, -1, product([steps.output[-1], 2]))]
    both = steps._replace(states=steps.states and steps.states * 2)
    return _results(applied, outputs, both, inner.constructor.flag("return_state"))


def _apply_wrapped(applied: LayerCall, source: Argument) -> Value:
    inner = applied.config.value("layer")
    applied.holds(inner if is_layer(inner) else Weight("layer", None))
    return apply_layer(applied.run, inner, Arguments((source,)), applied.call.node, applied.feed)


@shape_rule("SpectralNormalization")
def spectral_normalization(applied: LayerCall) -> Value:
    inner, output = applied.config.value("layer"), _apply_wrapped(applied, applied.given)
    if not isinstance(output, Tensor) or not is_layer(inner):
        return FAILED if output is FAILED else applied.call.unseen()
    kernel = next((each.shape for each in weights_of(inner) if not inner.cls), None)
    applied.holds(inner, Weight("vector_u", (1, last_dim(kernel)), trainable=False))
    applied.call.operation(output)
    return applied.call.output(output.dtype, output.shape)


@shape_rule("TimeDistributed")
def time_distributed(applied: LayerCall) -> Value:
    call, source = applied.call, applied.given.value
    if not applied.takes_one:
        return call.unseen()
    shape = applied.shape(3, None, ("batch", "steps", "features"))
    one_step = shape and (None, *shape[2:])
    if isinstance(source, Tensor):
        step = replace(source, shape=one_step, contents=None)
    else:
        step = Tensor(None, one_step, call.tensor_kind, mode=call.mode)
    inner = _apply_wrapped(applied, Argument(step, call.node))
    if not isinstance(inner, Tensor):
        return FAILED if inner is FAILED else UNKNOWN
    call.operation(inner)
    leading = shape[:2] if shape else (None, None)
    return call.output(inner.dtype, (*leading, *inner.shape[1:]) if inner.shape else None)
