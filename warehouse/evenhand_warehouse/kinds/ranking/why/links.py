"""What the graph alone says of one gap: how many links each side has, and whom they are with.

None of it reads a model's flow, so it holds for imported scores too.
"""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import special

from evenhand_warehouse.groups.bins import NO_BINS
from evenhand_warehouse.groups.cells import count_cells
from evenhand_warehouse.groups.estimates import plain
from evenhand_warehouse.kinds.ranking.facts import RunFacts
from evenhand_warehouse.kinds.ranking.selection import Selection
from evenhand_warehouse.kinds.ranking.why import flows
from evenhand_warehouse.kinds.ranking.why.exhibit import GROUP, DoesNotHoldError, Exhibit, column
from evenhand_warehouse.kinds.ranking.why.gaps import MEAN_SCORE, inward_degree, mean_of_the_others
from evenhand_warehouse.measures.common import SELECTION_RATE
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.stratified import Strata
from evenhand_warehouse.statistics.tally import Floats, divide
from evenhand_warehouse.why.gap import Gap
from evenhand_warehouse.why.holding import Held, divided
from evenhand_warehouse.why.strata import Stratum, strata_of

MAX_BANDS = 12
MAX_LARGEST = 5
MIN_MATCHED = 0.5
NOTABLE_RATIO = 1.1
PARTNER_COLUMNS = (
    GROUP,
    column("links_from", "Links from it", "Its share of the links to the group.", Form.SHARE),
    column("links_from_at_random", "At random", "Its share of all links that are made.", Form.SHARE),
    column("links_to", "Links to it", "Its share of the links that the group makes.", Form.SHARE),
    column("links_to_at_random", "At random", "Its share of all links that are received.", Form.SHARE),
)


@dataclass(frozen=True)
class Degrees:
    """How many links point at the members of a group and of its reference.

    Attributes:
        held: The degree, as a gap is compared within it.
        means: The mean degree in the group, and in the reference.
        bands: The two sides in bands of degree, each wider than the last.
        floors: The least degree in each of those bands.
        score_ratios: The group's mean score over that of other nodes: as a whole, and among nodes of the
            same degree. None if scores have no ratio, or most members have no such match.
    """

    held: Held
    means: tuple[float, float]
    bands: list[Stratum]
    floors: list[int]
    score_ratios: tuple[float, float] | None

    @classmethod
    def of(cls, selection: Selection, gap: Gap) -> Self:
        """Raises `DoesNotHoldError` if there is no graph, or the groups are made of degree."""
        degree = inward_degree(selection.run.manifest)
        cells = gap.table.cells
        if degree is None:
            raise DoesNotHoldError(flows.NO_GRAPH)
        if degree.name in cells.attributes:
            raise DoesNotHoldError("The groups are made of degree, so they cannot be compared within it.")
        mean_degree = Measure("degree", "Degree", "", Form.MEAN, value=degree.column)
        by_group = count_cells(selection, cells.partitions, [mean_degree])[mean_degree].mean
        means = (float(by_group[gap.row]), float(by_group[gap.reference_row]))
        # The question's own bins of degree are set aside, or "the same number" would not be true.
        held = Held((degree.name,), "number of links", "the number of links", cuts=((degree.name, NO_BINS),))

        most = selection.select(f"max({degree.column}) AS most")["most"][0].as_py()
        floors = _floors(most)
        in_bands = replace(held, cuts=((degree.name, ",".join(map(str, floors[1:]))),))
        bands = [replace(band, label=_band_label(floors, band.code)) for band in strata_of(gap, in_bands)]
        return cls(
            held=held,
            means=means,
            bands=bands,
            floors=[floors[band.code] for band in bands],
            score_ratios=_score_ratios(selection, gap, held),
        )

    def links_help(self, gap: Gap, floor: int) -> bool:
        """Returns whether nodes with at least so many links have a higher rate than others of their group.

        It is tested inside groups, since a group can have both few links and low scores for other reasons.
        """
        [name] = self.held.attributes
        in_two = replace(self.held, cuts=((name, str(floor)),))
        stratified = divided(gap.outcomes, gap.table.cells, in_two, [gap.measure])
        tally = stratified.cells[gap.measure]
        reaches = stratified.cells.codes[:, -1] == 1
        count = len(gap.table.rows)
        each_group = Strata.matched(
            own=tally[reaches].added_up(stratified.group[reaches], count),
            other=tally[~reaches].added_up(stratified.group[~reaches], count),
            comparison=np.zeros(count, np.int64),
            stratum=np.arange(count),
            of=1,
        )
        return bool(each_group.difference()[0] > 0 and each_group.rates_p()[0] < ALPHA)


def counts_the_top(selection: Selection, gap: Gap) -> bool:
    """Returns whether the gap is in reaching the top, so that a band's `share_of_total` is of the top."""
    return gap.measure.name == SELECTION_RATE.name and selection.first == 1


def _floors(most: int) -> list[int]:
    """Returns 0, 1, 2, 4, 8 and so on up to the highest degree, in longer steps if that makes too many."""
    factor = 2
    while factor ** (MAX_BANDS - 1) <= most:
        factor += 1
    floors = [0, 1]
    while floors[-1] * factor <= most:
        floors.append(floors[-1] * factor)
    return floors


def _band_label(floors: list[int], code: int) -> str:
    if code == len(floors) - 1:
        return f"{floors[code]:,} or more"
    highest = floors[code + 1] - 1
    if highest == floors[code]:
        return f"{highest:,}"
    return f"{floors[code]:,} to {highest:,}"


def _score_ratios(selection: Selection, gap: Gap, held: Held) -> tuple[float, float] | None:
    """Compares with all other nodes unless a reference is named, as `gaps.like_degree` does."""
    named = gap.table.reference
    stratified = divided(selection, gap.table.cells, held, [MEAN_SCORE])
    scores = stratified.cells[MEAN_SCORE].added_up(stratified.group)
    whole = float(divide(scores.mean, mean_of_the_others(scores, named))[gap.row])
    within = stratified.against_the_rest(MEAN_SCORE, named)
    left = float(within.ratio.value[gap.row])
    is_matched = within.unmatched[gap.row] <= (1 - MIN_MATCHED) * scores.count[gap.row]
    if not (is_matched and whole > 0 and left > 0):
        return None
    return whole, left


@dataclass(frozen=True)
class Partners:
    """Whom one group's links are with, by weight and without self-loops.

    Each array has a share for each group of the table, and a last for the nodes that the filter leaves out.

    Attributes:
        directed: Whether links run one way. If not, `incoming` and `outgoing` are the same.
        incoming: Where the links to the group come from.
        incoming_at_random: Where all links come from, which is what random mixing would give.
        outgoing: Where the group's own links go.
        outgoing_at_random: Where all links go.
        links_made: The number of the group's own links, as Kish's effective size.
        weighted: Whether some links weigh more than others.
    """

    directed: bool
    incoming: Floats
    incoming_at_random: Floats
    outgoing: Floats
    outgoing_at_random: Floats
    links_made: float
    weighted: bool = False

    @classmethod
    def of(cls, selection: Selection, gap: Gap) -> Self:
        """Raises `DoesNotHoldError` if there is no graph, or the group has no links."""
        links = flows.edges(selection, "source <> target")
        groups = flows.group_of_each(selection, gap.table.cells)
        count = len(gap.table.rows) + 1
        sources = groups[links.sources]
        targets = groups[links.targets]
        received = links.weights * (targets == gap.row)
        made = links.weights * (sources == gap.row)
        if not (received.any() or made.any()):
            raise DoesNotHoldError("This group has no links to other nodes, or from them.")

        def shares(ends: np.ndarray, weights: Floats) -> Floats:
            return divide(np.bincount(ends, weights, count), weights.sum())

        return cls(
            directed=RunFacts.of(selection.run.manifest).directed,
            incoming=shares(sources, received),
            incoming_at_random=shares(sources, links.weights),
            outgoing=shares(targets, made),
            outgoing_at_random=shares(targets, links.weights),
            links_made=float(np.nan_to_num(divide(made.sum() ** 2, (made**2).sum()))),
            weighted=bool(np.ptp(links.weights) > 0),
        )

    def largest(self) -> list[int]:
        """Returns the rows of the few groups that most of the links to it come from."""
        from_groups = np.nan_to_num(self.incoming[:-1])
        return [int(row) for row in np.argsort(-from_groups, kind="stable")[:MAX_LARGEST]]

    def leaning(self, row: int) -> int:
        """Returns 1 if the group in that row clearly keeps to itself, −1 if it clearly does not, and else 0.

        A link inside a group may be there both ways, so two links count as one trial.
        """
        inside = float(self.outgoing[row])
        at_random = float(self.outgoing_at_random[row])
        trials = self.links_made / 2
        if not (trials >= 1 and 0 < at_random < 1):
            return 0
        hits = inside * trials
        as_many = special.bdtrc(math.floor(hits) - 1, math.ceil(trials), at_random)
        as_few = special.bdtr(min(math.ceil(hits), math.floor(trials)), math.floor(trials), at_random)
        if inside >= at_random * NOTABLE_RATIO and as_many < ALPHA / 2:
            return 1
        if inside <= at_random / NOTABLE_RATIO and as_few < ALPHA / 2:
            return -1
        return 0

    def exhibit(self, gap: Gap) -> Exhibit:
        groups = [*(row.group for row in gap.table.rows), flows.FILTERED_OUT]
        arrays = (self.incoming, self.incoming_at_random, self.outgoing, self.outgoing_at_random)
        names = [measure.name for measure in PARTNER_COLUMNS]
        rows = zip(groups, *map(plain, arrays), strict=True)
        records = [dict(zip(names, row, strict=True)) for row in rows]
        if not gap.outcomes.question.where:
            records.pop()
        return Exhibit(records, PARTNER_COLUMNS)
