# On 2.22: raises.
import sys

import tensorflow as tf

try:
    tf.ones([2, 3]) @ tf.ones([2, 3])
except Exception:
    print("skipped")
try:
    tf.ones([2, 3]) @ tf.ones([2, 3])  # finds: dimension-mismatch
except Exception as error:
    print(error)
    sys.exit(1)
