"""A file with one column for the last stage reached."""

import pytest

from evenhand import EvenhandError
from tests.pipeline.kinds.funnel.stored import endings, notes, rates

STAGES = {"reached": "stage", "stages": "Applied,Screen,Hired"}
PLAIN = ["Applied", "Applied", "Screen", "Hired"]
ENDED = ["Applied,Rejected", "Screen,Rejected", "Hired,Hired"]


def test_a_stages_rate_is_of_the_step_into_it(funnel):
    assert rates(funnel("stage", PLAIN, **STAGES)) == {"Screen": (2, 4), "Hired": (1, 2)}


def test_letter_case_and_spaces_do_not_matter(funnel):
    rows = ["applied", "Phone Screen", " phone  screen\u00a0", "Hired"]
    audit = funnel("stage", rows, reached="STAGE", stages="Applied, PHONE SCREEN ,hired")
    assert rates(audit) == {"Phone Screen": (3, 4), "Hired": (1, 3)}


@pytest.mark.parametrize("stages", ["New,Interview, final,Hired", ["New", "Interview, final", "Hired"]])
def test_a_stage_may_have_a_comma(funnel, stages):
    audit = funnel("stage", ["New", '"Interview, final"', "Hired"], reached="stage", stages=stages)
    assert set(rates(audit)) == {"Interview, final", "Hired"}


def test_a_plus_joins_the_values_of_one_stage(funnel):
    rows = ["Applied", "C++ test", "Quiz", "Hired"]
    audit = funnel("stage", rows, reached="stage", stages="Applied,C++ test+Quiz,Hired")
    assert rates(audit) == {"C++ test": (3, 4), "Hired": (1, 3)}


@pytest.mark.parametrize(("cell", "name"), [("Withdrew", "Withdrew"), ("", "(blank)")])
def test_an_excluded_value_leaves_every_stage(funnel, cell, name):
    audit = funnel("stage", [*PLAIN, cell], exclude=name, **STAGES)
    assert rates(audit) == {"Screen": (2, 4), "Hired": (1, 2)}


def test_a_value_that_was_not_named_is_listed_with_its_count(funnel):
    with pytest.raises(
        EvenhandError, match=r'(?s)line 6: .*"Onsite" \(2\), "Withdrew" \(1\).*exclude="Withdrew"'
    ):
        funnel("stage", [*PLAIN, "Onsite", "Onsite", "Withdrew"], **STAGES)


def test_leaving_out_rejections_is_warned_of(funnel):
    assert "may be too high" in notes(funnel("stage", [*PLAIN, "Rejected"], exclude="Rejected", **STAGES))


def test_a_status_says_which_stage_was_not_finished(funnel):
    audit = funnel("stage,status", [*ENDED, "Screen,Active"], status="status", exclude="active", **STAGES)
    assert rates(audit) == {"Screen": (3, 4), "Hired": (1, 2)}


def test_the_last_stage_may_be_only_a_status(funnel):
    rows = ["Applied,Rejected", "Screen,Rejected", "Screen,Hired"]
    assert endings(funnel("stage,status", rows, status="status", **STAGES)) == [False, False, True]


def test_a_blank_status_beside_rejections_is_open(funnel):
    audit = funnel("stage,status", [*ENDED, "Screen,"], status="status", **STAGES)
    assert endings(audit)[-1] == ("still open", "Hired")


def test_statuses_without_a_rejection_are_refused(funnel):
    with pytest.raises(EvenhandError, match="every rate would be 100%"):
        funnel("stage,status", ["Applied,", "Screen,", "Hired,Hired"], status="status", **STAGES)


def test_a_reason_can_show_a_rejection_to_be_a_withdrawal(funnel):
    rows = ["Applied,Rejected,Too junior", "Screen,Rejected,Candidate withdrew", "Hired,Hired,"]
    named = {"status": ["status", "reason"], "exclude": "Candidate withdrew"}
    audit = funnel("stage,status,reason", rows, **named, **STAGES)
    assert endings(audit) == [False, ("Candidate withdrew", "Hired"), True]


def test_an_unknown_status_is_refused(funnel):
    with pytest.raises(EvenhandError, match='"In Bearbeitung" in status'):
        funnel("stage,status", [*ENDED, "Screen,In Bearbeitung"], status="status", **STAGES)


def test_all_other_statuses_can_be_rejections(funnel):
    audit = funnel(
        "stage,status", [*ENDED, "Screen,Too junior"], status="status", negative="(other)", **STAGES
    )
    assert endings(audit)[-1] is False


def test_a_declined_offer_can_count_as_reaching_the_last_stage(funnel):
    audit = funnel("stage", [*PLAIN, "Offer declined"], positive="Offer declined", **STAGES)
    assert endings(audit)[-1] is True


def test_a_declined_offer_can_leave_only_the_last_stage(funnel):
    named = {"stages": "Applied,Screen+Offer declined,Hired", "exclude": "Offer declined"}
    audit = funnel("stage", [*PLAIN, "Offer declined"], reached="stage", **named)
    assert endings(audit)[-1] == ("Offer declined", "Hired")


def test_a_hire_with_the_status_of_a_rejection_is_refused(funnel):
    with pytest.raises(EvenhandError, match='line 5: status is "Rejected", though stage is "Hired"'):
        funnel("stage,status", [*ENDED, "Hired,Rejected"], status="status", **STAGES)


@pytest.mark.parametrize(
    ("stages", "words"),
    [
        ("Hired,Screen,Applied", "Hired before Screen"),
        ("Applied,Screen,Withdrew,Hired", "is no stage"),
        ("Applied,Screen,Hired,Rejected", "is no stage"),
        ("Applied,Screen,applied,Hired", "twice"),
        ("Applied,Screen,Hired,Started", 'nobody reached "Started"'),
        ("Applied", "at least two"),
        (",".join(f"s{number}" for number in range(21)), "the limit is 20"),
    ],
)
def test_stages_that_cannot_be_meant_are_refused(funnel, stages, words):
    with pytest.raises(EvenhandError, match=words):
        funnel("stage", PLAIN, reached="stage", stages=stages)
