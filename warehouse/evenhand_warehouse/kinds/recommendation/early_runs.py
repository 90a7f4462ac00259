"""Recall, precision, MAP and novelty for a run that was stored without them, from its lists."""

from typing import NamedTuple

from evenhand_warehouse.kinds.recommendation.facts import ModelFacts, RunFacts
from evenhand_warehouse.kinds.recommendation.measures import NOT_IN_EARLY_RUNS
from evenhand_warehouse.store.manifest import Model
from evenhand_warehouse.store.run import Run

NEEDS_A_NEW_RUN = (
    "this run was stored without it, and its lists keep only one order of their ties. Build the audit again"
)
ROUNDING = 1e-9


class UserValues(NamedTuple):
    """Every user's measures under one model.

    Attributes:
        sql: A table with a row for each user, in order, and a column for each measure.
        complete: False if the columns of `NOT_IN_EARLY_RUNS` are empty.
    """

    sql: str
    complete: bool


def user_values(run: Run, model: Model) -> UserValues:
    """Returns the model's table, with the measures that it lacks added if its lists can give them."""
    return run.remember(("user values", model.file), lambda: _user_values(run, model))


def _user_values(run: Run, model: Model) -> UserValues:
    stored = run.scan(model.file)
    columns = run.query(f"FROM {stored} LIMIT 0").column_names
    if all(measure.name in columns for measure in NOT_IN_EARLY_RUNS):
        return UserValues(stored, complete=True)

    # A measure is a mean over the orders of any ties, and a stored list is one order. That is enough only
    # where no order matters, which shows in the lists' giving back the measures that were stored.
    both = f"{stored} POSITIONAL JOIN ({_from_the_lists(run, model)})"
    differing = run.query(f"""
        FROM {both}
        WHERE abs(ndcg - ndcg_of_list) > {ROUNDING} OR abs(popularity - popularity_of_list) > {ROUNDING}
        LIMIT 1
    """)
    if len(differing):
        empty = ", ".join(f"NULL::DOUBLE AS {measure.value}" for measure in NOT_IN_EARLY_RUNS)
        return UserValues(f"(SELECT *, {empty} FROM {stored})", complete=False)
    return UserValues(f"(SELECT * EXCLUDE (ndcg_of_list, popularity_of_list) FROM {both})", complete=True)


def _from_the_lists(run: Run, model: Model) -> str:
    """Returns SQL for each user's measures, by the one order that is stored."""
    k = RunFacts.of(run.manifest).k
    return f"""
        WITH held_out AS (SELECT subject, item_row, true AS is_hit FROM {run.scan("held_out")}),
        wanted AS (SELECT subject, count(*) AS wanted FROM held_out GROUP BY ALL),
        ideals AS (
            SELECT possible_hits, sum(1 / log2(1 + possible_hits)) OVER (ORDER BY possible_hits) AS ideal
            FROM range(1, {k + 1}) r(possible_hits)
        ),
        histories AS (
            SELECT greatest(count(DISTINCT subject), 1) AS users, count(*) AS all_interactions
            FROM {run.scan("history")}
        ),
        places AS (
            SELECT subject, rank, is_hit,
                count(is_hit) OVER (PARTITION BY subject ORDER BY rank) AS hits_so_far,
                coalesce(interactions, 0) AS chosen_by
            FROM {run.scan(ModelFacts.of(model).lists)} AS listed
            JOIN {run.scan("items")} AS items USING (item_row) LEFT JOIN held_out USING (subject, item_row)
            WHERE NOT repeated
        ),
        lists AS (
            SELECT subject, count(is_hit) AS hits,
                sum(hits_so_far / rank) FILTER (is_hit) AS precisions,
                sum(1 / log2(1 + rank)) FILTER (is_hit) AS dcg,
                avg(log2(users / greatest(chosen_by, 1))) AS novelty,
                avg(100 * chosen_by / nullif(all_interactions, 0)) AS popularity_of_list
            FROM places, histories GROUP BY subject
        )
        SELECT coalesce(hits, 0) / wanted AS recall, coalesce(hits, 0) / {k} AS "precision",
            coalesce(precisions, 0) / wanted AS "map", novelty,
            coalesce(dcg, 0) / ideal AS ndcg_of_list, popularity_of_list
        FROM range({run.manifest.subjects}) r(subject)
        LEFT JOIN wanted USING (subject) LEFT JOIN lists USING (subject)
        LEFT JOIN ideals ON possible_hits = least(wanted, {k})
        ORDER BY subject
    """
