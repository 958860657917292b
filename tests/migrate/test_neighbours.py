"""Calls of the packages beside TensorFlow, and what the ops of 1.x let pass."""

from pathlib import Path

import pytest

from tests.migrate.test_engine import TF, ported

START = f"""{TF}import random
import h5py, imageio, yaml
import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from PIL import ImageFont
from scipy import sparse, stats
from sklearn import metrics
from sklearn.model_selection import KFold
a, m = np.arange(3.0), np.array([[1.0, 2], [3, 4]])
t = pd.DataFrame({{"a": [1, 2, 3], "b": [1.0, None, 2], "s": ["x", "y", "x"]}})
# the case
"""
CASES = Path(__file__).with_name("neighbours.txt").read_text(encoding="utf-8").splitlines()


def port(code):
    migration, text = ported(f"{START}{code}\n")
    assert not migration.leftovers
    return text.partition("# the case\n")[2].removesuffix("\n")


@pytest.mark.parametrize("case", CASES)
def test_it_is_ported(case):
    before, after = case.split(" => ")
    assert port(before) == after


@pytest.mark.parametrize(
    "code",
    [
        "np.array([1, x, y]), np.array([a, a]), np.vstack([a, a]), random.sample(x, 1)",
        "class Own:\n    def drop(self, a, b): pass\nunknown.drop(1, 2)",
        "'a'.replace('a', 'b'), x.replace('a', 'b'), t.replace(0, 1), a.any(0)",
        "t[t.a > 1].fillna(0, inplace=True)\nx['a'][0] = 1",
        "t['a'].corr(t['b']), t.groupby('s')['a'].mean(), x.shape[0].value, x == []",
        "t.loc[t['a'] > 1, 'a'] = 0\nt.loc[0, 'a'] = np.nan\nnp.ones(2, 'uint8') - 128",
        "x = t.values\nprint(x[0])",
        "tf.nn.conv2d_transpose(x, w, [tf.shape(x)[0], 8, 8, 3], 2)",
        "def f(n=None): tf.placeholder(tf.float32, [n, 3])\nf(), f(n=None if x else y / 2)",
    ],
)
def test_it_stays(code):
    assert port(code) == code


def test_a_tables_array_is_copied_where_it_is_changed_later():
    code = "def load():\n    return t[['a']].values{}, 1\nx, y = load()\nx[:, 0] -= 1"
    assert port(code.format("")) == code.format(".copy()")


def test_a_size_is_rounded_where_the_shape_is_written():
    code = "def weight(shape): return tf.get_variable('w', shape)\nweight([3, {}])"
    assert port(code.format("n / 2")) == code.format("int(n / 2)")


def test_tensors_are_not_handed_to_numpy():
    code = "{}([tf.nn.l2_loss(w) for w in weights])"
    assert port(code.format("np.sum")) == code.format("sum")


def test_pkg_resources_needs_an_older_setuptools():
    assert ported(f"{TF}import pkg_resources\n")[0].packages == ["setuptools==80.*"]


@pytest.mark.parametrize(
    ("code", "wanted"),
    [
        ("P.StringLookup(vocabulary=words)", '(vocabulary=words, mask_token="")'),
        ("P.Normalization(input_shape=[1,])", "(input_shape=[1,], axis=None)"),
        ("n = 6\ntf.reshape(x, n * 2), tf.reshape(x, m)", "(x, [n * 2]), tf.reshape(x, m)"),
    ],
)
def test_what_early_2x_meant_is_written_out(code, wanted):
    start = f"{TF}from tensorflow.keras.layers.experimental import preprocessing as P\n"
    assert ported(f"{start}{code}\n", "2.3")[1].endswith(f"{wanted}\n")


def test_a_release_is_compared_by_its_numbers_where_the_text_misleads():
    start = f'{TF}assert tf.__version__ >= "2.0"\n'
    migration, text = ported(f'{start}if tf.__version__ < "2.3.0": raise OSError\n', "2.3")
    assert (
        text
        == f'{start}if tuple(map(int, tf.__version__.split(".")[:2])) < (2, 3): raise OSError\n'
    )
    assert not migration.leftovers


@pytest.mark.parametrize(
    ("guard", "stops"),
    [
        ('assert tf.__version__.startswith("1.")', True),
        ('if int(tf.__version__.split(".")[0]) > 1: raise ImportError', True),
        ('if not parse(tf.VERSION) < parse("2.0"): sys.exit(1)', True),
        ("assert float(tf.__version__[:3]) >= 1.2", False),
        ('if tf.__version__[0] == "2": print("new")', False),
        ("assert check(tf.__version__)", False),
    ],
)
def test_a_guard_that_stops_the_program_is_removed(guard, stops):
    migration, text = ported(f"{TF}{guard}\ntf.Session()\n")
    assert (guard not in text, migration.leftovers) == (stops, [])


@pytest.mark.parametrize(
    ("guard", "source"),
    [
        ('if tf.__version__[0] == "2": raise OSError\nelse: go()', "1.15"),
        ('assert tf.__version__.startswith("2.3")', "2.3"),
    ],
)
def test_a_guard_that_cannot_just_go_is_listed(guard, source):
    causes = [each.cause for each in ported(f"{TF}{guard}\n", source)[0].leftovers]
    assert causes == ["The program refuses to run on TensorFlow 2.22"]


@pytest.mark.parametrize(
    ("code", "wanted"),
    [
        ("sgd = keras.optimizers.SGD(schedule)\nsgd.lr(3)", "sgd._learning_rate(3)"),
        ("sgd = keras.optimizers.SGD()\nhasattr(sgd, 'lr')", "hasattr(sgd, 'learning_rate')"),
        ("keras.Sequential()._make_train_function()", ".make_train_function()"),
    ],
)
def test_a_call_gets_the_spelling_of_keras_3(code, wanted):
    text = ported(f"from tensorflow import keras\n{code}\n", "2.10")[1]
    assert text.endswith(f"{wanted}\n")


def test_a_row_is_read_by_position():
    code = "for i, row in unknown.iterrows(): print(row{}[0], row['a'], i[0])"
    assert port(code.format("")) == code.format(".iloc")


def test_what_may_be_a_column_gets_its_second_axis_as_an_array():
    code = "for key, value in unknown.items(): print({}[:, tf.newaxis], key[:, None])"
    assert port(code.format("value")) == code.format("v1_pandas.without_labels(value)")
