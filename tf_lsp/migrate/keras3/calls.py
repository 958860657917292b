"""Finding calls of the library, and pointing them at a helper module."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Final

from tf_lsp.fixes import editing
from tf_lsp.fixes.templates import call_of
from tf_lsp.migrate.helpers import HELPERS
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.past import defining
from tf_lsp.migrate.receivers import MODEL
from tf_lsp.migrate.renaming import redirected
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.migrate.spelling import spell_path
from tf_lsp.names.bindings import FileBindings, Reference
from tf_lsp.names.reading import LIBRARIES
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import ancestors, walk

_KNOWN_ROOTS: Final = frozenset({*LIBRARIES, *HELPERS})
# These tell the framework by a tensor's class, and know neither the tensors nor weights of Keras 3.
EINOPS: Final = tuple(f"einops.{name}" for name in ("rearrange", "repeat", "reduce", "einsum"))


def respelled(
    route: Route, file: FileBindings, node: nodes.Node, path: str, after: str = ""
) -> list[nodes.Edit]:
    """Put the name in the node's place, with the import that it needs."""
    found = spell_path(route, file, node, path)
    return [editing.replace(node, found.text + after), *found.edits] if found else []


def to_helper(
    route: Route, file: FileBindings, reference: Reference, path: str, *, moves_import: bool = True
) -> list[nodes.Edit]:
    """A name that the file imports by itself changes in that import, for all of its uses."""
    binding = reference.binding
    is_own = binding in file.own and isinstance(binding.statement, nodes.ImportFrom)
    is_namesake = reference.node.text == binding.name == path.rpartition(".")[2]
    if moves_import and is_own and is_namesake and binding.alias and binding.alias.text != "*":
        return redirected(route, file, {binding: path})
    return respelled(route, file, reference.node, path)


def as_function(route: Route, file: FileBindings, call: nodes.Call, path: str) -> list[nodes.Edit]:
    """`model.save(name)` becomes `helper.save(model, name)`."""
    assert isinstance(call.func, nodes.Attribute)
    edits, owner = respelled(route, file, call.func, path), call.func.value.text
    if not call.args:
        return edits and [*edits, *editing.add_argument(call, owner)]
    return edits and [*edits, editing.insert_before(call.args[0], f"{owner}, ")]


def wrapped(route: Route, file: FileBindings, node: nodes.Node, path: str) -> list[nodes.Edit]:
    """`value` becomes `helper.function(value)`."""
    found = spell_path(route, file, node, path)
    return [*editing.wrap(node, f"{found.text}(", ")"), *found.edits] if found else []


def called_first(
    route: Route, file: FileBindings, places: Iterable[nodes.Node], path: str
) -> list[nodes.Edit]:
    """A helper's function is called at the top level, before any of the places can run."""
    first = min(places, key=lambda each: each.span.start, default=None)
    outermost = first and ancestors(first)[-1]
    found = outermost and spell_path(route, file, outermost, path)
    if not outermost or not found:
        return []
    added = editing.insert_statement_before(outermost, f"{found.text}()")
    return added and [*found.edits, *added]


def path_of(file: FileBindings, node: nodes.Node) -> str:
    """The release-neutral name of what the node stands for, in a library or a helper."""
    found = (x for x in file.references if x.node is node and x.binding.root in _KNOWN_ROOTS)
    return next((public_name(each.path) for each in found), "")


def library_calls(file: FileBindings) -> Iterator[tuple[nodes.Call, str]]:
    """Each with the release-neutral name of what is called."""
    for reference in file.references:
        if call := call_of(reference.node):
            yield call, public_name(reference.path)


def keywords_of(call: nodes.Call) -> dict[str, nodes.Arg]:
    return {arg.keyword.id: arg for arg in call.args if arg.keyword}


def positional_of(call: nodes.Call) -> list[nodes.Arg]:
    return [arg for arg in call.args if not arg.keyword and not arg.star]


def argument_of(call: nodes.Call, index: int, name: str) -> nodes.Arg | None:
    return keywords_of(call).get(name) or next(iter(positional_of(call)[index:]), None)


def method_calls(file: FileBindings, *names: str) -> Iterator[tuple[nodes.Call, nodes.Attribute]]:
    """The functions of libraries and helpers are left out."""
    functions = {x.node for x in file.references if x.binding.root in _KNOWN_ROOTS}
    for node in walk(file.source):
        match node:
            case nodes.Call(func=nodes.Attribute() as method) if method.attr.id in names:
                if method not in functions:
                    yield node, method


def compilations(names: Names, file: FileBindings) -> Iterator[nodes.Call]:
    for call, method in method_calls(file, "compile"):
        is_own = any(defining("compile") in each for each in names.receivers.traits(method.value))
        is_shared = path_of(file, getattr(method.value, "func", call)).startswith("keras2_models.")
        if call.args and not is_own and (is_shared or names.receivers.is_a(method.value, MODEL)):
            yield call


def decorated(
    route: Route, file: FileBindings, function: nodes.FunctionDef, path: str
) -> list[nodes.Edit]:
    """The helper's decorator goes innermost, and only once."""
    found = spell_path(route, file, function, path)
    if found is None or any(each.text.endswith(found.text) for each in function.decorators):
        return []
    source = function.source
    start = source.text.rindex("def", 0, function.name.span.start)
    indent = source.text[source.text.rfind("\n", 0, start) + 1 : start]
    return [editing.edit(source, start, start, f"@{found.text}\n{indent}"), *found.edits]
