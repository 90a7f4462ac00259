"""The audits that `evenhand demo` builds."""

from collections.abc import Callable
from functools import partial

from evenhand._api.warehouse import Warehouse, logger
from evenhand_pipeline.datasets.public import DATASETS
from evenhand_pipeline.kinds.classification import audit as classification
from evenhand_pipeline.kinds.classification.experiments.plan import read_plan
from evenhand_pipeline.kinds.classification.generated_lending import generate_lending
from evenhand_pipeline.kinds.classification.generator import TableRecipe, generate_table
from evenhand_pipeline.kinds.ranking.audit import Plan, draft_ranking
from evenhand_pipeline.kinds.ranking.generator import GraphRecipe, generate_graph
from evenhand_pipeline.kinds.ranking.network import Sources
from evenhand_pipeline.kinds.recommendation import audit as recommendation
from evenhand_pipeline.kinds.recommendation import history
from evenhand_pipeline.kinds.recommendation.generator import ShopRecipe, generate_shop
from evenhand_warehouse.errors import EvenhandError

MADE_BY = ("evenhand", "demo", "--no-serve")

NETWORK = "demo_network"
NETWORK_ORIGIN = (
    "Generated data: 2,000 professionals who follow each other. Women aged 45 and over were made to attract"
    " fewer followers."
)
NETWORK_MODELS = (
    "pagerank",
    "degree",
    "attrirank",
    "fair:attribute=gender+age,group=woman+45 and over,label=fair",
    "detconstsort:attribute=gender+age,label=detconstsort",
    "fairpr:attribute=gender+age,group=woman+45 and over,label=fairpr",
    "inform",
)
LENDING = "demo_lending"
LENDING_ORIGIN = (
    "Generated data: 12,000 loan applications. The current model was made to mark down women aged 60 and"
    " over, with no gap by gender or age alone."
)


EXPERIMENT = "demo_experiment"
EXPERIMENT_ORIGIN = (
    "Generated data: 4,000 applicants. Men were made likelier to have a positive label, and one feature hints"
    " at gender."
)
EXPERIMENT_DATA = TableRecipe(
    4_000, features=6, eps=(0.2,), groups=("man:rate=0.6", "woman:rate=0.35"), proxy=0.7
)
REMEDIES = ("hardt", "zafar:eps=0.01+0.2", "reweighing", "logistic")  # an audit opens on its last model


SHOP = "demo_shop"
SHOP_ORIGIN = (
    "Generated data: 3,000 customers of a shop. Rural users aged 60 and over were made to keep to no"
    " category, so they are badly served."
)
SHOP_MODELS = (
    "popular",
    "calibrate:base=ease,label=calibrated",
    "exposure:base=ease,label=more tail",
    "ease",
)


def build_demo(warehouse: Warehouse, *, real: bool) -> None:
    """Adds what is not there yet, and never touches an audit that is."""
    if NETWORK not in warehouse:
        tables = generate_graph(GraphRecipe())
        sources = Sources(edges=tables["edges"], nodes=tables["nodes"])
        plan = Plan(sources, NETWORK_MODELS, sensitive=["gender", "age"], origin=NETWORK_ORIGIN)
        warehouse._publish(NETWORK, draft_ranking(plan), MADE_BY)
    if LENDING not in warehouse:
        options = classification.Options("repaid", score=("simple", "revised", "current"), threshold=("0.5",))
        lending = classification.Plan(
            generate_lending(), None, options, ("gender", "age"), origin=LENDING_ORIGIN
        )
        warehouse._publish(LENDING, classification.draft_classification(lending), MADE_BY)
    if SHOP not in warehouse:
        shop = generate_shop(ShopRecipe())
        files = history.Sources(shop["interactions"], shop["users"], shop["items"])
        lists = recommendation.Plan(files, SHOP_MODELS, sensitive=("age", "area"), origin=SHOP_ORIGIN)
        warehouse._publish(SHOP, recommendation.draft_recommendation(lists), MADE_BY)
    if EXPERIMENT not in warehouse:
        data = {
            "name": "applicants",
            "data": generate_table(EXPERIMENT_DATA)["table"],
            "label": "label",
            "sensitive": "gender",
        }
        trials = {"datasets": [data], "models": REMEDIES, "fractions": (0.1, 0.3, 1), "jobs": 1}
        warehouse._experiment(EXPERIMENT, read_plan(trials), MADE_BY, EXPERIMENT_ORIGIN)
    builders: dict[str, Callable[..., object]] = {
        "rank": warehouse.rank,
        "classify": warehouse.classify,
        "recommend": warehouse.recommend,
        "experiment": partial(warehouse.experiment, models=REMEDIES),
    }
    for key, dataset in DATASETS.items() if real else ():
        try:
            if key not in warehouse:
                builders[dataset.command](key, dataset=key)
        except EvenhandError as error:
            logger.warning("Note: %s was left out. %s", key, error)
