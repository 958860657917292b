# On 2.15: runs.
import numpy as np
import tensorflow as tf

prices, losses, best = np.zeros((3, 1)), tf.ones((3,)), tf.Variable(0.0)
print(f"{prices[0, 0]:.2f} {prices} {losses!s:>9} {tf.reduce_mean(losses):.2f} {best.numpy():.2f}")
print("%s %.2f %.2f" % (losses, best, prices[0]), float(prices[0]), int(losses[0]))
if prices.size == 1:
    print(float(prices))
try:
    print(float(losses))
except TypeError:
    pass
