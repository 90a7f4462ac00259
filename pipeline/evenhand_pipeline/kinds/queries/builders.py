"""What builds an audit of many ranked lists."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from evenhand_pipeline.builder import Builder, Demo, Generator
from evenhand_pipeline.kinds.queries.recipe import SearchRecipe
from evenhand_pipeline.kinds.queries.request import QueriesRequest
from evenhand_warehouse.kinds.queries.facts import RunFacts
from evenhand_warehouse.question import Question
from evenhand_warehouse.requests.command_line import flags_of
from evenhand_warehouse.requests.request import Request
from evenhand_warehouse.wording import counted

if TYPE_CHECKING:
    import pyarrow as pa

    from evenhand_pipeline.destination import Destination
    from evenhand_pipeline.interview import Interview, Suitability
    from evenhand_pipeline.model_table import ModelTable
    from evenhand_pipeline.reading.table import Table
    from evenhand_warehouse.requests.prompts import Census
    from evenhand_warehouse.store.folder import Store
    from evenhand_warehouse.store.run import Run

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
    must_be_named = ("relevance",)
    about_models = "A re-ranker is tried on each query's list, beside the rankers whose order the log holds."

    def build(self, request: QueriesRequest, destination: Destination) -> None:
        from evenhand_pipeline.kinds.queries.audit import draft_queries

        destination.publish(draft_queries(request))

    def check(self, request: QueriesRequest) -> None:
        from evenhand_pipeline.kinds.queries.remedies import choose_remedies

        request.require_inputs()
        choose_remedies(request.models)

    def suitability(self, interview: Interview) -> Suitability:
        from evenhand_pipeline.kinds.queries.interview import suitability

        return suitability(interview)

    def interview(self, interview: Interview) -> None:
        from evenhand_pipeline.kinds.queries.interview import interview_on_queries

        interview_on_queries(interview)

    def rehearse(self, request: QueriesRequest, store: Store) -> Census:
        from evenhand_pipeline.kinds.queries.rehearsal import rehearse_queries

        return rehearse_queries(request)

    def usual_columns(self) -> Mapping[str, Sequence[str]]:
        from evenhand_pipeline.kinds.queries.clues import RELEVANCE_NAMES
        from evenhand_pipeline.kinds.queries.columns import IDS, QUERIES

        return {"query": QUERIES, "id": IDS, "relevance": RELEVANCE_NAMES}

    def preview(self, source: Any, role: str) -> Table | None:
        from evenhand_pipeline.kinds.queries.trec import read_trec

        return read_trec(source, role) if role in ("results", "qrels") else None

    def models(self) -> ModelTable[Any]:
        from evenhand_pipeline.kinds.queries.models import MODELS

        return MODELS

    def summary(self, run: Run) -> str:
        facts = RunFacts.of(run.manifest)
        rows = f"{counted(facts.queries, 'query', 'queries')} and {run.manifest.subjects:,} rows"
        if facts.people == run.manifest.subjects:
            return f"The log has {rows}. Each row is taken for a different person."
        return f"The log has {rows}, of {facts.people:,} different people, some of whom recur."

    def next_commands(self, run: Run) -> list[list[str]]:
        """Starts from the first model, which is usually the live one, and gates the last."""
        from evenhand_warehouse.gate.options import RuleOptions

        commands = super().next_commands(run)
        first, last = run.entry.models[0], run.entry.models[-1]
        if not commands or first == last:
            return commands
        groups, scan, compare = commands
        gated = Question(model=last)
        rules = ["impact_ratio>=0.8"]
        if RunFacts.of(run.manifest).has_relevance:
            gated = Question(model=last, base=first)
            rules.append("ndcg>=@base-0.01")
        check = ["check", *groups[1:], *flags_of(gated), *flags_of(RuleOptions(require=tuple(rules)))]
        of_the_first = flags_of(Question(model=first))
        return [[*groups, *of_the_first], [*scan, *of_the_first], compare, check]

    def demo(self) -> Demo:
        tables = SearchGenerator().generate(SearchRecipe())
        files = {"results": tables["results"], "subjects": tables["people"]}
        origin = (
            "Generated data: about 400 recruiters' searches for candidates. The live ranker was made to mark"
            " women down, most of all in searches for engineers. The new one has no bias."
        )
        return Demo("demo_search", origin, {**files, "models": DEMO_MODELS, **GENERATED_COLUMNS})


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
