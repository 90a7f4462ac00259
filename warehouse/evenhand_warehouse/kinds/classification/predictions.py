"""One model's predictions beside the true outcomes: what decisions and amounts have in common."""

from dataclasses import replace
from typing import Any

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.comparison import FLAGS
from evenhand_warehouse.groups.observations import LeftOut
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.kinds.classification.experiments.measures import FIT_SECONDS, PREDICT_SECONDS, TIMES
from evenhand_warehouse.kinds.classification.facts import ExperimentFacts, ModelFacts, RunFacts
from evenhand_warehouse.kinds.classification.measure_sets import MEASURE_SETS
from evenhand_warehouse.kinds.classification.options import DecisionQuestion
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.persons import PERSON, doubts_about_people
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run

MAX_UNDERSTATEMENT = 1.05  # how much wider weighted intervals ought to be before a warning says so
NOT_WORTH_COMPARING = ("precision", "recall", PREDICT_SECONDS.name)


class Predictions(Outcomes):
    """The base of `Decisions` and `Amounts`.

    Attributes:
        facts: What holds for the whole run.
        model_facts: What holds for the model in view.
        declared: The task's measures, before they are fitted to this audit.
        has_labels: Whether anyone's true outcome is known.
    """

    noun = "person"
    nouns = "people"
    individual = ("label", "score", "prediction")
    question: DecisionQuestion

    def __init__(self, run: Run, question: Question) -> None:
        self.facts = RunFacts.of(run.manifest)
        if self.facts.persons and self.facts.persons.people < run.manifest.subjects:
            self.unit = PERSON
        super().__init__(run, question)
        self.model_facts = ModelFacts.of(self.model)
        self.declared = MEASURE_SETS[self.facts.task]
        self.has_labels = self.facts.labelled > 0
        self.adverse = self.facts.adverse
        if self.facts.weighted:
            self.weight = "weight"

        self.measures = tuple(self._titled(self._fitted(measure)) for measure in self.declared.of_groups)
        self.summary_measures = self._summary_measures()
        self.finding_measures = self._finding_measures()
        quality = self.declared.quality if self.has_labels else self.default_measure
        self.trade_off = (quality.name, self.declared.fairness.name)

        self._warn_of_who_is_missing()
        for doubt in doubts_about_people(run.manifest, self.facts.persons):
            self._alert(doubt)
        if self.facts.experiment:
            self._warn_of_the_experiment(self.facts.experiment)
        # The jackknife over people allows for such weights, though not in strata too small to show them.
        if self.weight and (not self.people_recur or self.question.within):
            self._warn_of_informative_weights()

    @property
    def prediction_sql(self) -> str:
        """Each person's prediction, from the model's stored `score` and `prediction`."""
        return "prediction"

    @property
    def everyone(self) -> str:
        scan = self.run.scan
        return f"""
            FROM {scan("subjects")} POSITIONAL JOIN {scan("truth")}
            POSITIONAL JOIN (SELECT score, {self.prediction_sql} AS prediction FROM {scan(self.model.file)})
        """

    def left_out(self) -> list[LeftOut]:
        if self.facts.excluded and not self.facts.excluded_by_value:  # an early run has only the total
            values = listing(self.run.manifest.provenance.options["exclude"])
            return [LeftOut(f"No decision: {values}", self.facts.excluded)]
        by_value = self.facts.excluded_by_value
        return [LeftOut(f"No decision: {value}", rows) for value, rows in by_value.items() if rows]

    def measure(self, name: str) -> Measure:
        """Returns a column of the group table, as it stands in this audit."""
        return next(measure for measure in self.measures if measure.name == name)

    def worth_showing(self, measure: Measure) -> bool:
        needs_labels = any(measure.name == declared.name for declared in self.declared.need_labels)
        return self.has_labels or not needs_labels

    def worth_comparing(self, measure: Measure) -> bool:
        return measure.name not in NOT_WORTH_COMPARING and self.worth_showing(measure)

    def is_tried_unasked(self, attribute: Attribute) -> bool:
        """Leaves out a trained model's features, unless sensitive: that it goes by them is no finding."""
        manifest = self.run.manifest
        is_feature = attribute.name in manifest.provenance.options.get("features", ())
        if is_feature and attribute.name not in manifest.sensitive:
            return False
        return super().is_tried_unasked(attribute)

    def overall(self, cells: Cells) -> dict[str, Any]:
        """Returns the measures over everyone, with their limits, and a trained model's times."""
        everyone = cells.margin()
        figures: dict[str, Any] = {}
        for measure in self.declared.overall:
            estimate = estimates.estimate(self, everyone, self._fitted(measure))
            figures |= estimates.with_limits(measure.name, estimate)
        if self.facts.is_experiment:
            figures[FIT_SECONDS.name] = self.model_facts.fit_seconds
            figures[PREDICT_SECONDS.name] = self.model_facts.predict_seconds
        return figures

    def flags(self, cells: Cells) -> dict[str, bool]:
        one_class_in_trials = bool(self.model_facts.one_class) and self.question.threshold is None
        flags = {"one_class": one_class_in_trials or self._gives_one_answer(cells)}
        if self.facts.is_experiment:
            flags["needs_sensitive"] = bool(self.model_facts.needs_sensitive)
        return flags

    def _gives_one_answer(self, cells: Cells) -> bool:
        return bool(cells[self.default_measure].pooled().variance == 0)

    def _titled(self, measure: Measure) -> Measure:
        """Returns the measure under the title that it has in this audit."""
        return measure

    def _fitted(self, measure: Measure) -> Measure:
        """Returns the measure as it stands in this audit. One that cannot be had here has no SQL."""
        if measure in self.declared.need_labels and not self.has_labels:
            parts = tuple(replace(part, value="") for part in measure.parts)
            reason = f"the audit has no true outcomes ({option('label')})"
            return replace(measure, value="", parts=parts, undefined=reason)
        if measure in self.declared.follow_the_prediction and self.adverse:
            return replace(measure, harm="high" if measure.harm == "low" else "low")
        return measure

    def _summary_measures(self) -> tuple[Measure, ...]:
        measures = []
        for measure in self.declared.summary:
            if measure in self.declared.follow_the_prediction:  # neither end of it makes a model better
                measures.append(replace(self._titled(measure), harm=None))
            else:
                measures.append(measure)
        if self.facts.is_experiment:
            measures += TIMES
        return tuple(measures)

    def _finding_measures(self) -> tuple[Measure, ...]:
        names = {measure.name for measure in (*self.declared.findings_about, self.tested)}
        return tuple(measure for measure in self.measures if measure.name in names and measure.value)

    def _warn_of_who_is_missing(self) -> None:
        manifest = self.run.manifest
        unlabelled = manifest.subjects - self.facts.labelled
        if self.has_labels and unlabelled:
            self.warnings.append(
                f"The true outcome of {self.rows_in_words(unlabelled)} is not known. Measures"
                " that need it leave them out."
            )
        if self.facts.excluded:
            self._warn_of_scope(
                f"{self.rows_in_words(self.facts.excluded)} had no decision, and the audit leaves"
                f" them out. Their rows read: {listing(manifest.provenance.options['exclude'])}."
            )

    def _warn_of_the_experiment(self, experiment: ExperimentFacts) -> None:
        if self.model_facts.needs_sensitive:
            self.warnings.append(FLAGS["needs_sensitive"].said_of([self.model.label]))
        if experiment.unscored:
            self.warnings.append(
                f"Failed, and so not in this audit: {listing(experiment.unscored)}. The trials say why."
            )
        if experiment.min_size != self.question.min_size:
            self.warnings.append(
                f"Here a group is small under {self.question.min_size}, and in the trials under"
                f" {experiment.min_size}. {option('min_size')} changes that."
            )

    def _warn_of_informative_weights(self) -> None:
        understatement = self._understatement_by_kish()
        if understatement > MAX_UNDERSTATEMENT:
            self.warnings.append(
                "The weights go with the outcome, which Kish's effective n does not allow for: the"
                f" {self.tested.words}'s intervals should be about {understatement:.2f} times as wide, and"
                " its p-values are too small. The shuffle test of a search does allow for it."
            )

    def _understatement_by_kish(self) -> float:
        """Returns the standard error of the tested measure by linearisation, over that by Kish's n."""
        sql = f"""
            WITH kept AS (
                SELECT ({self.tested.value})::DOUBLE AS x, weight AS w FROM ({self.everyone})
                WHERE {self.condition} AND x IS NOT NULL
            ), spread AS (SELECT w, (x - (SELECT weighted_avg(x, w) FROM kept)) ** 2 AS square FROM kept)
            SELECT sqrt(weighted_avg(square, w * w) / nullif(weighted_avg(square, w), 0)) AS ratio
            FROM spread
        """
        return self.run.query(sql)["ratio"][0].as_py() or 1.0
