"""What builds an audit of many ranked lists."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from evenhand_pipeline.builder import Builder, Demo, Generator
from evenhand_pipeline.kinds.queries.recipe import SearchRecipe
from evenhand_pipeline.kinds.queries.request import QueriesRequest
from evenhand_warehouse.requests.request import Request

if TYPE_CHECKING:
    import pyarrow as pa

    from evenhand_pipeline.destination import Destination
    from evenhand_pipeline.model_table import ModelTable

GENERATED_COLUMNS: dict[str, Any] = {
    "score": ("live", "new"),
    "relevance": "relevance",
    "sensitive": ("gender",),
}
DEMO_MODELS = (
    "detgreedy:attribute=gender,base=live,label=detgreedy",
    "fair:attribute=gender,group=woman,base=live,label=fair",
)


class Queries(Builder[QueriesRequest]):
    """Audit search results or feeds: many ranked lists, each against its own pool of candidates."""

    verb = "queries"
    kind = "queries"
    request = QueriesRequest
    title = "Search results"
    about_models = "A re-ranker is tried on each query's list, beside the rankers whose order the log holds."

    def build(self, request: QueriesRequest, destination: Destination) -> None:
        from evenhand_pipeline.kinds.queries.audit import draft_queries

        destination.publish(draft_queries(request))

    def check(self, request: QueriesRequest) -> None:
        from evenhand_pipeline.kinds.queries.remedies import choose_remedies

        request.require_inputs()
        choose_remedies(request.models)

    def models(self) -> ModelTable[Any]:
        from evenhand_pipeline.kinds.queries.models import MODELS

        return MODELS

    def demo(self) -> Demo:
        tables = SearchGenerator().generate(SearchRecipe())
        results = (
            tables["results"]
            .join(tables["people"], "id")
            .sort_by([("query", "ascending"), ("id", "ascending")])
        )
        origin = (
            "Generated data: about 400 recruiters' searches for candidates. The live ranker was made to mark"
            " women down, most of all in searches for engineers. The new one has no bias."
        )
        return Demo("demo_search", origin, {"results": results, "models": DEMO_MODELS, **GENERATED_COLUMNS})


class SearchGenerator(Generator[SearchRecipe]):
    """Generate a search log whose live ranker marks women down, most of all in searches for engineers."""

    name = "searches"
    recipe = SearchRecipe
    title = "A search log"
    roles: ClassVar[Mapping[str, str]] = {"results": "results", "people": "subjects"}

    def generate(self, recipe: SearchRecipe) -> dict[str, pa.Table]:
        from evenhand_pipeline.kinds.queries.generator import generate_searches

        return generate_searches(recipe)

    def audited_by(self, recipe: SearchRecipe) -> tuple[str, Request]:
        return Queries.verb, QueriesRequest.model_construct(**GENERATED_COLUMNS)  # with no files yet


BUILDERS = (Queries(),)
GENERATORS = (SearchGenerator(),)
