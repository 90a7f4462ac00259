"""The gate's verdicts in words."""

from collections.abc import Sequence

from evenhand_warehouse.gate.verdicts import Verdict
from evenhand_warehouse.wording import counted

MAX_NAMED = 5


def what_was_judged(verdict: Verdict) -> str:
    """The figure, with the interval that the verdict goes by."""
    measure, figure = verdict.requirement.rule.measure, verdict.figure
    if figure is None:
        return measure.show(None)
    if verdict.before is None:
        return measure.show_estimate(*figure)
    change, factor = measure.as_difference().show_estimate(*figure), verdict.requirement.factor
    if factor == 1:
        return f"{_movement(verdict)}: {change}"
    return f"{_movement(verdict)}; against {factor:g} × {measure.show(verdict.before)} that is {change}"


def why_it_passed(verdicts: Sequence[Verdict]) -> str:
    """Whether every rule was shown to be met, or the gate only failed to prove a breach."""
    unproved = [verdict for verdict in verdicts if verdict.verdict == "inconclusive"]
    beyond = [verdict for verdict in unproved if verdict.beyond_the_limit]
    said = ["Passed, but only because no breach was proved." if unproved else "Passed."]
    if beyond:
        said.append(f"Beyond the limit, though by what could be chance: {_named(beyond)}.")
    if inside := len(unproved) - len(beyond):
        figures = counted(inside, "estimate is", "estimates are")
        said.append(f"{figures} inside the limit, but too unsure to show that the rule is met.")
    if unjudged := [verdict for verdict in verdicts if _is_beyond_but_skipped(verdict)]:
        said.append(f"Beyond the limit, but not judged: {_named(unjudged)}.")
    if uneven := [verdict for verdict in verdicts if verdict.uneven]:
        said.append(f"Judged only on average, over strata whose gaps differ: {_named(uneven)}.")
    return " ".join(said)


def _movement(verdict: Verdict) -> str:
    show = verdict.requirement.rule.measure.show
    assert verdict.before is not None
    assert verdict.after is not None
    before, after = show(verdict.before), show(verdict.after)
    if before == after:
        return f"stayed at {after}"
    return f"{'fell' if verdict.after < verdict.before else 'rose'} from {before} to {after}"


def _is_beyond_but_skipped(verdict: Verdict) -> bool:
    if verdict.verdict != "skipped" or verdict.figure is None:
        return False
    return not verdict.requirement.rule.allows(verdict.figure.value)


def _named(verdicts: Sequence[Verdict]) -> str:
    """The groups that are furthest beyond each rule's limit, with their figures."""
    by_rule: dict[str, list[Verdict]] = {}
    for verdict in sorted(verdicts, key=_distance_from_the_limit, reverse=True):
        by_rule.setdefault(verdict.requirement.text, []).append(verdict)
    said = []
    for rule, own in by_rule.items():
        named = [_group_and_figure(verdict) for verdict in own[:MAX_NAMED]]
        if len(own) > MAX_NAMED:
            named.append(f"{len(own) - MAX_NAMED:,} more")
        said.append(f"{' and '.join(named)}, on {rule}")
    return "; ".join(said)


def _distance_from_the_limit(verdict: Verdict) -> float:
    assert verdict.figure
    return abs(verdict.figure.value - verdict.requirement.rule.limit)


def _group_and_figure(verdict: Verdict) -> str:
    assert verdict.figure
    group = verdict.group.conditions if verdict.group else "the summary"
    if verdict.before is None:
        return f"{group} ({verdict.requirement.rule.measure.show(verdict.figure.value)})"
    return f"{group} ({_movement(verdict)})"
