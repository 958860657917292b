"""Hints and hovers at every layer of whole networks. Real TensorFlow confirms each shape in «»."""

import re
from textwrap import dedent

import pytest

from tests.ide.views import TF, view_of
from tests.support.real import run_real
from tf_lsp.ide.hint_kinds import HintKinds
from tf_lsp.ide.hints import hints
from tf_lsp.ide.hover import hover
from tf_lsp.ide.markup import render
from tf_lsp.syntax.edits import apply_edits
from tf_lsp.syntax.nodes import Edit, Span

GRAPH_CONVOLUTIONS = """
    pixels«: float32 (batch, 784)» = tf.placeholder(tf.float32, [None, 784])
    net«: float32 (batch, 28, 28, 1)» = tf.reshape(pixels, [-1, 28, 28, 1])
    kernel«: float32 (5, 5, 1, 8)» = tf.Variable(tf.truncated_normal([5, 5, 1, 8]))
    net«: float32 (batch, 28, 28, 8)» = tf.nn.relu(tf.nn.conv2d(net, kernel, [1, 1, 1, 1], "SAME"))
    net«: float32 (batch, 14, 14, 8)» = tf.nn.max_pool(net, [1, 2, 2, 1], [1, 2, 2, 1], "SAME")
    net«: float32 (batch, 12, 12, 16)» = tf.layers.conv2d(net, 16, 3, activation=tf.nn.relu)
    net«: float32 (batch, 5, 5, 16)» = tf.layers.max_pooling2d(net, 3, 2)
    net«: float32 (batch, 400)» = tf.layers.flatten(net)
    net«: float32 (batch, 400)» = tf.nn.dropout(net, 0.5)
    logits«: float32 (batch, 10)» = tf.layers.dense(net, 10)
    digits«: int64 (batch,)» = tf.argmax(logits, 1)
"""
GRAPH_LSTM = """
    words«: int32 (batch, 20)» = tf.placeholder(tf.int32, [None, 20])
    table«: float32 (500, 12)» = tf.get_variable("table", [500, 12])
    net«: float32 (batch, 20, 12)» = tf.nn.embedding_lookup(table, words)
    cell = tf.nn.rnn_cell.MultiRNNCell([tf.nn.rnn_cell.LSTMCell(n) for n in (32, 16)])
    net«: float32 (batch, 20, 16)», states = tf.nn.dynamic_rnn(cell, net, dtype=tf.float32)
    memory«: float32 (batch, 32)» = states[0].c
    last«: float32 (batch, 16)» = net[:, -1]
    logits«: float32 (batch, 2)» = tf.layers.dense(last, 2)
"""
GRAPH_UNET = """
    def block(x, filters):
        return tf.layers.conv2d(x, filters, 3, padding="same", activation=tf.nn.relu)
    image«: float32 (batch, 64, 48, 3)» = tf.placeholder(tf.float32, [None, 64, 48, 3])
    top«: float32 (batch, 64, 48, 8)» = block(image, 8)
    middle«: float32 (batch, 32, 24, 16)» = block(tf.layers.max_pooling2d(top, 2, 2), 16)
    net«: float32 (batch, 16, 12, 32)» = block(tf.layers.max_pooling2d(middle, 2, 2), 32)
    net«: float32 (batch, 32, 24, 16)» = tf.layers.conv2d_transpose(net, 16, 2, 2)
    net«: float32 (batch, 32, 24, 32)» = tf.concat([net, middle], 3)
    net«: float32 (batch, 32, 24, 16)» = block(net, 16)
    net«: float32 (batch, 64, 48, 16)» = tf.image.resize_nearest_neighbor(net, top.shape[1:3])
    net«: float32 (batch, 64, 48, 24)» = tf.concat([net, top], -1)
    mask«: float32 (batch, 64, 48, 1)» = tf.layers.conv2d(block(net, 8), 1, 1)
"""
KERAS_CONVOLUTIONS = """
    from tensorflow.keras import layers
    model = tf.keras.Sequential([
        tf.keras.Input((32, 32, 3)),
        layers.Conv2D(8, 3, activation="relu")«→ float32 (batch, 30, 30, 8)»,
        layers.BatchNormalization()«→ float32 (batch, 30, 30, 8)»,
        layers.MaxPooling2D()«→ float32 (batch, 15, 15, 8)»,
        layers.Conv2D(16, 3, strides=2, padding="same")«→ float32 (batch, 8, 8, 16)»,
        layers.Flatten()«→ float32 (batch, 1024)»,
    ])
    model.add(layers.Dropout(0.5)«→ float32 (batch, 1024)»)
    model.add(layers.Dense(10, activation="softmax")«→ float32 (batch, 10)»)
"""
KERAS_LSTM = """
    from tensorflow.keras import layers
    words«: int32 (batch, 20)» = tf.keras.Input((20,), dtype="int32")
    x«: float32 (batch, 20, 12)» = layers.Embedding(500, 12)(words)
    x«: float32 (batch, 20, 64)» = layers.Bidirectional(layers.LSTM(32, return_sequences=True))(x)
    x«: float32 (batch, 16)» = layers.LSTM(16, return_state=True)(x)[0]
    x«: float32 (batch, 5, 16)» = layers.RepeatVector(5)(x)
    x«: float32 (batch, 5, 3)» = layers.Dense(3)(x)
"""
KERAS_UNET = """
    from tensorflow.keras import layers
    def block(x, filters):
        return layers.Conv2D(filters, 3, padding="same", activation="relu")(x)
    image«: float32 (batch, 64, 48, 3)» = tf.keras.Input((64, 48, 3))
    top«: float32 (batch, 64, 48, 8)» = block(image, 8)
    middle«: float32 (batch, 32, 24, 16)» = block(layers.MaxPooling2D()(top), 16)
    x«: float32 (batch, 16, 12, 32)» = block(layers.MaxPooling2D()(middle), 32)
    x«: float32 (batch, 32, 24, 16)» = layers.Conv2DTranspose(16, 2, strides=2)(x)
    x«: float32 (batch, 32, 24, 32)» = layers.concatenate([x, middle])
    x«: float32 (batch, 64, 48, 16)» = layers.UpSampling2D()(block(x, 16))
    x«: float32 (batch, 64, 48, 24)» = layers.Concatenate()([x, top])
    mask«: float32 (batch, 64, 48, 1)» = layers.Conv2D(1, 1, activation="sigmoid")(block(x, 8))
"""
NETWORKS = {
    "graph convolutions": ("1.15", GRAPH_CONVOLUTIONS),
    "graph LSTM": ("1.15", GRAPH_LSTM),
    "graph U-Net": ("1.15", GRAPH_UNET),
    "Keras convolutions": ("2.22", KERAS_CONVOLUTIONS),
    "Keras LSTM": ("2.22", KERAS_LSTM),
    "Keras U-Net": ("2.22", KERAS_UNET),
}
HINT = re.compile(r"«[:→] (.*?)»")
SHOW = """
def show(tensor):
    shape = tuple(tf.TensorShape(tensor.shape).as_list())
    print(tf.as_dtype(tensor.dtype).base_dtype.name, str(shape).replace("None", "batch"))
"""

each_network = pytest.mark.parametrize(
    ("release", "marked"),
    [(release, TF + dedent(text)) for release, text in NETWORKS.values()],
    ids=NETWORKS,
)


@each_network
def test_hints_show_each_layer(release, marked):
    code = HINT.sub("", marked)
    found = hints(view_of(code, release)[0], Span(0, len(code)), HintKinds())
    assert apply_edits(code, [Edit(at, at, f"«{label}»") for at, label in found]) == marked


@each_network
def test_hovers_show_each_layer(release, marked):
    view, _ = view_of(HINT.sub("", marked), release)
    for hint in HINT.finditer(marked):
        before = HINT.sub("", marked[: hint.start()])
        is_on_layer = before.endswith(")")
        cursor = before.rindex("layers.") + len("layers.") if is_on_layer else len(before) - 1
        assert hint[1] in render(hover(view, cursor).blocks, markdown=False)


@pytest.mark.tensorflow
@each_network
def test_tensorflow_has_these_shapes(release, marked):
    program = [TF, SHOW]
    for line in marked.splitlines():
        program += [HINT.sub("", line), *(f"show({name})" for name in re.findall(r"(\w+)«:", line))]
    if "«→" in marked:
        program.append("for layer in model.layers: show(layer.output)")
    outcome = run_real("\n".join(program), release)
    assert outcome.stdout.splitlines() == HINT.findall(marked), outcome.stderr
