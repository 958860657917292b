"""The state of one abstract run of a program, and the services that models need from it."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Final, TypeAlias, TypeVar

from tf_lsp.api.index import Api
from tf_lsp.api.symbols import Symbol
from tf_lsp.formats.reading import FileLoader
from tf_lsp.inference import journal, limits
from tf_lsp.inference.core.dependencies import Dependencies
from tf_lsp.inference.core.events import HandingOut, UnseenCode
from tf_lsp.inference.core.invalidation import TrackedHeap, forget
from tf_lsp.inference.core.reuse import Reuse
from tf_lsp.inference.core.sketching import Sketching
from tf_lsp.inference.values.arguments import Arguments
from tf_lsp.inference.values.base import UNKNOWN, Const, Lost, Value, join
from tf_lsp.inference.values.calls import Fact
from tf_lsp.inference.values.containers import (
    MAX_ITEMS,
    MAX_WEIGHT,
    Dict,
    Entries,
    Items,
    List,
    Sequence,
)
from tf_lsp.inference.values.context import UNKNOWN_CONTEXT, Context, Site, join_contexts
from tf_lsp.inference.values.heap import UNSET, Cell, Changes, Chooser
from tf_lsp.inference.values.objects import Function, Instance, Module
from tf_lsp.inference.values.scopes import FileNames, Scope
from tf_lsp.inference.values.state import Stateful, StateKey
from tf_lsp.plugins import Registry, key_of
from tf_lsp.syntax.mentions import Mention, Role
from tf_lsp.syntax.nodes import FunctionDef, Lambda, Node, Source

T = TypeVar("T")
ModuleLoader: TypeAlias = Callable[[Source, str, int], Source | None]
Caller: TypeAlias = "Callable[[Run, Value, Arguments, Node], Value]"

# Filled by `registry.listen`.
LISTENERS: Registry[Callable[[Run, Any], None]] = Registry(is_unique=False)

_LOG: Final = logging.getLogger(__name__)
# Indexing a record's values costs about as much as this many searches.
_SEARCHES_BEFORE_INDEX: Final = 8


@cache
def _listeners_to(kind: type) -> tuple[Callable[[Run, Any], None], ...]:
    return tuple(LISTENERS.entries(key_of(kind)))


def _are_in(names: tuple[str, ...], roles: Role, source: Source) -> bool:
    return any(Mention(name, roles).is_in(source) for name in names)


class Cancelled(BaseException):
    """The result is no longer wanted. Not an `Exception`, so that no guard swallows it."""


@dataclass(slots=True, eq=False, repr=False)
class Exits:
    """The paths that left a function or a loop early, as changes since `position`."""

    position: int
    # How many of the frame's clean-ups were already open at the start.
    cleanups: int
    paths: list[Changes] = field(default_factory=list)


@dataclass(slots=True, eq=False, repr=False)
class Frame:
    scope: Scope
    returns: Exits
    function: Function | None = None
    caller: Frame | None = None
    branch_depth: int = 0
    results: list[Value] = field(default_factory=list)
    yields: list[Value] = field(default_factory=list)
    # The `break` and `continue` exits of each open loop.
    loops: list[tuple[Exits, Exits]] = field(default_factory=list)
    # The ends of the open `with` and `finally` blocks.
    cleanups: list[Callable[[], object]] = field(default_factory=list)
    # The functions defined so far, and the bases, where this is the body of a class.
    functions: list[Function] = field(default_factory=list)
    bases: tuple[Value, ...] = ()
    # Set when the only `return` so far needs no join, and its state was left in place.
    returned_directly: bool = False
    skipped_code: bool = False
    # Holds a returned value against the function's annotation.
    check_result: Callable[[Value, Node], None] | None = None

    @property
    def first_argument(self) -> Value | None:
        """What the first parameter holds now, which is also what `super()` goes by."""
        params = self.function.node.params if self.function else ()
        return self.scope.find(params[0].name.id) if params else None


@dataclass(slots=True)
class Definition:
    """A function of the analysed file, and what its name stands for after its decorators."""

    function: Function
    decorated: Value
    site: Site


@dataclass(slots=True, eq=False, repr=False)
class Record:
    """What the module's body, or one function that nothing calls, did."""

    facts: list[Fact] = field(default_factory=list)
    values: list[tuple[Node, Value]] = field(default_factory=list)
    # Where a name of the analysed file is bound to a library's module, class or function.
    aliases: list[tuple[Node, str, Value]] = field(default_factory=list)
    dependencies: Dependencies = field(default_factory=Dependencies)
    entered: list[FunctionDef | Lambda] = field(default_factory=list)
    # The entered functions of which no part was skipped.
    covered: list[FunctionDef | Lambda] = field(default_factory=list)
    defined: list[Definition] = field(default_factory=list)
    # Names mentioned in code that is meant for another release, or is expected to fail.
    excused_names: list[str] = field(default_factory=list)
    excused_imports: list[Node] = field(default_factory=list)
    # What models look at again when the run ends, on the paths on which they kept it.
    kept: list[Cell[Any]] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    # Where in the analysed file the budget cut the analysis short.
    cuts: list[Node] = field(default_factory=list)
    # For a later layer to keep what it has worked out from the facts.
    memo: object = None
    # The same for single facts. It is handed on to the next run, which may reuse them.
    fact_memos: dict[object, Any] = field(default_factory=dict)
    _visits: dict[Node, list[Value]] | None = None
    _searches: int = 0

    @property
    def definitions(self) -> dict[FunctionDef | Lambda, Definition]:
        """The latest of each function."""
        return {each.function.node: each for each in self.defined}

    def logs(self) -> list[list[Any]]:
        """All that a statement adds to."""
        return [
            *(self.facts, self.values, self.aliases, self.entered, self.covered, self.defined),
            *(self.excused_names, self.excused_imports, self.kept, self.failures, self.cuts),
        ]

    def visits_of(self, node: Node) -> list[Value]:
        """Ask only once the record is complete."""
        if self._visits is None and self._searches < _SEARCHES_BEFORE_INDEX:
            self._searches += 1
            return [value for visited, value in self.values if visited is node]
        if self._visits is None:
            self._visits = {}
            for visited, value in self.values:
                self._visits.setdefault(visited, []).append(value)
        return self._visits.get(node, [])


class Run:
    def __init__(self, source: Source, api: Api, load_module: ModuleLoader, caller: Caller) -> None:
        self.source = source
        # The file whose values are noted. A sketch runs other files for the calls that they make.
        self.watched = source
        # Whether those of the modules that it imports are noted too.
        self.watches_imports = False
        self.sketching: Sketching | None = None
        self.api = api
        self.version = api.release.tensorflow
        self.load_module = load_module
        self.load_file: FileLoader | None = None
        self._caller = caller
        self.cancelled: Callable[[], bool] | None = None
        self.reuse = Reuse()
        self.record_in = Record()
        self.heap = TrackedHeap(self.record_in.dependencies)
        self.site = Site()
        self.frame = Frame(Scope("module", source), Exits(0, 0))
        self.active: list[Node] = []
        # For each open `try`, in any frame: the states in which an error may leave its block.
        self.attempts: list[Exits] = []
        self._context: Cell[Context] = Cell(join_contexts, UNKNOWN_CONTEXT)
        # Process-wide state for models, such as Keras's custom objects.
        self.world = Stateful(self.heap)
        self.modules: dict[Source, Module] = {}
        # The loader's answers, each with the text that the module had.
        self.imports: dict[tuple[Source, str, int], tuple[Source, str] | None] = {}
        # False once a module that we cannot read may have imported parts of TensorFlow.
        self.imports_are_known = True
        self._imported_mentions: dict[object, bool] = {}
        self.import_depth = 0
        self.imported_text = 0
        # Whether a module that is loaded now runs apart from the program.
        self.imports_detached = False
        # Attributes that the program set on modules and classes of libraries.
        self.patches: dict[tuple[Symbol | str, str], Cell[Value]] = {}
        # The names of those that other files of the project set, perhaps before this one runs.
        self.patched_elsewhere: frozenset[str] = frozenset()
        self.file_names = FileNames.of(source)
        self.steps = 0
        self.step_limit = 0
        # Those spent on counting what loops add to lists and, during that, where it must stop.
        self.counting_steps = 0
        self.counting_ends_at: int | None = None
        # False once such a count has taken a `try` to succeed.
        self.counting_is_exact = True
        # How often each statement has run since the budget was exhausted.
        self.late_visits: Counter[Node] = Counter()
        self.until_poll = 0
        # The expression of the latest statement that drops its value.
        self.statement_value: Node | None = None
        # These count events, so that a statement can tell whether one happened inside it.
        self.release_reads = 0
        self.unknowns_met = 0
        self.raised: list[tuple[str, int]] = []
        # The variables whose values depend on the release.
        self.release_cells: frozenset[Cell[Value]] = frozenset()
        # The arguments that had such a value when they were last evaluated.
        self.release_arguments: frozenset[Node] = frozenset()
        # Where the latest call of one of the user's functions was made, if it never returns.
        self.dead_end: Site | None = None

    def restart(self, api: Api) -> None:
        """Reset what neither the heap nor the journal rewinds, wherever the last run stopped."""
        self.api, self.site, self.record_in = api, Site(), Record()
        self.heap.dependencies = self.record_in.dependencies
        self.steps = self.counting_steps = self.release_reads = self.unknowns_met = 0
        self.raised, self.late_visits, self._imported_mentions = [], Counter(), {}
        self.imports_detached = False

    @property
    def context(self) -> Context:
        cell = self._context
        if cell.time < journal.current.start:
            cell.note_read()
        return UNKNOWN_CONTEXT if cell.held is UNSET else cell.held

    @property
    def is_exhausted(self) -> bool:
        """Whether loops are no longer followed in full."""
        grace = limits.STANDALONE_GRACE_STEPS if self.site.standalone else limits.GRACE_STEPS
        return self.steps > self.step_limit + grace

    def call(self, callee: Value, arguments: Arguments, node: Node) -> Value:
        """Have the interpreter call any value."""
        return self._caller(self, callee, arguments, node)

    def raise_error(self, name: str) -> None:
        """Note that this path surely raises here, so that a `try` takes its handler."""
        if self.site.catches:
            self.raised.append((name, len(self.site.branches)))

    def mentions(self, *names: str, roles: Role = Role.REFERENCE) -> bool:
        """Whether any of the program's files uses one of these, even in code that does not run."""
        if self.heap.dependencies.ask(_are_in, names, roles, self.source):
            return True
        # An edit of an imported module starts a new run, so these answers last.
        key = (names, roles, len(self.modules))
        if key not in self._imported_mentions:
            others = (source for source in self.modules if source is not self.source)
            self._imported_mentions[key] = any(_are_in(names, roles, each) for each in others)
        return self._imported_mentions[key]

    def change_context(self, **fields: Any) -> None:
        self.heap.write(self._context, self.context._replace(**fields))

    @contextmanager
    def within(self, **fields: Any) -> Iterator[None]:
        """Change fields of the context for a while, as around a traced callback."""
        before = {name: getattr(self.context, name) for name in fields}
        self.change_context(**fields)
        try:
            yield
        finally:
            self.change_context(**before)

    @contextmanager
    def at(self, site: Site) -> Iterator[None]:
        before, self.site = self.site, site
        try:
            yield
        finally:
            self.site = before

    def record(self, fact: Fact) -> None:
        self.announce(fact)
        if not self.site.importing:
            self.record_in.facts.append(fact)

    def earlier_facts(self) -> Iterator[Fact]:
        """The latest first. A statement that reads beyond its own is not reused, so stop early."""
        facts = self.record_in.facts
        for index in reversed(range(len(facts))):
            self.reuse.note_fact_read(index)
            yield facts[index]
        self.reuse.note_fact_read(-1)

    def keep(self, thing: object) -> None:
        """Unlike adding to a `StateKey`, this does not make the statement rest on earlier ones."""
        cell: Cell[object] = Cell(lambda left, *_: left)
        self.heap.write(cell, thing)
        self.record_in.kept.append(cell)

    def kept(self, kind: type[T], *, releases: bool = False) -> list[T]:
        """Ask only when the run has ended."""
        cells = [cell for cell in self.record_in.kept if isinstance(cell.value, kind)]
        things = [cell.held for cell in cells if isinstance(cell.held, kind)]
        if releases:
            self.heap.restore(dict.fromkeys(cells, UNSET))
        return things

    def note_open_bodies(self) -> None:
        """The running statement reads the other statements of the functions that it is in."""
        for function in self.active:
            self.heap.dependencies.note_body(function)

    def announce(self, fact: Fact) -> None:
        fact.site, fact.context = self.site, self.context
        kind: type = type(fact)
        for listener in _listeners_to(kind):
            try:
                listener(self, fact)
            except Exception as error:
                self.note_failure(fact.node, error)

    def note_value(self, node: Node, value: Value) -> None:
        if node.line.source is self.watched:
            self.record_in.values.append((node, value.frozen()))

    def note_mistake(self, node: Node) -> None:
        """The code raises here, which tells a sketch that it has assumed the wrong rank."""
        if self.sketching:
            self.sketching.note_mistake(node, self.steps)
            if self.sketching.ruled_out:
                self.step_limit = 0

    def note_limit(self, node: Node) -> None:
        """A function that is analysed alone stops following calls as a matter of course."""
        is_cut = not self.site.importing and (self.is_exhausted or not self.site.standalone)
        if is_cut:
            places = (node, *reversed(self.site.calls))
            self.record_in.cuts += [each for each in places if each.source is self.source][:1]

    def note_failure(self, node: Node, error: Exception) -> None:
        """A fault of ours loses one result, not the analysis."""
        _LOG.debug("inference failed at %r", node, exc_info=error)
        trace = error.__traceback__
        while trace and trace.tb_next:
            trace = trace.tb_next
        place = f"{trace.tb_frame.f_globals['__name__']}:{trace.tb_lineno}" if trace else ""
        self.record_in.failures.append(f"{place}: {error!r} at `{node.text[:80]}`")

    def set(self, owner: Stateful, key: StateKey[T], value: T | None) -> None:
        owner.set(self.heap, key, value)

    def forget(self, *values: Value) -> None:
        """Drop what is known of the mutable state in and under these values."""
        if values:
            forget(self.heap, values)

    def unseen(self, node: Node, values: Iterable[Value] = (), *, containers: bool = True) -> None:
        """Code that is not followed runs with these values, and may use TensorFlow's defaults."""
        self.unknowns_met += 1
        context, handed = self.context, tuple(values)
        ambient = [context.session, context.variable_scope, *(context.tapes or ())]
        if context.graph:
            ambient.append(context.graph)
        if handed:
            self.announce(HandingOut(node, handed))
        forget(self.heap, (*handed, *ambient), containers=containers)
        self.announce(UnseenCode(node, handed))

    def merge(self, paths: list[Changes], choose: Chooser | None = None) -> None:
        if lost := self.heap.merge(paths, choose):
            forget(self.heap, lost)

    def join(self, values: Iterable[Value]) -> Value:
        """What is true of all these values."""
        lost: Lost = []
        joined, *others = list(values) or [UNKNOWN]
        for other in others:
            joined = join(joined, other, lost)
        if lost:
            forget(self.heap, lost)
        return joined

    def common(self, items: Items) -> Value:
        """What is true of each of these items."""
        return items.element if items.values is None else self.join(items.values)

    def concatenate(self, left: Items, right: Items) -> Items:
        lost: Lost = []
        joined = left.plus(right, lost)
        if lost:
            forget(self.heap, lost)
        return self.bounded(joined)

    def bounded(self, items: Items) -> Items:
        if items.values is not None and (
            len(items.values) > MAX_ITEMS or items.weight > MAX_WEIGHT
        ):
            is_constant = all(isinstance(each, Const) for each in items.values)
            many = Items.like(self.common(items), items.length)
            return many._replace(tallied=items.tally) if is_constant else many
        return items

    def new_list(
        self, items: Items | Iterable[Value], origin: Node | None = None, kind: str = "list"
    ) -> List:
        made = List(kind, origin=origin)
        self.heap.write(
            made.cell, self.bounded(items if isinstance(items, Items) else Items.of(items))
        )
        return made

    def new_dict(self, entries: Entries, kind: str = "dict") -> Dict:
        made = Dict(kind=kind)
        self.heap.write(made.cell, entries)
        return made

    def mutable_copy(self, item: Value) -> Value:
        """A frozen list or dict stands for many, so whoever takes one gets a copy to change."""
        if isinstance(item, List) and item.is_frozen:
            return self.new_list(item.items, item.origin, item.kind)
        if isinstance(item, Dict) and item.is_frozen:
            return self.new_dict(item.entries, item.kind)
        if isinstance(item, Sequence) and item.kind == "tuple" and item.items.values:
            return item.with_items(Items.of(map(self.mutable_copy, item.items.values)))
        return item

    def new_instance(self, name: str, node: Node | None, *, exact: bool = False) -> Instance:
        """An object that a library made, of the class with this release-neutral name.

        Members that the class lacks are reported only when `exact`. A class that the index does
        not hold still finds its models by `name`.
        """
        root, _, rest = name.partition(".")
        homes = {"tf": ("tf", "tf.compat.v1"), "keras": ("tf.keras",)}.get(root, ())
        for home in homes:
            symbol = self.api.lookup(f"{home}.{rest}")
            if isinstance(symbol, Symbol) and symbol.kind == "class":
                return Instance(self.heap, node, symbol=symbol, exact=exact)
        return Instance(self.heap, node, names=(name,), exact=False)
