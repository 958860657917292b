"""Each behaviour that differs between releases, with the releases that have it.

Ask `version in behaviours.SHORT_STRIDES`. Whether a name or a parameter exists is the index's
to say, and `Version.is_1x` tells the two major releases apart.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

from tf_lsp.api.release import Version


@dataclass(frozen=True, slots=True)
class Releases:
    """From `since` on, up to but without `before`. A release that is not known is in none."""

    since: tuple[int, int] = (0, 0)
    before: tuple[int, int] | None = None

    def __contains__(self, version: Version | None) -> bool:
        if version is None or version < self.since:
            return False
        return self.before is None or version < self.before


LAST_OF_1X: Final = Version(1, 15)
FIRST_WITH_KERAS_PACKAGE: Final = Version(2, 6)
LAST_WITH_KERAS_2: Final = Version(2, 15)
# One release from each earlier generation of the API, the likeliest first.
EARLIER_API_GENERATIONS: Final = (
    LAST_WITH_KERAS_2,
    LAST_OF_1X,
    Version(2, 2),
    Version(1, 6),
    Version(1, 2),
)

# --- TensorFlow's ops

# `matmul` broadcasts the axes before the matrices.
MATMUL_BROADCASTS: Final = Releases(since=(1, 14))
# `einsum` no longer broadcasts a size of one along a named axis.
EINSUM_NEEDS_EQUAL_SIZES: Final = Releases(since=(2, 1))
EAGER_CONCAT_JOINS_SCALARS: Final = Releases(before=(2, 3))
# `reshape` reads a number as a vector of one size.
RESHAPE_TAKES_LONE_SIZE: Final = Releases(since=(2, 0), before=(2, 22))
REDUCTIONS_REFUSE_REPEATED_AXES: Final = Releases(since=(2, 10))
POW_CONVERTS_OPERANDS: Final = Releases(since=(2, 16))
MULTIPLY_TAKES_BOOLEANS: Final = Releases(since=(2, 16))
PLACEHOLDER_NEEDS_WHOLE_SIZES: Final = Releases(since=(2, 3))
SOFTMAX_CHECKS_AXIS: Final = Releases(since=(1, 15))
CROSS_ENTROPY_BROADCASTS_LABELS: Final = Releases(since=(1, 8))
# Strides and windows may be one number, or leave out the batch and channel axes.
SHORT_STRIDES: Final = Releases(since=(1, 14))
# An image may have several batch axes.
CONVOLUTION_TAKES_BATCH_AXES: Final = Releases(since=(2, 3))
# On the earlier of these releases only a GPU runs it.
GROUPED_CONVOLUTION: Final = Releases(since=(1, 13))
GROUPED_TRANSPOSED_CONVOLUTION: Final = Releases(since=(1, 9))
# 2.15 refuses -1 for the batch, and 2.22 takes it.
TRANSPOSED_CONVOLUTION_INFERS_BATCH: Final = Releases(since=(2, 16))
LAYERS_NEED_FLOAT_WEIGHTS: Final = Releases(since=(1, 13))
# It can run beside NumPy 2, which promotes scalars differently.
NUMPY_2_POSSIBLE: Final = Releases(since=(2, 18))
# The releases that people install beside pandas 2 or later.
PANDAS_2: Final = Releases(since=(2, 16))
# The releases that people install beside NumPy 1.24 or later.
NUMPY_REFUSES_UNEVEN_ROWS: Final = Releases(since=(2, 14))
SYMBOLIC_TENSOR_REFUSES_NUMPY: Final = Releases(since=(1, 15))

# --- Datasets, graphs, traces and the debugger

# Before, `tf.contrib.data` had datasets with more methods.
ONE_DATASET_CLASS: Final = Releases(since=(1, 8))
DATASET_STEPS_BELONG_TO_GRAPH: Final = Releases(since=(1, 14))
DATASET_FUNCTION_USES_AUTOGRAPH: Final = Releases(since=(1, 15))
DATASET_FUNCTION_NEEDS_RESULT: Final = Releases(since=(2, 2))
# From the first release that was seen to.
DATASET_FUNCTION_REFUSES_VARIABLES: Final = Releases(since=(2, 15))
DATASET_HAS_LEN: Final = Releases(since=(2, 3))
# A name that is unbound before a loop over a tensor gets a starting value.
AUTOGRAPH_GUESSES_LOOP_STATE: Final = Releases(since=(2, 4))
SHARD_KNOWS_ITS_LENGTH: Final = Releases(since=(2, 2))
# A name is made unique without regard to case.
OP_NAMES_IGNORE_CASE: Final = Releases(since=(1, 9))
# Before, `with wrapper` is `with` on the session inside it.
DEBUG_WRAPPER_IS_DEFAULT_SESSION: Final = Releases(since=(1, 3))
DEBUGGER_HAS_CURSES: Final = Releases(before=(2, 14))

# --- Which Keras comes with TensorFlow

# The `keras` package may be no more than a name for `tf.keras`.
KERAS_PACKAGE_MAY_BE_ALIAS: Final = Releases(since=(2, 2))
# `tf.keras` is the `keras` package, and `tensorflow.python.keras` is a stale copy.
KERAS_PACKAGE_PINNED: Final = Releases(since=FIRST_WITH_KERAS_PACKAGE)
KERAS_3_BY_DEFAULT: Final = Releases(since=(2, 16))
# The stale copy's training loop uses a class that is gone.
PRIVATE_KERAS_CANNOT_FIT: Final = Releases(since=(2, 15))

# --- Layers and models, by TensorFlow's release

OPS_BECOME_LAYERS: Final = Releases(since=(1, 13))
MODEL_STARTS_MID_GRAPH: Final = Releases(since=(2, 7))
MODEL_CHECKS_INPUT_SPEC: Final = Releases(since=(2, 4))
SEQUENTIAL_CHECKS_INPUT_SPEC: Final = Releases(since=(2, 7))
# A model casts its inputs, and adds or drops a last axis of size one.
MODEL_CONFORMS_INPUTS: Final = Releases(since=(2, 2))
# In a trace, it gives them the sizes of its `Input`s too. Seen on 2.10, and not on 2.15.
MODEL_MAY_FILL_IN_SIZES: Final = Releases(since=(2, 2), before=(2, 15))
# From the first release that was seen to.
LAYER_PROPERTIES_ARE_READ_ONLY: Final = Releases(since=(1, 15))
MODEL_NEEDS_INIT_FIRST: Final = Releases(since=(1, 15))
# No other tensor gives a layer its `input` and `output`.
ONLY_KERAS_TENSORS_CONNECT: Final = Releases(since=(2, 4))
# In eager mode it never gets `input` or `output`.
SUBCLASSED_MODEL_HAS_NO_ENDS: Final = Releases(since=(2, 2))
SEQUENTIAL_TAKES_LONE_LAYER: Final = Releases(since=(1, 15))
# A second layer in the place of `name` is refused.
SEQUENTIAL_CHECKS_NAME: Final = Releases(since=(2, 15))
LAYER_CALL_IS_TRACED: Final = Releases(since=(1, 14))
LAYERS_NEED_KNOWN_RANK: Final = Releases(before=(2, 3))
# Above rank 2, a built layer does not check the width of a KerasTensor.
SYMBOLIC_DENSE_IS_LAX: Final = Releases(since=(2, 4))
MERGE_TAKES_ONE_INPUT: Final = Releases(since=(2, 3))
CROPPING_REFUSES_EMPTY_OUTPUT: Final = Releases(since=(2, 10))
ANY_LAYER_TAKES_INPUT_DIM: Final = Releases(since=(2, 6))
REGULARIZER_NAMES_CAMEL_CASED: Final = Releases(since=(2, 11))
# The stock networks check their input's size, and ResNet50 has no last pooling layer.
REWRITTEN_APPLICATIONS: Final = Releases(since=(1, 13))
MOBILENET_V3_WIDTH_SETTLED: Final = Releases(since=(2, 10))
TO_CATEGORICAL_KEEPS_AXES: Final = Releases(since=(1, 5))
HDF5_REFUSES_SUBCLASSES: Final = Releases(since=(1, 15))
HDF5_WEIGHTS_NEED_BUILT_MODEL: Final = Releases(since=(2, 2))
# It runs on a Python for which there is also a release with Keras 3.
SHARES_PYTHON_WITH_KERAS_3: Final = Releases(since=(2, 8))
KERAS_FILE_IS_ARCHIVE: Final = Releases(since=(2, 13))
LAYER_NEEDS_GET_CONFIG: Final = Releases(since=(1, 15), before=(2, 11))

# --- Training, by TensorFlow's release

# Labels must have exactly the output's shape, and inputs are counted.
EARLY_TRAINING_LOOP: Final = Releases(before=(1, 13))
# `fit` has no `train_step` or data adapters. Later, a graph still gets this loop.
V1_TRAINING_LOOP: Final = Releases(before=(2, 2))
FIT_READS_LISTS_OF_ROWS: Final = Releases(since=(1, 13), before=(2, 0))
# Without labels, `train_step` gets the array itself. Early releases put it in a tuple.
STEP_GETS_LONE_INPUT: Final = Releases(since=(2, 15))
VECTORS_BECOME_COLUMNS: Final = Releases(before=(2, 7))
# A list as `validation_data` is read as inputs with no labels.
VALIDATION_LIST_IS_INPUTS: Final = Releases(since=(2, 2), before=(2, 7))
# `fit` takes datasets and generators alike.
FIT_TAKES_STREAMS: Final = Releases(since=(1, 13))
VALIDATION_DATA_OVERRULES_SPLIT: Final = Releases(since=(2, 3))
# It warns and carries on.
FIT_OUTLASTS_ITS_DATA: Final = Releases(since=(2, 2))
PREDICT_ON_BATCH_GIVES_TENSORS: Final = Releases(since=(2, 0), before=(2, 2))
BATCH_METHODS_COUNT_SAMPLES: Final = Releases(since=(2, 4))
CALLBACK_LACKS_VALIDATION_DATA: Final = Releases(since=(1, 15))
CLASS_WEIGHT_NEEDS_DICT: Final = Releases(since=(2, 2))
CATEGORICAL_LOSS_COMPARES_SHAPES: Final = Releases(since=(2, 2))
# It finds the logits behind a softmax too, and outside a trace.
BINARY_LOSS_FINDS_LOGITS: Final = Releases(since=(2, 4))
LOSSES_USE_AUTOGRAPH: Final = Releases(since=(2, 3))
LOSSES_KEEP_INTEGER_LABELS: Final = Releases(since=(2, 4))
METRICS_COMPARE_SHAPES: Final = Releases(since=(1, 15))
METRIC_LOGGED_BY_FULL_NAME: Final = Releases(since=(1, 14))
# From the first release that was seen to.
STEP_REFUSES_VARIABLES: Final = Releases(since=(2, 10))
STEP_CALLS_COMPUTE_LOSS: Final = Releases(since=(2, 8))
# They ignore `lr`, and do not work in a graph.
NEW_OPTIMIZERS: Final = Releases(since=(2, 11))
# `ImageDataGenerator` swapped the axes of its transforms, and moved their centre.
AUGMENTATION_BY_COLUMNS_FIRST: Final = Releases(since=(2, 9))
# An initializer object without a seed gives the same values at each call.
INITIALIZERS_REPEAT: Final = Releases(since=(2, 10))
MEAN_SKIPS_MASKED_STEPS: Final = Releases(since=(2, 11))
# Also where the training was not stopped.
EARLY_STOPPING_ALWAYS_RESTORES: Final = Releases(since=(2, 16))
KERAS3_COUNTS_LABEL_ARRAYS: Final = Releases(since=(2, 19))

# --- By Keras's own release

KERAS_NUMBERED_AS_TENSORFLOW: Final = Releases(since=(2, 4))
# `to_yaml` and `model_from_yaml`.
MODELS_AS_YAML: Final = Releases(before=(2, 6))
# A Sequential model's `layers` was its own list, as a functional one's was up to 2.3.
SEQUENTIAL_SHARES_LAYERS: Final = Releases(before=(2, 2))
# `he_normal` and its like did not make up for cutting the tails.
NARROW_NORMAL_INITIALIZERS: Final = Releases(before=(2, 2))
# Gates use `sigmoid`, and `batch_dot` has one batch axis.
KERAS_2_3: Final = Releases(since=(2, 3))
# `train_on_batch` gives the metrics of its own batch.
KERAS3_RESETS_BATCH_METRICS: Final = Releases(since=(3, 16))
KERAS3_REFUSES_UNKNOWN_NAMES: Final = Releases(since=(3, 16))
KERAS3_NEEDS_WHOLE_SIZES: Final = Releases(since=(3, 16))
KERAS3_WEIGHTS_NEED_BUILT_MODEL: Final = Releases(since=(3, 16))
# A callback raises when it cannot tell whether its metric should rise or fall.
KERAS3_MONITOR_NEEDS_DIRECTION: Final = Releases(since=(3, 16))
KERAS3_EARLY_STOPPING_NEEDS_DIRECTION: Final = Releases(since=(3, 1))

# The lookup layers kept index 0 for a mask, and `Normalization` read a vector as one feature.
EXPERIMENTAL_PREPROCESSING: Final = Releases(before=(2, 6))

# --- What comes with a release

# Its newest NumPy and Python lack names that programs for 1.x used.
NEWER_NUMPY_AND_PYTHON: Final = Releases(since=(2, 3))
# Each Python that it runs on gets at least pandas 2.2, Matplotlib 3.9 and scikit-learn 1.6.
NEWEST_NEIGHBOURS: Final = Releases(since=(2, 14))
# It may lack an inner name that `tf_slim` uses.
BREAKS_TF_SLIM: Final = Releases(since=(2, 12))
BRINGS_TENSORBOARD: Final = Releases(before=(2, 21))
# From the first indexed release that was seen to lack them.
PRIVATE_NAMES_MOVED: Final = Releases(since=(2, 22))

# Each thread has a Keras session of its own.
KERAS_SESSION_PER_THREAD: Final = Releases(since=(1, 15))

# Keras's cross-entropies go back from a softmax or a sigmoid to the logits that it was given.
LOSSES_RECOVER_LOGITS: Final = Releases(since=(2, 4))

# --- NumPy

# The release needs NumPy 1, whose default integer has 32 bits on Windows.
NUMPY_1: Final = Releases(before=(2, 18))
# The releases that people install beside NumPy 2.4 or later.
NUMPY_CONVERTS_ONLY_SCALARS: Final = Releases(since=(2, 21))
