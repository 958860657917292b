"""Where each old name goes on a route."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Final, NamedTuple

from tf_lsp.api import behaviours
from tf_lsp.api.index import load_api
from tf_lsp.api.replacements.forms import FUNCTION_FORMS, Form
from tf_lsp.api.replacements.lookup import (
    V1,
    Likeness,
    advice_for,
    is_within,
    replacements_for,
    usable,
)
from tf_lsp.api.symbols import Missing
from tf_lsp.migrate.helpers import ESTIMATOR_HOMES, HELPERS, HOMES, helper_names
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.migrate.slim import slim_has, slim_path

# Inner names that programs import, and that later releases moved.
_PRIVATE: Final = {
    "tensorflow.python.framework.graph_util": "graph_util",
    "tensorflow.python.framework.graph_util_impl": "graph_util",
    "tensorflow.python.ops.variables.VariableV1": "Variable",
    "tensorflow.python.framework.ops.Tensor": "Tensor",
    "tensorflow.python.framework.ops.IndexedSlices": "IndexedSlices",
    "tensorflow.python.ops.array_ops.stack": "stack",
    "tensorflow.python.ops.array_ops.unstack": "unstack",
    "tensorflow.python.ops.control_flow_ops.Assert": "Assert",
    "tensorflow.python.ops.control_flow_ops.case": "case",
    "tensorflow.python.ops.control_flow_ops.cond": "cond",
    "tensorflow.python.ops.control_flow_ops.while_loop": "while_loop",
    **{
        f"tensorflow.python.{module}.{name.rpartition('.')[2]}": name
        for module, names in {
            "framework.ops": (
                "convert_to_tensor_or_indexed_slices register_tensor_conversion_function"
            ),
            "layers.normalization": "layers.BatchNormalization",
            "ops.control_flow_ops": "switch_case",
            "ops.nn": "nn.dynamic_rnn nn.static_rnn nn.raw_rnn nn.bidirectional_dynamic_rnn",
            "ops.random_ops": "random_crop",
            "ops.standard_ops": "stack unstack",
            "ops.variables": "is_variable_initialized",
        }.items()
        for name in names.split()
    },
    "tensorflow.python.pywrap_tensorflow.NewCheckpointReader": "train.NewCheckpointReader",
    "tensorflow.python.util.nest.is_sequence": "nest.is_nested",
    "tensorflow.python.layers.normalization.batch_normalization": "layers.batch_normalization",
}
_STILL_PRIVATE: Final = {
    **{
        f"tensorflow.python.training.tracking.{name}": f"tensorflow.python.trackable.{name}"
        for name in ("base", "data_structures")
    },
    "tensorflow.python.training.training_ops": "tensorflow.python.ops.gen_training_ops",
}
_ELSEWHERE: Final = {
    "tf.contrib.framework.nest.is_sequence": "tensorflow.nest.is_nested",
    "tf.contrib.tensorboard.plugins": "tensorboard.plugins",
    "tf.contrib.rnn.python.ops.core_rnn_cell._linear": "v1_rnn.linear",
    "tf.contrib.cudnn_rnn.CudnnCompatibleLSTMCell": "v1_rnn.CudnnCompatibleLSTMCell",
    "tf.contrib.linalg.LinearOperatorTriL": f"{V1}.linalg.LinearOperatorLowerTriangular",
    **{
        f"tf.contrib.seq2seq.python.ops.attention_wrapper._{name}": f"v1_seq2seq.{name}"
        for name in ("BaseAttentionMechanism", "compute_attention")
    },
}
# Inner names of the old `keras` package that custom layers build on, and that `tf_keras` keeps.
_INNER_KERAS: Final = {
    "keras.layers.merge._Merge": "layers.merging.base_merge._Merge",
    "keras.layers.convolutional._Conv": "layers.convolutional.base_conv.Conv",
    "keras.layers.convolutional.Conv": "layers.convolutional.base_conv.Conv",
    "keras.optimizers.TFOptimizer": "optimizers.optimizer_v1.TFOptimizer",
    "keras.engine.data_adapter": "engine.data_adapter",
    "keras.backend.identity": "backend.identity",
    "keras.backend.logsumexp": "backend.logsumexp",
    "keras.initializers._compute_fans": "initializers.initializers._compute_fans",
    **{
        f"keras.utils.{name}_utils": f"utils.{name}_utils"
        for name in ("conv", "data", "generic", "layer", "losses", "tf")
    },
}
_IN_HELPER: Final = {
    "keras.applications.imagenet_utils._obtain_input_shape": "v1_keras.obtain_input_shape",
    "keras.backend.tensorflow_backend._get_available_gpus": "v1_keras.available_gpus",
    "keras.legacy.interfaces.legacy_get_updates_support": "v1_keras.unchanged",
    "keras.engine.data_adapter.expand_1d": "v1_keras.expand_1d",
    "keras.backend.normalize_data_format": "v1_keras.normalize_data_format",
    "keras.backend.common.normalize_data_format": "v1_keras.normalize_data_format",
    **{
        f"keras.utils.conv_utils.{name}": f"v1_keras.{name}"
        for name in ("conv_output_length", "normalize_data_format", "normalize_tuple")
    },
    **{
        f"keras.{home}.convert_all_kernels_in_model": "v1_keras.convert_all_kernels_in_model"
        for home in ("utils", "utils.layer_utils")
    },
}
_ONLY_IN_TENSORFLOW: Final = ("keras.backend.slice", "keras.backend.is_tensor")
_LOADS_GROUP: Final = re.compile(r"keras\.engine\.(saving|topology)\.(load_weights_from_hdf5\w+)")
_ON_KERAS_3: Final = {
    "keras.backend.batch_set_value": "keras2_models.batch_set_value",
    **{
        f"keras.backend.{name}": f"keras2_graph.{name}"
        for name in ("function", "get_session", "gradients", "placeholder")
    },
    "keras.layers.merge._Merge": "keras2_classes.Merge",
    **{
        f"keras.layers.{home}LocallyConnected{rank}D": f"keras2_classes.LocallyConnected{rank}D"
        for home in ("", "local.")
        for rank in (1, 2)
    },
    "keras.legacy.interfaces.legacy_get_updates_support": (
        "keras2_own_optimizers.legacy_get_updates_support"
    ),
}
# These changed with 2.0, and what `compat.v1` has of them works in eager code too.
NEED_NO_GRAPH: Final = (
    *("tf.nn.dropout", "tf.nn.in_top_k", "tf.math.in_top_k", "tf.image", "tf.where"),
    *("tf.nn.softmax_cross_entropy_with_logits", "tf.strings.split", "tf.random.poisson"),
    *("tf.name_scope", "tf.ConfigProto", "tf.GPUOptions", "tf.Session"),
    *("tf.Summary", "tf.reset_default_graph", "tf.OptimizerOptions", "tf.Print", "tf.py_func"),
    *("tf.to_float", "tf.to_double", "tf.to_int32", "tf.to_int64", "tf.div", "tf.batch_gather"),
    *("tf.sparse_to_dense", "tf.nn.xw_plus_b", "tf.losses.huber_loss"),
    *("tf.losses.mean_squared_error", "tf.losses.absolute_difference", "tf.losses.log_loss"),
    *(f"tf.losses.{kind}_cross_entropy" for kind in ("softmax", "sparse_softmax", "sigmoid")),
)
# Keras programs use these beside their models, and a helper serves that in eager code.
SERVED_WITHOUT_GRAPH: Final = {
    "tf.get_default_graph": "keras2_backend.get_default_graph",
    "tf.summary.FileWriter": "keras2_backend.FileWriter",
}
_TF_KERAS_SOURCE: Final = "tf_keras.src"
_TF_IN_BACKEND: Final = "keras.backend.tf"
_CONTROL_IN_BACKEND: Final = "keras.backend.control_flow_ops"
_KERAS_IN_TF: Final = ("tf.initializers", "tf.losses", "tf.metrics", "tf.optimizers")
_SLIM_MODULES: Final = ("tf.contrib.slim", "tf.contrib.layers", "tf.contrib.framework")


class Destination(NamedTuple):
    path: str
    # Shorter ways to write a call, which need nothing from `path`.
    forms: tuple[Form, ...] = ()


@lru_cache(maxsize=4096)
def destination(route: Route, path: str) -> Destination | None:
    """None if nothing is known to do the same. A name that can stay is its own destination."""
    found = next((each for each in _candidates(route, path) if is_available(route, each)), None)
    if found is None:
        return None
    return Destination(found, exact_forms(path) if found.startswith("v1_contrib.") else ())


def exact_forms(path: str) -> tuple[Form, ...]:
    """Those that need Keras are left out, as Keras 3 does not belong in a 1.x graph."""
    forms = FUNCTION_FORMS.get(public_name(path), ())
    return tuple(each for each in forms if each.same_meaning and "{keras." not in each.template)


def is_available(route: Route, path: str) -> bool:
    root, *rest = path.split(".")
    if root in HELPERS:
        return all(name in helper_names(root) or name == "*" for name in rest[:1])
    if root == "tf_slim":
        return slim_has(path)
    if is_within(path, _TF_KERAS_SOURCE):
        return route.legacy_keras
    return _exists(route, path.removesuffix(".*"))


def was_absent(route: Route, path: str) -> bool:
    """Whether the old release has no such name of TensorFlow either, and none is known for it."""
    name = public_name(path)
    if not name.startswith("tf.") or is_within(name, "tf.contrib", "tf.examples", "tf.python"):
        return False
    old, path = load_api(route.source), f"tensorflow{name[2:]}"
    likenesses = (each.likeness for each in replacements_for(route.api, path))
    is_known = advice_for(route.api, path) or any(each < Likeness.SIMILAR for each in likenesses)
    return old.lookup(path) is Missing.ABSENT and not (old.can_import(path) or is_known)


def _exists(route: Route, path: str) -> bool:
    api = route.api
    found = api.lookup(path)
    if found is Missing.ABSENT:
        return api.can_import(path)
    if is_within(path, "tensorflow.python.estimator"):
        return api.can_import("tensorflow.estimator")
    if is_within(path, "tensorflow.tools.graph_transforms"):
        return route.target.tensorflow.is_1x
    if found is Missing.UNKNOWN:
        return not is_within(public_name(path), "tf.contrib", "tf.examples")
    return not found.raises


def _candidates(route: Route, path: str) -> Iterator[str]:
    name = public_name(path)
    if route.target.tensorflow.is_1x or ".compat.v2" in path or is_within(path, _TF_KERAS_SOURCE):
        yield path
    elif is_within(name, _TF_IN_BACKEND):
        yield from _candidates(route, f"tensorflow{name.removeprefix(_TF_IN_BACKEND)}")
    elif name.startswith(f"{_CONTROL_IN_BACKEND}."):
        yield from _candidates(route, f"tensorflow{name.removeprefix(_CONTROL_IN_BACKEND)}")
    elif route.spells_tf_keras and is_within(name, *_KERAS_IN_TF) and not is_within(path, V1):
        yield f"tf_keras{name[2:]}"
    elif is_within(name, "keras"):
        yield from _in_keras(route, path, name)
    elif private := next((each for each in _PRIVATE if is_within(path, each)), None):
        yield from _candidates(route, f"{V1}.{_PRIVATE[private]}{path[len(private) :]}")
    elif is_within(path, "tensorflow.python", "tensorflow.core", "tensorflow.tools"):
        if route.target.tensorflow in behaviours.PRIVATE_NAMES_MOVED:
            yield from _renamed(path, _STILL_PRIVATE)
        yield path
    elif name.startswith("tf"):
        yield from _in_tensorflow(route, path, name)
    else:
        yield path


def _in_tensorflow(route: Route, path: str, name: str) -> Iterator[str]:
    in_slim = slim_path(name)
    if in_slim and route.slim and is_within(name, *_SLIM_MODULES):
        yield in_slim
    if route.leaves_1x and not route.compat:
        yield from _renamed(name, SERVED_WITHOUT_GRAPH)
    is_old = route.compat or (route.leaves_1x and is_within(name, *NEED_NO_GRAPH))
    if is_old and not is_within(name, "tf.contrib", "tf.examples"):
        yield _unless_same(route, path, f"{V1}{name[2:]}")
    yield path
    if route.compat or is_within(path, V1) or is_within(name, "tf.contrib", "tf.examples"):
        yield from _replacements(route, name.replace("tf", "tensorflow", 1))
        yield from _in_helper(name)
        yield from filter(None, [in_slim])
    if route.compat:
        yield from _of_estimators(name)
    yield from _renamed(name, _ELSEWHERE)


def _of_estimators(name: str) -> Iterator[str]:
    """Contrib had the same modes, and `tf.train` has the same hooks."""
    name = name.replace("tf.contrib.learn.ModeKeys", "tf.estimator.ModeKeys")
    for module, helpers in ESTIMATOR_HOMES.items():
        if name.startswith(f"{module}."):
            yield from (helper + name[len(module) :] for helper in helpers)
    if name.startswith("tf.estimator."):
        yield name.replace("tf.estimator", f"{V1}.train")


def _renamed(name: str, table: Mapping[str, str]) -> Iterator[str]:
    return (new + name[len(old) :] for old, new in table.items() if is_within(name, old))


def _in_helper(name: str) -> Iterator[str]:
    for module in sorted(HOMES, key=len, reverse=True):
        if is_within(name, module):
            yield HOMES[module] + name[len(module) :]


def _replacements(route: Route, path: str) -> Iterator[str]:
    """The 1.x spelling comes first where `tf` is `compat.v1`."""
    for each in replacements_for(route.api, path):
        if each.likeness is not Likeness.SAME:
            continue
        name = public_name(each.path)
        old = f"{V1}.{name.removeprefix('tf.')}"
        if route.compat and usable(route.api, old):
            yield old
        yield each.path


def _in_keras(route: Route, path: str, name: str) -> Iterator[str]:
    """On the way to Keras 3, the rules repair what is public."""
    if not route.api.can_import("tensorflow.keras.wrappers.scikit_learn"):
        yield from _in_helper(name)
    if route.graph and route.legacy_keras and (found := _LOADS_GROUP.fullmatch(name)):
        yield f"v1_graph_keras.{found[2]}"
    if route.graph and name in _ONLY_IN_TENSORFLOW:
        yield name.replace("keras.backend", V1)
    if name == "keras.__version__" and route.legacy_keras:
        yield "tf_keras.__version__"
    if name == "keras.losses.Reduction.AUTO" and route.enters_keras3:
        yield path.replace(".AUTO", ".SUM_OVER_BATCH_SIZE")
    if route.enters_keras3:
        yield from _renamed(name.replace(".tensorflow_backend.", "."), _ON_KERAS_3)
    if not (route.legacy_keras and is_within(name, "keras.utils.conv_utils")):
        yield from _renamed(name, _IN_HELPER)
    is_standalone = is_within(path, "keras")
    is_private = ".python." in f"{path}." or ".contrib." in path
    keeps_keras_2 = not route.api.keras3
    public = f"tensorflow.{name}"
    if route.compat and keeps_keras_2:
        homes = [
            _unless_same(route, public if is_standalone or is_private else path, f"{V1}.{name}")
        ]
    elif is_standalone and route.legacy_keras:
        homes = [f"tf_{path}"]
    elif route.spells_tf_keras and not is_within(path, V1):
        homes = [f"tf_{name}"]
    else:
        homes = [public if is_private else path]
    # Inner modules have no entry in the index, and are gone in spite of that.
    if homes[0] == path or route.api.lookup(homes[0].removesuffix(".*")) is not Missing.UNKNOWN:
        yield from homes
    if keeps_keras_2 or is_private:
        yield from _replacements(route, f"tf_{name}" if homes[0].startswith("tf_") else public)
    yield from (f"{_TF_KERAS_SOURCE}.{each}" for each in _renamed(name, _INNER_KERAS))
    if is_private or homes[0] != path:
        yield from homes


def _unless_same(route: Route, path: str, old: str) -> str:
    """Keep the path where it leads to the 1.x object already, to spare an edit."""
    api = route.api
    found = usable(api, path)
    is_same = found is not None and found.kind != "module" and found is usable(api, old)
    return path if is_same else old
