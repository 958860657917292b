"""What the user's own layers, models and callbacks could do in Keras 2."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from tf_lsp.fixes import editing
from tf_lsp.fixes.places import function_around, is_stored
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.receivers import CALLBACK, LAYER, MODEL, SEQUENCE, Kind
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import walk, walk_statements

_WEIGHT_LISTS: Final = ("self.trainable_weights", "self.non_trainable_weights")
_READ_ONLY: Final = ((LAYER, "path"), (SEQUENCE, "num_batches"))
_SUPER_INIT: Final = re.compile(r"super\(.*\)\.__init__")


def update_for_keras3(names: Names) -> Changes:
    for draft, file in names.files.items():
        for node in _inside(names, file.source, CALLBACK):
            if isinstance(node, nodes.Assign) and node.value and _targets(node) == ["self.model"]:
                is_override = getattr(function_around(node), "name", node).text == "set_model"
                setter = f"{'super()' if is_override else 'self'}.set_model({node.value.text})"
                yield draft, change([editing.replace(node, setter)])
        for each in walk_statements(file.source.body):
            yield from ((draft, change(edits)) for edits in _freed_attributes(names, each))
        for node in _inside(names, file.source, MODEL):
            if isinstance(node, nodes.Call) and _SUPER_INIT.fullmatch(node.func.text):
                selves = (arg for arg in node.args[:1] if arg.text == "self")
                yield draft, change(editing.remove_argument(node, next(selves, None)))


def _freed_attributes(names: Names, cls: nodes.Stmt) -> Iterator[list[nodes.Edit]]:
    """An attribute of the class hides a property of Keras 3 that cannot be set."""
    for kind, name in _READ_ONLY:
        if not isinstance(cls, nodes.ClassDef) or not names.receivers.derives_from(cls, kind):
            continue
        stored = {x.text for x in walk(cls) if isinstance(x, nodes.Attribute) and is_stored(x)}
        methods = [each for each in cls.body if isinstance(each, nodes.FunctionDef)]
        own = (x for each in cls.body if isinstance(each, nodes.Assign) for x in _targets(each))
        if f"self.{name}" in stored and name not in (*own, *(x.name.id for x in methods)):
            line = f"{name} = None  # Keras 3 has a property of this name\n"
            yield editing.insert_statement_before(methods[0], line)


def update_weight_lists(names: Names) -> Changes:
    """The `keras` package let a layer assign its lists of weights. No `tf.keras` does."""
    for draft, file in names.files.items():
        for node in _inside(names, file.source, LAYER):
            if isinstance(node, nodes.Assign) and _targets(node)[0] in _WEIGHT_LISTS:
                private = node.targets[0].text.replace(".", "._")
                yield draft, change([editing.replace(node.targets[0], private)])


def _inside(names: Names, source: nodes.Source, kind: Kind) -> Iterator[nodes.Node]:
    for each in walk_statements(source.body):
        if names.receivers.derives_from(each, kind):
            yield from walk(each)


def _targets(assignment: nodes.Assign) -> list[str]:
    return [each.text for each in assignment.targets]
