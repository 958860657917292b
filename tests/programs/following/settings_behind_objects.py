# On 2.22: runs.
import dataclasses
import itertools
import sys

import tensorflow as tf


class Settings:
    def __init__(self, values):
        self._values = values

    def __getattr__(self, name):
        found = self._values[name]
        return Settings(found) if isinstance(found, dict) else found


@dataclasses.dataclass
class Sizes:
    width: int = 1


settings = Settings({"model": {"units": 3}, "depth": 2})
settings.depth = 7
units = tf.ones([settings.model.units, settings.depth])  # is: Tensor float32 (3, 7)

names = [field.name for field in dataclasses.fields(Sizes)]
sizes = Sizes(**{key: n for key, n in {"width": 4, "other": 5}.items() if key in names})
wide = tf.ones([sizes.width])  # is: Tensor float32 (4,)

config, overrides = {"rows": 2, "epochs": 3}, {}
if len(sys.argv) > 9:
    overrides["epochs"] = 9
config.update(overrides)
table = tf.ones([config["rows"], config["epochs"]])  # is: Tensor float32 (2, ?)

grid = list(itertools.product([1, 2], [3, 4]))
last = tf.ones(grid[-1])  # is: Tensor float32 (2, 4)
