"""A rule of the gate: on each group or on the summary, against a number or an earlier run."""

import re
from dataclasses import dataclass
from typing import Self

from evenhand_warehouse.errors import EvenhandError, find
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.rules import Rule
from evenhand_warehouse.groups.within import WITHIN_RATIO
from evenhand_warehouse.measures.declaration import Form

OVERALL = "overall."
INSTEAD = {
    "worst_group": "it has no interval. Put the rule on the measure itself, which judges every group",
    "recall": "write tpr for each group, or overall.recall for everyone",
}


@dataclass(frozen=True)
class Requirement:
    text: str
    rule: Rule  # against an earlier run, its limit is on the change
    of_groups: bool
    since: str | None  # an earlier run's number, or "previous"

    @classmethod
    def parse(cls, text: str, outcomes: Outcomes) -> Self:
        text = text.strip()
        plain = text.removeprefix(OVERALL)
        earlier = re.fullmatch(r"(.*[<>]=?)\s*@(previous|[0-9]{1,9})\s*([-+].+)?", plain)
        if "@" in plain and not earlier:
            raise EvenhandError(
                f'--require "{text}": name an earlier run like "fnr<=@previous" or "fnr<=@1+0.02".'
            )
        within = (WITHIN_RATIO,) if outcomes.question.within else ()
        of_groups = () if text.startswith(OVERALL) else (*outcomes.measures, *within)
        bare = earlier[1] + (earlier[3] or "0").replace(" ", "") if earlier else plain
        summary = [
            m for m in outcomes.summary_measures if not find(m.name, (each.name for each in of_groups))
        ]
        rule = Rule.parse(bare, [*of_groups, *summary], f'--require "{text}"')
        if rule.measure.name in INSTEAD and not (rule.measure.name == "recall" and text.startswith(OVERALL)):
            raise EvenhandError(f'--require "{text}": {INSTEAD[rule.measure.name]}.')
        if rule.measure == WITHIN_RATIO and outcomes.tested.form is not Form.RATE:
            raise EvenhandError(
                f'--require "{text}": it has an interval only for a rate. Choose one with --measure.'
            )
        if rule.end:
            raise EvenhandError(
                f'--require "{text}": check already goes by the interval. Leave out {rule.end}, and see'
                f" --fail-on."
            )
        return cls(text, rule, rule.measure in of_groups, earlier[2] if earlier else None)
