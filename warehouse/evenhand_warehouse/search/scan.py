"""`scan`: the worst- and best-treated groups, with evidence that allows for how many were looked at."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.groups.cells import Cells, count_cells
from evenhand_warehouse.groups.estimates import plain
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.groups.skewed_pools import SkewedPools
from evenhand_warehouse.groups.table import flatten
from evenhand_warehouse.groups.values import MISSING
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.search import progress
from evenhand_warehouse.search.chance import MAX_LOOKS_SHUFFLED, TOO_MANY_LOOKS, Chance
from evenhand_warehouse.search.controlled.fitted import Fitted
from evenhand_warehouse.search.controlled.others_alike import FAMILIES
from evenhand_warehouse.search.controlled.searched import ControlledGroups
from evenhand_warehouse.search.controlled.words import AfterControls
from evenhand_warehouse.search.dependent.people import OfPeople
from evenhand_warehouse.search.dependent.searched import Dependent
from evenhand_warehouse.search.hidden_gaps import Threshold
from evenhand_warehouse.search.independent import Independent
from evenhand_warehouse.search.listing import End, Found
from evenhand_warehouse.search.options import SearchOptions
from evenhand_warehouse.search.searched import Searched
from evenhand_warehouse.search.searched_attributes import (
    attributes_to_search,
    leading_attributes,
    names_of_controls,
    skewing_attributes,
    warn_of_undeclared,
)
from evenhand_warehouse.search.space import explore, refuse_too_many_sets
from evenhand_warehouse.search.swarm import Flight, fly
from evenhand_warehouse.wording import counted, percent

SIDES = {"low": -1, "high": 1, None: 0}  # by the direction in which a measure harms


class NoGroupsError(EvenhandError):
    """A search has no group that is large enough."""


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
        looks: How many tests share its level of 5%, by Bonferroni's correction.
        deviation: The standard deviation of everyone's values.
        skewed: The single pools that are most skewed, if the kind of audit has any.
        summary: The figures of the search as a whole.
        cautions: What its reader should know, but for the groups that are not listed.
        unlisted: How many flagged groups are neither a row of `worst` nor the echo of one.
        parts: If it gathers the searches of the whole and of each stage, those. Its rows and its strongest
            groups are then of them all, and all else is the whole's.
        controls: If it is of what is left after controls, those. Each z and each threshold is then of a gap
            after them, and the values stay unadjusted.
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
    looks: int
    deviation: float
    skewed: SkewedPools | None
    summary: dict[str, Any]
    cautions: list[str]
    unlisted: int
    parts: tuple["Scan", ...] = ()
    controls: AfterControls | None = None

    @property
    def warnings(self) -> list[str]:
        if not self.unlisted:
            return self.cautions
        why = "but not listed" if self.worst[0].leads else "on weaker evidence"
        return [
            *self.cautions,
            f"{counted(self.unlisted, 'more group is', 'more groups are')} flagged {why}.",
        ]

    def part_of(self, row: Found) -> "Scan":
        """Returns the single search that a row comes from."""
        for part in self.parts:
            if part.outcomes.stage == row.stage:
                return part
        return self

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
    measure.refuse_a_median("searched")
    side = SIDES[measure.harm]
    held_constant = names_of_controls(outcomes)
    _refuse_what_cannot_be_searched(outcomes, options)
    cells, warnings = _count_cells(outcomes, measure, options=options, controls=held_constant)
    searched, controls = _large_groups(outcomes, measure, cells=cells, options=options)
    if controls:
        warnings += controls.warnings

    sensitive = leading_attributes(run, options, cells.attributes, held_constant)
    looks = outcomes.looks
    if controls and sensitive:
        looks *= FAMILIES
    chance = _chance(searched, options.seed, looks)
    if chance.warning:
        warnings.append(chance.warning)
    method: dict[str, Any] = {"method": f"exact search, {chance.method}"}
    if options.method == "dpso":  # chance is still that of every group: the swarms could have reached any
        flight = fly(searched.space, cells[measure].count, budget=options.budget, seed=options.seed)
        method = _summarise_flight(flight, chance)
        warnings.append(_warn_of_flight(flight))
        searched = searched.only(flight.visited)

    progress.begin(progress.Stage.SORTING)
    alike = None
    if sensitive:
        alike = searched.others_alike(frozenset(map(cells.attributes.index, sensitive)), side)
    harmed_end = End(searched, chance, side=side, alike=alike)
    worst, unlisted = harmed_end.rows(options.limit)

    strongest = harmed_end.strongest(known=False)
    strongest_known = harmed_end.strongest(known=True)
    could_be_missed = []
    if strongest_known:
        warnings += warn_of_undeclared(run, options, over=cells.attributes, finding=strongest_known.group)
    else:
        could_be_missed = searched.thresholds(chance.needed(side))

    summary = {
        "measure": measure.name,
        "searched": len(searched.z),
        "overall": plain([searched.everyone.mean])[0],
        **_summarise_range(harmed_end),
        "gap_by_chance": chance.gap,
        **method,
        "strongest": strongest.as_dict() if strongest else None,
    }
    if controls:
        summary["controls"] = controls.as_dict()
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
        deviation=searched.deviation,
        shuffled=chance.shuffled,
        looks=looks,
        skewed=_most_skewed(outcomes, cells, options),
        summary=summary,
        cautions=warnings,
        unlisted=unlisted,
        controls=controls,
    )


def _refuse_what_cannot_be_searched(outcomes: Outcomes, options: SearchOptions) -> None:
    if outcomes.question.controls and options.method == "dpso":
        raise EvenhandError(
            f"{option('method', 'dpso')} seeks the highest and lowest unadjusted values, so it cannot go with"
            f" {option('controls')}. Use {option('method', 'exact')}."
        )


def _chance(searched: Searched, seed: int, looks: int) -> Chance:
    if looks > MAX_LOOKS_SHUFFLED:
        return Chance(len(searched.z), warning=TOO_MANY_LOOKS, looks=looks)
    return replace(searched.chance(seed), looks=looks)


def _count_cells(
    outcomes: Outcomes, measure: Measure, *, options: SearchOptions, controls: list[str]
) -> tuple[Cells, list[str]]:
    """Returns the cells of the attributes to search, and the warnings so far."""
    over, left_out = attributes_to_search(outcomes.run, options, controls)
    refuse_too_many_sets(len(over), options)
    warnings = [*outcomes.warnings, *left_out]
    if not outcomes.pool:  # with pools, caveats are of how the groups of one table mix in them
        warnings += outcomes.caveats(over)
    grouping = Grouping(outcomes.run, outcomes.question)
    partitions = []
    for attribute in over:
        progress.advance()
        partitions.append(grouping.of(attribute))
    if binned := [partition.attribute.name for partition in partitions if partition.note]:
        warnings.append(f"Cut at their quartiles, having many values and no bins: {listing(binned)}.")
    return count_cells(outcomes, partitions, [measure], max_groups=None), warnings


def _large_groups(
    outcomes: Outcomes, measure: Measure, *, cells: Cells, options: SearchOptions
) -> tuple[Searched, AfterControls | None]:
    """Returns the groups that are large enough, and any controls. It refuses if there is no such group."""
    if not cells[measure].weight.any():
        raise EvenhandError(f"There is no {measure.words} to search, since {measure.undefined}.")
    min_size = outcomes.question.min_size
    options = options.but(full=options.names_every_attribute)
    if outcomes.question.controls:
        return _after_controls(outcomes, measure, cells=cells, options=options)
    space = explore(cells, cells[measure], options=options, min_size=min_size)
    searched = _design_of(outcomes).of(outcomes, measure, space)
    if not len(searched.z):
        raise NoGroupsError(
            f"No group has {min_size:,} {outcomes.nouns} who count toward the {measure.words}. Lower"
            f" {option('min_size')}, or search over fewer attributes."
        )
    return searched, None


def _after_controls(
    outcomes: Outcomes, measure: Measure, *, cells: Cells, options: SearchOptions
) -> tuple[Searched, AfterControls]:
    min_size = outcomes.question.min_size
    fitted = Fitted.of(outcomes, cells, measure)
    if np.isnan(fitted.totals.residuals.r_squared):
        raise NoGroupsError("Everyone who has the controls has the same outcome, so there is no gap to seek.")
    if not fitted.leaves_something:
        raise NoGroupsError(
            f"{option('controls')}: they account for every outcome exactly, so nothing is left to search. If"
            " one of them only restates the outcome, leave it out."
        )
    space = explore(fitted.cells, fitted.cells[measure], options=options, min_size=min_size)
    searched = ControlledGroups.of(outcomes, measure, space=space, totals=fitted.totals)
    if not len(searched.z):
        raise NoGroupsError(
            f"No group of {counted(min_size, outcomes.noun, outcomes.nouns)} or more can be told apart from"
            f" the controls. Lower {option('min_size')}, or name attributes in {option('over')} that do not"
            " follow from them."
        )
    return searched, AfterControls.of(outcomes, fitted, searched.gaps)


def _design_of(outcomes: Outcomes) -> type[Independent] | type[Dependent]:
    if outcomes.are_independent:
        return Independent
    return OfPeople if outcomes.people_recur else Dependent


def _most_skewed(outcomes: Outcomes, cells: Cells, options: SearchOptions) -> SkewedPools | None:
    if not outcomes.pool:
        return None
    partitions = skewing_attributes(outcomes, options, cells.partitions)
    return outcomes.most_skewed(partitions, options.limit) if partitions else None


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
