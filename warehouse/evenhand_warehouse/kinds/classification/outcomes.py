"""One model's predictions beside the true outcomes, for the group engine."""

from dataclasses import replace
from types import ModuleType
from typing import Any, ClassVar

import numpy as np

from evenhand_warehouse import quoting
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.comparison import FLAGS
from evenhand_warehouse.groups.outcomes import Outcomes, RateWords
from evenhand_warehouse.kinds.classification import curves, summary, words
from evenhand_warehouse.kinds.classification import measures as classification
from evenhand_warehouse.kinds.classification import regression_measures as regression
from evenhand_warehouse.kinds.classification.experiments.measures import TIMES
from evenhand_warehouse.kinds.classification.options import DecisionQuestion
from evenhand_warehouse.measures.common import GAP
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.statistics.intervals import Estimate
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted, exact


class Predictions(Outcomes):
    """What decisions and predicted numbers have in common."""

    noun, nouns = "person", "people"
    individual = ("label", "score", "prediction")
    question: DecisionQuestion
    declared: ModuleType  # the module of its measures
    findings_about: ClassVar[tuple[str, ...]]

    def __init__(self, run: Run, question: Question) -> None:
        require_models(run)
        super().__init__(run, question)
        facts = run.manifest.facts
        self.adverse = facts["adverse"]
        self.labelled = facts["labelled"] > 0
        self.trained = run.manifest.is_experiment
        self.weight = "weight" if facts["weighted"] else None
        self.measures = tuple(self._named(self._fitted(m)) for m in self.declared.GROUP_MEASURES)
        self.default_measure = self.measures[[m.testable for m in self.measures].index(True)]
        # A rate's harm says who is favoured, not whether a model is good.
        self.summary_measures = tuple(
            replace(self._named(m), harm=None) if m in self.declared.FOLLOW_THE_PREDICTION else m
            for m in (*self.declared.SUMMARY_MEASURES, *(TIMES if self.trained else ()))
        )
        named = {*self.findings_about, self.tested.name}
        self.finding_measures = tuple(m for m in self.measures if m.name in named and m.value)
        if self.labelled and (unknown := run.manifest.subjects - facts["labelled"]):
            self.warnings.append(
                f"The true outcome of {counted(unknown, self.noun, self.nouns)} is not known. Measures that"
                f" need it leave them out."
            )
        if excluded := facts.get("excluded"):
            values = listing(run.manifest.provenance.options["exclude"])
            self._warn_of_scope(
                f"{counted(excluded, self.noun, self.nouns)} had no decision, and the audit leaves them out."
                f" Their rows read: {values}."
            )
        self.warnings += self._of_the_experiment() if self.trained else []
        if self.weight and (excess := self._understated_error()) > 1.05:
            self.warnings.append(
                f"The weights go with the outcome, which Kish's effective n does not allow for: the"
                f" {self.tested.words}'s intervals should be about {excess:.2f} times as wide, and its"
                " p-values are too small. The shuffle test of a search does allow for it."
            )

    @property
    def prediction_sql(self) -> str:
        return "prediction"

    @property
    def everyone(self) -> str:
        scan = self.run.scan
        return f"""
            FROM {scan("subjects")} POSITIONAL JOIN {scan("truth")}
            POSITIONAL JOIN (SELECT score, {self.prediction_sql} AS prediction FROM {scan(self.model.file)})
        """

    def measure(self, name: str) -> Measure:
        return next(measure for measure in self.measures if measure.name == name)

    def worth_showing(self, measure: Measure) -> bool:
        return self.labelled or measure.name not in {m.name for m in self.declared.LABELLED}

    def is_tried_unasked(self, attribute: Attribute) -> bool:
        """Nor is it that a trained model goes by its features."""
        manifest = self.run.manifest
        is_feature = attribute.name in manifest.provenance.options.get("features", ())
        return super().is_tried_unasked(attribute) and (
            attribute.name in manifest.sensitive or not is_feature
        )

    def overall(self, cells: Cells) -> dict[str, Any]:
        everyone = cells.margin()
        figures: dict[str, Any] = {}
        for declared in self.declared.OVERALL:
            figures |= estimates.with_limits(
                declared.name, estimates.estimate(self, everyone, self._fitted(declared))
            )
        return figures | {time.name: self.model.facts[time.name] for time in TIMES if self.trained}

    def flags(self, cells: Cells) -> dict[str, bool]:
        in_trials = self.model.facts.get("one_class", False) and self.question.threshold is None
        flags = {"one_class": in_trials or self._gives_one_answer(cells)}
        return flags | ({"needs_sensitive": self.model.facts["needs_sensitive"]} if self.trained else {})

    def _gives_one_answer(self, cells: Cells) -> bool:
        return bool(cells[self.default_measure].pooled().variance == 0)

    def _of_the_experiment(self) -> list[str]:
        experiment, least = self.run.manifest.facts["experiment"], self.question.min_size
        said = [FLAGS["needs_sensitive"].said_of([self.model.label])] * self.model.facts["needs_sensitive"]
        if experiment["unscored"]:
            said.append(
                f"Failed, and so not in this audit: {listing(experiment['unscored'])}. The trials say why."
            )
        if experiment["min_size"] != least:
            said.append(
                f"Here a group is small under {least}, and in the trials under {experiment['min_size']}."
                f" {option('min_size')} changes that."
            )
        return said

    def worth_comparing(self, measure: Measure) -> bool:
        return measure.name not in ("precision", "recall", "predict_seconds") and self.worth_showing(measure)

    def _understated_error(self) -> float:
        """The standard error of the tested measure by linearisation, over that by Kish's n."""
        sql = f"""
            WITH kept AS (
                SELECT ({self.tested.value})::DOUBLE AS x, weight AS w FROM ({self.everyone})
                WHERE {self.condition} AND x IS NOT NULL
            ), spread AS (SELECT w, (x - (SELECT weighted_avg(x, w) FROM kept)) ** 2 AS square FROM kept)
            SELECT sqrt(weighted_avg(square, w * w) / nullif(weighted_avg(square, w), 0)) AS excess
            FROM spread
        """
        return self.run.query(sql)["excess"][0].as_py() or 1.0

    def _named(self, measure: Measure) -> Measure:
        """The measure under the title that it has in this audit."""
        return measure

    def _fitted(self, measure: Measure) -> Measure:
        """The measure as it stands in this audit. One with no SQL cannot be had."""
        if measure in self.declared.LABELLED and not self.labelled:
            parts = tuple(replace(part, value="") for part in measure.parts)
            return replace(
                measure,
                value="",
                parts=parts,
                undefined=f"the audit has no true outcomes ({option('label')})",
            )
        if measure in self.declared.FOLLOW_THE_PREDICTION and self.adverse:
            return replace(measure, harm="high" if measure.harm == "low" else "low")
        return measure


class Decisions(Predictions):
    discrete = ("label", "prediction")
    declared = classification
    findings_about = ("selection_rate", "fpr", "fnr")

    def __init__(self, run: Run, question: Question) -> None:
        super().__init__(run, question)
        self.trade_off = ("accuracy" if self.labelled else "selection_rate", "demographic_parity_difference")
        self.threshold: float | None = self.model.facts["threshold"]
        self.scored = self.threshold is not None
        self.model_noun = words.model_noun(run.manifest)
        if self.question.threshold is None:
            self._warn_of_the_outcome()
            at_the_median = any(words.is_cut_at_the_median(run.manifest, m) for m in run.manifest.models)
            self.known_totals = (self.measure("selected"),) * at_the_median
            return
        if not self.scored:
            raise EvenhandError(
                f"{option('threshold', exact(self.question.threshold))}: {self.model.label} has no scores."
                " Leave it out."
            )
        self.warnings.append(
            f"This is a what-if: {self.model.label} is cut at {exact(self.question.threshold)}, and the audit's"
            f" own threshold is {exact(self.model.facts['threshold'])}."
        )
        self.threshold = self.question.threshold

    @property
    def prediction_sql(self) -> str:
        what_if = self.question.threshold
        return "prediction" if what_if is None else f"score >= {quoting.number(what_if)}"

    @property
    def title(self) -> str:
        return f"{self._words.title}, weighted" if self.weight else self._words.title

    @property
    def is_scoring_rate(self) -> bool:
        return self.question.threshold is None and words.is_cut_at_the_median(self.run.manifest, self.model)

    @property
    def model_as_stored(self) -> str:
        if self.question.threshold is None and self.threshold:
            return f"{self.model.label} cut at {self.threshold:g}"
        return self.model.label

    @property
    def _words(self) -> words.OutcomeWords:
        return words.outcome_words(self.run.manifest, self.model, self.question.threshold)

    def rate_words(self, measure: Measure) -> RateWords | None:
        weighted = ", by weight" if self.weight else ""
        yes, no = self._words.yes + weighted, self._words.no + weighted
        positive, negative = "whose true outcome is positive", "whose true outcome is negative"
        return {
            "selection_rate": RateWords(yes),
            "tpr": RateWords(yes, among=positive),
            "fnr": RateWords(no, among=positive),
            "fpr": RateWords(yes, among=negative),
            "tnr": RateWords(no, among=negative),
        }.get(measure.name)

    def worth_showing(self, measure: Measure) -> bool:
        if measure.name in ("tpr", "tnr", "f1", "balanced_accuracy") or measure in classification.DISTANCES:
            return False
        if measure.name in ("auc", "calibration"):
            return (
                self.labelled and self.scored and (measure.name == "auc" or self.model.facts["probabilities"])
            )
        return super().worth_showing(measure) and (self.labelled or measure not in classification.ERROR_GAPS)

    def whole_column(self, measure: Measure, cells: Cells) -> Estimate:
        if not (self.scored and self.labelled):
            return Estimate(*np.full((3, len(cells.sizes)), np.nan))
        return curves.score_curves(self, cells).auc

    def summarise(self, cells: Cells) -> dict[str, Any]:
        return summary.gaps(self, cells) | self.overall(cells)

    def _warn_of_the_outcome(self) -> None:
        if self._words.doubt:
            self.warnings.append(self._words.doubt)
        if self.is_scoring_rate and self.question.where:
            self._warn_of_scope(
                f"The median is that of all {self.run.manifest.subjects:,} people in the audit, and not that"
                " of those whom the filter keeps. For their own median, build an audit of them alone."
            )

    def _named(self, measure: Measure) -> Measure:
        if not self.is_scoring_rate or measure.name not in classification.AT_THE_MEDIAN:
            return measure
        title, meaning = classification.AT_THE_MEDIAN[measure.name]
        return replace(measure, title=title, meaning=meaning)

    def _gives_one_answer(self, cells: Cells) -> bool:
        predicted, true = (
            float(cells[self.measure(name)].pooled().mean) for name in ("selection_rate", "base_rate")
        )
        rare, truly = (predicted, true) if predicted < 0.5 else (1 - predicted, 1 - true)
        # A handful of exceptions changes nothing, unless the outcome itself is as rare.
        return rare == 0 or (rare < 0.01 and truly > 10 * rare)

    def _fitted(self, measure: Measure) -> Measure:
        if measure.form is Form.RATIO and self.adverse:
            return replace(measure, value="NOT prediction")
        if measure == classification.CALIBRATION and not self.model.facts["probabilities"]:
            return replace(measure, value="")
        return super()._fitted(measure)


class Numbers(Predictions):
    declared = regression
    findings_about = ("mean_prediction", "mean_error", "mae")

    def __init__(self, run: Run, question: Question) -> None:
        super().__init__(run, question)
        if self.question.threshold is not None:
            raise EvenhandError(
                f"{option('threshold')} does not apply to {run.entry.audit}, a regression. Leave it out."
            )
        self.trade_off = ("rmse" if self.labelled else "mean_prediction", "gap")

    @property
    def title(self) -> str:
        title = f"{self.model.label}, where higher is {'harmful' if self.adverse else 'favourable'}"
        return f"{title}, weighted" if self.weight else title

    def _named(self, measure: Measure) -> Measure:
        # With no true outcomes to predict, the amounts may be pay that people set.
        if measure.name == regression.MEAN_PREDICTION.name and not (self.labelled or self.trained):
            return replace(measure, title="Mean amount", meaning="The mean of the amounts.")
        return measure

    def summarise(self, cells: Cells) -> dict[str, Any]:
        gap = estimates.gap(cells, self.tested, self.question.min_size)
        return estimates.with_limits(GAP.name, gap) | self.overall(cells)


def require_models(run: Run) -> None:
    if not run.manifest.models:
        raise EvenhandError(
            f"No model of {run.entry.audit} has predictions, since each failed in a trial that was to give"
            f" them. The reasons are in: evenhand trials {run.entry.audit}"
        )


def classification_outcomes(run: Run, question: Question) -> Predictions:
    return (Numbers if run.manifest.facts["task"] == "regression" else Decisions)(run, question)
