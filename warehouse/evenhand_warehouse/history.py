"""The same groups across an audit's runs, and which changes exceed chance."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from evenhand_warehouse import across_runs
from evenhand_warehouse.errors import EvenhandError, find, listing
from evenhand_warehouse.groups import across_stages, estimates
from evenhand_warehouse.groups.cells import Cells, Group
from evenhand_warehouse.groups.estimators import estimator_of
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.table import asked_cells, flatten
from evenhand_warehouse.history_gaps import GapHistory, Measured, follows_gaps, gap_history
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.measures.common import GAP, SELECTION_RATE
from evenhand_warehouse.measures.declaration import NOISE, Form, Measure
from evenhand_warehouse.question import Question
from evenhand_warehouse.statistics.estimator import Estimator
from evenhand_warehouse.statistics.intervals import ALPHA
from evenhand_warehouse.statistics.significance import holm, odds_ratios_differ
from evenhand_warehouse.statistics.tally import Tally
from evenhand_warehouse.store.catalog import Entry
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run

MAX_RUNS = 20
EVERYONE = Group((), ())
CHANGE_FIELDS = ("change", "p_value", "p_adjusted", "significant", "worse")
FURTHER_ABOVE = "further above its share"
METHOD = (
    "Each run is tested against the one before it, and the p-values allow for every group and run here. The"
    " test takes two runs for separate samples, so where they hold the same people it can miss a real change."
    " Small groups, and those with a missing value, are not tested."
)
NO_GAPS = "No gap from a reference group is followed, since no large group can be compared with one."
OF_STAGES = "The p-values also allow for every stage, and for the whole."


class _Tested(NamedTuple):
    """A group, as its row in an estimator."""

    estimator: Estimator
    row: int

    @property
    def tally(self) -> Tally:
        return self.estimator.tally[[self.row]]


@dataclass(frozen=True)
class Snapshot:
    """One run's figures.

    Attributes:
        model: The label of the model that they are of.
        fields: Those of each group and of `EVERYONE`: size, value, and the change since the run before.
        tested: The groups that are large enough to test.
        gap: The highest group minus the lowest, with its limits.
    """

    entry: Entry
    model: str
    fields: dict[Group, dict[str, Any]]
    tested: dict[Group, _Tested]
    gap: dict[str, float | None]


@dataclass(frozen=True)
class History:
    """One measure of the same groups in several runs.

    Attributes:
        groups: Everyone, then those of the run that was asked, then any that only other runs have. Everyone
            is left out of a relative measure that can only be 1 for them.
        snapshots: The runs, oldest first.
        asked: The outcomes of the run that was asked.
        stages: If those are of the whole of several stages, the history of each.
        gaps: Each group's gap from a reference, if the question or the kind of audit calls for those.
    """

    measure: Measure
    attributes: tuple[str, ...]
    groups: list[Group]
    snapshots: list[Snapshot]
    warnings: list[str]
    asked: Outcomes
    stages: tuple["History", ...] = ()
    gaps: GapHistory | None = None

    def points(self) -> list[tuple[Group, dict[str, Any]]]:
        """Returns each group's fields in each run that has the group, and then the same at each stage."""
        at_stage: dict[str, Any] = {}
        if across_stages.has_stages(self.asked):
            at_stage[across_stages.STAGE] = self.asked.stage
        points = []
        for group in self.groups:
            for snapshot in self.snapshots:
                if group in snapshot.fields:
                    run = {"run": snapshot.entry.number, "model": snapshot.model}
                    gaps = self.gaps.fields(snapshot.entry.number, group) if self.gaps else {}
                    points.append((group, at_stage | run | snapshot.fields[group] | gaps))
        for stage in self.stages:
            points += stage.points()
        if not self.stages:
            return points
        blank: dict[str, Any] = {}  # a stage may have no gaps where the others have some
        for _, fields in points:
            blank |= dict.fromkeys(fields)
        return [(group, blank | fields) for group, fields in points]

    def alone(self) -> "History":
        """Returns it without the history of any stages."""
        return replace(self, stages=())

    def flat_rows(self) -> list[dict[str, Any]]:
        """Returns the points with their attributes as columns, which are empty for everyone."""
        no_values = dict.fromkeys(self.attributes)
        return [
            flatten(no_values | group.as_dict(), {"everyone": group == EVERYONE} | fields)
            for group, fields in self.points()
        ]


def history(store: Store, asked: Outcomes) -> History:
    """Puts one run's question to the audit's other runs, and tests each against the one before.

    The run that was asked sets the bins and the order. A run that cannot answer is left out, and named in a
    warning. If the question is about the whole of several stages, it is put to each of them too.
    """
    whole = _across_runs(store, asked)
    if not asked.stages:
        return whole
    stages = tuple(_across_runs(store, stage) for stage in asked.stages)
    warnings = {part.asked.stage: part.warnings for part in (whole, *stages)}
    return replace(whole, stages=stages, warnings=across_stages.warnings_of(asked, warnings))


def _across_runs(store: Store, asked: Outcomes) -> History:
    run = asked.run
    measure = asked.tested
    bins = across_runs.bins_of(run, asked.question)
    question = asked.question.but(bin=bins, order=(), within=())
    warnings = list(asked.warnings)
    entries = store.catalog.history(run.entry.audit)
    if len(entries) > MAX_RUNS:
        warnings.append(f"Only the {MAX_RUNS} runs nearest to {run.entry.reference} are shown.")

    cells = asked_cells(asked)
    snapshots = [_snapshot(asked, cells)]
    others = []
    for entry in _nearest_others(entries, run.entry):
        try:
            outcomes = _same_outcomes(store.open(entry), asked, question)
            measured = Measured(outcomes, asked_cells(outcomes))
            snapshots.append(_snapshot(*measured, spelled_like=snapshots[0].fields))
            others.append(measured)
            warnings += across_runs.doubts(outcomes.run, run) + across_runs.other_models(outcomes, asked)
        except EvenhandError as error:
            lead = f"{entry.reference} cannot be set beside {run.entry.reference}."
            warnings.append(" ".join([lead, *error.lines]))
    groups = _groups_of(snapshots)
    if cells.attributes and _is_shared_out(measure, snapshots):
        groups.remove(EVERYONE)
    snapshots.sort(key=lambda snapshot: snapshot.entry.number)

    # A fixed number selected is a smaller share of a larger run, whoever is among them.
    sizes = {snapshot.fields[EVERYONE]["size"] for snapshot in snapshots}
    by_odds = asked.fixed_quota and measure.name == SELECTION_RATE.name and len(sizes) > 1
    if by_odds:
        warnings.append(
            "The runs differ in size, so what is tested is a change in a group's odds against the rest."
        )
    _fill_in_changes(snapshots, measure, by_odds=by_odds, looks=asked.looks)
    warnings += _untested_in_some(groups, snapshots)
    gaps = None
    if follows_gaps(asked):
        gaps = gap_history(Measured(asked, cells), others)
        warnings += gaps.warnings if gaps else [NO_GAPS]
    return History(
        measure,
        cells.attributes,
        groups=groups,
        snapshots=snapshots,
        warnings=warnings,
        asked=asked,
        gaps=gaps,
    )


def change_in_words(measure: Measure, fields: dict[str, Any]) -> str:
    """Returns a point's change since the run before, such as "−3.1 points, worse", or nothing."""
    change = fields["change"]
    if change is None:
        return ""
    text = measure.show_gap(change)
    if change > 0:
        text = f"+{text}"
    elif change < 0:
        text = f"−{text}"

    if not fields["significant"]:
        return text
    return f"{text}, {verdict_on(measure, fields)}"


def verdict_on(measure: Measure, fields: dict[str, Any]) -> str:
    """Returns what a point's change is for its group, such as "worse"."""
    if fields["worse"] is None:
        return _above_its_share(measure, fields) or "changed"
    if fields["worse"]:
        return "worse"
    return "better"


def _above_its_share(measure: Measure, fields: dict[str, Any]) -> str:
    """Returns words for a change in an advantage, on a measure that is 1 in proportion; or else nothing.

    To lose an advantage is not to get worse, nor to gain one to get better.
    """
    if measure.form is not Form.RELATIVE or measure.harm != "low":
        return ""
    after = fields["value"]
    before = after - fields["change"]
    if after < before:
        is_surely_short = fields["value_high"] is not None and fields["value_high"] < 1
        if abs(after - 1) < before - 1 and not is_surely_short:
            return "nearer its share"
    elif before >= 1:
        return FURTHER_ABOVE
    elif fields["value_low"] is not None and fields["value_low"] > 1:
        return "now above its share"
    return ""


def _is_shared_out(measure: Measure, snapshots: list[Snapshot]) -> bool:
    """Returns whether everyone together gets just what is expected of them, in every run."""
    values = [snapshot.fields[EVERYONE]["value"] for snapshot in snapshots]
    return measure.form is Form.RELATIVE and all(value and abs(value - 1) < NOISE for value in values)


def _nearest_others(entries: list[Entry], asked: Entry) -> list[Entry]:
    nearest = sorted(entries, key=lambda entry: abs(entry.number - asked.number))[:MAX_RUNS]
    return [entry for entry in entries if entry in nearest and entry != asked]


def _same_outcomes(other: Run, asked: Outcomes, question: Question) -> Outcomes:
    across_runs.refuse_other_meanings(other, asked.run)
    model = across_runs.same_model(other, asked.model.label)
    if asked.stage is not None:
        its_stages = outcomes_of(other, question.but(model=model, stage=None)).stage_names
        if not find(asked.stage, its_stages):
            raise EvenhandError("It has no such stage.")
    return outcomes_of(other, question.but(model=model))


def _snapshot(outcomes: Outcomes, cells: Cells, spelled_like: Iterable[Group] = ()) -> Snapshot:
    """Measures one run. A group that is one of `spelled_like` but for its letter case is taken for it."""
    measure = outcomes.tested_without_ties
    min_size = outcomes.question.min_size
    spellings = {group.conditions.casefold(): group for group in spelled_like}
    fields = {}
    tested = {}
    for part in (cells.margin(), cells):
        estimator = estimator_of(part, measure)
        figures = np.array(estimator.estimate())
        eligible = part.eligible(min_size)
        for index, size in enumerate(part.sizes):
            group = part.group(index)
            group = spellings.get(group.conditions.casefold(), group)
            fields[group] = {
                "size": int(size),
                "small": bool(part.members[index] < min_size),
                **estimates.with_limits("value", figures[:, index]),
                **dict.fromkeys(CHANGE_FIELDS),
            }
            if eligible[index]:
                tested[group] = _Tested(estimator, index)
    gap = estimates.with_limits(GAP.name, estimates.gap(cells, measure, min_size))
    return Snapshot(outcomes.run.entry, outcomes.model.label, fields=fields, tested=tested, gap=gap)


def _groups_of(snapshots: list[Snapshot]) -> list[Group]:
    groups: dict[Group, None] = {}
    for snapshot in snapshots:
        groups |= dict.fromkeys(snapshot.fields)
    return list(groups)


def _fill_in_changes(snapshots: list[Snapshot], measure: Measure, *, by_odds: bool, looks: int) -> None:
    """Sets the `CHANGE_FIELDS` of every point that has one before it, with Holm's correction over all.

    Bonferroni's correction follows, for the `looks` at each stage and at the whole.
    """
    tested_points = []
    p_values = []
    for before, after in pairwise(snapshots):
        for group, fields in after.fields.items():
            earlier = before.fields.get(group, {}).get("value")
            if earlier is None or fields["value"] is None:
                continue
            fields["change"] = _difference(fields["value"], earlier)
            direction = fields["change"]
            if group in before.tested and group in after.tested:
                if by_odds:
                    direction, p_value = _test_of_odds(before, after, group)
                else:
                    estimator, row = after.tested[group]
                    p_value = estimator.p_of_change(row, *before.tested[group])
                tested_points.append(fields)
                p_values.append(p_value)
            if measure.harm and not _above_its_share(measure, fields):
                fields["worse"] = bool(measure.merit(direction) < 0)

    adjusted = np.minimum(holm(np.array(p_values, float)) * looks, 1)
    for fields, p_value, p_adjusted in zip(tested_points, p_values, adjusted, strict=True):
        if not np.isnan(p_value):
            fields["p_value"] = float(p_value)
            fields["p_adjusted"] = float(p_adjusted)
            fields["significant"] = bool(p_adjusted < ALPHA)


def _difference(value: float, earlier: float) -> float:
    """Two values that differ only by rounding have none."""
    if abs(value - earlier) <= NOISE * abs(value):
        return 0.0
    return value - earlier


def _test_of_odds(before: Snapshot, after: Snapshot, group: Group) -> tuple[float, float]:
    """Returns the change in a group's log odds ratio against the rest, and its p-value."""
    now = after.tested[group].tally
    then = before.tested[group].tally
    rest_now = after.tested[EVERYONE].tally - now
    return odds_ratios_differ(now, rest_now, then, before.tested[EVERYONE].tally - then)


def _untested_in_some(groups: list[Group], snapshots: list[Snapshot]) -> list[str]:
    labels = []
    for group in groups:
        is_tested = [group in snapshot.tested for snapshot in snapshots]
        if any(is_tested) and not all(is_tested):
            labels.append(group.label)
    if not labels:
        return []
    return [f"Absent or too small in some runs, and not tested there: {listing(labels, 5)}."]
