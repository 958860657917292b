"""String ops, and the reading and parsing of files and records."""

from __future__ import annotations

from tf_lsp.inference.core.registry import harmless
from tf_lsp.inference.shapes import partial as shapes
from tf_lsp.inference.shapes.partial import Shape
from tf_lsp.inference.values.base import NONE, PLAIN_DATA, UNKNOWN, Value
from tf_lsp.inference.values.containers import Dict, Entries, Items, Sequence
from tf_lsp.inference.values.layouts import dims_of, dtype_named
from tf_lsp.inference.values.objects import Instance
from tf_lsp.inference.values.tensors import DType
from tf_lsp.models.arrays.operands import Operand, operand_of
from tf_lsp.models.tensorflow.ops.call import OpCall, op
from tf_lsp.models.tensorflow.ops.reductions import reduced_shape

harmless(
    *(f"tf.io.{kind}Feature.__init__" for kind in ("FixedLen", "VarLen", "FixedLenSequence")),
    result=NONE,
)
harmless(*(f"tf.compat.as_{kind}" for kind in ("bytes", "str", "text")), result=PLAIN_DATA)


def _text(call: OpCall) -> Operand:
    names = ("input", "string_tensor", "inputs", "input_bytes", "bytes", "records", "serialized")
    return call.tensor(*names, dtypes=["string"])


def _define_map(name: str, dtype: str) -> None:
    op(f"tf.strings.{name}")(lambda call: call.output(dtype, _text(call).shape))


for _name in ("lower", "upper", "strip", "regex_replace"):
    _define_map(_name, "string")
_define_map("length", "int32")
_define_map("regex_full_match", "bool")
_define_map("to_hash_bucket_fast", "int64")


@op("tf.strings.to_number", "tf.string_to_number")
def to_number(call: OpCall) -> Value:
    return call.output(call.dtype("out_type"), _text(call).shape)


@op("tf.strings.as_string", "tf.as_string")
def as_string(call: OpCall) -> Value:
    return call.output("string", call.tensor("input").shape)


@op("tf.strings.substr")
def substr(call: OpCall) -> Value:
    _text(call)
    return call.output("string", None)


@op("tf.strings.format")
def format_text(call: OpCall) -> Value:
    return call.output("string", ())


@op("tf.strings.join", "tf.string_join")
def join(call: OpCall) -> Value:
    """Scalars are repeated to the shape of the other parts."""
    parts = call.tensors("inputs")
    if not parts or any(x.shape is None for x in parts):
        return call.output("string", None)
    arrays = [x for x in parts if x.shape]
    return call.output("string", call.same_shape(*arrays) if arrays else ())


@op("tf.strings.reduce_join", "tf.reduce_join")
def reduce_join(call: OpCall) -> Value:
    return call.output("string", reduced_shape(call, _text(call)))


@op("tf.io.read_file", "tf.read_file")
def read_file(call: OpCall) -> Value:
    call.tensor("filename", rank=0, dtypes=["string"])
    return call.output("string", ())


@op("tf.io.decode_raw", "tf.decode_raw")
def decode_raw(call: OpCall) -> Value:
    x, length = _text(call), None if call.has("fixed_length") else call.open_dim
    return call.output(call.dtype("out_type"), None if x.shape is None else (*x.shape, length))


@op("tf.audio.decode_wav")
def decode_wav(call: OpCall) -> Value:
    wanted = (call.integer(name) for name in ("desired_samples", "desired_channels"))
    shape = tuple(count if count and count > 0 else None for count in wanted)
    parts = [call.output("float32", shape), call.output("int32", ())]
    return Sequence("tuple", Items.of(parts), ("audio", "sample_rate"), "DecodeWav")


@op("tf.io.decode_csv", "tf.decode_csv")
def decode_csv(call: OpCall) -> Value:
    records, defaults = _text(call), call.items("record_defaults")
    if defaults is None:
        return call.unseen()
    dtypes = (_column_dtype(call, each) for each in defaults)
    return call.run.new_list([call.output(dtype, records.shape) for dtype in dtypes], call.node)


def _column_dtype(call: OpCall, default: Value) -> str | None:
    return default.name if isinstance(default, DType) else operand_of(default, call.node).dtype


def _parsed(call: OpCall, feature: Value, batch: Shape) -> Value:
    declared = feature.constructor if isinstance(feature, Instance) else None
    if declared is None or not isinstance(feature, Instance):
        return UNKNOWN
    if feature.is_a("tf.io.VarLenFeature", "tf.VarLenFeature"):
        dtype = declared.value("dtype") if declared.argument("dtype") else declared.positional(0)
        return call.output(dtype_named(dtype), None, "sparse")
    if not feature.is_a("tf.io.FixedLenFeature", "tf.FixedLenFeature"):
        return UNKNOWN
    shape, dtype = (
        declared.value(name) if declared.argument(name) else declared.positional(index)
        for index, name in enumerate(("shape", "dtype"))
    )
    dims = shapes.sizes_only(dims_of(shape, declared.node))
    is_known = batch is not None and dims is not None and -1 not in dims
    return call.output(dtype_named(dtype), (*(batch or ()), *(dims or ())) if is_known else None)


@op(
    *("tf.io.parse_single_example", "tf.parse_single_example"),
    *("tf.io.parse_example", "tf.parse_example"),
    replay=False,
)
def parse_example(call: OpCall) -> Value:
    features = call.value("features")
    is_single = call.is_a("tf.io.parse_single_example", "tf.parse_single_example")
    batch = () if is_single else _text(call).shape
    if not isinstance(features, Dict):
        return UNKNOWN
    parsed = (
        entry._replace(value=_parsed(call, entry.value, batch))
        for entry in features.entries.known.values()
    )
    return call.run.new_dict(Entries.of(parsed, complete=features.entries.complete))
