"""What only the running program shows: which op meets a model's tensor, a flag, a name, a size.

Each helper leaves alone what Keras 3 takes as it is, so one that was not needed is harmless.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import chain
from typing import Final

from tf_lsp.check.diagnostics import Diagnostic
from tf_lsp.fixes import editing
from tf_lsp.fixes.places import function_around
from tf_lsp.fixes.templates import call_of
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.flows import Flows, flows_of
from tf_lsp.migrate.keras3.calls import (
    argument_of,
    compilations,
    keywords_of,
    library_calls,
    method_calls,
    path_of,
    positional_of,
    wrapped,
)
from tf_lsp.migrate.keras3.functional import is_op
from tf_lsp.migrate.keras3.symbolic import INPUTS, SymbolicTensors
from tf_lsp.migrate.keras_data import may_be_batches
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.receivers import LAYER, MODEL, TENSOR
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.migrate.spelling import spell_path
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name, last_name
from tf_lsp.syntax.tree import ancestors, parent, receiver_of, walk

_OPS: Final = "keras2_ops"
_MODULES_OF_OPS: Final = ("tf", "tf.nn", "tf.math", "keras.backend")
_HAS_SYMBOLS: Final = (*INPUTS, "keras.Model", "keras.backend.placeholder")
_OPEN_SIZE: Final = (
    r"(Input\(\s*|\b(input_)?shape\s*=\s*)[(\[][^()\[\]]*\bNone\b"
    r"|batch_(input_)?shape\s*=\s*[(\[][^,]*,[^()\[\]]*\bNone\b"
    r"|add\(\s*[\w.]*Embedding\((?![^\n]*input_(length|shape))"
    r"|Sequential\(\s*\[\s*[\w.]*Embedding\((?![^\n]*input_(length|shape))"
)
_LISTS: Final = ("inputs", "outputs", "layers", "shape")
_OF_LAYERS: Final = ("call", "build", "__init__")


def is_chosen_op(names: Names, draft: Draft, found: Diagnostic) -> bool:
    """Whether it is about an op that comes from a variable or a table, which `accept_ops` mends."""
    if found.rule != "tf-op-on-keras-tensor":
        return False
    calls = (x for x in walk(draft.source) if isinstance(x, nodes.Call) and x.span == found.span)
    return any(not path_of(names.files[draft], each.func) for each in calls)


def accept_ops(route: Route, failing: Collection[Draft], names: Names) -> Changes:
    """Keras 2 let any op take a model's tensors. The import of a helper does so again."""
    paths = (each.path for file in names.files.values() for each in file.references)
    if not any(public_name(x) in _HAS_SYMBOLS or x == "keras2_graph.placeholder" for x in paths):
        return
    symbolic = SymbolicTensors(names)
    for draft, file in names.files.items():
        if any(each.root == _OPS for each in file.own):
            continue
        last = file.references[-1:] if draft in failing else ()
        place = next(chain(_open_ops(names, file, symbolic), (x.node for x in last)), None)
        if place and (found := spell_path(route, file, place, _OPS)):
            draft.mark(
                "An op, an array or a slice may meet a model's tensor here, which Keras 3 refuses",
                f"Importing `{_OPS}` allows that again, for the whole process.",
                place.span.start,
            )
            yield draft, change(list(found.edits))


def _open_ops(names: Names, file: FileBindings, symbolic: SymbolicTensors) -> Iterator[nodes.Node]:
    """Those that are chosen as the program runs, or get unknown values where a model is built."""
    builders = {function_around(x) for x, name in library_calls(file) if name.startswith("keras.l")}
    for reference in file.references:
        name, node, call = public_name(reference.path), reference.node, call_of(reference.node)
        outer = parent(around) if isinstance(around := parent(node), nodes.Arg) else None
        if name in _MODULES_OF_OPS and called_name(outer) == "getattr":
            yield node
        elif name in _MODULES_OF_OPS or not is_op(name):
            continue
        elif call is None:
            is_setting = isinstance(outer, nodes.Call) and (
                path_of(file, outer.func) or called_name(outer) == "map"
            )
            if (
                not is_setting
                and getattr(names.api.lookup(reference.path), "kind", "") == "function"
            ):
                yield node
        elif call.args and not names.receivers.traits(call.args[0].value):
            function, given = function_around(call), call.args[0].value
            is_inner = any(isinstance(each, nodes.Lambda) for each in ancestors(call))
            is_variable = isinstance(given, nodes.Name | nodes.Subscript | nodes.Call)
            is_building = function and function in builders and function.name.id not in _OF_LAYERS
            if is_building and is_variable and not is_inner and "gradient" not in name.lower():
                yield node
    for node in walk(file.source):
        match node:
            case nodes.BinOp(left=left) if _may_be_array(names, left) and not symbolic.may_hold(
                left
            ):
                yield from [node] if symbolic.may_hold(node.right) else ()
            case nodes.Subscript(index=index) if symbolic.may_hold(node.value):
                is_list = any("list" in each for each in names.receivers.traits(node.value))
                is_bare = isinstance(index, nodes.Slice) and last_name(node.value) not in _LISTS
                has_tensor = not isinstance(index, nodes.Name) and symbolic.may_hold(index)
                yield from [node] if not is_list and (is_bare or has_tensor) else ()


def _may_be_array(names: Names, node: nodes.Node) -> bool:
    if isinstance(node, nodes.BinOp):
        return _may_be_array(names, node.left) or _may_be_array(names, node.right)
    seen = names.receivers.traits(node)
    if any(seen):
        return any(name.startswith("np.") for each in seen for name in each)
    return not isinstance(written_as(node), nodes.Constant | nodes.UnaryOp | nodes.Display)


def port_flags(route: Route, names: Names) -> Changes:
    """A layer of Keras 3 tests `training` in Python, which a tensor in a graph does not allow."""
    for draft, file in names.files.items():
        for call in walk(file.source) if "training" in file.source.text else ():
            flag = _training_flag(call) if isinstance(call, nodes.Call) else None
            if flag is None or not isinstance(call, nodes.Call) or path_of(file, call.func):
                continue
            if called_name(call.func) == "training_if" or not _may_be_tensor(
                names, file, flag.value
            ):
                continue
            if any("keras.KerasTensor" in each for each in names.receivers.traits(flag.value)):
                cause = "On Keras 3, `training` cannot be one of a model's tensors"
                draft.leave(cause, "Pass `training=` when you call the model.", flag.span.start)
            elif _is_inherited_call(call) or names.receivers.is_a(call.func, LAYER) is not False:
                edits = wrapped(route, file, call.func, "keras2_models.training_if")
                if edits and not flag.keyword:
                    edits.append(editing.insert_before(flag, "training="))
                yield draft, change(edits)


def _is_inherited_call(call: nodes.Call) -> bool:
    return called_name(call) == "call" and called_name(receiver_of(call)) == "super"


def _training_flag(call: nodes.Call) -> nodes.Arg | None:
    """A subclass mostly hands it to its base by position."""
    last = next(reversed(positional_of(call)), None) if _is_inherited_call(call) else None
    return last if last and last.text == "training" else keywords_of(call).get("training")


def _may_be_tensor(names: Names, file: FileBindings, flag: nodes.Node) -> bool:
    """Inside `call` it is a plain flag again, once the outermost layer has been given one."""
    function, made = function_around(flag), written_as(flag)
    if isinstance(made, nodes.Call) and path_of(file, made.func).startswith("tf."):
        return True
    is_parameter = function and any(each.name.id == flag.text for each in function.params)
    if function and is_parameter and any("input_signature" in x.text for x in function.decorators):
        return True
    seen = names.receivers.traits(flag)
    is_passed_on = function and function.name.id == "call" and is_parameter
    return not is_passed_on and any(not each.isdisjoint(TENSOR.classes) for each in seen)


def port_loss_names(route: Route, names: Names) -> Changes:
    """The names that are written in the call are changed there."""
    flows = flows_of(names)
    for draft, file in names.files.items():
        for call in compilations(names, file):
            given = argument_of(call, 1, "loss")
            loss = given and given.value
            while isinstance(loss, nodes.Call) and called_name(loss) == "capped":
                loss = loss.args[0].value
            if loss and _may_be_any_name(names, file, flows, loss):
                yield draft, change(wrapped(route, file, loss, "keras2_losses.by_old_name"))


def _may_be_any_name(names: Names, file: FileBindings, flows: Flows, loss: nodes.Node) -> bool:
    made, seen = written_as(loss), names.receivers.traits(loss)
    if not isinstance(made, nodes.Name | nodes.Attribute | nodes.Subscript) or path_of(file, made):
        return False
    if last_name(made) in names.receivers.defined or (
        any(seen) and not any("str" in x for x in seen)
    ):
        return False
    makers = filter(None, map(called_name, flows.origins(made)))
    return any(seen) or not any(x[0].isupper() or x in names.receivers.defined for x in makers)


def open_batch_sizes(route: Route, names: Names) -> Changes:
    """Keras 3 fixes the sizes in which a generator's first two batches agree."""
    if not names.mentions(_OPEN_SIZE) or not names.mentions(r"\byield\b|def __(getitem|next)__"):
        return
    for draft, file in names.files.items():
        for call, method in method_calls(file, "fit", "evaluate"):
            is_plain = isinstance(method.value, nodes.Name | nodes.Attribute)
            if not is_plain or not names.receivers.may_be(method.value, MODEL):
                continue
            keywords, data = keywords_of(call), argument_of(call, 0, "x")
            own = f", {keywords['shuffle'].text}" if "shuffle" in keywords else ""
            options = {
                None if argument_of(call, 1, "y") else data: own
                if method.attr.id == "fit"
                else ", shuffle=False",
                keywords.get("validation_data"): ", shuffle=False",
            }
            for arg, order in options.items():
                if not arg or arg.star or called_name(arg.value) == "varying":
                    continue
                found = spell_path(route, file, call, "keras2_data.varying")
                if found and may_be_batches(names, arg.value):
                    opening = f"{found.text}({method.value.text}, "
                    edits = editing.wrap(arg.value, opening, f"{order})")
                    yield draft, change([*edits, *found.edits])
