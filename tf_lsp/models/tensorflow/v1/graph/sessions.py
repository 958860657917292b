"""Making, entering and closing sessions."""

from __future__ import annotations

from itertools import repeat
from typing import Final, Literal, NamedTuple

from tf_lsp.inference.core.callbacks import Scoped
from tf_lsp.inference.core.events import UnseenCode
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import attribute, harmless, listen, model
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.interpreter.blocks import forget_context
from tf_lsp.inference.values.base import NONE, PLAIN_DATA, UNKNOWN, Unknown, Value, is_none
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.state import StateKey, keep, ordered_union
from tf_lsp.inference.values.tensors import Operation
from tf_lsp.models.tensorflow.v1.graph.graphs import as_graph, enter_graph
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.nodes import Node


class _Setup(NamedTuple):
    graph: Instance | None
    is_managed: bool


def _stays_closed(closed_by: Node | Literal[False]) -> Node | None:
    return closed_by or None


_CONFIGURATION: Final = Unknown("a session's configuration", inert=True)
_SETUP: StateKey[_Setup] = StateKey("setup", forget=keep)
_INNER: StateKey[Value] = StateKey("wrapped session", forget=keep)
# The call of `close`, or the expression of the `with` that ended.
CLOSED: StateKey[Node | Literal[False]] = StateKey("closed", False, forget=_stays_closed)
# The initializing ops that may have run.
INITIALIZERS: StateKey[tuple[Operation, ...]] = StateKey("initializers", (), join=ordered_union)


def set_up(run: Run, session: Instance, graph: Instance | None, *, managed: bool = False) -> None:
    run.set(session, _SETUP, _Setup(graph, managed))
    if managed:
        run.set(session, INITIALIZERS, None)


def wrap_session(run: Run, wrapper: Instance, inner: Value) -> None:
    """Make `wrapper` a session that shares the graph and the state of `inner`."""
    run.set(wrapper, _INNER, inner)


def real_session(value: Value) -> Instance | None:
    """The session under all wrappers; None when it is not known."""
    while isinstance(value, Instance) and (inner := value.get(_INNER)):
        value = inner
    return value if isinstance(value, Instance) and value.get(_SETUP) is not None else None


def _setup_of(value: Value) -> _Setup | None:
    session = real_session(value)
    return session.get(_SETUP) if session else None


def session_graph(value: Value) -> Instance | None:
    setup = _setup_of(value)
    return setup.graph if setup else None


def is_managed(value: Value) -> bool:
    """Whether it initialises variables and starts queue runners by itself."""
    setup = _setup_of(value)
    return bool(setup and setup.is_managed)


def default_session(call: Invocation, *parameters: str) -> Value:
    """The session that was passed, else the default one: `NONE` where there is neither."""
    given = call.value(*parameters)
    return call.context.session if is_none(given) else given


def misplaced_setting(target: Value) -> str | None:
    """The parameter that a session's `target` was meant for."""
    return "graph" if as_graph(target) else "config" if target is _CONFIGURATION else None


@model("tf.Session.__init__")
def make_session(call: Invocation) -> Value:
    graph = call.context.graph if call.is_none("graph") else as_graph(call.value("graph"))
    set_up(call.run, call.instance, as_graph(call.value("target")) or graph)
    if call.string("target") != "":
        # A server keeps its variables from one session to the next.
        call.run.set(call.instance, INITIALIZERS, None)
    return NONE


@model("tf.InteractiveSession.__init__")
def make_interactive_session(call: Invocation) -> Value:
    make_session(call)
    call.run.change_context(session=call.instance)
    if not call.is_none("graph"):
        enter_graph(call.run, session_graph(call.instance))
    return NONE


@model("tf.Session.__enter__", "tf.InteractiveSession.__enter__")
def enter_session(call: Invocation) -> Value:
    enter_graph(call.run, session_graph(call.instance))
    call.run.change_context(session=call.instance)
    return call.instance


@model("tf.Session.close", "tf.InteractiveSession.close", "tf.Session.__exit__")
def close_session(call: Invocation) -> Value:
    session = real_session(call.instance)
    if session and not session.get(CLOSED):
        call.run.set(session, CLOSED, call.node)
    if call.instance.is_a("tf.InteractiveSession"):
        _uninstall(call)
    return NONE


def _uninstall(call: Invocation) -> None:
    """The default session, and perhaps the default graph, go back to what they were."""
    made = call.instance.constructor
    if made and call.context.session is call.instance:
        call.run.change_context(session=made.context.session)
        if not made.is_none("graph"):
            before = made.context
            call.run.change_context(
                graph=before.graph, in_graph_block=before.in_graph_block, mode=before.mode
            )


@model("tf.Session.as_default", "tf.InteractiveSession.as_default")
def session_as_default(call: Invocation) -> Value:
    session = call.instance

    def enter(run: Run) -> Value:
        run.change_context(session=session)
        return session

    return Scoped(enter)


@listen(UnseenCode)
def _forget_defaults(run: Run, event: UnseenCode) -> None:
    """Code that we do not follow may enter a block, or start an interactive session."""
    called = (called_name(event.node) or "").lower()
    if called == "__enter__" or any(map(isinstance, event.values, repeat(Scoped))):
        forget_context(run)
    elif "sess" in called and is_none(run.context.session):
        run.change_context(session=UNKNOWN)


@model("tf.get_default_session")
def get_default_session(call: Invocation) -> Value:
    return call.context.session


@attribute("tf.Session.graph", "tf.InteractiveSession.graph", "tf.train.MonitoredSession.graph")
def graph_attribute(_run: Run, session: Instance, _node: Node) -> Value:
    return session_graph(session) or UNKNOWN


@attribute("tf.Session.graph_def", "tf.InteractiveSession.graph_def")
def graph_def_attribute(_run: Run, _session: Instance, _node: Node) -> Value:
    return PLAIN_DATA


@model("keras.backend.set_session")
def give_session_to_keras(call: Invocation) -> Value:
    call.run.forget(*call.given.values())
    return NONE


@model("keras.backend.get_session")
def get_keras_session(call: Invocation) -> Value:
    call.run.forget(call.context.session)
    session = call.run.new_instance("tf.Session", call.node)
    set_up(call.run, session, None)
    call.run.forget(session)
    return session


harmless(
    *("tf.Session.list_devices", "tf.InteractiveSession.list_devices"),
    *("tf.GPUOptions", "tf.RunOptions"),
    *("tf.RunMetadata", "tf.GraphOptions", "tf.OptimizerOptions"),
    result=PLAIN_DATA,
)


harmless("tf.ConfigProto", result=_CONFIGURATION)
