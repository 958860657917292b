"""Showing each fact to the rules that want it, and placing what they find."""

from __future__ import annotations

import logging
from collections.abc import Collection, Hashable, Iterator
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

from tf_lsp.api.backends import BACKEND_ERRORS
from tf_lsp.inference.analysis import Analysis
from tf_lsp.inference.core.catching import is_caught
from tf_lsp.inference.core.facts import ApiName, ValueUse
from tf_lsp.inference.core.run import Record
from tf_lsp.inference.values.calls import ApiCall, Fact
from tf_lsp.rules.findings import Finding, Severity
from tf_lsp.rules.placing import shown_at
from tf_lsp.rules.registry import Rule, rules_on
from tf_lsp.syntax.tree import SEARCHES

_LOG = logging.getLogger(__name__)
# Most facts are of these kinds. Others are judged again after each edit to the code that ran.
_COMMON = (ApiCall, ApiName, ValueUse)


class _RuleSet:
    """A selection of rules, sorted by what they judge."""

    def __init__(self, names: frozenset[str]) -> None:
        self._names = names
        self.on_whole_file = self._select(Analysis, None)
        self._selected: dict[object, list[Rule]] = {}

    def on(self, fact: Fact) -> list[Rule]:
        key = (type(fact), fact.names if isinstance(fact, ApiCall) else None)
        if key not in self._selected:
            self._selected[key] = self._select(*key)
        return self._selected[key]

    def _select(self, kind: type, calls: frozenset[str] | None) -> list[Rule]:
        return [rule for rule in rules_on(kind, calls) if rule.name in self._names]


_rule_set = lru_cache(maxsize=16)(_RuleSet)


class _Verdicts(NamedTuple):
    """What one rule set made of the facts of the last run."""

    settled: set[Fact]
    # With the rules that found something in each, or looked beyond it.
    unsettled: dict[Fact, list[Rule]]


def judge(analysis: Analysis, names: Collection[str]) -> list[tuple[Rule, Finding]]:
    """The findings in the analysed file, in order, one for each rule and place."""
    rule_set = _rule_set(frozenset(names))
    found: dict[tuple[str, object], tuple[Rule, Finding]] = {}
    slips: set[Hashable] = set()
    for rule, finding in _all_findings(analysis, rule_set):
        if finding.slip is not None:
            if finding.slip in slips:
                continue
            slips.add(finding.slip)
        found.setdefault((rule.name, finding.span or finding.node.span), (rule, finding))
    return sorted(found.values(), key=lambda each: each[1].span or each[1].node.span)


def _all_findings(analysis: Analysis, rule_set: _RuleSet) -> Iterator[tuple[Rule, Finding]]:
    for record in analysis.records:
        yield from _judge_record(analysis, record, rule_set)
    for rule in rule_set.on_whole_file:
        for finding in _run(rule, analysis, analysis):
            if finding.node.source is analysis.source:
                yield rule, shown_at(finding.node, finding)


def _judge_record(
    analysis: Analysis, record: Record, rule_set: _RuleSet
) -> list[tuple[Rule, Finding]]:
    """A fact is judged again only if it gave a finding, or its rule looked beyond it."""
    is_judged = isinstance(record.memo, tuple) and record.memo[0] is rule_set
    if isinstance(record.memo, tuple) and is_judged:
        candidates: list[tuple[Rule, Fact]] = record.memo[1]
        settled: set[Fact] = set()
    else:
        candidates, settled = _candidates(record, rule_set)
    results: list[tuple[Rule, Finding]] = []
    with_findings: list[tuple[Rule, Fact]] = []
    unsettled: dict[Fact, list[Rule]] = {}
    for rule, fact in candidates:
        if not rule.follows_calls and fact.node.line.source is not analysis.source:
            continue
        searches = SEARCHES.count
        findings = _run(rule, fact, analysis)
        if findings or SEARCHES.count != searches:
            with_findings.append((rule, fact))
            if fact in settled:
                unsettled.setdefault(fact, []).append(rule)
            placed = (_place(rule, fact, finding, analysis) for finding in findings)
            results += ((rule, finding) for finding in placed if finding)
    if not is_judged:
        settled.difference_update(unsettled)
        record.fact_memos.clear()
        record.fact_memos[rule_set] = _Verdicts(settled, unsettled)
    record.memo = (rule_set, with_findings)
    return results


def _candidates(record: Record, rule_set: _RuleSet) -> tuple[list[tuple[Rule, Fact]], set[Fact]]:
    """What is to be judged, and the facts whose verdicts may outlast the next edit."""
    earlier: _Verdicts = record.fact_memos.get(rule_set) or _Verdicts(set(), {})
    candidates: list[tuple[Rule, Fact]] = []
    lasting = set(record.facts)
    for fact in filterfalse(earlier.settled.__contains__, record.facts):
        if not fact.site.release_guarded:
            for rule in earlier.unsettled.get(fact) or rule_set.on(fact):
                candidates.append((rule, fact))
                if not isinstance(fact, _COMMON):
                    lasting.discard(fact)
    return candidates, lasting


def _run(rule: Rule, subject: Fact | Analysis, analysis: Analysis) -> list[Finding]:
    assert rule.check is not None
    try:
        return list(rule.check(subject, analysis) if rule.wants_analysis else rule.check(subject))
    except Exception as error:
        _LOG.debug("rule %s failed", rule.name, exc_info=error)
        place = f" at `{subject.node.text[:80]}`" if isinstance(subject, Fact) else ""
        analysis.failures.append(f"rule {rule.name}: {error!r}{place}")
        return []


def _place(rule: Rule, fact: Fact, finding: Finding, analysis: Analysis) -> Finding | None:
    source = analysis.source
    if _is_handled(rule, fact, finding, analysis):
        return None
    if finding.node.source is source:
        return shown_at(finding.node, finding)
    call = next((each for each in reversed(fact.site.calls) if each.source is source), None)
    if call is None or not rule.follows_calls:
        return None
    if any(test.source is not source for test, _ in fact.site.branches):
        return None  # this call may never take that branch
    return shown_at(call, finding)


def _is_handled(rule: Rule, fact: Fact, finding: Finding, analysis: Analysis) -> bool:
    catches = fact.site.catches
    if (finding.severity or rule.severity) is not Severity.ERROR or not catches:
        return False
    errors = rule.raises
    if fact.is_about_sizes and analysis.api.release.backend != "tensorflow":
        errors += BACKEND_ERRORS
    return not rule.raises or any(is_caught(error, catches) for error in errors)
