"""Turns an audit's tables into a `History`: matches their users and items, and splits the positives."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from evenhand_pipeline import progress
from evenhand_pipeline.kinds.recommendation import matrices, splits
from evenhand_pipeline.kinds.recommendation.catalogue import PRICE_REMEDY, Catalogue, read_catalogue
from evenhand_pipeline.kinds.recommendation.columns import (
    KEY_ROLES,
    column_if_here,
    find_column,
    ids_and_other_columns,
    ids_of,
    possible_names,
)
from evenhand_pipeline.kinds.recommendation.feedback import Positives, positives_of
from evenhand_pipeline.kinds.recommendation.history import History
from evenhand_pipeline.kinds.recommendation.links.lookalikes import look_like_links
from evenhand_pipeline.kinds.recommendation.links.pairs import usual_ends
from evenhand_pipeline.kinds.recommendation.request import RecommendRequest
from evenhand_pipeline.kinds.recommendation.scored import pair_keys
from evenhand_pipeline.kinds.recommendation.tables import LOG_ROLES, read_rows
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.attributes import read_attributes
from evenhand_pipeline.reading.subjects import Subjects
from evenhand_pipeline.reading.table import Table
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Flags, Floats, Integers
from evenhand_warehouse.wording import counted

NO_PAIR = -1


@dataclass(frozen=True)
class _Log:
    """The interactions or the test file, with the number of each row's user and item."""

    table: Table
    users: Any
    items: Any
    shape: tuple[int, int]  # how many users and items there are in all

    def matrix(self, rows: Integers) -> Any:
        """Returns a sparse array of users × items, with a 1 for each of these rows."""
        return sparse.csr_array((np.ones(len(rows)), (self.users[rows], self.items[rows])), shape=self.shape)


@dataclass(frozen=True)
class _Pairs:
    """The distinct pairs of a user and an item among a log's positives."""

    first_rows: Integers  # the earliest row of each
    of_row: Integers  # each row's pair, or NO_PAIR


def read_history(request: RecommendRequest, notes: Notes) -> History:
    """Reads the interactions, and any test file, users and items."""
    tables = _read_tables(request)
    looks_like_links = _look_for_links(tables["interactions"], request, notes)
    progress.report("Matching users and items")
    users = Subjects("user", notes)
    if "users" in tables:
        ids, columns = ids_and_other_columns(tables["users"], "user", request, notes)
        [places] = users.admit(tables["users"].name, ids)
        users.describe(places, read_attributes(columns, notes))
    profiled = len(users)
    logs, catalogue = _match(tables, users, request=request, notes=notes)

    progress.report("Splitting the interactions")
    log = logs[0]
    split, times = splits.choose_split(log.table, request, notes)
    positives = positives_of([each_log.table for each_log in logs], request, notes)
    pairs = _distinct_pairs(log, positives[0].rows, times=times, notes=notes)
    if "test" in tables:
        is_held_out = np.zeros(len(pairs.first_rows), bool)
        held_out = _test_matrix(logs[1], positives[1].rows, notes)
    else:
        is_held_out = _hold_out(log, pairs, user_ids=users.ids, times=times, split=split, seed=request.seed)
        held_out = log.matrix(pairs.first_rows[is_held_out])
    if not held_out.nnz:
        raise _too_few_positives(log.table, positives[0])
    training = log.matrix(pairs.first_rows[~is_held_out])
    if in_both := training.multiply(held_out).nnz:
        notes.add(
            f"{counted(in_both, 'held-out item is', 'held-out items are')} also in the user's history, so"
            f" only {option('lists')} can recommend them."
        )

    history_rows = _rows_of_history(log, pairs, is_held_out=is_held_out, times=times, notes=notes)
    spending = _spending(log, history_rows, catalogue=catalogue, request=request, notes=notes)
    for table in reversed(tables.values()):
        notes.lead_with(table.notes)
    return History(
        users=users.ids,
        attributes=users.attributes,
        profiled=profiled,
        catalogue=catalogue,
        training=training,
        held_out=held_out,
        spending=spending,
        split=split,
        inputs=[table.as_input(role) for role, table in tables.items()],
        looks_like_links=looks_like_links,
    )


def _read_tables(request: RecommendRequest) -> dict[str, Table]:
    matrices.require_one_shape(request)
    tables = {}
    for role in (*LOG_ROLES, "users", "items"):
        source = getattr(request, role)
        if source is not None:
            tables[role] = read_rows(source, role)
    return tables


def _look_for_links(log: Table, request: RecommendRequest, notes: Notes) -> bool:
    """Says whether the interactions seem to be a list of friends, and notes what would follow."""
    instead = f"give it to {option('links')} in place of {option('interactions')}"
    ends = usual_ends(log)
    keys = [log.usual_column(possible_names(role, request)) for role in KEY_ROLES.values()]
    if ends and not all(keys):
        raise EvenhandError(
            f'{log.name} has "{ends[0].name}" and "{ends[1].name}", as links between people do. If'
            f" so, {instead}. If not, name its columns with {option('id')} and {option('item')}."
        )
    if not look_like_links(ids_of(log, "user", request), ids_of(log, "item", request), named_so=bool(ends)):
        return False
    notes.add(
        f"{log.name} looks like links between people. As interactions, the reverse of a held-out link can be"
        " trained on, and people can be offered themselves or their friends.",
        advice=f"If so, {instead}.",
    )
    return True


def _match(
    tables: dict[str, Table], users: Subjects, *, request: RecommendRequest, notes: Notes
) -> tuple[list[_Log], Catalogue]:
    """Numbers the users and items of the interactions and of any test file. New users join `users`."""
    log_tables = [tables[role] for role in LOG_ROLES if role in tables]
    source = tables["interactions"].name
    matrix_rows = matrices.matrix_size(request, "user")
    if matrix_rows is not None and "users" not in tables:
        users.admit(source, matrices.every_id(matrix_rows))
    user_numbers = []
    for table in log_tables:
        [numbers] = users.admit(table.name, ids_of(table, "user", request))
        user_numbers.append(numbers)

    item_ids = [ids_of(table, "item", request) for table in log_tables]
    catalogue = read_catalogue(
        tables.get("items"), met=pa.concat_arrays(item_ids), source=source, request=request, notes=notes
    )
    shape = (len(users), len(catalogue.ids))
    logs = []
    for table, numbers, ids in zip(log_tables, user_numbers, item_ids, strict=True):
        logs.append(_Log(table, users=numbers, items=pc.index_in(ids, catalogue.ids).to_numpy(), shape=shape))
    return logs, catalogue


def _distinct_pairs(log: _Log, is_positive: Flags, *, times: Floats | None, notes: Notes) -> _Pairs:
    rows = np.flatnonzero(is_positive)
    if times is not None:
        rows = rows[np.argsort(times[rows], kind="stable")]
    keys = pair_keys(log.users[rows], log.items[rows])
    _, firsts, pair_numbers = np.unique(keys, return_index=True, return_inverse=True)
    if repeats := len(rows) - len(firsts):
        notes.add(
            f"{log.table.name}: {counted(repeats, 'row repeats', 'rows repeat')} a user's item, which counts"
            " once, from its first time."
        )
    of_row = np.full(len(log.table), NO_PAIR)
    of_row[rows] = pair_numbers
    return _Pairs(rows[firsts], of_row)


def _test_matrix(test: _Log, is_positive: Flags, notes: Notes) -> Any:
    rows = _distinct_pairs(test, is_positive, times=None, notes=notes).first_rows
    if count := len(np.setdiff1d(test.users, test.users[rows])):
        notes.add(
            f"{test.table.name}: {counted(count, 'user has', 'users have')} rows but no positive, so no list"
            " could be right for them. They are in no group."
        )
    return test.matrix(rows)


def _hold_out(
    log: _Log, pairs: _Pairs, *, user_ids: pa.Array, times: Floats | None, split: str, seed: int
) -> Flags:
    """Flags the pairs that are held out."""
    rows = pairs.first_rows
    ranks_of_ids = pc.rank(user_ids).to_numpy().astype(np.int64)
    if times is not None:
        times = times[rows]
    return splits.hold_out(ranks_of_ids[log.users[rows]], log.items[rows], times, split=split, seed=seed)


def _too_few_positives(log: Table, positives: Positives) -> EvenhandError:
    message = (
        f"{log.name}: no user has enough positives to hold any out. Give more, or {option('test')}, or"
        f" {option('split', 'leave-one-out')}."
    )
    if left_out := int((~positives.rows).sum()):
        message += (
            f" Going by {listing(positives.going_by)}, {left_out:,} of {counted(len(log), 'row')} were left"
            " out. If a column means something else, rename it."
        )
    return EvenhandError(message)


def _rows_of_history(
    log: _Log, pairs: _Pairs, *, is_held_out: Flags, times: Floats | None, notes: Notes
) -> Integers:
    """Returns the positive rows that are history, with any repeats that came before the history ended."""
    rows = np.flatnonzero(pairs.of_row != NO_PAIR)
    rows = rows[~is_held_out[pairs.of_row[rows]]]
    if times is None:
        return rows

    held_out_rows = pairs.first_rows[is_held_out]
    ends = np.full(log.shape[0], np.inf)  # the time of each user's first held-out item
    np.minimum.at(ends, log.users[held_out_rows], times[held_out_rows])
    kept_rows = pairs.first_rows[~is_held_out]
    rows_at_the_end = kept_rows[times[kept_rows] == ends[log.users[kept_rows]]]
    tied_users = len(np.unique(log.users[rows_at_the_end]))
    evaluated = int(np.isfinite(ends).sum())
    if tied_users > evaluated / 10:
        notes.add(
            f"{log.table.name}: for {tied_users:,} of {counted(evaluated, 'user')} the split falls among"
            " equal times, where the higher item ids are held out. If the times are only dates, that lowers"
            " every model's accuracy.",
            advice=f"Give finer ones, or {option('split', 'random')}.",
        )
    return np.asarray(rows[times[rows] <= ends[log.users[rows]]])


def _spending(
    log: _Log, rows: Integers, *, catalogue: Catalogue, request: RecommendRequest, notes: Notes
) -> Floats | None:
    """Returns what these rows cost each user. What was paid comes before the catalogue's price."""
    if column := column_if_here(log.table, "price", request):
        prices = casts.as_numbers(column, "price", PRICE_REMEDY, allow_blank=True)[rows]
    elif catalogue.prices is not None:
        prices = catalogue.prices.to_numpy(zero_copy_only=False)[log.items[rows]]
    else:
        find_column(log.table, "price", request)  # refuses a name that neither table has
        return None
    has_price = ~np.isnan(prices)
    if unpriced := int((~has_price).sum()):
        notes.add(
            f"{counted(unpriced, 'interaction has', 'interactions have')} no price, and adds nothing to"
            " spending."
        )
    users = log.users[rows]
    user_count = log.shape[0]
    totals = np.bincount(users, np.nan_to_num(prices), user_count).round(6)
    has_rows = np.bincount(users, minlength=user_count) > 0
    has_prices = np.bincount(users, has_price, user_count) > 0
    return np.where(has_rows & ~has_prices, np.nan, totals)
