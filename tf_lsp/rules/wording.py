"""Pieces of messages."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import lru_cache

from tf_lsp.syntax import nodes

_LONGEST_QUOTE = 40
_LIKENESS = 0.75


def quote(node: nodes.Node) -> str:
    """The user's own expression in backticks, on one line and shortened if long."""
    text = " ".join(node.text.split())
    if len(text) > _LONGEST_QUOTE and isinstance(node, nodes.Call):
        text = f"{' '.join(node.func.text.split())}(...)"
    if len(text) > _LONGEST_QUOTE + 10:
        text = f"{text[:_LONGEST_QUOTE]}..."
    return f"`{text}`"


def callee(node: nodes.Node) -> str:
    """What a call calls, as the user wrote it, in backticks."""
    return quote(node.func if isinstance(node, nodes.Call) else node)


def listing(words: Sequence[str], conjunction: str = "and") -> str:
    return (
        f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else "".join(words)
    )


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def nearest(name: str, choices: Iterable[str], most: int = 3) -> list[str]:
    """The choices that `name` may be a misspelling of, the likeliest first."""
    return list(_nearest(name, frozenset(choices), most))


@lru_cache(maxsize=64)
def _nearest(name: str, choices: frozenset[str], most: int) -> list[str]:
    """Kept, as a mistake is judged at each visit, and again after each key."""
    by_key, wanted = _by_loose_spelling(choices), _loosely(name)
    # At best, each of a key's letters that the name has is matched. That rules out most quickly.
    letters = dict.fromkeys(map(ord, wanted))
    close = [
        key
        for key in by_key
        if 2 * (len(key) - len(key.translate(letters))) >= _LIKENESS * (len(key) + len(wanted))
    ]
    keys = get_close_matches(wanted, close, most, cutoff=_LIKENESS)
    ranked = (get_close_matches(name, by_key[key], most, cutoff=0) for key in keys)
    return [choice for spellings in ranked for choice in spellings][:most]


@lru_cache(maxsize=16)
def _by_loose_spelling(choices: frozenset[str]) -> dict[str, list[str]]:
    by_key: dict[str, list[str]] = {}
    for choice in sorted(choices):
        by_key.setdefault(_loosely(choice), []).append(choice)
    return by_key


def _loosely(name: str) -> str:
    return name.lower().replace("_", "")


def ended(message: str) -> str:
    """With the full stop that every message is shown with."""
    return message if message.endswith((".", "?")) else f"{message}."
