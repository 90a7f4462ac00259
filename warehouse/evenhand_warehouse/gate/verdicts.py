"""`check`: a verdict for each rule and group."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal, NamedTuple

from scipy import special

from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.gate.earlier import Pair, against_a_run, against_the_base
from evenhand_warehouse.gate.paired import paired_changes, too_few_to_show_a_loss
from evenhand_warehouse.gate.requirements import Requirement
from evenhand_warehouse.groups import impact_ratio
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.reference import possible_references
from evenhand_warehouse.groups.table import GroupRow, GroupTable, group_table
from evenhand_warehouse.kind import kind_of, outcomes_of
from evenhand_warehouse.measures.comparison import WITHIN_RATIO
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.statistics.families import reference_tail
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run

ROUNDING_NOISE = 1e-15
ALONE = "it could be compared only with itself"
UNEVEN = "an average of gaps that differ between strata"


class Figure(NamedTuple):
    value: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Verdict:
    requirement: Requirement
    model: str
    group: Group | None  # None is the summary
    verdict: Literal["pass", "breach", "inconclusive", "skipped"]
    figure: Figure | None = None  # what was judged: the measure, or its change
    before: float | None = None
    reason: str | None = None
    lost: bool = False  # it was judged before, and cannot be now
    after: float | None = None
    size: int | None = None
    uneven: bool = False  # the figure is an average over strata that disagree

    @property
    def beyond_the_limit(self) -> bool:
        """On the bare estimate."""
        judged = self.figure if self.verdict != "skipped" else None
        return judged is not None and not self.requirement.rule.allows(judged.value)

    def fails(self, fail_on: str) -> bool:
        if self.lost:
            return fail_on == "inconclusive"
        return self.beyond_the_limit if fail_on == "estimate" else self.verdict in ("breach", fail_on)


@dataclass(frozen=True)
class Judged:
    """One rule's verdicts."""

    verdicts: list[Verdict]
    warnings: list[str]
    heading: str
    cuts_a_tie: bool
    settles_a_tie: bool = False  # a re-ranker on either side did, and those places cannot be shared out
    searched: bool = False  # the groups are those of `--over`
    unprovable: frozenset[Group | None] = frozenset()  # even a fall to 0 would be no breach

    @property
    def too_few(self) -> list[Group | None]:
        return [v.group for v in self.verdicts if v.verdict == "inconclusive" and v.group in self.unprovable]

    @property
    def blind(self) -> bool:
        return all(verdict.verdict == "skipped" for verdict in self.verdicts)


def candidate(run: Run, question: Question) -> Outcomes:
    """The outcomes of the model that is being checked."""
    if question.model is None and len(run.manifest.models) > 1:
        raise EvenhandError(
            f"{run.entry.audit} has {len(run.manifest.models)} models. Say which is to be checked with"
            f" {option('model')}, from: {listing(run.entry.models)}."
        )
    if question.base:
        run.model(question.base, option("base"))
    measured = kind_of(run).measures_against_a_base
    return outcomes_of(run, question if measured else question.but(base=None))


def judge(store: Store, run: Run, question: Question, rules: Sequence[str]) -> list[Judged]:
    outcomes = candidate(run, question)
    requirements = [Requirement.parse(text, outcomes) for text in rules]
    table = cache(lambda: group_table(outcomes))
    judged = [
        _against_a_number(each, table())
        if each.since is None
        else of_the_change(each, against_the_base(outcomes, each, question.base))
        if each.since == "base"
        else of_the_change(each, against_a_run(store, outcomes, each))
        for each in requirements
    ]
    if question.within and not any(each.rule.measure == WITHIN_RATIO for each in requirements):
        judged[0].warnings.append(
            f"No rule uses {option('within')}. To compare like with like, put one on within_ratio."
        )
    return judged


def _against_a_number(requirement: Requirement, table: GroupTable) -> Judged:
    measure, model = requirement.rule.measure, table.outcomes.model.label
    verdicts = []
    for group, (fields, why) in _subjects(requirement, table).items():
        verdict = _verdict(requirement, model, group, _figure(measure, fields), why)
        if measure == WITHIN_RATIO and not why and _strata_disagree(fields):
            verdict = replace(verdict, uneven=True, reason=UNEVEN)
        verdicts.append(replace(verdict, size=fields.get("size")))
    warnings = table.warnings
    if measure.form is Form.RATIO and measure in table.outcomes.measures:
        warnings += impact_ratio.cautions(table, measure)
    return Judged(verdicts, warnings, table.outcomes.heading, table.outcomes.shares_ties)


def _strata_disagree(fields: Mapping[str, Any]) -> bool:
    return fields["within_homogeneity_p"] is not None and fields["within_homogeneity_p"] < ALPHA


def comparable(requirement: Requirement, pair: Pair) -> int:
    """How many groups can be judged on both sides."""
    then, now = (_subjects(requirement, each) for each in (pair.before, pair.after))
    return sum(group in then and not why and not then[group][1] for group, (_, why) in now.items())


def of_the_change(requirement: Requirement, pair: Pair, among: int | None = None) -> Judged:
    """`among` counts the groups that are judged, if there are more than this pair's."""
    earlier, table = pair.before, pair.after
    measure, model = requirement.rule.measure, table.outcomes.model.label
    then, now = (_subjects(requirement, each) for each in (earlier, table))
    # One of many groups will always seem to have slipped, so the intervals hold for all of them at once.
    compared = among or comparable(requirement, pair)
    widening = (
        1
        if measure.form is Form.RATIO
        else special.ndtri(reference_tail(compared)) / special.ndtri(ALPHA / 2)
    )
    paired = (
        paired_changes(earlier, table, requirement, reference_tail(compared))
        if requirement.since == "base" and measure.testable and measure.value
        else {}
    )
    named, verdicts = None if table.reference is None else table.rows[table.reference].group, []
    for group in now | then:
        (fields, why), (old, old_why) = (
            now.get(group, _nobody(requirement, "it has no members now")),
            then.get(group, _nobody(requirement, "it had no members")),
        )
        after, before = _figure(measure, fields), _figure(measure, old)
        lost = bool(why and not old_why)
        why = why or (old_why and f"in {earlier.outcomes.run.entry.reference}, {old_why}")
        if measure.form is Form.RATIO and group and (compared < 2 or group == named):
            why = why or ALONE
        if before and before.value < 0 and requirement.factor != 1 and not why:
            whom = group.conditions if group else "everyone"
            raise EvenhandError(
                f"{option('require', requirement.text)}: the earlier figure for {whom} is {before.value:g}, and a"
                " factor turns the slack round on one below 0. Give it as an amount,"
                f" like @{requirement.since}-0.1."
            )
        change = _change(before, after, requirement.factor, float(widening)) if before and after else None
        change = Figure(*paired[group]) if change and group in paired else change
        verdict = _verdict(requirement, model, group, change, why)
        verdicts.append(
            replace(
                verdict,
                before=before and before.value,
                after=after and after.value,
                size=fields.get("size"),
                lost=lost,
            )
        )
    unprovable = too_few_to_show_a_loss(earlier, requirement, reference_tail(compared)) if paired else set()
    heading = table.outcomes.heading
    return Judged(
        verdicts,
        pair.warnings,
        heading,
        pair.cuts_a_tie,
        pair.settles_a_tie,
        unprovable=frozenset(unprovable),
    )


def _nobody(requirement: Requirement, why: str) -> tuple[Mapping[str, Any], str | None]:
    return ({requirement.rule.measure.name: 0}, None) if requirement.counts_the_harmed else ({}, why)


def _subjects(
    requirement: Requirement, table: GroupTable
) -> dict[Group | None, tuple[Mapping[str, Any], str | None]]:
    """What a rule is about, each with its fields and any reason why it cannot be judged."""
    measure = requirement.rule.measure
    if not requirement.of_groups:
        summary = table.outcomes.summarise(table.cells)
        if isinstance(summary[measure.name], dict):
            raise EvenhandError(
                f"{option('require', requirement.text)}: {measure.name} is no single number. Use ndkl."
            )
        return {None: (summary, "it is undefined here" if summary[measure.name] is None else None)}
    itself = _alone(table, measure)
    return {
        row.group: (
            row.fields,
            ALONE if index == itself else _why_not(row, requirement, table.outcomes),
        )
        for index, row in enumerate(table.rows)
    }


def _alone(table: GroupTable, measure: Measure) -> int | None:
    """The one large group's ratio to itself would pass any rule, and hide that nothing was judged."""
    cells, min_size = table.cells, table.outcomes.question.min_size
    # A group such as "Unknown" is judged against the others, and they are not judged against it.
    goes_by_the_highest = table.reference is None and measure != WITHIN_RATIO
    rivals = possible_references(cells, min_size) if goes_by_the_highest else cells.eligible(min_size)
    return int(rivals.argmax()) if measure.form is Form.RATIO and rivals.sum() == 1 else None


def _why_not(row: GroupRow, requirement: Requirement, outcomes: Outcomes) -> str | None:
    measure = requirement.rule.measure
    if requirement.counts_the_harmed:
        return None
    if row.fields["small"]:
        return "it is small"
    against_itself = requirement.since == "base" or measure in outcomes.of_a_change
    if None in row.group.values and (measure.form is Form.RATIO or not against_itself):
        return "it has a missing value"
    return measure.undefined if row.fields[measure.name] is None else None


def _figure(measure: Measure, fields: Mapping[str, Any]) -> Figure | None:
    value, low, high = (fields.get(measure.name + end) for end in ("", "_low", "_high"))
    if value is None or f"{measure.name}_low" not in fields:  # a count or a share is exact
        return None if value is None else Figure(value, None, None)
    return Figure(value, -math.inf if low is None else low, math.inf if high is None else high)


def _change(before: Figure, after: Figure, factor: float, widening: float) -> Figure:
    """The two are taken for independent samples, which is cautious where they share their people."""
    before = Figure(factor * before.value, *(end and factor * end for end in (before.low, before.high)))
    change = after.value - before.value
    if before.low is None or before.high is None or after.low is None or after.high is None:
        return Figure(change, None, None)
    below = math.hypot(after.value - after.low, before.high - before.value)
    above = math.hypot(after.high - after.value, before.value - before.low)
    return Figure(change, change - widening * below, change + widening * above)


def _verdict(
    requirement: Requirement, model: str, group: Group | None, figure: Figure | None, why: str | None
) -> Verdict:
    if figure and requirement.since and abs(figure.value) < ROUNDING_NOISE:
        figure = figure._replace(value=0.0)
    if why or figure is None:
        return Verdict(requirement, model, group, "skipped", figure, reason=why)
    ends = [
        requirement.rule.allows(figure.value if end is None else end) for end in (figure.low, figure.high)
    ]
    return Verdict(
        requirement, model, group, "pass" if all(ends) else "inconclusive" if any(ends) else "breach", figure
    )
