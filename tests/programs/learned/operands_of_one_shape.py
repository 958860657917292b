# On 2.22: raises InvalidArgumentError.
import tensorflow as tf

gradient = tf.quantization.fake_quant_with_min_max_args_gradient
with tf.Graph().as_default():
    x = tf.compat.v1.placeholder(tf.float32, [2])
    alike = gradient(tf.ones([2]), x)  # is: Tensor float32 (2,)
    unlike = gradient(tf.ones([1]), x)  # is: unknown
    tf.compat.v1.Session().run(unlike, {x: [1.0, 2.0]})
