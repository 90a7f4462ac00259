"""A model's decisions, as stored or at a what-if threshold, for the group engine."""

from dataclasses import replace
from typing import Any

import numpy as np

from evenhand_warehouse import quoting
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.outcomes import RateWords
from evenhand_warehouse.kinds.classification import curves, gaps, words
from evenhand_warehouse.kinds.classification.measures import (
    AT_THE_MEDIAN,
    AUC,
    BASE_RATE,
    CALIBRATION,
    DISTANCES,
    ERROR_GAPS,
    SELECTED,
    SELECTION_RATE,
)
from evenhand_warehouse.kinds.classification.predictions import Predictions
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import exact

FOLLOW_FROM_OTHER_COLUMNS = ("tpr", "tnr", "f1", "balanced_accuracy")
# A model gives one answer if it gives the other to under this share, when so many times more truly have it.
MIN_SHARE_OF_RARE_ANSWER = 0.01
MAX_SHORTFALL_OF_RARE_ANSWER = 10


class Decisions(Predictions):
    """A yes or a no for each person."""

    discrete = ("label", "prediction")

    def __init__(self, run: Run, question: Question) -> None:
        super().__init__(run, question)
        self.model_noun = words.model_noun(run.manifest)
        self._words = words.outcome_words(run.manifest, self.model, self.question.threshold)
        if self.question.threshold is not None:
            self._announce_what_if(self.question.threshold)
            return
        self._warn_of_the_outcome()
        if any(words.is_cut_at_the_median(run.manifest, model) for model in run.manifest.models):
            self.known_totals = (self.measure(SELECTED.name),)  # about half are above a median

    @property
    def threshold(self) -> float | None:
        """The what-if's threshold, or else the audit's own. None for decisions that have no scores."""
        if self.question.threshold is None:
            return self.model_facts.threshold
        return self.question.threshold

    @property
    def prediction_sql(self) -> str:
        if self.question.threshold is None:
            return "prediction"
        return f"score >= {quoting.number(self.question.threshold)}"

    @property
    def title(self) -> str:
        if self.weight:
            return f"{self._words.title}, weighted"
        return self._words.title

    @property
    def is_scoring_rate(self) -> bool:
        return self.question.threshold is None and words.is_cut_at_the_median(self.run.manifest, self.model)

    @property
    def model_as_stored(self) -> str:
        if self.question.threshold is None and self.threshold:
            return f"{self.model.label} cut at {self.threshold:g}"
        return self.model.label

    def rate_words(self, measure: Measure) -> RateWords | None:
        yes = self._words.yes
        no = self._words.no
        if self.weight:
            yes += ", by weight"
            no += ", by weight"
        positives = "whose true outcome is positive"
        negatives = "whose true outcome is negative"
        by_measure = {
            "selection_rate": RateWords(yes),
            "tpr": RateWords(yes, among=positives),
            "fnr": RateWords(no, among=positives),
            "fpr": RateWords(yes, among=negatives),
            "tnr": RateWords(no, among=negatives),
        }
        return by_measure.get(measure.name)

    def worth_showing(self, measure: Measure) -> bool:
        if measure.name in FOLLOW_FROM_OTHER_COLUMNS or measure in DISTANCES:
            return False
        if measure.name == AUC.name:
            return self.has_labels and self.model_facts.has_scores
        if measure.name == CALIBRATION.name:
            return self.has_labels and self.model_facts.probabilities
        if measure in ERROR_GAPS:
            return self.has_labels
        return super().worth_showing(measure)

    def whole_column(self, measure: Measure, cells: Cells) -> Estimate:
        """Returns each group's AUC, which is the one measure here that does not add up."""
        if self.model_facts.has_scores and self.has_labels:
            return curves.score_curves(self, cells).auc
        return Estimate(*np.full((3, len(cells.sizes)), np.nan))

    def summarise(self, cells: Cells) -> dict[str, Any]:
        return gaps.headline_gaps(self, cells) | self.overall(cells)

    def _announce_what_if(self, threshold: float) -> None:
        stored_threshold = self.model_facts.threshold
        if stored_threshold is None:
            raise EvenhandError(
                f"{option('threshold', exact(threshold))}: {self.model.label} has no scores. Leave it out."
            )
        self.warnings.append(
            f"This is a what-if: {self.model.label} is cut at {exact(threshold)}, and the audit's own"
            f" threshold is {exact(stored_threshold)}."
        )

    def _warn_of_the_outcome(self) -> None:
        if self._words.doubt:
            self.warnings.append(self._words.doubt)
        if self.is_scoring_rate and self.question.where:
            self._warn_of_scope(
                f"The median is that of all {self.rows_in_words(self.run.manifest.subjects)} in the audit,"
                " and not that of those whom the filter keeps. For their own median, build an audit of them"
                " alone."
            )

    def _titled(self, measure: Measure) -> Measure:
        if measure.name in AT_THE_MEDIAN and self.is_scoring_rate:
            title, meaning = AT_THE_MEDIAN[measure.name]
            return replace(measure, title=title, meaning=meaning)
        return measure

    def _fitted(self, measure: Measure) -> Measure:
        if measure.form is Form.RATIO and self.adverse:  # the impact ratio is of the favourable decision
            return replace(measure, value="NOT prediction")
        if measure == CALIBRATION and not self.model_facts.probabilities:
            return replace(measure, value="")
        return super()._fitted(measure)

    def _gives_one_answer(self, cells: Cells) -> bool:
        """A handful of exceptions changes nothing, unless the outcome itself is as rare."""
        predicted_share = float(cells[self.measure(SELECTION_RATE.name)].pooled().mean)
        true_share = float(cells[self.measure(BASE_RATE.name)].pooled().mean)
        if predicted_share >= 0.5:  # the rare answer is a no
            predicted_share = 1 - predicted_share
            true_share = 1 - true_share
        if predicted_share == 0:
            return True
        is_rare = predicted_share < MIN_SHARE_OF_RARE_ANSWER
        return is_rare and true_share > MAX_SHORTFALL_OF_RARE_ANSWER * predicted_share
