"""The arguments of a call, and how Python binds them to parameters."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Final, Literal, NamedTuple

from tf_lsp.api.symbols import Default, Parameter
from tf_lsp.inference.values.base import Value
from tf_lsp.syntax.nodes import Arg, Node


class Argument(NamedTuple):
    value: Value
    # The expression that gave it, or the call where there is none.
    node: Node
    # Set only when it is written out in the call, not unpacked from `*` or `**`.
    arg: Arg | None = None

    @property
    def text(self) -> str:
        return self.node.text


_VALUE: Final = attrgetter("value")


class Arguments(NamedTuple):
    positional: tuple[Argument, ...] = ()
    keywords: Mapping[str, Argument] = {}
    # Whether a `*` or a `**` brought arguments that are not known.
    more_positional: bool = False
    more_keywords: bool = False

    @classmethod
    def of(cls, node: Node, /, *values: Value, **keywords: Value) -> Arguments:
        return cls(
            tuple(Argument(value, node) for value in values),
            {name: Argument(value, node) for name, value in keywords.items()},
        )

    @property
    def is_open(self) -> bool:
        return self.more_positional or self.more_keywords

    def values(self) -> list[Value]:
        return [*map(_VALUE, self.positional), *map(_VALUE, self.keywords.values())]

    def prepend(self, value: Value, node: Node) -> Arguments:
        positional = (Argument(value, node), *self.positional)
        return Arguments(positional, self.keywords, self.more_positional, self.more_keywords)


class Mismatch(NamedTuple):
    """A reason for which Python refuses the call."""

    kind: Literal["unknown-keyword", "missing", "too-many", "repeated"]
    name: str
    argument: Argument | None


class Binding(NamedTuple):
    named: dict[str, Argument]
    # What went to `*args` and to `**kwargs`.
    extra: tuple[Argument, ...]
    extra_keywords: dict[str, Argument]
    mismatches: Sequence[Mismatch]


def bind(parameters: Iterable[Parameter], arguments: Arguments) -> Binding:
    named: dict[str, Argument] = {}
    mismatches: list[Mismatch] = []
    positional, keywords = arguments.positional, dict(arguments.keywords)
    used = 0
    takes_keywords = False
    extra: tuple[Argument, ...] = ()
    for name, kind, default, _ in parameters:
        if kind == "*":
            extra, used = positional[used:], len(positional)
        elif kind == "**":
            takes_keywords = True
        elif kind != "keyword-only" and used < len(positional):
            named[name] = positional[used]
            used += 1
            if kind == "normal" and name in keywords:
                mismatches.append(Mismatch("repeated", name, keywords.pop(name)))
        elif kind != "positional-only" and name in keywords:
            named[name] = keywords.pop(name)
        elif default is Default.REQUIRED and not arguments.is_open:
            mismatches.append(Mismatch("missing", name, None))
    if used < len(positional):
        mismatches.append(Mismatch("too-many", "", positional[used]))
    if keywords and not takes_keywords:
        mismatches += (Mismatch("unknown-keyword", *item) for item in keywords.items())
    return Binding(named, extra, keywords, mismatches)
