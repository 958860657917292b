"""The list that a migration ends with. It reads well as plain text and as Markdown."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from tf_lsp.migrate.results import Leftover, Migration, Place

_MOST_NAMED = 3


def plain_place(place: Place) -> str:
    cell = "" if place.cell is None else f":code cell {place.cell + 1}"
    row = f":{place.row}" if place.row else ""
    return f"{place.path.name if place.path else 'untitled'}{cell}{row}"


def report_text(migration: Migration, show: Callable[[Place], str] = plain_place) -> str:
    parts = [migration.route] if migration.route else []
    if command := migration.install_command:
        parts.append(f"Install beside TensorFlow {migration.target}:\n\n    {command}")
    if migration.notes:
        parts.append(f"Worth a look:\n\n{_entries(migration.notes, show)}")
    if migration.leftovers:
        parts.append(f"Left to do by hand:\n\n{_entries(migration.leftovers, show)}")
    else:
        parts.append("Nothing is left to do by hand.")
    if newest := migration.newest_release:
        advice = f"migrate the original code with `--to {newest}`"
        which = "on which the project would run"
        if not migration.runs_on_newest:
            which = "that has all the names which the project uses"
        parts.append(
            f"The newest release {which} is TensorFlow {newest}: "
            f"{advice if newest.is_2x else 'use the original code there'}.{_losses(migration)}"
        )
    return "\n\n".join(parts) + "\n"


def _losses(migration: Migration) -> str:
    if migration.lost_next is None:
        return ""
    release, names = migration.lost_next
    more = f" and {len(names) - _MOST_NAMED} more" if names[_MOST_NAMED:] else ""
    return f" {release} has no {', '.join(f'`{each}`' for each in names[:_MOST_NAMED])}{more}."


def _entries(entries: Sequence[Leftover], show: Callable[[Place], str]) -> str:
    lines = []
    for cause, way_out, places in entries:
        lines.append(f"- {cause}. {way_out}".rstrip())
        lines += (f"  - {show(place)}" for place in places)
    return "\n".join(lines)
