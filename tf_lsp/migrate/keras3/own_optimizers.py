"""A project's own optimizer classes, which get the base of their time from a helper."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from tf_lsp.fixes import editing
from tf_lsp.fixes.places import mentions
from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.keras3.calls import path_of, positional_of, respelled
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import ancestors, parent, walk, walk_statements

_HELPER: Final = "keras2_own_optimizers"
_BASE: Final = re.compile(r"(keras|tf)\.(\w+\.)*Optimizer(V2)?")
_ANY: Final = re.compile(r"(keras|tf)\.optimizers?(_v[12])?\.(?!schedules)[\w.]+")
# The method by which each kind of class is told.
_KINDS: Final = {"get_updates": "V1Optimizer", "_resource_apply_dense": "V2Optimizer"}
_OLD_METHODS: Final = frozenset(
    {
        *(*_KINDS, "_resource_apply_sparse", "_create_slots", "_prepare_local", "_decayed_lr"),
        *("get_gradients", "_compute_gradients", "minimize", "update_step", "apply_gradients"),
    }
)
# The inner members of the old bases that those of the helper have, or never call.
_SERVED: Final = frozenset(
    {
        *("_set_hyper", "_get_hyper", "_hyper", "_serialize_hyperparameter", "_initial_decay"),
        *("_decayed_lr", "_fallback_apply_state", "_prepare_local", "_use_locking", "_name"),
        *("_resource_scatter_add", "_resource_scatter_update", "_create_slots", "_iterations"),
    }
)
_NOT_CALLED: Final = frozenset({"minimize", "_compute_gradients", "apply_gradients", "update_step"})


def port_own_optimizers(route: Route, names: Names) -> Changes:
    for draft, file in names.files.items():
        for cls, base in _subclasses(file):
            if kind := _kind_of(file, cls, base):
                yield draft, change(respelled(route, file, base, f"{_HELPER}.{kind}"))
                yield from ((draft, change(each)) for each in _plain_assignments(cls))


def unported_optimizers(names: Names) -> Iterator[tuple[Draft, nodes.Node]]:
    for draft, file in names.files.items():
        for cls, base in _subclasses(file):
            is_plain = not _BASE.fullmatch(path_of(file, base)) and _OLD_METHODS.isdisjoint(
                _methods(cls).keys() - {"apply_gradients"}
            )
            if not is_plain and not _kind_of(file, cls, base):
                yield draft, cls


def is_in_optimizer(node: nodes.Node) -> bool:
    classes = (each for each in ancestors(node) if isinstance(each, nodes.ClassDef))
    return any(each.args and not _KINDS.keys().isdisjoint(_methods(each)) for each in classes)


def _subclasses(file: FileBindings) -> Iterator[tuple[nodes.ClassDef, nodes.Node]]:
    """Of an optimizer of Keras, or of what is only known to be called like one."""
    for cls in walk_statements(file.source.body):
        for base in (arg.value for arg in cls.args) if isinstance(cls, nodes.ClassDef) else ():
            assert isinstance(cls, nodes.ClassDef)
            path = path_of(file, base)
            is_old = not path and not _KINDS.keys().isdisjoint(_methods(cls))
            if _ANY.fullmatch(path) or (is_old and "keras" in file.source.text):
                yield cls, base


def _methods(cls: nodes.ClassDef) -> dict[str, nodes.FunctionDef]:
    return {each.name.id: each for each in cls.body if isinstance(each, nodes.FunctionDef)}


def _kind_of(file: FileBindings, cls: nodes.ClassDef, base: nodes.Node) -> str | None:
    """The helper's class that has all which this one asks of its base."""
    methods = _methods(cls)
    kinds = [kind for name, kind in _KINDS.items() if name in methods]
    if len(kinds) != 1 or not _BASE.fullmatch(path_of(file, base)) or _NOT_CALLED & methods.keys():
        return None
    members = [each for each in walk(cls) if isinstance(each, nodes.Attribute)]
    own = {x.targets[0].text for x in walk_statements(cls.body) if isinstance(x, nodes.Assign)}
    for member in members:
        name, is_own = member.attr.id, member.value.text == "self"
        is_inner = is_own and name.startswith("_") and not name.startswith("__")
        if is_inner and name not in (*_SERVED, *methods) and member.text not in own:
            return None
        # It wraps another optimizer, or calls one of TensorFlow's kernels that have moved.
        if not is_own and (name in _KINDS or name.startswith("resource_")):
            return None
    step = methods.get("get_updates")
    starts = (each for each in walk(cls) if called_name(each) == "__init__")
    # The base of `tf.keras` took a name, and never called `get_updates` to train.
    is_named = any(isinstance(x, nodes.Call) and positional_of(x) for x in starts)
    return kinds[0] if step is None or (_only_differentiates(step) and not is_named) else None


def _only_differentiates(step: nodes.FunctionDef) -> bool:
    """The helper has the gradients of the loss, and not its value."""
    if [each.name.id for each in step.params[1:]] != ["loss", "params"]:
        return False
    calls = (parent(arg) for each in mentions(step.body, "loss") if (arg := parent(each)))
    return all(called_name(each) == "get_gradients" for each in calls)


def _plain_assignments(cls: nodes.ClassDef) -> Iterator[list[nodes.Edit]]:
    """`lr *= x` made a new tensor of a variable on 1.x, and now raises."""
    for each in walk_statements(cls.body):
        match each:
            case nodes.AugAssign(target=nodes.Name(id=name), op="*" | "/" | "-"):
                value = editing.as_operand(each.value)
                yield [editing.replace(each, f"{name} = {name} {each.op} {value}")]
