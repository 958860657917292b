"""An optimizer with `get_updates`, which is saved and resumed."""

import keras
import numpy as np
from keras import backend as K
from keras.legacy import interfaces


class Layered(keras.optimizers.Optimizer):
    def __init__(self, lr=0.1, **kwargs):
        super().__init__(**kwargs)
        self.iterations = K.variable(0, dtype="int64", name="iterations")
        self.lr = K.variable(lr, name="lr")

    @interfaces.legacy_get_updates_support
    def get_updates(self, loss, params):
        gradients = self.get_gradients(loss, params)
        self.updates = [K.update_add(self.iterations, 1)]
        moments = [K.zeros(K.int_shape(each)) for each in params]
        self.weights = [self.iterations] + moments
        for weight, gradient, moment in zip(params, gradients, moments):
            rate = self.lr
            rate *= 0.5 if weight.name.startswith("slow") else 1.0
            change = 0.5 * moment - rate * gradient
            self.updates += [K.update(moment, change), K.update(weight, weight + change)]
        return self.updates

    def get_config(self):
        return {"lr": float(K.get_value(self.lr)), **super().get_config()}


rows = np.linspace(-1, 1, 12).reshape(6, 2)
dense = keras.layers.Dense(1, kernel_initializer="ones", input_shape=(2,), name="slow")
model = keras.Sequential([dense])
model.compile(Layered(clipnorm=1.0), "mse")
rates = keras.callbacks.LearningRateScheduler(lambda epoch: 0.1 / (epoch + 1))
history = model.fit(rows, rows[:, 0], 3, epochs=2, callbacks=[rates], shuffle=False, verbose=0)
print("result", *history.history["loss"], K.get_value(model.optimizer.iterations))
model.save("model.h5")
model = keras.models.load_model("model.h5", custom_objects={"Layered": Layered})
print("result", *(model.train_on_batch(rows, rows[:, 0]) for _ in range(2)))
