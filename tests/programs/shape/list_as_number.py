# On 2.22: raises TypeError.
import keras
import numpy as np

model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(1)])
model.compile("adam", "mse", metrics=["mae"])
scores = model.evaluate(np.zeros((4, 2)), np.zeros(4), verbose=0)
size = [28, 28]
print(scores * 2, size * np.prod(size), size / np.prod(size), f"{scores} {scores!s:>9}")
print("step %d: %f" % (1, scores))  # finds: list-as-number
print(f"{scores:.3f}")  # finds: list-as-number
halved = model.get_weights() / 2  # finds: list-as-number
shape = size + (3,)  # finds: list-as-number
