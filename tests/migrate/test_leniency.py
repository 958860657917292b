"""What Keras 2 took without a word is ported, also where inference does not know the value."""

import pytest

from tests.migrate.test_engine import TF, ported
from tf_lsp.migrate.report import report_text

START = f"{TF}from tensorflow.keras import layers\n"
OLD = "import keras\nfrom keras import backend as K\n"
ADDONS = f"{TF}import tensorflow_addons as tfa\n"
LAYER = "class L({}.Layer):\n    def build(self, input_shape):\n        "
CALL = "class L(layers.Layer):\n    {}def call(self, x):\n        "
STEP = "def step(model, g):\n    "


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("layers.Input(settings.width)", "Input(keras2_layers.as_shape(settings.width))"),
        ("def f(n): layers.Dense(n)\nf(width / 2)", "Dense(int(n))"),
        ("tf.keras.optimizers.SGD(1)", "SGD(1.0)"),
        ("def f(net, x): net(x, True)\nlayers.ReLU()", "taking_values(net)(x, True)"),
        (LAYER.format("layers") + "input_shape.rank", "tf.TensorShape(input_shape).rank"),
        (LAYER.format("layers") + "self.path = 1", "    path = None"),
        (LAYER.format("layers") + "self.b = tf.keras.backend.ones(2)", "variable(lambda: tf."),
        ("layers.ReLU()\nfor x in m.layers: x._name = x.output_shape", "x.name = x.output.shape"),
        ("layers.ReLU()\nm.layers[0].get_output_at(0)", "m.layers[0].output\n"),
        ("layers.ReLU()\noptimizer._decayed_lr('float32')", "optimizer.learning_rate\n"),
        ("layers.ReLU()\n[f(w) for w in set(m.trainable_weights)]", "in list(m.trainable_weights)"),
        ("getattr(tf.keras.optimizers, kind)(lr=0.1)", "taking_old_settings(getattr("),
        ("tf.keras.optimizers.Adam(**settings)", "taking_old_settings(tf.keras.optimizers.Adam)"),
        (
            f"layers.ReLU()\n{STEP}adam.apply_gradients(zip(g, model.weights))",
            "keras2_optimizers.apply_gradients(adam, zip(",
        ),
        (
            f"{CALL}return x".format("@tf.function\n    "),
            "    @keras2_layers.traced_once_built\n    @tf.f",
        ),
        (
            f"{CALL}self.d = layers.Dense(1)".format(""),
            "@keras2_layers.making_layers\n    def call",
        ),
        ("x = layers.Input((None, None, 3))\ntf.shape(x)[1:3]", "(tf.shape)(x)[1:3,]"),
        ("def f(norm_layer, p): norm_layer(name=f'{p}/a')\nlayers.ReLU()", "f'{p}_a'"),
        ("layers.ReLU()\nmodel.predict([1.0])", "taking_old_data(model.predict)([1.0])"),
        ("layers.Dense(2, name='a/b')\nm.load_weights(p, by_name=True)", "name='a_b'"),
    ],
)
def test_from_keras_2(code, words):
    migration, text = ported(f"{START}{code}\n", "2.10")
    assert words in text
    assert (migration.packages, migration.leftovers) == ([], [])


@pytest.mark.parametrize(
    "code",
    [
        "def f(input_shape): layers.Input(input_shape)",
        "def f(n): layers.Dense(n // 2), layers.Dense(int(n / 2))",
        "def f(x, flag): pass\nlayers.ReLU(), f(1, True), round(x, False)",
        "def f(adam, model, g): adam.apply_gradients(zip(g, model.weights))\nlayers.ReLU()",
        "class A:\n    def f(self): self._name = self.path = 1\nlayers.ReLU()",
    ],
)
def test_its_neighbour_stays(code):
    assert ported(f"{START}{code}\n", "2.10")[1] == f"{START}{code}\n"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (f"{TF}def f(x): return K.abs(tf.to_float(x))", "tf.compat.v1.to_float(x)"),
        ("keras.applications.ResNet50()", "normalizing_with(keras2_layers.BatchNormalization, "),
        (
            LAYER.format("keras.layers") + "self.add_weight(shape=(3,), initializer=self.first)",
            "initializer=keras2_backend.for_vector(self.first)",
        ),
        (
            LAYER.format("keras.layers") + "self.w = self.add_weight(shape=(3, 3)); K.mean(self.w)",
            "K.mean(keras2_models.watchable(self.w))",
        ),
        (
            "keras.Input((2,))\nm.fit_generator(rows, samples_per_epoch=n)",
            'steps_per_epoch=n // getattr(rows, "batch_size", 1)',
        ),
        ("keras.Input((2,))\nm.train_on_batch(x, [1] * n)", "v1_samples([1] * n)"),
    ],
)
def test_from_the_keras_package(code, words):
    migration, text = ported(f"{OLD}{code}\n")
    assert words in text
    assert (migration.packages, migration.leftovers) == ([], [])


def test_the_common_addons_come_from_a_helper():
    migration, text = ported(ADDONS + "tfa.layers.InstanceNormalization()\n", "2.10")
    assert text == f"{TF}import keras2_addons\nkeras2_addons.InstanceNormalization()\n"
    assert (migration.packages, migration.leftovers) == ([], [])


@pytest.mark.parametrize(
    "use", ["tfa.seq2seq.BasicDecoder()", "tfa.optimizers.AdamW(1, exclude_from_weight_decay=x)"]
)
def test_other_addons_are_listed(use):
    migration, text = ported(f"{ADDONS}{use}\n", "2.10")
    assert text == f"{ADDONS}{use}\n"
    assert "`tensorflow_addons` cannot be imported" in migration.leftovers[0].cause


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("layers.Input((None,)).set_shape([None, 2])", "no `set_shape`"),
        ("layer.kernel = 2 * v", "kernel cannot be replaced"),
        ("tf.compat.v1.train.AdamOptimizer(), m.variables", "no variables of"),
        ("layers.Input((2,)), m.predict({'input_1': x})", "inputs are named otherwise"),
        (LAYER.format("layers") + "self._trainable_weights += w\nL()", "lists of weights"),
    ],
)
def test_what_has_no_port_keeps_keras_2(code, words):
    migration, _ = ported(f"{START}layers.ReLU()\n{code}\n", "2.10")
    assert "keeps Keras 2" in migration.route
    assert words in report_text(migration)


def test_a_name_that_the_old_release_lacks_too_is_worded_so():
    report = report_text(ported(f"{TF}def f(x): tf.array_ops.transpose(x)\n")[0])
    assert "1.15 lacks it too" in report
    assert "relies on" not in report
