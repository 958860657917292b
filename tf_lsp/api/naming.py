"""Turns the paths of one release into names that hold on every release."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

_COMPAT = re.compile(r"\.compat\.v[12](?=\.|$)")
_ROOTS = (
    (re.compile(r"tensorflow\.python\.debug(?:\.wrappers\.\w+(?=\.))?\b"), "tfdbg"),
    (re.compile(r"(?:tensorflow\.(?:contrib\.)?|tf_)keras\b"), "keras"),
    (re.compile(r"tensorflow\b"), "tf"),
)
# The oldest releases have only the longer spelling.
_SHORTCUTS = re.compile(r"keras\.(?:models\.(?=(?:Model|Sequential)\b)|layers\.(?=Input\b))")
# On 2.x these lead into Keras, where 1.x has other functions of the same names.
_BORROWED = re.compile(r"tf\.(losses|metrics)\b")


@lru_cache(maxsize=4096)
def neutral_name(path: str) -> str:
    """ "tensorflow.compat.v1.nn.dropout" reads "tf.nn.dropout"."""
    path = _COMPAT.sub("", path)
    for root, replacement in _ROOTS:
        if found := root.match(path):
            return replacement + path[found.end() :]
    return path


def neutral_names(paths: Iterable[str]) -> tuple[str, ...]:
    """The names of an object with these paths, in their order."""
    names = list(dict.fromkeys(map(neutral_name, paths)))
    names += [_SHORTCUTS.sub("keras.", name) for name in names if _SHORTCUTS.match(name)]
    return tuple(
        name
        for name in dict.fromkeys(names)
        if not (_BORROWED.match(name) and "keras" + name.removeprefix("tf") in names)
    )
