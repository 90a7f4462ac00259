"""A rule against the base, judged on every group that a few attribute values can make."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from math import comb

from evenhand_warehouse.errors import EvenhandError, TooLargeError
from evenhand_warehouse.gate.changes import Changes
from evenhand_warehouse.gate.earlier import against_the_base
from evenhand_warehouse.gate.requirements import Requirement
from evenhand_warehouse.gate.verdicts import Judged, Verdict, candidate, of_the_changes
from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.search.options import SearchOptions
from evenhand_warehouse.store.run import Run

MAX_GROUPINGS = 200


def judge_every_group(
    run: Run, question: Question, rules: Sequence[str], search: SearchOptions
) -> list[Judged]:
    """Judges each rule on all the groups that up to `search.depth` of the attributes `search.over` make."""
    questions = [question.but(by=by) for by in _attribute_sets(run, search)]
    requirements = [_requirement(text, candidate(run, questions[0])) for text in rules]
    groupings = [candidate(run, each.without_controls()) for each in questions]
    return [_judge(requirement, groupings, question.base) for requirement in requirements]


def _attribute_sets(run: Run, search: SearchOptions) -> list[tuple[str, ...]]:
    names = list(dict.fromkeys(run.attribute(name, option("over")).name for name in search.over))
    if not names:
        raise EvenhandError(
            f"{option('over')}: name the attributes that should not matter, like gender,age,region."
        )
    depths = range(1, min(search.depth, len(names)) + 1)
    count = sum(comb(len(names), depth) for depth in depths)
    if count > MAX_GROUPINGS:
        raise TooLargeError(
            f"{option('over')} makes {count:,} combinations of attributes, and the limit is {MAX_GROUPINGS}."
            f" Name fewer, or lower {option('depth')}."
        )
    attribute_sets: list[tuple[str, ...]] = []
    for depth in depths:
        attribute_sets += combinations(names, depth)
    return attribute_sets


def _requirement(text: str, outcomes: Outcomes) -> Requirement:
    requirement = Requirement.parse(text, outcomes)
    if requirement.is_adjusted:
        raise EvenhandError(
            f"{requirement.place}: the groups of {option('over')} have no reference group."
            f" Check this rule with {option('by')}, or search what is left after the controls with `scan`."
        )
    if outcomes.stage_names:
        raise EvenhandError(
            f"{option('over')} sets one model against another, and {outcomes.run.entry.audit} has only"
            f" one. Check the rule with {option('by')}, or search every stage with `scan`."
        )
    # The interval of a rate or a mean can be widened to hold for so many groups. That of a ratio cannot.
    if not (requirement.against_the_base and requirement.of_groups and requirement.rule.measure.testable):
        raise EvenhandError(
            f"{requirement.place}: {option('over')} takes only a rate or a mean against the base, like"
            f' "{outcomes.default_measure.name}>=@base*0.8". Check this rule with {option("by")}.'
        )
    return requirement


def _judge(requirement: Requirement, groupings: list[Outcomes], base: str | None) -> Judged:
    each_grouping = [
        Changes(requirement, against_the_base(outcomes, requirement, base)) for outcomes in groupings
    ]
    among = sum(changes.comparable for changes in each_grouping)
    verdicts: list[Verdict] = []
    warnings: list[str] = []
    unprovable: frozenset[Group | None] = frozenset()
    parts = [of_the_changes(changes, among=among) for changes in each_grouping]
    for outcomes, part in zip(groupings, parts, strict=True):
        verdicts += part.verdicts
        unprovable |= part.unprovable
        if len(outcomes.question.by) == 1:  # the warnings of combined attributes would only repeat these
            warnings += part.warnings
    return replace(parts[0], verdicts=verdicts, warnings=warnings, searched=True, unprovable=unprovable)
