"""The options that build a ranking audit, and those that generate a network."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from evenhand_pipeline.options import DatasetKey, Scheduler, sensitive_among
from evenhand_pipeline.reading.conventions import Conventions
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Seed
from evenhand_warehouse.requests.option import Box, Option
from evenhand_warehouse.requests.request import Request
from evenhand_warehouse.requests.shapes import Column, Columns, Models, Names, RulesOfNumbers, Table, Tables

MAX_GENERATED_EDGES = 200_000_000
OF_EDGES = Box(of=("edges",))


class RankRequest(Conventions):
    """The options of `rank`."""

    edges: Annotated[
        Table, Option("Edges", "A source and a target in each row, or a graph's own file such as GraphML.")
    ] = None
    nodes: Annotated[Table, Option("Nodes", "An id and attributes in each row.")] = None
    scores: Annotated[
        Tables, Option("Ready scores", "Any scores to audit: ids, and a column for each model.")
    ] = ()
    dataset: DatasetKey = None
    from_audit: Annotated[
        str | None,
        Option(
            "Graph of an earlier audit",
            "A ranking whose graph, attributes and ready scores are taken in place of files. With no model,"
            " PageRank is computed on it, and AttriRank if the nodes have attributes.",
            metavar="AUDIT",
        ),
    ] = None
    models: Annotated[
        Models,
        Option("Models", "A model to run: name[:key=value,…], or module.function.", flag="model", box=None),
    ] = ()
    sweep: Annotated[
        RulesOfNumbers,
        Option(
            "Sweep", "Run each model that has this parameter with each value.", metavar="KEY=A,B,…", box=None
        ),
    ] = ()
    source: Annotated[Column, Option("Source", "The column that edges start from.", box=OF_EDGES)] = None
    target: Annotated[Column, Option("Target", "The column that edges point at.", box=OF_EDGES)] = None
    weight: Annotated[
        Column,
        Option("Weight", "The column of weights. Without one, every edge counts 1.", box=OF_EDGES),
    ] = None
    id: Annotated[Column, Option("Id", "The column of the nodes' ids.", box=Box(of=("nodes", "scores")))] = (
        None
    )
    sensitive: Annotated[Names, sensitive_among("nodes", "scores")] = ()
    score: Annotated[
        Columns,
        Option(
            "Score columns",
            "A column of ready scores to use. The rest become attributes.",
            box=Box(of=("scores",)),
        ),
    ] = ()
    undirected: Annotated[bool, Option("Each edge runs both ways", "Take the graph to be undirected.")] = (
        False
    )
    ascending: Annotated[
        bool, Option("Lower ready scores are better", "Rank ready scores from the lowest up.")
    ] = False
    scheduler: Scheduler = None

    def require_inputs(self) -> None:
        """Refuses a request with nothing to rank, or with options about an input that it lacks."""
        if self.from_audit is not None:
            self._refuse_other_inputs()
        elif self.edges is None and not self.scores:
            raise EvenhandError(
                f"There is nothing to rank. Give {option('edges')}, {option('scores')} or"
                f" {option('dataset')}."
            )
        if not self.scores and (self.ascending or self.score):
            raise EvenhandError(
                f"{option('ascending')} and {option('score')} describe a scores file. Give one with"
                f" {option('scores')}."
            )
        names_a_column = any(name is not None for name in (self.source, self.target, self.weight))
        if self.edges is None and (self.undirected or names_a_column):
            raise EvenhandError(
                f"{option('undirected')}, {option('source')}, {option('target')} and {option('weight')}"
                f" describe edges. Give {option('edges')}."
            )

    def _refuse_other_inputs(self) -> None:
        others = {"edges": self.edges, "nodes": self.nodes, "dataset": self.dataset}
        others["scores"] = self.scores or None
        for name, given in others.items():
            if given is not None:
                raise EvenhandError(
                    f"{option('from_audit')} and {option(name)} both say what to rank. Give one of them."
                )


class GraphRecipe(Request):
    """The options of `generate graph`."""

    rows: Annotated[
        int, Field(ge=10), Option("Nodes", "The number of nodes.", box=Box(max_value=200_000))
    ] = 2000
    links: Annotated[
        int, Field(ge=1), Option("Links", "How many others each newcomer follows.", box=Box(max_value=50))
    ] = 8
    homophily: Annotated[
        float,
        Field(ge=0, le=1),
        Option("Homophily", "The share of follows kept within one's own gender and field."),
    ] = 0.6
    disparity: Annotated[
        float,
        Field(ge=0, le=1),
        Option("Disparity", "How much less women aged 45 and over attract followers, 0 to 1."),
    ] = 0.6
    seed: Seed = 1

    @model_validator(mode="after")
    def _is_within_the_limit(self) -> Self:
        if self.rows * self.links > MAX_GENERATED_EDGES:
            raise EvenhandError(
                f"{option('rows')} times {option('links')} is over {MAX_GENERATED_EDGES:,}, the limit. Lower"
                " one of them."
            )
        return self
