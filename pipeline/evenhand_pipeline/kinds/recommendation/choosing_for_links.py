"""The models of an audit of links, and those that no other audit can run."""

from collections.abc import Sequence

from evenhand_pipeline.kinds.recommendation.choosing import Family, NamedModel, name_models
from evenhand_pipeline.kinds.recommendation.models.for_links import Embeddings, LinkModel
from evenhand_pipeline.kinds.recommendation.models.recommender import Reranker
from evenhand_pipeline.kinds.recommendation.request import RecommendRequest
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import option

BASELINES = ("common_neighbours", "ppr", "adamic_adar")
DEFAULT_BASE = "adamic_adar"


def with_embeddings(models: list[NamedModel], request: RecommendRequest) -> list[NamedModel]:
    """Adds the model of any vectors that were given, before any re-ranker, unless it is there."""
    if request.embeddings is None or any(isinstance(named.model, Embeddings) for named in models):
        return models
    is_reranker = [isinstance(named.model, Reranker) for named in models]
    place = is_reranker.index(True) if any(is_reranker) else len(models)
    return [*models[:place], *name_models(["embeddings"]), *models[place:]]


def refuse_models_without_input(families: Sequence[Family], request: RecommendRequest) -> None:
    for family in families:
        source = family.source
        if isinstance(source.model, LinkModel) and request.links is None:
            raise EvenhandError(
                f"{source.place} suggests people to people. Give the links between them with"
                f" {option('links')}, in place of {option('interactions')}."
            )
        if isinstance(source.model, Embeddings) and request.embeddings is None:
            raise EvenhandError(
                f"{source.place} needs a vector for each person. Give {option('embeddings')}."
            )
