"""Shape annotations in jaxtyping's form: `Float[tf.Tensor, "batch 10"]`.

They give shapes to parameters of which nothing is known, and are held against those that are.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from tf_lsp.api.symbols import Symbol
from tf_lsp.inference.core import hooks
from tf_lsp.inference.core.callbacks import Closure
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import model
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.shapes.partial import Dim, Dims, Shape, differ, is_sized
from tf_lsp.inference.shapes.symbolic import Naming, named, symbol_of
from tf_lsp.inference.values.arguments import Binding
from tf_lsp.inference.values.base import FAILED, UNKNOWN, Unknown, Value
from tf_lsp.inference.values.calls import Fact
from tf_lsp.inference.values.containers import known_items
from tf_lsp.inference.values.named import Named
from tf_lsp.inference.values.objects import ApiValue, Function, Instance
from tf_lsp.inference.values.tensors import Array, Tensor
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import last_name
from tf_lsp.syntax.tree import dotted_name

_EXACT_DTYPES: Final = {
    **{
        f"{kind}{bits}": f"{kind}{bits}".lower()
        for kind in ("Int", "UInt")
        for bits in (8, 16, 32, 64)
    },
    **{name: name.lower() for name in ("Float16", "Float32", "Float64", "BFloat16", "Bool")},
}
_FAMILIES: Final = (
    "Float",
    "Int",
    "UInt",
    "Integer",
    "Real",
    "Num",
    "Inexact",
    "Complex",
    "Shaped",
)


class Annotation(NamedTuple):
    node: nodes.Node
    array_type: nodes.Node
    dtype: str | None
    axes: tuple[str, ...]

    @property
    def variadic_at(self) -> int | None:
        marks = ("...", "*", "#*")
        return next((n for n, axis in enumerate(self.axes) if axis.startswith(marks)), None)


class AnnotationConflict(Fact):
    """`axis` is None where the rank is wrong. `bound` is what its name stood for before."""

    function: Function
    # None for the result.
    parameter: str | None
    annotation: Annotation
    shape: Dims
    axis: str | None = None
    found: Dim = None
    bound: tuple[Dim, str] | None = None


def _parsed(call: _Call, node: nodes.Node | None) -> Annotation | None:
    if isinstance(node, nodes.Name):
        node = call.run.heap.dependencies.ask(_alias, call.function.node.source, node.id)
    match node:
        case nodes.Subscript(
            index=nodes.Display(items=(array_type, nodes.Constant(value=str(text))))
        ) if (kind := last_name(node.value) or "") in (*_EXACT_DTYPES, *_FAMILIES):
            axes = tuple(axis.rpartition("=")[2] for axis in text.split())
            return Annotation(node, array_type, _EXACT_DTYPES.get(kind), axes)
    return None


def _alias(source: nodes.Source, name: str) -> nodes.Node | None:
    """The value of `Logits = Float[...]` at the top of the module."""
    for statement in source.body:
        if isinstance(statement, nodes.Assign) and statement.targets[0].text == name:
            return statement.value
    return None


def _library_class(run: Run, function: Function, node: nodes.Node | None) -> Symbol | None:
    """Looked up without being evaluated, as an annotation need never be."""
    root, *rest = ((dotted_name(node) if node else None) or "").split(".")
    start = function.closure.find(root)
    found = start.symbol if isinstance(start, ApiValue) else None
    for name in rest:
        member = found and run.api.member(found, name)
        found = member if isinstance(member, Symbol) else None
    return found if found and found.kind == "class" else None


@dataclass(slots=True, eq=False, repr=False)
class _Call:
    run: Run
    function: Function
    # What each name of an axis stands for in this call, and the parameter that showed it.
    sizes: dict[str, tuple[Dim, str]] = field(default_factory=dict)

    def assume(self, annotation: Annotation, parameter: str) -> Value | None:
        if annotation.variadic_at is not None:
            return None
        shape = tuple(self._size(axis, parameter) for axis in annotation.axes)
        if last_name(annotation.array_type) == "ndarray":
            return Array(annotation.dtype, shape)
        symbol = _library_class(self.run, self.function, annotation.array_type)
        is_plain = self.run.sketching is not None or (symbol and "tf.Tensor" in symbol.names)
        return Tensor(annotation.dtype, shape, "dense" if is_plain else "native")

    def _size(self, axis: str, parameter: str) -> Dim:
        if axis.isdecimal():
            return int(axis)
        if not _is_name(axis):
            return None
        return self.sizes.setdefault(axis, (named(axis, Naming.DECLARED), parameter))[0]

    def check(
        self, annotation: Annotation, value: Value, parameter: str | None, node: nodes.Node
    ) -> None:
        shape: Shape = value.shape if isinstance(value, Tensor | Array) else None
        if shape is None:
            return
        conflict = AnnotationConflict(node, self.function, parameter, annotation, shape)
        pairs = _paired(annotation, shape)
        for axis, dim in pairs or ():
            name = axis.removeprefix("#")
            bound = self.sizes.get(name)
            if axis != name and (dim == 1 or not isinstance(dim, int)):
                continue  # it may be broadcast
            if _conflict(dim, int(name) if name.isdecimal() else bound[0] if bound else None):
                conflict.axis, conflict.found, conflict.bound = name, dim, bound
                break
            if bound is None and _is_name(name) and is_sized(dim):
                self.sizes[name] = dim, parameter or "return"
                if self.run.sketching and (symbol := symbol_of(dim)):
                    symbol.rename(name, Naming.PROGRAM)
        if pairs is None or conflict.axis:
            self.run.record(conflict)
            self.run.note_mistake(node)


def _is_name(axis: str) -> bool:
    return axis.isidentifier() and not axis.startswith("_")


def _paired(annotation: Annotation, shape: Dims) -> list[tuple[str, Dim]] | None:
    """Each axis with its size, leaving out those of `*batch`. None if the rank does not fit."""
    axes, at = annotation.axes, annotation.variadic_at
    if at is None:
        return list(zip(axes, shape, strict=True)) if len(axes) == len(shape) else None
    if len(shape) < len(axes) - 1:
        return None
    return [*zip(axes[:at], shape, strict=False), *zip(axes[:at:-1], shape[::-1], strict=False)]


def _conflict(found: Dim, wanted: Dim) -> bool:
    """Two names that annotations chose stand for sizes that need not be equal."""
    symbols = [symbol_of(found), symbol_of(wanted)]
    are_declared = all(each and each.naming is Naming.DECLARED for each in symbols)
    return differ(found, wanted) or (are_declared and str(found) != str(wanted))


@hooks.apply_annotations.register
def apply_annotations(
    run: Run, function: Function, binding: Binding
) -> Callable[[Value, nodes.Node], None] | None:
    call, scope = _Call(run, function), run.frame.scope
    unknown: list[nodes.Param] = []
    for param in function.node.params:
        if param.annotation is None or param.kind in ("*", "**"):
            continue
        name, value = param.name.id, scope.own(param.name.id)
        if value in (None, FAILED):
            continue
        if isinstance(value, Unknown):
            unknown.append(param)
        elif name in binding.named and (annotation := _parsed(call, param.annotation)):
            call.check(annotation, binding.named[name].value, name, binding.named[name].node)
    for param in unknown:
        if assumed := _assumed(call, param, scope.own(param.name.id) or UNKNOWN):
            run.heap.write(scope.cell(param.name.id), assumed)
            run.note_value(param.name, assumed)
    returns = function.node.returns if isinstance(function.node, nodes.FunctionDef) else None
    return (
        None if returns is None else lambda value, node: _check_result(call, returns, value, node)
    )


def _assumed(call: _Call, param: nodes.Param, value: Value) -> Value | None:
    run = call.run
    annotation = _parsed(call, param.annotation)
    symbol = _library_class(run, call.function, param.annotation)
    is_tensor = annotation is not None or (symbol is not None and "tf.Tensor" in symbol.names)
    if annotation and not value.parts() and (assumed := call.assume(annotation, param.name.id)):
        return assumed
    if is_tensor and run.sketching and isinstance(value, Named):
        run.sketching.uses.update(dict.fromkeys(value.inputs, "tensor"))
    if symbol and symbol.is_subclass("keras.layers.Layer") and not value.parts():
        layer = Instance(run.heap, param, symbol=symbol, exact=False)
        layer.forget_state(run.heap)
        return layer
    return None


def _check_result(call: _Call, returns: nodes.Node, value: Value, node: nodes.Node) -> None:
    """Each `return` is judged on its own, as it may bind names that only the result has."""
    call = _Call(call.run, call.function, dict(call.sizes))
    match returns:
        case nodes.Subscript(index=nodes.Display(items=parts)) if (
            last_name(returns.value) or ""
        ).lower() == "tuple" and len(items := known_items(value) or ()) == len(parts):
            pairs: list[tuple[nodes.Node, Value]] = list(zip(parts, items, strict=True))
        case _:
            pairs = [(returns, value)]
    for written, item in pairs:
        if annotation := _parsed(call, written):
            call.check(annotation, item, None, node)


@model("jaxtyping.jaxtyped", "beartype.beartype", "typeguard.typechecked")
def enforce(call: Invocation) -> Value:
    """These decorators leave what a function computes as it is."""
    if call.given.positional:
        return call.positional(0)
    return Closure(lambda _run, arguments, _node: next(iter(arguments.values()), UNKNOWN))
