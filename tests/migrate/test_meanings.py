"""Code that a later Keras accepts and computes otherwise is ported or listed."""

import pytest

from tests.migrate.test_engine import TF, ported
from tf_lsp.cli.main import main

BODY = "x = keras.Input((4,))\nm = keras.Model(x, keras.layers.Dense(2, activation=f)(x))\n"
OLD = f"import keras\nfrom keras import backend as K\n{BODY}"
NEW = f"{TF}from tensorflow import keras\n{BODY}"
MASKED = "keras.layers.Masking()\n"
CAPPED = "keras2_losses.capped"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("m.compile('sgd', 'binary_crossentropy')", f"{CAPPED}('binary_crossentropy'))"),
        ("m.compile('sgd', settings.loss)", f"{CAPPED}(keras2_losses.by_old_name(settings.loss)))"),
        ("m.compile('sgd', ['mse', 'mae'])", "m.compile('sgd', ['mse', 'mae'])"),
        ("K.binary_crossentropy(a, b)", "keras2_backend.binary_crossentropy(a, b)"),
        ("K.binary_crossentropy(a, b, True)", "\nK.binary_crossentropy(a, b, True)"),
        ("base.get_layer('top').output", "\nbase.get_layer('top').output"),
        ("m.compile('sgd', 'cosine_proximity')", "'cosine_similarity')"),
        ("m.compile('sgd', 'mse', metrics=['acc'])", "[keras2_losses.Accuracy(name='acc')])"),
        (
            "m.compile('sgd', 'binary_crossentropy', metrics=['acc'])",
            "[keras.metrics.BinaryAccuracy(name='acc')])",
        ),
        (
            "def f1(a, b): pass\nm.compile('sgd', 'mse', metrics=[f1])",
            "[keras2_losses.by_batch_size(f1)])",
        ),
        ("keras.optimizers.SGD(0.1, 0.9, rate)", "SGD(0.1, 0.9, decay=rate)"),
        ("m.compile('sgd', 'mse')\nm.fit(a, b, class_weight='auto')", "m.fit(a, b)"),
        (
            "keras.layers.UpSampling2D(interpolation='bilinear')",
            "keras2_backend.UpSampling2D(interpolation='bilinear')",
        ),
        (
            "start = keras.initializers.RandomNormal()",
            "keras2_backend.drawn_anew(keras.initializers.RandomNormal())",
        ),
        (
            "keras.preprocessing.image.ImageDataGenerator(zoom_range=0.1)",
            "with_old_geometry(tf.keras.preprocessing.image.ImageDataGenerator(zoom_range=0.1))",
        ),
        ("K.set_image_dim_ordering('th')", 'K.set_image_data_format("channels_first")'),
        (
            "K.function([x, K.learning_phase()], [x])",
            "([x, keras2_graph.learning_phase()], [x])",
        ),
        (f"{TF}graph = tf.get_default_graph()", "keras2_backend.get_default_graph()"),
        (f"{TF}tf.summary.FileWriter('logs')", "keras2_backend.FileWriter('logs')"),
        (
            "class L(keras.layers.Layer):\n    def build(self, shape): self.a = K.variable(1)",
            "self.a = K.variable(1)",
        ),
    ],
)
def test_a_meaning_of_the_keras_package_is_kept(before, after):
    migration, text = ported(f"{OLD}{before}\n")
    assert text.endswith(f"{after}\n")
    assert (migration.packages, migration.leftovers) == ([], [])
    assert ported(text)[1] == text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("m.compile('sgd', 'binary_crossentropy')", "m.compile('sgd', 'binary_crossentropy')"),
        (
            "m.compile('sgd', 'logcosh', metrics=['AUC'])",
            "'log_cosh', metrics=[keras.metrics.AUC()])",
        ),
        ("keras.regularizers.l1_l2(0.1)", "l1_l2(0.1, l2=0.01)"),
        ("keras.layers.SeparableConv2D(2, 3, kernel_regularizer=r)", "SeparableConv2D(2, 3)"),
        ("keras.layers.Dense(2, weights=w)", "with_weights(keras.layers.Dense(2), w)"),
        ("keras.layers.MultiHeadAttention(1, 2)", "=keras2_layers.GlorotUniform())"),
        (
            MASKED + "keras.layers.GRU(2, return_sequences=True)",
            "keras2_layers.GRU(2, return_sequences=True)",
        ),
        (
            MASKED + "keras.layers.GRU(2)\nm.compile('sgd', 'mse')",
            "keras.layers.GRU(2)\nm.compile('sgd', 'mse')",
        ),
        (MASKED + "m.compile('sgd', 'mse')", "keras2_losses.over_all_steps('mse'))"),
        ("m.predict([f(each) for each in rows])", "samples([f(each) for each in rows]))"),
        (
            "def pairs():\n    both = [a, b]\n    yield both, c\nm.compile(o, l)\nm.fit(pairs())",
            "m.fit(keras2_data.tuples(pairs()))",
        ),
        ("tape.watch(m.trainable_weights)", "watch(keras2_models.watchable(m.trainable_weights))"),
        (
            "class L(keras.layers.Layer):\n"
            "    def later(self): self.add_weight(f'{self.name}_w', (2,))",
            "add_weight(name=f'{self.name}_w', shape=(2,))",
        ),
        (
            "class L(keras.layers.Layer):\n    def call(self, x, n): return x\nL()(x, 2)",
            "keras2_layers.taking_values(L())(x, 2)",
        ),
        ("keras.callbacks.ProgbarLogger('steps', stateful_metrics=[])", "ProgbarLogger()"),
        (
            "s = keras.Sequential()\ns.add(keras.layers.GRU(2, batch_input_shape=(1, 2, 3)))",
            "s.add(keras.Input(batch_shape=(1, 2, 3)))\ns.add(keras.layers.GRU(2))",
        ),
        (
            "keras.Sequential([keras.layers.GRU(2, batch_input_shape=shape)])",
            "([keras.Input(batch_shape=shape), keras.layers.GRU(2)])",
        ),
        ("def rows(): yield a\nm.predict(rows())", "m.predict(keras2_data.unlabelled(rows()))"),
        ("def rows(): yield a, b\nm.predict(rows())", "m.predict(rows())"),
        (
            "def pairs(): return zip(a, b)\nm.compile(o, l)\nm.fit(pairs())",
            "m.fit(keras2_data.tuples(pairs()))",
        ),
        (
            "class L(keras.layers.Layer):\n"
            "    def build(self, shape): self.inner = keras.layers.Dense(2)\n"
            "    def compute_output_shape(self, shape): return shape",
            "compute_output_spec = keras2_layers.traced_output_spec\n\n"
            "    def compute_output_shape(self, shape): return shape",
        ),
        (
            "import pandas as pd\nt = pd.DataFrame()\nrows = []\nt = t.append(r)\nrows.append(t)",
            "t = v1_pandas.append(t, r)\nrows.append(t)",
        ),
        ("tf.saved_model.save(m, folder)", "keras2_exports.export(m, folder)"),
        (
            "tf.saved_model.load('a')\nm.save('a')",
            "tf.saved_model.load('a')\nkeras2_files.save_and_export(m, 'a')",
        ),
        (
            "class M(keras.Model):\n    def call(self, x, **rest): pass",
            "def call(self, x, training=None, **rest): pass",
        ),
        (
            "class S(keras.optimizers.schedules.LearningRateSchedule):\n"
            "    def __call__(self, step):\n        return step**-0.5",
            'step = tf.cast(step, "float32")\n        return step**-0.5',
        ),
    ],
)
def test_a_meaning_of_tf_keras_is_kept(before, after):
    migration, text = ported(f"{NEW}{before}\n", "2.10")
    assert text.endswith(f"{after}\n")
    assert (migration.packages, migration.leftovers) == ([], [])
    assert ported(text, "2.10")[1] == text


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("m.get_layer('input_1')", "numbered unnamed layers"),
        ("m.compile('sgd', 'hinge')", "hinge loss"),
        ("m.fit(a, b, class_weight=w, validation_split=0.1)", "`validation_split` sets aside"),
        ("keras.layers.ActivityRegularization(0.1)", "summed this penalty"),
    ],
)
def test_a_meaning_without_a_port_is_left_to_do(code, words):
    assert words in ported(f"{OLD}{code}\n")[0].leftovers[0].cause


def test_layers_are_numbered_from_1_where_old_weights_are_matched_by_name():
    numbering, load = "v1_models.number_layers_from_1()\n", "m.load_weights(path, by_name=True)\n"
    text = ported(f"{OLD}K.clear_session()\n{load}")[1]
    assert f"{numbering}m = " in text
    assert f"clear_session()\n{numbering}" in text
    assert numbering not in ported(f"{OLD}m.load_weights(path)\n")[1]


@pytest.mark.parametrize(("given", "is_added"), [("keras.regularizers.l2()", True), ("3", False)])
def test_a_layer_that_is_given_an_object_can_still_be_saved(given, is_added):
    layer = "class Own(keras.layers.Layer):\n    def __init__(self, a): super().__init__()\n"
    text = ported(f"{OLD}{layer}Own({given})\nm.save('a.h5')\n")[1]
    assert ("\n\n    def get_config(self):\n        return super()." in text) == is_added


def test_a_logged_number_needs_no_item():
    code = (
        "class C(keras.callbacks.Callback):\n    def on_epoch_end(self, i, logs):\n"
        "        for key, value in logs.items(): print({}, other.item())\n"
    )
    assert ported(OLD + code.format("value.item()"))[1].endswith(code.format("float(value)"))


def test_a_file_that_is_read_under_another_spelling_keeps_its_name():
    code = "m.save_weights(folder + 'best.hdf5')\nm.load_weights('runs/%s/best.hdf5' % name)\n"
    assert ported(OLD + code)[1].count("best.hdf5") == 2


def test_a_lambda_that_draws_a_variable_stays_in_a_graph():
    code = "keras.layers.Lambda(lambda t: t + K.random_normal_variable((1,), 0, 1))(x)\n"
    assert "v1_graph_keras.Lambda(" in ported(OLD + code)[1]


def test_a_name_that_the_project_gave_is_not_taken_for_a_generated_one():
    code = "keras.layers.Dense(2, name='dense_1')\nm.get_layer('dense_1')\n"
    assert not ported(OLD + code)[0].leftovers


def test_a_callback_that_reads_a_batchs_loss_gets_it_by_a_helper():
    code = "class C(keras.callbacks.Callback):\n    def on_batch_end(self, i, logs): logs['loss']\n"
    assert "    @keras2_models.with_batch_logs\n    def on_batch_end" in ported(OLD + code)[1]


@pytest.mark.parametrize(("release", "is_narrow"), [("2.1.6", True), ("2.2.4", False)])
def test_he_normal_of_an_early_keras_stays_narrow(tmp_path, release, is_narrow):
    (tmp_path / "requirements.txt").write_text(f"keras=={release}\n")
    program = tmp_path / "train.py"
    program.write_text("import keras\nkeras.layers.Dense(2, kernel_initializer='he_normal')\n")
    assert main(["migrate", "--from", "1.15", "--to", "2.22", str(tmp_path)]) == 0
    assert ("keras2_backend.he_normal()" in program.read_text()) == is_narrow
