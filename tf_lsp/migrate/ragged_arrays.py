"""NumPy made objects of rows that differ in shape. Now it raises, unless it is asked for them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final, Literal

from tf_lsp.api import behaviours, installation
from tf_lsp.fixes import editing
from tf_lsp.fixes.templates import call_of
from tf_lsp.migrate.flows import flows_of, reached
from tf_lsp.migrate.keras3.calls import keywords_of, positional_of, respelled, wrapped
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.past import HAS_AXES, MAY_BE_RAGGED, RAGGED, of_rank
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import parent

_HELPER: Final = "v1_numpy.array"
_MAKERS: Final = ("numpy.array", "numpy.asarray", "numpy.asanyarray")
# The argument of which these made an array themselves.
_TAKERS: Final = {
    "numpy.save": 1,
    **dict.fromkeys(("numpy.shape", "numpy.reshape", "numpy.copy", "numpy.delete"), 0),
    **dict.fromkeys(("numpy.array_split", "numpy.random.permutation", "numpy.random.choice"), 0),
}
_GIVE_UNEVEN_ROWS: Final = re.compile(
    r".*\.(get_weights|texts_to_sequences)\(|(c?[pP]ickle|pkl|json)\.load\(", re.DOTALL
)
_OF_ANY_LENGTH: Final = ("split", "word_tokenize", "tokenize", "imread", "tolist")
_KEEP_ROWS: Final = ("list", "sample", "sorted", "deepcopy")
_GIVES_ARRAY: Final = re.compile(r"(np|numpy)\.(as)?array\(|cv2\.|.*\.(reshape|predict)\(")
_SCALARS: Final = frozenset({"int", "float", "bool", "str", of_rank(0)})


def keep_ragged_arrays(route: Route, names: Names) -> Changes:
    """Where only the data can tell, a helper decides as the old NumPy did."""
    if route.target.tensorflow not in behaviours.NEWER_NUMPY_AND_PYTHON:
        return
    was_lenient = route.source.tensorflow < installation.FIRST_WITH_STRICT_NUMPY
    for draft, file in names.files.items():
        for reference in file.references:
            is_maker = reference.path in _MAKERS
            call = call_of(reference.node) if is_maker or reference.path in _TAKERS else None
            given = positional_of(call)[_TAKERS.get(reference.path, 0) :] if call else []
            if not call or not given:
                continue
            rows = given[0].value
            # What is computed with, or reshaped as a table, has even rows.
            is_even = isinstance(parent(call), nodes.BinOp) or (
                reference.path == "numpy.reshape" and not isinstance(rows, nodes.Display)
            )
            if is_even and not _is_ragged(names, rows):
                continue
            if not is_maker:
                if was_lenient and _may_be_ragged(names, rows):
                    yield draft, change(wrapped(route, file, rows, _HELPER))
            elif len(call.args) == 1 and _is_ragged(names, rows):
                yield draft, change(editing.add_argument(call, "dtype=object"))
            elif was_lenient and _leaves_room(call) and _may_be_ragged(names, rows):
                yield draft, change(respelled(route, file, call.func, _HELPER))


def _leaves_room(call: nodes.Call) -> bool:
    """With a dtype of numbers, only a record with arrays of one item was accepted."""
    if len(call.args) == 1:
        return True
    is_typed = len(call.args) == 2 and keywords_of(call).keys() <= {"dtype"}
    return is_typed and isinstance(call.args[0].value, nodes.Display) and "object" not in call.text


def _is_ragged(names: Names, rows: nodes.Node) -> bool:
    """Inference notes no value for a list that is written out, so that is judged by its items."""
    if isinstance(rows, nodes.Display):
        written = [each.items for each in rows.items if isinstance(each, nodes.Display)]
        is_open = any(isinstance(item, nodes.Starred) for row in written for item in row)
        return len(set(map(len, written))) > 1 and not is_open
    seen = names.receivers.traits(rows)
    return bool(seen) and all(RAGGED in each for each in seen)


def _may_be_ragged(names: Names, rows: nodes.Node) -> bool:
    seen, flows = names.receivers.traits(rows), flows_of(names)
    if (isinstance(rows, nodes.Call) and rows.func.text.endswith(_HELPER)) or (
        seen and all("np.ndarray" in each for each in seen)
    ):
        return False
    if any({RAGGED, MAY_BE_RAGGED} & each for each in seen) or _is_ragged(names, rows):
        return True

    def with_the_same_rows(node: nodes.Node) -> Iterator[nodes.Node]:
        if isinstance(node, nodes.Subscript) and isinstance(node.index, nodes.Slice):
            yield node.value
        elif isinstance(node, nodes.Call) and called_name(node) in _KEEP_ROWS and node.args:
            yield node.args[0].value
        yield from flows.same_as(node)

    for each in reached([rows], with_the_same_rows):
        if isinstance(each, nodes.Call) and _GIVE_UNEVEN_ROWS.match(each.func.text + "("):
            return True
        if isinstance(each, nodes.Display) and _is_mixed(names, each):
            return True
        made = [each.element] if isinstance(each, nodes.Comprehension) else flows.appended(each)
        if any(_is_uneven_row(names, row) for one in made for row in flows.held(one)):
            return True
    return False


def _is_uneven_row(names: Names, row: nodes.Node) -> bool:
    if isinstance(row, nodes.Display):
        return _is_mixed(names, row)
    if isinstance(row, nodes.Comprehension):
        return not row.clauses[0].iter.text.startswith("range(")
    return called_name(row) in _OF_ANY_LENGTH or bool(flows_of(names).appended(row))


def _is_mixed(names: Names, record: nodes.Display) -> bool:
    """Such as a picture with its label, or a state with its action and reward."""
    kinds = {_kind(names, each) for each in record.items}
    if "sequence" not in kinds:
        is_named = sum(isinstance(each, nodes.Name) for each in record.items) > 3
        return None in kinds and is_named and names.mentions(r"\benv\w*\.step\(")
    ranks = {
        rank
        for item in record.items
        for each in names.receivers.traits(item)
        for rank in each & set(map(of_rank, range(1, 6)))
    }
    return len(kinds) > 1 or len(ranks) > 1


def _kind(names: Names, item: nodes.Node) -> Literal["scalar", "sequence"] | None:
    if isinstance(item, nodes.Constant | nodes.Compare):
        return "scalar"
    if isinstance(item, nodes.Display | nodes.Comprehension):
        return "sequence"
    if isinstance(item, nodes.UnaryOp):
        return _kind(names, item.operand)
    if isinstance(item, nodes.BinOp):
        sides = {_kind(names, item.left), _kind(names, item.right)}
        return "sequence" if "sequence" in sides else None if None in sides else "scalar"
    if seen := names.receivers.traits(item):
        if all(not each or each & _SCALARS for each in seen):
            return "scalar"
        # An array of no known rank may be a number of NumPy's.
        if any(each & {HAS_AXES, "list", "tuple"} for each in seen):
            return "sequence"
    is_array = any(
        _GIVES_ARRAY.match(each.text)
        for each in flows_of(names).held(item)
        if isinstance(each, nodes.Call)
    )
    return "sequence" if is_array else None
