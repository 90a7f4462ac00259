"""The SQL views of an audit of amounts."""

from collections.abc import Callable

from evenhand_warehouse import quoting
from evenhand_warehouse.kinds.amounts.facts import RunFacts
from evenhand_warehouse.persons import PERSON_ID
from evenhand_warehouse.store.manifest import Manifest


def views(manifest: Manifest, scan: Callable[[str], str]) -> dict[str, str]:
    """Returns the query behind each view. `scan` gives a stored table's name in SQL."""
    facts = RunFacts.of(manifest)
    people = f"(SELECT id FROM {scan('subjects')}) POSITIONAL JOIN {scan('people')}"
    person = PERSON_ID if facts.persons else "NULL::VARCHAR"
    paid = "paid" if facts.scaled else "amount"
    amounts = " UNION ALL ".join(
        f"SELECT {quoting.text(model.label)} AS model, id, amount, {paid} AS paid, weight, {person} AS person"
        f" FROM {people} POSITIONAL JOIN {scan(model.file)}"
        for model in manifest.models
    )
    return {"amounts": amounts}


def example_queries(model: str) -> dict[str, str]:
    """Returns queries to start from, by title. `model` is an amount's label, quoted for SQL."""
    return {
        "Each amount": (
            "SELECT model, count(amount) AS known, count(*) FILTER (amount = 0) AS zero,\n"
            "  min(amount) AS least, median(amount) AS unweighted_median, max(amount) AS most\n"
            "FROM amounts\nGROUP BY ALL\nORDER BY model"
        ),
        "Rows to check: blank, zero and the lowest": (
            f"SELECT id, amount, paid\nFROM amounts\nWHERE model = {model}\n"
            "ORDER BY amount NULLS FIRST, id\nLIMIT 100"
        ),
    }
