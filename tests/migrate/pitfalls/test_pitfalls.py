"""Small projects that each have a trap, migrated by the command and run on real TensorFlow."""

import shutil
from pathlib import Path

import pytest

from scripts.measure_migration import run
from tf_lsp.cli.main import main

pytestmark = pytest.mark.tensorflow
PROJECTS = Path(__file__).parent / "programs"


@pytest.fixture
def migrate(tmp_path, capsys):
    def in_copy(name, source, target="2.22"):
        shutil.copytree(PROJECTS / name, tmp_path, dirs_exist_ok=True)
        status = main(["migrate", "--from", source, "--to", target, str(tmp_path)])
        return status, capsys.readouterr().out

    return in_copy


def numbers(folder, release, program=None):
    if program:
        (folder / "main.py").write_text(program)
    outcome = run(folder, release, warm="tf_keras" not in release)
    assert outcome.runs, outcome.errors
    assert outcome.numbers
    return pytest.approx(outcome.numbers, rel=1e-4)


@pytest.mark.parametrize(
    ("name", "source", "target"),
    [
        ("ragged_zip_batches", "1.15", "2.22"),
        ("python2_builtin", "1.15", "2.22"),
        # The first run writes the file that the second reads.
        ("old_vocabulary_file", "1.15", "2.22"),
        ("patched_backend", "2.15", "2.22+tf_keras"),
        ("ignored_rate", "2.15", "2.22+tf_keras"),
        ("numpy_operands", "2.15", "2.22"),
    ],
)
def test_it_computes_what_it_did(migrate, tmp_path, name, source, target):
    shutil.copytree(PROJECTS / name, tmp_path, dirs_exist_ok=True)
    before = numbers(tmp_path, source)
    assert migrate(name, source)[0] == 0
    assert numbers(tmp_path, target).expected == before


def test_a_model_gives_the_batches_of_a_sequence_its_sizes(migrate, tmp_path):
    """2.10 prints these numbers for the original, on which 2.15 fails."""
    assert migrate("sizes_of_a_sequence", "2.10")[0] == 0
    assert numbers(tmp_path, "2.22+tf_keras") == [1, 2]


def test_a_moved_module_of_scipy_is_found(migrate, tmp_path):
    assert migrate("scipy_moved_import", "1.15")[0] == 0
    assert numbers(tmp_path, "2.22") == [3]


def test_a_checkpoint_that_watches_a_key_of_keras_2_3_is_saved(migrate, tmp_path):
    assert migrate("keras23_val_accuracy", "1.15")[0] == 0
    assert numbers(tmp_path, "2.22+tf_keras") == [1]


def test_a_name_that_is_not_ported_fails_only_its_own_branch(migrate, tmp_path):
    status, report = migrate("unported_branch", "1.15")
    assert (status, "NASCell" in report) == (1, True)
    assert numbers(tmp_path, "2.22") == [2]


def test_a_method_that_a_helper_lacks_is_listed(migrate):
    status, report = migrate("hparams_to_proto", "1.15")
    assert (status, "`v1_contrib.HParams` has no `to_proto`" in report) == (1, True)


def test_the_release_that_is_advised_runs_it(migrate, tmp_path):
    assert "would run is TensorFlow 2.15" in migrate("tpu_config", "1.15")[1]
    assert migrate("tpu_config", "1.15", "2.15")[0] == 0
    assert numbers(tmp_path, "2.15") == [3]


def test_a_helper_is_found_from_a_package_and_from_a_script(migrate, tmp_path):
    assert migrate("package_and_script", "1.15")[0] == 0
    user = "import tensorflow as tf\nfrom nets import model\n"
    user += "print('result', model.head(tf.ones([1, 3])).shape)\n"
    assert numbers(tmp_path, "2.22", user) == [1, 2]
    script = (tmp_path / "nets" / "train.py").read_text()
    assert numbers(tmp_path / "nets", "2.22", script) == [1, 2]


def test_a_library_works_from_outside_with_no_switch(migrate, tmp_path):
    assert migrate("library", "2.15")[0] == 0
    user = "import tensorflow as tf\nimport blocks\n"
    user += "print('result', blocks.build().count_params(), tf.keras.version()[0])\n"
    assert numbers(tmp_path, "2.22+tf_keras", user) == [3, 3]
