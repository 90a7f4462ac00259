"""`scan`: the worst- and best-treated groups, with evidence that allows for how many were looked at."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.groups.cells import Cells, count_cells
from evenhand_warehouse.groups.estimates import plain
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.groups.table import flatten
from evenhand_warehouse.groups.values import MISSING
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.search import progress
from evenhand_warehouse.search.chance import Chance, by_chance
from evenhand_warehouse.search.hidden_gaps import Threshold, thresholds
from evenhand_warehouse.search.listing import End, Found
from evenhand_warehouse.search.options import SearchOptions
from evenhand_warehouse.search.others_alike import OthersAlike
from evenhand_warehouse.search.searched_attributes import (
    attributes_to_search,
    leading_attributes,
    warn_of_undeclared,
)
from evenhand_warehouse.search.space import Space, explore, refuse_too_many_sets, z_scores
from evenhand_warehouse.search.swarm import Flight, fly
from evenhand_warehouse.wording import counted, percent

SIDES = {"low": -1, "high": 1, None: 0}  # by the direction in which a measure harms


@dataclass(frozen=True)
class Scan:
    """What a search found.

    Attributes:
        outcomes: What each subject got.
        measure: The rate or mean that was searched.
        over: The attributes that were searched.
        sensitive: Those whose gaps come first, if any do.
        worst: The rows at the harmed end.
        best: The rows at the other. There are none when the measure has no direction.
        strongest: The flagged group with the strongest evidence, listed or not.
        strongest_known: The same, of those with no missing value.
        thresholds: What could have been missed. Only when there is no such group.
        shuffled: Whether the test is by shuffles, and not Bonferroni's.
        deviation: The standard deviation of everyone's values.
        summary: The figures of the search as a whole.
        warnings: What its reader should know.
    """

    outcomes: Outcomes
    measure: Measure
    over: tuple[str, ...]
    sensitive: tuple[str, ...]
    worst: list[Found]
    best: list[Found]
    strongest: Found | None
    strongest_known: Found | None
    thresholds: list[Threshold]
    shuffled: bool
    deviation: float
    summary: dict[str, Any]
    warnings: list[str]

    @property
    def finding(self) -> Found | None:
        """The clearest gap by a sensitive attribute, or else the strongest group with no missing value."""
        if self.worst[0].leads:
            return self.worst[0]
        return self.strongest_known

    @property
    def harmed(self) -> list[Found]:
        """The rows of `worst`, without the favoured groups that it runs on into when there are few."""
        side = SIDES[self.measure.harm]
        return [row for row in self.worst if row.leads or row.fields["z"] * side >= 0]

    def flat_rows(self, listed: list[Found]) -> list[dict[str, Any]]:
        """Returns rows with a column for each attribute searched.

        An attribute that a group does not name is None, so a missing value is spelled out.
        """
        rows = []
        for row in listed:
            values: dict[str, str | None] = dict.fromkeys(self.over)
            for name, value in row.group.as_dict().items():
                values[name] = value or MISSING
            fields = {**row.fields, "echoes": len(row.echoes), **row.sensitive_fields}
            rows.append(flatten(values, fields))
        return rows


def scan(outcomes: Outcomes, options: SearchOptions) -> Scan:
    """Searches the groups that a few attribute values can make, and tests the most extreme."""
    run = outcomes.run
    measure = outcomes.tested_without_ties
    side = SIDES[measure.harm]
    cells, warnings = _count_cells(outcomes, measure, options)
    tally = cells[measure]
    everyone = tally.pooled()
    space = _large_groups(outcomes, measure, cells=cells, options=options)

    chance = by_chance(outcomes, measure, space=space, seed=options.seed)
    if not chance.shuffled:
        warnings.append("The search is too large to shuffle, so its test is Bonferroni's, which finds less.")
    method: dict[str, Any] = {"method": f"exact search, {chance.method}"}
    if options.method == "dpso":  # chance is still that of every group: the swarms could have reached any
        flight = fly(space, tally.count, budget=options.budget, seed=options.seed)
        method = _summarise_flight(flight, chance)
        warnings.append(_warn_of_flight(flight))
        space = space.only(flight.visited)

    progress.begin(progress.Stage.SORTING)
    sensitive = leading_attributes(run, options, cells.attributes)
    alike = None
    if sensitive:
        positions = frozenset(cells.attributes.index(name) for name in sensitive)
        alike = OthersAlike(space, tally, positions, side=side, min_size=outcomes.question.min_size)
    z = z_scores(space.tally, everyone)
    harmed_end = End(space=space, measure=measure, chance=chance, z=z, side=side, alike=alike)
    worst, unlisted = harmed_end.rows(options.limit)
    if unlisted:
        why = "but not listed" if worst[0].leads else "on weaker evidence"
        warnings.append(f"{counted(unlisted, 'more group is', 'more groups are')} flagged {why}.")

    strongest = harmed_end.strongest(known=False)
    strongest_known = harmed_end.strongest(known=True)
    could_be_missed = []
    if strongest_known:
        warnings += warn_of_undeclared(run, options, over=cells.attributes, finding=strongest_known.group)
    else:
        could_be_missed = thresholds(space, measure, chance.needed(side))

    summary = {
        "measure": measure.name,
        "searched": len(space.subset),
        "overall": plain([everyone.mean])[0],
        **_summarise_range(harmed_end),
        "gap_by_chance": chance.gap,
        **method,
        "strongest": strongest.as_dict() if strongest else None,
    }
    return Scan(
        outcomes=outcomes,
        measure=measure,
        over=cells.attributes,
        sensitive=sensitive,
        worst=worst,
        best=_favoured(harmed_end, options.limit),
        strongest=strongest,
        strongest_known=strongest_known,
        thresholds=could_be_missed,
        deviation=float(np.sqrt(everyone.variance)),
        shuffled=chance.shuffled,
        summary=summary,
        warnings=warnings,
    )


def _count_cells(outcomes: Outcomes, measure: Measure, options: SearchOptions) -> tuple[Cells, list[str]]:
    """Returns the cells of the attributes to search, and the warnings so far."""
    over, left_out = attributes_to_search(outcomes.run, options)
    refuse_too_many_sets(len(over), options)
    warnings = [*outcomes.warnings, *left_out, *outcomes.caveats(over)]
    grouping = Grouping(outcomes.run, outcomes.question)
    partitions = []
    for attribute in over:
        progress.advance()
        partitions.append(grouping.of(attribute))
    if binned := [partition.attribute.name for partition in partitions if partition.note]:
        warnings.append(f"Cut at their quartiles, having many values and no bins: {listing(binned)}.")
    return count_cells(outcomes, partitions, [measure], max_groups=None), warnings


def _large_groups(outcomes: Outcomes, measure: Measure, *, cells: Cells, options: SearchOptions) -> Space:
    """Returns the groups that are large enough, or refuses if there is none."""
    tally = cells[measure]
    if not tally.count.any():
        raise EvenhandError(f"There is no {measure.words} to search, since {measure.undefined}.")
    min_size = outcomes.question.min_size
    space = explore(cells, tally, options=options.but(full=options.names_every_attribute), min_size=min_size)
    if not len(space.subset):
        raise EvenhandError(
            f"No group has {min_size:,} {outcomes.nouns} who count toward the {measure.words}. Lower"
            f" {option('min_size')}, or search over fewer attributes."
        )
    return space


def _summarise_flight(flight: Flight, chance: Chance) -> dict[str, Any]:
    """Returns the summary's fields on a swarm search, or refuses one that met no group."""
    if not flight.visited.any():
        raise EvenhandError(
            f"The swarms met no group that is large enough. Raise {option('budget')}, or use"
            f" {option('method', 'exact')}."
        )
    return {
        "method": f"dpso, {chance.method}",
        "covered": float(flight.visited.mean()),
        "evaluations": flight.evaluations,
    }


def _warn_of_flight(flight: Flight) -> str:
    met = int(flight.visited.sum())
    groups = len(flight.visited)
    warning = (
        f"The swarms made {counted(flight.evaluations, 'evaluation')}, and met {met:,} of the"
        f" {counted(groups, 'group')} that are large enough ({percent(met / groups)})."
    )
    if met < groups:
        exact_search = f"{option('method', 'exact')} with {option('full')}"
        warning += f" They may have missed an extreme, which {exact_search} cannot."
    return warning


def _summarise_range(end: End) -> dict[str, Any]:
    """Returns the lowest and the highest group that have no missing value, and the gap between them."""
    means = np.where(end.space.incomplete, np.nan, end.space.tally.mean)
    if np.isnan(means).all():
        return {"lowest": None, "highest": None, "gap": None}
    groups = [int(np.nanargmin(means)), int(np.nanargmax(means))]
    lowest, highest = end.found(groups)
    return {"lowest": lowest.as_dict(), "highest": highest.as_dict(), "gap": float(np.ptp(means[groups]))}


def _favoured(harmed_end: End, limit: int) -> list[Found]:
    """Returns the other end's rows that do better than everyone. A measure with no direction has none."""
    if not harmed_end.side:
        return []
    favoured_end = replace(harmed_end, side=-harmed_end.side, alike=None)
    rows, _ = favoured_end.rows(limit)
    return [row for row in rows if row.fields["z"] * favoured_end.side > 0]
