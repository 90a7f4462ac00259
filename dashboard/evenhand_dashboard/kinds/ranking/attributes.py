"""The panels about attributes: choosing them, and how the selection is made up of them."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.ranking import answers
from evenhand_dashboard.kinds.ranking.figures.attribute_histograms import attribute_histograms
from evenhand_dashboard.kinds.ranking.figures.parallel_sets import parallel_sets
from evenhand_dashboard.pages import attribute_choice, controls
from evenhand_dashboard.pages.group_panels import legend
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.kinds.ranking.measures import SELECTED
from evenhand_warehouse.kinds.ranking.summary import divergence
from evenhand_warehouse.statistics.divergences import DIVERGENCES
from evenhand_warehouse.store.run import Run

NO_ATTRIBUTES = Drawn(None, "Tick an attribute to see this.")
NOBODY = Drawn(None, "The filter leaves nobody in the selection.")
MAX_RIBBONS = 400


def _divergence(analysis: Analysis, cells: Cells) -> tuple[float | None, str]:
    """Returns the length of one attribute's bar, and the text beside it."""
    value = divergence(answers.selection(analysis), cells)
    if value is None:
        return None, "–"
    return value, f"{value:.3f}"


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
    titles = {name: kind.title for name, kind in DIVERGENCES.items()}
    menu = controls.select("divergence", "Divergence shown by the bars", titles)
    return attribute_choice.card(CHOICE, run, menu)


def _draw_sets(analysis: Analysis) -> Drawn:
    cells = analysis.table.cells
    counts = cells[SELECTED].total
    if len(cells.partitions) < 2:
        return Drawn(None, "Tick two attributes or more to see how they combine in the selection.")
    if not counts.any():
        return NOBODY
    if (counts > 0).sum() > MAX_RIBBONS:
        return Drawn(
            None, "The selection holds too many groups to draw. Choose fewer attributes, or merge values."
        )
    note = [legend(analysis), html.P("Click a value to keep only the nodes that have it.")]
    return Drawn(parallel_sets(cells, counts, analysis.palette), note)


def _sets_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    return [
        {"group": row.group.description, "selected": row.fields["selected"]} for row in analysis.table.rows
    ]


SETS = Panel(
    "parallel-sets",
    "Who is in the selection",
    [
        "Each dark bar is a value of an attribute, as tall as the number of selected nodes that have it. Each"
        " ribbon is a group, running through its values.",
        "Click a bar to filter every view by that value. The filter appears under Attributes, where you can"
        " remove it or type another.",
    ],
    draw=_draw_sets,
    numbers=_sets_numbers,
    form="content",
)


def _margins(analysis: Analysis) -> list[Cells]:
    """Returns the cells of each chosen attribute by itself."""
    cells = analysis.table.cells
    return [cells.margin(position) for position in range(len(cells.partitions))]


def _draw_histograms(analysis: Analysis) -> Drawn:
    if not analysis.table.cells[SELECTED].total.any():
        return NOBODY
    margins = _margins(analysis)
    if not margins:
        return NO_ATTRIBUTES
    return Drawn(attribute_histograms(margins, SELECTED))


def _histograms_numbers(analysis: Analysis) -> list[dict[str, Any]]:
    rows = []
    for cells in _margins(analysis):
        for index, size in enumerate(cells.sizes):
            row = {
                "attribute": cells.attributes[0],
                "value": cells.group(index).values[0],
                "size": int(size),
                "selected": int(cells[SELECTED].total[index]),
            }
            rows.append(row)
    return rows


HISTOGRAMS = Panel(
    "histograms",
    "Selection against population",
    [
        "For each chosen attribute, the share of all nodes that have each value (light) and the share of the"
        " selected nodes that do (dark). A dark bar shorter than its light one is a value that is scarce in"
        " the selection."
    ],
    draw=_draw_histograms,
    numbers=_histograms_numbers,
    form="content",
)
