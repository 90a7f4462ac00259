"""A rule of the gate: on each group or on the summary, against a number, an earlier run or another model."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

from evenhand_warehouse.errors import EvenhandError, find
from evenhand_warehouse.gate import comparisons
from evenhand_warehouse.groups import sentences, table_warnings
from evenhand_warehouse.groups.adverse_impact import favourable_rate
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.rules import Rule
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.measures import adverse_impact
from evenhand_warehouse.measures.comparison import WITHIN_RATIO
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option

OVERALL = "overall."
AGAINST_ANOTHER = re.compile(
    r"(?P<measure_and_sign>.*[<>]=?)\s*"
    r"@(?P<since>previous|base|[0-9]{1,9})\s*"
    r"(?:\*\s*(?P<factor>[0-9]*\.?[0-9]+))?\s*"
    r"(?P<slack>[-+].+)?"
)


@dataclass(frozen=True)
class Requirement:
    """A rule, with whom it holds for and what it compares with.

    Attributes:
        text: The rule as it was written.
        rule: Its limit. Against a run or a model, the limit is on the change.
        of_groups: Whether it holds for each group, and not for the summary.
        since: What follows its @: an earlier run's number, "previous", or "base" for another model. None if
            its limit is a plain number.
        factor: What the other figure is multiplied by before it is compared, as 0.9 is in `@base*0.9`.
        names_its_reference: Whether its question does, and does not leave that to the data.
    """

    text: str
    rule: Rule
    of_groups: bool
    since: str | None
    factor: float = 1
    names_its_reference: bool = False

    @property
    def place(self) -> str:
        """The rule as an error names it."""
        return option("require", self.text)

    @property
    def against_the_base(self) -> bool:
        return self.since == "base"

    @property
    def compares(self) -> bool:
        """Whether it limits each group's ratio to its reference, or its difference from that."""
        return self.of_groups and self.rule.measure.name in comparisons.NAMES

    @property
    def is_adjusted(self) -> bool:
        """Whether it does so after controls, or within strata."""
        return self.of_groups and self.rule.measure.name in comparisons.UNADJUSTED

    @property
    def limits_the_harm(self) -> bool:
        """Whether a figure can breach it by being worse. Any can, where neither end is the worse."""
        harm = self.rule.measure.harm
        return harm is None or (harm == "low") == self.rule.sign.startswith(">")

    @property
    def counts_the_harmed(self) -> bool:
        """Whether it limits a count of those who suffer a harm, which is exact however small a group is."""
        measure = self.rule.measure
        return measure.form is Form.COUNT and measure.harm is not None and not self.is_on_a_test

    @property
    def is_on_a_test(self) -> bool:
        """Whether it limits one of the adverse-impact tests."""
        return self.rule.measure in adverse_impact.ALL

    @property
    def limits_a_level(self) -> bool:
        """Whether it puts a plain number on a rate, a mean or a count, and so compares nothing."""
        measure = self.rule.measure
        if self.is_on_a_test:
            return False
        return self.since is None and (measure.testable or measure.form is Form.COUNT)

    def warnings_of(self, table: GroupTable) -> list[str]:
        """Returns those of a table's warnings that bear on it."""
        outcomes = table.outcomes
        measure = self.rule.measure
        if self.is_on_a_test:
            as_it_stands = (
                f"{self.text} is judged on the bare figure, with no interval and no allowance for the number"
                " of groups or stages. So groups that are treated alike can breach it by chance."
            )
            return [*table.warnings, as_it_stands, *_on_the_reference(table)]
        is_of_everyone = not self.of_groups and any(each.name == measure.name for each in outcomes.measures)
        if not is_of_everyone:
            return table.warnings
        beside_the_point = [
            *table_warnings.about_single_groups(outcomes, table.cells),
            *table_warnings.about_the_reference(outcomes, table.compared),
        ]
        return [warning for warning in table.warnings if warning not in beside_the_point]

    @classmethod
    def parse(cls, text: str, outcomes: Outcomes) -> Self:
        """Reads a rule on one of the measures of these outcomes, and refuses one that cannot be judged."""
        text = text.strip()
        place = option("require", text)
        parts = _take_apart(text.removeprefix(OVERALL), place, of_percentages=outcomes.is_a_percentage)

        group_measures: list[Measure] = []
        if not text.startswith(OVERALL):
            comparisons.refuse_one_that_is_lacking(parts.rule, outcomes, place)
            group_measures += [*outcomes.measures, *comparisons.measures_of(outcomes)]
            if outcomes.question.within:
                group_measures.append(WITHIN_RATIO)
            if favourable_rate(outcomes):
                group_measures += adverse_impact.ALL
        names = [measure.name for measure in group_measures]
        summary_measures = [measure for measure in outcomes.summary_measures if not find(measure.name, names)]

        rule = Rule.parse(parts.rule, [*group_measures, *summary_measures], place)
        requirement = cls(
            text=text,
            rule=rule,
            of_groups=rule.measure in group_measures,
            since=parts.since,
            factor=parts.factor,
            names_its_reference=outcomes.question.reference is not None,
        )
        _refuse_what_cannot_be_judged(requirement, outcomes)
        return requirement


class _Parts(NamedTuple):
    rule: str
    since: str | None = None
    factor: float = 1.0


def _take_apart(text: str, place: str, *, of_percentages: bool) -> _Parts:
    """Turns `rate>=@base*0.9-0.1` into the rule `rate>=-0.1` on the change from 0.9 times the base."""
    if "@" not in text:
        return _Parts(text)
    parts = AGAINST_ANOTHER.fullmatch(text)
    if not parts:
        raise EvenhandError(
            f'{place}: name an earlier run like "fnr<=@previous" or "fnr<=@1+0.02", or the model in'
            f' {option("base")} like "selection_rate>=@base*0.9".'
        )
    since = parts["since"]
    if "%" in text and not of_percentages:  # there, every limit has the sign, and it means points
        raise EvenhandError(
            f"{place}: a percentage could be points or a share. Write @{since}-0.1 for ten points less, or"
            f" @{since}*0.9 for a tenth less."
        )
    slack = (parts["slack"] or "0").replace(" ", "")
    return _Parts(parts["measure_and_sign"] + slack, since, float(parts["factor"] or 1))


def _on_the_reference(table: GroupTable) -> list[str]:
    """Names a reference that the data chose, since a verdict on a test does not show it."""
    if table.reference is not None or not len(table.compared.groups):
        return []
    return [
        f"The tests set each group against those with {sentences.reference_of(table.compared)}. To choose"
        f" another, give {option('reference')}."
    ]


def _refuse_what_cannot_be_judged(requirement: Requirement, outcomes: Outcomes) -> None:
    place = requirement.place
    rule = requirement.rule
    measure = rule.measure
    if measure.no_rule_because:
        raise EvenhandError(f"{place}: {measure.no_rule_because}.")
    if measure.testable and not requirement.of_groups and not requirement.text.startswith(OVERALL):
        # It reads as a rule on each group, and would be judged for everyone alone.
        raise EvenhandError(f"{place}: write {_ways_to_write(measure, outcomes)}.")
    if measure == WITHIN_RATIO and outcomes.tested.form not in (Form.RATE, Form.RELATIVE):
        raise EvenhandError(
            f"{place}: it has an interval only for a rate. Choose one with {option('measure')}."
        )
    if measure in adverse_impact.WITHIN and not outcomes.question.within:
        raise EvenhandError(f"{place}: there are no strata. Name what makes one with {option('within')}.")
    if requirement.is_on_a_test and requirement.since is not None:
        raise EvenhandError(
            f"{place}: {measure.name} grows with the number of people, so a change in it shows no change in"
            " treatment. Compare it with a number, or put the rule on impact_ratio."
        )
    if requirement.compares and requirement.since is not None and not requirement.names_its_reference:
        raise EvenhandError(
            f"{place}: a change in {measure.name} needs the same reference group on both sides. Name it with"
            f" {option('reference')}."
        )
    if rule.end:
        raise EvenhandError(
            f"{place}: check already goes by the interval. Leave out {rule.end}, and see {option('fail_on')}."
        )
    outcomes.refuse_empty_rule(measure, place, against_base=requirement.against_the_base)


def _ways_to_write(overall: Measure, outcomes: Outcomes) -> str:
    """Names a rate or mean of the summary, and the same one in the group table if that has it."""
    for_everyone = f"{OVERALL}{overall.name} for everyone"
    for measure in outcomes.measures:
        if measure.form is overall.form and measure.value == overall.value:
            return f"{measure.name} for each group, or {for_everyone}"
    return for_everyone
