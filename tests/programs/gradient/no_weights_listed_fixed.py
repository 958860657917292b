# On 2.15 and 2.22: runs.
import keras
import tensorflow as tf


class Scaled(keras.Model):
    def __init__(self):
        super().__init__()
        self.scale = self.add_weight(name="scale", shape=(), initializer="ones")

    def call(self, x):
        return x * self.scale


def step(model, weights):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(model(tf.ones((2, 4))))
    keras.optimizers.SGD().apply_gradients(zip(tape.gradient(loss, weights), weights))


scaled = Scaled()
step(scaled, scaled.trainable_variables)
declared = keras.Sequential([keras.layers.Dense(1, input_shape=(4,))])
step(declared, declared.trainable_variables)
late = keras.Sequential([keras.layers.Dense(1)])
late.build((None, 4))
late.trainable = False
late.trainable = True
step(late, late.trainable_variables)
