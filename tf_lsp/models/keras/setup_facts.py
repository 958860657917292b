"""Facts about the strings with which a program sets Keras up."""

from __future__ import annotations

from typing import Literal, TypeAlias

from tf_lsp.api.symbols import IdentifierKind
from tf_lsp.inference.values.arguments import Argument
from tf_lsp.inference.values.calls import ApiCall, Fact
from tf_lsp.models.keras.training.logged import Logged
from tf_lsp.syntax.nodes import Node

Reader: TypeAlias = Literal["item", "get", "monitor", "filepath"]


class UnknownIdentifier(Fact):
    """A string names none of Keras's own objects, nor one that was seen being registered for it."""

    kind: IdentifierKind
    text: str
    given: Argument
    keras3: bool
    # The name, at the call, of the program's own function that the string stands for.
    own_name: str | None
    # True if the program registers it in vain, and None if code that we cannot see may register it.
    registered: bool | None


class UnloggedKey(Fact):
    """A key is looked up in the logs of a `fit` that never writes it."""

    key: str
    # Where the key is spelled; None for a callback's default.
    given: Argument | None
    reader: Reader
    logged: Logged
    # The constructor of the library's callback that looks it up.
    callback: ApiCall | None = None


class UndirectedMonitor(Fact):
    """Keras 3 cannot tell whether the logged `key` should rise or fall. `node` spells the key."""

    key: str


class ExportLoaded(Fact):
    """Keras 3's `load_model` is given a folder that holds a SavedModel."""

    path: Argument
    # None for one that the program only reads.
    export: Node | None
