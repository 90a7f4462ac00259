"""A range of ranks under a model and under a base, as SQL with a row for each node."""

import re
from dataclasses import dataclass
from typing import Any

from evenhand_warehouse import quoting
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.kinds.ranking.facts import ModelFacts
from evenhand_warehouse.kinds.ranking.options import DEFAULT_TOP, RankingQuestion
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.manifest import Model
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.top import places_in
from evenhand_warehouse.wording import counted

# SQL for the nodes whose moves make the shift, by the option `cohort`.
COHORTS = {"either": "selected OR base_selected", "selected": "selected", "all": "true"}
RANGE = re.compile(r"\s*(\d+)\s*:\s*(\d+)\s*")


@dataclass(frozen=True)
class CutTie:
    """Nodes with one score, of which the selection holds only some.

    Attributes:
        score: The score that they share.
        first: The first of their ranks.
        last: The last of their ranks.
        inside: How many of them are selected.
    """

    score: float
    first: int
    last: int
    inside: int

    @property
    def size(self) -> int:
        return self.last - self.first + 1


class SelectedRanks(Outcomes):
    """Who is selected under the model and under the base. `Selection` adds what is measured and said of them.

    Attributes:
        base: The model that the question compares with, or else the run's first.
        facts: The model's facts.
        base_facts: The base's facts.
        cohort: The key in `COHORTS` of the nodes whose moves make the shift.
        divergence: The name of the divergence that sets the selection against everyone.
        first: The first rank that is selected.
        last: The last rank that is selected.
        cut_ties: The model's ties that either end of the selection cuts through.
    """

    question: RankingQuestion
    noun = "node"
    nouns = "nodes"
    chance = "In this network that is unlikely to be chance"
    fixed_quota = True
    quota_option = "top"
    discrete = ("selected", "base_selected", "chance_selected")
    individual = ("rank", "score", "base_rank")

    def __init__(self, run: Run, question: Question) -> None:
        super().__init__(run, question)
        self.base = run.manifest.models[0]
        if question.base:
            self.base = run.model(question.base, option("base"))
        self.facts = ModelFacts.of(self.model)
        self.base_facts = ModelFacts.of(self.base)
        self.cohort = self.question.cohort
        self.divergence = self.question.divergence
        self.first, self.last = self._range()
        self.cut_ties = self._cut_ties(self.model)
        self.shares_ties = bool(self.cut_ties)
        self.settles_ties = self._count_settled_ties(self.facts) > 0

    @property
    def share(self) -> str | None:
        """The share of all nodes that is selected, if the question gave one and the model ranks that many."""
        top = self.question.top
        if isinstance(top, str) and self.last == places_in(top, self.run.manifest.subjects):
            return top
        return None

    @property
    def name(self) -> str:
        if self.share:
            return f"the top {self.share}"
        if self.first == 1:
            return f"the top {self.last:,}"
        return f"ranks {self.first:,} to {self.last:,}"

    @property
    def title(self) -> str:
        size = f" ({counted(self.last, 'node')})" if self.share else ""
        title = f"{self.name}{size} of {self.model.label}"
        if self.base != self.model:
            title += f", against {self.base.label}"
        return title

    @property
    def everyone(self) -> str:
        shares_of_ties = "".join(
            f" WHEN score = {quoting.number(tie.score)} THEN {quoting.number(tie.inside / tie.size)}"
            for tie in self.cut_ties
        )
        # To lose one's rank is to fall below all who have one. Left out, such nodes would hide the harm.
        now = f"coalesce(rank, greatest(base_rank, {self.facts.scored + 1}))"
        before = f"coalesce(base_rank, greatest(rank, {self.base_facts.scored + 1}))"
        shareable_score = "score"
        if self.facts.ascending or self.facts.lowest < 0:
            shareable_score = "NULL"
        model_table = self.run.scan(self.model.file)
        base_table = self.run.scan(self.base.file)
        return f"""
            SELECT *,
                coalesce(rank BETWEEN {self.first} AND {self.last}, false) AS selected,
                coalesce(base_rank BETWEEN {self.first} AND {self.last}, false) AS base_selected,
                CASE WHEN score IS NULL THEN 0 {shares_of_ties} ELSE selected::DOUBLE END AS chance_selected,
                {COHORTS[self.cohort]} AS in_cohort,
                CASE WHEN coalesce(rank, base_rank) IS NOT NULL THEN {before} - {now} END AS places_gained,
                {shareable_score} AS shareable_score
            FROM {self.run.scan("subjects")}
            POSITIONAL JOIN (SELECT score, rank FROM {model_table})
            POSITIONAL JOIN (SELECT score AS base_score, rank AS base_rank FROM {base_table})
        """

    def of_the_selected(self) -> dict[str, Any]:
        """Returns how many `nodes` are selected, their `low` and `high` scores, and counts of their moves.

        One that the base does not rank has been promoted.
        """
        columns = """
            count(*) AS nodes, min(score) AS low, max(score) AS high,
            count(*) FILTER (base_selected) AS overlap,
            count(*) FILTER (rank < base_rank OR base_rank IS NULL) AS promoted,
            count(*) FILTER (rank > base_rank) AS demoted,
            count(*) FILTER (rank = base_rank) AS unchanged
        """
        return self.totals(columns, "WHERE selected")

    def ranks_with_whole_ties(self, model: Model) -> tuple[int, int]:
        """Returns the first and last rank of the selection, if it took all of any tie that it cuts."""
        ties = self._cut_ties(model)
        return min([self.first, *(tie.first for tie in ties)]), max([self.last, *(tie.last for tie in ties)])

    def doubts_about(self, model: Model) -> list[str]:
        """Returns warnings of a model's unranked nodes, and of ties that decide who is selected."""
        facts = ModelFacts.of(model)
        warnings = []
        if unscored := self.run.manifest.subjects - facts.scored:
            warnings.append(
                f"{model.label} has no score for {counted(unscored, 'node')}. They count as not selected,"
                " and in the shift as below all the others."
            )
        settled = self._count_settled_ties(facts)
        if settled > 1:
            warnings.append(
                f"{settled:,} of the nodes that {model.label} selects are tied in {facts.of_method.base}, and"
                " the order of the node table chose among them. If that table is sorted, its order can make"
                " a finding."
            )
        for tie in self._cut_ties(model):
            warning = (
                f"The selection cuts through a tie in {model.label}: ranks {tie.first:,} to {tie.last:,}"
                f" share one score, and the order of the node table picked {tie.inside:,} of those"
                f" {tie.size:,}."
            )
            if model == self.model:
                warning += " The expected count is what a random order would give."
            warnings.append(warning)
        return warnings

    def _range(self) -> tuple[int, int]:
        """Returns the first and the last rank that the question selects, as far as the model has ranks."""
        top = self.question.top
        ranks = self.question.ranks
        ranked = self.facts.scored
        if top is not None and ranks is not None:
            raise EvenhandError(
                f"{option('top')} and {option('ranks')} both set the selection. Give one of them."
            )
        if ranks is None:
            first = 1
            last = places_in(top or DEFAULT_TOP, self.run.manifest.subjects)
        else:
            first, last = _parse_range(ranks)
        if first > ranked:
            raise EvenhandError(
                f"{option('ranks', ranks)}: the last rank is {ranked:,}. Start at or before it."
            )
        if last > ranked:
            self.warnings.append(
                f"{self.model.label} ranks only {counted(ranked, 'node')}, so the selection ends there."
            )
        return first, min(last, ranked)

    def _count_settled_ties(self, facts: ModelFacts) -> int:
        """Returns how many selected nodes a re-ranker took from ties in its base."""
        return sum(self.first <= rank <= self.last for rank in facts.of_method.settled_ties)

    def _cut_ties(self, model: Model) -> list[CutTie]:
        file = self.run.scan(model.file)
        first_tie = f"SELECT coalesce(min(rank), {self.run.manifest.subjects + 1}) FROM {file} WHERE tied > 1"
        if self.last < self.run.remember(first_tie, lambda: self.run.query(first_tie)[0][0].as_py()):
            return []
        sql = f"""
            SELECT score, min(rank) AS first, max(rank) AS last,
                count(*) FILTER (rank BETWEEN {self.first} AND {self.last}) AS inside
            FROM {file}
            WHERE score IN (SELECT score FROM {file} WHERE rank IN ({self.first}, {self.last}) AND tied > 1)
            GROUP BY score HAVING inside < count(*) ORDER BY first
        """
        return self.run.remember(sql, lambda: [CutTie(**row) for row in self.run.query(sql).to_pylist()])


def _parse_range(ranks: str) -> tuple[int, int]:
    if ends := RANGE.fullmatch(ranks):
        first = int(ends[1])
        last = int(ends[2])
        if 1 <= first <= last:
            return first, last
    raise EvenhandError(f"{option('ranks', ranks)}: give the first and last rank from 1, like 11:40.")
