"""python -m scripts.benchmark.command_line [--no-peers] [--rounds N]

The CPU time of `tf-lsp check`. Needs Linux. Exits with 1 if a goal is missed.
"""

from __future__ import annotations

import argparse
import ast
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from scripts.benchmark import growing
from scripts.benchmark.bytecode import write_bytecode
from scripts.benchmark.peers import peers
from scripts.corpus import PACKAGES, folder_of
from scripts.environments import python_for

CHECKED = ("dm-sonnet", "tensorflow-addons", "tf-slim")
# The peers cannot resolve the `tensorflow.compat.v1` of an installed 1.15.
PEERS_RELEASE = "2.15"
GROWING = {
    "lines": (growing.flat_script, 300),
    "lines of one graph": (growing.deep_graph, 300),
    "cells": (growing.notebook, 50),
    "files": (growing.import_cycles, 60),
}
EDITS = 3


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Goal(NamedTuple):
    name: str
    ratio: float
    most: float


def cost_of(command: Sequence[str | Path], folder: Path, statuses: Sequence[int]) -> Cost:
    """Child processes count. The cache of `check` lies beside `folder`."""
    environment = os.environ | {"TF_LSP_CACHE_DIR": f"{folder}-cache"}
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=quiet, stderr=quiet) as job:
        _, status, usage = os.wait4(job.pid, 0)
    if os.waitstatus_to_exitcode(status) not in statuses:
        sys.exit(f"{command} failed in {folder}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def check(folder: Path, release: str, *flags: str) -> Cost:
    command = [sys.executable, "-m", "tf_lsp", "check", "--tensorflow", release, *flags]
    return cost_of(command, folder, (0, 1))


def peer_seconds(folder: Path, files: Sequence[Path]) -> dict[str, float]:
    python = python_for(PEERS_RELEASE)
    packages = next(python.parents[1].glob("lib/*/site-packages"))
    add_packages = f"import sys; sys.path.append({str(packages)!r})"
    pyright: list[str | Path] = [peers() / "pyright", "--pythonpath", python]
    pylint: list[str | Path] = [peers() / "pylint", "-E", "--init-hook", add_packages]
    return {
        "pyright": cost_of([*pyright, *files], folder, (0, 1)).seconds,
        "pylint -E": cost_of([*pylint, *files], folder, range(4)).seconds,
    }


def with_new_constant(text: str) -> str:
    return text + "\nedited = True\n"


def with_longer_function(text: str) -> str:
    """The longest function is the likeliest to be edited."""
    functions = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef)]
    last = max(functions, key=lambda node: (node.end_lineno or 0) - node.lineno).body[-1]
    rows = text.split("\n")
    rows.insert(last.lineno - 1, " " * last.col_offset + "edited = True")
    return "\n".join(rows)


KINDS_OF_EDIT = {
    "edit at the top level": with_new_constant,
    "edit in a function": with_longer_function,
}


def package_round(name: str, with_peers: bool) -> dict[str, float]:
    release = PACKAGES[name].tensorflow
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(folder_of(name), Path(scratch, "project")))
        files = sorted(folder.rglob("*.py"))
        seconds = peer_seconds(folder, files) if with_peers else {}
        seconds["first"] = check(folder, release).seconds
        seconds["unchanged"] = check(folder, release).seconds
        modules = [path for path in files if path.name != "__init__.py"]
        chosen = [modules[len(modules) * part // (EDITS + 1)] for part in range(1, EDITS + 1)]
        for kind, edit in KINDS_OF_EDIT.items():
            costs = []
            for path in chosen:
                path.write_text(edit(path.read_text("utf-8")), "utf-8")
                costs.append(check(folder, release).seconds)
            seconds |= {kind: median(costs), f"slowest {kind}": max(costs)}
    return seconds


def package_goals(name: str, with_peers: bool, count: int) -> Iterator[Goal]:
    # The peers take long enough to be steady, so they run once.
    rounds = [package_round(name, with_peers and not number) for number in range(count)]
    seconds = {key: median(each[key] for each in rounds if key in each) for key in rounds[0]}
    print(f"{name}:", ", ".join(f"{key} {s:.2f} s" for key, s in seconds.items()), flush=True)
    if with_peers:
        faster = min(seconds["pyright"], seconds["pylint -E"])
        yield Goal(f"{name}: first / faster peer", seconds["first"] / faster, 0.25)
    for kind in KINDS_OF_EDIT:
        yield Goal(f"{name}: {kind} / first", seconds[kind] / seconds["first"], 0.15)


def growth_goals(unit: str) -> Iterator[Goal]:
    make, size = GROWING[unit]
    costs = []
    for count in (size, 10 * size):
        with tempfile.TemporaryDirectory() as scratch:
            for name, text in make(count).items():
                Path(scratch, name).write_text(text)
            cost = check(Path(scratch), "1.15", "--no-cache", "--jobs=1")
        print(f"{count} {unit}: {cost.seconds:.2f} s, {cost.megabytes:.0f} MB", flush=True)
        costs.append(cost)
    yield Goal(f"ten times the {unit}: time", costs[1].seconds / costs[0].seconds, 12)
    yield Goal(f"ten times the {unit}: memory", costs[1].megabytes / costs[0].megabytes, 12)


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--no-peers", action="store_true", help="time only tf-lsp")
    parser.add_argument("--rounds", type=int, default=3, help="take the median of so many")
    arguments = parser.parse_args()
    write_bytecode()
    goals: list[Goal] = []
    for name in CHECKED:
        goals += package_goals(name, not arguments.no_peers, arguments.rounds)
    for unit in GROWING:
        goals += growth_goals(unit)
    for name, ratio, most in goals:
        print(f"{name:50} {ratio:6.2f}  (at most {most}){'' if ratio <= most else '  MISSED'}")
    return int(any(ratio > most for _, ratio, most in goals))


if __name__ == "__main__":
    sys.exit(main())
