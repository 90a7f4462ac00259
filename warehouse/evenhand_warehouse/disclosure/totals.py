"""Those whom a filter leaves out, where a total that is no secret would tell of them."""

from dataclasses import dataclass

from evenhand_warehouse.groups.cells import count_cells
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.measures.declaration import Measure


@dataclass(frozen=True)
class FilteredOut:
    """The rows that a filter leaves out.

    Attributes:
        rows: How many they are.
        totals: Their part of each total that is known.
    """

    rows: int
    totals: dict[Measure, float]


def filtered_out(outcomes: Outcomes) -> FilteredOut:
    """Returns those whom the filter leaves out. They count as nobody unless some total is known."""
    known_totals = outcomes.known_totals
    if not (known_totals and outcomes.question.where):
        return FilteredOut(0, dict.fromkeys(known_totals, 0.0))
    everyone = outcomes_of(outcomes.run, outcomes.question.but(where=()))
    whole = count_cells(everyone, [], known_totals)
    kept = count_cells(outcomes, [], known_totals)
    totals = {measure: float(whole[measure].total[0] - kept[measure].total[0]) for measure in known_totals}
    return FilteredOut(everyone.size - outcomes.size, totals)


def members_filtered_out(outcomes: Outcomes, enough: int) -> list[int]:
    """Returns the numbers of up to `enough` members who have a row that the filter leaves out."""
    sql = f"""
        SELECT DISTINCT {outcomes.member} AS member FROM ({outcomes.everyone})
        WHERE NOT coalesce({outcomes.condition}, false) ORDER BY member LIMIT {enough}
    """
    return list(outcomes.run.query(sql)["member"].to_pylist())
