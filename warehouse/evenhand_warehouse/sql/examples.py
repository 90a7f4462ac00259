"""Queries to start from, written for one run."""

from evenhand_warehouse import quoting
from evenhand_warehouse.asking import default_attributes
from evenhand_warehouse.kind import kind_of
from evenhand_warehouse.store.catalog import Entry
from evenhand_warehouse.store.run import Run


def examples(run: Run, earlier: Entry | None) -> dict[str, str]:
    """By title. The run's own views need no schema before their names."""
    manifest, labels = run.manifest, run.entry.models or ("",)
    first, last = (quoting.text(label)[1:-1] for label in (labels[0], labels[-1]))
    by = "".join(f"subjects.{quoting.identifier(name)}, " for name in default_attributes(run))
    kind = kind_of(run)
    view, outcome, figures = kind.main_view
    found = {
        "Some of the subjects": "SELECT *\nFROM subjects\nLIMIT 100",
        "Each group under each model": (
            f"SELECT {view}.model, {by}count(*) AS size,\n    {figures}\nFROM {view} JOIN subjects USING"
            " (id)\nGROUP BY ALL\nORDER BY ALL"
        ),
    }
    if first != last:
        found["Where two models differ"] = (
            f"SELECT id, {by}a.{outcome} AS first_model, b.{outcome} AS last_model\n"
            f"FROM subjects JOIN {view} a USING (id) JOIN {view} b USING (id)\n"
            f"WHERE a.model = {first} AND b.model = {last} AND a.{outcome} <> b.{outcome}\n"
            f"ORDER BY abs(a.{outcome}::DOUBLE - b.{outcome}::DOUBLE) DESC, id\nLIMIT 100"
        )
    if earlier:
        found[f"What changed since run {earlier.number}"] = (
            f"SELECT model, id, old.{outcome} AS before, new.{outcome} AS after\n"
            f"FROM {quoting.identifier(earlier.reference)}.{view} old JOIN {view} new USING (model, id)\n"
            "WHERE before <> after\nORDER BY ALL\nLIMIT 100"
        )
    own: dict[str, str] = kind.example_queries(manifest, last)
    return found | own | {"Every audit and run": "SELECT *\nFROM runs"}
