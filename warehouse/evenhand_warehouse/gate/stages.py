"""The rules of a gate at every stage of a decision, since a good whole does not excuse a bad stage.

The limits of every table allow for all the stages already, so the verdicts are only gathered here.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from evenhand_warehouse.errors import find
from evenhand_warehouse.gate.changes import Changes
from evenhand_warehouse.gate.earlier import against_a_run, in_both_runs
from evenhand_warehouse.gate.readings import readings
from evenhand_warehouse.gate.requirements import Requirement
from evenhand_warehouse.gate.verdicts import (
    Judged,
    Verdict,
    against_a_number,
    candidate,
    judge,
    of_the_changes,
)
from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.groups.reference import SmallReferenceError, named_reference
from evenhand_warehouse.groups.stages import stage_tables
from evenhand_warehouse.groups.table import GroupTable, asked_cells, group_table
from evenhand_warehouse.groups.table_warnings import about_single_groups
from evenhand_warehouse.kind import outcomes_of
from evenhand_warehouse.measures.adverse_impact import WITHIN_SHORTFALL
from evenhand_warehouse.measures.comparison import WITHIN_RATIO
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.messages import option
from evenhand_warehouse.question import Question
from evenhand_warehouse.store.folder import Store
from evenhand_warehouse.store.run import Run

SMALL_REFERENCE = "the reference group is small there"


def judge_with_stages(store: Store, run: Run, question: Question, rules: Sequence[str]) -> list[Judged]:
    """Judges each rule as `judge` does, and then at each stage, if the question is about several."""
    outcomes = candidate(run, question)
    # Other rules are judged without the controls, whose warnings would not be about them.
    questions = [
        question if Requirement.parse(text, outcomes).is_adjusted else question.without_controls()
        for text in rules
    ]
    in_turn = {}
    for each in dict.fromkeys(questions):
        its_rules = [text for text, its_own in zip(rules, questions, strict=True) if its_own == each]
        in_turn[each] = iter(_judge_alike(store, run, each, its_rules))
    judged = [next(in_turn[each]) for each in questions]

    uses_strata = any(
        rule.requirement.is_adjusted or rule.requirement.rule.measure in (WITHIN_RATIO, WITHIN_SHORTFALL)
        for rule in judged
    )
    if question.within and not uses_strata:
        judged[0].warnings.append(
            f"No rule uses {option('within')}. To compare like with like, put one on {WITHIN_RATIO.name}."
        )
    return judged


def _judge_alike(store: Store, run: Run, question: Question, rules: Sequence[str]) -> list[Judged]:
    judged = judge(store, run, question, rules)
    outcomes = candidate(run, question)
    if across_stages.covers_stages(outcomes):
        return [_with_stages(store, outcomes, of_the_whole) for of_the_whole in judged]
    return judged


def _with_stages(store: Store, whole: Outcomes, of_the_whole: Judged) -> Judged:
    requirement = of_the_whole.requirement
    if requirement.limits_a_level:
        warning = (
            f"{requirement.text} is judged for the whole alone, since each stage passes its own share and one"
            f" number cannot suit them all. For a limit at one stage, give {option('stage')}."
        )
        return replace(of_the_whole, warnings=[*of_the_whole.warnings, warning])

    is_a_ratio = requirement.of_groups and requirement.rule.measure.form is Form.RATIO
    goes_by_the_reference = is_a_ratio or requirement.compares or requirement.is_on_a_test
    if not goes_by_the_reference:  # then one that is small at a late stage is no obstacle
        whole = outcomes_of(whole.run, whole.question.but(reference=None))
    if requirement.since is None:
        at_stages = _against_a_number(requirement, whole)
    else:
        at_stages = _against_a_run(store, requirement, whole)

    verdicts = list(of_the_whole.verdicts)
    warnings: dict[str | None, list[str]] = {None: of_the_whole.warnings}
    for at_stage in at_stages:
        if isinstance(at_stage, Verdict):
            verdicts.append(at_stage)
        else:
            verdicts += at_stage.verdicts
            warnings[at_stage.verdicts[0].stage] = at_stage.warnings
    return replace(of_the_whole, verdicts=verdicts, warnings=across_stages.warnings_of(whole, warnings))


def _against_a_number(requirement: Requirement, whole: Outcomes) -> Iterator[Judged | Verdict]:
    """Yields each stage's verdicts, or for a stage that has no table, one that says why."""
    tables = {table.outcomes.stage: table for table in stage_tables(whole)}
    for name in whole.stage_names:
        table = tables.get(name)
        if table is None:
            yield _skipped(requirement, whole, stage=name, reason=across_stages.NOBODY)
        elif whole.question.reference is not None and table.reference is None:
            # Another group stands in for it in the table, but a ratio to that one is not the rule's.
            yield _skipped(requirement, whole, stage=name, reason=SMALL_REFERENCE)
        else:
            yield _without_repeats(against_a_number(requirement, table), table)


def _against_a_run(store: Store, requirement: Requirement, whole: Outcomes) -> Iterator[Judged | Verdict]:
    """Yields the same of each stage against its namesake in the earlier run, if both runs have it."""
    earlier_whole, later_whole = in_both_runs(store, whole, requirement)
    earlier = across_stages.by_name(earlier_whole)
    later = across_stages.by_name(later_whole)
    dropped = [name for name in earlier if not find(name, later)]

    for name in [*later, *dropped]:
        earlier_name = find(name, earlier)
        before = earlier[earlier_name] if earlier_name else None
        after = later.get(name)
        obstacle_before = _obstacle(before) if earlier_name else "there was no such stage"
        obstacle_now = _obstacle(after) if name in later else "there is no such stage now"
        if after is None or obstacle_now:
            lost = before is not None and not obstacle_before and _can_be_judged(requirement, before)
            yield _skipped(requirement, whole, stage=name, reason=obstacle_now, lost=lost)
        elif obstacle_before:
            reason = f"in {earlier_whole.run.entry.reference}, {obstacle_before}"
            yield _skipped(requirement, whole, stage=name, reason=reason)
        else:
            changes = Changes(requirement, against_a_run(store, after, requirement))
            yield _without_repeats(of_the_changes(changes, among=changes.comparable), changes.tables.after)


def _obstacle(stage: Outcomes | None) -> str | None:
    """Returns why a stage has no table, if it has none."""
    if stage is None:
        return across_stages.NOBODY
    try:
        named_reference(asked_cells(stage), stage.question)
    except SmallReferenceError:
        return SMALL_REFERENCE
    return None


def _can_be_judged(requirement: Requirement, stage: Outcomes) -> bool:
    return any(not reading.obstacle for reading in readings(requirement, group_table(stage)).values())


def _skipped(
    requirement: Requirement, whole: Outcomes, *, stage: str, reason: str | None, lost: bool = False
) -> Verdict:
    """Returns one verdict that stands for all of a stage's groups."""
    return Verdict(
        requirement=requirement,
        model=whole.model.label,
        group=None,
        verdict="skipped",
        reason=reason,
        lost=lost,
        stage=stage,
        came_from=whole.came_from.get(stage),
    )


def _without_repeats(judged: Judged, table: GroupTable) -> Judged:
    """Drops the warnings of small groups, since their verdicts name them."""
    repeats = about_single_groups(table.outcomes, table.cells)
    return replace(judged, warnings=[warning for warning in judged.warnings if warning not in repeats])
