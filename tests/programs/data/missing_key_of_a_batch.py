# On 2.22: raises KeyError.
import numpy as np
import tensorflow as tf

pairs = tf.data.Dataset.from_tensor_slices({"image": np.zeros((4, 2)), "label": np.zeros(4)})
pairs = pairs.map(lambda pair: (pair["images"], pair["label"]))  # finds: missing-setting
