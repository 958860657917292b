"""Code that the next Keras accepts and treats otherwise, or refuses only as it runs.

No rewrite is sure to keep its meaning, so a project that has any of it keeps the Keras it had.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Final, NamedTuple

from tf_lsp.api import behaviours
from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.evidence.gathering import unshown
from tf_lsp.migrate.keras3.functional import symbolic_distributions
from tf_lsp.migrate.keras3.graphs import needs_real_graph
from tf_lsp.migrate.keras3.modules import modules_with_layers
from tf_lsp.migrate.keras3.optimizers import unported_nadams, unported_rates
from tf_lsp.migrate.keras3.own_optimizers import unported_optimizers
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.route import Route
from tf_lsp.migrate.saving import opened_exports, rooted_checkpoints, unreadable_files


class Hazard(NamedTuple):
    cause: str
    pattern: str
    # It counts only in a project that has this too.
    beside: str = ""
    # It does not count in a file that has this, and that reads no variable's name.
    unless: str = ""


class Sighting(NamedTuple):
    cause: str
    draft: Draft
    offset: int

    @property
    def is_idle(self) -> bool:
        return self.draft.is_idle(self.offset)


_FUNCTION: Final = r"\b(K|backend)\.function\("
# The collection of losses of 1.x has an `add_loss` too.
_OF_MODEL: Final = r"(?<!self)(?<!keras2_layers)(?<!losses)(?<!losses\(\))"
SINCE_1X: Final = (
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
    Hazard("a `Lambda` cannot make variables", r"\.random_\w+_variable\(", r"\bLambda\("),
    Hazard("uniform initializers have other bounds", r"\btf\.keras\.initializers\.Random\w+\(\)"),
)
# These are ported on the way to Keras 3, and to no earlier one.
PORTED_SINCE_1X: Final = (
    Hazard(
        "callbacks get running means after a batch",
        r"def on_(train_)?batch_end\((?s:(?!\bdef ).)*?\blogs(\[|\.get\(|\.items)",
    ),
    Hazard("the program works on the graph", rf"{_FUNCTION}|\.gradients\(|\.get_session\("),
    Hazard("recurrent layers have other defaults", r"\b(LSTM|GRU|ConvLSTM2D)(Cell)?\("),
    Hazard("optimizers round differently", r"(?i)\b(rmsprop|adagrad|adadelta|nadam|ftrl)\b"),
    Hazard("dimensions are plain numbers", r"\]\.value\b"),
    Hazard("layers cannot assign their weights", r"self\.(non_)?trainable_weights\s*="),
)
SINCE_KERAS_2: Final = (
    Hazard(
        "a model has no tensors for its loss and targets, and no updates",
        r"(?<!self)\.(total_loss|(state_)?updates)\b|(?i:model)\w*\.(_feed_\w+|sample_weights|targets)\b",
        rf"{_FUNCTION}|\bgradients\(|\bget_session\(",
    ),
    Hazard("`add_update` is gone", r"\.add_update\("),
    Hazard(
        "a loss or metric that is added to a model is not saved with it",
        rf"{_OF_MODEL}\.add_(loss|metric)\(",
        r"load_model\(|model_from_json\(|clone_model\(",
    ),
    Hazard(
        "a model has no `losses` before it has run",
        r"(?i)\blen\([\w.]*model\.losses\)",
        r"\.add_loss\(",
    ),
    Hazard("optimizers have no `decay`", r"optimizer\.decay\b"),
    Hazard(
        "optimizers have no `decay`", r"(?<!self)\._decayed_lr\b", r"\bdecay\s*=|def _decayed_lr"
    ),
    Hazard(
        "weights are no variables of TensorFlow",
        r"\btrain\.\w+Optimizer\(",
        r"\.(trainable_)?variables\b|\.trainable_weights\b",
    ),
    Hazard(
        "a layer's kernel cannot be replaced",
        r"(?<!self)\.kernel\s*=[^=]|class \w+\([\w.]*(Dense|Conv\w+D|Embedding)\):"
        r"(?s:(?!\nclass ).)*?self\.(kernel|embeddings)\s*=[^=]",
        r"keras",
    ),
    Hazard("a cell's `state_size` holds numbers alone", r"\.state_size\s*=.*TensorShape"),
    Hazard(
        "inputs are named otherwise",
        r"""["']input_\d+["']\s*:|get_layer\(["']input_\d+["']""",
        r"Input\((?![^\n]*name)|input_shape|applications",
    ),
    Hazard("a copy from a config cannot be called", r"Sequential\.from_config\("),
    Hazard("variables have other names", r"""["'][\w/]*(kernel|bias):0["']""", unless="h5py"),
    Hazard("whole models are no longer written as HDF5", r"""["']model_weights["']""", "h5py"),
    Hazard("Keras no longer runs in a 1.x graph", r"disable_v2_behavior\("),
    Hazard("`metrics_names` cannot be changed", r"\.metrics_names(\.\w+\(| \+?= )"),
    Hazard("`get_initial_state` takes a batch size", r"(\.|def )get_initial_state\("),
    Hazard(
        "the nodes between layers hold other things",
        r"\.(in|out)bound_nodes\b(?!\s*=\s*\[\])|\._(in|out)bound_nodes\s*=[^=]"
        r"|\._keras_history(\.\w|\s*=[^=])"
        r"|\.(inbound_layers|outbound_layer|(node|tensor)_indices|(in|out)put_(masks|shapes))\b"
        r"(?<!self\.input_shapes)",
        r"bound_nodes\b|\._keras_history\b",
    ),
    Hazard(
        "a package that the project uses needs Keras 2",
        r"(import|from) tensorflow_(model_optimization|recommenders)\b",
    ),
    Hazard(
        "a package that the project uses needs Keras 2",
        r"(import|from) tensorflow_hub\b",
        r"\bKerasLayer\b|\bhub\.(Module|\w+_column)\b",
    ),
    Hazard(
        "a package that the project uses needs Keras 2",
        r"(import|from) tensorflow_probability\b",
        r"\b(tfp|tensorflow_probability(\.python)?)(\.| import .*\b)"
        r"(layers|bijectors|experimental|vi|sts|util)\b|\bPixelCNN\b",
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
    Hazard("a functional model takes no `add_loss`", rf"{_OF_MODEL}\.add_loss\("),
    Hazard("`add_loss` takes no function", r"\.add_loss\(\s*(lambda|[\w.]*partial)\b"),
    Hazard("layers have no inner nodes", r"(?<!keras2_graph)\.get_(in|out)put_(shape_|mask_)?at\("),
    Hazard(
        "layers have no lists of weights to add to",
        r"self\.(_?(non_)?trainable_weights\s*\+=|_(non_)?trainable_weights\.(append|extend))",
    ),
    Hazard("`add_metric` is gone", r"(?<!keras2_layers)\.add_metric\("),
    Hazard(
        "`compiled_loss` and `compiled_metrics` changed",
        r"(?<!keras2_models)\.compiled_(loss|metrics)\b",
    ),
    Hazard(
        "optimizers have no `minimize`",
        r"(?m)^(?!.*\btrain\.\w+Optimizer\().*(?<!keras2_models)(?<!optimize)\.minimize\(",
        r"keras.*optimizers",
    ),
    Hazard("`hard_sigmoid` has another slope", r"""["']hard_sigmoid["']"""),
)
UNPORTED_SINCE_1X: Final = (
    Hazard("dimensions are plain numbers", r"\]\.value\b"),
    Hazard("recurrent layers have other defaults", r"\b(LSTM|GRU)(Cell)?\([^()]*\*\*"),
)


def sightings(names: Names, hazards: tuple[Hazard, ...]) -> Iterator[Sighting]:
    for cause, pattern, beside, unless in hazards:
        for draft, text in names.code.items() if names.mentions(beside) else ():
            if not unless or unless not in text or re.search(r"\b(w|v|var|weight)\.name\b", text):
                found = re.finditer(pattern, text)
                yield from (Sighting(cause, draft, each.start()) for each in found)


def doubts(route: Route, names: Names) -> Iterator[Sighting]:
    """The hazards that are still there after all rewriting for Keras 3."""
    yield from sightings(names, UNPORTED + UNPORTED_SINCE_1X if route.leaves_1x else UNPORTED)
    yield from (Sighting(cause, it, node.span.start) for cause, it, node in unshown(route, names))


def keras3_hazards(
    route: Route, names: Names, files: Callable[[], Iterable[str]]
) -> list[Sighting]:
    """`files` gives the names of the project's files."""
    is_mended = route.api.keras_version in behaviours.KERAS3_RESETS_BATCH_METRICS
    stores_modules = names.mentions(r"\bCheckpoint\(|saved_model\.save\(")
    places = {
        "files that the project has saved would no longer be loaded": unreadable_files(
            route, names, files
        ),
        "a checkpoint cannot have a root": rooted_checkpoints(names),
        "a model that is loaded without its class has no layers": opened_exports(
            route, names, files
        ),
        "optimizers are written otherwise": unported_optimizers(names),
        "a variable cannot be a learning rate": unported_rates(route, names),
        "Nadam takes other steps": unported_nadams(route, names),
        "a `tf.Module` does not save its layers": modules_with_layers(names)
        if stores_modules
        else (),
        "a distribution does not take a model's tensors": symbolic_distributions(names),
    }
    return [
        *sightings(names, SINCE_KERAS_2 if is_mended else (*SINCE_KERAS_2, _RUNNING_MEANS)),
        *(Sighting(cause, it, x.span.start) for cause, each in places.items() for it, x in each),
        *(Sighting(cause, it, node.span.start) for cause, it, node in needs_real_graph(names)),
    ]
