"""Modules, functions, classes and their instances: the user's own and the libraries'."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Literal, TypeVar

from tf_lsp.api.symbols import Symbol
from tf_lsp.inference import journal
from tf_lsp.inference.journal import History
from tf_lsp.inference.values.base import Lost, Unknown, Value, join
from tf_lsp.inference.values.equivalence import compared_by_value
from tf_lsp.inference.values.heap import UNSET, Cell, Heap
from tf_lsp.inference.values.scopes import Scope
from tf_lsp.inference.values.state import Stateful
from tf_lsp.syntax.nodes import ClassDef, FunctionDef, Lambda, Node

if TYPE_CHECKING:
    from tf_lsp.inference.values.calls import ApiCall

T = TypeVar("T")


@compared_by_value
class ApiValue(Value):
    """A module, class or function of TensorFlow or Keras. `path` is how the program reached it."""

    __slots__ = ("path", "symbol")

    def __init__(self, symbol: Symbol, path: str) -> None:
        self.symbol = symbol
        self.path = path

    @property
    def identity(self) -> Hashable:
        return self.symbol

    def join(self, other: Value, lost: Lost) -> Value | None:
        return self if other.identity is self.symbol else None

    @property
    def alternatives(self) -> tuple[Value, ...]:
        return (self,)

    def describe(self) -> str:
        return f"{self.symbol.kind} {self.symbol.path}"


@compared_by_value
class External(Value):
    """A name in a library that has no index: "np.random.rand", "os.path", "builtins.len"."""

    __slots__ = ("inert", "path")

    def __init__(self, path: str, *, inert: bool) -> None:
        self.path = path
        # Whether the library is known to leave TensorFlow alone.
        self.inert = inert

    def join(self, other: Value, lost: Lost) -> Value | None:
        return self if isinstance(other, External) and other.path == self.path else None


class Module(Value):
    """One of the project's own modules."""

    __slots__ = ("name", "scope")

    def __init__(self, name: str, scope: Scope) -> None:
        self.name = name
        self.scope = scope

    def describe(self) -> str:
        return f"module {self.name}"


class Function(Value):
    __slots__ = ("closure", "defaults", "node", "owner")

    def __init__(
        self, node: FunctionDef | Lambda, closure: Scope, defaults: Mapping[str, Value]
    ) -> None:
        self.node = node
        self.closure = closure
        self.defaults = defaults
        # The class whose body defined it.
        self.owner: Class | None = None

    @property
    def name(self) -> str:
        return self.node.name.id if isinstance(self.node, FunctionDef) else "<lambda>"

    @property
    def identity(self) -> Hashable:
        return self

    @property
    def alternatives(self) -> tuple[Value, ...]:
        return (self,)

    def describe(self) -> str:
        return f"function {self.name}"


@compared_by_value
class BoundMethod(Value):
    """`function` is the user's, or a wrapper of it whose `__get__` is modelled."""

    __slots__ = ("function", "receiver")

    def __init__(self, function: Value, receiver: Value) -> None:
        self.function = function
        self.receiver = receiver

    def parts(self) -> Iterable[Value]:
        return (self.function, self.receiver)

    def describe(self) -> str | None:
        return self.function.describe()


class LibraryMethod(Value):
    """A method that is not the user's. `owners` are the class names to find its model under."""

    __slots__ = ("name", "owners", "receiver", "symbol")

    def __init__(
        self, receiver: Value, name: str, owners: tuple[str, ...], symbol: Symbol | None = None
    ) -> None:
        self.receiver = receiver
        self.name = name
        self.owners = owners
        self.symbol = symbol

    def parts(self) -> Iterable[Value]:
        return (self.receiver,)

    def describe(self) -> str:
        return f"method {self.name}"


@compared_by_value
class Opaque(Unknown):
    """An unknown value that can reach known ones, which are forgotten if it is called.

    `method` is what a call means when this is a member that has no model.
    """

    __slots__ = ("held", "method")

    def __init__(
        self,
        reason: str,
        held: Iterable[Value],
        method: LibraryMethod | None = None,
        *,
        inert: bool = False,
    ) -> None:
        super().__init__(reason, inert=inert)
        self.held = tuple(held)
        self.method = method

    def parts(self) -> Iterable[Value]:
        return self.held


class Choice(Opaque):
    """One of the objects or functions in `held`. `depth` counts the branches open around it."""

    __slots__ = ("depth",)

    def __init__(self, options: Iterable[Value], depth: int) -> None:
        super().__init__("differs between paths", options)
        self.depth = depth

    @property
    def alternatives(self) -> tuple[Value, ...]:
        return self.held

    def join(self, other: Value, lost: Lost) -> Value | None:
        return None


class Descriptor(Value):
    __slots__ = ("function", "kind")

    def __init__(
        self, kind: Literal["method", "property", "staticmethod", "classmethod"], function: Value
    ) -> None:
        self.kind = kind
        self.function = function

    @property
    def type_names(self) -> tuple[str, ...]:
        return (self.kind,)


class Class(Value):
    """One of the user's classes. `mro` starts with itself, and may hold unknown bases."""

    __slots__ = ("cells", "mro", "node")

    def __init__(self, node: ClassDef, cells: dict[str, Cell[Value]]) -> None:
        self.node = node
        self.cells = cells
        self.mro: tuple[Value, ...] = (self,)

    @property
    def identity(self) -> Hashable:
        return self

    @property
    def api_base(self) -> Symbol | None:
        """The nearest TensorFlow or Keras class that it derives from."""
        return next((base.symbol for base in self.mro if isinstance(base, ApiValue)), None)

    @property
    def has_unknown_base(self) -> bool:
        return any(not isinstance(base, Class | ApiValue) for base in self.mro)

    def defines(self, name: str) -> Value | None:
        """The member as the user wrote it, here or in one of the user's own bases."""
        for base in self.mro:
            cell = base.cells.get(name) if isinstance(base, Class) else None
            if cell is not None and cell.value is not UNSET:
                return cell.value
        return None

    @property
    def alternatives(self) -> tuple[Value, ...]:
        return (self,)

    def describe(self) -> str:
        return f"class {self.node.name.id}"


@cache
def class_names(symbol: Symbol) -> tuple[str, ...]:
    """The names of an indexed class and its bases, the most specific first."""
    return tuple(name for names in symbol.ancestry or (symbol.names,) for name in sorted(names))


class Instance(Stateful):
    """An object of a user's class, of an indexed class, or of a user's class derived from one."""

    __slots__ = (
        "_attributes",
        "_constructor",
        "_exact",
        "_exists",
        "_names",
        "_revision",
        "_spare_cells",
        "cls",
        "node",
        "symbol",
    )

    def __init__(
        self,
        heap: Heap,
        node: Node | None,
        *,
        cls: Class | None = None,
        symbol: Symbol | None = None,
        names: tuple[str, ...] = (),
        exact: bool = True,
    ) -> None:
        super().__init__(heap)
        self._exists: Cell[bool] = Cell(lambda *_: True)
        heap.write(self._exists, True)
        self.node = node
        self.cls = cls
        self.symbol = cls.api_base if cls else symbol
        self._names = names + (class_names(self.symbol) if self.symbol else ())
        self._exact = exact
        self._attributes: Mapping[str, Cell[Value]] = {}
        self._constructor: ApiCall | None = None
        # Those three hold on all paths. This changes with them, so that their reads are noted.
        self._revision: Cell[History] = Cell(lambda left, *_: left, History())
        # Those of its attributes in any run, so that an edit in `__init__` leaves the revisions.
        self._spare_cells: dict[str, Cell[Value]] = {}

    @property
    def exact(self) -> bool:
        """False when it may really be of a subclass, which could add or override anything."""
        self._revision.note_read()
        return self._exact

    @exact.setter
    def exact(self, exact: bool) -> None:
        if exact != self.exact:
            self._revise("_exact", exact)

    @property
    def attributes(self) -> Mapping[str, Cell[Value]]:
        self._revision.note_read()
        return self._attributes

    @attributes.setter
    def attributes(self, attributes: Mapping[str, Cell[Value]]) -> None:
        self._revise("_attributes", attributes)
        self._spare_cells = {}

    @property
    def constructor(self) -> ApiCall | None:
        """The call of the indexed class's `__init__`, once that has been made."""
        self._revision.note_read()
        return self._constructor

    @constructor.setter
    def constructor(self, call: ApiCall | None) -> None:
        self._revise("_constructor", call)

    def _revise(self, field: str, value: object, cause: object = None) -> None:
        revision = self._revision.value
        assert revision is not UNSET
        self._revision.settle(revision.after(None, field, cause or value))
        journal.assign(self, field, value)

    def add_attribute(self, name: str, cell: Cell[Value]) -> Cell[Value]:
        cell.holder = self
        self._revise("_attributes", {**self.attributes, name: cell}, cell)
        return cell

    def attribute_cell(self, name: str) -> Cell[Value]:
        """It is added if it is missing."""
        if cell := self.attributes.get(name):
            return cell
        if name not in self._spare_cells:
            self._spare_cells[name] = self.new_cell(join)
            self._spare_cells[name].time = self.born
        return self.add_attribute(name, self._spare_cells[name])

    @property
    def type_names(self) -> tuple[str, ...]:
        return self._names

    def new_cell(self, join: Callable[[T, T, Lost], T]) -> Cell[T]:
        cell = Cell(join)
        cell.owner = self._exists
        return cell

    @property
    def alternatives(self) -> tuple[Value, ...]:
        return (self,)

    def is_a(self, *names: str) -> bool:
        return any(map(self._names.__contains__, names))

    def parts(self) -> list[Value]:
        held = [value for cell in self.attributes.values() if (value := cell.value) is not UNSET]
        return [*super().parts(), *held]

    def describe(self) -> str | None:
        if self.cls:
            return self.cls.node.name.id
        if self.symbol:
            return self.symbol.name
        return self._names[0].rpartition(".")[2] if self._names else None


class Super(Value):
    __slots__ = ("after", "receiver")

    def __init__(self, after: Class, receiver: Value) -> None:
        self.after = after
        self.receiver = receiver

    def parts(self) -> Iterable[Value]:
        return (self.receiver,)
