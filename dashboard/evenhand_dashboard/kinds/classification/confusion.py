"""Each group's confusion matrix."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.figures.palette import Swatch, translucent
from evenhand_dashboard.figures.rows import group_entry
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.kinds.classification.measures import FPR

MAX_OPACITY = 0.4  # of a cell's colour, which its text must stay readable on


def _counts(analysis: Analysis) -> list[dict[str, Any]]:
    """Returns the four counts of each group."""
    positives = analysis.table.cells[analysis.outcomes.testable("tpr")]
    negatives = analysis.table.cells[analysis.outcomes.testable("fpr")]
    false_negatives = positives.complement().total
    true_negatives = negatives.complement().total
    return [
        {
            "group": row.group.description,
            "true_positives": float(positives.total[index]),
            "false_negatives": float(false_negatives[index]),
            "false_positives": float(negatives.total[index]),
            "true_negatives": float(true_negatives[index]),
        }
        for index, row in enumerate(analysis.table.rows)
    ]


def _row(truth: str, counts: list[float], swatch: Swatch) -> html.Tr:
    """Returns a row of a matrix, with each cell shaded by its share of the row."""
    total = sum(counts)
    cells = []
    for count in counts:
        share = count / total if total else None
        background = translucent(swatch.colour, MAX_OPACITY * (share or 0))
        cells.append(
            html.Td([f"{count:,.0f}", html.Small(FPR.show(share))], style={"background": background})
        )
    return html.Tr([html.Th(truth, scope="row"), *cells])


def _matrix(counts: dict[str, Any], swatch: Swatch) -> Element:
    rows = [
        html.Tr([html.Td(), html.Th("Decided yes", scope="col"), html.Th("Decided no", scope="col")]),
        _row("Truly yes", [counts["true_positives"], counts["false_negatives"]], swatch),
        _row("Truly no", [counts["false_positives"], counts["true_negatives"]], swatch),
    ]
    return tag(
        "table",
        tag("caption", group_entry(swatch)),
        html.Tbody(rows),
        classes="matrix",
        data_group=swatch.key,
    )


def _draw(analysis: Analysis) -> Drawn:
    counts = _counts(analysis)
    palette = analysis.palette
    matrices = [_matrix(counts[index], palette.swatches[index]) for index in palette.rows()]
    note = "The counts are weighted." if analysis.outcomes.weight else None
    return Drawn(tag("div", matrices, classes="matrices"), note, partial=palette.partial)


PANEL = Panel(
    "confusion",
    "Right and wrong, by group",
    [
        "Each group's confusion matrix: a row is what was true, and a column is what was decided."
        " Percentages are of the row, so the top right is the false negative rate, and the bottom left the"
        " false positive rate."
    ],
    _draw,
    _counts,
    "content",
)
