"""`tf.Variable`, and the global step."""

from __future__ import annotations

from typing import Final

from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import attribute, model
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.shapes import partial as shapes
from tf_lsp.inference.shapes.partial import Shape
from tf_lsp.inference.values.base import (
    NONE,
    SOME_STR,
    UNKNOWN,
    Const,
    Provenance,
    Value,
    as_str,
    boolean,
    is_none,
)
from tf_lsp.inference.values.containers import known_items
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.layouts import dims_of
from tf_lsp.inference.values.objects import BoundMethod, Function
from tf_lsp.inference.values.tensors import Operation, Tensor
from tf_lsp.models.arrays.operands import operand_of
from tf_lsp.models.tensorflow.ops.call import OpCall
from tf_lsp.models.tensorflow.v1.graph import collections
from tf_lsp.models.tensorflow.v1.graph.resources import (
    FULL_NAME,
    UNIQUE_NAME,
    initializer_of,
    new_resource,
    register_variable,
    resource_of,
)
from tf_lsp.models.tensorflow.v1.graph.running import execute_by_default
from tf_lsp.models.tensorflow.v1.graph.scopes import nested_scope
from tf_lsp.models.tensorflow.v1.graph.unseen_variables import add_unknown_variables
from tf_lsp.syntax.nodes import Node

_GLOBAL_STEP: Final = "global_step"


def new_variable(call: Invocation, dtype: str | None, shape: Shape, *, trainable: bool) -> Tensor:
    """The variable that this call makes, in the collections that the call names."""
    variable = call.output(dtype, shape, "variable")
    homes = _collections_of(call)
    is_local = collections.LOCAL_VARIABLES in homes and collections.GLOBAL_VARIABLES not in homes
    resource = new_resource(
        call.run,
        "local" if is_local else "global",
        trainable=trainable,
        # In other collections, we cannot tell which initializer it waits for.
        managed=homes not in ({collections.GLOBAL_VARIABLES}, {collections.LOCAL_VARIABLES}),
    )
    register_variable(call.run, variable, resource)
    if resource.managed or not isinstance(call.value("trainable"), Const):
        add_unknown_variables(call.run)
    return variable


def _collections_of(call: Invocation) -> set[str | None]:
    given = call.value("collections")
    if call.is_a("tf.get_local_variable"):
        return {collections.LOCAL_VARIABLES}
    if is_none(given):
        return {collections.GLOBAL_VARIABLES}
    return set(map(as_str, known_items(given) or (UNKNOWN,)))


def differ(left: Shape, right: Shape) -> bool:
    """Whether they surely are not the same shape."""
    if left is None or right is None:
        return False
    return not shapes.compatible(left, right)


def is_trainable(call: Invocation) -> bool:
    """Whether it may be trainable. None, the default on later releases, means yes."""
    return call.is_none("trainable") or call.flag("trainable") is not False


@model("tf.Variable")
def make_variable(call: Invocation) -> Value:
    initial = call.value("initial_value")
    if isinstance(initial, Function | BoundMethod):
        initial = call.invoke(initial)
    reader = OpCall.of(call)
    start = operand_of(initial, call.node)
    shape = start.shape if call.flag("validate_shape") else None
    if not call.is_none("shape"):
        shape = dims_of(call.value("shape"), reader.node_of("shape"))
    dtype = reader.dtype("dtype", default=start.dtype)
    name = "Variable" if call.is_none("name") else call.string("name")
    unique = _unique_name(call, name)
    if dtype and isinstance(initial, Tensor) and initial.kind == "dense":
        reader.allow(operand_of(initial, reader.node_of("initial_value")), {dtype})
    variable = new_variable(call, dtype, shape, trainable=is_trainable(call))
    call.run.set(call.operation(), UNIQUE_NAME, unique)
    call.run.set(call.operation(), FULL_NAME, nested_scope(call.context.name_scope, name))
    return variable


def _unique_name(call: Invocation, name: str | None) -> str | None:
    """Not inside a name scope, which gets a number too where it repeats."""
    held = collections.members(call.context.graph, collections.GLOBAL_VARIABLES)
    if not (name and held.complete) or call.context.name_scope != "" or call.mode is not Mode.GRAPH:
        return None
    names = [x.op.get(FULL_NAME) if isinstance(x, Tensor) and x.op else None for x in held.known]
    count = names.count(name)
    if count and not call.is_none("name"):
        return None  # another op may have taken a number
    return f"{name}_{count}" if count else name


@attribute("tf.Variable.initializer")
def initializer(run: Run, variable: Tensor, node: Node) -> Value:
    if variable.op is None or resource_of(variable) is None:
        return UNKNOWN
    if variable.mode is Mode.EAGER:
        return Const(None, provenance=Provenance("tf.Variable.initializer", node, variable.op))
    return initializer_of(run, variable.op, node)


@attribute("tf.Tensor.name", "tf.Operation.name")
def name_attribute(_run: Run, _owner: Value, _node: Node) -> Value:
    return SOME_STR


@attribute("tf.Variable.trainable")
def trainable_attribute(_run: Run, variable: Tensor, _node: Node) -> Value:
    made = variable.op.call if variable.op else None
    is_own = made and made.is_a("tf.Variable", "tf.get_variable") and not made.is_none("trainable")
    return boolean(made.flag("trainable") if made and is_own else None)


@model("tf.Variable.read_value", "tf.Variable.value", params="")
def read_value(call: Invocation) -> Value:
    variable = operand_of(call.receiver or UNKNOWN, call.node)
    return call.output(variable.dtype, variable.shape)


@model("tf.Variable.initialized_value", params="")
def initialized_value(call: Invocation) -> Value:
    """It runs the initializer where that is needed, so it is no plain read."""
    variable = operand_of(call.receiver or UNKNOWN, call.node)
    return Tensor(variable.dtype, variable.shape, mode=call.context.mode)


@model("tf.Variable.load", params="value session")
def load(call: Invocation) -> Value:
    variable = call.receiver
    if isinstance(variable, Tensor) and variable.mode is not Mode.EAGER:
        execute_by_default(call, initializer(call.run, variable, call.node) or UNKNOWN)
    return NONE


@model("tf.train.get_or_create_global_step", "tf.train.create_global_step")
def global_step(call: Invocation) -> Value:
    held = collections.members(call.context.graph, _GLOBAL_STEP)
    if held.known:
        return held.known[0]
    # Any variable named "global_step" would be taken for it.
    variables = collections.members(call.context.graph, collections.GLOBAL_VARIABLES)
    may_exist = not variables.complete or any(map(_may_be_global_step, variables.known))
    if may_exist or not held.complete or not call.is_none("graph"):
        add_unknown_variables(call.run)
        return Tensor(None, (), "variable", mode=call.context.mode)
    step = new_variable(call, "int64", (), trainable=False)
    collections.add_to_collection(call.run, _GLOBAL_STEP, step)
    return step


def _may_be_global_step(variable: Value) -> bool:
    made: Operation | None = variable.op if isinstance(variable, Tensor) else None
    if made is None:
        return True
    return not made.call.is_none("name") and made.call.string("name") in (None, _GLOBAL_STEP)


@model("tf.train.get_global_step")
def get_global_step(call: Invocation) -> Value:
    held = collections.members(call.context.graph, _GLOBAL_STEP)
    return held.known[0] if held.known and call.is_none("graph") else UNKNOWN
