"""A gate says what it has shown, and what it has only failed to disprove."""

import pytest

from tests.support import people_from

RULE = "impact_ratio>=0.8"


def test_a_rule_that_is_shown_to_be_met_simply_passes(decisions):
    answer = decisions("sex", [("f", 3000, 1500), ("m", 3000, 1510)]).check("sex", require=RULE).answer
    assert answer == "Passed. Of 2 verdicts: 2 pass."


def test_a_pass_for_want_of_proof_names_the_groups_beyond_the_limit(decisions):
    check = decisions("sex", [("f", 40, 12), ("m", 400, 200)]).check("sex", require=RULE)
    assert check.passed
    assert check.answer.startswith(
        "Passed, but only because no breach was proved. Beyond the limit, though by what could be chance:"
        " sex=f (0.60), on impact_ratio>=0.8."
    )


def test_a_pass_is_unproved_even_when_every_estimate_is_inside_the_limit(decisions):
    check = decisions("sex", [("f", 40, 19), ("m", 400, 200)]).check("sex", require=RULE)
    assert check.answer.startswith("Passed, but only because no breach was proved. 2 estimates are inside")


def test_a_group_too_small_to_judge_is_named_if_it_is_beyond_the_limit(decisions):
    check = decisions("sex", [("f", 3000, 1500), ("m", 3000, 1510), ("x", 10, 1)]).check("sex", require=RULE)
    assert "Beyond the limit, but not judged: sex=x (0.20)" in check.answer


def test_the_only_known_group_is_not_passed_on_its_ratio_to_itself(decisions):
    check = decisions("sex", [("f", 1000, 400), ("Unknown", 500, 400)]).check("sex", require=RULE)
    assert [row["verdict"] for row in check] == ["skipped", "pass"]


def test_a_pass_on_gaps_that_cancel_says_so(decisions):
    counts = [
        ("eng", "m", 500, 300),
        ("eng", "f", 500, 150),
        ("care", "m", 500, 150),
        ("care", "f", 500, 300),
    ]
    check = decisions("dept,sex", counts).check("sex", within="dept", require="within_ratio>=0.8")
    assert "Judged only on average, over strata whose gaps differ: sex=" in check.answer


def test_a_rare_harm_is_not_cleared_by_the_impact_ratio_in_silence(decisions):
    audit = decisions("sex", [("f", 1000, 100), ("m", 1000, 20)], adverse=True)
    for result in (audit.check("sex", require=RULE), audit.groups("sex")):
        assert "compares the shares who were spared the harmful outcome" in str(result)


def test_a_reference_that_is_not_the_highest_gives_no_all_clear(decisions):
    audit = decisions("sex", [("f", 1000, 300), ("m", 1000, 600)])
    for result in (
        audit.check("sex", require=RULE, reference="sex=f"),
        audit.groups("sex", reference="sex=f"),
    ):
        assert "so this is not its test" in str(result)
        assert "None of the groups" not in str(result)


def test_the_gate_prints_the_interval_of_the_group_table(decisions):
    audit = decisions("sex", [("f", 300, 90), ("m", 300, 116)])
    verdict, row = audit.check("sex", require=RULE)[0], audit.groups("sex")[0]
    assert (verdict["value_low"], verdict["value_high"]) == pytest.approx(
        (row["ratio_low"], row["ratio_high"])
    )


def test_a_change_reads_as_a_fall_in_points(warehouse):
    for yeses in (150, 90):
        people = people_from(["sex"], [("f", 300, yeses), ("m", 300, 150)])
        audit = warehouse.classify("a", data=people, prediction="hired")
    assert "fell from 50.0% to 30.0%: −20.0 points (" in str(audit.check("sex", require="selection_rate>=@1"))
