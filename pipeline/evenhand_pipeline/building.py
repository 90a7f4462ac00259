"""Runs a builder, for the command line, Python, a form and the demo alike."""

from collections.abc import Mapping, Sequence
from typing import Any

from evenhand_pipeline.builder import Builder
from evenhand_pipeline.destination import Destination
from evenhand_pipeline.reading import conventions
from evenhand_warehouse.requests.command_line import flags_of
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run


def build(
    store: Store,
    builder: Builder[Any],
    name: str,
    given: Mapping[str, Any],
    *,
    origin: str = "",
    command: Sequence[str] = (),
) -> list[Run]:
    """Checks a builder's options, runs it, and returns the runs that it stored.

    Args:
        store: The warehouse.
        builder: What to run.
        name: The audit to add a run to.
        given: The options, as a user gave them.
        origin: What to say of where the data came from, if the builder has nothing to say.
        command: The words that make the run again, if they are not the builder's own command.
    """
    request = builder.request.of(given)
    store.catalog.check_name(name, builder.kind)
    command = command or ["evenhand", builder.verb, name, *flags_of(request)]
    destination = Destination(store, name, command=command, origin=origin)
    with conventions.following(request):
        builder.build(request, destination)
    return destination.runs
