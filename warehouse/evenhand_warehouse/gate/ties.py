"""Where a selection cuts through a tie, a rule must hold as the tie is listed and with its places shared."""

from collections.abc import Callable
from dataclasses import replace

from evenhand_warehouse.gate.verdicts import Judged, Verdict
from evenhand_warehouse.question import Question

KINDEST_FIRST = ("skipped", "pass", "inconclusive", "breach")
SHARED = "with tied places shared out"


def either_way(judge: Callable[[Question], list[Judged]], question: Question, fail_on: str) -> list[Judged]:
    """Judges rules both ways, if a tie is cut, and keeps each group's worse verdict.

    As listed alone, a lucky order would hide a bias. Shared alone, so would an order that is the bias.

    Args:
        judge: Judges the rules under one question.
        question: The one that was asked.
        fail_on: What fails the gate.
    """
    as_listed = judge(question)
    if not any(rule.cuts_a_tie for rule in as_listed):
        return as_listed
    judged = []
    for listed, shared in zip(as_listed, judge(question.but(share_ties=True)), strict=True):
        if listed.cuts_a_tie:
            judged.append(_both_ways(listed, shared, fail_on))
        else:
            judged.append(listed)
    return judged


def _both_ways(listed: Judged, shared: Judged, fail_on: str) -> Judged:
    """Returns one rule's verdicts, which fail the gate if either way does."""
    in_order = f"with a tie in the order of the {listed.noun} table"
    pairs = list(zip(listed.verdicts, shared.verdicts, strict=True))
    verdicts = [_worse(*pair, fail_on=fail_on, in_order=in_order) for pair in pairs]

    # A rule that judges nothing fails the gate, so that way stands unless some verdict fails already.
    if not any(verdict.fails(fail_on) for verdict in verdicts):
        if listed.blind and not shared.blind:
            verdicts = [_noting(verdict, in_order) for verdict in listed.verdicts]
        elif shared.blind and not listed.blind:
            verdicts = [_noting(verdict, SHARED) for verdict in shared.verdicts]

    warnings = list(shared.warnings)
    if shared.settles_a_tie and any(_is_worse_when_shared(*pair, fail_on) for pair in pairs):
        warnings.append(
            f"A re-ranker has put tied {shared.nouns} in the order of the {shared.noun} table, and their"
            f" places cannot be shared out. What is worse {SHARED} may then be the doing of a sorted table."
            " Break the ties or shuffle the table, and check again."
        )
    return replace(
        shared, verdicts=verdicts, warnings=warnings, unprovable=listed.unprovable & shared.unprovable
    )


def _worse(listed: Verdict, shared: Verdict, *, fail_on: str, in_order: str) -> Verdict:
    """Returns the graver of one group's two verdicts, with a note of which way it was judged."""
    if _gravity(listed, fail_on) > _gravity(shared, fail_on):
        return _noting_both(listed, way=in_order, kinder=shared, kinder_way=SHARED)
    if _gravity(shared, fail_on) > _gravity(listed, fail_on):
        return _noting_both(shared, way=SHARED, kinder=listed, kinder_way=in_order)
    if shared.figure == listed.figure or shared.reason:
        return shared
    return _noting(shared, SHARED)


def _is_worse_when_shared(listed: Verdict, shared: Verdict, fail_on: str) -> bool:
    is_bad = shared.beyond_the_limit or shared.fails(fail_on)
    return is_bad and _gravity(shared, fail_on) > _gravity(listed, fail_on)


def _gravity(verdict: Verdict, fail_on: str) -> tuple[bool, int, bool]:
    """Returns a key by which the graver verdict is the greater."""
    return verdict.fails(fail_on), KINDEST_FIRST.index(verdict.verdict), verdict.beyond_the_limit


def _noting_both(worse: Verdict, *, way: str, kinder: Verdict, kinder_way: str) -> Verdict:
    if worse.verdict == "skipped":
        return _noting(worse, way)
    if kinder.verdict == "skipped":
        return _noting(worse, f"{way}; not judged {kinder_way}")
    return _noting(worse, f"{way}; better {kinder_way}")


def _noting(verdict: Verdict, way: str) -> Verdict:
    if verdict.reason:
        return replace(verdict, reason=f"{way}, {verdict.reason}")
    return replace(verdict, reason=way)
