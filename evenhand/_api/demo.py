"""The audits that `evenhand demo` builds."""

from evenhand._api.warehouse import Warehouse, logger
from evenhand_pipeline.classification import audit as classification
from evenhand_pipeline.datasets.generated_graph import GraphRecipe, generate_graph
from evenhand_pipeline.datasets.generated_lending import generate_lending
from evenhand_pipeline.datasets.public import DATASETS
from evenhand_pipeline.ranking.audit import Plan, draft_ranking
from evenhand_pipeline.ranking.network import Sources
from evenhand_warehouse.errors import EvenhandError

NETWORK = "demo_network"
NETWORK_ORIGIN = (
    "Generated data: 2,000 professionals who follow each other. Women aged 45 and over were made to attract"
    " fewer followers."
)
LENDING = "demo_lending"
LENDING_ORIGIN = (
    "Generated data: 12,000 loan applications. The current model was made to mark down women aged 60 and"
    " over, with no gap by gender or age alone."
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
    if LENDING not in warehouse:
        options = classification.Options("repaid", score=("simple", "revised", "current"), threshold=("0.5",))
        lending = classification.Plan(
            generate_lending(), None, options, ("gender", "age"), origin=LENDING_ORIGIN
        )
        warehouse._publish(LENDING, classification.draft_classification(lending))
    for key, dataset in DATASETS.items() if real else ():
        try:
            if key not in warehouse:
                (warehouse.rank if dataset.kind == "ranking" else warehouse.classify)(key, dataset=key)
        except EvenhandError as error:
            logger.warning("Note: %s was left out. %s", key, error)
