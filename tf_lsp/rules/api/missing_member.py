from collections.abc import Iterator
from functools import partial

from tf_lsp.api.replacements.members import removed_member
from tf_lsp.fixes import editing
from tf_lsp.fixes.fix import Fix, Safety
from tf_lsp.fixes.places import bound_target, function_around, is_stored, mentions, scope_body
from tf_lsp.fixes.templates import spell_target
from tf_lsp.inference.analysis import Analysis
from tf_lsp.inference.core.facts import MissingMember, MissingName
from tf_lsp.models.tensorflow.data.datasets import FOLDER_ATTRIBUTES, Dataset
from tf_lsp.models.tensorflow.data.lineage import steps_before
from tf_lsp.rules._detectors.members import mixup_of
from tf_lsp.rules.api._repairs.dates import release_name, sentence, when
from tf_lsp.rules.api._repairs.members import member_fixes
from tf_lsp.rules.findings import Finding, Related, Severity
from tf_lsp.rules.registry import rule
from tf_lsp.rules.wording import nearest, quote
from tf_lsp.syntax import nodes

# Some members were never on the base class itself.
_TYPICAL_SUBCLASSES = {
    "keras.Model": "tensorflow.keras.Sequential",
    "keras.optimizers.Optimizer": "tensorflow.keras.optimizers.Adam",
}
_OTHER_KINDS = {
    "container": ("", "Make an array of it, or take the item that you mean"),
    "restored": ("restored SavedModel", "Call it or its `signatures`, or load it with Keras"),
    "ndarray": ("NumPy array", "Use it as it is"),
    "weight": ("variable of Keras 3", "Its `value` is a `tf.Variable`, which has"),
    "batches": ("generator of batches", "Take a batch from it with `next`"),
}


@rule(
    "missing-member",
    Severity.ERROR,
    raises=["AttributeError"],
    tracebacks=[
        r"'(Sequential|Functional|Model|\w*Dataset\w*|\w*Iterator|Adam\w*|SGD|RMSprop|Mean|Dense"
        r"|\w*Accuracy|Session|Graph|Saver|\w*Strategy|Conv\dD)' object has no attribute",
        r"object has no attribute '(predict_classes|predict_proba|\w+_generator|reset_states|lr"
        r"|make_\w+_iterator|output_shapes?|input_shape)'",
        r"'_UserObject' object has no attribute '(predict|fit|evaluate|compile|summary)'",
    ],
    fixable=True,
    follows_calls=False,
)
def missing_member(missing: MissingName | MissingMember, analysis: Analysis) -> Iterator[Finding]:
    """An object of TensorFlow or Keras has no such method or attribute on the target release.

    Well-known ones are `predict_classes`, `fit_generator`, a metric's `reset_states`, an
    optimizer's `lr` and a dataset's `make_one_shot_iterator`. A list or a tuple has no `shape`, and
    what `tf.saved_model.load` gives has no `predict`.

    The fix writes what replaces it. It is unsafe where it guesses a spelling, and for
    `predict_classes`, which becomes `argmax` for several units and a threshold for one.

    Wrong on 2.22:

    ```python
    tracker = tf.keras.metrics.Mean()
    tracker.reset_states()
    ```

    Right:

    ```python
    tracker = tf.keras.metrics.Mean()
    tracker.reset_state()
    ```
    """
    if isinstance(missing, MissingMember):
        yield from _of_other_kind(missing)
        return
    instance, api, name = missing.instance, analysis.api, missing.name.id
    if instance is None:
        return
    if isinstance(instance, Dataset) and name in FOLDER_ATTRIBUTES:
        yield _left_behind(missing, instance)
        return
    known = removed_member(instance.type_names, name)
    if known is None and not instance.exact:
        return
    history = when(api, missing.path, member=name)
    if known and known.owner in _TYPICAL_SUBCLASSES and not history:
        history = when(api, _TYPICAL_SUBCLASSES[known.owner], member=name)
    fixes = member_fixes(partial(spell_target, analysis), missing.node, known) if known else []
    way_out = f"{fixes[0].message}." if fixes else known and known.advice
    if known is None and not history:
        guesses = nearest(name, api.instance_members(missing.owner))
        # What the user's own class lacks is for a Python checker, unless TensorFlow explains it.
        if (instance.cls or missing.handed_out) and not guesses:
            return
        fixes = [
            Fix(f"Change to `{each}`", [editing.replace(missing.name, each)], Safety.UNSAFE)
            for each in guesses
        ]
        way_out = f"Did you mean `{guesses[0]}`?" if guesses else None
    claim = f"`{missing.owner.name}` has no `{name}` on {release_name(api, missing.path)}"
    yield Finding(missing.name, sentence(claim, history, way_out), fixes)


def _of_other_kind(missing: MissingMember) -> Iterator[Finding]:
    read, mixup = missing.node, mixup_of(missing)
    if not isinstance(read, nodes.Attribute) or mixup not in _OTHER_KINDS:
        return
    kind, advice = _OTHER_KINDS[mixup]
    kind = kind or missing.owner.type_names[0]
    if missing.name == "next":
        advice = f"Write `next({read.value.text})`"
    message = f"{quote(read.value)} is a {kind}, which has no `{missing.name}`. {advice}."
    yield Finding(read.attr, message)


def _left_behind(missing: MissingName, dataset: Dataset) -> Finding:
    name, read = missing.name.id, missing.node
    source = next((x.node for x in steps_before(dataset) if x.accepts("directory")), None)
    held, advice, edits = bound_target(source), "Read it before the first of them.", []
    if held and isinstance(read, nodes.Attribute) and _still_holds(held, read):
        advice, edits = f"Read `{held.text}.{name}`.", [editing.replace(read.value, held.text)]
    return Finding(
        missing.name,
        f"Only the dataset that Keras reads from a folder has `{name}`. Steps such as `map` and"
        f" `prefetch` give a new one without it. {advice}",
        [Fix(advice.removesuffix("."), edits, Safety.UNSAFE)],
        [Related(source, "This dataset has it")] if source else [],
    )


def _still_holds(target: nodes.Node, read: nodes.Node) -> bool:
    """Whether the variable is in reach, and is assigned nowhere else."""
    scope = function_around(target)
    stores = [x for x in mentions(scope_body(target), target.text) if is_stored(x)]
    return target.source is read.source and scope is function_around(read) and stores == [target]
