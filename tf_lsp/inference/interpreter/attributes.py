"""Reading and writing attributes."""

from __future__ import annotations

from tf_lsp.api.stand_ins import is_stand_in, standing_in
from tf_lsp.api.symbols import Missing, Symbol
from tf_lsp.inference import journal
from tf_lsp.inference.core import hooks
from tf_lsp.inference.core.callbacks import Closure
from tf_lsp.inference.core.facts import ApiName, MissingName
from tf_lsp.inference.core.invalidation import forget_attributes
from tf_lsp.inference.core.registry import attribute_model, method_target, target_of
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.interpreter import (
    assuming,
    calls,
    choices,
    expressions,
    libraries,
    loading,
    naming,
    protocols,
    releases,
)
from tf_lsp.inference.values.arguments import Arguments
from tf_lsp.inference.values.base import (
    FAILED,
    NONE,
    UNKNOWN,
    Const,
    OneOf,
    Unknown,
    Value,
    is_none,
    is_plain,
    join,
)
from tf_lsp.inference.values.containers import Sequence
from tf_lsp.inference.values.heap import UNSET, Cell
from tf_lsp.inference.values.named import Named
from tf_lsp.inference.values.objects import (
    ApiValue,
    BoundMethod,
    Choice,
    Class,
    Descriptor,
    External,
    Function,
    Instance,
    LibraryMethod,
    Module,
    Opaque,
    Super,
    class_names,
)
from tf_lsp.inference.values.tensors import Operation
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import uses
from tf_lsp.syntax.tree import parent

_OVERRIDABLE = Unknown("a subclass may override it")


class AttributeTable(Value):
    """An object's `__dict__`, where the program only updates it."""

    __slots__ = ("owner",)

    def __init__(self, owner: Instance) -> None:
        self.owner = owner

    @property
    def type_names(self) -> tuple[str, ...]:
        return ("AttributeTable",)

    def parts(self) -> tuple[Value]:
        return (self.owner,)


def evaluate_attribute(run: Run, node: nodes.Attribute) -> Value:
    owner = expressions.evaluate(run, node.value)
    if run.sketching and (member := assuming.library_member(run, owner, node)):
        return member
    if is_none(owner) or isinstance(owner, Operation):
        protocols.note_use(run, node.value, owner, "attribute", node, node.attr.id)
    releases.note_attribute(run, owner, node.attr.id)
    return get(run, owner, node.attr.id, node)


def get(run: Run, owner: Value, name: str, node: nodes.Node) -> Value:
    """Names are recorded as facts only when `node` is the `Attribute` that spells them."""
    match owner:
        case ApiValue():
            return libraries.api_member(run, owner, name, node)
        case Instance():
            return _of_instance(run, owner, name, node)
        case Choice():
            return choices.with_each(run, owner, node, lambda each: get(run, each, name, node))
        case OneOf() if run.sketching:
            return run.join([get(run, each, name, node) for each in owner.options])
        case Unknown():
            run.unknowns_met += 1
            if owner.inert and (
                member := owner.member(name) or hooks.member_of_plain_data(owner, name)
            ):
                return member
            if isinstance(owner, Named):
                return naming.attribute(run, owner, name, node)
            if isinstance(owner, Opaque):
                return Opaque(owner.reason, owner.held, inert=owner.inert)
            return owner
        case External():
            return libraries.external_member(run, owner, name, node)
        case Module():
            return loading.module_member(run, owner, name)
        case Class():
            return _of_class(run, owner, name, node)
        case Super():
            return _of_super(run, owner, name, node)
        case Function() if name == "__name__" and _keeps_its_name(owner):
            return Const(owner.name)
        case Sequence() if name in owner.fields and owner.items.values:
            return owner.items.values[owner.fields.index(name)]
    return _of_library_value(run, owner, name, node)


def _keeps_its_name(function: Function) -> bool:
    decorators = function.node.decorators if isinstance(function.node, nodes.FunctionDef) else ()
    return not any(uses(each, "wraps") for each in decorators)


def _of_library_value(run: Run, owner: Value, name: str, node: nodes.Node) -> Value:
    owners = owner.type_names
    modelled = attribute_model(owners, name)
    if modelled and (value := modelled(run, owner, node)) is not None:
        return value
    method = LibraryMethod(owner, name, owners)
    if target_of(tuple(f"{each}.{name}" for each in owners)).model:
        return method
    run.unknowns_met += 1
    return Opaque("an attribute with no model", [owner], method, inert=is_plain(owner))


def _of_instance(run: Run, instance: Instance, name: str, node: nodes.Node) -> Value:
    if name == "__dict__" and instance.cls:
        outer = parent(node)
        if isinstance(outer, nodes.Attribute) and outer.attr.id == "update":
            return AttributeTable(instance)
        run.forget(instance)
        forget_attributes(run.heap, instance)
    cell = instance.attributes.get(name)
    if cell is not None and cell.value is not UNSET:
        return cell.value
    if instance.cls is None:
        if instance.symbol is None:
            return _of_library_value(run, instance, name, node)
        found = _of_api_base(run, instance, instance.symbol, name, node)
    elif name == "__class__" and instance.exact:
        return instance.cls
    else:
        found = inherited(run, instance, instance.cls.mro, name, node)
    if found is not None:
        return found
    if isinstance(node, nodes.Attribute) and _falls_back(run, instance, name):
        asked = Arguments.of(node, Const(name))
        return protocols.ask(run, instance, "__getattr__", asked, node) or UNKNOWN
    run.unknowns_met += 1
    if isinstance(node, nodes.Attribute) and instance.symbol and _surely_lacks(run, instance, name):
        owner, handed_out = instance.symbol, instance.was_handed_out
        run.record(MissingName(node, node.attr, owner, owner.path, instance, handed_out))
        if instance.cls is None:
            run.raise_error("AttributeError")
        return FAILED
    return Opaque("an attribute that was not seen being set", [instance])


def _falls_back(run: Run, instance: Instance, name: str) -> bool:
    """Whether the object surely has no such attribute, and a `__getattr__` of its own to ask."""
    cls = instance.cls
    if not (cls and instance.exact and cls.defines("__getattr__")) or name.startswith("_"):
        return False
    is_plain_class = all(isinstance(base, Class) for base in cls.mro)
    is_in_view = is_plain_class and not (instance.was_handed_out or run.site.standalone)
    return is_in_view and name not in run.file_names.attributes and not run.mentions("setattr")


def _surely_lacks(run: Run, instance: Instance, name: str) -> bool:
    cls = instance.cls
    if run.sketching or not instance.exact:
        return False
    if name in run.file_names.attributes or name.startswith("_"):
        return False
    return cls is None or (cls.node.source is run.source and not cls.defines("__getattr__"))


def inherited(
    run: Run, instance: Instance, mro: tuple[Value, ...], name: str, node: nodes.Node
) -> Value | None:
    """The member from the first of these classes that has it, bound to the object."""
    for base in mro:
        if isinstance(base, Class):
            cell = base.cells.get(name)
            if cell is not None and cell.value is not UNSET:
                return _bound(run, cell.value, instance, node)
        elif not isinstance(base, ApiValue):
            run.unknowns_met += 1
            return Opaque("inherited from an unknown class", [instance])
        elif (found := _of_api_base(run, instance, base.symbol, name, node)) is not None:
            return found
    return None


def _of_api_base(
    run: Run, instance: Instance, base: Symbol, name: str, node: nodes.Node
) -> Value | None:
    owners = class_names(base) if instance.cls else instance.type_names
    if name == "__init__":
        return LibraryMethod(instance, name, owners, base)
    symbol = run.api.instance_member(base, name)
    known = symbol if isinstance(symbol, Symbol) else None
    if is_stand_in(run.api, base):
        known = known and standing_in(known)
    elif symbol is Missing.ABSENT and (instance.exact or instance.cls):
        return None
    elif symbol is Missing.ABSENT and isinstance(node, nodes.Attribute):
        # A subclass may have it, so this is a mistake only where the name is known to be gone.
        if name not in run.file_names.attributes:
            run.record(MissingName(node, node.attr, base, base.path, instance))
    elif known and isinstance(node, nodes.Attribute) and not name.startswith("_"):
        run.record(ApiName(node, node.attr, known, f"{base.path}.{name}"))
    modelled = attribute_model(owners, name)
    if modelled and (value := modelled(run, instance, node)) is not None:
        return value
    if known and known.kind in ("function", "staticmethod"):
        return LibraryMethod(instance, name, owners, known)
    if known and known.kind in ("constant", "class") and name.isupper():
        return libraries.value_of_symbol(known, f"{base.path}.{name}", node)
    method = LibraryMethod(instance, name, owners)
    return Opaque("an attribute with no model", [instance], method)


def _bound(run: Run, member: Value, instance: Instance, node: nodes.Node) -> Value:
    if isinstance(member, Function):
        return BoundMethod(member, instance)
    if isinstance(member, Descriptor):
        if member.kind == "staticmethod":
            return member.function
        if member.kind == "method":
            return BoundMethod(member.function, instance)
        if member.kind == "classmethod":
            return BoundMethod(member.function, (instance.exact and instance.cls) or UNKNOWN)
        return calls.call(run, BoundMethod(member.function, instance), Arguments(), node)
    if isinstance(member, Unknown | Closure):
        return Opaque("a member that is not known", [instance, member])
    if method_target(member.type_names, "__get__").model:
        return protocols.ask(run, member, "__get__", Arguments.of(node, instance), node) or UNKNOWN
    overridable = not (instance.exact and _is_made_in_view(instance)) and not isinstance(
        member, Class
    )
    return _OVERRIDABLE if overridable else member


def _is_made_in_view(instance: Instance) -> bool:
    """Unknown code may take the attributes of a class for defaults, as `NamedTuple` does."""
    cls = instance.cls
    return cls is None or not (cls.has_unknown_base or isinstance(cls.defines("__init__"), Unknown))


def unless_overridden(receiver: Value, result: Value) -> Value:
    """A base class's method that returns a bare constant is often a stub for subclasses."""
    is_open = isinstance(receiver, Instance) and not receiver.exact
    return _OVERRIDABLE if is_open and isinstance(result, Const) else result


def _of_class(run: Run, cls: Class, name: str, node: nodes.Node) -> Value:
    member = cls.defines(name)
    if isinstance(member, Descriptor):
        if member.kind == "property":
            return UNKNOWN
        return (
            BoundMethod(member.function, cls) if member.kind == "classmethod" else member.function
        )
    if member is not None:
        return member
    if name == "__name__":
        return Const(cls.node.name.id)
    symbol = run.api.member(cls.api_base, name) if cls.api_base else None
    if isinstance(symbol, Symbol) and symbol.kind == "constant":
        return libraries.value_of_symbol(symbol, symbol.path, node)
    return UNKNOWN


def _of_super(run: Run, proxy: Super, name: str, node: nodes.Node) -> Value:
    instance = proxy.receiver
    if not isinstance(instance, Instance) or instance.cls is None:
        return Opaque("inherited", [instance])
    mro = instance.cls.mro
    found = inherited(run, instance, mro[mro.index(proxy.after) + 1 :], name, node)
    if found is None and name == "__init__":
        return Closure(lambda *_: NONE)
    return found or Opaque("inherited", [instance])


def store(run: Run, owner: Value, name: str, value: Value, node: nodes.Node) -> Value | None:
    """Assign the attribute, and give what it held."""
    cell: Cell[Value] | None = None
    if isinstance(owner, Choice):
        choices.with_each(run, owner, node, lambda x: store(run, x, name, value, node) or NONE)
        return None
    if isinstance(owner, Instance):
        cell = _attribute_cell(run, owner, name, value, node)
    elif isinstance(owner, Class):
        cell = owner.cells.get(name) or Cell(join, UNKNOWN)
        journal.insert(owner.cells, name, cell)
    elif isinstance(owner, Module):
        owner.scope.source.asked.add(name)
        cell = owner.scope.cell(name)
        journal.assign(cell, "is_rebound", True)
    elif isinstance(owner, ApiValue | External):
        cell = libraries.patch_cell(run, owner, name)
    if cell is None:
        if not _announce_store(run, owner, name, value, node):
            run.forget(value)
        return None
    old = cell.value
    run.heap.write(cell, value)
    return None if old is UNSET else old


def _attribute_cell(
    run: Run, instance: Instance, name: str, value: Value, node: nodes.Node
) -> Cell[Value] | None:
    cls = instance.cls
    if name == "__dict__":
        forget_attributes(run.heap, instance)
    inherited_value = cls.defines(name) if cls else None
    if cls and (isinstance(inherited_value, Descriptor | Opaque) or cls.defines("__setattr__")):
        run.forget(instance)
        return None
    _announce_store(run, instance, name, value, node)
    cell = instance.attribute_cell(name)
    if cell.value is UNSET and instance.forks_when_made != run.heap.forks and run.site.branches:
        # On a path that skips this assignment, the attribute is whatever it was before.
        is_open = not instance.exact or cls is None or cls.has_unknown_base
        cell.settle(inherited_value or (UNKNOWN if is_open else UNSET))
    return cell


def _announce_store(run: Run, owner: Value, name: str, value: Value, node: nodes.Node) -> bool:
    if not method_target(owner.type_names, "__setattr__").model:
        return False
    protocols.ask_model(run, owner, "__setattr__", Arguments.of(node, Const(name), value), node)
    return True
