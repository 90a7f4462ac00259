"""Items and providers as the subjects of a view: the choice of side, and the cards of their groups."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.recommendation.figures.item_bars import EXPOSURE_AND_ITS_YARDSTICKS, item_bars
from evenhand_dashboard.kinds.recommendation.figures.item_shares import MAX_IN_OWN_ORDER
from evenhand_dashboard.pages import controls, group_panels, outcome_panels
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.tab import Cards
from evenhand_dashboard.pages.tables import result_table
from evenhand_dashboard.state import View
from evenhand_warehouse.groups import findings
from evenhand_warehouse.kinds.recommendation import sides
from evenhand_warehouse.kinds.recommendation.facets import CATEGORY, PROVIDER
from evenhand_warehouse.kinds.recommendation.facts import RunFacts
from evenhand_warehouse.kinds.recommendation.items import ItemGroups
from evenhand_warehouse.kinds.recommendation.measures import (
    CATALOGUE_SHARE,
    DEMAND_RATIO,
    DEMAND_SHARE,
    EXPOSURE_SHARE,
    ITEM_MEASURES,
    PROVIDER_MEASURES,
)
from evenhand_warehouse.kinds.recommendation.options import Side
from evenhand_warehouse.measures import comparison
from evenhand_warehouse.store.derived import as_stored
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.tables.groups import format_groups
from evenhand_warehouse.tables.table import Table
from evenhand_warehouse.wording import counted

ABOUT_SHARES = [
    f"{measure.title}: {measure.meaning}" for measure in (EXPOSURE_SHARE, CATALOGUE_SHARE, DEMAND_SHARE)
]
IN_A_GLIMPSE = ("label", "size", DEMAND_RATIO.name, comparison.RATIO.name, comparison.P_VALUE.name)


def sides_of(run: Run) -> list[Side]:
    """Returns the sides that a run can be seen from."""
    if PROVIDER in RunFacts.of(run.manifest).facets:
        return ["users", "items", "providers"]
    return ["users", "items"]


def chooser(run: Run) -> Any:
    """Returns the control that says whom the groups are of."""
    return controls.select(
        "side", controls.label_of("side"), {side: side.capitalize() for side in sides_of(run)}
    )


def _draw_model(analysis: Analysis) -> Drawn:
    outcomes = analysis.outcomes
    subjects = outcomes.totals("count(DISTINCT id) AS subjects")["subjects"]
    notes = [html.P(f"{counted(subjects, outcomes.noun, outcomes.nouns)}. Showing {outcomes.title}.")]
    has_several = sides.catalogue_of(as_stored(analysis.run)).has_several_categories
    if (
        has_several
        and sides.side_of_run(analysis.run) == "items"
        and CATEGORY not in analysis.table.cells.attributes
    ):
        changes = {"by": CATEGORY, **dict.fromkeys(("reference", "group", "pin"))}
        notes.append(
            html.P(html.A("Make a group of each category", href=analysis.view.changed(changes).link))
        )
    return Drawn(None, notes)


MODEL = Panel(
    name="side-model",
    title="Model",
    help=[
        "Each item's exposure is added up over every user's list, and a provider's over its items. A filter"
        " here keeps some items or providers, and their shares are still of the whole catalogue."
    ],
    draw=_draw_model,
    numbers=lambda analysis: [analysis.summary],
    form="content",
    holds_controls=True,
)


def _draw_shares(analysis: Analysis) -> Drawn:
    table = analysis.table
    rows = [{"value": row.group.label, **row.fields} for row in table.rows]
    groups = ItemGroups(" and ".join(table.cells.attributes), rows)
    note = None
    if len(rows) > MAX_IN_OWN_ORDER:
        note = f"The least exposed of {len(rows):,} come first."
    return Drawn(item_bars(groups, *EXPOSURE_AND_ITS_YARDSTICKS), note)


SHARES = Panel(
    name="side-shares",
    title="Exposure, beside demand and the catalogue",
    help=ABOUT_SHARES,
    draw=_draw_shares,
    numbers=lambda analysis: analysis.table.flat_rows(),
    form="content",
)


def cards(run: Run) -> Cards:
    """Returns the findings, charts and group table of a run whose subjects are items or providers."""
    measures = PROVIDER_MEASURES if sides.side_of_run(run) == "providers" else ITEM_MEASURES
    return [*outcome_panels.leading_cards(), SHARES.card()], [group_panels.groups_card(measures)]


def _from_the_side(analysis: Analysis, side: Side) -> Analysis:
    """Returns the view on which a side opens, under the same model."""
    view = View().changed(
        {
            "audit": analysis.run.entry.reference,
            "tab": "items",
            "side": side,
            "model": analysis.question.model,
        }
    )
    return Analysis(analysis.store, view)


def _draw_glimpse(analysis: Analysis, side: Side) -> Drawn:
    other = _from_the_side(analysis, side)
    links: list[Any] = [html.A(f"Choose groups of {side}, with bins and filters", href=other.view.link)]
    for tab in ("search", "compare"):
        links += [" · ", html.A(tab.capitalize(), href=other.view.changed({"tab": tab}).link)]
    if not other.table.compared.tested.any():
        subjects = counted(other.outcomes.size, other.outcomes.noun, other.outcomes.nouns)
        return Drawn(None, html.P([f"Of {subjects}, no two groups by popularity are large enough. ", *links]))

    lead = html.P(group_panels.unbroken(findings.find(other.table)[0].sentence))
    columns = [column for column in format_groups(other.table).columns if column.name in IN_A_GLIMPSE]
    if analysis.question.where:
        links.insert(0, "These figures are of all users' lists, whatever the filter. ")
    return Drawn(html.Div([lead, result_table(Table(columns))], className="stack"), html.P(links))


def _glimpse(side: Side) -> Panel:
    """Returns the panel that shows a side's first table among the views of the users' lists."""
    return Panel(
        name=f"tested-{side}",
        title=f"Groups of {side}, tested",
        help=[f"{DEMAND_RATIO.title}: {DEMAND_RATIO.meaning}", *group_panels.FINDINGS_HELP[1:]],
        draw=lambda analysis: _draw_glimpse(analysis, side),
        numbers=lambda analysis: _from_the_side(analysis, side).table.flat_rows(),
        form="content",
    )


GLIMPSES = {"items": _glimpse("items"), "providers": _glimpse("providers")}
PANELS = (MODEL, SHARES, *GLIMPSES.values())


def glimpses(run: Run) -> list[Any]:
    """Returns a card for each side of the run but the users'."""
    return [GLIMPSES[side].card() for side in sides_of(run) if side in GLIMPSES]
