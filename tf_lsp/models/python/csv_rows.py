"""The readers of the `csv` module."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from tf_lsp.formats.lines import RowFile
from tf_lsp.inference.core import files
from tf_lsp.inference.core.invocation import Invocation
from tf_lsp.inference.core.registry import model
from tf_lsp.inference.core.run import Run
from tf_lsp.inference.values.base import PLAIN_DATA, SOME_STR, Const, Lost, Unknown, Value, is_plain
from tf_lsp.inference.values.containers import MAX_ITEMS, Entries, Entry, Items, Sequence
from tf_lsp.inference.values.objects import LibraryMethod
from tf_lsp.inference.values.tally import Tally
from tf_lsp.inference.values.text import Examples, each_of
from tf_lsp.models.python.files import OpenFile, encoding_of

_READER: Final = "csv.Reader"


class RowReader(Unknown):
    """To all but the models here, it is data about which nothing is known."""

    __slots__ = ("delimiter", "file", "has_names")

    def __init__(self, file: OpenFile, delimiter: str, *, has_names: bool) -> None:
        super().__init__("the rows of a file", inert=True)
        self.file, self.delimiter, self.has_names = file, delimiter, has_names

    @property
    def type_names(self) -> tuple[str, ...]:
        return (_READER,)

    def parts(self) -> Iterable[Value]:
        return (self.file,)

    def join(self, other: Value, lost: Lost) -> Value | None:
        lost += (self, other)
        return PLAIN_DATA if is_plain(other) else None

    def member(self, name: str) -> Value:
        is_next = name in ("__next__", "next")
        return LibraryMethod(self, "__next__", self.type_names) if is_next else PLAIN_DATA


@model("csv.reader", "csv.DictReader")
def make_reader(call: Invocation) -> Value:
    file, options = call.positional(0), dict(call.given.keywords)
    given, quote = options.pop("delimiter", None), options.pop("quotechar", None)
    delimiter = getattr(given.value, "value", None) if given else ","
    is_default = not options and (quote is None or getattr(quote.value, "value", None) == '"')
    is_followed = is_default and len(call.given.positional) == 1 and not call.given.is_open
    if not (isinstance(file, OpenFile) and isinstance(delimiter, str) and is_followed):
        call.run.forget(file)
        return PLAIN_DATA
    return RowReader(file, delimiter, has_names=call.is_a("csv.DictReader"))


@model(f"{_READER}.__next__")
def next_row(call: Invocation) -> Value:
    reader = call.receiver_as(RowReader)
    reader.file.skip_line(call.run)
    if reader.has_names:
        call.run.forget(reader.file)
    return PLAIN_DATA


@model(f"{_READER}.__iter__")
def rows(call: Invocation) -> Value:
    run, reader = call.run, call.receiver_as(RowReader)
    skipped, encoding = reader.file.read_on(run), encoding_of(reader.file.encoding)
    if skipped is None or encoding is None:
        return PLAIN_DATA
    form = RowFile(encoding, reader.delimiter, skipped, reader.has_names)
    table = files.read_file(run, reader.file.path, form)
    if table is None:
        return PLAIN_DATA
    some = [Examples(column.examples) for column in table.columns]
    every = [each_of(x.every) if x.every else Examples(x.examples) for x in table.columns]
    element, each = (_row(run, table.names, cells, table.width) for cells in (some, every))
    tally = Tally.of(each.frozen(), table.total)
    return Sequence("iterator", reader.file.remaining(element, tally))


def _row(run: Run, names: tuple[str, ...] | None, cells: Iterable[Value], width: int) -> Value:
    if width >= MAX_ITEMS:
        return PLAIN_DATA if names else run.new_list(Items.like(SOME_STR, width))
    if names is None:
        return run.new_list(cells)
    return run.new_dict(Entries.of(map(Entry, map(Const, names), cells)))
