"""How a rule is declared, and the list of all rules."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from operator import or_
from typing import Any, TypeVar

import tf_lsp.rules
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.plugins import Registry, follows_catalogue, import_all, key_of
from tf_lsp.rules.findings import Finding, Severity

Check = TypeVar("Check", bound=Callable[..., Iterable[Finding]])


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    family: str
    severity: Severity
    docstring: str
    check: Callable[..., Iterable[Finding]] | None = None
    calls: tuple[str, ...] = ()
    raises: tuple[str, ...] = ()
    tracebacks: tuple[str, ...] = ()
    fixable: bool = False
    deprecation: bool = False
    follows_calls: bool = True

    @cached_property
    def page(self) -> str:
        return inspect.cleandoc(self.docstring)

    @property
    def summary(self) -> str:
        return " ".join(self.page.partition("\n\n")[0].split())

    @cached_property
    def subjects(self) -> tuple[type, ...]:
        """The types that the check's first parameter is annotated with."""
        if self.check is None:
            return ()
        written = self.check.__annotations__[self.check.__code__.co_varnames[0]]
        if isinstance(written, str):
            scope = vars(sys.modules[self.check.__module__])
            written = reduce(or_, (scope[name.strip()] for name in written.split("|")))
        return getattr(written, "__args__", (written,))

    @cached_property
    def wants_analysis(self) -> bool:
        return self.check is not None and self.check.__code__.co_argcount == 2


_RULES: Registry[Rule] = Registry()
# By the type that they judge or, where they name calls, by each of those names.
_BY_SUBJECT: Registry[Rule] = Registry(is_unique=False)


def rule(
    name: str,
    severity: Severity,
    *,
    calls: Iterable[str] = (),
    raises: Iterable[str] = (),
    tracebacks: Iterable[str] = (),
    fixable: bool = False,
    deprecation: bool = False,
    follows_calls: bool = True,
) -> Callable[[Check], Check]:
    """Declare a rule. Its docstring is its manual page, and its folder is its family.

    The type of the first parameter selects what it judges: one kind of fact, a union of kinds, or
    the whole `Analysis`. A rule on facts may take the `Analysis` as a second parameter, for the
    release and for spelling names. A fact that passed is judged again after an edit only if the
    rule asked the `Analysis` for more, or searched the code with the functions of `syntax.tree`.

    calls: for an `ApiCall`, the release-neutral names that it is interested in.
    raises: the exceptions that it foretells. It is quiet where the program handles one.
    tracebacks: patterns for the last line of the real errors, for `explain`. One that starts
        with `(?s)` also sees the error before, the user's last line and the file that raised.
    follows_calls: whether a finding inside another file is shown at the call that led there.
    """

    def register(check: Check) -> Check:
        family = check.__module__.split(".")[2]
        page = check.__doc__ or ""
        _add(
            Rule(
                name,
                family,
                severity,
                page,
                check,
                tuple(calls),
                tuple(raises),
                tuple(tracebacks),
                fixable,
                deprecation,
                follows_calls,
            )
        )
        return check

    return register


def declare(name: str, severity: Severity, page: str, **options: Any) -> None:
    """Declare a rule about the source whose findings a later layer makes."""
    _add(Rule(name, "source", severity, page, **options))


def _add(declared: Rule) -> None:
    _RULES.add([declared.name], declared)
    for subject in declared.subjects:
        names_calls = declared.calls and subject is ApiCall
        _BY_SUBJECT.add(declared.calls if names_calls else [key_of(subject)], declared)


@cache
def load_rules() -> None:
    import_all(tf_lsp.rules.__name__, tf_lsp.rules.__path__)


def all_rules() -> Registry[Rule]:
    """By name, in order. With a catalogue, a rule is imported when it is looked up."""
    if not follows_catalogue():
        load_rules()
    return _RULES


@cache
def rule_families() -> Mapping[str, str]:
    """The family of each rule, which a catalogue tells with no import."""
    return {name: _RULES.homes(name)[0].split(".")[1] for name in all_rules()}


def rules_on(kind: type, calls: Collection[str] | None = None) -> list[Rule]:
    """The rules that judge this type, in order. `calls` are the names of an `ApiCall`."""
    all_rules()
    keys = (*map(key_of, kind.__mro__), *(calls or ()))
    found = {rule.name: rule for key in keys for rule in _BY_SUBJECT.entries(key)}
    return [
        rule
        for _, rule in sorted(found.items())
        if calls is None or not rule.calls or any(name in calls for name in rule.calls)
    ]
