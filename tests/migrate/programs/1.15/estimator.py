import glob
import tempfile

import numpy as np
import tensorflow as tf
from tensorflow.contrib import predictor

x = np.random.RandomState(0).rand(10, 3).astype("float32")
y = np.arange(10) % 2


def model_fn(features, labels, mode, params):
    start = tf.constant_initializer([[0.1, -0.2], [0.3, 0.1], [-0.1, 0.2]])
    logits = tf.layers.dense(features["x"], params["classes"], kernel_initializer=start)
    predictions = {"class": tf.argmax(logits, 1), "scores": tf.nn.softmax(logits)}
    if mode == tf.estimator.ModeKeys.PREDICT:
        return tf.estimator.EstimatorSpec(mode, predictions=predictions)
    loss = tf.losses.sparse_softmax_cross_entropy(labels, logits)
    optimizer = tf.contrib.estimator.clip_gradients_by_norm(tf.train.MomentumOptimizer(1, 0.5), 0.1)
    step = optimizer.minimize(loss, tf.train.get_global_step())
    metrics = {"accuracy": tf.metrics.accuracy(labels, predictions["class"])}
    return tf.estimator.EstimatorSpec(mode=mode, loss=loss, train_op=step, eval_metric_ops=metrics)


def batches(params):
    return tf.data.Dataset.from_tensor_slices(({"x": x}, y)).batch(params["batch_size"])


def receive():
    given = {"x": tf.placeholder(tf.float32, [None, 3])}
    return tf.estimator.export.ServingInputReceiver(given, given)


folder = tempfile.mkdtemp()
config = tf.estimator.RunConfig(save_checkpoints_steps=4).replace(keep_checkpoint_max=2)
model = tf.estimator.Estimator(model_fn, folder, config, {"classes": 2, "batch_size": 4})
endless = tf.estimator.inputs.numpy_input_fn({"x": x}, y, 4, num_epochs=None, shuffle=False)
stop = tf.estimator.experimental.stop_if_no_decrease_hook(model, "loss", 50)
model.train(endless, steps=3, hooks=[stop, tf.estimator.LoggingTensorHook([], every_n_iter=9)])
print("result", *model.train(batches, [stop]).evaluate(batches).values())
exporter = tf.estimator.FinalExporter("last", receive)
scores, exports = tf.estimator.train_and_evaluate(
    model,
    tf.estimator.TrainSpec(endless, 11, [stop]),
    tf.estimator.EvalSpec(batches, steps=2, exporters=exporter),
)
print("result", *scores.values(), len(glob.glob(folder + "/*.index")))
print("result", *(each["scores"][0] for each in model.predict(batches)))
print("result", *predictor.from_saved_model(exports[0].decode())({"x": x[:1]})["scores"][0])
print("result", *model.get_variable_value("dense/bias/Momentum"))


def tpu_model_fn(features, labels, mode, params):
    loss = model_fn(features, labels, mode, params).loss
    metrics = (lambda labels: {"share": tf.metrics.mean(labels)}), [labels]
    return tf.contrib.tpu.TPUEstimatorSpec(mode, loss=loss, eval_metrics=metrics)


config = tf.contrib.tpu.RunConfig(model_dir=folder, tpu_config=tf.contrib.tpu.TPUConfig(5))
same = tf.contrib.tpu.TPUEstimator(
    tpu_model_fn, config=config, params={"classes": 2}, use_tpu=False, eval_batch_size=3
)
print("result", *same.evaluate(batches, steps=3).values())
