"""Lists of variables and of outputs, the shapes that `build` gets, and a wrong stated shape."""

import numpy as np
import tensorflow as tf
from tensorflow import keras


class Scale(keras.layers.Layer):
    def build(self, input_shape):
        self.count = 2 if isinstance(input_shape, (list, tuple)) else 1
        self.factors = self.add_weight("factors", [1] + input_shape[1:], initializer="ones")

    def call(self, x):
        return x * self.factors * self.count


class Best(keras.layers.Layer):
    def call(self, x):
        return tf.argmax(x, axis=1)

    def compute_output_shape(self, input_shape):
        return input_shape


def penalty(network):
    return tf.add_n([tf.nn.l2_loss(each) for each in network.variables])


inputs = keras.Input((3,))
inner = keras.Model([inputs], [keras.layers.Dropout(0.5)(Scale()(inputs))])
model = keras.Model(inputs, tf.one_hot(Best()(Scale()(inner(inputs))), 3))
inner.compile("sgd", ["mse"], metrics=[["mae"]], loss_weights=[2.0])
x = np.array([[1.0, 3.0, 2.0]])
print("result", float(penalty(model)), *model(x).numpy()[0], *inner.evaluate([x], [-x], verbose=0))
