"""Formats the table of models."""

from collections.abc import Collection, Sequence

from evenhand_warehouse.groups.comparison import Comparison, flags_in
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.tables.table import (
    Cell,
    Column,
    Medium,
    Note,
    Table,
    estimate_cell,
    measure_column,
    text_cell,
    yes_or_no_cell,
)


def format_models(
    compared: Comparison,
    *,
    noun: str = "model",
    measures: Sequence[Measure] | None = None,
    axes: tuple[Measure, Measure] | None = None,
    only: Collection[str] | None = None,
) -> Table:
    """Returns a row for each model: its name and flags, its summary, and whether it is on the frontier.

    Args:
        compared: The models' summaries.
        noun: What a model is called on a page.
        measures: The measures to show, if not the usual ones.
        axes: The quality and the fairness that the frontier goes by, if not the usual ones.
        only: The labels of the models to show, if not all. The frontier is still that of them all.
    """
    models = [model for model in compared.summaries if only is None or model in only]
    summaries = [compared.summaries[model] for model in models]
    flags = [tuple(flags_in(summary)) for summary in summaries]

    # A page has room for the flags under each name, and a terminal gives them a column.
    flagged_names = [Cell(model, model, marks=marks) for model, marks in zip(models, flags, strict=True)]
    columns = [
        Column("model", noun.capitalize(), flagged_names, media=Medium.PAGES),
        Column("model", noun.capitalize(), [text_cell(model) for model in models], media=Medium.TEXT),
    ]
    for measure in measures or compared.shown:
        cells = [estimate_cell(measure, summary) for summary in summaries]
        columns.append(measure_column(measure, cells, intervals_in_text=measure == compared.fairness))

    quality, fairness = axes or (compared.quality, compared.fairness)
    frontier = compared.frontier(quality, fairness, *compared.also_traded)
    answers = [yes_or_no_cell(frontier[model]) for model in models]
    title = "On the frontier"
    for measure in compared.also_traded:  # so that it is not taken for the frontier in a chart
        title += f", with {measure.words}"
    columns.append(Column("frontier", title, answers, media=Medium.TEXT | Medium.SCREEN))
    if any(flags):
        cells = [text_cell(", ".join(marks)) for marks in flags]
        columns.append(Column("flags", "Flags", cells, media=Medium.TEXT))
    return Table(columns, _notes(compared))


def _notes(compared: Comparison) -> list[Note]:
    """Returns what the frontier means. The dashboard has its definition in a panel's help."""
    notes = []
    if compared.quality and compared.quality.harm and compared.fairness:
        names = [measure.name for measure in (compared.quality, compared.fairness, *compared.also_traded)]
        rest = "the other" if len(names) == 2 else "another"
        definition = (
            f"A model is on the frontier if no other beats it on {' or '.join(names)} without losing on"
            f" {rest}."
        )
        notes += [Note(text, Medium.TEXT) for text in (definition, *compared.remarks)]
    for measure in compared.also_traded:
        difference = (
            f"A chart's frontier goes by its two axes. This one counts {measure.words} too, so it holds more"
            " models."
        )
        notes.append(Note(difference, Medium.SCREEN))
    return notes
