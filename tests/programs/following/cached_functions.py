# On 2.22: raises ValueError.
import functools

import keras
import numpy as np


@functools.lru_cache(maxsize=None)
def network(width=4):
    return keras.Sequential([keras.Input((width,)), keras.layers.Dense(1)])


class Trainer:
    @functools.cached_property
    def model(self):
        return keras.Sequential([keras.Input((2,)), keras.layers.Dense(1)])


class Unused:
    @functools.cached_property
    def model(self):
        return keras.Sequential([keras.Input((2,)), keras.layers.Dense(1)])

    def train(self):
        self.model.fit(np.zeros((2, 2)), np.zeros(2))


trainer = Trainer()
trainer.model.compile("sgd", "mse")
trainer.model.fit(np.zeros((2, 2)), np.zeros(2), verbose=0)
network().compile("sgd", "mse")
network().fit(np.zeros((2, 4)), np.zeros(2), verbose=0)
network(3).fit(np.zeros((2, 3)), np.zeros(2))  # finds: uncompiled-model
