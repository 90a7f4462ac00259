"""The query for the rows of a regression, which is refused if they could not be fitted."""

import pyarrow as pa

from evenhand_warehouse.errors import EvenhandError, TooLargeError
from evenhand_warehouse.groups.cells import Cells, key_columns
from evenhand_warehouse.groups.controls.terms import Control
from evenhand_warehouse.groups.observations import Observations
from evenhand_warehouse.measures.declaration import Form, Measure
from evenhand_warehouse.messages import option

MAX_COLUMNS = 2_000  # of groups and categories, beside those of the control that has the most


def read_rows(
    outcomes: Observations, cells: Cells, measure: Measure, controls: tuple[Control, ...]
) -> pa.Table:
    """Returns each row's keys, `fitted_value`, `fitted_weight`, any `fitted_person`, and `control0` on."""
    _refuse_what_cannot_be_fitted(controls, cells, measure, log=outcomes.question.log)
    tables = [f"({outcomes.everyone})"]
    for control in controls:
        if control.outcomes_sql:
            column = control.attribute.column
            tables.append(f"({control.outcomes_sql}) AS of_{column}({column})")
    everyone = f"FROM {' POSITIONAL JOIN '.join(tables)}"
    columns = ", ".join(_columns(outcomes, cells, measure, controls))
    return outcomes.run.query(f"SELECT {columns} FROM (FROM ({everyone}) WHERE {outcomes.condition})")


def _refuse_what_cannot_be_fitted(
    controls: tuple[Control, ...], cells: Cells, measure: Measure, *, log: bool
) -> None:
    measure.refuse_a_median(f"compared after {option('controls')}")
    if measure.form not in (Form.RATE, Form.MEAN):
        raise EvenhandError(
            f"{option('controls')} work on a mean or a rate, and not on the {measure.words}. Choose another"
            f" {option('measure')}."
        )
    if log and measure.form is Form.RATE:
        raise EvenhandError(
            f"{option('log')} is for amounts, and the {measure.words} is a rate. Leave it out."
        )
    if log and measure.signed:
        raise EvenhandError(
            f"{option('log')} is for amounts above 0, and the {measure.words} lies on both sides of 0. Leave"
            " it out."
        )
    for control in controls:
        if control.name in cells.attributes:
            raise EvenhandError(
                f"{option('controls')}: {control.name} makes the groups, so it cannot also be held constant."
                " Leave it out."
            )
    widths = sorted(control.partition.missing_code for control in controls if control.partition)
    columns = sum(widths[:-1]) + len(cells.sizes)
    if columns > MAX_COLUMNS:
        raise TooLargeError(
            f"{option('controls')}: beside the control with the most categories, the groups and the other"
            f" controls have {columns:,}, and the limit is {MAX_COLUMNS:,}. Leave one out, or use"
            f" {option('merge')}."
        )


def _columns(
    outcomes: Observations, cells: Cells, measure: Measure, controls: tuple[Control, ...]
) -> list[str]:
    columns = [
        key_columns(cells.partitions),
        f"({measure.value})::DOUBLE AS fitted_value",
        f"{outcomes.weight or 1}::DOUBLE AS fitted_weight",
    ]
    if outcomes.unit:
        columns.append(f"{outcomes.unit} AS fitted_person")
    for place, control in enumerate(controls):
        number = control.years_sql or f"{control.attribute.column}::DOUBLE"
        sql = control.partition.key_sql if control.partition else number
        columns.append(f"{sql} AS control{place}")
    return columns
