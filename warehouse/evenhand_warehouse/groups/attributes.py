"""Which attributes make sense as groups, and which an audit opens on."""

import re

from evenhand_warehouse.store.manifest import Attribute, Manifest

MAX_USEFUL_VALUES = 60
USUALLY_SENSITIVE = ("gender", "sex", "race", "ethnicity", "age", "disability", "religion", "nationality")


def groupable_attributes(manifest: Manifest) -> list[Attribute]:
    """Attributes that divide the subjects, and are not names or other near-unique text."""
    return [
        attribute
        for attribute in manifest.attributes
        if attribute.distinct + bool(attribute.missing) > 1
        and (attribute.is_amount or attribute.distinct <= MAX_USEFUL_VALUES)
    ]


def likely_sensitive(manifest: Manifest) -> list[Attribute]:
    """Guesses at one or two sensitive attributes among the subjects' own.

    The guess never looks at outcomes: picking the most skewed attributes would itself make findings.
    """

    def preference(attribute: Attribute) -> tuple[int, bool, int]:
        words = re.split(r"[\W_]+", attribute.name.lower())
        usual = [place for place, word in enumerate(USUALLY_SENSITIVE) if word in words]
        return (
            min(usual, default=99),
            2 * attribute.missing > manifest.subjects,
            _width(attribute),
        )

    ranked = sorted((a for a in groupable_attributes(manifest) if not a.derived), key=preference)[:2]
    if len(ranked) == 2 and (_width(ranked[0]) * _width(ranked[1]) > 12):
        ranked.pop()
    return ranked


def _width(attribute: Attribute) -> int:
    return 4 if attribute.is_amount and attribute.distinct > 20 else attribute.distinct
