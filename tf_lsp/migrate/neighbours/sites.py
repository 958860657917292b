"""The file that is being ported, with what every port of a neighbouring package asks of it."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from tf_lsp.api import installation
from tf_lsp.migrate.flows import Flows, flows_of
from tf_lsp.migrate.keras3.calls import respelled, wrapped
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.route import Route
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes

Edits: TypeAlias = list[nodes.Edit]


class Site(NamedTuple):
    route: Route
    names: Names
    file: FileBindings

    @property
    def flows(self) -> Flows:
        return flows_of(self.names)

    @property
    def had_old_defaults(self) -> bool:
        """Whether the project is from before NumPy 1.24 and pandas 2."""
        return self.route.source.tensorflow < installation.FIRST_WITH_STRICT_NUMPY

    def respelled(self, node: nodes.Node, path: str, after: str = "") -> Edits:
        return respelled(self.route, self.file, node, path, after)

    def wrapped(self, node: nodes.Node, path: str) -> Edits:
        return wrapped(self.route, self.file, node, path)
