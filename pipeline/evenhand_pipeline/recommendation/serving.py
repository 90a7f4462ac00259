"""Makes and measures every user's lists, a batch of users at a time, so that memory stays flat."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand_pipeline import cluster, progress
from evenhand_pipeline.recommendation.choosing import Family, Named
from evenhand_pipeline.recommendation.history import History
from evenhand_pipeline.recommendation.lists import Imported
from evenhand_pipeline.recommendation.models.own import OwnRecommender
from evenhand_pipeline.recommendation.models.recommender import Rerank, Reranker
from evenhand_pipeline.recommendation.scored import BATCH_ENTRIES, Scored, holds
from evenhand_pipeline.recommendation.user_measures import Judge
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.statistics.tally import Flags, Floats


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


@dataclass(frozen=True)
class _Batch:
    lists: Any
    auc: Floats
    candidates: Callable[[], Scored]


def serve(
    family: Family, changes: Mapping[Named, Change], judge: Judge, protocol: Protocol
) -> dict[Named, Served]:
    history, source = judge.history, family.source
    users, k = history.evaluated, protocol.k
    with _blaming(source):
        if isinstance(source.model, Imported):
            width, make = int(np.diff(source.model.starts).max()), _imported(source.model, history, k)
        else:
            width, make = len(history.counts), _fitted(source, history, protocol)

    def work(block: slice) -> list[tuple[Any, dict[str, Floats]]]:
        with _blaming(source):
            batch = make(block)
        found = []
        for member in family.members:
            lists, auc = batch.lists, batch.auc
            if change := changes.get(member):
                lists, auc, own = lists.copy(), np.full(len(lists), np.nan), change.users[users[block]]
                if own.any():
                    lists[own] = change.rerank(batch.candidates().of_users(own))
            found.append((lists.astype(np.int32), judge.measure(users[block], lists) | {"auc": auc}))
        return found

    size = max(BATCH_ENTRIES // max(width, k * k), 1)
    blocks, parts = [slice(start, start + size) for start in range(0, len(users), size)], []
    # The user's own model need not be safe in threads.
    for part in cluster.mapped(work, blocks, threads=not isinstance(source.model, OwnRecommender)):
        parts.append(part)
        progress.report(f"Scoring with {source.label}", len(parts) / len(blocks))
    return {
        member: Served(
            np.vstack([lists for lists, _ in found]),
            {name: np.concatenate([measures[name] for _, measures in found]) for name in found[0][1]},
        )
        for member, found in zip(family.members, zip(*parts, strict=True), strict=True)
    }


def _imported(model: Imported, history: History, k: int) -> Callable[[slice], _Batch]:
    def make(block: slice) -> _Batch:
        users = history.evaluated[block]
        auc = np.full(len(users), np.nan)
        if model.candidates:
            scored = model.distinct(users)
            held = holds(history.held_out, users, scored.items) & (scored.scores > -np.inf)
            auc = scored.auc(held, np.diff(history.held_out.indptr)[users] - held.sum(axis=1))
        return _Batch(model.batch(users, k).top(k).items, auc, lambda: model.distinct(users))

    return make


def _fitted(source: Named, history: History, protocol: Protocol) -> Callable[[slice], _Batch]:
    assert not isinstance(source.model, Imported | Reranker)
    progress.report(f"Training {source.label}")
    score = source.model.fit(history, protocol.seed)

    def make(block: slice) -> _Batch:
        users = history.evaluated[block]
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
        return _Batch(scored.top(protocol.k).items, scored.auc(held, barred), lambda: scored)

    return make


@contextmanager
def _blaming(named: Named) -> Iterator[None]:
    try:
        yield
    except EvenhandError as error:
        raise type(error)(f"{named.place}: {error}") from error
