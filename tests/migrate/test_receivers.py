"""A member is rewritten for what its object is, whatever that is called."""

import pytest

from tests.migrate.test_engine import TF, ported
from tf_lsp.migrate.report import report_text

START = TF + "import argparse, sqlite3, sklearn, torch, other\nk = tf.keras.Sequential()\n"
FLOW = "tf.keras.preprocessing.image.ImageDataGenerator().flow(x)"
CALLBACK = "class C(tf.keras.callbacks.Callback):\n    def on_epoch_end(self, n, seen): "


@pytest.mark.parametrize(
    "code",
    [
        "opt = argparse.ArgumentParser().parse_args()\nopt.lr",
        "def f(args): return args.lr",
        "optimizer = torch.optim.Adam()\noptimizer.lr, optimizer.variables()",
        "sqlite3.connect('a').cursor().next()",
        "def f(cursor): return cursor.next()",
        "class Part: output_shape = 1\nlayer = Part()\nlayer.output_shape",
        "class Net:\n    def save(self, path): pass\nmodel = Net()\nmodel.save('net.pkl')",
        "model = sklearn.svm.SVC()\nmodel.predict([1.0], workers=2)",
        "history = {'lr': 1}\nhistory['lr']",
        "class Clock:\n    def reset_states(self): pass\nClock().reset_states()",
        "class Callback: pass\nclass C(Callback):\n    def __init__(self, m): self.model = m",
        "def f(engine): engine.compile(source, name, options)",
        "def f(opt): return opt.lr\nargparse.ArgumentParser().add_argument('--lr')",
        "def pairs(): yield [a, b], y",
    ],
)
def test_what_belongs_to_another_object_stays(code):
    migration, text = ported(f"{START}{code}\n", "2.15")
    assert (text, migration.leftovers) == (f"{START}{code}\n", [])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("def f(o): o.lr\nf(tf.keras.optimizers.SGD())", "def f(o): o.learning_rate\n"),
        ("def f(o): o.lr, o.apply_gradients(g)", "o.learning_rate, "),
        ("def f(m): tf.keras.backend.get_value(m.optimizer.lr)", "learning_rate.numpy()"),
        (f"cursor = {FLOW}\ncursor.next()", "next(cursor)"),
        ("def f(m): m.layers[0].output_shape", "keras2_graph.output_shape(m.layers[0])"),
        (CALLBACK + "seen['lr']", "seen['learning_rate']"),
        ("def f(m): m.predict_classes(x)", "v1_keras.predict_classes(m, x)"),
    ],
)
def test_what_is_proven_is_rewritten(before, after):
    assert after in ported(f"{START}{before}\n", "2.15")[1]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("other.optimizer.lr", "`.lr` is used on what may be a Keras optimizer"),
        ("def f(opt): opt.lr", "perhaps an optimizer"),
        ("def f(o): o.lr", "an object of unknown kind"),
        ("other.batches.next()", "`.next` is used on what may be"),
    ],
)
def test_what_cannot_be_proven_is_listed(code, words):
    migration, text = ported(f"{START}{code}\n", "2.15")
    assert text.endswith(f"{code}\n")
    assert words in report_text(migration)


def test_a_word_that_names_a_saved_file_changes_only_in_paths():
    code = "k.save('net{0}')\ntf.keras.models.load_model('net{0}')\nprint('net')\n"
    assert ported(START + code.format(""), "2.15")[1] == START + code.format(".keras")


def test_a_caller_in_another_file_shows_what_a_parameter_is():
    main = START + "import tools\noptions = argparse.ArgumentParser().parse_args()\n"
    main += "tools.f(tf.keras.optimizers.SGD(), options)\n"
    tools = "def f(a, optimizer): return a.{}, optimizer.lr\n"
    migration, texts = ported(main, "2.15", tools=tools.format("lr"))
    assert (texts["tools"], migration.notes) == (tools.format("learning_rate"), [])
