"""Makes and measures every user's lists, a batch of users at a time, so that memory stays flat."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand_pipeline import cluster, progress
from evenhand_pipeline.kinds.recommendation.choosing import Family, Named
from evenhand_pipeline.kinds.recommendation.history import History
from evenhand_pipeline.kinds.recommendation.lists import Imported
from evenhand_pipeline.kinds.recommendation.models.own import OwnRecommender
from evenhand_pipeline.kinds.recommendation.models.recommender import Rerank, Reranker
from evenhand_pipeline.kinds.recommendation.scored import BATCH_ENTRIES, Scored, holds
from evenhand_pipeline.kinds.recommendation.ties import Contenders, Lots
from evenhand_pipeline.kinds.recommendation.user_measures import Judge
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.statistics.tally import Flags, Floats

# What ties may do to a measure and still be negligible: to the sum over all users, and to their mean.
# The first keeps any group of 20 from moving by more than 0.005.
NEGLIGIBLE_SUM, NEGLIGIBLE_MEAN = 0.1, 0.0001


@dataclass(frozen=True)
class Protocol:
    k: int
    negatives: int | None  # sampled for each user, in place of the whole catalogue
    seed: int


@dataclass(frozen=True)
class Change:
    rerank: Rerank
    users: Flags


@dataclass(frozen=True)
class Served:
    """A row for each user with held-out items."""

    lists: Any
    measures: dict[str, Floats]
    tied: Flags  # items tie for a place in the user's list, before any re-ranking
    in_order_of_ids: dict[str, Floats]  # the measures if ties were settled that way
    goes_by_ids: bool = False


@dataclass(frozen=True)
class _Batch:
    contenders: Contenders
    auc: Floats
    candidates: Callable[[], Scored]  # with their ties in the order that was drawn


def serve(
    family: Family, changes: Mapping[Named, Change], judge: Judge, protocol: Protocol
) -> dict[Named, Served]:
    history, source = judge.history, family.source
    users, k = history.evaluated, protocol.k
    with _blaming(source):
        if isinstance(source.model, Imported):
            width, make = int(np.diff(source.model.starts).max()), _imported(source.model, history, protocol)
        else:
            width, make = len(history.counts), _fitted(source, history, protocol)

    def work(block: slice) -> list[Served]:
        with _blaming(source):
            batch = make(block)
        served = _judged(judge, batch.contenders, batch.auc)
        return [
            _reranked(served, batch, changes[member], judge) if member in changes else served
            for member in family.members
        ]

    size = max(BATCH_ENTRIES // max(width, k * k), 1)
    blocks, parts = [slice(start, start + size) for start in range(0, len(users), size)], []
    # The user's own model need not be safe in threads.
    for part in cluster.mapped(work, blocks, threads=not isinstance(source.model, OwnRecommender)):
        parts.append(part)
        progress.report(f"Scoring with {source.label}", len(parts) / len(blocks))
    by_member = zip(*parts, strict=True)
    return {member: _joined(batches) for member, batches in zip(family.members, by_member, strict=True)}


def _judged(judge: Judge, contenders: Contenders, auc: Floats) -> Served:
    measures, tied = judge.measure(contenders), contenders.tied_users
    return Served(
        lists=contenders.lists.astype(np.int32),
        measures=measures | {"auc": auc},
        tied=tied,
        in_order_of_ids=judge.measure(contenders.in_order_of_ids()) if tied.any() else measures,
    )


def _reranked(base: Served, batch: _Batch, change: Change, judge: Judge) -> Served:
    """Re-ranks the order that was drawn. Users whom the change is not for keep the base's measures."""
    users, lists = batch.contenders.users, base.lists.copy()
    changed = change.users[users]
    if changed.any():
        lists[changed] = change.rerank(batch.candidates().of_users(changed))
    own = judge.measure(Contenders.of_lists(users, lists))
    measures = {name: np.where(changed, values, base.measures[name]) for name, values in own.items()}
    return Served(
        lists=lists,
        measures=measures | {"auc": np.full(len(users), np.nan)},
        tied=base.tied,
        in_order_of_ids={name: np.where(changed, own[name], base.in_order_of_ids[name]) for name in own},
    )


def _joined(batches: Sequence[Served]) -> Served:
    """Joins one model's batches. Where ties hardly matter, its measures are as other tools give them."""
    measures = _concatenated([batch.measures for batch in batches])
    in_order_of_ids = _concatenated([batch.in_order_of_ids for batch in batches])
    negligible = all(_is_negligible(measures[name], values) for name, values in in_order_of_ids.items())
    return Served(
        lists=np.vstack([batch.lists for batch in batches]),
        measures=measures | in_order_of_ids if negligible else measures,
        tied=np.concatenate([batch.tied for batch in batches]),
        in_order_of_ids=in_order_of_ids,
        goes_by_ids=negligible,
    )


def _concatenated(batches: Sequence[dict[str, Floats]]) -> dict[str, Floats]:
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}


def _is_negligible(averaged: Floats, in_order_of_ids: Floats) -> bool:
    differences = np.nan_to_num(np.abs(averaged - in_order_of_ids))
    return bool(differences.sum() < NEGLIGIBLE_SUM and differences.mean() < NEGLIGIBLE_MEAN)


def _lots(history: History, protocol: Protocol, block: slice) -> Lots:
    return Lots(protocol.seed, np.arange(len(history.evaluated))[block])


def _imported(model: Imported, history: History, protocol: Protocol) -> Callable[[slice], _Batch]:
    def make(block: slice) -> _Batch:
        users, lots = history.evaluated[block], _lots(history, protocol, block)
        auc = np.full(len(users), np.nan)
        if model.candidates:
            scored = model.distinct(users)
            held = holds(history.held_out, users, scored.items) & (scored.scores > -np.inf)
            auc = scored.auc(held, np.diff(history.held_out.indptr)[users] - held.sum(axis=1))
        ranked = model.ranked(users)

        def candidates() -> Scored:
            return model.distinct(users).reordered(np.lexsort((lots.draw_for(ranked), -ranked.scores)))

        return _Batch(Contenders.of(ranked, protocol.k, lots), auc, candidates)

    return make


def _fitted(source: Named, history: History, protocol: Protocol) -> Callable[[slice], _Batch]:
    assert not isinstance(source.model, Imported | Reranker)
    progress.report(f"Training {source.label}")
    score = source.model.fit(history, protocol.seed)

    def make(block: slice) -> _Batch:
        users, lots = history.evaluated[block], _lots(history, protocol, block)
        scores, seen = score(users), history.training[users].nonzero()
        held = history.held_out[users].astype(bool).toarray()
        scores[seen] = -np.inf
        held[seen] = False
        if protocol.negatives and protocol.negatives < scores.shape[1]:
            # From this block's place in one stream, so that every model meets the same negatives.
            stream = np.random.PCG64(protocol.seed).advance(block.start * scores.shape[1])
            draws = np.random.Generator(stream).random(scores.shape)
            draws[seen], draws[held] = 2, 2
            last = np.partition(draws, protocol.negatives - 1, axis=1)[:, protocol.negatives - 1, None]
            scores[(draws > last) & ~held] = -np.inf
        scored = Scored(users, np.broadcast_to(np.arange(scores.shape[1]), scores.shape), scores)
        barred = (held & (scores == -np.inf)).sum(axis=1)
        return _Batch(
            Contenders.of(scored, protocol.k, lots),
            scored.auc(held, barred),
            lambda: scored.reordered(np.argsort(lots.draw_for(scored))),
        )

    return make


@contextmanager
def _blaming(named: Named) -> Iterator[None]:
    try:
        yield
    except EvenhandError as error:
        raise type(error)(f"{named.place}: {error}") from error
