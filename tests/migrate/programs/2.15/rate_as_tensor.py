import numpy as np
import tensorflow as tf

for rate in (tf.constant(0.1), tf.constant(0.2)):
    weight = tf.Variable(1.0)
    optimizer = tf.keras.optimizers.SGD(learning_rate=rate, momentum=0.9)
    optimizer.apply_gradients([(tf.constant(2.0), weight)])
    print("result", weight.numpy(), np.float32(optimizer.learning_rate))
