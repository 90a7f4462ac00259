"""The sidebar's choice of a stage."""

from typing import Any

from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages import controls
from evenhand_dashboard.pages.controls import Settings
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.kinds.funnel.facts import RunFacts
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted


def _draw(analysis: Analysis) -> Drawn:
    outcomes = analysis.outcomes
    decided = counted(outcomes.size, "application has", "applications have")
    return Drawn(None, html.P(f"Showing {outcomes.title}. {decided} a decision."))


PANEL = Panel(
    name="stage-choice",
    title="Stages",
    help=[
        "Choose a stage to look at it alone: at those who came to it and were decided there. Every view"
        " follows, on every tab.",
        "With no stage chosen, the table is of the whole: who passed every stage, of all who entered and were"
        " decided. The findings then cover each stage too.",
    ],
    draw=_draw,
    numbers=lambda analysis: [{"stage": analysis.outcomes.stage, **analysis.summary}],
    form="content",
    holds_controls=True,
)


def card(run: Run) -> Any:
    label = controls.label_of("stage")
    facts = RunFacts.of(run.manifest)
    stages = {name: shortened(across_stages.label(name, facts.came_from)) for name in facts.stages}
    chooser = controls.select(
        "stage", label, stages, placeholder="All stages", **controls.clearable("the stage")
    )
    return PANEL.card(above=[chooser])


def settings(analysis: Analysis) -> Settings:
    return {"stage": {"value": analysis.outcomes.stage, "declared": "chosen"}}
