import numpy as np
import tensorflow as tf

noise = tf.placeholder(tf.float32, [None, 2, 2, 6 / 2])
kernel = tf.get_variable("kernel", [3, 3, 4 / 2, 3], initializer=tf.ones_initializer())
picture = tf.nn.conv2d_transpose(noise, kernel, output_shape=[5, 4, 4, 2], strides=[1, 2, 2, 1])
picture = tf.reshape(picture + 1, picture.get_shape())
total = np.sum([tf.reduce_mean(picture), tf.nn.l2_loss(kernel)])
with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    print("result", session.run(total, {noise: np.ones((5, 2, 2, 3))}))
