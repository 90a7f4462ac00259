"""The item side: where exposure goes, against the catalogue and against demand."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import special

from evenhand_warehouse.errors import TooLargeError
from evenhand_warehouse.groups.estimates import plain
from evenhand_warehouse.groups.ordering import in_order_shown
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.values import label_of, natural_order
from evenhand_warehouse.kinds.recommendation.facets import TIERS, facet_named
from evenhand_warehouse.kinds.recommendation.facts import ModelFacts, RunFacts
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.tally import Floats, divide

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


@dataclass(frozen=True)
class _Totals:
    """Sums for each group of items. A user's *own* exposure is what their list gives that group."""

    items: Floats
    catalogue: Floats  # like `items`, but with an item in several groups shared out
    listed: Floats  # the items that are in anyone's list
    demand: Floats
    exposure: Floats
    own_squared: Floats  # over users
    own_times_whole: Floats  # over users: own exposure times that of the whole list
    whole_squared: Floats  # over users, and the same for every group
    users: Floats  # those with a list, and the same for every group


def gini(amounts: Floats) -> float:
    """Returns the Gini coefficient: half the mean absolute difference of two amounts, over their mean."""
    ascending = np.sort(amounts)
    size = len(amounts)
    smaller_less_larger = 2 * np.arange(size) - size + 1  # counts of the other amounts
    return float(divide(smaller_less_larger @ ascending, size * ascending.sum()))


def summarise(outcomes: Outcomes) -> dict[str, float | None]:
    """Returns the figures for all items, from the lists of the users whom the question keeps."""
    key = ("item summary", outcomes.model.file, outcomes.condition)
    return outcomes.run.remember(key, lambda: _summarise(outcomes))


def item_groups(outcomes: Outcomes, facet: str, among: str = "true") -> ItemGroups:
    """Returns each group of items with its measures. An item in several categories is shared out evenly.

    Args:
        outcomes: The model, and the users whom the question keeps.
        facet: What to group the items by.
        among: SQL that narrows the users further.
    """
    facet = facet_named(outcomes.run, facet)
    condition = f"{outcomes.condition} AND {among}"
    key = ("item groups", outcomes.model.file, condition, facet)
    return outcomes.run.remember(key, lambda: _item_groups(outcomes, facet, condition))


def _with_tables(outcomes: Outcomes, condition: str) -> str:
    """SQL for the `catalogue`, and what was `shown` to and `chosen` by the users who meet a condition."""
    scan = outcomes.run.scan
    manifest = outcomes.run.manifest
    lists = scan(ModelFacts.of(outcomes.model).lists)
    return f"""
        WITH users AS (
            SELECT subject FROM (
                FROM {scan("subjects")} POSITIONAL JOIN {scan(outcomes.model.file)}
                POSITIONAL JOIN range({manifest.subjects}) r(subject)
            ) WHERE ndcg IS NOT NULL AND {condition}
        ),
        catalogue AS (FROM {scan("items")} WHERE item_row < {RunFacts.of(manifest).items}),
        shown AS (
            SELECT subject, item_row, 1 / log2(1 + rank) AS exposure FROM {lists}
            SEMI JOIN users USING (subject) SEMI JOIN catalogue USING (item_row) WHERE NOT repeated
        ),
        chosen AS (FROM {scan("history")} SEMI JOIN users USING (subject))
    """


def _summarise(outcomes: Outcomes) -> dict[str, float | None]:
    facets = RunFacts.of(outcomes.run.manifest).facets
    items = outcomes.run.query(f"""
        {_with_tables(outcomes, outcomes.condition)}
        SELECT {facets["popularity"]} = '{TIERS[-1]}' AS in_tail,
            {facets.get("provider", "NULL::TEXT")} AS provider,
            coalesce(times_listed, 0) AS times_listed, coalesce(exposure, 0) AS exposure
        FROM catalogue LEFT JOIN (
            SELECT item_row, count(*) AS times_listed, sum(exposure) AS exposure FROM shown GROUP BY ALL
        ) USING (item_row) ORDER BY item_row
    """)
    times_listed = np.asarray(items["times_listed"], float)
    exposure = np.asarray(items["exposure"], float)
    in_tail = np.asarray(items["in_tail"], float)
    with_provider = items.filter(items["provider"].is_valid())
    providers = with_provider.group_by("provider").aggregate([("exposure", "sum")])
    figures = {
        "coverage": np.mean(times_listed > 0),
        "gini": gini(times_listed),
        "provider_gini": gini(np.asarray(providers["exposure_sum"], float)),
        "tail_exposure": divide(exposure @ in_tail, exposure.sum()),
    }
    return dict(zip(figures, plain(list(figures.values())), strict=True))


def _item_groups(outcomes: Outcomes, facet: str, condition: str) -> ItemGroups:
    manifest = outcomes.run.manifest
    column = RunFacts.of(manifest).facets[facet]
    if facet == "category":
        values_sql = f"CASE WHEN len({column}) > 0 THEN {column} ELSE [NULL] END"
    else:
        values_sql = f"[{column}]"
    table = _query_totals(outcomes, values_sql, condition)
    if len(table) > MAX_VALUES:
        raise TooLargeError(
            f"{option('by')}: {facet} has {len(table):,} values, and the limit is {MAX_VALUES:,}. Choose"
            " another."
        )

    totals = _Totals(**{name: _as_floats(table[name]) for name in table.column_names if name != "value"})
    columns = {"value": table["value"].to_pylist(), "items": plain(totals.items, whole=True)}
    for name, figures in _measures(totals).items():
        columns[name] = plain(figures)
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    rows.sort(key=_by_value)
    texts = [row["value"] for row in rows if isinstance(row["value"], str)]
    if order := manifest.orders.get(f"items.{column}") or in_order_shown(texts):
        places = {value: place for place, value in enumerate(order)}
        rows.sort(key=lambda row: places.get(row["value"], len(places)))
    for row in rows:
        if row["value"] is not None:
            row["value"] = label_of(row["value"])
    return ItemGroups(facet, rows)


def _query_totals(outcomes: Outcomes, values_sql: str, condition: str) -> pa.Table:
    """Returns each `value` with the fields of `_Totals`. `values_sql` gives an item's list of values."""
    return outcomes.run.query(f"""
        {_with_tables(outcomes, condition)},
        parts AS (
            SELECT item_row, unnest({values_sql}) AS value, 1 / len({values_sql}) AS part FROM catalogue
        ),
        whole_lists AS (SELECT subject, sum(exposure) AS whole FROM shown GROUP BY ALL),
        by_user AS (
            SELECT subject, value, sum(exposure * part) AS own FROM shown JOIN parts USING (item_row)
            GROUP BY ALL
        )
        SELECT value, sum(items) AS items, sum(part) AS catalogue, sum(listed) AS listed,
            sum(demand) AS demand, sum(exposure) AS exposure, sum(own_squared) AS own_squared,
            sum(own_times_whole) AS own_times_whole,
            (SELECT sum(whole * whole) FROM whole_lists) AS whole_squared,
            (SELECT count(*) FROM whole_lists) AS users
        FROM (
            SELECT value, 1 AS items, part, (item_row IN (SELECT item_row FROM shown))::INT AS listed
            FROM parts
            UNION ALL BY NAME
            SELECT value, sum(part) AS demand FROM chosen JOIN parts USING (item_row) GROUP BY ALL
            UNION ALL BY NAME
            SELECT value, sum(own) AS exposure, sum(own * own) AS own_squared,
                sum(own * whole) AS own_times_whole
            FROM by_user JOIN whole_lists USING (subject) GROUP BY ALL
        ) GROUP BY value
    """)


def _as_floats(sums: pa.ChunkedArray) -> Floats:
    """A sum over no rows is null in SQL, and 0 here."""
    return np.asarray(sums.cast("float64").fill_null(0), float)


def _measures(totals: _Totals) -> dict[str, Floats]:
    exposure_share = divide(totals.exposure, totals.exposure.sum())
    catalogue_share = divide(totals.catalogue, totals.catalogue.sum())
    demand_share = divide(totals.demand, totals.demand.sum())
    margin = _margin_of_error(totals, exposure_share)
    return {
        "exposure_share": exposure_share,
        "exposure_share_low": np.maximum(exposure_share - margin, 0),
        "exposure_share_high": np.minimum(exposure_share + margin, 1),
        "catalogue_share": catalogue_share,
        "demand_share": demand_share,
        "catalogue_ratio": divide(exposure_share, catalogue_share),
        "demand_ratio": divide(exposure_share, demand_share),
        "coverage": divide(totals.listed, totals.items),
    }


def _margin_of_error(totals: _Totals, share: Floats) -> Floats:
    """Returns half the t interval of a share of exposure, or NaN for a share of 0 or 1.

    The places in one list are not independent, so users are the sample, and the share is a ratio of two sums
    over them. Its variance is the ratio estimator's, from each user's residual: own − share × whole.
    """
    squared_residuals = (
        totals.own_squared - 2 * share * totals.own_times_whole + share**2 * totals.whole_squared
    )
    degrees_of_freedom = totals.users - 1
    variance_of_sum = np.maximum(squared_residuals, 0) * divide(totals.users, degrees_of_freedom)
    standard_error = divide(np.sqrt(variance_of_sum), totals.exposure.sum())
    critical_value = -special.stdtrit(degrees_of_freedom, ALPHA / 2)
    return np.where((totals.exposure > 0) & (share < 1), critical_value * standard_error, np.nan)


def _by_value(row: dict[str, Any]) -> tuple[bool, Any]:
    """Sorts text naturally, and the missing value last."""
    value = row["value"]
    if isinstance(value, str):
        return False, natural_order(value)
    return value is None, value
