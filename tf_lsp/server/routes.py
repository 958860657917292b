"""What the server offers, and which function answers each message."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcServerNotInitialized

from tf_lsp import __version__
from tf_lsp.server import actions, commands, diagnostics, sweep, sync
from tf_lsp.server.connection import Connection
from tf_lsp.server.loading import prepare_for_checks
from tf_lsp.server.session import Session
from tf_lsp.server.worker import Worker

_Handler = Callable[[Session, Any], object]


def _loaded_later(module: str, name: str) -> _Handler:
    """For one that needs many models, for which the first diagnostics should not wait."""
    return lambda *asked: getattr(import_module(f"tf_lsp.server.{module}"), name)(*asked)


_REQUESTS: dict[str, _Handler] = {
    types.TEXT_DOCUMENT_DIAGNOSTIC: diagnostics.pull,
    types.TEXT_DOCUMENT_CODE_ACTION: actions.code_actions,
    types.CODE_ACTION_RESOLVE: actions.resolve,
    types.TEXT_DOCUMENT_HOVER: _loaded_later("language", "hover"),
    types.TEXT_DOCUMENT_COMPLETION: _loaded_later("language", "completion"),
    types.COMPLETION_ITEM_RESOLVE: _loaded_later("language", "resolve_completion"),
    types.TEXT_DOCUMENT_SIGNATURE_HELP: _loaded_later("language", "signature_help"),
    types.TEXT_DOCUMENT_INLAY_HINT: _loaded_later("language", "inlay_hints"),
    types.TEXT_DOCUMENT_DEFINITION: _loaded_later("language", "definition"),
    "tfLsp/target": commands.target,
    "tfLsp/migrate": commands.migrate,
    "tfLsp/planMigration": commands.plan_migration,
    "tfLsp/applyMigration": commands.apply_migration,
    "tfLsp/undoMigration": commands.undo_migration,
    "tfLsp/explain": commands.explain,
    "tfLsp/summary": _loaded_later("summaries", "model_summaries"),
    "tfLsp/rulePage": commands.rule_page,
    "tfLsp/checkWorkspace": sweep.check_workspace,
}
_NOTIFICATIONS: dict[str, _Handler] = {
    types.INITIALIZED: sync.initialized,
    types.TEXT_DOCUMENT_DID_OPEN: sync.open_text,
    types.TEXT_DOCUMENT_DID_CHANGE: sync.change_text,
    types.TEXT_DOCUMENT_DID_SAVE: sync.saved,
    types.TEXT_DOCUMENT_DID_CLOSE: sync.close_text,
    types.NOTEBOOK_DOCUMENT_DID_OPEN: sync.open_notebook,
    types.NOTEBOOK_DOCUMENT_DID_CHANGE: sync.change_notebook,
    types.NOTEBOOK_DOCUMENT_DID_SAVE: sync.saved,
    types.NOTEBOOK_DOCUMENT_DID_CLOSE: sync.close_notebook,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION: sync.change_configuration,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: sync.change_files,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: sync.change_folders,
    types.WINDOW_WORK_DONE_PROGRESS_CANCEL: sweep.cancel,
}


class Server:
    def __init__(self, outgoing: BinaryIO) -> None:
        self._worker = Worker()
        self._connection = connection = Connection(self._worker, outgoing)
        self._session: Session | None = None
        self._is_shut_down = False
        connection.on_request(types.INITIALIZE, self.initialize)
        connection.on_request(types.SHUTDOWN, self.shut_down)
        for method, handler in _REQUESTS.items():
            connection.on_request(method, partial(self._handle, handler))
        for method, handler in _NOTIFICATIONS.items():
            connection.on_notification(method, partial(self._handle, handler))

    def run(self, incoming: BinaryIO) -> int:
        self._worker.start(self._background_step)
        try:
            return self._connection.listen(incoming)
        finally:
            if self._session:
                self._session.installed.close()

    def initialize(self, params: Any) -> types.InitializeResult:
        self._session = session = Session(self._connection, self._worker, params)
        self._worker.change(prepare_for_checks)
        return types.InitializeResult(
            _capabilities(session), types.ServerInfo("tf-lsp", __version__)
        )

    def shut_down(self, _params: object) -> None:
        self._is_shut_down = True

    def _handle(self, handler: _Handler, params: object) -> object:
        if self._session is None:
            raise JsonRpcServerNotInitialized("`initialize` did not succeed")
        return handler(self._session, params)

    def _background_step(self) -> bool:
        if self._session is None or self._is_shut_down:
            return False
        return diagnostics.step(self._session) or self._session.advance_task()


def _capabilities(session: Session) -> types.ServerCapabilities:
    python_cells = [types.NotebookCellLanguage("python")]
    notebooks = types.NotebookDocumentFilterWithNotebook("*", python_cells)
    folders = types.WorkspaceFoldersServerCapabilities(supported=True, change_notifications=True)
    pulling = types.DiagnosticOptions(
        identifier="tf-lsp", inter_file_dependencies=True, workspace_diagnostics=False
    )
    return types.ServerCapabilities(
        position_encoding=session.client.encoding,
        text_document_sync=types.TextDocumentSyncOptions(
            open_close=True, change=types.TextDocumentSyncKind.Incremental, save=True
        ),
        notebook_document_sync=types.NotebookDocumentSyncOptions([notebooks], save=True),
        hover_provider=True,
        definition_provider=True,
        inlay_hint_provider=True,
        completion_provider=types.CompletionOptions([".", '"', "'"], resolve_provider=True),
        signature_help_provider=types.SignatureHelpOptions(["(", ","], retrigger_characters=["="]),
        code_action_provider=types.CodeActionOptions(actions.KINDS, resolve_provider=True),
        diagnostic_provider=None if session.client.must_not_pull else pulling,
        workspace=types.WorkspaceOptions(folders),
    )
