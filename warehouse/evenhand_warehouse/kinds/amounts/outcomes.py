"""One amount for each person, for the group engine."""

from dataclasses import replace

from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.kinds.amounts.doubts import doubts_about_amounts
from evenhand_warehouse.kinds.amounts.facts import AmountFacts, RunFacts
from evenhand_warehouse.kinds.amounts.measures import GROUP_MEASURES
from evenhand_warehouse.persons import PERSON, doubts_about_people
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.run import Run


class Amounts(Outcomes):
    """What each person is given or charged.

    Attributes:
        facts: What holds for the whole run.
        amount_facts: What holds for the amount in view.
    """

    noun = "person"
    nouns = "people"
    model_noun = "amount"
    individual = ("amount",)

    def __init__(self, run: Run, question: Question) -> None:
        self.facts = RunFacts.of(run.manifest)
        if self.facts.persons and self.facts.persons.people < run.manifest.subjects:
            self.unit = PERSON
        super().__init__(run, question)
        self.amount_facts = AmountFacts.of(self.model)
        self.adverse = self.facts.adverse
        self.multiplier = "divisor" if self.facts.scaled else "1"
        if self.facts.weighted:
            self.weight = "weight"
        self.measures = GROUP_MEASURES
        if self.adverse:
            self.measures = tuple(replace(measure, harm="high") for measure in GROUP_MEASURES)
        for doubt in doubts_about_people(run.manifest, self.facts.persons):
            self._alert(doubt)
        doubts = doubts_about_amounts(self, self.model)
        for doubt in doubts.alerts:
            self._alert(doubt)
        self.warnings += doubts.warnings

    @property
    def everyone(self) -> str:
        tables = [self.run.scan(name) for name in ("subjects", "people", self.model.file)]
        return "FROM " + " POSITIONAL JOIN ".join(tables)

    @property
    def other_outcomes(self) -> dict[str, str]:
        others = [model for model in self.run.manifest.models if model.label != self.model.label]
        return {model.label: f"SELECT amount FROM {self.run.scan(model.file)}" for model in others}

    @property
    def title(self) -> str:
        title = f"{self.model.label}, where higher is {'worse' if self.adverse else 'better'}"
        if self.weight:
            title += ", weighted"
        return title
