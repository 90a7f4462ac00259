"""A range of ranks under a model and under a base: a ranking's outcomes for the group engine."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from evenhand_warehouse import quoting
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.cells import Cells
from evenhand_warehouse.groups.outcomes import Outcomes, RateWords
from evenhand_warehouse.groups.strength import Finding
from evenhand_warehouse.kinds.ranking import changes, measures, summary
from evenhand_warehouse.kinds.ranking.options import DEFAULT_TOP, RankingQuestion
from evenhand_warehouse.measures.common import IMPACT_RATIO, SELECTION_RATE
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.manifest import Model
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted, percent

COHORTS = {"either": "selected OR base_selected", "selected": "selected", "all": "true"}
RATES = {"selection_rate", "impact_ratio"}
OF_THE_SELECTED = {"selected", "selection_rate", "impact_ratio", "within_ratio", "overlap"}
AGAINST_THE_BASE = {
    "base_selected",
    "shift",
    "overlap",
    "promoted",
    "demoted",
    "unchanged",
    "kendall_tau",
    "bias_cut",
}


@dataclass(frozen=True)
class CutTie:
    """Nodes with one score, of which the selection holds only some."""

    score: float
    first: int
    last: int
    inside: int

    @property
    def size(self) -> int:
        return self.last - self.first + 1


def _with_ties_shared(measure: Measure) -> Measure:
    return replace(measure, value=measures.EXPECTED_SELECTED.value) if measure.name in RATES else measure


def _with_harm(measure: Measure, harm: Literal["low", "high"] | None) -> Measure:
    """The measure where to be selected is no favour. The impact ratio is then only a ratio of rates."""
    if measure.name == SELECTION_RATE.name:
        return replace(measure, harm=harm)
    if measure.name in (IMPACT_RATIO.name, measures.EXPOSURE_SHARE.name):
        return replace(measure, harm=None)
    return measure


class Selection(Outcomes):
    question: RankingQuestion
    noun, nouns = "node", "nodes"
    trade_off = ("kendall_tau", "ndkl")
    also_traded = ("individual_bias",)
    chance = "In this network that is unlikely to be chance"
    fixed_quota = True
    default_measure = SELECTION_RATE
    discrete = ("selected", "base_selected", "chance_selected")
    individual = ("rank", "score", "base_rank")
    known_totals = (measures.SELECTED, measures.BASE_SELECTED)
    of_a_change = (measures.SHIFT,)
    summary_measures = measures.SUMMARY_MEASURES
    measures: tuple[Measure, ...] = measures.GROUP_MEASURES

    def __init__(self, run: Run, question: Question) -> None:
        super().__init__(run, question)
        self.base = run.model(question.base, option("base")) if question.base else run.manifest.models[0]
        self.cohort = self.question.cohort
        self.divergence = self.question.divergence
        self.first, self.last = self._range()
        if self.first > 1:
            self._take_no_favour_for_granted()
        # The order of the node table settles ties, and must not make a finding.
        self.finding_measures = (_with_ties_shared(self.tested),)
        self.cut_ties = self._cut_ties(self.model)
        self.shares_ties, self.settles_ties = bool(self.cut_ties), self._settled(self.model) > 0
        if question.share_ties:
            self._share_ties()
        for model in {self.model.label: self.model, self.base.label: self.base}.values():
            self._warn_about(model)

    @property
    def name(self) -> str:
        return f"the top {self.last:,}" if self.first == 1 else f"ranks {self.first:,} to {self.last:,}"

    @property
    def title(self) -> str:
        against = f", against {self.base.label}" if self.base != self.model else ""
        return f"{self.name} of {self.model.label}{against}"

    @property
    def everyone(self) -> str:
        ties = "".join(
            f" WHEN score = {quoting.number(tie.score)} THEN {quoting.number(tie.inside / tie.size)}"
            for tie in self.cut_ties
        )
        facts = self.model.facts
        model, base = self.run.scan(self.model.file), self.run.scan(self.base.file)
        # To lose one's rank is to fall below all who have one. Left out, such nodes would hide the harm.
        now = f"coalesce(rank, greatest(base_rank, {facts['scored'] + 1}))"
        then = f"coalesce(base_rank, greatest(rank, {self.base.facts['scored'] + 1}))"
        return f"""
            SELECT *,
                coalesce(rank BETWEEN {self.first} AND {self.last}, false) AS selected,
                coalesce(base_rank BETWEEN {self.first} AND {self.last}, false) AS base_selected,
                CASE WHEN score IS NULL THEN 0 {ties} ELSE selected::DOUBLE END AS chance_selected,
                {COHORTS[self.cohort]} AS in_cohort,
                CASE WHEN coalesce(rank, base_rank) IS NOT NULL THEN {then} - {now} END AS places_gained,
                {"NULL" if facts["ascending"] or facts["lowest"] < 0 else "score"} AS shareable_score
            FROM {self.run.scan("subjects")}
            POSITIONAL JOIN (SELECT score, rank FROM {model})
            POSITIONAL JOIN (SELECT score AS base_score, rank AS base_rank FROM {base})
        """

    def worth_showing(self, measure: Measure) -> bool:
        if measure.name in ("individual_bias", "bias_cut") and (
            self.model.facts["individual_bias"] is None or self.question.withheld
        ):
            return False
        if measure == measures.UNRANKED:
            return bool(self.model.facts["scored"] < self.run.manifest.subjects)
        if measure.name in AGAINST_THE_BASE:
            return self.model != self.base
        return measure != measures.EXPECTED_SELECTED or bool(self.cut_ties)

    def worth_comparing(self, measure: Measure) -> bool:
        return measure.name not in ("promoted", "demoted", "unchanged") and self.worth_showing(measure)

    def refuse_empty_rule(self, measure: Measure, place: str, *, against_base: bool) -> None:
        if against_base and measure.name in AGAINST_THE_BASE:
            raise EvenhandError(
                f"{place}: {measure.name} already goes by the base. Compare it with a number, or put the"
                " rule on selection_rate."
            )
        if measure.name in AGAINST_THE_BASE and self.model == self.base:
            raise EvenhandError(
                f"{place} would compare {self.model.label} with itself. Build the audit with the ranker in"
                f" use as well, and name that with {option('base')}."
            )
        if self.last - self.first + 1 == self.run.manifest.subjects and measure.name in OF_THE_SELECTED:
            raise EvenhandError(
                f"{place} could not fail, since every node is selected. Give {option('top')} the number of places that"
                " people see."
            )

    def remarks_on(self, summaries: Mapping[str, Mapping[str, Any]]) -> list[str]:
        return summary.tensions(self, summaries)

    def summarise(self, cells: Cells) -> dict[str, Any]:
        return summary.summarise(self, cells)

    def without_ties(self, measure: Measure) -> Measure:
        return _with_ties_shared(measure)

    def rate_words(self, measure: Measure) -> RateWords | None:
        if measure.name != SELECTION_RATE.name:
            return None
        ties = ", with tied places shared out" if self.cut_ties else ""
        return RateWords(f"are in {self.name}{ties}")

    def aside(self, cells: Cells, measure: Measure, group: int) -> str:
        if measure.name != SELECTION_RATE.name:
            return ""
        tally, among = cells[measure], f"those in {self.name}"
        if self.question.withheld:
            population = "the nodes shown"
        elif self.question.where:
            population = "the nodes that the filter keeps"
        else:
            population, among = "all nodes", self.name
        return (
            f"They are {percent(float(tally.count[group] / self.size))} of {population}, and"
            f" {percent(float(tally.total[group] / tally.total.sum()))} of {among}."
        )

    def changes(self, cells: Cells) -> list[Finding]:
        return changes.changes(self, cells)

    def _take_no_favour_for_granted(self) -> None:
        """Those outside a range that does not start at the top may be above it."""
        if self.last == self.run.manifest.subjects:
            harm: Literal["high"] | None = "high"
            meaning = "are the bottom of the ranking, so a group that fills them is worse off"
        else:
            harm = None
            meaning = "have nodes both above and below them, so to be there is neither a favour nor a harm"
        self.measures = tuple(_with_harm(measure, harm) for measure in self.measures)
        self.default_measure = _with_harm(self.default_measure, harm)
        self.warnings.append(
            f"{self.name.capitalize()} {meaning}. The impact ratio is still each group's rate over the"
            " highest, so here a low one shows no harm."
        )

    def _share_ties(self) -> None:
        self.measures = tuple(map(_with_ties_shared, self.measures))
        self.default_measure = _with_ties_shared(self.default_measure)

    def _settled(self, model: Model) -> int:
        return sum(self.first <= rank <= self.last for rank in model.facts.get("settled_ties", ()))

    def _range(self) -> tuple[int, int]:
        top, ranks, ranked = self.question.top, self.question.ranks, self.model.facts["scored"]
        if top is not None and ranks is not None:
            raise EvenhandError(
                f"{option('top')} and {option('ranks')} both set the selection. Give one of them."
            )
        if top is not None and top < 1:
            raise EvenhandError(f"{option('top', top)}: give a whole number, 1 or more.")
        first, last = 1, top or DEFAULT_TOP
        if ranks is not None:
            ends = [end.strip() for end in ranks.split(":")]
            first, last = map(int, ends) if len(ends) == 2 and all(map(str.isdecimal, ends)) else (0, 0)
            if not 1 <= first <= last:
                raise EvenhandError(
                    f"{option('ranks', ranks)}: give the first and last rank from 1, like 11:40."
                )
            if first > ranked:
                raise EvenhandError(
                    f"{option('ranks', ranks)}: the last rank is {ranked:,}. Start at or before it."
                )
        if last > ranked:
            self.warnings.append(
                f"{self.model.label} ranks only {counted(ranked, 'node')}, so the selection ends there."
            )
        return first, min(last, ranked)

    def _cut_ties(self, model: Model) -> list[CutTie]:
        file = self.run.scan(model.file)
        sql = f"""
            SELECT score, min(rank) AS first, max(rank) AS last,
                count(*) FILTER (rank BETWEEN {self.first} AND {self.last}) AS inside
            FROM {file}
            WHERE score IN (SELECT score FROM {file} WHERE rank IN ({self.first}, {self.last}) AND tied > 1)
            GROUP BY score HAVING inside < count(*) ORDER BY first
        """
        return self.run.remember(sql, lambda: [CutTie(**row) for row in self.run.query(sql).to_pylist()])

    def _warn_about(self, model: Model) -> None:
        if unscored := self.run.manifest.subjects - model.facts["scored"]:
            self.warnings.append(
                f"{model.label} has no score for {counted(unscored, 'node')}. They count as not selected,"
                " and in the shift as below all the others."
            )
        if (settled := self._settled(model)) > 1:
            self.warnings.append(
                f"{settled:,} of the nodes that {model.label} selects are tied in {model.facts['base']}, and"
                " the order of the node table chose among them. If that table is sorted, its order can make"
                " a finding."
            )
        for tie in self._cut_ties(model):
            remedy = " The expected count is what a random order would give." if model == self.model else ""
            self.warnings.append(
                f"The selection cuts through a tie in {model.label}: ranks {tie.first:,} to {tie.last:,}"
                f" share one score, and the order of the node table picked {tie.inside:,} of those"
                f" {tie.size:,}.{remedy}"
            )
