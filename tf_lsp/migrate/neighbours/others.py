"""The calls and idioms of NumPy and the smaller neighbours that no table can describe."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from tf_lsp.fixes import editing
from tf_lsp.fixes.places import is_stored
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.flows import reached
from tf_lsp.migrate.keras3.calls import argument_of, keywords_of, positional_of
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.neighbours.arguments import respelled_text
from tf_lsp.migrate.neighbours.calls import is_foreign, text_of
from tf_lsp.migrate.neighbours.sites import Edits, Site
from tf_lsp.migrate.one_item_arrays import is_whole_number
from tf_lsp.migrate.past import HAS_AXES, array_of, of_rank
from tf_lsp.migrate.receivers import ARRAY
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import ancestors, parent, walk

_WRITE_PICTURES: Final = ("imageio.imwrite", "imageio.imsave", "skimage.io.imsave")
_FOLDS: Final = ("sklearn.model_selection.KFold", "sklearn.model_selection.StratifiedKFold")
_WRITES_HDF5: Final = re.compile(r"\.(create|require)_(dataset|group)\(")
_FROM_NUMPY: Final = re.compile(r"(np|numpy)\.\w+\(")


def port_call(site: Site, call: nodes.Call, name: str) -> Edits:
    if any(each.star for each in call.args):
        return []
    keywords, given = keywords_of(call), positional_of(call)
    match name:
        case "yaml.load" | "yaml.load_all" if len(call.args) == 1:
            return site.respelled(call.func, name.replace("load", "full_load"))
        case "pickle.load" if len(call.args) == 1:
            edits = _opened_for_bytes(call.args[0].value)
            return edits and [*edits, *editing.add_argument(call, 'encoding="latin1"')]
        case "pickle.dump" if given[1:]:
            return _opened_for_bytes(given[1].value)
        case "h5py.File" if len(given) == 1 and "mode" not in keywords:
            writes = _WRITES_HDF5.search(site.file.source.text)
            return editing.add_argument(call, 'mode="a"') if writes else []
        case "numpy.load" if "allow_pickle" not in keywords and len(given) < 3:
            # Both make sense only for pickled objects.
            is_pickle = "encoding" in keywords or _member_of(call) == "item"
            return editing.add_argument(call, "allow_pickle=True") if is_pickle else []
        case "numpy.reshape" if "newshape" in keywords and len(given) == 1 == len(keywords):
            return [editing.replace(keywords["newshape"], keywords["newshape"].value.text)]
        case "numpy.sum" if len(call.args) == 1 and _is_generator(call.args[0].value):
            return [editing.replace(call.func, "sum")]
        case "sklearn.metrics.mean_squared_error" if "squared=False" in call.text.replace(" ", ""):
            root = site.respelled(call.func, "sklearn.metrics.root_mean_squared_error")
            return root and [*root, *editing.remove_argument(call, keywords.get("squared"))]
        case "sklearn.preprocessing.MinMaxScaler" if limits := argument_of(
            call, 0, "feature_range"
        ):
            is_list = getattr(written_as(limits.value), "kind", None) == "list"
            return editing.wrap(limits.value, "tuple(", ")") if is_list else []
        case _ if name in _FOLDS and len(given) < 2:
            is_shuffled = "shuffle" in keywords and keywords["shuffle"].value.text != "False"
            return (
                [] if is_shuffled else editing.remove_argument(call, keywords.get("random_state"))
            )
        case "plot.subplot" if len(given) == 1 and (text_of(given[0].value) or "").isdigit():
            return [editing.replace(given[0].value, given[0].value.text[1:-1])]
        case "networkx.adjacency_matrix" if site.had_old_defaults:
            # `*` of today's sparse array is no longer the product of matrices.
            is_done = (called_name(parent(parent(call) or call)) or "").endswith("_matrix")
            return [] if is_done else site.wrapped(call, "scipy.sparse.csr_matrix")
        case _ if name in _WRITE_PICTURES and site.had_old_defaults and given[1:]:
            return _writing(site, call, given[1].value)
    return _method(site, call, call.func, name) if isinstance(call.func, nodes.Attribute) else []


def _opened_for_bytes(file: nodes.Node) -> Edits:
    """Only Python 2 kept pickles in files of text, and their texts are of its kind."""
    blocks = (each for each in ancestors(file) if isinstance(each, nodes.With))
    named = (
        x.context for it in blocks for x in it.items if x.target and x.target.text == file.text
    )
    opening = next(named, written_as(file))
    if not isinstance(opening, nodes.Call) or opening.func.text != "open":
        return []
    if len(opening.args) == 1 == len(positional_of(opening)):
        return editing.add_argument(opening, '"rb"')
    mode = argument_of(opening, 1, "mode")
    is_text = mode and len(opening.args) == 2 and text_of(mode.value) in ("r", "w")
    return respelled_text(mode.value, f"{text_of(mode.value)}b") if mode and is_text else []


def _member_of(node: nodes.Node) -> str | None:
    around = parent(node)
    return around.attr.id if isinstance(around, nodes.Attribute) else None


def _is_generator(node: nodes.Node) -> bool:
    return isinstance(node, nodes.Comprehension) and node.kind == "generator"


def _writing(site: Site, call: nodes.Call, picture: nodes.Node) -> Edits:
    seen = site.names.receivers.traits(picture)
    if "uint8" in written_as(picture).text or (seen and all(array_of("uint8") in x for x in seen)):
        return []
    helper = site.respelled(call.func, "v1_numpy.write_picture")
    return helper and [*helper, editing.insert_before(call.args[0], f"{call.func.text}, ")]


def _method(site: Site, call: nodes.Call, method: nodes.Attribute, name: str) -> Edits:
    match name:
        case "plot.gca" if "projection" in keywords_of(call):
            is_function = any(each.node is method for each in site.file.references)
            return [editing.replace(method.attr, "subplot" if is_function else "add_subplot")]
        case "plot.set_xticks" | "plot.set_yticks" if len(given := positional_of(call)) == 2:
            # The second argument was `minor`, and is now the labels.
            is_flag = re.fullmatch(r"True|False|[\d.]+|len\(.*\) *//? *\d+", given[1].value.text)
            return [editing.insert_before(given[1], "minor=")] if is_flag else []
        case "plot.set_window_title" if method.value.text.endswith("canvas"):
            return [editing.insert_after(method.value, ".manager")]
        case "plot.tostring_rgb":
            pixels = f"({method.value.text}.buffer_rgba())[..., :3].tobytes"
            return site.respelled(method, "numpy.asarray", pixels)
        case "picture.textsize" if positional_of(call):
            corner = editing.insert_before(call.args[0], "(0, 0), ")
            return [editing.replace(method.attr, "textbbox"), corner, _far_corner(call)]
        case "picture.getsize" if call.args:
            return [editing.replace(method.attr, "getbbox"), _far_corner(call)]
        case "estimator.get_feature_names" if not call.args:
            renamed = editing.replace(method.attr, "get_feature_names_out")
            return [renamed, editing.insert_after(call, ".tolist()")]
    return []


def _far_corner(call: nodes.Call) -> nodes.Edit:
    return editing.insert_after(call, "[2:]")


def port_syntax(site: Site, node: nodes.Node) -> Iterator[Edits]:
    names = site.names
    match node:
        case nodes.Compare(ops=["==" | "!=" as op], comparators=[nodes.Display(items=[]) as empty]):
            if empty.kind == "list" and _may_be_array(site, node.left):
                yield [editing.replace(node, f"len({node.left.text}) {op} 0")]
        case nodes.Subscript(index=nodes.Name() | nodes.Display() | nodes.BinOp() as index):
            if "slice(" in node.source.text and _is_list_of_slices(written_as(index)):
                yield editing.wrap(index, "tuple(", ")")
        case nodes.Subscript(value=nodes.Attribute(attr=nodes.Identifier(id="cast")) as cast):
            call = parent(node)
            if cast.text == "np.cast" and isinstance(call, nodes.Call) and len(call.args) == 1:
                dtype = editing.add_argument(call, f"dtype={node.index.text}")
                yield [editing.replace(node, "np.array"), *dtype]
        case nodes.AugAssign(op="+" | "-" | "*"):
            yield _beyond_a_byte(site, node.value, node.target)
        case nodes.BinOp(op="+" | "-" | "*" | "/" | "//" | "%" | "**" | "<<"):
            if node.op != "/":
                yield _beyond_a_byte(site, node.left, node.right)
                yield _beyond_a_byte(site, node.right, node.left)
            yield _in_single_precision(names, node.left, node.right)
            yield _in_single_precision(names, node.right, node.left)
        case nodes.Call(func=nodes.Name(id="open")) if mode := argument_of(node, 1, "mode"):
            if "U" in (text := text_of(mode.value) or ""):
                yield respelled_text(mode.value, text.replace("U", "") or "r")
        case nodes.Call(func=nodes.Attribute(attr=nodes.Identifier(id="ptp")) as method):
            is_function = any(each.node is method for each in site.file.references)
            if not is_function and "ptp" not in names.receivers.defined:
                owner = method.value.text + (", " if node.args else "")
                opening = editing.edit(node.source, method.span.end, method.span.end + 1, "")
                yield [*site.respelled(method, "numpy.ptp", f"({owner}"), opening]
        case nodes.Attribute(attr=nodes.Identifier(id="value")) if _is_hdf5_data(site, node.value):
            yield [editing.edit(node.source, node.value.span.end, node.span.end, "[()]")]
        case nodes.Attribute(attr=nodes.Identifier(id="A")) if _may_be_sparse(site, node):
            yield site.respelled(node, "v1_numpy.dense", f"({node.value.text})")


def _may_be_array(site: Site, node: nodes.Node) -> bool:
    """An array now refuses to be compared with a list of another length."""
    seen = site.names.receivers.traits(node)
    if any("NoneType" in each or "None" in each for each in seen):
        return False
    held = [each.text for each in site.flows.held(node)]
    is_made_so = any(map(_FROM_NUMPY.match, held))
    return "None" not in held and (is_made_so or any(ARRAY.classes[0] in each for each in seen))


def _is_list_of_slices(index: nodes.Node) -> bool:
    first = index
    while isinstance(first, nodes.BinOp):
        first = first.left
    is_list = getattr(first, "kind", None) == "list"
    return is_list and any(called_name(each) == "slice" for each in walk(index))


def _in_single_precision(names: Names, array: nodes.Node, number: nodes.Node) -> Edits:
    """A number of NumPy's now widens an array to its own dtype, which TensorFlow then refuses."""
    arrays, numbers = names.receivers.traits(array), names.receivers.traits(number)
    is_single = arrays and all({array_of("float32"), HAS_AXES} <= each for each in arrays)
    is_double = numbers and all({array_of("float64"), of_rank(0)} <= each for each in numbers)
    is_done = called_name(number) == "float"
    return editing.wrap(number, "float(", ")") if is_single and is_double and not is_done else []


def _beyond_a_byte(site: Site, given: nodes.Node, number: nodes.Node) -> Edits:
    """A whole number of Python widened one `uint8`, and an array of them if it needed to."""
    seen = site.names.receivers.traits(given)
    if not seen or any(array_of("uint8") not in each for each in seen):
        return []
    if called_name(given) == "int" or called_name(number):
        return []
    if all(of_rank(0) in each for each in seen):
        # A sum that is kept in a variable starts as a whole number.
        is_whole = any(
            is_whole_number(site.names, x) for x in (number, *site.flows.same_as(number))
        )
        return editing.wrap(given, "int(", ")") if is_whole else []
    text = written_as(number).text
    if not re.fullmatch(r"-?\d+", text) or 0 <= (value := int(text)) < 2**8:
        return []
    bits = next((each for each in (16, 32) if abs(value) < 2 ** (each - (value < 0))), 64)
    return site.wrapped(number, f"numpy.{'uint' if value > 0 else 'int'}{bits}")


def _is_hdf5_data(site: Site, node: nodes.Node) -> bool:
    def holders(each: nodes.Node) -> Iterator[nodes.Node]:
        if isinstance(each, nodes.Subscript):
            yield each.value
        elif isinstance(each, nodes.Call) and called_name(each) == "get":
            yield getattr(each.func, "value", each)
        else:
            yield from site.flows.same_as(each)

    files = {parent(each.node) for each in site.file.references if each.path == "h5py.File"}
    return bool(files) and not files.isdisjoint(reached([node], holders))


def _may_be_sparse(site: Site, member: nodes.Attribute) -> bool:
    """A sparse matrix has lost its `A`, which the dense one of a sum still has."""
    names, owner = site.names, member.value
    if is_stored(member) or names.receivers.may_set("A") or not is_foreign(names, owner):
        return False
    is_module = any(each.node is member for each in site.file.references)
    is_dense = called_name(owner) in ("sum", "mean", "todense")
    return not is_module and not is_dense and names.mentions(r"\bscipy(\.| import )sparse\b")
