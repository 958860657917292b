"""Calls of plain Python that leave nothing behind but a result, so that one stands for another.

Nested loops make the same call with the same unknown arguments many times over.
"""

from __future__ import annotations

from copy import copy
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from tf_lsp.inference.values.base import Const, Scalar, Unknown, Value
from tf_lsp.inference.values.calls import ApiCall, Fact
from tf_lsp.inference.values.containers import Items, List
from tf_lsp.inference.values.context import Site
from tf_lsp.syntax.nodes import Node

if TYPE_CHECKING:
    from tf_lsp.inference.core.run import Run

_STATELESS: Final = frozenset({Unknown, Const, Scalar})


class PlainResult(NamedTuple):
    """A scalar or unknown value, or a new list of such with the items that it was returned with."""

    value: Value
    items: Items | None = None

    @classmethod
    def of(cls, value: Value, start: int) -> PlainResult | None:
        """For a call that began at `start` and wrote no older cell."""
        if not isinstance(value, List):
            return cls(value) if type(value) in _STATELESS else None
        aliases = value.cell.outdates[0] if value.cell.outdates else ()
        if value.is_frozen or any(cell.time < start for cell in (value.cell, *aliases)):
            return None
        items = value.items
        is_flat = _STATELESS.issuperset(map(type, items.parts())) and not items.tallied
        return cls(value, items) if is_flat else None

    def again(self, run: Run) -> Value:
        if self.items is None or not isinstance(self.value, List):
            return self.value
        return run.new_list(self.items, self.value.origin, self.value.kind)


def logs_are_plain(run: Run, logged: list[tuple[int, list[Any]]]) -> bool:
    """Whether it defined and kept nothing, and did no more than call libraries with no index."""
    record = run.record_in
    logs = record.logs()
    for number, added in logged:
        if logs[number] is record.facts:
            if not all(map(_is_plain_call, added)):
                return False
        elif not any(logs[number] is x for x in (record.values, record.entered, record.covered)):
            return False
    return True


def _is_plain_call(fact: Fact) -> bool:
    return isinstance(fact, ApiCall) and fact.symbol is None and type(fact.result) in _STATELESS


def moved(fact: Fact, before: Site, now: Site, call: Node) -> Fact:
    """The fact of a call that was made at `before`, as the same call at `now` records it."""
    twin, site = copy(fact), fact.site
    twin.site = site._replace(
        calls=(*now.calls, call, *site.calls[len(before.calls) + 1 :]),
        loops=now.loops + site.loops[len(before.loops) :],
        branches=now.branches + site.branches[len(before.branches) :],
    )
    return twin
