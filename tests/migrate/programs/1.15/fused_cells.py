import zlib

import numpy as np
import tensorflow as tf
from tensorflow.contrib import rnn

videos = tf.constant(np.random.RandomState(0).rand(2, 3, 4, 4, 2), tf.float32)
steps = tf.transpose(videos[:, :, 0, :, 0], [1, 0, 2])
cell = rnn.Conv2DLSTMCell(input_shape=[4, 4, 2], output_channels=3, kernel_shape=[2, 2])
results = [tf.nn.dynamic_rnn(cell, videos, dtype=tf.float32)]
cell = rnn.HighwayWrapper(tf.contrib.cudnn_rnn.CudnnCompatibleLSTMCell(4), False)
results += [tf.nn.dynamic_rnn(cell, steps, dtype=tf.float32)]
for fused in rnn.LSTMBlockFusedCell(2), rnn.TimeReversedFusedRNN(rnn.LSTMBlockFusedCell(3)):
    results += [fused(steps, dtype=tf.float32, sequence_length=[3, 2])]
with tf.Session() as session:
    for each in tf.global_variables():
        draw = np.random.RandomState(zlib.crc32(each.name.encode()))
        each.load(draw.uniform(-1, 1, each.shape.as_list()))
    for each in tf.nest.flatten(session.run(results)):
        print("result", *each.shape, np.abs(each).sum(), each.flat[0])
