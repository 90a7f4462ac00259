"""Each group's confusion matrix."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.palette import translucent
from evenhand_dashboard.pages.group_panels import badge
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.kinds.classification.measures import FPR


def _counts(analysis: Analysis) -> list[dict[str, Any]]:
    positives, negatives = (analysis.table.cells[analysis.outcomes.testable(name)] for name in ("tpr", "fpr"))
    return [
        {
            "group": row.group.description,
            "true_positives": float(positives.total[index]),
            "false_negatives": float(positives.complement().total[index]),
            "false_positives": float(negatives.total[index]),
            "true_negatives": float(negatives.complement().total[index]),
        }
        for index, row in enumerate(analysis.table.rows)
    ]


def _draw(analysis: Analysis) -> Drawn:
    counts, palette, matrices = _counts(analysis), analysis.palette, []
    for index in palette.rows():
        swatch, (_, *four) = palette.swatches[index], counts[index].values()
        rows = [html.Tr([html.Td(), html.Th("Decided yes", scope="col"), html.Th("Decided no", scope="col")])]
        for truth, pair in (("Truly yes", four[:2]), ("Truly no", four[2:])):
            shares = [count / sum(pair) if sum(pair) else None for count in pair]
            cells = [
                html.Td(
                    [f"{count:,.0f}", html.Small(FPR.show(share))],
                    style={"background": translucent(swatch.colour, 0.4 * (share or 0))},
                )
                for count, share in zip(pair, shares, strict=True)
            ]
            rows.append(html.Tr([html.Th(truth, scope="row"), *cells]))
        title = html.Caption(
            html.Span([badge(swatch), html.Span(swatch.label, title=swatch.label)], className="entry")
        )
        matrices.append(
            html.Table(
                [title, html.Tbody(rows)],
                className="matrix followed" if index == palette.followed else "matrix",
            )
        )
    return Drawn(
        html.Div(matrices, className="matrices"),
        "The counts are weighted." if analysis.outcomes.weight else None,
    )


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
