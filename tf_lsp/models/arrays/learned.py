"""Applies what the index learned about a function to one call of it.

A call gets no answer if it passes anything that the probe did not vary.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Final, NamedTuple

from tf_lsp.api.learned import Learned
from tf_lsp.api.symbols import Default
from tf_lsp.inference.shapes import regular
from tf_lsp.inference.shapes.partial import DYNAMIC, Dim, Shape, differ, size, sizes_only
from tf_lsp.inference.values.arguments import Argument
from tf_lsp.inference.values.base import Const, Value, as_int, is_none
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.inference.values.containers import Items, Sequence, known_items
from tf_lsp.inference.values.layouts import dims_of, dtype_named, layout_of
from tf_lsp.inference.values.tensors import Array, Tensor
from tf_lsp.models.arrays.operands import Operand, operand_of
from tf_lsp.models.arrays.requirements import Requirements

_MODELLED: Final = ("axis", "keepdims", "dtype")


class Result(NamedTuple):
    dtype: str | None
    shape: Shape


def passed_arguments(call: ApiCall) -> dict[str, Argument] | None:
    """By name, without those that repeat their default; None if some are unknown."""
    if call.given.is_open or call.binding.extra:
        return None
    defaults = {each.name: each.default for each in call.parameters or ()}
    return {
        name: each
        for name, each in (call.binding.named | call.binding.extra_keywords).items()
        if not _is_default(each.value, defaults.get(name, Default.REQUIRED))
    }


def _is_default(value: Value, default: object) -> bool:
    return (
        isinstance(value, Const) and type(value.value) is type(default) and value.value == default
    )


def learned_results(
    call: Requirements, row: Learned, passed: Mapping[str, Argument]
) -> list[Result] | None:
    """A mistake that the probe saw refused is recorded, and abandons the call."""
    roles = dict(row["result"]["roles"]) if "result" in row else None
    if roles is None or not roles.keys() <= passed.keys():
        return None
    if not all(
        _was_varied(row, name, roles.get(name), each.value) for name, each in passed.items()
    ):
        return None
    operands = {
        name: operand_of(passed[name].value, passed[name].node)
        for name, role in roles.items()
        if role == "operand"
    }
    if call.run.sketching:  # to which all backends give the same shapes
        operands = {name: _as_dense(x) for name, x in operands.items()}
    form = _form_of(row, list(operands.values()))
    is_known, axes, keepdims, cases = _axis_form(row, passed)
    if form is None or (is_known and not cases):
        return None
    if not is_known:
        return [Result(each, None) for each in _dtypes(row, roles, passed, form)] or None
    _require(call, row, form, list(operands.values()), axes, cases)
    given = regular.Given(
        _sizes_of(operands),
        {name: _listed(passed[name]) for name, role in roles.items() if role in ("int", "sizes")},
        axes,
        keepdims,
    )
    case = regular.case_for(cases, list(given.operands.values()))
    if case is None and None not in given.operands.values():
        return None
    if case and case["offsets"] and call.builds_graph and _stretches(given):
        return None  # what ties the ranks may not broadcast, and a graph finds that out late
    results = (case or cases[0])["results"]
    dtypes = _dtypes(row, roles, passed, form) or [None] * len(results)
    # Without a rank, a result that holds for all ranks and takes nothing from that one is known.
    applies = case is not None or (len(cases) == 1 and cases[0]["offsets"] is None)
    shapes = [
        _shape_from(parts, given, call.builds_graph) if applies else None for parts in results
    ]
    return list(map(Result, dtypes, shapes))


def _stretches(given: regular.Given) -> bool:
    """Whether a size of 1 meets another size."""
    columns = zip(*(reversed(each) for each in given.operands.values() if each), strict=False)
    return any(1 in sizes and len(set(sizes)) > 1 for sizes in columns)


def _shape_from(parts: list[regular.Part], given: regular.Given, in_graph: bool) -> Shape:
    """An operand that the shape leaves out may still stretch a size of 1, as the probe can miss.

    A graph may also take a leading size from it, and find out only at run time that they differ.
    """
    shape = regular.shape_from(parts, given)
    if not shape or all(
        part[0] != "broadcast" or len(part[1]) == len(given.operands) for part in parts
    ):
        return shape
    rivals = [each for each in given.operands.values() if each and len(each) == len(shape)]

    def is_sure(axis: int, dim: Dim) -> bool:
        is_leading = in_graph and axis < len(shape) - 1
        return dim != 1 and not (is_leading and any(differ(each[axis], dim) for each in rivals))

    return tuple(dim if is_sure(axis, dim) else None for axis, dim in enumerate(shape))


def as_value(
    call: Requirements, row: Learned, results: list[Result], make: Callable[[Result], Value]
) -> Value:
    values = list(map(make, results))
    container = row["result"]["container"]
    if container == "list":
        return call.run.new_list(values, call.node)
    if container == "tuple":
        return Sequence("tuple", Items.of(values), tuple(row["result"]["fields"]))
    return values[0]


def _was_varied(row: Learned, name: str, role: str | None, value: Value) -> bool:
    if role in ("operand", "sizes") or (name == "name" and "ignores name" in row):
        return True
    if name in _MODELLED:
        return name != "dtype" or "follows dtype" in row
    kind = _kind_of(value)
    is_size = role == kind == "int" and (as_int(value) is None or (as_int(value) or 0) > 0)
    return is_size or kind in row.get(f"ignores {name}", ())


def _kind_of(value: Value) -> str | None:
    layout = layout_of(value)
    if layout.shape == (2,) and known_items(value):
        return "pair"
    return layout.python_type if layout.shape == () else None


def _form_of(row: Learned, operands: list[Operand]) -> str | None:
    """How the operands are given, if the probe tried that: "tensor", "keras", "python"..."""
    own = "array" if "positional" in row else "tensor"
    forms = {_form_of_one(x) for x in operands} or {own}
    if forms & {"sparse", "ragged", "slices"}:
        return None
    if "keras" in forms and any(isinstance(x.value, Sequence) for x in operands):
        return None  # Keras refuses such a list, or takes it for a scalar
    leading = next((each for each in ("keras", own) if each in forms), None)
    if leading is None and "unknown" in forms:
        # A function that converts every form gives a tensor, whichever this is.
        return "unknown" if "takes python" in row and "takes array" in row else None
    if leading is None:
        return min(forms) if all(f"takes {each}" in row for each in forms) else None
    is_taken = leading == own or "takes keras" in row
    return leading if is_taken and (forms <= {own, leading} or "takes mixed" in row) else None


def _as_dense(x: Operand) -> Operand:
    is_native = isinstance(x.value, Tensor) and x.value.kind == "native"
    return replace(x, value=Tensor(x.dtype, x.shape)) if is_native else x


def _form_of_one(x: Operand) -> str:
    if isinstance(x.value, Tensor):
        return "tensor" if x.value.kind in ("dense", "variable") else x.value.kind
    if isinstance(x.value, Array):
        return "array"
    return "python" if x.python_type else "unknown"


def _axis_form(
    row: Learned, passed: Mapping[str, Argument]
) -> tuple[bool, tuple[int, ...], bool, list[regular.Case]]:
    """Whether `axis` and `keepdims` are known, their values, and the cases for them."""
    axis, flag = (passed[name].value if name in passed else None for name in ("axis", "keepdims"))
    keepdims = isinstance(flag, Const) and bool(flag.value)
    items = None if axis is None else known_items(axis)
    numbers = [] if axis is None or is_none(axis) else [as_int(each) for each in items or [axis]]
    axes = tuple(each for each in numbers if each is not None)
    is_known = len(axes) == len(numbers) and (flag is None or isinstance(flag, Const))
    if axis is None:
        form = "absent"
    elif items:
        form = "tuple"
    else:
        form = "int" if axes else "none"
    return is_known, axes, keepdims, row.get(f"shape {form}{' keepdims' if keepdims else ''}", [])


def _require(
    call: Requirements,
    row: Learned,
    form: str,
    operands: list[Operand],
    axes: tuple[int, ...],
    cases: list[regular.Case],
) -> None:
    # Where no case covers a refusal, it may be about something else than we would say.
    parts = cases[0]["results"][0]
    combines = any(part[0] in ("broadcast", "reduced") and len(part[1]) == 2 for part in parts)
    if form in row.get("refuses clash", ()) and combines and not axes:
        call.broadcast(*operands)
    checks_axes = form in row.get("refuses axis", ()) and (len(axes) == 1 or "shape tuple" in row)
    if checks_axes and len(operands) == 1 and operands[0].rank:
        for axis in axes:
            call.axis(operands[0], axis)


def _sizes_of(operands: Mapping[str, Operand]) -> dict[str, Shape]:
    """TensorFlow may know more of an open size than we do, but not of a KerasTensor's batch.

    Where operands differ in that, the probe has not shown whose batch Keras takes.
    """
    with_axes = [x for x in operands.values() if x.shape != ()]
    has_batch = all(_form_of_one(x) == "keras" for x in with_axes) and (
        len({x.shape and (x.shape[0] is DYNAMIC, x.rank) for x in with_axes}) == 1
    )

    def sizes(shape: Shape) -> Shape:
        known = sizes_only(shape)
        return (*shape[:1], *known[1:]) if shape and known and has_batch else known

    return {name: sizes(x.shape) for name, x in operands.items()}


def _listed(given: Argument) -> Shape:
    def checked(dim: Dim) -> Dim:
        return dim if (size(dim) or 0) > 0 else None

    dims = dims_of(given.value, given.node)
    return dims and tuple(map(checked, dims))


def _dtypes(
    row: Learned, roles: dict[str, str], passed: Mapping[str, Argument], form: str
) -> list[str | None]:
    """Empty where it is not even known how many results there are."""
    types = ",".join(
        "sizes" if role == "sizes" else _type_of(passed[name].value, "positional" in row)
        for name, role in roles.items()
        if name != "axis"
    )
    table = f"dtype keras {types}" if form == "keras" else f"dtype {types}"
    is_single = row["result"]["container"] is None
    if "dtype" in passed and not is_none(passed["dtype"].value):
        stated = dtype_named(passed["dtype"].value) if row["follows dtype"] else None
        return [stated] if is_single else []
    # Other options were tried with one dtype alone.
    is_plain = passed.keys() <= {*roles, "axis", "keepdims", "name"} or types.startswith("float32")
    is_own = form in ("tensor", "keras") or (form == "array" and "positional" in row)
    found: list[str | None] = row.get(table, []) if is_plain and is_own else []
    return [None] if is_single and not found else found


def _type_of(value: Value, is_numpy: bool) -> str:
    layout = layout_of(value)
    if isinstance(value, Array if is_numpy else Tensor):
        return layout.dtype or "?"
    return (layout.python_type if layout.shape == () else None) or "?"
