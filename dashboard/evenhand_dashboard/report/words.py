"""Names and lists as a letter would have them."""

import re
from collections.abc import Iterable

from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.messages import mentions
from evenhand_warehouse.tables.table import Cell, text_cell

# Values that can stand before a noun. Any other is quoted after its attribute, which is never wrong.
ADJECTIVES = {
    "african american",
    "african-american",
    "american indian or alaska native",
    "asian",
    "black",
    "black or african american",
    "caucasian",
    "hispanic",
    "hispanic or latino",
    "native american",
    "non-binary",
    "nonbinary",
    "white",
}


SEXES = {"female": "females", "male": "males"}


def those(outcomes: Outcomes, group: Group) -> str:
    """Returns a group of one attribute within a sentence: "Black applicants", or "people with grade “4”"."""
    [attribute] = group.attributes
    [value] = group.values
    is_of_a_person = re.search("sex|gender|race|ethnic", attribute, re.IGNORECASE)
    spelling = value.casefold() if value and is_of_a_person else ""
    if spelling in SEXES:
        return SEXES[spelling] if outcomes.nouns == "people" else f"{spelling} {outcomes.nouns}"
    if spelling in ADJECTIVES:
        return f"{value} {outcomes.nouns}"
    return f"{outcomes.nouns} with {group.description}"


def group_name(group: Group) -> Cell:
    """The heading names the attribute, so a cell has only the value."""
    return text_cell(group.values[0] or "Not known")


def capitalised(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def series(names: Iterable[str], max_named: int = 8) -> str:
    """Returns "a, b and c", with each name once. Those after the first `max_named` are only counted."""
    distinct = list(dict.fromkeys(names))
    if len(distinct) > max_named:
        distinct[max_named:] = [f"{len(distinct) - max_named:,} more"]
    if len(distinct) < 2:
        return "".join(distinct)
    *first, last = distinct
    if any(" and " in name or "," in name or " against " in name or " than " in name for name in distinct):
        return f"{'; '.join(first)}; and {last}"
    return f"{', '.join(first)} and {last}"


def without_advice(warning: str) -> str:
    """Returns a warning without its sentences that name an option, which are for whoever runs evenhand."""
    sentences = re.split(r"(?<=\.) (?=[^a-z])", warning)
    return " ".join(sentence for sentence in sentences if not mentions(sentence))
