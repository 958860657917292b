"""A callback of 1.x was told the results of each batch. Later ones are told running means."""

from __future__ import annotations

from typing import Final

from tf_lsp.fixes.places import mentions
from tf_lsp.migrate.keras3.calls import decorated
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import walk_statements

_AFTER_BATCH: Final = ("on_batch_end", "on_train_batch_end")


def keep_batch_logs(route: Route, names: Names) -> Changes:
    for draft, file in names.files.items() if route.leaves_1x else ():
        for method in walk_statements(file.source.body):
            if isinstance(method, nodes.FunctionDef) and _reads_batch_logs(method):
                yield draft, change(decorated(route, file, method, "keras2_models.with_batch_logs"))


def _reads_batch_logs(method: nodes.FunctionDef) -> bool:
    logs = method.params[2:3] if method.name.id in _AFTER_BATCH else ()
    return any(any(mentions(method.body, each.name.id)) for each in logs)
