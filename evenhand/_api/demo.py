"""The audits that `evenhand demo` builds: one of generated data from each builder."""

from evenhand._api.warehouse import Warehouse, logger
from evenhand_pipeline.builder import builders
from evenhand_pipeline.building import build
from evenhand_warehouse.errors import EvenhandError

COMMAND = ("evenhand", "demo", "--no-serve")


def build_demo(warehouse: Warehouse, *, real: bool) -> None:
    """Adds what is not there yet, and never touches an audit that is. `real` adds the public data sets."""
    for builder in builders().values():
        demo = builder.demo()
        if demo.name not in warehouse:
            build(warehouse._store, builder, demo.name, demo.options, origin=demo.origin, command=COMMAND)
    if real:
        _build_public_data(warehouse)


def _build_public_data(warehouse: Warehouse) -> None:
    for builder in builders().values():
        for dataset in builder.datasets():
            if dataset.command != builder.verb or dataset.key in warehouse:
                continue
            try:
                build(warehouse._store, builder, dataset.key, builder.options_for(dataset))
            except EvenhandError as error:
                logger.warning("Note: %s was left out. %s", dataset.key, error)
