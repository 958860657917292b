"""Keras 2 took a layer's `tf.Variable` for a weight. Keras 3 leaves it untrained and unsaved."""

from __future__ import annotations

import re
from typing import Final

from tf_lsp.check.diagnostics import Diagnostic
from tf_lsp.fixes import editing
from tf_lsp.fixes.places import bound_target, function_around
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.keras3.calls import (
    keywords_of,
    library_calls,
    method_calls,
    positional_of,
    respelled,
    wrapped,
)
from tf_lsp.migrate.keras3.defaults import had_keras_2_2
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.receivers import LAYER
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.migrate.spelling import spell_path
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import ancestors, node_at, parent, siblings, walk, walk_statements

_MAKERS: Final = {"tf.Variable": "initial_value", "keras.backend.variable": "value"}
# These made variables too.
_FILLED: Final = tuple(
    f"keras.backend.{name}"
    for name in ("zeros", "ones", "eye", "random_uniform_variable", "random_normal_variable")
)
# These read what only a variable of TensorFlow has.
_NEED_TENSORS: Final = tuple(f"keras.backend.{name}" for name in ("mean", "std", "var", "dtype"))
_READERS: Final = ("keras.backend.get_value", "keras.backend.eval")
_WEIGHT: Final = re.compile(r"\.(kernel|bias|gamma|beta|embeddings|\w*weights\[.*\])$")
_SETTINGS: Final = frozenset({"trainable", "name", "dtype", "constraint"})
_ATTRIBUTE_DICTS: Final = (
    r"(import|from) (munch|easydict|dotmap|addict|bunch|box|attrdict|yacs)\b|class \w+\(dict\)"
)
_WEIGHT_PARAMETERS: Final = (
    *("name", "shape", "dtype", "initializer", "regularizer", "trainable", "constraint"),
)
_LISTS_WEIGHTS: Final = re.compile(r"self\._?trainable_weights\b")
_ADDS_OWN: Final = re.compile(
    r"self\._?trainable_weights\s*(\+=|\.append|\.extend)[\s(\[]*(self\.\w+(?<!weights)[\s,]*)+[)\]]+"
)
# Keywords of the old `add_weight`.
_IDLE: Final = ("use_resource", "caching_device", "synchronization", "collections")
_NOT_PORTED: Final = ("getter", "partitioner", "layout", "experimental_enable_variable_lifting")
# What only TensorFlow's variables have.
_OWN_MEMBERS: Final = ("read_value", "initial_value", "sparse_read", "ref", "watch")


def port_variables(route: Route, names: Names) -> Changes:
    freezes = names.mentions(r"\btrainable\s*=(?!=|\s*True)")
    for draft, file in names.files.items():
        for call, name in library_calls(file):
            is_filled = name in _FILLED and isinstance(bound_target(call), nodes.Attribute)
            if not (name in _MAKERS or is_filled) or not (layer := _layer_around(names, call)):
                continue
            if had_keras_2_2(route, draft, call) and not _is_listed(layer, call):
                continue
            if is_filled:
                found = spell_path(route, file, call, "keras2_layers.variable")
                if found and _method_around(call) in ("__init__", "build"):
                    edits = editing.wrap(call, f"{found.text}(lambda: ", ")")
                    yield draft, change([*edits, *found.edits])
                continue
            given, keywords = positional_of(call), keywords_of(call)
            first = given[0] if given else keywords.get(_MAKERS[name])
            is_plain = all(
                x is first or (x.keyword and x.keyword.id in _SETTINGS) for x in call.args
            )
            edits = respelled(route, file, call.func, "keras2_layers.variable")
            if not (first and first is call.args[0] and is_plain and edits) or _has_own_use(layer):
                draft.leave(
                    "On Keras 3, layers do not track `tf.Variable`",
                    "Make the weight with `self.add_weight`.",
                    call.span.start,
                )
                continue
            start = first.keyword.span.start if first.keyword else first.span.start
            end = first.span.start + (first.text.index("=") + 1 if first.keyword else 0)
            prefix = "" if isinstance(first.value, nodes.Lambda) else "lambda: "
            edits.append(editing.edit(file.source, start, end, prefix))
            added = ['dtype="float32"'] * (name != "tf.Variable" and "dtype" not in keywords)
            # Keras 3 trains a variable that a frozen layer is given.
            if freezes and "trainable" not in keywords and _method_around(call) == "build":
                added.append("trainable=self.trainable")
            edits += editing.add_argument(call, ", ".join(added)) if added else []
            yield draft, change(edits)


def hand_values_to_backend(route: Route, names: Names) -> Changes:
    """A regularizer or constraint is called with the weight itself."""
    for draft, file in names.files.items():
        stores = (x for x in walk_statements(file.source.body) if isinstance(x, nodes.Assign))
        own = {x.targets[0].text for x in stores if re.search(r"add_weight\(|variable\(", x.text)}
        for call, name in library_calls(file):
            if name not in (*_NEED_TENSORS, *_READERS) or not call.args or call.args[0].star:
                continue
            given = call.args[0].value
            is_weight = given.text in own or _WEIGHT.search(written_as(given).text)
            is_passed = isinstance(given, nodes.Name) and _method_around(call) == "__call__"
            is_read = name in _READERS and isinstance(given, nodes.Name | nodes.Attribute)
            if is_weight or is_read or (is_passed and written_as(given) is given):
                yield draft, change(wrapped(route, file, given, "keras2_models.watchable"))


def _method_around(node: nodes.Node) -> str | None:
    function = function_around(node)
    return function.name.id if function else None


def name_weight_arguments(names: Names) -> Changes:
    """`add_weight` began with the name, and now begins with the shape."""
    for draft, file in names.files.items():
        for call, method in method_calls(file, "add_variable"):
            if _layer_around(names, call) and "add_variable" not in names.receivers.defined:
                yield draft, change([editing.replace(method.attr, "add_weight")])
        for call, _ in method_calls(file, "add_weight"):
            yield draft, change(_without_old_keyword(call) if _layer_around(names, call) else [])
            given = positional_of(call)
            if not given or not _layer_around(names, call) or any(x.star == "*" for x in call.args):
                continue
            parts = walk(written_as(given[0].value))
            has_text = any(
                isinstance(x, nodes.FormattedString) or isinstance(getattr(x, "value", 0), str)
                for x in parts
            )
            is_shape = isinstance(written_as(given[0].value), nodes.Display)
            if "shape" in keywords_of(call) or (has_text and not is_shape):
                pairs = zip(given, _WEIGHT_PARAMETERS, strict=False)
                yield draft, change([editing.insert_before(arg, f"{key}=") for arg, key in pairs])


def _without_old_keyword(call: nodes.Call) -> list[nodes.Edit]:
    keywords = keywords_of(call)
    if (cast := keywords.get("experimental_autocast")) and cast.keyword:
        return [editing.replace(cast.keyword, "autocast")]
    return editing.remove_argument(call, next((keywords[x] for x in _IDLE if x in keywords), None))


def was_refused(draft: Draft, found: Diagnostic) -> bool:
    """A keyword that `add_weight` of Keras 2 refused too, although it took `**kwargs`."""
    node = node_at(draft.source, found.span.start) if found.rule == "unknown-keyword" else None
    arg = (
        next((x for x in (node, *ancestors(node)) if isinstance(x, nodes.Arg)), None)
        if node
        else None
    )
    is_known = arg is None or arg.keyword is None or arg.keyword.id in _NOT_PORTED
    return arg is not None and not is_known and called_name(parent(arg)) == "add_weight"


def drop_listings(names: Names) -> Changes:
    """A layer of Keras 3 lists the variables that it is given, and has no list to add them to."""
    for draft, file in names.files.items():
        for each in walk_statements(file.source.body):
            if isinstance(each, nodes.ExprStmt | nodes.AugAssign) and _ADDS_OWN.fullmatch(
                each.text
            ):
                removed = editing.remove_statement(each) if siblings(each)[1:] else []
                yield draft, change(removed or [editing.replace(each, "pass")])


def keep_attribute_dicts(route: Route, names: Names) -> Changes:
    """A layer of Keras 3 copies a dict into one of its own, whose keys are no attributes."""
    if not names.mentions(_ATTRIBUTE_DICTS):
        return
    for draft, file in names.files.items():
        for layer in walk(file.source):
            if not names.receivers.derives_from(layer, LAYER):
                continue
            owners = {x.value.text for x in walk(layer) if isinstance(x, nodes.Attribute)}
            for node in walk(layer):
                match node:
                    case nodes.Assign(
                        targets=[nodes.Attribute(value=nodes.Name(id="self")) as target],
                        value=nodes.Name() | nodes.Attribute() as value,
                    ) if target.text in owners and not names.receivers.is_a(value, LAYER):
                        given = f'(self, "{target.attr.id}", {value.text})'
                        edits = respelled(route, file, node, "keras2_layers.set_attribute", given)
                        yield draft, change(edits)


def compare_weights_with_none(route: Route, names: Names) -> Changes:
    """A variable of 1.x counted as true, so `if self.bias:` asked whether there is one."""
    for draft, file in names.files.items() if route.source.tensorflow.is_1x else ():
        for layer in walk(file.source):
            if not isinstance(layer, nodes.ClassDef):
                continue
            weights = {
                each.targets[0].text
                for each in walk(layer)
                if isinstance(each, nodes.Assign) and each.value
                if called_name(each.value) == "add_weight"
            }
            for node in walk(layer):
                if isinstance(node, nodes.Attribute) and node.text in weights and _is_tested(node):
                    yield draft, change([editing.insert_after(node, " is not None")])


def _is_tested(node: nodes.Node) -> bool:
    around = parent(node)
    if isinstance(around, nodes.Branch | nodes.IfExp):
        return around.test is node
    if isinstance(around, nodes.UnaryOp):
        return around.op == "not"
    return isinstance(around, nodes.BoolOp) and _is_tested(around)


def _layer_around(names: Names, call: nodes.Node) -> nodes.ClassDef | None:
    classes = (each for each in ancestors(call) if isinstance(each, nodes.ClassDef))
    return next((each for each in classes if names.receivers.derives_from(each, LAYER)), None)


def _is_listed(layer: nodes.ClassDef, variable: nodes.Call) -> bool:
    """Keras 2.2 trained only the variables that a layer put into its list."""
    target = bound_target(variable)
    listings = (x for x in walk_statements(layer.body) if _LISTS_WEIGHTS.match(x.text))
    parts = (each for statement in listings for each in walk(statement))
    return any(target is None or each.text == target.text for each in parts)


def _has_own_use(layer: nodes.ClassDef) -> bool:
    members = (node.attr.id for node in walk(layer) if isinstance(node, nodes.Attribute))
    return any(each in _OWN_MEMBERS or each.startswith("scatter_") for each in members)
