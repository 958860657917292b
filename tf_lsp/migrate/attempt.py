"""The steps of a migration, in their order, along one route."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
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
    old_models,
    renaming,
    saving,
    switches,
    validation_data,
    version_tests,
)
from tf_lsp.migrate.addons import port_addons
from tf_lsp.migrate.companions import update_companions
from tf_lsp.migrate.drafts import Draft, Drafts
from tf_lsp.migrate.hazards import Sighting, doubts
from tf_lsp.migrate.helper_uses import helper_files, misuses, other_devices
from tf_lsp.migrate.keras3 import (
    autograph,
    callbacks,
    containers,
    conversions,
    defaults,
    files,
    functional,
    graphs,
    layers,
    masks,
    modules,
    naming,
    noise,
    old_members,
    optimizers,
    own_optimizers,
    plain_variables,
    run_time,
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
    describe,
    uses_keras,
    uses_keras_package,
)
from tf_lsp.migrate.python2 import update_python
from tf_lsp.migrate.python2_statements import port_statements
from tf_lsp.migrate.ragged_arrays import keep_ragged_arrays
from tf_lsp.migrate.reach import idle_bodies, is_distributed
from tf_lsp.migrate.repairs import Repairs
from tf_lsp.migrate.results import Migration, Place, Remark, grouped, place_of, rows_of
from tf_lsp.migrate.route import Route, public_name
from tf_lsp.migrate.sample_weights import keep_weighted_means
from tf_lsp.migrate.slim import needs_mends
from tf_lsp.migrate.training_flag import name_training_flags
from tf_lsp.syntax.nodes import Source

_IDLE: Final = "Nothing in the project calls this function. Port it by hand, or delete it."
_KEEPS_KERAS_2: Final = "Keras 2 is kept for that. Change these places to move on to Keras 3."


class Outcome(NamedTuple):
    migration: Migration
    # The release-neutral names that the target lacks.
    lacking: set[str]
    keeps_keras_2: bool
    # The rows of the functions that nothing calls.
    idle: Collection[Place]


class Attempt:
    """One way through all the steps, from the original texts."""

    def __init__(
        self,
        sources: Sequence[Source],
        source: Release,
        load_module: ModuleLoader | None,
        file_names: Callable[[], Iterable[str]],
        pasts: Mapping[Source, Past] | None = None,
    ) -> None:
        self._drafts = Drafts(sources, load_module)
        self._source, self._file_names = source, file_names
        self._names: tuple[list[str], Names] | None = None
        bindings = self.names().files
        libraries = frozenset(it for it in bindings if not switches.is_entry_point(bindings[it]))
        self._repairs = Repairs(self._drafts, libraries, self.names().patched)
        self.pasts = pasts or self._repairs.pasts(source)
        for draft in self._drafts.files:
            draft.past = self.pasts[draft.original]
            draft.had_keras_package = uses_keras_package(bindings[draft])
        if pasts is None and not is_distributed(file_names()):
            for draft, span in idle_bodies(self.names()):
                draft.past.idle.append(span)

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
            way_out = _IDLE if draft.is_idle(offset) else "Port it by hand."
            draft.leave(f"On Keras 3, {cause}", way_out, offset)

    def run(self, route: Route, *, lists_doubts: bool = False) -> Outcome:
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
        self._step(partial(keep_weighted_means, route))
        self._step(partial(defaults.keep_batch_dot, route))
        self._step(partial(defaults.keep_activity_penalties, route))
        self._step(partial(losses.update_identifiers, route))
        self._step(partial(old_models.port_models, route))
        self._step(partial(old_models.number_layers, route))
        old_models.list_unported(route, self.names())
        old_meanings.list_differences(route, self.names())
        saving.list_stored_code(route, self.names(), self._file_names)
        if is_ported:
            self._step(partial(own_optimizers.port_own_optimizers, route))
            self._step(partial(modules.port_modules, route))
            self._step(partial(steps.port_steps, route))
            self._step(steps.count_as_built)
            self._step(partial(functional.port_captured_tensors, route))
            self._step(partial(functional.port_models, route))
            self._step(old_members.port_members)
            self._step(partial(weights.port_variables, route))
            self._step(weights.drop_listings)
            self._step(partial(plain_variables.unwrap_weights, route))
            self._step(partial(plain_variables.keep_dtype_objects, route))
            self._step(partial(graphs.port_graphs, route))
            self._step(partial(callbacks.port_models_of_callbacks, route))
            self._step(weights.name_weight_arguments)
            self._step(partial(weights.compare_weights_with_none, route))
            self._step(partial(defaults.keep_defaults, route))
            self._step(partial(layers.port_layers, route))
            self._step(partial(conversions.convert_values, route))
            self._step(partial(containers.port_containers, route))
            self._step(partial(naming.port_names, route))
            self._step(partial(optimizers.keep_decay, route))
        self._move_names(route)
        self._update_keras(route)
        self._set_up(route)
        self._repairs.apply_fixes(route.release)
        self._step(partial(renaming.spell_out_dead_names, route))
        self._step(partial(renaming.drop_dead_bindings, route, is_last=True))
        failing, with_chosen_ops = self._list_findings(route, is_ported=is_ported)
        # These come after the last check, which would not see through their helpers.
        self._step(partial(graph_leniency.keep_batch_sizes, route))
        self._step(partial(graph_keras.keep_leniency, route))
        self._step(partial(graph_keras.keep_channels_first, route))
        self._step(partial(graph_keras.keep_copies, route))
        if not route.api.keras3:
            self._step(partial(list_batches.keep_input_sizes, route))
        self._step(partial(graph_keras.keep_one_session, route))
        self._step(partial(old_models.keep_plain_configs, route))
        graph_keras.list_gone_members(route, self.names())
        self._step(partial(old_interface.keep_moving_averages, route))
        self._step(partial(old_meanings.keep_meanings, route))
        self._step(partial(losses.keep_accuracies, route))
        self._step(partial(losses.weigh_batches, route))
        self._step(partial(losses.cap_cross_entropies, route))
        self._step(partial(losses.keep_masked_means, route))
        if is_ported:
            self._step(partial(old_members.apply_losses_as_layers, route))
            self._step(partial(old_members.call_input_layers, route))
            self._step(partial(layers.build_inner_layers, route))
            self._step(partial(masks.pass_masks_on, route))
            self._step(partial(layers.keep_frozen_normalization, route))
            self._step(partial(noise.make_without_state, route))
            self._step(partial(autograph.port_calls, route))
            self._step(partial(autograph.convert_traced_code, route))
            self._step(partial(weights.hand_values_to_backend, route))
            self._step(partial(steps.keep_own_logs, route))
            self._step(partial(masks.drop_empty_masks, route))
            self._step(partial(callbacks.keep_batch_logs, route))
            self._step(partial(optimizers.sum_embedding_gradients, route))
            self._step(partial(optimizers.port_chosen_classes, route))
            self._step(partial(optimizers.keep_formulas, route))
            self._step(partial(optimizers.take_new_variables, route, is_sure=bool(failing)))
            self._step(partial(run_time.port_loss_names, route))
            self._step(partial(functional.share_tensors, route))
            self._step(partial(training.port_compile, route, failing))
            self._step(partial(weights.keep_attribute_dicts, route))
            self._step(partial(training.port_epochs, route))
            self._step(partial(files.note_inputs, route))
            self._step(partial(files.port_checkpoints, route))
            self._step(partial(run_time.accept_ops, route, with_chosen_ops))
            self._step(partial(run_time.port_flags, route))
            self._step(partial(run_time.open_batch_sizes, route))
        self._step(partial(validation_data.share_validation_data, route))
        self._step(partial(functional.register_layers, route))
        self._step(switches.import_helpers_either_way)
        if is_ported:
            found = doubts(route, self.names())
            self.leave(each for each in found if lists_doubts or each.is_idle)
        return self._result(route)

    def _list_findings(self, route: Route, *, is_ported: bool) -> tuple[set[Draft], set[Draft]]:
        """Gives the files with findings that the ports of `compile` and of ops mend instead."""
        names, listed = self.names(), []
        in_compile, in_ops = set[Draft](), set[Draft]()
        for draft, found, is_old in self._repairs.remaining(route.release):
            if is_ported and training.is_mended_by_compile(route, names, draft, found):
                in_compile.add(draft)
            elif is_ported and run_time.is_chosen_op(names, draft, found):
                in_ops.add(draft)
            else:
                listed.append((draft, found, is_old or weights.was_refused(draft, found)))
        leftovers.list_findings(route, names, listed)
        return in_compile, in_ops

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
        self._step(partial(port_statements, route))
        self._step(partial(update_python, route))
        self._step(partial(version_tests.compare_as_numbers, route))
        self._step(partial(version_tests.drop_guards_of_1x, route))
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
        saving.point_out_loading(route, self.names())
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

    def _result(self, route: Route) -> Outcome:
        names, drafts = self.names(), self._drafts.files
        changed = [draft for draft in drafts if draft.buffer.text != draft.original.text]
        created, edited_helpers = helper_files(names, self._drafts)
        left = [
            *leftovers.failures(route, names),
            *misuses(names),
            *other_devices(names),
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
        idle = {x for draft in drafts for span in draft.idle_spans() for x in rows_of(draft, span)}
        return Outcome(migration, lacking, route.legacy_keras, idle)

    def _marks(self, *, is_left: bool) -> list[Remark]:
        return [
            Remark(mark.cause, mark.way_out, place_of(draft, mark.offset))
            for draft in self._drafts.files
            for mark in draft.marks
            if mark.is_left == is_left
        ]
