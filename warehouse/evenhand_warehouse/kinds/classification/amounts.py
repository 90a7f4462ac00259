"""A regression's predicted amounts, for the group engine."""

from dataclasses import replace
from typing import Any

from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.kinds.classification import words
from evenhand_warehouse.kinds.classification.predictions import Predictions
from evenhand_warehouse.kinds.classification.regression_measures import MEAN_PREDICTION
from evenhand_warehouse.measures.common import GAP
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.run import Run


class Amounts(Predictions):
    """A number for each person."""

    def __init__(self, run: Run, question: Question) -> None:
        super().__init__(run, question)
        if self.question.threshold is not None:
            raise EvenhandError(
                f"{option('threshold')} does not apply to {run.entry.audit}, a regression. Leave it out."
            )

    @property
    def title(self) -> str:
        title = f"{self.model.label}, where higher is {words.direction(adverse=self.adverse)}"
        if self.weight:
            title += ", weighted"
        return title

    def summarise(self, cells: Cells) -> dict[str, Any]:
        gap = estimates.gap(cells, self.tested, self.question.min_size)
        return estimates.with_limits(GAP.name, gap) | self.overall(cells)

    def _titled(self, measure: Measure) -> Measure:
        # With no true outcomes to predict, the amounts may be pay that people set.
        are_predictions = self.has_labels or self.facts.is_experiment
        if measure.name == MEAN_PREDICTION.name and not are_predictions:
            return replace(measure, title="Mean amount", meaning="The mean of the amounts.")
        return measure
