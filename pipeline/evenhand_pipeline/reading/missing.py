"""Says which spellings mean that a value is not known."""

from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading import conventions
from evenhand_warehouse.groups.values import MISSING

WORDS = ("", "n/a", "null", "nan", "?", "<na>", "\\n", MISSING)
SPREADSHEET_ERROR = r"^#(n[/.]?[adv]|[¡¿]?\pL+(/0)?[!?])$"  # in any language


def is_missing(spellings: pa.Array, *, may_be_codes: bool = True) -> pa.Array:
    """Flags the spellings that stand for a missing value.

    Args:
        spellings: A column's distinct spellings.
        may_be_codes: Whether NA may be a code, if the column has others like it.
    """
    asked = conventions.current()
    lowered = pc.utf8_lower(spellings)
    missing = _is_among(lowered, [*WORDS, *asked.missing])
    if pc.starts_with(lowered, "#").true_count:  # the pattern is slow to compile, and a table may be wide
        missing = pc.or_(missing, pc.match_substring_regex(lowered, SPREADSHEET_ERROR))
    is_na = pc.equal(spellings, "NA")
    if is_na.true_count and not (may_be_codes and _has_codes_like_na(spellings)):
        missing = pc.or_(missing, is_na)
    kept_words = [word for word in asked.not_missing if word]
    return pc.and_not(missing, _is_among(lowered, kept_words))


def _is_among(lowered: pa.Array, words: Iterable[str]) -> pa.Array:
    return pc.is_in(lowered, pa.array([word.lower() for word in words], pa.string()))


def _has_codes_like_na(spellings: pa.Array) -> bool:
    """Says whether a third of the other spellings are pairs of capitals, among which NA may be Namibia."""
    others = spellings.filter(pc.invert(pc.is_in(spellings, pa.array(["NA", "NO"]))))
    pairs = pc.match_substring_regex(others, "^[A-Z]{2}$")
    return bool(pairs.true_count and pairs.true_count >= pairs.false_count / 2)
