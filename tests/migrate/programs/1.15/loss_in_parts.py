import pickle

import numpy as np
import tensorflow as tf
from tensorflow.keras import backend as K


class Coder:
    def __init__(self):
        self.start = tf.keras.initializers.RandomUniform(0.5, 0.5)
        inputs = tf.keras.Input((2,))
        self.code = tf.keras.layers.Dense(1, kernel_initializer=self.start)(inputs)
        outputs = tf.keras.layers.Dense(2, kernel_initializer="ones")(self.code)
        self.model = tf.keras.Model(inputs, outputs)

    def compile(self):
        def penalty(y_true, y_pred):
            return K.sum(K.square(self.code), axis=1)

        def loss(y_true, y_pred):
            return K.mean(K.square(y_true - y_pred), axis=1) + penalty(y_true, y_pred)

        self.model.compile("sgd", loss, metrics=[penalty])


coder = Coder()
coder.compile()
pickle.loads(pickle.dumps(coder.start))
history = coder.model.fit(np.eye(2), np.eye(2), epochs=2, verbose=0).history
print("result", *history["loss"], *history["penalty"])
