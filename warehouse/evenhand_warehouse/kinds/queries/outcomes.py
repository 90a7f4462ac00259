"""Many ranked lists for the group engine: their measures, and the words for them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from evenhand_warehouse.errors import find, listing
from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.outcomes import RateWords
from evenhand_warehouse.kinds.queries.measures import (
    AGAINST_THE_POOL,
    EXPOSURE,
    GROUP_MEASURES,
    RELATIVE_EXPOSURE,
    REPRESENTATION,
    SELECTED,
    SELECTION_RATE,
)
from evenhand_warehouse.kinds.queries.places import Places
from evenhand_warehouse.measures.common import GAP
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run


class Results(Places):
    """The candidates of every query, as the group engine measures them."""

    measures = GROUP_MEASURES
    default_measure = REPRESENTATION
    trade_off = (GAP.name, GAP.name)
    known_totals = (SELECTED,)
    quota_option = "top"
    individual = ("rank", "score")

    def __init__(self, run: Run, question: Question) -> None:
        super().__init__(run, question)
        self.finding_measures = (self.tested,)
        self.summary_measures = (replace(GAP, title=f"Gap in {self.tested.words}"),)

    def testable(self, name: str) -> Measure:
        if counterpart := find(name, AGAINST_THE_POOL):
            return AGAINST_THE_POOL[counterpart]
        return super().testable(name)

    def worth_showing(self, measure: Measure) -> bool:
        return measure not in (SELECTION_RATE, EXPOSURE)

    def is_tried_unasked(self, attribute: Attribute) -> bool:
        return super().is_tried_unasked(attribute) and attribute.name not in self.of_pools

    def caveats(self, attributes: Sequence[Attribute]) -> list[str]:
        names = [attribute.name for attribute in attributes]
        if not names or not self.has_whole_pools or not self.of_pools.issuperset(names):
            return []
        return [
            f"All of a query's candidates have the same {listing(names)}, so each such group gets just its"
            " share. Add an attribute of the candidates."
        ]

    def rate_words(self, measure: Measure) -> RateWords | None:
        if measure == REPRESENTATION:
            return RateWords(f"the places in {self.name} that their share of each pool would give")
        if measure == RELATIVE_EXPOSURE:
            return RateWords(f"the exposure in {self.name} that their share of each pool would give")
        return None

    def summarise(self, cells: Cells) -> dict[str, Any]:
        return estimates.with_limits(GAP.name, estimates.gap(cells, self.tested, self.question.min_size))
