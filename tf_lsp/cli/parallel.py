"""Running a job on many files, on all cores when that pays."""

from __future__ import annotations

import contextlib
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from tf_lsp.cli.progress import Progress
from tf_lsp.models import load_models
from tf_lsp.project.errors import ProjectError
from tf_lsp.rules.registry import load_rules
from tf_lsp.syntax.stack import run_on_big_stack

_Result = TypeVar("_Result")
# Called once in each process, to make the function that handles a file. It must be picklable.
JobFactory: TypeAlias = Callable[[], Callable[[Path], _Result]]

# With less code than this, another process mostly repeats the work of reading imports.
_BYTES_FOR_A_WORKER = 500_000
# Neighbours import the same modules, so they go to the same process.
_MAX_BATCH = 16
_MAX_WORKERS = 61  # Windows allows no more
# A forked worker need not import everything again.
_FORKS = sys.platform == "linux"

_worker_job: Callable[[Path], Any]


def map_files(
    start: JobFactory[_Result],
    files: Sequence[Path],
    jobs: int | None = None,
    started: Callable[[Path], _Result] | None = None,
) -> list[_Result]:
    """The job's result for each file, in order. It runs on a big stack.

    `started` is a job that this process already has, for when no other process is needed.
    """
    workers = min(jobs or _useful_workers(files), len(files), _MAX_WORKERS)
    if workers > 1 and _FORKS:
        load_models()
        load_rules()
    gc.freeze()  # so that forked workers share these pages
    if workers > 1:
        batches = _in_processes(start, files, workers)
    else:
        batches = _in_turn(started or start(), files)
    results: list[_Result] = []
    with Progress(len(files)) as progress:
        for batch in batches:
            results += batch
            progress.advance(len(batch))
    return results


def _useful_workers(files: Sequence[Path]) -> int:
    size = 0
    for file in files:
        with contextlib.suppress(OSError):
            size += file.stat().st_size
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, size // _BYTES_FOR_A_WORKER)


def _in_turn(job: Callable[[Path], _Result], files: Sequence[Path]) -> Iterator[list[_Result]]:
    for file in files:
        yield [run_on_big_stack(partial(job, file))]


def _in_processes(
    start: JobFactory[_Result], files: Sequence[Path], workers: int
) -> Iterator[list[_Result]]:
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    size = max(1, min(_MAX_BATCH, len(files) // (workers * 8)))
    batches = [files[first : first + size] for first in range(0, len(files), size)]
    context = multiprocessing.get_context("fork" if _FORKS else "spawn")
    try:
        pool = ProcessPoolExecutor(workers, context, _start_worker, (start, gc.get_threshold()))
    except (OSError, NotImplementedError):  # some sandboxes have no semaphores
        yield from _in_turn(start(), files)
        return
    try:
        yield from pool.map(_run_batch, batches)
    except BrokenProcessPool as error:
        raise ProjectError("a worker was killed, perhaps for memory; try --jobs 1") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(start: JobFactory[Any], thresholds: tuple[int, ...]) -> None:
    global _worker_job
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, with no traceback
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.set_threshold(*thresholds)
    _worker_job = start()


def _end_with_parent() -> None:
    """A parent that is killed cannot stop its workers, and they would hold its output open."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_batch(files: Sequence[Path]) -> list[Any]:
    return run_on_big_stack(lambda: [_worker_job(file) for file in files])
