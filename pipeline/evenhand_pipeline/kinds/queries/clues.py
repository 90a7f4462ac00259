"""What a dropped table's names and values suggest about its lists. They only ever make a proposal."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from evenhand_pipeline.kinds.queries.columns import IDS, LIKE_AN_ID, QUERIES
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.table import Column, Table
from evenhand_pipeline.usual_prompts import (
    MAX_COLUMNS_SEARCHED,
    first_values,
    is_named_with,
    is_personal,
    usable_columns,
)
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.statistics.tally import Floats, Integers
from evenhand_warehouse.store.repeated import Repeated

RANK_WORDS = {"rank", "ranks", "ranking", "position"}
SCORE_WORDS = {"score", "scores"}
RELEVANCE_NAMES = ("relevance", "rel", "relevant")
# A job, a request or a topic is as much at home in a table of decisions, and so is a police "search".
NAME_OF_A_SEARCH = re.compile(r"query|(query|q|search|srch)[ _-]?id", re.IGNORECASE)
STARTS_LIKE_A_NUMBER = re.compile(r"\s*[-+−]?[.,]?[0-9]")

MIN_UNNAMED_LISTS = 5
MOSTLY = 0.9


def query_column(table: Table) -> Column | None:
    """Returns the column that seems to name the lists: by its own name, or since ranks restart in it."""
    usual = table.usual_column(QUERIES)
    if usual and 2 * pc.count_distinct(usual.values).as_py() <= len(table):
        return usual
    ranks = named_ranks(numeric_columns(table))
    if not ranks:
        return None
    for column in usable_columns(table, but=[rank.name for rank in ranks])[:MAX_COLUMNS_SEARCHED]:
        is_enough = MIN_UNNAMED_LISTS <= pc.count_distinct(column.values).as_py() <= len(table) / 2
        if is_enough and not is_personal(column) and holds_ranks(ranks[0], column):
            return column
    return None


def names_a_search(query: Column) -> bool:
    return NAME_OF_A_SEARCH.fullmatch(query.name) is not None


def usual_id(table: Table, query: Column) -> Column | None:
    """Returns the column that the job takes for the candidates' ids unless it is given another."""
    return table.usual_column([name for name in IDS if name != query.name.casefold()])


def likely_id(table: Table, query: Column) -> Column | None:
    """Returns a column that names more candidates than a list holds, and none twice in one list."""
    pool = _numbered(query)
    largest_pool = np.bincount(pool).max(initial=0)
    numeric = {column.name for column in numeric_columns(table)}
    for column in usable_columns(table, but=[query.name])[:MAX_COLUMNS_SEARCHED]:
        if column.name in numeric and not LIKE_AN_ID.search(column.name):
            continue
        person = _numbered(column)
        is_once_in_each = len(np.unique(pool * len(table) + person)) == len(table)
        if is_once_in_each and person.max(initial=0) >= largest_pool:
            return column
    return None


def numeric_columns(table: Table, *, but: Sequence[str] = ()) -> list[Column]:
    """Returns the columns whose first values are mostly numbers, or are all blank."""
    columns = []
    for column in usable_columns(table, but=but):
        firsts = first_values(column)
        if 2 * sum(STARTS_LIKE_A_NUMBER.match(value) is not None for value in firsts) >= len(firsts):
            columns.append(column)
    return columns


def named_ranks(columns: Sequence[Column]) -> list[Column]:
    return [column for column in columns if is_named_with(column, RANK_WORDS)]


def named_orders(columns: Sequence[Column]) -> list[Column]:
    """Returns the columns named as ranks, or else those named as scores, which ranks would only repeat."""
    return named_ranks(columns) or [column for column in columns if is_named_with(column, SCORE_WORDS)]


def likely_orders(columns: Sequence[Column], query: Column) -> list[Column]:
    """Returns those of the numeric columns that seem to hold a ranker's order."""
    if named := named_orders(columns):
        return named
    searched = [column for column in columns[:MAX_COLUMNS_SEARCHED] if not is_personal(column)]
    ranks = [column for column in searched if holds_ranks(column, query)]
    return ranks or [column for column in searched if holds_scores(column, query)]


def holds_ranks(column: Column, query: Column) -> bool:
    """Says whether a column counts up from 0 or 1 in nearly every list, with few ties."""
    pool, numbers = _by_pool(column, query)
    if not len(numbers) or (numbers % 1).any() or numbers.min() < 0:
        return False
    starts_at_the_top = len(np.unique(pool[numbers <= 1])) >= MOSTLY * len(np.unique(pool))
    return starts_at_the_top and _has_few_ties(pool, numbers)


def holds_scores(column: Column, query: Column) -> bool:
    """Says whether a column has fractions that part nearly all of a list's candidates."""
    pool, numbers = _by_pool(column, query)
    return bool((numbers % 1).any()) and _has_few_ties(pool, numbers)


def _by_pool(column: Column, query: Column) -> tuple[Integers, Floats]:
    """Returns the pool and the number of each row that has one."""
    try:
        numbers = casts.as_numbers(column, "score", "", allow_blank=True)
    except EvenhandError:  # if the user chooses it, the rehearsal says where
        numbers = np.full(len(column.values), np.nan)
    is_known = ~np.isnan(numbers)
    return _numbered(query)[is_known], numbers[is_known]


def _numbered(column: Column) -> Integers:
    return Repeated.of(column.values).index.astype(np.int64)


def _has_few_ties(pool: Integers, numbers: Floats) -> bool:
    order = np.lexsort((numbers, pool))
    is_tied = (np.diff(pool[order]) == 0) & (np.diff(numbers[order]) == 0)
    return bool(np.count_nonzero(is_tied) <= (1 - MOSTLY) * len(numbers))
