"""How many rows, people and pools a report is about, in words."""

from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.wording import counted


def whom_it_counts(outcomes: Outcomes) -> str:
    """Returns, say, "943 candidates with 83,715 rows in 603 queries"."""
    words = people_and_rows(outcomes)
    if outcomes.pool:
        pools = outcomes.totals(f"count(DISTINCT {outcomes.pool}) AS pools")["pools"]
        if not outcomes.member:
            words += " with one row each"
        words += f" in {counted(pools, outcomes.pool_noun, outcomes.pool_nouns)}"
    return words


def people_and_rows(outcomes: Outcomes, condition: str = "true") -> str:
    """Returns how many members meet a condition in SQL, and their rows if one can have several."""
    columns = "count(*) AS size"
    if outcomes.member:
        columns += f", count(DISTINCT {outcomes.member}) AS members"
    counts = outcomes.totals(columns, f"WHERE {condition}")
    rows = counts["size"]
    members = counts.get("members", rows)
    words = counted(members, outcomes.noun, outcomes.nouns)
    if members < rows:
        words += f" with {outcomes.rows_in_words(rows)}"
    return words
