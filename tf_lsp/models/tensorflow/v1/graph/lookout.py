"""What `endings.py` needs noted in every program. It is loaded only for one with a session."""

from __future__ import annotations

from typing import Final, NamedTuple, TypeVar

from tf_lsp.inference.core.events import RunEnded, UnseenCode
from tf_lsp.inference.core.hooks import Hook
from tf_lsp.inference.core.registry import listen
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.context import Site
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.state import StateKey, keep
from tf_lsp.inference.values.tensors import Operation
from tf_lsp.models.tensorflow.v1.graph.facts import SessionRun
from tf_lsp.models.tensorflow.v1.graph.sessions import real_session

T = TypeVar("T")


class Opened(NamedTuple):
    session: Instance
    site: Site


def _union(left: tuple[T, ...], right: tuple[T, ...]) -> tuple[T, ...]:
    return (*left, *(each for each in right if not any(each is other for other in left)))


OPENED: Final[StateKey[tuple[Opened, ...]]] = StateKey("sessions", (), join=_union, forget=keep)
UPDATES_READ: Final[StateKey[bool]] = StateKey("update ops were read", False, join=max, forget=keep)
look_back: Hook[[Run, tuple[Opened, ...], tuple[SessionRun, ...]], None] = Hook()


@listen(UnseenCode)
def _note_unseen_code(run: Run, event: UnseenCode) -> None:
    """Whoever has the session or a training op can run the update ops."""
    for each in event.values:
        if isinstance(each, Operation) or (isinstance(each, Instance) and real_session(each)):
            run.set(run.world, UPDATES_READ, True)
            return


@listen(RunEnded)
def _note_end(run: Run, _event: RunEnded) -> None:
    opened, runs = run.world.get(OPENED) or (), tuple(run.kept(SessionRun, releases=True))
    if opened or runs:
        look_back(run, opened, runs)
