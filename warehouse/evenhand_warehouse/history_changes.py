"""The changes across runs that exceed chance, in sentences."""

from itertools import pairwise
from typing import NamedTuple

from evenhand_warehouse.groups.sentences import at_its_stage
from evenhand_warehouse.history import History, verdict_on


class RealChange(NamedTuple):
    """One group's change from one run to the next.

    Attributes:
        run: The number of the later run.
        stage: The stage that it is at, or None for the whole.
        worse: Whether it is for the worse.
        verdict: That in a word or two.
    """

    sentence: str
    run: int
    stage: str | None
    worse: bool
    verdict: str


def real_changes(history: History) -> list[RealChange]:
    """Returns those of the whole and of any stages: the latest run's first, and of one run's, the worse."""
    changes = []
    for part in (history, *history.stages):
        changes += _of_one_table(part)
    return sorted(changes, key=lambda change: (-change.run, not change.worse))


def _of_one_table(history: History) -> list[RealChange]:
    measure = history.measure
    changes = []
    for before, after in pairwise(history.snapshots):
        for group, fields in after.fields.items():
            if not fields["significant"]:
                continue
            sentence = (
                f"For {group.label}, the {measure.words} went from"
                f" {measure.show(before.fields[group]['value'])} in run {before.entry.number} to"
                f" {measure.show(fields['value'])} in run {after.entry.number}. That is unlikely to be"
                " chance."
            )
            changes.append(
                RealChange(
                    sentence=at_its_stage(history.asked, sentence),
                    run=after.entry.number,
                    stage=history.asked.stage,
                    worse=bool(fields["worse"]),
                    verdict=verdict_on(measure, fields),
                )
            )
    return changes
