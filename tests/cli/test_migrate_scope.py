"""Which files a migration ports, lists or leaves alone."""

import json
from pathlib import Path

import pytest

OLD = "import tensorflow as tf\nx = tf.placeholder(tf.float32)\n"


@pytest.fixture
def migrate(run):
    def with_files(files, *paths):
        for name, text in {".git/HEAD": "", **files}.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return run("migrate", "--from", "1.15", "--to", "2.22", *paths)

    return with_files


@pytest.mark.parametrize(
    ("module", "mark"),
    [
        ("lib/net.py", "lib/.git"),
        ("lib/net.py", "lib/.git/HEAD"),
        ("build/lib/net.py", "setup.py"),
        ("lib/pkg/net.py", "lib/pkg-1.0.dist-info/RECORD"),
        ("pkg/net.py", "pkg-1.0.dist-info/RECORD"),
    ],
)
def test_other_peoples_code_and_built_code_are_left_alone(migrate, module, mark):
    outcome = migrate({"a.py": OLD, module: OLD, mark: ""})
    assert (outcome.status, Path(module).read_text()) == (0, OLD)
    assert "was left alone" in outcome.out


def test_a_submodule_that_the_project_needs_is_listed(migrate):
    outcome = migrate({"a.py": "from lib import net\n", "lib/net.py": OLD, "lib/.git": ""})
    assert (outcome.status, Path("lib/net.py").read_text()) == (1, OLD)
    assert "lies in a submodule" in outcome.out


def test_an_import_from_outside_the_given_paths_is_listed_if_it_needs_porting(migrate):
    outcome = migrate({"a.py": "import net, plain\n", "net.py": OLD, "plain.py": "n = 1\n"}, "a.py")
    assert (outcome.status, Path("net.py").read_text()) == (1, OLD)
    assert outcome.out.endswith("whole project.\n  - net.py\n")


@pytest.mark.parametrize("folder", ["models", "build"])
def test_an_ignored_module_that_is_imported_is_ported(migrate, folder):
    files = {".gitignore": folder, "a.py": f"from {folder} import net\n", f"{folder}/net.py": OLD}
    assert migrate(files).status == 0
    assert "compat.v1" in Path(folder, "net.py").read_text()


def test_a_script_without_a_suffix_is_ported(migrate):
    migrate({"bin/train": f"#!/usr/bin/env python\n{OLD}", "bin/notes": OLD})
    assert "disable_v2_behavior" in Path("bin/train").read_text()
    assert Path("bin/notes").read_text() == OLD


def test_a_file_that_cannot_be_decoded_is_left_to_do(migrate):
    outcome = migrate({"a.py": OLD, "b.py": b"# caf\xe9\n" + OLD.encode()})
    assert outcome.status == 1
    assert "not valid utf-8" in outcome.out


def test_a_cell_that_writes_a_module_is_ported(migrate):
    cell = {"cell_type": "code", "source": f"%%writefile task.py\n{OLD}tf.estimator"}
    outcome = migrate({"a.ipynb": json.dumps({"cells": [cell], "nbformat": 4})})
    assert json.loads(Path("a.ipynb").read_text())["cells"][0]["source"].startswith(
        "%%writefile task.py\nimport tensorflow.compat.v1 as tf\ntf.disable_v2_behavior()\nx = "
    )
    assert "  - a.ipynb:cell 1:5\n" in outcome.out


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        (
            "requirements.txt",
            "pandas<1\r\nnumpy==1.16  # old\r\ntensorflow_gpu==1.15\r\nKeras<2.3\r\ntqdm==4.1\r\n",
            "pandas\r\nnumpy  # old\r\ntensorflow==2.22.*\r\ntf_slim\r\nKeras\r\ntqdm==4.1\r\n",
        ),
        ("requirements.txt", "tensorflow-gpu", "tensorflow==2.22.*\ntf_slim"),
        ("requirements.txt", "tqdm", "tqdm\ntf_slim\n"),
        (
            "setup.py",
            "setup(keywords=['tensorflow'], install_requires=['tensorflow>=1.4'])\n",
            "setup(keywords=['tensorflow'], install_requires=['tensorflow>=2.22', 'tf_slim'])\n",
        ),
        (
            "pyproject.toml",
            '[project]\ndependencies = [\n  "tensorflow>=1.12,<2",\n]\n',
            '[project]\ndependencies = [\n  "tensorflow==2.22.*",\n  "tf_slim",\n]\n',
        ),
        (
            "Pipfile",
            '[packages]\ntensorflow = "==1.15"\nh5py = "<3"\n',
            '[packages]\ntensorflow = "==2.22.*"\ntf_slim = "*"\nh5py = "*"\n',
        ),
        (
            "environment-gpu.yml",
            "dependencies:\n  - pip:\n    - tqdm\n    - tensorflow-gpu==1.1\n",
            "dependencies:\n  - pip:\n    - tqdm\n    - tensorflow==2.22.*\n    - tf_slim\n",
        ),
        (
            "setup.cfg",
            "[options]\ninstall_requires =\n    tensorflow~=1.15\n",
            "[options]\ninstall_requires =\n    tensorflow==2.22.*\n    tf_slim\n",
        ),
    ],
)
def test_requirements_are_updated_once(migrate, name, before, after):
    outcome = migrate({"a.py": OLD + "tf.contrib.slim.conv2d(x, 8, 3)\n", name: before})
    assert (outcome.status, Path(name).read_bytes().decode()) == (0, after)
    assert migrate({}).err == "Changed 0 files.\n"


def test_a_setup_file_gets_both_its_code_and_its_requirements_ported(migrate):
    assert migrate({"setup.py": OLD + "setup(install_requires=['tensorflow==1.15'])\n"}).status == 0
    assert "compat.v1 as tf" in Path("setup.py").read_text()
    assert "['tensorflow==2.22.*']" in Path("setup.py").read_text()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_requirements_keep_their_encoding(migrate, encoding):
    migrate({"a.py": OLD, "requirements.txt": "tensorflow==1.15\n# café\n".encode(encoding)})
    assert Path("requirements.txt").read_bytes() == "tensorflow==2.22.*\n# café\n".encode(encoding)


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("poetry.lock", '[[package]]\nname = "tensorflow"\nversion = "1.15.5"\n', "lock the"),
        ("Dockerfile", "FROM tensorflow/tensorflow:1.15.5\n", "another TensorFlow"),
        (".python-version", "3.7.9\n", "Allow Python 3.10"),
    ],
)
def test_a_pin_that_is_not_rewritten_is_left_to_do(migrate, name, text, words):
    outcome = migrate({"a.py": OLD, name: text})
    assert (outcome.status, Path(name).read_text()) == (1, text)
    assert words in outcome.out


def test_weights_that_the_project_has_saved_keep_their_name(run):
    program = (
        "import keras\nm = keras.Sequential()\nm.save_weights('w.h5')\nm.load_weights('w.h5')\n"
    )
    Path("a.py").write_text(program)
    Path("w.h5").touch()
    assert run("migrate", "--from=2.15", "--to=2.22").status == 0
    assert "keras2_files.save_weights(m, 'w.h5')" in Path("a.py").read_text()


def test_an_archive_that_keras_3_cannot_load_keeps_keras_2(run):
    Path("a.py").write_text("import tensorflow as tf\ntf.keras.models.load_model('m.keras')\n")
    command = ("migrate", "--from=2.15", "--to=2.22", "--diff")
    assert "Keras 3 does not load the `.keras` files" in run(*command).err
    Path("m.keras").touch()
    assert "keeps Keras 2" in run(*command).err


def test_a_stored_saved_model_keeps_keras_2_only_where_its_layers_are_used(run):
    program = "import tensorflow as tf\nmodel = tf.keras.models.load_model('m')\nmodel.{}(x)\n"
    command = ("migrate", "--from=2.15", "--to=2.22", "--diff")
    Path("m").mkdir()
    Path("m/saved_model.pb").touch()
    Path("a.py").write_text(program.format("predict"))
    assert "keras2_files.load_model('m')" in run(*command).out
    Path("a.py").write_text(program.format("get_layer"))
    assert "keeps Keras 2" in run(*command).err


def test_a_checkpoint_of_keras_2_is_restored_through_a_helper(run):
    restoring = "tf.train.Checkpoint(model=tf.keras.Sequential()).restore('ckpt-1')"
    Path("a.py").write_text(f"import tensorflow as tf\n{restoring}\n")
    Path("ckpt-1.index").touch()
    assert run("migrate", "--from=2.15", "--to=2.22").status == 0
    assert "keras2_checkpoints.Checkpoint(" in Path("a.py").read_text()
