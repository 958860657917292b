"""Ops from a table, an array on the left, a flag that is a tensor, an old name, late sizes."""

import json

import numpy as np
import tensorflow as tf
from tensorflow.keras import layers

OPS = {"elu": tf.nn.elu, "soft": tf.math.softplus}
settings = json.loads('{"ops": ["elu", "soft"], "loss": "logcosh"}')

steps = x = tf.keras.Input((None, 2))
for name in settings["ops"]:
    x = OPS[name](layers.Dense(2, kernel_initializer="ones")(x))
x = layers.BatchNormalization()(np.array([1.0, -2.0]) * x)
model = tf.keras.Model(steps, layers.Dense(1, kernel_initializer="ones", name="out")(x))


def batches():
    while True:
        for length in 3, 3, 3, 5:
            rows = np.linspace(-1, 1, 4 * length).reshape(2, length, 2)
            yield rows, {"out": rows[..., :1]}


@tf.function(input_signature=[tf.TensorSpec([], tf.bool)])
def run(is_training):
    return model(tf.ones((1, 1, 2)), training=is_training)[0, 0, 0]


model.compile("sgd", settings["loss"])
print("result", *model.fit(batches(), steps_per_epoch=4, epochs=2, verbose=0).history["loss"])
print("result", float(run(False)), float(run(True)))
