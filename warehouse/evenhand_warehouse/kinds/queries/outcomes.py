"""Many ranked lists for the group engine: their measures, and the words for them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from evenhand_warehouse.errors import EvenhandError, find
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.outcomes import Outcomes, RateWords
from evenhand_warehouse.groups.partitions import Partition
from evenhand_warehouse.groups.skewed_pools import SkewedPools
from evenhand_warehouse.kinds.queries import doubts, equals, summary
from evenhand_warehouse.kinds.queries.columns import reason_to_pass_over
from evenhand_warehouse.kinds.queries.measures import (
    AGAINST_THE_POOL,
    AMONG_EQUALS,
    EXPOSURE_FOR_RELEVANCE,
    GROUP_MEASURES,
    MIN_SKEW_BY_CHANCE,
    NDCG,
    NDKL,
    RELATIVE_EXPOSURE,
    RELATIVE_PAIRWISE_ACCURACY,
    REPRESENTATION,
    SELECTED,
    SUMMARY_MEASURES,
    TOP_KEPT,
    UNRANKED,
    WITH_RELEVANCE,
)
from evenhand_warehouse.kinds.queries.most_skewed import most_skewed
from evenhand_warehouse.kinds.queries.places import Places
from evenhand_warehouse.measures.common import GAP
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run

# The columns that stand beside each measure when it is the one tested. More would not fit a terminal.
SHOWN_BESIDE = {
    "representation": ("selected", "selected_by_chance", "relative_exposure"),
    "relative_exposure": ("exposure_share", "exposure_share_by_chance"),
    "exposure_for_relevance": ("relative_exposure",),
    "relative_pairwise_accuracy": ("pairwise_accuracy",),
}


class Results(Places):
    """The candidates of every query, as the group engine measures them."""

    measures: tuple[Measure, ...] = GROUP_MEASURES
    default_measure = REPRESENTATION
    known_totals = (SELECTED,)
    quota_option = "top"
    individual = ("query", "rank", "score", "pool_size", "relevance")

    def __init__(self, run: Run, question: Question) -> None:
        super().__init__(run, question)
        if self.facts.grades:
            self.measures = (*GROUP_MEASURES, *WITH_RELEVANCE)
        self.finding_measures = (self.tested,)
        # What differs inside a grade could itself make a finding, so that is tested only on request.
        if self.facts.grades and not self.facts.grades_are_cut and self.tested not in AMONG_EQUALS:
            self.finding_measures += (EXPOSURE_FOR_RELEVANCE,)
        self.summary_measures = (replace(GAP, title=f"Gap in {self.tested.words}"), *SUMMARY_MEASURES)
        self.trade_off = (NDCG.name if self.facts.has_relevance else TOP_KEPT.name, NDKL.name)
        if self.model_facts.base and not question.model:
            self._alert(doubts.about_a_reranker(self))
        if self.facts.cut_at:
            self._alert(doubts.about_a_cut_log(self.facts.cut_at))
        self.warnings += doubts.about_the_lists(self)

    def testable(self, name: str) -> Measure:
        needs_relevance = find(name, [measure.name for measure in WITH_RELEVANCE])
        if needs_relevance and not self.facts.grades:
            raise EvenhandError(
                f"{option('measure')}: there is no {needs_relevance}, since this audit has no relevance."
                f" Build it again with {option('relevance')} or {option('qrels')}."
            )
        if counterpart := find(name, AGAINST_THE_POOL):
            return AGAINST_THE_POOL[counterpart]
        return super().testable(name)

    def worth_showing(self, measure: Measure) -> bool:
        if measure == UNRANKED:
            return self.model_facts.unranked > 0
        if measure == NDCG:
            return self.facts.has_relevance
        if measure == TOP_KEPT:
            return self.model != self.run.manifest.models[0]
        if measure.form is Form.RATIO or measure not in self.measures:
            return True
        return measure == self.tested or measure.name in SHOWN_BESIDE[self.tested.name]

    def worth_comparing(self, measure: Measure) -> bool:
        return measure != MIN_SKEW_BY_CHANCE and self.worth_showing(measure)

    def is_tried_unasked(self, attribute: Attribute) -> bool:
        if attribute.name in self.of_pools or reason_to_pass_over(self.run.manifest, attribute):
            return False
        return super().is_tried_unasked(attribute)

    def caveats(self, attributes: Sequence[Attribute]) -> list[str]:
        warnings = doubts.about_the_groups(self, attributes)
        if self.tested in AMONG_EQUALS:
            warnings += equals.warnings(self, attributes)
        return warnings

    def refuse_empty_rule(self, measure: Measure, place: str, *, against_base: bool) -> None:
        doubts.refuse_empty_rule(self, measure, place, against_base=against_base)

    def most_skewed(self, partitions: Sequence[Partition], limit: int) -> SkewedPools | None:
        return most_skewed(self, partitions, limit)

    def rate_words(self, measure: Measure) -> RateWords | None:
        places = "the first places" if self.top == 1 else f"the places in {self.name}"
        outcomes = {
            REPRESENTATION: f"their share of {places}, going by each query's pool",
            RELATIVE_EXPOSURE: f"their share of the exposure in {self.name}, going by each query's pool",
            EXPOSURE_FOR_RELEVANCE: f"the exposure in {self.name} of the average equally relevant candidate",
            RELATIVE_PAIRWISE_ACCURACY: "the pairwise accuracy of the average equally relevant candidate",
        }
        if measure not in outcomes:
            return None
        return RateWords(outcomes[measure])

    def aside(self, cells: Cells, measure: Measure, group: int) -> str:
        if not self.facts.grades or measure in AMONG_EQUALS:
            return ""
        return equals.whether_it_remains(self, cells, measure, group)

    def summarise(self, cells: Cells) -> dict[str, Any]:
        return summary.summarise(self, cells)

    def paired_change(
        self, base: Outcomes, measure: Measure, *, factor: float, tail: float
    ) -> tuple[float, float, float] | None:
        if measure.name not in summary.RANGES:
            return None
        assert isinstance(base, Places)
        partitions = self.partitions_by(self.asked_attributes)
        before = summary.of_each_query(base, partitions, measure.name)
        after = summary.of_each_query(self, partitions, measure.name)
        return summary.paired_change(before, after, factor=factor, tail=tail)

    def remarks_on(self, summaries: Mapping[str, Mapping[str, Any]]) -> list[str]:
        remarks = []
        if self.question.top:  # or else a warning says it
            remarks.append(f"The figures are for {self.name} of each list.")
        if len(summaries) > 1 and not self.facts.has_relevance:
            first = self.run.manifest.models[0].label
            remarks.append(
                f"Without relevance, nothing says which lists are better. {TOP_KEPT.name} is only the share"
                f" of the top places of “{first}” that a model keeps."
            )
        return remarks
