"""Moments that models may `listen` for. They are not kept, so rules do not see them."""

from __future__ import annotations

from tf_lsp.api.symbols import Symbol
from tf_lsp.inference.values.base import Value
from tf_lsp.inference.values.calls import Fact
from tf_lsp.inference.values.tensors import Operation


class OperationMade(Fact):
    operation: Operation


class HandingOut(Fact):
    """Code that is not followed is about to get these values, whose state is still known."""

    values: tuple[Value, ...]


class UnseenCode(Fact):
    """Code that is not followed has run. `values` is what it was handed."""

    values: tuple[Value, ...]


class BlockEnded(Fact):
    """A `with` block has ended. `is_seen` unless something unknown was met in it."""

    manager: Value
    is_seen: bool


class RunEnded(Fact):
    """The module's body, or a function that nothing calls, has ended and gave `result`."""

    result: Value


class UnknownMember(Fact):
    """The index cannot tell whether a library's module, class or function has this attribute."""

    owner: Symbol
    name: str


class StandaloneStarted(Fact):
    """A function that nothing calls is about to run, in a context of which nothing is known."""
