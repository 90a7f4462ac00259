"""The gate's verdicts in words."""

from collections.abc import Sequence

from evenhand_warehouse.gate.verdicts import Verdict
from evenhand_warehouse.wording import counted

MAX_NAMED = 5


def what_was_judged(verdict: Verdict) -> str:
    """Returns the figure, with the interval that the verdict goes by."""
    measure = verdict.requirement.rule.measure
    if verdict.figure is None:
        return measure.show(None)
    if verdict.before is None:
        return measure.show_estimate(*verdict.figure)
    change = measure.as_difference().show_estimate(*verdict.figure)
    factor = verdict.requirement.factor
    if factor == 1:
        return f"{_movement(verdict)}: {change}"
    return f"{_movement(verdict)}; against {factor:g} × {measure.show(verdict.before)} that is {change}"


def why_it_passed(verdicts: Sequence[Verdict]) -> str:
    """Says whether every rule was shown to be met, or the gate only failed to prove a breach."""
    unproved = [verdict for verdict in verdicts if verdict.verdict == "inconclusive"]
    beyond = [verdict for verdict in unproved if verdict.beyond_the_limit]
    unjudged = [verdict for verdict in verdicts if _is_beyond_but_skipped(verdict)]
    uneven = [verdict for verdict in verdicts if verdict.uneven]

    sentences = ["Passed."]
    if unproved:
        sentences = ["Passed, but only because no breach was proved."]
    if beyond:
        sentences.append(f"Beyond the limit, though by what could be chance: {_named(beyond)}.")
    if len(unproved) > len(beyond):
        estimates = counted(len(unproved) - len(beyond), "estimate is", "estimates are")
        sentences.append(f"{estimates} inside the limit, but too unsure to show that the rule is met.")
    if unjudged:
        sentences.append(f"Beyond the limit, but not judged: {_named(unjudged)}.")
    if uneven:
        sentences.append(f"Judged only on average, over strata whose gaps differ: {_named(uneven)}.")
    return " ".join(sentences)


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


def _named(verdicts: Sequence[Verdict]) -> str:
    """Names the groups that are furthest from each rule's limit, with their figures."""
    by_rule: dict[str, list[Verdict]] = {}
    for verdict in sorted(verdicts, key=_distance_from_the_limit, reverse=True):
        by_rule.setdefault(verdict.requirement.text, []).append(verdict)
    clauses = []
    for rule, of_the_rule in by_rule.items():
        names = [_group_and_figure(verdict) for verdict in of_the_rule[:MAX_NAMED]]
        if len(of_the_rule) > MAX_NAMED:
            names.append(f"{len(of_the_rule) - MAX_NAMED:,} more")
        clauses.append(f"{' and '.join(names)}, on {rule}")
    return "; ".join(clauses)


def _distance_from_the_limit(verdict: Verdict) -> float:
    assert verdict.figure
    return abs(verdict.figure.value - verdict.requirement.rule.limit)


def _group_and_figure(verdict: Verdict) -> str:
    assert verdict.figure
    group = verdict.group.conditions if verdict.group else "the summary"
    if verdict.before is None:
        return f"{group} ({verdict.requirement.rule.measure.show(verdict.figure.value)})"
    return f"{group} ({_movement(verdict)})"
