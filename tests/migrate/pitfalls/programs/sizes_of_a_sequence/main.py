import numpy as np
import tensorflow as tf


class Batches(tf.keras.utils.Sequence):
    def __len__(self):
        return 1

    def __getitem__(self, index):
        return np.ones((1, 3, 2), "float32"), np.zeros((1, 6), "float32")


class Flat(tf.keras.layers.Layer):
    def call(self, x):
        return tf.reshape(x, [x.shape[0], x.shape[1] * x.shape[2]])


inputs = tf.keras.Input(batch_shape=(1, 3, 2))
model = tf.keras.Model(inputs, Flat()(inputs))
model.compile("sgd", "mse")
print("result", model.evaluate(Batches(), verbose=0), len(model._network_nodes))
