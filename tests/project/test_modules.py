import os

import pytest

from tests.support.project import checked
from tf_lsp.project.buffers import Buffer
from tf_lsp.project.modules import Modules
from tf_lsp.project.survey import Surveyor
from tf_lsp.project.switches import Switches, SwitchSearch
from tf_lsp.project.workspace import Workspace
from tf_lsp.syntax.nodes import Source

LAYOUT = (
    *("train.py", "util.py", "scripts/run.py", "scripts/util.py", "loose/part.py"),
    *("src/app/__init__.py", "src/app/net.py", "src/app/random.py", "src/app/util.py"),
    *("src/app/keras/__init__.py", "tensorflow/notes.py", ".venv/lib/site-packages/six.py"),
)
LEGACY = 'import os\nos.environ["TF_USE_LEGACY_KERAS"] = "1"\n'


@pytest.mark.parametrize(
    ("importer", "name", "level", "expected"),
    [
        ("train.py", "util", 0, "util.py"),
        ("scripts/run.py", "util", 0, "scripts/util.py"),
        ("scripts/run.py", "train", 0, "train.py"),
        ("scripts/run.py", "app.net", 0, "src/app/net.py"),
        ("train.py", "loose", 0, "loose"),
        ("train.py", "loose.part", 0, "loose/part.py"),
        ("src/app/net.py", "util", 0, "util.py"),
        ("src/app/net.py", "util", 1, "src/app/util.py"),
        ("src/app/net.py", "", 1, "src/app/__init__.py"),
        ("src/app/keras/__init__.py", "net", 2, "src/app/net.py"),
        ("src/app/net.py", "random", 0, None),
        ("src/app/net.py", "keras", 0, None),
        ("train.py", "tensorflow", 0, None),
        ("train.py", "six", 0, None),
        ("train.py", "util.inner", 0, None),
        ("train.py", "util", 99, None),
    ],
)
def test_imports_resolve_inside_the_project(write, tmp_path, importer, name, level, expected):
    for file in LAYOUT:
        write(file)
    source = Modules(Workspace(()), {}).load(Source(tmp_path / importer, ""), name, level)
    assert (source and os.path.relpath(source.path)) == expected


@pytest.mark.parametrize("is_opened", [True, False])
def test_an_installed_package_finds_itself_and_not_its_neighbours(write, is_opened):
    write("site-packages/six.py")
    top = write("site-packages/slim/__init__.py")
    importer = Source(write("site-packages/slim/nets/__init__.py"), "")
    workspace = Workspace(())
    workspace.set_folders([top.parent] * is_opened)
    modules = Modules(workspace, {})
    assert modules.load(importer, "slim", 0).path == top
    assert modules.load(importer, "six", 0) is None


def test_a_module_is_the_same_object_until_it_changes(write):
    buffers = {}
    modules, importer = Modules(Workspace(()), buffers), Source(write("main.py"), "")

    def load():
        modules.begin_round()
        return modules.load(importer, "net", 0)

    assert load() is None
    path = write("net.py", "a = 1")
    first = load()
    assert load() is first
    write("net.py", "a = 2")
    assert (first.text, load().text) == ("a = 1", "a = 2")
    write("net.py", b"\xff")
    assert load() is None
    path.unlink()
    buffers[path] = Buffer(path, "a = 3")
    assert load().text == "a = 3"


@pytest.mark.parametrize(
    ("text", "reaches"),
    [
        ("import os, a", True),
        ("from pkg import (\n  # tools\n  other,\n  b as c)", True),
        ("try: from pkg.b import *\nexcept: pass", True),
        ("x = tf.ones(1)", True),
        ("import loop\nprintf.x", False),
    ],
)
def test_tensorflow_is_reached_through_imports(write, text, reaches):
    write("a.py", "import pkg.b")
    write("pkg/b.py", "from . import c")
    write("pkg/c.py", "import tensorflow as t")
    write("loop.py", "import main, loop")
    surveyor = Surveyor(Modules(Workspace(()), {}), {})
    assert surveyor.reaches_tensorflow(Buffer(write("main.py", text), text)) is reaches


def switches(path, buffers=None, isolated=False):
    workspace, buffer = Workspace(()), Buffer(path, path.read_text())
    buffers = {path: buffer, **(buffers or {})}
    search = SwitchSearch(Surveyor(Modules(workspace, buffers), buffers), isolated)
    return search.switches(buffer, workspace.project(path.parent))


def test_a_mode_switch_concerns_the_modules_that_are_imported(write):
    main = write("main.py", "from lib import net\ntf.compat.v1.disable_eager_execution()")
    library, script = write("lib/net.py"), write("net.py")
    assert switches(library).imported_by_project
    assert switches(script) == switches(main) == Switches()
    edited = Buffer(main, "from lib import net\n# tf.compat.v1.disable_eager_execution()")
    assert switches(library, {main: edited}) == Switches()


def test_legacy_keras_spreads_only_along_imports_when_isolated(write):
    write("main.py", LEGACY + "import a")
    write("a.py", "import b")
    imported, importer, stranger = write("b.py"), write("c.py", "import main"), write("d.py")
    assert switches(imported, isolated=True).legacy_keras
    assert switches(importer, isolated=True).legacy_keras
    assert not switches(stranger, isolated=True).legacy_keras
    assert switches(stranger).legacy_keras
    write("main.py", LEGACY.replace('"1"', '"0"'))
    assert not switches(stranger).legacy_keras


def test_a_module_of_protocol_buffers_is_plain_data_and_is_not_run(tmp_path):
    program = """
        import tensorflow as tf
        from protos import pipeline_pb2
        from protos.pipeline_pb2 import *
        sizes = [2, 3]
        pipeline_pb2.Pipeline(name="train").SerializeToString()
        Pipeline()
        tf.ones(sizes).numpy()  # is: ndarray float32 (2, 3)
        tf.placeholder(tf.float32)  # finds: missing-name
        """
    checked(
        tmp_path, program, {"protos/__init__.py": "", "protos/pipeline_pb2.py": "import unread"}
    )
