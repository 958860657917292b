"""What needs Keras 2 is ported, even where inference never arrives."""

import re

import pytest

from tests.migrate.test_engine import TF, ported
from tf_lsp.cli.main import main

START = f"{TF}from tensorflow.keras.layers import Dense, Layer\n"
NAMED = "def block(x, label):\n    return Dense(2, name={})(x)\n"
LAYER = "class L(Layer):\n    def call(self, x):\n        return work(x)\n"
WORK = "def work(x):\n    s = tf.shape(x)\n    {}\n"
SLASH = "name=keras2_layers.without_slashes("
GRAPH = "    @keras2_layers.with_autograph\n    def call("
TABLE = "def best(run, rates):\n    row = table(run.history).loc[0]\n    return Dense(2), {}\n"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("def n(a):\n    return '/'.join([top, a])\n" + NAMED.format("n(label)"), SLASH),
        (NAMED.format("label") + "def net(x, i):\n    return block(x, f'{i}/a')\n", SLASH),
        (TABLE.format("row['lr']"), "keras2_models.rate_in(row)"),
        (LAYER + WORK.format("return len(s)"), GRAPH),
        (LAYER + WORK.format("return x if s[0] > 1 else -x"), GRAPH),
        (LAYER + WORK.format("for i in range(s[1]): x += 1"), GRAPH),
    ],
)
def test_what_is_followed_through_functions_is_ported(code, words):
    migration, text = ported(START + code, "2.15")
    assert "with Keras 3" in migration.route
    assert words in text


@pytest.mark.parametrize(
    "code",
    [
        NAMED.format("label") + "def net(x):\n    return block(load('data/x'), 'a')\n",
        "def n(a):\n    return a.replace('/', '_')\n" + NAMED.format("n(label)"),
        TABLE.format("rates['lr']"),
        LAYER + WORK.format("return len(x.shape) if s is not None else len(s.shape)"),
        LAYER + "@tf.function\n" + WORK.format("return len(s)"),
        "Dense(2)\n" + WORK.format("return len(s)"),
    ],
)
def test_its_harmless_neighbour_reaches_keras_3_as_it_is(code):
    migration, text = ported(START + code, "2.15")
    assert "with Keras 3" in migration.route
    assert text == START + code


def test_a_lone_size_becomes_a_shape():
    code = TF + "def flat(x):\n    return tf.reshape(x, {})\n"
    assert ported(code.format("-1"), "2.15")[1] == code.format("[-1]")
    assert ported(code.format("-1"), "2.10", "2.15")[1] == code.format("-1")


def test_the_linear_assignment_of_scikit_learn_gets_a_helper():
    use = " import linear_assignment\nlinear_assignment(costs)\n"
    migration, text = ported(f"from sklearn.utils.linear_assignment_{use}")
    assert (text, migration.leftovers) == (f"from v1_sklearn{use}", [])
    assert [each.name for each in migration.created] == ["v1_sklearn.py"]


def test_each_copy_of_a_helper_has_the_helpers_that_it_imports(tmp_path, monkeypatch):
    model = f"{TF}def run(path):\n    m = tf.keras.Sequential([tf.keras.layers.Dense(2)])\n"
    for folder, line in (("a", "m.save_weights(path)"), ("b", "m.save(path)")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "main.py").write_text(f"{model}    {line}\n")
    monkeypatch.chdir(tmp_path)
    assert main(["migrate", "--from", "2.15", "--to", "2.22"]) == 0
    imports = re.findall(r"import (keras2_\w+)", (tmp_path / "b/keras2_files.py").read_text())
    assert "keras2_checkpoints" in imports
    assert all((tmp_path / "b" / f"{each}.py").exists() for each in imports)
