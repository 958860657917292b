# On 2.22: raises TypeError.
import keras
import numpy as np
import tensorflow as tf

model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(1)])
prices = model.predict(np.zeros((3, 4)), verbose=0)
losses = keras.losses.mean_squared_error(tf.ones((3, 1)), model(tf.ones((3, 4))))
best = tf.Variable(0.0)
print(f"{prices[0]:.2f}")  # finds: array-as-number
print("{:.1%}".format(losses))  # finds: array-as-number
print("%.3f" % losses)  # finds: array-as-number
print(float(losses.numpy()))  # finds: array-as-number
print(round(prices[0], 2))  # finds: array-as-number
print(f"{best:.2f}")  # finds: array-as-number
print(["cheap", "dear"][np.zeros(3, int)])  # finds: array-as-number
print(float(prices[0]))
#           ^^^^^^^^^ array-as-number: from NumPy 2.4 on
