"""What training reports: the results of a batch, and the rate in a history."""

from __future__ import annotations

import re
from typing import Final

from tf_lsp.fixes.places import is_stored, mentions
from tf_lsp.migrate.flows import Flows
from tf_lsp.migrate.keras3.calls import decorated, respelled
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.receivers import CALLBACK
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import walk, walk_statements

_CALLBACK: Final = re.compile(r"(?i)(callback|board|\bcb)\w*$")
_AFTER_BATCH: Final = ("on_batch_end", "on_train_batch_end")


def keep_batch_logs(route: Route, names: Names) -> Changes:
    """A callback of 1.x was told the results of each batch. Later ones are told running means."""
    for draft, file in names.files.items() if route.leaves_1x else ():
        for method in walk_statements(file.source.body):
            if isinstance(method, nodes.FunctionDef) and _reads_batch_logs(method):
                yield draft, change(decorated(route, file, method, "keras2_models.with_batch_logs"))


def _reads_batch_logs(method: nodes.FunctionDef) -> bool:
    logs = method.params[2:3] if method.name.id in _AFTER_BATCH else ()
    return any(any(mentions(method.body, each.name.id)) for each in logs)


def port_rate_columns(route: Route, names: Names) -> Changes:
    """Reads from what may be made of a history, such as a table. The helper tries "lr" first."""
    if not names.mentions(r"""\[["']lr["']\]"""):
        return
    flows = Flows(names)
    for draft, file in names.files.items():
        for node in walk(file.source):
            if not isinstance(node, nodes.Subscript) or getattr(node.index, "value", 0) != "lr":
                continue
            members = (x for x in flows.origins(node.value) if isinstance(x, nodes.Attribute))
            is_open = not is_stored(node) and not names.receivers.is_logs(node.value)
            if is_open and any(each.attr.id == "history" for each in members):
                table = f"({node.value.text})"
                yield draft, change(respelled(route, file, node, "keras2_models.rate_in", table))


def port_models_of_callbacks(route: Route, names: Names) -> Changes:
    """A callback's `model` can no longer be set. The helper sets that of any other object."""
    for draft, file in names.files.items():
        for each in walk_statements(file.source.body):
            match each:
                case nodes.Assign(
                    targets=[nodes.Attribute() as target], value=nodes.Expr() as value
                ) if target.attr.id == "model" and target.value.text != "self":
                    verdict = names.receivers.is_a(target.value, CALLBACK)
                    if verdict or (verdict is None and _CALLBACK.search(target.value.text)):
                        given = f"({target.value.text}, {value.text})"
                        path = "keras2_models.set_model"
                        yield draft, change(respelled(route, file, each, path, given))
