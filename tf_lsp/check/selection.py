"""Which rules run on a file, and at what severity."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from tf_lsp.project.settings import Settings
from tf_lsp.rules.findings import Severity
from tf_lsp.rules.registry import rule_families


class _Selectors(Collection[str]):
    """It loads the rules only when asked, which a run that the cache answers may never do."""

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(word for rule in rule_families() for word in _selectors_of(rule))

    def __contains__(self, word: object) -> bool:
        return word in self._words

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __len__(self) -> int:
        return len(self._words)


@cache
def selectors() -> Collection[str]:
    """Every word that `select`, `ignore` and `severity` accept."""
    return _Selectors()


def is_selected_by(rule: str, words: Iterable[str]) -> bool:
    return any(word in _selectors_of(rule) for word in words)


class Selection(NamedTuple):
    names: frozenset[str]
    # Only where the settings give one.
    severities: Mapping[str, Severity]


def select_rules(layers: Sequence[Settings], path: Path | None) -> Selection:
    """Apply `layers`, of which the first is the strongest."""
    ignored_here = [
        word
        for layer in layers
        for patterns, words in layer.per_file_ignores
        if path is not None and patterns.match(path)
        for word in words
    ]
    layers = [each for each in layers if each.select is not None or each.ignore or each.severity]
    if not layers and not ignored_here:
        return Selection(frozenset(rule_families()), {})
    names, severities = set(), {}
    for rule in rule_families():
        if _is_enabled(rule, layers) and not is_selected_by(rule, ignored_here):
            names.add(rule)
            levels = (_level(rule, layer) for layer in layers)
            if level := next((level for level in levels if level not in (None, "off")), None):
                severities[rule] = Severity(level)
    return Selection(frozenset(names), severities)


def _selectors_of(rule: str) -> tuple[str, str, str]:
    """The most specific first."""
    return rule, rule_families()[rule], "all"


def _level(rule: str, layer: Settings) -> str | None:
    return next(
        (layer.severity[word] for word in _selectors_of(rule) if word in layer.severity), None
    )


def _is_enabled(rule: str, layers: Sequence[Settings]) -> bool:
    """A layer with `select` settles the matter; one without can only take rules away."""
    for layer in layers:
        if _level(rule, layer) == "off":
            return False
        for word in _selectors_of(rule):
            if word in layer.ignore:
                return False
            if word in (layer.select or ()):
                return True
        if layer.select is not None:
            return False
    return True
