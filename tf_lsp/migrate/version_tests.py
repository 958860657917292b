"""A program's own tests of TensorFlow's release, which may stop it on the target."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterator
from typing import Any, Final

from tf_lsp.api.release import Release
from tf_lsp.fixes import editing
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.results import Remark, place_of
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import ancestors, blocks, enclosing_statement, parent, siblings

_ORDERS: Final[dict[str, Callable[[Any, Any], bool]]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_PARSERS: Final = ("LooseVersion", "StrictVersion", "Version", "parse", "parse_version")


def _reads(file: FileBindings) -> Iterator[nodes.Node]:
    for link in (link for each in file.references for link in each.links):
        if public_name(link.path) in ("tf.__version__", "tf.VERSION", "tf.version.VERSION"):
            yield link.node


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)))


def compare_as_numbers(route: Route, names: Names) -> Changes:
    """As a text, "2.22" comes before "2.4"."""
    old, new = (f"{each.tensorflow}.0" for each in (route.source, route.target))
    for draft, file in names.files.items():
        for read in _reads(file):
            test = parent(read)
            if not isinstance(test, nodes.Compare) or test.left is not read or test.ops[1:]:
                continue
            bound, order = getattr(test.comparators[0], "value", None), _ORDERS.get(test.ops[0])
            if not isinstance(bound, str) or not order or test.ops[0] in ("==", "!="):
                continue
            was_right, is_right = (
                order(each, bound) == order(_numbers(each), _numbers(bound)) for each in (old, new)
            )
            if not is_right and (was_right or _guard_around(read)):
                edits = editing.wrap(read, "tuple(map(int, ", '.split(".")[:2]))')
                edits.append(editing.replace(test.comparators[0], str(_numbers(bound)[:2])))
                yield draft, change(edits)


def drop_guards_of_1x(route: Route, names: Names) -> Changes:
    """They kept 2.x away from code that the migration has now ported."""
    for draft, file in names.files.items() if route.leaves_1x else ():
        for read in _reads(file):
            guard = _guard_around(read)
            if (
                not guard
                or not _stops(guard, read, route.target)
                or _stops(guard, read, route.source)
            ):
                continue
            own = enclosing_statement(guard)
            if sum(map(bool, blocks(own))) <= 1 < len(siblings(own)):
                cause = "A test that stopped the program on 2.x was removed"
                draft.mark(cause, "Add one for the new release if you want it.", own.span.start)
                yield draft, change(editing.remove_statement(own))


def failing_guards(route: Route, names: Names) -> Iterator[Remark]:
    for draft, file in names.files.items():
        for read in _reads(file):
            if (guard := _guard_around(read)) and _stops(guard, read, route.target):
                cause = f"The program refuses to run on TensorFlow {route.target.tensorflow}"
                yield Remark(cause, "Change its test.", place_of(draft, read.span.start))


def _stops(guard: nodes.Assert | nodes.Branch, read: nodes.Node, release: Release) -> bool:
    return _value(guard.test, read, f"{release.tensorflow}.0") is isinstance(guard, nodes.Branch)


def _guard_around(read: nodes.Node) -> nodes.Assert | nodes.Branch | None:
    """An assertion, or a test whose block gives up."""
    for around in ancestors(read):
        if isinstance(around, nodes.Assert | nodes.Branch) and around.line is read.line:
            last = around.body[-1] if isinstance(around, nodes.Branch) else None
            gives_up = isinstance(last, nodes.Raise) or (
                last and re.match(r"(sys\.)?exit\(", last.text)
            )
            return around if last is None or gives_up else None
    return None


def _value(node: nodes.Node | None, read: nodes.Node, version: str) -> Any:
    """None where the expression is not one of the usual ways to test a version."""

    def of(part: nodes.Node | None) -> Any:
        return _value(part, read, version)

    if node is read:
        return version
    try:
        match node:
            case nodes.Constant():
                return node.value
            case nodes.UnaryOp(op="not") if (inner := of(node.operand)) is not None:
                return not inner
            case nodes.Compare(ops=[op], comparators=[other]) if op in _ORDERS:
                left, right = of(node.left), of(other)
                return (
                    _ORDERS[op](left, right)
                    if type(left) is type(right) and left is not None
                    else None
                )
            case nodes.Subscript(index=nodes.Slice(step=None) as part):
                return of(node.value)[of(part.lower) : of(part.upper)]
            case nodes.Subscript():
                return of(node.value)[of(node.index)]
            case nodes.Call(args=[only]):
                return _called(
                    called_name(node), of(getattr(node.func, "value", None)), of(only.value)
                )
    except (TypeError, ValueError, IndexError):
        pass
    return None


def _called(name: str | None, owner: Any, given: Any) -> Any:
    if not isinstance(given, str):
        return None
    if isinstance(owner, str):
        return {"startswith": owner.startswith(given), "split": owner.split(given)}.get(name or "")
    if name in _PARSERS:
        return _numbers(given)
    return int(given) if name == "int" else float(given) if name == "float" else None
