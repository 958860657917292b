# On 2.15: runs.
import keras

model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(1)])
shadow = {each.ref(): each.get_shape() for each in model.weights}
