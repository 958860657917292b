"""Names that SciPy, its neighbours and Python's library have moved or dropped since 1.x."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Final

from tf_lsp.api import behaviours
from tf_lsp.api.replacements.lookup import is_within
from tf_lsp.fixes import editing
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.renaming import Changes, change, is_for_another_release, redirected
from tf_lsp.migrate.results import Remark, place_of
from tf_lsp.migrate.route import Route
from tf_lsp.migrate.spelling import spell_path
from tf_lsp.names.bindings import Binding, FileBindings
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import walk


def _each(old: str, new: str, names: str) -> dict[str, str]:
    return {f"{old}.{name}": f"{new}.{name}" for name in names.split()}


# A key also stands for the names inside it.
MOVED: Final = {
    "scipy.sparse.linalg.eigen.arpack": "scipy.sparse.linalg",
    "scipy.sparse.linalg.dsolve.linsolve": "scipy.sparse.linalg",
    "scipy.integrate.simps": "scipy.integrate.simpson",
    "scipy.integrate.trapz": "scipy.integrate.trapezoid",
    "scipy.integrate.cumtrapz": "scipy.integrate.cumulative_trapezoid",
    "scipy.signal.hanning": "scipy.signal.windows.hann",
    "scipy.ndimage.imread": "v1_scipy.imread",
    **_each("scipy.misc", "v1_scipy", "bytescale fromimage imread imresize imsave toimage"),
    **_each("scipy.misc", "scipy.special", "comb factorial factorial2 logsumexp"),
    **_each(
        "scipy.signal",
        "scipy.signal.windows",
        "bartlett blackman blackmanharris boxcar gaussian hamming hann kaiser triang tukey",
    ),
    **_each("scipy.linalg", "numpy", "tri tril triu"),
    **_each(
        "scipy",
        "numpy",
        "arange argmax argsort array asarray ceil concatenate cos dot exp float32 float64 floor "
        "hstack inf int32 interp isnan linspace mean nan ndarray newaxis ones pi random reshape "
        "sin std sum uint8 vstack where zeros",
    ),
    **_each("scipy", "numpy.emath", "log log2 log10 sqrt"),
    "sklearn.externals.joblib": "joblib",
    "sklearn.utils.linear_assignment_.linear_assignment": "v1_sklearn.linear_assignment",
    "sklearn.grid_search": "sklearn.model_selection",
    **_each("sklearn.cross_validation", "sklearn.model_selection", "train_test_split"),
    "sklearn.datasets.samples_generator": "sklearn.datasets",
    "sklearn.externals.six": "six",
    **_each("sklearn.metrics.classification", "sklearn.metrics", "accuracy_score confusion_matrix"),
    "sklearn.manifold.t_sne.TSNE": "sklearn.manifold.TSNE",
    **_each("sklearn.preprocessing.data", "sklearn.preprocessing", "MinMaxScaler StandardScaler"),
    "PIL.Image.ANTIALIAS": "PIL.Image.LANCZOS",
    "PIL.Image.LINEAR": "PIL.Image.BILINEAR",
    "PIL.Image.CUBIC": "PIL.Image.BICUBIC",
    **_each("numpy.lib", "numpy", "pad"),
    **_each("numpy", "numpy.exceptions", "AxisError ComplexWarning VisibleDeprecationWarning"),
    "numpy.warnings": "warnings",
    "pandas.np": "numpy",
    "pandas.datetime": "datetime.datetime",
    "pandas.tools.plotting": "pandas.plotting",
    "pandas.io.json.json_normalize": "pandas.json_normalize",
    **dict.fromkeys(
        ("matplotlib.cm.get_cmap", "matplotlib.pyplot.cm.get_cmap", "pylab.cm.get_cmap"),
        "matplotlib.pyplot.get_cmap",
    ),
    "networkx.from_numpy_matrix": "networkx.from_numpy_array",
    "networkx.from_scipy_sparse_matrix": "networkx.from_scipy_sparse_array",
    "networkx.adj_matrix": "networkx.adjacency_matrix",
    "skimage.measure.compare_mse": "skimage.metrics.mean_squared_error",
    "skimage.measure.compare_psnr": "skimage.metrics.peak_signal_noise_ratio",
    "skimage.data.imread": "skimage.io.imread",
    "skimage.color.rgb2grey": "skimage.color.rgb2gray",
    "fractions.gcd": "math.gcd",
    "base64.encodestring": "base64.encodebytes",
    "base64.decodestring": "base64.decodebytes",
    "cgi.escape": "html.escape",
    **_each("keras_preprocessing", "tensorflow.keras.preprocessing", "image sequence text"),
    "keras_applications.imagenet_utils._obtain_input_shape": "v1_keras.obtain_input_shape",
    **_each(
        "keras_applications.imagenet_utils",
        "tensorflow.keras.applications.imagenet_utils",
        "decode_predictions preprocess_input",
    ),
    "cPickle": "pickle",
    "ConfigParser": "configparser",
    "Queue": "queue",
    "sys.maxint": "sys.maxsize",
    "itertools.izip": "builtins.zip",
    "itertools.imap": "builtins.map",
    "itertools.ifilter": "builtins.filter",
    "itertools.izip_longest": "itertools.zip_longest",
    **_each("urllib", "urllib.request", "urlopen urlretrieve"),
    **_each(
        "collections",
        "collections.abc",
        "Callable Hashable Iterable Iterator Mapping MutableMapping MutableSequence Sequence Sized",
    ),
}
GONE: Final = {
    **{f"scipy.misc.{name}": "Use Pillow." for name in ("imfilter", "imrotate", "imshow")},
    "scipy.misc.derivative": "Use `scipy.differentiate`.",
    "scipy.interpolate.interp2d": "Use `RectBivariateSpline` or `RegularGridInterpolator`.",
    "scipy.linalg.pinv2": "Use `pinv`.",
    "scipy.stats.itemfreq": "Use `np.unique(..., return_counts=True)`.",
    "scipy.stats.binom_test": "Use `binomtest(...).pvalue`.",
    "sklearn.cross_validation": "Use `sklearn.model_selection`, whose splitters differ.",
    "sklearn.utils.linear_assignment_": "Use `scipy.optimize.linear_sum_assignment`.",
    "sklearn.datasets.load_boston": "Use `keras.datasets.boston_housing`.",
    "sklearn.datasets.fetch_mldata": "Use `fetch_openml`.",
    "sklearn.preprocessing.Imputer": "Use `sklearn.impute.SimpleImputer`.",
    "sklearn.metrics.jaccard_similarity_score": "Use `jaccard_score`, which averages otherwise.",
    "sklearn.metrics.plot_confusion_matrix": "Use `ConfusionMatrixDisplay`.",
    "sklearn.metrics.plot_roc_curve": "Use `RocCurveDisplay`.",
    "skimage.measure.compare_ssim": "Use `structural_similarity`, with a `data_range`.",
    "skimage.draw.circle": "Use `disk`.",
    "scipy.interpolate.spline": "Use `make_interp_spline`.",
    **dict.fromkeys(("scipy.signal.cwt", "scipy.signal.ricker"), "Use PyWavelets."),
    **dict.fromkeys(("scipy.misc.face", "scipy.misc.ascent"), "Use `scipy.datasets`."),
    "matplotlib.mlab.normpdf": "Use `scipy.stats.norm.pdf`.",
    "matplotlib.pyplot.hold": "Remove the call.",
    "networkx.to_numpy_matrix": "Use `to_numpy_array`, whose `*` is no matrix product.",
    "networkx.to_scipy_sparse_matrix": "Use `scipy.sparse.csr_matrix(to_scipy_sparse_array(...))`.",
    "networkx.connected_component_subgraphs": "Use `subgraph` on `connected_components`.",
    **dict.fromkeys(("networkx.read_gpickle", "networkx.write_gpickle"), "Use `pickle`."),
    "tensorflow_hub.Module": "Use `hub.load` or `hub.KerasLayer`.",
    "pandas.Panel": "Use a table with a `MultiIndex`.",
    **dict.fromkeys(
        ("numpy.sctypes", "numpy.issubsctype", "numpy.find_common_type", "numpy.msort"),
        "See NumPy's guide to its release 2.",
    ),
    "inspect.getargspec": "Use `getfullargspec`, which gives seven fields in place of four.",
    "sys.setdefaultencoding": "Remove the call.",
    **dict.fromkeys(("StringIO", "cStringIO"), "Use `io.StringIO` or `io.BytesIO`."),
    **dict.fromkeys(("urllib2", "urlparse"), "Use the modules of `urllib`."),
    "keras_applications": "Use `keras.applications`.",
    "commands": "Use `subprocess`.",
}
_COLUMNS_FIRST: Final = r"[(\[](\w+)\.col, *\1\.row[)\]]"
_GONE_FROM_TABLES: Final = {
    "as_matrix": "Use `to_numpy`.",
    "ix": "Use `loc` or `iloc`.",
    "weekofyear": "Use `isocalendar().week`.",
    "weekday_name": "Use `day_name()`.",
    "convert_objects": "Use `pd.to_numeric`.",
}


def update_moved_names(route: Route, names: Names) -> Changes:
    if route.target.tensorflow not in behaviours.NEWER_NUMPY_AND_PYTHON:
        return
    for draft, file in names.files.items():
        yield from ((draft, change(edits)) for edits in moves(route, file, MOVED))


def moves(route: Route, file: FileBindings, table: Mapping[str, str]) -> list[list[nodes.Edit]]:
    """The imports come first, as they may serve all uses."""
    return list(_moved_imports(route, file, table)) or list(_moved_uses(route, file, table))


def _moved(path: str, table: Mapping[str, str]) -> str | None:
    prefixes = (path.rsplit(".", count)[0] for count in range(path.count(".") + 1))
    return next((table[old] + path[len(old) :] for old in prefixes if old in table), None)


def _moved_imports(
    route: Route, file: FileBindings, table: Mapping[str, str]
) -> Iterator[list[nodes.Edit]]:
    statements: dict[nodes.Stmt, dict[Binding, str]] = {}
    for binding in file.own:
        alias, new = binding.alias, _moved(binding.imported, table)
        if not new or not alias or is_for_another_release(binding.statement):
            continue
        if binding.imported != binding.path:
            yield [editing.replace(alias, new)]
        else:
            statements.setdefault(binding.statement, {})[binding] = new
    yield from (redirected(route, file, homes) for homes in statements.values())


def _moved_uses(
    route: Route, file: FileBindings, table: Mapping[str, str]
) -> Iterator[list[nodes.Edit]]:
    for reference in file.references:
        link = next((each for each in reference.links[:-1] if each.path in table), None)
        if link is None or is_for_another_release(link.node):
            continue
        new = table[link.path]
        if new.startswith("builtins."):
            yield [editing.replace(link.node, new.removeprefix("builtins."))]
        elif spelling := spell_path(route, file, link.node, new):
            yield [editing.replace(link.node, spelling.text), *spelling.edits]


def dropped_names(route: Route, names: Names) -> Iterator[Remark]:
    if route.target.tensorflow not in behaviours.NEWER_NUMPY_AND_PYTHON:
        return
    for draft, file in names.files.items():
        imported = ((each.statement, each.imported) for each in file.own)
        for node, path in (*imported, *((each.node, each.path) for each in file.references)):
            gone = next((each for each in GONE if is_within(path, each)), None)
            if gone and not is_for_another_release(node):
                cause = f"`{gone}` is gone from the releases that a new TensorFlow needs"
                yield Remark(cause, GONE[gone], place_of(draft, node.span.start))
        for pair in re.finditer(_COLUMNS_FIRST, file.source.text) if route.leaves_1x else ():
            yield Remark(
                "SciPy now sorts a COO matrix by rows, so these indices lose TensorFlow's order",
                "Take them from `matrix.tocsc().tocoo()`.",
                place_of(draft, pair.start()),
            )
        if not any(each.root == "pandas" for each in file.visible.values()):
            continue
        for node in walk(file.source):
            name = node.attr.id if isinstance(node, nodes.Attribute) else ""
            if name in _GONE_FROM_TABLES and name not in names.receivers.defined:
                cause = f"The tables of today's pandas have no `{name}`"
                yield Remark(cause, _GONE_FROM_TABLES[name], place_of(draft, node.span.start))
