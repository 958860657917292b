"""Porting calls of the neighbouring packages by the tables of `signatures`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from tf_lsp.fixes import editing
from tf_lsp.migrate.flows import Flows
from tf_lsp.migrate.keras3.calls import keywords_of, positional_of
from tf_lsp.migrate.neighbours import signatures
from tf_lsp.migrate.neighbours.calls import text_of
from tf_lsp.migrate.neighbours.sites import Edits, Site
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name

_GIVE_NO_SEQUENCE: Final = ("map", "zip", "filter", "set", "keys", "values", "items", "reversed")
_GIVE_FLOATS: Final = re.compile(r"(np|numpy)\.(ceil|floor|round|sqrt)\(|math\.sqrt\(")


def port_arguments(site: Site, call: nodes.Call, name: str) -> Iterator[Edits]:
    if name in signatures.METHODS and isinstance(call.func, nodes.Attribute):
        yield [editing.replace(call.func.attr, signatures.METHODS[name])]
    yield from _replaced_keywords(call, signatures.REPLACED.get(name, {}))
    if any(each.star for each in call.args):
        return
    given = positional_of(call)
    if name in signatures.KEYWORD_ONLY:
        before, _, after = signatures.KEYWORD_ONLY[name].partition("*")
        late, keywords = given[len(before.split()) :], after.split()
        # Seaborn still takes a table as its only argument by position.
        if len(late) <= len(keywords) and (given[1:] or not name.startswith("seaborn.")):
            yield [editing.insert_before(x, f"{y}=") for x, y in zip(late, keywords, strict=False)]
    if name in signatures.OLD_DEFAULTS and site.had_old_defaults:
        keyword, count, value = signatures.OLD_DEFAULTS[name]
        is_column = name.startswith("table.") and _is_of_columns(call)
        if keyword not in keywords_of(call) and len(given) < count and not is_column:
            yield editing.add_argument(call, f"{keyword}={value}")
    for index in signatures.WHOLE_NUMBERS.get(name, ()):
        if given[index:] and _may_be_float(site.flows, given[index].value):
            yield editing.wrap(given[index].value, "int(", ")")
    if name in signatures.NEED_SEQUENCE and given:
        yield _as_list(site, given[0].value)
    if name in signatures.RESPELLED and given and (old := text_of(given[0].value)):
        new = re.sub(*signatures.RESPELLED[name], old)
        yield respelled_text(given[0].value, new) if new != old else []


def respelled_text(literal: nodes.Node, text: str) -> Edits:
    mark = literal.text[-1]
    return [editing.replace(literal, f"{mark}{text}{mark}")]


def _replaced_keywords(call: nodes.Call, replacements: dict[str, str]) -> Iterator[Edits]:
    keywords = keywords_of(call)
    for keyword, arg in keywords.items() if replacements else ():
        whole = f"{keyword}={arg.value.text}".replace("'", '"')
        new = replacements.get(whole, replacements.get(keyword))
        if new == "":
            yield editing.remove_argument(call, arg)
        elif new and arg.keyword and new.partition("=")[0] not in keywords.keys() - {keyword}:
            yield [editing.replace(arg if "=" in new else arg.keyword, new)]


def _is_of_columns(call: nodes.Call) -> bool:
    """`a.corr(other=b)` and a window's `corr` have other arguments than a table's."""
    owner = getattr(call.func, "value", None)
    return "other" in keywords_of(call) or called_name(owner) in ("rolling", "expanding", "ewm")


def _may_be_float(flows: Flows, value: nodes.Node) -> bool:
    return flows.may_be_fraction(value) or any(
        _GIVE_FLOATS.match(each.text) and "int" not in each.text for each in flows.held(value)
    )


def _as_list(site: Site, value: nodes.Node) -> Edits:
    is_set = any("set" in each for each in site.names.receivers.traits(value))
    held = site.flows.held(value) if called_name(value) != "list" else ()
    return editing.wrap(value, "list(", ")") if is_set or any(map(_is_no_sequence, held)) else []


def _is_no_sequence(node: nodes.Node) -> bool:
    if isinstance(node, nodes.BinOp):
        return node.op in ("-", "&", "|") and _is_no_sequence(node.left)
    kind = getattr(node, "kind", None)
    return kind in ("set", "generator") or called_name(node) in _GIVE_NO_SEQUENCE
