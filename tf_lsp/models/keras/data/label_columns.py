"""The column of labels that `flow_from_dataframe` reads."""

from __future__ import annotations

from tf_lsp.api.stand_ins import is_stand_in
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import observe
from tf_lsp.inference.values.calls import ApiCall, Fact
from tf_lsp.models.keras.data.batches import AUGMENTER
from tf_lsp.models.pandas.frames import Table


class UnfitLabelColumn(Fact):
    """`node` gives `y_col`, whose cells are no class names. `dtype` is None for several columns."""

    call: ApiCall
    dtype: str | None


@observe(f"{AUGMENTER}.flow_from_dataframe")
def _require_names(call: Invocation) -> None:
    given, table = call.argument("y_col"), call.value("dataframe")
    if given is None or call.string("class_mode") not in ("binary", "sparse", "categorical"):
        return
    if call.version.is_1x or is_stand_in(call.run.api, call.symbol):
        return
    if given.value.type_names == ("list",):
        call.fail(UnfitLabelColumn(given.node, call, None))
    name = call.string("y_col")
    column = table.extent.by_name.get(name) if isinstance(table, Table) and name else None
    if column and (column.dtype or "").startswith(("int", "uint", "float", "bool")):
        call.fail(UnfitLabelColumn(given.node, call, column.dtype))
