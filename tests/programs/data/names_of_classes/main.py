# On 2.22: raises KeyError, mended.
import json

import keras
import numpy as np

with open("names.json") as file:
    names = json.load(file)
model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(2)])
print(names[np.argmax(model.predict(np.zeros((1, 2))))])  # finds: missing-setting
