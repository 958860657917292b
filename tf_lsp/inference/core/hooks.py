"""Questions that a lower layer asks, and that the models of a library above it answer."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, ParamSpec, TypeVar

from tf_lsp.api.symbols import Symbol
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.core.sketching import InputKind
from tf_lsp.inference.values.arguments import Arguments, Binding
from tf_lsp.inference.values.base import Value
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.inference.values.objects import Function, Instance
from tf_lsp.plugins import Registry
from tf_lsp.syntax.nodes import Node

P = ParamSpec("P")
R = TypeVar("R")


class Hook(Generic[P, R]):
    """Calling it gives the first answer that is not None."""

    def __init__(self) -> None:
        self._answers: Registry[Callable[P, R | None]] = Registry(is_unique=False)

    def register(self, answer: Callable[P, R | None]) -> Callable[P, R | None]:
        self._answers.add([""], answer)
        return answer

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R | None:
        for answer in self._answers.entries(""):
            if (found := answer(*args, **kwargs)) is not None:
                return found
        return None


# The indexed symbol that a dotted name in a package without an index behaves like.
borrowed_symbol: Hook[[str], Symbol] = Hook()
# The names that `from module import *` surely binds, for a package without an index.
star_names: Hook[[str], list[str]] = Hook()
# A member of data about which nothing else is known.
member_of_plain_data: Hook[[Value, str], Value] = Hook()
# Whether a method that is called through this class is surely not given its object.
lacks_receiver: Hook[[Symbol, Arguments], bool] = Hook()
# Abandons a call of an indexed symbol if an argument is nothing that its parameter takes.
check_arguments: Hook[[Invocation], None] = Hook()
# The result of an indexed function that has no model of its own.
unmodelled_result: Hook[[Invocation], Value] = Hook()
# The arguments of a call that must be tensors, or shapes.
uses_of_arguments: Hook[[ApiCall], list[tuple[Value, InputKind]]] = Hook()
# The result of calling something of which only the name is known.
call_by_name: Hook[[Run, str, Arguments, Node], Value] = Hook()
# The library's member that `owner.name` is taken for, where only the owner's name is known.
member_by_name: Hook[[Run, str, str], Value] = Hook()
# The method whose arguments the object is called with, if calling the object runs the named one.
way_into: Hook[[Instance, str], Function] = Hook()
# Applies a function's annotations to the call just entered, and gives the test for its results.
apply_annotations: Hook[[Run, Function, Binding], Callable[[Value, Node], None]] = Hook()
