"""Code that the next Keras accepts and treats otherwise, or refuses only as it runs.

No rewrite is sure to keep its meaning, so a project that has any of it keeps the Keras it had.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Final, NamedTuple

from tf_lsp.api import behaviours
from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.route import Route
from tf_lsp.migrate.saving import (
    MODEL_CLASS,
    READS_SAVED_MODELS,
    loads_by_structure,
    other_exporters,
    unreadable_files,
)


class Hazard(NamedTuple):
    cause: str
    pattern: str
    # It counts only in a project that has this too.
    beside: str = ""


class Sighting(NamedTuple):
    cause: str
    draft: Draft
    offset: int


_FUNCTION: Final = r"\b(K|backend)\.function\("
SINCE_1X: Final = (
    Hazard("the program works on the graph", r"\.gradients\(|\.get_session\("),
    Hazard(
        "the program runs a session",
        r"\.(run|as_default)\(|(?<!K)\.eval\(|with .*Session\(",
        r"Session\(",
    ),
    Hazard(
        "the program looks into the default graph",
        r"\.(get_(tensor|operation)_by_name|get_operations|as_graph_def|gradient_override_map"
        r"|finalize|get_collection)\b",
        r"get_default_graph",
    ),
    Hazard(
        "callbacks get running means after a batch, and fewer `params`",
        r"""on_batch_end=|\.params(\[|\.get\()["'](samples|batch_size|metrics|do_validation)""",
    ),
    Hazard("uniform initializers have other bounds", r"\btf\.keras\.initializers\.Random\w+\(\)"),
)
# These are ported on the way to Keras 3, and to no earlier one.
PORTED_SINCE_1X: Final = (
    Hazard(
        "callbacks get running means after a batch",
        r"def on_(train_)?batch_end\((?s:(?!\bdef ).)*?\blogs(\[|\.get\(|\.items)",
    ),
    Hazard("the program works on the graph", _FUNCTION),
    Hazard("recurrent layers have other defaults", r"\b(LSTM|GRU|ConvLSTM2D)(Cell)?\("),
    Hazard("optimizers round differently", r"(?i)\b(rmsprop|adagrad|adadelta|nadam|ftrl)\b"),
    Hazard("dimensions are plain numbers", r"\]\.value\b"),
    Hazard("layers cannot assign their weights", r"self\.(non_)?trainable_weights\s*="),
)
SINCE_KERAS_2: Final = (
    Hazard(
        "the backend's `function` takes a model's tensors alone",
        r"\b(updates|get_updates|placeholder|gradients)\b",
        _FUNCTION,
    ),
    Hazard("`add_update` is gone", r"\.add_update\("),
    Hazard(
        "a loss or metric that is added to a model is not saved with it",
        r"(?<!self)(?<!keras2_layers)\.add_(loss|metric)\(",
        r"load_model\(|model_from_json\(|clone_model\(",
    ),
    Hazard(
        "a model has no `losses` before it has run",
        r"(?i)\blen\([\w.]*model\.losses\)",
        r"\.add_loss\(",
    ),
    Hazard("`tf.Module` does not track layers", r"class \w+\(tf\.Module\)", r"keras"),
    Hazard(
        "optimizers have no `get_updates`",
        r"\.(get_updates|get_gradients)\(",
        r"keras.*optimizers",
    ),
    Hazard("optimizers have no `decay`", r"optimizer\.decay\b"),
    Hazard("optimizers have no `decay`", r"\._decayed_lr\b", r"\bdecay\s*=|def _decayed_lr"),
    Hazard(
        "weights are no variables of TensorFlow",
        r"\.(ref|read_value|value|experimental_ref)\(\)"
        r"|\b(train\.(ExponentialMovingAverage|\w+Optimizer)|v1\.assign\w*)\(",
        r"\.(trainable_)?variables\b|\.trainable_weights\b",
    ),
    Hazard(
        "a layer's kernel cannot be replaced",
        r"(?<!self)\.kernel\s*=[^=]|class \w+\([\w.]*(Dense|Conv\w+D|Embedding)\):"
        r"(?s:(?!\nclass ).)*?self\.(kernel|embeddings)\s*=[^=]",
        r"keras",
    ),
    Hazard(
        "layers have no lists of weights to add to",
        r"self\.(_?(non_)?trainable_weights\s*\+=|_(non_)?trainable_weights\.(append|extend))",
    ),
    Hazard("models have no `input_names`", r"(?i)(model|net)\w*\.input_names\b"),
    Hazard("a callback's `model` cannot be set", r"(?i)(callback|board|\bcb)\w*\.model\s*=[^=]"),
    Hazard(
        "a variable cannot be a learning rate",
        r"\b(lr|learning_rate)\s*=\s*(tf\.Variable|K\.variable)\(",
        r"(keras|tf)\b.*\boptimizers\b",
    ),
    Hazard("a cell's `state_size` holds numbers alone", r"\.state_size\s*=.*TensorShape"),
    Hazard(
        "inputs are named otherwise",
        r"""["']input_\d+["']\s*:|get_layer\(["']input_\d+["']""",
        r"Input\((?![^\n]*name)|input_shape|applications",
    ),
    Hazard(
        "a model class cannot be written as a SavedModel without a signature",
        rf"saved_model\.save\(|{READS_SAVED_MODELS}",
        MODEL_CLASS,
    ),
    Hazard("a copy from a config cannot be called", r"Sequential\.from_config\("),
    Hazard("variables have other names", r"""["'][\w/]*(kernel|bias):0["']"""),
    Hazard(
        "a variable's name no longer holds that of its layer",
        r"""\b(\w+) in [\w.]+\.(trainable_)?(variables|weights)\b.*\s*.*"""
        r"""(\1\.name\.(startswith|split)|"""
        r"""["'](?!bias|kernel|gamma|beta)[\w/]+["'] (not )?in \1\.name)""",
    ),
    Hazard("Keras no longer runs in a 1.x graph", r"disable_(eager_execution|v2_behavior)\("),
    Hazard("`metrics_names` cannot be changed", r"\.metrics_names(\.\w+\(| \+?= )"),
    Hazard("`get_initial_state` takes a batch size", r"\.get_initial_state\("),
    Hazard(
        "optimizers are written otherwise", r"class \w+\([\w.]*Optimizer\)", r"keras.*optimizers"
    ),
    Hazard(
        "lone targets are not matched to outputs by name",
        r"\.fit\(\s*(\{[^}]*\}|\[[^]]*\]|[\w=]+),\s*(y\s*=\s*)?\{[^,}]*,?\s*\}",
    ),
    Hazard("layers have no inner nodes", r"\._?(in|out)bound_nodes\b|\._keras_history\b"),
    Hazard(
        "a package that the project uses needs Keras 2",
        r"(import|from) tensorflow_(hub|probability|model_optimization|recommenders)\b",
    ),
    Hazard(
        "a package that the project uses needs Keras 2",
        r"(import|from) transformers\b",
        r"\bTF[A-Z]\w*(Model|For[A-Z]|Trainer|Layer)|\bpipeline\(|\bcreate_optimizer\b",
    ),
)
_RUNNING_MEANS: Final = Hazard(
    "`train_on_batch` gives running means", r"=.*\.(train|test)_on_batch\("
)
# These are mostly ported, and count where they are still there afterwards.
UNPORTED: Final = (
    Hazard("a functional model takes no `add_loss`", r"(?<!self)(?<!keras2_layers)\.add_loss\("),
    Hazard("layers have no inner nodes", r"\.get_(in|out)put_(shape_|mask_)?at\("),
    Hazard("`add_metric` is gone", r"(?<!keras2_layers)\.add_metric\("),
    Hazard(
        "`compiled_loss` and `compiled_metrics` changed",
        r"(?<!keras2_models)\.compiled_(loss|metrics)\b",
    ),
    Hazard(
        "optimizers have no `minimize`",
        r"(?<!keras2_models)(?<!optimize)\.minimize\(",
        r"keras.*optimizers",
    ),
    Hazard("`hard_sigmoid` has another slope", r"""["']hard_sigmoid["']"""),
)
UNPORTED_SINCE_1X: Final = (
    Hazard("dimensions are plain numbers", r"\]\.value\b"),
    Hazard("recurrent layers have other defaults", r"\b(LSTM|GRU)(Cell)?\([^()]*\*\*"),
)


def sightings(names: Names, hazards: tuple[Hazard, ...]) -> Iterator[Sighting]:
    for cause, pattern, beside in hazards:
        for draft, text in names.code.items() if names.mentions(beside) else ():
            yield from (Sighting(cause, draft, it.start()) for it in re.finditer(pattern, text))


def doubts(route: Route, names: Names) -> Iterator[Sighting]:
    """The hazards that are still there after all rewriting for Keras 3."""
    return sightings(names, UNPORTED + UNPORTED_SINCE_1X if route.leaves_1x else UNPORTED)


def keras3_hazards(
    route: Route, names: Names, files: Callable[[], Iterable[str]]
) -> list[Sighting]:
    """`files` gives the names of the project's files."""
    lost = "files that the project has saved would no longer be loaded"
    missed = "a saved model needs its classes, and a checkpoint cannot have a root"
    is_mended = route.api.keras_version in behaviours.KERAS3_RESETS_BATCH_METRICS
    unexported = "only a model's own `save` is ported to write a SavedModel"
    return [
        *(Sighting(unexported, it, call.span.start) for it, call in other_exporters(names)),
        *sightings(names, SINCE_KERAS_2 if is_mended else (*SINCE_KERAS_2, _RUNNING_MEANS)),
        *(Sighting(missed, it, call.span.start) for it, call in loads_by_structure(route, names)),
        *(
            Sighting(lost, it, call.span.start)
            for it, call in unreadable_files(route, names, files)
        ),
    ]
