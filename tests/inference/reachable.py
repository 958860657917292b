"""Finding the objects that a run has changed without telling its journal."""

import enum
import gc
from types import CellType, FunctionType, MethodType

from tf_lsp.inference.core.dependencies import Dependencies
from tf_lsp.inference.core.run import Record, Run
from tf_lsp.inference.journal import History
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.inference.values.heap import Cell
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.scopes import Scope, Summary
from tf_lsp.inference.values.state import Stateful, StateKey
from tf_lsp.inference.values.tensors import Operation

HOLDERS = (tuple, list, dict, set, frozenset, CellType, MethodType)
OUTSIDE = (Run, Record, Summary, StateKey, Dependencies, History, enum.Enum, type)
# The heap follows the first four, and a memo changes no result.
# A call is unfinished while the statements inside it run.
EXEMPT = {
    Cell: {"held", "time"},
    Scope: {"born", "cells"},
    Stateful: {"state"},
    Instance: {"_spare_cells"},
    Operation: {"memo"},
    ApiCall: {"result", "given", "binding", "context", "_operation"},
}


def is_own(each):
    is_inside = type(each).__module__.startswith(("tf_lsp.inference.", "tf_lsp.models."))
    return is_inside and not isinstance(each, (*OUTSIDE, tuple))


def fields_of(each):
    if isinstance(each, dict):
        return dict(each)
    if isinstance(each, list | set):
        return {"items": tuple(each)}
    names = {name for kind in type(each).__mro__ for name in vars(kind).get("__slots__", ())}
    slots = {name: getattr(each, name, None) for name in names if not name.startswith("__")}
    is_computed = {name for name in names if isinstance(getattr(type(each), name, None), property)}
    fields = {**slots, **getattr(each, "__dict__", {})}
    return {name: value for name, value in fields.items() if name not in is_computed}


def note_contents(roots, seen):
    """Add each object that `roots` reach, with what it holds now, unless `seen` has it already."""
    pending = list(roots)
    while pending:
        each = pending.pop()
        if id(each) in seen:
            continue
        if is_own(each) or isinstance(each, list | dict | set):
            fields = fields_of(each)
            exempt = {x for kind, names in EXEMPT.items() if isinstance(each, kind) for x in names}
            seen[id(each)] = each, {name: fields[name] for name in fields.keys() - exempt}, exempt
            for name, value in fields.items():
                pending += value.values() if name in exempt and type(value) is dict else [value]
        elif isinstance(each, HOLDERS):
            seen[id(each)] = each, None, None
            pending += gc.get_referents(each)
        elif isinstance(each, FunctionType):
            pending += each.__closure__ or ()


def changed_since(seen, journals):
    told = {(id(target), key) for each in journals for _, target, key, _ in each.undoing}
    changed = set()
    for each, before, exempt in seen.values():
        now = {} if before is None else fields_of(each)
        for name in now.keys() - (exempt or ()):
            old, new = before.get(name), now[name]
            is_same = old is new or (name == "items" and old == new)
            # A property keeps its value under its name with an underscore.
            is_told = {(id(each), name), (id(each), str(name).lstrip("_"))} & told
            if not (is_same or is_told):
                changed.add(f"{type(each).__name__}.{name}")
    return changed
