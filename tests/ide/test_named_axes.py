import textwrap

import pytest

from tests.ide.test_hints import check
from tests.ide.views import TF, view_of
from tf_lsp.api.release import Version
from tf_lsp.check.checker import Checker
from tf_lsp.ide.hint_kinds import HintKinds
from tf_lsp.ide.hints import hints
from tf_lsp.ide.hover import hover
from tf_lsp.ide.markup import render
from tf_lsp.ide.view import View
from tf_lsp.project.settings import Settings
from tf_lsp.syntax.nodes import Span


def labels(view):
    return [hint.label for hint in hints(view, Span(0, len(view.source.text)), HintKinds())]


def test_a_layer_that_nothing_calls_shows_its_settings():
    check(
        """
        from tensorflow.keras import layers
        class Attention(layers.Layer):
            def __init__(self, d_model, heads):
                super().__init__()
                self.heads, self.depth = heads, d_model // heads
                self.query = layers.Dense(d_model)«→ float32 (batch, seq, d_model)»
            def call(self, x):
                batch, seq, width = tf.unstack(tf.shape(x))
                q«: float32 (batch, seq, d_model)» = self.query(x)
                q«: (batch, seq, heads, d_model // heads)» = tf.reshape(
                    q, (batch, -1, self.heads, self.depth)
                )
                q«: (batch, heads, seq, d_model // heads)» = tf.transpose(q, [0, 2, 1, 3])
                scores«: float32 (batch, heads, seq, seq)» = tf.matmul(q, q, transpose_b=True)
        """,
        "2.22",
    )


def test_a_convolution_tells_the_rank():
    check(
        """
        def block(x, dtype):
            x«: (batch, ⌈height / 2⌉, ⌈width / 2⌉, 8)» = tf.keras.layers.Conv2D(8, 3, 2, "same")(x)
            x«: (batch, 8)» = tf.reduce_mean(tf.cast(x, dtype), [1, 2])
        """,
        "2.15",
    )


def test_a_rank_that_nothing_tells_is_left_open():
    check(
        """
        def project(x, units):
            y«: float32 (batch, ..., units)» = tf.keras.layers.Dense(units)(x)
        def scale(x):
            y = tf.nn.relu(x) * 2
        """,
        "2.22",
    )


def test_build_gets_the_shape_of_the_input():
    check(
        """
        class Scale(tf.keras.layers.Layer):
            def build(self, shape):
                _, steps, width = shape
                self.gain«: float32 (steps, width)» = self.add_weight(shape=(steps, width))
            def call(self, x):
                y«: (batch, steps, width)» = tf.nn.relu(x)
        """,
        "2.22",
    )


def test_callers_that_disagree_leave_the_names_of_the_function():
    check("""
        def table(rows):
            t«: float32 (rows, 2)» = tf.zeros([rows, 2])
        def bias(units):
            b«: float32 (7,)» = tf.zeros([units])
        table(3), table(4), bias(7)
    """)


def test_a_default_holds_unless_a_call_replaces_it():
    check("""
        def kept(n=10):
            t«: float32 (10,)» = tf.zeros([n])
        def replaced(n=10):
            t«: float32 (n,)» = tf.zeros([n])
        replaced(), replaced(n=3)
    """)


def test_a_branch_that_the_defaults_skip_has_hints_too():
    check("""
        def table(rows, wide=False):
            if wide:
                t«: float32 (rows, 9)» = tf.zeros([rows, 9])
    """)


def test_different_sizes_never_share_a_name():
    check("""
        n = int(input())
        a«: float32 (n,)» = tf.zeros([n])
        n = int(input())
        b«: float32 (n′,)» = tf.zeros([n])
    """)


def test_layers_made_in_a_loop_are_followed():
    check(
        """
        class Stack(tf.keras.layers.Layer):
            def __init__(self, depth, width):
                super().__init__()
                self.first = tf.keras.layers.Dense(width)«→ float32 (batch, width)»
                self.rest = [
                    tf.keras.layers.Dense(width)«→ float32 (batch, width)» for _ in range(depth)
                ]
            def call(self, x):
                batch, _ = x.shape
                x«: float32 (batch, width)» = self.first(x)
                for layer in self.rest:
                    x«: float32 (batch, width)» = layer(x)
        """,
        "2.22",
    )


def test_einops_patterns_are_followed():
    check(
        """
        from einops import rearrange
        def split(x, heads):
            y«: (batch, heads, n, x_dim // heads)» = rearrange(x, "b n (h d) -> b h n d", h=heads)
        """,
        "2.15",
    )


def test_signatures_and_declared_shapes_are_used():
    check(
        """
        @tf.function(input_signature=[tf.TensorSpec([None, 5])])
        def serve(x):
            y«: float32 (batch, 5)» = x * 2
            z«: (3, 4)» = tf.ensure_shape(mystery(y), [3, 4])
        """,
        "2.22",
    )


def test_the_batch_of_fit_is_not_the_batch_of_the_model():
    code = """
        import numpy as np
        import tensorflow as tf
        model = tf.keras.Sequential([tf.keras.layers.Dense(3)])
        model.compile("adam", "mse")
        model.fit(np.zeros((64, 5), "float32"), np.zeros((64, 3), "float32"))
    """
    assert labels(view_of(code, "2.22")[0]) == ["→ float32 (batch, 3)"]


def test_what_only_the_first_pass_of_a_loop_knew_is_not_shown():
    code = """
        import numpy as np
        import tensorflow as tf
        def stack(rows):
            batch = rows[0]
            for row in rows[1:]:
                batch = np.append(batch, row, axis=0)
            return batch
        rows = []
        while input():
            rows.append(np.reshape(0.5, [1, 1]))
            whole = stack(rows)
    """
    view, _ = view_of(code)
    start = view.source.text.index("whole")
    assert not any("(1, 1)" in x.label for x in hints(view, Span(start, start + 9), HintKinds()))


def test_callers_in_other_files_give_the_shapes(tmp_path):
    (tmp_path / "pyproject.toml").write_text("[tool.tf-lsp]\n")
    model = tmp_path / "model.py"
    model.write_text(TF + "def head(x):\n    y = tf.nn.relu(x)\n")
    (tmp_path / "train.py").write_text(TF + "from model import head\nhead(tf.ones([2, 9]))\n")
    checker = Checker(Settings("the test", Version.parse("2.22")))
    assert labels(View(checker, "model", model, model.read_text())) == [": float32 (2, 9)"]


def test_a_namesake_does_not_take_the_place_of_a_caller(tmp_path, monkeypatch):
    monkeypatch.setattr("tf_lsp.inference.limits.SKETCHED_IMPORTERS", 1)
    (tmp_path / "pyproject.toml").write_text("[tool.tf-lsp]\n")
    model = tmp_path / "model.py"
    model.write_text(TF + "def head(x):\n    y = tf.nn.relu(x)\n")
    (tmp_path / "other.py").write_text("import model\ndef head(): ...\nhead()\n")
    wrapper = "import model\ndef head():\n    model.head(tf.ones([2, 9]))\n"
    (tmp_path / "train.py").write_text(TF + wrapper)
    checker = Checker(Settings("the test", Version.parse("2.22")))
    assert labels(View(checker, "model", model, model.read_text())) == [": float32 (2, 9)"]


def test_a_function_that_only_calls_another_is_not_sketched_for_hints(monkeypatch):
    monkeypatch.setattr("tf_lsp.ide.readings.Shapes.output_of", lambda *_: pytest.fail("sketched"))
    code = "def network(**options): ...\ndef small(depth):\n    return network(**locals())\n"
    assert labels(view_of(code)[0]) == []


def test_the_hints_of_a_line_fit_it():
    code = textwrap.dedent("""
        def cut(number_of_examples, tokens_per_example, attention_head_count):
            x = tf.zeros([number_of_examples, tokens_per_example, attention_head_count])
            q, k, v = x, x, x
    """)
    assert labels(view_of(code)[0]) == [
        ": (noe,tokens_per_example,ahc)",
        ": 3 × (noe,tokens_per_example,ahc)",
    ]


def test_an_edit_inside_a_function_renews_its_hints():
    view, _ = view_of("def f(n):\n    x = tf.zeros([n, 2])\n")
    assert labels(view) == [": float32 (n, 2)"]
    view.edit(view.source.text.replace("2", "3"))
    assert labels(view) == [": float32 (n, 3)"]


def hover_text(code):
    return render(hover(*view_of(code)).blocks, markdown=False)


def test_hover_says_where_a_shape_was_lost():
    start = TF + "from elsewhere import mystery\nx = tf.ones([2, 3])\n"
    text = hover_text(start + "y = mystery(x)\nz = tf.nn.relu(y)\n|w = tf.abs(z)")
    assert "lost at line 4, in mystery(x)" in text
    assert "tf.ensure_shape" in text


def test_hover_says_how_to_fix_a_rank():
    text = hover_text("def f(x):\n    |y = tf.keras.layers.Dense(4)(x)")
    assert "(batch, ..., 4)" in text
    assert "Float[tf.Tensor" in text


def test_a_size_that_cannot_be_worked_out_keeps_its_role():
    check(
        """
        def block(x, padding):
            x«: float32 (batch, height′, width′, 8)» = tf.keras.layers.Conv2D(8, 3, 1, padding)(x)
            y«: float32 (batch, height′, width′, 8)» = tf.nn.relu(x)
            z«: float32 (batch, height′′, width′′, 4)» = tf.keras.layers.Conv2D(4, 3, 1, padding)(y)
        """,
        "2.22",
    )


def test_a_lost_size_without_a_role_has_no_name_until_the_program_gives_one():
    check(
        """
        def pick():
            a«: float32 (?, 3)» = tf.boolean_mask(tf.ones([5, 3]), tf.ones([5]) > 1)
            b«: float32 (kept, 3)» = tf.boolean_mask(tf.ones([5, 3]), tf.ones([5]) > 0)
            kept = tf.shape(b)[0]
        """,
        "2.22",
    )


def test_a_size_that_changes_in_a_loop_is_named_for_its_variable():
    check(
        """
        x«: float32 (batch, 32, 32, 3)» = tf.keras.Input((32, 32, 3))
        for filters in (8, 16):
            x«: float32 (batch, 32, 32, filters)» = tf.keras.layers.Conv2D(filters, 1)(x)
        for _ in range(2):
            x«: float32 (batch, height′, width′, 16)» = tf.keras.layers.MaxPool2D()(x)
        y«: float32 (batch, 8, 8, 16)» = x * 2
        """,
        "2.22",
    )


def test_callers_that_disagree_on_sizes_still_tell_the_rank():
    check(
        """
        def project(x):
            y«: float32 (batch, x_1, 4)» = tf.keras.layers.Dense(4)(x)
        project(tf.ones([2, 3, 5])), project(tf.ones([6, 7, 8])), project(mystery())
        """,
        "2.22",
    )


def test_layers_added_in_a_loop_of_unknown_length_are_followed():
    check(
        """
        from tensorflow.keras import layers
        def stack(x, depth):
            batch, _ = x.shape
            model = tf.keras.Sequential([layers.Dense(5)«→ float32 (batch, 5)»])
            for _ in range(depth):
                model.add(layers.Dense(5)«→ float32 (batch, 5)»)
            y«: float32 (batch, 5)» = model(x)
        """,
        "2.22",
    )


def test_a_list_keeps_its_named_length():
    check(
        """
        def heads(x, num_heads, sizes):
            b, t, d = x.shape
            y«: (b * num_heads, t, d // num_heads)» = tf.concat(tf.split(x, num_heads, 2), 0)
            z«: (len(sizes), b, t, d)» = tf.stack([x for _ in sizes])
        """,
        "2.22",
    )


def test_an_input_that_may_be_none_gives_no_hint_for_one_path_alone():
    check(
        """
        def extend(x, past=None):
            n, d = x.shape
            if past is not None:
                x«: (n + past_0, d)» = tf.concat([x, past], 0)
            y«: (batch′, d)» = tf.nn.relu(x)
        extend(mystery(), mystery())
        """,
        "2.22",
    )


def test_the_private_keras_and_bases_from_other_packages_give_shapes():
    check(
        """
        from tensorflow.python.keras.layers import Dense
        from elsewhere import Base
        class Head(Base):
            def build(self, shape):
                _, width = shape
                self.out = Dense(width * 2)«→ float32 (batch, 2 * width)»
            def call(self, x):
                y«: float32 (batch, 2 * width)» = self.out(x)
        """,
        "2.15",
    )


def test_an_input_that_is_unpacked_is_a_list_of_tensors():
    check(
        """
        class Pair(tf.keras.layers.Layer):
            def build(self, shapes):
                self.w«: float32 (inputs[0]_dim,)» = self.add_weight(shape=[shapes[0][-1]])
            def call(self, inputs):
                left«: (batch, inputs[0]_dim)», _ = inputs
                y«: (inputs[0]_dim, batch)» = tf.transpose(left, [1, 0])
        """,
        "2.15",
    )


def test_layers_under_computed_keys_and_arrays_of_named_sizes():
    check(
        """
        import numpy as np
        def embed(names, rows):
            tables = {f"{x}": tf.keras.layers.Embedding(9, 4)«→ float32 (rows, 4)» for x in names}
            ids«: int32 (rows,)» = np.zeros([rows], "int32")
            y«: float32 (rows, 4)» = tables[input()](tf.constant(ids))
        """,
        "2.22",
    )


def test_a_method_sees_what_the_method_that_builds_the_graph_made():
    check("""
        class Net:
            def __init__(self, sess, rows):
                self.sess, self.rows = sess, rows
            def build(self):
                self.out«: float32 (rows, 2)» = tf.zeros([self.rows, 2])
            def test(self):
                y«: float32 (rows, 2)» = self.sess.run(self.out)
    """)


def test_the_rank_that_gets_furthest_is_kept_where_each_meets_a_mistake():
    check(
        """
        def stem(x):
            x«: (batch, height + 2, width + 2, channels)» = tf.keras.layers.ZeroPadding2D(1)(x)
            tf.transpose(x, [1, 0]), tf.transpose(x, [0, 2, 1])
        """,
        "2.15",
    )


def test_a_table_of_settings_and_a_named_number_of_passes():
    check(
        """
        SIZES = {"small": {"units": 5}}
        def tower(x, depth):
            batch, _ = x.shape
            for _ in range(depth):
                x«: float32 (batch, 5)» = tf.keras.layers.Dense(SIZES["small"]["units"])(x)
            y«: float32 (batch, 5)» = x * 2
        """,
        "2.22",
    )


def test_a_module_in_a_folder_that_is_added_to_the_path_is_followed(tmp_path):
    (tmp_path / "pyproject.toml").write_text("[tool.tf-lsp]\n")
    for folder in ("models", "tools"):
        (tmp_path / folder).mkdir()
    (tmp_path / "tools/blocks.py").write_text(TF + "def table():\n    return tf.ones([2, 9])\n")
    model = tmp_path / "models/net.py"
    code = "import sys\nsys.path.append('../tools')\nimport blocks\nx = blocks.table()\n"
    model.write_text(TF + code)
    checker = Checker(Settings("the test", Version.parse("2.22")))
    assert labels(View(checker, "model", model, model.read_text())) == [": float32 (2, 9)"]


def test_the_usual_shapes_of_penalties_gradients_and_averages():
    check("""
        def train(n, critic):
            x«: float32 (n, 3)» = tf.random_normal_initializer()((n, 3)) + tf.zeros([n, 3])
            slope«: float32 (n, 3)» = tf.gradients(critic(x), x)[0]
            mean«: (n, 3)» = tf.train.ExponentialMovingAverage(0.9).average(x)
            penalty«: ()» = sum(tf.get_collection(tf.GraphKeys.REGULARIZATION_LOSSES))
            more«: ()» = tf.contrib.layers.l2_regularizer(0.1)(x)
    """)


def test_the_first_axis_of_an_input_of_any_rank_is_its_batch():
    check(
        """
        def grid(x, side):
            y«: (batch, side, 4)» = tf.reshape(x, [tf.shape(x)[0], side, 4])
        """,
        "2.15",
    )


def test_a_method_runs_even_if_building_the_graph_used_up_the_budget(monkeypatch):
    monkeypatch.setattr("tf_lsp.inference.limits.SKETCH_STEPS", 40)
    monkeypatch.setattr("tf_lsp.inference.limits.SKETCH_LATE_FUNCTION_NODES", 0)
    check(f"""
        class Net:
            def build(self):
                self.rows = {" + ".join("1" * 40)}
            def test(self):
                y«: float32 (40, 2)» = tf.zeros([self.rows, 2])
    """)
