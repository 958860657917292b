"""The text of each port. `test_programs.py` shows on real TensorFlow that they compute the same."""

import pytest

from tests.migrate.test_engine import LEGACY, TF, ported
from tf_lsp.cli.main import main
from tf_lsp.migrate.report import report_text

MODEL = TF + "x = tf.keras.Input((4,))\nmodel = tf.keras.Model(x, tf.keras.layers.Dense(2)(x))\n"
LAYER = TF + "class L(tf.keras.layers.Layer):\n    def call(self, x):\n        "
LAMBDA = "tf.keras.layers.Lambda"
OLD_KERAS = "import keras\nfrom keras import backend as K\n"


@pytest.mark.parametrize(
    ("start", "before", "after"),
    [
        (MODEL, "tf.reduce_mean(x, axis=1)", "tf.keras.ops.mean(x, axis=1)"),
        (MODEL, "tf.nn.gelu(x)", "keras2_layers.as_layer(tf.nn.gelu)(x)"),
        (
            TF + "def block(x):\n    y = tf.keras.layers.Dense(2)(x)\n    return ",
            "tf.concat([x, y], 1)",
            "keras2_layers.as_layer(tf.concat)([x, y], 1)",
        ),
        (MODEL, f"{LAMBDA}(tf.argmax)(x)", "keras2_layers.Lambda(tf.argmax)(x)"),
        (MODEL, "model.add_loss(x * x)", "keras2_layers.add_loss(model, x * x)"),
        (MODEL, "model.add_metric(x, name='a')", "keras2_layers.add_metric(model, x, name='a')"),
        (LAYER, "self.add_loss(x, inputs=x)", "self.add_loss(x)"),
        (LAYER, "tf.Variable(initial_value=1.0)", "keras2_layers.variable(lambda: 1.0)"),
        (
            TF,
            "tf.keras.layers.Activation('hard_sigmoid')",
            "tf.keras.layers.Activation(keras2_backend.hard_sigmoid)",
        ),
        (TF, "tf.keras.layers.Embedding(9, 2)", "keras2_layers.Embedding(9, 2)"),
        (TF + "tf.keras.callbacks.", "EarlyStopping(monitor='a_acc')", "'a_acc', mode=\"max\")"),
        (TF + "tf.keras.callbacks.", "EarlyStopping(monitor='ppl')", "'ppl', mode=\"min\")"),
        (TF, "tf.keras.optimizers.legacy.RMSprop(0.1)", "keras2_optimizers.RMSprop(0.1)"),
        (
            "import munch\n" + LAYER + "self.settings.width\n    def set_up(self, given): ",
            "self.settings = given",
            'keras2_layers.set_attribute(self, "settings", given)',
        ),
        (MODEL, "model.save(folder)", "keras2_files.save(model, folder)"),
        (MODEL, "tf.keras.models.load_model('a.h5')", "keras2_files.load_model('a.h5')"),
        (
            MODEL,
            "model.load_weights(path, by_name=True)",
            "keras2_files.load_weights(model, path, by_name=True)",
        ),
        (
            MODEL + "tf.keras.utils.",
            "get_file('a.zip', url, extract=True)",
            "keras2_files.get_file('a.zip', url, extract=True)",
        ),
        (
            MODEL + "model.compile('sgd', 'mse')\n",
            "model.fit(images.flow(x), steps_per_epoch=n)",
            "model.fit(keras2_data.batches(images.flow(x), n), steps_per_epoch=n)",
        ),
        (
            TF + "class M(tf.keras.Model):\n    def call(self, x): return x\nmodel = M()\n",
            "model.build((None, 2))",
            "keras2_models.build(model, (None, 2))",
        ),
    ],
)
def test_a_port(start, before, after):
    migration, text = ported(f"{start}{before}\n", "2.15")
    assert text.endswith(f"{after}\n")
    assert (migration.packages, migration.leftovers) == ([], [])


@pytest.mark.parametrize(
    "program",
    [
        MODEL + "tf.nn.gelu(model(tf.ones((1, 4))))",
        MODEL + "tf.zeros(x.shape[1])",
        MODEL + f"{LAMBDA}(lambda t: tf.square(t))(x)",
        MODEL + f"{LAMBDA}(lambda t: t / 255)",
        MODEL + "model.compile('adam', 'mse', metrics=['mae'])\nmodel.input",
        MODEL + "model.fit(images.flow(x), steps_per_epoch=len(images))",
        MODEL + "def show(generator_output): generator_output.save('a.png')",
        MODEL + "steps = tf.Variable(0)",
        MODEL + "model.compile('rmsprop', 'mse')",
        MODEL + "tf.keras.layers.GRU(2)",
        MODEL + "tf.keras.layers.Embedding(9, 2)\nmodel.compile('sgd', 'mse')",
        LAYER + "return tf.nn.gelu(tf.keras.layers.Flatten()(x))",
    ],
)
def test_what_needs_no_port_stays(program):
    assert ported(f"{program}\n", "2.15")[1] == f"{program}\n"


@pytest.mark.parametrize(
    ("program", "source", "reason"),
    [
        (LAYER + "tf.Variable([1.0]).scatter_nd_add(i, x)", "2.15", "do not track `tf.Variable`"),
        (MODEL + f"{LAMBDA}(f)([x, [0, 1]])", "2.15", "mixes tensors and numbers"),
        (MODEL + "model.compile('ftrl', 'mse')", "2.10", "Ftrl follows another formula"),
        (
            LAYER.replace("layers.Layer", "Model") + "pass\ntf.keras.models.load_model(p).layers",
            "2.15",
            "without its class has no layers",
        ),
        (MODEL + "model.add_loss(x)\ntf.keras.models.load_model(p)", "2.15", "not saved with it"),
        (MODEL + f"{LAMBDA}(lambda t: t * x)", "1.15", "from outside itself"),
    ],
)
def test_what_has_no_port_keeps_keras_2(program, source, reason):
    migration, text = ported(f"{program}\n", source)
    assert text.startswith(LEGACY)
    assert reason in report_text(migration)


def test_the_gates_of_1x_are_written_out_unless_the_project_shows_keras_2_3():
    layer = OLD_KERAS + "keras.layers.GRU(2)\n"
    migration, text = ported(layer)
    assert text.endswith(
        "(2, recurrent_activation=keras2_backend.hard_sigmoid, reset_after=False)\n"
    )
    assert "older than 2.3" in report_text(migration)
    assert ported(layer + "key = 'val_accuracy'\n")[1].count("GRU(2, reset_after=False)") == 1


def test_an_earlier_target_keeps_the_gates_by_way_of_compat():
    assert "compat.v1" in ported(TF + "tf.keras.layers.LSTM(2)\n", target="2.15")[1]


def test_a_file_that_loads_a_model_imports_the_helper_whose_layers_it_may_hold():
    load = TF + "tf.keras.models.load_model('a.keras')\n"
    _, texts = ported(MODEL + "tf.nn.gelu(x)\n", "2.15", serve=load)
    assert "import keras2_layers\n" in texts["serve"]


def test_the_flag_takes_keras_3_and_lists_the_rest(tmp_path, capsys):
    program = tmp_path / "train.py"
    program.write_text(MODEL + "tf.nn.gelu(x)\nmodel.metrics_names.append('a')\n")
    assert main(["migrate", "--from", "2.15", "--to", "2.22", "--keras3", str(tmp_path)]) == 1
    report = capsys.readouterr().out
    assert "`metrics_names`" in report and "train.py:7" in report and "tf_keras" not in report
    assert "as_layer(tf.nn.gelu)" in program.read_text()


def test_the_flag_needs_a_target_with_keras_3(tmp_path, capsys):
    assert main(["migrate", "--from", "2.10", "--to", "2.15", "--keras3", str(tmp_path)]) == 2
    assert "has no Keras 3" in capsys.readouterr().err


def test_a_pin_of_keras_2_3_is_heeded(tmp_path):
    (tmp_path / "requirements.txt").write_text("tensorflow==1.15.0\nkeras==2.3.1\n")
    (program := tmp_path / "train.py").write_text("import keras\nkeras.layers.LSTM(2)\n")
    main(["migrate", "--from", "1.15", "--to", "2.22", str(tmp_path)])
    assert program.read_text() == "import keras\nkeras.layers.LSTM(2)\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("keras.Input(shape=(2,), batch_shape=(4, 2))", "keras.Input(batch_shape=(4, 2))"),
        ("keras.layers.Conv2D(8, 3, 3)", "Conv2D(8, (3, 3))"),
        ("keras.layers.Conv2D(8, 3, 2, padding='same')", "Conv2D(8, 3, 2, padding='same')"),
        ("keras.layers.SimpleRNN(2, input_length=4, input_dim=3)", "(2, input_shape=(4, 3))"),
        ("keras.layers.BatchNormalization(mode=0)", "keras2_layers.BatchNormalization()"),
        ("keras.layers.CuDNNGRU(2)", 'GRU(2, recurrent_activation="sigmoid", reset_after=True)'),
        ("keras.optimizers.Adam(clipnorm=1, epsilon=None)", "Adam(global_clipnorm=1)"),
        ("keras.callbacks.ReduceLROnPlateau(epsilon=0.1)", "(min_delta=0.1)"),
        (
            "keras.layers.ReLU(), keras.backend.image_dim_ordering() != 'th'",
            "keras.backend.image_data_format() != 'channels_first'",
        ),
        ("keras.layers.Dense(2, activity_regularizer=r)", "=keras2_backend.PerBatch(r))"),
        (
            "class L(keras.layers.Layer):\n"
            "    def build(self, shape): self.b = self.add_weight(name='b', shape=(2,))\n"
            "    def call(self, x): return x + self.b if self.b else x",
            "x + self.b if self.b is not None else x",
        ),
    ],
)
def test_a_habit_of_the_keras_package_is_ported(before, after):
    migration, text = ported(f"import keras\n{before}\n")
    assert text.endswith(f"{after}\n")
    assert (migration.packages, migration.leftovers) == ([], [])


def test_a_name_that_is_imported_by_itself_changes_in_its_import():
    _, text = ported("from keras.layers import BatchNormalization\nBatchNormalization()\n")
    assert text == "from keras2_layers import BatchNormalization\nBatchNormalization()\n"


def test_weights_of_an_old_format_under_the_new_ending_load_or_are_listed():
    load = MODEL + "model.load_weights('a.weights.h5')\n"
    assert ported(load, "2.10")[1].endswith("keras2_files.load_weights(model, 'a.weights.h5')\n")
    assert "no longer loads" in ported(load, "2.10", "2.15")[0].leftovers[0].cause
    assert ported(load, "2.15")[1] == load


@pytest.mark.parametrize(("name", "is_allowed"), [("a.h5", True), ("a.keras", False)])
def test_a_lambda_is_loaded_only_where_keras_2_did_so(name, is_allowed):
    program = f"{MODEL}{LAMBDA}(lambda t: t)\ntf.keras.models.load_model('{name}')\n"
    assert ("safe_mode=False" in ported(program, "2.15")[1]) == is_allowed


def test_a_class_that_is_only_named_like_a_model_does_not_keep_keras_2():
    program = MODEL + "class Own(BaseModel): pass\nmodel.load_weights(path)\n"
    assert ported(program, "2.15")[0].packages == []


def test_a_session_for_the_gpu_settings_does_not_hold_eager_code_on_keras_2():
    migration, text = ported(
        "import tensorflow as tf\nfrom tensorflow.compat.v1.keras.backend import set_session\n"
        "set_session(tf.compat.v1.Session(config=settings))\ntf.keras.layers.Dense(2)\n",
        "2.3",
    )
    assert "set_session" not in text
    assert "\ntf.compat.v1.Session(config=settings)\n" in text
    assert (migration.packages, migration.leftovers) == ([], [])


def test_einops_gets_what_a_weight_holds_and_a_models_tensor_through_a_layer():
    body = (
        "from einops import rearrange, repeat\nclass Token(tf.keras.layers.Layer):\n"
        "    def build(self, shape):\n        self.token = self.add_weight(shape=(1, 4))\n"
        "    def call(self, x):\n        return repeat(self.token, '1 d -> b d', b=2) + x\n"
        "x = tf.keras.Input((2, 2))\nflat = rearrange(x, 'b h w -> b (h w)')\n"
    )
    _, text = ported(TF + body, "2.15")
    assert "repeat(keras2_models.watchable(self.token), " in text
    assert "keras2_layers.as_layer(rearrange)(x, " in text
