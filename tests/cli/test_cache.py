"""A run that uses the cache says exactly what a fresh one says, and analyses only what changed."""

import json
import os
import random
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.project_files import MENDED, MISTAKE, notebook
from tf_lsp.check.checker import Checker
from tf_lsp.inference import limits
from tf_lsp.project import cache_folder, file_summaries, installation
from tf_lsp.project.effects import effects_of
from tf_lsp.project.module_paths import ModulePaths
from tf_lsp.syntax.mentions import Mention

TF = "import tensorflow as tf\n"
PRODUCT = "tf.matmul(tf.zeros([2, 3]), tf.zeros([{}, 5]))\n"
USES_SIZES = TF + "import sizes\n" + PRODUCT.format("sizes.ROWS")
CALLS_SIZES = TF + "import sizes\n" + PRODUCT.format("sizes.rows()")
COMPUTES_NAME = TF + "import sizes\n" + PRODUCT.format("getattr(sizes, 'RO' + 'WS')")
UNCALLED_USE = TF + "import sizes\ndef g():\n    " + PRODUCT.format("sizes.ROWS")
MULTIPLIES = TF + "def f(rows):\n    " + PRODUCT.format("rows")
LISTED = "__all__ = ['RO' + 'WS']\n"
USES_JSON = TF + "import json\n" + PRODUCT.format("json.load(open('sizes.json'))['rows']")
USES_FOLDER = TF + "import os\n" + PRODUCT.format("len(os.listdir('data'))")
USES_KEY = TF + "key = tf.GraphKeys.EXTRA\n"
SESSION = TF + "x = tf.placeholder(tf.float32)\n"
KERAS = "import keras\n"
OLD, NEW = 'tensorflow = "1.15"\n', 'tensorflow = "2.22"\n'
GUARDED = TF + "if tf.__version__ < '2':\n    import main\n"


@pytest.fixture(autouse=True)
def entries(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("TF_LSP_CACHE_DIR", str(folder))
    return lambda: sorted(folder.glob("check/*"))


def results_among(paths):
    return [path for path in paths if b'"result":' in zlib.decompress(path.read_bytes())]


@pytest.fixture
def analysed(monkeypatch):
    """Gives the names of the files that were analysed since it was last called."""
    names, check = set(), Checker.check

    def counting(self, key, *arguments, **options):
        names.add(self.source(key).path.name)
        return check(self, key, *arguments, **options)

    def take():
        taken = sorted(names)
        names.clear()
        return taken

    monkeypatch.setattr(Checker, "check", counting)
    return take


@pytest.fixture
def change(write):
    """Writes files, or deletes those that are None. They look old, as a new time is distrusted."""

    def apply(files):
        for name, content in files.items():
            if content is None:
                Path(name).unlink(missing_ok=True)
            else:
                os.utime(write(name, content), (1e9, 1e9))
            if Path(name).parent.exists():
                os.utime(Path(name).parent, (1e9, 1e9))

    apply({"tf-lsp.toml": OLD})
    return apply


DEPENDENCIES = {
    "the file": ({"main.py": MISTAKE}, {"main.py": MENDED}),
    "an import": ({"main.py": USES_SIZES, "sizes.py": "ROWS = 3"}, {"sizes.py": "ROWS = 4"}),
    "an import's import": (
        {"main.py": USES_SIZES, "sizes.py": "from base import ROWS", "base.py": "ROWS = 3"},
        {"base.py": "ROWS = 4"},
    ),
    "a called function": (
        {"main.py": CALLS_SIZES, "sizes.py": "def rows():\n    return 3"},
        {"sizes.py": "def rows():\n    return 4"},
    ),
    "a constant of a called function": (
        {"main.py": CALLS_SIZES, "sizes.py": "N = 3\ndef rows():\n    return N"},
        {"sizes.py": "N = 4\ndef rows():\n    return N"},
    ),
    "a new constant": ({"main.py": USES_SIZES, "sizes.py": "A = 1"}, {"sizes.py": "ROWS = 4"}),
    "a constant behind a star": (
        {"main.py": TF + "from sizes import *\n" + PRODUCT.format("ROWS"), "sizes.py": "ROWS = 3"},
        {"sizes.py": "ROWS = 4"},
    ),
    "a constant that a star import lists": (
        {"main.py": USES_SIZES, "sizes.py": "from base import *", "base.py": LISTED + "ROWS = 3"},
        {"base.py": LISTED + "ROWS = 4"},
    ),
    "a constant under a computed name": (
        {"main.py": COMPUTES_NAME, "sizes.py": "from base import *", "base.py": "ROWS = 3"},
        {"base.py": "ROWS = 4"},
    ),
    "a constant that ends a block": (
        {"main.py": USES_SIZES, "sizes.py": "ROWS = 3\nif 0:\n    pass\n    ROWS = 4"},
        {"sizes.py": "ROWS = 3\nif 0:\n    pass\nA = 1\n    ROWS = 4"},
    ),
    "a declaration in an uncalled function": (
        {"main.py": UNCALLED_USE, "sizes.py": "ROWS = 4\ndef f():\n    ROWS = 3"},
        {"sizes.py": "ROWS = 4\ndef f():\n    global ROWS; ROWS = 3"},
    ),
    "the row of a cause": (
        {"main.py": USES_SIZES, "sizes.py": "ROWS = 4"},
        {"sizes.py": "\nROWS = 4"},
    ),
    "a suppression in a module": (
        {"main.py": "import sizes\nsizes.f(4)", "sizes.py": MULTIPLIES[:-1] + "  # tf-lsp: ignore"},
        {"sizes.py": MULTIPLIES},
    ),
    "a missing import": ({"main.py": USES_SIZES}, {"sizes.py": "ROWS = 4"}),
    "a deleted import": ({"main.py": USES_SIZES, "sizes.py": "ROWS = 4"}, {"sizes.py": None}),
    "a shadowed import": (
        {"main.py": USES_SIZES, "sizes.py": "ROWS = 3"},
        {"sizes/__init__.py": "ROWS = 4"},
    ),
    "a way to TensorFlow": ({"main.py": "import base", "base.py": ""}, {"base.py": TF}),
    "a data file": (
        {"main.py": USES_JSON, "sizes.json": '{"rows": 3}'},
        {"sizes.json": '{"rows": 4}'},
    ),
    "a missing data file": ({"main.py": USES_JSON}, {"sizes.json": '{"rows": 4}'}),
    "a damaged data file": (
        {"main.py": USES_JSON, "sizes.json": "{"},
        {"sizes.json": '{"rows":4}'},
    ),
    "a folder": (
        {"main.py": USES_FOLDER, "data/a": "", "data/b": "", "data/c": ""},
        {"data/d": ""},
    ),
    "read-data": (
        {"main.py": USES_JSON, "sizes.json": '{"rows": 4}'},
        {"tf-lsp.toml": OLD + "read-data = false"},
    ),
    "the release": ({"main.py": SESSION}, {"tf-lsp.toml": NEW}),
    "the rules": ({"main.py": MISTAKE}, {"tf-lsp.toml": OLD + 'ignore = ["all"]'}),
    "a pattern": (
        {"main.py": MISTAKE, "tf-lsp.toml": OLD + 'per-file-ignores = {"x.py" = ["all"]}'},
        {"tf-lsp.toml": OLD + 'per-file-ignores = {"main.py" = ["all"]}'},
    ),
    "requirements": (
        {"main.py": SESSION, "tf-lsp.toml": "", "requirements.txt": "tensorflow==1.15"},
        {"requirements.txt": "tensorflow==2.15"},
    ),
    "a patched name": (
        {"main.py": USES_KEY, "start.py": TF + "import main"},
        {"start.py": TF + "tf.GraphKeys.EXTRA = 'x'\nimport main"},
    ),
    "an importer's backend": (
        {"main.py": KERAS, "tf-lsp.toml": NEW},
        {"start.py": "import os\nos.environ['KERAS_BACKEND'] = 'jax'\nimport main"},
    ),
    "keras.json": (
        {"main.py": KERAS, "tf-lsp.toml": NEW},
        {".keras/keras.json": '{"backend": "jax"}'},
    ),
    "a new importer": ({"main.py": SESSION, "tf-lsp.toml": NEW}, {"start.py": GUARDED}),
    "an importer's guard": (
        {"main.py": SESSION, "tf-lsp.toml": NEW, "start.py": GUARDED},
        {"start.py": GUARDED.replace("<", ">")},
    ),
}


@pytest.mark.parametrize("kind", DEPENDENCIES)
def test_a_result_lasts_until_what_it_rests_on_changes(run, change, analysed, kind):
    first, then = DEPENDENCIES[kind]
    change(first)
    before = run("check", "main.py")
    analysed()
    assert (run("check", "main.py"), analysed()) == (before, [])
    change(then)
    assert run("check", "main.py") == run("check", "main.py", "--no-cache") != before


@pytest.mark.parametrize("variable", [("KERAS_BACKEND", "jax"), ("TF_USE_LEGACY_KERAS", "1")])
def test_environment_variables_count(run, change, analysed, monkeypatch, variable):
    change({"main.py": TF + KERAS, "tf-lsp.toml": NEW})
    run("check")
    analysed()
    monkeypatch.setenv(*variable)
    run("check")
    assert analysed() == ["main.py"]


@pytest.mark.parametrize("flag", ["--tensorflow=2.22", "--ignore=all", "--isolated"])
def test_flags_count(run, change, flag):
    change({"main.py": MISTAKE})
    before = run("check")
    assert run("check", flag) == run("check", flag, "--no-cache") != before


def test_the_baseline_counts(run, change):
    empty = '{"version": 1, "files": {}}'
    change({"main.py": MISTAKE, "old.json": empty, "tf-lsp.toml": OLD + 'baseline = "old.json"'})
    assert run("check").status == 1
    run("check", "--write-baseline")
    assert run("check").status == 0
    change({"old.json": empty})
    assert run("check").status == 1


def look_at_our_files_again():
    installation.program_digest.cache_clear()
    installation._stamps.cache_clear()


def test_our_own_source_counts(run, change, analysed, monkeypatch, tmp_path_factory):
    source = tmp_path_factory.mktemp("tf_lsp")
    change({"main.py": MISTAKE})
    run("check")
    analysed()
    monkeypatch.setattr("tf_lsp.__path__", [str(source)])
    for text, expected in (("a", ["main.py"]), ("a", []), ("b", ["main.py"])):
        (source / "rule.py").write_text(text)
        look_at_our_files_again()
        run("check")
        look_at_our_files_again()
        assert analysed() == expected


def test_what_is_kept_of_our_files_lasts_until_one_changes(monkeypatch, tmp_path):
    monkeypatch.setattr("tf_lsp.__path__", [str(tmp_path)])
    look_at_our_files_again()
    installation.keep("subject", 1)
    look_at_our_files_again()
    kept = installation.recall("subject")
    (tmp_path / "model.py").touch()
    look_at_our_files_again()
    later = installation.recall("subject")
    look_at_our_files_again()
    assert (kept, later) == (1, None)


def test_an_unchanged_text_is_not_surveyed_again(run, change, monkeypatch):
    change({"main.py": USES_KEY, "start.py": TF + "tf.GraphKeys.EXTRA = 'x'\nimport main"})
    before = run("check")
    change({"main.py": USES_KEY + "# edited"})
    surveyed = []
    monkeypatch.setattr(file_summaries, "effects_of", lambda x: surveyed.append(x) or effects_of(x))
    assert (run("check"), surveyed) == (before, [USES_KEY + "# edited"])


def test_only_an_edited_file_and_its_importers_are_analysed_again(run, change, analysed):
    change({"main.py": USES_SIZES, "sizes.py": TF + "ROWS = 3", "other.py": MISTAKE})
    run("check", "--jobs=2")
    change({"sizes.py": TF + "ROWS = 4"})
    run("check")
    assert analysed() == ["main.py", "sizes.py"]


SHARED = TF + "N = 3\nOTHER = 1\ndef rows():\n    return N\ndef spare():\n    return OTHER\n"


@pytest.mark.parametrize(
    ("old", "new", "callers"),
    [
        ("return OTHER", "return 2", ["spare.py"]),
        ("OTHER = 1", "OTHER = (1, -2)", ["spare.py"]),
        ("return N", "return +N", ["again.py", "main.py"]),
        ("N = 3\n", "N = 3  # rows\n\nNEW = 'x'\n", []),
        ("OTHER = 1", "OTHER = f()", ["again.py", "main.py", "spare.py"]),
    ],
)
def test_an_edit_brings_back_only_the_files_that_used_that_part(
    run, change, analysed, old, new, callers
):
    change({"sizes.py": SHARED, "main.py": CALLS_SIZES, "again.py": CALLS_SIZES})
    change({"spare.py": "import sizes\nsizes.spare()"})
    run("check")
    analysed()
    change({"sizes.py": SHARED.replace(old, new)})
    run("check")
    assert analysed() == sorted(["sizes.py", *callers])


def test_a_comment_that_spends_the_budget_for_imports_counts(run, change, analysed, monkeypatch):
    monkeypatch.setattr(limits, "IMPORTED_TEXT", 100)
    change({"main.py": "import first\n" + USES_SIZES, "first.py": "", "sizes.py": "ROWS = 3"})
    run("check", "main.py")
    analysed()
    for length, expected in ((10, []), (101, ["main.py"])):
        change({"first.py": "#" * length})
        run("check", "main.py")
        assert analysed() == expected


def test_a_name_that_was_sought_in_an_uncalled_function_counts(run, change, analysed, monkeypatch):
    check = Checker.check

    def seeking(self, key, *arguments, **options):
        report = check(self, key, *arguments, **options)
        for source in report.analysis.imported:
            Mention("wanted").is_in(source)
        return report

    monkeypatch.setattr(Checker, "check", seeking)
    change({"sizes.py": SHARED, "main.py": CALLS_SIZES})
    run("check", "main.py")
    analysed()
    for call, expected in (("unwanted()", []), ("wanted()", ["main.py"])):
        change({"sizes.py": SHARED.replace("return OTHER", call)})
        run("check", "main.py")
        assert analysed() == expected


@pytest.mark.parametrize("form", ["full", "json", "sarif"])
def test_every_part_of_a_finding_is_kept(run, change, analysed, form):
    shared = TF + "def product(rows):\n    return " + PRODUCT.format("rows")
    caller = "import shared\nshared.product(4)\n"
    change({"shared.py": shared, "a.py": caller, "b.py": caller, "é.ipynb": notebook(MISTAKE)})
    fresh = run("check", "--output-format", form)
    assert fresh.status == 1 and len(analysed()) == 4
    assert (run("check", "--output-format", form), analysed()) == (fresh, [])


def test_fixes_are_applied_after_a_cached_run(run, change, analysed):
    change({"main.py": MISTAKE, "clean.py": MENDED})
    run("check")
    analysed()
    assert "+gate = tf.train.Optimizer.GATE_OP" in run("check", "--diff").out
    assert run("check").status == 1 and Path("main.py").read_text() == MISTAKE
    assert run("check", "--fix").status == 0 and Path("main.py").read_text() == MENDED
    assert analysed() == ["main.py"]


def test_it_can_be_switched_off(run, change, analysed, entries):
    change({"main.py": MISTAKE})
    run("check", "--no-cache")
    change({"tf-lsp.toml": OLD + "cache = false"})
    run("check")
    assert entries() == []
    change({"tf-lsp.toml": OLD})
    run("check")
    analysed()
    run("check", "--no-cache")
    assert analysed() == ["main.py"]


def _with(**fields):
    return lambda data: zlib.compress(
        json.dumps(json.loads(zlib.decompress(data)) | fields).encode()
    )


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-9],
        lambda data: data[:40] + bytes([data[40] ^ 1]) + data[41:],
        lambda data: zlib.compress(b"[1]"),
        _with(result=["Popen", 1]),
        _with(result=3),
        _with(questions=[["weather"]]),
        _with(questions=["weather"]),
    ],
)
def test_a_damaged_entry_is_ignored_and_replaced(run, change, analysed, entries, damage):
    change({"main.py": MISTAKE})
    fresh = run("check")
    (entry,) = results_among(entries())
    entry.write_bytes(damage(entry.read_bytes()))
    analysed()
    assert (run("check"), analysed()) == (fresh, ["main.py"])
    assert (run("check"), analysed()) == (fresh, [])


def test_a_folder_that_cannot_be_written_is_no_error(run, change, monkeypatch):
    change({"main.py": MISTAKE})
    monkeypatch.setenv("TF_LSP_CACHE_DIR", os.path.abspath("main.py"))
    assert run("check") == run("check", "--no-cache")


def test_a_user_with_no_home_gets_no_folder_in_the_project(run, change, monkeypatch):
    change({"main.py": MISTAKE})
    for variable in ("TF_LSP_CACHE_DIR", "XDG_CACHE_HOME"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr(os.path, "expanduser", str)
    assert run("check").status == 1
    assert sorted(os.listdir()) == [".git", "main.py", "tf-lsp.toml"]


def test_runs_at_the_same_time_see_whole_entries():
    name, documents = "0" * 64, [[number] * 20_000 for number in range(4)]

    def write_and_read(document):
        folder = cache_folder.CacheFolder()
        folder.write(name, document)
        folder.prune()
        return folder.read(name)

    with ThreadPoolExecutor(4) as pool:
        assert all(seen in documents for seen in pool.map(write_and_read, documents * 5))


def test_the_oldest_entries_go_and_no_other_file(run, change, analysed, entries, monkeypatch):
    monkeypatch.setattr(cache_folder, "MAX_BYTES", 2 * 4096)
    change({"a.py": MISTAKE, "b.py": MISTAKE, "c.py": MISTAKE})
    run("check", "a.py")
    (oldest,) = results_among(entries())
    other = oldest.with_name("notes.txt")
    other.touch()
    for path in (oldest, other):
        os.utime(path, (1e9, 1e9))
    run("check", "b.py", "c.py")
    assert len(entries()) == 3 and other.exists() and not oldest.exists()


@pytest.mark.parametrize("seed", range(3))
def test_a_cached_run_equals_a_fresh_one_after_random_changes(run, change, seed):
    versions = {}
    for files in (each for pair in DEPENDENCIES.values() for each in pair):
        for name, content in files.items():
            versions.setdefault(name, [None]).append(content)
    change({"a.py": USES_SIZES, "b.py": USES_JSON, "c.py": USES_FOLDER, "d.py": USES_KEY})
    rng = random.Random(seed)
    for _ in range(12):
        change({name: rng.choice(versions[name]) for name in rng.sample(sorted(versions), 2)})
        assert run("check") == run("check", "--no-cache")


@pytest.mark.parametrize("body", ["", TF], ids=["without TensorFlow", "with TensorFlow"])
def test_confirming_results_locates_each_import_a_few_times(run, change, monkeypatch, body):
    count = 40
    ring = {f"m{n}.py": f"{body}import m{(n + 1) % count}" for n in range(count)}
    change({**ring, "start.py": "import os\nos.environ['KERAS_BACKEND'] = 'jax'"})
    before = run("check")
    asked, locate = [], ModulePaths.locate
    monkeypatch.setattr(ModulePaths, "locate", lambda *x: asked.append(x) or locate(*x))
    assert run("check") == before
    assert count < len(asked) < 10 * count
