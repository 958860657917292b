import copy
import pickle

import keras
import numpy as np
from keras import layers
from keras.models import model_from_yaml

inputs = layers.Input((2,))
hidden = layers.Dense(3, kernel_initializer="ones")(inputs)
model = keras.Model(inputs, layers.Dense(4, kernel_initializer="ones")(hidden))
model.compile("sgd", "mse")
x = np.ones((1, 2))
print("result", model.get_layer("dense_1").units, model.get_layer("dense_2").units)
print("result", model_from_yaml(model.to_yaml()).count_params())
for twin in copy.deepcopy(model), pickle.loads(pickle.dumps(model)):
    twin.train_on_batch(x, np.zeros((1, 4)))
    print("result", twin.predict(x).sum(), model.predict(x).sum())
model.layers.pop()
features = keras.Model(model.inputs, model.layers[-1].output)
print("result", features.predict(x).sum(), model.predict(x).sum())
