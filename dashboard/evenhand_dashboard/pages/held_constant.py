"""The sidebar's choice of controls: what is held constant, and how. assets/held_constant.js reads it."""

import json
from dataclasses import replace
from typing import Any, NamedTuple

import dash_mantine_components as dmc

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.pages import controls
from evenhand_dashboard.pages.controls import Settings, label_of
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.rule_editing import MAX_OFFERED, choices
from evenhand_warehouse.asking import attribute_names
from evenhand_warehouse.groups.controls.terms import Control, named_controls
from evenhand_warehouse.kind import kind_of
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.readable import shortened
from evenhand_warehouse.store.run import Run


class Treatment(NamedTuple):
    """A way to hold a number constant. With no `powers`, it is taken as categories."""

    words: str
    powers: tuple[int, ...]


AS_A_NUMBER = Treatment("As a number", (1,))
AS_A_CURVE = Treatment("With its square", (1, 2))
AS_CATEGORIES = Treatment(label_of("categorical"), ())
SQUARE_ALONE = Treatment("Its square alone", (2,))  # only a typed link asks for it

HELP = (
    "Choose what could account for a gap, such as the job, the grade or years of service. Each gap is then"
    " also given after these controls: between people who are alike in them, as a regression estimates it.",
    f"{AS_A_NUMBER.words}: each step counts the same, such as each further year. {AS_A_CURVE.words}: its"
    f" effect may level off or grow, as that of age often does. {AS_CATEGORIES.words}: each value has an"
    " effect of its own, which suits grades and codes. Text is always taken as categories, and so is a number"
    " that you have binned. Dates are taken as a number of years, so a start date stands for tenure.",
    f"{label_of('log')}: each control then changes the amount by a percentage, and a few very high amounts"
    " count for less. Those whose amount is 0 or less are left out, and counted in a note.",
    "A control may itself be shaped by bias, as a grade is if promotion is. Holding it constant hides that"
    " part of the gap.",
)


def chosen(analysis: Analysis) -> tuple[Control, ...]:
    return named_controls(analysis.run, analysis.question, analysis.outcomes.other_outcomes)


def _draw(analysis: Analysis) -> Drawn:
    if not analysis.question.controls:
        return Drawn(None)
    rows = []
    for control in chosen(analysis):
        is_a_number = control.attribute.is_amount and not analysis.grouping.regrouped(control.attribute)
        if is_a_number or control.years_sql:
            rows.append(_treatment_chooser(control))
    if analysis.outcomes.tested.form is not Form.RATE:
        box = tag("input", type="checkbox", checked=analysis.question.log, data_log=True)
        rows.append(
            tag(
                "label",
                box,
                tag("span", label_of("log"), tag("small", "effects in per cent")),
                classes="logs",
            )
        )
    return Drawn(rows or None)


def _treatment_chooser(control: Control) -> Element:
    treatments = [AS_A_NUMBER, AS_A_CURVE]
    if not (control.outcomes_sql or control.years_sql):
        treatments.append(AS_CATEGORIES)
    if control.powers == SQUARE_ALONE.powers:
        treatments.append(SQUARE_ALONE)
    options = []
    for treatment in treatments:
        terms = [linked(term) for term in replace(control, powers=treatment.powers).terms]
        option = tag(
            "option",
            treatment.words,
            selected=treatment.powers == control.powers,
            data_terms=json.dumps(terms),
            data_categorical=treatment is AS_CATEGORIES,
        )
        options.append(option)
    name = shortened(control.name)
    chooser = tag("select", options, data_treats=control.name, aria_label=f"Take {name}")
    return tag("label", tag("span", name, title=name), chooser, classes="treatment")


def linked(term: str) -> str:
    """Returns a term as a link has it: in quotation marks, if a comma would make two of it."""
    if "," not in term:
        return term
    escaped = term.replace('"', '""')
    return f'"{escaped}"'


def _numbers(analysis: Analysis) -> list[dict[str, Any]]:
    words = {each.powers: each.words for each in (AS_A_NUMBER, AS_A_CURVE, AS_CATEGORIES, SQUARE_ALONE)}
    return [
        {"control": control.name, "taken": words[control.powers], "log": analysis.question.log}
        for control in chosen(analysis)
    ]


PANEL = Panel(
    name="control-choice",
    title="Hold constant",
    help=HELP,
    draw=_draw,
    numbers=_numbers,
    form="content",
    holds_controls=True,
)


def cards(run: Run) -> list[Any]:
    """Returns the sidebar's card, if the run can take controls."""
    if not (kind_of(run).takes_controls and run.manifest.attributes):
        return []
    chooser = dmc.MultiSelect(
        id=controls.control("controls"),
        label=label_of("controls"),
        placeholder="Add an attribute",
        data=[],
        value=[],
        searchable=True,
        hidePickedOptions=True,
        limit=MAX_OFFERED,
        size="xs",
        # Below, the list would cover the choices that each pick adds to the card.
        comboboxProps={"position": "top-start"},
        **controls.clearable("the controls"),
    )
    return [PANEL.card(above=[chooser])]


def settings(analysis: Analysis) -> Settings:
    if not kind_of(analysis.run).takes_controls:
        return {}
    names = dict.fromkeys([*attribute_names(analysis.run), *analysis.outcomes.other_outcomes])
    offered = [name for name in names if name not in analysis.table.cells.attributes]
    return {"controls": {"value": [control.name for control in chosen(analysis)], "data": choices(offered)}}
