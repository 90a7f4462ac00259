"""The options that build an audit of many ranked lists."""

from typing import Annotated

from evenhand_pipeline.options import sensitive_among
from evenhand_pipeline.reading.conventions import Conventions
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.requests.option import Box, Option
from evenhand_warehouse.requests.shapes import Column, Columns, Models, Names, Table, Tables

OF_THE_LOG = Box(of=("results",))


class QueriesRequest(Conventions):
    """The options of `queries`."""

    results: Annotated[
        Tables, Option("Results", "A row for each candidate of each query; or one or more TREC runs.")
    ]
    subjects: Annotated[
        Table, Option("Candidates", "An id and attributes in each row, if the results lack them.")
    ] = None
    rank: Annotated[
        Columns, Option("Ranks", "A column of one model's ranks. The lowest is first.", box=OF_THE_LOG)
    ] = ()
    score: Annotated[
        Columns, Option("Scores", "A column of one model's scores. The highest is first.", box=OF_THE_LOG)
    ] = ()
    relevance: Annotated[
        Column, Option("Relevance", "How well a candidate suits the query, from 0 up.", box=OF_THE_LOG)
    ] = None
    qrels: Annotated[
        Table,
        Option("Relevance judgements", "TREC's qrels, or a query, an id and a relevance in each row."),
    ] = None
    query: Annotated[Column, Option("Query", "The column that names the query.", box=OF_THE_LOG)] = None
    id: Annotated[
        Column,
        Option(
            "Id",
            "The column that names the candidate. Without one, every row is a different person.",
            box=Box(of=("results", "subjects")),
        ),
    ] = None
    whole_pools: Annotated[
        bool,
        Option(
            "The log holds every candidate",
            "No list was cut short, so lists of one length are no cause for a warning.",
        ),
    ] = False
    sensitive: Annotated[Names, sensitive_among("results", "subjects")] = ()
    models: Annotated[
        Models,
        Option("Models", "A re-ranker to run on each query: name[:key=value,…].", flag="model", box=None),
    ] = ()

    def require_inputs(self) -> None:
        """Refuses what is wrong with the options, whatever the files hold."""
        if not self.results:
            raise EvenhandError(f"There is nothing to audit. Give {option('results')}.")
        if self.relevance is not None and self.qrels is not None:
            raise EvenhandError(
                f"{option('relevance')} and {option('qrels')} both say who is relevant. Give one of them."
            )
