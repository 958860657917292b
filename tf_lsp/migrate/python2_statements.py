"""The statements of Python 2: `print x`, `raise E, "why"` and `except E, error`."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import Final

from tf_lsp.fixes import editing
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.renaming import Changes, change
from tf_lsp.migrate.route import Route
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import walk

_PRINT: Final = re.compile(
    r"(?s)(?P<header>(?:(?:if|elif|else|for|while)\b.*?:\s*)?)print\b\s*"
    r"(?:>>\s*(?P<file>[\w.]+)\s*,?\s*)?(?P<values>.*?)\s*(?P<comma>,?)"
)
_RAISE: Final = re.compile(r"(?s)raise ([\w.]+)\s*,\s*(.*)")
_EXCEPT: Final = re.compile(r"except ([\w.]+|\(.*\))\s*,\s*([a-z_]\w*)\s*:")
WAS_PYTHON_2: Final = "A file was written for Python 2, and its statements were ported"
_WAY_OUT: Final = "Check its bytes and texts, its pickles, and the imports within its package."


def port_statements(route: Route, names: Names) -> Changes:
    """What else changed with Python 3 is not all seen, so each such file is left to check."""
    if route.source.tensorflow.is_2x:
        return
    for draft, file in names.files.items():
        edits = list(_edits(file.source))
        if not edits:
            continue
        if all(each.cause != WAS_PYTHON_2 for each in draft.marks):
            draft.leave(WAS_PYTHON_2, _WAY_OUT, edits[0].start)
        bare = (x for x in walk(file.source) if isinstance(x, nodes.ExprStmt) and x.text == "print")
        edits += (editing.insert_after(each, "()") for each in bare)
        yield from ((draft, change([each])) for each in edits)


def _edits(source: nodes.Source) -> Iterator[nodes.Edit]:
    statements: list[nodes.Node] = [each for each in source.unparsed if each.reason == "syntax"]
    if re.search(r"print *>>|except .*,", source.text):
        # Today's grammar takes these, with another meaning.
        statements += (
            x
            for x in walk(source)
            if re.match(r"print *>>|except ", x.text) and isinstance(x, nodes.Stmt | nodes.Handler)
        )
    for each in statements:
        if found := _EXCEPT.match(each.text):
            yield editing.replace(
                each, f"except {found[1]} as {found[2]}:{each.text[found.end() :]}"
            )
        elif (text := _as_call(each.text)) and _parses(text):
            yield editing.replace(each, text)


def _as_call(statement: str) -> str | None:
    if found := _RAISE.fullmatch(statement):
        return f"raise {found[1]}({found[2]})"
    if not (found := _PRINT.fullmatch(statement)):
        return None
    options = (found["comma"] and 'end=" "', found["file"] and f"file={found['file']}")
    return f"{found['header']}print({', '.join(filter(None, (found['values'], *options)))})"


def _parses(statement: str) -> bool:
    try:
        ast.parse(f"if 0: 0\n{statement}")
    except SyntaxError:
        return False
    return True
