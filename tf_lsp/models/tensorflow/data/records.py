"""The `Example` records that a program writes or finds on disk, and how it reads them."""

from __future__ import annotations

from typing import Final, NamedTuple

from tf_lsp.formats.tf_records import RecordFile, StoredFeature
from tf_lsp.inference import journal
from tf_lsp.inference.core import files
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import model, observe
from tf_lsp.inference.values.base import (
    NONE,
    PLAIN_DATA,
    SOME_STR,
    Provenance,
    Scalar,
    Unknown,
    Value,
    as_str,
)
from tf_lsp.inference.values.calls import ApiCall, Fact
from tf_lsp.inference.values.containers import Dict, Sequence, known_items
from tf_lsp.inference.values.nests import leaves, string_keys
from tf_lsp.inference.values.objects import Instance, LibraryMethod
from tf_lsp.inference.values.state import StateKey, keep, ordered_union
from tf_lsp.inference.values.tensors import Array, Tensor
from tf_lsp.inference.values.text import path_text
from tf_lsp.models.tensorflow.data.datasets import DATASET
from tf_lsp.models.tensorflow.data.lineage import last_change
from tf_lsp.models.tensorflow.data.payloads import Payload, differ, hold_payload, value_count
from tf_lsp.syntax.nodes import Node

_LISTS: Final = {"bytes_list": "string", "float_list": "float32", "int64_list": "int64"}
_MESSAGES: Final = ("Example", "Features", "Feature", "BytesList", "FloatList", "Int64List")
_PLAIN: Final = "tf.io.RecordPart"
_SERIALIZE: Final = f"{_PLAIN}.SerializeToString"
_TO_BYTES: Final = ("np.ndarray.tobytes", "np.ndarray.tostring")
_WRITERS: Final = ("tf.io.TFRecordWriter", "tf.python_io.TFRecordWriter")
_ENCODERS: Final = tuple(f"tf.{x}.encode_{y}" for x in ("io", "image") for y in ("png", "jpeg"))
_SELECTIONS: Final = tuple(f"{DATASET}.{name}" for name in ("take", "skip", "batch", "shard"))
_MOST_RECORDS: Final = 16
_MOST_FILES: Final = 4


class _Plain(Unknown):
    """A writer or a protocol buffer. To all other models, it is data that is not known."""

    __slots__ = ("made", "may_have_changed")

    def __init__(self, made: ApiCall) -> None:
        super().__init__("a record, or its writer", inert=True)
        self.made = made
        self.may_have_changed = False

    @property
    def type_names(self) -> tuple[str, ...]:
        return (_PLAIN,)

    def member(self, name: str) -> Value:
        if name in ("write", "SerializeToString"):
            return LibraryMethod(self, name, self.type_names)
        journal.alter(self, "may_have_changed", True)
        return PLAIN_DATA


class Feature(NamedTuple):
    # None for a file that the program only reads.
    node: Node | None
    dtype: str
    values: int | None
    payload: Payload | None


class _Record(NamedTuple):
    path: Value
    node: Node | None
    # None stands for a feature, or for all of them, that is not known.
    features: tuple[tuple[str, Feature | None], ...] | None


class UnwrittenFeature(Fact):
    """`node` is a key that the records do not have."""

    name: str
    written: Node | None
    names: tuple[str, ...]


class MisdeclaredFeature(Fact):
    """`node` declares another dtype, or another number of values, than is written."""

    name: str
    written: Feature
    dtype: str | None
    values: int | None


_WRITTEN: StateKey[tuple[_Record, ...]] = StateKey(
    "written records", (), join=ordered_union, forget=keep
)


@model(*_WRITERS, *(f"tf.train.{name}" for name in _MESSAGES))
def construct(call: Invocation) -> Value:
    if call.is_a(*_WRITERS):
        files.note_write(call.run, _path_of(call))
    return _Plain(call)


def _path_of(writer: ApiCall) -> Value:
    return writer.value("path") if writer.argument("path") else writer.positional(0)


@model(*_TO_BYTES)
def to_bytes(call: Invocation) -> Value:
    return Scalar("bytes", Provenance(_TO_BYTES[0], call.node, call.receiver))


@model(_SERIALIZE)
def serialize(call: Invocation) -> Value:
    return Scalar("bytes", Provenance(_SERIALIZE, call.node, call.receiver))


@model("tf.io.serialize_tensor", "tf.serialize_tensor")
def serialize_tensor(call: Invocation) -> Value:
    return call.output("string", ())


def _setting(message: Value | None, name: str) -> Value | None:
    """A field of a protocol buffer that has not been changed since it was made."""
    if not isinstance(message, _Plain) or message.may_have_changed:
        return None
    given = message.made.argument(name)
    return given.value if given else None


def _payload(value: Value) -> Payload | None:
    source = value.provenance
    subject = source.subject if source else None
    if source and source.name in _TO_BYTES and isinstance(subject, Array):
        return Payload("raw", source.node, subject.dtype, value_count(subject))
    made = subject.op.call if isinstance(subject, Tensor) and subject.op else None
    if made and made.is_a("tf.io.serialize_tensor", "tf.serialize_tensor"):
        held = made.value("tensor")
        return Payload(
            "tensor", made.node, held.dtype if isinstance(held, Tensor | Array) else None
        )
    return Payload("picture", made.node) if made and made.is_a(*_ENCODERS) else None


def _feature(message: Value) -> Feature | None:
    for name, dtype in _LISTS.items():
        values = _setting(_setting(message, name), "value")
        if values and isinstance(message, _Plain):
            items = known_items(values) or ()
            count = values.items.length if isinstance(values, Sequence) else None
            if isinstance(values, Array) and len(values.shape or ()) == 1:
                count = value_count(values)
            return Feature(
                message.made.node, dtype, count, _payload(items[0]) if len(items) == 1 else None
            )
    return None


@model(f"{_PLAIN}.write")
def write(call: Invocation) -> Value:
    writer, source, run = call.receiver, call.positional(0).provenance, call.run
    opened = writer.made if isinstance(writer, _Plain) else None
    example = source.subject if source and source.name == _SERIALIZE else None
    given = _setting(_setting(example, "features"), "feature")
    features = None
    if isinstance(given, Dict) and (keys := string_keys(given)) and given.entries.complete:
        features = tuple((key, _feature(given.get(key) or NONE)) for key in keys)
    before = run.world.get(_WRITTEN)
    if opened and before is not None:
        record = _Record(_path_of(opened), call.node, features)
        after = ordered_union(before, (record,))
        run.set(run.world, _WRITTEN, after if len(after) <= _MOST_RECORDS else None)
    return NONE


def _is_same_path(left: Value, right: Value) -> bool:
    if (text := as_str(path_text(left))) is not None:
        return text == as_str(path_text(right))
    return left is right and left.type_names == ("str",) and left is not SOME_STR


def _record_behind(call: Invocation, serialized: Value) -> _Record | None:
    """What the program has written to the file, if that is of one form."""
    taken = serialized.op.call if isinstance(serialized, Tensor) and serialized.op else None
    source = last_change(taken.receiver, *_SELECTIONS) if taken else None
    if source is None or not source.is_a("tf.data.TFRecordDataset"):
        return None
    paths = list(leaves(source.value("filenames")))
    written = call.run.world.get(_WRITTEN) or ()
    records = [x for x in written if any(_is_same_path(x.path, path) for path in paths)]
    if not records:
        return _record_on_disk(call, source)
    return records[0] if all(x.features == records[0].features for x in records) else None


def _record_on_disk(call: Invocation, source: ApiCall) -> _Record | None:
    compression = "" if source.is_none("compression_type") else source.string("compression_type")
    if compression not in ("", "GZIP"):
        return None
    reader, paths = RecordFile(bool(compression)), list(leaves(source.value("filenames")))
    found = [files.read_examples(call.run, path, reader) for path in paths[:_MOST_FILES]]
    stored = [each for some in found for each in some]
    if not stored or not all(found) or any(each != stored[0] for each in stored):
        return None
    return _Record(NONE, None, tuple((name, x and _as_written(x)) for name, x in stored[0].items()))


def _as_written(stored: StoredFeature) -> Feature:
    payload = Payload("picture", None) if stored.is_picture else None
    if stored.is_picture is False:
        payload = Payload("other", None, None, stored.length)
    return Feature(None, stored.dtype, stored.values, payload)


@observe(
    *("tf.io.parse_single_example", "tf.parse_single_example"),
    *("tf.io.parse_example", "tf.parse_example"),
)
def _check_features(call: Invocation) -> None:
    record, wanted = _record_behind(call, call.value("serialized")), call.value("features")
    if not (record and record.features and isinstance(wanted, Dict)):
        return
    written, parsed = dict(record.features), call.result
    for entry in wanted.entries.known.values():
        name, declared = as_str(entry.key), entry.value
        tensor = parsed.get(name) if name and isinstance(parsed, Dict) else None
        made = declared.constructor if isinstance(declared, Instance) else None
        if not (name and made and isinstance(tensor, Tensor) and tensor.op):
            continue
        is_fixed = tensor.kind == "dense"
        if name not in written and is_fixed and len(made.given.values()) == 2:
            place = entry.key_node or made.node
            call.fail(UnwrittenFeature(place, name, record.node, tuple(written)))
        if feature := written.get(name):
            count = _declared_count(call, tensor) if is_fixed else None
            if tensor.dtype not in (None, feature.dtype) or differ(count, feature.values):
                call.fail(MisdeclaredFeature(made.node, name, feature, tensor.dtype, count))
            hold_payload(call, tensor, feature.payload)


def _declared_count(call: ApiCall, tensor: Tensor) -> int | None:
    is_single = call.is_a("tf.io.parse_single_example", "tf.parse_single_example")
    return value_count(tensor) if is_single else None
