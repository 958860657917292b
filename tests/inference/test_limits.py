"""Hostile programs end, with no internal failure, and what follows them is still checked."""

import pytest

from tests.support.inline import analyse, findings_of
from tf_lsp.inference import limits
from tf_lsp.inference.interpreter import loops
from tf_lsp.syntax.stack import run_on_big_stack


def nested(header, depth):
    return "".join(f"{' ' * n}{header}\n" for n in range(depth)) + " " * depth + "x = 1"


PROGRAMS = {
    "repeated list": "x = [0] * 10**12\ntf.constant(x)\nfor a in x: print(a)",
    "nested repeats": "w = [[[[[[0] * 200] * 200] * 200] * 200] * 200] * 200\ntf.constant(w == w)",
    "powers": "9 ** 9 ** 9\n1 << 10**10\n'%999999999999d' % 1\nround(1, -10**12)",
    "ranges": "for i in range(10**12):\n  for j in list(range(10**12)): tf.ones([i, j])",
    "doubling calls": "".join(f"def f{n}(): f{n + 1}(); f{n + 1}()\n" for n in range(60))
    + "def f60(): pass\nf0()",
    "doubling tuples": "a = (1, 1)\n" + "a = (a, a)\n" * 200 + "{a: a == a}\ntf.concat(a, 0)",
    "doubling lists": "a, s = [1], 'ab'\n" + "a = a + a; s = s + s\n" * 200,
    "cycles": "a, d = [], {}\na.append(a)\nd[1] = d\ntf.constant(a)\nprint(a if q.x else d)",
    "doubling models": "m = tf.keras.Sequential([tf.keras.layers.Dense(3)])\n"
    + "m = tf.keras.Sequential([m, m])\n" * 60
    + "m(tf.ones([2, 3]))",
    "a model in itself": "m = tf.keras.Sequential()\nm.add(m)\nm(tf.ones([1, 2]))",
    "many runs of a long graph": "x = tf.ones([2])\n"
    + "x = x + x\n" * 1000
    + "s = tf.compat.v1.Session()\n"
    + "s.run(x)\n" * 1000,
    "a tower of classes": "class C: pass\n" + "class C(C): pass\n" * 1000,
    "recursion": "def f(): return f()\nf()",
    "nested for": nested("for i in range(10):", 60),
    "nested while": nested("while q.x():", 90),
    "elif chain": "if q.a: x = 1\n" + "".join(f"elif q.a{n}: x = {n}\n" for n in range(2000)),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_rest_of_the_file_is_still_checked(name, monkeypatch):
    monkeypatch.setattr(limits, "MODULE_STEPS", 8_000)
    monkeypatch.setattr(limits, "GRACE_STEPS", 2_000)
    text = f"import q\nimport tensorflow as tf\n{PROGRAMS[name]}\ntf.lgo\n"
    _, finding = run_on_big_stack(lambda: findings_of(analyse(text)))[-1]
    assert "lgo" in finding.node.text


def test_a_function_that_its_caller_could_not_finish_is_analysed_alone(monkeypatch):
    monkeypatch.setattr(limits, "STANDALONE_STEPS", 100)
    monkeypatch.setattr(limits, "STANDALONE_GRACE_STEPS", 10)
    callee = "def callee():\n" + "    q.x\n" * 20 + "    if q.y:\n        tf.lgo\n"
    caller = "def caller():\n" + "    q.x\n" * 25 + "    callee()\n"
    found = findings_of(analyse(f"import q\nimport tensorflow as tf\n{callee}{caller}"))
    assert [finding.node.text for _, finding in found] == ["tf.lgo"]


@pytest.mark.parametrize(("added", "passes"), [("y.numpy()", 2), ("epoch", 42)])
def test_a_long_loop_over_a_range_is_counted_only_if_it_gathers_labels(added, passes, monkeypatch):
    body = "  y = tf.reduce_sum(tf.ones([2]) * 2)\n" * 16
    text = (
        f"import tensorflow as tf\nkept = []\nfor epoch in range(40):\n{body}  kept.append({added})"
    )
    made, once = [], loops._Repetition.once
    monkeypatch.setattr(loops._Repetition, "once", lambda *x: made.append(x) or once(*x))
    analyse(text)
    assert len(made) == passes
