import textwrap

from tests.ide.views import TF, view_of
from tf_lsp.ide.hint_kinds import HintKinds
from tf_lsp.ide.hints import hints
from tf_lsp.syntax.edits import apply_edits
from tf_lsp.syntax.nodes import Edit, Span


def check(expected, tensorflow="1.15", **kinds):
    """`expected` is the code with each hint in «»."""
    expected = TF + textwrap.dedent(expected)
    code = "".join(piece.rpartition("»")[2] for piece in expected.split("«"))
    view, _ = view_of(code, tensorflow)
    found = hints(view, Span(0, len(code)), HintKinds(**kinds))
    assert apply_edits(code, [Edit(at, at, f"«{label}»") for at, label in found]) == expected


def test_assignments_show_what_is_known_and_nothing_else():
    check("""
        x«: float32 (batch, 3)» = tf.placeholder(tf.float32, [None, 3])
        any_shape = tf.placeholder(tf.int32)
        a«: float32 (batch, 3)», n = x + 1, 5
        y = mystery(x)
        z: tf.Tensor = x
    """)


def test_run_shows_its_results():
    check(
        """
        x = tf.ones([2, 3])
        with tf.Session() as sess:
            _, value«: float32 (2, 3)» = sess.run([tf.no_op(), x])
            both = sess.run([tf.no_op(), x])«→ [None, ndarray float32 (2, 3)]»
            print(sess.run(tf.constant(1))«→ numpy.int32»)
            sess.run(mystery)
        """,
        shapes=False,
    )


def test_the_hints_for_run_can_be_turned_off():
    check("x«: float32 (2,)» = tf.ones([2])\nv = tf.Session().run(x)", session_run=False)


def test_every_layer_of_a_model_shows_its_output():
    check(
        """
        from tensorflow.keras import layers
        model = tf.keras.Sequential([
            layers.Conv2D(8, 3, input_shape=(28, 28, 1))«→ float32 (batch, 26, 26, 8)»,
            layers.MaxPooling2D()«→ float32 (batch, 13, 13, 8)»,
        ])
        model.add(layers.Flatten()«→ float32 (batch, 1352)»)
        x«: float32 (batch, 4)» = layers.Dense(4)(model.output)
        """,
        "2.15",
    )
