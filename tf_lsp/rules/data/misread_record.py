"""A record is read otherwise than it was written."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tf_lsp.fixes import editing
from tf_lsp.fixes.fix import Fix, Safety
from tf_lsp.fixes.spelling import spell
from tf_lsp.formats.reading import quoted_name
from tf_lsp.inference.analysis import Analysis
from tf_lsp.models.tensorflow.data.payloads import MisreadBytes
from tf_lsp.models.tensorflow.data.records import MisdeclaredFeature, UnwrittenFeature
from tf_lsp.rules.findings import Finding, Related, Severity
from tf_lsp.rules.registry import rule
from tf_lsp.rules.wording import callee, counted, listing, nearest
from tf_lsp.syntax import nodes
from tf_lsp.syntax.tree import walk

# A key from a file goes into the program only if it needs no escape.
_PLAIN_KEY = re.compile(r"[\w/. -]+")
_CONTENTS = {
    "other": "no picture",
    "raw": "an array's raw bytes",
    "tensor": "a serialized tensor",
    "picture": "a picture",
}
_READERS = {
    "other": "decode_raw",
    "raw": "decode_raw",
    "tensor": "parse_tensor",
    "picture": "decode_image",
}


@rule(
    "misread-record",
    Severity.ERROR,
    raises=("InvalidArgumentError",),
    tracebacks=(
        r"Feature: \S+ \(data type: \w+\) is required but could not be found",
        r"Key: \S+\.\s+(Can't parse serialized Example|Data types don't match)",
        r"Input to DecodeRaw has length \d+ that is not a multiple of",
        r"Could not parse `serialized` as TensorProto|Type mismatch between parsed tensor",
    ),
    fixable=True,
)
def misread_record(
    fact: UnwrittenFeature | MisdeclaredFeature | MisreadBytes, analysis: Analysis
) -> Iterator[Finding]:
    """A TFRecord file is read otherwise than it is written.

    Each feature must be parsed under its key, with its dtype and its number of values. Bytes from
    `tobytes` are read by `decode_raw`, those from `serialize_tensor` by `parse_tensor`, and both
    with the dtype that was written. `decode_raw` may instead give wrong numbers without raising, so
    there it is a warning. The records are those that the same program writes, or the first
    of a file in the project.

    The fixes correct a misspelt key, and change to the reader that fits.

    Wrong on 2.22:

    ```python
    label = tf.train.Feature(int64_list=tf.train.Int64List(value=[3]))
    example = tf.train.Example(features=tf.train.Features(feature={"label": label}))
    with tf.io.TFRecordWriter("one.tfrecord") as writer:
        writer.write(example.SerializeToString())
    for record in tf.data.TFRecordDataset("one.tfrecord"):
        tf.io.parse_single_example(record, {"labels": tf.io.FixedLenFeature([], tf.int64)})
    ```

    Right:

    ```python
    label = tf.train.Feature(int64_list=tf.train.Int64List(value=[3]))
    example = tf.train.Example(features=tf.train.Features(feature={"label": label}))
    with tf.io.TFRecordWriter("one.tfrecord") as writer:
        writer.write(example.SerializeToString())
    for record in tf.data.TFRecordDataset("one.tfrecord"):
        tf.io.parse_single_example(record, {"label": tf.io.FixedLenFeature([], tf.int64)})
    ```
    """
    if isinstance(fact, UnwrittenFeature):
        yield _unwritten(fact)
    elif isinstance(fact, MisdeclaredFeature):
        yield _misdeclared(fact)
    else:
        yield _misread(fact, analysis)


def _at(node: nodes.Node | None, message: str) -> list[Related]:
    return [Related(node, message)] if node else []


def _unwritten(fact: UnwrittenFeature) -> Finding:
    names = listing([f'"{quoted_name(name)[1:-1]}"' for name in fact.names])
    guesses = nearest(fact.name, [x for x in fact.names if _PLAIN_KEY.fullmatch(x)], most=1)
    return Finding(
        fact.node,
        f'The records have no feature "{fact.name}". They are written with {names}.',
        [Fix(f'Use "{name}"', _renamed(fact, name), Safety.UNSAFE) for name in guesses],
        _at(fact.written, "They are written here"),
    )


def _renamed(fact: UnwrittenFeature, name: str) -> list[nodes.Edit]:
    """Only where the key is spelled once, since the parsed dict is read under it too."""
    spelled = [
        x for x in walk(fact.node.source) if isinstance(x, nodes.Constant) and x.value == fact.name
    ]
    return [editing.replace(fact.node, f'"{name}"')] if spelled == [fact.node] else []


def _misdeclared(fact: MisdeclaredFeature) -> Finding:
    written = fact.written
    held, wanted = written.dtype, fact.dtype
    if wanted in (None, held):
        held, wanted = counted(written.values or 0, "value"), str(fact.values)
    return Finding(
        fact.node,
        f'"{fact.name}" is written with {held}, but is declared with {wanted} here.',
        related=_at(written.node, "It is written here"),
    )


def _misread(fact: MisreadBytes, analysis: Analysis) -> Finding:
    written, read, node = fact.written, fact.read, fact.node
    fixes, is_silent = [], read.encoding == "raw"
    if written.encoding != read.encoding:
        reader = _READERS[written.encoding]
        message = (
            f"{callee(node)} reads {_CONTENTS[read.encoding]}, but the record holds"
            f" {_CONTENTS[written.encoding]}. Use `tf.io.{reader}`."
        )
        takes_dtype = "picture" not in (written.encoding, read.encoding)
        spelled = spell(analysis, node, f"tf.io.{reader}") if takes_dtype else None
        if spelled and isinstance(node, nodes.Call) and len(node.args) == 2:
            edits = [editing.replace(node.func, spelled.text), *spelled.edits]
            fixes = (
                [] if node.args[0].keyword else [Fix(f"Use `{spelled.text}`", edits, Safety.UNSAFE)]
            )
    elif written.dtype != read.dtype:
        message = (
            f"{callee(node)} reads {read.dtype}, but the record holds {written.dtype}. Read that,"
            " and cast it afterwards."
        )
    else:
        message = f"This shape has {read.values} values, but the record holds {written.values}."
        is_silent = False
    related = _at(written.node, "The bytes are made here")
    return Finding(node, message, fixes, related, severity=Severity.WARNING if is_silent else None)
