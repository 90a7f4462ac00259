"""`check --over`: a rule against the base, on every group that a few attribute values can make."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from math import comb

from evenhand_warehouse.errors import EvenhandError, TooLargeError
from evenhand_warehouse.gate.earlier import against_the_base
from evenhand_warehouse.gate.requirements import Requirement
from evenhand_warehouse.gate.verdicts import Judged, candidate, comparable, of_the_change
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.search.options import SearchOptions
from evenhand_warehouse.store.run import Run

MAX_GROUPINGS = 200


def judge_every_group(
    run: Run, question: Question, rules: Sequence[str], search: SearchOptions
) -> list[Judged]:
    each_grouping = [candidate(run, question.but(by=by)) for by in _groupings(run, search)]
    judged = []
    for text in rules:
        requirement = Requirement.parse(text, each_grouping[0])
        # The interval of a rate or a mean can be widened to hold for so many groups. That of a ratio cannot.
        if not (requirement.since == "base" and requirement.of_groups and requirement.rule.measure.testable):
            raise EvenhandError(
                f"{option('require', text)}: {option('over')} takes only a rate or a mean against the base, like"
                f' "{each_grouping[0].default_measure.name}>=@base*0.8". Check this rule with {option("by")}.'
            )
        pairs = [against_the_base(outcomes, requirement, question.base) for outcomes in each_grouping]
        among = sum(comparable(requirement, pair) for pair in pairs)
        parts = [of_the_change(requirement, pair, among) for pair in pairs]
        verdicts = [verdict for part in parts for verdict in part.verdicts]
        unprovable = frozenset(group for part in parts for group in part.unprovable)
        # Those of combined attributes would only repeat these.
        warnings = [w for pair in pairs if len(pair.after.cells.attributes) == 1 for w in pair.warnings]
        judged.append(
            replace(parts[0], verdicts=verdicts, warnings=warnings, searched=True, unprovable=unprovable)
        )
    return judged


def _groupings(run: Run, search: SearchOptions) -> list[tuple[str, ...]]:
    over = list(dict.fromkeys(run.attribute(name, option("over")).name for name in search.over))
    if not over:
        raise EvenhandError(
            f"{option('over')}: name the attributes that should not matter, like gender,age,region."
        )
    depths = range(1, min(search.depth, len(over)) + 1)
    if (count := sum(comb(len(over), depth) for depth in depths)) > MAX_GROUPINGS:
        raise TooLargeError(
            f"{option('over')} makes {count:,} combinations of attributes, and the limit is {MAX_GROUPINGS}. Name"
            f" fewer, or lower {option('depth')}."
        )
    return [by for depth in depths for by in combinations(over, depth)]
