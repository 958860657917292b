"""What is inferred from the sample files, and that the real libraries agree with it."""

import json
import shutil
from functools import cache
from pathlib import Path

import pytest

from tests.support.real import run_real
from tf_lsp.api.release import Version
from tf_lsp.check.checker import Checker
from tf_lsp.inference.values.layouts import layout_of
from tf_lsp.project.settings import Settings

SAMPLES = Path(__file__).with_name("samples")
START = """
import csv, glob, json, os, random
from pathlib import Path
import h5py
import keras
import numpy as np
import pandas as pd
import scipy.io
import tensorflow as tf
from PIL import Image
from sklearn.compose import ColumnTransformer
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import LabelBinarizer, LabelEncoder, OneHotEncoder, StandardScaler
from tensorflow.keras.preprocessing.image import ImageDataGenerator
"""
TABLE = "t = pd.read_csv('plants.csv')\n"
SHEET = "s = pd.read_excel('plants.xlsx', sheet_name=1, skiprows=1)\n"
NUMBERS = "n = np.loadtxt('numbers.txt')\n"
FLOW = "g = ImageDataGenerator().flow_from_directory('fruit', (4, 4), batch_size=6)\n"
LOOP = "x = []\nfor c in os.listdir('fruit'):\n  for f in os.listdir(f'fruit/{c}'):\n"
ROWS = "rows = csv.reader(open('plants.csv'))\nnext(rows)\n"
LABELS = "y = np.load('labels.npy')\n"
WORDS = (
    "r = pd.read_csv('reviews.csv')\n"
    "k = tf.keras.preprocessing.text.Tokenizer()\nk.fit_on_texts(r.text)\n"
)
# Statements whose last line is an expression; its dtype, shape and highest label as an array.
CASES = [
    (
        "names = ['fruit/fig/0.png', 'fruit/lime/0.png']\n"
        "d = pd.DataFrame({'filename': names, 'class': ['a', 'b']})\n"
        "next(ImageDataGenerator().flow_from_dataframe(d))[1]",
        "? (?, 2)",
    ),
    (TABLE + "t.values", "? (60, 7)"),
    (TABLE + "t.insert(1, 'one', 1)\nt.loc[:, 'z'] = 2.0\nt.iloc[:, 1:].values", "? (60, 8)"),
    (TABLE + "np.log1p(t[['id', 'grade']]).div(2).cumsum().values", "? (60, 2)"),
    (TABLE + "t[['id', 'grade']].rolling(3).mean().where(lambda d: d > 1).values", "? (60, 2)"),
    (TABLE + "t[['id', 'grade']].add(t[['height']]).values", "? ?"),
    (TABLE + "t[['id', 'grade']].apply(lambda c: c / 2).values", "? (60, 2)"),
    (TABLE + "t[['id', 'grade']].apply(pd.to_numeric, errors='coerce').values", "? (60, 2)"),
    (TABLE + "t[['id', 'grade']].apply(lambda c: c.max()).values", "? ?"),
    (TABLE + "t.select_dtypes(include=['object', 'category']).values", "? (60, 2)"),
    (TABLE + "t.select_dtypes(np.number).values", "float64 (60, 4)"),
    (TABLE + "t.select_dtypes(exclude=['object', 'bool']).values", "float64 (60, 4)"),
    ("for c in pd.read_csv('plants.csv', chunksize=7):\n  x = c.values\nx", "? (?, 7)"),
    ("x = np.load('set.npz')['x']\nif x.max() > 1:\n  x = x / 255\nx", "float32 (12, 4, 4)"),
    (
        "def rows(path):\n  for line in open(path):\n"
        "    yield [float(each) for each in line.split()]\n"
        "np.array(list(rows('packed/day3.txt')))",
        "float64 (?, 3)",
    ),
    (TABLE + "if t.isna().values.any():\n  t = t.dropna()\nt.grade.values", "int64 (?,)"),
    (TABLE + "u = t if random.random() < 2 else t.copy()\nt['n'] = 1\nu.values", "? (?, ?)"),
    (TABLE + "u = t if random.random() < 2 else t.copy()\nu['n'] = 1\nt.values", "? (?, ?)"),
    (TABLE + "u = t if random.random() < 2 else t.copy()\nu['n'] = 1\nu.values", "? (60, 8)"),
    (
        TABLE + "u = t if random.random() < 2 else t.copy()\n"
        "u.loc[u.grade == 4, 'grade'] = 0\nt.grade.values",
        "? (60,)",
    ),
    (
        "try:\n  t = pd.read_csv('plants.csv')\nexcept OSError:\n  t = None\nt.values",
        "? (60, 7)",
    ),
    (
        TABLE + "u = None if random.random() < 2 else t\nnp.zeros(3 if u is None else 4)",
        "float64 (?,) to 0",
    ),
    (TABLE + "t.columns = t.columns.str.upper().str.strip()\nt.GRADE.values", "int64 (60,) to 4"),
    (TABLE + "t.loc[:, t.columns.str.endswith('d')].values", "? (60, 3)"),
    (TABLE + "t.loc[:, t.columns.str.contains('d$')].values", "? ?"),
    (TABLE + "t.filter(regex='^gr').values", "int64 (60, 1) to 4"),
    (TABLE + "t.filter(like='id').values", "float64 (60, 2)"),
    ("pd.read_csv('plants.csv', keep_default_na=False).values", "? (60, 7)"),
    ("pd.read_csv('packed/ratings.dat', sep='::', header=None)[1].values", "int64 (2,) to 7"),
    ("np.loadtxt('packed/day1.csv', delimiter=',', skiprows=1, unpack=True)", "float64 ?"),
    ("np.loadtxt('packed/day3.txt', unpack=True)", "float64 (3, 2)"),
    ("pd.read_csv('packed/bare.csv.gz', header=None).values", "float64 (3, 2)"),
    ("pd.read_csv('packed/bare.zip').values", "float64 (2, 2)"),
    ("pd.read_json('packed/rows.jsonl', lines=True).label.values", "int64 (3,) to 2"),
    ("pd.read_json('packed/rows.jsonl', lines=True).made_at.values", "? (3,)"),
    ("pd.read_json('packed/rows.jsonl', lines=True).values", "? (3, 4)"),
    ("np.vstack([pd.read_csv(f).values for f in glob.glob('packed/day*.csv')])", "? (?, 2)"),
    ("pd.read_excel('plants.xlsx', index_col=0).values", "? (60, 6)"),
    ("pd.read_excel('plants.xlsx', 'plants').grade.values", "int64 (60,) to 4"),
    ("pd.read_excel('plants.xlsx', usecols='A:C').values", "? (?, ?)"),
    (TABLE + "dict(t)['grade'].values", "? (60,)"),
    (TABLE + "t['id'] = pd.to_datetime(t['id']).dt.month\nt.values", "? (60, 7)"),
    (
        TABLE + "make_pipeline(StandardScaler(), PCA(1)).fit_transform(t[['height', 'grade']])",
        "float64 (60, 1)",
    ),
    (TABLE + "t.groupby('kind').id.count()", "? ?"),
    (
        TABLE + "np.stack([g[['height', 'grade']].values[0] for _, g in t.groupby('kind')])",
        "? (?, 2)",
    ),
    (SHEET + "s.values", "? (4, 3)"),
    (SHEET + "s['size'].values", "float64 (4,)"),
    (SHEET + "s.whole.values", "int64 (4,) to 3"),
    (SHEET + "s.drop(columns=['size', 'whole']).astype(str).values", "? (4, 1)"),
    (TABLE + "t.grade.values", "int64 (60,) to 4"),
    (TABLE + "(t['grade'] - 1).to_numpy()", "int64 (60,) to 3"),
    (TABLE + "t.width.values", "float64 (60,)"),
    (TABLE + "t[['height', 'grade']].values", "float64 (60, 2)"),
    (TABLE + "t.drop(columns=['id', 'note']).values", "? (60, 5)"),
    (TABLE + "t.drop(t.columns[0], axis=1).values", "? (60, 6)"),
    (TABLE + "t.iloc[:, :-4].values", "float64 (60, 3)"),
    (TABLE + "t.iloc[:, -3].values", "int64 (60,) to 4"),
    (TABLE + "t.loc[:, 'height':'kind'].values", "? (60, 3)"),
    (TABLE + "t.loc[:, t.columns != 'id'].values", "? (60, 6)"),
    (TABLE + "t.pop('kind')\ndel t['id']\nt['area'] = t.height * 2\nt.values", "? (60, 6)"),
    (TABLE + "t.values[:, 4]", "? (60,) to 4"),
    (TABLE + "t.values[:, 4].astype(int)", "int64 (60,) to 4"),
    (TABLE + "t.grade.values[:50]", "int64 (50,) to 4"),
    (TABLE + "t.grade.values[:3]", "int64 (3,)"),
    (TABLE + "np.array(t.grade.tolist())", "int64 (60,) to 4"),
    (TABLE + "np.array(list(t.grade))", "int64 (60,) to 4"),
    (TABLE + "np.array(t.grade.tolist()[:3])", "int64 (3,)"),
    (TABLE + "t.kind.apply(lambda k: 1 if k == 'fern' else 0).values", "int64 (60,) to 1"),
    (TABLE + "t.filter(['grade', 'height', 'other']).values", "float64 (60, 2)"),
    (TABLE + "t.select_dtypes('number').values", "float64 (60, 4)"),
    (TABLE + "t['id'] = pd.to_datetime(t['id'])\nt.set_index('id').values", "? (60, 6)"),
    (
        TABLE + "pd.concat([t, pd.get_dummies(t.kind)], axis=1).drop(columns='fern').values",
        "? (60, 9)",
    ),
    (TABLE + "SimpleImputer().fit_transform(t[['height', 'grade']])", "? (60, 2)"),
    (
        TABLE + "c = ColumnTransformer([('k', OneHotEncoder(), [0])], remainder='passthrough')\n"
        "c.fit_transform(t[['kind', 'height']])",
        "? (60, 4)",
    ),
    (TABLE + "t[t.grade < 4].grade.values", "int64 (45,)"),
    (TABLE + "t.dropna().grade.values", "int64 (?,) to 4"),
    (TABLE + "t.sample(frac=0.8).grade.values", "int64 (48,) to 4"),
    (TABLE + "t.sample(frac=0.5).id.values", "int64 (30,)"),
    (TABLE + "train_test_split(t, t.grade, test_size=0.2)[2].values", "int64 (48,) to 4"),
    (TABLE + "t.grade.replace(4, 0).values", "int64 (60,) to 3"),
    (TABLE + "t.loc[t.grade == 4, 'grade'] = 0\nt.grade.values", "? (60,)"),
    (TABLE + "y = np.array(t.grade)\ny[y == 4] = 0\ny", "int64 (60,)"),
    (TABLE + "y = t.grade.copy()\ny -= 1\ny.values", "int64 (60,) to 3"),
    (TABLE + "t.kind.map({'fern': 1, 'moss': 5, 'reed': 5}).values", "int64 (60,) to 5"),
    (TABLE + "t.kind.map({'fern': 1}).values", "? (60,)"),
    (TABLE + "t.kind.astype('category').cat.codes.values", "? (60,) to 2"),
    (TABLE + "pd.factorize(t.kind)[0]", "int64 (60,) to 2"),
    (TABLE + "t.rename(columns={'grade': 'y'}).y.values", "int64 (60,) to 4"),
    (TABLE + "t.columns = list('abcdefg')\nt.values", "? (60, 7)"),
    (TABLE + "pd.get_dummies(t.kind).values", "bool (60, 3)"),
    (TABLE + "pd.get_dummies(t).values", "? (60, 13)"),
    (TABLE + "pd.get_dummies(t, columns=['grade'], drop_first=True).values", "? (60, 9)"),
    (TABLE + "pd.get_dummies(t, dtype=int)['kind_moss'].values", "int64 (60,)"),
    (TABLE + "pd.concat([t, t]).values", "? (120, 7)"),
    (TABLE + "x = t[['id', 'height']]\n((x - x.mean()) / x.std()).values", "? (60, 2)"),
    (
        TABLE + "np.zeros((t.kind.nunique(), len(t.id.unique()), t.grade.max()))",
        "float64 (3, 60, 4) to 0",
    ),
    (TABLE + "np.unique(t.kind.values)", "? (3,)"),
    (TABLE + "LabelEncoder().fit_transform(t.kind)", "int64 (60,) to 2"),
    (TABLE + "e = LabelEncoder()\ne.fit(t.grade)\ne.transform(t.grade)", "int64 (60,) to 3"),
    (TABLE + "LabelBinarizer().fit(t.kind).transform(t.kind[:5])", "? (5, 3)"),
    (TABLE + "OneHotEncoder().fit_transform(t[['grade']]).toarray()", "? (?, 4)"),
    (TABLE + "StandardScaler().fit_transform(t[['id', 'width']])", "float64 (60, 2)"),
    (TABLE + "keras.utils.to_categorical(t.grade)", "float64 (60, 5)"),
    ("pd.read_csv('plants.csv', index_col=0, usecols=[0, 4], nrows=3).values", "int64 (3, 1) to 3"),
    ("pd.read_csv('plants.csv', header=None, skiprows=1)[4].values", "int64 (60,) to 4"),
    ("pd.read_csv('plants.csv', dtype={'grade': 'int8'}).grade.values", "int8 (60,) to 4"),
    ("pd.read_csv('plants.csv', skipfooter=1, engine='python').values", "? (?, ?)"),
    ("pd.read_csv('bare.csv').values", "? (19, 1)"),
    ("pd.read_csv('bare.csv', sep=';', names=['a', 'b', 'c']).values", "? (20, 3)"),
    (r"pd.read_csv('numbers.txt', sep=r'\s+', comment='#', header=None).values", "float64 (30, 3)"),
    (NUMBERS + "n", "float64 (30, 3)"),
    (NUMBERS + "n[:, -1]", "float64 (30,) to 2"),
    (NUMBERS + "n[:20, 2]", "float64 (20,)"),
    (NUMBERS + "n[:, 2] -= 1\nn[:, 2]", "float64 (30,)"),
    ("np.loadtxt('numbers.txt', usecols=2)", "float64 (30,) to 2"),
    ("np.genfromtxt('bare.csv', delimiter=';', skip_header=2)", "float64 (18, 3)"),
    ("f = open('numbers.txt')\nf.readline()\nf.readline()\nnp.loadtxt(f)", "float64 ?"),
    ("np.load('labels.npy')", "int32 (60,) to 5"),
    ("np.load(os.path.join(os.path.dirname(__file__), 'labels.npy'))", "int32 (60,) to 5"),
    ("np.load(Path(__file__).resolve().parent / 'labels.npy')", "int32 (60,) to 5"),
    ("np.load(Path('labels.txt').with_suffix('.npy')).reshape(-1, 1) + 1", "int32 (60, 1) to 6"),
    ("LabelEncoder().fit_transform(np.load('names.npy'))", "int64 (30,) to 2"),
    ("np.load('objects.npy', allow_pickle=True)", "? ?"),
    ("np.load('set.npz')['x']", "float32 (12, 4, 4) to 0"),
    ("np.load('set.npz')['y'][:, 0]", "uint8 (12,) to 2"),
    ("np.array(Image.open('fruit/fig/0.png'))", "uint8 (4, 6, 3)"),
    ("np.array(Image.open('mixed/gray.png').resize((2, 3)))", "uint8 (3, 2)"),
    ("np.array(Image.open('turned.jpg'))", "uint8 (4, 6, 3)"),
    ("keras.utils.img_to_array(keras.utils.load_img('mixed/clear.png'))", "float32 (4, 7, 3)"),
    (
        LOOP + "    x.append(np.array(Image.open(os.path.join('fruit', c, f))))\nnp.array(x)",
        "uint8 (6, 4, 6, 3)",
    ),
    (
        "np.array([np.array(Image.open(p)) for p in glob.glob('fruit/*/*.png')])",
        "uint8 (6, 4, 6, 3)",
    ),
    (
        "np.array([np.array(Image.open(p)) for p in Path('fruit').rglob('*.png')])",
        "uint8 (6, 4, 6, 3)",
    ),
    (
        "np.array([np.array(Image.open(x.split()[0])) for x in open('list.txt')])",
        "uint8 (6, 4, 6, 3)",
    ),
    ("np.array(Image.open(glob.glob('mixed/*')[0]))", "? ?"),
    (FLOW + "next(g)[1]", "? (?, 3)"),
    (FLOW + "np.empty((g.num_classes, g.samples, len(g.class_indices)))", "float64 (3, 6, 3)"),
    (
        "np.empty(len(keras.utils.image_dataset_from_directory('fruit').class_names))",
        "float64 (3,)",
    ),
    ("np.empty(len(os.listdir('fruit')))", "float64 (3,)"),
    # Labels that loops gather.
    (LOOP + "    x.append(['fig', 'lime', 'plum'].index(c))\nnp.array(x)", "int64 (6,) to 2"),
    (LOOP + "    x.append(c)\nLabelEncoder().fit_transform(x)", "int64 (6,) to 2"),
    (
        LOOP + "    if c != 'fig':\n      x.append(c)\nLabelEncoder().fit_transform(x)",
        "int64 (4,) to 1",
    ),
    (
        LOOP + "    if random.random() > 2:\n      continue\n    x.append(1)\nnp.array(x)",
        "int64 (?,)",
    ),
    (
        LOOP + "    x.append([f, 3])\nfor row in x:\n  row[1] -= 1\nnp.array([r[1] for r in x])",
        "? ?",
    ),
    (
        "x = []\nfor n, c in enumerate(os.listdir('fruit')):\n"
        "  x += [n] * len(os.listdir('fruit/' + c))\nnp.array(x)",
        "int64 (6,) to 2",
    ),
    (
        "np.array([0 if 'fig' in p else 5 for p in glob.glob('fruit/*/*')])",
        "int64 (6,) to 5",
    ),
    (
        "n = {c: i for i, c in enumerate(sorted(os.listdir('fruit')))}\n"
        "np.array([n[p.parent.name] for p in Path('fruit').glob('*/*.png')])",
        "int64 (6,) to 2",
    ),
    (
        "x = []\nfor root, _, names in os.walk('fruit'):\n  for f in names:\n"
        "    if f.endswith('.png'):\n      x.append(np.array(Image.open(f'{root}/{f}')))\n"
        "np.array(x)",
        "uint8 (6, 4, 6, 3)",
    ),
    ("np.array([int(x.split()[1]) for x in open('list.txt')])", "int64 (6,) to 2"),
    ("f = open('list.txt')\nnp.array([len(next(f)) for x in f])", "int64 (?,)"),
    (ROWS + "np.array([int(row[4]) for row in rows])", "int64 (60,) to 4"),
    (ROWS + "np.array([[float(r[1]), float(r[4])] for r in rows])[:, 1]", "float64 (60,) to 4"),
    ("np.array([int(r['grade']) for r in csv.DictReader(open('plants.csv'))])", "int64 (60,) to 4"),
    ("np.array([r['x'] for r in json.load(open('records.json'))])", "float64 (70, 5)"),
    ("np.array([r['y'] for r in json.load(open('records.json'))])", "int64 (70,) to 3"),
    (
        LABELS + "z = list(zip(range(60), y))\nrandom.shuffle(z)\nnp.array([b for a, b in z])",
        "int32 (60,) to 5",
    ),
    (LABELS + "y[np.random.permutation(len(y))]", "int32 (60,) to 5"),
    (LABELS + "np.concatenate([y, y + 1])", "int32 (120,) to 6"),
    (LABELS + "np.empty(len(set(y)))", "float64 (6,)"),
    (
        "v = {}\nfor line in open('vectors.txt'):\n  w, *n = line.split()\n"
        "  v[w] = np.array(n, 'float32')\nv.get('cat')",
        "float32 (3,)",
    ),
    (
        LOOP + "    try:\n      x.append(['fig', 'lime', 'plum'].index(c))\n"
        "    except Exception:\n      pass\nnp.array(x)",
        "int64 (?,) to 2",
    ),
    (
        "np.array(list(map(lambda p: 2 if 'fig' in p else 0, glob.glob('fruit/*/*'))))",
        "int64 (6,) to 2",
    ),
    (
        "r = open('reviews.csv').readlines()[1:]\nx = []\n"
        "for i in range(len(r)):\n  x.append(r[i].split(',')[1])\n"
        "np.unique(x, return_inverse=True)[1]",
        "int64 (80,) to 2",
    ),
    ("scipy.io.loadmat('set.mat')['X']", "float64 (8, 8, 3, 20)"),
    ("scipy.io.loadmat('set.mat')['y']", "int64 (20, 1) to 10"),
    ("tf.io.decode_png(tf.io.read_file('modes/2.png'))", "uint8 (8, 10, 1)"),
    ("g = (x.strip() for x in open('list.txt'))\nnext(g)\nnp.array([1 for x in g])", "int64 (?,)"),
    (ROWS + "rows.__next__()\nnp.array([1 for row in rows])", "int64 (59,) to 1"),
    (
        "pd.DataFrame([{'y': r['y'], 'a': 0} for r in json.load(open('records.json'))]).y.values",
        "int64 (70,) to 3",
    ),
    (
        WORDS + "keras.utils.pad_sequences([s[:1] for s in k.texts_to_sequences(r.text)])",
        "int32 (80, ?)",
    ),
    ("r = open('list.txt').readlines()\nr.reverse()\nnp.ones(int(r[0][-2]))", "float64 (?,) to 1"),
    # Tables.
    (TABLE + "t[t.id > 2].grade.values", "int64 (58,) to 4"),
    (TABLE + "t[t.id > 40].grade.values", "int64 (20,)"),
    (
        TABLE + "t.kind.replace({'fern': 0, 'moss': 1, 'reed': 7}).astype(int).values",
        "int64 (60,) to 7",
    ),
    (
        TABLE + "t.kind.map({k: n for n, k in enumerate(t.kind.unique())}).values",
        "int64 (60,) to 2",
    ),
    (TABLE + "t[t.kind != 'fern'].height.values", "float64 (40,)"),
    (TABLE + "pd.concat([t, t]).grade.values", "int64 (120,) to 4"),
    (TABLE + "t.merge(t[['id', 'grade']], on='id').values", "? (?, 8)"),
    (TABLE + "t[['id']].join(pd.get_dummies(t.grade, prefix='g')).values", "? (60, 5)"),
    (TABLE + "t[t.columns.difference(['note'])].assign(z=1).values", "? (60, 7)"),
    (
        TABLE + "np.array([t[['height']].iloc[i : i + 5].values for i in range(50)])",
        "? (50, 5, 1)",
    ),
    (
        TABLE + "from sklearn.preprocessing import *\nRobustScaler().fit_transform(t[['id']])",
        "float64 (60, 1)",
    ),
    (WORDS + "keras.utils.pad_sequences(k.texts_to_sequences(r.text))", "int32 (80, 8) to 12"),
    ("h5py.File('set.h5', 'r')['x'][:]", "float32 (50, 4, 3)"),
    ("np.array(h5py.File('set.h5', 'r').get('y'))", "int64 (50,) to 5"),
    ("h5py.File('set.h5', 'r')['g']['z'][1:]", "float64 (4, 2)"),
    ("np.save('labels', np.ones(2))\nnp.load('labels.npy')", "? ?"),
    ("pd.DataFrame({'a': [1]}).to_csv('./bare.csv')\npd.read_csv('bare.csv').values", "? (?, ?)"),
]
CLASSES = "classes = keras.utils.to_categorical(np.ravel(result)).shape[-1]\n"
REPORT = """
import json
array = np.asarray(result)
try:
    highest = float(array.max())
except (TypeError, ValueError):
    highest = None
print("result", json.dumps([array.dtype.name, array.shape, highest]))
"""


def program_of(code):
    *statements, expression = code.split("\n")
    return "\n".join([*statements, f"result = {expression}\n"])


@pytest.fixture(scope="module")
def inferred(tmp_path_factory):
    project = shutil.copytree(SAMPLES, tmp_path_factory.mktemp("data") / "project")
    checker = Checker(Settings(tensorflow=Version(2, 22)), isolated=True)

    @cache
    def infer(code):
        checker.open("main", project / "main.py", START + program_of(code) + CLASSES)
        analysis = checker.check("main").analysis
        assert not analysis.failures
        value, classes = (analysis.value_of(each.targets[0]) for each in analysis.source.body[-2:])
        return *layout_of(value)[:2], classes.integer and classes.integer - 1

    return infer


@pytest.mark.parametrize(("code", "expected"), CASES)
def test_what_is_inferred(inferred, code, expected):
    dtype, shape, highest = inferred(code)
    sizes = "?" if shape is None else str(tuple(x and int(x) for x in shape)).replace("None", "?")
    assert f"{dtype or '?'} {sizes}" + ("" if highest is None else f" to {highest}") == expected


@pytest.mark.tensorflow
def test_the_real_libraries_agree(inferred):
    programs = (program_of(code) + REPORT for code, _ in CASES)
    outcome = run_real(START + "".join(programs), "2.22", timeout=300, beside=SAMPLES)
    assert outcome.verdict == "runs", outcome.stderr
    lines = [line for line in outcome.stdout.splitlines() if line.startswith("result ")]
    for (code, _), line in zip(CASES, lines, strict=True):
        dtype, shape, highest = inferred(code)
        real_dtype, real_shape, real_highest = json.loads(line.removeprefix("result "))
        assert dtype in (None, real_dtype), code
        assert highest in (None, real_highest), code
        if shape is not None:
            assert all(x in (None, real) for x, real in zip(shape, real_shape, strict=True)), code
