"""The options that build an audit of waiting times."""

from typing import Annotated

from evenhand_pipeline.options import sensitive_among
from evenhand_pipeline.reading.conventions import Conventions
from evenhand_warehouse.requests.option import Box, Option
from evenhand_warehouse.requests.shapes import Column, Columns, Names, Table


class WaitsRequest(Conventions):
    data: Annotated[Table, Option("Table of people", "A row for each person.")]
    minutes: Annotated[Columns, Option("Minutes", "A column of waits.", box=Box(of=("data",)))]
    id: Annotated[Column, Option("Id", "The column of ids, if there is one.", box=Box(of=("data",)))] = None
    sensitive: Annotated[Names, sensitive_among("data")] = ()
