"""The one gap that the panels of Why are about."""

from collections.abc import Callable
from typing import Any

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.gap_charts import Pair
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.groups.controls.sample import Sample
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.why.decomposition import Split, decompose, sample_for
from evenhand_warehouse.why.gap import Gap


def gap_of(analysis: Analysis) -> Gap | None:
    """Returns the gap of the followed group, or else of the worst off. That of a median has no account."""
    if analysis.table.tested.form is Form.MEDIAN:
        return None
    return Gap.of(analysis.table, analysis.palette.followed)


def pair_of(analysis: Analysis, gap: Gap) -> Pair:
    swatches = analysis.palette.swatches
    return swatches[gap.row], swatches[gap.reference_row]


def about_the_gap(
    name: str,
    title: str,
    help: tuple[str, ...],
    *,
    draw: Callable[[Analysis, Gap], Drawn],
    numbers: Callable[[Analysis, Gap], list[dict[str, Any]]],
) -> Panel:
    """Returns a panel about the gap that is being explained. Without one it takes no room."""

    def draw_if_any(analysis: Analysis) -> Drawn:
        gap = gap_of(analysis)
        return draw(analysis, gap) if gap else Drawn(None)

    def numbers_if_any(analysis: Analysis) -> list[dict[str, Any]]:
        gap = gap_of(analysis)
        if gap is None:
            return []
        about = {"explained": gap.group.conditions, "reference": gap.reference.conditions}
        return [about | record for record in numbers(analysis, gap)]

    return Panel(
        name, title, help, draw_if_any, numbers_if_any, form="content", role="why", follows=("group",)
    )


def sample_in_view(analysis: Analysis) -> Sample:
    return analysis.hold("sample", lambda: sample_for(analysis.table))


def split_of(analysis: Analysis, gap: Gap) -> Split:
    """Returns the gap's decomposition, or raises `CannotSplitError`."""
    return analysis.remember(("split", gap.row), lambda: decompose(gap, sample_in_view(analysis)))
