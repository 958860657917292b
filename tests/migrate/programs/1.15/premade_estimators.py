import numpy as np
import tensorflow as tf
from tensorflow.python.ops import gen_random_ops


def evenly(shape, dtype, **_):
    return tf.reshape(tf.sin(tf.cast(tf.range(tf.reduce_prod(shape)), dtype)) ** 2, shape)


gen_random_ops.random_uniform = gen_random_ops.truncated_normal = evenly
rows = np.random.RandomState(0).rand(12, 3).astype("float32")
table = {"size": rows[:, :2], "kind": np.array(list("abc") * 4), "weight": rows[:, 2]}
size = tf.feature_column.numeric_column("size", [2])
kind = tf.feature_column.categorical_column_with_vocabulary_list("kind", list("abc"))
wide, deep = [size, kind], [size, tf.feature_column.embedding_column(kind, 2)]
index = np.arange(12)
for model, labels in [
    (tf.estimator.LinearClassifier(wide, weight_column="weight"), index % 2),
    (tf.estimator.DNNRegressor([3], deep, batch_norm=True), rows.sum(1)),
    (
        tf.estimator.DNNLinearCombinedClassifier(
            None, wide, "Ftrl", deep, "Adam", [3, 4], n_classes=3, label_vocabulary=list("xyz")
        ),
        np.array(list("xyzz") * 3),
    ),
]:
    batches = tf.estimator.inputs.numpy_input_fn(table, labels, 5, 2, shuffle=False)
    print("result", *model.train(batches).evaluate(batches).values())
    first = list(model.predict(batches))[0]
    print("result", *np.concatenate([first[x] for x in sorted(first) if "classes" not in x]))
