"""The items' side: where exposure goes, for everyone and for one group of users."""

import math
from collections.abc import Sequence
from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.figures.palette import key_of
from evenhand_dashboard.kinds.recommendation import item_findings, side_groups
from evenhand_dashboard.kinds.recommendation.figures.item_bars import (
    EXPOSURE_AND_ITS_YARDSTICKS,
    Series,
    item_bars,
)
from evenhand_dashboard.kinds.recommendation.figures.item_shares import MAX_IN_OWN_ORDER
from evenhand_dashboard.pages import controls, parts
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.tab import Cards, Tab
from evenhand_warehouse.kinds.recommendation.facets import OPTIONAL_FACETS
from evenhand_warehouse.kinds.recommendation.facts import RunFacts
from evenhand_warehouse.kinds.recommendation.items import ItemGroups, item_groups
from evenhand_warehouse.kinds.recommendation.measures import (
    CATALOGUE_SHARE,
    COVERAGE,
    DEMAND_SHARE,
    EXPOSURE_SHARE,
    GINI,
    PROVIDER_GINI,
    TAIL_EXPOSURE,
)
from evenhand_warehouse.kinds.recommendation.sides import side_of_run
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.store.run import Run

MAX_OFFERED_GROUPS = 200
ABOUT_TIERS = (
    "The head is the most popular items, with a fifth of all interactions. The tail is the least popular,"
    " with the last fifth."
)
ABOUT_CATEGORIES = "An item in several categories is shared out evenly."


def _charted_facets(run: Run) -> list[str]:
    facets = RunFacts.of(run.manifest).facets
    return [name for name in ("popularity", *OPTIONAL_FACETS) if name in facets]


def _exposure_panel(facet: str, *, figures: Sequence[Measure] = (), more_help: Sequence[str] = ()) -> Panel:
    """Returns the chart of exposure by a facet, with some figures of the summary below it."""

    def draw(analysis: Analysis) -> Drawn:
        groups = item_groups(analysis.outcomes, facet)
        notes = [html.P([_figure_in_words(analysis, measure) for measure in figures])]
        if len(groups.rows) > MAX_IN_OWN_ORDER:
            notes.append(html.P(f"The least exposed of {len(groups.rows):,} come first."))
        return Drawn(item_bars(groups, *EXPOSURE_AND_ITS_YARDSTICKS), notes)

    explained = (EXPOSURE_SHARE, CATALOGUE_SHARE, DEMAND_SHARE, *figures)
    meanings = [f"{measure.title}: {measure.meaning}" for measure in explained]
    return Panel(
        name=f"exposure-{facet}",
        title=f"Exposure by {facet}",
        help=[*meanings, *more_help],
        draw=draw,
        numbers=lambda analysis: item_groups(analysis.outcomes, facet).rows,
        form="content",
    )


def _figure_in_words(analysis: Analysis, measure: Measure) -> Any:
    figure = measure.show(analysis.summary[measure.name])
    return html.Span([f"{measure.title} is ", html.B(figure), ". "], title=measure.meaning)


BY_POPULARITY = _exposure_panel(
    "popularity", figures=[COVERAGE, GINI, TAIL_EXPOSURE], more_help=[ABOUT_TIERS]
)
BY_CATEGORY = _exposure_panel("category", more_help=[ABOUT_CATEGORIES])
BY_PROVIDER = _exposure_panel("provider", figures=[PROVIDER_GINI])
EXPOSURES = {"popularity": BY_POPULARITY, "category": BY_CATEGORY, "provider": BY_PROVIDER}


def _chosen_group(analysis: Analysis) -> int:
    """Returns the row of the group that is followed, or else of the worst served that is large enough."""
    if analysis.palette.followed is not None:
        return analysis.palette.followed
    table = analysis.table
    eligible = table.cells.eligible(analysis.question.min_size)

    def worst_first(index: int) -> tuple[bool, float]:
        value = table.rows[index].fields[table.tested.name]
        if value is None:
            return not eligible[index], math.inf
        return not eligible[index], value

    return min(range(len(table.rows)), key=worst_first)


def _chosen_facet(analysis: Analysis) -> str:
    """Returns the facet that was chosen, or else category, provider or popularity: the first there is."""
    if chosen := analysis.view.text("items_by") or analysis.view.text("facet"):  # the first release's name
        return chosen
    for facet in OPTIONAL_FACETS:
        if facet in _charted_facets(analysis.run):
            return facet
    return "popularity"


def _items_of_chosen_group(analysis: Analysis) -> ItemGroups:
    cells = analysis.table.cells
    codes = cells.codes[_chosen_group(analysis)]
    conditions = [partition.holds_sql(code) for partition, code in zip(cells.partitions, codes, strict=True)]
    return item_groups(analysis.outcomes, _chosen_facet(analysis), among=" AND ".join(conditions) or "true")


def _draw_shown(analysis: Analysis) -> Drawn:
    shown = Series(EXPOSURE_SHARE, "Shown", "solid")
    chosen = Series(DEMAND_SHARE, "Chose", "hatched")
    return Drawn(item_bars(_items_of_chosen_group(analysis), shown, chosen))


SHOWN = Panel(
    name="shown-and-chosen",
    title="Shown, beside chosen",
    help=[
        "For one group of users: the share of exposure in their lists, beside the share of their own"
        " history. Where the two part, the group is being steered. It opens on the group that is lowest on"
        " the chosen measure.",
        ABOUT_TIERS,
    ],
    draw=_draw_shown,
    numbers=lambda analysis: _items_of_chosen_group(analysis).rows,
    form="content",
    follows=("group",),
    holds_controls=True,
)


def _layout(run: Run) -> Cards:
    if side_of_run(run) != "users":
        return side_groups.cards(run)
    facets = _charted_facets(run)
    tools = [
        controls.select("group", "Users", [], searchable=True),
        controls.select("items_by", "Items by", facets),
    ]
    left = [BY_POPULARITY.card(), SHOWN.card(above=[html.Div(tools, className="row")])]
    right = [EXPOSURES[facet].card() for facet in facets if facet in OPTIONAL_FACETS]
    columns = [html.Div(cards, className="column") for cards in (left, right) if cards]
    return [
        item_findings.PANEL.card(),
        *side_groups.glimpses(run),
        html.Div(columns, className="two-columns"),
        *_how_to_see_more(facets),
    ], []


def _how_to_see_more(facets: Sequence[str]) -> list[Any]:
    lacking = [facet for facet in OPTIONAL_FACETS if facet not in facets]
    if not lacking:
        return []
    words: list[Any] = [
        f"With a file that gives each item's {' and '.join(lacking)}, exposure is shown by that too. "
    ]
    if visitor().is_analyst:
        words.append(html.A("Build an audit with one", href=parts.link_to("new", form="recommend")))
    return [html.P(words, className="note")]


def _settings(analysis: Analysis) -> Settings:
    """Returns what the controls of these panels show."""
    if side_of_run(analysis.run) != "users":
        return {}
    rows = analysis.table.rows
    chosen = _chosen_group(analysis)
    offered = [row.group for index, row in enumerate(rows) if index < MAX_OFFERED_GROUPS or index == chosen]
    return {
        "group": {
            "value": key_of(rows[chosen].group),
            "data": [{"value": key_of(group), "label": group.label} for group in offered],
        },
        "items_by": {"value": _chosen_facet(analysis)},
    }


def _has_items(run: Run) -> bool:
    """In an audit of links, the items are the people, and the first tab says who gets suggested."""
    return not RunFacts.of(run.manifest).links


PANELS = (item_findings.PANEL, SHOWN, *EXPOSURES.values())
TAB = Tab("Items", "Which items and providers get seen?", _layout, _settings, suits=_has_items)
