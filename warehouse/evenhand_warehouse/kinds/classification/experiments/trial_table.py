"""Formats an experiment's trials."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from evenhand_warehouse.groups.comparison import flags_in
from evenhand_warehouse.kinds.classification.experiments.measures import FIT_SECONDS, FRACTION
from evenhand_warehouse.kinds.classification.experiments.trials import SPLITS, TrialSummary
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.tables.table import Cell, Column, Table, estimate_cell, measure_column, text_cell

Rows = Sequence[dict[str, Any]]


def format_trials(summary: TrialSummary) -> Table:
    """Returns a row for each data set, model, fraction and split, with the usual measures."""
    rows = summary.rows
    odds = [measure for measure in summary.measures if measure.name == "equalized_odds_difference"]
    measures = [summary.quality, summary.fairness, *odds, FIT_SECONDS]
    return Table(
        [
            _texts(rows, "dataset", "Data set"),
            _texts(rows, "model", "Model"),
            _fractions(rows),
            _texts(rows, "split", "Split"),
            _counts(summary, rows),
            *(_means(rows, measure) for measure in measures),
            _flags(rows),
        ]
    )


def format_splits_side_by_side(summary: TrialSummary, measures: Sequence[Measure]) -> Table:
    """Returns a row for each data set, model and fraction, with each measure on train and then on test."""
    rows_by_split = {}
    for split in SPLITS:
        rows_by_split[split] = [row for row in summary.rows if row["split"] == split]
    tests = rows_by_split["test"]
    columns = [
        _texts(tests, "model", "Model"),
        _texts(tests, "dataset", "Data set"),
        _fractions(tests),
        _counts(summary, tests),
    ]
    for measure in measures:
        for split, rows in rows_by_split.items():
            columns.append(replace(_means(rows, measure), title=f"{measure.title}, {split}"))
    seconds = measure_column(FIT_SECONDS, [estimate_cell(FIT_SECONDS, row) for row in tests])
    return Table([*columns, seconds, _flags(tests)])


def _texts(rows: Rows, name: str, title: str) -> Column:
    return Column(name, title, [text_cell(row[name]) for row in rows])


def _fractions(rows: Rows) -> Column:
    return Column("fraction", "Fraction", [estimate_cell(FRACTION, row) for row in rows])


def _counts(summary: TrialSummary, rows: Rows) -> Column:
    return Column("trials", "Trials", [Cell(row["trials"], summary.counted(row)) for row in rows])


def _means(rows: Rows, measure: Measure) -> Column:
    """Returns the means over folds and seeds, each with its standard deviation."""
    return measure_column(measure, [Cell(row[measure.name], measure.show_with_spread(row)) for row in rows])


def _flags(rows: Rows) -> Column:
    return Column("flags", "Flags", [text_cell(", ".join(flags_in(row))) for row in rows])
