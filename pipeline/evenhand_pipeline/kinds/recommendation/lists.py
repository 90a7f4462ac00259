"""Lists, or scored candidates, that another system made."""

import re
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.kinds.recommendation.catalogue import in_natural_order
from evenhand_pipeline.kinds.recommendation.columns import Chosen
from evenhand_pipeline.kinds.recommendation.history import History
from evenhand_pipeline.kinds.recommendation.scored import EMPTY, Scored, holds, repeats
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.subjects import examples
from evenhand_pipeline.reading.table import Table
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers
from evenhand_warehouse.wording import counted

RANKS, SCORES = ("rank", "position"), ("score", "prediction")
# Scores that leave out more held-out items than this were cut to the top, and would flatter the AUC.
MAX_UNSCORED = 0.1


@dataclass(frozen=True, eq=False)
class Imported:
    """Each user's rows in order, from `starts[user]` on."""

    label: str
    starts: Integers
    items: Integers  # past the catalogue's, places in `strays`
    standings: Floats  # falling along a list, and equal within a tie
    scores: Floats | None
    strays: pa.Array
    candidates: bool  # its scores cover the held-out items, so it has an AUC

    def ranked(self, users: Integers) -> Scored:
        """These users' rows, scored by their order."""
        return self._batch(users, self.standings)

    def distinct(self, users: Integers) -> Scored:
        """These users' rows with their own scores, and each item only once."""
        scored = self._batch(users, self.standings if self.scores is None else self.scores)
        return scored.among(~repeats(scored.items))

    def _batch(self, users: Integers, scores: Floats) -> Scored:
        counts = np.diff(self.starts)[users]
        places = np.arange(max(counts.max(), 1))
        there = places < counts[:, None]
        rows = np.where(there, self.starts[users, None] + places, 0)
        return Scored(users, np.where(there, self.items[rows], EMPTY), np.where(there, scores[rows], -np.inf))


def read_lists(
    table: Table, name: str | None, history: History, chosen: Chosen, k: int, notes: Notes
) -> list[Imported]:
    users, items = (
        casts.as_ids(chosen.key(table, role), noun) for role, noun in (("id", "user"), ("item", "item"))
    )
    rank, score, model = (table.usual_column(names) for names in (RANKS, SCORES, ["model"]))
    if not (rank or score):
        raise EvenhandError(
            f"{table.name} has no column called rank or score. Rename one of: {listing(table.names)}."
        )
    ranks, scores = (
        None if column is None else casts.as_numbers(column, column.name.lower(), "Give every row one.")
        for column in (rank, score)
    )
    notes.extend(table.notes)
    stem = re.sub(r"(\.[A-Za-z]\w*){1,2}$", "", PurePath(table.name).name).replace("the lists table", "lists")
    labels = casts.as_ids(model, "model") if model else pa.repeat(pa.scalar(name or stem), len(table))
    found = []
    for label in pc.unique(labels).to_pylist():
        rows = np.flatnonzero(pc.equal(labels, label).to_numpy(zero_copy_only=False))
        place = f'{table.name}, model "{label}"' if model else table.name
        own = (None if values is None else values[rows] for values in (ranks, scores))
        found.append(
            _model(label, place, users.take(rows), items.take(rows), *own, history=history, k=k, notes=notes)
        )
    return found


def _model(
    label: str,
    place: str,
    users: pa.Array,
    items: pa.Array,
    ranks: Floats | None = None,
    scores: Floats | None = None,
    *,
    history: History,
    k: int,
    notes: Notes,
) -> Imported:
    catalogue = history.catalogue.ids
    _refuse_strangers(place, "user", users, history.users.take(history.evaluated), "has held-out items")
    _refuse_strangers(place, "item", items, catalogue, "is in the interactions or the catalogue")
    who = pc.index_in(users, history.users)
    if who.null_count:
        strangers = pc.unique(users.filter(who.is_null()))
        notes.add(
            f"{place}: the lists of {counted(len(strangers), 'unknown user')} were left out:"
            f" {examples(strangers)}."
        )
    strays = pc.unique(items.filter(pc.invert(pc.is_in(items, catalogue))))
    strays = strays.take(in_natural_order(strays))
    everything = pa.concat_arrays([catalogue, strays])
    what, who = pc.index_in(items, everything).to_numpy(), who.fill_null(-1).to_numpy()
    keys = [what, *([] if scores is None else [-scores]), *([] if ranks is None else [ranks]), who]
    order = np.lexsort(keys)[int((who < 0).sum()) :]
    who, what, scores = who[order], what[order], None if scores is None else scores[order]
    ranks = None if ranks is None else ranks[order]
    starts = np.searchsorted(who, np.arange(len(history.users) + 1))
    if ranks is not None:
        _refuse_stacked_models(place, who, ranks, scores=scores)
    if scores is not None and ((np.diff(scores) > 0) & (np.diff(who) == 0)).any():
        notes.add(f"{place}: its scores are not in the order of its ranks, so only the ranks are used.")
        scores = None

    pairs = np.unique(who.astype(np.int64) << 32 | what)
    if len(pairs) < len(who):
        notes.add(
            f"{place}: {counted(len(who) - len(pairs), 'row repeats', 'rows repeat')} an item in a list. It"
            f" keeps its places, and earns once."
        )
    places = np.arange(len(who)) - starts[who]
    shown = places < k
    ties = _number_runs(who, ranks, scores)
    if ranks is not None and (skipping := _users_who_skip_ranks(who, ranks, places, shown)):
        notes.add(
            f"{place}: the ranks skip numbers for {counted(skipping, 'user')}, and their items moved up. If"
            f" rows were filtered out, that flatters the model."
        )
    if seen := int(holds(history.training, who[shown], what[shown, None]).sum()):
        notes.add(f"{place}: {counted(seen, 'listed item')} from the user's own history stayed in the lists.")
    lengths, held = np.diff(starts), np.diff(history.held_out.indptr)
    covered = (
        holds(history.held_out, pairs >> 32, (pairs & 0xFFFFFFFF)[:, None]).sum() / held[lengths > 0].sum()
    )
    _check_hits(place, pc.unique(items), catalogue.take(np.unique(history.held_out.indices)), history, notes)
    unseen = len(catalogue) - np.diff(history.training.indptr)
    beyond_top = (lengths > k).any() or (lengths >= unseen)[lengths > 0].all()
    candidates = bool(scores is not None and beyond_top and covered >= 1 - MAX_UNSCORED)
    return Imported(
        label=label,
        starts=starts,
        items=what.astype(np.int64),
        standings=-ties.astype(float),
        scores=scores,
        strays=strays,
        candidates=candidates,
    )


def _number_runs(who: Integers, *keys: Floats | None) -> Integers:
    """Numbers the runs of sorted rows that have one user and equal keys."""
    starts = np.diff(who, prepend=-1) != 0
    for key in keys:
        if key is not None:
            starts |= key != np.roll(key, 1)
    return np.asarray(np.cumsum(starts) - 1)


def _users_who_skip_ranks(who: Integers, ranks: Floats, places: Integers, shown: Flags) -> int:
    """A tie may have the rank of any of its places, so only one beyond its last has skipped."""
    ties = _number_runs(who, ranks)
    last_places = places[np.cumsum(np.bincount(ties)) - 1][ties]
    return len(np.unique(who[shown & (ranks - last_places > 1)]))


def _refuse_stacked_models(place: str, who: Integers, ranks: Floats, *, scores: Floats | None) -> None:
    """Refuses lists in which many ranks repeat, unless the scores or the numbering show them to be ties."""
    repeated = (np.diff(ranks) == 0) & (np.diff(who) == 0)
    if repeated.sum() <= max(len(who) / 3, 10):
        return
    if scores is not None and (np.diff(scores)[repeated] == 0).all():
        return
    if not _numbered_as_ties(who, ranks):
        raise EvenhandError(
            f"{place}: most of its ranks are given twice to a user. If it holds several models, call their"
            " column model. If they are ties, number them like 1, 1, 3, 3, or give them equal scores."
        )


def _numbered_as_ties(who: Integers, ranks: Floats) -> bool:
    """Whether every tie has the first, the last or the mean of its places, counted from 0 or from 1."""
    ties = _number_runs(who, ranks)
    list_starts = np.searchsorted(who, who)
    first = np.searchsorted(ties, ties) - list_starts
    last = first + np.bincount(ties)[ties] - 1
    for places in (first, last, (first + last) / 2):
        if np.array_equal(ranks, places) or np.array_equal(ranks, places + 1):
            return True
    return False


def _check_hits(place: str, listed: pa.Array, held: pa.Array, history: History, notes: Notes) -> None:
    if pc.is_in(listed, held).true_count:
        return
    said = (
        f"{place}: none of its items {examples(listed)} is held out by anyone {examples(held)}, so every"
        " user scores 0."
    )
    if history.strange_test:
        raise EvenhandError(f"{said} Spell the ids of {option('test')} alike.")
    notes.add(said)


def _refuse_strangers(place: str, noun: str, ids: pa.Array, known: pa.Array, condition: str) -> None:
    if not pc.is_in(ids, known).true_count:
        raise EvenhandError(
            f"{place}: none of its {noun}s {examples(pc.unique(ids))} {condition}; those are like"
            f" {examples(known)}. Spell the ids alike, or choose their column with"
            f" {option('id' if noun == 'user' else noun)}."
        )
