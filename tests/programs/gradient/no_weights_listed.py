# On 2.22: raises ValueError.
import keras
import tensorflow as tf


def step(model, weights):
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(model(tf.ones((2, 4))))
    gradients = tape.gradient(loss, weights)  # finds: gradient-cut
    keras.optimizers.SGD().apply_gradients(zip(gradients, weights))


lazy = keras.Sequential([keras.layers.Dense(1)])
step(lazy, lazy.trainable_variables)

critic = keras.Sequential([keras.Input((4,)), keras.layers.Dense(1)])
critic.trainable = False
with tf.GradientTape() as tape:
    score = tf.reduce_mean(critic(tf.ones((2, 4))))
print(tape.gradient(score, critic.trainable_weights))  # finds: gradient-cut
