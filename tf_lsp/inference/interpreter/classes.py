"""Defining the user's classes, and making objects."""

from __future__ import annotations

from tf_lsp.api.symbols import Symbol
from tf_lsp.inference import journal
from tf_lsp.inference.core.hooks import Hook
from tf_lsp.inference.core.registry import method_target
from tf_lsp.inference.core.run import Exits, Frame, Run
from tf_lsp.inference.interpreter import (
    attributes,
    calls,
    expressions,
    functions,
    invocation,
    statements,
)
from tf_lsp.inference.values.arguments import Arguments
from tf_lsp.inference.values.base import FAILED, UNKNOWN, Value
from tf_lsp.inference.values.objects import ApiValue, Class, External, Instance, class_names
from tf_lsp.inference.values.scopes import Scope
from tf_lsp.syntax import nodes

# Bases and metaclasses that add nothing which matters here.
_EMPTY_BASES = frozenset({"builtins.object", "abc.ABC", "abc.ABCMeta"})
# The library's class that a sketch takes a base from some other package for.
assumed_base: Hook[[Run, Class], ApiValue] = Hook()
# What calling one of the user's classes gives, where a model has a better value than an instance.
object_of_class: Hook[[Run, Class, Arguments, nodes.Node], Value] = Hook()


def _adds_nothing(base: Value) -> bool:
    return isinstance(base, External) and base.path in _EMPTY_BASES


def define(run: Run, node: nodes.ClassDef) -> Value:
    decorators = [expressions.evaluate(run, each) for each in node.decorators]
    arguments = calls.evaluate_arguments(run, node.args)
    bases = [each.value for each in arguments.positional if not _adds_nothing(each.value)]
    metaclass = arguments.keywords.get("metaclass")
    if arguments.is_open or (metaclass and not _adds_nothing(metaclass.value)):
        bases.append(UNKNOWN)
    scope = Scope("class", node.source, run.frame.scope)
    cls = Class(node, scope.cells)
    cls.mro = (cls, *_linearise(bases))
    outer = run.frame
    run.frame = Frame(scope, Exits(run.heap.position(), 0), bases=cls.mro[1:])
    try:
        statements.execute_block(run, node.body)
        for function in run.frame.functions:
            journal.assign(function, "owner", cls)
    finally:
        run.frame = outer
    if run.sketching and cls.has_unknown_base and (base := assumed_base(run, cls)):
        cls.mro = (*(each for each in cls.mro if isinstance(each, Class)), base)
    return functions.decorate(run, cls, decorators, node.decorators)


def _linearise(bases: list[Value]) -> list[Value]:
    """Keeping each class's last place gives Python's order for all but contrived hierarchies."""
    chain = [each for base in bases for each in (base.mro if isinstance(base, Class) else (base,))]
    from_the_end = {each.identity or each: each for each in reversed(chain)}.values()
    libraries = [each for each in from_the_end if isinstance(each, ApiValue)]
    repeated = [
        each for index, each in enumerate(libraries) if _comes_again(each, libraries[:index])
    ]
    return [each for each in reversed(from_the_end) if each not in repeated]


def _comes_again(base: ApiValue, later: list[ApiValue]) -> bool:
    """A library's class comes after its own subclasses: `Layer` after `Dense`."""
    return any(base.symbol.names in each.symbol.ancestry[1:] for each in later)


def instantiate(run: Run, cls: Class, arguments: Arguments, node: nodes.Node) -> Value:
    if (made := object_of_class(run, cls, arguments, node)) is not None:
        return made
    if cls.defines("__new__") or any(map(_makes_own_values, cls.mro)):
        run.unseen(node, arguments.values())
        return UNKNOWN

    def allocate(run: Run, node: nodes.Node) -> Instance:
        return Instance(run.heap, node, cls=cls)

    # After an edit in `__init__` it is the same object, so the statements before it are reused.
    instance = run.reuse.part(run, node, allocate, cls)
    initialise(run, instance, arguments, node)
    return instance


def _makes_own_values(base: Value) -> bool:
    """Whether objects of this class are a kind of value of their own, such as a Variable."""
    return isinstance(base, ApiValue) and calls.is_followed(base)


def initialise(run: Run, instance: Instance, arguments: Arguments, node: nodes.Node) -> None:
    assert instance.cls is not None
    initialiser = attributes.inherited(run, instance, instance.cls.mro, "__init__", node)
    if initialiser is not None:
        calls.call(run, initialiser, arguments, node)


def construct(
    run: Run, instance: Instance, symbol: Symbol, arguments: Arguments, node: nodes.Node
) -> bool:
    """Run an indexed class's `__init__`, and say whether it succeeded."""
    target = method_target(class_names(symbol), "__init__")
    instance.constructor = call = invocation.invoke(
        run, target, arguments, node, symbol=symbol, receiver=instance
    )
    if call.result is FAILED:
        return False
    call.result = instance
    return True
