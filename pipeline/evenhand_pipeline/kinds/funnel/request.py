"""The options that build an audit of stages."""

from typing import Annotated

from evenhand_pipeline.options import AttributesSheet, Person, sensitive_among
from evenhand_pipeline.reading.conventions import Conventions
from evenhand_warehouse.messages import option
from evenhand_warehouse.requests.option import RARE, Box, Option
from evenhand_warehouse.requests.shapes import Column, Columns, Names, Table, Values

MAX_STAGES = 20
JOINER = "+"  # between the values of one stage
CONTRADICTORY = "(contradictory)"
OTHER = "(other)"


class FunnelRequest(Conventions):
    """The options of an audit of decisions that are made in stages."""

    data: Annotated[
        Table, Option("Table of applications", "A row for each application: attributes, and how far it got.")
    ]
    attributes: Annotated[
        Table, Option("More attributes", "Any second table of attributes, joined by id or by person.")
    ] = None
    stages: Annotated[
        Names,
        Option(
            "Stages",
            "The stages in order. Each is a yes-or-no column, empty for those who did not get there, or a"
            f" value of {option('reached')}.",
            box=Box(of=("data",), control="lines"),
        ),
    ]
    reached: Annotated[
        Column,
        Option(
            "Last stage reached",
            "The column of the last stage that each application reached. All start at the first.",
            box=Box(of=("data",)),
        ),
    ] = None
    status: Annotated[
        Columns,
        Option(
            "Status",
            "A column that says how each application ended, such as Rejected, Withdrew or Active.",
            box=Box(of=("data",)),
        ),
    ] = ()
    exclude: Annotated[
        Values,
        Option(
            "Leave out",
            f"A value that is no decision, such as Withdrew or (blank). {CONTRADICTORY} leaves out rows that"
            " contradict themselves.",
        ),
    ] = ()
    positive: Annotated[
        Values,
        Option("Counts as passing", "Another value that is a pass, such as Offer declined.", box=RARE),
    ] = ()
    negative: Annotated[
        Values,
        Option(
            "Counts as a rejection",
            f"Another value that is a rejection. {OTHER} stands for all that are not recognised.",
            box=RARE,
        ),
    ] = ()
    blank_is_no: Annotated[
        bool,
        Option(
            "A blank is a rejection",
            "For columns that mark only those who passed, as dates do. Elsewhere a blank stays open.",
            box=RARE,
        ),
    ] = False
    sensitive: Annotated[Names, sensitive_among("data", "attributes")] = ()
    person: Person = None
    id: Annotated[
        Column,
        Option(
            "Id", "The column of applications' ids. Without one, rows are numbered.", box=Box(of=("data",))
        ),
    ] = None
    attributes_sheet: AttributesSheet = None
