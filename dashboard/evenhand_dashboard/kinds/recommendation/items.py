"""The items' side: where exposure goes, for everyone and for one group of users."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.palette import key_of
from evenhand_dashboard.kinds.recommendation.figures.item_shares import item_shares, shown_and_chosen
from evenhand_dashboard.pages import controls
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.kinds.recommendation.items import FLAGS, ItemGroups, item_groups
from evenhand_warehouse.kinds.recommendation.measures import (
    COVERAGE,
    GINI,
    ITEM_MEASURES,
    PROVIDER_GINI,
    TAIL_EXPOSURE,
)
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.run import Run

MAX_OFFERED = 200
TIERS = (
    "The head is the most popular items, with a fifth of all interactions. The tail is the least popular,"
    " with the last fifth."
)


def _facets(run: Run) -> list[str]:
    return [name for name in ("popularity", *FLAGS) if name in run.manifest.facts["facets"]]


def _exposure(facet: str, *figures: Measure) -> Panel:
    def draw(analysis: Analysis) -> Drawn:
        if facet not in _facets(analysis.run):
            return Drawn(
                None, f"The items have no {facet}. Build the audit with {option('items')} and {FLAGS[facet]}."
            )
        said = [
            html.Span([f"{m.title} is ", html.B(m.show(analysis.summary[m.name])), ". "], title=m.meaning)
            for m in figures
        ]
        return Drawn(item_shares(item_groups(analysis.outcomes, facet)), html.P(said) if said else None)

    help = [f"{measure.title}: {measure.meaning}" for measure in (*ITEM_MEASURES[:3], *figures)]
    more = {"popularity": [TIERS], "category": ["An item in several categories is shared out evenly."]}.get(
        facet, []
    )
    return Panel(
        f"exposure-{facet}",
        f"Exposure by {facet}",
        [*help, *more],
        draw,
        lambda analysis: item_groups(analysis.outcomes, facet).rows,
    )


EXPOSURES = (
    _exposure("popularity", COVERAGE, GINI, TAIL_EXPOSURE),
    _exposure("category"),
    _exposure("provider", PROVIDER_GINI),
)


def _group(analysis: Analysis) -> int:
    """The one followed, or else the worst served that is large enough."""
    table = analysis.table
    if analysis.palette.followed is not None:
        return analysis.palette.followed
    eligible, values = (
        table.cells.eligible(analysis.question.min_size),
        [row.fields[table.tested.name] for row in table.rows],
    )
    return min(
        range(len(values)), key=lambda index: (not eligible[index], values[index] is None, values[index] or 0)
    )


def _of_group(analysis: Analysis, facet: str) -> ItemGroups:
    cells = analysis.table.cells
    members = [
        part.holds_sql(code)
        for part, code in zip(cells.partitions, cells.codes[_group(analysis)], strict=True)
    ]
    return item_groups(analysis.outcomes, facet, " AND ".join(members) or "true")


def _facet(analysis: Analysis) -> str:
    return analysis.view.text("facet") or _facets(analysis.run)[:2][-1]


def _draw_shown(analysis: Analysis) -> Drawn:
    swatch = analysis.palette.swatches[_group(analysis)]
    return Drawn(shown_and_chosen(_of_group(analysis, _facet(analysis)), swatch.colour))


SHOWN = Panel(
    "shown-and-chosen",
    "Shown, beside chosen",
    [
        "For one group of users: the share of exposure in their lists, beside the share of their own"
        " history. Where the two part, the group is being steered. It opens on the group that is lowest on"
        " the chosen measure.",
        TIERS,
    ],
    _draw_shown,
    lambda analysis: _of_group(analysis, _facet(analysis)).rows,
)


def cards(run: Run) -> list[Any]:
    tools = [
        controls.select("group", "Users", [], searchable=True),
        controls.select("facet", "Items by", _facets(run)),
    ]
    popularity, *others = EXPOSURES
    pairs = (
        [SHOWN.card(above=[html.Div(tools, className="row")]), popularity.card()],
        [panel.card() for panel in others],
    )
    return [html.Div(pair, className="pair items") for pair in pairs]


def settings(analysis: Analysis) -> Settings:
    rows, chosen = analysis.table.rows, _group(analysis)
    offered = [row.group for index, row in enumerate(rows) if index < MAX_OFFERED or index == chosen]
    return {
        "group": {
            "value": key_of(rows[chosen].group),
            "data": [{"value": key_of(g), "label": g.label} for g in offered],
        },
        "facet": {"value": _facet(analysis)},
    }
