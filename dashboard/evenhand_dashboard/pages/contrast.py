"""The controls of a contrast: on which measure, against whom, and among people alike in what."""

from typing import Any

import dash_mantine_components as dmc
from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages import controls
from evenhand_dashboard.pages.controls import Settings
from evenhand_warehouse.groups.reference import written

HELP = (
    "Reference group: the one that every ratio, test and finding compares with. Unless you choose it, it is"
    " the group with the best result that we can be sure of. Compare within: also compare only people who"
    " share those attributes, such as the job applied for. Holding alike something that bias has itself"
    " shaped hides that bias."
)
MAX_OFFERED = 200


def measure() -> Any:
    return controls.select("measure", "Measure", [])


def min_size() -> Any:
    return controls.number("min_size", "Minimum group size", className="narrow")


def several(name: str, label: str, placeholder: str) -> Any:
    return dmc.MultiSelect(
        id=controls.control(name), label=label, placeholder=placeholder, data=[], value=[], size="xs"
    )


def toolbar() -> Any:
    clear = {"clearable": True, "clearButtonProps": {"aria-label": "Clear the reference"}}
    against = controls.select("reference", "Reference group", [], placeholder="The best off", **clear)
    return html.Div(
        [measure(), against, several("within", "Compare within", "Any attributes"), min_size()],
        className="row",
    )


def settings(analysis: Analysis) -> Settings:
    table, question, run = analysis.table, analysis.question, analysis.run
    eligible = table.cells.eligible(question.min_size) & bool(table.cells.attributes)
    groups = [
        row.group
        for n, row in enumerate(table.rows)
        if eligible[n] and (n < MAX_OFFERED or n == table.reference)
    ]
    measures = [m for m in analysis.outcomes.measures if m.testable and m.value]
    return {
        "by": {"value": list(table.cells.attributes)},
        "measure": {
            "value": table.tested.name,
            "data": [{"value": m.name, "label": m.title} for m in measures],
        },
        "min_size": {"value": question.min_size, "min": 1},
        "reference": {
            "value": None if table.reference is None else written(table.rows[table.reference].group),
            "data": [{"value": written(group), "label": group.label} for group in groups],
        },
        "within": {
            "value": list(table.stratified.attributes if table.stratified else ()),
            "data": [a.name for a in run.manifest.attributes if a.name not in table.cells.attributes],
        },
    }
