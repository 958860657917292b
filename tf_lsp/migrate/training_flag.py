"""Keras 2 took `training` by position and filled it in when absent. Keras 3 does neither."""

from __future__ import annotations

from collections.abc import Iterator

from tf_lsp.fixes import editing
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.receivers import LAYER, Receivers
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import parent, walk, walk_statements

_FLAG = "training"


def name_training_flags(names: Names) -> Changes:
    functions = {
        draft: [
            each
            for each in walk_statements(file.source.body)
            if isinstance(each, nodes.FunctionDef)
        ]
        for draft, file in names.files.items()
    }
    methods = [
        (draft, each)
        for draft, found in functions.items()
        for each in found
        if each.name.id == "call" and names.receivers.derives_from(parent(each), LAYER)
    ]
    signatures = {tuple(param.name.id for param in each.params[1:]) for _, each in methods}
    for draft, method in methods:
        yield draft, change(_with_default(method))
        for call in _layer_calls(method, names.receivers):
            yield draft, change(_by_keyword(call, signatures))


def _with_default(method: nodes.FunctionDef) -> list[nodes.Edit]:
    required = [each for each in method.params if each.kind == "normal" and each.default is None]
    if not required or required[-1].name.id != _FLAG:
        return []
    return [editing.insert_after(required[-1], " = None" if required[-1].annotation else "=None")]


def _layer_calls(method: nodes.FunctionDef, receivers: Receivers) -> Iterator[nodes.Call]:
    """Calls of layers, and of the unknown objects that a layer holds and hands its flag to."""
    for node in walk(method.body):
        if isinstance(node, nodes.Call) and any(arg.text == _FLAG for arg in node.args):
            verdict = receivers.is_a(node.func, LAYER)
            func = node.func.value if isinstance(node.func, nodes.Subscript) else node.func
            name = func.text.removeprefix("self.")
            is_held = name.isidentifier() and name not in receivers.defined
            if verdict or (verdict is None and is_held and name != func.text):
                yield node


def _by_keyword(call: nodes.Call, signatures: set[tuple[str, ...]]) -> list[nodes.Edit]:
    """What follows the flag has to be named too, after the one `call` method that fits."""
    given = [arg for arg in call.args if not arg.keyword]
    texts = tuple(arg.text for arg in given)
    if _FLAG not in texts[1:] or any(arg.star for arg in given):
        return []
    start = texts.index(_FLAG, 1)
    tails = {each[start : len(texts)] for each in signatures if len(each) >= len(texts)}
    fitting = {each for each in tails if each[0] == _FLAG}
    if texts[start:] in {(_FLAG,), *fitting}:
        fitting = {texts[start:]}
    if len(fitting) != 1:
        return []
    pairs = zip(given[start:], fitting.pop(), strict=True)
    return [editing.insert_before(arg, f"{name}=") for arg, name in pairs]
