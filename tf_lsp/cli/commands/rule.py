"""List the rules, or show one rule's page."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterable
from itertools import groupby

from tf_lsp.check.pages import rule_page
from tf_lsp.check.selection import is_selected_by, selectors
from tf_lsp.cli.terminal import Palette
from tf_lsp.project.settings import unknown_name
from tf_lsp.rules.registry import Rule, all_rules


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="a rule, or a family to list")


def run(arguments: argparse.Namespace) -> int:
    name = (arguments.name or "all").lower()
    if name not in selectors():
        raise unknown_name("rule", arguments.name, selectors())
    if name in all_rules():
        print(rule_page(all_rules()[name]), end="")
    else:
        _print_list(rule for rule in all_rules().values() if is_selected_by(rule.name, [name]))
    return 0


def _print_list(chosen: Iterable[Rule]) -> None:
    paint = Palette(sys.stdout)
    rules = sorted(chosen, key=lambda rule: (rule.family, rule.name))
    name_width = max(len(rule.name) for rule in rules)
    for family, members in groupby(rules, key=lambda rule: rule.family):
        print(paint(family, "bold"))
        for rule in members:
            fix = "fix" if rule.fixable else ""
            print(f"  {rule.name:{name_width}}  {rule.severity:11}  {fix:3}  {rule.summary}")
