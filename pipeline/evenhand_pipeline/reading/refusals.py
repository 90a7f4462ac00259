"""Says which of an attribute's spellings are refusals to answer."""

import re
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading import conventions
from evenhand_pipeline.reading.table import MAX_COLUMNS
from evenhand_warehouse.no_answer import (
    REFUSAL_HINT,
    is_refusal,
    negates_an_answer,
    plain_words,
    says_nothing,
)

MAX_REFUSAL_CHARACTERS = 200

# What people are asked about themselves. With its wrappers, it must be the whole of a column's name:
# "disability_accommodation" and "income_proof" record what happened.
_QUESTION = (
    r"(sex|gender|sex gender|gender sex|transgender|pronouns?|sexuality|(sexual )?orientation|lgbt\w*"
    r"|races?|racial|ethnic(ity)?|race ethnic(ity)?|ethnicity race|indigenous|caste"
    r"|(hispanic|latin[oax]|hispanic latin[oax])( ethnicity)?|disability|disabilities|disabled"
    r"|veterans?|vet|military|military veteran|religion|religious|faith|religion belief|marital"
    r"|pregnant|pregnancy|age|nationality|citizenship|language|education|income)"
)
_BEFORE = (
    r"(applicant|candidate|employee|patient|client|respondent|borrower|customer|student|user|person|co"
    r"|self|identified|reported|declared|described|id|eeoc?|demographics?|voluntary|derived"
    r"|protected|legal|birth|primary|preferred|highest|household|annual|what|is|are|has|have|do|you|your|a|q)"
)
_AFTER = (
    r"(status|identity|identification|self|identified|reported|id|eeoc?|group|category|band|bracket|range"
    r"|level|origin|background|affiliation|belief|code|desc|description|label|flag|assigned|at|birth)"
)
PERSONAL_NAME = re.compile(rf"({_BEFORE} )*{_QUESTION}( {_AFTER})*")
# Answers that show such a question, whatever its column is called. Cars too are white and black.
PERSONAL_ANSWERS = (
    {"male", "female"},
    {"man", "woman"},
    {"men", "women"},
    {"white", "asian"},
    {"white", "hispanic"},
    {"white", "black or african american"},
)
SEX_CODES = {"m", "f", "x", "u", "o", "nb", "other", ""}
# Beside one of these, "Declined" is what was decided.
DECISIONS = {"accept", "accepted", "approve", "approved", "granted", "offered", "hired", "agreed", "awarded"}
MAX_ANSWERS = 1_000


def find_refusals(name: str, spellings: pa.Array) -> pa.Array:
    """Flags the refusals among the distinct spellings of a column, but not those asked to be kept."""
    hinted = pc.match_substring_regex(spellings, REFUSAL_HINT)
    brief = pc.less_equal(pc.utf8_length(spellings), MAX_REFUSAL_CHARACTERS)
    candidates = spellings.filter(pc.and_(hinted, brief)).to_pylist()
    if not candidates:
        return pa.repeat(False, len(spellings))

    answers = {plain_words(spelling) for spelling in spellings[:MAX_ANSWERS].drop_null().to_pylist()}
    asked = asks_about_the_person(name, answers)
    kept = {plain_words(word) for word in conventions.current().not_missing}
    refusals = []
    for spelling in candidates:
        if not is_refusal(spelling, asked=asked) or plain_words(spelling) in kept:
            continue
        if not negates_an_answer(spelling, answers):
            refusals.append(spelling)
    return pc.is_in(spellings, pa.array(refusals, pa.string()))


def asks_about_the_person(name: str, answers: set[str]) -> bool:
    """Says whether a column's name, or its values as `plain_words`, show a question about the person."""
    if answers & DECISIONS:
        return False
    if PERSONAL_NAME.fullmatch(words_of_a_name(name)):
        return True
    if {"m", "f"} <= answers and all(says_nothing(answer) for answer in answers - SEX_CODES):
        return True
    return any(telling <= answers for telling in PERSONAL_ANSWERS)


@lru_cache(maxsize=MAX_COLUMNS)
def words_of_a_name(name: str) -> str:
    """Drops numbers and joining words: "EEORaceOrEthnicity2" gives "eeo race ethnicity"."""
    spaced = re.sub(r"(?<=[A-Z])(?=[A-Z][a-z])|[0-9]+", " ", name)
    return " ".join(word for word in plain_words(spaced).split() if word not in {"and", "or"})
