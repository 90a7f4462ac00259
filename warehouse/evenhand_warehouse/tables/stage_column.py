"""The column that says which stage each row of a result is of."""

from collections.abc import Iterable, Mapping

from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.tables.table import Cell, Column


def stage_column(stages: Iterable[str | None], came_from: Mapping[str, str]) -> Column:
    """Returns a cell for each of these stages. None is the whole."""
    cells = [Cell(stage, across_stages.label(stage, came_from)) for stage in stages]
    return Column(
        across_stages.STAGE, "Stage", cells, f"{across_stages.WHOLE} is the whole: who passed every stage."
    )
