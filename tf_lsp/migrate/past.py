"""What inference makes of the original code on its own release."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Final

from tf_lsp.check.diagnostics import Diagnostic
from tf_lsp.inference.values import containers
from tf_lsp.inference.values.base import Unknown, Value, is_plain
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.layouts import layout_of
from tf_lsp.inference.values.objects import (
    ApiValue,
    Class,
    External,
    Instance,
    Super,
    class_names,
)
from tf_lsp.inference.values.tensors import Array, Tensor
from tf_lsp.syntax.nodes import Span

# A value is summed up as the names of its classes, and these words. No value is kept, as each
# holds on to the whole state of its run.
Traits = frozenset[str]
# Its rows surely differ in shape, or may well.
RAGGED: Final = "ragged"
MAY_BE_RAGGED: Final = "may be ragged"
# Of a tensor.
EAGER: Final = "eager"
FLOAT32: Final = "float32"
LOW_RANK: Final = "rank 3 or less"
HAS_AXES: Final = "rank 1 or more"


def of_rank(rank: int) -> str:
    return sys.intern(f"rank {rank}")


def array_of(dtype: str | None) -> str:
    return sys.intern(f"array of {dtype}")


def subclass_of(name: str) -> str:
    return sys.intern(f"subclass of {name}")


def defining(member: str) -> str:
    return sys.intern(f"defines {member}")


@dataclass(slots=True)
class Past:
    """Of one file."""

    findings: Sequence[Diagnostic] = ()
    # The bodies of the functions that nothing calls.
    idle: list[Span] = field(default_factory=list)
    # The known values of each name, attribute, call and subscript, by the offset of its end.
    values: defaultdict[int, set[Traits]] = field(default_factory=lambda: defaultdict(set))


def traits_of(value: Value) -> Traits | None:
    """None where it could be anything."""
    match value:
        case Unknown() | External():
            return frozenset() if value.inert else None
        case Super():
            return traits_of(value.receiver)
        case ApiValue():
            return frozenset(map(subclass_of, class_names(value.symbol)))
        case Class() if value.api_base:
            return frozenset(map(subclass_of, class_names(value.api_base)))
        case Class():
            return None if _has_foreign_base(value) else frozenset()
        case Instance(cls=Class() as cls):
            if _has_foreign_base(cls) and not cls.api_base:
                return None
            members = (name for base in cls.mro if isinstance(base, Class) for name in base.cells)
            return frozenset((*value.type_names, *map(defining, members)))
        case Tensor():
            is_low = value.shape is not None and len(value.shape) <= 3
            facts = {FLOAT32: value.dtype == "float32", LOW_RANK: is_low}
            facts[EAGER] = value.mode is Mode.EAGER and value.shape is not None
            return frozenset((*value.type_names, *filter(facts.get, facts), *_axes(value)))
        case Array():
            return frozenset((*value.type_names, array_of(value.dtype), *_axes(value)))
        case containers.Sequence():
            return frozenset((*value.type_names, *filter(None, [_raggedness(value)])))
    return frozenset(value.type_names)


def _axes(value: Array | Tensor) -> tuple[str, ...]:
    if value.shape is None:
        return ()
    return (of_rank(len(value.shape)), HAS_AXES) if value.shape else (of_rank(0),)


def _has_foreign_base(cls: Class) -> bool:
    return any(isinstance(base, Unknown | External) and not base.inert for base in cls.mro)


def _raggedness(value: containers.Sequence, depth: int = 2) -> str | None:
    """Lists of no known length count as even unless they hold words or their numbers."""
    rows = list(value.parts())
    shapes = [layout_of(row).shape for row in rows]
    known = {each for each in shapes if each is not None and None not in each}
    if len(known) > 1 or len({len(each) for each in shapes if each is not None}) > 1:
        return RAGGED
    if not depth:
        return None
    for row in rows:
        if not isinstance(row, containers.Sequence):
            continue
        if found := _raggedness(row, depth - 1):
            return found
        items = list(row.parts())
        if row.items.length is None and items[0].type_names in (("str",), ("int",)):
            return MAY_BE_RAGGED
        is_record = row.kind == "tuple" and len(items) > 1 and value.items.values is None
        if is_record and not all(map(_is_scalar, items)) and not _are_alike(items):
            return MAY_BE_RAGGED
    return None


def _is_scalar(value: Value) -> bool:
    return is_plain(value) and layout_of(value).shape == ()


def _are_alike(values: Sequence[Value]) -> bool:
    shapes = [layout_of(each).shape for each in values]
    return all(each is not None and None not in each for each in shapes)
