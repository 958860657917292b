"""Small modules that migration writes into a project, for what 2.x no longer offers."""

from __future__ import annotations

import re
from functools import cache
from importlib import resources
from typing import Final

_HEADER: Final = "# Written by `tf-lsp migrate`. It is part of your project now.\n"

SLIM_MENDS: Final = "v1_slim"
# For each old module, the helper that may hold its names.
HOMES: Final = {
    "keras.wrappers.scikit_learn": "keras2_sklearn",
    "tf.layers": "v1_layers",
    "tf.nn.rnn_cell": "v1_rnn",
    "tf.contrib.rnn": "v1_rnn",
    "tf.contrib.rnn.core_rnn_cell": "v1_rnn",
    "tf.contrib.rnn.python.ops.core_rnn_cell": "v1_rnn",
    "tf.contrib.rnn.python.ops.rnn_cell": "v1_rnn",
    "tf.contrib.rnn.python.ops.rnn": "v1_rnn",
    "tf.contrib.lookup": "v1_lookup",
    "tf.contrib.learn.preprocessing": "v1_learn",
    "tf.contrib.learn.python.learn.preprocessing": "v1_learn",
    "tf.contrib.layers": "v1_contrib",
    "tf.contrib.layers.python.layers.initializers": "v1_contrib",
    "tf.contrib.layers.python.layers.regularizers": "v1_contrib",
    "tf.contrib.slim": "v1_contrib",
    "tf.contrib.training": "v1_contrib",
    "tf.contrib.layers.python.layers.layers": "v1_contrib",
    "tf.contrib.layers.python.layers": "v1_contrib",
    "tf.contrib.nn": "v1_contrib",
    "tf.contrib.data": "v1_contrib",
    "tf.contrib.distributions": "v1_distributions",
    "tf.contrib.eager": "v1_eager",
    "tf.contrib.eager.python.tfe": "v1_eager",
    "tf.contrib.image": "v1_image",
    "tf.contrib.opt": "v1_opt",
    "tf.contrib.predictor": "v1_predictor",
    "tf.contrib.seq2seq": "v1_seq2seq",
    **{
        f"tf.contrib.seq2seq.python.ops.{name}": "v1_seq2seq"
        for name in [
            "attention_wrapper",
            "basic_decoder",
            "beam_search_decoder",
            "decoder",
            "helper",
            "loss",
        ]
    },
    "tf.contrib.legacy_seq2seq": "v1_legacy_seq2seq",
    "tf.contrib.legacy_seq2seq.python.ops.seq2seq": "v1_legacy_seq2seq",
    "tf.nn.seq2seq": "v1_legacy_seq2seq",
    "tf.contrib.crf": "v1_crf",
    "tf.examples.tutorials.mnist": "v1_mnist",
    "tf.examples.tutorials.mnist.input_data": "v1_mnist",
    "tf.examples.tutorials.mnist.mnist": "v1_mnist",
    "tf.contrib.learn.datasets.base": "v1_mnist",
    "tf.contrib.learn.python.learn.datasets.base": "v1_mnist",
    "tf.contrib.learn.datasets.mnist": "v1_mnist",
    "tf.contrib.learn.python.learn.datasets.mnist": "v1_mnist",
}
# The same for the Estimators, whose defaults are those of 1.x.
ESTIMATOR_HOMES: Final = {
    "tf.estimator": ("v1_estimator", "v1_premade", "v1_serving"),
    "tf.estimator.experimental": ("v1_estimator",),
    "tf.estimator.export": ("v1_serving",),
    "tf.estimator.inputs": ("v1_serving",),
    "tf.estimator.tpu": ("v1_tpu",),
    "tf.contrib.estimator": ("v1_estimator",),
    "tf.contrib.tpu": ("v1_tpu",),
    **{f"tf.contrib.tpu.python.tpu.tpu_{name}": ("v1_tpu",) for name in ("config", "estimator")},
}
_FOR_KERAS_2: Final = (
    *("keras2_backend", "keras2_files", "keras2_layers", "keras2_models", "keras2_optimizers"),
    *("keras2_addons", "keras2_checkpoints", "keras2_losses", "v1_normalization"),
    "keras2_data",
    *("keras2_classes", "keras2_exports", "keras2_graph", "keras2_ops", "keras2_own_optimizers"),
)
WITHOUT_TENSORFLOW: Final = (
    *(
        "v1_augmentation",
        "v1_keras",
        "v1_models",
        "v1_numpy",
        "v1_pandas",
        "v1_scipy",
        "v1_sklearn",
    ),
)
HELPERS: Final = frozenset(
    {
        SLIM_MENDS,
        "v1_ops",
        "v1_graph_keras",
        "keras2_noise",
        *_FOR_KERAS_2,
        *WITHOUT_TENSORFLOW,
        *HOMES.values(),
        *(name for names in ESTIMATOR_HOMES.values() for name in names),
    }
)


def is_helper(text: str) -> bool:
    return text.startswith(_HEADER.rstrip())


@cache
def helper_text(name: str) -> str:
    template = resources.files(__package__) / "templates" / f"{name}.py.txt"
    return _HEADER + template.read_text(encoding="utf-8")


@cache
def helper_names(name: str) -> frozenset[str]:
    """The public names that a helper defines."""
    pattern = r"^(?:(?:def|class) (\w+)|(\w[\w, ]*) = )"
    found = re.findall(pattern, helper_text(name), re.MULTILINE)
    names = (each for defined, assigned in found for each in (defined or assigned).split(", "))
    return frozenset(each for each in names if not each.startswith("_"))
