"""A figure for notebooks and scripts."""

from typing import Any

import plotly.graph_objects as go

from evenhand_dashboard.figures.theme import CONFIG, Figure, text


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


def titled(figure: Figure, heading: str) -> NotebookFigure:
    """Away from a page, a figure must say for itself which run and model it shows."""
    layout = figure["layout"]
    title = {"text": text(heading), "x": 0, "y": 1, "yanchor": "top", "pad": {"t": 8, "l": 4}}
    room = {"height": layout["height"] + 30, "margin": layout["margin"] | {"t": layout["margin"]["t"] + 30}}
    return NotebookFigure(figure | {"layout": layout | room | {"title": title | {"font": {"size": 13}}}})


def _configured(options: dict[str, Any]) -> dict[str, Any]:
    return options | {"config": CONFIG | (options.get("config") or {})}
