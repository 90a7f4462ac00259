"""The items by each facet: popularity, category, provider and the rest of their table."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.kinds.recommendation.history import History
from evenhand_warehouse.errors import EvenhandError, choose
from evenhand_warehouse.groups.values import label_of, split_values
from evenhand_warehouse.kinds.recommendation.facets import TIERS
from evenhand_warehouse.statistics.tally import Flags


def facets_of(history: History) -> dict[str, pa.Array]:
    catalogue = history.catalogue
    known = {
        "popularity": pa.array(TIERS).take(history.tiers),
        "category": catalogue.categories,
        "provider": catalogue.providers,
    }
    return {name: values for name, values in known.items() if values is not None} | catalogue.attributes


def items_matching(history: History, condition: str, place: str) -> Flags:
    facets, (name, _, text) = facets_of(history), condition.partition("=")
    if not text.strip():
        raise EvenhandError(f"{place}: write items like items=popularity=tail, or items=provider=a+b.")
    values = facets[choose(name.strip(), facets, what="facet of the items called", place=place)]
    several = pa.types.is_list(values.type)
    owners = pc.list_parent_indices(values).to_numpy() if several else np.arange(len(values))
    labels = [
        None if v is None else label_of(v)
        for v in (pc.list_flatten(values) if several else values).to_pylist()
    ]
    wanted = set(split_values(text.strip(), dict.fromkeys(filter(None, labels)), place))
    return np.bincount(owners, [label in wanted for label in labels], len(values)) > 0


def item_table(history: History, strays: pa.Array) -> tuple[pa.Table, dict[str, str]]:
    """The catalogue and then the unknown items of lists, with the column of each facet."""
    facets = facets_of(history)
    columns = {name: f"f{index}" for index, name in enumerate(facets)}
    table = pa.table(
        {"item": history.catalogue.ids, "interactions": history.counts.astype(np.int64)}
        | {columns[name]: values for name, values in facets.items()}
    )
    table = pa.concat_tables([table, pa.table({"item": strays})], promote_options="default")
    return table.append_column("item_row", pa.array(np.arange(len(table), dtype=np.int32))), columns
