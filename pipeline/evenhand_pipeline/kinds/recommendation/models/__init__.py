"""The built-in recommenders and re-rankers."""

from evenhand_pipeline.kinds.recommendation.models.baselines import Als, Ease, ItemKnn, Popular
from evenhand_pipeline.kinds.recommendation.models.calibrate import Calibrate
from evenhand_pipeline.kinds.recommendation.models.exposure import Exposure
from evenhand_pipeline.kinds.recommendation.models.recommender import Recommender, Reranker
from evenhand_pipeline.model_table import ModelTable

RECOMMENDERS: dict[str, type[Recommender | Reranker]] = {
    "popular": Popular,
    "itemknn": ItemKnn,
    "ease": Ease,
    "als": Als,
    "calibrate": Calibrate,
    "exposure": Exposure,
}
MODELS = ModelTable(RECOMMENDERS, "evenhand.recommenders")
