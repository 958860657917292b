"""What the tracing models record."""

from __future__ import annotations

from typing import Literal, TypeAlias

from tf_lsp.inference.values.arguments import Argument
from tf_lsp.inference.values.base import Value
from tf_lsp.inference.values.calls import ApiCall, Fact
from tf_lsp.inference.values.context import Loop
from tf_lsp.inference.values.dimensions import TensorSpec
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.models.tensorflow.tracing.replacing import Replacement
from tf_lsp.syntax.nodes import Node


class RepeatedCreation(Fact):
    """Tracing the function again makes a variable again. `node` makes it, or makes its layer."""

    call: Node
    # Keras 3 builds the layers inside a layer of the user's where `tf.function` does not see it.
    is_unnoticed: bool = False


class LateCreation(Fact):
    """A later trace makes the variables of a new model or optimizer, the argument at `node`."""

    call: Node
    first_call: Node


class FreshLayer(Fact):
    """A layer with weights is made and applied in a layer's `call`, which does not keep it."""

    layer: Instance
    # The `fit`, or the `tf.function` call, that traces it more than once.
    traced_by: Node | None


class PrintedPlaceholder(Fact):
    """Python's `print` is given a traced tensor, or text that is made from one."""

    call: ApiCall


class KeptPlaceholder(Fact):
    """A traced tensor is appended to a Python list, which then has `count` items."""

    count: Value


class ValueNeeded(Fact):
    """A library, called at `node`, needs the value of the traced tensor that `subject` spells."""

    subject: Node


class TensorAsText(Fact):
    """What is called at `node` needs a Python string, and `subject` spells an eager tensor."""

    subject: Node
    # The method of strings that is asked of the tensor itself.
    method: str = ""


class AlreadyValue(Fact):
    """`.numpy` is asked of what `numpy_function`, at `handed_by`, has already converted."""

    handed_by: Node


class UndeclaredResult(Fact):
    """The function of `py_function` or its kin returns something else than `Tout` declares."""

    declared: Argument
    returned: str
    is_dtype: bool = False


Effect: TypeAlias = Literal["random", "clock", "print", "counter", "state", "append", "iterator"]


class FrozenEffect(Fact):
    """Python code ran while tracing, and `repeat` uses the trace without running it again."""

    effect: Effect
    original: Fact
    repeat: Node | None


class StaleCapture(Fact):
    """The call uses a trace that was made when a Python value had another value."""

    name: str
    traced_at: Node


class Retrace(Fact):
    """A Python number differs from call to call. `node` is the argument."""

    call: ApiCall
    argument: Argument
    function: Value  # what is traced


class WrappedInLoop(Fact):
    """Each pass makes a new `tf.function`, at `node`, to call it once."""

    loop: Loop


class SignatureConflict(Fact):
    """An argument does not fit the `input_signature`. `node` is the argument."""

    given: Tensor
    is_tensor: bool
    spec: TensorSpec
    aspect: Literal["dtype", "shape"]


class AppendInGraphLoop(Fact):
    """A list from outside a loop that AutoGraph converts gets a tensor from inside it."""

    loop: Loop
    made: Node  # the list
    item: Tensor


class UnboundBeforeLoop(Fact):
    """A loop that AutoGraph converts, at `node`, binds names that have no value before it."""

    names: tuple[str, ...]
    is_over_dataset: bool


class ChangedInLoop(Fact):
    """A loop that AutoGraph converts computes the name at `node` from its value before the loop."""

    loop: Loop
    before: Tensor
    after: Tensor


class SpentTape(Fact):
    tape: Instance
    first_use: Node


class UntrackableArgument(Fact):
    """`watch` or `gradient` is given NumPy arrays, or `watch` the variables of Keras 3."""

    call: ApiCall
    value: Value


class NoGradient(Fact):
    """`tape.gradient`, at `node`, gives None for all its sources, or for `source`."""

    call: ApiCall
    tape: Instance


class IntegerSource(NoGradient):
    source: Tensor
    written: Node


class UnwatchedSource(NoGradient):
    source: Tensor
    written: Node


class ReplacedSource(NoGradient):
    """The source was a variable until this assignment made it a plain tensor."""

    assignment: Replacement


class Unrecorded(NoGradient):
    """`work` lies on the way from the sources to the target, and ran outside the tape."""

    work: Node


class CutPath(NoGradient):
    cut: Node
    by: Literal["numpy", "variable", "assignment", "op", "nothing", "order", "empty"]
