"""Time the editor beside pyright, ty and pyrefly: python -m scripts.benchmark

Needs Linux. The peers and the files are downloaded on first use. Exits with 1 if a goal is missed.
"""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from scripts.benchmark.bytecode import write_bytecode
from scripts.benchmark.client import Client
from scripts.benchmark.peers import peers
from scripts.benchmark.subjects import DRAWN, SUBJECTS, Subject, as_script, cells_of
from scripts.benchmark.typing_session import KEYS_AT_A_PLACE, Typist
from scripts.environments import cache_folder

OURS = "tf-lsp"
_PEERS = {
    "pyright": ("pyright-langserver", "--stdio"),
    "ty": ("ty", "server"),
    "pyrefly": ("pyrefly", "lsp"),
}
_BURSTS = 5


class Figures(NamedTuple):
    """In seconds."""

    by_kind: dict[str, list[float]]
    # Ten keys, and one key that makes the same change at the same place.
    burst: tuple[float, float] | None
    first: float
    megabytes: float

    @property
    def keys(self) -> list[float]:
        return [seconds for each in self.by_kind.values() for seconds in each]

    @property
    def keystroke(self) -> float:
        return median(self.keys)

    @property
    def slow_keystroke(self) -> float:
        return quantiles(self.keys, n=20, method="inclusive")[-1]

    def __str__(self) -> str:
        kinds = ", ".join(f"{kind} {1000 * median(x):.0f}" for kind, x in self.by_kind.items())
        burst = ""
        if self.burst:
            burst = f", burst {1000 * self.burst[0]:.0f} ms to {1000 * self.burst[1]:.0f} for one"
        opening = median(self.keys[::KEYS_AT_A_PLACE])
        return (
            f"keystroke {1000 * self.keystroke:.0f} ms ({kinds}; first at a place "
            f"{1000 * opening:.0f}; 95th percentile {1000 * self.slow_keystroke:.0f})"
            f"{burst}, first {self.first:.2f} s, "
            f"{self.megabytes:.0f} MB"
        )


def start(server: str, subject: Subject, root: Path, *, counts_cpu: bool = False) -> Typist:
    path = root / subject.file
    if server == OURS:
        command = [sys.executable, "-m", "tf_lsp", "server"]
    else:
        program, argument = _PEERS[server]
        command = [str(peers() / program), argument]
        path = as_script(path) if path.suffix == ".ipynb" else path
    client = Client(
        command, root, {"tfLsp": {"tensorflow": subject.release}}, counts_cpu=counts_cpu
    )
    return Typist(client, path, is_ours=server == OURS)


def measure(server: str, subject: Subject, root: Path, options: argparse.Namespace) -> Figures:
    firsts = []
    for _ in range(options.starts - 1):
        typist = start(server, subject, root, counts_cpu=options.cpu)
        firsts.append(typist.open())
        typist.client.close()
    typist = start(server, subject, root, counts_cpu=options.cpu)
    try:
        firsts.append(typist.open())
        keys = typist.keystrokes(options.places)
        burst = None
        if server == OURS:
            many, one = zip(
                *((typist.burst(), typist.burst(1)) for _ in range(_BURSTS)), strict=True
            )
            burst = median(many), median(one)
        return Figures(keys, burst, median(firsts), typist.client.megabytes())
    finally:
        typist.client.close()


def memory_over(edits: int, subject: Subject, root: Path) -> None:
    typist = start(OURS, subject, root)
    typist.open()
    done = 0
    while done < edits:
        done += sum(map(len, typist.keystrokes(max(3, edits // 50), pause=0).values()))
        print(f"after {done} edits: {typist.client.megabytes():.1f} MB", flush=True)
    typist.client.close()


def ratios(ours: Figures, pyright: Figures) -> list[tuple[str, float, float]]:
    """Each measure, with its value and its goal."""
    return [
        ("Keystroke, median / pyright's", ours.keystroke / pyright.keystroke, 0.1),
        (
            "Keystroke, 95th percentile / pyright's median",
            ours.slow_keystroke / pyright.keystroke,
            0.3,
        ),
        (
            "Ten keys in a burst / one key there",
            ours.burst[0] / ours.burst[1] if ours.burst else 0,
            2,
        ),
        ("First diagnostics / pyright's", ours.first / pyright.first, 0.6),
        ("Memory / pyright's", ours.megabytes / pyright.megabytes, 0.5),
    ]


def report_goals(figures: dict[str, dict[str, Figures]]) -> bool:
    columns = [ratios(each[OURS], each["pyright"]) for each in figures.values()]
    print(f"\n| Measure | At most | {' | '.join(figures)} |\n|---|--:|{'--:|' * len(figures)}")
    for row in zip(*columns, strict=True):
        shown = (f"{ratio:.2f}{'' if ratio <= most else ' (missed)'}" for _, ratio, most in row)
        print(f"| {row[0][0]} | {row[0][2]} | {' | '.join(shown)} |")
    if all("ty" in each for each in figures.values()):
        to_ty = (f"{each[OURS].keystroke / each['ty'].keystroke:.1f}" for each in figures.values())
        print(f"| Keystroke, median / ty's | Aim: 2 | {' | '.join(to_ty)} |")
    return all(ratio <= most for column in columns for _, ratio, most in column)


def parsed_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    servers = [OURS, *_PEERS]
    parser.add_argument("--only", nargs="+", choices=servers, default=servers, help="servers")
    parser.add_argument("--files", nargs="+", choices=SUBJECTS | DRAWN, default=list(SUBJECTS))
    parser.add_argument(
        "--drawn", dest="files", action="store_const", const=list(DRAWN), help="unprofiled files"
    )
    parser.add_argument("--places", type=int, default=9, help="how many to type at in each file")
    parser.add_argument("--starts", type=int, default=3, help="how often to start each server")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, on a busy machine")
    parser.add_argument("--edits", type=int, help="only show our memory over this many edits")
    parser.add_argument(
        "--clones", type=Path, default=cache_folder() / "clones", help="where repositories are kept"
    )
    arguments = parser.parse_args()
    if arguments.places < 3:
        parser.error("--places must be at least 3: the top, the middle and the end")
    return arguments


def main() -> int:
    arguments = parsed_arguments()
    write_bytecode()
    figures: dict[str, dict[str, Figures]] = {}
    for name in arguments.files:
        with tempfile.TemporaryDirectory() as scratch:
            subject, root = (SUBJECTS | DRAWN)[name], Path(scratch, "project")
            cells = cells_of(subject.lay_out(arguments.clones, root))
            lines = sum(len(cell.splitlines()) for cell in cells)
            print(f"{name}, {lines} lines, at a load of {os.getloadavg()[0]:.1f}", flush=True)
            if arguments.edits:
                memory_over(arguments.edits, subject, root)
                continue
            for server in arguments.only:
                found = measure(server, subject, root, arguments)
                figures.setdefault(name, {})[server] = found
                print(f"  {server:8} {found}", flush=True)
    can_compare = figures and {OURS, "pyright"} <= set(arguments.only)
    return 1 if can_compare and not report_goals(figures) else 0


if __name__ == "__main__":
    sys.exit(main())
