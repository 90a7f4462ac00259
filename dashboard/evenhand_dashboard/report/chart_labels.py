"""The words on a chart, which are written in Plotly's markup, and the ticks of its axes."""

import html
import re
from typing import Any

from evenhand_dashboard.figures.theme import LINE_HEIGHT, MUTED
from evenhand_dashboard.figures.ticks import MAX_TICKS, round_values
from evenhand_dashboard.report.paper import printable, text_width

SIZE = 11
ENLARGEMENT = 1.12  # a book's typeface looks smaller than a screen's of the same size
ANCHORS = {"left": "start", "center": "middle", "right": "end"}


def plain(markup: str) -> str:
    """Returns a label as one line of plain text."""
    return printable(html.unescape(re.sub("</?b>", "", markup.replace("<br>", " "))))


def width_of(markup: str) -> float:
    return max(text_width(plain(line), SIZE * ENLARGEMENT) for line in markup.split("<br>"))


def height_of(markup: str) -> float:
    return LINE_HEIGHT * (markup.count("<br>") + 1)


def label(
    markup: str,
    x: float,
    y: float,
    *,
    across: str = "center",
    down: str = "middle",
    font: dict[str, Any] | None = None,
) -> str:
    """Returns a label as SVG.

    Args:
        markup: Its words.
        x: Where it is anchored, from the left.
        y: The same, from the top.
        across: Which part of it is at `x`: "left", "center" or "right".
        down: Which part of it is at `y`: "top", "middle" or "bottom".
        font: Its size and colour.
    """
    font = font or {}
    size = font.get("size", SIZE) * ENLARGEMENT
    colour = font.get("color", MUTED)
    top = y - height_of(markup) * {"top": 0, "middle": 0.5, "bottom": 1}[down]
    lines = []
    for number, line in enumerate(markup.split("<br>")):
        baseline = top + LINE_HEIGHT * (number + 0.5) + size * 0.3
        lines.append(
            f'<text x="{x:.1f}" y="{baseline:.1f}" font-size="{size:.1f}" fill="{colour}"'
            f' text-anchor="{ANCHORS[across]}" xml:space="preserve">{_spans(line)}</text>'
        )
    return "".join(lines)


def _spans(line: str) -> str:
    spans = []
    for number, part in enumerate(re.split("</?b>", line)):
        words = html.escape(plain(part))
        is_bold = number % 2 == 1
        spans.append(f'<tspan font-weight="bold">{words}</tspan>' if is_bold else words)
    return "".join(spans)


def ticks(axis: dict[str, Any]) -> list[tuple[float, str]]:
    """Returns the values that are marked on an axis, each with its label."""
    low, high = sorted(axis["range"])
    if "tickvals" in axis:
        given = zip(axis["tickvals"], axis["ticktext"], strict=True)
        return [(value, words) for value, words in given if low <= value <= high]
    values = round_values(low, high, axis.get("nticks", MAX_TICKS) + 1)
    if axis.get("tickformat", "").endswith("%"):
        return [(value, f"{100 * value:g}%".replace("-", "−")) for value in values]
    return [(value, f"{value:,.10g}".replace("-", "−")) for value in values]


def title_of(axis: dict[str, Any]) -> str:
    return axis["title"]["text"] or ""
