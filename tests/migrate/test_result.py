"""What a maintainer looks at: helpers, aliases, switches and imports."""

import ast
import builtins
import json
import symtable
from pathlib import Path

import pytest

from tests.migrate.test_engine import GRAPH, TF, once, ported
from tf_lsp.cli.main import main
from tf_lsp.migrate.helpers import HELPERS, helper_names, helper_text
from tf_lsp.migrate.report import report_text
from tf_lsp.migrate.trimming import names_in, trimmed

RNN = Path("v1_rnn.py")


def globals_read(table):
    own = {each.get_name() for each in table.get_symbols() if each.is_global()}
    return own.union(*map(globals_read, table.get_children()))


@pytest.mark.parametrize("helper", sorted(HELPERS))
def test_a_trimmed_helper_has_all_that_its_names_need(helper):
    for name in helper_names(helper):
        text = trimmed(helper, [name])
        needed = {name, *globals_read(symtable.symtable(text, helper, "exec"))}
        assert needed <= {*names_in(text), *dir(builtins), "__package__"}, name


def test_a_helper_holds_only_what_is_used():
    migration, _ = ported(TF + "tf.contrib.training.HParams(a=1)\n")
    body = ast.parse(migration.created[Path("v1_contrib.py")]).body
    assert [getattr(each, "name", "") for each in body[1:]] == ["", "", "HParams", "_like"]


def test_a_helper_grows_with_the_project_unless_it_was_edited():
    helper = trimmed("v1_rnn", ["GRUCell"])
    program = TF + "tf.nn.rnn_cell.LSTMCell(1)\n"
    grown, _ = once({"main": program, "v1_rnn": helper}, "1.15", "2.22")
    assert {"GRUCell", "LSTMCell"} <= names_in(grown.created[RNN])
    edited, _ = once({"main": program, "v1_rnn": helper + "mine = 1\n"}, "1.15", "2.22")
    assert not edited.created
    assert "An edited helper module lacks `LSTMCell`" in report_text(edited)


def test_the_helpers_raise_no_finding(tmp_path, capsys):
    for name in HELPERS:
        (tmp_path / f"{name}.py").write_text(helper_text(name))
    main(["check", "--tensorflow=2.22", "--output-format=json", "-j1", str(tmp_path)])
    assert json.loads(capsys.readouterr().out) == []


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("tf.contrib.layers.xavier_initializer_conv2d(rare=1)", "does not take `rare=`"),
        ("def f(h): h.to_proto()\ntf.contrib.training.HParams()", "has no `to_proto`"),
        ("tf.contrib.tpu.TPUEstimator(model_fn=f)", "neither on a TPU"),
        (
            "tf.estimator.RunConfig(train_distribute=tf.distribute.MirroredStrategy())",
            "nor with a strategy",
        ),
        (
            "class H(tf.contrib.seq2seq.BeamSearchDecoder):\n    def finalize(self): pass",
            "has no `finalize`",
        ),
    ],
)
def test_what_a_helper_would_refuse_is_listed(code, words):
    assert words in ported(f"{TF}{code}\n")[0].leftovers[0].cause


@pytest.mark.parametrize("source", ["1.15", "2.15"])
@pytest.mark.parametrize("line", ["import keras.backend as K", "from keras import backend as K"])
def test_the_files_alias_stays_beside_a_name_that_the_project_adds(source, line):
    uses = "K.sum(K.abs(K.where(x))), x.inbound_nodes\n"
    program = f"{TF}{line}\nK.where = tf.where\n{uses}K.tf.abs(x)\n"
    migration, text = ported(program, source)
    assert (uses in text, migration.leftovers) == (True, [])


def test_a_name_that_is_not_ported_does_not_keep_its_import():
    _, text = ported(TF + "from tensorflow.contrib.rnn import NASCell\nif a: NASCell(1)\n")
    assert text == GRAPH + "if a: tf.contrib.rnn.NASCell(1)\n"


def test_an_import_that_nothing_uses_holds_no_project_back():
    program = "from keras.layers import Dense{}\nDense(1)\n"
    assert ported(program.format(", LocallyConnected1D"), "2.15")[1] == program.format("")


def test_a_package_of_graph_code_sets_its_switch_and_says_so():
    migration, texts = ported(
        "", __init__="VERSION = 1", net=TF + "from . import ops\ntf.Session\n"
    )
    assert texts["__init__"] == f"VERSION = 1\n{GRAPH}"
    assert "disable" not in texts["net"]
    assert "for the whole process" in report_text(migration)


def test_metric_keys_follow_the_route():
    code = "m.compile(metrics=['accuracy'])\nm.fit().history['val_{0}'], other['accuracy']\n"
    code += "tf.keras.callbacks.ModelCheckpoint('{{val_{0}:.2f}}.h5', monitor='{0}')\n"
    in_graph = ported(f"{TF}tf.Session()\n{code.format('accuracy')}")[1]
    assert in_graph.endswith(code.format("acc"))
    eager = ported(f"{TF}tf.enable_eager_execution()\n{code.format('acc')}")[1]
    assert eager.endswith(code.format("accuracy"))


def test_a_count_of_samples_does_not_become_one_of_batches():
    migration, text = ported(TF + "tf.keras.Sequential().fit(a, nb_val_samples=800)\n", "2.15")
    assert "nb_val_samples=800" in text
    assert "counts batches" in report_text(migration)


def test_an_import_in_a_try_that_still_works_keeps_its_name():
    program = "try:\n    import {}\nexcept ImportError:\n    from tensorflow import keras\n"
    program += "keras.Model().add_loss(1)\n"
    assert ported(program.format("keras"), "2.15")[1].endswith(program.format("tf_keras as keras"))


def test_an_import_is_not_split_for_one_of_its_names():
    program = "from tensorflow.{}keras.layers import (Dense,\n    BatchNormalization)\n"
    program += "Dense(1), BatchNormalization(), tf.Session\n"
    assert ported(TF + program.format(""))[1].endswith(program.format("compat.v1."))


def test_a_loss_that_changed_its_sign_is_listed():
    assert "its sign" in report_text(ported(TF + "tf.keras.losses.cosine_proximity(a, b)\n")[0])


def test_a_project_that_stays_on_keras_2_keeps_the_optimizers_of_its_checkpoints():
    program = TF + "from tensorflow.keras.optimizers{0} import SGD\nm = tf.keras.Sequential()\n"
    program += "m.compile({1}), SGD(), tf.optimizers{0}.Adam()\nm.load_weights(path)\n"
    named = "tf.keras.optimizers.legacy.Adam()"
    _, text = ported(program.format("", "'adam'"), "2.10", "2.15")
    assert text == program.format(".legacy", named)


def test_a_script_that_only_needs_numpy_does_not_start_to_load_tensorflow():
    tool = "import numpy as np\nnp.array([s.split() for s in texts])\n"
    assert "tensorflow" not in ported(TF + "tf.Session\n", tool=tool)[1]["tool"]


def test_an_error_that_the_original_had_is_left_to_do():
    migration, _ = ported(TF + "tf.ones((2, 3)) @ tf.ones((2, 3))\n", "2.15")
    assert "as they did on 2.15" in migration.leftovers[0].cause


def test_tensorflow_is_followed_through_the_backend():
    program = "from keras import backend as K\nK.tf.matrix_band_part(K.abs(x), 0, 0)\n"
    migration, text = ported(program)
    assert not migration.leftovers
    assert "K.tf" not in text


def test_sparse_indices_that_relied_on_the_old_order_of_scipy_are_listed():
    program = TF + "indices = np.vstack((adj.{}, adj.{})).T\ntf.sparse_placeholder('float32')\n"
    assert "sorts a COO matrix" in ported(program.format("col", "row"))[0].leftovers[0].cause
    assert not ported(program.format("row", "col"))[0].leftovers


def test_two_spellings_of_a_metric_take_the_one_that_was_logged():
    code = "m.compile('sgd', metrics=['{}'])\nm.compile('sgd', metrics=['acc'])\n"
    start = TF + "m = tf.keras.Sequential()\n"
    assert ported(start + code.format("accuracy"))[1] == start + code.format("acc")


def test_a_later_import_in_the_same_block_takes_the_name():
    text = (
        "from tensorflow.keras import metrics\nmean = metrics.Mean()\n"
        "from sklearn import metrics\nprint(metrics.roc_auc_score([0, 1], [0, 1]))\n"
    )
    migration, after = ported(text, "2.15")
    assert (list(migration.leftovers), after) == ([], text)
