"""Naming a file's calls of the neighbouring packages, methods included."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from tf_lsp.migrate.names import Names
from tf_lsp.names.bindings import FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import walk

FRAME: Final = "pandas.DataFrame"
SERIES: Final = "pandas.Series"

_PLOTTING: Final = re.compile(r"^(matplotlib\.pyplot|matplotlib\.pylab|pylab)\.")
# The packages whose objects' methods go by a family's name.
_FAMILIES: Final = {
    "pandas": "table",
    "matplotlib": "plot",
    "pylab": "plot",
    "PIL": "picture",
    "sklearn": "estimator",
    "threading": "thread",
}


def named_calls(names: Names, file: FileBindings) -> Iterator[tuple[nodes.Call, str]]:
    """A function by its path, and a method as `table.drop`, once for each family it may be of.

    Inference seldom knows these objects, so a rewrite by such a name must rest on a form of the
    call that nothing else has.
    """
    paths = {each.node: each.path for each in file.references}
    families = sorted({_FAMILIES[each] for each in names.imported & _FAMILIES.keys()})
    for call in (each for each in walk(file.source) if isinstance(each, nodes.Call)):
        if path := paths.get(call.func):
            yield call, _PLOTTING.sub("plot.", path)
        elif isinstance(method := call.func, nodes.Attribute):
            name = method.attr.id
            if is_table(names, method.value):
                yield call, f"table.{name}"
            elif name not in names.receivers.defined and is_foreign(names, method.value):
                yield from ((call, f"{family}.{name}") for family in families)


def is_table(names: Names, node: nodes.Node, *kinds: str) -> bool:
    seen = names.receivers.traits(node)
    return bool(seen) and not any(each.isdisjoint(kinds or (FRAME, SERIES)) for each in seen)


def is_foreign(names: Names, node: nodes.Node) -> bool:
    """Whether inference takes it for nothing of Python, NumPy, TensorFlow or the project."""
    return all(name.startswith("pandas") for each in names.receivers.traits(node) for name in each)


def text_of(node: nodes.Node | None) -> str | None:
    return node.value if isinstance(node, nodes.Constant) and isinstance(node.value, str) else None
