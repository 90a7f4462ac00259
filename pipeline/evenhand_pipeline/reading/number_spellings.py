"""The ways in which people spell a number: its marks, signs, digits and units."""

import re
import unicodedata

import pyarrow as pa
import pyarrow.compute as pc

UNIT = r"\p{Sc}|%|USD|EUR|GBP|CHF"
MARKS = {"point": ".", "comma": ","}
THOUSANDS_SEPARATORS = {"point": " ',", "comma": " '."}  # by the decimal mark
LAKHS = r"[1-9][0-9]?(,[0-9]{2})+,[0-9]{3}"  # 12,34,567


def matches(values: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(values, pattern)


def fit(bare: pa.Array, decimal: str) -> pa.Array:
    """Flags the spellings that are numbers if the decimal mark is a "point", or if it is a "comma"."""
    mark = re.escape(MARKS[decimal])
    groupings = [
        f"[1-9][0-9]{{0,2}}([{separator}][0-9]{{3}})+" for separator in THOUSANDS_SEPARATORS[decimal]
    ]
    if decimal == "point":
        groupings.append(LAKHS)
    grouped = f"({'|'.join(groupings)})({mark}[0-9]*)?"
    ungrouped = f"([0-9]+{mark}?[0-9]*|{mark}[0-9]+)([eE][+-]?[0-9]+)?"
    return matches(bare, f"^[+-]?({grouped}|{ungrouped})$")


def with_point(bare: pa.Array, decimal: str) -> pa.Array:
    """Drops the thousands separators, and makes the decimal mark a point."""
    digits = pc.replace_substring_regex(bare, f"[{THOUSANDS_SEPARATORS[decimal]}]", "")
    return pc.replace_substring(digits, ",", ".")


def split_units(spellings: pa.Array) -> tuple[pa.Array, pa.Array]:
    """Returns the signed digits, and whatever currency or percent sign stood beside them."""
    text = spellings
    if pc.string_is_ascii(text).false_count:
        text = in_ascii(text)
    units = pc.struct_field(pc.extract_regex(text, f"(?P<unit>{UNIT})"), 0).fill_null("")
    if matches(text, f"{UNIT}|[(-]").true_count:
        text = pc.replace_substring_regex(text, r"^\((.*[0-9].*)\)$", r"-\1")  # as accountants write a loss
        text = pc.replace_substring_regex(
            text, rf"^([+-]?) ?(?:{UNIT}) ?(.*)$|^(.*?) ?(?:{UNIT})$", r"\1\2\3"
        )
        text = pc.replace_substring_regex(text, r"^([0-9][0-9.,]*)-$", r"-\1")
    return text, units


def in_ascii(text: pa.Array) -> pa.Array:
    """Replaces the digits of other scripts, and typographic minus signs, spaces and apostrophes."""
    text = pc.replace_substring_regex(text, r"\p{No}", "*")  # or a footnote's ² would become one more digit
    text = pc.utf8_normalize(text, "NFKC")
    with_other_digits = text.filter(matches(text, r"[^\P{Nd}0-9]"))
    for letter in set("".join(with_other_digits.to_pylist())):
        text = pc.replace_substring(text, letter, str(unicodedata.decimal(letter, letter)))
    text = pc.replace_substring_regex(text, "[−–]", "-")
    return pc.replace_substring(text, "’", "'")
