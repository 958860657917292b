"""What may be assumed of whole packages, most of which have no index."""

import re
import sys
from functools import lru_cache
from typing import Final

from tf_lsp.api import behaviours
from tf_lsp.api.index import Api
from tf_lsp.api.symbols import Symbol

INDEXED_ROOTS: Final = frozenset({"tensorflow", "keras", "tf_keras"})
USUAL_ALIASES: Final = {"tf": "tensorflow"}
# Calls that take a model through one batch.
MODEL_STEPS: Final = (
    *("tf.Session.run", "tf.InteractiveSession.run"),
    *("tf.GradientTape.gradient", "keras.Model.train_on_batch"),
)
NEVER_RETURNING: Final = frozenset(
    {"exit", "quit", "sys.exit", "os._exit", "self.skipTest", "pytest.skip"}
)
# The words in the names with which libraries tell their release, or skip a test.
_RELEASE_WORDS: Final = re.compile(
    r"_(versions?|tf_?v?[12]|(is|use|run)_v[12]|v[12]_only|legacy|keras_?v?[23]|find_spec"
    r"|multi_backend|get_distribution)_"
)
_SKIPPING_WORDS: Final = re.compile(r"_(skip|skipif|xfail|expected_failure)_")
# These methods fail in one mode of execution, and so by default on one generation of releases.
MODE_BOUND_METHODS: Final = ("numpy", "eval")

# These never touch TensorFlow's state, and give no tensor unless they are given one.
_INERT: Final = (sys.stdlib_module_names - {"importlib", "runpy", "unittest"}) | {
    *("np", "scipy", "pandas", "sklearn", "skimage", "matplotlib", "seaborn", "pylab", "plotly"),
    *("PIL", "cv2", "imageio", "h5py", "yaml", "tqdm", "six", "absl", "gym", "gymnasium"),
    *("nltk", "librosa", "requests", "joblib", "IPython", "packaging", "distutils", "pytest"),
    *("cPickle", "pkg_resources", "mpl_toolkits", "future", "past", "torch", "gensim"),
    *("toml", "tomli", "omegaconf", "yacs", "easydict", "munch", "addict", "attrdict", "dotmap"),
}
# These do not change or call their arguments either.
_READ_ONLY: Final = (
    *("np.", "math.", "os.", "time.", "logging.", "absl.logging.", "json.", "matplotlib."),
    *("pylab.", "seaborn.", "scipy.", "sklearn.", "pandas.", "cv2.", "PIL.", "pprint.", "sys."),
    *("warnings.", "pickle.", "re.", "tempfile.", "datetime.", "copy.", "builtins."),
    *("cPickle.", "_pickle.", "six.moves.cPickle.", "joblib.dump", "yaml.dump", "yaml.safe_dump"),
)
# These use TensorFlow, but importing them does not turn eager execution off.
_MODE_NEUTRAL: Final = ("tensorflow", "tf_", "keras", "tensorboard", "transformers", "google")
_MODE_NEUTRAL_ROOTS: Final = frozenset(
    {"importlib", "unittest", "gin", "wandb", "mlflow", "attr", "hydra", "ml_collections"}
)

# Today's releases of these take the objects of Keras 3, and some take no others.
_FOLLOW_KERAS_3: Final = frozenset(
    {
        *("keras_tuner", "kerastuner", "keras_cv", "keras_nlp", "keras_hub", "autokeras"),
        *("scikeras", "wandb", "mlflow", "optuna", "tensorboard"),
    }
)


def follows_keras_3(root: str) -> bool:
    return root in _FOLLOW_KERAS_3


def canonical_path(dotted: str) -> str:
    root, dot, rest = dotted.partition(".")
    return f"np{dot}{rest}" if root == "numpy" else dotted


def is_inert(path: str) -> bool:
    return path.partition(".")[0] in _INERT


def holds_messages(file_name: str) -> bool:
    """Whether `protoc` wrote it. Such a module is long, and makes only classes of plain data."""
    return file_name.endswith("_pb2.py")


def is_framework(path: str) -> bool:
    """TensorFlow, Keras, and the companions that are released in step with them."""
    return path.startswith(("tensorflow", "keras", "tf_"))


@lru_cache(maxsize=4096)
def tells_release(exported_name: str) -> bool:
    """Of a library that cannot be read, the names that it exports are all there is to go by."""
    return _RELEASE_WORDS.search(_words(exported_name)) is not None


def skips_test(exported_name: str) -> bool:
    return _SKIPPING_WORDS.search(_words(exported_name)) is not None


def _words(name: str) -> str:
    return "_" + re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower() + "_"


def is_read_only(path: str) -> bool:
    return path.startswith(_READ_ONLY)


def may_switch_mode(path: str) -> bool:
    root = path.partition(".")[0]
    return not (root in _INERT or root in _MODE_NEUTRAL_ROOTS or root.startswith(_MODE_NEUTRAL))


def has_backends(api: Api) -> bool:
    """Whether programs for this release can choose what computes their results."""
    return api.keras3


def version_text(api: Api, module: Symbol) -> str | None:
    """The `__version__` of an indexed package."""
    if not any(name.startswith("keras") for name in module.names):
        return api.version_string
    keras = api.keras_version if module.keras3 else api.release.tensorflow
    return f"{keras}.0" if keras and keras in behaviours.KERAS_PACKAGE_PINNED else None
