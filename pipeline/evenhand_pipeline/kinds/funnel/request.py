"""The options that build an audit of stages."""

from typing import Annotated

from evenhand_pipeline.options import sensitive_among
from evenhand_pipeline.reading.conventions import Conventions
from evenhand_warehouse.requests.option import Box, Option
from evenhand_warehouse.requests.shapes import Column, Names, Table, Values


class FunnelRequest(Conventions):
    """The options of an audit of decisions that are made in stages."""

    data: Annotated[Table, Option("Table of applications", "A row for each application.")]
    stages: Annotated[Names, Option("Stages", "The stages in order.", box=Box(of=("data",)))]
    reached: Annotated[
        Column, Option("Last stage reached", "The column of the last stage reached.", box=Box(of=("data",)))
    ] = None
    exclude: Annotated[Values, Option("Leave out", "A value that is no decision, such as Withdrew.")] = ()
    person: Annotated[
        Column, Option("Person", "The column that says who applied.", box=Box(of=("data",)))
    ] = None
    sensitive: Annotated[Names, sensitive_among("data")] = ()
