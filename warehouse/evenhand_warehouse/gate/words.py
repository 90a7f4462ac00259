"""The gate's verdicts in words."""

import math
from collections.abc import Sequence
from functools import partial

from evenhand_warehouse.errors import listing
from evenhand_warehouse.gate.figures import Figure
from evenhand_warehouse.gate.verdicts import Judged, Verdict, came_from
from evenhand_warehouse.groups import across_stages
from evenhand_warehouse.groups.rules import Rule
from evenhand_warehouse.groups.table import IS_THE_REFERENCE
from evenhand_warehouse.measures.declaration import Form
from evenhand_warehouse.wording import counted, plural_of

MAX_NAMED = 5
USUAL_DECIMALS, MAX_DECIMALS = 2, 5  # of a ratio


def what_was_judged(verdict: Verdict) -> str:
    """Returns the figure, with the interval that the verdict goes by."""
    measure = verdict.requirement.rule.measure
    if verdict.figure is None:
        return measure.show(None)
    if verdict.before is None and verdict.requirement.compares and measure.form is Form.RATIO:
        return _clear_of_the_limit(verdict.figure, verdict.requirement.rule)
    if verdict.before is None:
        return measure.show_estimate(*verdict.figure)
    change = measure.as_difference().show_estimate(*verdict.figure)
    factor = verdict.requirement.factor
    if factor == 1:
        return f"{_movement(verdict)}: {change}"
    return f"{_movement(verdict)}; against {factor:g} × {measure.show(verdict.before)} that is {change}"


def why_it_passed(verdicts: Sequence[Verdict]) -> str:
    """Says whether every rule was shown to be met, or the gate only failed to prove a breach."""
    doubted = [verdict for verdict in verdicts if verdict.is_doubted]
    unproved = [each for each in verdicts if each.verdict == "inconclusive" and not each.is_doubted]
    beyond = [verdict for verdict in unproved if verdict.beyond_the_limit]
    unjudged = [verdict for verdict in verdicts if _is_beyond_but_skipped(verdict)]
    uneven = [verdict for verdict in verdicts if verdict.uneven]
    named = partial(_named, has_stages=any(verdict.stage is not None for verdict in verdicts))

    sentences = ["Passed."]
    if unproved or doubted:
        sentences = ["Passed, but only because no breach was proved."]
    if beyond:
        sentences.append(f"Beyond the limit, though by what could be chance: {named(beyond)}.")
    if len(unproved) > len(beyond):
        estimates = counted(len(unproved) - len(beyond), "estimate is", "estimates are")
        sentences.append(f"{estimates} inside the limit, but too unsure to show that the rule is met.")
    if doubted:
        sentences.append(
            f"Inside the limit, but by a figure too weak to show that it is met: {named(doubted)}."
        )
    if unjudged:
        sentences.append(f"Beyond the limit, but not judged: {named(unjudged)}.")
    if uneven:
        sentences.append(f"Judged only on average, over strata whose gaps differ: {named(uneven)}.")
    return " ".join(sentences)


def where_it_fails(rule: Judged, fail_on: str) -> str:
    """Returns the stages at which a rule fails, as they follow a verb, or nothing if there are no stages."""
    if not rule.has_stages:
        return ""
    stages = [verdict.stage for verdict in rule.verdicts if verdict.fails(fail_on) and not verdict.is_owed]
    return " " + across_stages.where(stages, came_from(rule.verdicts))


def whom_it_owes(rule: Judged) -> str:
    """Names the groups that a rule had to judge and could not, as they follow "for". It may be empty."""
    names = []
    for verdict in rule.verdicts:
        if verdict.is_owed and verdict.group:
            where = (
                f" {across_stages.where([verdict.stage], came_from([verdict]))}" if rule.has_stages else ""
            )
            names.append(f"({verdict.group.conditions}){where}")
    return listing(names, MAX_NAMED)


def which_were_judged(judged: Sequence[Judged]) -> list[str]:
    """Names the models that were judged, where a run has others that a reader might take to be covered."""
    noun = judged[0].one_of_several
    if not noun:
        return []
    labels = list(dict.fromkeys(rule.verdicts[0].model for rule in judged))
    if len(labels) == 1:
        return [f"The {noun} judged is {labels[0]}."]
    return [f"The {plural_of(noun)} judged are {listing(labels)}."]


def left_unjudged(rule: Judged) -> list[str]:
    """Says where a rule judged nothing, and whom it judged at some stages and not at others."""
    if rule.blind:  # which fails the gate, and is said there
        return []
    judged = [verdict for verdict in rule.verdicts if verdict.verdict != "skipped"]
    skipped = [verdict for verdict in rule.verdicts if verdict.verdict == "skipped" and not verdict.is_owed]
    judged_stages = {verdict.stage for verdict in judged}
    judged_groups = {verdict.group for verdict in judged}

    blind_stages = []
    stages_by_group: dict[str, list[str | None]] = {}
    for verdict in skipped:
        if verdict.stage not in judged_stages:
            blind_stages.append(verdict.stage)
        elif verdict.group and verdict.group in judged_groups and verdict.reason != IS_THE_REFERENCE:
            stages_by_group.setdefault(verdict.group.conditions, []).append(verdict.stage)

    sentences = []
    text = rule.requirement.text
    steps = came_from(rule.verdicts)
    if blind_stages:
        sentences.append(f"{across_stages.opening(blind_stages, steps)}, {text} could not be judged.")
    if stages_by_group:
        stages = [stage for of_a_group in stages_by_group.values() for stage in of_a_group]
        names = listing((f"({group})" for group in stages_by_group), MAX_NAMED)
        sentences.append(
            f"{across_stages.opening(stages, steps)}, some groups could not be judged on {text}: {names}."
        )
    return sentences


def _clear_of_the_limit(ratio: Figure, rule: Rule) -> str:
    """Returns a ratio with more decimals, if the usual ones would round one of its figures onto the limit."""
    ends = [end for end in ratio if end is not None and math.isfinite(end)]
    decimals = USUAL_DECIMALS
    while decimals < MAX_DECIMALS and any(round(end, decimals) == rule.limit != end for end in ends):
        decimals += 1
    if decimals == USUAL_DECIMALS or len(ends) < len(ratio):
        return rule.measure.show_estimate(*ratio)
    value, low, high = (f"{end:.{decimals}f}" for end in ends)
    return f"{value} ({low} to {high})"


def _movement(verdict: Verdict) -> str:
    assert verdict.before is not None
    assert verdict.after is not None
    measure = verdict.requirement.rule.measure
    before = measure.show(verdict.before)
    after = measure.show(verdict.after)
    if before == after:
        return f"stayed at {after}"
    if verdict.after < verdict.before:
        return f"fell from {before} to {after}"
    return f"rose from {before} to {after}"


def _is_beyond_but_skipped(verdict: Verdict) -> bool:
    if verdict.verdict != "skipped" or verdict.figure is None:
        return False
    return not verdict.requirement.rule.allows(verdict.figure.value)


def _named(verdicts: Sequence[Verdict], *, has_stages: bool) -> str:
    """Names the groups that are furthest from each rule's limit, with their figures."""
    by_rule: dict[str, list[Verdict]] = {}
    for verdict in sorted(verdicts, key=_distance_from_the_limit, reverse=True):
        by_rule.setdefault(verdict.requirement.text, []).append(verdict)
    clauses = []
    for rule, of_the_rule in by_rule.items():
        names = [_group_and_figure(verdict, has_stages=has_stages) for verdict in of_the_rule[:MAX_NAMED]]
        if len(of_the_rule) > MAX_NAMED:
            names.append(f"{len(of_the_rule) - MAX_NAMED:,} more")
        clauses.append(f"{' and '.join(names)}, on {rule}")
    return "; ".join(clauses)


def _distance_from_the_limit(verdict: Verdict) -> float:
    assert verdict.figure
    return abs(verdict.figure.value - verdict.requirement.rule.limit)


def _group_and_figure(verdict: Verdict, *, has_stages: bool) -> str:
    assert verdict.figure
    group = verdict.group.conditions if verdict.group else "the summary"
    if has_stages:
        group += f" {across_stages.where([verdict.stage], came_from([verdict]))}"
    if verdict.before is None:
        return f"{group} ({verdict.requirement.rule.measure.show(verdict.figure.value)})"
    return f"{group} ({_movement(verdict)})"
