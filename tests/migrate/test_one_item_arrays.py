"""An array of one item where a number must stand, which NumPy 2.4 refuses."""

import pytest

from tests.migrate.test_engine import ported

START = """import math
import numpy as np
import tensorflow as tf
model = tf.keras.Sequential([tf.keras.Input((2,)), tf.keras.layers.Dense(1)])
y = model.predict(np.ones((1, 2)))
row, table = np.zeros(3), np.zeros((3, 3))
"""


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("float(y[0])", "float(y[0].item())"),
        ("int(y * 100)", "int((y * 100).item())"),
        ("math.sqrt(y)", "math.sqrt(y.item())"),
        ("'%s: %.2f%%' % (y, y)", "'%s: %.2f%%' % (y, y.item())"),
        ("'%d' % y", "'%d' % y.item()"),
        ("for i in range(3): row[i] = y", "for i in range(3): row[i] = y.item()"),
        ("table[0, -1] = y[0]", "table[0, -1] = y[0].item()"),
        ("float(model(np.ones((1, 2))))", "float(np.asarray(model(np.ones((1, 2)))).item())"),
        (
            "def f(a): return float(a)\nf(y), f(1.5)",
            "def f(a): return float(np.asarray(a).item())\nf(y), f(1.5)",
        ),
    ],
)
def test_its_item_is_taken(before, after):
    assert ported(f"{START}{before}\n", "2.15")[1] == f"{START}{after}\n"


@pytest.mark.parametrize(
    "code",
    [
        "float(y[0, 0]), float(y.sum()), float(unknown), math.fsum(row), '%s' % y",
        "table[0] = row\nrow[:] = y[0]\nrow[row > 0] = y[0]",
        "@tf.function\ndef f(x): return float(x)\nf(tf.ones([1]))",
        "def float(x): return x\nfloat(y)",
    ],
)
def test_other_values_stay(code):
    assert ported(f"{START}{code}\n", "2.15")[1] == f"{START}{code}\n"


SESSION = """import numpy as np
import tensorflow as tf
x = tf.placeholder(tf.float32)
penalty = tf.constant(0.0, tf.float32, [1])
session, total = tf.Session(), 0.0
for step in range(int(input())):
    loss, latest = session.run([x + penalty, penalty], {x: unknown})
    total += latest
    print("%.3f" % loss)
"""


def test_a_sum_that_began_as_a_number_is_followed():
    text = ported(SESSION + 'print("%.3f" % total)\n')[1]
    assert text.endswith('print("%.3f" % np.asarray(total).item())\n')


def test_an_array_of_unknown_rank_gets_it_only_beside_a_proven_one():
    assert ported(SESSION)[1].endswith("% loss)\n")
    assert "% loss.item())" in ported(SESSION + "float(latest)\n")[1]


def test_what_a_callback_formats_gets_it_only_beside_a_proven_one():
    callback = 'def show(a, b): print("%e %f %s" % (a, np.exp(b), b))\nunknown(show)\n'
    assert ported(SESSION + callback)[1].endswith(callback)
    text = ported(SESSION + callback + "float(latest)\n")[1]
    assert "(np.asarray(a).item(), np.asarray(np.exp(b)).item(), b))" in text


@pytest.mark.parametrize(
    ("use", "item"),
    [
        ("float(%s)", "p[0]"),
        ("int(%s)", "np.argmax(p, axis=1)"),
        ("'%%.1f' %% %s", "np.round(p * 100)"),
        ("int(%s)", "tf.argmax(unknown, 1).numpy()"),
        ("int(%s)", "np.where(unknown == 1)[0]"),
    ],
)
def test_what_inference_lost_is_known_by_the_call_that_made_it(use, item):
    start = f"{START}p = unknown.predict(data)\nfloat(p[0][0]), int(np.argmax(p))\n"
    text = ported(f"{start}{use % item}\n", "2.15")[1].removeprefix(start)
    assert text in (f"{use % (item + '.item()')}\n", f"{use % f'np.asarray({item}).item()'}\n")


def test_part_of_a_prediction_is_squeezed_into_a_vector():
    code = (
        "def note(stats): stats['q'] = unknown.predict(x)[0][0] / 2\n"
        "def gather(edges, n):\n    values = np.zeros(n)\n"
        "    for i, stats in edges: values[i] = {}; values[i] = stats['n']\n"
    )
    text = ported(START + code.format("stats['q']"), "2.15")[1]
    assert text == START + code.format("np.squeeze(stats['q'])")
