"""Reads the columns of outcomes: each model's decisions, scores or amounts, and the true outcomes."""

import math
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from evenhand_pipeline.kinds.classification.columns import OutcomeColumns
from evenhand_pipeline.kinds.classification.request import ClassifyRequest
from evenhand_pipeline.kinds.classification.yes_no import ClassColumn, read_yes_no, with_further_positives
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.table import Column
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.kinds.classification.facts import ModelFacts
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.store.writing import ModelOutcomes
from evenhand_warehouse.wording import counted, exact


class LabelsAndModels(NamedTuple):
    labels: pa.Array  # null where the true outcome is not known
    models: list[ModelOutcomes]


def read_outcomes(columns: OutcomeColumns, request: ClassifyRequest, notes: Notes) -> LabelsAndModels:
    if request.blank_is_no and (request.task == "regression" or not columns.predictions):
        raise EvenhandError(f"{option('blank_is_no')} applies only to decisions of yes or no. Leave it out.")
    if request.task == "regression":
        return _read_regression(columns, request)
    return _read_classification(columns, request, notes)


def read_true_amounts(label: Column) -> pa.Array:
    """Returns a regression's true outcomes, with null for those that are not known."""
    remedy = "Fix it, or leave it empty if it is not known."
    amounts = casts.as_numbers(label, "label", remedy, allow_blank=True)
    return pa.array(amounts, mask=np.isnan(amounts))


def _read_regression(columns: OutcomeColumns, request: ClassifyRequest) -> LabelsAndModels:
    if request.threshold or request.positive is not None:
        raise EvenhandError(
            f"{option('threshold')} and {option('positive')} do not apply to {option('task', 'regression')}."
            " Leave them out."
        )
    remedy = f"Give every row one, or choose another column with {option('prediction')}."
    models = [
        _without_scores(column, casts.as_numbers(column, "prediction", remedy)) for column in columns.models
    ]
    if columns.label is None:
        return LabelsAndModels(pa.nulls(models[0].whole_table.num_rows, pa.float64()), models)
    return LabelsAndModels(read_true_amounts(columns.label), models)


def _read_classification(columns: OutcomeColumns, request: ClassifyRequest, notes: Notes) -> LabelsAndModels:
    thresholds = _threshold_of_each(columns.scores, request.threshold)
    class_columns = [
        ClassColumn.of(column, "prediction", may_be_blank=request.blank_is_no)
        for column in columns.predictions
    ]
    if columns.label:
        class_columns.append(ClassColumn.of(columns.label, "label"))
    if request.also_positive:
        class_columns = with_further_positives(class_columns, request.positive, request.also_positive, notes)
    if request.positive is not None and not class_columns:
        raise EvenhandError(
            f"{option('positive')} names a label or a prediction, and there is neither. Leave it out."
        )
    answers = read_yes_no(class_columns, request.positive, notes)
    size = len(columns.models[0].values)
    labels = answers.pop() if columns.label else pa.nulls(size, pa.bool_())

    models = []
    for column, threshold in zip(columns.scores, thresholds, strict=True):
        models.append(_cut_at(threshold, column, notes))
    for column, decisions in zip(columns.predictions, answers, strict=True):
        if decisions.null_count:
            notes.add(
                f"{column.where}: a blank was counted as a no in {counted(decisions.null_count, 'row')}."
            )
        models.append(_without_scores(column, decisions.fill_null(False)))

    for model in models:
        positives = model.whole_table["prediction"].combine_chunks().true_count
        if positives == size:
            notes.add(f"{model.label} is positive for everyone.", private=True)
        elif positives == 0:
            notes.add(f"{model.label} is negative for everyone.", private=True)
    return LabelsAndModels(labels, models)


def _threshold_of_each(scores: list[Column], thresholds: tuple[str, ...]) -> tuple[str, ...]:
    if bool(scores) != bool(thresholds):
        raise EvenhandError(
            f"{option('score')} and {option('threshold')} go together: say which scores are positive with"
            f" {option('threshold', 0.5)}, or {option('threshold', 'median')}. Decisions already made are"
            f" given with {option('prediction')}."
        )
    if len(thresholds) == 1:
        return thresholds * len(scores)
    if len(thresholds) != len(scores):
        raise EvenhandError(
            f"{option('threshold')}: give one for all the scores, or one for each {option('score')}, in"
            " order."
        )
    return thresholds


def _cut_at(threshold: str, column: Column, notes: Notes) -> ModelOutcomes:
    """Returns a column of scores as a model. A score at a threshold is a yes, and one at the median a no."""
    remedy = f"Give every row one, or choose another column with {option('score')}."
    scores = casts.as_numbers(column, "score", remedy)
    at_the_median = threshold.strip().lower() == "median"
    if at_the_median:
        cut = float(np.median(scores))
        decisions = scores > cut
        notes.add(f"{column.name} is positive above its median, {exact(cut)}.")
    else:
        cut = _as_number(threshold)
        decisions = scores >= cut
    facts = ModelFacts(
        threshold=cut,
        strictly_above=at_the_median,
        probabilities=bool(scores.min() >= 0 and scores.max() <= 1),
    )
    table = pa.table({"score": scores, "prediction": decisions})
    return ModelOutcomes(column.name, "imported", table, facts=facts.stored())


def _as_number(threshold: str) -> float:
    try:
        number = float(threshold.replace("%", "e-2"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise EvenhandError(f"{option('threshold', threshold)}: give a number, or median.")
    return number


def _without_scores(column: Column, predictions: Any) -> ModelOutcomes:
    table = pa.table({"score": pa.nulls(len(predictions), pa.float64()), "prediction": predictions})
    return ModelOutcomes(column.name, "imported", table, facts=ModelFacts().stored())
