"""Keeping the catalogue of rules and models, so that a run imports only those that it needs."""

from __future__ import annotations

from functools import cache

from tf_lsp.models import load_models
from tf_lsp.plugins import follow_catalogue, follows_catalogue, make_catalogue
from tf_lsp.project import installation
from tf_lsp.rules.registry import load_rules


def follow_kept_catalogue() -> None:
    if not follows_catalogue() and isinstance(kept := installation.recall("catalogue"), dict):
        follow_catalogue(kept)


@cache
def ensure_catalogue() -> None:
    """Where none is kept, import everything and keep one for the next process."""
    follow_kept_catalogue()
    if not follows_catalogue():
        load_models()
        load_rules()
        installation.keep("catalogue", make_catalogue())
