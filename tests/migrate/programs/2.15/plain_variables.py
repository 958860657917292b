"""Weights as variables, labels as Keras 2 gave them, masks of a list, and layers in turn."""

import numpy as np
import tensorflow as tf
from tensorflow import keras


class Gate(keras.layers.Layer):
    def call(self, inputs, mask=None):
        left, right = inputs
        return left * right if mask is None else left * mask[0]


class Trainer(keras.Model):
    def __init__(self, network):
        super().__init__()
        self.network = network

    def train_step(self, data):
        return {"size": tf.reduce_mean(self.network(data))}


class Distance(keras.losses.Loss):
    def call(self, y_true, y_pred):
        return tf.abs(y_true - y_pred)


def loss(y_true, y_pred):
    return tf.nn.sparse_softmax_cross_entropy_with_logits(tf.reshape(y_true, [-1]), y_pred)


def fill(variables):
    for each in variables:
        if isinstance(each, tf.Variable) and each.dtype.is_floating:
            tf.compat.v1.assign(each, tf.ones_like(each))
            each.scatter_add(tf.IndexedSlices(tf.ones_like(each)[:1], [0]))


inputs = keras.Input((2,))
hidden = keras.layers.Dense(2)(inputs)
model = keras.Model(inputs, Gate()([hidden, inputs]))
fill(model.trainable_variables)
model.compile(keras.optimizers.SGD(0.1, momentum=0), loss)
x = np.eye(2, dtype="float32")
Trainer(model).save_weights("trainer.h5")
print("result", model.train_on_batch(x, np.array([1, 0])), *model.get_weights()[1])

summer = keras.Model(inputs, keras.layers.Dense(1, kernel_initializer="ones")(inputs))
summer.compile("sgd", Distance())
y = tf.constant(x * [1, 3], "float32")
print("result", summer.evaluate(y, np.array([1.0, 2.0]), verbose=0))
for layer in summer.layers:
    y = layer(y)
print("result", *y.numpy().ravel())
