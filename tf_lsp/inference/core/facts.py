"""What the interpreter saw the program do. Facts know no rule, message or severity.

These are the facts about Python and about calls; models define more beside themselves. Lists and
dicts in a fact are frozen copies. An object's state is not, so a fact carries what rules need.
"""

from __future__ import annotations

from typing import Final, Literal, TypeAlias

from tf_lsp.api.symbols import Symbol
from tf_lsp.inference.values.arguments import Argument
from tf_lsp.inference.values.base import UNKNOWN, Value
from tf_lsp.inference.values.calls import ApiCall, Fact
from tf_lsp.inference.values.objects import Class, Instance
from tf_lsp.syntax.nodes import Alias, Identifier, Import, ImportFrom, Node, Stmt


class ApiName(Fact):
    """An attribute or imported name was found in the index. `path` is as the program spelled it."""

    name: Identifier
    symbol: Symbol
    path: str


class MissingName(Fact):
    """The release has no such attribute. `node` is the `Attribute`; `path` is its owner's."""

    name: Identifier
    owner: Symbol
    path: str
    # Set when the attribute was asked of an object, not of a module or class.
    instance: Instance | None = None
    # Code that we cannot see has had that object, and may have given it attributes.
    handed_out: bool = False


class MissingMember(Fact):
    """A model knows that a value lacks this member. `node` is the attribute, subscript or call."""

    owner: Value
    name: str
    # What is between the brackets of a subscript.
    index: Value = UNKNOWN


class MissingKey(Fact):
    """A dict surely lacks this `key`, under no undecided test. `node` is the key."""

    owner: Value
    # None for a whole number, where the keys are texts.
    key: str | None


class SequenceOperand(Fact):
    """A list or tuple meets a constant or another sequence, in no way that we follow."""

    operator: str
    left: Value
    right: Value


class MissingImport(Fact):
    """An import fails. `node` is the first part of `path` that does not exist.

    `alias` is None when the module of a `from` import is missing, and so all its names.
    """

    statement: Import | ImportFrom
    alias: Alias | None
    path: str


class UndefinedName(Fact):
    """Nothing in the file binds this name. `bases` are those of the class around it."""

    bases: tuple[Value, ...]


class ForeignSuper(Fact):
    """`super(named, self)` where `self` is no `named`. `node` is the first argument."""

    named: Value
    owner: Class


class Rebinding(Fact):
    """A name or attribute that held a tensor is assigned again. `node` is the target."""

    statement: Stmt
    old: Value
    new: Value


# The provenance of a None that stands for no result. Its subject is the user's function, if any.
NO_RESULT: Final = "no result"

Use: TypeAlias = Literal[
    "truth",
    "iterate",
    "unpack",
    "operand",
    "format",
    "index",
    "subscript",
    "attribute",
    "call",
    "input",
    "output",
]


class ValueUse(Fact):
    """Python itself uses a tensor, an operation, or a value that has a provenance.

    `detail` is the operator, the format spec or the attribute's name. `other` is the other
    operand, or what is indexed. `whole` is the expression or statement that makes the use. A
    library that needs a tensor records a None as its "input", or as the "output" of user code.
    """

    value: Value
    how: Use
    whole: Node
    detail: str = ""
    other: Value | None = None


class UnpackMismatch(Fact):
    """A sequence is unpacked into the wrong number of names. `node` is the target."""

    value: Value
    expected: int
    found: int


class RefusedChoice(Fact):
    """A library refuses a string that is not among those `offered`. `node` is the argument."""

    call: ApiCall
    parameter: str
    given: Argument
    offered: tuple[str, ...]


class OneSidedNames(Fact):
    """Names that some paths through an `if` on a tensor leave without one. `node` is the test."""

    test: Value
    names: tuple[str, ...]


class CounterStep(Fact):
    """While tracing, `+=` or its kin changes a number or a tensor that may outlive the call.

    `node` is the statement, which may also be `n = n + 1`.
    """

    count: Value


class LimitReached(Fact):
    """The step budget ran out here, so later calls were not followed."""


class Uncalled(Fact):
    """`node` is a library's class, function or method, and is used as if it were its result."""

    symbol: Symbol
