"""Code that pandas 2 and 3 refuse, or that no longer changes the table."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from tf_lsp.fixes import editing
from tf_lsp.fixes.places import function_around, is_stored
from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.flows import reached
from tf_lsp.migrate.keras3.calls import argument_of, keywords_of, positional_of
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.neighbours.arguments import respelled_text
from tf_lsp.migrate.neighbours.calls import FRAME, SERIES, is_foreign, is_table, text_of
from tf_lsp.migrate.neighbours.sites import Edits, Site
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name
from tf_lsp.syntax.tree import ancestors, children, dotted_name, parent, walk

_FILLS: Final = {"ffill": "ffill", "pad": "ffill", "bfill": "bfill", "backfill": "bfill"}
_CHANGE_VALUES: Final = ("fillna", "replace", "interpolate", "clip", "ffill", "bfill", "where")
_SKIPPED_TEXT: Final = ("mean", "median", "std", "var")
_SET_DTYPE: Final = ("infer_objects", "astype")
_UNITS: Final = {"H": "h", "T": "min", "S": "s", "L": "ms"}
_ENDS: Final = {"M": "ME", "Q": "QE", "A": "YE", "Y": "YE"}
_TAKE_FREQUENCY: Final = ("table.resample", "table.asfreq", "pandas.date_range", "pandas.Grouper")
_OBJECT: Final = re.compile(r"""object|["'](object|O)["']""")
_NEW_AXIS: Final = re.compile(r": *, *(None|\w+\.newaxis)")
_LOCATORS: Final = ("loc", "iloc")
_NUMBER: Final = re.compile(r"-?[\d.]+|True|False|\w+\.(nan|NaN)")


def port_table_call(site: Site, call: nodes.Call, name: str) -> Iterator[Edits]:
    keywords = keywords_of(call)
    if name in _TAKE_FREQUENCY:
        given = argument_of(call, 0 if name.startswith("table.") else 3, "freq")
        yield _frequency(given.value) if given else []
    elif name in ("pandas.read_csv", "pandas.read_table"):
        if "squeeze" in keywords and keywords["squeeze"].value.text == "True":
            removed = editing.remove_argument(call, keywords["squeeze"])
            yield [*removed, editing.insert_after(call, '.squeeze("columns")')]
    elif name == "pandas.value_counts" and len(positional_of(call)) == 1:
        first = positional_of(call)[0]
        made = site.respelled(call.func, "pandas.Series", f"({first.text}).value_counts")
        yield made and [*made, *editing.remove_argument(call, first)]
    elif name == "pandas.set_option" and re.search(r"max_colwidth\W, *-1\)", call.text):
        yield [editing.replace(call.args[1].value, "None")]
    elif name.startswith("table.") and isinstance(call.func, nodes.Attribute):
        yield _assigned(site.names, call, call.func) or _method(site, call, call.func)


def _frequency(value: nodes.Node) -> Edits:
    found = re.fullmatch(r"(\d*)([A-Z])", text_of(value) or "")
    unit = (_UNITS | _ENDS).get(found[2]) if found else None
    return respelled_text(value, found[1] + unit) if found and unit else []


def _method(site: Site, call: nodes.Call, method: nodes.Attribute) -> Edits:
    name, owner, keywords = method.attr.id, method.value, keywords_of(call)
    given, is_of_text = positional_of(call), owner.text.endswith(".str")
    if name == "fillna" and "method" in keywords and not given:
        fill = _FILLS.get(text_of(keywords["method"].value) or "")
        removed = editing.remove_argument(call, keywords["method"])
        return [editing.replace(method.attr, fill), *removed] if fill else []
    if name == "fillna" and "inplace=True" in call.text.replace(" ", ""):
        is_variable = dotted_name(owner) and isinstance(parent(call), nodes.ExprStmt)
        return site.wrapped(owner, "v1_pandas.widening") if is_variable else []
    if name == "as_matrix" and not call.args and not site.names.mentions(r"\bRotation\b"):
        return [editing.replace(method.attr, "to_numpy")]
    if name == "ravel" and not call.args and is_table(site.names, owner, SERIES):
        return [editing.replace(method.attr, "to_numpy")]
    if name in ("any", "all") and len(given) == 1:
        is_test = called_name(owner) in ("isna", "isnull", "notna", "notnull", "isin")
        is_sure = is_test or is_table(site.names, owner)
        return [editing.insert_before(given[0], "axis=")] if is_sure else []
    if name in ("split", "rsplit") and is_of_text and len(given) == 2:
        return [editing.insert_before(given[1], "n=")]
    if not site.had_old_defaults:
        return []
    if name == "replace" and is_of_text and len(given) == 2 and "regex" not in keywords:
        pattern = text_of(written_as(given[0].value)) or ""
        is_pattern = len(pattern) > 1 and re.search(r"[\\\[(|*+?^$]", pattern)
        return editing.add_argument(call, "regex=True") if is_pattern else []
    if name == "replace" and "inplace" not in keywords and _puts_numbers(call):
        is_done = getattr(getattr(parent(call), "attr", None), "id", "") in _SET_DTYPE
        return [] if is_done else [editing.insert_after(call, ".infer_objects()")]
    if name in _SKIPPED_TEXT and not call.args and _may_cover_text(site.names, call, owner):
        return editing.add_argument(call, "numeric_only=True")
    return []


def _may_cover_text(names: Names, call: nodes.Call, owner: nodes.Node) -> bool:
    """Whole groups, or the table whose gaps the result fills."""
    taker = parent(parent(call) or call)
    fills = called_name(taker) == "fillna" and is_table(names, owner, FRAME)
    return fills or (called_name(owner) == "groupby" and _is_whole_table(names, owner))


def _is_whole_table(names: Names, grouping: nodes.Node) -> bool:
    method = getattr(grouping, "func", None)
    return isinstance(method, nodes.Attribute) and not is_table(names, method.value, SERIES)


def _puts_numbers(call: nodes.Call) -> bool:
    """Numbers in place of words made a column numeric. Now it stays one of objects."""
    old, new = argument_of(call, 0, "to_replace"), argument_of(call, 1, "value")
    if old is None:
        return False
    before, after = written_as(old.value), written_as((new or old).value)
    has_words = any(text_of(each) is not None for each in walk(before))
    if new is None:
        values = [each.value for each in walk(after) if isinstance(each, nodes.DictItem)]
    else:
        values = list(after.items) if isinstance(after, nodes.Display) else [new.value]
    return has_words and any(_NUMBER.fullmatch(each.text) for each in values)


def _assigned(names: Names, call: nodes.Call, method: nodes.Attribute) -> Edits:
    """`table["a"].fillna(0, inplace=True)` now changes a copy of the column."""
    flag, owner = keywords_of(call).get("inplace"), method.value
    if not flag or flag.value.text != "True" or not isinstance(parent(call), nodes.ExprStmt):
        return []
    is_retyped = method.attr.id == "replace" and _puts_numbers(call) and _is_own_variable(owner)
    if method.attr.id not in _CHANGE_VALUES or not (is_retyped or _is_column(names, owner)):
        return []
    return [editing.insert_before(call, f"{owner.text} = "), *editing.remove_argument(call, flag)]


def _is_own_variable(node: nodes.Node) -> bool:
    """It is set where it is used, so no caller waits for the change."""
    scope = function_around(node) or node.source
    targets = (x for each in walk(scope) if isinstance(each, nodes.Assign) for x in each.targets)
    return isinstance(node, nodes.Name) and any(each.text == node.text for each in targets)


def _is_column(names: Names, node: nodes.Node) -> bool:
    if isinstance(node, nodes.Attribute):
        return is_table(names, node.value, FRAME)
    if not isinstance(node, nodes.Subscript) or not is_foreign(names, node.value):
        return False
    if node.value.text.endswith("loc") or "(" in node.text:
        return False
    key = written_as(node.index)
    is_named = isinstance(key, nodes.Name) and all("str" in x for x in names.receivers.traits(key))
    return is_named or text_of(key) is not None


def port_table_syntax(site: Site, node: nodes.Node) -> Iterator[Edits]:
    names = site.names
    match node:
        case nodes.Assign(targets=[nodes.Subscript() as target], value=nodes.Expr() as value):
            yield _unchained(names, target) or _widened(site, target, value)
            yield from _writable(site, target.value)
        case nodes.AugAssign(target=target):
            if isinstance(target, nodes.Subscript):
                yield _unchained(names, target) or _widened(site, target, node)
            yield from _writable(site, target)
        case nodes.Call(args=[only]) if node.func.text.endswith("random.shuffle"):
            yield from _writable(site, only.value)
        case nodes.Compare(left=nodes.Attribute() as left, ops=["==" | "!=" as op]):
            is_dtype = left.attr.id in ("dtype", "dtypes") and _is_column(names, left.value)
            if is_dtype and _OBJECT.fullmatch(node.comparators[0].text):
                test = "in" if op == "==" else "not in"
                yield [editing.replace(node, f'{left.text} {test} ("object", "str")')]
        case nodes.Subscript(index=nodes.Constant(value=int())) if _is_named_row(names, node.value):
            yield [editing.insert_after(node.value, ".iloc")]
        case nodes.Subscript(value=column, index=index) if is_table(names, column, SERIES):
            # Neither was ever a label.
            if re.fullmatch(r"-\d+", index.text):
                yield [editing.insert_after(column, ".iloc")]
            elif _NEW_AXIS.fullmatch(index.text):
                yield [editing.insert_after(column, ".to_numpy()")]
        case nodes.Subscript(value=column, index=index) if _NEW_AXIS.fullmatch(index.text):
            if _may_be_column(names, column):
                yield site.wrapped(column, "v1_pandas.without_labels")


def _may_be_column(names: Names, node: nodes.Node) -> bool:
    """Of an unknown object, by its name or in a loop over `items`."""
    loops = (each for each in ancestors(node) if isinstance(each, nodes.For))
    over_items = (each for each in loops if called_name(each.iter) in ("items", "iteritems"))
    is_item = any(x.text == node.text for it in over_items for x in children(it.target)[1:])
    origin = written_as(node)
    is_named = isinstance(origin, nodes.Subscript) and _is_column(names, origin)
    return is_foreign(names, node) and (is_item or is_named)


def _unchained(names: Names, target: nodes.Subscript) -> Edits:
    """`table["a"][row] = 0` now changes a copy of the column."""
    column, way = target.value, "loc"
    if isinstance(column, nodes.Attribute) and column.attr.id in ("loc", "iloc"):
        way, column = column.attr.id, column.value
    elif isinstance(target.index, nodes.Slice):
        way = "iloc"
    if not isinstance(column, nodes.Subscript) or not is_table(names, column.value, FRAME):
        return []
    if not _is_column(names, column):
        return []
    table, key = column.value.text, column.index.text
    key = key if way == "loc" else f"{table}.columns.get_loc({key})"
    return [editing.replace(target, f"{table}.{way}[{target.index.text}, {key}]")]


def _is_named_row(names: Names, node: nodes.Node) -> bool:
    """A number was a position in a row whose labels are words. Now it is a missing label."""
    if isinstance(node, nodes.Subscript):
        is_one = node.value.text.endswith(".iloc") and re.fullmatch(r"-?\w+", node.index.text)
        is_row = bool(is_one) and is_table(names, getattr(node.value, "value", node), FRAME)
    else:
        loops = (each for each in ancestors(node) if isinstance(each, nodes.For))
        over_rows = (each for each in loops if called_name(each.iter) == "iterrows")
        is_row = any(x.text == node.text for it in over_rows for x in children(it.target)[1:])
    is_read = not is_stored(parent(node) or node)
    return is_row and is_read and not names.mentions(r"header *= *None")


def _widened(site: Site, target: nodes.Subscript, value: nodes.Node) -> Edits:
    """A column took the type of what was stored in it. Now it refuses another."""
    locator = target.value
    if not isinstance(locator, nodes.Attribute) or locator.attr.id not in _LOCATORS:
        return []
    table, index = locator.value, target.index
    if called_name(table) == "widening" or not is_foreign(site.names, table):
        return []
    # A whole number fits the column that is compared with a number, and a gap fits any.
    key = index.items[-1].text if isinstance(index, nodes.Display) and index.items else "?"
    is_numeric = re.search(rf"\[{re.escape(key)}\] *[<>]=? *-?\d", index.text)
    fits = (is_numeric and value.text.isdigit()) or value.text.lower().endswith(".nan")
    return [] if fits else site.wrapped(table, "v1_pandas.widening")


def _writable(site: Site, changed: nodes.Node) -> Iterator[Edits]:
    """The array of a table is now read-only."""

    def viewed(node: nodes.Node) -> Iterator[nodes.Node]:
        if isinstance(node, nodes.Subscript):
            yield node.value
        elif called_name(node) == "reshape" and isinstance(node, nodes.Call):
            yield getattr(node.func, "value", node)
        else:
            yield from site.flows.same_as(node)

    for each in reached([changed], viewed):
        member = each.func if isinstance(each, nodes.Call) and not each.args else each
        wanted = "values" if member is each else "to_numpy"
        if not isinstance(member, nodes.Attribute) or member.attr.id != wanted:
            continue
        # A copy of what is changed on the spot would lose the change.
        is_held = each.line is not changed.line and each.source is site.file.source
        if is_held and member.value.text != "self" and is_foreign(site.names, member.value):
            yield [editing.insert_after(each, ".copy()")]
