"""Queries to start from, written for one run."""

from evenhand_warehouse import quoting
from evenhand_warehouse.asking import default_attributes
from evenhand_warehouse.kind import MainView, kind_of
from evenhand_warehouse.store.catalog import Entry
from evenhand_warehouse.store.run import Run


def examples(run: Run, earlier: Entry | None) -> dict[str, str]:
    """Returns queries by title. The run's own views need no schema before their names.

    Args:
        run: The run whose page shows them.
        earlier: Any earlier run of its audit to compare it with.
    """
    kind = kind_of(run)
    view = kind.main_view
    labels = run.entry.models or ("",)
    first_model = _literal(labels[0])
    last_model = _literal(labels[-1])
    group_columns = "".join(f"subjects.{quoting.identifier(name)}, " for name in default_attributes(run))

    queries = {
        "Some of the subjects": "SELECT *\nFROM subjects\nLIMIT 100",
        "Each group under each model": _each_group(view, group_columns),
    }
    if first_model != last_model:
        queries["Where two models differ"] = _differences(view, group_columns, (first_model, last_model))
    if earlier:
        queries[f"What changed since run {earlier.number}"] = _changes(view, earlier)
    queries |= kind.example_queries(run.manifest, last_model)
    queries["Every audit and run"] = "SELECT *\nFROM runs"
    return queries


def _literal(label: str) -> str:
    """Returns a model's label as a person would quote it in SQL, without the brackets of `quoting.text`."""
    return quoting.text(label).removeprefix("(").removesuffix(")")


def _each_group(view: MainView, group_columns: str) -> str:
    return (
        f"SELECT {view.name}.model, {group_columns}count(*) AS size,\n"
        f"    {view.figure}\n"
        f"FROM {view.name} JOIN subjects USING ({view.key})\n"
        "GROUP BY ALL\n"
        "ORDER BY ALL"
    )


def _differences(view: MainView, group_columns: str, models: tuple[str, str]) -> str:
    first_model, last_model = models
    outcome = view.outcome
    return (
        f"SELECT {view.key}, {group_columns}a.{outcome} AS first_model, b.{outcome} AS last_model\n"
        f"FROM subjects JOIN {view.name} a USING ({view.key}) JOIN {view.name} b USING ({view.key})\n"
        f"WHERE a.model = {first_model} AND b.model = {last_model} AND a.{outcome} <> b.{outcome}\n"
        f"ORDER BY abs(a.{outcome}::DOUBLE - b.{outcome}::DOUBLE) DESC, {view.key}\n"
        "LIMIT 100"
    )


def _changes(view: MainView, earlier: Entry) -> str:
    earlier_schema = quoting.identifier(earlier.reference)
    return (
        f"SELECT model, {view.key}, old.{view.outcome} AS before, new.{view.outcome} AS after\n"
        f"FROM {earlier_schema}.{view.name} old JOIN {view.name} new USING (model, {view.key})\n"
        "WHERE before <> after\n"
        "ORDER BY ALL\n"
        "LIMIT 100"
    )
