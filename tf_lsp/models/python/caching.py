"""The caches of `functools`. A second call gives the same object, and runs nothing."""

from __future__ import annotations

from typing import Final

from tf_lsp.inference.core.callbacks import Closure
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import model
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.arguments import Arguments
from tf_lsp.inference.values.base import UNKNOWN, Const, Value
from tf_lsp.inference.values.objects import Descriptor, Function, Instance, Opaque
from tf_lsp.inference.values.state import Stateful, StateKey
from tf_lsp.syntax.nodes import Node

_KEYS: Final[StateKey[tuple[object, ...]]] = StateKey("cached arguments", ())
_RESULTS: Final[StateKey[tuple[Value, ...]]] = StateKey("cached results", ())


def _key_of(arguments: Arguments) -> object:
    """None unless it can be told which other calls have equal arguments."""
    values = arguments.values()
    if arguments.is_open or not all(isinstance(each, Const | Instance) for each in values):
        return None
    return (*arguments.keywords, *(x.value if isinstance(x, Const) else x for x in values))


def _cached(run: Run, function: Value, most: int | None) -> Value:
    cache = Stateful(run.heap)

    def invoke(run: Run, arguments: Arguments, node: Node) -> Value:
        key, keys, results = _key_of(arguments), cache.get(_KEYS), cache.get(_RESULTS)
        if keys is not None and results is not None and key is not None:
            if key in keys:
                return results[keys.index(key)]
            if most is None or len(keys) < most:
                result = run.call(function, arguments, node)
                if run.site.standalone:
                    run.forget(result)  # another caller may have had it first
                # The call may have filled the cache too.
                is_as_before = cache.get(_KEYS) is keys
                run.set(cache, _KEYS, (*keys, key) if is_as_before else None)
                run.set(cache, _RESULTS, (*results, result))
                return result
        run.unseen(node, [function, cache, *arguments.values()])
        return UNKNOWN

    is_cleared = run.mentions("cache_clear")
    return Opaque("cached", [function]) if is_cleared else Closure(invoke, [function, cache])


@model("functools.cache", "functools.lru_cache", params="maxsize typed")
def cache(call: Invocation) -> Value:
    if isinstance(function := call.value("maxsize"), Function | Closure | Opaque):
        return _cached(call.run, function, None)
    most = None if call.is_none("maxsize") else call.integer("maxsize") or 0
    return Closure(lambda run, given, _: _cached(run, next(iter(given.values()), UNKNOWN), most))


@model("functools.cached_property", params="func")
def cached_property(call: Invocation) -> Value:
    return Descriptor("property", _cached(call.run, call.value("func"), None))
