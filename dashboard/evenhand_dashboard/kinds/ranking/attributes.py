"""The panels about attributes: choosing them, and how the selection is made up of them."""

from typing import Any

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.ranking import answers
from evenhand_dashboard.kinds.ranking.figures.attribute_histograms import attribute_histograms
from evenhand_dashboard.kinds.ranking.figures.parallel_sets import parallel_sets
from evenhand_dashboard.pages import attribute_choice, controls
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.kinds.ranking.measures import SELECTED
from evenhand_warehouse.kinds.ranking.summary import divergence
from evenhand_warehouse.statistics.divergences import DIVERGENCES
from evenhand_warehouse.store.run import Run

NO_ATTRIBUTES = Drawn(None, "No attribute is chosen, so there are no groups to show.")
NOBODY = Drawn(None, "The filter leaves nobody in the selection.")
MAX_RIBBONS = 400


def _divergence(analysis: Analysis, cells: Cells) -> tuple[float | None, str]:
    value = divergence(answers.selection(analysis), cells)
    return value, "–" if value is None else f"{value:.3f}"


CHOICE = attribute_choice.panel(
    "attributes",
    [
        "Tick attributes to make groups: each combination of their values is one. The bar is the attribute's"
        " divergence: how unlike the population the selection is in it, 0 being alike.",
        "Divergence is not a test. An attribute with many values has some by chance alone, and degree nearly"
        " always has much, since links make the ranking.",
    ],
    _divergence,
)


def choice_card(run: Run) -> Any:
    kinds = {name: kind.title for name, kind in DIVERGENCES.items()}
    return attribute_choice.card(
        CHOICE, run, controls.select("divergence", "Divergence shown by the bars", kinds)
    )


def _draw_sets(analysis: Analysis) -> Drawn:
    cells = analysis.table.cells
    counts = cells[SELECTED].total
    if not cells.partitions or not counts.any():
        return NOBODY if cells.partitions else NO_ATTRIBUTES
    if (counts > 0).sum() > MAX_RIBBONS:
        return Drawn(
            None, "The selection holds too many groups to draw. Choose fewer attributes, or merge values."
        )
    return Drawn(parallel_sets(cells, counts, analysis.palette), "Click a dark bar to keep only that value.")


SETS = Panel(
    "parallel-sets",
    "Who is in the selection",
    [
        "Each dark bar is a value of an attribute, as tall as the number of selected nodes that have it. Each"
        " ribbon is a group, running through its values.",
        "Click a bar to filter every view by that value. The filter appears under Attributes, where you can"
        " remove it or type another.",
    ],
    _draw_sets,
    lambda analysis: [
        {"group": row.group.description, "selected": row.fields["selected"]} for row in analysis.table.rows
    ],
)


def _margins(analysis: Analysis) -> list[Cells]:
    cells = analysis.table.cells
    return [cells.margin(position) for position in range(len(cells.partitions))]


def _draw_histograms(analysis: Analysis) -> Drawn:
    if not analysis.table.cells[SELECTED].total.any():
        return NOBODY
    return (
        Drawn(attribute_histograms(margins, SELECTED)) if (margins := _margins(analysis)) else NO_ATTRIBUTES
    )


HISTOGRAMS = Panel(
    "histograms",
    "Selection against population",
    [
        "For each chosen attribute, the share of all nodes that have each value (light) and the share of the"
        " selected nodes that do (dark). A dark bar shorter than its light one is a value that is scarce in"
        " the selection."
    ],
    _draw_histograms,
    lambda analysis: [
        {
            "attribute": cells.attributes[0],
            "value": cells.group(index).values[0],
            "size": int(size),
            "selected": int(chosen),
        }
        for cells in _margins(analysis)
        for index, (size, chosen) in enumerate(zip(cells.sizes, cells[SELECTED].total, strict=True))
    ],
)
