"""The panels of how amounts are spread: within each group, and over the quartile bands."""

from typing import Any

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.amounts.figures.band_bars import band_bars
from evenhand_dashboard.kinds.amounts.figures.distributions import Distributions, bins
from evenhand_dashboard.kinds.amounts.histograms import Histograms
from evenhand_dashboard.pages import contrast, group_panels
from evenhand_dashboard.pages.few_people import FEW_PEOPLE, fewest_to_draw
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.groups.row_values import RowValues
from evenhand_warehouse.groups.table import flatten
from evenhand_warehouse.kinds.amounts.measures import (
    BANDS,
    MEAN,
    MEAN_RECEIVED,
    MEDIAN,
    MEDIAN_RECEIVED,
    SHARE_OF_EVERYONE,
)
from evenhand_warehouse.kinds.amounts.outcomes import Amounts
from evenhand_warehouse.readable import shortened

ROWS_IN_SIGHT = 9
TOO_FEW = "There are too few people with this amount to draw."


def _amounts(analysis: Analysis) -> Amounts:
    outcomes = analysis.outcomes
    assert isinstance(outcomes, Amounts)
    return outcomes


def _histograms(analysis: Analysis) -> Histograms | None:
    cells = analysis.table.cells
    fewest = fewest_to_draw()

    def count() -> Histograms | None:
        is_large = cells.members >= analysis.question.min_size
        return Histograms.of(RowValues.of(cells, _amounts(analysis).measure(MEAN)), is_large, fewest=fewest)

    key = ("histograms", analysis.outcomes.identity, cells.partitions, analysis.question.min_size, fewest)
    return analysis.run.remember(key, count)


def _draw_distributions(analysis: Analysis) -> Drawn:
    histograms = _histograms(analysis)
    if histograms is None:
        return Drawn(None, TOO_FEW)
    amounts = _amounts(analysis)
    title = shortened(amounts.model.label)
    unit = amounts.amount_facts.unit
    if unit and unit not in title and not amounts.is_a_percentage:  # whose ticks have their sign
        title += f", in {unit}"
    if amounts.facts.scaled:
        title += f", {amounts.facts.scaled}"
    median, mean = MEDIAN, MEAN
    if histograms.zeros is not None:
        title += ", of those who have any"
        if amounts.amount_facts.variable:  # everyone's median may be 0, which is not among the bars
            median, mean = MEDIAN_RECEIVED, MEAN_RECEIVED
    distributions = Distributions(analysis.table, histograms, amounts.measure(median), amounts.measure(mean))

    notes = []
    if (drawn := len(analysis.palette.rows())) > ROWS_IN_SIGHT:
        notes.append(f"Scroll the chart to see all {drawn} groups.")
    if histograms.shares[:, [0, -1]].any():
        notes.append("A hatched bar holds all who lie beyond the axis.")
    if analysis.palette.partial:
        notes.append("The coloured groups are drawn, and those that are worst off. The table has all.")
    chart = distributions.chart(analysis.palette, title)
    return Drawn(chart, " ".join(notes), partial=analysis.palette.partial)


def _distribution_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    histograms = _histograms(analysis)
    if histograms is None:
        return []
    records = []
    for index, row in enumerate(analysis.table.rows):
        if histograms.withheld[index]:
            continue
        parts = []
        if histograms.zeros is not None and row.fields[MEAN.name] is not None:
            parts.append({"exactly": 0, "from": None, "under": None, "share": float(histograms.zeros[index])})
        for (start, end), share in zip(bins(histograms), histograms.shares[index].tolist(), strict=True):
            parts.append({"exactly": None, "from": start, "under": end, "share": share})
        records += [flatten(row.group.as_dict(), part) for part in parts]
    return records


def _cuts(analysis: Analysis) -> tuple[float, ...]:
    """Returns where the bands part, or nothing if a band would be of too few people."""
    rows = analysis.table.cells[analysis.outcomes.default_measure].count
    people = min(rows.sum(), analysis.table.cells.members[rows > 0].sum())
    if people < len(BANDS) * fewest_to_draw():
        return ()
    return _amounts(analysis).bands.cuts


def _draw_bands(analysis: Analysis) -> Drawn:
    if len(analysis.table.rows) < 2:
        return Drawn(None, "Make two groups or more to see who is in each band.")
    cuts = _cuts(analysis)
    if not cuts:
        return Drawn(None, TOO_FEW)
    note = "▲ and ▼: more or less than the group's share of everyone, by more than chance."
    if len(set(cuts)) < len(cuts):
        note += " Many have the same amount, and they are shared between the bands in proportion."
    return Drawn([band_bars(analysis.table, analysis.palette, cuts), group_panels.legend(analysis)], note)


def _band_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    records = []
    for band in BANDS:
        for row in analysis.table.rows:
            figures = {f"share{end}": row.fields[band.share.name + end] for end in ("", "_low", "_high")}
            figures[SHARE_OF_EVERYONE.name] = row.fields[SHARE_OF_EVERYONE.name]
            figures["p_adjusted"] = row.fields[band.p_value.name]
            records.append(flatten(row.group.as_dict(), {"band": band.words, **figures}))
    return records


DISTRIBUTIONS = Panel(
    name="amount-distributions",
    title="How each group's amounts are spread",
    help=[
        "A bar is the share of a group whose amount lies in that range. Each group's tallest bar fills its"
        " row, so compare shapes and places, and not heights. The solid line is the group's median, the"
        " diamond its mean, and the dashed line the reference group's median. Point at a figure for its 95%"
        " interval, and click a row to follow its group in every view.",
        "The axis stops short of outliers. Where many have an amount of 0, as with a bonus, their share"
        " stands apart, and the bars are of the others.",
        f"For a viewer, amounts are averaged over {FEW_PEOPLE} neighbours or more before they are drawn, so"
        " no bar shows one person's.",
        contrast.HELP,
    ],
    draw=_draw_distributions,
    numbers=_distribution_numbers,
    form="content",
    holds_controls=True,
)
QUARTILE_BANDS = Panel(
    name="quartile-bands",
    title="Quartile bands",
    help=[
        "Everyone in view is put in order of their amount, and cut into four bands of equal size. Each bar"
        " shows who makes up a band. With no gap, all would look like the bar of everyone.",
        "Point at a part for its 95% interval and its test, which allows for all the groups and bands."
        " Click it to follow its group. The bands take no account of controls.",
    ],
    draw=_draw_bands,
    numbers=_band_numbers,
    form="content",
)
