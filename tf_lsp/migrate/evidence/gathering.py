"""The places of a ported project for which nothing shows that they work on Keras 3.

Each check reads the text after all ports, so a new port ends the doubt that it answers.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from tf_lsp.migrate.drafts import Draft
from tf_lsp.migrate.evidence import values
from tf_lsp.migrate.evidence.classes import Classes
from tf_lsp.migrate.evidence.effects import lasting_effects
from tf_lsp.migrate.evidence.members import unshown_members
from tf_lsp.migrate.keras3.own_optimizers import is_in_optimizer
from tf_lsp.migrate.keras3.symbolic import SymbolicTensors
from tf_lsp.migrate.names import Names
from tf_lsp.migrate.route import Route
from tf_lsp.syntax import nodes


def unshown(route: Route, names: Names) -> Iterator[tuple[str, Draft, nodes.Node]]:
    classes, symbolic = Classes(route, names), SymbolicTensors(names)
    for draft, file in names.files.items():
        # `tf_keras` is no closer to the separate package of 1.x than Keras 3 is.
        if route.leaves_1x and draft.had_keras_package:
            continue
        found = chain(
            unshown_members(classes, names, file),
            values.foreign_calls(names, file, symbolic),
            values.unfollowed_builders(names, file, symbolic),
            values.uneven_losses(names, file),
            values.lists_of_layers(names, file),
            values.unplain_settings(route, names, file),
            values.symbolic_uses(route, names, file, symbolic),
            values.changed_names(names, file),
            lasting_effects(names, file),
        )
        # The port of an optimizer class has checked it against the helper's base.
        yield from ((cause, draft, node) for cause, node in found if not is_in_optimizer(node))
