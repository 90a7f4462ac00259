"""The options that build an audit of amounts."""

from typing import Annotated

from evenhand_pipeline.options import Person, sensitive_among
from evenhand_pipeline.reading.conventions import Conventions
from evenhand_warehouse.requests.option import Box, Option
from evenhand_warehouse.requests.shapes import Column, Columns, Names, Table

OF_THE_DATA = Box(of=("data",))


class AmountsRequest(Conventions):
    """The options of an audit of what people are given or charged."""

    data: Annotated[Table, Option("Table of people", "A row for each person: attributes and amounts.")]
    attributes: Annotated[
        Table, Option("More attributes", "Any second table of attributes, joined by id or by person.")
    ] = None
    amount: Annotated[
        Columns, Option("Amounts", "A column of amounts, such as base pay or a bonus.", box=OF_THE_DATA)
    ]
    adverse: Annotated[
        bool, Option("Higher is worse", "A higher amount harms the person, as a rate of interest does.")
    ] = False
    weight: Annotated[Column, Option("Weight", "A column of survey weights.", box=OF_THE_DATA)] = None
    sensitive: Annotated[Names, sensitive_among("data", "attributes")] = ()
    person: Person = None
    id: Annotated[
        Column, Option("Id", "The column of ids. Without one, rows are numbered.", box=OF_THE_DATA)
    ] = None
