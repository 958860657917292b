# On 2.22: runs.
import keras

x = keras.Input((6, 3), batch_size=2)
is_match = keras.ops.equal(x, [[1.0, 2.0, 3.0]] * 4)
picked = keras.ops.take(x, [0, 2], axis=1)  # is: KerasTensor float32 (2, 2, 3)
