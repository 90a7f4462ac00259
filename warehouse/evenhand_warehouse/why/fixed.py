"""Spots attributes that cannot be held alike to any purpose, since they vary inside no group."""

from evenhand_warehouse.groups.cells import key_columns
from evenhand_warehouse.why.gap import Gap

BY_THE_FILTER = "the filter leaves only one value"
BY_THE_GROUPS = "all of a group's members have the same"


def fixed_attributes(gap: Gap) -> dict[str, str]:
    """Returns the reason that each such attribute is fixed, as it follows "since", by its name."""
    attributes = gap.outcomes.run.manifest.attributes
    columns = [key_columns(gap.table.cells.partitions)]
    for number, attribute in enumerate(attributes):
        column = attribute.column
        columns += [
            f"min({column}) AS least{number}",
            f"count({column}) = 0 OR (count({column}) = count(*) AND min({column}) = max({column}))"
            f" AS is_fixed{number}",
        ]
    groups = gap.outcomes.select(", ".join(columns), "GROUP BY ALL")
    reasons = {}
    for number, attribute in enumerate(attributes):
        if all(groups[f"is_fixed{number}"].to_pylist()):
            differs_by_group = len(groups[f"least{number}"].unique()) > 1
            reasons[attribute.name] = BY_THE_GROUPS if differs_by_group else BY_THE_FILTER
    return reasons
