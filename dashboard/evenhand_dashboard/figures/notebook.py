"""A figure for notebooks and scripts."""

import textwrap
from typing import Any

import plotly.graph_objects as go

from evenhand_dashboard.figures.theme import CONFIG, Figure, text

KEY_WIDTH = 110


class NotebookFigure(go.Figure):  # type: ignore[misc]
    """A Plotly figure that is shown and saved without the button that uploads it."""

    def show(self, *args: Any, **options: Any) -> Any:
        return super().show(*args, **_configured(options))

    def to_html(self, *args: Any, **options: Any) -> Any:
        return super().to_html(*args, **_configured(options))

    def write_html(self, *args: Any, **options: Any) -> Any:
        return super().write_html(*args, **_configured(options))

    def _repr_mimebundle_(self, *args: Any, **options: Any) -> Any:
        return super()._repr_mimebundle_(*args, **_configured(options))

    def _ipython_display_(self) -> None:
        self.show()


def titled(figure: Figure, heading: str, key: str = "") -> NotebookFigure:
    """Returns a figure with a heading, and a `key` that says how to read it, as no page does so for it."""
    key_lines = [text(line) for line in textwrap.wrap(key, KEY_WIDTH)]
    small_print = "".join(f'<br><span style="font-size:11px">{line}</span>' for line in key_lines)
    padding = 18 if key else 8
    title_height = 30 + 17 * len(key_lines)

    layout = dict(figure["layout"])
    layout["title"] = {
        "text": text(heading) + small_print,
        "x": 0,
        "y": 1,
        "yanchor": "top",
        "pad": {"t": padding, "l": 4},
        "font": {"size": 13},
    }
    layout["height"] += title_height
    layout["margin"] = layout["margin"] | {"t": layout["margin"]["t"] + title_height}
    return NotebookFigure(figure | {"layout": layout})


def _configured(options: dict[str, Any]) -> dict[str, Any]:
    return options | {"config": CONFIG | (options.get("config") or {})}
