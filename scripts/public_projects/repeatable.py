"""Run one project's command so that every release draws the same "random" numbers.

It runs under a real TensorFlow, on Python 3.7 or later, as `main.py` beside `job.json` and the
project. A random op gives values that depend on its shape alone, and nothing is shuffled. The
bounds and scales that Keras and TensorFlow apply to those values still count.
"""

from __future__ import annotations

import importlib
import json
import os
import random
import runpy
import sys
from pathlib import Path
from types import ModuleType
from typing import Any


def uniform(shape: Any, dtype: Any = "float32", *_: Any, **__: Any) -> Any:
    tf = sys.modules["tensorflow"]
    index = tf.range(tf.reduce_prod(tf.cast(shape, "int64")), dtype="int64") % 65521
    mixed = (index * index % 65521 * 7919 + index * 104729 + 12345) % 65521
    return tf.reshape((tf.cast(mixed, dtype) + 0.5) / 65521, shape)


def centred(shape: Any, dtype: Any = "float32", *_: Any, **__: Any) -> Any:
    return (uniform(shape, dtype) - 0.5) * 3.4


def whole(shape: Any, low: Any, high: Any, *_: Any, **__: Any) -> Any:
    tf = sys.modules["tensorflow"]
    return low + tf.cast(uniform(shape, "float64") * tf.cast(high - low, "float64"), low.dtype)


def fix_stateful_ops(ops: ModuleType) -> None:
    vars(ops).update(
        random_uniform=uniform,
        random_uniform_int=whole,
        random_standard_normal=centred,
        truncated_normal=centred,
        random_shuffle=lambda value, **_: value,
    )


def fix_stateless_ops(ops: ModuleType) -> None:
    vars(ops).update(
        stateless_random_uniform_v2=uniform,
        stateless_random_normal_v2=centred,
        stateless_truncated_normal_v2=centred,
        stateless_shuffle=lambda value, *_, **__: value,
    )


def fix_numpy() -> None:
    import numpy as np

    random.seed(0)
    np.random.seed(0)
    vars(random)["shuffle"] = vars(np.random)["shuffle"] = lambda items: None
    vars(np.random)["permutation"] = lambda n: np.arange(n) if np.ndim(n) == 0 else n


def order_old_updates() -> None:
    """The optimizers of Keras 2.2 race with their own reads of the weights and of the step."""
    tf = sys.modules["tensorflow"]
    tf.enable_resource_variables()
    # A reference variable counted as true.
    variables = importlib.import_module("tensorflow.python.ops.resource_variable_ops")
    variables.ResourceVariable.__bool__ = lambda _: True
    backend = importlib.import_module("keras.backend")
    differentiate, add, convert = backend.gradients, backend.update_add, backend.cast
    latest: list[Any] = []
    increments: dict[int, Any] = {}

    def gradients(loss: Any, weights: Any) -> Any:
        latest[:] = differentiate(loss, weights)
        return list(latest)

    def update_add(counter: Any, step: Any) -> Any:
        with tf.control_dependencies(latest if "iterations" in counter.name else []):
            increments[id(counter)] = add(counter, step)
        return increments[id(counter)]

    def cast(value: Any, dtype: Any) -> Any:
        result = convert(value, dtype)
        if id(value) in increments and "iterations" in value.name:
            increments[id(value)].op._add_control_input(result.op)
        return result

    vars(backend).update(gradients=gradients, update_add=update_add, cast=cast)


def fix_old_orthogonal() -> None:
    """Keras 2.2 drew this one from NumPy, where all later releases use TensorFlow's ops."""
    tf, old = sys.modules["tensorflow"], importlib.import_module("keras.initializers").Orthogonal
    old.__call__ = lambda self, shape, dtype=None: tf.initializers.orthogonal(self.gain)(shape)


def main() -> None:
    import numpy as np
    import wrapt

    job = json.loads(Path("job.json").read_text())
    project = Path("project").resolve()
    script = project / job["command"][0]
    sys.path[:1] = [str(script.parent), str(project), os.getcwd(), *job["packages"]]
    sys.argv = [script.name, *job["command"][1:]]
    os.environ["MPLBACKEND"] = "Agg"
    # It was imported with TensorFlow 1.x, before the packages that it looks for were on the path.
    for name in [each for each in sys.modules if each.startswith("keras_preprocessing")]:
        del sys.modules[name]
    fix_numpy()
    ops = "tensorflow.python.ops"
    wrapt.register_post_import_hook(fix_stateful_ops, f"{ops}.gen_random_ops")
    wrapt.register_post_import_hook(fix_stateless_ops, f"{ops}.gen_stateless_random_ops_v2")
    if job["has_old_keras"]:
        order_old_updates()
        fix_old_orthogonal()
    os.chdir(project)
    eval(job["prepare"] or "None", vars(__import__("stand_ins")))
    os.chdir(script.parent)
    variables = runpy.run_path(script.name, run_name="__main__")
    if job["shows"]:
        parts = eval(f"[{job['shows']}]", variables)
        print("\nresult", *(each for part in parts for each in np.ravel(part)))


if __name__ == "__main__":
    main()
