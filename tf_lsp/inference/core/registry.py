"""How models say which library names they stand for.

Names are release-neutral, as in `Symbol.names`: "tf.matmul", "keras.layers.Dense", "np.zeros",
"builtins.len", "os.path.join". A method is "Class.method", and is found through base classes. The
interpreter also asks for `__init__`, `__call__`, `__enter__`, `__exit__`, `__iter__` (return a
`Sequence`), `__len__`, `__bool__`, `__getitem__`, `__setitem__`, `__setattr__`, `__get__`,
`__binary__` (all binary operators and comparisons) and `__unary__`. A model under a class's own
name replaces the whole construction. "np.*" and "tf.Tensor.*" catch what has no model of its own.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeAlias, TypeVar

from tf_lsp.api.symbols import Default, Parameter
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.run import LISTENERS, Run
from tf_lsp.inference.values.base import UNKNOWN, Value
from tf_lsp.inference.values.calls import Fact
from tf_lsp.plugins import Registry, key_of
from tf_lsp.syntax.nodes import Node

ModelFunction: TypeAlias = Callable[[Invocation], Value]
Observer: TypeAlias = Callable[[Invocation], None]
# Takes the run, the object and the node. None leaves the attribute to the usual look-up.
AttributeModel: TypeAlias = Callable[[Run, Any, Node], Value | None]
F = TypeVar("F", bound=Fact)


class Model(NamedTuple):
    function: ModelFunction
    # Used where the index has no signature.
    parameters: tuple[Parameter, ...] | None


MODELS: Registry[Model] = Registry()
ATTRIBUTES: Registry[AttributeModel] = Registry()
OBSERVERS: Registry[Observer] = Registry(is_unique=False)


def model(*names: str, params: str | None = None) -> Callable[[ModelFunction], ModelFunction]:
    """Say what a call returns and does. `params` lists the positional parameters: "a axis"."""
    parameters = None
    if params is not None:
        parameters = (
            *(Parameter(name, "normal", None) for name in params.split()),
            Parameter("args", "*", Default.OPAQUE),
            Parameter("kwargs", "**", Default.OPAQUE),
        )

    def register(function: ModelFunction) -> ModelFunction:
        MODELS.add(names, Model(function, parameters))
        return function

    return register


def harmless(*names: str, result: Value = UNKNOWN) -> None:
    """Say that these calls change no state. A call without a model forgets what it is given."""
    model(*names)(lambda _: result)


def attribute(*names: str) -> Callable[[AttributeModel], AttributeModel]:
    """Say what reading "Class.name", or a name in a module ("np.newaxis"), gives."""

    def register(function: AttributeModel) -> AttributeModel:
        ATTRIBUTES.add(names, function)
        return function

    return register


def observe(*names: str) -> Callable[[Observer], Observer]:
    """Run after a call's model, with `call.result` set. A name may have many observers."""

    def register(function: Observer) -> Observer:
        OBSERVERS.add(names, function)
        return function

    return register


def listen(kind: type[F]) -> Callable[[Callable[[Run, F], None]], Callable[[Run, F], None]]:
    """Run whenever a fact or event of this type is recorded, while its state is still current."""

    def register(function: Callable[[Run, F], None]) -> Callable[[Run, F], None]:
        LISTENERS.add([key_of(kind)], function)
        return function

    return register


class Target(NamedTuple):
    """All that is registered for one callable."""

    names: frozenset[str]
    model: Model | None
    observers: tuple[Observer, ...]


@cache
def target_of(names: frozenset[str] | tuple[str, ...]) -> Target:
    """A tuple gives the names in order of preference."""
    ordered = names if isinstance(names, tuple) else sorted(names)
    found = next((MODELS[name] for name in ordered if name in MODELS), None)
    observers = dict.fromkeys(each for name in ordered for each in OBSERVERS.entries(name))
    return Target(frozenset(names), found, tuple(observers))


@cache
def method_target(owners: tuple[str, ...], name: str) -> Target:
    target = target_of(tuple(f"{owner}.{name}" for owner in owners))
    if target.model is None and not name.startswith("__"):
        return target._replace(model=target_of(tuple(f"{owner}.*" for owner in owners)).model)
    return target


@cache
def external_target(path: str) -> Target:
    target = target_of((path,))
    return target._replace(model=target.model or MODELS.get(f"{path.partition('.')[0]}.*"))


@cache
def attribute_model(owners: tuple[str, ...] | frozenset[str], name: str) -> AttributeModel | None:
    ordered = owners if isinstance(owners, tuple) else sorted(owners)
    models = (ATTRIBUTES.get(f"{owner}.{each}") for each in (name, "*") for owner in ordered)
    return next(filter(None, models), None)
