"""The shape at every layer of whole networks, on each generation of Keras."""

import pytest

from tests.support.inline import analyse, check
from tf_lsp.inference.shapes.partial import format_shape
from tf_lsp.models.keras.facts import LayerOutput

RELEASES = ["1.15", "2.2", "2.15", "2.22"]
IMPORTS = """
import numpy as np
import tensorflow as tf
from tensorflow.keras import Input, Model, Sequential, layers
"""


def layer_shapes(text, release):
    outputs = check(IMPORTS + text, release).facts_of(LayerOutput)
    return [format_shape(fact.output.shape) for fact in outputs]


@pytest.mark.parametrize("release", RELEASES)
def test_a_convolutional_network(release):
    text = """
model = Sequential([
    layers.Conv2D(32, (3, 3), activation="relu", input_shape=(28, 28, 1)),
    layers.MaxPooling2D(),
    layers.Conv2D(64, 3, strides=2, padding="same"),
    layers.BatchNormalization(),
])
model.add(layers.Flatten())
model.add(layers.Dropout(0.5))
model.add(layers.Dense(10, activation="softmax"))
"""
    assert layer_shapes(text, release) == [
        *("(?, 26, 26, 32)", "(?, 13, 13, 32)", "(?, 7, 7, 64)", "(?, 7, 7, 64)"),
        *("(?, 3136)", "(?, 3136)", "(?, 10)"),
    ]


@pytest.mark.parametrize("release", RELEASES)
def test_a_recurrent_network(release):
    text = """
model = Sequential([
    Input((20,)),
    layers.Embedding(100, 8),
    layers.Bidirectional(layers.LSTM(16, return_sequences=True)),
    layers.LSTM(12),
    layers.RepeatVector(5),
    layers.GRU(6, return_sequences=True),
    layers.Dense(3),
])
"""
    assert layer_shapes(text, release) == [
        *("(?, 20, 8)", "(?, 20, 32)", "(?, 12)", "(?, 5, 12)", "(?, 5, 6)", "(?, 5, 3)"),
    ]


@pytest.mark.parametrize("release", RELEASES)
def test_a_u_net(release):
    text = """
x = image = Input((64, 64, 3))
skips = []
for filters in (8, 16):
    x = layers.Conv2D(filters, 3, padding="same")(x)
    skips.append(x)
    x = layers.MaxPooling2D(2)(x)
for skip in reversed(skips):
    x = layers.Conv2DTranspose(int(skip.shape[-1]), 2, strides=2)(x)
    x = layers.concatenate([x, skip])
model = Model(image, layers.Conv2D(1, 1)(x))
"""
    assert layer_shapes(text, release) == [
        *("(?, 64, 64, 8)", "(?, 32, 32, 8)", "(?, 32, 32, 16)", "(?, 16, 16, 16)"),
        *("(?, 32, 32, 16)", "(?, 32, 32, 32)", "(?, 64, 64, 8)", "(?, 64, 64, 16)"),
        "(?, 64, 64, 1)",
    ]


def test_a_functional_model_runs_again_on_new_sizes():
    check(
        IMPORTS
        + """
image, scale = Input((None, None, 3)), Input((1, 1, 1))
small = layers.MaxPooling2D()(image) * scale
model = Model([image, scale], {"map": small, "mean": layers.GlobalAveragePooling2D()(small)})
outputs = model([tf.ones([2, 8, 6, 3]), tf.ones([2, 1, 1, 1])])
outputs["map"]  # is: Tensor float32 (2, 4, 3, 3)
outputs["mean"]  # is: Tensor float32 (2, 3)
"""
    )


def test_models_nest_and_show_their_parts():
    check(
        IMPORTS
        + """
encoder = Sequential([Input((8,)), layers.Dense(4, name="wide"), layers.Dense(2)])
encoder.summary()
whole = Sequential([encoder, layers.Dense(8)])
whole.output_shape  # is: (None, 8)
whole(np.ones((5, 8)))  # is: Tensor float32 (5, 8)
encoder.layers[-1].output  # is: KerasTensor float32 (?, 2)
part = Model(encoder.inputs, encoder.get_layer("wide").output)
part(tf.ones([3, 8]))  # is: Tensor float32 (3, 4)
encoder.pop()
encoder.output_shape  # is: (None, 4)
"""
    )


@pytest.mark.parametrize("release", ["2.15", "2.22"])
def test_a_subclass_builds_once_and_runs_its_call(release):
    check(
        IMPORTS
        + """
class Project(layers.Layer):
    def build(self, input_shape):
        self.kernel = self.add_weight(name="kernel", shape=(input_shape[-1], 6))

    def call(self, x, training=None):
        return tf.matmul(x, self.kernel)

class Net(Model):
    def __init__(self):
        super().__init__()
        self.blocks = [layers.Dense(3), Project()]

    def call(self, x):
        for block in self.blocks:
            x = block(x)
        return x

net = Net()
net(np.ones((4, 9)))  # is: Tensor float32 (4, 6)
net(Input((9,)))  # is: KerasTensor float32 (?, 6)
net.blocks[1].kernel  # is: Variable float32 (3, 6)
""",
        release,
    )


def test_a_loop_of_unknown_length_keeps_what_every_path_gives():
    check(
        IMPORTS
        + """
from settings import depth
model = Sequential([Input((8,)), layers.Dense(4)])
for _ in range(depth):
    model.add(layers.Dense(16))
model.add(layers.Dense(2))
model.output_shape  # is: (None, 2)
"""
    )


def test_a_model_that_unseen_code_has_had_may_have_grown():
    check(
        IMPORTS
        + """
from elsewhere import extend
model = Sequential([Input((8,)), layers.Dense(4)])
extend(model)
model.output_shape  # is: unknown
model(tf.ones([2, 5]))
"""
    )


def test_the_image_layout_is_followed():
    check(
        IMPORTS
        + """
tf.keras.backend.set_image_data_format("channels_first")
layers.Conv2D(4, 3)(Input((1, 8, 8)))  # is: KerasTensor float32 (?, 4, 6, 6)
"""
    )


def test_layers_compute_in_the_dtype_of_a_mixed_policy():
    check(
        IMPORTS
        + """
tf.keras.mixed_precision.set_global_policy("mixed_float16")
layers.Dense(4)(Input((8,)))  # is: KerasTensor float16 (?, 4)
"""
    )


@pytest.mark.parametrize("release", ["1.15", "2.22"])
def test_applications_can_be_extended(release):
    text = """
base = tf.keras.applications.VGG16(include_top=False, input_shape=(150, 150, 3))
head = layers.Flatten()(base.output)
model = Sequential([tf.keras.applications.InceptionV3(), layers.Dense(2)])
"""
    shapes = layer_shapes(text, release)
    assert (shapes[:2], shapes[-1]) == (["(?, 4, 4, 512)", "(?, 8192)"], "(?, 2)")


def test_keras_functions_share_the_models_of_ops():
    check(
        IMPORTS
        + """
from keras import ops
from tensorflow.keras import backend as K
x = Input((6, 4))
ops.mean(x, axis=1)  # is: KerasTensor float32 (?, 4)
ops.add(tf.ones([3]), tf.ones([2, 1], tf.int32))  # is: Tensor (2, 3)
K.dot(tf.ones([2, 5, 3]), tf.ones([3, 7]))  # is: Tensor float32 (2, 5, 7)
K.int_shape(x)  # is: (None, 6, 4)
"""
    )


def test_a_function_that_nothing_calls_still_has_shapes():
    analysis = analyse(
        IMPORTS
        + """
def build(classes):
    x = layers.Conv2D(4, 3)(Input((8, 8, 1)))
    return layers.Dense(classes)(layers.Flatten()(x))
""",
        "1.15",
    )
    shapes = [format_shape(fact.output.shape) for fact in analysis.facts_of(LayerOutput)]
    assert shapes == ["(?, 6, 6, 4)", "(?, 144)", "(?, ?)"]


def test_a_gradient_reaches_an_input_that_the_model_has_cast():
    check(
        IMPORTS
        + """
model = Sequential([Input((3,)), layers.Dense(1)])
x = tf.ones([2, 3], tf.float64)
with tf.GradientTape(persistent=True) as tape:
    tape.watch(x)
    y = model(x)
tape.gradient(y, x) * 2
tf.keras.optimizers.SGD().apply(tape.gradient(y, model.trainable_weights), model.trainable_weights)
"""
    )
