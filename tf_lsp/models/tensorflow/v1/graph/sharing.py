"""Sharing variables by name: `variable_scope` and `get_variable`."""

from __future__ import annotations

from itertools import count
from typing import Final, Literal, NamedTuple, TypeAlias

from tf_lsp.inference.core.callbacks import Scoped
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import attribute, model, observe
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.shapes.partial import Shape
from tf_lsp.inference.values.base import NONE, SOME_STR, UNKNOWN, Const, Value, as_str, is_none
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.inference.values.containers import List
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.layouts import dims_of
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.state import StateKey, keep
from tf_lsp.inference.values.tensors import Array, Tensor
from tf_lsp.models.arrays.operands import operand_of
from tf_lsp.models.tensorflow.nn.initializers import INITIALIZER
from tf_lsp.models.tensorflow.ops.call import OpCall
from tf_lsp.models.tensorflow.v1.graph import collections
from tf_lsp.models.tensorflow.v1.graph.facts import ReuseConflict, UndecidedShape, VariableMismatch
from tf_lsp.models.tensorflow.v1.graph.resources import FULL_NAME, make_weights, use_weights
from tf_lsp.models.tensorflow.v1.graph.scopes import nested_scope
from tf_lsp.models.tensorflow.v1.graph.unseen_variables import add_unknown_variables
from tf_lsp.models.tensorflow.v1.graph.variables import differ, is_trainable, new_variable
from tf_lsp.syntax.nodes import Node

Reuse: TypeAlias = Literal["never", "always", "auto"]

_STORE: Final = "(variable store)"
_UNPICKLERS: Final = ("pickle", "cPickle", "joblib")
_SLOT_OWNERS: Final = "(optimizers with slots)"


class _AutoReuse(Value):
    def describe(self) -> str:
        return "AUTO_REUSE"


_AUTO_REUSE: Final = _AutoReuse()


class _Scope(NamedTuple):
    name: str | None
    # Whether `get_variable` gives a plain float32 variable here: no getter, partitioner or dtype.
    is_plain: bool
    call: ApiCall | None = None
    # For a root scope, the graph, which keeps its `reuse`.
    graph: Instance | None = None


class _Stored(Value):
    """A variable, or with `is_layer` all the variables of a layer, under its full name."""

    __slots__ = ("is_layer", "name", "variable")

    def __init__(self, name: str, variable: Tensor, *, is_layer: bool = False) -> None:
        self.name = name
        self.variable = variable
        self.is_layer = is_layer


_SCOPE: StateKey[_Scope] = StateKey("scope", forget=keep)
_REUSE: StateKey[Reuse] = StateKey("reuse", "never", forget=keep)
# The scopes that were opened in it since it was entered. A layer with no name avoids these.
_TAKEN: StateKey[frozenset[str]] = StateKey("inner scopes", frozenset())
_UNKNOWN_SCOPE: Final = _Scope(None, False)


@attribute("tf.AUTO_REUSE")
def auto_reuse(_run: Run, _module: Value, _node: Node) -> Value:
    return _AUTO_REUSE


def _described(scope: Value) -> tuple[_Scope, Reuse | None]:
    described = scope.get(_SCOPE) if isinstance(scope, Instance) else None
    if described is None or not isinstance(scope, Instance):
        return _UNKNOWN_SCOPE, None
    return described, (described.graph or scope).get(_REUSE)


def _current(run: Run) -> tuple[_Scope, Reuse | None]:
    scope, graph = run.context.variable_scope, run.context.graph
    if is_none(scope) and graph:
        return _Scope("", True, None, graph), graph.get(_REUSE)
    return _described(scope)


def _reuse_within(given: Value, inherited: Reuse | None) -> Reuse | None:
    if given is _AUTO_REUSE:
        return "auto"
    if isinstance(given, Const):
        return "always" if given.value else inherited
    return None


def _new_scope(call: Invocation, scope: _Scope, reuse: Reuse | None) -> Instance:
    made = call.run.new_instance("tf.VariableScope", call.node)
    call.run.set(made, _SCOPE, scope)
    call.run.set(made, _REUSE, reuse)
    return made


def _take_name(run: Run, name: str, *, is_unique: bool = False) -> str | None:
    """Open an inner scope. One that must be unique gets a number where its name is taken."""
    holder = _current(run)[0].graph or run.context.variable_scope
    taken = holder.get(_TAKEN) if isinstance(holder, Instance) else None
    if taken is None or not isinstance(holder, Instance):
        return None if is_unique else name
    if is_unique:
        numbered = (f"{name}_{number}" if number else name for number in count())
        name = next(each for each in numbered if each not in taken)
    run.set(holder, _TAKEN, taken | {name})
    return name


@model("tf.variable_scope")
def variable_scope(call: Invocation) -> Value:
    given = call.value("name_or_scope")
    is_plain = all(call.is_none(name) for name in ("custom_getter", "partitioner", "dtype"))
    is_plain &= not isinstance(call.value("initializer"), Tensor | Array | List)

    def enter(run: Run) -> Value:
        outer, inherited = _current(run)
        if isinstance(given, Instance):
            base, inherited = _described(given)
            name, plain = base.name, base.is_plain
        else:
            name, plain = nested_scope(outer.name, as_str(given)), outer.is_plain
            if not is_none(given) and given.type_names != ("str",):
                inherited, plain = None, False  # it may be a scope, with settings of its own
        reuse = _reuse_within(call.value("reuse"), inherited)
        scope = _new_scope(call, _Scope(name, plain and is_plain, call), reuse)
        if own := as_str(given):
            _take_name(run, own)
        else:
            run.set(scope, _TAKEN, None)
        names = nested_scope(run.context.name_scope, as_str(given) or None)
        run.change_context(variable_scope=scope, name_scope=names)
        return scope

    return Scoped(enter)


@model("tf.get_variable_scope")
def get_variable_scope(call: Invocation) -> Value:
    if is_none(call.context.variable_scope):
        return _new_scope(call, *_current(call.run))
    return call.context.variable_scope


@model("tf.VariableScope.reuse_variables")
def reuse_variables(call: Invocation) -> Value:
    call.run.set(_described(call.instance)[0].graph or call.instance, _REUSE, "always")
    return NONE


@model("tf.VariableScope.__setattr__", "tf.VariableScope.*")
def change_scope(call: Invocation) -> Value:
    """Its setters, and writes to its private attributes, may change any setting."""
    scope = _described(call.instance)[0]
    call.run.set(scope.graph or call.instance, _REUSE, None)
    call.run.set(call.instance, _SCOPE, scope._replace(is_plain=False))
    return UNKNOWN


@attribute("tf.VariableScope.name")
def scope_name(_run: Run, scope: Instance, _node: Node) -> Value:
    name = _described(scope)[0].name
    return SOME_STR if name is None else Const(name)


@attribute("tf.VariableScope.reuse")
def scope_reuse(_run: Run, scope: Instance, _node: Node) -> Value:
    values = {"never": Const(False), "always": Const(True), "auto": _AUTO_REUSE}
    return values.get(_described(scope)[1] or "", UNKNOWN)


def _look_up(
    call: Invocation, name: str | None, reuse: Reuse | None, *, is_layer: bool = False
) -> Tensor | bool:
    """The variable to reuse, or else whether a new one is surely made. Fails on a conflict."""
    if call.context.mode is Mode.EAGER:
        return True
    store = collections.members(call.context.graph, _STORE)
    if name is None or call.context.mode is not Mode.GRAPH:
        return reuse == "never"
    stored = [each for each in store.known if isinstance(each, _Stored)]
    found = next((each for each in stored if (each.name, each.is_layer) == (name, is_layer)), None)
    scope = _current(call.run)[0].call
    if found and found.variable.op:
        is_alike = found.variable.op.call.names == call.names or not is_layer
        if reuse == "never" and is_alike:
            call.fail(ReuseConflict(call.node, name, found.variable.origin, scope))
        return found.variable if is_alike else False
    is_absent = store.complete and not any(_overlap(name, each.name) for each in stored)
    if is_absent and reuse == "always":
        call.fail(ReuseConflict(call.node, name, None, scope))
    return reuse == "never" or (is_absent and reuse == "auto")


def _overlap(left: str, right: str) -> bool:
    """Whether one may be a layer that holds the other."""
    return f"{left}/".startswith(f"{right}/") or right.startswith(f"{left}/")


def _store(run: Run, name: str | None, variable: Tensor, *, is_layer: bool = False) -> None:
    if run.context.mode is not Mode.EAGER:
        entry = UNKNOWN if name is None else _Stored(name, variable, is_layer=is_layer)
        collections.add_to_collection(run, _STORE, entry)
        if variable.op:
            run.set(variable.op, FULL_NAME, name)


@observe(*(f"{module}.{name}" for module in _UNPICKLERS for name in ("load", "loads")))
def _unpickle(call: Invocation) -> None:
    """An object's `__setstate__` may build its variables again."""
    if call.context.mode is Mode.GRAPH:
        collections.add_to_collection(call.run, _STORE, UNKNOWN)


@model("tf.get_variable", "tf.get_local_variable")
def get_variable(call: Invocation) -> Value:
    scope, reuse = _current(call.run)
    name = nested_scope(scope.name, call.string("name"))
    dtype, shape = _requested(call, scope)
    is_custom = not (call.is_none("custom_getter") and call.is_none("partitioner"))
    if is_custom or (scope.call and not scope.is_plain):
        name, reuse = None, None
    found = _look_up(call, name, reuse)
    if isinstance(found, Tensor):
        _check_reused(call, found, shape)
        return found
    if found:
        _check_start(call)
        trainable = is_trainable(call) and not call.is_a("tf.get_local_variable")
        variable = new_variable(call, dtype, shape, trainable=trainable)
    else:
        add_unknown_variables(call.run)
        variable = Tensor(dtype, shape, "variable", mode=call.context.mode)
    _store(call.run, name if found else None, variable)
    return UNKNOWN if is_custom else variable


def _requested(call: Invocation, scope: _Scope) -> tuple[str | None, Shape]:
    initializer = call.value("initializer")
    reader = OpCall.of(call)
    dtype = reader.dtype("dtype")
    if not call.is_none("shape"):
        is_default = call.is_none("dtype") and scope.is_plain
        shape = dims_of(call.value("shape"), reader.node_of("shape"))
        return "float32" if is_default else dtype, shape if call.flag("validate_shape") else None
    start = operand_of(initializer, call.node)
    is_typed = isinstance(initializer, Tensor) and call.is_none("dtype")
    return start.dtype if is_typed else dtype, start.shape if call.flag("validate_shape") else None


def _check_start(call: Invocation) -> None:
    """A new variable takes its shape either from `shape` or from an initial value."""
    initializer, has_shape = call.value("initializer"), not call.is_none("shape")
    if isinstance(initializer, Tensor | Array | List) and call.items("shape") is not None:
        call.fail(UndecidedShape(call.node, call, is_given_twice=True))
    is_recipe = initializer is INITIALIZER or (
        isinstance(initializer, Instance) and initializer.cls is None
    )
    # A scope may hold an initial value of its own.
    is_bare = is_none(initializer) and _current(call.run)[0].is_plain
    if not has_shape and (is_recipe or is_bare) and call.flag("validate_shape"):
        call.fail(UndecidedShape(call.node, call, is_given_twice=False))


def _check_reused(call: Invocation, variable: Tensor, shape: Shape) -> None:
    given = call.argument("shape")
    if given and differ(variable.shape, shape):
        call.fail(VariableMismatch(given.node, variable, "reuse", shape, None))


def claim_slots(call: Invocation) -> None:
    """An optimizer makes its slots with `get_variable`, so the first ones cannot be reused."""
    scope, reuse = _current(call.run)
    earlier = collections.members(call.context.graph, _SLOT_OWNERS)
    if reuse == "always" and earlier.is_empty and call.context.mode is Mode.GRAPH:
        call.fail(ReuseConflict(call.node, None, None, scope.call))
    collections.add_to_collection(call.run, _SLOT_OWNERS, UNKNOWN)


def default_layer_name(call: Invocation, stem: str, reuse: Value) -> str | None:
    """The name of a layer that was given none: "dense", then "dense_1", in each scope."""
    own_reuse = _reuse_within(reuse, "never")
    if own_reuse is None or not collections.members(call.context.graph, _STORE).complete:
        return None
    return _take_name(call.run, stem, is_unique=own_reuse == "never")


def layer_weights(call: Invocation, name: str | None, reuse: Value, **traits: bool) -> Tensor:
    """`make_weights` for a layer that shares its variables through the variable scope."""
    scope, inherited = _current(call.run)
    if name:
        _take_name(call.run, name)
    full_name = nested_scope(scope.name, name) if scope.is_plain else None
    found = _look_up(call, full_name, _reuse_within(reuse, inherited), is_layer=True)
    if isinstance(found, Tensor):
        use_weights(call, found)
        return found
    # Where they may be older ones, an earlier initializer may have covered them.
    weights = make_weights(call, **(traits if found else {**traits, "managed": True}))
    _store(call.run, full_name if found else None, weights, is_layer=True)
    return weights
