"""A setting is not among the choices that a library has for it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Final, Literal, TypeAlias

from tf_lsp.api import behaviours
from tf_lsp.api.index import Api
from tf_lsp.api.stand_ins import is_stand_in
from tf_lsp.inference.core.facts import RefusedChoice
from tf_lsp.inference.values.arguments import Argument
from tf_lsp.inference.values.base import FAILED, Value, as_str
from tf_lsp.inference.values.calls import ApiCall, Fact
from tf_lsp.inference.values.objects import Instance
from tf_lsp.models.keras.refusals import refusal_of
from tf_lsp.rules._detectors.keras_choices import Choice, choices_of
from tf_lsp.rules.findings import Finding, Severity
from tf_lsp.rules.keras._strings import may_be_ruled_out, place_of, respellings, use_of
from tf_lsp.rules.wording import listing, nearest

Owner: TypeAlias = Literal["keras", "debugger", "op"]

CONSOLE_DEBUGGERS: Final = (
    "tfdbg.LocalCLIDebugWrapperSession.__init__",
    "tfdbg.LocalCLIDebugHook.__init__",
)
# What other libraries and releases call a choice.
_SYNONYMS: Final[dict[str, tuple[str, ...]]] = {
    **dict.fromkeys(("nhwc", "nwc", "ndhwc", "tf"), ("channels_last",)),
    **dict.fromkeys(("nchw", "ncw", "ncdhw", "th"), ("channels_first",)),
    **dict.fromkeys(("avg", "average", "mean", "auto"), ("ave", "sum_over_batch_size")),
    **dict.fromkeys(("zero", "zeros", "half"), ("same", "SAME")),
    "add": ("sum",),
    "both": ("horizontal_and_vertical",),
    "curses": ("readline",),
    "grey": ("grayscale",),
    "mirror": ("reflect",),
    "sparse": ("int",),
}


def refused_choices(fact: ApiCall | RefusedChoice, api: Api, owner: Owner) -> Iterator[Finding]:
    """A model may have found the refusal. Otherwise the call is held to the choices known here."""
    call = _call_of(fact)
    if _owner_of(call.names) != owner:
        return
    known = _known_choices(call, api)
    if isinstance(fact, RefusedChoice):
        if fact.parameter not in known:
            yield from _findings(fact, fact.parameter, fact.given, fact.offered)
        return
    for parameter, choice in known.items():
        given = call.binding.named.get(parameter)
        if given and _is_refused(choice, given.value):
            yield from _findings(fact, parameter, given, choice.offered.split(), choice.fallback)
    if call.result is not FAILED:
        yield from _refused_when_probed(call, api, known)


def _refused_when_probed(call: ApiCall, api: Api, known: Collection[str]) -> Iterator[Finding]:
    for parameter, given in call.binding.named.items():
        text = as_str(given.value)
        if text and parameter not in known and (seen := refusal_of(call, api, "string", parameter)):
            accepted = [*seen["offered"], *seen["passing"]]
            is_recased = seen["any case"] and text.lower() in map(str.lower, accepted)
            if text not in accepted and not is_recased:
                yield from _findings(call, parameter, given, seen["offered"])


def string_finding(
    fact: Fact, given: Argument, message: str, meant: Iterable[str], *, raises: bool = True
) -> Iterator[Finding]:
    """It stands at the literal, and offers what may be meant. None if a test may rule it out."""
    if not may_be_ruled_out(fact, given):
        fixes = respellings(given.value, list(meant))
        severity = None if raises else Severity.WARNING
        yield Finding(place_of(given), message, fixes, use_of(given), severity=severity)


def _call_of(fact: ApiCall | RefusedChoice) -> ApiCall:
    return fact.call if isinstance(fact, RefusedChoice) else fact


@cache
@cache
def _owner_of(names: frozenset[str]) -> Owner:
    if not names.isdisjoint(CONSOLE_DEBUGGERS):
        return "debugger"
    return "keras" if any(name.startswith("keras.") for name in names) else "op"


def _known_choices(call: ApiCall, api: Api) -> dict[str, Choice]:
    if call.is_a(*CONSOLE_DEBUGGERS):
        has_curses = api.release.tensorflow in behaviours.DEBUGGER_HAS_CURSES
        return {"ui_type": Choice("", "ui_type", "readline curses" if has_curses else "readline")}
    symbol = call.receiver.symbol if isinstance(call.receiver, Instance) else call.symbol
    if symbol is None or is_stand_in(api, symbol) or _validates_itself(call.receiver):
        return {}
    return choices_of(call.names, symbol.keras3)


def _validates_itself(layer: Value | None) -> bool:
    """A subclass can replace the check of Keras 2's convolutions."""
    return isinstance(layer, Instance) and bool(layer.cls and layer.cls.defines("_validate_init"))


def _is_refused(choice: Choice, value: Value) -> bool:
    text = as_str(value)
    if text is None:
        # PyTorch counts the pixels to add.
        return choice.parameter == "padding" and value.type_names == ("int",)
    return bool(text) and not choice.accepts(text)


def _findings(
    fact: ApiCall | RefusedChoice,
    parameter: str,
    given: Argument,
    offered: Sequence[str],
    fallback: str | None = None,
) -> Iterator[Finding]:
    text = as_str(given.value)
    words = listing([f'"{each}"' for each in offered], "or")
    shown = "a number" if text is None else f'"{text}"'
    message = f"`{parameter}` takes {words}, not {shown}."
    if fallback:
        message += f' Keras goes on with "{fallback}".'
    meant = _likeliest(text, offered) if text else []
    is_keras = _owner_of(_call_of(fact).names) == "keras"
    for finding in string_finding(fact, given, message, meant, raises=fallback is None):
        # The other rules stand at the argument, where users' comments and baselines expect them.
        yield finding if is_keras else replace(finding, node=given.node, related=())


def _likeliest(text: str, offered: Sequence[str]) -> list[str]:
    word = text.lower()
    meant = [each for each in _SYNONYMS.get(word, ()) if each in offered]
    abridged = [each for each in offered if each.startswith(word) or word.startswith(each)]
    return meant or nearest(text, offered, 1) or abridged
