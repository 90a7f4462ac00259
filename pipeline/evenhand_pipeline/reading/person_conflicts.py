"""Finds the people whose rows disagree on who they are, such as one person with two sexes."""

from collections.abc import Collection, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading.persons import Persons
from evenhand_pipeline.reading.refusals import PERSONAL_NAME, words_of_a_name
from evenhand_pipeline.reading.table import Table
from evenhand_warehouse.categories import without_categories
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.groups.values import MAX_GROUPS
from evenhand_warehouse.messages import Notes, option
from evenhand_warehouse.no_answer import unanswered
from evenhand_warehouse.statistics.tally import Integers
from evenhand_warehouse.wording import counted

# Words in an attribute's name, which say whether a person keeps its value.
LASTING = {"sex", "gender", "race", "racial", "ethnic", "ethnicity", "hispanic", "latino", "caste"}
CHANGING = {
    *("age", "tenure", "seniority", "experience", "income", "education", "marital", "pregnant", "pregnancy"),
    *("department", "dept", "job", "role", "grade", "level", "location", "region", "site", "year"),
}
# With more conflicts than both of these, the column is no person's id.
MAX_CONFLICTS = 10
MAX_SHARE_IN_CONFLICT = 0.25  # of the people who have several rows
MAX_EXAMPLES = 3
NO_ANSWER = -1


def check_persons(
    persons: Persons,
    attributes: Mapping[str, pa.Array],
    *,
    sensitive: Collection[str],
    data: Table,
    notes: Notes,
) -> None:
    """Notes the people who have two values of what describes them, and refuses if that is the rule.

    Every row keeps the value that it has, since nothing says which is right.

    Args:
        persons: Who each row is about.
        attributes: Each row's values, by name.
        sensitive: The names of the attributes that the audit opens on, in any letter case.
        data: The table, which knows each row's line.
        notes: Gathers the counts. Ids and lines are in a note's advice, which no report shows.
    """
    chosen = {name.casefold() for name in sensitive}
    recurring = int((np.bincount(persons.numbers) > 1).sum())
    for name, declared in attributes.items():
        name_in_words = words_of_a_name(name)
        words = set(name_in_words.split())
        lasts = bool(words & LASTING and PERSONAL_NAME.fullmatch(name_in_words))
        if not lasts and (name.casefold() not in chosen or words & CHANGING):
            continue
        values = without_categories(declared)
        answers = _answers(values)
        first_rows = _first_answering_rows(persons, answers)
        has_answered = first_rows != NO_ANSWER
        differs = (answers != NO_ANSWER) & (answers != answers[first_rows])

        if differs.any():
            rows = np.flatnonzero(differs)
            _, firsts = np.unique(persons.numbers[rows], return_index=True)
            conflicts = np.sort(rows[firsts]).tolist()
            examples = "; ".join(
                f'"{persons.ids[row]}" is "{values[first_rows[row]]}" on {data.place(int(first_rows[row]))}'
                f' and "{values[row]}" on {data.place(row)}'
                for row in conflicts[:MAX_EXAMPLES]
            )
            found = f"{counted(len(conflicts), 'person has', 'people have')} more than one value of {name}"
            if lasts and len(conflicts) > max(MAX_CONFLICTS, MAX_SHARE_IN_CONFLICT * recurring):
                raise EvenhandError(
                    f"{data.name}: going by {persons.name}, {found}, so it does not seem to tell people"
                    f" apart: {examples}. Give {option('person')} the column that does, or correct the rows."
                )
            notes.add(
                f"{data.name}: {found}. Each row counts in the group that it gives, so such a person is in"
                " more than one group.",
                advice=f"Check the rows: {examples}.",
            )
        if partly := len(np.unique(persons.numbers[has_answered & (answers == NO_ANSWER)])):
            notes.add(
                f"{data.name}: {counted(partly, 'person has', 'people have')} a value of {name} in some rows"
                " and none in others. No answer was copied from one row to another."
            )


def _answers(values: pa.Array) -> Integers:
    """Returns a number for each row's value. One that is missing, or such as "Unknown", is no answer."""
    encoded = values.dictionary_encode()
    codes = encoded.indices
    if pa.types.is_string(values.type) and len(encoded.dictionary) <= MAX_GROUPS:
        says_nothing = pa.array(unanswered(encoded.dictionary.to_pylist()), pa.bool_())
        codes = pc.if_else(says_nothing.take(codes), None, codes)
    return np.asarray(codes.fill_null(NO_ANSWER).to_numpy(), np.int64)


def _first_answering_rows(persons: Persons, answers: Integers) -> Integers:
    """Returns for each row the first in which its person gives an answer, or `NO_ANSWER`."""
    answering = np.flatnonzero(answers != NO_ANSWER)
    people, firsts = np.unique(persons.numbers[answering], return_index=True)
    by_person = np.full(persons.count, NO_ANSWER)
    by_person[people] = answering[firsts]
    return by_person[persons.numbers]
