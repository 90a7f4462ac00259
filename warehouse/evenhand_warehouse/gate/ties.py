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


def either_way(judge: Callable[[Question], list[Judged]], question: Question, fail_on: str) -> list[Judged]:
    """As listed alone, a lucky order would hide a bias. Shared alone, so would an order that is the bias."""
    listed = judge(question)
    if not any(each.cuts_a_tie for each in listed):
        return listed
    shared = judge(question.but(share_ties=True))
    return [
        _both(one, two, fail_on) if one.cuts_a_tie else one for one, two in zip(listed, shared, strict=True)
    ]


def _both(listed: Judged, shared: Judged, fail_on: str) -> Judged:
    """It fails if either does."""
    pairs = list(zip(listed.verdicts, shared.verdicts, strict=True))
    verdicts = [_worse(one, two, fail_on) for one, two in pairs]
    if listed.blind != shared.blind:
        blind, way = (listed, AS_LISTED) if listed.blind else (shared, SHARED)
        if not any(verdict.fails(fail_on) for verdict in verdicts):
            verdicts = [_said(verdict, way) for verdict in blind.verdicts]
    worsened = any(
        (two.beyond_the_limit or two.fails(fail_on)) and _gravity(two, fail_on) > _gravity(one, fail_on)
        for one, two in pairs
    )
    return replace(
        shared,
        verdicts=verdicts,
        warnings=[*shared.warnings, UNEVEN] if worsened and shared.settles_a_tie else shared.warnings,
        unprovable=listed.unprovable & shared.unprovable,
    )


def _worse(listed: Verdict, shared: Verdict, fail_on: str) -> Verdict:
    one, two = _gravity(listed, fail_on), _gravity(shared, fail_on)
    if one == two:
        return shared if shared.figure == listed.figure or shared.reason else _said(shared, SHARED)
    worse, kinder = (listed, shared) if one > two else (shared, listed)
    way, other = (AS_LISTED, SHARED) if one > two else (SHARED, AS_LISTED)
    if worse.verdict == "skipped":
        return _said(worse, way)
    return _said(worse, f"{way}; {'not judged' if kinder.verdict == 'skipped' else 'better'} {other}")


def _said(verdict: Verdict, way: str) -> Verdict:
    return replace(verdict, reason=f"{way}, {verdict.reason}" if verdict.reason else way)


def _gravity(verdict: Verdict, fail_on: str) -> tuple[bool, int, bool]:
    return verdict.fails(fail_on), KINDEST_FIRST.index(verdict.verdict), verdict.beyond_the_limit
