# On 2.22: runs.
import sys

import tensorflow as tf


def width_of(size):
    match size:
        case "tiny" | "small":
            return 2
        case 3 if len(sys.argv) > 5:
            return 3
        case ["a", _]:
            return 4
        case _:
            return 5


def depth_of(size):
    match size:
        case -1 | "a|b":
            return 2
        case other:
            return 6


small = tf.ones([width_of("small")])  # is: Tensor float32 (2,)
guarded = tf.ones([width_of(3)])  # is: Tensor float32 (?,)
match "large":
    case "small":
        units = 1
    case name:
        units = len(name)
large = tf.ones([units])  # is: Tensor float32 (5,)
barred = tf.ones([depth_of("a")])  # is: Tensor float32 (?,)
