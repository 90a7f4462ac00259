"""What a reader must know of figures from many ranked lists, and the rules that they cannot judge."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.kinds.queries import by_query, summary
from evenhand_warehouse.kinds.queries.facts import ModelFacts
from evenhand_warehouse.kinds.queries.measures import (
    IMPACT_RATIO,
    MIN_SKEW,
    NDCG,
    NDKL,
    RELATIVE_EXPOSURE,
    TOP_KEPT,
)
from evenhand_warehouse.kinds.queries.places import Places
from evenhand_warehouse.measures.common import GAP
from evenhand_warehouse.measures.comparison import WITHIN_RATIO
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.manifest import Attribute
from evenhand_warehouse.wording import counted

MIN_SHARE_WORTH_A_WARNING = 0.1  # of the queries
# Sets of measures, by name. The first go by who is in the top, whatever their order there.
OF_PLACES = {"selected", "selection_rate", "representation", "impact_ratio", "lowest_impact_ratio"}
OF_THE_TOP = {*OF_PLACES, "min_skew", "top_kept"}
# A pool only shares these out among its candidates.
SHARED_OUT = {
    *OF_PLACES,
    "exposure",
    "exposure_share",
    "relative_exposure",
    "exposure_for_relevance",
    "relative_pairwise_accuracy",
    "ndkl",
    "min_skew",
}


class Lists(NamedTuple):
    """Counts of what a question keeps.

    Attributes:
        queries: How many there are.
        whole: Those whose top is their whole pool.
        cut_ties: Those whose top ends inside a tie.
        unranked: The rows that have no rank.
    """

    queries: int
    whole: int
    cut_ties: int
    unranked: int

    @classmethod
    def of(cls, results: Places) -> "Lists":
        by_pool = results.sql(
            """
            bool_or(places = pool_size) AS is_whole,
            bool_or(first <= places AND last > places) AS cuts_a_tie,
            count(*) - count(rank) AS unranked
            """,
            "GROUP BY pool",
        )
        sql = f"""
            SELECT count(*), count(*) FILTER (is_whole), count(*) FILTER (cuts_a_tie),
                coalesce(sum(unranked), 0)::BIGINT
            FROM ({by_pool})
        """
        run = results.run
        return run.remember(sql, lambda: cls(*(column[0].as_py() for column in run.query(sql).columns)))

    def among_all(self, some: int) -> str:
        """Returns a number of the queries among all of them."""
        if some == self.queries:
            return "every query"
        return f"{some:,} of the {self.queries:,} queries"


def about_a_cut_log(cut_at: int) -> str:
    return (
        f"The log may hold only the first {counted(cut_at, 'result')} of each query. If so, the figures show"
        " how those were ordered, and say nothing of who was left off the lists."
    )


def about_a_reranker(results: Places) -> str:
    """Returns a warning for a reader who did not choose the re-ranker, and may take it for the log."""
    logged = results.model
    while base := ModelFacts.of(logged).base:
        logged = results.run.model(base, option("model"))
    return (
        f"No model was named, so these figures are for the last, “{results.model.label}”. It re-ranks the"
        f" lists of “{results.model_facts.base}”, and its order is not one that was logged. For the logged"
        f" order, give {option('model', logged.label)}."
    )


def about_the_lists(results: Places) -> list[str]:
    """Returns the warnings that hold whatever the groups are."""
    lists = Lists.of(results)
    label = results.model.label
    warnings = []
    if results.question.top is None:
        warnings.append(
            f"The figures are for {results.name} of each list. Set {option('top')} to the number of places"
            " that people see."
        )
    if lists.whole and lists.whole >= MIN_SHARE_WORTH_A_WARNING * lists.queries:
        warnings.append(
            f"In {lists.among_all(lists.whole)}, the whole pool is in {results.name}. No group can miss a"
            f" place there, so a gap in places is hidden or looks smaller than it is. Lower {option('top')},"
            f" or test the order with {option('measure', RELATIVE_EXPOSURE.name)}."
        )
    if lists.cut_ties:
        warnings.append(
            f"In {lists.among_all(lists.cut_ties)}, “{label}” ties candidates for the last of the places that"
            " count. They share those places equally, and NDKL and MinSkew take them in a random order. Any"
            " bias in how ties were broken for display is not measured."
        )
    if lists.unranked:
        warnings.append(
            f"“{label}” gives no rank to {results.rows_in_words(lists.unranked)}. They stay in their pools,"
            " with no place and no exposure."
        )
    return warnings


def about_the_groups(results: Places, attributes: Sequence[Attribute]) -> list[str]:
    """Returns warnings of figures that say less than they seem to, for the groups of these attributes."""
    warnings = []
    if _describe_whole_pools(results, attributes):
        names = listing(attribute.name for attribute in attributes)
        warnings.append(
            f"All of a query's candidates have the same {names}, so each such group gets just its share. Add"
            " an attribute of the candidates."
        )
    elif attributes:
        warnings += _about_skews(results, by_query.skews_by(results, results.partitions_by(attributes)))
    return warnings + _about_ndcg(results)


def _about_skews(results: Places, skews: by_query.Skews) -> list[str]:
    if not skews.has_rivals:
        return []
    warnings = []
    if skews.ndkl_is_fixed:
        names = "NDKL and MinSkew say" if skews.min_skew_is_fixed else "NDKL says"
        warnings.append(
            f"{names} nothing here: with these groups in {results.name}, any order of the pools gives the"
            " same figure. Go by the groups' places."
        )
    elif skews.min_skew_is_fixed and Lists.of(results).whole < Lists.of(results).queries:
        warnings.append(
            f"MinSkew says nothing here: with these groups in {results.name}, any order of the pools gives"
            " the same figure."
        )
    if summary.ndkl_flatters(skews):
        warnings.append(
            f"NDKL is lower than by chance for “{results.model.label}”, but MinSkew is worse. Favouring the"
            " largest group can lower NDKL, so that is no sign of fairness. Go by the groups' places."
        )
    measured = int(np.count_nonzero(skews.places))
    alone = int(np.count_nonzero(skews.places[skews.groups == 1]))
    if alone >= MIN_SHARE_WORTH_A_WARNING * measured:
        warnings.append(
            f"In {alone:,} of {measured:,} queries, all the candidates are in one group. Their NDKL and"
            " MinSkew are 0, which pulls the averages toward 0."
        )
    if results.question.where and not results.has_whole_pools:
        warnings.append(
            "The filter keeps only part of each pool. A group's places are still set against its share of the"
            " whole pool, but NDKL and MinSkew compare only the candidates who are kept."
        )
    return warnings


def _about_ndcg(results: Places) -> list[str]:
    if not results.facts.has_relevance:
        return []
    lists = Lists.of(results)
    whole_lists = int(by_query.counts_whole(results).sum())
    reasons = {
        "the pool holds someone who is hidden": lists.queries - whole_lists,
        "nobody is known to be relevant": whole_lists - int(np.isfinite(by_query.ndcg(results)).sum()),
    }
    return [
        f"NDCG leaves out {lists.among_all(queries)}, where {reason}."
        for reason, queries in reasons.items()
        if queries
    ]


def _describe_whole_pools(results: Places, attributes: Sequence[Attribute]) -> bool:
    names = [attribute.name for attribute in attributes]
    return bool(names) and results.has_whole_pools and results.of_pools.issuperset(names)


def refuse_empty_rule(results: Places, measure: Measure, place: str, *, against_base: bool) -> None:
    """Refuses a rule whose verdict would be the same, however the model ordered the pools."""
    first_model = results.run.manifest.models[0]
    if measure.name == NDCG.name and not results.facts.has_relevance:
        raise EvenhandError(
            f"{place}: there is no NDCG, since this audit has no relevance. Build it again with"
            f" {option('relevance')} or {option('qrels')}, or put the rule on {TOP_KEPT.name}."
        )
    if measure.name == TOP_KEPT.name and against_base:
        raise EvenhandError(
            f"{place}: {TOP_KEPT.name} already goes by the first model, “{first_model.label}”. Compare it"
            " with a number."
        )
    if measure.name == TOP_KEPT.name and results.model == first_model:
        raise EvenhandError(
            f"{place} would compare “{first_model.label}” with itself, since {TOP_KEPT.name} goes by the"
            f" first model. Name another with {option('model')}."
        )

    judged = results.tested if measure.name in (GAP.name, WITHIN_RATIO.name) else measure
    lists = Lists.of(results)
    if lists.whole == lists.queries and judged.name in OF_THE_TOP:
        raise EvenhandError(
            f"{place} could not judge the model, since every candidate is in {results.name}. Give"
            f" {option('top')} the number of places that people see, or put the rule on"
            f" {RELATIVE_EXPOSURE.name}."
        )
    if judged.name in SHARED_OUT and _describe_whole_pools(results, results.asked_attributes):
        raise EvenhandError(
            f"{place} could not judge the model, since all of a query's candidates have the same"
            f" {listing(results.question.by)}. Add an attribute of the candidates to {option('by')}."
        )
    if measure.name in (NDKL.name, MIN_SKEW.name):
        _refuse_a_fixed_skew(results, measure, place)


def _refuse_a_fixed_skew(results: Places, measure: Measure, place: str) -> None:
    skews = by_query.skews_by(results, results.partitions_by(results.asked_attributes))
    is_fixed = skews.ndkl_is_fixed if measure.name == NDKL.name else skews.min_skew_is_fixed
    if skews.has_rivals and is_fixed:
        raise EvenhandError(
            f"{place} could not judge the model: with these groups in {results.name}, any order of the pools"
            f" gives the same {measure.name}. Put the rule on {IMPACT_RATIO.name}."
        )
