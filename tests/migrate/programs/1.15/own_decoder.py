import zlib

import numpy as np
import tensorflow as tf
from tensorflow.contrib import seq2seq
from tensorflow.contrib.seq2seq.python.ops import attention_wrapper, decoder

memory = tf.constant(np.random.RandomState(0).rand(2, 4, 3), tf.float32)


class Frames(seq2seq.Helper):
    batch_size, sample_ids_shape, sample_ids_dtype = 2, tf.TensorShape([]), np.int32

    def initialize(self, name=None):
        return tf.tile([False], [2]), tf.ones([2, 5])

    def sample(self, time, outputs, state, name=None):
        return tf.tile([0], [2])

    def next_inputs(self, time, outputs, state, sample_ids, name=None):
        return time >= [1, 2], outputs, state


class Sticky(attention_wrapper.BahdanauAttention):
    def __call__(self, query, state):
        scores = tf.reduce_sum(self.keys * self.query_layer(query)[:, None], 2) + state
        alignments = self._probability_fn(scores, state)
        return alignments, state + alignments


class Doubling(seq2seq.BasicDecoder):
    def finalize(self, outputs, final_state, sequence_lengths):
        return outputs._replace(rnn_output=2 * outputs.rnn_output), final_state


mechanisms = [
    Sticky(3, memory, [4, 2], probability_fn=tf.sigmoid),
    seq2seq.BahdanauMonotonicAttention(3, memory, [4, 2], normalize=True, score_bias_init=0.5),
]
cell = seq2seq.AttentionWrapper(tf.nn.rnn_cell.GRUCell(4), mechanisms, [2, 3], True)
free = seq2seq.InferenceHelper(tf.tanh, [5], tf.float32, tf.ones([2, 5]), lambda x: x[:, 0] > 9)
results = []
for helper in Frames(), free:
    steps = Doubling(cell, helper, cell.zero_state(2, tf.float32))
    outputs, state, lengths = decoder.dynamic_decode(steps, False, True, 4)
    results += [*outputs, state.alignment_history[1].stack(), state.attention_state[0], lengths]
with tf.Session() as session:
    for each in tf.global_variables():
        draw = np.random.RandomState(zlib.crc32(each.name.encode()))
        each.load(draw.uniform(-1, 1, each.shape.as_list()))
    for each in session.run(results):
        print("result", *each.shape, np.abs(each).sum())
