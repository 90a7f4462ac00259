"""Withdrawals and open applications that the columns of the stages would take for rejections."""

import pytest

from tests.pipeline.kinds.funnel.stored import endings, notes

TWO = {"stages": "screen,offer"}
ENDED = ["yes,yes,Hired", "yes,no,Rejected", "no,no,Rejected"]


@pytest.mark.parametrize(("yes", "no"), [("yes", "no"), ("1", "0"), ("2024-03-01", "")])
def test_a_column_that_marks_withdrawals_leaves_them_out(funnel, yes, no):
    rows = [f"yes,yes,{no}", f"yes,no,{no}", f"no,no,{no}", f"yes,no,{yes}"]
    audit = funnel("screen,offer,Withdrawn", rows, status="Withdrawn", **TWO)
    assert endings(audit) == [True, False, False, ("Withdrawn", "offer")]


def test_nobody_is_advised_to_exclude_a_yes(funnel):
    audit = funnel("screen,offer,Withdrawn", ["yes,yes,no", "no,no,no", "yes,no,yes"], **TWO)
    assert "exclude" not in notes(audit)


@pytest.mark.parametrize("status", [[], ["Status"]])
def test_a_no_beside_a_status_of_unknown_meaning_is_noted(funnel, status):
    audit = funnel("screen,offer,Status", [*ENDED, "yes,no,Interviewing"], status=status, **TWO)
    assert 'line 5: 1 application had "Interviewing" (1) in Status, and was counted as rej' in notes(audit)


def test_a_withdrawal_after_the_last_stage_is_noted(funnel):
    audit = funnel("screen,offer,Status", [*ENDED, "yes,yes,Withdrew"], exclude="Withdrew", **TWO)
    assert "after passing every stage, and was counted as selected" in notes(audit)


def test_a_blank_before_a_withdrawal_is_no_rejection(funnel):
    rows = ["yes,yes,yes", "yes,yes,", "yes,,", ",,", "yes,,Withdrew"]
    audit = funnel("a,b,c", rows, stages="a,b,c", exclude="Withdrew", blank_is_no=True)
    assert endings(audit)[-1] == ("Withdrew", "b")
