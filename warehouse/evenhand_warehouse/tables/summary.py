"""Formats the figures that belong to no one group."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.tables.table import Cell, Column, Table, estimate_cell


class SummaryFigure(NamedTuple):
    """One figure of a summary. A measure may have several, each for a named part."""

    measure: Measure
    part: str
    cell: Cell

    @property
    def name(self) -> str:
        return f"{self.measure.name} {self.part}".strip()

    @property
    def title(self) -> str:
        return f"{self.measure.title} {self.part}".strip()


def summary_figures(outcomes: Outcomes, summary: Mapping[str, Any]) -> list[SummaryFigure]:
    """Returns the figures of a summary that are worth showing."""
    figures = []
    for measure in outcomes.summary_measures:
        if not outcomes.worth_showing(measure):
            continue
        value = summary[measure.name]
        if not isinstance(value, dict):
            figures.append(SummaryFigure(measure, "", estimate_cell(measure, summary)))
            continue
        for part, number in value.items():
            figures.append(SummaryFigure(measure, part, Cell(number, measure.show(number))))
    return figures


def summary_lines(figures: list[SummaryFigure]) -> list[str]:
    """Returns a line for each measure, for a terminal."""
    texts_by_measure: dict[str, list[str]] = {}
    for measure, part, cell in figures:
        if part:
            text = f"{part} {cell.text}"
        elif cell.value is None:
            text = "undefined"
        else:
            text = cell.with_interval
        texts_by_measure.setdefault(measure.name, []).append(text)
    return [f"{name}: {', '.join(texts)}" for name, texts in texts_by_measure.items()]


def summary_table(figures: list[SummaryFigure]) -> Table:
    """Returns a row for each figure, with its interval in a column of its own."""
    titles = [Cell(figure.name, figure.title) for figure in figures]
    values = [Cell(figure.cell.value, figure.cell.text) for figure in figures]
    intervals = [Cell(None, figure.cell.interval) for figure in figures]
    return Table(
        [
            Column("measure", "Measure", titles),
            Column("value", "Value", values),
            Column("interval", "95% interval", intervals),
        ]
    )
