"""Which spellings mean that a value is not known."""

import pyarrow as pa
import pyarrow.compute as pc

from evenhand_pipeline.reading import conventions
from evenhand_warehouse.groups.values import MISSING

WORDS = ("", "n/a", "null", "nan", "?", "<na>", "\\n", MISSING)
SPREADSHEET_ERROR = r"^#(n[/.]?[adv]|[¡¿]?\pL+(/0)?[!?])$"  # in any language


def is_missing(spellings: pa.Array, *, may_be_codes: bool = True) -> pa.Array:
    """Of a column's distinct spellings."""
    told, lower = conventions.current(), pc.utf8_lower(spellings)

    def among(words: tuple[str, ...]) -> pa.Array:
        return pc.is_in(lower, pa.array([word.lower() for word in words], pa.string()))

    missing = pc.or_(among((*WORDS, *told.missing)), pc.match_substring_regex(lower, SPREADSHEET_ERROR))
    if not (may_be_codes and _has_codes_like_na(spellings)):
        missing = pc.or_(missing, pc.equal(spellings, "NA"))
    return pc.and_not(missing, among(tuple(filter(None, told.not_missing))))


def _has_codes_like_na(spellings: pa.Array) -> bool:
    """NA is Namibia, or North America, among other pairs of capitals."""
    others = spellings.filter(pc.invert(pc.is_in(spellings, pa.array(["NA", "NO"]))))
    pairs = pc.match_substring_regex(others, "^[A-Z]{2}$")
    return bool(pairs.true_count and pairs.true_count >= pairs.false_count / 2)
