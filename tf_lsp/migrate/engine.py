"""Porting a project in memory. Nothing here reads or writes a file."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Final, NamedTuple

from tf_lsp.api import behaviours
from tf_lsp.api.index import load_api
from tf_lsp.api.release import Release
from tf_lsp.inference.core.run import ModuleLoader
from tf_lsp.migrate import (
    graph_keras,
    graph_leniency,
    keras_calls,
    keras_data,
    keras_subclasses,
    learning_rates,
    leftovers,
    list_batches,
    losses,
    old_interface,
    old_meanings,
    renaming,
    saving,
    switches,
    validation_data,
    version_tests,
)
from tf_lsp.migrate.addons import port_addons
from tf_lsp.migrate.companions import update_companions
from tf_lsp.migrate.drafts import Draft, Drafts
from tf_lsp.migrate.hazards import Sighting, doubts, keras3_hazards
from tf_lsp.migrate.helper_uses import helper_files, misuses
from tf_lsp.migrate.keras3 import (
    autograph,
    callbacks,
    conversions,
    defaults,
    files,
    functional,
    layers,
    naming,
    noise,
    optimizers,
    steps,
    training,
    weights,
)
from tf_lsp.migrate.metric_keys import keep_metric_keys
from tf_lsp.migrate.moved_names import dropped_names, update_moved_names
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.neighbours.porting import port_neighbours, refused_keywords
from tf_lsp.migrate.old_optimizers import keep_old_optimizers
from tf_lsp.migrate.one_item_arrays import unwrap_one_item_arrays
from tf_lsp.migrate.packages import required_packages, slim_paths
from tf_lsp.migrate.past import Past
from tf_lsp.migrate.planning import (
    choose_route,
    describe,
    ties_to_keras_2,
    uses_keras,
    uses_keras_package,
    with_keras_2,
)
from tf_lsp.migrate.programs import joined, programs
from tf_lsp.migrate.python2 import update_python
from tf_lsp.migrate.ragged_arrays import keep_ragged_arrays
from tf_lsp.migrate.repairs import Repairs
from tf_lsp.migrate.results import Leftover, Migration, Place, Remark, grouped, place_of
from tf_lsp.migrate.retreat import earlier_releases
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.migrate.slim import needs_mends
from tf_lsp.migrate.training_flag import name_training_flags
from tf_lsp.syntax.nodes import Source

_KEEPS_KERAS_2: Final = "Keras 2 is kept for that. Change these places to move on to Keras 3."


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
    first = _Attempt(sources, source, load_module)
    if to_keras_3 and (route := Route(source, target)).enters_keras3 and uses_keras(first.names()):
        route = _with_file_names(route, first.names(), file_names)
        first.leave(keras3_hazards(route, first.names(), file_names))
        first.leave(ties_to_keras_2(route, first.names()))
        return first.run(route, lists_doubts=True).migration
    of_part = partial(_Attempt, source=source, load_module=load_module, pasts=first.pasts)
    attempt, parts = partial(of_part, sources), programs(first.names())
    whole = _best(first, attempt, Route(source, target), file_names)
    migration, lacking, _ = _part_by_part(whole, parts, of_part, Route(source, target), file_names)
    if not lacking:
        return migration
    originals = attempt().names()
    for version in earlier_releases(originals, Route(source, target), lacking):
        if version.is_1x:
            return replace(migration, newest_release=version, runs_on_newest=True)
        there, lacks, _ = _best(attempt(), attempt, Route(source, Release(version)), file_names)
        if not lacks:
            return replace(migration, newest_release=version, runs_on_newest=not there.leftovers)
    return migration


def _with_file_names(route: Route, names: Names, file_names: Callable[[], Iterable[str]]) -> Route:
    return replace(route, keeps_file_names=saving.must_keep_names(route, names, file_names))


class _Outcome(NamedTuple):
    migration: Migration
    # The release-neutral names that the target lacks.
    lacking: set[str]
    keeps_keras_2: bool


def _part_by_part(
    whole: _Outcome,
    parts: Sequence[Sequence[Source]],
    attempt: Callable[[Sequence[Source]], _Attempt],
    ends: Route,
    file_names: Callable[[], Iterable[str]],
) -> _Outcome:
    """Keras 2 is installed beside Keras 3, so it holds only the programs that need it."""
    free, moved, held = list[_Outcome](), list[Source](), list[Source]()
    for part in parts if whole.keeps_keras_2 and parts[1:] else ():
        first, found = attempt(part), None
        route = choose_route(names := first.names(), ends.source, ends.target)
        may_move = route.enters_keras3 and uses_keras(names)
        if may_move and not keras3_hazards(route, names, file_names):
            found = _best(first, partial(attempt, part), ends, file_names)
        if found and not found.keeps_keras_2:
            free.append(found)
            moved += part
        else:
            held += part
    if not free:
        return whole
    rest = _best(attempt(held), partial(attempt, held), ends, file_names)
    return rest._replace(
        migration=joined([each.migration for each in free], moved, rest.migration),
        lacking=rest.lacking.union(*(each.lacking for each in free)),
    )


def _best(
    first: _Attempt,
    attempt: Callable[[], _Attempt],
    ends: Route,
    file_names: Callable[[], Iterable[str]],
) -> _Outcome:
    """Keras 3 where that leaves no more to do than Keras 2, and keeps the meaning."""
    names = first.names()
    route = choose_route(names, ends.source, ends.target)
    if not route.enters_keras3 or not uses_keras(names):
        return first.run(route)
    if hazards := keras3_hazards(route, names, file_names):
        first.point_out(hazards)
        return first.run(with_keras_2(route))
    on_keras_3 = first.run(_with_file_names(route, names, file_names))
    left, unsure = _due_to_route(on_keras_3.migration), list(doubts(route, first.names()))
    if not left and not unsure:
        return on_keras_3
    second = attempt()
    causes = {each.cause for each in unsure}
    second.point_out([each for each in doubts(route, second.names()) if each.cause in causes])
    on_keras_2, lacking, _ = second.run(with_keras_2(route))
    if not unsure and len(_due_to_route(on_keras_2)) >= len(left):
        return on_keras_3
    shared = {each.cause for each in on_keras_2.leftovers}
    reasons = [
        # The rows are those of a text that is not written.
        Remark(f"On Keras 3 this would be left: {cause}", way_out, Place(place.path))
        for cause, way_out, places in left
        if cause not in shared
        for place in places
    ]
    notes = [*grouped(reasons), *on_keras_2.notes]
    return _Outcome(replace(on_keras_2, notes=notes), lacking, keeps_keras_2=True)


def _due_to_route(migration: Migration) -> list[Leftover]:
    return [it for it in migration.leftovers if not it.cause.startswith(leftovers.ON_ANY_ROUTE)]


class _Attempt:
    """One way through all the steps, from the original texts."""

    def __init__(
        self,
        sources: Sequence[Source],
        source: Release,
        load_module: ModuleLoader | None,
        pasts: Mapping[Source, Past] | None = None,
    ) -> None:
        self._drafts = Drafts(sources, load_module)
        self._source = source
        self._names: tuple[list[str], Names] | None = None
        bindings = self.names().files
        libraries = frozenset(it for it in bindings if not switches.is_entry_point(bindings[it]))
        self._repairs = Repairs(self._drafts, libraries, self.names().patched)
        self.pasts = pasts or self._repairs.pasts(source)
        for draft in self._drafts.files:
            draft.past = self.pasts[draft.original]
            draft.had_keras_package = uses_keras_package(bindings[draft])

    def names(self) -> Names:
        texts = [draft.buffer.text for draft in self._drafts.files]
        if self._names is None or self._names[0] != texts:
            self._names = texts, Names(self._drafts, load_api(self._source))
        return self._names[1]

    def point_out(self, hazards: Sequence[Sighting]) -> None:
        for cause, draft, offset in hazards:
            draft.mark(f"On Keras 3, {cause}", _KEEPS_KERAS_2, offset)

    def leave(self, hazards: Iterable[Sighting]) -> None:
        for cause, draft, offset in hazards:
            draft.leave(f"On Keras 3, {cause}", "Port it by hand.", offset)

    def run(self, route: Route, *, lists_doubts: bool = False) -> _Outcome:
        is_ported = route.enters_keras3 and uses_keras(self.names())
        self._step(partial(learning_rates.drop_ignored_rates, route))
        self._step(partial(learning_rates.keep_default_rates, route))
        self._step(partial(keep_old_optimizers, route))
        self._step(partial(keep_metric_keys, route))
        self._update_companions(route)
        self._step(partial(graph_leniency.bracket_lone_sizes, route))
        self._step(partial(graph_leniency.round_sizes, route))
        self._step(partial(graph_leniency.add_up_tensors, route))
        self._step(partial(old_interface.update_old_interface, route))
        self._step(partial(defaults.keep_batch_dot, route))
        self._step(partial(defaults.keep_activity_penalties, route))
        self._step(partial(losses.update_identifiers, route))
        old_meanings.list_differences(route, self.names())
        if is_ported:
            self._step(partial(steps.port_steps, route))
            self._step(partial(functional.port_captured_tensors, route))
            self._step(partial(functional.port_models, route))
            self._step(partial(weights.port_variables, route))
            self._step(weights.name_weight_arguments)
            self._step(partial(weights.compare_weights_with_none, route))
            self._step(partial(defaults.keep_defaults, route))
            self._step(partial(layers.port_layers, route))
            self._step(partial(conversions.convert_values, route))
            self._step(partial(naming.port_names, route))
            self._step(partial(optimizers.keep_decay, route))
        self._move_names(route)
        self._update_keras(route)
        self._set_up(route)
        self._repairs.apply_fixes(route.release)
        self._step(partial(renaming.spell_out_dead_names, route))
        self._step(partial(renaming.drop_dead_bindings, route, is_last=True))
        failing = self._list_findings(route, is_ported=is_ported)
        # These come after the last check, which would not see through their helpers.
        self._step(partial(graph_leniency.keep_batch_sizes, route))
        self._step(partial(graph_keras.keep_leniency, route))
        graph_keras.list_gone_members(route, self.names())
        self._step(partial(old_interface.keep_moving_averages, route))
        self._step(partial(old_meanings.keep_meanings, route))
        self._step(partial(losses.keep_accuracies, route))
        self._step(partial(losses.weigh_batches, route))
        self._step(partial(losses.cap_cross_entropies, route))
        self._step(partial(losses.keep_masked_means, route))
        if is_ported:
            self._step(partial(layers.build_inner_layers, route))
            self._step(partial(layers.pass_masks_on, route))
            self._step(partial(layers.keep_frozen_normalization, route))
            self._step(partial(noise.make_without_state, route))
            self._step(partial(autograph.port_calls, route))
            self._step(partial(autograph.convert_traced_code, route))
            self._step(partial(weights.hand_values_to_backend, route))
            self._step(partial(steps.keep_own_logs, route))
            self._step(partial(callbacks.keep_batch_logs, route))
            self._step(partial(optimizers.sum_embedding_gradients, route))
            self._step(partial(optimizers.port_chosen_classes, route))
            self._step(partial(optimizers.keep_formulas, route))
            self._step(partial(optimizers.take_new_variables, route, is_sure=bool(failing)))
            self._step(partial(functional.share_tensors, route))
            self._step(partial(training.port_compile, route, failing))
            self._step(partial(weights.keep_attribute_dicts, route))
            self._step(partial(training.port_epochs, route))
            self._step(partial(files.port_checkpoints, route))
        self._step(partial(validation_data.share_validation_data, route))
        self._step(partial(functional.register_layers, route))
        self._step(switches.import_helpers_either_way)
        if lists_doubts:
            self.leave(doubts(route, self.names()))
        return self._result(route)

    def _list_findings(self, route: Route, *, is_ported: bool) -> set[Draft]:
        """Gives the files with findings that the port of `compile` is to mend instead."""
        names, remaining = self.names(), list(self._repairs.remaining(route.release))
        mended = [
            x
            for x in remaining
            if is_ported and training.is_mended_by_compile(route, names, *x[:2])
        ]
        leftovers.list_findings(route, names, [each for each in remaining if each not in mended])
        return {draft for draft, _, _ in mended}

    def _step(self, find: Callable[[Names], renaming.Changes]) -> None:
        self._drafts.rewrite(lambda: find(self.names()))

    def _move_names(self, route: Route) -> None:
        if route.compat:
            self._step(renaming.import_compat)
        self._step(partial(renaming.redirect_bindings, route))
        self._step(partial(renaming.rewrite_references, route))
        # An import may have lost its last use.
        self._step(partial(renaming.redirect_bindings, route))
        self._step(partial(renaming.drop_dead_bindings, route))
        if route.compat:
            self._step(renaming.import_compat)

    def _update_companions(self, route: Route) -> None:
        self._step(partial(keep_ragged_arrays, route))
        self._step(partial(unwrap_one_item_arrays, route))
        self._step(partial(update_python, route))
        self._step(partial(version_tests.compare_as_numbers, route))
        self._step(partial(update_moved_names, route))
        self._step(partial(port_addons, route))
        self._step(partial(update_companions, route))
        self._step(partial(port_neighbours, route))

    def _update_keras(self, route: Route) -> None:
        if route.enters_keras3:
            self._step(keras_calls.keep_one_hot_dtypes)
        if not uses_keras(self.names()):
            return
        self._step(keras_subclasses.update_weight_lists)
        self._step(partial(keras_data.pair_validation_data, route))
        self._step(partial(keras_calls.replace_keras_shapes, route))
        self._step(partial(keras_calls.replace_model_methods, route))
        if route.enters_keras3:
            self._step(partial(callbacks.port_rate_columns, route))
            self._step(keras_calls.update_for_keras3)
            self._step(partial(keras_data.update_data, route))
            self._step(keras_subclasses.update_for_keras3)
            self._step(name_training_flags)
            self._step(partial(layers.pass_values, route))
            self._step(partial(training.port_members, route))
            self._update_files(route)
        else:
            self._step(partial(list_batches.pair_batches, route))
            self._step(partial(graph_keras.port_members, route))
            saving.list_old_weights(route, self.names())

    def _update_files(self, route: Route) -> None:
        saving.point_out_loading(self.names())
        self._step(partial(files.allow_lambdas, route))
        if not route.keeps_file_names:
            self._step(saving.rename_files)
        self._step(partial(files.port_files, route))

    def _set_up(self, route: Route) -> None:
        if route.target.tensorflow.is_2x:
            self._step(switches.drop_version_magics)
        if route.target.tensorflow in behaviours.BREAKS_TF_SLIM and any(
            map(needs_mends, slim_paths(self.names()))
        ):
            self._step(switches.mend_slim)
        reads_dimensions = any(".value" in draft.buffer.text for draft in self._drafts.files)
        if route.graph or (route.compat and reads_dimensions):
            self._step(partial(switches.switch_behaviour, route))
        if route.legacy_keras and not route.target.legacy_keras:
            self._step(partial(switches.choose_legacy_keras, route))

    def _result(self, route: Route) -> _Outcome:
        names, drafts = self.names(), self._drafts.files
        changed = [draft for draft in drafts if draft.buffer.text != draft.original.text]
        created, edited_helpers = helper_files(names, self._drafts)
        left = [
            *leftovers.failures(route, names),
            *misuses(names),
            *edited_helpers,
            *dropped_names(route, names),
            *refused_keywords(route, names),
            *version_tests.failing_guards(route, names),
            *self._marks(is_left=True),
        ]
        migration = Migration(
            route.target.tensorflow,
            texts={draft.original: draft.buffer.text for draft in changed},
            changes={draft.original: draft.edits for draft in changed},
            created=created,
            packages=required_packages(route, names),
            leftovers=grouped(left),
            notes=grouped(
                [
                    *self._marks(is_left=False),
                    *leftovers.graph_seeds(route, names),
                    *leftovers.private_imports(route, names),
                ]
            ),
            newest_release=None,
            runs_on_newest=False,
            route=describe(route) if any(names.references()) else "",
        )
        lacking = {public_name(it.path) for it in leftovers.absences(route, names)}
        return _Outcome(migration, lacking, route.legacy_keras)

    def _marks(self, *, is_left: bool) -> list[Remark]:
        return [
            Remark(mark.cause, mark.way_out, place_of(draft, mark.offset))
            for draft in self._drafts.files
            for mark in draft.marks
            if mark.is_left == is_left
        ]
