"""Users, items and what passed between them, split into history and held-out items."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from evenhand_pipeline import progress
from evenhand_pipeline.kinds.recommendation import splits
from evenhand_pipeline.kinds.recommendation.catalogue import PRICE_REMEDY, Catalogue, read_catalogue
from evenhand_pipeline.kinds.recommendation.columns import Chosen, read_rows
from evenhand_pipeline.kinds.recommendation.feedback import Positives, positives_of
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_pipeline.reading.subjects import Subjects
from evenhand_pipeline.reading.table import Table
from evenhand_pipeline.reading.times import as_times
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.kinds.recommendation.facets import tiers_of
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers, divide
from evenhand_warehouse.store.manifest import Input
from evenhand_warehouse.wording import counted


@dataclass(frozen=True)
class Sources:
    interactions: Any = None
    users: Any = None
    items: Any = None
    test: Any = None
    columns: Chosen = field(default_factory=Chosen)
    min_rating: float | None = None
    split: str | None = None
    seed: int = 0


@dataclass(frozen=True)
class History:
    users: pa.Array
    attributes: dict[str, pa.Array]
    profiled: int  # so many of the users, from the first, are in the table of users
    catalogue: Catalogue
    training: Any  # users × items, of ones
    held_out: Any
    spending: Floats | None
    split: str
    inputs: list[Input]

    @cached_property
    def evaluated(self) -> Integers:
        """The users with held-out items, by id, so that the order of a file changes no random draw."""
        order = pc.sort_indices(self.users).to_numpy().astype(np.int64)
        return np.asarray(order[np.diff(self.held_out.indptr)[order] > 0])

    @cached_property
    def counts(self) -> Floats:
        return np.bincount(self.training.indices, minlength=self.training.shape[1]).astype(float)

    @cached_property
    def popularity(self) -> Floats:
        return divide(100 * self.counts, self.counts.sum())

    @cached_property
    def strange_test(self) -> bool:
        """Whether a test file seems to spell its items another way. A few may all be new by chance."""
        held = np.unique(self.held_out.indices)
        return self.split not in splits.SPLITS and len(held) >= 10 and not self.counts[held].any()

    @cached_property
    def tiers(self) -> Integers:
        return tiers_of(self.counts)


def read_history(sources: Sources, notes: Notes) -> History:
    given = {role: getattr(sources, role) for role in ("interactions", "test", "users", "items")}
    tables = {role: read_rows(source, role) for role, source in given.items() if source is not None}
    chosen, logs = sources.columns, [tables[role] for role in ("interactions", "test") if role in tables]
    progress.report("Matching users and items")
    users = Subjects("user", notes)
    if profiles := tables.get("users"):
        key = chosen.key(profiles, "id", own=True)
        [places] = users.admit(profiles.name, casts.as_unique_ids(key))
        users.describe(places, read_attributes([c for c in profiles.columns if c.index != key.index], notes))
    profiled = len(users)
    who = [users.admit(log.name, casts.as_ids(chosen.key(log, "id"), "user"))[0] for log in logs]
    named = [casts.as_ids(chosen.key(log, "item"), "item") for log in logs]
    catalogue = read_catalogue(tables.get("items"), pa.concat_arrays(named), logs[0].name, chosen, notes)
    what = [pc.index_in(ids, catalogue.ids).to_numpy() for ids in named]

    progress.report("Splitting the interactions")
    shape, log = (len(users), len(catalogue.ids)), logs[0]
    split, times = _split_by(log, sources, notes)
    positives = positives_of(logs, chosen, sources.min_rating, notes)
    rows, pairs = _distinct(log, positives[0].rows, who[0], what[0], times=times, notes=notes)
    if "test" in tables:
        held = np.zeros(len(rows), bool)
        tested = _distinct(logs[1], positives[1].rows, who[1], what[1], times=None, notes=notes)[0]
        _note_users_without_positives(logs[1], who[1], tested, notes)
        held_out = _matrix(who[1][tested], what[1][tested], shape)
    else:
        by_id = pc.rank(users.ids).to_numpy().astype(np.int64)[who[0][rows]]
        held = splits.held_out(
            by_id, what[0][rows], None if times is None else times[rows], split, sources.seed
        )
        held_out = _matrix(who[0][rows[held]], what[0][rows[held]], shape)
    if not held_out.nnz:
        raise _too_few_positives(log, positives[0])
    training = _matrix(who[0][rows[~held]], what[0][rows[~held]], shape)
    if again := training.multiply(held_out).nnz:
        notes.add(
            f"{counted(again, 'held-out item is', 'held-out items are')} also in the user's history, so only"
            f" {option('lists')} can recommend them."
        )
    paid = np.flatnonzero(pairs >= 0)
    paid = paid[~held[pairs[paid]]]
    if times is not None:  # nor does a repeat count that came after the history ended
        ends = np.full(len(users), np.inf)
        np.minimum.at(ends, who[0][rows[held]], times[rows[held]])
        _note_ties(
            log,
            who[0][rows[~held]],
            times[rows[~held]] == ends[who[0][rows[~held]]],
            int(np.isfinite(ends).sum()),
            notes,
        )
        paid = paid[times[paid] <= ends[who[0][paid]]]
    spending = _spending(log, chosen, catalogue, who[0][paid], what[0][paid], paid, len(users), notes)
    notes.lead_with(note for table in tables.values() for note in table.notes)
    inputs = [table.as_input(role) for role, table in tables.items()]
    return History(
        users.ids, users.attributes, profiled, catalogue, training, held_out, spending, split, inputs
    )


def _split_by(log: Table, sources: Sources, notes: Notes) -> tuple[str, Floats | None]:
    if sources.test is not None:
        return "test file", None
    column = None if sources.split == "random" else sources.columns.find(log, "time")
    if column is None and sources.split == "temporal":
        raise EvenhandError(
            f"{log.name} has no times. Name them with {option('time')}, from: {listing(log.names)}."
        )
    if column is None and sources.split != "random":
        notes.add(
            f"{log.name} has no times, so what is held out is drawn at random. Name them with {option('time')}."
        )
    times = (
        None
        if column is None
        else as_times(column, f"Fix it, or choose another column with {option('time')}.")
    )
    return sources.split or ("random" if times is None else "temporal"), times


def _distinct(
    log: Table, positive: Flags, users: Any, items: Any, *, times: Floats | None, notes: Notes
) -> tuple[Integers, Integers]:
    """The earliest row of each positive pair, by user and item; and each row's place among those, or -1."""
    rows = np.flatnonzero(positive)
    rows = rows if times is None else rows[np.argsort(times[rows], kind="stable")]
    _, first, place = np.unique(
        users[rows].astype(np.int64) << 32 | items[rows], return_index=True, return_inverse=True
    )
    if len(first) < len(rows):
        notes.add(
            f"{log.name}: {counted(len(rows) - len(first), 'row repeats', 'rows repeat')} a user's item,"
            f" which counts once, from its first time."
        )
    pairs = np.full(len(log), -1)
    pairs[rows] = place
    return rows[first], pairs


def _too_few_positives(log: Table, positives: Positives) -> EvenhandError:
    message = (
        f"{log.name}: no user has enough positives to hold any out. Give more, or {option('test')}, or {option('split')}"
        " leave-one-out."
    )
    if left_out := int((~positives.rows).sum()):
        message += (
            f" Going by {listing(positives.going_by)}, {left_out:,} of {counted(len(log), 'row')} were left"
            " out. If a column means something else, rename it."
        )
    return EvenhandError(message)


def _note_users_without_positives(test: Table, users: Any, positives: Integers, notes: Notes) -> None:
    if count := len(np.setdiff1d(users, users[positives])):
        notes.add(
            f"{test.name}: {counted(count, 'user has', 'users have')} rows but no positive, so no list could"
            " be right for them. They are in no group."
        )


def _note_ties(log: Table, users: Any, tied: Any, evaluated: int, notes: Notes) -> None:
    if (count := len(np.unique(users[tied]))) > evaluated / 10:
        notes.add(
            f"{log.name}: for {count:,} of {counted(evaluated, 'user')} the split falls among equal times,"
            " where the higher item ids are held out. If the times are only dates, that lowers every"
            f" model's accuracy: give finer ones, or {option('split', 'random')}."
        )


def _matrix(users: Any, items: Any, shape: tuple[int, int]) -> Any:
    return sparse.csr_array((np.ones(len(users)), (users, items)), shape=shape)


def _spending(
    log: Table,
    chosen: Chosen,
    catalogue: Catalogue,
    users: Any,
    items: Any,
    rows: Integers,
    size: int,
    notes: Notes,
) -> Floats | None:
    """Over every row of the history, repeats included. What was paid comes before the catalogue's price."""
    if column := log.usual_column([chosen.price or "price"]):
        prices = casts.as_numbers(column, "price", PRICE_REMEDY, allow_blank=True)[rows]
    elif catalogue.prices is not None:
        prices = catalogue.prices.to_numpy(zero_copy_only=False)[items]
    else:
        chosen.find(log, "price")  # refuses a name that neither table has
        return None
    if unknown := int(np.isnan(prices).sum()):
        notes.add(
            f"{counted(unknown, 'interaction has', 'interactions have')} no price, and adds nothing to"
            f" spending."
        )
    unpriced = (np.bincount(users, ~np.isnan(prices), size) == 0) & (np.bincount(users, minlength=size) > 0)
    return np.where(unpriced, np.nan, np.bincount(users, np.nan_to_num(prices), size).round(6))
