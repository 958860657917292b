"""Giving names to what is not known. Only a run that sketches does this."""

from __future__ import annotations

import operator
import re
from collections.abc import Hashable
from dataclasses import replace
from functools import reduce
from typing import Final

from tf_lsp.inference import journal
from tf_lsp.inference.core.callbacks import Closure
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.core.sketching import batch_first, name_lost_sizes
from tf_lsp.inference.interpreter.arithmetic import OPERATORS
from tf_lsp.inference.shapes.partial import Dim, derived, is_sized, join_shapes
from tf_lsp.inference.shapes.symbolic import Naming, Symbol, Symbolic, is_named, named, symbol_of
from tf_lsp.inference.values.arguments import Argument, Arguments
from tf_lsp.inference.values.base import (
    FAILED,
    PLAIN_DATA,
    SOME_FLOAT,
    SOME_STR,
    Const,
    OneOf,
    Scalar,
    Unknown,
    Value,
    as_str,
)
from tf_lsp.inference.values.containers import (
    Items,
    List,
    Sequence,
    SliceValue,
    known_items,
    tuple_of,
)
from tf_lsp.inference.values.dimensions import Dimension
from tf_lsp.inference.values.named import (
    InputPath,
    Named,
    NamedInt,
    Ratio,
    number_for,
    symbolic_size,
)
from tf_lsp.inference.values.objects import Choice, External, Opaque
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name, last_name
from tf_lsp.syntax.tree import parent

TENSOR_MEMBERS: Final = frozenset({"shape", "get_shape", "set_shape", "ndim"})
_TEXT_METHODS: Final = frozenset({"lower", "upper", "strip", "replace", "format", "join"})
_OF_NUMBERS: Final = frozenset({"min", "max", "round", "pow", "ceil", "floor"})
# In these, a value that may be None is used as a tensor.
_USING_TENSORS: Final = (nodes.BinOp, nodes.AugAssign, nodes.Attribute, nodes.Subscript)
_COMPUTING: Final = (nodes.Call, nodes.Subscript)
_NUMBERS: Final = (("int",), ("float",))
_A_COUNT: Final = re.compile(
    r"^(num|n)_(heads?|classes|layers|labels)$|^d_model$|^(batch|vocab)_size$"
    r"|(^|_)(embed|embedding|head|model)_(size|dim)$|^(max_)?seq_len(gth)?$"
)
_MAX_POWER: Final = 3
# A longer expression makes no name for its value.
_MAX_EXPRESSION: Final = 28


def argument(run: Run, path: InputPath, name: str, node: nodes.Node) -> Value:
    """An argument of the function that is being sketched, or a part of one."""
    sketching = run.sketching
    assert sketching is not None
    form = sketching.forms.get(path)
    if form is None:
        size = _size_called(name, Naming.ROLE if path[1:] else Naming.PROGRAM)
        return Named(size, node, path=path)
    owner = name.removesuffix("_shape").removesuffix("_size")
    axes = [sketching.new_axis(owner, axis, form.rank) for axis in range(form.rank)]
    if form.kind == "shape":
        return tuple_of(map(NamedInt, axes))
    if len(axes) < 2:
        return Tensor(None, tuple(axes), mode=run.context.mode)
    sketching.give_role(axes[0], "batch")
    return Tensor(None, tuple(axes), mode=run.context.mode, roles=batch_first(form.rank))


def _size_called(name: str, naming: Naming = Naming.PROGRAM) -> Symbolic:
    symbol = Symbol(name, naming)
    symbol.is_size = _A_COUNT.search(name) is not None
    return Symbolic.of(symbol)


def note_tensor(run: Run, value: Value) -> None:
    """The arguments that it comes from are tensors, whose ranks are to be sought."""
    if run.sketching and isinstance(value, Named):
        run.sketching.uses.update(dict.fromkeys(value.inputs, "tensor"))


def attribute(run: Run, owner: Named, name: str, node: nodes.Node) -> Value:
    if name in TENSOR_MEMBERS:
        note_tensor(run, owner)
    if name in _TEXT_METHODS and isinstance(parent(node), nodes.Call) and owner.is_setting:
        return Closure(lambda *_: SOME_STR)
    if name not in owner.members:
        label = f"{owner.size}.shape" if name == "shape" else name
        member: Value = Named(_size_called(label, Naming.ROLE), node, inert=owner.inert)
        if owner.path and name not in (*TENSOR_MEMBERS, "dtype"):
            member = argument(run, (*owner.path, (name,)), name, node)
        if isinstance(member, Named):
            member.is_setting = True
        journal.insert(owner.members, name, member)
    return owner.members[name]


def item(run: Run, owner: Named, index: Value, node: nodes.Node, name: str = "") -> Value:
    key: Hashable = as_str(index) or index.integer
    if key is None:
        if index.type_names == ("tuple",):
            note_tensor(run, owner)
        elif owner.is_setting and not isinstance(index, SliceValue):
            return Named(_size_written(node), node, inert=owner.inert, is_setting=True)
        return Unknown(owner.reason, inert=owner.inert)
    if key not in owner.members:
        name = name or (key if isinstance(key, str) else f"{owner.size}[{key}]")
        member = (
            argument(run, (*owner.path, key), name, node)
            if owner.path
            else Named(
                named(name, Naming.ROLE), node, inert=owner.inert, is_setting=owner.is_setting
            )
        )
        journal.insert(owner.members, key, member)
    return owner.members[key]


def unpacked(run: Run, owner: Named, target: nodes.Display) -> list[Value]:
    if run.sketching:
        run.sketching.unpacked.add(owner.path)
    return [
        item(run, owner, Const(index), target, last_name(each) or "")
        for index, each in enumerate(target.items)
    ]


def read(run: Run, node: nodes.Node, value: Value) -> Value:
    """What has no name yet is named for where it is read from, as in `FLAGS.batch_size`."""
    if type(value) is OneOf and isinstance(parent(node), _USING_TENSORS):
        return as_tensor(value, node)
    if type(value) is Tensor and isinstance(node, _COMPUTING) and _is_nameless_count(value):
        journal.alter(value, "contents", _size_written(node))
    if type(value) is Named and isinstance(node, nodes.Name | nodes.Attribute):
        _name_if_lost(value.size, node)
    if isinstance(value, List) and isinstance(node, nodes.Name) and _is_uncounted(value, node):
        length = named(f"len({node.id})", Naming.POSITION)
        run.heap.write(value.cell, value.items._replace(named_length=length))
    if run.sketching is None or not (_is_nameless(value) or _has_gaps(value)):
        return value
    if isinstance(node, nodes.Name) and (cell := run.frame.scope.cell_of(node.id)):
        if cell.value is value:
            value = _with_name(value, node.id, node)
            run.heap.write(cell, value)
    elif isinstance(value, Tensor):
        return with_lost_sizes(value, node)
    elif isinstance(value, Scalar) and not isinstance(node, nodes.Attribute):
        return NamedInt(_size_written(node), value.minimum)
    elif _gives_number(node, value):
        return Named(_size_written(node), node, inert=True, is_setting=True)
    elif isinstance(node, nodes.Attribute) and not (isinstance(value, Opaque) and value.method):
        owner = run.frame.scope.find(node.value.id) if isinstance(node.value, nodes.Name) else None
        key, members = (owner or node, node.attr.id), run.sketching.members
        if key not in members:
            journal.insert(members, key, _with_name(value, node.attr.id, node, is_setting=True))
        return members[key]
    return value


def _name_if_lost(size: Symbolic, holder: nodes.Name | nodes.Attribute) -> None:
    if (symbol := symbol_of(size)) and symbol.naming is Naming.NONE:
        symbol.rename(last_name(holder) or "?", Naming.PROGRAM)


def _is_uncounted(value: List, node: nodes.Name) -> bool:
    """Whether a list of tensors, of a length without a name, is handed to a function."""
    items = value.items
    is_handed = isinstance(parent(node), nodes.Arg)
    return is_handed and items.size is None and isinstance(items.element, Tensor)


def _gives_number(node: nodes.Node, value: Value) -> bool:
    if isinstance(node, nodes.Call):
        return called_name(node) in _OF_NUMBERS and (
            value is PLAIN_DATA or isinstance(node.func, nodes.Name)
        )
    return isinstance(node, nodes.BinOp) and value is PLAIN_DATA


def _size_written(node: nodes.Node) -> Symbolic:
    """A size that is known as the expression that gives it, until a variable takes it."""
    text = " ".join(node.text.replace("self.", "").split())
    if len(text) > _MAX_EXPRESSION:
        return named("?", Naming.NONE)
    is_closed = isinstance(node, nodes.Call | nodes.Subscript)
    return named(text if is_closed else f"({text})", Naming.POSITION)


def _has_gaps(value: Value) -> bool:
    return type(value) is Tensor and not all(map(is_sized, value.shape or ()))


def with_lost_sizes(tensor: Tensor, node: nodes.Node) -> Tensor:
    """A copy, as the tensor may stand for several that differ in these sizes."""
    copy = replace(tensor)
    name_lost_sizes(copy, node)
    return copy


def as_tensor(value: Value, node: nodes.Node) -> Value:
    """What is used as a tensor is not None."""
    options = value.options if isinstance(value, OneOf) else ()
    tensors = [each for each in options if isinstance(each, Tensor)]
    if not tensors or len(tensors) < len(options):
        return value
    shape = reduce(join_shapes, (each.shape for each in tensors))
    if len(tensors) == 1 and not _has_gaps(tensors[0]):
        return tensors[0]
    return with_lost_sizes(replace(tensors[0], dtype=None, shape=shape, contents=None), node)


def as_operands(arguments: Arguments, node: nodes.Node) -> Arguments:
    """For a call of a library."""

    def operand(given: Argument) -> Argument:
        value = given.value
        if any(type(each) is OneOf for each in known_items(value) or ()):
            assert isinstance(value, Sequence)
            items = Items.of(as_tensor(each, node) for each in value.parts())
            return given._replace(value=value.with_items(items))
        return given._replace(value=as_tensor(value, node)) if type(value) is OneOf else given

    if not any(isinstance(each, OneOf | Sequence) for each in arguments.values()):
        return arguments
    keywords = {name: operand(each) for name, each in arguments.keywords.items()}
    return arguments._replace(
        positional=tuple(map(operand, arguments.positional)), keywords=keywords
    )


def passed(run: Run, param: nodes.Param, value: Value) -> Value:
    if run.sketching and param.source is run.watched:
        call = run.site.calls[-1] if run.site.calls else None
        run.sketching.note_argument((param,), as_tensor(value, param), call)
    function = run.frame.function
    if isinstance(value, Named) and function and function.name == "__init__":
        journal.alter(value, "is_setting", True)
    is_open = _is_nameless(value) or _has_gaps(value)
    return _with_name(value, param.name.id, param.name) if is_open else value


def assigned(run: Run, target: nodes.Expr, value: Value, statement: nodes.Stmt | None) -> Value:
    """The value to assign, which takes the name of its target unless it has a better one."""
    sketching, name = run.sketching, last_name(target)
    if sketching is None or name is None or name == "_":
        return value
    name = name.lstrip("_") or name
    if _is_nameless(value) or (isinstance(value, External) and _is_setting(value)):
        origin = statement.value if isinstance(statement, nodes.Assign) else None
        return _with_name(value, name, origin or target)
    if isinstance(value, Tensor) and _has_gaps(value):
        return with_lost_sizes(value, target)
    if isinstance(value, Tensor) and _is_nameless_count(value):
        journal.alter(value, "contents", named(name))
    if isinstance(value, NamedInt) and not (is_named(value.size) or symbol_of(value.size)):
        return NamedInt(named(name), value.minimum)
    size = value.dim if isinstance(value, Dimension) else symbolic_size(value)
    if isinstance(size, Symbolic) and isinstance(statement, nodes.Assign):
        symbol = symbol_of(size)
        if symbol is None:
            journal.insert(sketching.aliases, size, sketching.aliases.get(size, name))
        elif _is_sketched_function(run) or (symbol.axis is None and symbol.naming > Naming.ROLE):
            symbol.rename(name, Naming.PROGRAM)
    return value


def _is_sketched_function(run: Run) -> bool:
    """A helper's names for the axes would mean nothing in its callers."""
    return len(run.active) <= 1


def _is_setting(value: External) -> bool:
    """As `cfg.NUM_CLASSES`, from a package that is not at hand."""
    return value.path.rpartition(".")[2].isupper()


def _is_nameless(value: Value) -> bool:
    if isinstance(value, Unknown):
        return (
            value is not FAILED
            and not value.type_names
            and not isinstance(value, Named | OneOf | Choice)
        )
    return type(value) is Scalar and value.type == "int"


def _is_nameless_count(tensor: Tensor) -> bool:
    is_count = tensor.shape == () and tensor.dtype in ("int32", "int64")
    return is_count and tensor.contents is None and tensor.kind != "variable"


def _with_name(value: Value, name: str, node: nodes.Node, *, is_setting: bool = False) -> Value:
    if isinstance(value, Tensor):
        return with_lost_sizes(value, node)
    if isinstance(value, Scalar):
        return NamedInt(named(name), value.minimum)
    if isinstance(value, Opaque) and value.method:
        return value
    inert = isinstance(value, Unknown) and value.inert
    return Named(_size_called(name), node, inert=inert, is_setting=is_setting)


def arithmetic(symbol: str, left: Value, right: Value, node: nodes.Node) -> Value | None:
    """None unless both may be numbers, and one has a name."""
    operands = [each for each in (left, right) if isinstance(each, Named | NamedInt)]
    if not operands or not all(map(_may_be_number, (left, right))):
        return None
    a, b = _size(left), _size(right)
    size: Dim = None
    if symbol in ("+", "-", "*", "//"):
        size = derived(OPERATORS[symbol], a, b)
    elif symbol == "**" and isinstance(b, int) and 0 < b <= _MAX_POWER:
        size = derived(lambda base: _power(base, b), a)
    doubtful = [each for each in operands if isinstance(each, Named) and not each.is_number]
    if not doubtful and is_sized(size):
        return number_for(size, node)
    is_setting = all(each.is_setting for each in doubtful)
    if symbol == "/" and is_setting and is_sized(whole := derived(operator.floordiv, a, b)):
        return Ratio(whole)
    if not doubtful:
        is_real = "float" in (*left.type_names, *right.type_names)
        return SOME_FLOAT if is_real else None
    if not isinstance(size, Symbolic):
        size = _size_written(node)
    result = Named(size, node, inert=all(each.inert for each in doubtful), is_setting=is_setting)
    result.inputs = tuple(path for each in doubtful for path in each.inputs)
    return result


def _may_be_number(value: Value) -> bool:
    return isinstance(value, Named) or value.type_names in _NUMBERS


def _size(value: Value) -> Dim:
    return value.integer if value.integer is not None else symbolic_size(value)


def _power(base: int | Symbolic, exponent: int) -> int | Symbolic:
    return base if exponent == 1 else base * _power(base, exponent - 1)
