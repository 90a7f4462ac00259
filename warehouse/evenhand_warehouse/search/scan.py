"""`scan`: the worst- and best-treated groups, with evidence that allows for how many were looked at."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.groups import attributes
from evenhand_warehouse.groups.cells import Group, count_cells
from evenhand_warehouse.groups.estimates import plain
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.groups.table import flatten
from evenhand_warehouse.groups.values import MISSING
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.search.chance import by_chance
from evenhand_warehouse.search.hidden_gaps import Threshold, thresholds
from evenhand_warehouse.search.listing import End, Found
from evenhand_warehouse.search.options import SearchOptions
from evenhand_warehouse.search.others_alike import OthersAlike
from evenhand_warehouse.search.space import explore, z_scores
from evenhand_warehouse.search.swarm import fly
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.wording import counted, percent

SIDES = {"low": -1, "high": 1, None: 0}


@dataclass(frozen=True)
class Scan:
    outcomes: Outcomes
    measure: Measure
    over: tuple[str, ...]
    sensitive: tuple[str, ...]  # the attributes whose gaps come first, if any do
    worst: list[Found]
    best: list[Found]  # none when the measure has no direction
    strongest: Found | None  # of the flagged groups, listed or not
    strongest_known: Found | None  # of those with no missing value
    thresholds: list[Threshold]  # only when there is no finding
    shuffled: bool
    deviation: float  # the standard deviation of everyone's values
    summary: dict[str, Any]
    warnings: list[str]

    @property
    def finding(self) -> Found | None:
        """The clearest gap by a sensitive attribute, or else the strongest group with no missing value."""
        return self.worst[0] if self.worst[0].leads else self.strongest_known

    @property
    def harmed(self) -> list[Found]:
        """With few groups, `worst` runs on into those that are favoured. This stops before them."""
        side = SIDES[self.measure.harm]
        return [found for found in self.worst if found.leads or found.fields["z"] * side >= 0]

    def flat_rows(self, listed: list[Found]) -> list[dict[str, Any]]:
        """An attribute that a group does not name is None, so a missing value is spelled out."""
        rows = []
        for found in listed:
            named = {name: value or MISSING for name, value in found.group.as_dict().items()}
            rows.append(
                flatten(
                    {name: named.get(name) for name in self.over},
                    found.fields | {"echoes": len(found.echoes)} | found.sensitive_fields,
                )
            )
        return rows


def scan(outcomes: Outcomes, options: SearchOptions) -> Scan:
    run, question = outcomes.run, outcomes.question
    measure = outcomes.tested_without_ties
    warnings = list(outcomes.warnings)
    over = dict.fromkeys(run.attribute(name, option("over")) for name in options.over) or _sensible(
        outcomes, warnings
    )
    warnings += outcomes.caveats(list(over))
    partitions = [Grouping(run, question).of(attribute) for attribute in over]
    if binned := [partition.attribute.name for partition in partitions if partition.note]:
        warnings.append(f"Cut at their quartiles, having many values and no bins: {listing(binned)}.")
    cells = count_cells(outcomes, partitions, [measure], most=None)
    tally = cells[measure]
    if not tally.count.any():
        raise EvenhandError(f"There is no {measure.words} to search, since {measure.undefined}.")
    swarm = options.method == "dpso"
    space = explore(cells, tally, options.but(full=options.full or swarm), question.min_size)
    if not len(space.subset):
        raise EvenhandError(
            f"No group has {question.min_size:,} {outcomes.nouns} who count toward the {measure.words}. Lower"
            f" {option('min_size')}, or search over fewer attributes."
        )
    chance = by_chance(outcomes, measure, space, options.seed)
    if chance.lowest_z is None:
        warnings.append("The search is too large to shuffle, so its test is Bonferroni's, which finds less.")
    reach: dict[str, Any] = {}
    if swarm:  # chance is still that of every group, since the swarms could have reached any
        flight = fly(space, tally.count, options.budget, options.seed)
        if not flight.visited.any():
            raise EvenhandError(
                f"The swarms met no group that is large enough. Raise {option('budget')}, or use {option('method', 'exact')}."
            )
        space, reach = (
            space.only(flight.visited),
            {"covered": float(flight.visited.mean()), "evaluations": flight.evaluations},
        )
        warnings.append(
            f"The swarms made {counted(flight.evaluations, 'evaluation')}, and met {len(space.subset):,} of"
            f" the {counted(chance.searched, 'group')} that are large enough ({percent(reach['covered'])})."
            + f" They may have missed an extreme, which {option('method', 'exact')} {option('full')} cannot."
            * (reach["covered"] < 1)
        )
    sensitive = _sensitive(outcomes, options, cells.attributes)
    side, z = SIDES[measure.harm], z_scores(space.tally, tally.pooled())
    alike = None
    if sensitive:
        positions = frozenset(map(cells.attributes.index, sensitive))
        alike = OthersAlike(space, tally, positions, side=side, min_size=question.min_size)
    harmed = End(space, measure, chance, z, side, alike)
    worst, unlisted = harmed.rows(options.limit)
    if unlisted:
        why = "but not listed" if worst[0].leads else "on weaker evidence"
        warnings.append(f"{counted(unlisted, 'more group is', 'more groups are')} flagged {why}.")
    best = []
    if side:
        favoured, _ = End(space, measure, chance, z, -side, None).rows(options.limit)
        best = [found for found in favoured if found.fields["z"] * side < 0]
    strongest, strongest_known = harmed.strongest(known=False), harmed.strongest(known=True)
    if strongest_known and _can_lead(options) and not (options.sensitive or run.manifest.sensitive):
        warnings += _undeclared(cells.attributes, strongest_known.group)

    means = np.where(space.incomplete, np.nan, space.tally.mean)
    ends = [] if np.isnan(means).all() else [int(np.nanargmin(means)), int(np.nanargmax(means))]
    lowest, highest = [found.as_dict() for found in harmed.found(ends)] if ends else (None, None)
    summary = {
        "measure": measure.name,
        "searched": len(space.subset),
        "overall": plain([tally.pooled().mean])[0],
        "lowest": lowest,
        "highest": highest,
        "gap": float(np.ptp(means[ends])) if ends else None,
        "gap_by_chance": chance.gap,
        "method": f"{'dpso' if swarm else 'exact search'}, {chance.method}",
        **reach,
        "strongest": strongest.as_dict() if strongest else None,
    }
    return Scan(
        outcomes=outcomes,
        measure=measure,
        over=cells.attributes,
        sensitive=sensitive,
        worst=worst,
        best=best,
        strongest=strongest,
        strongest_known=strongest_known,
        thresholds=[] if strongest_known else thresholds(space, measure, chance.needed(side)),
        deviation=float(np.sqrt(tally.pooled().variance)),
        shuffled=chance.lowest_z is not None,
        summary=summary,
        warnings=warnings,
    )


def _can_lead(options: SearchOptions) -> bool:
    """In a full search every group names every attribute, so none can come first for that."""
    return not options.full and options.method == "exact"


def _sensitive(outcomes: Outcomes, options: SearchOptions, over: tuple[str, ...]) -> tuple[str, ...]:
    """The sensitive attributes that are searched, unless there are no others for them to come before."""
    run = outcomes.run
    asked = [run.attribute(name, option("sensitive")).name for name in options.sensitive]
    searched = tuple(name for name in dict.fromkeys(asked or run.manifest.sensitive) if name in over)
    return searched if _can_lead(options) and len(searched) < len(over) else ()


def _undeclared(over: tuple[str, ...], finding: Group) -> list[str]:
    """A name is no ground to reorder findings, since `account_age` has "age" in it. It is ground to ask."""
    guessed = []
    for name in over:
        words = re.split(r"[\W_]+", name.lower())
        if any(word in attributes.USUALLY_SENSITIVE for word in words):
            guessed.append(name)
    if not guessed or set(guessed).issuperset(finding.attributes):
        return []
    return [
        "This audit names no sensitive attribute, so none comes first. To see gaps by"
        f" {listing(guessed)} first, name them with {option('sensitive')}."
    ]


def _sensible(outcomes: Outcomes, warnings: list[str]) -> list[Attribute]:
    manifest = outcomes.run.manifest
    useful = attributes.groupable_attributes(manifest)
    reasons = {
        a.name: "bound up with the outcome"
        if a in useful
        else "one value"
        if a.distinct < 2
        else f"{a.distinct:,} values"
        for a in manifest.attributes
        if (a not in useful or a.derived) and a.name not in manifest.sensitive
    }
    if reasons:
        warnings.append(
            f"Left out of the search: {listing((f'{name} ({why})' for name, why in reasons.items()), 30)}."
        )
    if len(reasons) == len(manifest.attributes):
        remedy = f"Name some with {option('over')}" if reasons else "Build it again with some"
        raise EvenhandError(
            f"{outcomes.run.entry.audit} has no attribute that is searched unasked. {remedy}."
        )
    return [attribute for attribute in manifest.attributes if attribute.name not in reasons]
