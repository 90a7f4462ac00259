"""Counts each group's moves from the base to the model.

Tied nodes share their places here, so that the order of the node table moves nobody.
"""

from dataclasses import dataclass

import numpy as np

from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.kinds.ranking.ranks import SelectedRanks
from evenhand_warehouse.statistics.tally import Floats, Tally
from evenhand_warehouse.store.manifest import Model

# As `ranks.COHORTS`, but with the whole of any tie that is partly selected.
COHORTS_WITH_WHOLE_TIES = {"either": "share_now + share_then > 0", "selected": "share_now > 0", "all": "true"}


@dataclass(frozen=True, kw_only=True)
class Moves:
    """What changes for each group.

    Attributes:
        ranks: The places gained, over its members in the cohort.
        places: The chance of being selected under the model less that under the base, over all its members.
        pushed_out: How many members only the base selects.
        brought_in: How many members only the model selects.
    """

    ranks: Tally
    places: Tally
    pushed_out: Floats
    brought_in: Floats


def count_moves(selection: SelectedRanks, cells: Cells) -> Moves:
    rows = selection.run.query(_totals_sql(selection, cells))
    groups = cells.locate(rows)

    def total(column: str) -> Floats:
        values = np.nan_to_num(np.asarray(rows[column], float))
        return np.bincount(groups, values, len(cells.sizes)).astype(float)

    return Moves(
        ranks=Tally.unweighted(total("cohort"), total("gains"), total("squared_gains")),
        places=Tally.unweighted(cells.sizes, total("changes"), total("squared_changes")),
        pushed_out=total("pushed_out"),
        brought_in=total("brought_in"),
    )


def _totals_sql(selection: SelectedRanks, cells: Cells) -> str:
    """Returns SQL for the groups' totals. A node moves from the middle of one tie to that of another."""
    return f"""
        WITH spans AS (
            SELECT *,
                coalesce(now.first, rank) AS first_now, coalesce(now.last, rank) AS last_now,
                coalesce(was.first, base_rank) AS first_then, coalesce(was.last, base_rank) AS last_then
            FROM ({selection.sql("*", _those_who_can_move_sql(selection))}) nodes
            LEFT JOIN ({_ties_sql(selection, selection.model)}) now ON nodes.score = now.tied_score
            LEFT JOIN ({_ties_sql(selection, selection.base)}) was ON nodes.base_score = was.tied_score
        ), shares AS (
            SELECT *,
                {_share_inside_sql(selection, "first_now", "last_now")} AS share_now,
                {_share_inside_sql(selection, "first_then", "last_then")} AS share_then
            FROM spans
        ), moves AS (
            SELECT {key_columns(cells.partitions)}, selected, base_selected,
                CASE WHEN {COHORTS_WITH_WHOLE_TIES[selection.cohort]} THEN places_gained
                    + coalesce((first_then + last_then) / 2 - base_rank, 0)
                    - coalesce((first_now + last_now) / 2 - rank, 0)
                END AS gain,
                share_now - share_then AS change
            FROM shares
        )
        SELECT COLUMNS('^key'),
            count(gain) AS cohort, sum(gain) AS gains, sum(gain * gain) AS squared_gains,
            sum(change) AS changes, sum(change * change) AS squared_changes,
            count(*) FILTER (base_selected AND NOT selected) AS pushed_out,
            count(*) FILTER (selected AND NOT base_selected) AS brought_in
        FROM moves GROUP BY ALL
    """


def _those_who_can_move_sql(selection: SelectedRanks) -> str:
    """Returns a clause that leaves out the nodes that would add nothing to any total."""
    if selection.cohort == "all":
        return ""
    first, last = selection.ranks_with_whole_ties(selection.model)
    base_first, base_last = selection.ranks_with_whole_ties(selection.base)
    return f"WHERE rank BETWEEN {first} AND {last} OR base_rank BETWEEN {base_first} AND {base_last}"


def _ties_sql(selection: SelectedRanks, model: Model) -> str:
    return f"""
        SELECT score AS tied_score, min(rank) AS first, max(rank) AS last
        FROM {selection.run.scan(model.file)} WHERE tied > 1 GROUP BY score
    """


def _share_inside_sql(selection: SelectedRanks, first: str, last: str) -> str:
    """Returns SQL for the selected share of the ranks between two columns. An unranked node has none."""
    overlap = f"least({last}, {selection.last}) - greatest({first}, {selection.first}) + 1"
    return f"coalesce(greatest({overlap}, 0) / ({last} - {first} + 1), 0)"
