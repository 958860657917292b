"""What a sketch needs to know of TensorFlow and Keras: which arguments are inputs, and batches."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import takewhile
from typing import Final, NamedTuple, TypeAlias

from tf_lsp.api.symbols import Symbol
from tf_lsp.inference import journal
from tf_lsp.inference.core import hooks
from tf_lsp.inference.core.callbacks import Closure
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import listen, observe
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.core.sketching import InputKind, batch_first
from tf_lsp.inference.interpreter import attributes
from tf_lsp.inference.interpreter.classes import assumed_base
from tf_lsp.inference.interpreter.naming import note_tensor, with_lost_sizes
from tf_lsp.inference.shapes.partial import Dynamic, product
from tf_lsp.inference.shapes.symbolic import Symbolic, is_lost
from tf_lsp.inference.values.arguments import Arguments
from tf_lsp.inference.values.base import UNKNOWN, Const, Scalar, Unknown, Value
from tf_lsp.inference.values.calls import ApiCall
from tf_lsp.inference.values.dimensions import TensorSpec
from tf_lsp.inference.values.layouts import dims_of
from tf_lsp.inference.values.named import Named, NamedInt
from tf_lsp.inference.values.nests import leaves
from tf_lsp.inference.values.objects import ApiValue, Class, Function, Instance
from tf_lsp.inference.values.state import StateKey
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.models.keras.facts import LayerOutput
from tf_lsp.models.keras.structure import LAYER, MODEL
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import last_name
from tf_lsp.syntax.tree import parent

_TENSORS: Final = (
    *("x", "x1", "x2", "a", "b", "input", "inputs", "input_tensor", "tensor", "value", "values"),
    *("xs", "features", "logits", "labels", "image", "images", "ids", "operands", "tensors"),
)
_SHAPES: Final = ("shape", "input_shape", "batch_shape")
# These are given plain numbers as often as tensors.
_OF_NUMBERS: Final = frozenset(
    {
        *("cast", "to_float", "constant", "convert_to_tensor", "fill", "full", "sqrt", "rsqrt"),
        *("log", "pow", "power", "maximum", "minimum", "ceil", "floor", "stack", "__init__"),
    }
)
_KEEPS_THE_SHAPE: Final = re.compile(
    r"(^|_)(act|activation|nonlinearity|[lp]?relu|gelu|swish|silu|mish|bn|ln|(batch|layer)norm"
    r"|norm|normalizer|normali[sz]ation|dropout|drop_(path|block|connect)|stochastic_depth)"
    r"(_|\d*$)"
)
# As in `conv_bn_relu`.
_RESHAPES: Final = re.compile(
    r"conv|dense|(^|_)(linear|fc|proj)|pool|(?<!drop_)block|(lstm|gru|rnn|cell|head|net|mlp)$"
)
# As in `grad_norm` and `activation_loss`, which measure a tensor.
_MEASURES: Final = re.compile(
    r"(^|_)(compute|calc\w*|global|grad\w*|clip|l[12p]|frobenius|squared?|vector|matrix)_(.*_)?norm$"
    r"|_(loss|penalty|reg\w*|logits?|probs?|values?|stats|mean|var|std|mask|rate)$"
)
_WORD_START: Final = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{3})")
# The library's modules, by the names that programs give them.
_MODULES: Final = {
    **{name: f"keras.{name}" for name in ("layers", "backend", "models", "activations")},
    **{"K": "keras.backend", "KL": "keras.layers", "keras": "keras"},
}


@hooks.uses_of_arguments.register
def uses_of_arguments(call: ApiCall) -> list[tuple[Value, InputKind]]:
    if call.is_a(f"{LAYER}.__call__"):
        given = [each.value for each in call.given.positional[:2]]
        return [(leaf, "tensor") for value in given for leaf in leaves(value)]
    if call.is_a("keras.Input", "tf.placeholder", f"{LAYER}.__init__"):
        return [(call.value(*_SHAPES), "shape")]
    if call.symbol is None or call.symbol.kind == "class" or call.symbol.name in _OF_NUMBERS:
        return []
    given = [each.value for each in map(call.argument, _TENSORS) if each]
    if call.symbol.name == "one_hot":
        given.append(call.value("indices"))
    if call.symbol.name == "einsum":
        given = call.given.values()
    # A setting beside a tensor, or in a list, is more likely a number.
    is_binary = call.accepts("y") or call.accepts("x2")
    uses: list[tuple[Value, InputKind]] = [
        (x, "tensor")
        for each in given
        for x in leaves(each)
        if not (isinstance(x, Named) and x.is_setting and (is_binary or x is not each))
    ]
    shape = call.value("shape")
    return uses if isinstance(shape, Named) and shape.is_number else [*uses, (shape, "shape")]


@hooks.way_into.register
def way_into(layer: Instance, method: str) -> Function | None:
    """Calling a layer runs its `build`, with the shape of the input, and then its `call`."""
    cls = layer.cls
    if method not in ("call", "build") or cls is None or cls.defines("__call__"):
        return None
    own = cls.defines("call")
    return own if isinstance(own, Function) and layer.is_a(LAYER) and layer.constructor else None


@assumed_base.register
def layer_base(run: Run, cls: Class) -> ApiValue | None:
    if cls.api_base or not cls.defines("call"):
        return None
    layer = run.api.lookup(f"tensorflow.{LAYER}")
    return ApiValue(layer, layer.path) if isinstance(layer, Symbol) else None


def repeated(layer: Value) -> Closure:
    """Any number of such layers in a row: what holds after one of them, and after two."""

    def apply(run: Run, arguments: Arguments, node: nodes.Node) -> Value:
        once = run.call(layer, arguments, node)
        return run.join([once, run.call(layer, Arguments.of(node, once), node)])

    return Closure(apply)


class Alternatives(NamedTuple):
    """The rest of a stack, which one path built in one way and another in another."""

    paths: tuple[tuple[Step, ...], ...]


Step: TypeAlias = "Value | Alternatives"


def _join_steps(left: tuple[Step, ...], right: tuple[Step, ...]) -> tuple[Step, ...]:
    pairs = zip(left, right, strict=False)
    shared = sum(1 for _ in takewhile(lambda pair: pair[0] is pair[1], pairs))
    if shared == len(left) == len(right):
        return left
    return (*left[:shared], Alternatives((left[shared:], right[shared:])))


# The layers of a Sequential model, also where conditions and loops of unknown length add them.
STEPS: StateKey[tuple[Step, ...]] = StateKey("steps", (), join=_join_steps, across_cells=True)


def run_steps(
    run: Run,
    steps: tuple[Step, ...],
    x: Value,
    apply: Callable[[Value, Value], Value],
    node: nodes.Node,
) -> Value:
    for step in steps:
        if isinstance(step, Alternatives):
            x = run.join([run_steps(run, path, x, apply, node) for path in step.paths])
            x = with_lost_sizes(x, node) if isinstance(x, Tensor) else x
        else:
            x = apply(step, x)
    return x


def _same_shape(run: Run, arguments: Arguments, _: nodes.Node) -> Value:
    x = next(iter(arguments.values()), UNKNOWN)
    note_tensor(run, x)
    return x if isinstance(x, Tensor) else UNKNOWN


KEEPING_THE_SHAPE: Final = Closure(_same_shape)


@hooks.call_by_name.register
def call_by_name(run: Run, name: str, arguments: Arguments, node: nodes.Node) -> Value | None:
    """A setting such as `activation` or `norm_layer`: a function, a layer, or a layer's class."""
    words = _WORD_START.sub("_", name).lower()
    if not _KEEPS_THE_SHAPE.search(words) or _RESHAPES.search(words) or _MEASURES.search(words):
        return None
    if words in ("act", "norm") and _is_method_of_another(node):  # `agent.act`, `linalg.norm`
        return None
    first = arguments.positional[0].value if arguments.positional else None
    if isinstance(first, Tensor) or (isinstance(first, Named) and not first.is_setting):
        is_reduction = words == "norm" and arguments.keywords.keys() & {"axis", "ord", "keepdims"}
        return None if is_reduction else _same_shape(run, arguments, node)
    is_setting = isinstance(first, Const | Scalar) or (
        isinstance(first, Named) and first.is_setting
    )
    return KEEPING_THE_SHAPE if first is None or is_setting else None


def _is_method_of_another(call: nodes.Node) -> bool:
    callee = call.func if isinstance(call, nodes.Call) else None
    return isinstance(callee, nodes.Attribute) and last_name(callee.value) != "self"


@hooks.member_by_name.register
def member_by_name(run: Run, owner: str, name: str) -> Value | None:
    path = f"tensorflow.{_MODULES[owner]}.{name}" if owner in _MODULES else None
    symbol = run.api.lookup(path) if path else None
    return ApiValue(symbol, symbol.path) if isinstance(symbol, Symbol) else None


@observe("np.prod", "math.prod")
def multiply_named_sizes(call: Invocation) -> None:
    if call.run.sketching and len(call.given.values()) == 1:
        count = product(dims_of(call.positional(0)) or [None])
        if isinstance(count, Symbolic):
            call.result = NamedInt(count)


@observe("np.shape")
def static_shape(call: Invocation) -> None:
    if call.run.sketching and isinstance(x := call.positional(0), Tensor):
        call.result = attributes.get(call.run, x, "shape", call.node)


@observe("keras.activations.get")
def assume_elementwise(call: Invocation) -> None:
    if (
        call.run.sketching
        and isinstance(call.result, Unknown)
        and call.string("identifier") != "glu"
    ):
        call.result = KEEPING_THE_SHAPE


@listen(LayerOutput)
def note_output(run: Run, fact: LayerOutput) -> None:
    made_at = fact.layer.node
    if run.sketching and made_at and made_at.source is run.watched and not fact.layer.is_a(MODEL):
        outputs = run.sketching.outputs
        journal.insert(outputs, made_at, [*outputs.get(made_at, ()), fact.output])


@observe("keras.Input", "tf.placeholder", "tf.TensorSpec")
def name_open_axes(call: Invocation) -> None:
    x, sketching = call.result, call.run.sketching
    if sketching is None or not isinstance(x, Tensor | TensorSpec) or not x.shape:
        return
    statement = parent(call.node) if isinstance(call.node, nodes.Call) else None
    owner = last_name(statement.targets[0]) if isinstance(statement, nodes.Assign) else None
    dims = [
        sketching.new_axis(
            owner or "input", axis, len(x.shape) + (axis == 0), "" if axis else "batch"
        )
        if isinstance(dim, Dynamic) or is_lost(dim)
        else dim
        for axis, dim in enumerate(x.shape)
    ]
    if call.is_a("keras.Input") and isinstance(x.shape[0], Dynamic):
        dims[0] = sketching.batch()
    if isinstance(x, Tensor) and len(dims) > 1 and not isinstance(x.shape[0], int):
        x.roles = batch_first(len(dims))
    x.shape = tuple(dims)
