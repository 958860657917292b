"""Print the share of tensor assignments whose hint numbers or names every axis.

    python -m scripts.measure_hints PROJECT/model.py ... [--show]

An assignment is left out only where it is known to hold no tensor, or just one size. One whose
value is not known, or that is never reached, counts as a tensor without a hint. The last column
is the part of "whole" in which a size was not worked out, and is named for its role: `height′`.
"""

from __future__ import annotations

import argparse
import logging
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tf_lsp.api.release import Version
from tf_lsp.check.checker import Checker
from tf_lsp.ide.hint_kinds import HintKinds
from tf_lsp.ide.hints import hints
from tf_lsp.ide.readings import dims_in, targets_of
from tf_lsp.ide.view import View
from tf_lsp.inference.shapes.symbolic import is_lost
from tf_lsp.inference.sketching.sketcher import functions_around
from tf_lsp.inference.values.base import Unknown, Value
from tf_lsp.inference.values.named import Named, symbolic_size
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.project.settings import Settings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.stack import run_on_big_stack
from tf_lsp.syntax.tree import walk, walk_statements

GRADES = ("whole", "any rank", "partial", "none")
_PRIME = re.compile("[′₀-₉]")
_COLUMNS = (*GRADES, "by role")
# What these assign is a setting or a layer, unless it is known to be a tensor.
_SETTING_UP = ("__init__", "get_config", "from_config", "compute_output_shape")


def grade(label: str | None) -> str:
    if label is None:
        return "none"
    if "?" in label or "…" in label:
        return "partial"
    return "any rank" if "..." in label else "whole"


def may_be_tensor(value: Value, statement: nodes.Assign | nodes.AugAssign) -> bool:
    if isinstance(value, Tensor):
        return symbolic_size(value) is None
    if not isinstance(value, Unknown) or value.inert:
        return False
    if isinstance(value, Named) and (value.is_number or value.is_setting):
        return False
    around = functions_around(statement)
    if around and around[-1].name.id in _SETTING_UP:
        return False
    return any(isinstance(node, nodes.Name) for node in walk(statement.value or ()))


def graded(view: View) -> Iterator[tuple[nodes.Node, str | None]]:
    """Each assignment of what may be a tensor, with its hint."""
    labels = dict(hints(view, nodes.Span(0, len(view.source.text)), HintKinds()))
    with view.shapes() as shapes:
        for statement in walk_statements(view.source.body):
            targets = list(targets_of(statement))
            # `q, k, v: 3 × (batch, 8)` speaks for all three.
            shared = labels.get(targets[-1].span.end, "") if targets else ""
            for target in targets:
                assert isinstance(statement, nodes.Assign | nodes.AugAssign)
                if may_be_tensor(shapes.at(target).value, statement):
                    yield target, shared if "×" in shared else labels.get(target.span.end)


def open_view(path: Path, release: str | None) -> View:
    settings = Settings("the command line", Version.parse(release)) if release else None
    return View(Checker(settings), str(path), path, path.read_text(encoding="utf-8"))


def rests_on_a_role(view: View, target: nodes.Node, label: str) -> bool:
    """A prime that no name accounts for is that of a role in place of long arithmetic."""
    with view.shapes() as shapes:
        shown = shapes.at(target)
    is_shortened = _PRIME.search(label) and not any(map(_PRIME.search, shown.names.values()))
    return bool(is_shortened) or any(map(is_lost, dims_in(shown.value)))


def _row(name: object, counts: Counter[str]) -> str:
    total = sum(counts[each] for each in GRADES)
    shares = "".join(f"{counts[each] / (total or 1):10.1%}" for each in _COLUMNS)
    return f"{total:7}{shares}  {name}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", nargs="+", help="model files, each perhaps as FILE@RELEASE")
    parser.add_argument("--show", action="store_true", help="list each assignment with its hint")
    parser.add_argument("--debug", action="store_true", help="print internal failures")
    options = parser.parse_args()
    logging.basicConfig(level=logging.DEBUG if options.debug else logging.WARNING)
    print("tensors" + "".join(f"{each:>10}" for each in _COLUMNS))
    total: Counter[str] = Counter()
    for file in options.files:
        name, _, release = file.partition("@")
        view, counts = open_view(Path(name), release), Counter[str]()
        for target, label in graded(view):
            counts[grade(label)] += 1
            counts["by role"] += grade(label) == "whole" and rests_on_a_role(
                view, target, label or ""
            )
            if options.show:
                row = view.source.text.count("\n", 0, target.span.start) + 1
                code = " ".join(target.line.text.split())
                print(f"{grade(label):>9} {row:4} {code[:90]}  {label or ''}")
        print(_row(name, counts), flush=True)
        total += counts
    print(_row("all", total))


if __name__ == "__main__":
    run_on_big_stack(main)
