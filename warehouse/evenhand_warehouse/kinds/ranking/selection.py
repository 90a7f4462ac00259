"""A ranking's outcomes for the group engine: the measures of a range of ranks, and the words for them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.outcomes import RateWords
from evenhand_warehouse.groups.strength import Finding
from evenhand_warehouse.kinds.ranking import changes, summary
from evenhand_warehouse.kinds.ranking.measures import (
    BASE_SELECTED,
    EXPECTED_SELECTED,
    EXPOSURE_SHARE,
    GROUP_MEASURES,
    SELECTED,
    SHIFT,
    SUMMARY_MEASURES,
    UNRANKED,
)
from evenhand_warehouse.kinds.ranking.ranks import SelectedRanks
from evenhand_warehouse.measures.common import IMPACT_RATIO, SELECTION_RATE
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import percent

# Sets of measures, by name.
RATES = {"selection_rate", "impact_ratio"}
OF_THE_SELECTED = {"selected", "selection_rate", "impact_ratio", "within_ratio", "overlap"}
OF_INDIVIDUALS = {"individual_bias", "bias_cut"}
OF_MOVEMENT = {"promoted", "demoted", "unchanged"}
AGAINST_THE_BASE = {"base_selected", "shift", "overlap", "kendall_tau", "bias_cut", *OF_MOVEMENT}

Harm = Literal["low", "high"] | None


class Selection(SelectedRanks):
    """The nodes in a range of ranks, as the group engine measures them."""

    measures: tuple[Measure, ...] = GROUP_MEASURES
    summary_measures = SUMMARY_MEASURES
    default_measure = SELECTION_RATE
    trade_off = ("kendall_tau", "ndkl")
    also_traded = ("individual_bias",)
    known_totals = (SELECTED, BASE_SELECTED)
    of_a_change = (SHIFT,)

    def __init__(self, run: Run, question: Question) -> None:
        super().__init__(run, question)
        if self.first > 1:
            self._take_no_favour_for_granted()
        # The order of the node table settles ties, and must not make a finding.
        self.finding_measures = (self.without_ties(self.tested),)
        if question.share_ties:
            self.measures = tuple(self.without_ties(measure) for measure in self.measures)
            self.default_measure = self.without_ties(self.default_measure)
        self.warnings += self.doubts_about(self.model)
        if self.base != self.model:
            self.warnings += self.doubts_about(self.base)

    def without_ties(self, measure: Measure) -> Measure:
        if measure.name in RATES:
            return replace(measure, value=EXPECTED_SELECTED.value)
        return measure

    def worth_showing(self, measure: Measure) -> bool:
        if measure.name in OF_INDIVIDUALS and summary.individual_bias(self) is None:
            return False
        if measure.name in AGAINST_THE_BASE:
            return self.model != self.base
        if measure == UNRANKED:
            return self.facts.scored < self.run.manifest.subjects
        if measure == EXPECTED_SELECTED:
            return bool(self.cut_ties)
        return True

    def worth_comparing(self, measure: Measure) -> bool:
        return measure.name not in OF_MOVEMENT and self.worth_showing(measure)

    def refuse_empty_rule(self, measure: Measure, place: str, *, against_base: bool) -> None:
        if against_base and measure.name in AGAINST_THE_BASE:
            raise EvenhandError(
                f"{place}: {measure.name} already goes by the base. Compare it with a number, or put the"
                " rule on selection_rate."
            )
        if measure.name in AGAINST_THE_BASE and self.model == self.base:
            raise EvenhandError(
                f"{place} would compare {self.model.label} with itself. Build the audit with the ranker in"
                f" use as well, and name that with {option('base')}."
            )
        selects_everyone = self.last - self.first + 1 == self.run.manifest.subjects
        if selects_everyone and measure.name in OF_THE_SELECTED:
            raise EvenhandError(
                f"{place} could not fail, since every node is selected. Give {option('top')} the number of"
                " places that people see."
            )

    def summarise(self, cells: Cells) -> dict[str, Any]:
        return summary.summarise(self, cells)

    def remarks_on(self, summaries: Mapping[str, Mapping[str, Any]]) -> list[str]:
        return summary.remarks(self, summaries)

    def changes(self, cells: Cells) -> list[Finding]:
        return changes.findings(self, cells)

    def rate_words(self, measure: Measure) -> RateWords | None:
        if measure.name != SELECTION_RATE.name:
            return None
        if self.cut_ties:
            return RateWords(f"are in {self.name}, with tied places shared out")
        return RateWords(f"are in {self.name}")

    def aside(self, cells: Cells, measure: Measure, group: int) -> str:
        if measure.name != SELECTION_RATE.name:
            return ""
        selected = f"those in {self.name}"
        if self.question.withheld:
            population = "the nodes shown"
        elif self.question.where:
            population = "the nodes that the filter keeps"
        else:
            population = "all nodes"
            selected = self.name
        tally = cells[measure]
        share_of_population = percent(float(tally.count[group] / self.size))
        share_of_selected = percent(float(tally.total[group] / tally.total.sum()))
        return f"They are {share_of_population} of {population}, and {share_of_selected} of {selected}."

    def _take_no_favour_for_granted(self) -> None:
        """Says what it means to be in a range that does not start at the top, since others are above it."""
        harm: Harm
        if self.last == self.run.manifest.subjects:
            harm = "high"
            meaning = "are the bottom of the ranking, so a group that fills them is worse off"
        else:
            harm = None
            meaning = "have nodes both above and below them, so to be there is neither a favour nor a harm"
        self.measures = tuple(_with_harm(measure, harm) for measure in self.measures)
        self.default_measure = _with_harm(self.default_measure, harm)
        self.warnings.append(
            f"{self.name.capitalize()} {meaning}. The impact ratio is still each group's rate over the"
            " highest, so here a low one shows no harm."
        )


def _with_harm(measure: Measure, harm: Harm) -> Measure:
    """Returns the measure for a range that is no favour. The impact ratio is then only a ratio of rates."""
    if measure.name == SELECTION_RATE.name:
        return replace(measure, harm=harm)
    if measure.name in (IMPACT_RATIO.name, EXPOSURE_SHARE.name):
        return replace(measure, harm=None)
    return measure
