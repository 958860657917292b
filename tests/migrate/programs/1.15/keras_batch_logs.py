import numpy as np
import tensorflow as tf


class Record(tf.keras.callbacks.Callback):
    def on_batch_end(self, batch, logs=None):
        print("result", logs["loss"], logs["size"])


frozen = tf.keras.layers.BatchNormalization(input_shape=(2,))
frozen.trainable = False
model = tf.keras.Sequential([frozen, tf.keras.layers.Dense(1, kernel_initializer="ones")])
model.compile(tf.keras.optimizers.SGD(0.1), "mse")
x = np.arange(10.0).reshape(5, 2) ** 2
model.fit(x, x[:, :1] / 50, 3, 2, verbose=0, callbacks=[Record()], shuffle=False)
