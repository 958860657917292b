"""Reading and writing items."""

from __future__ import annotations

from tf_lsp.inference.core.facts import MissingKey, MissingMember
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.interpreter import expressions, naming, protocols, releases
from tf_lsp.inference.values.arguments import Argument, Arguments
from tf_lsp.inference.values.base import (
    PLAIN_DATA,
    SOME_STR,
    UNKNOWN,
    Const,
    Scalar,
    Unknown,
    Value,
    as_int,
    as_str,
    is_plain,
)
from tf_lsp.inference.values.containers import (
    Dict,
    Entry,
    Items,
    List,
    Sequence,
    SliceValue,
    key_of,
)
from tf_lsp.inference.values.groups import Positions, in_order, item_at, sliced
from tf_lsp.inference.values.named import Named
from tf_lsp.inference.values.objects import External, Opaque
from tf_lsp.inference.values.tensors import Array
from tf_lsp.inference.values.text import computed, tell_apart
from tf_lsp.syntax import nodes


def evaluate_subscript(run: Run, node: nodes.Subscript) -> Value:
    owner = expressions.evaluate(run, node.value)
    index = expressions.evaluate(run, node.index)
    protocols.note_use(run, node.value, owner, "subscript", node, other=index)
    protocols.note_use(run, node.index, index, "index", node, other=owner)
    if isinstance(owner, Sequence):
        return _of_sequence(run, owner, index, node)
    if isinstance(owner, Dict):
        if _is_whole_number(index) and _has_numerals_for_keys(owner):
            return _missing_entry(run, owner, index, node)
        return entry_of(run, owner, index) or _missing_entry(run, owner, index, node)
    if isinstance(owner, Const | Scalar):
        return _of_text(owner, index)
    if isinstance(owner, Named):
        return naming.item(run, owner, index, node)
    if isinstance(owner, Unknown):
        return (
            Opaque(owner.reason, owner.held)
            if isinstance(owner, Opaque) and not owner.inert
            else owner
        )
    if isinstance(owner, External):
        releases.note_key(run, index)
        return PLAIN_DATA if owner.inert else UNKNOWN
    arguments = Arguments((Argument(index, node.index),))
    return protocols.ask(run, owner, "__getitem__", arguments, node) or Opaque("an item", [owner])


def _is_whole_number(value: Value) -> bool:
    is_scalar = isinstance(value, Array) and value.is_scalar
    return value.type_names == ("int",) or (is_scalar and getattr(value, "dtype", None) == "int64")


def _has_numerals_for_keys(owner: Dict) -> bool:
    """As a dict of numbers has once it has been through JSON."""
    keys = (as_str(entry.key) or "" for entry in owner.entries.known.values())
    return owner.entries.complete and not owner.entries.is_empty and all(map(str.isdigit, keys))


def _missing_entry(run: Run, owner: Dict, index: Value, node: nodes.Subscript) -> Value:
    key = as_str(index)
    is_plain_dict = owner.kind == "dict" and not owner.provenance
    is_told = key is not None or (_is_whole_number(index) and _has_numerals_for_keys(owner))
    if is_told and is_plain_dict and not (run.site.branches or run.site.standalone):
        run.record(MissingKey(node.index, owner.frozen(), key))
    return UNKNOWN


def _of_sequence(run: Run, owner: Sequence, index: Value, node: nodes.Node) -> Value:
    items = owner.items
    if isinstance(index, SliceValue):
        part = _slice_of(run, items, index.known())
        return run.new_list(part, node) if isinstance(owner, List) else Sequence(owner.kind, part)
    if isinstance(index, Positions) and items.tallied and (tally := items.tally):
        # A list or dict among them would be a copy, and miss what is written to it.
        item = None if items.element.parts() else item_at(tally, index)
        return item or run.common(items)
    if index.type_names == ("tuple",) and owner.kind == "list" and not run.site.branches:
        run.record(MissingMember(node, owner.frozen(), "__getitem__", index))
    position = as_int(index)
    if position is not None and items.values is not None:
        in_range = -len(items.values) <= position < len(items.values)
        if not in_range:
            run.note_mistake(node)
        return items.values[position] if in_range else UNKNOWN
    if position is not None and (tally := items.tally) and items.element.type_names == ("str",):
        chosen = sliced(tally, slice(position, position + 1 or None))
        if chosen and (found := in_order(Items(None, 1, tallied=chosen))):
            return found[0]
    if (
        isinstance(index, Unknown)
        and (owner.kind == "tuple" or isinstance(index, Named))
        and items.length != 0
    ):
        return run.common(items)
    return run.common(items) if _is_position(index) else Opaque("an item", [owner])


def _is_position(index: Value) -> bool:
    return isinstance(index, Const | Scalar) or (isinstance(index, Array) and index.shape == ())


def _slice_of(run: Run, items: Items, bounds: slice | None) -> Items:
    if bounds is not None and items.values is not None:
        return Items.of(items.values[bounds])
    known = bounds is not None and items.length is not None
    length = len(range(items.length or 0)[bounds]) if bounds is not None and known else None
    tally = items.tally if bounds is not None and known else None
    part = sliced(tally, bounds) if tally and bounds else None
    return Items.like(run.common(items), length)._replace(tallied=part if length else None)


def _of_text(owner: Const | Scalar, index: Value) -> Value:
    if owner.type_names != ("str",):
        return PLAIN_DATA
    position = as_int(index)
    if isinstance(index, SliceValue) and (bounds := index.known()):
        return computed(lambda text: text[bounds], [owner])
    if position is not None:
        return computed(lambda text: text[position : position + 1 or None] or None, [owner])
    return SOME_STR


def entry_of(run: Run, owner: Dict, key: Value) -> Value | None:
    """None when the key is surely missing."""
    entries, found = owner.entries, key_of(key)
    tell_apart(key)
    if found in entries.known:
        return entries.known[found].value
    if found is not None and entries.complete:
        return None
    if found is None and entries.complete and entries.known:
        return run.join(owner.parts())
    if run.sketching and entries.any_value:
        return entries.any_value
    if isinstance(array := entries.any_value, Array) and is_plain(array):
        run.forget(*owner.parts())  # one of them may be written through the result
        return Array(array.dtype, array.shape, array.origin, is_scalar=array.is_scalar)
    if entries.value_type:
        return Scalar(entries.value_type)
    return Opaque("an entry that is not known", [owner])


def put_entry(run: Run, owner: Dict, entry: Entry) -> None:
    entries = owner.entries
    if key_of(entry.key) is None and not run.sketching:
        # It may replace any entry whose key could be equal. A sketch takes it for a new one.
        known = {
            key: old._replace(value=run.join([old.value, entry.value]))
            if isinstance(old.key, Const)
            else old
            for key, old in entries.known.items()
        }
        entries = entries._replace(known=known)
    run.heap.write(owner.cell, entries.with_entry(entry))


def store(
    run: Run, target: nodes.Subscript, value: Value, statement: nodes.Stmt | None
) -> Value | None:
    """Assign the item, and give what a list or dict held there."""
    owner = expressions.evaluate(run, target.value)
    index = expressions.evaluate(run, target.index)
    written = statement.value if isinstance(statement, nodes.Assign) else None
    old = None
    if isinstance(owner, Dict):
        old = entry_of(run, owner, index) if key_of(index) in owner.entries.known else None
        put_entry(run, owner, Entry(index, value, target.index, written))
    elif isinstance(owner, List):
        old = None if as_int(index) is None else _of_sequence(run, owner, index, target)
        run.heap.write(owner.cell, _with_item(run, owner.items, index, value))
    else:
        arguments = Arguments((Argument(index, target.index), Argument(value, written or target)))
        if protocols.ask(run, owner, "__setitem__", arguments, target) is None:
            run.forget(owner, value)
    return old


def _with_item(run: Run, items: Items, index: Value, value: Value) -> Items:
    position = as_int(index)
    if position is not None and items.values and -len(items.values) <= position < len(items.values):
        values = list(items.values)
        values[position] = value
        return Items.of(values)
    if _is_position(index) or value.type_names in (("int",), ("float",)):  # no slice takes a number
        return Items.like(run.join([run.common(items), value]), items.length)
    run.forget(value, *items.parts())
    return Items.like(UNKNOWN)
