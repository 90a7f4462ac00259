"""Who gains and who loses: each group under one model, against itself under the base."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.group_changes import group_changes
from evenhand_dashboard.figures.model_badges import model_badge
from evenhand_dashboard.figures.palette import MAX_ROWS, key_of
from evenhand_dashboard.pages.kind_page import page_of
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.remedy import any_remedy_in, gains_in
from evenhand_warehouse.gate.gains import Gains, GroupChange
from evenhand_warehouse.gate.remedy import Remedy


def _model(analysis: Analysis, chosen: Remedy) -> str | None:
    """Returns the model that is followed, or else the choice's."""
    followed = analysis.view.text("chosen")
    if followed in chosen.compared.summaries:
        return followed
    return chosen.alternative


def _gains(analysis: Analysis, chosen: Remedy) -> Gains | None:
    model = _model(analysis, chosen)
    if model is None or model == chosen.base:
        return None
    return gains_in(analysis, chosen.base, model)


def _draw(analysis: Analysis) -> Drawn:
    chosen = any_remedy_in(analysis)
    if chosen is None:
        return Drawn(None)
    found = _gains(analysis, chosen)
    if found is None:
        return Drawn(
            None, f"Click a model other than the base, {chosen.base}, to see how each group would fare."
        )
    model = found.outcomes.model.label
    order = page_of(analysis.run).model_order(analysis) or analysis.run.entry.models
    which: list[Any] = [
        "From the base, ",
        html.B(found.base),
        ", to ",
        model_badge(model, order),
        " ",
        html.B(model),
        ". ",
    ]
    shown = _shown(found, analysis.view.text("group"))
    chart = group_changes(found, shown, analysis.palette.by_group(analysis.table))
    notes = ["A line is the 95% interval of the change, allowing for the number of groups."]
    is_partial = len(shown) < len(found.groups)
    if is_partial:
        notes.append(f"Of {len(found.groups):,} groups, those that change most are drawn. The CSV has all.")
    if found.shares_ties:
        notes.append("Those who are tied for the last places share them, and so count as fractions.")
    body = [html.P([*which, " ".join(found.sentences())], className="summing-up"), chart]
    return Drawn(body, " ".join(notes), partial=("group",) if is_partial else ())


def _shown(found: Gains, followed: str | None) -> list[GroupChange]:
    """Returns the groups that get a row. If they are many, both ends are kept, and any that is followed."""
    if len(found.groups) <= MAX_ROWS:
        return found.groups

    def standing(row: GroupChange) -> tuple[int, float]:
        change = found.measure.merit(row.change.value) if row.change and not row.obstacle else 0
        side = 1 if change > 0 else -1
        return side if row.effect.is_clear else 0, change

    ordered = sorted(found.groups, key=standing)
    half = MAX_ROWS // 2
    between = [row for row in ordered[half:-half] if key_of(row.group) == followed]
    return [*ordered[:half], *between, *ordered[-half:]]


def _numbers(analysis: Analysis) -> list[dict[str, Any]]:
    chosen = any_remedy_in(analysis)
    found = _gains(analysis, chosen) if chosen else None
    return found.flat_rows() if found else []


GAINS = Panel(
    "gains",
    "Who gains and who loses",
    [
        "Each group under the best model, or the one that you clicked, against the same group under the base."
        " If the base is itself the best, another model is shown.",
        "Both judge the same people, so they are compared person by person. A measure that counts other"
        " people under each model, such as precision, is compared more cautiously as two samples.",
        "A filled dot is a change that is more than chance. Small groups are drawn, but not judged. Even in"
        " a group that gains, some members may be worse off: the counts are beside each row.",
        "Where a fixed number of places is shared out, one group's gain is another's loss. A group that"
        " loses may still have its share, or more.",
    ],
    draw=_draw,
    numbers=_numbers,
    form="content",
    follows=("chosen",),
)
