"""Where the lists of some users send exposure, against the catalogue and against demand."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_warehouse.errors import EvenhandError, TooLargeError
from evenhand_warehouse.groups.estimates import plain
from evenhand_warehouse.groups.ordering import in_order_shown
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.groups.values import label_of, natural_order
from evenhand_warehouse.kinds.recommendation import sides
from evenhand_warehouse.kinds.recommendation.facets import CATEGORY, TIERS, facet_named
from evenhand_warehouse.kinds.recommendation.facts import RunFacts
from evenhand_warehouse.kinds.recommendation.shown import Shown, with_tables
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.statistics.tally import Floats, Integers, divide
from evenhand_warehouse.store.manifest import Attribute, Model
from evenhand_warehouse.store.run import Run

MAX_VALUES = 100_000


@dataclass(frozen=True)
class ItemGroups:
    """The items grouped by one facet.

    Attributes:
        facet: Its name.
        rows: For each group its `value`, which is None where missing, then `items` and the item measures.
    """

    facet: str
    rows: list[dict[str, Any]]


def gini(amounts: Floats) -> float:
    """Returns the Gini coefficient: half the mean absolute difference of two amounts, over their mean."""
    ascending = np.sort(amounts)
    size = len(amounts)
    smaller_less_larger = 2 * np.arange(size) - size + 1  # counts of the other amounts
    return float(divide(smaller_less_larger @ ascending, size * ascending.sum()))


def summarise(run: Run, model: Model, users: str = "true") -> dict[str, float | None]:
    """Returns the figures for all items of a stored run, from the lists of the users who meet some SQL."""
    key = ("item summary", model.file, users)
    return run.remember(key, lambda: _summary(_listings(run, model, users), kept=slice(None)))


def summarise_some(run: Run, model: Model, item_rows: Integers) -> dict[str, float | None]:
    """Returns the same figures for some of the items. The tail's share is still of all exposure."""
    listings = run.remember(("listings", model.file), lambda: _listings(run, model, "true"))
    return _summary(listings, kept=item_rows)


def item_groups(
    outcomes: Outcomes, facet: str, among: str = "true", *, rules: Question | None = None
) -> ItemGroups:
    """Returns each group of items with its measures. An item in several categories is shared out evenly.

    Args:
        outcomes: The model, and the users whom the question keeps.
        facet: What to group the items by.
        among: SQL that narrows the users further.
        rules: Any bins and merges of that facet.
    """
    users = f"{outcomes.condition} AND {among}"
    key = ("item groups", outcomes.model.file, users, facet, rules)
    return outcomes.run.remember(key, lambda: _item_groups(outcomes, facet, users, rules or Question()))


def _listings(run: Run, model: Model, users: str) -> pa.Table:
    """Returns a row for each item of the catalogue, with what it gets in the users' lists."""
    facets = RunFacts.of(run.manifest).facets
    return run.query(f"""
        {with_tables(run, model, users)}
        SELECT {facets["popularity"]} = '{TIERS[-1]}' AS in_tail,
            {facets.get("provider", "NULL::TEXT")} AS provider,
            coalesce(times_listed, 0) AS times_listed, coalesce(exposure, 0) AS exposure
        FROM catalogue LEFT JOIN (
            SELECT item_row, count(*) AS times_listed, sum(exposure) AS exposure FROM shown GROUP BY ALL
        ) USING (item_row) ORDER BY item_row
    """)


def _summary(catalogue: pa.Table, kept: Integers | slice) -> dict[str, float | None]:
    items = catalogue.take(np.arange(len(catalogue))[kept])
    times_listed = np.asarray(items["times_listed"], float)
    exposure = np.asarray(items["exposure"], float)
    in_tail = np.asarray(items["in_tail"], float)
    with_provider = items.filter(items["provider"].is_valid())
    providers = with_provider.group_by("provider").aggregate([("exposure", "sum")])
    figures = {
        "coverage": np.mean(times_listed > 0),
        "gini": gini(times_listed),
        "provider_gini": gini(np.asarray(providers["exposure_sum"], float)),
        "tail_exposure": divide(exposure @ in_tail, np.asarray(catalogue["exposure"], float).sum()),
    }
    return dict(zip(figures, plain(list(figures.values())), strict=True))


def _item_groups(outcomes: Outcomes, name: str, users: str, rules: Question) -> ItemGroups:
    items = sides.of_items(outcomes.run, by_category=name.casefold() == CATEGORY)
    facet = facet_named(items, name)
    grouping = Grouping(items, rules)
    for other in items.manifest.attributes:
        if other != facet and grouping.regrouped(other):
            raise EvenhandError(
                f"There is a rule for {other.name}, but the items are grouped by {facet.name}. Add"
                f" {option('by', other.name)}, or leave the rule out."
            )
    if grouping.regrouped(facet):
        partition = grouping.in_order(facet)
        labels = [level.label for level in partition.levels]
        groups = partition.codes(
            items.query(f"SELECT {partition.key_sql} AS v FROM {items.scan('subjects')}")["v"]
        )
    else:
        labels, groups = _each_value(items, facet)

    shown = Shown.of(outcomes.run, outcomes.model, parts=items.subjects.parts, groups=groups, users=users)
    columns = {"value": labels, "items": plain(shown.items[:-1], whole=True)}
    for measure, figures in _measures(shown).items():
        columns[measure] = plain(figures)
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=False)]
    return ItemGroups(facet.name, [row for row in rows if row["items"]])


def _each_value(items: Run, facet: Attribute) -> tuple[list[str | None], Integers]:
    """Returns a facet's values in order, and each item's place among them.

    A marketplace has more providers than a group table may have groups, so this makes no `Partition`.
    """
    if facet.distinct > MAX_VALUES:
        raise TooLargeError(
            f"{option('by')}: {facet.name} has {facet.distinct:,} values, and the limit is {MAX_VALUES:,}."
            " Choose another."
        )
    column = items.query(f"SELECT {facet.column} AS v FROM {items.scan('subjects')}")["v"]
    values = pc.unique(column).drop_null().to_pylist()
    if facet.order is not None:
        values = list(facet.order)
    elif facet.numeric:
        values.sort()
    else:
        values = list(in_order_shown(sorted(values, key=natural_order)))
    places = pc.index_in(column, pa.array(values, column.type)).fill_null(len(values))
    return [*map(label_of, values), None], np.asarray(places, np.int64)


def _measures(shown: Shown) -> dict[str, Floats]:
    exposure_share = shown.exposure_share
    return {
        "exposure_share": exposure_share.value,
        "exposure_share_low": exposure_share.low,
        "exposure_share_high": exposure_share.high,
        "catalogue_share": shown.catalogue_share,
        "demand_share": shown.demand_share,
        "catalogue_ratio": divide(exposure_share.value, shown.catalogue_share),
        "demand_ratio": divide(exposure_share.value, shown.demand_share),
        "coverage": shown.coverage,
    }
