"""One call of a library, as its model sees it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Final, NoReturn, TypeVar

from tf_lsp.api.release import Backend, Version
from tf_lsp.inference.core.events import OperationMade
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.shapes.partial import Shape
from tf_lsp.inference.values.arguments import Arguments
from tf_lsp.inference.values.base import UNKNOWN, Unknown, Value
from tf_lsp.inference.values.calls import ApiCall, Fact
from tf_lsp.inference.values.nests import leaves
from tf_lsp.inference.values.objects import External, Instance
from tf_lsp.inference.values.tensors import Contents, Operation, Tensor, TensorKind, is_keras_tensor

V = TypeVar("V", bound=Value)
# JAX narrows these unless it is told not to.
_WIDE_DTYPES: Final = frozenset({"float64", "int64", "uint64", "complex128"})
_RESHAPES: Final = (
    *("tf.reshape", "keras.ops.reshape", "keras.backend.reshape"),
    "keras.layers.Reshape.__call__",
)


class Abandoned(Exception):
    """The call is a recorded mistake, so its model need not go on."""


class Unmodelled(Abandoned):
    """The call is no mistake, but takes a path that the model does not describe."""


@dataclass(slots=True, eq=False, repr=False)
class Invocation(ApiCall):
    """An `ApiCall` in progress. Its lists and dicts are live until the model returns."""

    run: Run = field(init=False)
    _operation: Operation | None = field(init=False, default=None)

    @property
    def version(self) -> Version:
        return self.run.version

    @property
    def keras3(self) -> bool:
        """Whether Keras 3 answers this call."""
        symbol = self.receiver.symbol if isinstance(self.receiver, Instance) else self.symbol
        return symbol.keras3 if symbol else self.run.api.keras3

    @property
    def backend(self) -> Backend | None:
        """What computes this call; None where that could be any backend of Keras 3."""
        backend = self.run.api.release.backend
        if backend == "tensorflow" or not any(name.startswith("keras.") for name in self.names):
            return "tensorflow"
        is_native = any(name.startswith("keras.BackendTensor.") for name in self.names)
        return backend if self.keras3 or is_native else "tensorflow"

    @property
    def tensor_kind(self) -> TensorKind:
        """That of the real tensors that it makes. In `tf.data`, they are always TensorFlow's."""
        trace = self.context.trace
        in_pipeline = trace is not None and trace.kind == "dataset"
        return "dense" if in_pipeline or self.backend == "tensorflow" else "native"

    @property
    def instance(self) -> Instance:
        """The object of a method or of `__init__`."""
        if not isinstance(self.receiver, Instance):
            raise Abandoned
        return self.receiver

    def receiver_as(self, kind: type[V]) -> V:
        """The object of a method. One that is called through its class has none."""
        if not isinstance(self.receiver, kind):
            self.run.forget(*self.given.values())
            raise Abandoned
        return self.receiver

    def fail(self, fact: Fact) -> NoReturn:
        """Record a mistake and make the result unknown."""
        fact.is_fatal = True
        self.run.note_mistake(fact.node)
        self.run.record(fact)
        raise Abandoned

    def invoke(self, function: Value, *values: Value, **keywords: Value) -> Value:
        """Call a callback."""
        arguments = Arguments.of(self.node, *values, **keywords)
        return self.run.call(function, arguments, self.node)

    def unseen(self) -> Value:
        """Treat the call as one with no model: forget what it was given."""
        handed = [*self.given.values(), *filter(None, [self.receiver])]
        self.run.unseen(self.node, handed, containers=self.symbol is None)
        return UNKNOWN

    def operation(self, *more_inputs: Value) -> Operation:
        """The op that this call makes. It reads all tensors among the arguments, and these."""
        if self._operation is None:
            given = [*filter(None, [self.receiver]), *self.given.values(), *more_inputs]
            inputs = [leaf for value in given for leaf in leaves(value) if _may_be_input(leaf)]
            self._operation = Operation(self.run.heap, self, inputs)
            self.run.announce(OperationMade(self.node, self._operation))
        return self._operation

    def output(
        self,
        dtype: str | None,
        shape: Shape,
        kind: TensorKind = "dense",
        contents: Contents = None,
    ) -> Tensor:
        """One output of `operation()`. An op on a KerasTensor gives a KerasTensor."""
        operation = self.operation()
        if kind == "dense" and any(map(is_keras_tensor, operation.inputs)):
            kind = "keras"
        if kind == "dense":
            kind = self.tensor_kind
        if kind == "native" and dtype in _WIDE_DTYPES:
            dtype = None
        made = Tensor(dtype, shape, kind, operation, self.context.mode, contents)
        if sketching := self.run.sketching:
            is_reshape = self.is_a(*_RESHAPES)
            sketching.name_output(self.node, made, operation.inputs, keeps_layout=not is_reshape)
        return made


def _may_be_input(value: Value) -> bool:
    if isinstance(value, (Unknown, External)):
        return not value.inert
    return isinstance(value, (Tensor, Operation))
