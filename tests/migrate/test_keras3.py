import pytest

from tests.migrate.test_engine import LEGACY, TF, ported
from tf_lsp.migrate.report import report_text

START = TF + "import math\nimport numpy as np\nmodel = tf.keras.Sequential()\n"
CALLBACK = "class C(tf.keras.callbacks.Callback):\n    def __init__(self, net): "
MODEL = "class M(tf.keras.Model):\n    def __init__(self): "
SCHEDULER = "tf.keras.callbacks.LearningRateScheduler"
ONE_HOT = "tf.keras.utils.to_categorical"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("model.predict([[1, -2.5]])", "model.predict(np.array([[1, -2.5]]))"),
        ("ys = [1]\nmodel.fit(xs, y=ys)", "ys = [1]\nmodel.fit(xs, y=np.array(ys))"),
        ("model.fit(a, steps_per_epoch=n / 4)", "model.fit(a, steps_per_epoch=math.ceil(n / 4))"),
        ("model.evaluate(a, steps=np.ceil(n))", "model.evaluate(a, steps=int(np.ceil(n)))"),
        ("def g(): yield [a, b], y\nmodel.fit(g())", "def g(): yield (a, b), y\nmodel.fit(g())"),
        ("model.compile('sgd', 'mse', ['mae'])", "model.compile('sgd', 'mse', metrics=['mae'])"),
        ("x.get_shape().as_list()[0]", "list(x.shape)[0]"),
        ("def build(self, s): s.as_list()", "def build(self, s): list(s)"),
        ("len(model.optimizer.variables())", "len(model.optimizer.variables)"),
        (
            CALLBACK + "super().__init__(); self.model = net",
            CALLBACK + "super().__init__(); self.set_model(net)",
        ),
        (MODEL + "super().__init__(self)", MODEL + "super().__init__()"),
        (SCHEDULER + "(lambda e: tf.exp(-e))", SCHEDULER + "(lambda e: float(tf.exp(-e)))"),
        (ONE_HOT + "(y, dtype='int32')", ONE_HOT + "(y).astype('int32')"),
        (f"tf.constant({ONE_HOT}(y))", f'tf.constant({ONE_HOT}(y).astype("float32"))'),
    ],
)
def test_a_habit_of_keras_2_is_rewritten(before, after):
    assert ported(f"{START}{before}\n", "2.15")[1] == f"{START}{after}\n"


@pytest.mark.parametrize(
    "code",
    [
        "model.predict([left, right])",
        "xs = []\nxs = np.array(xs)\nmodel.predict(xs)",
        "scaler.fit([[1], [2]])",
        "a = images.flow(x)\nmodel.fit(a, steps_per_epoch=len(a))",
        "def g(): yield from images.flow(x)\nmodel.fit(g(), steps_per_epoch=3)",
        "tf.TensorShape(a).as_list()",
        ONE_HOT + "(y)",
        "x = tf.keras.Input((2,))\ndef loss(x, y): return tf.square(x - y) + tf.abs(x)",
    ],
)
def test_what_suits_keras_3_stays(code):
    assert ported(f"{START}{code}\n", "2.15")[1] == f"{START}{code}\n"


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("model.metrics_names.append('a')", "`metrics_names`"),
        ("tf.train.Checkpoint(model)", "cannot have a root"),
    ],
)
def test_what_no_rewrite_is_sure_to_mend_keeps_keras_2(code, reason):
    migration, text = ported(f"{START}{code}\n", "2.15")
    assert text == f"{LEGACY}{START}{code}\n"
    assert reason in report_text(migration)


def test_a_layer_of_the_keras_package_may_still_list_its_weights():
    layer = "from keras.layers import Layer\nclass L(Layer):\n    def build(self, shape): "
    migration, text = ported(layer + "self.trainable_weights = [w]\n")
    assert text.endswith("self._trainable_weights = [w]\n")
    assert migration.packages == []


def test_the_default_rates_of_the_keras_package_are_written_out():
    calls = "keras.optimizers.Adadelta(), keras.optimizers.Adadelta(0.5), m.compile('nadam')\n"
    _, text = ported("import keras\n" + calls)
    assert text.endswith(
        "keras.optimizers.Adadelta(learning_rate=1.0), keras.optimizers.Adadelta(0.5), "
        "m.compile(keras2_optimizers.Nadam(learning_rate=0.002))\n"
    )
    assert ported("from tensorflow import keras\n" + calls)[1].endswith(calls)


@pytest.mark.parametrize("keeps_keras_2", ["", "tf.keras.Model().add_loss(1)\n"])
def test_a_rate_that_was_ignored_does_not_start_to_count(keeps_keras_2):
    calls = "make = tf.keras.optimizers.Adam\nmake({0}), tf.keras.optimizers.SGD({0})\n"
    migration, text = ported(TF + keeps_keras_2 + calls.format("lr=0.1"), "2.15")
    assert text.endswith(calls.format(""))
    assert "To train at that rate, pass `learning_rate=0.1`" in report_text(migration)


def test_a_rate_that_counted_still_does():
    assert "(learning_rate=0.1)" in ported(TF + "tf.keras.optimizers.SGD(lr=0.1)\n", "2.10")[1]
    assert "=0.1)" in ported(TF + "tf.keras.optimizers.legacy.SGD(lr=0.1)\n", "2.15")[1]


def test_gelu_stays_exact():
    _, text = ported(f"{START}tf.nn.gelu(tf.keras.Input((2,)))\n", "2.15")
    assert text.endswith("as_layer(tf.nn.gelu)(tf.keras.Input((2,)))\n")


def test_validation_data_of_1x_becomes_a_tuple():
    _, text = ported("import keras\nkeras.Sequential().fit(x, validation_data=[[a, b], c])\n")
    assert text.endswith("validation_data=([a, b], c))\n")


def test_the_generator_is_renamed_with_its_method_on_a_model_of_unknown_origin():
    program = "import keras\nkeras.Model\ndef train(model): model.fit_generator(generator=g)\n"
    assert ported(program)[1].endswith("model.fit(x=g)\n")
