"""The audits that `evenhand demo` builds."""

from evenhand._api.warehouse import Warehouse, logger
from evenhand_pipeline.datasets.generated_graph import GraphRecipe, generate_graph
from evenhand_pipeline.datasets.public import DATASETS
from evenhand_pipeline.ranking.audit import Plan, draft_ranking
from evenhand_pipeline.ranking.network import Sources
from evenhand_warehouse.errors import EvenhandError

NETWORK = "demo_network"
NETWORK_ORIGIN = (
    "Generated data: 2,000 professionals who follow each other. Women aged 45 and over were made to attract"
    " fewer followers."
)


def build_demo(warehouse: Warehouse, *, real: bool) -> None:
    """Adds what is not there yet, and never touches an audit that is."""
    if NETWORK not in warehouse:
        tables = generate_graph(GraphRecipe())
        sources = Sources(edges=tables["edges"], nodes=tables["nodes"])
        plan = Plan(
            sources, ["pagerank", "attrirank", "inform"], sensitive=["gender", "age"], origin=NETWORK_ORIGIN
        )
        warehouse._publish(NETWORK, draft_ranking(plan))
    for key in DATASETS if real else ():
        try:
            if key not in warehouse:
                warehouse.rank(key, dataset=key)
        except EvenhandError as error:
            logger.warning("Note: %s was left out. %s", key, error)
