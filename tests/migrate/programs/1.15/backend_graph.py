"""Gradients, placeholders, updates and a session, all on the tensors of Keras models."""

from functools import partial

import numpy as np
from tensorflow import keras
from tensorflow.keras import backend as K
from tensorflow.keras import layers


def make():
    model = keras.Sequential()
    model.add(layers.Dense(3, activation="tanh", input_shape=(4,), name="inner"))
    model.add(layers.Dense(1, use_bias=False))
    shapes = [each.shape for each in model.get_weights()]
    model.set_weights([np.sin(np.arange(np.prod(each)) + 1).reshape(each) for each in shapes])
    return model


def penalty(labels, scores, samples):
    return K.mean(K.square(1 - K.sum(K.square(K.gradients(scores, samples)[0]), axis=1)))


rows = np.linspace(-1, 1, 12).reshape(3, 4)
model = make()
slopes = K.gradients(model.output[:, 0], model.get_layer("inner").output)[0]
print("result", *K.function([model.input, K.learning_phase()], [K.mean(slopes, 0)])([rows, 0])[0])

wanted = K.placeholder(shape=(None, 1))
loss = K.mean(K.square(wanted - model.output))
updates = keras.optimizers.SGD(lr=0.1).get_updates(loss=loss, params=model.trainable_weights)
step = K.function([model.input, wanted], [loss], updates=updates)
step([rows, rows[:, :1]])
session = K.get_session()
sizes = K.cast(K.shape(model.output)[::-1], K.dtype(wanted))
print("result", *session.run([loss, sizes[0]], feed_dict={model.input: rows, wanted: rows[:, :1]}))

given = layers.Input((4,))
doubled = layers.Lambda(lambda x: 2 * x)(given)
critic = keras.Model(given, make()(doubled))
loss = partial(penalty, samples=doubled)
loss.__name__ = "penalty"
critic.compile(keras.optimizers.SGD(lr=0.01), loss)
print("result", *(critic.train_on_batch(rows, rows[:, :1]) for _ in range(2)))


class Weighted:
    def __init__(self):
        self.factor = 2.0

    def loss(self, labels, scores):
        self.factor = K.constant(self.factor)
        return self.factor * K.abs(labels - scores)


model.compile(keras.optimizers.SGD(lr=0.01), Weighted().loss)
print("result", model.train_on_batch(rows, rows[:, :1]), model.test_on_batch(rows, rows[:, :1]))
model.save("model.h5")
