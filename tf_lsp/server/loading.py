"""What the server loads before its first diagnostics, and what it leaves until they are out."""

from __future__ import annotations

import gc
import importlib
from collections.abc import Iterator
from functools import cache

import tf_lsp.models
import tf_lsp.rules
from tf_lsp.check.catalogue import ensure_catalogue
from tf_lsp.plugins import modules_under
from tf_lsp.syntax.concrete import parse_statement

# An analysis makes many objects at once; at Python's 700 it would be collected over and over.
_GC_THRESHOLD = 300_000
# Nearly all that the first one makes stays alive.
_FIRST_GC_THRESHOLD = 1_000_000


def prepare_for_checks() -> None:
    """This runs while the editor reads our answer. It spares the collector all imports so far."""
    ensure_catalogue()
    gc.freeze()
    gc.set_threshold(_FIRST_GC_THRESHOLD)
    gc.enable()


@cache
def prepare_for_keys() -> bool:
    """A task that does, once, what the first keys would otherwise wait for."""
    parse_statement("pass")
    # Looking through the first analysis would hold up a key, and find next to nothing.
    gc.freeze()
    gc.set_threshold(_GC_THRESHOLD)
    return True


def load_the_rest() -> bool:
    """A task that imports one module at each step, so that no key waits for more than that."""
    if module := next(_remaining_modules(), None):
        importlib.import_module(module)
    return module is None


@cache
def _remaining_modules() -> Iterator[str]:
    for package in (tf_lsp.models, tf_lsp.rules):
        yield from modules_under(package.__name__, package.__path__)
    yield "tf_lsp.server.language"
