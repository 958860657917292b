"""The earlier releases to which a project could go, when the target lacks something it needs."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from tf_lsp.api.history import releases_importing, releases_with
from tf_lsp.api.index import indexed_releases
from tf_lsp.api.release import Release, Version
from tf_lsp.api.replacements.lookup import V1, is_within
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.planning import choose_route
from tf_lsp.migrate.renaming import resolve
from tf_lsp.migrate.route import Route, public_name

# Each is tried with a whole migration.
_MOST_TRIED = 2


def earlier_releases(originals: Names, ends: Route, lacking: Collection[str]) -> Iterator[Version]:
    """Those that have a place for each of the `lacking` names, the newest first."""
    needed = [each for each in originals.references() if public_name(each.path) in lacking]
    tried = 0
    for version in reversed(indexed_releases()):
        if not ends.source.tensorflow <= version < ends.target.tensorflow:
            continue
        if version.is_1x:
            if all(_had(version, each.path) for each in needed):
                yield version
        elif tried < _MOST_TRIED:
            route = choose_route(originals, ends.source, Release(version))
            if all(resolve(route, each) for each in needed):
                tried += 1
                yield version


def first_losses(
    originals: Names, ends: Route, newest: Version, lacking: Collection[str]
) -> tuple[Version, list[str]] | None:
    """The release after `newest`, with those of the `lacking` names that have no place there."""
    following = next(
        each for each in (*indexed_releases(), ends.target.tensorflow) if each > newest
    )
    route = choose_route(originals, ends.source, Release(following))
    needed = (each for each in originals.references() if public_name(each.path) in lacking)
    lost = {public_name(each.path) for each in needed if not resolve(route, each)}
    return (following, sorted(lost)) if lost else None


def _had(version: Version, path: str) -> bool:
    path = path.replace(V1, "tensorflow")
    is_contrib = is_within(path, "tensorflow.contrib", "tensorflow.examples")
    return is_contrib or version in (*releases_with(path), *releases_importing(path))
