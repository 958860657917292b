"""What the object before a dot is. A rewrite rests on that, and never on a variable's name."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Final, NamedTuple

from tf_lsp.fixes.variables import written_as
from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.past import Traits, defining, subclass_of
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import last_name
from tf_lsp.syntax.tree import ancestors, children, dotted_name, parent, walk


class Kind(NamedTuple):
    words: str
    classes: tuple[str, ...]
    # Members, and keywords of methods, that nothing else has.
    marks: frozenset[str] = frozenset()
    # Names that make an object of no known kind worth listing. They prove nothing.
    hint: str = ""


MODEL: Final = Kind(
    "a Keras model",
    ("keras.Model",),
    frozenset(
        {
            *("save_weights", "load_weights", "get_layer", "train_on_batch", "predict_on_batch"),
            *("fit_generator", "evaluate_generator", "predict_generator", "predict_classes"),
            *("compile(loss=)", "compile(optimizer=)", "compile(metrics=)"),
            *("fit(steps_per_epoch=)", "fit(validation_steps=)", "fit(validation_split=)"),
            *("fit(validation_data=)", "fit(use_multiprocessing=)", "fit(max_queue_size=)"),
        }
    ),
    r"model|net|coder|classifier|regressor|generator|discriminator|clf|cnn|rnn|lstm|mlp|gan",
)
LAYER: Final = Kind(
    "a Keras layer", ("keras.layers.Layer",), frozenset({"get_weights", "set_weights"}), "layer"
)
OPTIMIZER: Final = Kind(
    "a Keras optimizer",
    ("keras.optimizers.Optimizer", "keras.optimizers.legacy.Optimizer"),
    frozenset({"apply_gradients"}),
    r"optimi[sz]er|adam|sgd",
)
METRIC: Final = Kind("a Keras metric", ("keras.metrics.Metric",), frozenset({"update_state"}), ".")
CALLBACK: Final = Kind("a Keras callback", ("keras.callbacks.Callback",))
SCHEDULE: Final = Kind("a schedule", ("keras.optimizers.schedules.LearningRateSchedule",))
SEQUENCE: Final = Kind("a Keras sequence", ("keras.utils.Sequence",))
BATCHES: Final = Kind(
    "an iterator of Keras",
    ("keras.preprocessing.image.Iterator",),
    frozenset({"class_indices", "batch_index"}),
    r"gen|iter|batch|flow|data",
)
TENSOR: Final = Kind(
    "a tensor", ("tf.Tensor", "keras.KerasTensor", "tf.Variable"), frozenset({"get_shape"})
)
SHAPE: Final = Kind("a shape", ("tf.TensorShape",), frozenset({"as_list"}), ".")
ARRAY: Final = Kind("a NumPy array", ("np.ndarray",))

_LAYERS: Final = re.compile(r"(enumerate\(|reversed\()?[\w.]+\.layers(\[.*:.*\])?\)?")
# The calls and attributes that give one, whatever unknown object they are asked of.
_MAKERS: Final = {
    LAYER: ("get_layer",),
    BATCHES: ("flow", "flow_from_directory", "flow_from_dataframe"),
    SHAPE: ("shape", "get_shape", "compute_output_shape"),
}


class Receivers:
    """For the texts as they stand now. Inference saw the originals, on their own release."""

    def __init__(self, drafts: Sequence[Draft]) -> None:
        self._drafts = {draft.source: draft for draft in drafts}
        self._members: dict[nodes.Node | nodes.Source, dict[str, set[str]]] = {}

    def traits(self, node: nodes.Node) -> set[Traits]:
        """Those of each known value that the expression was seen to have."""
        return self._drafts[node.source].values_at(node)

    def is_a(self, node: nodes.Node, kind: Kind) -> bool | None:
        """None where that cannot be told, or differs between calls."""
        verdicts = {not each.isdisjoint(kind.classes) for each in self.traits(node)}
        if verdicts:
            return verdicts.pop() if len(verdicts) == 1 else None
        marks = (kind.marks & self._members_used(node)) - self.defined
        return True if marks or self._is_made_as(written_as(node), kind) else None

    def may_be(self, node: nodes.Node, kind: Kind) -> bool:
        verdict = self.is_a(node, kind)
        if verdict is None:
            is_mixed = any(not each.isdisjoint(kind.classes) for each in self.traits(node))
            return is_mixed or bool(kind.hint and re.search(kind.hint, node.text, re.IGNORECASE))
        return verdict

    def proves(self, member: nodes.Attribute, kind: Kind, way_out: str) -> bool:
        """Whether it is the library's member of such an object. One that may be is listed."""
        owner, name = member.value, member.attr.id
        if any(defining(name) in each for each in self.traits(owner)):
            return False
        verdict = self.is_a(owner, kind)
        if verdict is None and name in kind.marks and name not in self.defined:
            return True
        if verdict is None and self.may_be(owner, kind):
            self.list_unproven(member, f"`.{name}` is used on what may be {kind.words}", way_out)
        return bool(verdict)

    def list_unproven(self, node: nodes.Node, cause: str, way_out: str) -> None:
        self._drafts[node.source].leave(cause, f"If it is, {way_out}.", node.span.start)

    def point_out(self, node: nodes.Node, cause: str, way_out: str) -> None:
        self._drafts[node.source].mark(cause, way_out, node.span.start)

    def derives_from(self, cls: nodes.Node | None, kind: Kind) -> bool:
        """A base that inference cannot read is judged by the name that the library gives it."""
        wanted = set(map(subclass_of, kind.classes))
        names = {each.rpartition(".")[2] for each in kind.classes}
        if not isinstance(cls, nodes.ClassDef):
            return False
        given = [each.value for each in cls.args]
        # A class that chooses its base may be either.
        chosen = (x for it in given if isinstance(it, nodes.IfExp) for x in (it.body, it.orelse))
        for base in (*given, *chosen):
            seen = self.traits(base)
            is_named_so = base.text.rpartition(".")[2] in names - self.defined
            if any(wanted & each for each in seen) if seen else is_named_so:
                return True
        return False

    def is_logs(self, node: nodes.Node) -> bool:
        """Whether it is what Keras hands to a callback, or the history of a training."""
        origin = written_as(node)
        if isinstance(origin, nodes.BoolOp):
            origin = origin.values[0]
        if isinstance(origin, nodes.Attribute):
            return origin.attr.id == "history" and self.is_a(origin.value, CALLBACK) is not False
        for function in ancestors(node):
            if isinstance(function, nodes.FunctionDef | nodes.Lambda) and function.params:
                around = parent(function)
                if isinstance(function, nodes.FunctionDef):
                    event = function.name.id if self.derives_from(around, CALLBACK) else ""
                else:
                    is_named = isinstance(around, nodes.Arg) and around.keyword
                    event = around.text if around and is_named else ""
                if event.startswith("on_") and function.params[-1].name.id == origin.text:
                    return True
        return False

    @cached_property
    def defined(self) -> frozenset[str]:
        """The names of the project's own functions, methods and classes."""
        return frozenset(
            each.name.id
            for source in self._drafts
            for each in walk(source)
            if isinstance(each, nodes.FunctionDef | nodes.ClassDef)
        )

    def may_set(self, name: str) -> bool:
        """Whether the project gives an object of its own such an attribute, option or key."""
        return name in self._own_attributes

    @cached_property
    def _own_attributes(self) -> set[str]:
        found = set()
        for node in (each for source in self._drafts for each in walk(source)):
            if isinstance(node, nodes.Constant) and isinstance(node.value, str):
                found.add(node.value.lstrip("-"))
            elif isinstance(node, nodes.Assign):
                is_in_class = isinstance(parent(node), nodes.ClassDef)
                own = (it.text for it in node.targets if is_in_class or it.text.startswith("self."))
                found.update(each.removeprefix("self.") for each in own)
        return found

    def _is_made_as(self, node: nodes.Node, kind: Kind) -> bool:
        if kind is LAYER and isinstance(node, nodes.Subscript):
            return isinstance(node.value, nodes.Attribute) and node.value.attr.id == "layers"
        if kind is LAYER and isinstance(node, nodes.Name):
            return _loops_over_layers(node)
        member = node.func if isinstance(node, nodes.Call) else node
        if not isinstance(member, nodes.Attribute):
            return False
        # Inference does not see those from the private copy of Keras.
        if kind is METRIC and member is not node:
            return last_name(member.value) == "metrics" and member.attr.id[0].isupper()
        if kind is OPTIMIZER and member.attr.id == "optimizer":
            return bool(self.is_a(member.value, MODEL))
        is_result = member is not node or member.attr.id == "shape"
        return is_result and member.attr.id in _MAKERS.get(kind, ())

    def _members_used(self, node: nodes.Node) -> set[str]:
        """On the same variable in its function, or the same attribute in its class."""
        owners = nodes.ClassDef if isinstance(node, nodes.Attribute) else nodes.FunctionDef
        scope = next((each for each in ancestors(node) if isinstance(each, owners)), node.source)
        if scope not in self._members:
            found = self._members[scope] = {}
            for owner, member in _members_in(scope):
                found.setdefault(dotted_name(owner) or "", set()).add(member)
            found.pop("", None)
        return self._members[scope].get(dotted_name(node) or "", set())


def _loops_over_layers(name: nodes.Name) -> bool:
    around = ancestors(name)
    loops: list[nodes.For | nodes.ForClause] = [x for x in around if isinstance(x, nodes.For)]
    for each in (x for x in around if isinstance(x, nodes.Comprehension)):
        loops += (x for x in children(each) if isinstance(x, nodes.ForClause))
    return any(
        re.search(rf"\b{name.id}\)?$", each.target.text) and _LAYERS.fullmatch(each.iter.text)
        for each in loops
    )


def _members_in(scope: nodes.Node | nodes.Source) -> Iterator[tuple[nodes.Node, str]]:
    for node in walk(scope):
        if isinstance(node, nodes.Attribute):
            yield node.value, node.attr.id
        elif isinstance(node, nodes.Call) and isinstance(node.func, nodes.Attribute):
            keywords = (arg.keyword.id for arg in node.args if arg.keyword)
            yield from ((node.func.value, f"{node.func.attr.id}({each}=)") for each in keywords)
