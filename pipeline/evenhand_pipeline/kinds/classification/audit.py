"""Reads a table of decisions, and drafts the run."""

import math
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa

from evenhand_pipeline import progress
from evenhand_pipeline.datasets.public import Dataset
from evenhand_pipeline.kinds.classification import undecided
from evenhand_pipeline.kinds.classification.people import read_people
from evenhand_pipeline.kinds.classification.yes_no import Outcome, read_yes_no
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.sources import read_table
from evenhand_pipeline.reading.table import Column, Table, with_notes_of
from evenhand_warehouse.errors import EvenhandError, choose, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.store.manifest import Provenance
from evenhand_warehouse.store.writing import Draft, ModelOutcomes
from evenhand_warehouse.wording import counted, exact

TASKS = ("classification", "regression")
LABELS, PREDICTIONS, SCORES = ("label", "y_true"), ("prediction", "y_pred"), ("score", "y_score")


@dataclass(frozen=True)
class Options:
    label: str | None = None
    prediction: tuple[str, ...] = ()
    score: tuple[str, ...] = ()
    threshold: tuple[str, ...] = ()  # one for all the scores, or one for each
    positive: str | None = None
    adverse: bool = False
    id: str | None = None
    weight: str | None = None
    task: str = TASKS[0]
    exclude: tuple[str, ...] = ()


@dataclass(frozen=True)
class Plan:
    data: Any
    attributes: Any = None
    options: Options = field(default_factory=Options)
    sensitive: tuple[str, ...] = ()
    derived: frozenset[str] = frozenset()
    origin: str = ""


def with_dataset(plan: Plan, dataset: Dataset) -> Plan:
    """A data set's own options fill in what the user left out."""
    given = {name: value for name, value in asdict(plan.options).items() if value}
    usual = {
        n: v
        for n, v in dataset.options.items()
        if not (plan.options.prediction and n in ("score", "threshold"))
    }
    sensitive = plan.sensitive or dataset.sensitive
    return Plan(
        dataset.obtain()["data"],
        plan.attributes,
        Options(**usual | given),
        sensitive,
        dataset.derived,
        dataset.origin,
    )


def draft_classification(plan: Plan) -> Draft:
    if plan.data is None:
        raise EvenhandError(f"There is nothing to audit. Give {option('data')} or {option('dataset')}.")
    options = replace(plan.options, task=choose(plan.options.task, TASKS, what="task", place=option("task")))
    tables = {
        role: read_rows(source, role)
        for role, source in (("data", plan.data), ("attributes", plan.attributes))
        if source is not None
    }
    data, notes = tables["data"], Notes()
    progress.report("Checking the outcomes")
    label, predictions, scores = _outcome_columns(data, options, notes)
    if options.exclude:
        data = undecided.without(data, [*predictions, *scores], options.exclude, notes)
        label, predictions, scores = _outcome_columns(data, options, Notes())
    read = _read_numbers if options.task == "regression" else _read_decisions
    labels, models = read(label, predictions, scores, options, notes)
    weight = data.column(options.weight, "weight") if options.weight else None
    weights = pa.array(casts.as_weights(weight)) if weight else pa.nulls(len(data), pa.float64())
    if weight and not weights.to_numpy().any():
        raise EvenhandError(
            f"{weight.where} is 0 in every row. Choose another column with {option('weight')}."
        )
    known = len(labels) - labels.null_count
    if label and not known:
        raise EvenhandError(f"{label.where} is empty. Choose another column with {option('label')}.")
    if label and labels.null_count:
        notes.add(f"{label.where}: the true outcome is missing in {counted(labels.null_count, 'row')}.")

    progress.report("Reading the attributes")
    used = [column for column in (label, weight, *predictions, *scores) if column]
    ids, attributes = read_people(data, tables.get("attributes"), options.id, used, notes)
    sensitive = [
        choose(name, attributes, what="attribute", place=option("sensitive")) for name in plan.sensitive
    ]
    return Draft(
        kind="classification",
        ids=ids,
        attributes=attributes,
        derived=plan.derived | {n for n in attributes if n.casefold() in (*LABELS, *PREDICTIONS, *SCORES)},
        sensitive=list(dict.fromkeys(sensitive)),
        models=models,
        tables={"truth": pa.table({"label": labels, "weight": weights})},
        facts={"task": options.task, "adverse": options.adverse, "labelled": known, "weighted": bool(weight)}
        | {"excluded": len(tables["data"]) - len(data)},
        provenance=Provenance(
            [table.as_input(role) for role, table in tables.items()],
            asdict(options),
            with_notes_of(tables.values(), notes),
            plan.origin,
        ),
    )


def read_rows(source: Any, role: str) -> Table:
    table = read_table(source, role, ("id", *LABELS, *PREDICTIONS, *SCORES))
    if not len(table):
        raise EvenhandError(f"{table.name} has no rows. Give it one for each person, below a header.")
    return table


def _outcome_columns(
    data: Table, options: Options, notes: Notes
) -> tuple[Column | None, list[Column], list[Column]]:
    predictions = [data.column(name, "prediction") for name in options.prediction]
    scores = [data.column(name, "score") for name in options.score]
    if not predictions and not scores:
        by_score = options.threshold or not data.usual_column(PREDICTIONS)
        usual = data.usual_column(SCORES if by_score else PREDICTIONS)
        if usual is None:
            raise EvenhandError(
                f"{data.name}: name the decisions with {option('prediction')}, or the scores with {option('score')} and"
                f" {option('threshold')}. Its columns are: {listing(data.names, 30)}."
            )
        (scores if by_score else predictions).append(usual)
        notes.add(
            f"{usual.where} was taken for the outcome to audit. Choose another with {option('prediction')} or {option('score')}."
        )
    models = [column.index for column in (*scores, *predictions)]
    if len(set(models)) < len(models):
        raise EvenhandError(
            f"{option('prediction')} and {option('score')} name one column twice. Give each once."
        )
    label = data.column(options.label, "label") if options.label else data.usual_column(LABELS)
    if label and not options.label:
        if label.index in models:
            return None, predictions, scores
        notes.add(f"{label.where} was taken for the true outcome. Choose another with {option('label')}.")
    return label, predictions, scores


def _read_decisions(
    label: Column | None, predictions: list[Column], scores: list[Column], options: Options, notes: Notes
) -> tuple[pa.Array, list[ModelOutcomes]]:
    if bool(scores) != bool(options.threshold):
        raise EvenhandError(
            f"{option('score')} and {option('threshold')} go together: say which scores are positive with {option('threshold', 0.5)}, or"
            f" {option('threshold', 'median')}. Decisions already made are given with {option('prediction')}."
        )
    thresholds = options.threshold * len(scores) if len(options.threshold) == 1 else options.threshold
    if len(thresholds) != len(scores):
        raise EvenhandError(
            f"{option('threshold')}: give one for all the scores, or one for each {option('score')}, in order."
        )
    outcomes = [Outcome.of(column, "prediction") for column in predictions] + (
        [Outcome.of(label, "label")] if label else []
    )
    if options.positive is not None and not outcomes:
        raise EvenhandError(
            f"{option('positive')} names a label or a prediction, and there is neither. Leave it out."
        )
    columns = read_yes_no(outcomes, options.positive, notes)
    size = len((scores or predictions)[0].values)
    models = [_cut(column, cut, notes) for column, cut in zip(scores, thresholds, strict=True)]
    models += [_unscored(column, values) for column, values in zip(predictions, columns, strict=False)]
    for model in models:
        positives = model.table["prediction"].combine_chunks().true_count
        if positives in (0, size):
            notes.add(
                f"{model.label} is {'positive' if positives else 'negative'} for everyone.", private=True
            )
    return columns[-1] if label else pa.nulls(size, pa.bool_()), models


def _cut(column: Column, threshold: str, notes: Notes) -> ModelOutcomes:
    scores = casts.as_numbers(
        column, "score", f"Give every row one, or choose another column with {option('score')}."
    )
    median = threshold.strip().lower() == "median"
    try:
        cut = float(np.median(scores) if median else threshold.replace("%", "e-2"))
    except ValueError:
        cut = math.nan
    if not math.isfinite(cut):
        raise EvenhandError(f"{option('threshold', threshold)}: give a number, or median.")
    if median:
        notes.add(f"{column.name} is positive above its median, {exact(cut)}.")
    facts = {
        "threshold": cut,
        "strictly_above": median,
        "probabilities": bool(scores.min() >= 0 and scores.max() <= 1),
    }
    table = pa.table({"score": scores, "prediction": scores > cut if median else scores >= cut})
    return ModelOutcomes(column.name, "imported", table, {}, facts)


def _unscored(column: Column, predictions: Any) -> ModelOutcomes:
    table = pa.table({"score": pa.nulls(len(predictions), pa.float64()), "prediction": predictions})
    return ModelOutcomes(
        column.name,
        "imported",
        table,
        {},
        {"threshold": None, "strictly_above": None, "probabilities": False},
    )


def _read_numbers(
    label: Column | None, predictions: list[Column], scores: list[Column], options: Options, notes: Notes
) -> tuple[pa.Array, list[ModelOutcomes]]:
    if options.threshold or options.positive is not None:
        raise EvenhandError(
            f"{option('threshold')} and {option('positive')} do not apply to {option('task', 'regression')}. Leave them out."
        )
    remedy = f"Give every row one, or choose another column with {option('prediction')}."
    models = [
        _unscored(column, casts.as_numbers(column, "prediction", remedy))
        for column in (*scores, *predictions)
    ]
    if label is None:
        return pa.nulls(models[0].table.num_rows, pa.float64()), models
    return read_amounts(label), models


def read_amounts(label: Column) -> pa.Array:
    truth = casts.as_numbers(
        label, "label", "Fix it, or leave it empty if it is not known.", allow_blank=True
    )
    return pa.array(truth, mask=np.isnan(truth))
