# On 2.15: runs.
import keras

keras.optimizers.Adadelta(learning_rate=1)
keras.optimizers.Adam(clipnorm=1.0, clipvalue=0.5)
