"""What a new Python, NumPy and SciPy need."""

import pytest

from tests.migrate.test_engine import GRAPH, TF, ported
from tf_lsp.migrate.report import report_text

NP = "import numpy as np\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("for i in xrange(3): unicode(i)", "for i in range(3): str(i)"),
        ("reduce(f, a)", "from functools import reduce\nreduce(f, a)"),
        ("a = map(f, d.iteritems())", "a = list(map(f, d.items()))"),
        ("import cPickle as pickle", "import pickle"),
        ("import itertools\nitertools.izip(a, b)", "import itertools\nzip(a, b)"),
        ("from scipy.misc import comb", "from scipy.special import comb"),
        ("import scipy as sp\nsp.signal.hann(3)", "import scipy as sp\nsp.signal.windows.hann(3)"),
        ("from scipy.misc import imread, imsave", "from v1_scipy import imread, imsave"),
        ("from sklearn.externals import joblib", "import joblib"),
        (NP + "y.astype(np.integer)", NP + "y.astype(np.int_)"),
        (NP + "np.zeros(2, np.floating)", NP + "np.zeros(2, np.float64)"),
        (NP + "np.arange(2, dtype=np.number)", NP + "np.arange(2, dtype=np.float64)"),
        (NP + "np.block(np.meshgrid(a, b))", NP + "np.block(list(np.meshgrid(a, b)))"),
        (NP + "c = np.atleast_2d(a, b)", NP + "c = list(np.atleast_2d(a, b))"),
        (NP + "np.in1d(a, b)", NP + "np.isin(a, b).ravel()"),
        (NP + "np.array([[1], [2, 3]])", NP + "np.array([[1], [2, 3]], dtype=object)"),
        (
            NP + "def f(x, y): np.array(list(zip(x, y)))",
            NP + "import v1_numpy\ndef f(x, y): v1_numpy.array(list(zip(x, y)))",
        ),
        (
            NP + "np.array([s.split() for s in texts])",
            NP + "import v1_numpy\nv1_numpy.array([s.split() for s in texts])",
        ),
    ],
)
def test_it_is_ported(before, after):
    migration, text = ported(f"{TF}{before}\n")
    assert text.replace("tf.disable_v2_behavior()\n", "").endswith(f"as tf\n{after}\n")
    assert not migration.leftovers


@pytest.mark.parametrize(
    "code",
    [
        "from six.moves import xrange\nxrange(3)",
        "def f(long): return long",
        NP + "x, y = np.meshgrid(a, b)\nc = np.stack(np.meshgrid(a, b)), np.atleast_2d(a)",
        NP + "isinstance(a, np.integer), np.issubdtype(b, np.floating)",
        "try: text = unicode\nexcept NameError: text = str",
        "try: import cPickle as pickle\nexcept: import pickle",
        "import six\nsix.iteritems(d)\na = map(f, b)",
        NP + "np.array([[1, 2], [3, 4]]), np.array(list(zip(range(9), range(9)))), np.array(a)",
    ],
)
def test_it_stays(code):
    migration, text = ported(f"{TF}{code}\n")
    assert (text, migration.leftovers) == (f"{GRAPH}{code}\n", [])


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("import pandas\npandas.read_csv(a).ix[0]", "Use `loc`"),
        ("import pandas\npandas.read_csv(a, date_parser=f)", "does not take `date_parser=`"),
        ("from tensorflow.python.estimator import estimator as e\ne.Estimator", "has no"),
        ("from tensorflow.tools.graph_transforms import TransformGraph as t\nt()", "has no"),
        ("import imgaug", "beside NumPy 2"),
        ("from rl.agents import DQNAgent", "`rl` cannot be imported"),
        ("a = _descriptor.FieldDescriptor(name='a')", "an old `protoc`"),
        ("execfile(a)", "no `execfile`"),
        ("for i in xrange(len(a) / 2): pass", "rounded whole numbers down"),
        ("from scipy.stats import itemfreq", "`scipy.stats.itemfreq` is gone"),
        ("import inspect\na, b, c, d = inspect.getargspec(f)", "seven fields"),
    ],
)
def test_it_is_listed(code, words):
    migration, _ = ported(f"{TF}{code}\n")
    assert migration.leftovers
    assert words in report_text(migration)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('print "a", xrange(b),  # c\nprint', 'print("a", range(b), end=" ")  # c\nprint()'),
        ('if x: print "a: %s" % (\n  b)', 'if x: print("a: %s" % (\n  b))'),
        ("print >> log, tf.log(a)", "print(tf.log(a), file=log)"),
        (
            'try: f()\nexcept OSError, e:\n  raise KeyError, "a"',
            'try: f()\nexcept OSError as e:\n  raise KeyError("a")',
        ),
    ],
)
def test_a_statement_of_python_2_is_ported_and_its_file_left_to_check(before, after):
    migration, text = ported(f"{TF}{before}\n")
    assert text == f"{GRAPH}{after}\n"
    assert ["Python 2" in each.cause for each in migration.leftovers] == [True]
