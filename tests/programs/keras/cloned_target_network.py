# On 2.22: raises ValueError.
import keras
import numpy as np

online = keras.Sequential([keras.Input((4,)), keras.layers.Dense(2)])
target = keras.models.clone_model(online)
target.set_weights(online.get_weights())
target.predict(np.zeros((1, 5)))  # finds: model-input-mismatch
