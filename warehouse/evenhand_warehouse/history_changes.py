"""The changes across runs that exceed chance, in sentences."""

from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

from evenhand_warehouse.groups.cells import Group
from evenhand_warehouse.groups.reference_gaps import parity_of
from evenhand_warehouse.groups.sentences import at_its_stage
from evenhand_warehouse.history import History, verdict_on
from evenhand_warehouse.history_gaps import change_p_name
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.wording import p_is

WIDER = "gap wider"
NARROWER = "gap narrower"
MAX_STEADY = 2


class RealChange(NamedTuple):
    """One group's change from one run to the next.

    Attributes:
        run: The number of the later run.
        stage: The stage that it is at, or None for the whole.
        worse: Whether it is for the worse.
        verdict: That in a word or two.
        of_a_gap: Whether it is in the group's gap from the reference, and not in its own value.
    """

    sentence: str
    run: int
    stage: str | None
    worse: bool
    verdict: str
    of_a_gap: bool = False


def real_changes(history: History) -> list[RealChange]:
    """Returns those of the whole and of any stages: the latest run's first, and of one run's, the worse.

    Changes in gaps come before all those in groups' own values, which may only follow everyone's.
    """
    changes = []
    for part in (history, *history.stages):
        changes += _of_the_gaps(part) + _of_one_table(part)
    return sorted(changes, key=lambda change: (not change.of_a_gap, -change.run, not change.worse))


def steady_gaps(history: History) -> list[str]:
    """Returns a sentence on each of a few gaps whose last change could be chance, the widest first."""
    gaps = history.gaps
    if gaps is None or len(gaps.by_run) < 2:
        return []
    runs = list(gaps.by_run)[-2:]
    steady = []
    for group, gap in product(gaps.groups, gaps.measures):
        fields = gaps.fields(runs[-1], group)
        p_adjusted = fields[change_p_name(gap)]
        if p_adjusted is not None and p_adjusted >= ALPHA:
            sentence = f"{_movement(history, group, gap, runs)} That could be chance ({p_is(p_adjusted)})."
            steady.append((abs(fields[gap.name] - parity_of(gap)), at_its_stage(history.asked, sentence)))
    steady.sort(key=lambda each: -each[0])
    return [sentence for _, sentence in steady[:MAX_STEADY]]


def _of_the_gaps(history: History) -> list[RealChange]:
    gaps = history.gaps
    if gaps is None:
        return []
    changes = []
    for runs, group, gap in product(pairwise(gaps.by_run), gaps.groups, gaps.measures):
        before, after = (gaps.fields(run, group) for run in runs)
        p_adjusted = after[change_p_name(gap)]
        if p_adjusted is None or p_adjusted >= ALPHA:
            continue
        was, now = (fields[gap.name] - parity_of(gap) for fields in (before, after))
        verdict = WIDER if abs(now) > abs(was) else NARROWER
        if was * now < 0:
            verdict = "changed"
        sentence = (
            f"{_movement(history, group, gap, runs)} That is unlikely to be chance ({p_is(p_adjusted)})."
        )
        changes.append(
            RealChange(
                sentence=at_its_stage(history.asked, sentence),
                run=runs[-1],
                stage=history.asked.stage,
                worse=verdict == WIDER,
                verdict=verdict,
                of_a_gap=True,
            )
        )
    return changes


def _movement(history: History, group: Group, gap: Measure, runs: Sequence[int]) -> str:
    gaps = history.gaps
    assert gaps is not None
    before, after = (f"{gap.show_with_limits(gaps.fields(run, group))} in run {run}" for run in runs)
    return (
        f"For {group.label} against {gaps.reference.label}, on the {history.measure.words}, the {gap.words}"
        f" went from {before} to {after}."
    )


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
