import numpy as np
import tensorflow as tf


class Normalization(tf.keras.layers.BatchNormalization):
    def call(self, x, training=False):
        if training is None:
            training = tf.constant(False)
        training = tf.logical_and(training, self.trainable)
        return super().call(x, training)


rows = np.arange(8.0).reshape(4, 2)
for trainable in (True, False):
    inputs = tf.keras.Input((2,))
    layer = Normalization(trainable=trainable, momentum=0.5)
    dense = tf.keras.layers.Dense(1, kernel_initializer="ones")
    model = tf.keras.Model(inputs, dense(layer(inputs)))
    model.compile("sgd", "mae")
    print("result", model.train_on_batch(rows, np.zeros((4, 1))), *layer.moving_mean.numpy())
    print("result", *model(rows).numpy().ravel())
