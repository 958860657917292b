from textwrap import dedent

import pytest

from tf_lsp.fixes.variables import written_as
from tf_lsp.syntax import nodes
from tf_lsp.syntax.parser import parse
from tf_lsp.syntax.tree import walk


def held_by_argument(text):
    calls = (each for each in walk(parse(dedent(text))) if isinstance(each, nodes.Call))
    return written_as(next(each for each in calls if each.func.text == "use").args[0].value).text


@pytest.mark.parametrize(
    "text",
    [
        "a = made()\nuse(a)",
        "a = other()\na = made()\nb = a\na = other()\nuse(b)",
        "a = made()\na = use(a)",
        "a, b = made(), other()\nif b:\n use(a)",
        "a = made()\ndef f():\n use(a)\ndef g():\n a = other()",
        "for i in x:\n a = made()\n use(a)\n a = other()",
        "h.a = made()\nuse(h.a)",
        "class C:\n def __init__(self):\n  self.a = made()\n def f(self):\n  use(self.a)",
    ],
)
def test_the_assignment_that_reaches_a_read_is_found(text):
    assert held_by_argument(text) == "made()"


@pytest.mark.parametrize(
    "text",
    [
        "a = made()\nif x:\n a = other()\nuse(a)",
        "a = made()\na += 1\nuse(a)",
        "a = made()\nfor i in x:\n use(a)\n a = other()",
        "a = made()\nfor a in x:\n use(a)",
        "a = made()\n[use(a) for a in x]",
        "a = made()\nf = lambda a: use(a)",
        "a = made()\nif (a := other()):\n use(a)",
        "a = made()\ndef f(a):\n use(a)",
        "a = made()\ndef f():\n global a\n a = other()\nf()\nuse(a)",
        "h.a = made()\nh = other()\nuse(h.a)",
        "class C:\n def e(self):\n  self.a = made()\n def f(self):\n  use(self.a)\n"
        " def g(self):\n  self.a = other()",
    ],
)
def test_a_variable_that_may_hold_something_else_is_left_alone(text):
    assert held_by_argument(text) in ("a", "h.a", "self.a")


def test_an_attribute_is_not_taken_for_the_object_that_an_outer_scope_assigns():
    source = parse("settings = load()\ndef f():\n    return settings.width\n")
    read = next(each for each in walk(source) if each.text == "settings.width")
    assert written_as(read) is read
