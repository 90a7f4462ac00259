"""What builds a ranking audit. Its work is imported late, so that help is quick."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from evenhand_pipeline.builder import Builder, Demo, Generator
from evenhand_pipeline.kinds.ranking.request import GraphRecipe, RankRequest
from evenhand_warehouse.requests.request import Request

if TYPE_CHECKING:
    import pyarrow as pa

    from evenhand_pipeline.datasets.public import Dataset
    from evenhand_pipeline.destination import Destination
    from evenhand_pipeline.interview import Interview, Suitability
    from evenhand_pipeline.model_table import ModelTable
    from evenhand_pipeline.reading.table import Table
    from evenhand_warehouse.requests.prompts import Census
    from evenhand_warehouse.store.folder import Store
    from evenhand_warehouse.store.run import Run


DEMO_MODELS = (
    "pagerank",
    "degree",
    "attrirank",
    "fair:attribute=gender+age,group=woman+45 and over,label=fair",
    "detconstsort:attribute=gender+age,label=detconstsort",
    "fairpr:attribute=gender+age,group=woman+45 and over,label=fairpr",
    "inform",
)


class Rank(Builder[RankRequest]):
    """Rank the nodes of a graph by several models, or audit ready scores."""

    verb = "rank"
    kind = "ranking"
    request = RankRequest
    title = "Ranking"
    in_python = (
        f"{Builder.in_python} `edges` may also be a networkx graph, a scipy sparse matrix or a list of"
        " tuples, and `scores` a list of tables or a dictionary of them by name. A model is written as on the"
        " command line, or is a function `f(adjacency, nodes)`."
    )
    about_models = (
        "With no model and no ready scores, it runs pagerank, inform and, given attributes, attrirank."
    )

    def build(self, request: RankRequest, destination: Destination) -> None:
        from evenhand_pipeline import cluster
        from evenhand_pipeline.kinds.ranking.audit import draft_ranking

        with cluster.using(request.scheduler):
            destination.publish(draft_ranking(request, destination.store))

    def check(self, request: RankRequest) -> None:
        from evenhand_pipeline.kinds.ranking.choosing import choose_rankers

        if request.dataset is None:
            request.require_inputs()
        choose_rankers(request.models, request.sweep)

    def suitability(self, interview: Interview) -> Suitability:
        from evenhand_pipeline.kinds.ranking.interview import suitability

        return suitability(interview)

    def interview(self, interview: Interview) -> None:
        from evenhand_pipeline.kinds.ranking.interview import interview_on_a_ranking

        interview_on_a_ranking(interview)

    def rehearse(self, request: RankRequest, store: Store) -> Census:
        from evenhand_pipeline.kinds.ranking.rehearsal import rehearse_ranking

        return rehearse_ranking(request, store)

    def demo(self) -> Demo:
        tables = GraphGenerator().generate(GraphRecipe())
        origin = (
            "Generated data: 2,000 professionals who follow each other. Women aged 45 and over were made to"
            " attract fewer followers."
        )
        return Demo("demo_network", origin, {**tables, "models": DEMO_MODELS, "sensitive": ["gender", "age"]})

    def models(self) -> ModelTable[Any]:
        from evenhand_pipeline.kinds.ranking.models import MODELS

        return MODELS

    def datasets(self) -> Sequence[Dataset]:
        from evenhand_pipeline.kinds.ranking.public_data import DATASETS

        return list(DATASETS.values())

    def usual_columns(self) -> Mapping[str, Sequence[str]]:
        from evenhand_pipeline.kinds.ranking.edges import WEIGHTS
        from evenhand_pipeline.kinds.ranking.node_tables import IDS
        from evenhand_pipeline.reading.graphs.ends import SOURCES, TARGETS

        return {"id": IDS, "source": SOURCES, "target": TARGETS, "weight": WEIGHTS}

    def preview(self, source: Any, role: str) -> Table | None:
        from evenhand_pipeline.kinds.ranking.node_tables import read_node_table
        from evenhand_pipeline.reading.graphs.reading import graph_in_file

        graph = graph_in_file(source, role)
        if graph is None:
            return read_node_table(source, role) if role == "nodes" else None
        if graph.nodes is None:
            return graph.edges
        graph.nodes.notes.add("This is a graph, and these are its nodes.")
        return graph.nodes

    def next_commands(self, run: Run) -> list[list[str]]:
        commands = super().next_commands(run)
        if commands:
            commands.append(["explain", run.entry.audit])
        return commands


class GraphGenerator(Generator[GraphRecipe]):
    """Generate a network in which women aged 45 and over attract fewer followers."""

    name = "graph"
    recipe = GraphRecipe
    title = "A network"
    roles: ClassVar[Mapping[str, str]] = {"nodes": "nodes", "edges": "edges"}

    def generate(self, recipe: GraphRecipe) -> dict[str, pa.Table]:
        from evenhand_pipeline.kinds.ranking.generator import generate_graph

        return generate_graph(recipe)

    def audited_by(self, recipe: GraphRecipe) -> tuple[str, Request]:
        return Rank.verb, RankRequest()


BUILDERS = (Rank(),)
GENERATORS = (GraphGenerator(),)
