"""The item side: where exposure goes, against the catalogue and against demand."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import special

from evenhand_warehouse.errors import EvenhandError, TooLargeError, choose
from evenhand_warehouse.groups.estimates import plain
from evenhand_warehouse.groups.values import label_of, natural_order
from evenhand_warehouse.kinds.recommendation.facets import TIERS
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.tally import Floats, divide
from evenhand_warehouse.store.run import Run

if TYPE_CHECKING:
    from evenhand_warehouse.groups.outcomes import Outcomes

MAX_VALUES = 100_000
FLAGS = {"category": option("categories"), "provider": option("provider")}


@dataclass(frozen=True)
class ItemGroups:
    facet: str
    rows: list[dict[str, Any]]  # `value`, which is None where missing, then `items` and the item measures


def gini(amounts: Floats) -> float:
    ordered, size = np.sort(amounts), len(amounts)
    return float(divide((2 * np.arange(size) - size + 1) @ ordered, size * ordered.sum()))


def _tables(outcomes: "Outcomes", condition: str) -> str:
    """The catalogue, and the lists and history of the users who meet a condition."""
    scan, model = outcomes.run.scan, outcomes.model
    return f"""
        WITH users AS (
            SELECT subject FROM (
                FROM {scan("subjects")} POSITIONAL JOIN {scan(model.file)}
                POSITIONAL JOIN range({outcomes.run.manifest.subjects}) r(subject)
            ) WHERE ndcg IS NOT NULL AND {condition}
        ), catalogue AS (FROM {scan("items")} WHERE item_row < {outcomes.run.manifest.facts["items"]}),
        shown AS (
            SELECT subject, item_row, 1 / log2(1 + rank) AS exposure FROM {scan(model.facts["lists"])}
            SEMI JOIN users USING (subject) SEMI JOIN catalogue USING (item_row) WHERE NOT repeated
        ), chosen AS (FROM {scan("history")} SEMI JOIN users USING (subject))
    """


def summarise(outcomes: "Outcomes") -> dict[str, float | None]:
    """Of the lists of the users that the question keeps."""

    def compute() -> dict[str, float | None]:
        facets = outcomes.run.manifest.facts["facets"]
        rows = outcomes.run.query(f"""
            {_tables(outcomes, outcomes.condition)}
            SELECT {facets["popularity"]} = '{TIERS[-1]}' AS tail,
                {facets.get("provider", "NULL::TEXT")} AS provider,
                coalesce(times, 0) AS times, coalesce(exposure, 0) AS exposure
            FROM catalogue LEFT JOIN (
                SELECT item_row, count(*) AS times, sum(exposure) AS exposure FROM shown GROUP BY ALL
            ) USING (item_row) ORDER BY item_row
        """)
        times, exposure, tail = (np.asarray(rows[name], float) for name in ("times", "exposure", "tail"))
        providers = (
            rows.filter(rows["provider"].is_valid()).group_by("provider").aggregate([("exposure", "sum")])
        )
        figures = {
            "coverage": np.mean(times > 0),
            "gini": gini(times),
            "provider_gini": gini(np.asarray(providers["exposure_sum"], float)),
            "tail_exposure": divide(exposure @ tail, exposure.sum()),
        }
        return dict(zip(figures, plain(list(figures.values())), strict=True))

    return outcomes.run.remember(("item summary", outcomes.model.file, outcomes.condition), compute)


def facet_named(run: Run, name: str) -> str:
    facets = run.manifest.facts["facets"]
    if name in FLAGS and name not in facets:
        raise EvenhandError(
            f"{option('by')}: the items have no {name}. Build the audit with {option('items')} and {FLAGS[name]}."
        )
    return choose(name, facets, what="facet of the items called", place=option("by"))


def item_groups(outcomes: "Outcomes", facet: str, among: str = "true") -> ItemGroups:
    """`among` narrows the users further. An item in several categories is shared out evenly."""
    run, facet = outcomes.run, facet_named(outcomes.run, facet)
    condition = f"{outcomes.condition} AND {among}"
    key = ("item groups", outcomes.model.file, condition, facet)
    return run.remember(key, lambda: _item_groups(outcomes, facet, condition))


def _item_groups(outcomes: "Outcomes", facet: str, condition: str) -> ItemGroups:
    column = outcomes.run.manifest.facts["facets"][facet]
    values = (
        f"CASE WHEN len({column}) > 0 THEN {column} ELSE [NULL] END" if facet == "category" else f"[{column}]"
    )
    table = outcomes.run.query(f"""
        {_tables(outcomes, condition)},
        parts AS (SELECT item_row, unnest({values}) AS value, 1 / len({values}) AS part FROM catalogue),
        totals AS (SELECT subject, sum(exposure) AS total FROM shown GROUP BY ALL),
        own AS (
            SELECT subject, value, sum(exposure * part) AS x FROM shown JOIN parts USING (item_row)
            GROUP BY ALL
        )
        SELECT value, sum(items) AS items, sum(part) AS part, sum(listed) AS listed, sum(demand) AS demand,
            sum(x) AS x, sum(xx) AS xx, sum(xt) AS xt,
            (SELECT sum(total * total) FROM totals) AS tt, (SELECT count(*) FROM totals) AS users
        FROM (
            SELECT value, 1 AS items, part, (item_row IN (SELECT item_row FROM shown))::INT AS listed
            FROM parts
            UNION ALL BY NAME
            SELECT value, sum(part) AS demand FROM chosen JOIN parts USING (item_row) GROUP BY ALL
            UNION ALL BY NAME
            SELECT value, sum(x) AS x, sum(x * x) AS xx, sum(x * total) AS xt
            FROM own JOIN totals USING (subject) GROUP BY ALL
        ) GROUP BY value
    """)
    if len(table) > MAX_VALUES:
        raise TooLargeError(
            f"{option('by')}: {facet} has {len(table):,} values, and the limit is {MAX_VALUES:,}. Choose another."
        )
    sums = {
        name: np.nan_to_num(np.asarray(table[name].cast("float64"), float)) for name in table.column_names[1:]
    }
    exposure, catalogue, demand = (divide(sums[name], sums[name].sum()) for name in ("x", "part", "demand"))
    # The places in one list are not independent, so the interval is over users.
    spread = np.maximum(sums["xx"] - 2 * exposure * sums["xt"] + exposure**2 * sums["tt"], 0)
    error = divide(np.sqrt(spread * divide(sums["users"], sums["users"] - 1)), sums["x"].sum())
    reach = np.where(
        (sums["x"] > 0) & (exposure < 1), -special.stdtrit(sums["users"] - 1, ALPHA / 2) * error, np.nan
    )
    figures = {
        "exposure_share": exposure,
        "exposure_share_low": np.maximum(exposure - reach, 0),
        "exposure_share_high": np.minimum(exposure + reach, 1),
        "catalogue_share": catalogue,
        "demand_share": demand,
        "catalogue_ratio": divide(exposure, catalogue),
        "demand_ratio": divide(exposure, demand),
        "coverage": divide(sums["listed"], sums["items"]),
    }
    columns = {"value": table["value"].to_pylist(), "items": plain(sums["items"], whole=True)}
    columns |= {name: plain(values) for name, values in figures.items()}
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    rows.sort(key=_order)
    if declared := outcomes.run.manifest.orders.get(f"items.{column}"):
        places = {value: place for place, value in enumerate(declared)}
        rows.sort(key=lambda row: places.get(row["value"], len(places)))
    return ItemGroups(
        facet, [row | {"value": None if row["value"] is None else label_of(row["value"])} for row in rows]
    )


def _order(row: dict[str, Any]) -> tuple[bool, Any]:
    value = row["value"]
    return value is None, natural_order(value) if isinstance(value, str) else value
