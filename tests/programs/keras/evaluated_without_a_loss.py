# On 2.22: raises No loss to compute.
import keras
import numpy as np

model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(1)])
model.compile(metrics=["mae"])  # finds: uncompiled-model
model.evaluate(np.zeros((2, 4)), np.zeros(2))
