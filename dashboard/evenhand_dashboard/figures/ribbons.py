"""Bands that join what is on the left to what is on the right."""

from collections.abc import Sequence
from typing import Any

from evenhand_dashboard.figures.elements import Element, tag

Span = tuple[float, float]  # a top and a bottom, in pixels


def ribbon(left: Span, right: Span, **more: Any) -> Element:
    """Returns a band across a `canvas`, level at both its ends."""
    top = f"M0 {left[0]:.1f}C50 {left[0]:.1f} 50 {right[0]:.1f} 100 {right[0]:.1f}"
    bottom = f"V{right[1]:.1f}C50 {right[1]:.1f} 50 {left[1]:.1f} 0 {left[1]:.1f}Z"
    return tag("path", d=top + bottom, **more)


def canvas(ribbons: Sequence[Element], height: float) -> Element:
    """Returns a picture of ribbons, which stretches to any width and keeps its height."""
    return tag(
        "svg",
        ribbons,
        classes="ribbons",
        viewBox=f"0 0 100 {height:.0f}",
        preserveAspectRatio="none",
        height=f"{height:.0f}",
        aria_hidden="true",
    )
