"""What else can differ between two logs of ranked lists, and so be taken for a change in the ranker."""

from evenhand_warehouse.kinds.queries.facts import RunFacts
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.run import Run

MAX_RATIO_OF_POOLS = 1.25


def doubts(earlier: Run, later: Run) -> list[str]:
    """Returns a warning for each such difference."""
    old, new = earlier.entry.reference, later.entry.reference
    before, after = RunFacts.of(earlier.manifest), RunFacts.of(later.manifest)
    warnings = []
    if before.usual_top != after.usual_top:
        warnings.append(
            f"Unless {option('top')} is set, {old} is measured on its top {before.usual_top}, and {new} on"
            f" its top {after.usual_top}. Set it, so that their figures mean the same."
        )
    if (before.cut_at is None) != (after.cut_at is None):
        cut, whole = (old, new) if before.cut_at else (new, old)
        warnings.append(
            f"{cut} may hold only the results that were shown, and {whole} whole pools. If so, their figures"
            " do not measure the same thing."
        )
    old_pool = earlier.manifest.subjects / before.queries
    new_pool = later.manifest.subjects / after.queries
    if max(old_pool, new_pool) > MAX_RATIO_OF_POOLS * min(old_pool, new_pool):
        warnings.append(
            f"The average pool has {old_pool:,.1f} candidates in {old}, and {new_pool:,.1f} in {new}. The"
            " figures go by the size of pools, so they can change under the same ranker."
        )
    return warnings
