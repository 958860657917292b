"""Keras 2 holds only the files that have to do with the one that needs it."""

import pytest

from tests.migrate.test_engine import LEGACY, TF, ported
from tf_lsp.migrate.report import report_text

MODEL = TF + "model = tf.keras.Sequential([tf.keras.layers.Dense(2)])\n"
HELD = MODEL + "import tensorflow_recommenders\n"


def test_a_script_that_stands_alone_moves_to_keras_3():
    migration, texts = ported(MODEL + "model.save('a')\n", "2.15", other=HELD)
    assert texts == {"main": MODEL + "model.save('a.keras')\n", "other": LEGACY + HELD}
    assert migration.packages == ["tf_keras==2.22.*"]
    report = report_text(migration)
    assert "The rest of the project keeps Keras 2" in report
    assert "Run them without `TF_USE_LEGACY_KERAS`.\n  - main.py\n- " in report


@pytest.mark.parametrize(
    ("main", "other"),
    [
        ("import shared", "import shared"),
        ("model.save('out/a.h5')", "tf.keras.models.load_model('a.h5')"),
        ("model.save('a.h5')", "tf.keras.models.load_model(path)"),
        ("model.load_weights('w')", "model.save_weights(path)"),
        ("importlib.import_module(name)", "pass"),
    ],
)
def test_files_that_may_meet_share_their_route(main, other):
    shared = TF + "def words(): return tf.keras.layers.Embedding(9, 2)\n"
    others = {"shared": shared} if "shared" in main else {}
    migration, texts = ported(f"{MODEL}{main}\n", "2.15", other=f"{HELD}{other}\n", **others)
    assert texts["main"].startswith(LEGACY)
    assert migration.route.startswith("The project keeps Keras 2")


def test_programs_in_one_folder_share_a_helper():
    first, second = MODEL + "f(net.output)\n", MODEL + "f(net.input)\n"
    migration, _ = ported(first, "2.15", second=second, other=HELD)
    (helper,) = migration.created.values()
    assert "def input_of(" in helper
    assert "def output_of(" in helper


def test_a_module_with_one_text_for_both_routes_ties_nothing():
    shared = TF + "def layer(): return tf.keras.layers.Dense(2)\n"
    main, other = f"{MODEL}import shared\n", f"{HELD}import shared\n"
    migration, texts = ported(main, "2.15", other=other, shared=shared)
    assert texts == {"main": main, "other": LEGACY + other, "shared": shared}
    assert "`TF_USE_LEGACY_KERAS`.\n  - main.py\n- " in report_text(migration)


FREEZE = "def freeze(layer):\n    layer.add_update(1)\n"


def test_a_function_that_nothing_calls_is_listed_and_holds_nothing():
    migration, text = ported(f"{MODEL}{FREEZE}def outer(): freeze(model)\n", "2.15")
    assert not text.startswith(LEGACY)
    assert {place.row for each in migration.leftovers for place in each.places} == {4}
    assert "`add_update` is gone. Nothing in the project calls this" in report_text(migration)


@pytest.mark.parametrize("use", ["freeze(model)", "run('freeze')", "globals()[name](model)"])
def test_a_function_that_may_be_called_holds_its_program(use):
    assert ported(f"{MODEL}{FREEZE}{use}\n", "2.15")[1].startswith(LEGACY)


def test_a_module_that_no_script_imports_is_there_to_be_called():
    assert (
        "keeps Keras 2" in ported(f"{TF}Dense = tf.keras.layers.Dense\n{FREEZE}", "2.15")[0].route
    )
