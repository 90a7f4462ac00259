"""Finds the ids and the numbers in a table of node vectors, and matches them with the people."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.kinds.recommendation.history import History
from evenhand_pipeline.kinds.recommendation.links.pairs import ID_NAMES
from evenhand_pipeline.kinds.recommendation.links.vector_tables import ROLE, vector_table
from evenhand_pipeline.kinds.recommendation.request import RecommendRequest
from evenhand_pipeline.reading import casts
from evenhand_pipeline.reading.numbers import NUMBER
from evenhand_pipeline.reading.subjects import examples, row_numbers
from evenhand_pipeline.reading.table import Column, Table
from evenhand_warehouse.errors import EvenhandError, find, listing
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.statistics.tally import Floats
from evenhand_warehouse.store.manifest import Input
from evenhand_warehouse.wording import counted

REMEDY = "Keep only the id and the vector's numbers."
BRACKETED = r"^\s*\[.*\]\s*$"  # as pandas writes a column of lists or arrays


def read_vectors(
    request: RecommendRequest, history: History, profiled_ids: pa.Array, notes: Notes
) -> tuple[Floats, Input]:
    """Returns a row for each person, which is NaN for one with no vector, and what they were read from.

    Args:
        request: Has the vectors, and may name their column of ids.
        history: The people.
        profiled_ids: Those of the table of people, in its order.
        notes: Where to say how they were matched.
    """
    table = vector_table(request.embeddings)
    if not len(table):
        raise EvenhandError(f"{table.name} has no vectors. Give it one for each person.")
    key = _id_column(table, request)
    columns = [column for column in table.columns if column.name and (not key or column.index != key.index)]
    numbers = _numbers(table, _without_attributes(columns, history, notes))
    ids = _ids_in(key, history.users) if key else _ids_of_bare_rows(table, history.users, profiled_ids, notes)

    people = pc.index_in(ids, history.users)
    if people.null_count == len(people):
        raise EvenhandError(
            f"{table.name}: none of its ids {examples(ids)} is that of a person {examples(history.users)}."
            " Spell the ids alike, in a column called id."
        )
    is_known = people.is_valid().to_numpy(zero_copy_only=False)
    vectors = np.full((len(history.users), numbers.shape[1]), np.nan)
    vectors[people.drop_null().to_numpy()] = numbers[is_known]

    notes.extend(table.notes)
    notes.add(f"{table.name} has {counted(len(table), 'vector')} of {counted(numbers.shape[1], 'number')}.")
    lacking = history.users.filter(np.isnan(vectors[:, 0]))
    _note_mismatches(table, strangers=ids.filter(~is_known), lacking=lacking, notes=notes)
    _note_what_was_seen(table, request, notes)
    return vectors, table.as_input(ROLE)


def _id_column(table: Table, request: RecommendRequest) -> Column | None:
    """Returns the column with a usual name, or else the first, unless that is part of the vectors."""
    chosen = [request.id] if request.id else []
    if column := table.usual_column([*chosen, *ID_NAMES]):
        return column
    first = table.columns[0]
    if pa.types.is_nested(first.values.type):
        return None
    texts = casts.as_text(first)
    if not first.name and texts.equals(row_numbers(len(table), start=0)):  # an index that counts the rows
        return None
    numbers = _numbers_with_a_point(first)
    if _holds_lists(first) or (numbers is not None and (numbers % 1).any()):
        return None
    return first


def _numbers_with_a_point(column: Column) -> Floats | None:
    """Returns a column's numbers if it has nothing else, and some are written with a decimal mark."""
    texts = pc.replace_substring(casts.as_text(column), ",", ".")
    if pc.match_substring_regex(texts, NUMBER).true_count < len(texts):
        return None
    if not pc.match_substring(texts, ".").true_count:
        return None
    return np.asarray(texts.cast(pa.float64()), float)


def _ids_in(key: Column, people: pa.Array) -> pa.Array:
    """numpy saves ids as it does the vectors beside them, so that 58 is 5.8e+01."""
    numbers = _numbers_with_a_point(key)
    is_as_the_people = pc.is_in(casts.as_text(key), people).true_count
    if numbers is not None and not is_as_the_people and not (numbers % 1).any():
        key = replace(key.table, names=[key.name], values=[pa.array(numbers)], untyped=False).columns[0]
    return casts.as_unique_ids(key)


def _without_attributes(columns: list[Column], history: History, notes: Notes) -> list[Column]:
    """A column such as age is all numbers, and would pass for a part of the vectors."""
    attributes = [column for column in columns if find(column.name, history.attributes)]
    if not attributes or len(attributes) == len(columns):
        return columns
    names = listing(column.name for column in attributes)
    notes.add(f"{columns[0].table.name}: the people's own attributes were left out of the vectors: {names}.")
    return [column for column in columns if column not in attributes]


def _numbers(table: Table, columns: list[Column]) -> Floats:
    """Returns the vectors, from a column for each number or from one column of lists."""
    if not columns:
        raise EvenhandError(f"{table.name} has ids and no vectors. Add a column for each of their numbers.")
    of_lists = [column for column in columns if _holds_lists(column)]
    if len(of_lists) > 1:
        raise EvenhandError(
            f"{table.name} has several columns of vectors: {listing(column.name for column in of_lists)}."
            " Keep one."
        )
    if of_lists:
        return _from_lists(of_lists[0])
    return np.column_stack(
        [casts.as_numbers(column, f"value in {column.name}", REMEDY) for column in columns]
    )


def _holds_lists(column: Column) -> bool:
    values = column.values
    if pa.types.is_string(values.type):
        return bool(pc.match_substring_regex(values[:1], f"(?s){BRACKETED}").true_count)
    return bool(pa.types.is_nested(values.type))


def _from_lists(column: Column) -> Floats:
    vectors: list[Floats] = []
    for row, written in enumerate(column.values.to_pylist()):
        numbers = written.strip("[] ").replace(",", " ").split() if isinstance(written, str) else written
        try:
            vector = np.array(numbers, float)
        except (TypeError, ValueError):
            vector = np.array([np.nan])
        if vector.ndim != 1 or not len(vector) or not np.isfinite(vector).all():
            raise column.table.fault(row, "the vector is not all numbers. Fix it, or remove the row.")
        if vectors and len(vector) != len(vectors[0]):
            raise column.table.fault(
                row,
                f"the vector has {counted(len(vector), 'number')}, and the first has {len(vectors[0]):,}."
                " Give all one length.",
            )
        vectors.append(vector)
    return np.array(vectors)


def _ids_of_bare_rows(table: Table, people: pa.Array, profiled_ids: pa.Array, notes: Notes) -> pa.Array:
    """Rows without ids follow the table of people, or are numbered from 0. A doubt is refused."""
    numbered = row_numbers(len(table), start=0)
    may_be_numbered = people.equals(numbered)
    may_follow_the_table = len(profiled_ids) == len(table)
    if may_follow_the_table and may_be_numbered and not profiled_ids.equals(numbered):
        raise EvenhandError(
            f"{table.name} has no ids. Its rows may be those of the people 0, 1, 2 and so on, or follow the"
            f" rows of {option('users')}, which are in another order. Give it a column called id."
        )
    if may_be_numbered:
        notes.add(f"{table.name} has no ids, so its rows were taken for the people 0, 1, 2 and so on.")
        return numbered
    if may_follow_the_table:
        notes.add(
            f"{table.name} has no ids, so its rows were taken to follow those of {option('users')}.",
            advice="If they are in another order, every figure is wrong: give it a column called id.",
        )
        return profiled_ids
    raise EvenhandError(
        f"{table.name} has no ids and {counted(len(table), 'row')}, for"
        f" {counted(len(people), 'person', 'people')}. Give it a column called id, or a row for each row of"
        f" {option('users')}, in the same order."
    )


def _note_mismatches(table: Table, *, strangers: pa.Array, lacking: pa.Array, notes: Notes) -> None:
    if len(strangers):
        notes.add(
            f"{table.name}: the vectors of {counted(len(strangers), 'unknown id')} were left out:"
            f" {examples(strangers)}.",
            advice="If the model numbered the people in its own way, give their ids instead.",
        )
    if len(lacking):
        notes.add(
            f"{table.name} has no vector for {counted(len(lacking), 'person', 'people')}, who get no"
            f" suggestions from it and are suggested to nobody: {examples(lacking)}."
        )


def _note_what_was_seen(table: Table, request: RecommendRequest, notes: Notes) -> None:
    if request.test is not None:
        notes.add(
            f"The accuracy of {table.name} is right only if its model saw none of the held-out links, in"
            " either direction. That cannot be checked here."
        )
        return
    notes.add(
        f"If the vectors of {table.name} were trained on the whole graph, they have seen the held-out links,"
        " and their accuracy is too high.",
        advice=f"Give the links that their model never saw with {option('test')}. Or train it again on this"
        " audit's SQL view `training`, which the same links and seed always give.",
    )
