"""What each layer has been given and has returned, for the summary of a model."""

from __future__ import annotations

from itertools import chain
from typing import Final, NamedTuple

from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.values.arguments import Arguments
from tf_lsp.inference.values.base import FAILED, Value
from tf_lsp.inference.values.nests import leaves, paired_leaves
from tf_lsp.inference.values.state import StateKey, keep
from tf_lsp.models.keras.facts import Feed, LayerFailed


class Call(NamedTuple):
    # The leaves of all its arguments.
    sources: tuple[Value, ...]
    output: Value


def _join_calls(left: tuple[Call, ...], right: tuple[Call, ...]) -> tuple[Call, ...]:
    return tuple(dict.fromkeys((*left, *right)))[:_MAX_CALLS]


_MAX_CALLS: Final = 8
# The first few. A finished model that runs again adds none to its layers.
CALLS: StateKey[tuple[Call, ...]] = StateKey(
    "calls", (), join=_join_calls, forget=keep, across_cells=True
)
# Each argument of the first call, with what the user's `call` got for it.
ENTERED: StateKey[tuple[tuple[Value, Value], ...]] = StateKey(
    "entered with", (), forget=keep, across_cells=True
)


def note_entry(call: Invocation, converted: Arguments) -> None:
    if call.instance.get(ENTERED) == ():
        pairs = map(paired_leaves, call.given.values(), converted.values())
        call.run.set(call.instance, ENTERED, tuple(chain.from_iterable(pairs)))


def note_call(call: Invocation, output: Value, feed: Feed | None) -> None:
    layer = call.instance
    sources = tuple(leaf for value in call.given.values() for leaf in leaves(value))
    if layer.view(CALLS, _count) < (1 if feed else _MAX_CALLS):
        earlier = layer.get(CALLS) or ()
        call.run.set(layer, CALLS, (*earlier, Call(sources, output.frozen())))
    if has_failed(output) and not any(each is FAILED for each in sources):
        given = (*call.given.positional, *call.given.keywords.values())
        frozen = tuple(each._replace(value=each.value.frozen()) for each in given)
        call.run.record(LayerFailed(call.node, layer, frozen, feed))


def _count(calls: tuple[Call, ...] | None) -> int:
    return len(calls or ())


def has_failed(value: Value) -> bool:
    return any(leaf is FAILED for leaf in leaves(value))
