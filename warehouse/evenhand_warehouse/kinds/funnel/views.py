"""The SQL views of a funnel."""

from collections.abc import Callable, Sequence

from evenhand_warehouse import quoting
from evenhand_warehouse.kinds.funnel.facts import WHOLE, RunFacts, stage_column
from evenhand_warehouse.persons import PERSON, PERSON_ID
from evenhand_warehouse.store.manifest import Manifest

EXAMPLE_QUERIES = {
    "Each stage": (
        "SELECT position, stage, count(passed) AS decided, count(*) FILTER (passed) AS passed,\n"
        "  count(left_as) AS undecided\n"
        "FROM stages\nGROUP BY ALL\nORDER BY position"
    ),
    "Why applications were left undecided": (
        "SELECT left_as, left_at, count(*) AS applications\n"
        "FROM applications\nWHERE left_as IS NOT NULL\nGROUP BY ALL\nORDER BY applications DESC"
    ),
}


def views(manifest: Manifest, scan: Callable[[str], str]) -> dict[str, str]:
    """Returns the query behind each view. `scan` gives a stored table's name in SQL."""
    facts = RunFacts.of(manifest)
    [model] = manifest.models
    rows = f"(SELECT id FROM {scan('subjects')}) POSITIONAL JOIN {scan(model.file)}"
    reason = _named("left_as", facts.reasons)
    person = "NULL::VARCHAR"
    if facts.people:
        person = PERSON_ID if facts.person_column else f"{PERSON}::VARCHAR"
    applications = f"""
        SELECT {quoting.text(model.label)} AS model, id, {person} AS person, {WHOLE} AS selected,
            {reason} AS left_as, {_named("left_at", facts.stages)} AS left_at
        FROM {rows}
    """
    of_each_stage = [
        f"""
        SELECT {number + 1} AS position, {quoting.text(name)} AS stage, id, {stage_column(number)} AS passed,
            CASE WHEN left_at = {number} THEN {reason} END AS left_as
        FROM {rows} WHERE {stage_column(number)} IS NOT NULL OR left_at = {number}
        """
        for number, name in enumerate(facts.stages)
    ]
    return {"applications": applications, "stages": " UNION ALL ".join(of_each_stage)}


def _named(column: str, names: Sequence[str]) -> str:
    """Returns SQL for the name whose place from 0 a column holds."""
    return f"([{', '.join(map(quoting.text, names))}]::VARCHAR[])[{column} + 1]"
