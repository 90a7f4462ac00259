"""What one model's suggestions of people give each person, for the group engine."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from evenhand_warehouse.errors import EvenhandError, find, listing
from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.outcomes import Outcomes, RateWords
from evenhand_warehouse.groups.strength import Finding
from evenhand_warehouse.kinds.recommendation import link_findings
from evenhand_warehouse.kinds.recommendation.facts import ModelFacts, RunFacts
from evenhand_warehouse.kinds.recommendation.items import gini
from evenhand_warehouse.kinds.recommendation.link_measures import (
    AUC,
    COVERAGE,
    EXPOSURE,
    GINI,
    GROUP_MEASURES,
    HIT_RATE,
    JUDGED,
    NDCG,
    OF_BEING_SUGGESTED,
    OF_ONES_OWN_GROUP,
    OF_ONES_OWN_LIST,
    OWN_GROUP_EXCESS,
    OWN_GROUP_FRIENDS,
    OWN_GROUP_P,
    OWN_GROUP_SUGGESTIONS,
    TIMES_SUGGESTED,
)
from evenhand_warehouse.kinds.recommendation.measures import WORST_GROUP
from evenhand_warehouse.kinds.recommendation.outcomes import in_terms_of, worst_group
from evenhand_warehouse.kinds.recommendation.own_group import own_group
from evenhand_warehouse.measures.common import GAP
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted

# With all of them, a table would be too wide to read. JSON and CSV have them all.
ALWAYS_SHOWN = (
    JUDGED,
    NDCG,
    EXPOSURE,
    TIMES_SUGGESTED,
    OWN_GROUP_FRIENDS,
    OWN_GROUP_SUGGESTIONS,
    OWN_GROUP_EXCESS,
)
OF_EVERYONE = (*OF_ONES_OWN_LIST, COVERAGE)  # everyone's exposure is 1, whatever the model


class Suggestions(Outcomes):
    """Every person of an audit of links. Only those with a held-out link have the measures of accuracy."""

    noun = "person"
    nouns = "people"
    measures = GROUP_MEASURES
    default_measure = NDCG
    individual = tuple(measure.name for measure in (*OF_ONES_OWN_LIST, EXPOSURE, TIMES_SUGGESTED))
    trade_off = (NDCG.name, GAP.name)
    known_totals = (EXPOSURE,)  # the average person's is 1
    measured = JUDGED
    derived_come_first = True

    def __init__(self, run: Run, question: Question) -> None:
        super().__init__(run, question)
        _refuse_own_group_as_tested(question)
        self._run_facts = RunFacts.of(run.manifest)
        self._model_facts = ModelFacts.of(self.model)
        self.shares_ties = self._model_facts.shared_hits
        tested = self.tested
        worth_a_finding = dict.fromkeys([NDCG, EXPOSURE, tested])
        self.finding_measures = tuple(measure for measure in worth_a_finding if self._is_defined(measure))
        self.summary_measures = (
            *OF_EVERYONE,
            in_terms_of(tested, GAP),
            in_terms_of(tested, WORST_GROUP),
            GINI,
            OWN_GROUP_EXCESS,
        )
        self.warnings += self._gaps_in_the_data() + self._what_vectors_saw()
        if not self._is_defined(tested):
            self.warnings.append(f"{self.model.label} has no {tested.words}: {tested.undefined}.")

    @property
    def everyone(self) -> str:
        return f"FROM {self.run.scan('subjects')} POSITIONAL JOIN {self.run.scan(self.model.file)}"

    @property
    def title(self) -> str:
        return f"the top {self._run_facts.k} suggestions of {self.model.label}"

    @property
    def worth_charting(self) -> tuple[Measure, ...]:
        """One for each of the three questions. A measure that is tested stands for its own."""
        if self.tested in OF_BEING_SUGGESTED:
            return NDCG, OWN_GROUP_EXCESS
        return EXPOSURE, OWN_GROUP_EXCESS

    def worth_showing(self, measure: Measure) -> bool:
        if measure.name == WORST_GROUP.name:
            return self.tested.harm is not None
        if measure in GROUP_MEASURES and measure not in (*ALWAYS_SHOWN, HIT_RATE, COVERAGE, self.tested):
            return False
        return self._is_defined(measure)

    def whole_column(self, measure: Measure, cells: Cells) -> Estimate:
        figures, _ = own_group(self, cells)
        no_limit = np.full(len(cells.sizes), np.nan)
        columns = {
            OWN_GROUP_FRIENDS: figures.friends,
            OWN_GROUP_SUGGESTIONS: figures.suggestions,
            OWN_GROUP_EXCESS: figures.excess,
            OWN_GROUP_P: Estimate(figures.p_adjusted, no_limit, no_limit),
        }
        return columns[measure]

    def summarise(self, cells: Cells) -> dict[str, Any]:
        figures: dict[str, Any] = {}
        for measure in OF_EVERYONE:
            figures |= estimates.with_limits(measure.name, estimates.estimate(self, cells.margin(), measure))
        figures |= estimates.with_limits(GAP.name, estimates.gap(cells, self.tested, self.question.min_size))
        figures[WORST_GROUP.name] = worst_group(self, cells)
        times_suggested = np.asarray(self.select(TIMES_SUGGESTED.value)[0], float)
        figures |= estimates.with_limits(GINI.name, gini(times_suggested))
        _, overall = own_group(self, cells)
        return figures | estimates.with_limits(OWN_GROUP_EXCESS.name, overall.excess)

    def rate_words(self, measure: Measure) -> RateWords | None:
        if measure == COVERAGE:
            return RateWords("are suggested to anyone")
        return None

    def aside(self, cells: Cells, measure: Measure, group: int) -> str:
        if measure == EXPOSURE:
            return "Exposure is how often and how high a person is suggested. The average person's is 1."
        return ""

    def changes(self, cells: Cells) -> list[Finding]:
        return link_findings.of_exposure(self, cells) + link_findings.of_own_groups(self, cells)

    def caveats(self, attributes: Sequence[Attribute]) -> list[str]:
        from_the_links = [attribute.name for attribute in attributes if attribute.derived]
        if not from_the_links or self.tested not in OF_ONES_OWN_LIST or self.tested == AUC:
            return []
        return [
            f"People with more friends have more held-out links, which moves the {self.tested.words} even of"
            f" random suggestions. So a gap by {listing(from_the_links)} is partly the measure's own."
            f" {option('measure', AUC.name)} has no such tilt."
        ]

    def _is_defined(self, measure: Measure) -> bool:
        return measure.name not in self._model_facts.undefined

    def _gaps_in_the_data(self) -> list[str]:
        run = self._run_facts
        model = self._model_facts
        label = self.model.label
        unjudged = self.run.manifest.subjects - run.evaluated
        people_with_gaps = [
            (
                unjudged,
                "no held-out link, and so no accuracy. They count in exposure and in the own-group shares",
            ),
            (run.newcomers, "no present friend, which leaves a model nothing to go by"),
            (run.unprofiled, "no profile, and so missing attributes"),
            (model.unlisted, f"no suggestions from {label}, so any held-out link of theirs is missed"),
            (model.short_lists, f"fewer than {run.k} suggestions from {label}"),
        ]
        warnings = []
        for count, gap in people_with_gaps:
            if count:
                warnings.append(f"{counted(count, 'person has', 'people have')} {gap}.")
        if model.stray_items:
            warnings.append(
                f"{label} suggests {counted(model.stray_items, 'unknown id')}. They keep their places, earn"
                " nothing, and are in no group."
            )
        return warnings

    def _what_vectors_saw(self) -> list[str]:
        manifest = self.run.manifest
        base = self.model.parameters.get("base")
        methods = [model.method for model in manifest.models if model.label in (self.model.label, base)]
        has_own_split = any(source.role == "test" for source in manifest.provenance.inputs)
        if "embeddings" not in methods or has_own_split:
            return []
        return [
            f"If the vectors behind {self.model.label} were trained on the whole graph, they have seen the"
            " held-out links, and its accuracy is too high."
        ]


def _refuse_own_group_as_tested(question: Question) -> None:
    if name := find(question.measure or "", [measure.name for measure in OF_ONES_OWN_GROUP]):
        raise EvenhandError(
            f"{option('measure', name)}: who is in a person's own group changes with the groups, so this"
            " cannot be searched, or compared between groups or within strata. Leave it out: every group"
            " table has it, with a test of its own."
        )
