"""Where a selection cuts through a tie, a rule must hold as the tie is listed and with its places shared."""

from collections.abc import Callable
from dataclasses import replace

from evenhand_warehouse.gate.verdicts import Judged, Verdict
from evenhand_warehouse.question import Question

KINDEST_FIRST = ("skipped", "pass", "inconclusive", "breach")
AS_LISTED, SHARED = "with a tie in the order of the node table", "with tied places shared out"
UNEVEN = (
    "A re-ranker has put tied nodes in the order of the node table, and their places cannot be shared out."
    " What is worse with tied places shared out may then be the doing of a sorted table. Break the ties or"
    " shuffle the table, and check again."
)


def either_way(judge: Callable[[Question], list[Judged]], question: Question) -> list[Judged]:
    """As listed alone, a lucky order would hide a bias. Shared alone, so would an order that is the bias."""
    listed = judge(question)
    if not any(each.cuts_a_tie for each in listed):
        return listed
    shared = judge(replace(question, share_ties=True))
    return [_both(one, two) if one.cuts_a_tie else one for one, two in zip(listed, shared, strict=True)]


def _both(listed: Judged, shared: Judged) -> Judged:
    verdicts = list(map(_worse, listed.verdicts, shared.verdicts))
    worsened = any(
        two.beyond_the_limit and _gravity(two) > _gravity(one)
        for one, two in zip(listed.verdicts, shared.verdicts, strict=True)
    )
    return replace(
        shared,
        verdicts=verdicts,
        warnings=[*shared.warnings, UNEVEN] if worsened and shared.settles_a_tie else shared.warnings,
        unprovable=listed.unprovable & shared.unprovable,
    )


def _worse(listed: Verdict, shared: Verdict) -> Verdict:
    if _gravity(listed) == _gravity(shared):
        return shared if shared.figure == listed.figure or shared.reason else replace(shared, reason=SHARED)
    worse, way, other = (
        (listed, AS_LISTED, SHARED) if _gravity(listed) > _gravity(shared) else (shared, SHARED, AS_LISTED)
    )
    return replace(worse, reason=f"{way}; better {other}")


def _gravity(verdict: Verdict) -> tuple[int, bool]:
    return KINDEST_FIRST.index(verdict.verdict), verdict.beyond_the_limit
