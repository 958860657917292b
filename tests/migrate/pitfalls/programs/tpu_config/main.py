import tensorflow as tf

print("result", tf.contrib.tpu.TPUConfig(iterations_per_loop=3).iterations_per_loop)
print(tf.estimator.BaselineClassifier)
