import numpy as np
from tensorflow import keras


class Dropping(keras.layers.Layer):
    def call(self, x):
        return keras.layers.Dropout(0.5)(x)


class Watcher(keras.callbacks.Callback):
    def set_model(self, model):
        self.model = model
        self.count = len(self.model.layers)


model, watcher = keras.Sequential([keras.Input((1,)), Dropping()]), Watcher()
model.compile("sgd", "mse")
x = np.ones((8, 1), "float32")
# Kept and dropped values are both 1 from the target, and only in training.
history = model.fit(x, x, epochs=2, verbose=0, callbacks=[watcher])
print("result", *history.history["loss"], model.evaluate(x, x, verbose=0), watcher.count)
