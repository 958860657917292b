"""Dataclasses and typed named tuples, in which programs keep their sizes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Final

from tf_lsp.inference.core.callbacks import Closure
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import model
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.interpreter import attributes, classes
from tf_lsp.inference.values.arguments import Arguments
from tf_lsp.inference.values.base import NONE, UNKNOWN, Const, Unknown, Value, is_plain
from tf_lsp.inference.values.containers import NAMESPACE, Entries, Entry, Items, Sequence, tuple_of
from tf_lsp.inference.values.nests import leaves
from tf_lsp.inference.values.objects import Class, Descriptor, External, Instance
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import last_name
from tf_lsp.syntax.tree import walk

# These change which arguments `__init__` takes, or in what order.
_IRREGULAR: Final = frozenset({"init", "kw_only", "KW_ONLY", "InitVar"})


class Factory(Unknown):
    """A field whose default is made anew for each object."""

    __slots__ = ("function",)

    def __init__(self, function: Value) -> None:
        super().__init__("a field of a dataclass")
        self.function = function


@model("pydantic.Field", params="default")
@model("dataclasses.field", params="")
def field(call: Invocation) -> Value:
    if factory := call.argument("default_factory"):
        return Factory(factory.value)
    return call.value("default") if call.argument("default") else UNKNOWN


@model("dataclasses.dataclass", params="")
def dataclass(call: Invocation) -> Value:
    if call.given.positional:
        return _decorate(call.run, call.given, call.node)
    if call.given.is_open or not _IRREGULAR.isdisjoint(call.given.keywords):
        return UNKNOWN
    return Closure(_decorate)


def _decorate(run: Run, arguments: Arguments, node: nodes.Node) -> Value:
    cls = next(iter(arguments.values()), UNKNOWN)
    if not isinstance(cls, Class) or not all(isinstance(base, Class) for base in cls.mro):
        return UNKNOWN
    fields = list(_fields(cls))
    if any(map(_is_irregular, fields)):
        return UNKNOWN
    if "__init__" not in cls.cells:
        method = Descriptor("method", Closure(partial(_initialise, cls, _field_names(cls))))
        attributes.store(run, cls, "__init__", method, node)
    return cls


def _is_irregular(written: nodes.Assign) -> bool:
    keywords = (each.keyword for each in walk(written) if isinstance(each, nodes.Arg))
    types = map(last_name, walk(written.annotation or ()))
    return not _IRREGULAR.isdisjoint([*types, *(each.id for each in keywords if each)])


def _fields(cls: Class) -> Iterator[nodes.Assign]:
    for base in reversed(cls.mro):
        if isinstance(base, Class) and (base is cls or _is_dataclass(base)):
            for each in base.node.body:
                match each:
                    case nodes.Assign(annotation=nodes.Expr(text=kind)) if "ClassVar" not in kind:
                        yield each


def _field_names(cls: Class) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.targets[0].text for each in _fields(cls)))


def _is_dataclass(cls: Class) -> bool:
    return "dataclass" in map(last_name, walk(cls.node.decorators))


def _initialise(
    cls: Class, names: tuple[str, ...], run: Run, arguments: Arguments, node: nodes.Node
) -> Value:
    if not arguments.positional:
        return UNKNOWN
    receiver, *positional = (each.value for each in arguments.positional)
    given = dict(zip(names, positional, strict=False))
    given |= {name: each.value for name, each in arguments.keywords.items()}
    for name in names:
        default = None if arguments.is_open else cls.defines(name)
        if isinstance(default, Factory) and name not in given:
            default = run.call(default.function, Arguments(), node)
        default = UNKNOWN if default is None or isinstance(default, Factory) else default
        attributes.store(run, receiver, name, given.get(name, default), node)
    if cls.defines("__post_init__"):
        run.call(attributes.get(run, receiver, "__post_init__", node), Arguments(), node)
    return NONE


def _values_of(call: Invocation) -> dict[str, Value] | None:
    """The fields of the first argument, if it is an object of a dataclass."""
    record = call.positional(0)
    if not (isinstance(record, Instance) and record.cls and record.exact) or call.given.is_open:
        return None
    if not _is_dataclass(record.cls):
        return None
    names = _field_names(record.cls)
    return {name: attributes.get(call.run, record, name, call.node) for name in names}


@model("dataclasses.replace", params="")
def replace_fields(call: Invocation) -> Value:
    values, record = _values_of(call), call.positional(0)
    if values is None or not (isinstance(record, Instance) and record.cls):
        return call.unseen()
    kept = Arguments.of(call.node, **values).keywords
    return call.run.call(record.cls, Arguments((), {**kept, **call.given.keywords}), call.node)


@model("dataclasses.fields", params="")
def list_fields(call: Invocation) -> Value:
    given = call.positional(0)
    cls = given.cls if isinstance(given, Instance) and given.exact else given
    if not (isinstance(cls, Class) and _is_dataclass(cls)):
        return UNKNOWN
    names = (Entry(Const("name"), Const(each)) for each in _field_names(cls))
    return tuple_of(call.run.new_dict(Entries.of([x], complete=False), NAMESPACE) for x in names)


@model("dataclasses.asdict", params="")
def as_dict(call: Invocation) -> Value:
    """It copies all that the fields hold, so only what cannot change is kept."""
    values = _values_of(call)
    if values is None or call.given.keywords:
        return UNKNOWN

    def copied(value: Value) -> Value:
        is_fixed = isinstance(value, Const) or value.type_names == ("tuple",)
        return value if is_fixed and all(map(is_plain, leaves(value))) else UNKNOWN

    return call.run.new_dict(Entries.of(Entry(Const(k), copied(x)) for k, x in values.items()))


@classes.object_of_class.register
def _named_tuple(_run: Run, cls: Class, given: Arguments, _node: nodes.Node) -> Value | None:
    """One with methods is left to be an object."""
    base = cls.mro[-1]
    if len(cls.mro) != 2 or not isinstance(base, External) or base.path != "typing.NamedTuple":
        return None
    names = _field_names(cls)
    if given.is_open or not cls.cells.keys() <= set(names):
        return None
    passed = dict(zip(names, given.positional, strict=False)) | dict(given.keywords)
    values = (passed[x].value if x in passed else cls.defines(x) or UNKNOWN for x in names)
    return Sequence("tuple", Items.of(values), names, cls.node.name.id)
