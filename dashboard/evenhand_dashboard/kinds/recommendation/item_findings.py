"""What the Items tab says first: how much of the catalogue is seen, and which items fall short."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.kinds.recommendation.figures.item_shares import least_exposed_first
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.kinds.recommendation.facets import OPTIONAL_FACETS, TIERS
from evenhand_warehouse.kinds.recommendation.facts import RunFacts
from evenhand_warehouse.kinds.recommendation.items import item_groups
from evenhand_warehouse.kinds.recommendation.measures import (
    CATALOGUE_SHARE,
    COVERAGE,
    DEMAND_SHARE,
    EXPOSURE_SHARE,
)

Row = dict[str, Any]


def _shares(row: Row) -> str:
    exposure = EXPOSURE_SHARE.show(row[EXPOSURE_SHARE.name])
    demand = DEMAND_SHARE.show(row[DEMAND_SHARE.name])
    return f"{exposure} of the exposure, against {demand} of what users chose before"


def _shortfall(row: Row) -> float:
    return float((row[DEMAND_SHARE.name] or 0) - (row[EXPOSURE_SHARE.name] or 0))


def _sentences(analysis: Analysis) -> list[str]:
    outcomes = analysis.outcomes
    facts = RunFacts.of(analysis.run.manifest)
    coverage = COVERAGE.show(analysis.summary[COVERAGE.name])
    lead = f"{coverage} of the {facts.items:,} items are in anyone's list."
    for row in item_groups(outcomes, "popularity").rows:
        if row["value"] == TIERS[-1] and row[EXPOSURE_SHARE.name] is not None:
            lead += (
                f" The least popular {CATALOGUE_SHARE.show(row[CATALOGUE_SHARE.name])} get {_shares(row)}."
            )
    sentences = [lead]
    for facet in OPTIONAL_FACETS:
        if facet not in facts.facets:
            continue
        named = [row for row in item_groups(outcomes, facet).rows if row["value"] is not None]
        if len(named) < 2:
            continue
        least = min(named, key=least_exposed_first)
        sentences.append(f"The least exposed {facet} is “{least['value']}”: it gets {_shares(least)}.")
        shortest = max(named, key=_shortfall)
        if shortest is not least and _shortfall(shortest) > 0:
            sentences.append(
                f"The {facet} that falls farthest short of its demand is “{shortest['value']}”: it gets"
                f" {_shares(shortest)}."
            )
    return sentences


def _draw(analysis: Analysis) -> Drawn:
    findings = html.Ul([html.Li(sentence) for sentence in _sentences(analysis)], className="findings")
    return Drawn(findings, "These figures describe the lists. Tests against chance follow below.")


PANEL = Panel(
    name="item-findings",
    title="In short",
    help=[f"{measure.title}: {measure.meaning}" for measure in (EXPOSURE_SHARE, DEMAND_SHARE)],
    draw=_draw,
    numbers=lambda analysis: [{"finding": sentence} for sentence in _sentences(analysis)],
    form="content",
    role="leading",
)
