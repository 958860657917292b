"""Choosing the route of a migration, by trying it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial

from tf_lsp.api.release import Release
from tf_lsp.inference.core.run import ModuleLoader
from tf_lsp.migrate import (
    leftovers,
    saving,
)
from tf_lsp.migrate.attempt import Attempt, Outcome
from tf_lsp.migrate.hazards import doubts, keras3_hazards
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.planning import (
    choose_route,
    ties_to_keras_2,
    uses_keras,
    with_keras_2,
)
from tf_lsp.migrate.programs import Program, differing_texts, joined, programs
from tf_lsp.migrate.reach import is_distributed
from tf_lsp.migrate.results import Leftover, Migration, Place, Remark, grouped
from tf_lsp.migrate.retreat import earlier_releases, first_losses
from tf_lsp.migrate.route import Route
from tf_lsp.syntax.nodes import Source


def migrate(
    sources: Sequence[Source],
    source: Release,
    target: Release,
    load_module: ModuleLoader | None = None,
    file_names: Callable[[], Iterable[str]] = tuple,
    *,
    to_keras_3: bool = False,
) -> Migration:
    """`load_module` finds the project's imports, and `file_names` lists all its files.

    With `to_keras_3`, what would hold the project on Keras 2 is left to do.
    Call this on a big stack, like the checker.
    """
    file_names = cache(lambda listing=file_names: list(listing()))
    first = Attempt(sources, source, load_module, file_names)
    if to_keras_3 and (route := Route(source, target)).enters_keras3 and uses_keras(first.names()):
        route = _with_file_names(route, first.names(), file_names)
        first.leave(keras3_hazards(route, first.names(), file_names))
        first.leave(ties_to_keras_2(route, first.names()))
        return first.run(route, lists_doubts=True).migration
    of_part = partial(
        Attempt, source=source, load_module=load_module, file_names=file_names, pasts=first.pasts
    )
    attempt = partial(of_part, sources)
    originals = cache(lambda: attempt().names())

    def parts(tying: Collection[Source]) -> list[Program]:
        return programs(originals(), tying, is_distributed=is_distributed(file_names()))

    whole = _best(first, attempt, Route(source, target), file_names)
    outcome = _part_by_part(whole, parts, of_part, Route(source, target), file_names)
    migration, lacking = outcome.migration, outcome.lacking
    if not lacking:
        return migration
    for version in earlier_releases(originals(), Route(source, target), lacking):
        runs, lacks = True, set[str]()
        if version.is_2x:
            there = _best(attempt(), attempt, Route(source, Release(version)), file_names)
            runs, lacks = not there.migration.leftovers, there.lacking
        if not lacks:
            lost = first_losses(originals(), Route(source, target), version, lacking)
            return replace(migration, newest_release=version, runs_on_newest=runs, lost_next=lost)
    return migration


def _with_file_names(route: Route, names: Names, file_names: Callable[[], Iterable[str]]) -> Route:
    return replace(route, keeps_file_names=saving.must_keep_names(route, names, file_names))


def _part_by_part(
    whole: Outcome,
    parts: Callable[[Collection[Source]], Sequence[Program]],
    attempt: Callable[[Sequence[Source]], Attempt],
    ends: Route,
    file_names: Callable[[], Iterable[str]],
) -> Outcome:
    """Keras 2 is installed beside Keras 3, so it holds only the programs that need it.

    `parts` takes the modules that have turned out to need another text on each route.
    """

    @cache
    def moved(part: tuple[Source, ...]) -> Outcome | None:
        first = attempt(part)
        route = choose_route(names := first.names(), ends.source, ends.target)
        if not route.enters_keras3 or not uses_keras(names):
            return None
        if not all(each.is_idle for each in keras3_hazards(route, names, file_names)):
            return None
        found = _best(first, partial(attempt, part), ends, file_names)
        return None if found.keeps_keras_2 else found

    tying = set[Source]()
    while whole.keeps_keras_2 and (found := parts(tying))[1:]:
        free = {each: outcome for each in found if (outcome := moved(each.sources))}
        if not free:
            break
        held = list(dict.fromkeys(x for each in found if each not in free for x in each.sources))
        texts = [(each.sources, outcome.migration) for each, outcome in free.items()]
        # The rest is mostly ported as it was in the whole, which is at hand.
        if not (differing := differing_texts([*texts, (held, whole.migration)])):
            rest = _best(attempt(held), partial(attempt, held), ends, file_names)
            if not (differing := differing_texts([*texts, (held, rest.migration)])):
                own = [x for each in free for x in each.own]
                return rest._replace(
                    migration=joined([each for _, each in texts], own, rest.migration),
                    lacking=rest.lacking.union(*(each.lacking for each in free.values())),
                )
        tying |= differing
    return whole


def _best(
    first: Attempt,
    attempt: Callable[[], Attempt],
    ends: Route,
    file_names: Callable[[], Iterable[str]],
) -> Outcome:
    """Keras 3 where that leaves no more to do than Keras 2, and keeps the meaning."""
    names = first.names()
    route = choose_route(names, ends.source, ends.target)
    if not route.enters_keras3 or not uses_keras(names):
        return first.run(route)
    hazards = keras3_hazards(route, names, file_names)
    if holding := [each for each in hazards if not each.is_idle]:
        first.point_out(holding)
        return first.run(with_keras_2(route))
    first.leave([*hazards, *(x for x in ties_to_keras_2(route, names) if x.is_idle)])
    on_keras_3 = first.run(_with_file_names(route, names, file_names))
    unsure = [each for each in doubts(route, first.names()) if not each.is_idle]
    left = _due_to_route(on_keras_3)
    if not left and not unsure:
        return on_keras_3
    second = attempt()
    causes = {each.cause for each in unsure}
    second.point_out([each for each in doubts(route, second.names()) if each.cause in causes])
    held = second.run(with_keras_2(route))
    if not unsure and len(_due_to_route(held)) >= len(left):
        return on_keras_3
    on_keras_2 = held.migration
    shared = {each.cause for each in on_keras_2.leftovers}
    reasons = [
        # The rows are those of a text that is not written.
        Remark(f"On Keras 3 this would be left: {cause}", way_out, Place(place.path))
        for cause, way_out, places in left
        if cause not in shared
        for place in places
    ]
    notes = [*grouped(reasons), *on_keras_2.notes]
    return held._replace(migration=replace(on_keras_2, notes=notes))


def _due_to_route(outcome: Outcome) -> list[Leftover]:
    return [
        each._replace(places=places)
        for each in outcome.migration.leftovers
        if not each.cause.startswith((*leftovers.ON_ANY_ROUTE, saving.STORED_CODE))
        if (places := tuple(x for x in each.places if x not in outcome.idle))
    ]
