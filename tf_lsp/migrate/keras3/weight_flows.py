"""Which expressions may be a weight of Keras, which in Keras 3 is no `tf.Variable` any more.

Inference on the old release tells only that something is a variable, so its origin is followed.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import Final

from tf_lsp.migrate.flows import flows_of, looped_over, reached
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.receivers import LAYER, OPTIMIZER
from tf_lsp.syntax import nodes
from tf_lsp.syntax.mentions import called_name

_LISTS: Final = frozenset(
    f"{kind}{name}"
    for kind in ("", "trainable_", "non_trainable_")
    for name in ("weights", "variables")
)
_OF_LAYERS: Final = frozenset(
    {
        *("kernel", "bias", "gamma", "beta", "embeddings", "moving_mean", "moving_variance"),
        *("recurrent_kernel", "depthwise_kernel", "pointwise_kernel"),
    }
)
_COPIERS: Final = ("list", "tuple", "sorted", "reversed")
# An expression, and how many lists lie around the weights in it.
_Nest = tuple[nodes.Node, int]


class Weights:
    def __init__(self, names: Names) -> None:
        self._receivers, self._flows = names.receivers, flows_of(names)

    def may_be(self, node: nodes.Node) -> bool:
        return self._is_reached((node, 0))

    def may_hold(self, node: nodes.Node) -> bool:
        """One weight, or a list of them."""
        return self.may_be(node) or self._is_reached((node, 1))

    def _is_reached(self, start: _Nest) -> bool:
        return any(self._is_origin(*each) for each in reached([start], self._steps))

    def _is_other(self, node: nodes.Node, depth: int) -> bool:
        seen = self._receivers.traits(node)
        wanted = ("list", "tuple") if depth else ("tf.Variable",)
        return bool(seen) and all(each.isdisjoint(wanted) for each in seen)

    def _is_origin(self, node: nodes.Node, depth: int) -> bool:
        receivers = self._receivers
        if not isinstance(node, nodes.Attribute):
            is_made = called_name(node) == ("variables_of" if depth else "add_weight")
            return is_made or (not depth and node.text.startswith("keras2_layers.variable("))
        name, owner = node.attr.id, node.value
        if self._is_other(node, depth):
            return False
        if not depth and name == "iterations":
            return receivers.may_be(owner, OPTIMIZER)
        if name not in (_LISTS if depth else _OF_LAYERS):
            return False
        if "trainable" in name:
            return receivers.is_a(owner, LAYER) is not False
        return receivers.may_be(owner, LAYER) and not receivers.may_set(name)

    def _steps(self, nest: _Nest) -> Iterator[_Nest]:
        node, depth = nest
        if self._is_other(node, depth):
            return
        match node:
            case nodes.Name() if not depth and (items := looped_over(node)):
                yield items, 1
            case nodes.Subscript(index=nodes.Slice()):
                yield from [(node.value, 1)] * depth
            case nodes.Subscript() if not depth:
                yield node.value, 1
            case nodes.BinOp(op="+") if depth:
                yield from ((node.left, 1), (node.right, 1))
            case nodes.Display() if depth:
                yield from ((each, 0) for each in node.items)
            case nodes.Comprehension() if depth:
                yield node.element, 0
            case nodes.Call(args=(first, *_)) if depth and node.func.text in _COPIERS:
                yield first.value, 1
            case _:
                yield from ((each, depth) for each in self._flows.same_as(node))
                yield from ((each, 0) for each in self._flows.appended(node) if depth)


@lru_cache(maxsize=1)
def weights_of(names: Names) -> Weights:
    return Weights(names)
