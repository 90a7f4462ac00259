"""A figure for notebooks and scripts."""

from typing import Any

import plotly.graph_objects as go

from evenhand_dashboard.figures.theme import CONFIG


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


def _configured(options: dict[str, Any]) -> dict[str, Any]:
    return options | {"config": CONFIG | (options.get("config") or {})}
