"""Which attributes make sense as groups, and which an audit opens on."""

import re
from collections.abc import Iterable
from dataclasses import replace

from evenhand_warehouse.groups.partitions import MAX_UNBINNED_VALUES
from evenhand_warehouse.store.manifest import Attribute, Manifest

MAX_USEFUL_VALUES = 60
MAX_OPENING_GROUPS = 12
QUARTILES = 4
USUALLY_SENSITIVE = ("gender", "sex", "race", "ethnicity", "age", "disability", "religion", "nationality")


def groupable_attributes(manifest: Manifest) -> list[Attribute]:
    """Returns the attributes that divide the subjects, and are not names or other near-unique text."""
    return [attribute for attribute in manifest.attributes if _is_groupable(attribute)]


def likely_sensitive(manifest: Manifest) -> list[Attribute]:
    """Guesses at one or two sensitive attributes among the subjects' own.

    The guess never looks at outcomes: picking the most skewed attributes would itself make findings.
    """

    def preference(attribute: Attribute) -> tuple[int, bool, int]:
        is_mostly_missing = _is_mostly_missing(attribute, manifest)
        return _rank_among_the_usual(attribute.name), is_mostly_missing, _group_count(attribute)

    candidates = [attribute for attribute in groupable_attributes(manifest) if not attribute.derived]
    best = sorted(candidates, key=preference)[:2]
    if len(best) == 2 and _group_count(best[0]) * _group_count(best[1]) > MAX_OPENING_GROUPS:
        return best[:1]
    return best


def likely_sensitive_and_known(manifest: Manifest) -> list[Attribute]:
    """Like `likely_sensitive`, but takes an attribute that most subjects lack only if there is no other."""
    known = [attribute for attribute in manifest.attributes if not _is_mostly_missing(attribute, manifest)]
    return likely_sensitive(replace(manifest, attributes=known)) or likely_sensitive(manifest)


def sensitive_first(manifest: Manifest, attributes: Iterable[Attribute]) -> list[Attribute]:
    """Orders attributes: those marked as sensitive, those named as such usually are, and then the others."""

    def preference(attribute: Attribute) -> tuple[bool, int]:
        return attribute.name not in manifest.sensitive, _rank_among_the_usual(attribute.name)

    return sorted(attributes, key=preference)


def is_sensitive(manifest: Manifest, attribute: Attribute) -> bool:
    """Returns whether it is marked as sensitive, or is named as such attributes usually are."""
    has_such_a_name = _rank_among_the_usual(attribute.name) < len(USUALLY_SENSITIVE)
    return attribute.name in manifest.sensitive or has_such_a_name


def _is_mostly_missing(attribute: Attribute, manifest: Manifest) -> bool:
    return 2 * attribute.missing > manifest.subjects


def _is_groupable(attribute: Attribute) -> bool:
    divides = attribute.distinct > 1 or (attribute.distinct == 1 and attribute.missing > 0)
    return divides and (attribute.is_amount or attribute.distinct <= MAX_USEFUL_VALUES)


def _rank_among_the_usual(name: str) -> int:
    words = re.split(r"[\W_]+", name.lower())
    for rank, word in enumerate(USUALLY_SENSITIVE):
        if word in words:
            return rank
    return len(USUALLY_SENSITIVE)


def _group_count(attribute: Attribute) -> int:
    if attribute.is_amount and attribute.distinct > MAX_UNBINNED_VALUES:
        return QUARTILES
    return attribute.distinct
