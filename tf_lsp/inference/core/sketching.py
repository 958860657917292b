"""What a run keeps when it sketches shapes for the editor. A check has none of it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence, Set
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from tf_lsp.inference import journal
from tf_lsp.inference.shapes.partial import Dim, Dims, is_sized
from tf_lsp.inference.shapes.symbolic import (
    Naming,
    Symbol,
    Symbolic,
    is_named,
    lost_size,
    named,
    symbol_of,
)
from tf_lsp.inference.values.base import FAILED, Unknown, Value, as_str, is_none
from tf_lsp.inference.values.containers import Dict, known_items
from tf_lsp.inference.values.named import InputPath
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.syntax.nodes import Node

InputKind: TypeAlias = Literal["tensor", "shape"]


class Form(NamedTuple):
    """What an argument is taken to be: a tensor of this rank, or a shape of this length."""

    kind: InputKind
    rank: int


class Precedent(NamedTuple):
    """A call that was followed: the sizes of its arguments, its batch, and what it gave."""

    sizes: tuple[Hashable, ...]
    batch: Dim
    result: Value


@dataclass(slots=True, eq=False, repr=False)
class Sketching:
    """One attempt: the module's body, or one function with one choice of forms."""

    forms: dict[InputPath, Form] = field(default_factory=dict)
    # How the arguments that have no form yet were used.
    uses: dict[InputPath, InputKind] = field(default_factory=dict)
    unpacked: set[InputPath] = field(default_factory=set)
    # Where the code raised, and where it works only if unrelated sizes happen to be equal.
    mistakes: set[Node] = field(default_factory=set)
    coincidences: set[Node] = field(default_factory=set)
    # For each function that was entered, those that were running on every such occasion.
    reached_through: dict[Node, set[Node]] = field(default_factory=dict)
    # The variables that hold computed sizes, for where the arithmetic is too long to show.
    aliases: dict[Symbolic, str] = field(default_factory=dict)
    # What is read again and again from one unknown object, such as flags.
    members: dict[Hashable, Value] = field(default_factory=dict)
    # What the layers that each call makes have given.
    outputs: dict[Node, list[Value]] = field(default_factory=dict)
    roles: dict[str, Symbol] = field(default_factory=dict)
    # What the layer that is being called takes its input's axes for.
    layouts: dict[Node, tuple[str, ...]] = field(default_factory=dict)
    # The ranks that each call gave the watched file's functions. None is for no one rank.
    given_ranks: dict[tuple[InputPath, Node | None], set[int | None]] = field(default_factory=dict)
    # The latest call of each function with each kind of arguments.
    precedents: dict[Hashable, Precedent] = field(default_factory=dict)
    # Any mistake but these rules the forms out, and no further call is followed.
    tolerated: Set[Node] | None = None
    # The step and the place of that mistake.
    ruled_out: tuple[int, Node] | None = None
    # Whether the code in sight names such a layout, which `**options` may then hold.
    may_be_channels_first: bool = False
    # The steps on the way to the function that do not count, and whether they were too many.
    refunded_steps: int = 0
    was_cut: bool = False
    # How many of the mistakes were on that way.
    earlier_mistakes: int = 0

    @property
    def has_own_mistakes(self) -> bool:
        return len(self.mistakes) > self.earlier_mistakes

    @property
    def objections(self) -> tuple[int, int]:
        """How badly the forms fit the code."""
        return len(self.mistakes), len(self.coincidences)

    def note_mistake(self, node: Node, step: int) -> None:
        journal.alter(self, "mistakes", self.mistakes | {node})
        if self.tolerated is not None and node not in self.tolerated:
            self.ruled_out = self.ruled_out or (step + self.refunded_steps, node)

    def note_coincidence(self, node: Node) -> None:
        journal.alter(self, "coincidences", self.coincidences | {node})

    def new_axis(self, owner: str, axis: int, rank: int, role: str = "") -> Symbolic:
        """An axis of an input, which is named for its place until something names it better."""
        is_last = axis == rank - 1
        size = named(
            f"{owner}_{'dim' if is_last else axis}", Naming.POSITION, -1 if is_last else axis
        )
        if role:
            self.give_role(size, role)
        return size

    def batch(self) -> Symbolic:
        """The first axis that the inputs of a model share."""
        if "batch" not in self.roles:
            journal.insert(self.roles, "batch", Symbol("batch", Naming.ROLE, 0))
        return Symbolic.of(self.roles["batch"])

    def give_role(self, dim: Dim, role: str) -> None:
        """Only one input's axis gets each name, as two inputs may differ in height."""
        symbol = symbol_of(dim)
        if symbol and symbol.lost_at:
            symbol.rename(role, Naming.ROLE)
        elif symbol and symbol.naming > Naming.ROLE and role not in self.roles:
            journal.insert(self.roles, role, symbol)
            symbol.rename(role, Naming.ROLE)

    def lay_out(self, call: Node, shape: Dims | None, roles: tuple[str, ...]) -> None:
        """The call takes its input's axes for these."""
        journal.insert(self.layouts, call, roles)
        for dim, role in zip(shape or (), roles, strict=False):
            self.give_role(dim, role)

    def name_output(
        self, call: Node, tensor: Tensor, inputs: Sequence[Value], *, keeps_layout: bool
    ) -> None:
        stated, shape = self.layouts.get(call, ()), tensor.shape or ()
        if stated:
            journal.insert(self.layouts, call, ())
        alike = (x for x in inputs if isinstance(x, Tensor) and _has_same_layout(x, shape))
        source = next((x for x in alike if keeps_layout or x.shape == shape), None)
        blank = ("",) * len(shape)
        if not (keeps_layout or stated) and inputs and isinstance(inputs[0], Tensor):
            stated = _reshaped_roles(inputs[0], shape)
        pairs = zip(
            source.roles if source else blank,
            stated if len(stated) == len(shape) else blank,
            strict=True,
        )
        roles = tuple(inherited or own for inherited, own in pairs)
        tensor.roles = roles if any(roles) else ()
        if None in shape or any(roles):
            name_lost_sizes(tensor, call)

    def note_argument(self, path: InputPath, value: Value, call: Node | None) -> None:
        if isinstance(value, Tensor) and value.shape is not None:
            self._note_ranks(path, call, {len(value.shape)})
        elif isinstance(value, Tensor):
            is_left_open = value.op and not value.op.inputs
            self._note_ranks(path, call, {None} if is_left_open else set())
        elif isinstance(value, Unknown):
            if value is not FAILED:
                self._note_ranks(path, call, set())
        elif not is_none(value):
            self._note_ranks(path, call, {None})
            for key, part in _parts_of(value) if len(path) == 1 else ():
                self.note_argument((*path, key), part, call)

    def _note_ranks(self, path: InputPath, call: Node | None, ranks: Set[int | None]) -> None:
        known = self.given_ranks.get((path, call))
        if known is None or not ranks <= known:
            journal.insert(self.given_ranks, (path, call), {*(known or ()), *ranks})

    def note_entry(self, active: list[Node]) -> None:
        *callers, entered = active
        before = self.reached_through.get(entered)
        if before is None or not before.issubset(callers):
            journal.insert(self.reached_through, entered, set(callers) & (before or set(callers)))


def batch_first(rank: int) -> tuple[str, ...]:
    """The roles of a tensor's axes, where only the first is known."""
    return ("batch", *[""] * (rank - 1))


def _reshaped_roles(source: Tensor, shape: Dims) -> tuple[str, ...]:
    """A batch stays first, and an image that keeps its channels becomes a row of positions."""
    if source.roles[:1] != ("batch",) or len(shape) < 2 or not source.shape:
        return ()
    is_row = source.roles[1:3] == ("height", "width") and shape[2:] == source.shape[3:]
    return ("batch", "positions", "") if is_row and len(shape) == 3 else batch_first(len(shape))


def _parts_of(value: Value) -> Iterable[tuple[Hashable, Value]]:
    if isinstance(value, Dict):
        return ((as_str(each.key), each.value) for each in value.entries.known.values())
    return enumerate(known_items(value) or ())


def _has_same_layout(source: Tensor, shape: Dims) -> bool:
    """Whether no axis of the source has moved."""
    before = source.shape or ()
    if not len(source.roles) == len(before) == len(shape):
        return False
    changed = [(old, new) for old, new in zip(before, shape, strict=True) if old != new]
    return not any(new is not None and new == old for _, new in changed for old, _ in changed)


def name_lost_sizes(tensor: Tensor, place: Node) -> None:
    """Give each axis without a size a symbol, which is named for its role if it has one."""
    if not tensor.shape:
        return
    roles = tensor.roles if len(tensor.roles) == len(tensor.shape) else ("",) * len(tensor.shape)
    dims = list(tensor.shape)
    for axis, (dim, role) in enumerate(zip(dims, roles, strict=True)):
        if not is_sized(dim):
            dims[axis] = lost_size((place, axis), role)
        elif role and not is_named(dim):
            if symbol := symbol_of(dim):
                symbol.rename(role, Naming.ROLE)
            else:
                dims[axis] = lost_size((place, axis), role)
    journal.alter(tensor, "shape", tuple(dims))
