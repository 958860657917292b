"""A project moves to Keras 3 only where its use of Keras is shown to work there.

Each program that stays failed on Keras 3.16, or gave another result there.
"""

import pytest

from tests.migrate.test_engine import TF, ported
from tf_lsp.migrate.report import report_text

START = (
    f"{TF}from tensorflow.keras import layers\n"
    "x = tf.keras.Input((4,))\ny = layers.Dense(2)(x)\nmodel = tf.keras.Model(x, y)\n"
)


def layer(*methods, base="layers.Layer"):
    body = "".join(f"    def {each}\n" for each in methods).replace("\t", "\n        ")
    return f"class Own({base}):\n{body}made = Own\n"


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("model._set_inputs(data)", "`_set_inputs` is a private name"),
        ("model.layers[1]._losses = []", "`_losses`"),
        ("hasattr(model.layers[1], 'output_shape')", "`Dense` has no `output_shape`"),
        ("def f(layer): return layer.dynamic\nuse(f)", "`Layer` has no `dynamic`"),
        ("model.get_config()['layers'][0]", 'something else under "layers"'),
        (layer("__init__(self):\tsuper().__init__()\tself._layers = []"), "name `_layers` itself"),
        (
            layer("__init__(self):\tsuper().__init__()\tself.input_dtype = 1"),
            "`input_dtype` itself",
        ),
        (layer("_get_noise_shape(self, x): pass", base="layers.Dropout"), "no longer calls"),
        (layer("call(self, x):\tself.seen.append(x)"), "`self.seen` would keep"),
        (layer("call(self, x):\tif self.k is None: self.k = tf.ones(2)"), "`self.k` would keep"),
        (layer("call(self, x, cache):\tcache['k'] = x"), "a copy of `cache`"),
        ("layers.Dense(tf.constant(2))", "`units` of `Dense` has to be a plain number"),
        ("mask = y == 0", "`==` does not compare"),
        ("found = {w.name: w for w in model.weights}", "a variable's name"),
        (
            layer("__call__(self, x): return layers.ReLU()(tf.abs(x))", base="") + "chosen[k](y)",
            "could not be followed",
        ),
        ("tf.keras.losses.mse(tf.ones(2), tf.ones((2, 1)))", "no longer broadcasts"),
        (layer("build(self, s): self.add_loss(lambda: 1.0)"), "takes no function"),
        (
            layer("__init__(self):\tself.all = [None]\tself.all[0] = layers.Dense(1)"),
            "replaces an item",
        ),
        (
            layer("__init__(self):\tself.all = []", "call(self, x): return self.all.layers"),
            "list has no `layers`",
        ),
        ("import pruning\npruning.prune(model)", "`pruning` is not known to work"),
        ("from crf import CRF\nCRF(3)(y)", "`crf` is not known to work"),
    ],
)
def test_what_is_not_shown_to_work_stays_on_keras_2(code, reason):
    migration, _ = ported(f"{START}{code}\n", "2.10")
    assert "keeps Keras 2" in migration.route
    assert reason in report_text(migration)


def test_what_is_shown_to_work_moves_on():
    own = layer(
        "__init__(self):\tsuper().__init__()\tself._rate = 2",
        "compute_output_shape(self, shape): return shape",
        "_scaled(self, x): return x * self._rate",
        "call(self, x):\tself.seen = []\tself.seen.append(x)\treturn self._scaled(x)",
    )
    own += layer("__len__(self): return 1", base="tf.keras.utils.Sequence")
    uses = (
        "import sklearn, wandb, notes\nwandb.watch(model)\nsklearn.use(model)\nnotes.add(1)\n"
        "from einops.layers.tensorflow import Rearrange\nRearrange('a b -> b a')(y)\n"
        "for w in model.weights:\n    print(w.name, 'bias' in w.name)\n"
        "rate = tf.keras.optimizers.Adam().get_config()['learning_rate']\n"
        "options._asdict(), model.output_shape\n"
    )
    migration, _ = ported(START + own + uses, "2.10")
    assert "with Keras 3" in migration.route
    assert not migration.leftovers


def test_a_weight_is_followed_to_the_code_that_needs_its_variable():
    code = (
        "import einops\ndef spread(token): return einops.repeat(token, 'a -> b a', b=2)\n"
        "for number, (_, each) in enumerate(zip(names, model.weights[1:])):\n"
        "    spread(each), number.device\n"
    )
    migration, text = ported(START + code, "2.10")
    assert "einops.repeat(keras2_models.watchable(token), " in text
    assert " number.device" in text
    assert "with Keras 3" in migration.route
