import ast
from pathlib import Path
from textwrap import dedent

import pytest

from tf_lsp.api.release import Release, Version
from tf_lsp.migrate.engine import migrate
from tf_lsp.migrate.helpers import HELPERS, helper_names, helper_text
from tf_lsp.migrate.report import report_text
from tf_lsp.syntax.edits import apply_edits
from tf_lsp.syntax.parser import parse

TF = "import tensorflow as tf\n"
V1 = "import tensorflow.compat.v1 as tf\n"
GRAPH = V1 + "tf.disable_v2_behavior()\n"
LEGACY = (
    'import os\nos.environ["TF_USE_LEGACY_KERAS"] = "1"  # Keras 2, from the tf_keras package\n'
)


def once(files, source, target):
    sources = {name: parse(dedent(text), Path(f"{name}.py")) for name, text in files.items()}
    releases = (Release(Version.parse(each)) for each in (source, target))
    migration = migrate(list(sources.values()), *releases, lambda _, name, __: sources.get(name))
    texts = {name: apply_edits(each.text, migration.edits(each)) for name, each in sources.items()}
    assert all(texts[each.path.stem] == text for each, text in migration.texts.items())
    return migration, texts


def ported(main, source="1.15", target="2.22", **others):
    """Also shows that a second run changes nothing."""
    migration, texts = once({"main": main, **others}, source, target)
    helpers = {path.stem: text for path, text in migration.created.items()}
    again, _ = once(texts | helpers, source, target)
    assert (again.texts, again.created) == ({}, {})
    return (migration, texts) if others else (migration, texts["main"])


def test_graph_code_gets_one_import_and_one_switch():
    body = "x = tf.placeholder( tf.float32 )  # as it was\ny = tf.nn.dropout(tf.log(x), 0.9)\n"
    migration, text = ported(TF + body)
    assert text == GRAPH + body
    assert report_text(migration) == (
        "The project uses `tensorflow.compat.v1`, and its entry points turn 2.x behaviour off, "
        "because it relies on what `tf.placeholder` did on 1.x.\n\nNothing is left to do by hand.\n"
    )


def test_the_switch_is_at_the_entry_point_before_its_modules():
    _, texts = ported("import model\n" + TF + "tf.Session()\n", model=TF + "tf.placeholder('f')\n")
    assert texts["main"] == GRAPH + "import model\ntf.Session()\n"
    assert texts["model"] == V1 + "tf.placeholder('f')\n"


def test_eager_code_stays_eager():
    assert ported(TF + "tf.enable_eager_execution()\n")[1] == V1 + "tf.enable_eager_execution()\n"


def test_layers_need_a_helper_only_beside_keras_3():
    program = TF + "tf.layers.dense(x, 2)\n"
    migration, text = ported(program)
    assert text == GRAPH + "import v1_layers\nv1_layers.dense(x, 2)\n"
    assert (list(migration.created), migration.packages) == ([Path("v1_layers.py")], [])
    assert ported(program, target="2.15")[1] == GRAPH + "tf.layers.dense(x, 2)\n"


@pytest.mark.parametrize(
    "use", ["tf.layers.BatchNormalization()", "tf.layers.batch_normalization(x, renorm=True)"]
)
def test_what_the_helper_lacks_needs_tf_keras(use):
    migration, text = ported(f"{TF}{use}\n")
    assert text == f"{LEGACY}{GRAPH}{use}\n"
    assert migration.install_command == 'pip install "tf_keras==2.22.*"'


def test_slim_is_mended_only_where_it_would_raise():
    program = TF + "slim = tf.contrib.slim\nslim.{}(x)\n"
    plain, text = ported(program.format("conv2d"))
    assert (text, plain.packages) == (
        GRAPH + "import tf_slim as slim\nslim.conv2d(x)\n",
        ["tf_slim"],
    )
    mended, text = ported(program.format("batch_norm"))
    assert "import v1_slim" in text
    assert mended.packages == ["tf_keras==2.22.*", "tf_slim"]


def test_an_unused_import_of_contrib_costs_no_package():
    migration, text = ported(TF + "import tensorflow.contrib.slim as slim\ntf.Session\n")
    assert (text, migration.packages) == (GRAPH + "tf.Session\n", [])


def test_a_name_that_another_file_reads_is_kept():
    reader = "from tensorflow.contrib.learn.python.learn.datasets.mnist import read_data_sets\n"
    _, texts = ported("import input_data\ninput_data.read_data_sets('a')\n", input_data=reader)
    assert texts["input_data"] == "from v1_mnist import read_data_sets\n"


def test_a_local_of_the_same_name_is_left_alone():
    function = "def weigh(rnn):\n    return rnn.GRUCell\n"
    _, text = ported(TF + "from tensorflow.contrib import rnn\n" + function)
    assert text == GRAPH + function


def test_the_programs_own_fallback_is_left_alone():
    program = (
        f"try:\n    {V1}    tf.disable_v2_behavior()\nexcept ImportError:\n    {TF}tf.Session\n"
    )
    assert ported(program)[1] == program


def test_what_has_no_way_forward_is_listed_with_the_newest_release():
    program = TF + "tf.estimator.BaselineClassifier()\n\ntf.estimator.DNNEstimator\n"
    migration, _ = ported(program)
    [left] = migration.leftovers
    assert (left.cause, [place.row for place in left.places]) == (
        "TensorFlow 2.22 has no `tf.estimator.BaselineClassifier` or `tf.estimator.DNNEstimator`",
        [3, 5],
    )
    assert "would run is TensorFlow 2.15" in report_text(migration)
    assert "2.16 has no `tf.estimator.BaselineClassifier`, `tf.estimator.DNN" in report_text(
        migration
    )
    assert ported(TF + "tf.contrib.factorization.KMeans\n")[0].newest_release == (1, 15)


def test_python_2_is_listed_and_the_rest_is_ported():
    migration, text = ported(TF + "exec 'hello'\ntf.Session\n")
    assert text == GRAPH + "exec 'hello'\ntf.Session\n"
    assert [each.cause for each in migration.leftovers] == ["A statement is not Python 3"]


def test_plain_keras_of_1x_moves_to_keras_3():
    migration, text = ported(TF + "tf.set_random_seed(1)\ntf.keras.optimizers.Adam(lr=0.1)\n")
    assert text == TF + "tf.random.set_seed(1)\ntf.keras.optimizers.Adam(learning_rate=0.1)\n"
    assert not migration.packages


def test_a_saved_file_is_renamed_in_every_file():
    saver = TF + "model = tf.keras.Sequential([tf.keras.Input((2,)), tf.keras.layers.Dense(1)])\n"
    saver += "model.save_weights('w.h5')\n"
    _, texts = ported(saver, "2.15", loader="def load(model):\n    model.load_weights('w.h5')\n")
    assert all("'w.weights.h5'" in text for text in texts.values())


@pytest.mark.parametrize("line", ["model.add_loss(1)", "tf.keras.layers.DenseFeatures([])"])
def test_what_keras_3_cannot_do_keeps_keras_2_and_says_why(line):
    program = f"{TF}model = tf.keras.Sequential()\n{line}\n"
    migration, text = ported(program, "2.15")
    assert (text, migration.leftovers) == (LEGACY + program, [])
    assert "keeps Keras 2" in report_text(migration)


def test_standalone_keras_becomes_tf_keras_on_that_route():
    _, text = ported(
        "import keras\nfrom keras.layers import Dense\nkeras.Model().add_loss(Dense)\n", "2.15"
    )
    assert "import tf_keras as keras\nfrom tf_keras.layers import Dense\n" in text


def test_the_training_flag_and_what_follows_it_are_named():
    program = (
        TF
        + """
class Block(tf.keras.layers.Layer):
    def call(self, x, training, mask): pass
class Stack(tf.keras.Model):
    def call(self, x, training{}):
        return self.blocks[0](x, {}training, {}self.padding), self.helper(x, training)
    def helper(self, x, flag): pass
"""
    )
    assert ported(program.format("", "", ""), "2.15")[1] == program.format(
        "=None", "training=", "mask="
    )


def test_tensorboard_has_to_be_installed_now():
    assert ported(TF + "tf.keras.callbacks.TensorBoard()\n", "2.15")[0].packages == ["tensorboard"]


@pytest.mark.parametrize("name", sorted(HELPERS))
def test_the_names_of_a_helper_are_read_correctly(name):
    body = ast.parse(helper_text(name)).body
    defined = {each.name for each in body if isinstance(each, ast.FunctionDef | ast.ClassDef)}
    targets = (target for each in body if isinstance(each, ast.Assign) for target in each.targets)
    targets = (each for each in targets if not isinstance(each, ast.Attribute))
    stored = (node for target in targets for node in ast.walk(target) if isinstance(node, ast.Name))
    everything = defined | {node.id for node in stored}
    assert helper_names(name) == {each for each in everything if not each.startswith("_")}


def test_a_name_that_is_given_something_else_is_left_alone():
    body = "rnn = Network(rnn.GRUCell(1))\nrnn.train()\n"
    migration, text = ported(TF + "from tensorflow.contrib import rnn\n" + body)
    assert (text, migration.leftovers) == (GRAPH + "import v1_rnn as rnn\n" + body, [])


def test_cells_that_are_chosen_by_name_need_tf_keras():
    assert ported(TF + "getattr(tf.nn.rnn_cell, kind)\n")[0].packages == ["tf_keras==2.22.*"]
    assert ported(TF + "getattr(tf.nn, kind)\n")[0].packages == []


def test_inner_names_of_keras_come_from_tf_keras():
    program = "from keras.layers.merge import _Merge\nfrom keras.utils import conv_utils\n"
    migration, text = ported(program + "_Merge, conv_utils.normalize_tuple, l.inbound_nodes\n")
    assert "from tf_keras.src.layers.merging.base_merge import _Merge\n" in text
    assert "from tf_keras.src.utils import conv_utils\n" in text
    assert not migration.leftovers


def test_a_line_that_raised_before_is_not_guessed_at():
    body = "tf.nn.sparse_softmax_cross_entropy_with_logits(tf.ones([2, 3]), tf.constant([0, 1]))\n"
    assert ported(TF + body)[1] == GRAPH + body


def test_what_one_module_lacks_makes_one_entry():
    body = "tf.contrib.gan.gan_model\ntf.contrib.gan.losses.wasserstein_generator_loss\n"
    [left] = ported(TF + body)[0].leftovers
    assert left.cause.endswith("has no `tf.contrib.gan.gan_model` or `tf.contrib.gan.losses`")


def test_a_module_that_may_be_a_script_or_in_a_package_finds_its_helper():
    _, texts = ported(TF + "tf.layers.dense(x, 2)\n", __init__="")
    either = "if __package__:\n    from . import v1_layers\nelse:\n    import v1_layers\n"
    assert texts["main"] == GRAPH + either + "v1_layers.dense(x, 2)\n"


def test_what_numpy_dropped_is_spelled_out():
    imports = TF + "import numpy as np\n"
    _, text = ported(imports + "np.asscalar(a + b), np.asfarray(a), np.NINF, np.math.pi\n")
    assert text.endswith(
        "import math\n(a + b).item(), np.asarray(a, dtype=float), (-np.inf), math.pi\n"
    )


def test_abstract_collections_come_from_their_module():
    _, text = ported(TF + "from collections import Iterable, deque\n")
    assert text == GRAPH + "from collections import deque\nfrom collections.abc import Iterable\n"


def test_the_shape_that_keras_noted_on_a_tensor_is_read_from_it():
    _, text = ported("from keras.layers import Dense\nDense(x._keras_shape[-1])\n")
    assert text.endswith("Dense(tuple(x.shape)[-1])\n")


def test_a_comment_inside_an_import_is_kept():
    program = "from tensorflow.contrib.layers import (flatten,  # first\n    linear)\nflatten(x)\n"
    assert "# first\nfrom v1_contrib import flatten\n" in ported(TF + program)[1]


def test_the_inner_ops_of_an_optimizer_are_found():
    program = "from tensorflow.python.training import training_ops\ntraining_ops.apply_adam\n"
    moved = "from tensorflow.python.ops import gen_training_ops as training_ops\n"
    assert moved in ported(TF + program)[1]


def test_a_graphs_seed_is_pointed_out():
    [note] = ported(TF + "tf.Session\ntf.set_random_seed(1)\n")[0].notes
    assert ("other random numbers" in note.cause, note.places[0].row) == (True, 4)


def test_a_name_that_is_given_a_part_of_itself_is_still_followed():
    assert "v1_layers.dense" in ported(TF + "tf = tf.compat.v1\ntf.layers.dense(x, 1)\n")[1]


def test_one_eager_script_leaves_the_others_their_graph():
    graph, eager = "tf.placeholder(tf.float32)\n", "tf.enable_eager_execution()\n"
    _, texts = ported(TF + graph, other=TF + eager)
    assert texts == {"main": GRAPH + graph, "other": GRAPH + eager}
    assert ported(f"{TF}if flag: {eager}")[1].startswith(GRAPH)
    assert "disable_v2_behavior" not in ported(TF + eager)[1]
