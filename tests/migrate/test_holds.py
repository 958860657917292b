"""Where the line runs between what is ported to Keras 3 and what stays on Keras 2.

The programs `backend_graph`, `old_optimizer`, `own_optimizer`, `run_time` and `saved_classes` show
on real TensorFlow that these ports compute the same.
"""

import pytest

from tests.migrate.test_engine import TF, ported
from tf_lsp.migrate.report import report_text

OLD = (
    f"{TF}import keras\nfrom keras import backend as K\nx = keras.Input((4,))\n"
    "model = keras.Model(x, keras.layers.Dense(2)(x))\n"
)
NEW = f"{TF}x = tf.keras.Input((4,))\nmodel = tf.keras.Model(x, tf.keras.layers.Dense(2)(x))\n"
STEP = "class O(keras.optimizers.{}):\n    def get_updates(self, loss, params):\n        {}\nO()"
DENSE = (
    "class O(tf.keras.optimizers.Optimizer):\n    def _resource_apply_dense(self, g, v): {}\nO()"
)
MODULE = "class M(tf.Module):\n    def __init__(self): self.a = {}\nM()\n"
LAYER = "class L(tf.keras.layers.Layer):\n    def build(self, s): self.add_weight({})\nL().build(1)"


@pytest.mark.parametrize(
    ("start", "code", "result"),
    [
        (OLD, "K.gradients(model.output, x)", "keras2_graph.gradients(model.output, x)"),
        (OLD, "K.get_session().run(x, {x: a})", "keras2_graph.get_session().run(x, {x: a})"),
        (OLD, STEP.format("Optimizer", "lr *= 2"), "lr = lr * 2"),
        (NEW, DENSE.format("self._decayed_lr(v.dtype)"), "self._decayed_lr(v.dtype)"),
        (NEW, MODULE.format("tf.keras.layers.Dense(1)"), "class M(keras2_classes.Module)"),
        (NEW, MODULE.format("tf.Variable(1.0)"), "class M(tf.Module)"),
        (NEW, "tf.compat.v1.disable_eager_execution()\nmodel.summary()", "(x))\nmodel.summary"),
        (NEW, "tensorboard.model = model", "keras2_models.set_model(tensorboard, model)"),
        (NEW, "tf.keras.layers.Dense(1, activation='ELU')", "activation=tf.keras.layers.ELU()"),
        (NEW, "f(model.layers[0].input_shape)", "keras2_graph.input_shape(model.layers[0])"),
        (NEW, "import h5py\nh5py.File(p)['a']['kernel:0']", "['kernel:0']"),
        (
            NEW,
            "model.compile('sgd', 'mse', ['mae'])\nmodel.compile('sgd', 'mse')\nmodel.evaluate(a)",
            "keras2_models.compile(model, 'sgd', 'mse')",
        ),
        (NEW, "f(model.layers[0].input)", "keras2_models.input_of(model.layers[0])"),
        (
            NEW,
            "class L:\n    def f(self, a, b): return b\nmodel.compile('sgd', L().f)",
            "keras2_models.compile(model, 'sgd', L().f)",
        ),
        (
            NEW,
            "from tensorflow.python.keras import metrics\nm = metrics.Mean()\nm.reset_states()",
            "m.reset_state()",
        ),
        (
            NEW,
            "import tensorflow_addons as tfa\ntfa.layers.SpectralNormalization(model.layers[1])",
            "keras2_addons.SpectralNormalization(",
        ),
        (NEW, "f(model.input_names)", "f(keras2_graph.input_names(model))"),
        (NEW, "{'a': tf.nn.elu}[name](x)", "import keras2_ops"),
        (NEW, "def f(x, op): return op(x)\nf(f(x, tf.nn.elu), tf.abs)", "return op(x)"),
        (NEW, "model.compile('sgd', args.loss)", "keras2_losses.by_old_name(args.loss)"),
        (NEW, "model(a, training=tf.constant(True))", "keras2_models.training_if(model)(a,"),
        (NEW, "get_losses().add_loss(a)\ntf.keras.models.load_model('a.keras')", "add_loss(a)"),
        (NEW, LAYER.format("experimental_autocast=False"), "add_weight(autocast=False)"),
        (NEW, "import tensorflow_probability as tfp\ntfp.distributions.Normal(0, 1)", "tfp"),
    ],
)
def test_it_moves_to_keras_3(start, code, result):
    migration, text = ported(f"{start}{code}\n", "1.15" if start is OLD else "2.15")
    assert "with Keras 3" in migration.route
    assert result in text
    assert not migration.leftovers


@pytest.mark.parametrize(
    ("start", "code", "reason"),
    [
        (OLD, "freeze(K.get_session())", "a session computes only"),
        (OLD, "session = K.get_session()\nsession.run(step)", "a session computes only"),
        (OLD, "K.placeholder(dtype='int32')", "needs a rank"),
        (OLD, "K.function([x], [], updates=[K.update(v, x)])", "an update is made at once"),
        (OLD, "K.gradients(model.total_loss, x)", "no tensors for its loss"),
        (OLD, STEP.format("Optimizer", "return [loss]"), "optimizers are written otherwise"),
        (OLD, STEP.format("Adam", "return []"), "optimizers are written otherwise"),
        (NEW, DENSE.format("self._distribution_strategy"), "optimizers are written otherwise"),
        (NEW, MODULE.format("model") + "tf.train.Checkpoint(m=M())", "does not save its layers"),
        (NEW, "tf.compat.v1.disable_eager_execution()\ntf.compat.v1.Session()", "a 1.x graph"),
        (NEW, "model.compile('nadam', 'mse')", "Nadam takes other steps"),
        (NEW, "import tensorflow_probability as tfp\ntfp.layers.DenseFlipout(1)", "a package"),
        (NEW, "import tensorflow_probability as tfp\ntfp.distributions.Normal(x, 1)", "distrib"),
    ],
)
def test_it_stays_on_keras_2(start, code, reason):
    migration, _ = ported(f"{start}{code}\n", "1.15" if start is OLD else "2.15")
    assert "keeps Keras 2" in migration.route
    assert reason in report_text(migration)


def test_a_keyword_that_keras_2_refused_too_holds_nothing():
    migration, _ = ported(NEW + LAYER.format("reguarizer=None") + "\n", "2.10")
    assert "with Keras 3" in migration.route
    assert [each.cause[:17] for each in migration.leftovers] == ["Some lines raise "]
