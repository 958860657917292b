"""A run that reuses statements after an edit gives what a fresh one gives.

TF_LSP_PROGRAMS=all tries every test program, and not a sample. TF_LSP_SEED draws other edits.
"""

import os
import random
import re
from contextlib import suppress
from itertools import count
from pathlib import Path
from textwrap import indent

import pytest

from tests.inference.reachable import changed_since, note_contents
from tests.inference.test_reuse import results
from tests.test_meaning import sampled
from tf_lsp.api.release import Release, Version
from tf_lsp.check.checker import Checker
from tf_lsp.ide.hint_kinds import HintKinds
from tf_lsp.ide.hints import hints
from tf_lsp.ide.view import View
from tf_lsp.inference import journal
from tf_lsp.inference.analyser import Analyser, Cancelled
from tf_lsp.inference.core.reuse import Reuse
from tf_lsp.inference.interpreter import statements
from tf_lsp.models import load_models
from tf_lsp.project.settings import Settings
from tf_lsp.syntax.nodes import Span
from tf_lsp.syntax.notebook import join_cells
from tf_lsp.syntax.parser import Parser

CELL = "# %%\n"
TF = "import numpy as np\nimport tensorflow as tf\n"


@pytest.fixture(autouse=True)
def models():
    load_models()


def parsed(parser, text):
    if CELL not in text:
        return parser.update(text)
    joined = join_cells(text.split(CELL))
    return parser.update(joined.text, joined.cell_starts)


def outcome(analysis):
    facts = [(type(x), x.node.span) for record in analysis.records for x in record.facts]
    return results(analysis), facts, analysis.failures


def assert_resumes_truly(texts, release="2.22", rng=None):
    """With `rng`, some runs are cancelled on their way."""
    target = Release(Version.parse(release))
    parser, kept = Parser(Path("main.py")), Analyser(resumes=True)
    for text in texts:
        source = parsed(parser, text)
        if rng and rng.random() < 0.2:
            polls, last = count(), rng.randrange(4)
            with suppress(Cancelled):
                kept.analyse(source, target, lambda polls=polls, last=last: next(polls) >= last)
            continue
        fresh = Analyser().analyse(parsed(Parser(Path("main.py")), text), target)
        assert outcome(kept.analyse(source, target)) == outcome(fresh), text


def as_script(text, rng):
    return text


def in_main(text, rng):
    return f"def main():\n{indent(text, '    ')}\nif __name__ == '__main__':\n    main()\n"


def as_notebook(text, rng):
    return re.sub(r"(?m)^(?=\w+ = )", lambda _: CELL if rng.random() < 0.5 else "", text)


def in_blocks(text, rng):
    """It runs several times over, in a branch, a loop and a `with`."""
    start = "if input() + 'a':\n  main()\nfor _ in open('f'):\n  with open('g'):\n    main()\n"
    return f"def main():\n{indent(text, '    ')}\n{start}"


def uncalled(text, rng):
    """Its imports and first assignments stay at the top level, and nothing calls the rest."""
    starts = [each.start() for each in re.finditer(r"(?m)^\w+ = ", text)]
    cut = starts[len(starts) // 2] if starts else 0
    return f"{text[:cut]}def unused():\n{indent(text[cut:], '    ')}"


def typed(text, rng):
    """A few edits at one place, then at another."""
    yield text
    for _ in range(3):
        rows = text.split("\n")
        at = rng.randrange(len(rows) // 5, len(rows))
        row = rows[at]
        column = rng.choice([each.end() for each in re.finditer(r"\w+|$", row)])
        other_size = re.sub(r"\b\d+\b", "7", row, count=1)
        versions = [[row[:column] + key + row[column:]] for key in "x("]
        versions += [[other_size], [], [row, row], [row], [row, "    " + rng.choice(rows).strip()]]
        for version in rng.sample(versions, 3):
            yield "\n".join([*rows[:at], *version, *rows[at + 1 :]])


@pytest.mark.parametrize("form", [as_script, in_main, as_notebook, in_blocks, uncalled])
@sampled(16, seed=5)
def test_typing_into_a_program(program, form):
    rng = random.Random(program.name + form.__name__ + os.environ.get("TF_LSP_SEED", ""))
    assert_resumes_truly(typed(form(program.text, rng), rng), program.release, rng)


def view_of(program, text):
    return View(Checker(Settings(tensorflow=Version.parse(program.release))), "", None, text)


@pytest.mark.parametrize("form", [as_script, in_main])
@sampled(6, seed=7)
def test_the_hints_of_a_resumed_sketch(program, form):
    rng, kept = random.Random(program.name), view_of(program, "")
    for text in typed(form(program.text, rng), rng):
        kept.edit(text)
        shown = [
            hints(each, Span(0, len(text)), HintKinds()) for each in (kept, view_of(program, text))
        ]
        assert shown[0] == shown[1], text


def test_an_imported_module_is_put_back_and_followed():
    helpers, target = Parser(Path("helpers.py")), Release(Version(2, 22))
    parser, kept = Parser(Path("main.py")), Analyser(lambda *_: helpers.source, resumes=True)
    start = "import tensorflow as tf\nimport helpers\nx = tf.zeros(helpers.SIZES)\n"
    for size in "23":
        helpers.update(f"SIZES = [{size}]\n")
        for last in ["helpers.SIZES.append(1)", "helpers.SIZES = 4", "pass"] * 2:
            source = parser.update(f"{start}{last}\ntf.zeros(helpers.SIZES)\n")
            fresh = Analyser(lambda *_: helpers.source).analyse(source, target)
            assert outcome(kept.analyse(source, target)) == outcome(fresh)


# The start of a program, and last statements that reach back into it.
REACHING_BACK = {
    "a shape set in place": (
        "x = tf.compat.v1.placeholder('float32', [None, None])\ny = x",
        ["x.set_shape([2, 3])", "z = y + 1"],
    ),
    "an array changed in place": ("a = np.zeros((2, 3))\nb = a", ["a.shape = (6,)", "c = b.T"]),
    "an open scope": ("a = 1", ["exec(a)", "print(nowhere)"]),
    "a name bound twice": ("N = 3\ndef f():\n    return tf.zeros(N)", ["N = 4", "M = 4"]),
    "a name bound later": ("print(later)\nlen([1])", ["later = 1", "len = 2", "other = 1"]),
    "a class attribute": ("class A:\n    pass", ["A.n = 1", "tf.zeros(A.n)\nA.n = 2"]),
    "the width of a table": (
        "t = np.loadtxt(input(), ndmin=2)\nt = t.reshape(len(t), -1)\nx = t[:, 0:8]",
        ["y = t[:, 8]", "y = t[:, 2]"],
    ),
    "an alias for annotations": (
        "def f(x: Pair):\n    return x\nf(tf.zeros([3]))",
        ["Pair = Float[tf.Tensor, '2']", "Pair = Float[tf.Tensor, '3']"],
    ),
    "an initializer": (
        "v = tf.compat.v1.Variable(1)\ns = tf.compat.v1.Session()",
        [f"s.run({x})\ns.run(v)" for x in ("v.initializer", "tf.no_op()", "unknown()")],
    ),
    "a fed shape that changes": (
        "v1 = tf.compat.v1\np = v1.placeholder(tf.int32)\nq = p + [1, 2, 3]\ns = v1.Session()",
        [f"for n in {x}:\n  s.run(q, {{p: np.zeros(n)}})" for x in ([3, 3], [3, 3, 4], [4, 3])],
    ),
    "a loop's own number": (
        "@tf.function\ndef f(v):\n  return v",
        [f"g = {x}\nfor v in [0.1, 0.2, 0.3, 0.4, 0.5]:\n  g(v)" for x in ("f", "tf.function(f)")],
    ),
    "a use in a function": (
        "size = tf.ones([2, 3]).shape[1]",
        [f"def f():\n  print({x})" for x in ("size", "size.value")],
    ),
    "a called function": ("def f():\n    return tf.zeros([2])\nx = f()", ["f()", "f(x)"]),
}


@pytest.mark.parametrize("form", [as_script, in_main])
@pytest.mark.parametrize("release", ["1.15", "2.22"])
@pytest.mark.parametrize("case", REACHING_BACK)
def test_a_later_statement_leaves_no_trace_in_earlier_ones(case, release, form):
    start, endings = REACHING_BACK[case]
    assert_resumes_truly([form(f"{TF}{start}\n{x}\n", None) for x in endings * 3], release)


@pytest.mark.parametrize(
    "header", ["if input() + 'a':", "for _ in [1, 2]:", "with suppress(OSError):"]
)
def test_a_reused_statement_stands_in_the_same_branch_as_those_that_run_again(header):
    text = (
        f"{TF}from contextlib import suppress\n{header}\n  x = tf.placeholder('float32')\n"
        "  x.set_shape([SIZE, 3])\n  y = x + 1\n"
    )
    assert_resumes_truly([text.replace("SIZE", size) for size in "123"], "1.15")


def test_an_initializer_covers_what_an_edit_adds_before_it():
    text = (
        f"{TF}t = TABLE\ns = tf.Session()\ns.run(tf.tables_initializer())\ns.run(t.lookup(KEY))\n"
    )
    text = text.replace("KEY", "tf.constant('a')")
    table = "tf.contrib.lookup.index_table_from_tensor(['{}'])"
    assert_resumes_truly([text.replace("TABLE", table.format(x)) for x in "abc"], "1.15")


def test_splitting_a_cell_ends_it():
    start = f"{TF}{CELL}sess = tf.Session()\nv = tf.Variable(1)\n"
    assert_resumes_truly([f"{start}{gap}sess.run(v)\n" for gap in ("", CELL) * 2], "1.15")


LONG = "x = tf.zeros([2])\n" * 20
EDITED = "y = tf.zeros([SIZE])\n"
BLOCK = LONG + EDITED + LONG


def executed_after_an_edit(text, monkeypatch, release="2.22"):
    parser, kept = Parser(Path("main.py")), Analyser(resumes=True)
    target = Release(Version.parse(release))
    kept.analyse(parsed(parser, text.replace("SIZE", "1")), target)
    executed, execute = [], statements._execute

    def _execute(run, statement):
        executed.append(statement.text)
        return execute(run, statement)

    monkeypatch.setattr(statements, "_execute", _execute)
    kept.analyse(parsed(parser, text.replace("SIZE", "3")), target)
    return executed


@pytest.mark.parametrize(
    "text",
    [
        TF + BLOCK,
        TF + LONG + CELL + EDITED + CELL + LONG,
        in_main(TF + BLOCK, None),
        f"{TF}def main(_):\n{indent(BLOCK, '  ')}tf.compat.v1.app.run()\n",
        f"{TF}def f():\n  {EDITED}{LONG}f()\n{LONG}",
        f"{TF}if input():\n{indent(BLOCK, '  ')}",
        f"{TF}with tf.name_scope('a'):\n{indent(BLOCK, '  ')}",
        f"{TF}def f():\n{indent(BLOCK, '  ')}for _ in range(3):\n  f()\n",
        f"{TF}class A:\n  def __init__(self):\n{indent(BLOCK, '    ')}A()\n",
    ],
    ids=["script", "notebook", "main", "app.run", "function", "branch", "with", "loop", "object"],
)
def test_the_statements_around_an_edit_do_not_run_again(text, monkeypatch):
    executed = executed_after_an_edit(text, monkeypatch)
    assert {each for each in executed if " = " in each} == {"y = tf.zeros([3])"}


def test_what_reads_the_edited_value_runs_again(monkeypatch):
    text = f"{TF}{EDITED}a = y + 1\nb = tf.ones([2])\nc = a * b\ny = b\n"
    executed = executed_after_an_edit(text, monkeypatch)
    assert executed == ["y = tf.zeros([3])", "a = y + 1", "c = a * b", "y = b"]


def test_a_loop_keeps_its_batches_while_its_body_reads_an_edited_value(monkeypatch):
    text = (
        f"{TF}{EDITED}data = tf.data.Dataset.from_tensor_slices(np.zeros((8, 2))).batch(2)\n"
        "for step, x in enumerate(data):\n  a = x * 2\n  b = y + 1\n"
    )
    executed = executed_after_an_edit(text, monkeypatch)
    assert {each for each in executed if " = " in each} == {"y = tf.zeros([3])", "b = y + 1"}


def test_an_edit_in_a_loop_keeps_the_rest_of_its_body(monkeypatch):
    text = f"{TF}for step in range(100):\n  a = tf.ones([2])\n  {EDITED}  b = y + 1\n  c = a * 2\n"
    executed = executed_after_an_edit(text, monkeypatch)
    assert {each for each in executed if " = " in each} == {"y = tf.zeros([3])", "b = y + 1"}


def test_epochs_take_three_passes_and_other_short_loops_take_all(monkeypatch):
    text = (
        f"{TF}{EDITED}sess = tf.Session()\nfor epoch in range(10):\n  a = y + 1\n"
        "  for batch in range(500):\n    sess.run(a)\n"
        "for label in range(10):\n  b = y + 1\n  for name in names():\n    print(name)\n"
    )
    executed = executed_after_an_edit(text, monkeypatch, "1.15")
    assert (executed.count("a = y + 1"), executed.count("b = y + 1")) == (3, 10)


def test_an_edit_in_a_function_keeps_what_it_does_with_new_arguments(monkeypatch):
    text = f"{TF}def f(x, sizes):\n  a = tf.reshape(x, sizes)\n  {EDITED}f(tf.ones([4]), [2, 2])\n"
    assert executed_after_an_edit(text, monkeypatch)[1:] == ["y = tf.zeros([3])"]


def test_an_edit_in_a_branch_keeps_the_users_of_what_the_paths_join(monkeypatch):
    text = f"{TF}x = tf.ones([2])\nif input():\n  x = tf.ones([5])\n  {EDITED}z = x + 1\n"
    assert executed_after_an_edit(text, monkeypatch)[1:] == ["y = tf.zeros([3])"]


def test_an_edit_in_a_traced_function_keeps_the_rest_of_its_body(monkeypatch):
    text = (
        f"{TF}@tf.function\ndef step(x):\n  a = x * 2\n  {EDITED}data = tf.ones([4])\nstep(data)\n"
    )
    assert executed_after_an_edit(text, monkeypatch) == ["step(data)", "y = tf.zeros([3])"]


def test_an_edit_in_a_training_step_keeps_the_rest_of_its_body(monkeypatch):
    text = (
        f"{TF}class M(tf.keras.Model):\n  def train_step(self, data):\n    a = data[0] * 2\n"
        f"    {EDITED}    return {{}}\nm = M()\nm.compile('sgd')\n"
        "x = np.zeros((8, 2))\nm.fit(x, x, batch_size=4)\n"
    )
    executed = executed_after_an_edit(text, monkeypatch)
    assert [each for each in executed if each[1:4] == " = "] == ["y = tf.zeros([3])"]


def test_an_edit_under_a_tape_keeps_the_rest_of_its_block(monkeypatch):
    text = f"{TF}with tf.GradientTape() as tape:\n  a = tf.ones([2])\n  {EDITED}  c = a * 2\n"
    assert executed_after_an_edit(text, monkeypatch)[1:] == ["y = tf.zeros([3])"]


def test_an_edited_attribute_leaves_the_readers_of_the_others(monkeypatch):
    text = (
        f"{TF}class A:\n  def __init__(self):\n    self.a = tf.zeros([SIZE])\n"
        "    self.b = tf.ones([2])\nobj = A()\nfirst = obj.a + 1\nsecond = obj.b + 1\n"
    )
    executed = executed_after_an_edit(text, monkeypatch)
    assert executed == ["obj = A()", "self.a = tf.zeros([3])", "first = obj.a + 1"]


def test_a_function_that_is_given_an_edited_value_keeps_what_does_not_read_it(monkeypatch):
    text = f"{TF}def f(y):\n  a = tf.ones([2])\n  b = y + 1\n{EDITED}f(y)\n"
    assert executed_after_an_edit(text, monkeypatch) == ["y = tf.zeros([3])", "f(y)", "b = y + 1"]


def test_a_function_that_nothing_calls_runs_again_only_for_what_it_reads(monkeypatch):
    text = (
        f"{TF}N = SIZE\nM = 2\ndef f():\n  tf.zeros([N])\ndef g():\n  tf.zeros([M])\n"
        "class A:\n  def __init__(self):\n    self.m = M\n  def h(self):\n    tf.ones([self.m])\n"
    )
    assert executed_after_an_edit(text, monkeypatch) == ["N = 3", "tf.zeros([N])"]


def test_a_later_model_does_not_rest_on_an_earlier_one(monkeypatch):
    model = "m = tf.keras.Sequential([tf.keras.layers.Dense({})])\nm.predict(np.zeros((4, 2)))\n"
    executed = executed_after_an_edit(TF + model.format("SIZE") + model.format(5), monkeypatch)
    assert executed == model.format(3).splitlines()


def test_a_run_of_other_fetches_stands_when_a_variable_is_edited(monkeypatch):
    text = (
        f"{TF}a = tf.Variable(1.0)\nb = tf.Variable(tf.zeros([SIZE]))\nsess = tf.Session()\n"
        "sess.run(tf.global_variables_initializer())\nsess.run(b)\nsess.run(a)\n"
    )
    assert executed_after_an_edit(text, monkeypatch, "1.15")[-1] == "sess.run(b)"


def test_the_layers_of_an_estimator_stand_while_its_head_is_edited(monkeypatch):
    text = (
        f"{TF}def read():\n  return tf.data.Dataset.from_tensors(tf.zeros([2, 4]))\n"
        "def build(features):\n  h = tf.layers.dense(features, 8)\n  tf.layers.dense(h, SIZE)\n"
        "tf.estimator.Estimator(build).train(read)\n"
    )
    assert executed_after_an_edit(text, monkeypatch, "1.15")[1:] == ["tf.layers.dense(h, 3)"]


@pytest.mark.parametrize("form", [as_script, in_main])
@sampled(24, seed=6)
def test_no_statement_changes_older_objects_behind_the_journal(program, form, monkeypatch):
    """If this fails, a model must use a `StateKey`, or `journal.alter`."""
    seen, journals, record = {}, set(), Reuse._record

    def noting(self, run, visit, *arguments):
        result = record(self, run, visit, *arguments)
        journals.add(journal.current)
        if made := visit.outcome:
            note_contents([*made.writes.values(), *made.logged, made.result, run.sketching], seen)
        return result

    monkeypatch.setattr(Reuse, "_record", noting)
    view = view_of(program, form(program.text, None))
    view.report()
    hints(view, Span(0, len(view.content)), HintKinds())
    assert not changed_since(seen, journals)


def calls_in_nested_loops(helper, use="y = tf.zeros([len(words), 2])"):
    return (
        f"{TF}import os\nSEEN, N = [], 1\ndef helper(text):\n{indent(helper, '  ')}\n"
        "for a in source():\n  for b in source():\n    for line in source():\n"
        f"      words = helper(line)\n{indent(use, '      ')}\ntf.zeros(SEEN)\n"
    )


HELPERS = {
    "a new list": ("return [os.getenv(text)]", "words.append(1)\ntf.zeros([len(words)])"),
    "a list that was kept": ("return [1]", "SEEN.append(words)\ntf.zeros(SEEN[0])"),
    "either of two lists": ("return [1] if text else [2]", "words.append(1)\ntf.zeros(words)"),
    "an older list": ("return SEEN", "words.append(1)"),
    "an older list or a new one": ("return SEEN if text else []", "words.append(1)"),
    "a nested list": ("return [[1]]", "words[0].append(1)\ntf.zeros(words[0])"),
    "a changed global": ("return N", "tf.zeros([words])\nN = 2.5"),
    "a write": ("global N\nN = 3", "tf.zeros([N])\nN = 'a'"),
    "a mistake": ("return nowhere", "pass"),
    "a tensor": ("return tf.zeros([2])", "words.set_shape([2])"),
    "an error": ("raise ValueError", "tf.zeros([2])"),
}


@pytest.mark.parametrize("case", HELPERS)
def test_a_call_in_nested_loops_gives_what_a_fresh_one_does(case):
    text = calls_in_nested_loops(*HELPERS[case])
    assert_resumes_truly([text, text.replace("[], 1", "[], 4"), text + "helper(1)\n"])


def test_a_plain_call_in_nested_loops_runs_once(monkeypatch):
    text = calls_in_nested_loops("return [os.getenv(text), SIZE]")
    executed = executed_after_an_edit(text, monkeypatch)
    assert executed.count("words = helper(line)") == 8
    assert executed.count("return [os.getenv(text), 3]") == 1


def test_the_facts_of_a_repeated_call_lie_in_their_own_passes():
    text, target = calls_in_nested_loops("return os.getenv(text)"), Release(Version(2, 22))

    def passes(analyser):
        facts = analyser.analyse(Parser(Path("main.py")).update(text), target).records[0].facts
        return [
            ([call.span for call in site.calls], [loop.iteration for loop in site.loops])
            for site in (each.site for each in facts)
        ]

    assert passes(Analyser(resumes=True)) == passes(Analyser())
