"""The same groups across an audit's runs, and which changes exceed chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from evenhand_warehouse import across_runs
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.groups import estimates
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.table import asked_cells, flatten
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.measures.declaration import Measure
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.significance import holm, odds_ratios_differ
from evenhand_warehouse.statistics.tally import Tally
from evenhand_warehouse.store.catalog import Entry
from evenhand_warehouse.store.folder import Store

MAX_RUNS = 20
EVERYONE = Group((), ())
METHOD = (
    "Each run is tested against the one before it, and the p-values allow for every group and run here. The"
    " test takes two runs for separate samples, so where they hold the same people it can miss a real change."
    " Small groups, and those with a missing value, are not tested."
)


@dataclass(frozen=True)
class Snapshot:
    """One run."""

    entry: Entry
    model: str
    fields: dict[Group, dict[str, Any]]
    tested: dict[Group, Tally]  # those that are large enough
    gap: dict[str, float | None]


@dataclass(frozen=True)
class History:
    measure: Measure
    attributes: tuple[str, ...]
    groups: list[Group]  # everyone, those of the run asked, and any that only other runs have
    snapshots: list[Snapshot]
    warnings: list[str]

    def points(self) -> list[tuple[Group, dict[str, Any]]]:
        return [
            (group, {"run": each.entry.number, "model": each.model} | each.fields[group])
            for group in self.groups
            for each in self.snapshots
            if group in each.fields
        ]

    def flat_rows(self) -> list[dict[str, Any]]:
        nobody = dict.fromkeys(self.attributes)
        return [
            flatten(nobody | group.as_dict(), {"everyone": group == EVERYONE} | fields)
            for group, fields in self.points()
        ]


def history(store: Store, asked: Outcomes) -> History:
    """The run asked sets the bins. A run that cannot answer is left out, and named."""
    run, measure = asked.run, asked.tested
    question = asked.question.but(bin=across_runs.bins_of(run, asked.question), reference=None, within=())
    entries = store.catalog.history(run.entry.audit)
    near = sorted(entries, key=lambda entry: abs(entry.number - run.entry.number))[:MAX_RUNS]
    warnings = [f"Only the {MAX_RUNS} runs nearest to {run.entry.reference} are shown."] * (
        len(entries) > MAX_RUNS
    )
    cells = asked_cells(asked)
    snapshots = [_snapshot(asked, cells)]
    for entry in (entry for entry in entries if entry in near and entry != run.entry):
        try:
            other = store.open(entry)
            across_runs.refuse_other_meanings(other, run)
            outcomes = outcomes_of(
                other, question.but(model=across_runs.same_model(other, asked.model.label))
            )
            snapshots.append(_snapshot(outcomes, asked_cells(outcomes), list(snapshots[0].fields)))
            warnings += across_runs.doubts(other, run) + across_runs.other_models(outcomes, asked)
        except EvenhandError as error:
            warnings.append(f"{entry.reference} cannot be set beside {run.entry.reference}. {error}")
    groups = list(dict.fromkeys(group for each in snapshots for group in each.fields))
    snapshots.sort(key=lambda each: each.entry.number)
    # A selection of fixed length is a smaller share of a larger network, whoever is in it.
    relative = measure.name == "selection_rate" and asked.fixed_quota
    relative &= len({each.fields[EVERYONE]["size"] for each in snapshots}) > 1
    _test_changes(snapshots, measure, relative=relative)
    warnings += [
        "The runs differ in size, so what is tested is a change in a group's odds against the rest."
    ] * relative
    if lone := [g.label for g in groups if 0 < sum(g in each.tested for each in snapshots) < len(snapshots)]:
        warnings.append(f"Absent or too small in some runs, and not tested there: {listing(lone, 5)}.")
    return History(measure, cells.attributes, groups, snapshots, [*asked.warnings, *warnings])


def _snapshot(outcomes: Outcomes, cells: Cells, spelled: Sequence[Group] = ()) -> Snapshot:
    """`spelled` are another run's groups, which may be these in other letter case."""
    measure = outcomes.tested_without_ties
    least, fields, tested = outcomes.question.min_size, {}, {}
    known = {group.conditions.casefold(): group for group in spelled}
    for part in (cells.margin(), cells):
        figures, eligible = np.array(estimates.rate_or_mean(measure, part[measure])), part.eligible(least)
        for index, size in enumerate(part.sizes):
            group = part.group(index)
            group = known.get(group.conditions.casefold(), group)
            fields[group] = {
                "size": int(size),
                "small": bool(size < least),
                **estimates.with_limits("value", figures[:, index]),
                **dict.fromkeys(("change", "p_value", "p_adjusted", "significant", "worse")),
            }
            if eligible[index]:
                tested[group] = part[measure][[index]]
    gap = estimates.with_limits("gap", estimates.gap(cells, measure, least))
    return Snapshot(outcomes.run.entry, outcomes.model.label, fields, tested, gap)


def _test_changes(snapshots: list[Snapshot], measure: Measure, *, relative: bool) -> None:
    tests = []
    for before, after in pairwise(snapshots):
        for group, fields in after.fields.items():
            if None in (earlier := before.fields.get(group, {}).get("value"), fields["value"]):
                continue
            same = abs(fields["value"] - earlier) <= 1e-12 * abs(fields["value"])  # but for rounding
            fields["change"] = change = 0.0 if same else fields["value"] - earlier
            if group in before.tested and group in after.tested:
                now, then = after.tested[group], before.tested[group]
                p = estimates.p_values(measure, now, then)[0]
                if relative:
                    change, p = odds_ratios_differ(
                        now, after.tested[EVERYONE] - now, then, before.tested[EVERYONE] - then
                    )
                tests.append((fields, p))
            fields["worse"] = measure.harm and bool(change < 0 if measure.harm == "low" else change > 0)
    p_values = np.array([p for _, p in tests], float)
    for (fields, p), adjusted in zip(tests, holm(p_values), strict=True):
        if not np.isnan(p):
            fields |= {
                "p_value": float(p),
                "p_adjusted": float(adjusted),
                "significant": bool(adjusted < ALPHA),
            }


def change_in_words(measure: Measure, fields: dict[str, Any]) -> str:
    if (change := fields["change"]) is None:
        return ""
    sign = "+" if change > 0 else "−" if change < 0 else ""
    verdict = {True: ", worse", False: ", better", None: ", changed"}[fields["worse"]]
    return f"{sign}{measure.show_gap(change)}{verdict if fields['significant'] else ''}"
