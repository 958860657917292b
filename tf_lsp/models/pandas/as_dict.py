"""`dict(table)`. Most programs call `dict`, and few of them need the models of pandas."""

from __future__ import annotations

from tf_lsp.inference.core.hooks import Hook
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import observe
from tf_lsp.inference.values.base import ArrayLike, Value

columns_as_dict: Hook[[Invocation], Value] = Hook()


@observe("builtins.dict")
def _refine_dict(call: Invocation) -> None:
    if isinstance(call.positional(0), ArrayLike):
        call.result = columns_as_dict(call) or call.result
