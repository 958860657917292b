"""A model class that has no config is saved, and is loaded both as a model and as a graph."""

import numpy as np
import tensorflow as tf


class Net(tf.keras.Model):
    def __init__(self, initializer):
        super().__init__()
        self.words = tf.keras.layers.Embedding(3, 2, embeddings_initializer=initializer)
        self.dense = tf.keras.layers.Dense(1, kernel_initializer=initializer)

    def call(self, words):
        return self.dense(self.words(words))


words, labels = np.arange(3), np.array([[1.0], [2.0], [4.0]])
net = Net(tf.keras.initializers.Constant(0.5))
net.compile(tf.keras.optimizers.Adam(0.1), "mse")
net.fit(words, labels, verbose=0)
net.save("net")
graph = tf.saved_model.load("net")
print("result", *graph.signatures["serving_default"](input_1=tf.constant(words))["output_1"][:, 0].numpy())
loaded = tf.keras.models.load_model("net")
print("result", *loaded.fit(words, labels, epochs=2, verbose=0).history["loss"])
