"""Binary, unary and comparison operators."""

from __future__ import annotations

from typing import Final

from tf_lsp.inference.core.facts import SequenceOperand
from tf_lsp.inference.core.registry import method_target
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.interpreter import arithmetic, expressions, invocation, naming, protocols
from tf_lsp.inference.shapes.partial import product
from tf_lsp.inference.values import text
from tf_lsp.inference.values.arguments import Argument, Arguments
from tf_lsp.inference.values.base import (
    FAILED,
    PLAIN_DATA,
    SOME_BOOL,
    UNKNOWN,
    Const,
    Scalar,
    Value,
    all_true,
    as_int,
    boolean,
    is_plain,
)
from tf_lsp.inference.values.containers import MAX_ITEMS, Dict, Items, List, Sequence, known_items
from tf_lsp.inference.values.context import Mode
from tf_lsp.inference.values.groups import counts_in
from tf_lsp.inference.values.named import Named, symbolic_size
from tf_lsp.inference.values.objects import External, Instance
from tf_lsp.inference.values.tally import Tally
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.syntax import nodes

Operand = tuple[Value, nodes.Node]

_METHODS: Final = {
    **{"+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod"},
    **{"**": "pow", "@": "matmul", "&": "and", "|": "or", "^": "xor"},
}


def evaluate_binary(run: Run, node: nodes.BinOp) -> Value:
    left = expressions.evaluate(run, node.left)
    right = expressions.evaluate(run, node.right)
    return binary(run, node, node.op, (left, node.left), (right, node.right))


def binary(run: Run, node: nodes.Node, written: str, first: Operand, second: Operand) -> Value:
    """`written` is the operator as in the source, so "+=" for an augmented assignment."""
    left, right = first[0], second[0]
    is_comparison = written in arithmetic.COMPARISONS
    operator = written if is_comparison else written.removesuffix("=")
    if operator == "%" and left.type_names == ("str",):
        return _percent_format(run, node, left, second)
    protocols.note_use(run, first[1], left, "operand", node, operator, right)
    protocols.note_use(run, second[1], right, "operand", node, operator, left)
    if isinstance(left, List) and written == "+=":
        more = protocols.iterate(run, right, second[1], node)
        run.heap.write(left.cell, run.concatenate(left.items, more))
        return left
    for owner in (right, left) if isinstance(right, Tensor) else (left, right):
        target = method_target(owner.type_names, "__binary__")
        if target.model:
            arguments = Arguments((Argument(*first), Argument(*second)))
            return invocation.invoke(run, target, arguments, node, operator=written).result
    if is_comparison:
        return arithmetic.compare(operator, left, right) or _unknown_result(left, right)
    if named := naming.arithmetic(operator, left, right, node):
        return named
    if isinstance(left, Const | Scalar) and isinstance(right, Const | Scalar):
        return arithmetic.combine(operator, left, right, node)
    if isinstance(left, Sequence) or isinstance(right, Sequence):
        return _on_sequences(run, node, written, left, right)
    if operator == "|" and isinstance(left, Dict) and isinstance(right, Dict):
        return _merged(run, written, left, right)
    if isinstance(left, Instance) and operator in _METHODS:
        arguments = Arguments((Argument(*second),))
        if result := protocols.ask(run, left, f"__{_METHODS[operator]}__", arguments, node):
            return result
    if written != operator:
        run.forget(left)
    is_text = is_plain(left) or isinstance(left, Named)
    if operator == "+" and right.type_names == ("str",) and is_text:
        return text.concatenate([left, right], node)
    return _unknown_result(left, right)


def _merged(run: Run, written: str, left: Dict, right: Dict) -> Value:
    if left.kind != "dict":
        run.forget(left)
        return UNKNOWN
    entries = left.entries.updated(right.entries)
    if written == "|":
        return run.new_dict(entries)
    run.heap.write(left.cell, entries)
    return left


def _unknown_result(*operands: Value) -> Value:
    if FAILED in operands:
        return FAILED
    plain = all(is_plain(each) or (isinstance(each, External) and each.inert) for each in operands)
    return PLAIN_DATA if plain else UNKNOWN


def _percent_format(run: Run, node: nodes.Node, template: Value, given: Operand) -> Value:
    value, written = given
    is_tuple = value.type_names == ("tuple",)
    values = known_items(value) if is_tuple else (value,)
    places = written.items if isinstance(written, nodes.Display) and is_tuple else ()
    specs = text.percent_specs(template)
    if values is None or specs is None or len(specs) != len(values):
        return text.percent_format(template, None)
    for index, (item, spec) in enumerate(zip(values, specs, strict=True)):
        place = places[index] if len(places) == len(values) else written
        protocols.note_use(run, place, item, "format", node, spec)
    return text.percent_format(template, values)


def _on_sequences(run: Run, node: nodes.Node, written: str, left: Value, right: Value) -> Value:
    sequence, other = (left, right) if isinstance(left, Sequence) else (right, left)
    assert isinstance(sequence, Sequence)
    items = None
    if written == "-" and sequence.kind == "set" and other.type_names == ("set",):
        ours, theirs = (
            counts_in(x.items) if isinstance(x, Sequence) else None for x in (left, right)
        )
        count = len(ours.keys() - theirs.keys()) if ours and theirs else None
        return run.new_list(Items.like(run.common(sequence.items), count), node, "set")
    if sequence.kind in ("list", "tuple"):
        if written in ("+", "+=") and isinstance(other, Sequence) and other.kind == sequence.kind:
            items = run.concatenate(sequence.items, other.items)
        elif written == "*" and other.type_names == ("int",):
            items = _repeated(run, sequence.items, as_int(other))
        if written == "*" and (times := symbolic_size(other)) and not isinstance(other, Tensor):
            items = Items.like(run.common(sequence.items), product([sequence.items.size, times]))
    if items is None and sequence.kind in ("list", "tuple") and isinstance(other, Const | Sequence):
        run.record(SequenceOperand(node, written, left.frozen(), right.frozen()))
    if items is None:
        run.forget(*(sequence.parts() if written in _METHODS else [sequence]))
        return UNKNOWN
    return run.new_list(items, node) if sequence.kind == "list" else Sequence("tuple", items)


def _repeated(run: Run, items: Items, times: int | None) -> Items:
    if times is None or items.length is None:
        return Items.like(run.common(items))
    length = items.length * max(times, 0)
    if items.values is not None and length <= MAX_ITEMS:
        return run.bounded(Items.of(items.values * times if length else ()))
    element = run.common(items)
    tally = Tally.of(element, length) if isinstance(element, Const) and length else None
    return (
        Items.like(element, length)._replace(tallied=tally)
        if length < 2**62
        else Items.like(element)
    )


def evaluate_compare(run: Run, node: nodes.Compare) -> Value:
    operands = [(expressions.evaluate(run, each), each) for each in (node.left, *node.comparators)]
    results = [
        _compare(run, node, operator, first, second)
        for operator, first, second in zip(node.ops, operands, operands[1:], strict=False)
    ]
    if len(results) == 1:
        return results[0]
    truths = [protocols.truth(run, result, node, node) for result in results]
    return boolean(all_true(truths))


def _compare(run: Run, node: nodes.Node, operator: str, first: Operand, second: Operand) -> Value:
    if operator in ("is", "is not"):
        answer = arithmetic.is_same(first[0], second[0])
    elif operator in ("in", "not in"):
        if isinstance(second[0], Dict):
            protocols.note_use(run, second[1], second[0], "operand", node, "in", first[0])
        answer = arithmetic.contains(second[0], first[0])
    else:
        return binary(run, node, operator, first, second)
    return SOME_BOOL if answer is None else boolean(answer != ("not" in operator))


def evaluate_unary(run: Run, node: nodes.UnaryOp) -> Value:
    operand = expressions.evaluate(run, node.operand)
    if node.op == "not":
        answer = protocols.truth(run, operand, node.operand, node)
        trace = run.context.trace
        if (
            isinstance(operand, Tensor)
            and operand.mode is Mode.TRACED
            and trace
            and trace.autograph
        ):
            return Tensor("bool", operand.shape, mode=Mode.TRACED)
        return boolean(None if answer is None else not answer)
    protocols.note_use(run, node.operand, operand, "operand", node, node.op)
    if isinstance(operand, Const | Scalar):
        return arithmetic.negate(node.op, operand, node)
    target = method_target(operand.type_names, "__unary__")
    if isinstance(operand, Named) and node.op == "-":
        return naming.arithmetic("*", Const(-1), operand, node) or UNKNOWN
    if target.model is None:
        naming.note_tensor(run, operand)
        return _unknown_result(operand)
    arguments = Arguments((Argument(operand, node.operand),))
    return invocation.invoke(run, target, arguments, node, operator=node.op).result
