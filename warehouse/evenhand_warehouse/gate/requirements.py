"""A rule of the gate: on each group or on the summary, against a number, an earlier run or another model."""

import re
from dataclasses import dataclass
from typing import Self

from evenhand_warehouse.errors import EvenhandError, find
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.rules import Rule
from evenhand_warehouse.measures.comparison import WITHIN_RATIO
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.messages import option

OVERALL = "overall."
AGAINST_ANOTHER = r"(.*[<>]=?)\s*@(previous|base|[0-9]{1,9})\s*(?:\*\s*([0-9]*\.?[0-9]+))?\s*([-+].+)?"
INSTEAD = {
    "worst_group": "it has no interval. Put the rule on the measure itself, which judges every group",
    "recall": "write tpr for each group, or overall.recall for everyone",
}


@dataclass(frozen=True)
class Requirement:
    text: str
    rule: Rule  # against a run or a model, its limit is on the change
    of_groups: bool
    since: str | None  # an earlier run's number, "previous" or "base"
    factor: float = 1  # the change is from so many times that figure

    @property
    def counts_the_harmed(self) -> bool:
        """Such a count is exact, whoever they are and however few."""
        return self.rule.measure.form is Form.COUNT and self.rule.measure.harm is not None

    @classmethod
    def parse(cls, text: str, outcomes: Outcomes) -> Self:
        text = text.strip()
        plain = text.removeprefix(OVERALL)
        earlier = re.fullmatch(AGAINST_ANOTHER, plain)
        if "@" in plain and not earlier:
            raise EvenhandError(
                f'{option("require", text)}: name an earlier run like "fnr<=@previous" or "fnr<=@1+0.02", or the'
                f' model in {option("base")} like "selection_rate>=@base*0.9".'
            )
        if earlier and "%" in plain:
            raise EvenhandError(
                f"{option('require', text)}: a percentage could be points or a share. Write @{earlier[2]}-0.1 for"
                f" ten points less, or @{earlier[2]}*0.9 for a tenth less."
            )
        within = (WITHIN_RATIO,) if outcomes.question.within else ()
        of_groups = () if text.startswith(OVERALL) else (*outcomes.measures, *within)
        bare = earlier[1] + (earlier[4] or "0").replace(" ", "") if earlier else plain
        summary = [
            m for m in outcomes.summary_measures if not find(m.name, (each.name for each in of_groups))
        ]
        rule = Rule.parse(bare, [*of_groups, *summary], option("require", text))
        if rule.measure.name in INSTEAD and not (rule.measure.name == "recall" and text.startswith(OVERALL)):
            raise EvenhandError(f"{option('require', text)}: {INSTEAD[rule.measure.name]}.")
        if rule.measure == WITHIN_RATIO and outcomes.tested.form is not Form.RATE:
            raise EvenhandError(
                f"{option('require', text)}: it has an interval only for a rate. Choose one with {option('measure')}."
            )
        if rule.end:
            raise EvenhandError(
                f"{option('require', text)}: check already goes by the interval. Leave out {rule.end}, and see"
                f" {option('fail_on')}."
            )
        since, factor = (earlier[2], float(earlier[3] or 1)) if earlier else (None, 1.0)
        outcomes.refuse_empty_rule(rule.measure, option("require", text), against_base=since == "base")
        return cls(text, rule, rule.measure in of_groups, since, factor)
