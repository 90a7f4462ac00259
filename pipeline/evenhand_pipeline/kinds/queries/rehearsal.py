"""What an audit of ranked lists will find in its files, and whether its re-rankers fit them."""

import numpy as np
import pyarrow as pa

from evenhand_pipeline.kinds.queries.inputs import read_inputs
from evenhand_pipeline.kinds.queries.log import Log
from evenhand_pipeline.kinds.queries.remedies import choose_remedies
from evenhand_pipeline.kinds.queries.request import QueriesRequest
from evenhand_pipeline.rehearsal import census_of
from evenhand_warehouse.categories import without_categories
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import option
from evenhand_warehouse.requests.prompts import Census
from evenhand_warehouse.store.repeated import Repeated


def rehearse_queries(request: QueriesRequest) -> Census:
    """Reads the log as the job will, and re-ranks nothing."""
    request.require_inputs()
    remedies = choose_remedies(request.models)
    log, _ = read_inputs(request)
    if not log.attributes:
        raise EvenhandError(f"There is nothing to make groups of, such as gender. Give {option('subjects')}.")
    sensitive = dict(log.attribute(name, option("sensitive")) for name in request.sensitive)

    labels = [ranking.label for ranking in log.rankings]
    remarks = [f"It audits the lists as ordered by {listing([f'“{label}”' for label in labels])}."]
    for remedy in remedies:
        remarks.append(f"It re-ranks those of “{remedy.base_in(log, labels)}” by {remedy.method}.")
        remedy.groups_in(log)  # refuses groups that the log lacks
        labels.append(remedy.label)

    smallest, largest = log.pools.sizes.min(), log.pools.sizes.max()
    sizes = f"{largest:,}" if smallest == largest else f"{smallest:,} to {largest:,}"
    counts = [(len(log.pools), f"queries, of {sizes} candidates each")]
    if len(log.ids.values) < len(log.ids):
        counts.append((len(log.ids), "rows, one for each candidate of each query"))
        counts.append((len(log.ids.values), "different people, since some recur"))
    else:
        counts.append((len(log.ids), "rows, each taken for a different person"))
    return census_of(
        counts,
        attributes={name: _once_for_each_person(log, column) for name, column in sensitive.items()},
        sensitive=list(sensitive),
        notes=log.notes,
        remarks=remarks,
    )


def _once_for_each_person(log: Log, attribute: Repeated) -> pa.Array:
    """Returns each value once for each person who has it in any row."""
    distinct = Repeated.of(without_categories(attribute.values))
    pairs = log.ids.index.astype(np.int64) * len(distinct.values) + distinct.index[attribute.index]
    return distinct.values.take(np.unique(pairs) % len(distinct.values))
