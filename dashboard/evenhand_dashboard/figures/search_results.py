"""The groups at both ends of a search, against everyone."""

from evenhand_dashboard.figures.group_intervals import ROW, interval_dots, upright, value_axis
from evenhand_dashboard.figures.palette import COLOURS, Swatch, key_of
from evenhand_dashboard.figures.theme import Figure, caption, figure, row_axis, row_height, text, wrapped
from evenhand_warehouse.search.scan import Scan

WORST, BEST = 6, 3
HARMED, FAVOURED = COLOURS[5], COLOURS[0]


def search_results(scan: Scan) -> Figure:
    worst, best = scan.harmed[:WORST], scan.best[:BEST][::-1]
    listed = [*worst, *best]
    rows = [(Swatch(f.group.conditions, HARMED if f in worst else FAVOURED), f.fields) for f in listed]
    dots = interval_dots(scan.measure, "value", rows)
    dots["customdata"] = [
        {"open": {"by": found.group.attributes, "group": key_of(found.group)}} for found in listed
    ]
    overall = scan.summary["overall"]
    ends = [overall, *(found.fields[f"value{end}"] for found in listed for end in ("", "_low", "_high"))]
    sides = [
        ("worst treated" if best else "furthest from everyone", HARMED, -0.75),
        ("best treated", FAVOURED, len(worst) - 0.3),
    ]
    divider = {
        "type": "line",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "y0": len(worst) - 0.55,
        "y1": len(worst) - 0.55,
    }
    ticks = [wrapped(swatch.label, 36) for swatch, _ in rows]
    return figure(
        [dots],
        row_height(ticks, ROW) * len(listed) + 84,
        margin={"t": 22, "r": 84},
        xaxis=value_axis(scan.measure, ends) | {"nticks": 8},
        yaxis=row_axis(ticks) | {"range": [len(listed) - 0.6, -0.9]},
        shapes=[upright(overall), *([divider | {"line": {"width": 1, "color": "#b9c1cb"}}] if best else [])],
        annotations=[
            caption(
                f"everyone: {text(scan.measure.show(overall))}", overall, 1, yref="paper", yanchor="bottom"
            ),
            *(
                caption(
                    words.replace(" from", "<br>from"),
                    1,
                    y,
                    xref="paper",
                    xanchor="left",
                    font={"color": colour},
                )
                for words, colour, y in sides[: 1 + bool(best)]
            ),
        ],
    )
