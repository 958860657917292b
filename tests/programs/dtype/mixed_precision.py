# On 2.22: raises InvalidArgumentError.
import keras
import tensorflow as tf

x, y = tf.ones((8, 4)), tf.ones((8, 1))
earlier = keras.layers.Dense(1)
keras.mixed_precision.set_global_policy("mixed_float16")
model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(1)])
head = keras.layers.Activation("linear", dtype="float32")
print(y - earlier(x), y - head(model(x)))
print(y - model(x))  # finds: dtype-mismatch
