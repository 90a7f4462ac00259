"""Warnings that the amounts in view are not in one currency, or not for one period."""

from typing import NamedTuple

from evenhand_warehouse.errors import find, listing
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.kinds.amounts import periods
from evenhand_warehouse.kinds.amounts.facts import AmountFacts
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.manifest import Model

MAX_VALUES_NAMED = 5


class Doubts(NamedTuple):
    """Alerts limit what any figure can prove. Warnings are for a question that allows for the mixture."""

    alerts: list[str]
    warnings: list[str]


def doubts_about_amounts(rows: Observations, model: Model) -> Doubts:
    """Returns what the build found amiss with an amount, if it holds of those whom a question keeps."""
    facts = AmountFacts.of(model)
    doubts = Doubts(list(facts.doubts), [])
    is_accounted_for = False
    for name, mixture in (
        (facts.currency_column, "in different currencies"),
        (facts.period_column, "for different periods"),
    ):
        values = _values_in_view(rows, name) if name else []
        if not name or len(values) < 2:
            continue
        is_accounted_for = True
        found = (
            f"“{model.label}” seems to be {mixture}, going by “{name}” ({listing(values, MAX_VALUES_NAMED)})."
        )
        if _is_held_alike(rows, name):
            doubts.warnings.append(f"{found} Only the figures that hold “{name}” alike can be relied on.")
        else:
            doubts.alerts.append(
                f"{found} If so, no figure here can be relied on. Convert the amounts, or keep one value of"
                f" “{name}” with {option('where')}."
            )
    if facts.clustered and not is_accounted_for and (clusters := _clusters_in_view(rows)):
        doubts.alerts.append(
            f"{clusters.in_words(model.label)} If so, no figure here can be relied on. Give every amount for"
            " one period."
        )
    return doubts


def _values_in_view(rows: Observations, name: str) -> list[str]:
    column = rows.run.attribute(name, option("where")).column
    found = rows.totals(f"list(DISTINCT {column}) AS found", f"WHERE amount NOTNULL AND {column} NOTNULL")
    return sorted(map(str, found["found"] or ()))


def _is_held_alike(rows: Observations, name: str) -> bool:
    """A currency or a period multiplies an amount, which a control takes out only from its logarithm."""
    question = rows.question
    held = [*question.within, *(question.controls if question.log else ())]
    return find(name, held) is not None


def _clusters_in_view(rows: Observations) -> periods.Clusters | None:
    sql = rows.sql(
        f"floor(ln(amount) / {periods.BIN})::BIGINT AS bin, count(*) AS size", "WHERE amount > 0 GROUP BY ALL"
    )

    def find_clusters() -> periods.Clusters | None:
        counts = rows.run.query(sql)
        return periods.two_clusters(counts["bin"].to_numpy(), counts["size"].to_numpy())

    return rows.run.remember(sql, find_clusters)
