"""Arrays that NumPy reads from files."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

from tf_lsp.formats.arrays import Archive, ArrayFile, StoredValues
from tf_lsp.formats.matlab import MatlabFile
from tf_lsp.formats.tables import TableFile, TableSummary
from tf_lsp.inference.core import files
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import attribute, harmless, model, observe
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.shapes.partial import Sized, join_shapes
from tf_lsp.inference.values.base import PLAIN_DATA, Const, Value, as_str
from tf_lsp.inference.values.calls import Fact
from tf_lsp.inference.values.containers import Dict, Entries, Entry
from tf_lsp.inference.values.objects import LibraryMethod
from tf_lsp.inference.values.tensors import Array
from tf_lsp.inference.values.text import Examples, concatenate, path_text
from tf_lsp.models.numpy.arrays import Labels, TextTable, new_array
from tf_lsp.models.numpy.calling import ints_of, numpy_model, sized
from tf_lsp.models.numpy.dtypes import REAL_KINDS, DTypeKind, dtype_given, kind_of
from tf_lsp.models.numpy.grids import Column, new_grid
from tf_lsp.models.python.files import OpenFile, encoding_of, path_to_read, writes
from tf_lsp.syntax.nodes import Node

_ARCHIVE: Final = "np.lib.npyio.NpzFile"
_VIEWS: Final = ("keys", "values", "items")
_TABLE_OPTIONS: Final = frozenset(
    {"fname", "dtype", "comments", "delimiter", "usecols", "max_rows", "encoding", "unpack"}
    | {"skiprows", "skip_header"}
)


class UnknownKey(Fact):
    """A table has no column, or an archive no array, of this name. `node` asks for it."""

    key: str
    known: tuple[str | int, ...]
    noun: str


class FieldCount(Fact):
    expected: int
    found: int


class TextInNumbers(Fact):
    column: int
    # How this reader skips a header, unless it does so already.
    skipping: str | None


@dataclass(slots=True, eq=False, repr=False)
class OpenArchive(Value):
    arrays: Archive

    @property
    def type_names(self) -> tuple[str, ...]:
        return (_ARCHIVE,)

    def describe(self) -> str:
        return f"NpzFile of {', '.join(self.arrays)}"


def stored_array(call: Invocation, stored: StoredValues) -> Array:
    shape = tuple(Sized(count, call.node) for count in stored.shape)
    labels = stored.census and Labels.counted(stored.census)
    return new_array(call, stored.dtype, shape, labels=labels)


@model("np.load", params="file")
def load(call: Invocation) -> Value:
    path = path_text(path_to_read(call.run, call.value("file")))
    found = files.read_examples(call.run, path, ArrayFile())
    arrays = [each for each in found if isinstance(each, StoredValues)]
    if len(found) == 1:
        return (
            stored_array(call, found[0])
            if isinstance(found[0], StoredValues)
            else OpenArchive(found[0])
        )
    if not arrays or len(arrays) < len(found):
        return PLAIN_DATA
    if isinstance(path, Examples) and len({each.shape for each in arrays}) > 1:
        path.single_out(
            dict(zip(dict.fromkeys(path.examples), (x.shape for x in arrays), strict=True))
        )
    shape = stored_array(call, arrays[0]).shape
    for other in arrays[1:]:
        shape = join_shapes(shape, other.shape)
    dtypes = {each.dtype for each in arrays}
    return new_array(call, dtypes.pop() if len(dtypes) == 1 else None, shape)


@model(f"{_ARCHIVE}.__enter__")
def enter(call: Invocation) -> Value:
    return call.receiver_as(OpenArchive)


@model(f"{_ARCHIVE}.__getitem__")
def member(call: Invocation) -> Value:
    arrays, name = call.receiver_as(OpenArchive).arrays, as_str(call.positional(0))
    if name is None:
        return PLAIN_DATA
    if name.removesuffix(".npy") not in arrays:
        refuse_key(call, call.given.positional[0].node, name, tuple(arrays), "array")
    stored = arrays.get(name.removesuffix(".npy"))
    return stored_array(call, stored) if stored else PLAIN_DATA


def _as_dict(call: Invocation, archive: OpenArchive) -> Dict:
    entries = (
        Entry(Const(name), stored_array(call, each) if each else PLAIN_DATA)
        for name, each in archive.arrays.items()
    )
    return call.run.new_dict(Entries.of(entries))


@attribute(f"{_ARCHIVE}.files")
def names_in_archive(run: Run, archive: OpenArchive, _node: Node) -> Value:
    return run.new_list(map(Const, archive.arrays))


@model(*(f"{_ARCHIVE}.{name}" for name in _VIEWS))
def view_of_archive(call: Invocation) -> Value:
    name = next(each for each in _VIEWS if call.is_a(f"{_ARCHIVE}.{each}"))
    whole = _as_dict(call, call.receiver_as(OpenArchive))
    return call.invoke(LibraryMethod(whole, name, whole.type_names))


@observe("builtins.dict")
def _archive_as_dict(call: Invocation) -> None:
    if isinstance(archive := call.positional(0), OpenArchive) and len(call.given.values()) == 1:
        call.result = _as_dict(call, archive)


def refuse_key(
    call: Invocation, node: Node, key: str, known: tuple[str | int, ...], noun: str
) -> None:
    """Abandons the call, unless a test that could not be decided may keep the key out."""
    if not call.site.branches and not call.site.catches:
        call.fail(UnknownKey(node, key, known, noun))


harmless(f"{_ARCHIVE}.*", f"{_ARCHIVE}.__exit__", result=PLAIN_DATA)


@model("scipy.io.loadmat", params="file_name")
def load_matlab(call: Invocation) -> Value:
    path = path_to_read(call.run, call.value("file_name"))
    arrays = (
        files.read_file(call.run, path, MatlabFile()) if len(call.given.values()) == 1 else None
    )
    if arrays is None:
        return PLAIN_DATA
    entries = (
        Entry(Const(name), stored_array(call, each) if each else PLAIN_DATA)
        for name, each in arrays.items()
    )
    return call.run.new_dict(Entries.of(entries, complete=False)._replace(any_value=None))


writes("scipy.io.savemat", at=0, keywords="file_name")


@observe("np.save", "np.savez", "np.savez_compressed")
def _note_saving(call: Invocation) -> None:
    named = call.given.keywords.get("file")
    path = named.value if named else call.positional(0)
    if not isinstance(path, OpenFile):
        files.note_write(call.run, path)
        added = Const(".npy" if call.is_a("np.save") else ".npz")
        files.note_write(call.run, concatenate([path_text(path), added]))


writes("np.savetxt", "np.ndarray.tofile", "np.ndarray.dump", at=0, keywords="fname file")
writes("np.memmap", "np.lib.format.open_memmap", at=0, keywords="filename")
harmless("np.ndarray.tofile", "np.ndarray.dump", result=PLAIN_DATA)


def _text_table(call: Invocation) -> TableSummary | None:
    path = path_to_read(call.run, call.value("fname"))
    if call.given.is_open or call.binding.extra or call.given.keywords.keys() - _TABLE_OPTIONS:
        return None
    delimiter, encoding = call.string("delimiter"), encoding_of(call.value("encoding"))
    comment = call.string("comments") if call.argument("comments") else "#"
    skipped = (
        0 if call.is_none("skiprows", "skip_header") else call.integer("skiprows", "skip_header")
    )
    is_known = all(
        call.is_none(name) or found is not None
        for name, found in (
            ("delimiter", delimiter),
            ("comments", comment),
            ("max_rows", call.integer("max_rows")),
        )
    )
    if not is_known or skipped is None or encoding is None or call.flag("unpack") is None:
        return None
    table = TableFile(
        delimiter,
        skipped_lines=skipped,
        max_rows=call.integer("max_rows"),
        comment=comment,
        is_quoted=False,
        missing=frozenset([""]),
        encoding=encoding,
    )
    return files.read_file(call.run, path, table)


def _columns(call: Invocation, table: TableSummary, dtype: str) -> list[Column] | None:
    width = len(table.columns)
    positions = range(width) if call.is_none("usecols") else ints_of(call.value("usecols"))
    chosen = [table.columns[n] for n in positions or () if n is not None and -width <= n < width]
    if not positions or len(chosen) < len(positions) or table.is_ragged:
        return None
    for position, summary in zip(positions, chosen, strict=True):
        if call.is_a("np.loadtxt") and summary.kind == "string":
            skipping = None if call.argument("skiprows") else "skiprows=1"
            call.fail(TextInNumbers(call.node, (position or 0) % width, skipping))
    columns = []
    for summary in chosen:
        if summary.kind == "string" and kind_of(dtype) is DTypeKind.FLOAT:
            # `genfromtxt` makes NaN of each text, such as that of a header.
            columns.append(Column.new(call.run, dtype, missing=1))
        elif summary.kind == "bool" or (
            summary.missing and (kind_of(dtype) is not DTypeKind.FLOAT or call.is_a("np.loadtxt"))
        ):
            columns.append(Column.new(call.run, dtype))
        else:
            columns.append(Column.read(call.run, summary).cast(call.run, dtype))
    return columns


@numpy_model("np.loadtxt", "np.genfromtxt", params="fname dtype comments delimiter")
def read_table(call: Invocation) -> Value:
    is_typed = call.argument("dtype") or call.argument("names")
    dtype = dtype_given(call, None if is_typed else "float64")
    table = _text_table(call) if kind_of(dtype) in REAL_KINDS else None
    # NumPy drops an axis of size one.
    if table and table.rows != 1 and (columns := _columns(call, table, str(dtype))):
        rows = sized(table.rows, call.node)
        if call.flag("unpack") and columns[1:]:
            return new_array(call, dtype, (sized(len(columns), call.node), rows))
        shape = (rows, sized(len(columns), call.node)) if columns[1:] else (rows,)
        return new_grid(call.run, call.node, shape, columns)
    chosen = call.items("usecols")
    if dtype and chosen and len(chosen) > 1 and call.flag("unpack") is False:
        return TextTable(dtype, (None, sized(len(chosen), call.node)), call.node)
    return TextTable(dtype, None, call.node)
