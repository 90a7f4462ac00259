"""The options that build an audit of many ranked lists."""

from typing import Annotated

from evenhand_pipeline.options import sensitive_among
from evenhand_pipeline.reading.conventions import Conventions
from evenhand_warehouse.requests.option import Box, Option
from evenhand_warehouse.requests.shapes import Column, Columns, Names, Table

OF_THE_LOG = Box(of=("results",))


class QueriesRequest(Conventions):
    results: Annotated[Table, Option("Results", "A row for each candidate of each query.")]
    rank: Annotated[
        Columns, Option("Ranks", "A column of one model's ranks. 1 is first.", box=OF_THE_LOG)
    ] = ()
    score: Annotated[
        Columns, Option("Scores", "A column of one model's scores. The highest is first.", box=OF_THE_LOG)
    ] = ()
    relevance: Annotated[
        Column, Option("Relevance", "How well a candidate suits the query, from 0 up.", box=OF_THE_LOG)
    ] = None
    query: Annotated[Column, Option("Query", "The column that names the query.", box=OF_THE_LOG)] = None
    id: Annotated[Column, Option("Id", "The column that names the candidate.", box=OF_THE_LOG)] = None
    sensitive: Annotated[Names, sensitive_among("results")] = ()
