"""Rows that can repeat a person: what a run records of them, and how to tell that nobody said so."""

import re
from dataclasses import dataclass

from evenhand_warehouse.messages import option
from evenhand_warehouse.no_answer import plain_words
from evenhand_warehouse.store.manifest import Manifest
from evenhand_warehouse.wording import counted

# The stored columns: a number from 0 for each person, and their id as the input has it.
PERSON = "person"
PERSON_ID = "person_id"

# A column that is called just "applicant" or "student", and has fewer values, holds kinds of people.
MIN_UNLABELLED_IDS = 20

# Those about whom something is decided. A recruiter or a manager is expected in many rows.
_WHO = (
    r"(person|individual|user|candidate|cand|applicant|job ?seeker|employee|empl?|worker|staff|personnel"
    r"|associate|patient|client|customer|cust|borrower|student|pupil|respondent|participant|member"
    r"|defendant|tenant|claimant|subject)"
)
_ID = r"(id|identifier|no|nr|num|nbr|number|key|ref|reference|uu?id|guid|hash)"
_OF_ONE_PERSON = r"(e ?mail( address)?|user ?name|ssn|social security( number)?|national id|uid)"
_QUALIFIER = r"(unique|hashed|anon|anonymous|anonymi[sz]ed|masked|external|ats|hr|primary|personal|work)"
_NAME_OF_AN_ID = re.compile(
    rf"({_QUALIFIER} )*"
    rf"({_WHO} ?({_QUALIFIER} )?{_ID}( {_ID})?|id {_WHO}|({_WHO} ?)?{_OF_ONE_PERSON}( {_ID})?)"
)
_NAME_OF_A_PERSON = re.compile(r"person|individual|user|candidate|applicant|employee|patient|respondent")


@dataclass(frozen=True)
class PersonFacts:
    """What a run knows of the people behind its rows.

    Attributes:
        column: The name of the input's column that says who each row is about.
        people: How many there are.
        unidentified: The rows in which that column is blank. Each counts as a person.
    """

    column: str
    people: int
    unidentified: int


def is_a_persons_id(name: str, *, distinct: int) -> bool:
    """Says whether a column with this name and so many values seems to say who each row is about."""
    spaced = re.sub(r"(?<=[A-Z])(?=[A-Z][a-z])", " ", name.replace("#", " number "))
    words = plain_words(spaced)
    if _NAME_OF_A_PERSON.fullmatch(words):
        return distinct >= MIN_UNLABELLED_IDS
    if re.fullmatch(_OF_ONE_PERSON, words):  # two values may say whether the person has one
        return distinct > 2
    return distinct > 1 and _NAME_OF_AN_ID.fullmatch(words) is not None


def repeats_in_words(name: str, *, distinct: int, filled: int) -> str | None:
    """Returns a sentence on a column that seems to repeat people, or None if it does not.

    Args:
        name: The column's name.
        distinct: How many values it has.
        filled: How many rows have one.
    """
    if distinct == filled or not is_a_persons_id(name, distinct=distinct):
        return None
    return (
        f"“{name}” looks like a person's id, and has only {distinct:,} different values in {filled:,} rows."
    )


def doubts_about_people(manifest: Manifest, facts: PersonFacts | None) -> list[str]:
    """Returns warnings that a run may count one person as several."""
    if facts and facts.unidentified:
        return [
            f"“{facts.column}” is blank in {counted(facts.unidentified, 'row')}, and each such row counts as"
            " a different person. If they repeat people, a gap can seem surer than it is."
        ]
    if facts and facts.people < manifest.subjects:
        return []
    for attribute in manifest.attributes:
        filled = manifest.subjects - attribute.missing
        if repeats := repeats_in_words(attribute.name, distinct=attribute.distinct, filled=filled):
            return [
                f"{repeats} Each row counts as a different person, so a gap can seem surer than it is. An"
                f" audit built with {option('person', attribute.name)} allows for that."
            ]
    return []


def doubts_across_runs(people_by_run: dict[str, PersonFacts | None]) -> list[str]:
    """Returns a warning if two runs, given by their names, do not tell people apart in the same way."""
    columns = {name: facts.column for name, facts in people_by_run.items() if facts}
    others = [name for name in people_by_run if name not in columns]
    if columns and others:
        name, column = next(iter(columns.items()))
        return [
            f"{name} tells people apart by “{column}”, and {others[0]} counts each row as a different person."
            f" Their intervals and tests are not alike. Build both with {option('person')}."
        ]
    if len({column.casefold() for column in columns.values()}) > 1:
        ways = " and ".join(f"{name} by “{column}”" for name, column in columns.items())
        return [f"The runs tell people apart by different columns: {ways}."]
    return []
