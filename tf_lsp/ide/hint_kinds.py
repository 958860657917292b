"""Which inlay hints the user wants. The settings need this before any hint is worked out."""

from typing import NamedTuple


class HintKinds(NamedTuple):
    shapes: bool = True
    session_run: bool = True
