"""What one model's lists give each user, for the group engine."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.kinds.recommendation import items
from evenhand_warehouse.kinds.recommendation.facts import ModelFacts, RunFacts
from evenhand_warehouse.kinds.recommendation.measures import (
    AUC,
    DIVERSITY,
    GROUP_MEASURES,
    HIT_RATE,
    MRR,
    NDCG,
    POPULARITY,
    PROVIDER_GINI,
    SUMMARY_MEASURES,
    WORST_GROUP,
)
from evenhand_warehouse.measures.common import GAP
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted

RAISED_BY_LONG_HISTORIES = (NDCG, MRR, HIT_RATE)
COMPARED_ONLY_IF_TESTED = (MRR, HIT_RATE, AUC, POPULARITY)


class Lists(Outcomes):
    """The measures of each user who has held-out items, under one model."""

    noun = "user"
    nouns = "users"
    measures = GROUP_MEASURES
    default_measure = NDCG
    individual = tuple(measure.name for measure in GROUP_MEASURES)
    trade_off = (NDCG.name, GAP.name)
    derived_come_first = True

    def __init__(self, run: Run, question: Question) -> None:
        self._run_facts = RunFacts.of(run.manifest)  # the base class asks for the population
        super().__init__(run, question)
        self._model_facts = ModelFacts.of(self.model)
        self.shares_ties = self._model_facts.shared_hits

        # That those who like niche items are shown more of them is no news, so popularity is left out.
        worth_a_finding = (NDCG, DIVERSITY, self.tested)
        self.finding_measures = tuple(
            measure for measure in self.measures if measure in worth_a_finding and self._is_defined(measure)
        )
        self.summary_measures = tuple(self._in_terms_of_tested(measure) for measure in SUMMARY_MEASURES)

        self.warnings += self._gaps_in_the_data()
        if not self._is_defined(self.tested):
            self.warnings.append(f"{self.model.label} has no {self.tested.words}: {self.tested.undefined}.")

    @property
    def population(self) -> tuple[str, int]:
        return f"({self.everyone})", self._run_facts.evaluated

    @property
    def everyone(self) -> str:
        scan = self.run.scan
        return f"FROM {scan('subjects')} POSITIONAL JOIN {scan(self.model.file)} WHERE ndcg IS NOT NULL"

    @property
    def title(self) -> str:
        title = f"the top {self._run_facts.k} of {self.model.label}"
        if self._run_facts.negatives:
            title += f" among {self._run_facts.negatives:,} sampled items"
        return title

    @property
    def worth_charting(self) -> tuple[Measure, ...]:
        if POPULARITY in self.finding_measures:
            return self.finding_measures
        return (*self.finding_measures, POPULARITY)

    def caveats(self, attributes: Sequence[Attribute]) -> list[str]:
        from_history = [attribute.name for attribute in attributes if attribute.derived]
        if not from_history or self.tested not in RAISED_BY_LONG_HISTORIES:
            return []
        return [
            f"Longer histories have more held-out items, which raises the {self.tested.words} even of random"
            f" lists. So a gap by {listing(from_history)} is partly the measure's own."
            f" {option('measure', AUC.name)} has no such tilt."
        ]

    def worth_showing(self, measure: Measure) -> bool:
        if measure.name == PROVIDER_GINI.name:
            return "provider" in self._run_facts.facets
        if measure.name == WORST_GROUP.name:
            return self.tested.harm is not None
        return self._is_defined(measure)

    def worth_comparing(self, measure: Measure) -> bool:
        if measure in COMPARED_ONLY_IF_TESTED and measure != self.tested:
            return False
        return self.worth_showing(measure)

    def summarise(self, cells: Cells) -> dict[str, Any]:
        figures: dict[str, Any] = {}
        for measure in self.measures:
            figures |= estimates.with_limits(measure.name, estimates.estimate(self, cells.margin(), measure))
        figures |= estimates.with_limits(GAP.name, estimates.gap(cells, self.tested, self.question.min_size))
        figures[WORST_GROUP.name] = self._worst_group(cells)
        return figures | items.summarise(self)

    def _worst_group(self, cells: Cells) -> float | None:
        """The lowest mean of a group that is large enough, on a measure where low is bad."""
        if self.tested.harm is None:
            return None
        means = cells[self.tested].mean[cells.eligible(self.question.min_size)]
        lowest: float | None = estimates.plain([np.fmin.reduce(means, initial=np.inf)])[0]
        return lowest

    def _is_defined(self, measure: Measure) -> bool:
        return measure.name not in self._model_facts.undefined

    def _in_terms_of_tested(self, measure: Measure) -> Measure:
        """Gives the gap and the worst group the name and the unit of the measure tested."""
        tested = self.tested
        if measure is GAP:
            return replace(GAP, title=f"Gap in {tested.words}", points=tested.percentage)
        if measure is WORST_GROUP:
            return replace(WORST_GROUP, title=f"Worst group's {tested.words}", proportion=tested.percentage)
        return measure

    def _gaps_in_the_data(self) -> list[str]:
        run = self._run_facts
        model = self._model_facts
        label = self.model.label
        unevaluated = self.run.manifest.subjects - run.evaluated
        users_with_gaps = [
            (unevaluated, "no held-out items, and so no place in any group"),
            (run.newcomers, "no history, which leaves a model nothing to go by"),
            (run.unprofiled, "no profile, and so missing attributes"),
            (model.unlisted, f"no list from {label}, and so an accuracy of 0"),
            (model.short_lists, f"a list from {label} that is shorter than {run.k}"),
        ]
        warnings = []
        for count, gap in users_with_gaps:
            if count:
                warnings.append(f"{counted(count, 'user has', 'users have')} {gap}.")
        if model.stray_items:
            warnings.append(
                f"{counted(model.stray_items, 'item has', 'items have')} a place in {label}'s lists but none"
                " in the catalogue, which earns nothing."
            )
        return warnings
