"""A gap's decomposition, from the whole through each control to what is left."""

from enum import Enum
from typing import Any, NamedTuple

from evenhand_warehouse.tables.table import Cell, Column, Note, Table
from evenhand_warehouse.why.decomposition import Bounded, Split
from evenhand_warehouse.why.decomposition_words import how_to_read, share_in_words

TITLE = "What accounts for the gap"


class Role(Enum):
    """What a line is, by its field in results."""

    WHOLE = "difference"
    PART = "part"
    EXPLAINED = "explained"
    LEFT = "unexplained"


class Line(NamedTuple):
    """One line of the table, or one bar of a waterfall. `control` is the name of a part's."""

    title: str
    role: Role
    figure: Bounded
    control: str | None = None


def lines_of(split: Split) -> list[Line]:
    lines = [Line("The whole gap", Role.WHOLE, split.difference)]
    for part in split.parts:
        [name] = part.names
        lines.append(Line(name if part.is_determined else f"{name} †", Role.PART, part.figure, name))
    if len(split.parts) > 1:
        lines.append(Line("All controls together", Role.EXPLAINED, split.explained))
    return [*lines, Line("Left unexplained", Role.LEFT, split.unexplained)]


def records_of(split: Split) -> list[dict[str, Any]]:
    """Returns the lines at full precision, for CSV and workbooks."""
    entangled = split.entangled.names if split.entangled else ()
    return [
        {
            "figure": line.role.value,
            "control": line.control,
            **line.figure.fields("value"),
            "share_of_gap": split.share_of(line.figure),
            "in_logs": split.log,
            "entangled": line.control in entangled,
        }
        for line in lines_of(split)
    ]


def format_decomposition(split: Split) -> Table:
    units = split.units
    lines = lines_of(split)
    figures = []
    for line in lines:
        value, low, high = line.figure
        limits = units.limits(low, high)
        figures.append(Cell(value, units.bare(value), limits, limits))
    columns = [
        Column("part", "Part", [Cell(line.title, line.title) for line in lines]),
        Column(
            "value",
            units.axis_title,
            figures,
            "The group's less the reference group's, with a 95% interval.",
            short_name=units.name or "value",
        ),
    ]
    if split.difference.is_clear:
        shares = [Cell(split.share_of(line.figure), share_in_words(split, line.figure)) for line in lines]
        columns.append(
            Column("share_of_gap", "Share of the gap", shares, "It is no surer than the interval.")
        )
    return Table(columns, [Note(note) for note in how_to_read(split)])
