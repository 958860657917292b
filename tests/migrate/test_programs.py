"""A sample of the programs that scripts/measure_migration.py measures, on real TensorFlow."""

import math

import pytest

from scripts.measure_migration import PROGRAMS, measure, migrate, run
from tests.support.real import RELEASES

SLOW = [
    *("2.15/own_steps.py", "2.15/own_optimizer.py", "2.15/run_time.py"),
    *("2.15/saved_classes.py", "2.15/containers.py", "1.15/premade_estimators.py"),
]
SAMPLE = [
    *("1.15/batch_norm.py", "1.15/changed_meanings.py", "1.15/package", "1.15/saver.py"),
    *("1.15/keras_dense.py", "1.15/keras_defaults.py", "1.15/keras_estimators.py"),
    *("2.15/ops_in_models.py", "2.15/variables_in_layers.py"),
    *("1.15/keras_batch_logs.py", "2.15/lenient_calls.py"),
    *("1.15/keras_beside_ops.py", "2.15/adversarial.py", "2.15/named_files.py"),
    *("1.15/backend_graph.py", "2.15/rate_as_tensor.py", "2.15/frozen_normalization.py"),
    "2.15/plain_variables.py",
    *("1.15/transposed_batch.py", "1.15/loss_in_parts.py", "2.15/dropout_in_call.py"),
    "1.15/estimator.py",
    # Slow, so left to TF_LSP_RELEASES=all.
    *(SLOW if RELEASES == ["all"] else []),
]


@pytest.mark.tensorflow
@pytest.mark.parametrize("name", SAMPLE)
def test_a_migrated_program_computes_the_same(name, tmp_path):
    found = measure(PROGRAMS / name, tmp_path)
    assert found.original.runs, found.original.errors
    assert found.migrated.runs, found.migrated.errors
    assert found.agrees, (found.original.numbers, found.migrated.numbers)
    assert (found.packages, found.is_complete, found.is_stable) == ("", True, True)


@pytest.mark.tensorflow
def test_an_activity_penalty_of_the_keras_package_is_summed_over_the_batch(tmp_path):
    (tmp_path / "main.py").write_text(
        "import numpy as np\nfrom keras import layers, regularizers\n"
        "layer = layers.ReLU(activity_regularizer=regularizers.l1(0.5))\n"
        "layer(np.ones((4, 3)))\nprint('result', float(layer.losses[0]))\n"
    )
    assert migrate(tmp_path, "1.15").returncode == 0
    assert run(tmp_path, "2.22").numbers == [0.5 * 4 * 3]


@pytest.mark.tensorflow
def test_a_model_that_1x_stored_loads_on_keras_3_and_trains_on(tmp_path):
    data = "import numpy as np\nimport tensorflow as tf\nx, y = np.eye(3)[None], np.ones((1, 2))\n"
    resume = (
        "model = tf.keras.models.load_model('old.h5')\n"
        "print('result', *(model.train_on_batch(x, y) for _ in range(3)))\n"
    )
    (tmp_path / "main.py").write_text(
        f"{data}L = tf.keras.layers\n"
        "both = L.Bidirectional(L.GRU(2), input_shape=(3, 3))\n"
        "model = tf.keras.Sequential([both, L.Dense(2)])\n"
        "model.compile(tf.keras.optimizers.Adam(0.1), 'mse')\n"
        f"model.train_on_batch(x, y)\nmodel.save('old.h5')\n{resume}"
    )
    expected = run(tmp_path, "1.15").numbers
    (tmp_path / "main.py").write_text(data + resume)
    assert migrate(tmp_path, "1.15").returncode == 0
    assert len(expected) == 3
    assert run(tmp_path, "2.22").numbers == pytest.approx(expected, rel=1e-3)


@pytest.mark.tensorflow
def test_the_moving_averages_of_the_keras_package_begin_with_the_first_batch(tmp_path):
    (tmp_path / "main.py").write_text(
        "import numpy as np\nfrom keras import layers\nlayer = layers.BatchNormalization()\n"
        "for start in (2.0, 5.0):\n"
        "    layer(np.array([[start], [start + 2]]), training=True)\n"
        "    print('result', *layer.get_weights()[2])\n"
    )
    assert migrate(tmp_path, "1.15").returncode == 0
    assert run(tmp_path, "2.22").numbers == pytest.approx([3, (3 * 0.99 + 6) / 1.99], rel=1e-4)


@pytest.mark.tensorflow
def test_the_losses_of_keras_2_2_are_capped_and_read_a_models_tensors(tmp_path):
    (tmp_path / "main.py").write_text(
        "import numpy as np\nfrom keras import Input, Model, backend as K, layers\n"
        "x = Input((2,))\ndoubled = layers.Lambda(lambda t: 2 * t)(x)\n"
        "model = Model(x, layers.Activation('softmax')(doubled))\n"
        "def penalty(labels, scores): return K.sum(doubled, axis=-1)\n"
        "for loss in 'categorical_crossentropy', penalty:\n"
        "    model.compile('sgd', loss)\n"
        "    print('result', model.test_on_batch(np.array([[100.0, 0]]), np.array([[0, 1.0]])))\n"
    )
    assert migrate(tmp_path, "1.15").returncode == 0
    assert run(tmp_path, "2.22").numbers == pytest.approx([-math.log(1e-7), 200], rel=1e-4)


@pytest.mark.tensorflow
def test_a_checkpoint_of_keras_2_fills_a_model_class_that_is_not_built_yet(tmp_path):
    start = (
        "import tensorflow as tf\nclass Net(tf.keras.Model):\n"
        "    def __init__(self):\n        super().__init__()\n"
        "        self.parts = [tf.keras.Sequential([tf.keras.layers.Dense(2)])]\n"
        "    def call(self, x): return self.parts[0](x)\nnet = Net()\n"
    )
    show = "print('result', *net(tf.ones((1, 3))).numpy()[0])\n"
    (tmp_path / "main.py").write_text(f"{start}{show}net.save_weights('old')\n")
    expected = run(tmp_path, "2.15").numbers
    (tmp_path / "main.py").write_text(f"{start}net.load_weights('old')\n{show}")
    assert migrate(tmp_path, "2.15").returncode == 0
    assert len(expected) == 2
    assert run(tmp_path, "2.22").numbers == pytest.approx(expected, rel=1e-4)


@pytest.mark.tensorflow
def test_the_weight_decay_of_the_addons_does_not_depend_on_the_rate(tmp_path):
    (tmp_path / "main.py").write_text(
        "import tensorflow as tf\nimport tensorflow_addons as tfa\nweight = tf.Variable([2.0])\n"
        "tfa.optimizers.SGDW(0.25, 0.1).apply_gradients([(tf.ones(1), weight)])\n"
        "shares = tfa.activations.sparsemax(tf.constant([0.5, 0.0, -1.0]))\n"
        "print('result', *weight.numpy(), *shares.numpy())\n"
    )
    assert migrate(tmp_path, "2.10").returncode == 0
    assert run(tmp_path, "2.22").numbers == pytest.approx([2 * 0.75 - 0.1, 0.75, 0.25, 0])


@pytest.mark.tensorflow
def test_metric_functions_keep_their_names_and_a_call_may_add_a_loss_both_ways(tmp_path):
    (tmp_path / "main.py").write_text(
        "import numpy as np\nimport tensorflow as tf\nfrom tensorflow import keras\n"
        "def MeanGap(labels, scores): return tf.reduce_mean(labels - scores)\n"
        "def TOP(labels, scores): return tf.reduce_max(scores)\n"
        "class Net(keras.Model):\n"
        "    def call(self, x):\n        self.add_loss(tf.reduce_mean(x))\n        return 2 * x\n"
        "    def outline(self):\n"
        "        x = keras.Input((1,))\n        return keras.Model(x, self.call(x))\n"
        "net = Net()\nnet.compile('sgd', 'mse', [MeanGap], weighted_metrics=[TOP])\n"
        "logs = net.evaluate(np.ones((2, 1)), np.full((2, 1), 5.0), return_dict=True)\n"
        "print('\\nresult', logs['loss'], logs['MeanGap'], logs['TOP'])\n"
    )
    assert "tf_keras" not in migrate(tmp_path, "2.15").stdout
    assert run(tmp_path, "2.22").numbers == [3**2 + 1, 3, 2]


@pytest.mark.tensorflow
def test_batches_that_are_lists_still_feed_a_model_in_a_graph(tmp_path):
    (tmp_path / "main.py").write_text(
        "import numpy as np\nimport keras\nfrom keras import backend as K\n"
        "model = keras.Sequential([keras.layers.ReLU(input_shape=(1,))])\n"
        "model.compile('sgd', 'mse')\nK.get_session().run(K.constant(1))\n"
        "def batches():\n    while True:\n        batch = [np.ones((2, 1))]\n"
        "        batch.append(np.full((2, 1), 4.0))\n        yield batch\n"
        "class Rows(keras.utils.Sequence):\n    def __len__(self): return 1\n"
        "    def __getitem__(self, index): return [np.ones((2, 1)), np.full((2, 1), 3.0)]\n"
        "print('result', model.evaluate_generator(batches(), 2))\n"
        "print('result', model.evaluate_generator(Rows()))\n"
    )
    assert "tf_keras" in migrate(tmp_path, "1.15").stdout
    assert run(tmp_path, "2.22+tf_keras", warm=False).numbers == [3**2, 2**2]


@pytest.mark.tensorflow
def test_the_weights_of_cudnn_layers_load_as_keras_2_converts_them(tmp_path):
    start = (
        "import numpy as np\nimport tensorflow as tf\nL = tf.keras.layers\n"
        "first = L.LSTM(2, return_sequences=True, name='a')\n"
        "model = tf.keras.Sequential([tf.keras.Input((3, 5)), first, L.GRU(3, name='b')])\n"
    )
    store = (
        "import h5py\nmodel.save_weights('old.h5')\nwith h5py.File('old.h5', 'r+') as file:\n"
        "    for layer, width in (file['a'], 16), (file['b'], 18):\n"
        "        bias = layer.attrs['weight_names'][2]\n"
        "        del layer[bias]\n        layer[bias] = np.sin(np.arange(width))\n"
    )
    show = "model.load_weights('old.h5')\nprint('result', *model(np.ones((1, 3, 5))).numpy()[0])\n"
    (tmp_path / "main.py").write_text(start + store + show)
    expected = run(tmp_path, "2.15").numbers
    (tmp_path / "main.py").write_text(start + show)
    assert migrate(tmp_path, "2.15").returncode == 0
    assert len(expected) == 3
    assert run(tmp_path, "2.22").numbers == pytest.approx(expected, rel=1e-3)


@pytest.mark.tensorflow
def test_a_saved_model_of_keras_2_loads_with_its_layers_or_else_as_a_graph(tmp_path):
    start = "import numpy as np\nimport tensorflow as tf\nL, x = tf.keras.layers, np.eye(2)\n"
    store = (
        "class Twice(L.Layer):\n    def call(self, x): return 2 * x\n"
        "for name, last in ('plain', L.ReLU()), ('own', Twice()):\n"
        "    model = tf.keras.Sequential([L.Dense(2, input_shape=(2,)), last])\n"
        "    model.compile('sgd', 'mse')\n    model.save(name)\n"
    )
    resume = (
        "plain, own = tf.keras.models.load_model('plain'), tf.keras.models.load_model('own')\n"
        "print('result', len(getattr(plain, 'layers')), plain.test_on_batch(x, x))\n"
        "print('result', *(own.train_on_batch(x, x) for _ in range(2)))\n"
    )
    (tmp_path / "main.py").write_text(start + store + resume)
    expected = run(tmp_path, "2.15").numbers
    (tmp_path / "main.py").write_text(start + resume)
    assert "tf_keras" not in migrate(tmp_path, "2.15").stdout
    assert len(expected) == 4
    assert run(tmp_path, "2.22").numbers == pytest.approx(expected, rel=1e-3)


@pytest.mark.tensorflow
def test_an_optimizer_with_get_updates_takes_the_steps_of_keras_2_2(tmp_path):
    program = PROGRAMS.parent / "keras_package" / "programs" / "old_optimizer.py"
    (tmp_path / "main.py").write_text(program.read_text())
    assert migrate(tmp_path, "1.15").returncode == 0
    on_keras_2_2_4 = [0.3941905, 0.2869373, 4, 0.2308267, 0.1964962]
    assert run(tmp_path, "2.22").numbers == pytest.approx(on_keras_2_2_4, rel=1e-4)


@pytest.mark.tensorflow
def test_a_capped_cross_entropy_takes_the_tensors_of_a_model(tmp_path):
    (tmp_path / "main.py").write_text(
        "import numpy as np\nfrom keras import Input, Model, backend as K, layers, metrics\n"
        "x = Input((2,))\n"
        "y = layers.Dense(2, activation='sigmoid', kernel_initializer='zeros')(x)\n"
        "model = Model(x, y)\nmodel.add_loss(K.mean(2 * metrics.binary_crossentropy(x, y)))\n"
        "model.compile('sgd')\nprint('result', *model.fit(np.eye(2), verbose=0).history['loss'])\n"
    )
    assert migrate(tmp_path, "1.15").returncode == 0
    assert run(tmp_path, "2.22").numbers == pytest.approx([2 * math.log(2)])


@pytest.mark.tensorflow
def test_samples_of_weight_0_stay_out_of_the_mean_of_keras_2_2(tmp_path):
    (tmp_path / "main.py").write_text(
        "import numpy as np\nfrom keras import Sequential, layers\n"
        "model = Sequential([layers.Dense(1, input_dim=4, kernel_initializer='zeros')])\n"
        "model.compile('sgd', 'mse')\nx, y = np.eye(4), np.arange(4.0)\n"
        "print('result', model.evaluate(x, y, sample_weight=y > 2, verbose=0))\n"
    )
    assert migrate(tmp_path, "1.15").returncode == 0
    assert run(tmp_path, "2.22").numbers == [3**2]


@pytest.mark.tensorflow
def test_the_keras_package_trains_with_the_channels_first_on_a_cpu(tmp_path):
    program = (
        "import numpy as np\nimport keras\nfrom keras import backend as K, layers\n"
        "K.set_image_data_format('channels_first')\nK.get_session().run(K.constant(1))\n"
        "conv = layers.Conv2D(2, 2, kernel_initializer='ones', input_shape=(3, 5, 3))\n"
        "model = keras.Sequential([conv, layers.MaxPooling2D()])\nmodel.compile('sgd', 'mae')\n"
        "x = np.arange(45.0).reshape(1, 3, 5, 3)\nprint('result', *model.predict(x).ravel())\n"
        "model.save('a.h5')\nmodel = keras.models.load_model('a.h5')\n"
        "print('result', model.train_on_batch(x, np.zeros((1, 2, 2, 1))))\n"
    )
    (tmp_path / "main.py").write_text(program)
    assert "tf_keras" in migrate(tmp_path, "1.15").stdout
    # The largest window of each pair of rows, summed over the three channels.
    assert run(tmp_path, "2.22+tf_keras", warm=False).numbers == [252, 324, 252, 324, 288]
