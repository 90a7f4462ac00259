"""Which attributes make sense as groups, and which an audit opens on."""

import re

from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.store.manifest import Attribute, Manifest
from evenhand_warehouse.store.run import Run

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


def default_attributes(manifest: Manifest) -> tuple[str, ...]:
    """The sensitive attributes, or else a guess at them.

    The guess never looks at outcomes: picking the most skewed attributes would itself make findings.
    """
    if manifest.sensitive:
        return tuple(manifest.sensitive)

    def preference(attribute: Attribute) -> tuple[int, bool, int]:
        words = re.split(r"[\W_]+", attribute.name.lower())
        usual = [place for place, word in enumerate(USUALLY_SENSITIVE) if word in words]
        return (
            min(usual, default=99),
            2 * attribute.missing > manifest.subjects,
            _width(attribute),
        )

    ranked = sorted((a for a in groupable_attributes(manifest) if not a.derived), key=preference)[:2]
    if not ranked and manifest.kind == "recommendation":  # users without profiles still have a history
        ranked = groupable_attributes(manifest)[:1]
    if len(ranked) == 2 and (_width(ranked[0]) * _width(ranked[1]) > 12):
        ranked.pop()
    return tuple(attribute.name for attribute in ranked)


def attributes_to_group_by(run: Run, by: tuple[str, ...]) -> tuple[str, ...]:
    """The attributes that `--by` names, or else those that the audit opens on."""
    if not run.manifest.attributes:
        raise EvenhandError(
            f"{run.entry.audit} has no attributes to make groups of. Build it again with a table of them."
        )
    if not by and not default_attributes(run.manifest):
        known = listing(attribute.name for attribute in run.manifest.attributes)
        raise EvenhandError(f"Name the attributes that make a group with --by. Choose from: {known}.")
    return by or default_attributes(run.manifest)


def _width(attribute: Attribute) -> int:
    return 4 if attribute.is_amount and attribute.distinct > 20 else attribute.distinct
