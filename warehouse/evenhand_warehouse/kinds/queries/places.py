"""What one model's lists give each candidate, and what chance would, as SQL."""

from collections.abc import Iterable

from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.partitions import Grouping, Partition
from evenhand_warehouse.kinds.queries.facts import ModelFacts, RunFacts
from evenhand_warehouse.kinds.queries.options import QueriesQuestion
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.top import places_sql


class Places(Outcomes):
    """A row for each candidate of each query. A filter keeps some rows, and leaves their pools as they are.

    Attributes:
        top: How many first places of each list count, or what share of its pool.
    """

    question: QueriesQuestion
    noun = "candidate"
    nouns = "candidates"
    pool = "pool"
    pool_noun = "query"
    pool_nouns = "queries"

    def __init__(self, run: Run, question: Question) -> None:
        self.facts = RunFacts.of(run.manifest)
        self.of_pools = frozenset(self.facts.of_queries)
        if self.facts.people < run.manifest.subjects:
            self.unit = "person"
        super().__init__(run, question)
        self.model_facts = ModelFacts.of(self.model)
        self.top = self.question.top or self.facts.usual_top

    @property
    def name(self) -> str:
        if self.top == 1:
            return "the first position"
        if isinstance(self.top, str):
            return f"the top {self.top}"
        return f"the top {self.top:,}"

    @property
    def title(self) -> str:
        if self.model_facts.base:
            return f"{self.name} of each list, as re-ranked by “{self.model.label}”"
        return f"{self.name} of each list, in the order of “{self.model.label}”"

    @property
    def everyone(self) -> str:
        # What a row looks up comes as lists, since a join would put the rows out of order.
        scan = self.run.scan
        rows = self._with_places(f"{scan('subjects')} POSITIONAL JOIN {scan('pools')}")
        lists = {"query_names": f"SELECT list(query ORDER BY pool) FROM {scan('queries')}"}
        columns = "query_names[pool + 1] AS query"
        if self.facts.grades:
            lists["peers_exposure"] = f"""
                SELECT list(mean ORDER BY peers) FROM (
                    SELECT peers, avg(top_exposure) AS mean FROM ({self._with_places(scan("pools"))})
                    WHERE peers IS NOT NULL GROUP BY peers
                )
            """
            columns += ", peers_exposure[peers + 1] AS top_exposure_of_peers"
        tables = "".join(f", ({sql}) AS of_{name}({name})" for name, sql in lists.items())
        return f"SELECT * EXCLUDE ({', '.join(lists)}), {columns} FROM ({rows}){tables}"

    def partitions_by(self, attributes: Iterable[Attribute]) -> tuple[Partition, ...]:
        """Returns how the question divides some attributes, as the group table does."""
        grouping = Grouping(self.run, self.question)
        return tuple(grouping.in_order(attribute) for attribute in dict.fromkeys(attributes))

    @property
    def asked_attributes(self) -> list[Attribute]:
        return [self.run.attribute(name, option("by")) for name in self.question.by]

    def _with_places(self, candidates: str) -> str:
        """Returns the rows of a table that has the columns of `pools`, with what the model gives each."""
        # Tied candidates share their places: those from `first` to `last`, of which `last_in_top` count.
        return f"""
            SELECT * EXCLUDE (running_attention),
                least({places_sql(self.top, "pool_size")}, ranked) AS places,
                first + tied - 1 AS last,
                CASE WHEN first <= places THEN least(last, places) END AS last_in_top,
                coalesce((last_in_top - first + 1) / tied, 0) AS selected,
                places / pool_size AS selected_by_chance,
                coalesce(({_attention("last")} - {_attention("first - 1")}) / tied, 0) AS exposure,
                coalesce(({_attention("last_in_top")} - {_attention("first - 1")}) / tied, 0) AS top_exposure,
                {_attention("places")} / pool_size AS top_exposure_by_chance
            FROM (FROM {candidates} POSITIONAL JOIN {self.run.scan(self.model.file)}),
                ({_running_attention(self.facts.largest_pool)})
        """


def _running_attention(ranks: int) -> str:
    """Returns SQL for one list: the attention that the first 0, 1, 2, … places get together."""
    return f"""
        SELECT list(total ORDER BY place) AS running_attention FROM (
            SELECT place,
                sum(CASE WHEN place > 0 THEN 1 / log2(1 + place) ELSE 0 END) OVER (ORDER BY place) AS total
            FROM range({ranks + 1}) AS places(place)
        )
    """


def _attention(places: str) -> str:
    return f"running_attention[{places} + 1]"
