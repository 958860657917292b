import json

import numpy as np
import tensorflow as tf
from tensorflow.keras import layers

settings = json.loads('{"width": 4, "scope": "a"}')
ONES = tf.keras.initializers.Constant(0.5)


class Repeat(layers.Layer):
    def call(self, x, mask, is_doubled):
        for _ in range(tf.shape(x)[0]):
            x += 1.0
        return 2 * x if is_doubled else x


class Trainer(tf.keras.Model):
    def __init__(self, net):
        super().__init__()
        self.net, self.path = net, "weights"

    def train_step(self, x):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(self.net(x, True) ** 2)
        weights = self.net.trainable_weights
        self.optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights))
        return {"loss": loss}


class Late(layers.Layer):
    def build(self, input_shape):
        self.dense = None
        self.offsets = tf.range(4.0) / 8

    def call(self, x):
        if self.dense is None:
            self.dense = layers.Dense(1, kernel_initializer=ONES)
        return self.dense(x + self.offsets)


class Traced(tf.keras.Model):
    def __init__(self):
        super().__init__()
        self.dense = layers.Dense(1, kernel_initializer=ONES)

    @tf.function
    def call(self, x):
        return self.dense(x)


def network(name):
    x = layers.Input(settings["width"])
    dense = layers.Dense(settings["width"] / 2, tf.nn.relu, kernel_initializer=ONES, name=name)
    return tf.keras.Model(x, dense(x))


data = np.eye(4, dtype="float32")
net = network("/".join([settings["scope"], "dense"]))
trainer = Trainer(net)
trainer.compile(tf.keras.optimizers.SGD(0.1))
print("result", *trainer.fit(data, epochs=2, verbose=0).history["loss"])
trainer.save_weights(trainer.path)

net.save("net.h5")
other = network("a/dense")
other.load_weights("net.h5", by_name=True)
print("result", *other.get_weights()[1])
print("result", *tf.function(lambda x: Repeat()(x, None, True))(data).numpy()[0])

for model in Traced(), tf.keras.Sequential([layers.Input(4), tf.keras.Sequential([Late()])]):
    model.compile("sgd", "mse")
    print("result", *model.fit(data, data[:, :1], epochs=2, verbose=0).history["loss"])
