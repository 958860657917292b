# On 2.15: runs.
import keras
import numpy as np

model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(1)])
model.compile(metrics=["mae"])
model.evaluate(np.zeros((2, 4)), np.zeros(2))
