"""One trial: a model learns from some rows, and is measured on those and on others."""

import time
import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa

from evenhand_pipeline.kinds.classification.experiments.candidates import Candidate
from evenhand_pipeline.kinds.classification.experiments.given_types import as_frame
from evenhand_pipeline.kinds.classification.experiments.groups import POOL, Groups
from evenhand_pipeline.kinds.classification.experiments.isolation import import_libraries, isolated
from evenhand_pipeline.kinds.classification.experiments.models import outputs
from evenhand_pipeline.kinds.classification.experiments.models.learner import (
    Predicted,
    Sample,
    Training,
)
from evenhand_pipeline.kinds.classification.experiments.reasons import failure_text, warning_text
from evenhand_pipeline.kinds.classification.experiments.splits import Splitter
from evenhand_warehouse.categories import with_categories_as_text
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.kinds.classification.experiments.trials import SPLITS
from evenhand_warehouse.kinds.classification.facts import ModelFacts, Task
from evenhand_warehouse.kinds.classification.trial_scoring import score_split
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers
from evenhand_warehouse.store.writing import ModelOutcomes


@dataclass(frozen=True)
class Material:
    """What the trials of one data set share.

    Attributes:
        features: Of every row.
        restored: Some of them in their table's own types, for a model that reads the frame.
        labels: 1 and 0, or amounts. NaN is not known.
        groups: Of every row.
        splitter: Picks each trial's rows.
        task: Whether the labels are classes or amounts.
        min_size: The fewest training rows with which a group is not pooled.
        use_sensitive: Whether the sensitive attributes are among the features.
        gap_groups: For each split, by a group's code: whether it is large enough over all folds to set a gap.
    """

    features: pa.Table
    restored: dict[str, pa.Array]
    labels: Floats
    groups: Groups
    splitter: Splitter
    task: Task
    min_size: int
    use_sensitive: bool
    gap_groups: dict[str, Flags]

    def stored_labels(self, rows: Integers) -> pa.Array:
        """Returns some rows' labels as a run stores them: true or false, or amounts, or null."""
        labels = self.labels[rows]
        if self.task == "regression":
            return pa.array(labels, mask=np.isnan(labels))
        return pa.array(labels == 1, mask=np.isnan(labels))


@dataclass(frozen=True)
class Trial:
    dataset: str
    candidate: Candidate
    seed: int
    fold: int
    fraction: float
    stored: bool  # its predictions become the audit's


@dataclass(frozen=True)
class Result:
    """What came of a trial.

    Attributes:
        splits: Its two rows of the table of trials: on the training rows, and on the test rows.
        predictions: The test's `row`, `score` and `prediction`. Empty unless they are to be stored.
    """

    splits: list[dict[str, Any]]
    predictions: pa.Table

    @classmethod
    def failed(cls, reason: str) -> Self:
        return cls([{"split": split, "failure": reason} for split in SPLITS], pa.table({}))

    @property
    def test(self) -> dict[str, Any]:
        return self.splits[SPLITS.index("test")]

    @property
    def failure(self) -> str | None:
        return self.test.get("failure")

    @property
    def warning(self) -> str | None:
        return self.test.get("warning")


def run_trial(material: Material, trial: Trial) -> Result:
    """Trains and measures a model. Whatever it raises, but for an interrupt, is recorded as its failure."""
    # Halved, since some libraries take only a signed 32-bit seed.
    seed = int(np.random.SeedSequence([trial.seed, trial.fold]).generate_state(1)[0] >> 1)
    try:
        import_libraries(trial.candidate.learner.needs)
        with isolated(seed) as caught:
            splits, predictions = _train_and_measure(material, trial, seed)
    except (Exception, SystemExit) as error:
        return Result.failed(failure_text(error))
    warning = warning_text(caught)
    for split in splits:
        split["warning"] = warning
    return Result(splits, predictions if trial.stored else pa.table({}))


def facts_of_scores(predictions: pa.Table) -> ModelFacts:
    """Returns what a trained model's scores are, if it has one for every row."""
    if predictions["score"].null_count:
        return ModelFacts()
    return ModelFacts(threshold=outputs.THRESHOLD, strictly_above=True, probabilities=True)


def _train_and_measure(material: Material, trial: Trial, seed: int) -> tuple[list[dict[str, Any]], pa.Table]:
    """Returns the figures of each split, and the predictions for the test rows."""
    candidate = trial.candidate
    training_rows, test_rows = material.splitter.rows(trial.seed, trial.fold, trial.fraction)
    labels = _training_labels(material, training_rows)
    pooled_names = _pool_groups(material, candidate, training_rows)
    training = Training(
        people=_sample(material, training_rows, candidate=candidate, pooled_names=pooled_names),
        labels=labels,
        task=material.task,
        seed=seed,
        base=candidate.base,
        persons=material.splitter.recurring(training_rows),
    )
    start = time.perf_counter()
    predictor = candidate.learner.fit(training)
    fit_seconds = time.perf_counter() - start

    splits = []
    tables = {}
    for split, rows in zip(SPLITS, (training_rows, test_rows), strict=True):
        people = _sample(material, rows, candidate=candidate, pooled_names=pooled_names)
        start = time.perf_counter()
        predicted = predictor(people)
        predict_seconds = time.perf_counter() - start
        tables[split] = _checked(predicted, len(rows), material.task)
        splits.append(
            {
                "split": split,
                "size": len(rows),
                **_figures(material, tables[split], rows=rows, split=split),
                "fit_seconds": fit_seconds,
                "predict_seconds": predict_seconds,
                "needs_sensitive": predicted.needs_sensitive or material.use_sensitive,
            }
        )
    return splits, tables["test"].append_column("row", pa.array(test_rows))


def _training_labels(material: Material, rows: Integers) -> Any:
    labels = material.labels[rows]
    if material.task == "regression":
        return labels
    if np.ptp(labels) == 0:
        raise EvenhandError(
            f"Its {len(rows):,} training rows all have one label. Train on a larger fraction of the rows."
        )
    return labels.astype(int)


def _pool_groups(material: Material, candidate: Candidate, training_rows: Integers) -> Any:
    """Returns, by code, the name of the group that the model sees, and warns of any that is not its own."""
    groups = material.groups
    pooled_names = groups.for_learning(training_rows, material.min_size, candidate.learner.needs)
    moved = pooled_names != groups.names
    if moved.any():
        destination = pooled_names[moved][0]
        fate = f"counted with the largest group, {destination}"
        if destination == POOL:
            fate = "were pooled"
        warnings.warn(
            f"In training, small or unknown groups {fate}: {listing(groups.names[moved], 5)}.", stacklevel=1
        )
    return pooled_names


def _sample(material: Material, rows: Integers, *, candidate: Candidate, pooled_names: Any) -> Sample:
    import pandas as pd

    if candidate.frame_reader:
        features = as_frame(material.features, material.restored, rows)
    else:
        features = with_categories_as_text(material.features.take(rows)).to_pandas()
    groups = material.groups
    codes = groups.codes[rows]
    sensitive = pd.Series(groups.names[codes], name=" · ".join(groups.attributes))
    return Sample(features, sensitive, pooled_names[codes])


def _checked(predicted: Predicted, size: int, task: Task) -> pa.Table:
    """Returns what a model gave as a table of `score` and `prediction`, or refuses it."""
    predictions = outputs.read_predictions(predicted.predictions, size, task)
    scores = outputs.read_scores(predicted.scores, predictions)
    if scores is None:
        scores = pa.nulls(size, pa.float64())
    return pa.table({"score": scores, "prediction": predictions})


def _figures(material: Material, predictions: pa.Table, *, rows: Integers, split: str) -> dict[str, Any]:
    group_names = pa.array(material.groups.names, mask=~material.gap_groups[split])
    return score_split(
        ModelOutcomes("trial", "", predictions, facts=facts_of_scores(predictions).stored()),
        task=material.task,
        groups=group_names.take(material.groups.codes[rows]),
        labels=material.stored_labels(rows),
    )
