"""Built-ins that look at objects and classes, and the usual decorators."""

from __future__ import annotations

from typing import Final

from tf_lsp.api.packages import INDEXED_ROOTS
from tf_lsp.api.symbols import Missing, Symbol
from tf_lsp.inference import journal
from tf_lsp.inference.core.callbacks import Closure
from tf_lsp.inference.core.facts import ForeignSuper
from tf_lsp.inference.core.invalidation import forget_attributes, forget_data
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import harmless, model
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.interpreter import attributes, loading
from tf_lsp.inference.values.arguments import Arguments
from tf_lsp.inference.values.base import (
    FAILED,
    NONE,
    PLAIN_DATA,
    UNKNOWN,
    Const,
    Scalar,
    Unknown,
    Value,
    any_true,
    as_str,
    boolean,
)
from tf_lsp.inference.values.containers import Dict, Sequence, known_items
from tf_lsp.inference.values.heap import UNSET
from tf_lsp.inference.values.objects import (
    ApiValue,
    BoundMethod,
    Class,
    Descriptor,
    External,
    Function,
    Instance,
    Opaque,
    Super,
)
from tf_lsp.inference.values.scopes import summary_of
from tf_lsp.inference.values.tensors import Array, Tensor
from tf_lsp.models.python.conversions import written_sizes
from tf_lsp.syntax.nodes import Node

_BUILTIN_TYPES: Final = frozenset({"int", "float", "bool", "str", "bytes", "list", "tuple", "dict"})

harmless("builtins.issubclass", result=boolean(None))


@model("builtins.hasattr", params="object name")
def has_attribute(call: Invocation) -> Value:
    return boolean(_has(call, call.value("object"), call.string("name")))


def _has(call: Invocation, owner: Value, name: str | None) -> bool | None:
    api = call.run.api
    if isinstance(owner, ApiValue | External):
        call.run.release_reads += 1
    if name is None or name in call.run.file_names.attributes:
        return None
    found = None
    if isinstance(owner, ApiValue) and (owner.symbol, name) not in call.run.patches:
        found = api.member(owner.symbol, name)
    elif isinstance(owner, Instance) and owner.cls and owner.cls.defines(name):
        return None if isinstance(owner.cls.defines(name), Descriptor) else True
    elif isinstance(owner, Instance) and _is_own_cache(call.run, owner):
        return name in owner.attributes and owner.attributes[name].value is not UNSET
    elif isinstance(owner, Instance) and owner.symbol and owner.exact and not owner.cls:
        found = api.instance_member(owner.symbol, name)
        if isinstance(found, Symbol) and found.kind == "property":
            return None
    return False if found is Missing.ABSENT else True if isinstance(found, Symbol) else None


def _is_own_cache(run: Run, owner: Instance) -> bool:
    """A lazy property asks for an attribute that it alone sets, under a name that it computes."""
    function, cls = run.frame.function, owner.cls
    if not (function and cls and owner.exact) or owner.symbol or cls.has_unknown_base:
        return False
    is_plain = not any(map(cls.defines, ("__getattr__", "__setattr__")))
    run.note_open_bodies()
    return is_plain and {"setattr", "getattr"} <= summary_of(function.node).read


@model("builtins.getattr", params="object name default")
def get_attribute(call: Invocation) -> Value:
    owner, name, default = call.value("object"), call.string("name"), call.argument("default")
    present = _has(call, owner, name) if default or isinstance(owner, ApiValue) else True
    if name is not None and present:
        return attributes.get(call.run, owner, name, call.node)
    if default and present is False:
        return default.value
    return Opaque("an attribute that is chosen at run time", call.given.values())


@model("builtins.setattr", params="object name value")
def set_attribute(call: Invocation) -> Value:
    owner, name = call.value("object"), call.string("name")
    if name is not None:
        attributes.store(call.run, owner, name, call.value("value"), call.node)
    else:
        call.run.forget(*call.given.values())
        forget_attributes(call.run.heap, owner)
    return NONE


@model("builtins.exec", "builtins.eval", "builtins.globals", "builtins.locals", "builtins.vars")
def reach_into_scope(call: Invocation) -> Value:
    if call.is_a("builtins.eval") and (sizes := written_sizes(call)):
        return sizes
    if call.is_a("builtins.vars") and isinstance(settings := call.positional(0), Dict):
        return attributes.get(call.run, settings, "__dict__", call.node)
    if call.is_a("builtins.vars") and "options" in call.positional(0).type_names:
        return PLAIN_DATA  # `flags.py` says more
    if not call.is_a("builtins.eval"):
        scope = call.run.frame.scope
        journal.alter(scope.module, "is_open", True)
        if call.is_a("builtins.vars") and call.given.positional:
            forget_attributes(call.run.heap, call.positional(0))
        elif scope is scope.module or call.is_a("builtins.exec", "builtins.globals"):
            forget_data(call.run.heap, scope.module.bound().values())
    return call.unseen()


@model("builtins.__import__", "importlib.import_module")
def import_by_name(call: Invocation) -> Value:
    """A module of the project is followed, as where a setting names the model."""
    name = as_str(call.positional(0)) or ""
    is_plain = call.is_a("importlib.import_module") and len(call.given.values()) == 1
    if is_plain and all(part.isidentifier() for part in name.split(".")):
        source, root = call.node.source, name.partition(".")[0]
        if root not in INDEXED_ROOTS and not loading.should_defer(call.run, source, root, 0):
            return loading.load(call.run, source, name, 0) or call.unseen()
    return call.unseen()


@model("builtins.isinstance", params="object classes")
def is_instance(call: Invocation) -> Value:
    classes = known_items(call.value("classes")) or (call.value("classes"),)
    answers = [_is_of_class(call.value("object"), each) for each in classes]
    return boolean(any_true(answers))


def _is_of_class(value: Value, cls: Value) -> bool | None:
    is_builtin = isinstance(value, Const | Scalar | Sequence | Dict)
    name = cls.path.removeprefix("builtins.") if isinstance(cls, External) else None
    if name in _BUILTIN_TYPES:
        if is_builtin:
            return name in value.type_names or (name, value.type_names) == ("int", ("bool",))
        return False if isinstance(value, Tensor | Function) else None
    if name == "np.ndarray" and isinstance(value, Array):
        return True if value.shape else None
    if isinstance(cls, Class | ApiValue) and isinstance(value, Const | Scalar):
        return False
    if isinstance(cls, Class) and isinstance(value, Instance) and value.cls:
        return True if cls in value.cls.mro else None
    if isinstance(cls, ApiValue) and isinstance(value, Instance):
        return True if value.is_a(*cls.symbol.names) else None
    return None


@model("builtins.callable")
def is_callable(call: Invocation) -> Value:
    value = call.positional(0)
    if isinstance(value, Function | BoundMethod | Class | Closure):
        return boolean(True)
    return boolean(False if isinstance(value, Const | Scalar | Sequence | Dict | Tensor) else None)


@model("builtins.type")
def type_of(call: Invocation) -> Value:
    value = call.positional(0)
    is_known = isinstance(value, Instance) and value.exact and len(call.given.positional) == 1
    return (is_known and isinstance(value, Instance) and value.cls) or UNKNOWN


@model("builtins.super")
def make_super(call: Invocation) -> Value:
    frame = call.run.frame
    owner = frame.function.owner if frame.function else None
    if not call.given.positional:
        receiver = frame.first_argument or UNKNOWN
        named: Value = owner or UNKNOWN
    else:
        named, receiver = call.positional(0), call.positional(1)
    cls = receiver.cls if isinstance(receiver, Instance) else None
    if cls and isinstance(named, Class) and named in cls.mro:
        return Super(named, receiver)
    if cls and owner and receiver is frame.first_argument and _is_foreign(named, cls):
        call.fail(ForeignSuper(call.given.positional[0].node, named, owner))
    return Opaque("inherited", [receiver])


def _is_foreign(named: Value, cls: Class) -> bool:
    if named is FAILED:
        return True
    if cls.has_unknown_base or isinstance(named, Unknown):
        return False
    if isinstance(named, ApiValue):
        bases = (base.symbol for base in cls.mro if isinstance(base, ApiValue))
        return not any(base.is_subclass(*named.symbol.names) for base in bases)
    return isinstance(named, Class)


@model("builtins.property", "abc.abstractproperty", params="fget")
def make_property(call: Invocation) -> Value:
    return Descriptor("property", call.value("fget"))


@model("property.setter", "property.deleter")
def extend_property(call: Invocation) -> Value:
    return call.receiver or UNKNOWN


@model("builtins.staticmethod")
def make_static(call: Invocation) -> Value:
    return Descriptor("staticmethod", call.positional(0))


@model("builtins.classmethod")
def make_class_method(call: Invocation) -> Value:
    return Descriptor("classmethod", call.positional(0))


@model("functools.wraps", "six.wraps", "six.add_metaclass")
def transparent_decorator(_: Invocation) -> Value:
    return Closure(lambda run, arguments, node: next(iter(arguments.values()), UNKNOWN))


@model("functools.partial")
def make_partial(call: Invocation) -> Value:
    function, fixed = call.positional(0), call.given

    def invoke(run: Run, arguments: Arguments, node: Node) -> Value:
        later = () if fixed.more_positional else arguments.positional
        # The fixed arguments are written in another call, so no fix may take them for this one's.
        merged = Arguments(
            (*(each._replace(arg=None) for each in fixed.positional[1:]), *later),
            {
                **{name: each._replace(arg=None) for name, each in fixed.keywords.items()},
                **arguments.keywords,
            },
            fixed.more_positional or arguments.more_positional,
            fixed.more_keywords or arguments.more_keywords,
        )
        return run.call(function, merged, node)

    return Closure(invoke, fixed.values())


@model("absl.app.run", "tf.app.run", params="main argv")
def run_main(call: Invocation) -> Value:
    main = call.run.frame.scope.module.own("main") if call.is_none("main") else call.value("main")
    call.invoke(main or UNKNOWN, Unknown("the command line", inert=True))
    return NONE
