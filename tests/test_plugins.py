"""A process that imports rules and models as it needs them misses none."""

import ast
import graphlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import tf_lsp

ROOT = Path(tf_lsp.__file__).parents[1]
SAFE_TO_FILL = {
    # By the module that defines the class, so before any object of it exists.
    "tf_lsp.inference.values.equivalence.FIELDS",
    # Its only reader imports all that fill it.
    "tf_lsp.models.arrays.call._FUNCTIONS",
    # Python's own memo of combined flags.
    "tf_lsp.syntax.mentions._value2member_map_",
}


def registrations(*arguments):
    command = [sys.executable, "-m", "tests.support.registrations", *arguments]
    return json.loads(subprocess.check_output(command, cwd=ROOT))


@pytest.fixture(scope="module")
def complete():
    return registrations()


def test_each_key_has_the_same_entries_in_the_same_order(complete, tmp_path):
    (tmp_path / "catalogue.json").write_text(json.dumps(complete["catalogue"]))
    assert len(complete["entries"]) > 4000
    assert registrations(tmp_path / "catalogue.json")["entries"] == complete["entries"]


def test_an_import_fills_no_table_of_another_module_but_a_registry(complete):
    assert set(complete["grown"]) == SAFE_TO_FILL


def test_any_rule_or_model_may_be_imported_first():
    files = [path for part in ("models", "rules") for path in ROOT.glob(f"tf_lsp/{part}/**/*.py")]
    imports = {}
    for path in files:
        name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        statements = [x for x in ast.parse(path.read_bytes()).body if isinstance(x, ast.ImportFrom)]
        members = (f"{each.module}.{alias.name}" for each in statements for alias in each.names)
        imports[name] = {*members, *(each.module for each in statements)}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) > len(files)


def test_a_second_check_finds_the_same_with_fewer_modules(tmp_path):
    program = (
        "import sys; from tf_lsp.cli.main import main; main(); "
        "print('tf_lsp.models.sklearn.preparation' in sys.modules)"
    )
    environment = os.environ | {"TF_LSP_CACHE_DIR": str(tmp_path / "cache")}
    command = [sys.executable, "-c", program, "check", "--output-format=concise", tmp_path / "a.py"]
    outputs = []
    for end in ("", "# edited"):
        code = "import tensorflow as tf\ntf.matmul(tf.zeros([2, 3]), tf.zeros([4, 5]))\n"
        (tmp_path / "a.py").write_text(code + end)
        outputs.append(subprocess.check_output(command, env=environment, text=True).splitlines())
    finding = outputs[0][0]
    assert outputs == [[finding, "True"], [finding, "False"]]
