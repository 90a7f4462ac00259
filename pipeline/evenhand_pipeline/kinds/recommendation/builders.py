"""What builds an audit of a recommender. Its work is imported late, so that help is quick."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from evenhand_pipeline.builder import Builder, Demo, Generator
from evenhand_pipeline.kinds.recommendation.request import FriendshipRecipe, RecommendRequest, ShopRecipe
from evenhand_warehouse.kinds.recommendation.facts import RunFacts
from evenhand_warehouse.messages import worded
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


logger = logging.getLogger("evenhand")

DEMO_MODELS = (
    "popular",
    "calibrate:base=ease,label=calibrated",
    "exposure:base=ease,label=more tail",
    "ease",
)


class Recommend(Builder[RecommendRequest]):
    """Measure what each user, item and provider gets from recommendations, or from suggestions of friends."""

    verb = "recommend"
    kind = "recommendation"
    request = RecommendRequest
    title = "Recommender"
    in_python = (
        f"{Builder.in_python} `interactions` and `test` may also be scipy sparse matrices of users by items."
        " A model is written as on the command line, or is a class or an object with `fit` and `score`."
        " `lists` and `models` take one, a list, or a dictionary by name. `links` may also be a networkx"
        " graph, a list of pairs or a square sparse matrix, and `embeddings` an array or a dictionary of"
        " vectors by id."
    )
    about_models = "With no model and no lists, it runs popular and ease, or for links their three baselines."

    def build(self, request: RecommendRequest, destination: Destination) -> None:
        from evenhand_pipeline import cluster
        from evenhand_pipeline.kinds.recommendation.audit import draft_recommendation

        with cluster.using(request.scheduler):
            run = destination.publish(draft_recommendation(request))
        _warn_of_gaps_in_the_data(run)

    def check(self, request: RecommendRequest) -> None:
        from evenhand_pipeline.kinds.recommendation.choosing import name_models

        request.refuse_contradictions()
        name_models(request.models)

    def suitability(self, interview: Interview) -> Suitability:
        from evenhand_pipeline.kinds.recommendation.interview import suitability

        return suitability(interview)

    def interview(self, interview: Interview) -> None:
        from evenhand_pipeline.kinds.recommendation.interview import interview_on_a_recommender

        interview_on_a_recommender(interview)

    def rehearse(self, request: RecommendRequest, store: Store) -> Census:
        from evenhand_pipeline.kinds.recommendation.interview import rehearse_recommendation

        return rehearse_recommendation(request)

    def demo(self) -> Demo:
        tables = Shop().generate(ShopRecipe())
        origin = (
            "Generated data: 3,000 customers of a shop. Rural users aged 60 and over were made to keep to no"
            " category, so they are badly served."
        )
        return Demo("demo_shop", origin, {**tables, "models": DEMO_MODELS, "sensitive": ["age", "area"]})

    def models(self) -> ModelTable[Any]:
        from evenhand_pipeline.kinds.recommendation.models import MODELS

        return MODELS

    def datasets(self) -> Sequence[Dataset]:
        from evenhand_pipeline.kinds.recommendation.public_data import DATASETS

        return DATASETS

    def usual_columns(self) -> Mapping[str, Sequence[str]]:
        from evenhand_pipeline.kinds.recommendation.columns import USUAL_NAMES

        return USUAL_NAMES

    def preview(self, source: Any, role: str) -> Table | None:
        from evenhand_pipeline.kinds.recommendation.links.vector_tables import vector_table
        from evenhand_pipeline.kinds.recommendation.tables import preview

        if role == "embeddings":
            return vector_table(source)
        return preview(source, role)

    def next_commands(self, run: Run) -> list[list[str]]:
        if RunFacts.of(run.manifest).links:
            return super().next_commands(run)
        return [*super().next_commands(run), ["items", run.entry.audit]]


def _warn_of_gaps_in_the_data(run: Run) -> None:
    """Logs what any question to the run would warn of, such as users with no list."""
    from evenhand_warehouse.kind import each_model
    from evenhand_warehouse.question import Question

    warnings = []
    for outcomes in each_model(run, Question()).values():
        warnings += outcomes.warnings
    for warning in dict.fromkeys(warnings):
        logger.warning("Warning: %s", worded(warning))


class Shop(Generator[ShopRecipe]):
    """Generate a shop in which rural users aged 60 and over are hard to serve."""

    name = "interactions"
    recipe = ShopRecipe
    title = "A shop"
    roles: ClassVar[Mapping[str, str]] = {"interactions": "interactions", "users": "users", "items": "items"}

    def generate(self, recipe: ShopRecipe) -> dict[str, pa.Table]:
        from evenhand_pipeline.kinds.recommendation.generator import generate_shop

        return generate_shop(recipe)

    def audited_by(self, recipe: ShopRecipe) -> tuple[str, Request]:
        return Recommend.verb, RecommendRequest()


class Friends(Generator[FriendshipRecipe]):
    """Generate a network of friends in which newcomers have fewer, and keep to themselves."""

    name = "links"
    recipe = FriendshipRecipe
    title = "Friendships"
    roles: ClassVar[Mapping[str, str]] = {"links": "links", "users": "users"}

    def generate(self, recipe: FriendshipRecipe) -> dict[str, pa.Table]:
        from evenhand_pipeline.kinds.recommendation.links.generator import generate_friendships

        return generate_friendships(recipe)

    def audited_by(self, recipe: FriendshipRecipe) -> tuple[str, Request]:
        return Recommend.verb, RecommendRequest()


BUILDERS = (Recommend(),)
GENERATORS = (Shop(), Friends())
