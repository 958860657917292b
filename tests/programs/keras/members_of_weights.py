# On 2.22: raises AttributeError.
import keras

model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(1)])
optimizer = keras.optimizers.Adam()
print([each.shape.as_list() for each in model.weights], model.weights[0].value.ref())
optimizer.learning_rate.assign(0.1)
print(f"{float(optimizer.learning_rate):.4f}")
shadow = {each.ref(): 0 for each in model.weights}  # finds: missing-member
print(model.trainable_weights[0].get_shape())  # finds: keras-shape-member
print(f"{optimizer.learning_rate:.4f}")  # finds: array-as-number
