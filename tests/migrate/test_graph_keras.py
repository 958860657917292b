"""Code for the `keras` package of 1.x that stays in a graph."""

import pytest

from scripts.measure_migration import PROGRAMS, migrate, run
from tests.migrate.test_engine import TF, ported

PROGRAM = """import os
from concurrent.futures import ThreadPoolExecutor
import keras
import keras.backend as K
import numpy as np
import tensorflow as tf
from keras import layers

class Scale(layers.Layer):
    def build(self, shape):
        self.factor = shape[-1] ** 0.5
    def call(self, x):
        return K.reshape(x, K.shape(x) * 1) * tf.Variable(self.factor, trainable=False)
    def compute_output_shape(self, shape):
        return shape

class Descent(keras.optimizers.Optimizer):
    def get_updates(self, loss, params):
        return [K.update(p, p - g) for p, g in zip(params, self.get_gradients(loss, params))]

class Watcher(keras.callbacks.Callback):
    def on_epoch_end(self, epoch, logs):
        print("result", *self.validation_data[1].shape)

unused = tf.placeholder(tf.float32)
inputs = layers.Input((4,))
hidden = layers.Lambda(lambda x: K.reshape(x, K.shape(x) * 1), output_shape=(4,))(inputs)
outputs = layers.Dense(1, kernel_initializer="ones", use_bias=False)(Scale()(hidden))
model = keras.Model(inputs, outputs)
model.layers[1].name = "hidden"
model.compile(Descent(), lambda y_true, y_pred: K.mean(y_pred))
model.metrics_names.append("twice")
model.metrics_tensors.append(2 * K.mean(outputs))
x, y = np.ones((2, 4)), np.ones(2)
scores = model.evaluate(x, y, verbose=0)
def in_thread(graph=tf.get_default_graph()):
    with graph.as_default():
        return model.evaluate(x, y, verbose=0)
assert ThreadPoolExecutor().submit(in_thread).result() == scores
print("result", model.layers[0].output_shape[1], *scores)
model.fit(x, y, verbose=0, validation_data=(x, y), callbacks=[Watcher()])
updates = keras.optimizers.SGD(0.5).get_updates(model.trainable_weights, [], K.mean(outputs))
K.function([inputs], [], updates=updates)([x.tolist()])
model.save_weights("weights.dat")
print("result", model.predict(x)[0, 0], int(os.path.isfile("weights.dat")))
"""


@pytest.mark.tensorflow
def test_it_gives_the_numbers_of_keras_2_2(tmp_path):
    (tmp_path / "main.py").write_text(PROGRAM)
    done = migrate(tmp_path, "1.15")
    assert done.returncode == 0, done.stdout
    outcome = run(tmp_path, "2.22+tf_keras", warm=False)
    assert outcome.numbers == [4, 8, 16, 2, 1, -16, 1], outcome.errors


@pytest.mark.tensorflow
@pytest.mark.parametrize(
    ("start", "release"),
    [("", "2.22"), ("import tensorflow as tf\ntf.placeholder('float')\n", "2.22+tf_keras")],
)
def test_models_keep_their_names_copies_and_popped_layers(start, release, tmp_path):
    program = PROGRAMS.parent / "keras_package" / "programs" / "old_models.py"
    (tmp_path / "main.py").write_text(start + program.read_text())
    assert migrate(tmp_path, "1.15").returncode == 0
    numbers = run(tmp_path, release, warm=not start).numbers
    assert numbers == pytest.approx([3, 4, 25, 18.3792, 24, 18.3792, 24, 6, 24], rel=1e-4)


@pytest.mark.parametrize(
    ("code", "wanted"),
    [
        ("K.tensorflow_backend._get_available_gpus()", "v1_keras.available_gpus()"),
        ("K.slice(x, [0], [1])", "tf.slice(x, [0], [1])"),
        (
            "from keras.legacy import interfaces\ninterfaces.legacy_get_updates_support(f)",
            "v1_keras.unchanged(f)",
        ),
    ],
)
def test_an_inner_name_of_the_package_is_ported(code, wanted):
    migration, text = ported(f"{TF}import keras.backend as K\nK.abs(tf.placeholder('f'))\n{code}\n")
    assert (text.splitlines()[-1], migration.leftovers) == (wanted, [])


@pytest.mark.tensorflow
def test_a_model_takes_a_penalty_on_gradients(tmp_path):
    (tmp_path / "main.py").write_text(
        "import numpy as np\nimport tensorflow as tf\nfrom keras import Input, Model, layers\n"
        "from keras import backend as K\nx, step = Input((2,)), tf.Variable(3.0)\n"
        "y = layers.Dense(1, kernel_initializer='ones')(x)\nmodel = Model(x, y)\n"
        "tf.get_variable_scope()\nslope = K.gradients(K.square(y), [x])[0]\n"
        "model.add_loss(step * K.mean(slope))\nmodel.compile('sgd')\n"
        "print('result', model.train_on_batch(np.ones((1, 2)), None))\n"
    )
    assert migrate(tmp_path, "1.15").returncode == 0
    assert run(tmp_path, "2.22+tf_keras", warm=False).numbers == [3 * 2 * 2]


@pytest.mark.parametrize(
    ("code", "wanted"),
    [
        ("layer.add_update([(a, b)], x)", "v1_graph_keras.add_update(layer, [(a, b)], x)"),
        ("model.optimizer.get_config()['lr']", "model.optimizer.get_config()['learning_rate']"),
        (
            "keras.engine.saving.load_weights_from_hdf5_group_by_name(f, layers)",
            "v1_graph_keras.load_weights_from_hdf5_group_by_name(f, layers)",
        ),
    ],
)
def test_a_call_of_the_package_is_ported(code, wanted):
    migration, text = ported(f"{TF}import keras\nkeras.Input(tensor=tf.placeholder('f'))\n{code}\n")
    assert (text.splitlines()[-1], migration.leftovers) == (wanted, [])
