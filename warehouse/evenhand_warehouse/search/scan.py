"""`scan`: the worst- and best-treated groups, with evidence that allows for how many were looked at."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.groups import attributes, findings
from evenhand_warehouse.groups.cells import Group, count_cells
from evenhand_warehouse.groups.estimates import plain, rate_or_mean
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping
from evenhand_warehouse.groups.strength import Strength, verdict
from evenhand_warehouse.groups.table import flatten
from evenhand_warehouse.groups.values import MISSING
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.question import SearchOptions
from evenhand_warehouse.search import echoes
from evenhand_warehouse.search.chance import Chance, by_chance
from evenhand_warehouse.search.space import Space, explore, z_scores
from evenhand_warehouse.search.swarm import fly
from evenhand_warehouse.statistics import intervals
from evenhand_warehouse.statistics.tally import Floats, Integers, Tally
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.wording import counted, percent

SIDES = {"low": -1, "high": 1, None: 0}


@dataclass(frozen=True)
class Found:
    group: Group
    fields: dict[str, Any]
    echoes: list["Found"] = field(default_factory=list)

    def as_dict(self) -> dict[str, Any]:
        return {"group": self.group.as_dict(), **self.fields}


@dataclass(frozen=True)
class Scan:
    outcomes: Outcomes
    measure: Measure
    over: tuple[str, ...]
    worst: list[Found]
    best: list[Found]  # none when the measure has no direction
    finding: Found | None  # the strongest flagged group with no missing value, listed or not
    summary: dict[str, Any]
    warnings: list[str]

    @property
    def harmed(self) -> list[Found]:
        """With few groups, `worst` runs on into those that are favoured. This stops before them."""
        return [found for found in self.worst if found.fields["z"] * SIDES[self.measure.harm] >= 0]

    def flat_rows(self, listed: list[Found]) -> list[dict[str, Any]]:
        """An attribute that a group does not name is None, so a missing value is spelled out."""
        rows = []
        for found in listed:
            named = {name: value or MISSING for name, value in found.group.as_dict().items()}
            rows.append(
                flatten(
                    {name: named.get(name) for name in self.over},
                    found.fields | {"echoes": len(found.echoes)},
                )
            )
        return rows

    def sentences(self) -> list[str]:
        show, summary = self.measure.show, self.summary
        searched = f"{counted(summary['searched'], 'group')} searched"
        if self.finding is None:
            said = [
                f"Of the {searched}, none with known attributes stands out from chance. That does not show"
                f" that groups are treated alike."
            ]
        else:
            fields = self.finding.fields
            ratio = float(findings.parity(self.measure, fields["value"], fields["everyone_else"]))
            strength = findings.strength_of(ratio, detected=True) or Strength.HEADLINE
            said = [
                f"Of the {searched}, the evidence is strongest for {self.outcomes.nouns} with"
                f" {self.finding.group.description}: their {self.measure.words} is {show(fields['value'])},"
                f" against {show(fields['everyone_else'])} for everyone else."
                f" {verdict(self.outcomes, strength, fields['p_adjusted'])}"
            ]
        if (first := self.worst[0]).fields["significant"] and None in first.group.values:
            said.append(
                f"The strongest evidence of all is for {first.group.description}, at"
                f" {show(first.fields['value'])}. Find out why that is missing."
            )
        if summary["gap"] is not None:
            luck = summary["gap_by_chance"]
            said.append(
                f"Groups run from {show(summary['lowest']['value'])} to {show(summary['highest']['value'])},"
                f" a gap of {self.measure.show_gap(summary['gap'])}."
                + ("" if luck is None else f" Chance alone would give about {self.measure.show_gap(luck)}.")
            )
        return said


def scan(outcomes: Outcomes, options: SearchOptions) -> Scan:
    run, question = outcomes.run, outcomes.question
    measure = outcomes.tested_without_ties
    warnings = list(outcomes.warnings)
    over = dict.fromkeys(run.attribute(name, "--over") for name in options.over) or _sensible(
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
    space = explore(cells, tally, replace(options, full=options.full or swarm), question.min_size)
    if not len(space.subset):
        raise EvenhandError(
            f"No group has {question.min_size:,} {outcomes.nouns} who count toward the {measure.words}. Lower"
            " --min-size, or search over fewer attributes."
        )
    chance = by_chance(outcomes, measure, space, options.seed)
    if chance.lowest_z is None:
        warnings.append("The search is too large to shuffle, so its test is Bonferroni's, which finds less.")
    reach: dict[str, Any] = {}
    if swarm:  # chance is still that of every group, since the swarms could have reached any
        flight = fly(space, tally.count, options.budget, options.seed)
        if not flight.visited.any():
            raise EvenhandError(
                "The swarms met no group that is large enough. Raise --budget, or use --method exact."
            )
        space, reach = (
            space.only(flight.visited),
            {"covered": float(flight.visited.mean()), "evaluations": flight.evaluations},
        )
        warnings.append(
            f"The swarms made {counted(flight.evaluations, 'evaluation')}, and met {len(space.subset):,} of"
            f" the {counted(chance.searched, 'group')} that are large enough ({percent(reach['covered'])})."
            + " They may have missed an extreme, which --method exact --full cannot."
            * (reach["covered"] < 1)
        )
    listed = _Listing(space, measure, chance, z_scores(space.tally, tally.pooled()), options.limit)
    side = SIDES[measure.harm]
    worst = listed.end(side, warnings)
    best = [found for found in listed.end(-side, []) if found.fields["z"] * side < 0] if side else []
    strongest = next((index for index in listed.order(side) if not space.incomplete[index]), None)
    finding = None if strongest is None else listed.found(strongest, side)

    means = np.where(space.incomplete, np.nan, space.tally.mean)
    ends = [] if np.isnan(means).all() else [int(np.nanargmin(means)), int(np.nanargmax(means))]
    lowest, highest = [listed.found(end, side).as_dict() for end in ends] if ends else (None, None)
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
    }
    flagged = finding if finding and finding.fields["significant"] else None
    return Scan(outcomes, measure, cells.attributes, worst, best, flagged, summary, warnings)


def _sensible(outcomes: Outcomes, warnings: list[str]) -> list[Attribute]:
    manifest = outcomes.run.manifest
    useful = attributes.useful(manifest)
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
        remedy = "Name some with --over" if reasons else "Build it again with some"
        raise EvenhandError(
            f"{outcomes.run.entry.audit} has no attribute that is searched unasked. {remedy}."
        )
    return [attribute for attribute in manifest.attributes if attribute.name not in reasons]


@dataclass(frozen=True)
class _Listing:
    space: Space
    measure: Measure
    chance: Chance
    z: Floats
    limit: int

    def evidence(self, side: int) -> Floats:
        return self.z * side if side else np.abs(self.z)

    def order(self, side: int) -> Integers:
        """From the strongest evidence on that side down. Of equals, the simplest comes first."""
        depth = np.array([len(subset) for subset in self.space.subsets])[self.space.subset]
        return np.lexsort((depth, -self.evidence(side).round(9)))

    def end(self, side: int, warnings: list[str]) -> list[Found]:
        space, evidence, order = self.space, self.evidence(side), self.order(side)
        flagged = int((self.chance.p_adjusted(evidence, side) <= intervals.ALPHA).sum())
        cells = space.cells[self.measure]
        leaders = echoes.fold(
            space, cells, order[:flagged], evidence, bar=self.chance.bar(side), limit=self.limit
        )
        leaders = dict(list(leaders.items())[: self.limit])
        if unlisted := flagged - sum(1 + len(folded) for folded in leaders.values()):
            warnings.append(
                f"{counted(unlisted, 'more group is', 'more groups are')} flagged on weaker evidence."
            )
        else:
            leaders |= {group: [] for group in order[flagged : flagged + self.limit - len(leaders)].tolist()}
        return [
            replace(self.found(group, side), echoes=self.all_found(folded, side))
            for group, folded in leaders.items()
        ]

    def found(self, index: int, side: int) -> Found:
        return self.all_found([index], side)[0]

    def all_found(self, groups: list[int], side: int) -> list[Found]:
        own, z = self.space.tally[groups], self.z[groups]
        value, low, high = rate_or_mean(self.measure, own)
        p_adjusted = self.chance.p_adjusted(z * side if side else np.abs(z), side)
        columns = {
            "size": own.count.astype(int).tolist(),
            "value": plain(value),
            "value_low": plain(low),
            "value_high": plain(high),
            "everyone_else": plain((self.everyone - own).mean),
            "z": plain(z),
            "p_adjusted": p_adjusted.tolist(),
            "significant": (p_adjusted <= intervals.ALPHA).tolist(),
        }
        rows = zip(*columns.values(), strict=True)
        return [
            Found(self.space.group(group), dict(zip(columns, row, strict=True)))
            for group, row in zip(groups, rows, strict=True)
        ]

    @cached_property
    def everyone(self) -> Tally:
        return self.space.cells[self.measure].pooled()
