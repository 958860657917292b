# On 2.22: raises ValueError.
import keras

keras.optimizers.Adam(1.0, clipnorm=1.0, clipvalue=None)
keras.optimizers.Adadelta(learning_rate=1)  # finds: invalid-setting
keras.optimizers.Adam(clipnorm=1.0, clipvalue=0.5)  # finds: invalid-setting
