"""`tensorflow_addons` cannot be imported beside Keras 3, so a helper has its common parts."""

from __future__ import annotations

from typing import Final

from tf_lsp.api.index import load_api
from tf_lsp.migrate.moved_names import moves
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.rules.api._repairs.imports import redirect
from tf_lsp.syntax import nodes

_PACKAGE: Final = "tensorflow_addons"
_OFFERED: Final = {
    "activations": "gelu mish sparsemax",
    "image": "rotate transform translate",
    "layers": "GELU GroupNormalization InstanceNormalization SpectralNormalization StochasticDepth",
    "metrics": "F1Score FBetaScore",
    "optimizers": "AdamW SGDW",
}
_PORTED: Final = {
    **{
        f"{_PACKAGE}.{module}.{name}": f"keras2_addons.{name}"
        for module, names in _OFFERED.items()
        for name in names.split()
    },
    **{
        f"{_PACKAGE}.layers.{name}{rank}D": f"keras2_addons.{name}"
        for name in ("AdaptiveAveragePooling", "AdaptiveMaxPooling")
        for rank in (1, 2, 3)
    },
}
_NOT_TAKEN: Final = ("exclude_from_weight_decay", "decay_var_list")


def port_addons(route: Route, names: Names) -> Changes:
    if not load_api(route.target._replace(legacy_keras=False)).keras3:
        return
    is_plain = not names.mentions("|".join(_NOT_TAKEN))
    ported = {old: new for old, new in _PORTED.items() if is_plain or ".optimizers." not in old}
    for draft, file in names.files.items():
        own = [each for each in file.own if each.root == _PACKAGE]
        edits = moves(route, file, ported)
        for each in own:
            cause = f"`{_PACKAGE}` does not work with Keras 3 installed"
            draft.mark(cause, "Take it out of the requirements.", each.statement.span.start)
        for each in own if not edits else ():
            is_idle = not (each.references or each.is_exported or each.name == "*")
            if is_idle and each.alias and not isinstance(each.statement, nodes.Assign):
                edits.append(redirect(each.statement, {each.alias: None}))
        yield from ((draft, change(each)) for each in edits)
