"""One trial: a model learns from some rows, and is measured on those and on others."""

import random
import re
import sys
import time
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from evenhand_pipeline.kinds.classification.experiments.candidates import Candidate
from evenhand_pipeline.kinds.classification.experiments.given_types import as_frame
from evenhand_pipeline.kinds.classification.experiments.groups import POOL, Groups
from evenhand_pipeline.kinds.classification.experiments.models import outputs
from evenhand_pipeline.kinds.classification.experiments.models.aif360_adapter import quietly
from evenhand_pipeline.kinds.classification.experiments.models.learner import People, Predictor, Training
from evenhand_pipeline.kinds.classification.experiments.splits import Splitter
from evenhand_warehouse.categories import with_categories_as_text
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.kinds.classification.experiments.scoring import score_split
from evenhand_warehouse.kinds.classification.experiments.trials import SPLITS
from evenhand_warehouse.messages import option
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers
from evenhand_warehouse.store.writing import ModelOutcomes

# Imported before the clock starts, or the first trial would pay for them.
LIBRARIES = (
    "sklearn.compose",
    "sklearn.ensemble",
    "sklearn.impute",
    "sklearn.linear_model",
    "sklearn.model_selection",
)
MITIGATIONS = ("fairlearn.postprocessing", "fairlearn.preprocessing", "fairlearn.reductions")
SLOW_IMPORTS = {
    "aif360": ("cvxpy", "aif360.algorithms.inprocessing", "aif360.algorithms.postprocessing"),
    "adversarial": ("torch",),
}
UNHELPFUL = (DeprecationWarning, PendingDeprecationWarning, FutureWarning, ImportWarning, ResourceWarning)


@dataclass(frozen=True)
class Material:
    """What the trials of one data set share."""

    features: pa.Table
    restored: dict[str, pa.Array]  # some of them in their table's own types, for a model that reads the frame
    labels: Floats
    groups: Groups
    splitter: Splitter
    task: str
    min_size: int
    use_sensitive: bool
    gap_groups: dict[str, Flags]  # for each split, by code: large enough over all its folds to set a gap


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
    splits: list[dict[str, Any]]
    predictions: pa.Table  # `row`, `score` and `prediction`, if they are to be stored

    @classmethod
    def failed(cls, reason: str) -> "Result":
        return cls([{"split": split, "failure": reason} for split in SPLITS], pa.table({}))

    @property
    def failure(self) -> str | None:
        return self.splits[0].get("failure")


def run_trial(material: Material, trial: Trial) -> Result:
    """Never raises, but for an interrupt."""
    seed = int(np.random.SeedSequence([trial.seed, trial.fold]).generate_state(1)[0] >> 1)
    try:
        with _repeatable(trial, seed) as caught:
            splits, predictions = _measure(material, trial, seed)
    except EvenhandError as error:
        return Result.failed(str(error))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [
            f for f in frames if not re.search(r"evenhand_pipeline|[/\\]lib[/\\]|^<|\.pyx$", f.filename, re.I)
        ]
        where = f" (at {Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
        lines = [line.strip() for line in str(error).strip().splitlines()] or [""]
        gist = " … ".join(dict.fromkeys([lines[0], lines[-1]])) if len(lines) > 3 else " ".join(lines)
        return Result.failed(f"{type(error).__name__}: {gist[:500]}{where}")
    said = (
        str(w.message).strip().partition("\n")[0] for w in caught if not issubclass(w.category, UNHELPFUL)
    )
    warning = " ".join(list(dict.fromkeys(filter(None, said)))[:3]) or None
    return Result(
        [split | {"warning": warning} for split in splits], predictions if trial.stored else pa.table({})
    )


@contextmanager
def _repeatable(trial: Trial, seed: int) -> Iterator[list[warnings.WarningMessage]]:
    """One thread and seeded generators, so that the numbers do not depend on what else is running."""
    from threadpoolctl import threadpool_limits

    needs, states = trial.candidate.learner.needs, (np.random.get_state(), random.getstate())
    for module in (*LIBRARIES, *(MITIGATIONS if needs.groups != "any" else ())):
        import_module(module)
    if needs.extra:
        with quietly(), warnings.catch_warnings(action="ignore"):
            for module in SLOW_IMPORTS[needs.extra]:
                import_module(module)
    np.random.seed(seed)
    random.seed(seed)
    try:
        # Standard output is for results.
        with (
            threadpool_limits(1),
            redirect_stdout(sys.stderr),
            warnings.catch_warnings(record=True) as caught,
        ):
            warnings.simplefilter("always")
            yield caught
    finally:
        np.random.set_state(states[0])
        random.setstate(states[1])


def _measure(material: Material, trial: Trial, seed: int) -> tuple[list[dict[str, Any]], pa.Table]:
    train, test = material.splitter.rows(trial.seed, trial.fold, trial.fraction)
    classes, labels = material.task != "regression", material.labels[train]
    if classes and np.ptp(labels) == 0:
        raise EvenhandError(
            f"Its {len(train):,} training rows all have one label. Raise {option('fractions')}."
        )
    pooled = _pool(material, trial.candidate, train)
    training = Training(
        _people(material, trial.candidate, pooled, train),
        labels.astype(int) if classes else labels,
        material.task,
        seed,
        trial.candidate.base,
    )
    start = time.perf_counter()
    predictor = trial.candidate.learner.fit(training)
    fit_seconds = time.perf_counter() - start
    splits = []
    for split, rows in zip(SPLITS, (train, test), strict=True):
        people = _people(material, trial.candidate, pooled, rows)
        figures, table = _predict(material, predictor, people, rows, split)
        splits.append({"split": split, "size": len(rows), "fit_seconds": fit_seconds, **figures})
    return splits, table.append_column("row", pa.array(test))


def _pool(material: Material, candidate: Candidate, train: Integers) -> Any:
    groups = material.groups
    pooled = groups.for_learning(train, material.min_size, candidate.learner.needs)
    if (moved := pooled != groups.names).any():
        fate = (
            "were pooled"
            if pooled[moved][0] == POOL
            else f"counted with the largest group, {pooled[moved][0]}"
        )
        warnings.warn(
            f"In training, small or unknown groups {fate}: {listing(groups.names[moved], 5)}.", stacklevel=1
        )
    return pooled


def _people(material: Material, candidate: Candidate, pooled: Any, rows: Integers) -> People:
    import pandas as pd

    codes = material.groups.codes[rows]
    sensitive = pd.Series(material.groups.names[codes], name=" · ".join(material.groups.attributes))
    if candidate.frame_reader:
        features = as_frame(material.features, material.restored, rows)
    else:
        features = with_categories_as_text(material.features.take(rows)).to_pandas()
    return People(features, sensitive, pooled[codes])


def _predict(
    material: Material, predictor: Predictor, people: People, rows: Integers, split: str
) -> tuple[dict[str, Any], pa.Table]:
    start = time.perf_counter()
    predicted = predictor(people)
    seconds = time.perf_counter() - start
    predictions = outputs.read_predictions(predicted.predictions, len(rows), material.task)
    scores = outputs.read_scores(predicted.scores, predictions)
    table = pa.table(
        {"score": pa.nulls(len(rows), pa.float64()) if scores is None else scores, "prediction": predictions}
    )
    groups = material.groups
    figures = score_split(
        material.task,
        pa.array(groups.names, mask=~material.gap_groups[split]).take(groups.codes[rows]),
        stored_labels(material, rows),
        ModelOutcomes("trial", "", table, facts=score_facts(table)),
    )
    needs_sensitive = predicted.needs_sensitive or material.use_sensitive
    return figures | {"predict_seconds": seconds, "needs_sensitive": needs_sensitive}, table


def stored_labels(material: Material, rows: Integers) -> pa.Array:
    labels = material.labels[rows]
    return pa.array(labels if material.task == "regression" else labels == 1, mask=np.isnan(labels))


def score_facts(predictions: pa.Table) -> dict[str, Any]:
    scored = not predictions["score"].null_count
    return {
        "threshold": outputs.THRESHOLD if scored else None,
        "strictly_above": scored or None,
        "probabilities": scored,
    }
