"""Finding the function for a kind of node."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

H = TypeVar("H")


class Handlers(dict[type, H]):
    """It is filled at its first use, since the modules that have the handlers import its own."""

    def __init__(self, listing: Callable[[], Mapping[Any, H]]) -> None:
        self._listing = listing

    def __missing__(self, kind: type) -> H:
        listed = self._listing()
        self.update(listed)
        return listed[kind]
