"""What may differ between two runs of amounts, short of making them incomparable."""

from evenhand_warehouse import persons
from evenhand_warehouse.errors import listing
from evenhand_warehouse.kinds.amounts.facts import AmountFacts, RunFacts
from evenhand_warehouse.messages import option
from evenhand_warehouse.store.run import Run


def doubts_across_runs(earlier: Run, later: Run) -> list[str]:
    earlier_name, later_name = earlier.entry.reference, later.entry.reference
    before, after = RunFacts.of(earlier.manifest), RunFacts.of(later.manifest)
    doubts = []
    for name in ("weeks", "full_time_hours", "only_positive"):
        old, new = (run.manifest.provenance.options.get(name) or None for run in (earlier, later))
        if old != new:
            doubts.append(f"{earlier_name} had another {option(name)}. Make sure that it meant the same.")
    if before.weighted != after.weighted:
        doubts.append(f"Only one of {earlier_name} and {later_name} is weighted.")

    earlier_amounts = {model.label: AmountFacts.of(model) for model in earlier.manifest.models}
    for model in later.manifest.models:
        if model.label in earlier_amounts:
            changes = _changes(earlier_amounts[model.label], AmountFacts.of(model))
            doubts += [f"In {earlier_name}, “{model.label}” {change}" for change in changes]
    return doubts + persons.doubts_across_runs({earlier_name: before.persons, later_name: after.persons})


def _changes(old: AmountFacts, new: AmountFacts) -> list[str]:
    """Returns the ends of sentences on what an amount was, and no longer is."""
    changes = []
    if set(old.total_of) != set(new.total_of):
        changes.append(f"was the sum of other amounts ({listing(old.total_of) or 'none'}).")
    if old.variable != new.variable:
        changes.append("counted a blank as 0." if old.variable else "left out a blank, which is now 0.")
    if old.unit and new.unit and old.unit != new.unit:
        changes.append(f"was in {old.unit}, and is now in {new.unit}. Only ratios can be compared.")
    return changes
