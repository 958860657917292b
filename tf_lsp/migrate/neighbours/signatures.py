"""How the arguments of the neighbouring packages changed, by the names of `named_calls`."""

from __future__ import annotations

from typing import Final, TypeVar

_T = TypeVar("_T")


def _each(prefix: str, names: str, value: _T) -> dict[str, _T]:
    return {f"{prefix}.{name}": value for name in names.split()}


_READERS: Final = "read_csv read_table"
_FOLDS: Final = "KFold StratifiedKFold"
_SCORES: Final = "f1_score precision_score recall_score"
_ERRORS: Final = "mean_squared_error mean_absolute_error r2_score"
_CHANNELS: Final = {"multichannel=True": "channel_axis=-1", "multichannel=False": ""}

# The old order. What follows the star must now be named.
KEYWORD_ONLY: Final = {
    "pandas.concat": "objs * axis join",
    **_each("pandas", _READERS, "path * sep delimiter header"),
    "table.drop": "labels * axis",
    "table.dropna": "* axis how",
    "table.drop_duplicates": "subset * keep",
    "table.pivot": "* index columns values",
    "table.sort_values": "by * axis ascending",
    "table.sort_index": "* axis",
    "table.set_index": "keys * drop",
    "table.reset_index": "level * drop",
    "plot.tight_layout": "* pad",
    **_each("seaborn", "barplot boxplot jointplot lineplot regplot", "* x y"),
    **_each("seaborn", "pointplot scatterplot stripplot swarmplot violinplot", "* x y"),
    "sklearn.metrics.accuracy_score": "y_true y_pred * normalize sample_weight",
    "sklearn.metrics.classification_report": "y_true y_pred * labels target_names",
    "sklearn.metrics.confusion_matrix": "y_true y_pred * labels sample_weight",
    **_each("sklearn.metrics", _SCORES, "y_true y_pred * labels pos_label average"),
    **_each("sklearn.metrics", _ERRORS, "y_true y_pred * sample_weight multioutput"),
    "sklearn.metrics.fbeta_score": "y_true y_pred * beta",
    **_each("sklearn.metrics", "roc_curve precision_recall_curve", "y_true y_score * pos_label"),
    **_each("sklearn.metrics", "roc_auc_score average_precision_score", "y_true y_score * average"),
    **_each("sklearn.model_selection", _FOLDS, "n_splits * shuffle random_state"),
    **_each("sklearn.model_selection", "ShuffleSplit", "n_splits * test_size"),
    **_each("sklearn.model_selection", "StratifiedShuffleSplit", "n_splits * test_size"),
    "sklearn.preprocessing.label_binarize": "y * classes",
    "sklearn.preprocessing.normalize": "X norm * axis",
    "sklearn.preprocessing.scale": "X * axis",
    **_each("sklearn.datasets", "make_moons make_circles", "n_samples * shuffle noise"),
    "sklearn.datasets.make_swiss_roll": "n_samples * noise",
    "sklearn.datasets.make_blobs": "n_samples n_features * centers cluster_std",
    **_each("sklearn.utils", "compute_class_weight", "class_weight * classes y"),
    **_each("sklearn.utils.class_weight", "compute_class_weight", "class_weight * classes y"),
}

# An old keyword, or a keyword with its value, and what stands for it. Nothing means that it goes.
REPLACED: Final[dict[str, dict[str, str]]] = {
    **_each("numpy", "histogram histogram2d histogramdd", {"normed": "density"}),
    **_each("numpy", "percentile quantile nanpercentile", {"interpolation": "method"}),
    "numpy.array": {"copy=False": "copy=None"},
    **_each("json", "load loads", {"encoding": ""}),
    "scipy.linalg.eigh": {"eigvals": "subset_by_index"},
    **_each(
        "pandas",
        _READERS,
        {
            "delim_whitespace=True": r'sep=r"\s+"',
            "delim_whitespace=False": "",
            "error_bad_lines=False": 'on_bad_lines="warn"',
            "error_bad_lines=True": "",
            "squeeze=False": "",
            **dict.fromkeys(("warn_bad_lines", "infer_datetime_format", "verbose"), ""),
        },
    ),
    "pandas.to_datetime": {"infer_datetime_format": ""},
    "pandas.read_excel": {"sheetname": "sheet_name"},
    "table.to_csv": {"line_terminator": "lineterminator"},
    "table.groupby": {"axis=0": ""},
    "matplotlib.use": {"warn": ""},
    **_each("plot", "hist hist2d", {"normed": "density"}),
    "plot.grid": {"b": "visible"},
    "plot.annotate": {"s": "text"},
    "plot.boxplot": {"labels": "tick_labels"},
    "plot.stem": {"use_line_collection": ""},
    "plot.savefig": dict.fromkeys(("frameon", "figsize", "papertype", "quality", "bbox"), ""),
    **_each(
        "plot",
        "xscale yscale set_xscale set_yscale semilogx semilogy",
        {"basex": "base", "basey": "base", "nonposx": "nonpositive", "nonposy": "nonpositive"},
    ),
    **_each(
        "skimage.transform",
        "rescale pyramid_gaussian pyramid_reduce pyramid_expand",
        _CHANNELS,
    ),
    "skimage.filters.gaussian": _CHANNELS,
    "skimage.metrics.structural_similarity": _CHANNELS,
    "sklearn.cluster.KMeans": {"n_jobs": "", "precompute_distances": ""},
    "sklearn.cluster.AgglomerativeClustering": {"affinity": "metric"},
    "sklearn.manifold.TSNE": {"n_iter": "max_iter"},
    "sklearn.metrics.mean_squared_error": {"squared=True": ""},
    "sklearn.preprocessing.OneHotEncoder": {"sparse": "sparse_output"},
    "sklearn.linear_model.LogisticRegression": {
        'multi_class="auto"': "",
        'multi_class="multinomial"': "",
    },
    **_each(
        "sklearn.linear_model",
        "Perceptron SGDClassifier SGDRegressor",
        {
            **dict.fromkeys(("tol=-np.inf", "tol=-np.infty"), "tol=None"),
            'loss="log"': 'loss="log_loss"',
            'loss="squared_loss"': 'loss="squared_error"',
            'penalty="none"': "penalty=None",
        },
    ),
    **_each("sklearn.linear_model", "LinearRegression Ridge Lasso", {"normalize=False": ""}),
    "sklearn.ensemble.RandomForestClassifier": {'max_features="auto"': 'max_features="sqrt"'},
    **_each(
        "sklearn",
        "ensemble.RandomForestRegressor tree.DecisionTreeRegressor",
        {
            'max_features="auto"': "max_features=1.0",
            'criterion="mse"': 'criterion="squared_error"',
            'criterion="mae"': 'criterion="absolute_error"',
        },
    ),
    **_each("sklearn.model_selection", "GridSearchCV RandomizedSearchCV", {"iid": ""}),
    **_each(
        "sklearn.ensemble",
        "AdaBoostClassifier AdaBoostRegressor BaggingClassifier BaggingRegressor",
        {"base_estimator": "estimator"},
    ),
}

# Keywords that are refused, where no other says the same.
REFUSED: Final = {
    **_each("pandas", _READERS, "date_parser delim_whitespace error_bad_lines prefix squeeze"),
    "pandas.concat": "join_axes",
    "table.fillna": "method",
    "table.groupby": "axis",
    **_each("sklearn.linear_model", "LinearRegression Ridge Lasso", "normalize"),
    "sklearn.metrics.log_loss": "eps",
    "sklearn.metrics.mean_squared_error": "squared",
    "sklearn.linear_model.LogisticRegression": "multi_class",
    "sklearn.preprocessing.OneHotEncoder": "categorical_features n_values",
}

# The keyword, the number of arguments by position that would give it, and its old default.
OLD_DEFAULTS: Final = {
    "pandas.get_dummies": ("dtype", 8, '"uint8"'),
    "table.corr": ("numeric_only", 1, "True"),
    "scipy.stats.mode": ("keepdims", 4, "True"),
    "sklearn.cluster.KMeans": ("n_init", 3, "10"),
}

# The positions at which a float was taken for a whole number.
WHOLE_NUMBERS: Final = {
    **_each("plot", "subplot add_subplot", (0, 1, 2)),
    "numpy.linspace": (2,),
    **_each("random", "randint randrange", (0, 1)),
    "math.factorial": (0,),
}

# Their first argument could be any collection, or an iterator.
NEED_SEQUENCE: Final = frozenset(
    {*_each("numpy", "stack vstack hstack dstack column_stack", None), "random.sample"}
)

# The first argument, or a keyword, as a pattern for its text and the replacement.
RESPELLED: Final = {
    **_each("plot.style", "use context", (r"^seaborn(?!-v0)", "seaborn-v0_8")),
    **_each("matplotlib.style", "use context", (r"^seaborn(?!-v0)", "seaborn-v0_8")),
    "plot.set_adjustable": (r"^box-forced$", "box"),
    "pandas.set_option": (r"^(?=(max_columns|max_rows|precision)$)", "display."),
}

METHODS: Final = {
    "table.applymap": "map",
    "table.iteritems": "items",
    "thread.isAlive": "is_alive",
}
