"""NumPy took an array of one item for a number. Since 2.4 it raises, unless there is no axis."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Final

from tf_lsp.api import behaviours
from tf_lsp.fixes import editing
from tf_lsp.fixes.places import function_around
from tf_lsp.fixes.templates import call_of
from tf_lsp.fixes.variables import written_as
from tf_lsp.inference.values.scopes import summary_of
from tf_lsp.migrate.flows import flows_of, reached
from tf_lsp.migrate.keras3.calls import positional_of, wrapped
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.neighbours.calls import SERIES
from tf_lsp.migrate.past import EAGER, HAS_AXES, Traits, of_rank
from tf_lsp.migrate.receivers import TENSOR
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.migrate.spelling import spell_path
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import parent, walk

_ARRAY: Final = "np.ndarray"
_PLAIN: Final[Traits] = frozenset()
_OF_SEQUENCES: Final = ("math.dist", "math.fsum", "math.prod", "math.sumprod")
_CONVERSION: Final = re.compile(r"%[-+ #0-9.]*(.)")
_MOST_STEPS: Final = 6
_RANKS: Final = {
    **dict.fromkeys(("predict", "predict_on_batch", "predict_proba", "inverse_transform"), 2),
    **dict.fromkeys(("predict_classes", "flatten", "ravel", "flatnonzero"), 1),
    "argwhere": 2,
}
_KEEP_AXES: Final = ("abs", "around", "astype", "clip", "exp", "log", "numpy", "round", "sqrt")
_DROP_AN_AXIS: Final = ("argmax", "argmin", "max", "mean", "min", "sum")
_MAKES_VECTOR: Final = re.compile(
    r"(np|numpy)\.(zeros|ones|empty)\((?![(\[])(?![^,]*(shape|dims))(?!.*object)", re.DOTALL
)
_TF_ARGMAX: Final = re.compile(r"tf\.(math\.)?argmax\(.*, *(axis *= *)?(?P<axis>\d)\)")
_DRAWS_ONE: Final = re.compile(r"\.(randn?|random)\(1\)|size *= *1[,)]|\.choice\([^,]*, *1[,)]")
_TAKE_NUMBERS: Final = {"numpy.float": 1, "numpy.int": 1, "matplotlib.pyplot.text": 2}
_ELEMENTWISE: Final = ("+", "-", "*", "/", "//", "**")


def unwrap_one_item_arrays(route: Route, names: Names) -> Changes:
    """An array that stands where a number must, in a program that ran, has one item."""
    if route.target.tensorflow not in behaviours.NEWER_NUMPY_AND_PYTHON:
        return
    for draft, file in names.files.items():
        sums = [each for each in walk(file.source) if isinstance(each, nodes.AugAssign)]
        found = ((node, _traits(names, node, sums)) for node in _used_as_numbers(names, file))
        uses = {node: seen for node, seen in found if not any(map(_may_be_traced, seen))}
        # `item` does no harm, so where a file is known to need it, what may be an array gets it.
        is_needed, unwrapped = any(map(_has_axes, uses.values())), set[nodes.Node]()
        for node, seen in uses.items():
            may_be_array = any(map(_may_have_axes, seen))
            is_suspect = is_needed and (may_be_array or _is_open(names, node))
            is_made_so = (may_be_array or not seen) and _written_rank(names, node) > 0
            if not (_has_axes(seen) or is_suspect or is_made_so):
                continue
            unwrapped.add(node)
            if seen and all(_ARRAY in each for each in seen):
                is_bare = editing.as_operand(node) == node.text
                around = ("", ".item()") if is_bare else ("(", ").item()")
                yield draft, change(editing.wrap(node, *around))
            elif convert := spell_path(route, file, node, "numpy.asarray"):
                edits = editing.wrap(node, f"{convert.text}(", ").item()")
                yield draft, change([*edits, *convert.edits])
        for value in (each for each in _stored_results(names, file) if each not in unwrapped):
            yield draft, change(wrapped(route, file, value, "numpy.squeeze"))


def _stored_results(names: Names, file: FileBindings) -> Iterator[nodes.Node]:
    """What may be part of a prediction, and goes into a vector of numbers at a place or several."""
    flows = flows_of(names)

    def sources(node: nodes.Node) -> Iterator[nodes.Node]:
        if isinstance(node, nodes.BinOp):
            yield from (node.left, node.right)
        elif isinstance(node, nodes.Subscript):
            yield node.value
        yield from flows.same_as(node)

    for node in walk(file.source) if names.mentions(r"\.predict") else ():
        match node:
            case nodes.Assign(targets=[nodes.Subscript() as target], value=nodes.Expr() as value):
                is_vector = _MAKES_VECTOR.match(written_as(target.value).text)
                if not is_vector or isinstance(target.index, nodes.Slice | nodes.Compare):
                    continue
                # A tuple, or an object's shape, may stand behind the length.
                arrays, seen = map(names.receivers.traits, (target.value, value))
                if any(HAS_AXES in each and of_rank(1) not in each for each in arrays):
                    continue
                is_number = seen and all(of_rank(0) in each for each in seen)
                made_by = (
                    called_name(each) or "" for each in reached(list[nodes.Node]([value]), sources)
                )
                if not is_number and any(each.startswith("predict") for each in made_by):
                    yield value


def _may_be_traced(traits: Traits) -> bool:
    """In a traced function, AutoGraph turns `float` into a cast, which takes any tensor."""
    return not traits.isdisjoint(TENSOR.classes) and EAGER not in traits


def _has_axes(seen: set[Traits]) -> bool:
    return any(HAS_AXES in each or SERIES in each for each in seen)


def _may_have_axes(traits: Traits) -> bool:
    return _ARRAY in traits and of_rank(0) not in traits


def _written_rank(names: Names, node: nodes.Node) -> int:
    """How many axes the calls that make the value are known for, where inference lost it."""

    # Many ways lead to one expression.
    @cache
    def within(steps: int, part: nodes.Node) -> int:
        return _rank_by_parts(names, part, partial(within, steps - 1)) if steps else 0

    return within(_MOST_STEPS, node)


def _rank_by_parts(names: Names, node: nodes.Node, rank: Callable[[nodes.Node], int]) -> int:
    match node:
        case nodes.BinOp() if node.op in _ELEMENTWISE:
            return max(rank(node.left), rank(node.right))
        case nodes.UnaryOp(op="-"):
            return rank(node.operand)
        case nodes.Subscript(index=index):
            indices = index.items if isinstance(index, nodes.Display) else (index,)
            return max(rank(node.value) - sum(not isinstance(x, nodes.Slice) for x in indices), 0)
        case nodes.Call() if (name := called_name(node)) not in names.receivers.defined:
            owner = getattr(node.func, "value", node.func)
            is_numpy = owner.text in ("np", "numpy")
            data, options = (
                (node.args[0].value, node.args[1:])
                if is_numpy and node.args
                else (owner, node.args)
            )
            if name == "numpy" and (found := _TF_ARGMAX.fullmatch(owner.text)):
                return int(found["axis"])
            if name in _KEEP_AXES:
                return rank(data)
            if name in _DROP_AN_AXIS:
                axis = options[0].value.text if options else ""
                least = int(axis) if axis.isdigit() else 0
                return max(rank(data) - 1, least) if options else 0
            if owner.text.endswith(".random"):
                return int(_DRAWS_ONE.search(node.text) is not None)
            is_indices = is_numpy and name in ("where", "nonzero") and not options
            return 2 if is_indices else _RANKS.get(name or "", 0)
    return max(map(rank, flows_of(names).same_as(node)), default=0)


def _is_open(names: Names, node: nodes.Node) -> bool:
    """Whether it is formatted, and made of a parameter that nothing is known of: a callback's."""
    around, function = parent(node), function_around(node)
    around = parent(around) if isinstance(around, nodes.Display) else around
    if not isinstance(around, nodes.BinOp) or not function or called_name(node) == "item":
        return False
    is_numpy = isinstance(node, nodes.Call) and node.text.startswith(("np.", "numpy."))
    parts = walk(node) if is_numpy else [node]
    given = {each.name.id for each in function.params}
    return any(
        isinstance(each, nodes.Name) and each.id in given and not names.receivers.traits(each)
        for each in parts
    )


def _traits(names: Names, node: nodes.Node, sums: Sequence[nodes.AugAssign]) -> set[Traits]:
    """Arithmetic has the axes of its operands. Inference notes no value for it, and loses a
    sum that began as a plain number."""
    if isinstance(node, nodes.UnaryOp) and node.op == "-":
        return _traits(names, node.operand, sums)
    if isinstance(node, nodes.BinOp) and node.op in _ELEMENTWISE:
        sides = [_traits(names, node.left, sums), _traits(names, node.right, sums)]
        return {each for side in sides if _has_axes(side) for each in side}
    seen = names.receivers.traits(node)
    if seen != {_PLAIN}:
        return seen
    added = (each.value for each in sums if each.target.text == node.text)
    return seen.union(*(_traits(names, each, ()) for each in added))


def _used_as_numbers(names: Names, file: FileBindings) -> Iterator[nodes.Node]:
    converters = {"float", "int"} - summary_of(file.source).bound
    for reference in file.references:
        is_scalar = reference.path.startswith("math.") and reference.path not in _OF_SEQUENCES
        if is_scalar and (call := call_of(reference.node)):
            yield from (each.value for each in call.args)
        elif reference.path in _TAKE_NUMBERS and (call := call_of(reference.node)):
            yield from (each.value for each in positional_of(call)[: _TAKE_NUMBERS[reference.path]])
    for node in walk(file.source):
        match node:
            case nodes.Call(func=nodes.Name(id=name), args=[only]) if name in converters:
                yield only.value
            case nodes.BinOp(left=nodes.Constant(value=str(template)), op="%"):
                yield from _formatted_as_numbers(template, node.right)
            case nodes.Assign(targets=[nodes.Subscript() as target], value=nodes.Expr() as value):
                if _is_one_element(names, target):
                    yield value


def _formatted_as_numbers(template: str, given: nodes.Expr) -> Iterator[nodes.Node]:
    kinds = [each for each in _CONVERSION.findall(template) if each != "%"]
    is_tuple = isinstance(given, nodes.Display) and given.kind == "tuple"
    values = given.items if isinstance(given, nodes.Display) and is_tuple else (given,)
    if len(kinds) == len(values):
        yield from (value for kind, value in zip(kinds, values, strict=True) if kind in "dieEfFgG")


def _is_one_element(names: Names, target: nodes.Subscript) -> bool:
    index = target.index
    is_tuple = isinstance(index, nodes.Display) and index.kind == "tuple"
    indices = index.items if isinstance(index, nodes.Display) and is_tuple else (index,)
    arrays = names.receivers.traits(target.value)
    is_array = bool(arrays) and all({_ARRAY, of_rank(len(indices))} <= each for each in arrays)
    return is_array and all(is_whole_number(names, each) for each in indices)


def is_whole_number(names: Names, node: nodes.Node) -> bool:
    if isinstance(node, nodes.BinOp):
        return is_whole_number(names, node.left) and is_whole_number(names, node.right)
    if isinstance(node, nodes.UnaryOp):
        return is_whole_number(names, node.operand)
    if isinstance(node, nodes.Constant):
        return type(node.value) is int
    seen = names.receivers.traits(node)
    return bool(seen) and all("int" in each for each in seen)
