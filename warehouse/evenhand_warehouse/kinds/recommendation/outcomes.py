"""What one model's lists give each user, for the group engine."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.kinds.recommendation import early_runs, items
from evenhand_warehouse.kinds.recommendation.facts import ModelFacts, RunFacts
from evenhand_warehouse.kinds.recommendation.measures import (
    AUC,
    DIVERSITY,
    GROUP_MEASURES,
    HIT_RATE,
    MAP,
    MRR,
    NDCG,
    NOT_IN_EARLY_RUNS,
    NOVELTY,
    POPULARITY,
    PRECISION,
    PROVIDER_GINI,
    RECALL,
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

RAISED_BY_LONG_HISTORIES = (NDCG, MRR, HIT_RATE, PRECISION)
CAPPED_BY_LONG_HISTORIES = (RECALL, MAP)
# With all of them, a table would be too wide to read. JSON and CSV have them all.
SHOWN_ONLY_IF_TESTED = (PRECISION, MAP, NOVELTY)
COMPARED_ONLY_IF_TESTED = (MRR, HIT_RATE, AUC, POPULARITY, RECALL)


class Lists(Outcomes):
    """The measures of each user who has held-out items, under one model."""

    noun = "user"
    nouns = "users"
    measures: tuple[Measure, ...] = GROUP_MEASURES
    default_measure = NDCG
    individual = tuple(measure.name for measure in GROUP_MEASURES)
    trade_off = (NDCG.name, GAP.name)
    derived_come_first = True

    def __init__(self, run: Run, question: Question) -> None:
        self._run_facts = RunFacts.of(run.manifest)  # the base class asks for the population
        super().__init__(run, question)
        self._model_facts = ModelFacts.of(self.model)
        self.shares_ties = self._model_facts.shared_hits
        if not self._values.complete:
            self.measures = tuple(self._as_far_as_stored(measure) for measure in GROUP_MEASURES)

        # That those who like niche items are shown more of them is no news, so popularity is left out.
        worth_a_finding = (NDCG, DIVERSITY, self.tested)
        self.finding_measures = tuple(
            measure for measure in self.measures if measure in worth_a_finding and self._is_defined(measure)
        )
        self.summary_measures = tuple(in_terms_of(self.tested, measure) for measure in SUMMARY_MEASURES)

        self.warnings += self._gaps_in_the_data()
        if not self._is_defined(self.tested):
            self.warnings.append(f"{self.model.label} has no {self.tested.words}: {self.tested.undefined}.")

    @property
    def population(self) -> tuple[str, int]:
        scan = self.run.scan
        users = f"(FROM {scan('subjects')} POSITIONAL JOIN {scan(self.model.file)} WHERE ndcg IS NOT NULL)"
        return users, self._run_facts.evaluated

    @property
    def everyone(self) -> str:
        return f"FROM {self.run.scan('subjects')} POSITIONAL JOIN {self._values.sql} WHERE ndcg IS NOT NULL"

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
        if from_history and self.tested in RAISED_BY_LONG_HISTORIES:
            tilt = f"which raises the {self.tested.words} even of random lists"
        elif from_history and self.tested in CAPPED_BY_LONG_HISTORIES:
            tilt = f"and a list that has no room for them all cannot reach a full {self.tested.words}"
        else:
            return []
        return [
            f"Longer histories have more held-out items, {tilt}. So a gap by {listing(from_history)} is"
            f" partly the measure's own. {option('measure', AUC.name)} has no such tilt."
        ]

    def worth_showing(self, measure: Measure) -> bool:
        if measure.name == PROVIDER_GINI.name:
            return "provider" in self._run_facts.facets
        if measure.name == WORST_GROUP.name:
            return self.tested.harm is not None
        if measure in SHOWN_ONLY_IF_TESTED and measure != self.tested:
            return False
        return self._is_defined(measure)

    def worth_comparing(self, measure: Measure) -> bool:
        if measure in COMPARED_ONLY_IF_TESTED and measure != self.tested:
            return False
        return self.worth_showing(measure)

    def refuse_empty_rule(self, measure: Measure, place: str, *, against_base: bool) -> None:
        if self._needs_a_new_run(measure):
            raise EvenhandError(
                f"{place}: there is no {measure.name} here, since {early_runs.NEEDS_A_NEW_RUN}."
            )

    def summarise(self, cells: Cells) -> dict[str, Any]:
        figures: dict[str, Any] = {}
        for measure in self.measures:
            figures |= estimates.with_limits(measure.name, estimates.estimate(self, cells.margin(), measure))
        figures |= estimates.with_limits(GAP.name, estimates.gap(cells, self.tested, self.question.min_size))
        figures[WORST_GROUP.name] = worst_group(self, cells)
        return figures | items.summarise(self.run, self.model, self.condition)

    @property
    def _values(self) -> early_runs.UserValues:
        return early_runs.user_values(self.run, self.model)

    def _needs_a_new_run(self, measure: Measure) -> bool:
        return not self._values.complete and any(measure.name == late.name for late in NOT_IN_EARLY_RUNS)

    def _as_far_as_stored(self, measure: Measure) -> Measure:
        if self._needs_a_new_run(measure):
            return replace(measure, value="", undefined=early_runs.NEEDS_A_NEW_RUN)
        return measure

    def _is_defined(self, measure: Measure) -> bool:
        return measure.name not in self._model_facts.undefined and not self._needs_a_new_run(measure)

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
        if run.looks_like_links:
            warnings.append(
                "The interactions look like links between people. If they are, these figures are wrong: build"
                f" the audit again with {option('links')}."
            )
        return warnings


def worst_group(outcomes: Outcomes, cells: Cells) -> float | None:
    """Returns the lowest value of a group that is large enough, if low is bad on the measure tested."""
    if outcomes.tested.harm is None:
        return None
    means = cells[outcomes.tested].mean[cells.eligible(outcomes.question.min_size)]
    lowest: float | None = estimates.plain([np.fmin.reduce(means, initial=np.inf)])[0]
    return lowest


def in_terms_of(tested: Measure, measure: Measure) -> Measure:
    """Gives the gap and the worst group the name and the unit of the measure tested."""
    if measure is GAP:
        return replace(GAP, title=f"Gap in {tested.words}", points=tested.percentage)
    if measure is WORST_GROUP:
        return replace(WORST_GROUP, title=f"Worst group's {tested.words}", proportion=tested.percentage)
    return measure
