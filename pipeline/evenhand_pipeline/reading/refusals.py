"""Which of an attribute's spellings are refusals to answer."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading import conventions
from evenhand_warehouse.no_answer import REFUSAL_HINT, is_refusal, plain_words

LONGEST_REFUSAL = 200

# A word of a column's name, if people were asked it about themselves.
PERSONAL_NAME = re.compile(
    r"\b(sex|sexual\w*|gender\w*|transgender|pronouns?|orientation|lgbt\w*|race\w*|racial|ethnic\w*|hispanic"
    r"|latin[oax]|indigenous|caste|disab\w+|veterans?|vet|military|religio\w+|faith|marital|pregnan\w+|age"
    r"|nationality|citizenship|language|education|income|eeoc?)\b"
)
# Answers that show such a question, whatever its column is called.
PERSONAL_ANSWERS = (
    {"male", "female"},
    {"man", "woman"},
    {"men", "women"},
    {"m", "f"},
    {"white", "black"},
    {"white", "asian"},
    {"white", "black or african american"},
)
# Beside one of these, as in "disability_claim", "Declined" is what was decided.
DECISIONS = {"accept", "accepted", "approve", "approved", "granted", "offered", "hired", "agreed", "awarded"}
MOST_ANSWERS = 1_000


def find_refusals(name: str, spellings: pa.Array) -> pa.Array:
    """Flags the refusals among the distinct spellings of a column, but not those that --not-missing keeps."""
    hinted = pc.match_substring_regex(spellings, REFUSAL_HINT)
    brief = pc.less_equal(pc.utf8_length(spellings), LONGEST_REFUSAL)
    candidates = spellings.filter(pc.and_(hinted, brief)).to_pylist()
    if not candidates:
        return pa.repeat(False, len(spellings))

    answers = {plain_words(spelling) for spelling in spellings[:MOST_ANSWERS].drop_null().to_pylist()}
    asked = _asks_about_the_person(name, answers)
    kept = {plain_words(word) for word in conventions.current().not_missing}
    if "disclosed" in answers:  # the column says whether something was disclosed
        kept |= {"not disclosed", "undisclosed"}
    refusals = [
        spelling
        for spelling in candidates
        if is_refusal(spelling, asked=asked) and plain_words(spelling) not in kept
    ]
    return pc.is_in(spellings, pa.array(refusals, pa.string()))


def _asks_about_the_person(name: str, answers: set[str]) -> bool:
    if answers & DECISIONS:
        return False
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z]|[0-9])|_", " ", name)
    if PERSONAL_NAME.search(spaced.casefold()):
        return True
    return any(usual <= answers for usual in PERSONAL_ANSWERS)
