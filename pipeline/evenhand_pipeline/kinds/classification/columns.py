"""A table of people, and which of its columns hold the outcomes."""

from dataclasses import dataclass
from typing import Any

from evenhand_pipeline.kinds.classification.request import LABELS, PREDICTIONS, SCORES, ClassifyRequest
from evenhand_pipeline.reading.sources import read_table
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import Notes, option

OUTCOME_NAMES = (*LABELS, *PREDICTIONS, *SCORES)


@dataclass(frozen=True)
class OutcomeColumns:
    """The columns to audit, and any that holds the true outcomes."""

    predictions: list[Column]
    scores: list[Column]
    label: Column | None

    @property
    def models(self) -> list[Column]:
        """A column for each model of the run, in the run's order."""
        return [*self.scores, *self.predictions]


def read_rows(source: Any, role: str) -> Table:
    """Reads a table that has a row for each person. `role` is the option that gave it."""
    table = read_table(source, role, ("id", *OUTCOME_NAMES))
    if not len(table):
        raise EvenhandError(f"{table.name} has no rows. Give it one for each person, below a header.")
    return table


def find_outcome_columns(data: Table, request: ClassifyRequest, notes: Notes) -> OutcomeColumns:
    """Returns the columns that the request names, or else those that have the usual names."""
    predictions = [data.column(name, "prediction") for name in request.prediction]
    scores = [data.column(name, "score") for name in request.score]
    if not predictions and not scores:
        if not request.threshold and data.usual_column(PREDICTIONS):
            predictions.append(_usual_model(data, PREDICTIONS, notes))
        else:
            scores.append(_usual_model(data, SCORES, notes))

    audited = [column.index for column in (*scores, *predictions)]
    if len(set(audited)) < len(audited):
        raise EvenhandError(
            f"{option('prediction')} and {option('score')} name one column twice. Give each once."
        )
    if request.label:
        return OutcomeColumns(predictions, scores, data.column(request.label, "label"))
    label = data.usual_column(LABELS)
    if label is None or label.index in audited:
        return OutcomeColumns(predictions, scores, None)
    notes.add(
        f"{label.where} was taken for the true outcome.", advice=f"Choose another with {option('label')}."
    )
    return OutcomeColumns(predictions, scores, label)


def _usual_model(data: Table, usual_names: tuple[str, ...], notes: Notes) -> Column:
    column = data.usual_column(usual_names)
    if column is None:
        raise EvenhandError(
            f"{data.name}: name the decisions with {option('prediction')}, or the scores with"
            f" {option('score')} and {option('threshold')}. Its columns are: {listing(data.names, 30)}."
        )
    notes.add(
        f"{column.where} was taken for the outcome to audit.",
        advice=f"Choose another with {option('prediction')} or {option('score')}.",
    )
    return column
