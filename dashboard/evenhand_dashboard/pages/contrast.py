"""The controls of a contrast: on which measure, against whom, and among people alike in what."""

from typing import Any

import dash_mantine_components as dmc
from dash import html

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.pages import controls
from evenhand_dashboard.pages.controls import Settings, label_of
from evenhand_warehouse.asking import attribute_names
from evenhand_warehouse.groups.reference import written
from evenhand_warehouse.groups.table import GroupTable

HELP = (
    f"{label_of('reference')}: the one that every ratio, test and finding compares with. Unless you choose"
    f" it, it is the group with the best result that we can be sure of. {label_of('within')}: also compare"
    " only people who share those attributes, such as the job applied for. Holding alike something that"
    " bias has itself shaped hides that bias."
)
MAX_OFFERED = 200


def measure(**options: Any) -> Any:
    return controls.select("measure", label_of("measure"), [], **options)


def min_size() -> Any:
    return controls.number("min_size", label_of("min_size"), className="narrow")


def several(name: str, label: str, placeholder: str) -> Any:
    """Returns a list from which several values are chosen. The settings supply them."""
    return dmc.MultiSelect(
        id=controls.control(name), label=label, placeholder=placeholder, data=[], value=[], size="xs"
    )


def toolbar(*, with_measure: bool = True, with_strata: bool = True) -> Any:
    reference = controls.select(
        "reference",
        label_of("reference"),
        [],
        placeholder="The best off",
        **controls.clearable("the reference"),
    )
    boxes = [reference, min_size()]
    if with_strata:
        boxes.insert(1, several("within", label_of("within"), "Any attributes"))
    if with_measure:
        boxes.insert(0, measure())
    return html.Div(boxes, className="row wraps")


def settings(analysis: Analysis) -> Settings:
    table = analysis.table
    return {
        "another_attribute": {"value": None},
        "measure": _measure_settings(analysis),
        "min_size": controls.number_settings(analysis.question.min_size, 1),
        "reference": _reference_settings(table, analysis.question.min_size),
        "within": _within_settings(analysis),
    }


def _measure_settings(analysis: Analysis) -> dict[str, Any]:
    choices = []
    outcomes = analysis.outcomes
    for offered in outcomes.measures:
        # A kind may test another measure in the place of one, which then is no choice of its own.
        if offered.testable and offered.value and outcomes.testable(offered.name).name == offered.name:
            choices.append({"value": offered.name, "label": offered.title})
    return {"value": analysis.table.tested.name, "data": choices}


def _reference_settings(table: GroupTable, min_group_size: int) -> dict[str, Any]:
    choices = []
    if table.cells.attributes:
        eligible = table.cells.eligible(min_group_size)
        for index, row in enumerate(table.rows):
            if eligible[index] and (index < MAX_OFFERED or index == table.reference):
                choices.append({"value": written(row.group), "label": row.group.label})
    chosen = None
    if table.reference is not None:
        chosen = written(table.rows[table.reference].group)
    return {"value": chosen, "data": choices}


def _within_settings(analysis: Analysis) -> dict[str, Any]:
    table = analysis.table
    chosen = []
    if table.stratified:
        chosen = list(table.stratified.attributes)
    choices = [name for name in attribute_names(analysis.run) if name not in table.cells.attributes]
    return {"value": chosen, "data": choices}
