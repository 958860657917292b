# On 1.15 and 2.22: runs.
import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
x = tf.placeholder(tf.float32)
mean = tf.reduce_mean(tf.reshape(x, [-1, 5]), axis=0, keepdims=True)
tf.Session().run(tf.stack([mean, x]), {x: np.ones((1, 2, 4))})
