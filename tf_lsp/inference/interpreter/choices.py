"""An object or function that a condition chose. What is done with it is done with each option."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Final

from tf_lsp.inference import limits
from tf_lsp.inference.core.registry import method_target
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.interpreter import assuming, flow
from tf_lsp.inference.values.base import FAILED, UNKNOWN, Scalar, Unknown, Value, is_none
from tf_lsp.inference.values.calls import Fact
from tf_lsp.inference.values.heap import Cell, Changes
from tf_lsp.inference.values.objects import (
    ApiValue,
    BoundMethod,
    Choice,
    Class,
    Function,
    Instance,
    LibraryMethod,
)
from tf_lsp.inference.values.state import Stateful
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.syntax import nodes

# The commonest values, for which the full test can be skipped.
_NEVER_CHOSEN: Final = frozenset({Unknown, Scalar, Tensor})


def choice_of(run: Run, values: Sequence[Value]) -> Choice | None:
    """None where a join says more, or where the choice may depend on the release."""
    if len(values) < 2 or type(values[0]) in _NEVER_CHOSEN:
        return None
    given = (x for value in values for x in (value.held if isinstance(value, Choice) else [value]))
    # Nothing can be done with None, so the paths that go on to use the value have another.
    options = list(dict.fromkeys(each for each in given if not is_none(each)))
    if run.site.release_guarded or len({each.identity or each for each in values}) < 2:
        return None
    is_followed = 0 < len(options) <= limits.CHOICES and all(map(_can_be_chosen, options))
    return Choice(options, len(run.site.branches)) if is_followed else None


def table_of(run: Run, values: Sequence[Value]) -> Value | None:
    """One table for those of several paths. As in a `Choice`, None is left out."""
    options = list(dict.fromkeys(each for each in values if not is_none(each)))
    if not options or not isinstance(options[0], Stateful) or len(set(values)) < 2:
        return None
    return options[0].one_of(run.heap, options)


def _can_be_chosen(value: Value) -> bool:
    if isinstance(value, Instance):
        # A session or a graph acts on the program from afar, once it has been entered.
        is_ambient = method_target(value.type_names, "__enter__").model is not None
        return type(value) is Instance and not is_ambient
    if isinstance(value, ApiValue):
        # Other modules are mostly chosen by what the release has.
        is_dataset = value.symbol.kind == "module" and ".datasets." in value.path
        return is_dataset or value.symbol.kind in ("function", "class")
    return isinstance(value, Function | BoundMethod | LibraryMethod | Class)


def either_of(run: Run, values: Sequence[Value]) -> Value:
    """The value of an expression that gives one of these."""
    return chosen(run, values) or run.join(values)


def chosen(run: Run, values: Sequence[Value]) -> Value | None:
    """One value for those of several paths, where that says more than their join."""
    if run.sketching is None:
        return choice_of(run, values) or table_of(run, values)
    # A path on which the code raises leads nowhere.
    working = [each for each in values if each is not FAILED] or [FAILED]
    found = choice_of(run, working) or table_of(run, working) or assuming.either(run, working)
    return found or (run.join(working) if len(working) < len(values) else None)


def with_each(run: Run, choice: Choice, node: nodes.Node, act: Callable[[Value], Value]) -> Value:
    """Act on each option, on a path of its own. Only what all of them run into is a mistake."""
    record, is_guarded = run.record_in, len(run.site.branches) > choice.depth
    entered, covered = len(record.entered), len(record.covered)
    results: list[Value] = []
    facts: list[list[Fact]] = []
    own_changes: Changes = {}

    def follow(option: Value) -> bool:
        start = len(record.facts)
        results.append(act(option))
        facts.append(record.facts[start:])
        del record.facts[start:]
        own_changes.update((cell, cell.value) for cell in _own_cells(option))
        return True

    undecided = flow.Condition(nodes.Node(node.line, node.start, node.start), UNKNOWN, None)
    flow.either(run, undecided, [partial(follow, option) for option in choice.held])
    # On the paths that chose another option, this one is not in use.
    run.heap.apply({cell: value for cell, value in own_changes.items() if cell.value is not value})
    record.facts += _shared_facts(facts, is_guarded)
    # Their other facts were dropped, so the functions are still to be analysed alone.
    del record.entered[entered:], record.covered[covered:]
    working = [result for result in results if result is not FAILED]
    return either_of(run, working) if working else FAILED


def _own_cells(option: Value) -> list[Cell[Any]]:
    owner = option.receiver if isinstance(option, BoundMethod | LibraryMethod) else option
    if not isinstance(owner, Instance):
        return []
    return [*owner.state.values(), *owner.attributes.values()]


def _shared_facts(facts: list[list[Fact]], is_guarded: bool) -> list[Fact]:
    """Under a further condition, which may rule options out, only a failure of all is kept."""
    failures = [[x for x in each if x.is_fatal or x.is_about_sizes] for each in facts]
    if all(failures):
        return failures[0]
    kinds = set.intersection(*({type(fact) for fact in each} for each in facts))
    working = facts[failures.index([])]
    return [] if is_guarded else [fact for fact in working if type(fact) in kinds]
