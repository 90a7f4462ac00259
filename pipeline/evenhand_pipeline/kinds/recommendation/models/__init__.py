"""The built-in recommenders and re-rankers."""

from evenhand_pipeline.kinds.recommendation.models.baselines import Als, Ease, ItemKnn, Popular
from evenhand_pipeline.kinds.recommendation.models.calibrate import Calibrate
from evenhand_pipeline.kinds.recommendation.models.exposure import Exposure
from evenhand_pipeline.kinds.recommendation.models.for_links import (
    AdamicAdar,
    CommonNeighbours,
    Embeddings,
    PersonalisedPageRank,
)
from evenhand_pipeline.kinds.recommendation.models.recommender import Recommender, Reranker
from evenhand_pipeline.model_table import ModelTable

RECOMMENDERS: dict[str, type[Recommender | Reranker]] = {
    "popular": Popular,
    "itemknn": ItemKnn,
    "ease": Ease,
    "als": Als,
    "common_neighbours": CommonNeighbours,
    "adamic_adar": AdamicAdar,
    "ppr": PersonalisedPageRank,
    "embeddings": Embeddings,
    "calibrate": Calibrate,
    "exposure": Exposure,
}
MODELS = ModelTable(RECOMMENDERS, "evenhand.recommenders")
