"""Makes and measures every user's lists, a batch of users at a time, so that memory stays flat."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand_pipeline import cluster, progress
from evenhand_pipeline.kinds.recommendation.batches import Batch, FittedBatches, ImportedBatches
from evenhand_pipeline.kinds.recommendation.choosing import Family, NamedModel
from evenhand_pipeline.kinds.recommendation.history import History
from evenhand_pipeline.kinds.recommendation.models.imported import Imported
from evenhand_pipeline.kinds.recommendation.models.own import OwnRecommender
from evenhand_pipeline.kinds.recommendation.models.recommender import Recommender, Rerank, Reranker
from evenhand_pipeline.kinds.recommendation.request import RecommendRequest
from evenhand_pipeline.kinds.recommendation.scored import BATCH_ENTRIES
from evenhand_pipeline.kinds.recommendation.ties import Contenders
from evenhand_pipeline.kinds.recommendation.user_measures import Judge
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.statistics.tally import Flags, Floats

# What ties may do to a measure and still be negligible: to the sum over all users, and to their mean.
NEGLIGIBLE_SUM = 0.1  # which keeps any group of 20 from moving by more than 0.005
NEGLIGIBLE_MEAN = 0.0001
# Only these decide that, so that adding a measure changes none of the others.
DECIDING = ("ndcg", "mrr", "hit_rate", "diversity", "popularity", "popularity_lift")


@dataclass(frozen=True)
class Reranking:
    """A re-ranker that is ready to run, and the users whose lists it changes."""

    rerank: Rerank
    users: Flags


@dataclass(frozen=True, kw_only=True)
class Served:
    """What one model gives the users with held-out items. Each array has a row for each.

    Attributes:
        lists: Their k items, padded with EMPTY.
        measures: Each measure, by name.
        tied: Whether items tie for a place in the user's list, before any re-ranking.
        in_order_of_ids: The measures if ties were settled by the items' ids.
        goes_by_ids: Whether `measures` go by the ids too, since ties make next to no difference.
    """

    lists: Any
    measures: dict[str, Floats]
    tied: Flags
    in_order_of_ids: dict[str, Floats]
    goes_by_ids: bool = False


def serve(
    family: Family, *, rerankings: Mapping[str, Reranking], judge: Judge, request: RecommendRequest
) -> dict[str, Served]:
    """Scores the users with a family's source, and returns what each member gives them, by label.

    Args:
        family: The source, and the models that use its scores.
        rerankings: Those of the audit's re-rankers, by label.
        judge: Measures the lists.
        request: Gives the length of a list, any sampling and the seed.
    """
    source = family.source
    place = source.place
    labels = [member.label for member in family.members]
    with _blaming(place):
        batches = _batches_of(source, judge.history, request)

    def serve_block(block: slice) -> dict[str, Served]:
        with _blaming(place):
            batch = batches.batch(block)
        base = _judged(batch, judge)
        served = {}
        for label in labels:
            if label in rerankings:
                served[label] = _reranked(base, batch, reranking=rerankings[label], judge=judge)
            else:
                served[label] = base
        return served

    entries_per_user = max(batches.width, request.k**2)  # diversity looks at each pair in a list
    size = max(BATCH_ENTRIES // entries_per_user, 1)
    blocks = [slice(start, start + size) for start in range(0, len(judge.history.evaluated), size)]
    is_safe_in_threads = not isinstance(source.model, OwnRecommender)
    parts = []
    for part in cluster.mapped(serve_block, blocks, threads=is_safe_in_threads):
        parts.append(part)
        progress.report(f"Scoring with {source.label}", len(parts) / len(blocks))

    joined = {}
    for label in labels:
        joined[label] = _joined([part[label] for part in parts])
    return joined


def _batches_of(
    source: NamedModel, history: History, request: RecommendRequest
) -> ImportedBatches | FittedBatches:
    if isinstance(source.model, Imported):
        return ImportedBatches(history=history, k=request.k, seed=request.seed, model=source.model)
    assert not isinstance(source.model, Reranker)
    progress.report(f"Training {source.label}")
    score = source.model.fit(history, request.seed)
    return FittedBatches(
        history=history,
        k=request.k,
        seed=request.seed,
        score=score,
        sampled_items=request.sampled_items,
        suggests_zeros=not isinstance(source.model, Recommender) or source.model.suggests_zeros,
    )


def _judged(batch: Batch, judge: Judge) -> Served:
    contenders = batch.contenders
    measures = judge.measure(contenders)
    tied = contenders.tied_users
    in_order_of_ids = measures
    if tied.any():
        in_order_of_ids = judge.measure(contenders.in_order_of_ids())
    return Served(
        lists=contenders.lists.astype(np.int32),
        measures=measures | {"auc": batch.auc},
        tied=tied,
        in_order_of_ids=in_order_of_ids,
    )


def _reranked(base: Served, batch: Batch, *, reranking: Reranking, judge: Judge) -> Served:
    """Re-ranks the order that was drawn. Users outside its filter keep the base's measures."""
    users = batch.contenders.users
    is_changed = reranking.users[users]
    lists = base.lists.copy()
    if is_changed.any():
        lists[is_changed] = reranking.rerank(batch.candidates().of_users(is_changed))
    measures = {}
    in_order_of_ids = {}
    for name, values in judge.measure(Contenders.of_lists(users, lists)).items():
        measures[name] = np.where(is_changed, values, base.measures[name])
        in_order_of_ids[name] = np.where(is_changed, values, base.in_order_of_ids[name])
    measures["auc"] = np.full(len(users), np.nan)
    return Served(lists=lists, measures=measures, tied=base.tied, in_order_of_ids=in_order_of_ids)


def _joined(parts: Sequence[Served]) -> Served:
    """Joins one model's batches. Where ties hardly matter, its measures are as other tools give them."""
    measures = _concatenated([part.measures for part in parts])
    in_order_of_ids = _concatenated([part.in_order_of_ids for part in parts])
    goes_by_ids = all(
        _is_negligible(measures[name], values) for name, values in in_order_of_ids.items() if name in DECIDING
    )
    if goes_by_ids:
        measures |= in_order_of_ids
    return Served(
        lists=np.vstack([part.lists for part in parts]),
        measures=measures,
        tied=np.concatenate([part.tied for part in parts]),
        in_order_of_ids=in_order_of_ids,
        goes_by_ids=goes_by_ids,
    )


def _concatenated(parts: Sequence[dict[str, Floats]]) -> dict[str, Floats]:
    measures = {}
    for name in parts[0]:
        measures[name] = np.concatenate([part[name] for part in parts])
    return measures


def _is_negligible(averaged: Floats, in_order_of_ids: Floats) -> bool:
    differences = np.nan_to_num(np.abs(averaged - in_order_of_ids))
    return bool(differences.sum() < NEGLIGIBLE_SUM and differences.mean() < NEGLIGIBLE_MEAN)


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    """Begins any error that is raised meanwhile with the place of its model."""
    try:
        yield
    except EvenhandError as error:
        first_line, *other_lines = error.lines
        raise type(error)(f"{place}: {first_line}", *other_lines) from error
