"""Why: what accounts for a gap, for any kind of audit."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages import contrast, controls
from evenhand_dashboard.pages.controls import Settings, label_of
from evenhand_dashboard.pages.search import PROXIES
from evenhand_dashboard.pages.tab import Cards
from evenhand_dashboard.pages.why_gap import gap_of
from evenhand_dashboard.pages.why_panels import STRATA, WhyPanels, key_of_held
from evenhand_dashboard.pages.why_people import COST, PEOPLE
from evenhand_dashboard.pages.why_waterfall import Waterfall
from evenhand_warehouse.store.run import Run

USUAL = WhyPanels()
AFTER_CONTROLS = (Waterfall(USUAL).panel, COST, PEOPLE)
PANELS = (USUAL.conclusion, *AFTER_CONTROLS, USUAL.controls, USUAL.strata, PROXIES)


def conclusion_card(panels: WhyPanels) -> Any:
    """Returns the conclusion, under the choice of which gap it is about."""
    group = controls.select(
        "group", "Group to explain", [], placeholder="The worst off", **controls.clearable("the group")
    )
    reference = controls.select(
        "reference",
        label_of("reference"),
        [],
        placeholder="The best off",
        **controls.clearable("the reference"),
    )
    within = contrast.several("within", label_of("within"), "Each attribute in turn")
    toolbar = html.Div([group, reference, contrast.measure(), within], className="row wraps")
    return panels.conclusion.card(above=[toolbar])


def other_attributes(panels: WhyPanels) -> Any:
    """Returns the gap within each other attribute, beside the strata of one."""
    chooser = controls.select(STRATA, "Attribute", [], className="inline")
    return html.Div([panels.controls.card(), panels.strata.card(tools=[chooser])], className="pair")


def layout(run: Run) -> Cards:
    after_controls = [panel.card() for panel in AFTER_CONTROLS]
    return [conclusion_card(USUAL), *after_controls, other_attributes(USUAL), PROXIES.card()], []


def settings(analysis: Analysis, panels: WhyPanels = USUAL) -> Settings:
    """Returns what the controls on `conclusion_card` and `other_attributes` show."""
    strata: dict[str, Any] = {"value": None, "data": []}
    gap = gap_of(analysis)
    if gap and (shown := panels.shown_in_strata(analysis, gap)):
        offered = [key_of_held(held) for held in panels.with_strata(analysis, gap)]
        strata = {"value": key_of_held(shown), "data": offered}
    return {"group": _group_settings(analysis), STRATA: strata}


def _group_settings(analysis: Analysis) -> dict[str, Any]:
    """Offers the groups that have a gap, the most surely worse off first, and any other that is followed."""
    compared = analysis.table.compared
    rows = compared.groups[compared.surest_harm_first()[: contrast.MAX_OFFERED]].tolist()
    swatches = analysis.palette.swatches
    followed = analysis.palette.followed
    if followed is not None and followed not in rows:
        rows.append(followed)
    return {
        "value": None if followed is None else swatches[followed].key,
        "data": [{"value": swatches[row].key, "label": swatches[row].label} for row in rows],
    }
