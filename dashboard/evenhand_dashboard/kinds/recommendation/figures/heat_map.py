"""A measure for each pair of values of two attributes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.figures.palette import key_of, translucent
from evenhand_warehouse.errors import TooLargeError
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.table import GroupTable
from evenhand_warehouse.groups.values import MISSING

MAX_ROWS = 30
MAX_COLUMNS = 8
# Both are light enough for dark figures.
BELOW_EVERYONE = "#f2a769"
ABOVE_EVERYONE = "#8fbfe0"


class _Side(NamedTuple):
    """One of the two attributes."""

    name: str
    labels: list[str]  # of the values that some group has
    places: list[int]  # of each group among those


def heat_map(table: GroupTable, link_to: Callable[[Group], str] | None) -> Element:
    """Draws the measure tested for groups that are made of two attributes.

    Args:
        table: Those groups.
        link_to: Gives the link that makes them the groups of every view. None if they are that already.
    """
    down = _side(table.cells, 0)
    across = _side(table.cells, 1)
    if len(across.labels) > max(len(down.labels), MAX_COLUMNS // 2):  # rows have more room than columns
        down, across = across, down
    if len(down.labels) > MAX_ROWS or len(across.labels) > MAX_COLUMNS:
        raise TooLargeError(
            f"That makes {len(down.labels)} by {len(across.labels)} cells, too many to read. Bin or merge an"
            " attribute."
        )

    cells = [[tag("td") for _ in across.labels] for _ in down.labels]
    for index, colour in enumerate(_colours(table)):
        figure = _figure(table, index, link_to)
        cells[down.places[index]][across.places[index]] = tag("td", figure, style={"background": colour})
    head = [
        tag("tr", tag("td"), tag("th", across.name, colspan=len(across.labels), classes="attribute-name")),
        tag(
            "tr",
            tag("th", down.name, scope="col", classes="attribute-name"),
            [tag("th", label, scope="col") for label in across.labels],
        ),
    ]
    body = [
        tag("tr", tag("th", label, scope="row"), row) for label, row in zip(down.labels, cells, strict=True)
    ]
    return tag("table", tag("thead", head), tag("tbody", body), classes="heat-map")


def _side(cells: Cells, index: int) -> _Side:
    codes, places = np.unique(cells.codes[:, index], return_inverse=True)
    levels = cells.partitions[index].levels
    labels = [levels[code].label or MISSING for code in codes]
    return _Side(cells.attributes[index], labels, places.tolist())


def _colours(table: GroupTable) -> list[str]:
    """Returns each group's colour, which is strongest for the one that is farthest from everyone's value."""
    everyone = float(np.nan_to_num(table.cells[table.tested].pooled().mean))
    distances = []
    for row in table.rows:
        value = row.fields[table.tested.name]
        if value is None or row.fields["small"]:  # a small group's colour would be mostly noise
            value = everyone
        distances.append(value - everyone)
    farthest = max(abs(distance) for distance in distances) or 1
    return [
        translucent(BELOW_EVERYONE if distance < 0 else ABOVE_EVERYONE, abs(distance) / farthest)
        for distance in distances
    ]


def _figure(table: GroupTable, index: int, link_to: Callable[[Group], str] | None) -> Element:
    """Returns a group's figure, on what fills its cell and takes the click."""
    measure = table.tested
    group = table.rows[index].group
    fields = table.rows[index].fields
    shown = measure.show(fields[measure.name])
    if fields["small"]:
        shown = f"({shown})"
    tip = [group.label, measure.show_with_limits(fields), f"{fields['size']:,} {table.outcomes.nouns}"]
    if link_to:
        return tag("a", shown, href=link_to(group), tip=tip)
    return tag("button", shown, type="button", tip=tip, data_group=key_of(group), data_name=group.label)
