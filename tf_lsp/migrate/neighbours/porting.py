"""One pass over each file for all the ports of this package."""

from __future__ import annotations

from collections.abc import Iterator

from tf_lsp.api import behaviours
from tf_lsp.migrate.keras3.calls import keywords_of
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.neighbours import others, tables
from tf_lsp.migrate.neighbours.arguments import port_arguments
from tf_lsp.migrate.neighbours.calls import named_calls
from tf_lsp.migrate.neighbours.signatures import REFUSED
from tf_lsp.migrate.neighbours.sites import Edits, Site
from tf_lsp.migrate.renaming import Changes, change, is_for_another_release
from tf_lsp.migrate.results import Remark, place_of
from tf_lsp.migrate.route import Route
from tf_lsp.syntax.tree import walk


def port_neighbours(route: Route, names: Names) -> Changes:
    if route.target.tensorflow not in behaviours.NEWEST_NEIGHBOURS:
        return
    for draft, file in names.files.items():
        found = (tuple(each) for each in _ports(Site(route, names, file)) if each)
        # Several uses may ask for the same edit.
        yield from ((draft, change(list(edits))) for edits in dict.fromkeys(found))


def _ports(site: Site) -> Iterator[Edits]:
    for call, name in named_calls(site.names, site.file):
        found = [
            *port_arguments(site, call, name),
            *tables.port_table_call(site, call, name),
            others.port_call(site, call, name),
        ]
        # One at a time, as two may touch the same argument.
        if (first := next(filter(None, found), None)) and not is_for_another_release(call):
            yield first
    has_tables = "pandas" in site.names.imported
    for node in walk(site.file.source):
        yield from others.port_syntax(site, node)
        yield from tables.port_table_syntax(site, node) if has_tables else ()


def refused_keywords(route: Route, names: Names) -> Iterator[Remark]:
    if route.target.tensorflow not in behaviours.NEWEST_NEIGHBOURS:
        return
    for draft, file in names.files.items():
        for call, name in named_calls(names, file):
            for keyword in sorted(keywords_of(call).keys() & REFUSED.get(name, "").split()):
                cause = f"Today's `{name.rpartition('.')[2]}` does not take `{keyword}=`"
                yield Remark(cause, "Port it by hand.", place_of(draft, call.span.start))
