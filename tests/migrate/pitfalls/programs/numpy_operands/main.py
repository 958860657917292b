import numpy as np
import tensorflow as tf

ANCHORS = np.array([[10, 13], [16, 30]]) / 8


def decode(x, level):
    sizes = tf.exp(x) * ANCHORS[level]
    return tf.concat([x, sizes, np.sqrt(2) * x], axis=-1)


inputs = tf.keras.Input((2,))
model = tf.keras.Model(inputs, decode(inputs, 1))
print("result", model.predict(np.ones((1, 2)), verbose=0))
