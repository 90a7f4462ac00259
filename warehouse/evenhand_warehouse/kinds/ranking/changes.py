"""Who gains and who loses from the base to the model: in rank, and in places in the selection."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy import special

from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.groups.strength import Finding, Strength, Topic, verdict
from evenhand_warehouse.kinds.ranking.measures import BASE_SELECTED, SELECTED, SHIFT
from evenhand_warehouse.measures.common import SELECTION_RATE
from evenhand_warehouse.statistics import intervals
from evenhand_warehouse.statistics.contrasts import Contrast
from evenhand_warehouse.statistics.families import Family
from evenhand_warehouse.statistics.intervals import ALPHA, Estimate
from evenhand_warehouse.statistics.pairs import TwoMeans
from evenhand_warehouse.statistics.tally import Flags, Floats, Tally, divide
from evenhand_warehouse.store.manifest import Model
from evenhand_warehouse.wording import counted

if TYPE_CHECKING:
    from evenhand_warehouse.kinds.ranking.selection import Selection

GAIN, LOSS = 1, -1
NOISE = 1e-9
COHORTS_WITH_WHOLE_TIES = {"either": "share_now + share_then > 0", "selected": "share_now > 0", "all": "true"}


@dataclass(frozen=True)
class _Moves:
    """For each group. Tied nodes share their places, so that the order of the node table moves nobody."""

    ranks: Tally  # places gained, over the cohort
    places: Tally  # the chance of being selected under the model less that under the base, over all members
    pushed_out: Floats
    brought_in: Floats


@dataclass(frozen=True)
class _Change:
    """For each group: the figure that is tested against 0, and the test."""

    estimate: Estimate
    p_adjusted: Floats
    tested: int

    def strength(self, group: int) -> Strength:
        return Strength.HEADLINE if self.p_adjusted[group] < ALPHA else Strength.UNCLEAR

    def worth_saying(self, movers: Flags, doubt: Floats) -> list[int]:
        """The movers whose change is more than chance, or else the one with least `doubt`."""
        groups = np.flatnonzero(movers)
        in_order = groups[np.lexsort((-np.abs(self.estimate.value[groups]), doubt[groups]))].tolist()
        return [group for group in in_order if self.strength(group) is Strength.HEADLINE] or in_order[:1]

    def verdict(self, selection: "Selection", group: int) -> str:
        if np.isnan(self.p_adjusted[group]):
            return "That is too few to tell from chance."
        allowing_for = f"the {self.tested:,} groups" if self.tested > 1 else ""
        return verdict(selection, self.strength(group), float(self.p_adjusted[group]), allowing_for)

    def figures(self, group: int) -> dict[str, float]:
        return {"p_adjusted": float(self.p_adjusted[group]), "comparisons": self.tested}


def changes(selection: "Selection", cells: Cells) -> list[Finding]:
    eligible = cells.eligible(selection.question.min_size)
    if selection.model == selection.base or len(cells.sizes) < 2 or not eligible.any():
        return []
    moves, found = _count_moves(selection, cells), []
    in_rank, in_places = _in_rank(moves.ranks, eligible), _in_places(moves.places, eligible)
    for side in (GAIN, LOSS):
        # To rise by less than the others is no gain over them.
        movers = eligible & (side * moves.ranks.mean > NOISE) & ~(side * in_rank.estimate.value < 0)
        for group in in_rank.worth_saying(movers, doubt=_inconsistency(moves.ranks)):
            found.append(_rank_finding(selection, cells, moves, in_rank, group))
    for side in (LOSS, GAIN):
        movers = eligible & (side * in_places.estimate.value > NOISE)
        for group in in_places.worth_saying(movers, doubt=in_places.p_adjusted):
            found.append(_places_finding(selection, cells, moves, in_places, group))
    return found


def _in_rank(gains: Tally, eligible: Flags) -> _Change:
    """Each group's mean move against that of the rest of the cohort.

    It is not set against 0, since a cohort that is picked by rank moves as a whole, whoever is in it.
    """
    others = gains.everyone_else()
    tested = eligible & (gains.count > 1) & (others.count > 1)
    comparisons = 1 if np.count_nonzero(gains.count) == 2 else int(tested.sum())  # two groups are one test
    contrast = Contrast.of(TwoMeans.of(gains, others), Family(comparisons + 1, all_pairs=False))
    return _Change(contrast.difference, np.where(tested, contrast.p_adjusted, np.nan), comparisons)


def _inconsistency(gains: Tally) -> Floats:
    """How little a group's members agree in their move: Student's p, but no less than a sign test's."""
    with np.errstate(divide="ignore", invalid="ignore"):
        t = np.abs(gains.mean) / np.sqrt(gains.variance / gains.count)
    return np.asarray(np.fmax(2 * special.stdtr(gains.count - 1, -t), 2 * 0.5**gains.count))


def _in_places(changes: Tally, eligible: Flags) -> _Change:
    """By the interval that the gate uses for a rate against the base."""
    family = Family(int(eligible.sum()) + 1, all_pairs=False)
    estimate = intervals.paired_rates(changes, 1, family.tail)
    centre, reach = (estimate.high + estimate.low) / 2, (estimate.high - estimate.low) / 2
    p_value = 2 * special.ndtr(special.ndtri(family.tail) * divide(np.abs(centre), reach))
    return _Change(estimate, family.adjusted(p_value), family.groups - 1)


def _rank_finding(
    selection: "Selection", cells: Cells, moves: _Moves, change: _Change, group: int
) -> Finding:
    own, others, as_listed = moves.ranks[group], moves.ranks.everyone_else()[group], cells[SHIFT][group]
    shift = float(own.mean)
    is_as_listed = own.count == as_listed.count and np.isclose(shift, as_listed.mean)
    said = [
        f"{_from_base_to_model(selection)}, nodes with {cells.group(group).description}"
        f" {'gain' if shift > 0 else 'lose'} rank: they move {SHIFT.show(shift)} places on average"
        f"{'' if is_as_listed else ', with tied places shared out'}.",
        f"That rests on {counted(int(own.count), 'node')}{_of_the_cohort(selection)}.",
    ]
    if others.count:
        difference = SHIFT.show_estimate(*(float(figures[group]) for figures in change.estimate))
        said.append(
            f"The other {int(others.count):,} move {SHIFT.show(float(others.mean))}: a difference of"
            f" {difference}."
        )
    said.append(change.verdict(selection, group))
    figures = {"size": float(own.count), "value": shift, "other_side": float(others.mean)}
    figures |= change.figures(group)
    return Finding(" ".join(said), change.strength(group), Topic.CHANGE, cells.group(group), SHIFT, figures)


def _places_finding(
    selection: "Selection", cells: Cells, moves: _Moves, change: _Change, group: int
) -> Finding:
    value, low, high = (float(figures[group]) for figures in change.estimate)
    before, after = (int(cells[measure].total[group]) for measure in (BASE_SELECTED, SELECTED))
    left, came = int(moves.pushed_out[group]), int(moves.brought_in[group])
    leaving = "pushed out" if selection.first == 1 else "gone"
    shared_out = not np.isclose(value * cells.sizes[group], after - before)
    said = [
        f"{_from_base_to_model(selection)}, the {int(cells.sizes[group]):,} nodes with"
        f" {cells.group(group).description} go from {before:,} to {counted(after, 'place')} in"
        f" {selection.name}, with {left:,} {leaving} and {came:,} new.",
        f"{'With tied places shared out, their' if shared_out else 'Their'} selection rate changes by"
        f" {SELECTION_RATE.as_difference().show_estimate(value, low, high)}.",
    ]
    if selection.default_measure.harm == "high":
        said.append("To have more places there is worse.")
    figures = {"size": float(cells.sizes[group]), "value": value}
    said.append(change.verdict(selection, group))
    figures |= change.figures(group)
    return Finding(
        " ".join(said), change.strength(group), Topic.CHANGE, cells.group(group), SELECTION_RATE, figures
    )


def _from_base_to_model(selection: "Selection") -> str:
    return f"From {selection.base.label} to {selection.model.label}"


def _of_the_cohort(selection: "Selection") -> str:
    return {
        "either": f" in {selection.name} of either model",
        "selected": f" in {selection.name} of {selection.model.label}",
        "all": "",
    }[selection.cohort]


def _count_moves(selection: "Selection", cells: Cells) -> _Moves:
    keys = key_columns(cells.partitions)
    sql = f"""
        WITH spans AS (
            SELECT *,
                coalesce(now.first, rank) AS first_now, coalesce(now.last, rank) AS last_now,
                coalesce(was.first, base_rank) AS first_then, coalesce(was.last, base_rank) AS last_then
            FROM ({selection.sql("*")}) nodes
            LEFT JOIN ({_ties(selection, selection.model)}) now ON nodes.score = now.tied_score
            LEFT JOIN ({_ties(selection, selection.base)}) was ON nodes.base_score = was.tied_score
        ), shares AS (
            SELECT *,
                {_share_inside(selection, "now")} AS share_now,
                {_share_inside(selection, "then")} AS share_then
            FROM spans
        ), moves AS (
            SELECT {keys}, selected, base_selected,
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
    rows = selection.run.query(sql)
    groups = cells.locate(rows)

    def total(name: str) -> Floats:
        return np.bincount(groups, np.nan_to_num(np.asarray(rows[name], float)), len(cells.sizes)).astype(
            float
        )

    return _Moves(
        ranks=Tally.unweighted(total("cohort"), total("gains"), total("squared_gains")),
        places=Tally.unweighted(cells.sizes, total("changes"), total("squared_changes")),
        pushed_out=total("pushed_out"),
        brought_in=total("brought_in"),
    )


def _ties(selection: "Selection", model: Model) -> str:
    return f"""
        SELECT score AS tied_score, min(rank) AS first, max(rank) AS last
        FROM {selection.run.scan(model.file)} WHERE tied > 1 GROUP BY score
    """


def _share_inside(selection: "Selection", when: str) -> str:
    """SQL for the share of a node's tie that lies in the selection. A node with no rank has none."""
    overlap = f"least(last_{when}, {selection.last}) - greatest(first_{when}, {selection.first}) + 1"
    return f"coalesce(greatest({overlap}, 0) / (last_{when} - first_{when} + 1), 0)"
