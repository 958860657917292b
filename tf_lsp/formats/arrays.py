"""NumPy's `.npy` and `.npz` files. What is pickled in them is never read."""

from __future__ import annotations

import ast
import re
import struct
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from math import prod
from typing import IO, BinaryIO, Final, NamedTuple, TypeAlias

from tf_lsp.formats.census import Census, count_numbers, count_texts
from tf_lsp.formats.reading import MAX_READ_BYTES, Reader, quoted_name

_MAGIC: Final = b"\x93NUMPY"
_MAX_HEADER_BYTES: Final = 10_000
_MAX_MEMBERS: Final = 256
_ARRAYS_SHOWN: Final = 4
_MAX_DISTINCT: Final = 100_000
_MAX_MASK_CELLS: Final = 2**21
_MAX_MASK_CLASSES: Final = 64
_CHUNK_ITEMS: Final = 16_384
_DESCRIPTION: Final = re.compile(r"([<>|])([biufcUS])(\d+)")
_KINDS: Final = {"i": "int", "u": "uint", "f": "float", "c": "complex"}
_UNSIZED_KINDS: Final = {"b": "bool", "U": "string", "S": "string"}
_STRUCT_CODES: Final = {
    **{"i1": "b", "i2": "h", "i4": "i", "i8": "q", "u1": "B", "u2": "H", "u4": "I", "u8": "Q"},
    **{"f2": "e", "f4": "f", "f8": "d"},
}


class StoredValues(NamedTuple):
    dtype: str
    shape: tuple[int, ...]
    census: Census | None

    def describe(self) -> str:
        values = f" with {self.census.describe()}" if self.census else ""
        return f"{self.dtype} of shape {self.shape}{values}"


Archive: TypeAlias = Mapping[str, StoredValues | None]


@dataclass(frozen=True)
class ArrayFile(Reader[StoredValues | Archive]):
    """As `np.load`, which goes by the first bytes."""

    def read(self, stream: BinaryIO, size: int) -> StoredValues | Archive | None:
        is_archive = stream.read(2) == b"PK"
        stream.seek(0)
        return _read_archive(stream) if is_archive else _read_array(stream, size, MAX_READ_BYTES)

    def describe(self, summary: StoredValues | Archive) -> str:
        return (
            summary.describe() if isinstance(summary, StoredValues) else describe_archive(summary)
        )


def describe_archive(arrays: Archive) -> str:
    parts = [f"{quoted_name(name)} is {x.describe()}" for name, x in arrays.items() if x]
    return "; ".join(parts) if len(parts) <= _ARRAYS_SHOWN else f"{len(arrays)} arrays"


def _read_archive(stream: BinaryIO) -> Archive | None:
    import zipfile

    arrays, allowance = {}, MAX_READ_BYTES
    if count_members(stream) > _MAX_MEMBERS:
        return None
    with zipfile.ZipFile(stream) as archive:
        # Labels are small, so they get their share of the allowance.
        for member in sorted(archive.infolist(), key=lambda each: each.file_size):
            with archive.open(member) as inner:
                name = member.filename.removesuffix(".npy")
                arrays[name] = _read_array(inner, member.file_size, allowance)
            allowance -= member.file_size
        return {name: arrays[name] for name in (x.removesuffix(".npy") for x in archive.namelist())}


def count_members(stream: BinaryIO) -> int:
    """From the record that ends a zip file, since `zipfile` would load the whole directory."""
    stream.seek(-22, 2)
    signature, count = struct.unpack("<4s6xH10x", stream.read())
    if signature != b"PK\x05\x06":
        raise ValueError("the archive is cut short")
    return int(count)


def _read_array(stream: IO[bytes], size: int, allowance: int) -> StoredValues | None:
    start = stream.read(8)
    if not start.startswith(_MAGIC):
        return None
    length = int.from_bytes(stream.read(2 if start[6] == 1 else 4), "little")
    if length > _MAX_HEADER_BYTES:
        return None
    header = ast.literal_eval(stream.read(length).decode("latin-1"))
    shape, found = tuple(map(int, header["shape"])), _DESCRIPTION.fullmatch(str(header["descr"]))
    if found is None or min(shape, default=1) < 1:
        return None
    order, kind, width = found[1].replace("|", "<"), found[2], int(found[3])
    item_size, count = width * 4 if kind == "U" else width, prod(shape)
    if size - stream.tell() < count * item_size:
        return None
    dtype = f"{_KINDS[kind]}{8 * width}" if kind in _KINDS else _UNSIZED_KINDS[kind]
    code = f"{item_size}s" if dtype == "string" else _STRUCT_CODES.get(f"{kind}{width}")
    # Labels and ids have one axis or two. With more it may be a mask, which has few classes.
    is_mask = len(shape) > 2
    if not code or not shape or size > allowance or (is_mask and count > _MAX_MASK_CELLS):
        return StoredValues(dtype, shape, None)
    limit = _MAX_MASK_CLASSES if is_mask else _MAX_DISTINCT
    return StoredValues(dtype, shape, census_in(stream, struct.Struct(order + code), count, limit))


def census_in(
    stream: IO[bytes], item: struct.Struct, count: int, limit: int = _MAX_DISTINCT
) -> Census | None:
    counts: Counter[tuple[float | bytes]] = Counter()
    for start in range(0, count, _CHUNK_ITEMS):
        counts.update(item.iter_unpack(stream.read(min(_CHUNK_ITEMS, count - start) * item.size)))
        if len(counts) > limit:
            return None
    numbers = {value: n for (value,), n in counts.items() if not isinstance(value, bytes)}
    texts = {value.hex(): n for (value,), n in counts.items() if isinstance(value, bytes)}
    census = count_texts(texts) if texts else count_numbers(numbers)
    return census and census._replace(categories=None)
