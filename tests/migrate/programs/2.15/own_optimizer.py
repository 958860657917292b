"""An optimizer with slots and hyperparameters, and a `tf.Module` that holds a layer."""

import tensorflow as tf


class Momentum(tf.keras.optimizers.legacy.Optimizer):
    def __init__(self, learning_rate=0.1, name="Momentum", **kwargs):
        super().__init__(name, **kwargs)
        self._set_hyper("learning_rate", learning_rate)
        self._set_hyper("beta", 0.9)

    def _create_slots(self, var_list):
        for each in var_list:
            self.add_slot(each, "mean")

    def _resource_apply_dense(self, grad, var):
        beta, mean = self._get_hyper("beta", var.dtype), self.get_slot(var, "mean")
        mean.assign(beta * mean + (1 - beta) * grad)
        step = tf.cast(self.iterations + 1, var.dtype)
        return var.assign_sub(self._decayed_lr(var.dtype) * mean / (1 - beta**step))


class Scaled(tf.Module):
    def __init__(self):
        super().__init__()
        self.dense = tf.keras.layers.Dense(1, kernel_initializer="ones")
        self.scale = tf.Variable(2.0)


module, optimizer = Scaled(), Momentum(decay=0.1, clipnorm=3.0)
for _ in range(3):
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum((module.dense(tf.eye(2)) * module.scale) ** 2)
    variables = module.trainable_variables
    optimizer.apply_gradients(zip(tape.gradient(loss, variables), variables))
    optimizer.beta = 0.5
    print("result", float(loss), len(variables))
