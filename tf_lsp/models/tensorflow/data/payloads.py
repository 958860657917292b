"""What the bytes of a record's feature hold, and whether they are decoded as that."""

from __future__ import annotations

from typing import Final, Literal, NamedTuple

from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import observe
from tf_lsp.inference.shapes.partial import product, size
from tf_lsp.inference.values.base import (
    Value,
)
from tf_lsp.inference.values.calls import Fact
from tf_lsp.inference.values.layouts import dtype_named, layout_of
from tf_lsp.inference.values.state import StateKey, keep
from tf_lsp.inference.values.tensors import Tensor
from tf_lsp.syntax.nodes import Node

Encoding = Literal["raw", "tensor", "picture", "other"]

_DECODERS: Final[dict[str, Encoding]] = {
    **dict.fromkeys(("tf.io.decode_raw", "tf.decode_raw"), "raw"),
    **dict.fromkeys(("tf.io.parse_tensor", "tf.parse_tensor"), "tensor"),
    **{f"tf.{x}.decode_{y}": "picture" for x in ("io", "image") for y in ("png", "jpeg", "image")},
}


class Payload(NamedTuple):
    """What a feature's bytes hold. On disk, what is no picture is "other", and counted in bytes."""

    encoding: Encoding
    node: Node | None
    dtype: str | None = None
    values: int | None = None


class MisreadBytes(Fact):
    """`node` reads bytes as another encoding, dtype or number of values than they hold."""

    written: Payload
    read: Payload


# On an op: what is in those of its results that hold the bytes of a feature, or their values.
_PAYLOADS: StateKey[tuple[tuple[Tensor, Payload], ...]] = StateKey("payloads", (), forget=keep)


def value_count(value: Value) -> int | None:
    shape = layout_of(value).shape
    return None if shape is None else size(product(shape))


def differ(left: object, right: object) -> bool:
    return left is not None and right is not None and left != right


def hold_payload(call: Invocation, tensor: Value, payload: Payload | None) -> None:
    if payload and isinstance(tensor, Tensor) and tensor.op:
        call.run.set(tensor.op, _PAYLOADS, (*(tensor.op.get(_PAYLOADS) or ()), (tensor, payload)))


def _payload_in(value: Value) -> Payload | None:
    held = value.op.get(_PAYLOADS) if isinstance(value, Tensor) and value.op else None
    return next((payload for tensor, payload in held or () if tensor is value), None)


@observe(*_DECODERS)
def _check_decoding(call: Invocation) -> None:
    written = _payload_in(call.value("input_bytes", "bytes", "serialized", "contents"))
    if written is None:
        return
    encoding = next(_DECODERS[name] for name in call.names if name in _DECODERS)
    read = Payload(encoding, call.node, dtype_named(call.value("out_type")))
    if written.encoding == "other" and encoding != "picture":
        # Its dtype is whatever it is read as.
        bits = "".join(filter(str.isdigit, read.dtype or ""))
        is_counted = encoding == "raw" and bits and not call.argument("fixed_length")
        count = written.values * 8 // int(bits) if written.values and is_counted else None
        written = Payload(encoding, None, read.dtype, count)
    is_recast = differ(read.dtype, written.dtype) and not call.run.mentions("bitcast")
    if encoding != written.encoding or is_recast:
        call.fail(MisreadBytes(call.node, written, read))
    if isinstance(call.result, Tensor) and len(call.result.shape or ()) == 1 and written.dtype:
        hold_payload(call, call.result, written)


@observe("tf.reshape")
def _check_size(call: Invocation) -> None:
    given = call.value("tensor")
    written = _payload_in(given)
    is_decoded = isinstance(given, Tensor) and given.dtype != "string"
    if written and is_decoded and differ(count := value_count(call.result), written.values):
        call.fail(MisreadBytes(call.node, written, written._replace(values=count)))
