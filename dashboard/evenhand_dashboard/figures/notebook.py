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
    """Away from a page, a figure must say for itself which run and model it shows, and how to read it."""
    layout, lines = figure["layout"], [text(line) for line in textwrap.wrap(key, KEY_WIDTH)]
    small = "".join(f'<br><span style="font-size:11px">{line}</span>' for line in lines)
    title = {
        "text": text(heading) + small,
        "x": 0,
        "y": 1,
        "yanchor": "top",
        "pad": {"t": 18 if key else 8, "l": 4},
    }
    above = 30 + 17 * len(lines)
    room = {
        "height": layout["height"] + above,
        "margin": layout["margin"] | {"t": layout["margin"]["t"] + above},
    }
    return NotebookFigure(figure | {"layout": layout | room | {"title": title | {"font": {"size": 13}}}})


def _configured(options: dict[str, Any]) -> dict[str, Any]:
    return options | {"config": CONFIG | (options.get("config") or {})}
