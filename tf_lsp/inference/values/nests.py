"""Walking nested lists, tuples and dicts, whose leaves are usually tensors."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Final, Protocol

from tf_lsp.inference.values.base import UNKNOWN, Value, as_str
from tf_lsp.inference.values.containers import Dict, Entries, Items, List, Sequence, known_items
from tf_lsp.inference.values.tensors import Tensor

_MAX_DEPTH: Final = 6


class Allocator(Protocol):
    """The part of a `Run` that makes lists and dicts."""

    def new_list(self, items: Items, *, kind: str) -> List: ...

    def new_dict(self, entries: Entries, kind: str) -> Dict: ...


def map_leaves(
    run: Allocator, value: Value, change: Callable[[Value], Value], depth: int = _MAX_DEPTH
) -> Value:
    """The same structure with each leaf changed. One in which nothing changes is kept as it is."""
    if not isinstance(value, Sequence | Dict):
        return change(value)
    if not depth:
        return UNKNOWN
    before = list(value.parts())
    after = [map_leaves(run, part, change, depth - 1) for part in before]
    if all(old is new for old, new in zip(before, after, strict=True)):
        return value
    if isinstance(value, Dict):
        entries = zip(value.entries.known.items(), after, strict=True)
        known = {key: entry._replace(value=new) for (key, entry), new in entries}
        return run.new_dict(Entries(known, value.entries.complete), value.kind)
    is_listed = value.items.values is not None
    items = Items.of(after) if is_listed else Items.like(after[0], value.items.length)
    return (
        run.new_list(items, kind=value.kind) if isinstance(value, List) else value.with_items(items)
    )


def paired_leaves(left: Value, right: Value) -> Iterator[tuple[Value, Value]]:
    """The leaves that stand at the same places, as far as the structures agree."""
    if not isinstance(left, Sequence | Dict):
        yield left, right
    elif isinstance(right, Sequence | Dict):
        ours, theirs = list(left.parts()), list(right.parts())
        if len(ours) == len(theirs):
            for one, other in zip(ours, theirs, strict=True):
                yield from paired_leaves(one, other)


def leaves(value: Value, depth: int = _MAX_DEPTH) -> Iterator[Value]:
    """Everything in nested lists, tuples and dicts; an `Unknown` stands for what is not known."""
    if not isinstance(value, (Sequence, Dict)):
        yield value
        return
    if not depth or (isinstance(value, Dict) and not value.entries.complete):
        yield UNKNOWN
    if depth:
        for part in value.parts():
            if isinstance(part, (Sequence, Dict)):
                yield from leaves(part, depth - 1)
            else:
                yield part


def string_keys(mapping: Dict) -> list[str] | None:
    """All the keys, sorted; None unless each is a known string."""
    keys = [as_str(entry.key) for entry in mapping.entries.known.values()]
    names = sorted(key for key in keys if key is not None)
    return names if mapping.entries.complete and len(names) == len(keys) else None


def flatten(value: Value, depth: int = _MAX_DEPTH) -> Iterator[Value]:
    """The leaves in the order of `tf.nest`, which sorts a dict by its keys.

    Unlike `leaves`, it gives one `Unknown` for a whole part whose length or order is not known.
    """
    parts: Iterable[Value] | None
    if isinstance(value, Dict):
        keys = string_keys(value)
        parts = None if keys is None else [value.get(key) or UNKNOWN for key in keys]
    elif value.type_names[:1] in (("list",), ("tuple",)):
        parts = known_items(value)
    else:
        yield value
        return
    if parts is None or not depth:
        yield UNKNOWN
        return
    for part in parts:
        yield from flatten(part, depth - 1)


def tensors_in(value: Value) -> tuple[Tensor, ...] | None:
    """All the leaves, if each is a tensor."""
    parts = list(flatten(value.frozen()))
    tensors = tuple(part for part in parts if isinstance(part, Tensor))
    return tensors if tensors and len(tensors) == len(parts) else None
