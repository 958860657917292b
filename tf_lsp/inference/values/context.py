"""Where the program stands: TensorFlow's ambient state, and Python's calls, loops and handlers."""

from __future__ import annotations

import enum
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from tf_lsp.inference import journal
from tf_lsp.inference.values.base import NONE, Lost, Unknown, Value
from tf_lsp.syntax.nodes import Node
from tf_lsp.syntax.tree import parent

if TYPE_CHECKING:
    from tf_lsp.inference.values.objects import Instance


class Mode(enum.Enum):
    EAGER = "eager"
    GRAPH = "graph"  # a 1.x-style graph, which a session runs
    TRACED = "traced"  # the graph of a tf.function, a Dataset.map function or a Keras step
    UNKNOWN = "unknown"

    @property
    def is_symbolic(self) -> bool:
        return self is Mode.GRAPH or self is Mode.TRACED


class Trace(NamedTuple):
    """One tracing of a Python function."""

    kind: Literal["function", "dataset", "keras"]
    node: Node  # the call that caused it
    # Whether AutoGraph converts `if`, `for` and `while`; None when that is not known.
    autograph: bool | None
    # The `tf.function` object or Keras model, where there is one.
    owner: Value | None = None
    # Whether its placeholders outlast an edit, so that its statements are worth reusing.
    keeps_inputs: bool = False


class Context(NamedTuple):
    """TensorFlow's thread-local state. None, `Unknown` and `Mode.UNKNOWN` all mean not known."""

    mode: Mode = Mode.UNKNOWN
    graph: Instance | None = None
    # Whether `graph` was made the default by a `with` block.
    in_graph_block: bool | None = None
    session: Value = Unknown("the default session")  # NONE when there is none
    trace: Trace | None = None
    tapes: tuple[Instance, ...] | None = None
    control_inputs: tuple[Value, ...] | None = None
    name_scope: str | None = None
    variable_scope: Value = Unknown("the variable scope")  # NONE at the root
    strategy: Value = Unknown("the distribution strategy")  # NONE outside any
    # Whether this is inside a function that the strategy runs on each replica.
    in_replica: bool | None = None


UNKNOWN_CONTEXT = Context()


def initial_context(mode: Mode, graph: Instance) -> Context:
    return Context(mode, graph, False, NONE, None, (), (), "", NONE, NONE, False)


def join_contexts(left: Context, right: Context, _lost: Lost) -> Context:
    fields: list[Any] = [
        a if a == b else unknown for a, b, unknown in zip(left, right, UNKNOWN_CONTEXT, strict=True)
    ]
    return Context(*fields)


class Loop(NamedTuple):
    # What a `for` iterates or a `while` tests, which outlasts an edit in the body. Else `node`.
    header: Node
    is_statement: bool
    over: Value  # what is iterated, or the value of the `while` test
    length: int | None  # how many times it runs
    iteration: int  # counted from 0; a loop that is not unrolled makes only passes 0 and 1
    branch_depth: int

    @property
    def node(self) -> Node:
        """A For, While or ForClause. Whoever asks runs again after each edit inside it."""
        return (_statement_of(self.header) if self.is_statement else None) or self.header


def _statement_of(header: Node, _: None = None) -> Node | None:
    statement = parent(header)
    journal.observe(_statement_of, header, None, statement, 0)
    return statement


class Site(NamedTuple):
    """How the interpreter came to a place."""

    # The calls that were entered, outermost first.
    calls: tuple[Node, ...] = ()
    # The loops around it, through all those calls.
    loops: tuple[Loop, ...] = ()
    # The tests around it that could go either way, with their values.
    branches: tuple[tuple[Node, Value], ...] = ()
    # Names of the exceptions that the program handles here; "*" stands for all.
    catches: frozenset[str] = frozenset()
    # Behind a test of the release that could not be decided, so perhaps meant for another one.
    release_guarded: bool = False
    # In a function that nothing calls, analysed with unknown arguments.
    standalone: bool = False
    # In the body of an imported module.
    importing: bool = False
