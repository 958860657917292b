"""Finding tensors and ops by the names that the program gave them."""

from __future__ import annotations

import re
from typing import Final

from tf_lsp.api.symbols import Missing
from tf_lsp.formats.graph_files import StoredOp
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import model, observe
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.base import PLAIN_DATA, UNKNOWN, Value, as_str
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.tensors import Operation, Tensor
from tf_lsp.models.tensorflow.v1.graph import collections
from tf_lsp.models.tensorflow.v1.graph.dependencies import dependencies
from tf_lsp.models.tensorflow.v1.graph.facts import NoSuchTensor
from tf_lsp.models.tensorflow.v1.graph.imports import (
    UNNAMED,
    FrozenGraph,
    Imported,
    imported_into,
    tensor_named,
)
from tf_lsp.models.tensorflow.v1.graph.naming import (
    NAMED_OPS,
    PLAIN_HOMES,
    Named,
    names_in,
)
from tf_lsp.models.tensorflow.v1.graph.sessions import real_session, session_graph
from tf_lsp.syntax.nodes import Node

_MOST_FROZEN: Final = 64
_NUMBER: Final = re.compile(r"_\d+$")
# Names that TensorFlow gives by itself, beyond those of its functions and op types.
_AUTOMATIC: Final = frozenset(
    {"mul", "sub", "neg", "init", "save", "group_deps", "and", "or", "xor", "packed", "power"}
    | {"beta1_power", "beta2_power"}
)
_FUNCTION_HOMES: Final = (*PLAIN_HOMES, "tf.compat.v1", "tf.math", "tf.linalg", "tf.random")


def find(call: Invocation, graph: Instance | None, name: Value, node: Node) -> Value:
    """The tensor "x:0" or the op "x". Records a name that the graph surely lacks."""
    run, text = call.run, as_str(name)
    if text is None:
        return UNKNOWN
    wanted, _, index = text.partition(":")
    known = names_in(graph)
    found = next((each.operation for each in known if each.name == wanted), None)
    if found is None and (imported := imported_into(graph)):
        tensor = tensor_named(call, graph, wanted)
        if (
            tensor is None
            and imported.is_complete
            and _is_not_imported(run, wanted, imported, known)
        ):
            names = tuple(imported.prefix + each for each in imported.ops if each[:5] != "save/")
            run.record(NoSuchTensor(node, name, names))
        return tensor if tensor and index == "0" else UNKNOWN
    if found is None:
        if collections.members(graph, NAMED_OPS).complete and _is_absent(run, wanted, known):
            given = tuple(each.name for each in known if each.operation)
            run.record(NoSuchTensor(node, name, given))
        return UNKNOWN
    if not index:
        return found
    result = found.call.result
    return result if index == "0" and isinstance(result, Tensor) else UNKNOWN


def _is_not_imported(run: Run, name: str, imported: Imported, known: list[Named]) -> bool:
    """Whether the program's own ops cannot have this name either."""
    head, slash, _ = name.partition("/")
    if any(each.name.partition("/")[0] == _NUMBER.sub("", head) for each in known):
        return False
    is_in_import = bool(slash) and f"{head}/" == imported.prefix
    return is_in_import or name in imported.ops or _is_absent(run, name, known)


@observe(*(f"tf.{home}graph_util.convert_variables_to_constants" for home in ("", "compat.v1.")))
def _freeze(call: Invocation) -> None:
    session = real_session(call.value("sess"))
    named = {
        x.operation: x.name for x in names_in(session and session_graph(session)) if x.operation
    }
    if call.value("input_graph_def") is not PLAIN_DATA or call.run.mentions("node"):
        return
    ops = {}
    for operation, name in list(named.items())[-_MOST_FROZEN:]:
        needed = [x for x in dependencies([operation]).sure if x.call.is_a("tf.placeholder")]
        inputs = tuple(named.get(each, UNNAMED) for each in needed if each is not operation)
        ops[name] = StoredOp(inputs, operation in needed)
    # A feed for an op in the middle would hide placeholders, so only the ends are kept.
    outputs = set(map(as_str, call.items("output_node_names") or ()))
    kept = {name: op for name, op in ops.items() if op.needs_feed or name in outputs}
    call.result = FrozenGraph({**kept, UNNAMED: StoredOp((), True)})


def _is_absent(run: Run, name: str, known: list[Named]) -> bool:
    """Whether nothing in the graph could have made even the first part of the name."""
    head = name.partition("/")[0]
    stem = _NUMBER.sub("", head)
    if any(each.name.partition("/")[0] in (head, stem) for each in known):
        return False
    if stem.lower() in _AUTOMATIC or stem[:1].isupper() or run.api.op(stem):
        return False
    # Composite ops, such as the losses, open scopes with long descriptive names.
    if "/" in name or stem.endswith("_loss"):
        return False
    return all(run.api.lookup(f"{home}.{stem}") is Missing.ABSENT for home in _FUNCTION_HOMES)


@model("tf.Graph.get_tensor_by_name", "tf.Graph.get_operation_by_name")
def get_by_name(call: Invocation) -> Value:
    given = call.argument("name")
    found = find(call, call.instance, given.value, given.node) if given else UNKNOWN
    wanted = Tensor if call.is_a("tf.Graph.get_tensor_by_name") else Operation
    if isinstance(found, wanted):
        return found
    return Tensor(mode=Mode.GRAPH) if wanted is Tensor else UNKNOWN
