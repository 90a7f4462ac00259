"""Reads the lists that another system made, and says what is odd about them."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.kinds.recommendation.catalogue import in_natural_order
from evenhand_pipeline.kinds.recommendation.columns import KEY_ROLES, ids_of
from evenhand_pipeline.kinds.recommendation.history import History
from evenhand_pipeline.kinds.recommendation.links.friendships import Friendships
from evenhand_pipeline.kinds.recommendation.links.pairs import people_in_lists
from evenhand_pipeline.kinds.recommendation.models.imported import Imported
from evenhand_pipeline.kinds.recommendation.ranks import count_users_who_skip, look_stacked, number_ties
from evenhand_pipeline.kinds.recommendation.request import RecommendRequest
from evenhand_pipeline.kinds.recommendation.scored import holds, pair_keys
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.subjects import examples
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Floats, Integers, divide
from evenhand_warehouse.wording import counted

RANK_NAMES = ("rank", "position")
SCORE_NAMES = ("score", "prediction")
SUFFIXES = re.compile(r"(\.[A-Za-z]\w*){1,2}$")  # .csv.gz, but not the .5 of als_0.5
# Scores that leave out more held-out items than this were cut to the top, and would flatter the AUC.
MAX_UNSCORED = 0.1
UNKNOWN_USER = -1


@dataclass(frozen=True, kw_only=True)
class _Rows:
    """Rows of lists. Users and items are ids as they were read, and numbers once they are matched."""

    users: Any
    items: Any
    ranks: Floats | None
    scores: Floats | None

    @property
    def places(self) -> Integers:
        """Each row's place in its list, from 0, once the rows are sorted."""
        return np.asarray(np.arange(len(self.users)) - np.searchsorted(self.users, self.users))

    def take(self, rows: Integers) -> Self:
        ranks = None if self.ranks is None else self.ranks[rows]
        scores = None if self.scores is None else self.scores[rows]
        return replace(
            self, users=self.users.take(rows), items=self.items.take(rows), ranks=ranks, scores=scores
        )


def default_label(source: Any, table: Table) -> str:
    """Returns what to call lists that were given no name: their file's name, or else "lists"."""
    if isinstance(source, str | os.PathLike):
        return SUFFIXES.sub("", PurePath(table.name).name)
    return "lists"


def read_lists(
    table: Table, label: str, *, history: History, request: RecommendRequest, notes: Notes
) -> list[Imported]:
    """Returns a model for each value of the table's column `model`, or else one that is called `label`."""
    if isinstance(history, Friendships):
        users, items = people_in_lists(table, request)
    else:
        users, items = ids_of(table, "user", request), ids_of(table, "item", request)
    rank_column = table.usual_column(RANK_NAMES)
    score_column = table.usual_column(SCORE_NAMES)
    if rank_column is None and score_column is None:
        raise EvenhandError(
            f"{table.name} has no column called rank or score. Rename one of: {listing(table.names)}."
        )
    rows = _Rows(users=users, items=items, ranks=_numbers(rank_column), scores=_numbers(score_column))
    notes.extend(table.notes)

    model_column = table.usual_column(["model"])
    if model_column is None:
        return [_ListReader(table.name, history=history, k=request.k, notes=notes).read(label, rows)]
    labels = casts.as_ids(model_column, "model")
    models = []
    for model_label in pc.unique(labels).to_pylist():
        is_its_row = pc.equal(labels, model_label).to_numpy(zero_copy_only=False)
        reader = _ListReader(
            f'{table.name}, model "{model_label}"', history=history, k=request.k, notes=notes
        )
        models.append(reader.read(model_label, rows.take(np.flatnonzero(is_its_row))))
    return models


def _numbers(column: Column | None) -> Floats | None:
    if column is None:
        return None
    return casts.as_numbers(column, column.name.lower(), "Give every row one.")


@dataclass(frozen=True)
class _ListReader:
    """Matches one model's rows with the history. `place` begins each of its notes and errors."""

    place: str
    history: History
    k: int
    notes: Notes

    def read(self, label: str, written: _Rows) -> Imported:
        rows, strays = self._match(written)
        rows = self._check_order(_best_first(rows))
        self._note_gaps_in_ranks(rows)
        rows = self._deal_with_barred(rows)
        starts = np.searchsorted(rows.users, np.arange(len(self.history.users) + 1))
        _, distinct_rows = np.unique(pair_keys(rows.users, rows.items), return_index=True)
        if repeated := len(rows.users) - len(distinct_rows):
            self._note(
                f"{counted(repeated, 'row repeats', 'rows repeat')} an item in a list. It keeps its places,"
                " and earns once."
            )
        self._check_hits(pc.unique(written.items))
        return Imported(
            label=label,
            starts=starts,
            items=rows.items.astype(np.int64),
            standings=-number_ties(rows.users, rows.ranks, rows.scores).astype(float),
            scores=rows.scores,
            strays=strays,
            has_auc=self._has_auc(rows.take(distinct_rows), lengths=np.diff(starts)),
        )

    def _note(self, text: str) -> None:
        self.notes.add(f"{self.place}: {text}")

    def _match(self, written: _Rows) -> tuple[_Rows, pa.Array]:
        """Returns the rows with numbers for ids, and the items that are numbered after the catalogue's."""
        history = self.history
        catalogue = history.catalogue.ids
        evaluated = history.users.take(history.evaluated)
        self._require_any("user", written.users, known=evaluated, condition="has held-out items")
        self._require_any(
            "item", written.items, known=catalogue, condition="is in the interactions or the catalogue"
        )
        users = pc.index_in(written.users, history.users)
        if users.null_count:
            strangers = pc.unique(written.users.filter(users.is_null()))
            unknown = counted(
                len(strangers), f"unknown {history.words.user}", f"unknown {history.words.users}"
            )
            self._note(f"the lists of {unknown} were left out: {examples(strangers)}.")
        strays = pc.unique(written.items.filter(pc.invert(pc.is_in(written.items, catalogue))))
        strays = strays.take(in_natural_order(strays))
        items = pc.index_in(written.items, pa.concat_arrays([catalogue, strays]))
        return replace(
            written, users=users.fill_null(UNKNOWN_USER).to_numpy(), items=items.to_numpy()
        ), strays

    def _require_any(self, noun: str, ids: pa.Array, *, known: pa.Array, condition: str) -> None:
        if pc.is_in(ids, known).true_count:
            return
        if isinstance(self.history, Friendships):
            raise EvenhandError(
                f"{self.place}: none of the ids {examples(pc.unique(ids))} is that of a person"
                f" {examples(known)}. Spell the ids alike."
            )
        raise EvenhandError(
            f"{self.place}: none of its {noun}s {examples(pc.unique(ids))} {condition}; those are like"
            f" {examples(known)}. Spell the ids alike, or choose their column with {option(KEY_ROLES[noun])}."
        )

    def _check_order(self, rows: _Rows) -> _Rows:
        """Refuses several models' lists in one, and drops scores that disagree with the ranks."""
        if rows.ranks is not None and look_stacked(rows.users, rows.ranks, rows.scores):
            raise EvenhandError(
                f"{self.place}: most of its ranks are given twice to a user. If it holds several models, call"
                " their column model. If they are ties, number them like 1, 1, 3, 3, or give them equal"
                " scores."
            )
        if rows.scores is None:
            return rows
        rises_within_a_list = (np.diff(rows.scores) > 0) & (np.diff(rows.users) == 0)
        if rises_within_a_list.any():
            self._note("its scores are not in the order of its ranks, so only the ranks are used.")
            return replace(rows, scores=None)
        return rows

    def _note_gaps_in_ranks(self, rows: _Rows) -> None:
        if rows.ranks is None:
            return
        places = rows.places
        if skipping := count_users_who_skip(rows.users, rows.ranks, places=places, shown=places < self.k):
            words = self.history.words
            self._note(
                f"the ranks skip numbers for {counted(skipping, words.user, words.users)}, and their"
                f" {words.items} moved up. If rows were filtered out, that flatters the model."
            )

    def _deal_with_barred(self, rows: _Rows) -> _Rows:
        """An item can be bought again, and so stays in a list. Nobody can make a friend twice."""
        if not isinstance(self.history, Friendships):
            shown = rows.places < self.k
            if count := int(holds(self.history.barred, rows.users[shown], rows.items[shown, None]).sum()):
                self._note(
                    f"{counted(count, 'listed item')} from the user's own history stayed in the lists."
                )
            return rows
        is_barred = holds(self.history.barred, rows.users, rows.items[:, None])[:, 0]
        if is_barred.all():
            raise EvenhandError(
                f"{self.place}: every row offers someone themselves or a present friend. Give the suggestions"
                f" that were made before those links, and the later links with {option('test')}."
            )
        if count := int(is_barred.sum()):
            self._note(
                f"{counted(count, 'row offers', 'rows offer')} someone themselves or a present friend. Such"
                " rows were left out, and those below them moved up."
            )
        return rows.take(np.flatnonzero(~is_barred))

    def _check_hits(self, listed: pa.Array) -> None:
        """Notes lists that can score nothing, and refuses them if the test file's ids are to blame."""
        held_out = self.history.catalogue.ids.take(self.history.held_out_items)
        if pc.is_in(listed, held_out).true_count:
            return
        problem = (
            f"none of its items {examples(listed)} is held out by anyone {examples(held_out)}, so every user"
            " scores 0."
        )
        if self.history.test_ids_look_foreign:
            raise EvenhandError(f"{self.place}: {problem} Spell the ids of {option('test')} alike.")
        self._note(problem)

    def _has_auc(self, distinct: _Rows, lengths: Integers) -> bool:
        """Whether there are scores beyond the top k, and for nearly all of the held-out items."""
        if distinct.scores is None:
            return False
        history = self.history
        has_list = lengths > 0
        unseen_items = history.item_count - np.diff(history.barred.indptr)
        scores_every_item = (lengths >= unseen_items)[has_list].all()
        if not scores_every_item and lengths.max() <= self.k:
            return False
        scored = holds(history.held_out, distinct.users, distinct.items[:, None]).sum()
        return bool(divide(scored, history.held_out_lengths[has_list].sum()) >= 1 - MAX_UNSCORED)


def _best_first(rows: _Rows) -> _Rows:
    """Sorts by user, rank, falling score and item, and leaves out the rows of unknown users."""
    keys = [rows.items]  # lexsort goes by the last key first
    if rows.scores is not None:
        keys.append(-rows.scores)
    if rows.ranks is not None:
        keys.append(rows.ranks)
    keys.append(rows.users)
    order = np.lexsort(keys)
    return rows.take(order[rows.users[order] != UNKNOWN_USER])
