"""What `fit` and `predict` took in Keras 2 and refuse in Keras 3: lists, and fractions of steps."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from tf_lsp.fixes import editing
from tf_lsp.fixes.places import function_around
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.flows import Flows
from tf_lsp.migrate.keras3.calls import keywords_of, path_of, wrapped
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.receivers import MODEL, SEQUENCE, Receivers
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.migrate.spelling import spell_path
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import parent, walk, walk_statements

# How many of the first arguments are data.
_DATA_METHODS: Final = {
    **{"fit": 2, "evaluate": 2, "predict": 1},
    **{"train_on_batch": 2, "test_on_batch": 2, "predict_on_batch": 1},
}
_STEP_COUNTS: Final = ("steps_per_epoch", "validation_steps", "steps")


def update_data(route: Route, names: Names) -> Changes:
    receivers, fed, flows = names.receivers, set[str | None](), Flows(names)
    hides_lists, reads_text = _may_hide_lists(names), names.mentions("TextVectorization")
    for draft, file in names.files.items():
        for call in _model_calls(receivers, file.source):
            fed |= {called_name(written_as(arg.value)) for arg in call.args}
            edits = [*_as_arrays(route, names, file, call, reads_text=reads_text)]
            edits += _whole_steps(route, names, flows, file, call)
            if not call.func.text.endswith("_on_batch"):
                edits += _as_tuples(route, names, file, call, hides_lists=hides_lists)
            way_out = "give it arrays, and whole numbers of steps"
            assert isinstance(call.func, nodes.Attribute)
            is_open = receivers.is_a(call.func.value, MODEL) is None and called_name(call) != "fit"
            if edits and is_open:
                yield draft, change(_decided_later(route, file, call.func))
            elif edits and receivers.proves(call.func, MODEL, way_out):
                yield from ((draft, change(each)) for each in edits)
    for draft, file in names.files.items():
        found = _batched_lists(receivers, file.source, fed)
        yield from ((draft, change(_as_tuple(each))) for each in found)


def _decided_later(route: Route, file: FileBindings, method: nodes.Node) -> list[nodes.Edit]:
    """The helper looks whose method it is."""
    helper = "taking_v1_data" if route.leaves_1x else "taking_old_data"
    return wrapped(route, file, method, f"keras2_data.{helper}")


def pair_validation_data(route: Route, names: Names) -> Changes:
    """The `keras` package of 1.x took a list for the pair of inputs and targets."""
    if not route.source.tensorflow.is_1x:
        return
    for draft, file in names.files.items():
        for arg in walk(file.source):
            if isinstance(arg, nodes.Arg) and arg.keyword and arg.keyword.id == "validation_data":
                pair = arg.value
                if isinstance(pair, nodes.Display) and pair.kind == "list" and pair.items[1:]:
                    yield draft, change(_as_tuple(pair))


def values_of(node: nodes.Node) -> list[nodes.Node]:
    """The node itself, or all that the file assigns to the name. Empty if that cannot be told."""
    if not isinstance(node, nodes.Name):
        return [node]
    values: list[nodes.Node] = []
    for each in walk(node.source):
        if isinstance(each, nodes.Param) and each.name.id == node.id:
            return []
        targets = each.targets if isinstance(each, nodes.Assign) else ()
        for target in (each.target,) if isinstance(each, nodes.For) else targets:
            if isinstance(each, nodes.Assign) and each.value and target.text == node.id:
                values.append(each.value)
            elif any(part.text == node.id for part in getattr(target, "items", (target,))):
                return []
    return values


def _model_calls(receivers: Receivers, source: nodes.Source) -> Iterator[nodes.Call]:
    for node in walk(source):
        match node:
            case nodes.Call(func=nodes.Attribute() as method) if method.attr.id in _DATA_METHODS:
                if receivers.may_be(method.value, MODEL):
                    yield node


def _data_of(call: nodes.Call) -> Iterator[nodes.Node]:
    count = _DATA_METHODS[call.func.text.rpartition(".")[2].strip()]
    for index, arg in enumerate(call.args):
        if arg.keyword.id in ("x", "y") if arg.keyword else index < count and not arg.star:
            yield arg.value


def _holds_only(node: nodes.Node, kind: type | tuple[type, ...]) -> bool:
    if isinstance(node, nodes.Display):
        return bool(node.items) and all(_holds_only(each, kind) for each in node.items)
    literal = node.operand if isinstance(node, nodes.UnaryOp) else node
    return isinstance(literal, nodes.Constant) and isinstance(literal.value, kind)


def _is_list_of_samples(node: nodes.Node) -> bool:
    if isinstance(node, nodes.BinOp):
        sides = (node.left, node.right)
        return any(_holds_only(x, (int, float)) for x in sides if isinstance(x, nodes.Display))
    if isinstance(node, nodes.Display):
        nested = any(isinstance(each, nodes.Display) for each in node.items)
        return not node.items or nested or _holds_only(node, str)
    if isinstance(node, nodes.Call):
        return called_name(node) in ("list", "tolist", "texts_to_sequences")
    return isinstance(node, nodes.Comprehension) and node.kind == "list"


def _as_arrays(
    route: Route, names: Names, file: FileBindings, call: nodes.Call, *, reads_text: bool
) -> Iterator[list[nodes.Edit]]:
    helper = "v1_samples" if route.leaves_1x else "samples"
    for given in _data_of(call):
        values = values_of(given)
        lists = [each for each in values if isinstance(each, nodes.Display)]
        is_numbers = values == lists and any(_holds_only(each, (int, float)) for each in lists)
        # 1.x read the rows of a nested list as the model's inputs.
        is_numbers &= not (route.leaves_1x and any(map(_is_list_of_samples, lists)))
        if is_numbers and (array := spell_path(route, file, given, "numpy.array")):
            yield [*editing.wrap(given, f"{array.text}(", ")"), *array.edits]
            continue
        is_list = any("list" in each for each in names.receivers.traits(given)) and not lists
        is_list |= bool(values) and all(map(_is_list_of_samples, values))
        is_text = reads_text and called_name(written_as(given)) in ("array", "asarray")
        if (is_text or is_list) and called_name(given) != helper:
            yield wrapped(route, file, given, f"keras2_data.{helper}")


def _may_hide_lists(names: Names) -> bool:
    """Whether a batch may hold a list that is not written where a model is known to get it, or
    come from an iterator that is no generator.
    """
    if names.mentions(r"def __next__\(|\b(cycle|chain|islice)\("):
        return True
    sources = [file.source for file in names.files.values()]
    calls = (call for each in sources for call in _model_calls(names.receivers, each))
    fed = {called_name(written_as(arg.value)) for call in calls for arg in call.args}
    givers = [
        x for each in sources for x in walk(each) if isinstance(x, nodes.Yield | nodes.Return)
    ]
    batches = [
        x for x in givers if isinstance(x, nodes.Yield) or is_sequence_item(names.receivers, x)
    ]
    makers = {called_name(written_as(each.value)) for each in batches if each.value} - {None}
    for node in givers:
        function = function_around(node)
        name = function and function.name.id
        if node.value is None or (node not in batches and name not in makers):
            continue
        is_direct = node in batches and (name in fed or isinstance(node, nodes.Return))
        for part in (node.value, *getattr(node.value, "items", ())):
            made = written_as(part)
            is_list = getattr(made, "kind", None) == "list" or any(
                "list" in each for each in names.receivers.traits(part)
            )
            is_rewritten = is_direct and part is not node.value and _is_inputs(part)
            if is_list and not is_rewritten:
                return True
    return False


def _as_tuples(
    route: Route, names: Names, file: FileBindings, call: nodes.Call, *, hides_lists: bool
) -> Iterator[list[nodes.Edit]]:
    """The helpers leave alone what is no iterator or Sequence."""
    data, predicts = list(_data_of(call)), called_name(call) == "predict"
    validation = keywords_of(call).get("validation_data")
    for given in (*(data if len(data) == 1 else ()), *([validation.value] if validation else ())):
        made, seen = written_as(given), names.receivers.traits(given)
        is_ported = path_of(file, getattr(given, "func", given)).startswith("keras2_data.")
        if is_ported or isinstance(made, nodes.Display):
            continue
        results = _results_of(names, made)
        if predicts:
            batches = [each.value for each in results if isinstance(each, nodes.Yield)]
            is_open = not seen and not results and "steps" in keywords_of(call)
            is_bare = any(getattr(each, "kind", None) != "tuple" for each in batches)
            if is_bare or is_open or (hides_lists and (batches or "steps" in keywords_of(call))):
                yield wrapped(route, file, given, "keras2_data.unlabelled")
            continue
        returned = (x.value for x in results if isinstance(x, nodes.Return) and x.value)
        if hides_lists or any(written_as(x).text.startswith("zip(") for x in (made, *returned)):
            yield wrapped(route, file, given, "keras2_data.tuples")


def may_be_batches(names: Names, given: nodes.Node) -> bool:
    """Whether it may be a generator or Sequence of the project's own."""
    if (verdict := names.receivers.is_a(given, SEQUENCE)) is not None and (
        verdict or all("generator" not in each for each in names.receivers.traits(given))
    ):
        return verdict
    made = written_as(given)
    return not isinstance(made, nodes.Display | nodes.Constant) and not made.text.startswith("tf.")


def _results_of(names: Names, call: nodes.Node) -> list[nodes.Yield | nodes.Return]:
    """Of the project's functions that have the name which is called."""
    if (name := called_name(call)) not in names.receivers.defined:
        return []
    statements = (x for file in names.files.values() for x in walk_statements(file.source.body))
    functions = (x for x in statements if isinstance(x, nodes.FunctionDef) and x.name.id == name)
    parts = (each for function in functions for each in walk(function.body))
    return [each for each in parts if isinstance(each, nodes.Yield | nodes.Return)]


def is_sequence_item(receivers: Receivers, node: nodes.Node) -> bool:
    function = function_around(node)
    is_getter = function is not None and function.name.id == "__getitem__"
    return bool(function and is_getter and receivers.derives_from(parent(function), SEQUENCE))


def _is_inputs(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Display) and node.kind == "list" and bool(node.items[1:])


def _whole_steps(
    route: Route, names: Names, flows: Flows, file: FileBindings, call: nodes.Call
) -> Iterator[list[nodes.Edit]]:
    """Keras 2 went on while the step was below the count."""
    for arg in call.args:
        if not arg.keyword or arg.keyword.id not in _STEP_COUNTS:
            continue
        values = values_of(arg.value)
        called = [each.func.text for each in values if isinstance(each, nodes.Call)]
        if any(name in ("np.ceil", "np.floor", "numpy.ceil") for name in called):
            yield editing.wrap(arg.value, "int(", ")")
            continue
        is_ratio = any(isinstance(each, nodes.BinOp) and each.op == "/" for each in values)
        is_float = any("float" in each for each in names.receivers.traits(arg.value))
        if called_name(arg.value) not in ("int", "ceil") and not flows.may_be_none(arg.value):
            is_ratio |= is_float or flows.may_be_fraction(arg.value)
        if is_ratio and (ceil := spell_path(route, file, arg, "math.ceil")):
            yield [*editing.wrap(arg.value, f"{ceil.text}(", ")"), *ceil.edits]


def _batched_lists(
    receivers: Receivers, source: nodes.Source, fed: set[str | None]
) -> Iterator[nodes.Display]:
    """The lists in `yield [left, right], labels`, and in what a Sequence's item is.

    `fed` names the functions whose results a model is given.
    """
    for node in walk(source):
        if not isinstance(node, nodes.Yield | nodes.Return):
            continue
        items = node.value.items if isinstance(node.value, nodes.Display) else ()
        lists = [each for each in items if isinstance(each, nodes.Display) and _is_inputs(each)]
        function = function_around(node) if lists else None
        is_fed = isinstance(node, nodes.Yield) and function and function.name.id in fed
        if is_fed or (lists and is_sequence_item(receivers, node)):
            yield from lists


def _as_tuple(items: nodes.Display) -> list[nodes.Edit]:
    (start, end), source = items.span, items.source
    return [editing.edit(source, start, start + 1, "("), editing.edit(source, end - 1, end, ")")]
